//! A worker's current order, the queue behind it, and how commands change both.

use arrayvec::ArrayVec;

use super::Worker;
use crate::{Field, Point, SolidId, SolidKind, TICK};

/// What a player can tell a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Command {
    /// Gather from a patch or a refinery.
    Gather(SolidId),
    /// On a patch: gather, one frame sooner than [`Self::Gather`]. On a refinery: gather. On a
    /// depot: return there.
    RightClick(SolidId),
    /// Take the cargo to the nearest depot. Ignored without cargo.
    Return,
    /// Walk to a pixel. The worker collides with others on the way.
    Move(Point),
    /// Coast to a halt and stay idle.
    Stop,
}

/// What a worker is doing, under the game's names and numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// About to halt.
    Stop = 1,
    /// About to be idle.
    Guard = 2,
    /// Idle.
    PlayerGuard = 3,
    /// Walking to a pixel.
    Move = 6,
    /// Just told to gather. A worker sent to a refinery keeps this order all the way there.
    Harvest1 = 79,
    /// Walking to a patch.
    MoveToMinerals = 85,
    /// At a patch, about to claim it or queueing for it.
    WaitForMinerals = 86,
    /// Occupying a patch.
    MiningMinerals = 87,
    /// Giving up a patch on being interrupted. BWAPI calls it Harvest3.
    LeavePatch = 88,
    /// Giving up a place in a queue on being interrupted. BWAPI calls it Harvest4.
    LeaveQueue = 89,
    /// Walking to a depot with minerals.
    ReturnMinerals = 90,
    /// Deciding whether the next order still lets it pass through other workers.
    ResetHarvestCollision = 151,
    /// Walking to a refinery.
    MoveToGas = 81,
    /// At a refinery, about to claim it or queueing for it.
    WaitForGas = 82,
    /// Inside a refinery, or about to go in.
    HarvestGas = 83,
    /// Walking to a depot with gas.
    ReturnGas = 84,
}

impl Order {
    /// The game's number for this order. BWAPI reports 151 as 150.
    pub const fn id(self) -> u8 {
        self as u8
    }

    /// The order with a number of the game or of BWAPI, if it is one of these.
    pub const fn from_id(id: u8) -> Option<Self> {
        Some(match id {
            1 => Self::Stop,
            2 => Self::Guard,
            3 => Self::PlayerGuard,
            6 => Self::Move,
            79 => Self::Harvest1,
            81 => Self::MoveToGas,
            82 => Self::WaitForGas,
            83 => Self::HarvestGas,
            84 => Self::ReturnGas,
            85 => Self::MoveToMinerals,
            86 => Self::WaitForMinerals,
            87 => Self::MiningMinerals,
            88 => Self::LeavePatch,
            89 => Self::LeaveQueue,
            90 => Self::ReturnMinerals,
            150 | 151 => Self::ResetHarvestCollision,
            _ => return None,
        })
    }

    /// Whether a worker with this order has nothing to do.
    pub const fn is_idle(self) -> bool {
        matches!(self, Self::Stop | Self::Guard | Self::PlayerGuard)
    }

    /// Whether a command replaces it. BWAPI refuses commands while one of the others lasts.
    #[inline]
    pub const fn is_interruptible(self) -> bool {
        !self.tidies_up() && !matches!(self, Self::HarvestGas)
    }

    /// Whether it runs at once, rather than on a tick.
    #[inline]
    pub(crate) const fn tidies_up(self) -> bool {
        matches!(self, Self::LeavePatch | Self::LeaveQueue | Self::ResetHarvestCollision)
    }
}

