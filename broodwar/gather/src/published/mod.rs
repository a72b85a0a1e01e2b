//! The techniques known from the literature and from tournaments.
//!
//! They are one loop over the workers with three optional parts: [`queue`] chooses the patch,
//! [`coop`] the way there, and [`timing`] the frames on which to repeat the command. None of them
//! says anything of gas, so all leave that to the game.

mod coop;
mod crew;
mod crowding;
mod gas;
mod queue;
mod timing;
mod travel;

use self::coop::Tricks;
use self::crew::Crew;
pub(crate) use self::gas::GasCrew;
use self::queue::Queues;
use self::timing::Timing;
use crate::gatherer::Policy;
use crate::{Action, Budget, Command, Map, Observation, Order, UnitId};

#[derive(Default)]
pub(crate) struct Published {
    crew: Crew,
    gas: GasCrew,
    locks: bool,
    queues: Option<Queues>,
    tricks: Option<Tricks>,
    timing: Option<Timing>,
}

impl Published {
    pub(crate) fn builtin() -> Self {
        Self::default()
    }

    pub(crate) fn lock() -> Self {
        Self { locks: true, ..Self::default() }
    }

    pub(crate) fn with_queues(self) -> Self {
        Self { queues: Some(Queues::default()), ..self }
    }

    pub(crate) fn with_tricks(self, map: &Map) -> Self {
        Self { tricks: Some(Tricks::new(map)), ..self }
    }

    pub(crate) fn with_timing(self) -> Self {
        Self { timing: Some(Timing::default()), ..self }
    }

    /// Gives worker `index` a patch if it needs one.
    fn choose(&mut self, index: usize, seen: &Observation) {
        let member = &self.crew[index];
        let patch = match &mut self.queues {
            Some(queues) if member.patch.is_none() || member.delivered => {
                queues.join(index, &mut self.crew, seen)
            }
            None if member.patch.is_none() => {
                let full = |patch, load| self.tricks.as_ref().is_some_and(|t| t.full(patch, load));
                self.crew.emptiest_patch(seen, full)
            }
            _ => return,
        };
        self.crew[index].patch = patch;
    }

    /// What to tell worker `index` on this frame, if anything.
    fn steer(&mut self, index: usize, seen: &Observation) -> Option<Action> {
        let worker = &seen.workers[index];
        let member = &mut self.crew[index];
        let ready = member.is_ready(seen);
        if worker.is_inside() {
            return None;
        } else if worker.has_cargo() {
            let under_way = matches!(
                worker.order,
                Order::RETURN_MINERALS | Order::RETURN_GAS | Order::RESET_COLLISION
            );
            return (ready && !under_way).then_some(Action::ReturnCargo);
        }
        let own = member.patch?;
        let gather = Action::Gather(own);
        if let Some(tricks) = &self.tricks
            && let Some(detour) = tricks.detour(index, member, seen)
        {
            return (ready && !detour.is_followed_by(worker)).then_some(detour.action());
        }
        let strayed =
            self.locks && worker.order.is_at_work_on_patch() && worker.order_target != Some(own);
        if strayed {
            return ready.then_some(gather);
        }
        let timed = self.timing.as_mut().is_some_and(|timing| timing.resend(index, member, seen));
        // A worker keeps the order `HARVEST` all the way to a refinery.
        let is_off_to_gas = || worker.order_target.and_then(|id| seen.refinery(id)).is_some();
        (timed || ready && (!worker.order.is_gathering() || is_off_to_gas())).then_some(gather)
    }
}

impl Policy for Published {
    fn step(&mut self, seen: &Observation, _: Budget, commands: &mut Vec<Command>) {
        self.crew.observe(seen);
        if let Some(queues) = &mut self.queues {
            queues.observe(&mut self.crew, seen);
        }
        if let Some(tricks) = &mut self.tricks {
            tricks.observe(seen);
        }
        for (index, worker) in seen.workers.iter().enumerate() {
            self.choose(index, seen);
            if let Some(action) = self.steer(index, seen) {
                self.crew[index].note_command(seen);
                commands.push(Command::new(worker.id, action));
            }
        }
        self.gas.step(seen, commands);
    }

    fn patch_of(&self, worker: UnitId) -> Option<UnitId> {
        self.crew.iter().find(|member| member.id == worker)?.patch
    }
}
