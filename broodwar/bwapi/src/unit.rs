//! One unit, as a frame shows it.

use tempi_gather::{Order, Point, Rect, UnitId, Worker};

use crate::block::Block;
use crate::layout::unit::*;
use crate::layout::{PLAYERS, UNITS, player};
use crate::{Error, UnitType};

/// The game gives places off the map as 32,000 and a little more.
const MAX_COORDINATE: u32 = 40_000;

/// A unit that exists and can be read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// Its id, which lasts for the match.
    pub id: UnitId,
    /// The index of its owner.
    pub player: u32,
    /// What it is.
    pub kind: UnitType,
    /// Its centre.
    pub position: Point,
    /// Where it faces, in radians clockwise from east.
    pub angle: f64,
    /// Pixels a frame, across and down.
    pub velocity: (f64, f64),
    /// What it is doing.
    pub order: Order,
    /// What the order is about.
    pub order_target: Option<UnitId>,
    /// The timer that counts down while a worker mines.
    pub order_timer: u8,
    /// What is left in a patch or geyser.
    pub resources: u32,
    /// What an egg will be.
    pub build_type: Option<UnitType>,
    /// The units that a building is training or has queued.
    pub training: u32,
    /// Frames until the first of those is done.
    pub remaining_train_time: u32,
    /// Whether it is finished.
    pub is_completed: bool,
    /// Whether it is a building in the air.
    pub is_lifted: bool,
    /// Whether it is inside a transport.
    pub is_loaded: bool,
    /// Whether a worker mines it or queues for it.
    pub is_being_gathered: bool,
    /// Whether it is a worker with a load of minerals.
    pub is_carrying_minerals: bool,
    /// Whether it is a worker with a load of gas.
    pub is_carrying_gas: bool,
    /// Frames until it is finished, or until an egg hatches.
    pub remaining_build_time: u32,
}

impl Unit {
    /// The unit in `slot`, if there is one.
    pub(crate) fn read(block: &[u8], slot: usize) -> Result<Option<Self>, Error> {
        let record = &block[UNITS.at(slot)..][..UNITS.stride];
        if !record.flag(EXISTS) {
            return Ok(None);
        }
        let kind = |at, field| {
            record.checked(at, field, 0..=player::UNIT_TYPES as u32 - 1).map(|n| UnitType(n as u16))
        };
        let coordinate =
            |at| record.checked(at, "a unit's position", 0..=MAX_COORDINATE).map(|n| n as i32);
        let float = |at, field| match record.float(at) {
            value if value.abs() <= 1000.0 => Ok(value),
            value => Err(Error::Corrupt { field, value: value as i64 }),
        };
        let other = |at, field| match record.int(at) {
            -1 => Ok(None),
            _ => record
                .checked(at, field, 0..=UNITS.capacity as u32 - 1)
                .map(|id| Some(UnitId(id as i32))),
        };
        Ok(Some(Self {
            id: UnitId(slot as i32),
            player: record.checked(PLAYER, "a unit's player", 0..=PLAYERS.capacity as u32 - 1)?,
            kind: kind(TYPE, "a unit's type")?,
            position: Point::new(coordinate(POSITION)?, coordinate(POSITION + 4)?),
            angle: float(ANGLE, "a unit's angle")?,
            velocity: (
                float(VELOCITY_X, "a unit's velocity")?,
                float(VELOCITY_Y, "a unit's velocity")?,
            ),
            order: Order(record.checked(ORDER, "a unit's order", 0..=255)? as i32),
            order_target: other(ORDER_TARGET, "a unit's order target")?,
            order_timer: record.checked(ORDER_TIMER, "a unit's order timer", 0..=255)? as u8,
            resources: record.amount(RESOURCES, "a unit's resources")?,
            build_type: Some(kind(BUILD_TYPE, "a unit's build type")?)
                .filter(|&kind| kind != UnitType::NONE),
            training: record.checked(TRAINING_QUEUE_COUNT, "a unit's training queue", 0..=5)?,
            remaining_train_time: record.int(REMAINING_TRAIN_TIME).max(0) as u32,
            is_completed: record.flag(IS_COMPLETED),
            is_lifted: record.flag(IS_LIFTED),
            is_loaded: record.int(TRANSPORT) >= 0,
            is_being_gathered: record.flag(IS_BEING_GATHERED),
            is_carrying_minerals: record.int(CARRY_RESOURCE_TYPE) == 2,
            is_carrying_gas: record.int(CARRY_RESOURCE_TYPE) == 1,
            remaining_build_time: record.int(REMAINING_BUILD_TIME).max(0) as u32,
        }))
    }

    /// The pixels that it blocks, if it is a resource or a building on the ground.
    pub fn bounds(&self) -> Option<Rect> {
        self.kind.bounds(self.position).filter(|_| !self.is_lifted)
    }

    pub(crate) fn as_worker(&self) -> Worker {
        let mut worker = Worker::new(self.id, self.position);
        worker.set_angle(self.angle);
        worker.set_velocity(self.velocity.0, self.velocity.1);
        worker.order = self.order;
        worker.order_target = self.order_target;
        worker.mining_timer = self.order_timer;
        worker.carrying = self.is_carrying_minerals;
        worker.carrying_gas = self.is_carrying_gas;
        worker
    }
}
