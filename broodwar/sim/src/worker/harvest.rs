//! What each order does when it runs. Those for gas are in [`super::gas`].
//!
//! ```text
//!   MoveToMinerals -> WaitForMinerals -> MiningMinerals -> ResetHarvestCollision -> ReturnMinerals
//!         ^            (queues if taken)    81 frames                                    |
//!         +------------------------------------------------------------------------------+
//! ```

use super::Worker;
use super::orders::{Order, Stage};
use crate::collision::Body;
use crate::patch_search::PatchSearch;
use crate::{Field, LOAD, MINING_TIMER, NEAR_PATCH, Point, SolidId, SolidKind, worker_box};

/// How far a worker whose patch is taken looks for a free one.
const FREE_PATCH_RANGE: i32 = 256;
/// How far it looks for any patch when its own is gone or out of reach.
const ANY_PATCH_RANGE: i32 = 384;
/// What an idle worker's mining timer counts down from.
const IDLE_TIMER: u8 = 15;

/// All that a gathering worker knows of the others: which patches and refineries they occupy.
pub trait Patches {
    /// Whether some worker has claimed the patch or refinery.
    fn is_occupied(&self, patch: SolidId) -> bool;

    /// The minerals or gas left in it. By default it never runs low.
    fn amount(&self, _patch: SolidId) -> u32 {
        LOAD
    }
}

/// Something that a worker did to the world in its turn. A refinery counts as a patch here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It found the patch free and occupies it.
    Claimed(SolidId),
    /// It found the patch taken, and waits until it is handed over.
    Queued(SolidId),
    /// It was called out of the patch's queue.
    LeftQueue(SolidId),
    /// It was called off the patch, with nothing mined.
    Abandoned(SolidId),
    /// It took this much from the patch, and left it free.
    Mined(SolidId, u32),
    /// It brought this many minerals to a depot.
    Delivered(u32),
    /// It brought this much gas to a depot.
    DeliveredGas(u32),
    /// It went inside the refinery that it had claimed.
    Entered(SolidId),
}

/// What an order can see.
pub(super) struct View<'a, P> {
    pub field: &'a Field,
    pub patches: &'a P,
    pub bodies: &'a [Body],
}

impl Worker {
    /// Runs the worker's order for one frame. On eight frames in nine only its timers move.
    #[inline]
    pub(crate) fn think_among(
        &mut self,
        field: &Field,
        patches: &impl Patches,
        bodies: &[Body],
    ) -> Option<Event> {
        if self.count_down() { self.act(field, patches, bodies) } else { None }
    }

    /// Runs the timers for one frame, and says whether the worker must also [`act`](Self::act).
    #[inline(always)]
    pub(crate) fn count_down(&mut self) -> bool {
        self.mining_timer = self.mining_timer.saturating_sub(1);
        let acts = (self.orders.timer == 0) | self.orders.is_binding;
        self.orders.timer -= u8::from(!acts);
        acts
    }

    /// The rest of its turn.
    #[inline]
    pub(crate) fn act(
        &mut self,
        field: &Field,
        patches: &impl Patches,
        bodies: &[Body],
    ) -> Option<Event> {
        let mut tidied = None;
        if self.orders.is_binding {
            if self.is_inside() {
                return self.stay_inside(&View { field, patches, bodies });
            } else if self.orders.current.tidies_up() {
                tidied = self.tidy_up();
            }
        }
        if self.orders.tick() {
            self.run_order(&View { field, patches, bodies }).or(tidied)
        } else {
            tidied
        }
    }

    /// Hands a queueing worker the patch that another has just released. Returns false, and does
    /// nothing, if it is not queueing.
    pub(crate) fn claim_from_queue(&mut self) -> bool {
        let is_queueing = self.orders.stage == Stage::Queueing && self.engaged_at.is_some();
        if is_queueing {
            self.orders.drop_queued(Order::LeaveQueue);
            self.claim();
        }
        is_queueing
    }

