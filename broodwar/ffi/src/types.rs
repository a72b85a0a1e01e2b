//! The structures of the interface, and their checks.

use std::ops::RangeInclusive;

use tempi_gather::{
    Action, Command, Depot, Obstacle, Order, Patch, Point, Race, Rect, Refinery, Snapshot, UnitId,
    Worker,
};

use crate::pointers::growing;
use crate::status::Refusal;

/// No unit, or no such frame.
pub const TEMPI_NONE: i32 = -1;
/// The most units in one frame. The game has room for 1700.
pub const TEMPI_MAX_UNITS: u32 = 10000;
/// The most depots in one frame.
pub const TEMPI_MAX_DEPOTS: u32 = 256;

/// An SCV, Probe or Drone that the manager may command. List a worker to hand it over, and leave it
/// out to take it back. Keep it listed while it is inside a refinery.
pub const TEMPI_WORKER: i32 = 1;
/// A depot of yours that takes minerals: finished, and on the ground.
pub const TEMPI_DEPOT: i32 = 2;
/// A mineral patch in sight. The manager remembers the others.
pub const TEMPI_PATCH: i32 = 3;
/// Any other building on the ground, or a geyser, whoever owns it.
pub const TEMPI_OBSTACLE: i32 = 4;
/// A finished Refinery, Assimilator or Extractor of yours.
pub const TEMPI_REFINERY: i32 = 5;
/// A worker of yours that the manager must not command. It has a worker's fields.
pub const TEMPI_OTHER_WORKER: i32 = 6;
/// An egg, whoever owns it. It has an obstacle's fields. Larvae are not listed at all.
pub const TEMPI_EGG: i32 = 7;

/// What a worker carries: nothing.
pub const TEMPI_CARRYING_NOTHING: i32 = 0;
/// `isCarryingMinerals`.
pub const TEMPI_CARRYING_MINERALS: i32 = 1;
/// `isCarryingGas`.
pub const TEMPI_CARRYING_GAS: i32 = 2;

/// The races have BWAPI's numbers.
pub const TEMPI_ZERG: i32 = 0;
/// BWAPI's number for Terran.
pub const TEMPI_TERRAN: i32 = 1;
/// BWAPI's number for Protoss.
pub const TEMPI_PROTOSS: i32 = 2;

/// `move(x, y)`. The actions have BWAPI's numbers for types of command.
pub const TEMPI_MOVE: i32 = 10;
/// `stop()`.
pub const TEMPI_STOP: i32 = 13;
/// `gather(target)`.
pub const TEMPI_GATHER: i32 = 15;
/// `returnCargo()`.
pub const TEMPI_RETURN_CARGO: i32 = 16;
/// `rightClick(target)`. It acts a frame sooner than a gather, so do not send one for the other.
pub const TEMPI_RIGHT_CLICK: i32 = 31;

/// What a frame shows, besides units.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TempiFrame {
    /// `sizeof(TempiFrame)`.
    pub size: u32,
    /// `getFrameCount`.
    pub frame: i32,
    /// `getRemainingLatencyFrames`, up to 255.
    pub latency: i32,
    /// `isLatComEnabled`, as 0 or 1.
    pub latency_compensation: i32,
    /// Your `minerals`. Less than 0, which latency compensation can show, counts as 0.
    pub minerals: i32,
}

/// A unit. Fields that are not for its kind are ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TempiUnit {
    /// `sizeof(TempiUnit)`.
    pub size: u32,
    /// `TEMPI_WORKER`, `TEMPI_DEPOT`, `TEMPI_PATCH`, `TEMPI_OBSTACLE`, `TEMPI_REFINERY`,
    /// `TEMPI_OTHER_WORKER` or `TEMPI_EGG`.
    pub kind: i32,
    /// `getID`: not negative, and not used again within the match.
    pub id: i32,
    /// `getPosition().x`: its centre, in pixels, on the map.
    pub x: i32,
    /// `getPosition().y`.
    pub y: i32,
    /// Depot and refinery: `TEMPI_ZERG`, `TEMPI_TERRAN` or `TEMPI_PROTOSS`.
    pub race: i32,
    /// Worker: `getAngle`, in radians clockwise from east.
    pub angle: f64,
    /// Worker: `getVelocityX`, in pixels a frame.
    pub velocity_x: f64,
    /// Worker: `getVelocityY`.
    pub velocity_y: f64,
    /// Worker: the number of `getOrder`.
    pub order: i32,
    /// Worker: the id of `getOrderTarget`, which is not `getTarget`, or `TEMPI_NONE`.
    pub order_target: i32,
    /// Worker: `getOrderTimer`.
    pub order_timer: i32,
    /// Worker: `TEMPI_CARRYING_NOTHING`, `TEMPI_CARRYING_MINERALS` or `TEMPI_CARRYING_GAS`.
    pub carrying: i32,
    /// Patch and refinery: `getResources`.
    pub resources: i32,
    /// Patch and refinery: `isBeingGathered`, as 0 or 1.
    pub being_gathered: i32,
    /// Obstacle: `getLeft`.
    pub left: i32,
    /// Obstacle: `getTop`.
    pub top: i32,
    /// Obstacle: `getRight`.
    pub right: i32,
    /// Obstacle: `getBottom`.
    pub bottom: i32,
}