/// The step within an order, with the game's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Fresh = 0,
    Walking = 1,
    Queueing = 2,
    /// Near its patch, and past the point where it would look for a free one.
    Committed = 3,
    /// Mining a patch, or inside a refinery.
    Mining = 5,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Orders {
    pub current: Order,
    pub stage: Stage,
    pub target: Option<SolidId>,
    /// Where [`Order::Move`] goes.
    pub point: Point,
    /// Frames to skip before the next tick.
    pub timer: u8,
    /// Whether the current order cannot be interrupted. Every frame asks, so it is kept at hand.
    pub is_binding: bool,
    /// It holds at most one order from a command and one of each kind that tidies up.
    queue: ArrayVec<(Order, Option<SolidId>), 4>,
}

impl Orders {
    pub fn new() -> Self {
        Self {
            current: Order::PlayerGuard,
            stage: Stage::Fresh,
            target: None,
            point: Point::default(),
            timer: 0,
            is_binding: false,
            queue: ArrayVec::new(),
        }
    }

    /// Runs the timer for one frame, and says whether this frame is a tick.
    #[inline]
    pub fn tick(&mut self) -> bool {
        let is_tick = self.timer == 0;
        self.timer = if is_tick { TICK as u8 - 1 } else { self.timer - 1 };
        is_tick
    }

    pub fn next(&self) -> Option<Order> {
        self.queue.first().map(|&(order, _)| order)
    }

    /// Ends the current order and starts the first in the queue.
    pub fn advance(&mut self) {
        let (order, target) = self.queue.pop_at(0).unwrap_or((Order::Guard, None));
        self.switch_to(order, target);
    }

    /// Starts an order in place of the current one, and keeps the queue.
    pub fn switch_to(&mut self, order: Order, target: Option<SolidId>) {
        (self.current, self.target, self.stage, self.timer) = (order, target, Stage::Fresh, 0);
        self.is_binding = !order.is_interruptible();
    }

    /// Makes an order the last, after only those that tidy up.
    pub fn give(&mut self, order: Order, target: Option<SolidId>) {
        while self.queue.last().is_some_and(|(order, _)| order.is_interruptible()) {
            self.queue.pop();
        }
        self.queue.push((order, target));
        if self.current.is_interruptible() {
            self.advance();
        }
    }

    pub fn queue_first(&mut self, order: Order) {
        self.queue.insert(0, (order, None));
    }

    pub fn queue_last(&mut self, order: Order) {
        self.queue.push((order, None));
    }

    pub fn drop_queued(&mut self, order: Order) {
        self.queue.retain(|queued| queued.0 != order);
    }

    pub fn forget(&mut self, dead: SolidId) {
        self.target.take_if(|id| *id == dead);
        self.queue.retain(|queued| queued.1 != Some(dead));
    }
}

impl Worker {
    /// Applies a command on the frame on which it lands. As in the game, one that makes no sense,
    /// such as gathering from a patch that has run out, is ignored. So is any to a worker that is
    /// inside a refinery.
    pub(crate) fn land(&mut self, field: &Field, command: Command) {
        if self.is_inside() {
            return;
        }
        let is = |id, kind| field.solid(id).is_some_and(|solid| solid.kind == kind);
        let way_back = if self.is_cargo_gas { Order::ReturnGas } else { Order::ReturnMinerals };
        let (order, target) = match command {
            Command::Gather(id) if is(id, SolidKind::Patch) || is(id, SolidKind::Refinery) => {
                (Order::Harvest1, Some(id))
            }
            Command::RightClick(id) if is(id, SolidKind::Patch) => {
                (Order::MoveToMinerals, Some(id))
            }
            Command::RightClick(id) if is(id, SolidKind::Refinery) => (Order::MoveToGas, Some(id)),
            Command::RightClick(id) if is(id, SolidKind::Depot) && self.has_cargo() => {
                (way_back, Some(id))
            }
            Command::Return if self.has_cargo() => (way_back, None),
            Command::Move(point) => {
                self.orders.point =
                    field.terrain().area().grown(-crate::units::WORKER_REACH).nearest(point);
                (Order::Move, None)
            }
            Command::Stop => (Order::Stop, None),
            Command::Gather(_) | Command::RightClick(_) | Command::Return => return,
        };
        self.orders.give(order, target);
    }
}
