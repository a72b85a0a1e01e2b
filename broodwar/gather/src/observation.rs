//! What a bot sees of one base. Every field is one that BWAPI 4.4 shows.

use tempi_sim::{Direction, Fine, Point, Race, Rect, patch_box, worker_box};

/// A unit's id, as the game gave it. Ids are not reused within a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(pub i32);

/// A unit's order, by BWAPI's number. Those that matter to gathering have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order(pub i32);

impl Order {
    /// Coming to a halt after a stop command.
    pub const STOP: Self = Self(1);
    /// Out of orders, and about to be idle.
    pub const GUARD: Self = Self(2);
    /// Idle.
    pub const PLAYER_GUARD: Self = Self(3);
    /// Walking to a pixel, and colliding with other workers on the way.
    pub const MOVE: Self = Self(6);
    /// The first frame of a gather command (`Harvest1`).
    pub const HARVEST: Self = Self(79);
    /// Walking to a patch.
    pub const MOVE_TO_MINERALS: Self = Self(85);
    /// At a patch: about to mine, or in its queue.
    pub const WAIT_FOR_MINERALS: Self = Self(86);
    /// Holding a patch.
    pub const MINING_MINERALS: Self = Self(87);
    /// Called away from a patch while mining (`Harvest3`).
    pub const LEAVE_PATCH: Self = Self(88);
    /// Called away from a patch's queue (`Harvest4`).
    pub const LEAVE_QUEUE: Self = Self(89);
    /// Carrying minerals to the depot.
    pub const RETURN_MINERALS: Self = Self(90);
    /// Between two orders. BWAPI reports the game's order 151 under this number too.
    pub const RESET_COLLISION: Self = Self(150);

    /// Whether the worker is walking to, waiting for or mining its order target.
    pub fn is_at_work_on_patch(self) -> bool {
        matches!(self, Self::MOVE_TO_MINERALS | Self::WAIT_FOR_MINERALS | Self::MINING_MINERALS)
    }

    /// Whether the worker goes on gathering minerals if it is left alone.
    pub fn is_gathering(self) -> bool {
        matches!(self.0, 79 | 85..=90 | 150)
    }
}

impl From<tempi_sim::Order> for Order {
    /// The number that BWAPI shows for an order of the simulator.
    fn from(order: tempi_sim::Order) -> Self {
        match order {
            tempi_sim::Order::ResetHarvestCollision => Self::RESET_COLLISION,
            _ => Self(order.id().into()),
        }
    }
}

/// One frame of one base.
///
/// Keep one observation and refill it each frame. A worker joins by appearing in
/// [`workers`](Self::workers) and leaves by being left out; no other notice is needed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observation {
    /// The frame counter (`getFrameCount`).
    pub frame: u32,
    /// Frames until a command sent now lands (`getRemainingLatencyFrames`).
    pub latency: u32,
    /// The player's bank (`minerals`).
    pub minerals: u32,
    /// Where the workers deliver.
    pub depot: Depot,
    /// The patches to mine. One that is left out counts as mined out, so keep those that are
    /// merely out of sight.
    pub patches: Vec<Patch>,
    /// Everything else nearby that is solid and does not move: geysers, buildings, and the
    /// patches of other bases.
    pub obstacles: Vec<Obstacle>,
    /// The workers that the technique may command, best in the same order on every frame.
    pub workers: Vec<Worker>,
}

impl Observation {
    /// Frame 0 of a base with only a depot, at latency 3.
    pub fn new(depot: Depot) -> Self {
        let (patches, obstacles, workers) = Default::default();
        Self { frame: 0, latency: 3, minerals: 0, depot, patches, obstacles, workers }
    }

    /// The patch with this id, unless it is mined out.
    pub fn patch(&self, id: UnitId) -> Option<&Patch> {
        self.patches.iter().find(|patch| patch.id == id)
    }
}

