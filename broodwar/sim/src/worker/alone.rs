//! Playing one worker alone, as the planner does. This is part of the feature `unstable`.
//!
//! A worker is a small value with no ties to other workers. One frame is: `reset_timer` if a reset
//! is due, `walk`, `think`, and `obey` for each command that lands.

use super::orders::Stage;
use super::{Command, Event, Order, Patches, Worker};
use crate::collision::{Blocker, Body, Gait, Neighbour, Surroundings};
use crate::{Direction, Field, Fine, Point, Rect, SolidId, TICK, WorkerId, worker_box};

/// What a worker that is played alone is told of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OtherWorker {
    /// Its centre.
    pub position: Point,
    /// Whether it stands on its destination, as a miner does. Paths go round those that stand,
    /// and one that walks is waited for.
    pub is_standing: bool,
    /// Whether its order is [`Order::WaitForGas`].
    pub waits_for_gas: bool,
}

impl OtherWorker {
    fn as_neighbour(&self, id: u32) -> Neighbour {
        let unit = Blocker::Worker(WorkerId(id));
        let standing = Neighbour::at_rest(unit, self.position, worker_box(self.position), 0);
        if self.is_standing {
            return standing;
        }
        let elsewhere = Rect::default();
        Neighbour {
            bounds_on_arrival: elsewhere,
            is_moving: true,
            gait: Gait::FollowingPath,
            ..standing
        }
    }
}

impl Worker {
    /// An idle worker at rest.
    pub fn new(position: Point, heading: Direction) -> Self {
        Self::idle(position, heading)
    }

    /// An idle worker that still has `velocity`, as one has on the frame on which a command lands.
    pub fn moving(position: Point, velocity: Fine) -> Self {
        let course = Point::default().bearing_to(Point::new(velocity.x, velocity.y));
        let mut worker = Self::idle(position, course);
        worker.motion.speed = velocity.distance(Fine::default()).min(crate::TOP_SPEED);
        worker.motion.flags.moving = worker.motion.speed > 0;
        worker
    }

    /// A worker that is mining `patch` from `position`, with `mining_timer` left and a tick on
    /// the next frame. A miner's hidden state is just that tick and the fraction of its pixel, so
    /// this is where a bot can take up a worker that it has lost track of. `None` if the patch
    /// does not exist.
    pub fn mining(field: &Field, patch: SolidId, position: Fine, mining_timer: u8) -> Option<Self> {
        let center = field.solid(patch)?.position;
        let heading = position.pixel().bearing_to(center);
        let (home, home_position, engaged_at) = (Some(patch), Some(center), Some(patch));
        let idle = Self::idle(position.pixel(), heading);
        let mut worker =
            Self { mining_timer, is_ghost: true, home, home_position, engaged_at, ..idle };
        (worker.motion.position, worker.motion.wish, worker.motion.flags.turning) =
            (position, heading, false);
        worker.orders.queue_first(Order::ResetHarvestCollision);
        worker.claim();
        worker.orders.stage = Stage::Mining;
        Some(worker)
    }

    /// A worker that went into `refinery` from `position`, and has `mining_timer` left. It has no
    /// hidden state. `None` if the refinery does not exist.
    pub fn inside(
        field: &Field,
        refinery: SolidId,
        position: Point,
        mining_timer: u8,
    ) -> Option<Self> {
        let mut worker = Self::mining(field, refinery, position.into(), mining_timer)?;
        worker.orders.drop_queued(Order::LeavePatch);
        worker.orders.switch_to(Order::HarvestGas, Some(refinery));
        (worker.orders.stage, worker.orders.timer) = (Stage::Mining, TICK as u8 - 1);
        worker.motion.hide();
        Some(worker)
    }

    /// Sets where in its pixel it is, in 1/256 pixel from the top left corner.
    pub fn set_fraction(&mut self, x: u8, y: u8) {
        self.motion.position = Fine::from(self.position()) + Fine::new(x.into(), y.into());
    }

    /// Whether it is so near its patch that it will queue there rather than look for a free one.
    /// Hidden from bots.
    #[inline]
    pub fn is_committed(&self) -> bool {
        self.orders.stage == Stage::Committed
    }

    /// Overwrites the order timer. On a reset frame the game does so with the worker's place in
    /// its list of units, modulo 8.
    #[inline]
    pub fn reset_timer(&mut self, timer: u8) {
        self.orders.timer = timer;
    }

    /// Moves for one frame, as if there were no other workers.
    #[inline]
    pub fn walk(&mut self, field: &Field, frame: u32) {
        self.walk_among(&Surroundings { field, frame, crowd: &[] });
    }

    /// Moves for one frame among `others` and the field's eggs. A gathering worker heeds only those
    /// that wait for gas.
    #[inline]
    pub fn walk_near(&mut self, field: &Field, frame: u32, others: &[OtherWorker]) {
        let (is_ghost, minds_queues) = (self.is_ghost, self.minds_gas_queues());
        let blocks = |other: &OtherWorker| !is_ghost || (other.waits_for_gas && minds_queues);
        if self.motion.is_asleep() || (is_ghost && !others.iter().any(blocks)) {
            return self.walk(field, frame);
        }
        let workers = (0..).zip(others).filter(|(_, other)| blocks(other));
        let mut crowd: Vec<_> = workers.map(|(id, other)| other.as_neighbour(id)).collect();
        if !is_ghost {
            crowd.extend(field.eggs());
        }
        self.walk_among(&Surroundings { field, frame, crowd: &crowd });
    }

    /// Runs the worker's order for one frame. On eight frames in nine only its timers move.
    #[inline]
    pub fn think(&mut self, field: &Field, patches: &impl Patches) -> Option<Event> {
        self.think_among(field, patches, &[])
    }

    /// As [`Self::think`], but a worker that comes out of a refinery finds `others` in its way.
    pub fn think_near(
        &mut self,
        field: &Field,
        patches: &impl Patches,
        others: &[OtherWorker],
    ) -> Option<Event> {
        let may_come_out = self.is_inside() && self.mining_timer <= 1;
        let others = (0..).zip(if may_come_out { others } else { &[] });
        let bodies: Vec<_> =
            others.map(|(id, other)| Body::new(WorkerId(id), other.position, 0)).collect();
        self.think_among(field, patches, &bodies)
    }

    /// Applies a command on the frame on which it lands. One that makes no sense is ignored.
    pub fn obey(&mut self, field: &Field, command: Command) {
        self.land(field, command);
    }

    /// Hands a queueing worker the patch that another has just released. Returns false, and does
    /// nothing, if it is not queueing.
    pub fn take_over(&mut self) -> bool {
        self.claim_from_queue()
    }

    /// Drops every reference to a solid that has died. The worker notices on its next tick.
    pub fn forget(&mut self, dead: SolidId) {
        self.drop_references(dead);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Solid, Terrain};

    struct AllFree;

    impl Patches for AllFree {
        fn is_occupied(&self, _: SolidId) -> bool {
            false
        }
    }

    #[test]
    fn a_worker_can_be_played_alone() {
        let terrain = Terrain::from_map(32, 32, &[true; 16384], &[0; 16384]).unwrap();
        let mut field = Field::new(Arc::new(terrain));
        let patch = field.add(Solid::patch(Point::new(288, 496), 1500));
        let mut worker = Worker::new(Point::new(430, 500), Direction::LEFT);
        worker.obey(&field, Command::RightClick(patch));
        let claimed_on = (1..100).find(|&frame| {
            worker.walk(&field, frame);
            worker.think(&field, &AllFree) == Some(Event::Claimed(patch))
        });
        assert_eq!(claimed_on, Some(38));
    }
}