    fn tidy_up(&mut self) -> Option<Event> {
        let event = match self.orders.current {
            Order::LeavePatch => self.engaged_at.take().map(Event::Abandoned),
            Order::LeaveQueue => self.engaged_at.take().map(Event::LeftQueue),
            _ => {
                self.reset_collision();
                None
            }
        };
        self.orders.advance();
        event
    }

    /// A worker stays a ghost, and keeps its path, only on the way to a resource. Even a return ends
    /// both, which is why a worker stands for two frames after it picks up or is told to return.
    fn reset_collision(&mut self) {
        if matches!(
            self.orders.next(),
            Some(
                Order::Harvest1
                    | Order::MoveToMinerals
                    | Order::MoveToGas
                    | Order::LeavePatch
                    | Order::LeaveQueue
            )
        ) {
            self.orders.queue_last(Order::ResetHarvestCollision);
        } else {
            self.is_ghost = false;
            self.motion.start_afresh();
        }
    }

    fn run_order(&mut self, view: &View<impl Patches>) -> Option<Event> {
        let order = self.orders.current;
        if !self.is_ghost
            && matches!(
                order,
                Order::Harvest1
                    | Order::MoveToMinerals
                    | Order::MiningMinerals
                    | Order::ReturnMinerals
                    | Order::MoveToGas
                    | Order::HarvestGas
                    | Order::ReturnGas
            )
        {
            self.is_ghost = true;
            self.orders.queue_first(Order::ResetHarvestCollision);
        }
        match order {
            Order::Harvest1 | Order::MoveToGas => self.move_to_gas(view.field),
            Order::MoveToMinerals => self.move_to_minerals(view),
            Order::WaitForMinerals if self.target().is_none() => {
                self.orders.give(Order::MoveToMinerals, None);
            }
            Order::WaitForMinerals | Order::WaitForGas => return self.wait_for_turn(view.patches),
            Order::MiningMinerals => return self.mine(view.patches),
            Order::HarvestGas => return self.go_inside(),
            Order::ReturnMinerals | Order::ReturnGas => return self.return_cargo(view.field),
            Order::Move => self.move_to_point(),
            Order::Stop => self.give_up(),
            // The game also starts the mining timer at a random value here, to no effect.
            Order::Guard => self.orders.current = Order::PlayerGuard,
            Order::PlayerGuard if self.mining_timer == 0 => self.mining_timer = IDLE_TIMER,
            Order::PlayerGuard
            | Order::LeavePatch
            | Order::LeaveQueue
            | Order::ResetHarvestCollision => {}
        }
        None
    }

    fn move_to_minerals(&mut self, view: &View<impl Patches>) {
        // After a delivery the target is home, and that may be a refinery.
        let target = self.target().and_then(|id| Some((id, view.field.solid(id)?)));
        let Some((id, patch)) = target.filter(|(_, solid)| solid.kind == SolidKind::Patch) else {
            let center = self.home_position.take().unwrap_or(self.position());
            return match self.find_patch(view, center, ANY_PATCH_RANGE, |_| true) {
                Some(other) => self.head_for(view.field, other),
                None => self.give_up(),
            };
        };
        if self.orders.stage == Stage::Fresh {
            return self.head_for(view.field, id);
        }
        if self.orders.stage == Stage::Walking {
            if worker_box(self.position()).gap(patch.bounds) > NEAR_PATCH && !self.has_arrived() {
                return;
            }
            // This is the wandering that Mineral Lock prevents.
            let is_free = |patch| !view.patches.is_occupied(patch);
            if let Some(free) = (!is_free(id))
                .then(|| self.find_patch(view, self.position(), FREE_PATCH_RANGE, is_free))
                .flatten()
            {
                return self.head_for(view.field, free);
            }
            self.orders.stage = Stage::Committed;
        }
        if !self.has_arrived() {
            return;
        }
        if self.motion.is_stuck {
            match self.find_patch(view, self.position(), ANY_PATCH_RANGE, |_| true) {
                Some(other) => self.head_for(view.field, other),
                None => self.orders.advance(),
            }
        } else if self.is_carrying() {
            self.orders.give(Order::ReturnMinerals, None);
        } else {
            self.motion.look = patch.position;
            self.orders.switch_to(Order::WaitForMinerals, Some(id));
        }
    }

