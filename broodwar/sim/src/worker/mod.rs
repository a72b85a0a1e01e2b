//! One worker: a mind that follows orders on ticks, and legs that walk on every frame.

mod bump;
mod crowd;
mod follow;
mod harvest;
mod motion;
mod orders;
mod walk;

pub use harvest::{Event, Patches};
pub(crate) use motion::Motion;
pub use orders::{Command, Order};
use orders::{Orders, Stage};

use crate::collision::Surroundings;
use crate::{Direction, Field, Fine, Point, SolidId};

/// An SCV, Probe or Drone.
///
/// [`Simulation::worker`](crate::Simulation::worker) shows one. All that it tells is true, including
/// what the game hides from bots.
//
// It is a small value with no ties to other workers, so the planner copies it and plays it alone.
// One frame is: `reset_timer` if a reset is due, `walk`, `think`, and `obey` for each command that
// lands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worker {
    pub(crate) motion: Motion,
    orders: Orders,
    mining_timer: u8,
    cargo: u8,
    /// A ghost passes through other workers. Gathering makes a worker one.
    is_ghost: bool,
    /// The patch to go back to after a delivery.
    home: Option<SolidId>,
    /// Where that patch is, or was before it ran out.
    home_position: Option<Point>,
    /// The patch that it has claimed or queues at.
    engaged_at: Option<SolidId>,
}

impl Worker {
    /// An idle worker at rest.
    #[doc(hidden)]
    pub fn new(position: Point, heading: Direction) -> Self {
        Self {
            motion: Motion::new(position, heading),
            orders: Orders::new(),
            mining_timer: 0,
            cargo: 0,
            is_ghost: false,
            home: None,
            home_position: None,
            engaged_at: None,
        }
    }

    /// A worker that is mining `patch` from `position`, with `mining_timer` left and a tick on
    /// the next frame. A miner's hidden state is just that tick and the fraction of its pixel, so
    /// this is where a bot can take up a worker that it has lost track of. `None` if the patch
    /// does not exist.
    #[doc(hidden)]
    pub fn mining(field: &Field, patch: SolidId, position: Fine, mining_timer: u8) -> Option<Self> {
        let center = field.solid(patch)?.position;
        let heading = position.pixel().bearing_to(center);
        let (home, home_position, engaged_at) = (Some(patch), Some(center), Some(patch));
        let idle = Self::new(position.pixel(), heading);
        let mut worker =
            Self { mining_timer, is_ghost: true, home, home_position, engaged_at, ..idle };
        (worker.motion.position, worker.motion.wish, worker.motion.flags.turning) =
            (position, heading, false);
        worker.orders.queue_first(Order::ResetHarvestCollision);
        worker.claim();
        worker.orders.stage = Stage::Mining;
        Some(worker)
    }

    /// The pixel of its centre.
    #[inline]
    pub fn position(&self) -> Point {
        self.motion.pixel()
    }

    /// Where it faces.
    #[inline]
    pub fn heading(&self) -> Direction {
        self.motion.heading
    }

    /// The last step that it meant to take, whether or not it took it. BWAPI reports this.
    #[inline]
    pub fn velocity(&self) -> Fine {
        self.motion.proposed_course.step(self.motion.proposed_speed)
    }

    /// Its current order.
    #[inline]
    pub fn order(&self) -> Order {
        self.orders.current
    }

    /// The unit that its order is about.
    #[inline]
    pub fn target(&self) -> Option<SolidId> {
        self.orders.target
    }

    /// The countdown of mining, which BWAPI calls the order timer. Idle workers run it too.
    #[inline]
    pub fn mining_timer(&self) -> u8 {
        self.mining_timer
    }

    /// Whether it has minerals in hand.
    #[inline]
    pub fn is_carrying(&self) -> bool {
        self.cargo > 0
    }

    /// The game's flag for a unit on its way.
    pub fn is_moving(&self) -> bool {
        self.motion.flags.moving
    }

    /// The minerals in hand. Hidden from bots.
    pub fn cargo(&self) -> u32 {
        self.cargo.into()
    }

    /// Whether it has begun to mine, as opposed to turning towards a patch that it has claimed.
    #[inline]
    pub fn is_mining(&self) -> bool {
        self.orders.stage == Stage::Mining
    }

    /// Whether it stands on its destination. Hidden from bots.
    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.motion.has_arrived()
    }

    /// Its position to 1/256 pixel. Hidden from bots.
    #[inline]
    pub fn fine_position(&self) -> Fine {
        self.motion.position
    }

    /// Sets where in its pixel it is, in 1/256 pixel from the top left corner.
    #[doc(hidden)]
    pub fn set_fraction(&mut self, x: u8, y: u8) {
        self.motion.position = Fine::from(self.position()) + Fine::new(x.into(), y.into());
    }

    /// Its speed in 1/256 pixel a frame.
    #[inline]
    pub fn speed(&self) -> i32 {
        self.motion.speed
    }

    /// Where it travels, which lags behind its heading in a turn.
    #[inline]
    pub fn course(&self) -> Direction {
        self.motion.course
    }

    /// Whether it is so near its patch that it will queue there rather than look for a free one.
    /// Hidden from bots.
    #[inline]
    #[doc(hidden)]
    pub fn is_committed(&self) -> bool {
        self.orders.stage == Stage::Committed
    }

    /// The pixel that it is bound for.
    #[inline]
    pub fn destination(&self) -> Point {
        self.motion.destination
    }

    /// The frames that it will skip before its next tick. Hidden from bots.
    #[inline]
    pub fn order_timer(&self) -> u8 {
        self.orders.timer
    }

    /// Whether it passes through other workers.
    #[inline]
    pub fn is_ghost(&self) -> bool {
        self.is_ghost
    }

    /// Overwrites the order timer. On a reset frame the game does so with the worker's place in
    /// its list of units, modulo 8.
    #[inline]
    #[doc(hidden)]
    pub fn reset_timer(&mut self, timer: u8) {
        self.orders.timer = timer;
    }

    /// Moves for one frame, as if there were no other workers.
    #[inline]
    #[doc(hidden)]
    pub fn walk(&mut self, field: &Field, frame: u32) {
        self.walk_among(&Surroundings { field, frame, others: [&[], &[]] });
    }

    #[inline]
    pub(crate) fn walk_among(&mut self, around: &Surroundings) {
        self.motion.walk(around, self.orders.current.is_interruptible());
    }

    /// Drops every reference to a solid that has died. The worker notices on its next tick.
    #[doc(hidden)]
    pub fn forget(&mut self, dead: SolidId) {
        for reference in [&mut self.home, &mut self.engaged_at, &mut self.motion.destination_unit] {
            reference.take_if(|id| *id == dead);
        }
        self.orders.forget(dead);
    }

    /// The game's number for the step within the order.
    pub(crate) fn order_state(&self) -> u8 {
        self.orders.stage as u8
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
