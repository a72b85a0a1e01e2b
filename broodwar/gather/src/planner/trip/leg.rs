//! What the search knows of one leg: the plans that it has found, and what is left to try.

use std::cell::Cell;

use super::script::{Progress, Script};
use crate::planner::estimate::NextReset;
use crate::planner::frames::{Frame, first_tick};
use crate::planner::model::Goal;

/// Plans kept for each kind of [`Needs`], and prefixes kept, for a leg home and for a leg out.
const HOME_PLANS: usize = 10;
const OUT_PLANS: usize = 12;
const HOME_PREFIXES: usize = 56;
const OUT_PREFIXES: usize = 20;

/// The cost of a whole trip is worked out anew after this many frames.
const ROUND_TRIP_LIFE: Frame = 40;

/// Names an exact state of a worker in the [`PlanCache`](super::PlanCache).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(u32);

impl StateId {
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a plan home needs that a worker does not have on every trip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// A command must be sent before the pick-up is seen.
    pub sure_pick_up: bool,
    /// It has a move command, so no other worker may be in the way.
    pub room: bool,
}

impl Needs {
    fn is_within(self, other: Self) -> bool {
        self.sure_pick_up <= other.sure_pick_up && self.room <= other.room
    }
}

/// One way to walk a leg. Its frames count from the start of the leg, and assume no reset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub script: Script,
    /// The tick on which the worker looks whether its patch is taken.
    pub check: Frame,
    pub arrival: Frame,
    /// The frame of the delivery, or on which mining starts if the patch is free.
    pub done: Frame,
    pub to: StateId,
    pub needs: Needs,
    /// For a leg out, a guess at the frames by which it lengthens the next leg home by ending further
    /// off. For a leg home, what its needs are taken to cost.
    pub penalty: f32,
    /// For a leg home, a guess at the frames of the way back from where and how it ends.
    pub onward: f32,
}

/// A script that has yet to be extended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Prefix {
    pub script: Script,
    /// It is to get a swerve and a return, rather than one command.
    pub swerves: bool,
}

impl From<Script> for Prefix {
    fn from(script: Script) -> Self {
        Self { script, swerves: false }
    }
}

impl Plan {
    /// Its frames, and the price of the commands that it needs beyond the usual.
    pub fn cost(&self, goal: Goal, command_cost: f32) -> f32 {
        let usual = if goal == Goal::Depot { 1.0 } else { 2.0 };
        let commands = self.script.commands().len() as f32;
        self.done as f32 + self.penalty + command_cost * (commands - usual)
    }

    /// The mean of [`done`](Self::done) over the timers of a reset, if it starts on frame `start`.
    pub fn expected_done(&self, start: Frame, reset: &NextReset) -> f32 {
        let tick = first_tick(self.check, self.arrival);
        let since = start + self.script.end().unwrap_or(0) + 1;
        let cases = reset.ticks(since, start + self.check, start + self.arrival);
        let delay: f32 = cases
            .map(|(chance, ticks)| {
                chance * (ticks.first(start + self.arrival) - start - tick) as f32
            })
            .sum();
        self.done as f32 + delay
    }
}

/// The plans from one state to one goal.
pub struct Leg {
    goal: Goal,
    plans: Vec<Plan>,
    cost: f32,
    expansions: u32,
    /// The solids near it have changed since its plans were found.
    is_stale: bool,
    /// For a leg home: the cost of the best whole trip, and the frame on which that was worked out.
    round_trip: Cell<Option<(f32, Frame)>>,
    /// The scripts that have yet to be extended, each with its rank. The lowest goes first.
    prefixes: Vec<(f32, Prefix)>,
    /// Digests of where and when the prefixes so far end. Two that end alike walk alike.
    endings: Vec<i32>,
}