/// An SCV, Probe or Drone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worker {
    /// `getID`.
    pub id: UnitId,
    /// Its centre, in whole pixels (`getPosition`).
    pub position: Point,
    /// Where it faces, in 256ths of a turn clockwise from up. See [`Worker::set_angle`].
    pub heading: Direction,
    /// In 256ths of a pixel a frame. See [`Worker::set_velocity`].
    pub velocity: Fine,
    /// `getOrder`.
    pub order: Order,
    /// `getOrderTarget`, which is not `getTarget`.
    pub order_target: Option<UnitId>,
    /// `getOrderTimer`, which counts down from 75 while it mines.
    pub mining_timer: u8,
    /// `isCarryingMinerals`.
    pub carrying: bool,
}

impl Worker {
    /// An idle, empty worker at rest.
    pub fn new(id: UnitId, position: Point) -> Self {
        Self {
            id,
            position,
            heading: Direction(0),
            velocity: Fine::default(),
            order: Order::PLAYER_GUARD,
            order_target: None,
            mining_timer: 0,
            carrying: false,
        }
    }

    /// Sets the heading from `getAngle`: radians, clockwise from east.
    pub fn set_angle(&mut self, radians: f64) {
        let from_east = (radians / std::f64::consts::TAU * 256.0).round() as i64;
        self.heading = Direction((from_east as u8).wrapping_add(64));
    }

    /// Sets the velocity from `getVelocityX` and `getVelocityY`: pixels a frame.
    pub fn set_velocity(&mut self, x: f64, y: f64) {
        self.velocity = Fine::new((x * 256.0).round() as i32, (y * 256.0).round() as i32);
    }

    /// The pixels that it covers.
    pub fn bounds(&self) -> Rect {
        worker_box(self.position)
    }
}

/// A mineral patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// `getID`.
    pub id: UnitId,
    /// Its centre (`getPosition`).
    pub position: Point,
    /// Minerals left (`getResources`).
    pub amount: u32,
    /// Whether any worker mines it or queues for it (`isBeingGathered`).
    pub being_gathered: bool,
}

impl Patch {
    /// A patch that nobody is at.
    pub fn new(id: UnitId, position: Point, amount: u32) -> Self {
        Self { id, position, amount, being_gathered: false }
    }

    /// The pixels that it covers.
    pub fn bounds(&self) -> Rect {
        patch_box(self.position)
    }
}

/// A Command Center, Nexus, Hatchery, Lair or Hive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Depot {
    /// `getID`.
    pub id: UnitId,
    /// Its centre (`getPosition`).
    pub position: Point,
    /// Whose building it is, which decides its size.
    pub race: Race,
}

impl Depot {
    /// The depot of `race` centred on `position`.
    pub fn new(id: UnitId, position: Point, race: Race) -> Self {
        Self { id, position, race }
    }

    /// The pixels that it covers.
    pub fn bounds(&self) -> Rect {
        self.race.depot_box(self.position)
    }
}

/// Something that workers must walk round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// `getID`.
    pub id: UnitId,
    /// `getLeft`, `getTop`, `getRight` and `getBottom`.
    pub bounds: Rect,
    /// Whether it is a patch. No technique picks it, but the game may send a worker there.
    pub is_mineral: bool,
}

impl Obstacle {
    /// A geyser or building that covers `bounds`.
    pub fn new(id: UnitId, bounds: Rect) -> Self {
        Self { id, bounds, is_mineral: false }
    }

    /// A patch of another base, centred on `position`.
    pub fn mineral(id: UnitId, position: Point) -> Self {
        Self { id, bounds: patch_box(position), is_mineral: true }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn angles_and_velocities_take_the_games_units() {
        let mut worker = Worker::new(UnitId(1), Point::new(0, 0));
        for (radians, heading) in [(0.0, 64), (PI / 2.0, 128), (PI, 192), (1.5 * PI, 0)] {
            worker.set_angle(radians);
            assert_eq!(worker.heading, Direction(heading));
        }
        worker.set_velocity(-5.0, 0.26171875);
        assert_eq!(worker.velocity, Fine::new(-1280, 67));
    }
}