/// A command to one worker. Send it on the frame on which it was given, and never shift-queued.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TempiCommand {
    /// `sizeof(TempiCommand)`.
    pub size: u32,
    /// The worker's id.
    pub worker: i32,
    /// `TEMPI_GATHER`, `TEMPI_RIGHT_CLICK`, `TEMPI_RETURN_CARGO`, `TEMPI_MOVE` or `TEMPI_STOP`.
    pub action: i32,
    /// The id to gather from or click on, or `TEMPI_NONE`.
    pub target: i32,
    /// Where to move, in pixels.
    pub x: i32,
    /// See `x`.
    pub y: i32,
}

/// How one base stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TempiBase {
    /// `sizeof(TempiBase)`.
    pub size: u32,
    /// Its patches that are not mined out.
    pub patches: u32,
    /// The minerals in them, as last seen.
    pub minerals_left: u32,
    /// Its workers, with those on their way to it.
    pub workers: u32,
    /// How many more it can use. Negative if it has too many.
    pub workers_wanted: i32,
}

/// What a manager has done so far.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TempiStatistics {
    /// `sizeof(TempiStatistics)`.
    pub size: u32,
    /// Commands given.
    pub commands: u32,
    /// Commands that were not seen to have any effect.
    pub commands_dropped: u32,
    /// Loads seen delivered.
    pub trips: u32,
    /// Predictions that were held against the game. Only the technique `tempi` makes any.
    pub predictions: u32,
    /// How many of those came true.
    pub predictions_held: u32,
    /// Times that a worker was put under Mineral Lock because the planner had lost it.
    pub fallbacks: u32,
}

growing!(TempiFrame: 20, TempiUnit: 88, TempiCommand: 24, TempiBase: 20, TempiStatistics: 28);

pub(crate) fn within(name: &str, value: i32, range: RangeInclusive<i32>) -> Result<i32, Refusal> {
    let refuse = || {
        Refusal::value(format!(
            "`{name}` is {value}, not from {} to {}",
            range.start(),
            range.end()
        ))
    };
    range.contains(&value).then_some(value).ok_or_else(refuse)
}

pub(crate) fn count(name: &str, value: i32) -> Result<u32, Refusal> {
    Ok(within(name, value, 0..=i32::MAX)? as u32)
}

pub(crate) fn unit(name: &str, id: i32) -> Result<UnitId, Refusal> {
    within(name, id, 0..=i32::MAX).map(UnitId)
}

pub(crate) fn unit_or_none(name: &str, id: i32) -> Result<Option<UnitId>, Refusal> {
    Ok((within(name, id, TEMPI_NONE..=i32::MAX)? != TEMPI_NONE).then_some(UnitId(id)))
}

pub(crate) fn id_or_none(unit: Option<UnitId>) -> i32 {
    unit.map_or(TEMPI_NONE, |id| id.0)
}

pub(crate) fn frame_or_none(frame: Option<u32>) -> i32 {
    frame.and_then(|frame| frame.try_into().ok()).unwrap_or(TEMPI_NONE)
}

pub(crate) fn flag(name: &str, value: i32) -> Result<bool, Refusal> {
    Ok(within(name, value, 0..=1)? == 1)
}

pub(crate) fn spot(x: i32, y: i32, area: Rect) -> Result<Point, Refusal> {
    Ok(Point::new(within("x", x, area.left..=area.right)?, within("y", y, area.top..=area.bottom)?))
}

pub(crate) fn race(number: i32) -> Result<Race, Refusal> {
    Ok([Race::Zerg, Race::Terran, Race::Protoss]
        [within("race", number, TEMPI_ZERG..=TEMPI_PROTOSS)? as usize])
}