impl Leg {
    pub fn new(goal: Goal) -> Self {
        let (plans, prefixes, endings) = Default::default();
        Self {
            goal,
            plans,
            cost: f32::MAX,
            expansions: 0,
            is_stale: false,
            round_trip: Cell::new(None),
            prefixes,
            endings,
        }
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// The least [`Plan::cost`].
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The earliest that any plan is done which needs no more than `needs`.
    pub fn soonest(&self, needs: Needs) -> Option<Frame> {
        self.plans.iter().filter(|plan| plan.needs.is_within(needs)).map(|plan| plan.done).min()
    }

    /// How much search has gone into it. That of a stale leg does not count.
    pub fn expansions(&self) -> u32 {
        if self.is_stale { 0 } else { self.expansions }
    }

    /// The cost of the best trip that begins with this leg. It takes many look-ups to `work_out`, and
    /// changes seldom, so it is remembered for a while.
    pub fn round_trip(&self, now: Frame, work_out: impl FnOnce() -> f32) -> f32 {
        let known = self
            .round_trip
            .get()
            .filter(|(_, since)| (0..ROUND_TRIP_LIFE).contains(&(now - since)));
        let (cost, since) = known.unwrap_or_else(|| (work_out(), now));
        self.round_trip.set(Some((cost, since)));
        cost
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn mark_checked(&mut self) {
        self.is_stale = false;
    }

    /// The memory that it holds. What is forgotten goes by this, so it is the same with any size of
    /// pointer: a match that a 32-bit bot recorded must replay on a 64-bit machine.
    pub fn bytes(&self) -> usize {
        const OWN: usize = 112;
        const _: () = assert!(size_of::<Leg>() <= OWN);
        OWN + size_of_val(&*self.plans) + size_of_val(&*self.prefixes) + size_of_val(&*self.endings)
    }

    pub fn add_plan(&mut self, plan: Plan) {
        self.plans.push(plan);
    }

    pub fn add_prefix(&mut self, rank: f32, prefix: impl Into<Prefix>) {
        let prefix = prefix.into();
        match self.prefixes.iter_mut().find(|known| known.1 == prefix) {
            Some((known, _)) => *known = known.min(rank),
            None => self.prefixes.push((rank, prefix)),
        }
    }

    /// Notes how a script ends, and says whether no other has ended so.
    pub fn is_new_ending(&mut self, digest: i32) -> bool {
        let is_new = !self.endings.contains(&digest);
        self.endings.extend(is_new.then_some(digest));
        is_new
    }

    /// Whether an expansion could still find something for a worker.
    pub fn is_open(&self, progress: &Progress) -> bool {
        self.is_stale
            || self.prefixes.iter().any(|(_, prefix)| progress.rest_of(&prefix.script).is_some())
    }

    /// Takes out the best prefix that a worker could still follow.
    pub fn take_prefix(&mut self, progress: &Progress) -> Option<Prefix> {
        let open = (self.prefixes.iter().enumerate())
            .filter(|(_, (_, prefix))| progress.rest_of(&prefix.script).is_some());
        let (place, _) = open.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
        Some(self.prefixes.swap_remove(place).1)
    }

    /// Keeps the quickest plans, and any that needs fewer commands or a later first one than those.
    pub fn finish_expansion(&mut self, command_cost: f32) {
        let commands = |plan: &Plan| plan.script.commands().len();
        // At a patch, a wait is a margin against resets.
        let wait = |plan: &Plan| {
            if self.goal == Goal::Depot {
                (3.0 * plan.onward) as Frame
            } else {
                plan.arrival - plan.done
            }
        };
        self.plans.sort_by_key(|plan| 3 * plan.done + wait(plan) + 2 * commands(plan) as Frame);
        let (mut kept, mut fewest, mut latest_start) = (Vec::<Plan>::new(), usize::MAX, 0);
        let (room, prefixes) = if self.goal == Goal::Depot {
            (HOME_PLANS, HOME_PREFIXES)
        } else {
            (OUT_PLANS, OUT_PREFIXES)
        };
        for plan in &self.plans {
            let start = plan.script.commands().first().map_or(Frame::MAX, |first| first.at());
            let is_better = |other: &Plan| {
                other.to == plan.to
                    && other.needs.is_within(plan.needs)
                    && other.done <= plan.done
                    && commands(other) <= commands(plan)
                    && other.script.end() >= plan.script.end()
            };
            let alike = kept.iter().filter(|other| other.needs == plan.needs).count();
            if commands(plan) < fewest
                || start > latest_start
                || (alike < room && !kept.iter().any(is_better))
            {
                kept.push(*plan);
                (fewest, latest_start) = (fewest.min(commands(plan)), latest_start.max(start));
            }
        }
        self.cost =
            kept.iter().map(|plan| plan.cost(self.goal, command_cost)).fold(f32::MAX, f32::min);
        self.plans = kept;
        self.prefixes.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.prefixes.truncate(prefixes);
        self.plans.shrink_to_fit();
        self.prefixes.shrink_to_fit();
        self.endings.shrink_to_fit();
        self.expansions += 1;
    }
}

#[cfg(test)]
mod tests {
    use tempi_sim::Command;

    use super::*;
    use crate::planner::trip::script::TimedCommand;

    #[test]
    fn quick_plans_that_need_room_do_not_crowd_out_those_that_need_nothing() {
        let mut leg = Leg::new(Goal::Depot);
        for n in 0..60 {
            let script = Script::default().then(TimedCommand::new(5, Command::Return));
            let (done, needs) = (30 + n, Needs { sure_pick_up: false, room: n < 30 });
            let to = StateId::new(n as usize);
            leg.add_plan(Plan {
                script,
                check: done,
                arrival: done,
                done,
                to,
                needs,
                penalty: 0.0,
                onward: 0.0,
            });
        }
        leg.finish_expansion(0.0);
        assert_eq!((leg.plans().len(), leg.cost()), (2 * HOME_PLANS, 30.0));
        assert_eq!(leg.soonest(Needs::default()), Some(60));
    }
}