    fn find_patch<P>(
        &self,
        view: &View<P>,
        center: Point,
        range: i32,
        is_wanted: impl Fn(SolidId) -> bool,
    ) -> Option<SolidId> {
        PatchSearch {
            field: view.field,
            bodies: view.bodies,
            worker: self.position(),
            center,
            range,
            is_wanted,
        }
        .run()
    }

    /// Sets off for a patch or refinery and makes it home.
    pub(super) fn head_for(&mut self, field: &Field, id: SolidId) {
        let Some(patch) = field.solid(id) else { return };
        self.motion.approach(id, patch);
        (self.orders.target, self.orders.stage) = (Some(id), Stage::Walking);
        (self.home, self.home_position) = (Some(id), Some(patch.position));
    }

    fn wait_for_turn(&mut self, patches: &impl Patches) -> Option<Event> {
        let Some(patch) = self.target() else {
            self.give_up();
            return None;
        };
        if self.orders.stage == Stage::Queueing {
            return None;
        }
        (self.orders.stage, self.orders.timer, self.engaged_at) = (Stage::Queueing, 0, Some(patch));
        if patches.is_occupied(patch) {
            self.orders.queue_first(Order::LeaveQueue);
            Some(Event::Queued(patch))
        } else {
            self.claim();
            Some(Event::Claimed(patch))
        }
    }

    pub(super) fn claim(&mut self) {
        if self.order() == Order::WaitForGas {
            self.orders.switch_to(Order::HarvestGas, self.engaged_at);
        } else {
            self.orders.queue_first(Order::LeavePatch);
            self.orders.switch_to(Order::MiningMinerals, self.engaged_at);
        }
    }

    fn mine(&mut self, patches: &impl Patches) -> Option<Event> {
        let Some(patch) = self.target() else {
            self.leave_patch_for(Order::MoveToMinerals);
            return None;
        };
        if self.orders.stage == Stage::Fresh && self.motion.faces_look_point() {
            (self.orders.stage, self.mining_timer) = (Stage::Mining, MINING_TIMER);
        } else if self.is_mining() && self.mining_timer == 0 {
            let load = patches.amount(patch).min(LOAD);
            (self.cargo, self.is_cargo_gas) = (load as u8, false);
            self.leave_patch_for(Order::ReturnMinerals);
            return Some(Event::Mined(patch, load));
        }
        None
    }

    fn leave_patch_for(&mut self, order: Order) {
        self.engaged_at = None;
        self.orders.drop_queued(Order::LeavePatch);
        self.orders.give(order, None);
    }

    fn return_cargo(&mut self, field: &Field) -> Option<Event> {
        if !self.has_cargo() {
            self.give_up();
        } else if self.orders.stage == Stage::Fresh || self.target().is_none() {
            // With no depot, the worker asks again on every tick.
            let id = self.target().or_else(|| field.nearest_depot(self.position()))?;
            self.motion.approach(id, field.solid(id)?);
            (self.orders.target, self.orders.stage) = (Some(id), Stage::Walking);
        } else if self.has_arrived() && self.motion.is_stuck {
            (self.orders.target, self.orders.stage) = (None, Stage::Fresh);
        } else if self.has_arrived() {
            let load = std::mem::take(&mut self.cargo).into();
            let (next, event) = if std::mem::take(&mut self.is_cargo_gas) {
                (Order::MoveToGas, Event::DeliveredGas(load))
            } else {
                (Order::MoveToMinerals, Event::Delivered(load))
            };
            self.orders.switch_to(next, self.home);
            return Some(event);
        }
        None
    }

    fn move_to_point(&mut self) {
        if self.orders.stage == Stage::Fresh {
            self.motion.set_destination(self.orders.point, None);
            (self.motion.look, self.orders.stage) = (self.orders.point, Stage::Walking);
        } else if self.has_arrived() {
            self.orders.advance();
        }
    }

    pub(super) fn give_up(&mut self) {
        self.motion.halt();
        self.motion.look = self.motion.destination;
        self.orders.advance();
    }
}
