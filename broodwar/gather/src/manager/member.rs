//! One worker in the manager's care, and the commands on their way to it.

use super::minerals::Minerals;
use super::site::Site;
use super::stuck::Watch;
use crate::in_flight::InFlightCommands;
use crate::{Action, Command, Order, Point, UnitId, Worker};

/// Frames past its latency after which a command that has not shown counts as dropped.
const PATIENCE: i32 = 3;

/// A command that was sent lately.
#[derive(Clone, Copy)]
pub(super) struct SentCommand {
    pub action: Action,
    has_shown: bool,
}

/// What a worker is meant to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    /// Mine at its base. Without a base it is idle.
    Minerals,
    /// Gather at this refinery of its base.
    Gas(UnitId),
    /// Mine this patch, which belongs to no base.
    FarPatch(UnitId),
    /// Mine this patch away.
    Clear(UnitId),
    /// Walk to a spot, by a click on a patch for as long as there is one to go by.
    Walk { spot: Point, by: Option<Click> },
}

/// A patch to click on, and the pixel at which the way to it is left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Click {
    pub patch: UnitId,
    pub until: Point,
}

/// How far a worker is with taking up its task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// Handed over by the host.
    New,
    /// Given another task or base, while it would go on with the last if it were left alone.
    Transferred,
    /// At its task: in the hands of the base's technique, if it has a base.
    Arrived,
}

pub(super) struct Member {
    /// As it is now, with any faked order put right.
    pub worker: Worker,
    pub task: Task,
    /// Its base, by depot.
    pub base: Option<UnitId>,
    pub progress: Progress,
    /// The closed base that it has left.
    pub evacuated_from: Option<UnitId>,
    /// The frame of its last delivery in this task.
    pub delivered: Option<u32>,
    /// The frames that its last few trips in this task took.
    pub trip: Option<f32>,
    pub watch: Watch,
    pub in_flight: InFlightCommands<SentCommand>,
    /// The last command to have landed, until the worker is acting on it.
    pub landed: Option<Action>,
    last_sent: Option<Action>,
}

impl Member {
    pub fn new(worker: Worker, frame: u32) -> Self {
        Self {
            worker,
            task: Task::Minerals,
            base: None,
            progress: Progress::New,
            evacuated_from: None,
            delivered: None,
            trip: None,
            watch: Watch::new(worker.position, frame),
            in_flight: InFlightCommands::default(),
            landed: None,
            last_sent: None,
        }
    }

    pub fn id(&self) -> UnitId {
        self.worker.id
    }

    pub fn has_arrived(&self) -> bool {
        self.progress == Progress::Arrived
    }

    pub fn has_arrived_at(&self, site: &Site) -> bool {
        self.base == Some(site.id()) && self.has_arrived()
    }

    /// Whether it counts among the miners of `site`, there or on its way.
    pub fn mines_for(&self, site: &Site) -> bool {
        self.task == Task::Minerals && self.base == Some(site.id()) && !self.watch.is_stuck()
    }

    pub fn is_idle(&self) -> bool {
        self.task == Task::Minerals && self.base.is_none()
    }

    /// Whether the manager may give it other work, or offer it to the bot.
    pub fn is_available(&self) -> bool {
        !matches!(self.task, Task::Clear(_) | Task::Walk { .. })
            && !self.worker.is_inside()
            && !self.watch.is_stuck()
    }

    pub fn assign(&mut self, task: Task, base: Option<UnitId>) {
        if (task, base) != (self.task, self.base) {
            (self.task, self.base, self.progress) = (task, base, Progress::Transferred);
            (self.delivered, self.trip, self.last_sent) = (None, None, None);
            self.watch.restart();
        }
    }

    /// Notes a command that will land on the frame `due`.
    pub fn send(&mut self, action: Action, due: u32) -> Command {
        // Nothing shows when one walk replaces another.
        let has_shown = matches!(action, Action::Move(_)) && self.worker.order == Order::MOVE;
        self.in_flight.send(SentCommand { action, has_shown }, due as i32);
        self.last_sent = Some(action);
        Command::new(self.id(), action)
    }

    /// Forgets the last command, which will never land.
    pub fn unsend(&mut self) {
        self.in_flight.cancel_last();
        self.last_sent = None;
    }

    /// Takes in the worker's state on `frame`, and counts the commands that turn out to be lost.
    pub fn observe(&mut self, worker: Worker, frame: u32) -> usize {
        let is_between_orders = |order| {
            matches!(
                order,
                Order::RESET_COLLISION | Order::LEAVE_PATCH | Order::LEAVE_QUEUE | Order::HARVEST
            )
        };
        let before = std::mem::replace(&mut self.worker, worker);
        self.watch.observe(&before, &worker, frame);
        let has_changed =
            (before.order, before.order_target) != (worker.order, worker.order_target);
        if !is_between_orders(worker.order) {
            self.landed = None;
        }
        for sent in self.in_flight.iter_mut() {
            sent.command.has_shown |= has_changed;
            if sent.due == frame as i32 && has_changed {
                self.landed = Some(sent.command.action);
            }
        }
        let overdue = self.in_flight.take_overdue(frame as i32, PATIENCE);
        overdue.filter(|sent| !sent.command.has_shown).count()
    }

    /// Whether it goes on gathering minerals or gas if it is left alone.
    pub fn is_gathering(&self) -> bool {
        self.worker.order.is_gathering() || self.worker.order.is_gathering_gas()
    }

    /// Whether it is gathering, with an order about a unit for which `is_meant` holds.
    pub fn is_bound_for(&self, is_meant: impl Fn(UnitId) -> bool) -> bool {
        self.is_gathering() && self.worker.order_target.is_some_and(is_meant)
    }

    /// A command to walk to `spot`, unless it is doing so.
    pub fn walk_to(&self, spot: Point) -> Option<Action> {
        let walk = Action::Move(spot);
        let is_walking = self.last_sent == Some(walk)
            && (self.worker.order == Order::MOVE || !self.in_flight.is_empty());
        (!is_walking).then_some(walk)
    }

    /// BWAPI refuses a click on a patch that is out of sight, so this walks there first.
    pub fn within_sight(&self, action: Action, minerals: &Minerals) -> Option<Action> {
        let (Action::Gather(target) | Action::RightClick(target)) = action else {
            return Some(action);
        };
        let Some(hidden) = minerals.get(target).filter(|known| !known.in_sight) else {
            return Some(action);
        };
        self.walk_to(hidden.patch.position).filter(|_| self.worker.order_target != Some(target))
    }
}