impl TempiFrame {
    /// Starts `snapshot` afresh.
    pub(crate) fn begin(&self, snapshot: &mut Snapshot) -> Result<(), Refusal> {
        snapshot.clear();
        snapshot.frame = count("frame", self.frame)?;
        snapshot.latency = within("latency", self.latency, 0..=255)? as u32;
        snapshot.latency_compensation = flag("latency_compensation", self.latency_compensation)?;
        snapshot.minerals = self.minerals.max(0) as u32;
        Ok(())
    }
}

impl TempiUnit {
    /// `area` is the map.
    pub(crate) fn add_to(&self, snapshot: &mut Snapshot, area: Rect) -> Result<(), Refusal> {
        let (id, position) = (unit("id", self.id)?, spot(self.x, self.y, area)?);
        let worker = || self.worker(Worker::new(id, position));
        let amount = || within("resources", self.resources, 0..=65535).map(|amount| amount as u32);
        match within("kind", self.kind, TEMPI_WORKER..=TEMPI_EGG)? {
            TEMPI_WORKER => snapshot.workers.push(worker()?),
            TEMPI_OTHER_WORKER => snapshot.other_workers.push(worker()?),
            TEMPI_DEPOT => snapshot.depots.push(Depot::new(id, position, race(self.race)?)),
            TEMPI_PATCH => {
                let mut patch = Patch::new(id, position, amount()?);
                patch.being_gathered = flag("being_gathered", self.being_gathered)?;
                snapshot.patches.push(patch);
            }
            TEMPI_REFINERY => {
                let mut refinery = Refinery::new(id, position, race(self.race)?, amount()?);
                refinery.being_gathered = flag("being_gathered", self.being_gathered)?;
                snapshot.refineries.push(refinery);
            }
            TEMPI_EGG => snapshot.eggs.push(Obstacle::new(id, self.bounds()?)),
            _ => snapshot.obstacles.push(Obstacle::new(id, self.bounds()?)),
        }
        Ok(())
    }

    fn bounds(&self) -> Result<Rect, Refusal> {
        // The game's largest units reach 128 pixels from their centre.
        let (before, after) = (|centre| centre - 256..=centre, |centre| centre..=centre + 256);
        Ok(Rect::new(
            within("left", self.left, before(self.x))?,
            within("top", self.top, before(self.y))?,
            within("right", self.right, after(self.x))?,
            within("bottom", self.bottom, after(self.y))?,
        ))
    }

    fn worker(&self, mut worker: Worker) -> Result<Worker, Refusal> {
        let real = |name, value: f64| {
            let refuse = || Refusal::value(format!("`{name}` is {value}, not from -100 to 100"));
            (value.abs() <= 100.0).then_some(value).ok_or_else(refuse)
        };
        worker.set_angle(real("angle", self.angle)?);
        worker.set_velocity(
            real("velocity_x", self.velocity_x)?,
            real("velocity_y", self.velocity_y)?,
        );
        worker.order = Order(within("order", self.order, 0..=255)?);
        worker.order_target = unit_or_none("order_target", self.order_target)?;
        worker.mining_timer = within("order_timer", self.order_timer, 0..=255)? as u8;
        let cargo = within("carrying", self.carrying, TEMPI_CARRYING_NOTHING..=TEMPI_CARRYING_GAS)?;
        worker.carrying = cargo == TEMPI_CARRYING_MINERALS;
        worker.carrying_gas = cargo == TEMPI_CARRYING_GAS;
        Ok(worker)
    }
}

impl TempiCommand {
    pub(crate) fn new(command: Command) -> Self {
        let nowhere = Point::default();
        let (action, target, Point { x, y }) = match command.action {
            Action::Gather(patch) => (TEMPI_GATHER, patch.0, nowhere),
            Action::RightClick(unit) => (TEMPI_RIGHT_CLICK, unit.0, nowhere),
            Action::ReturnCargo => (TEMPI_RETURN_CARGO, TEMPI_NONE, nowhere),
            Action::Move(spot) => (TEMPI_MOVE, TEMPI_NONE, spot),
            _ => (TEMPI_STOP, TEMPI_NONE, nowhere),
        };
        Self { size: 0, worker: command.worker.0, action, target, x, y }
    }

    pub(crate) fn command(&self, area: Rect) -> Result<Command, Refusal> {
        let action = match self.action {
            TEMPI_GATHER => Action::Gather(UnitId(self.target)),
            TEMPI_RIGHT_CLICK => Action::RightClick(UnitId(self.target)),
            TEMPI_RETURN_CARGO => Action::ReturnCargo,
            TEMPI_MOVE => Action::Move(spot(self.x, self.y, area)?),
            TEMPI_STOP => Action::Stop,
            other => return Err(Refusal::value(format!("no action has the number {other}"))),
        };
        Ok(Command::new(UnitId(self.worker), action))
    }
}
