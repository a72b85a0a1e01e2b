//! What a bot sees of one base. Every field is one that BWAPI 4.4 shows.

use tempi_sim::{Direction, Fine, Point, Race, Rect, geyser_box, patch_box, worker_box};

use crate::Order;

/// A unit's id, as the game gave it. Ids are not reused within a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(pub i32);

/// One frame of one base.
///
/// Keep one observation and refill it each frame. A worker joins by appearing in
/// [`workers`](Self::workers) and leaves by being left out; no other notice is needed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observation {
    /// The frame counter (`getFrameCount`).
    pub frame: u32,
    /// Frames until a command sent now lands (`getRemainingLatencyFrames`). Where commands leave
    /// only on some frames, it changes from frame to frame; see [`Latency`](crate::Latency).
    pub latency: u32,
    /// The player's bank (`minerals`).
    pub minerals: u32,
    /// Where the workers deliver.
    pub depot: Depot,
    /// The patches to mine. One that is left out counts as mined out, so keep those that are
    /// merely out of sight.
    pub patches: Vec<Patch>,
    /// Everything else nearby that stops a gathering worker: geysers, buildings, and the patches
    /// of other bases. Leave out what is under [`refineries`](Self::refineries), and all eggs and
    /// larvae.
    pub obstacles: Vec<Obstacle>,
    /// The workers that are to mine minerals, best in the same order on every frame.
    pub workers: Vec<Worker>,
    /// The player's gas (`gas`).
    pub gas: u32,
    /// The player's finished refineries here. One that is still being built is an obstacle.
    pub refineries: Vec<Refinery>,
    /// The workers that are to gather gas. Keep each listed while it is inside its refinery.
    pub gas_workers: Vec<GasWorker>,
    /// Workers nearby that the technique must not command, such as those that the bot itself has
    /// put on gas. They can still be in the way.
    pub other_workers: Vec<Worker>,
    /// Eggs nearby. Gathering workers pass through them, and others walk round them. Larvae stop
    /// nobody, so they are not listed at all.
    pub eggs: Vec<Obstacle>,
}

impl Observation {
    /// Frame 0 of a base with only a depot, at latency 3.
    pub fn new(depot: Depot) -> Self {
        Self {
            frame: 0,
            latency: 3,
            minerals: 0,
            depot,
            patches: Vec::new(),
            obstacles: Vec::new(),
            workers: Vec::new(),
            gas: 0,
            refineries: Vec::new(),
            gas_workers: Vec::new(),
            other_workers: Vec::new(),
            eggs: Vec::new(),
        }
    }

    /// The patch with this id, unless it is mined out.
    pub fn patch(&self, id: UnitId) -> Option<&Patch> {
        self.patches.iter().find(|patch| patch.id == id)
    }

    /// The refinery with this id, if it stands.
    pub fn refinery(&self, id: UnitId) -> Option<&Refinery> {
        self.refineries.iter().find(|refinery| refinery.id == id)
    }

    /// Every worker in sight: the miners, the gas workers, and the others.
    pub fn all_workers(&self) -> impl Iterator<Item = &Worker> + Clone {
        let on_gas = self.gas_workers.iter().map(|on_gas| &on_gas.worker);
        self.workers.iter().chain(on_gas).chain(&self.other_workers)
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
    /// `getOrderTimer`, which counts down from 75 while it mines, and from 37 in a refinery.
    pub mining_timer: u8,
    /// `isCarryingMinerals`.
    pub carrying: bool,
    /// `isCarryingGas`.
    pub carrying_gas: bool,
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
            carrying_gas: false,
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

    /// Whether it carries minerals or gas.
    pub fn has_cargo(&self) -> bool {
        self.carrying || self.carrying_gas
    }

    /// Whether it is inside a refinery, or enters one on the next frame.
    pub fn is_inside(&self) -> bool {
        self.order == Order::HARVEST_GAS
    }
}

/// A worker that is to gather gas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GasWorker {
    /// What is seen of it.
    pub worker: Worker,
    /// Which of [`Observation::refineries`] it is to work at.
    pub refinery: UnitId,
}

impl GasWorker {
    /// `worker`, to be kept at work on `refinery`.
    pub fn new(worker: Worker, refinery: UnitId) -> Self {
        Self { worker, refinery }
    }
}

/// A finished Refinery, Assimilator or Extractor of the player's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refinery {
    /// `getID`, which is that of its geyser.
    pub id: UnitId,
    /// Its centre (`getPosition`).
    pub position: Point,
    /// Whose building it is, which decides its size.
    pub race: Race,
    /// Gas left (`getResources`). At 0 it goes on giving 2 gas a trip.
    pub amount: u32,
    /// Whether any worker is inside it or queues for it (`isBeingGathered`).
    pub being_gathered: bool,
}

impl Refinery {
    /// A refinery that nobody is at.
    pub fn new(id: UnitId, position: Point, race: Race, amount: u32) -> Self {
        Self { id, position, race, amount, being_gathered: false }
    }

    /// The pixels that it covers.
    pub fn bounds(&self) -> Rect {
        self.race.refinery_box(self.position)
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

    /// A geyser with no building on it, centred on `position`.
    pub fn geyser(id: UnitId, position: Point) -> Self {
        Self::new(id, geyser_box(position))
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
