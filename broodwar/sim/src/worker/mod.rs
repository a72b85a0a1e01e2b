//! One worker: a mind that follows orders on ticks, and legs that walk on every frame.

#[cfg(feature = "unstable")]
mod alone;
mod bump;
mod crowd;
mod follow;
mod gas;
mod harvest;
mod motion;
mod orders;
mod plain_step;
mod walk;

#[cfg(feature = "unstable")]
pub use alone::OtherWorker;
pub use harvest::{Event, Patches};
pub(crate) use motion::Motion;
pub use orders::{Command, Order};
use orders::{Orders, Stage};

use crate::collision::Surroundings;
use crate::{Direction, Fine, Point, SolidId};

/// An SCV, Probe or Drone.
///
/// [`Simulation::worker`](crate::Simulation::worker) shows one. All that it tells is true, including
/// what the game hides from bots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worker {
    pub(crate) motion: Motion,
    orders: Orders,
    mining_timer: u8,
    cargo: u8,
    is_cargo_gas: bool,
    /// A ghost passes through other workers. Gathering makes a worker one.
    is_ghost: bool,
    /// The patch or refinery to go back to after a delivery.
    home: Option<SolidId>,
    /// Where that is, or was before it ran out.
    home_position: Option<Point>,
    /// The patch or refinery that it has claimed or queues at.
    engaged_at: Option<SolidId>,
}

impl Worker {
    /// An idle worker at rest.
    pub(crate) fn idle(position: Point, heading: Direction) -> Self {
        Self {
            motion: Motion::new(position, heading),
            orders: Orders::new(),
            mining_timer: 0,
            cargo: 0,
            is_cargo_gas: false,
            is_ghost: false,
            home: None,
            home_position: None,
            engaged_at: None,
        }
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
        self.has_cargo() && !self.is_cargo_gas
    }

    /// Whether it has gas in hand.
    #[inline]
    pub fn is_carrying_gas(&self) -> bool {
        self.has_cargo() && self.is_cargo_gas
    }

    /// Whether it has minerals or gas in hand.
    #[inline]
    pub fn has_cargo(&self) -> bool {
        self.cargo > 0
    }

    /// Whether it is inside a refinery, and so off the map.
    #[inline]
    pub fn is_inside(&self) -> bool {
        self.motion.is_hidden()
    }

    /// The game's flag for a unit on its way.
    pub fn is_moving(&self) -> bool {
        self.motion.flags.moving
    }

    /// The minerals in hand. Hidden from bots.
    pub fn cargo(&self) -> u32 {
        if self.is_cargo_gas { 0 } else { self.cargo.into() }
    }

    /// The gas in hand. Hidden from bots.
    pub fn gas_cargo(&self) -> u32 {
        if self.is_cargo_gas { self.cargo.into() } else { 0 }
    }

    /// Whether it has begun to mine, as opposed to turning towards a patch that it has claimed, or
    /// is inside a refinery.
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

    /// On a reset frame the game sets the timer to the worker's place in its list of units, modulo 8.
    /// One that is inside a refinery is not in that list.
    #[inline]
    pub(crate) fn set_order_timer(&mut self, timer: u8) {
        if !self.is_inside() {
            self.orders.timer = timer;
        }
    }

    #[inline]
    pub(crate) fn walk_among(&mut self, around: &Surroundings) {
        self.motion.walk(around, !self.orders.is_binding);
    }

    /// The same, without trying the short cuts first.
    #[inline]
    pub(crate) fn walk_in_full(&mut self, around: &Surroundings) {
        self.motion.walk_in_full(around, !self.orders.is_binding);
    }

    /// Whether `other` stops this worker.
    #[inline]
    pub(crate) fn collides_with(&self, other: &Self) -> bool {
        !other.is_inside() && (!self.is_ghost || (other.stops_ghosts() && self.minds_gas_queues()))
    }

    #[inline]
    pub(crate) fn stops_ghosts(&self) -> bool {
        self.order() == Order::WaitForGas && self.is_ghost
    }

    #[inline]
    pub(crate) fn minds_gas_queues(&self) -> bool {
        self.order() != Order::ReturnGas
    }

    /// Drops every reference to a solid that has died. The worker notices on its next tick.
    pub(crate) fn drop_references(&mut self, dead: SolidId) {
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
