//! One worker in the manager's care, and the commands on their way to it.

use super::minerals::Minerals;
use super::site::Site;
use crate::{Action, Order, UnitId, Worker};

/// Frames past its latency after which a command that has not shown counts as dropped.
const PATIENCE: u32 = 3;

/// A command that was sent lately.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub action: Action,
    /// The frame on which it should land.
    pub due: u32,
    has_shown: bool,
}

/// How far a worker is with joining its base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// Handed over by the host.
    New,
    /// Sent from another base, whose patch it would go on mining if it were left alone.
    Transferred,
    /// In the hands of the base's technique.
    Arrived,
}

pub(super) struct Member {
    /// As it is now, with any faked order put right.
    pub worker: Worker,
    /// Its base, by depot.
    pub base: Option<UnitId>,
    pub progress: Progress,
    /// The frame of its last delivery to this base.
    pub delivered: Option<u32>,
    /// Oldest first.
    pub letters: Vec<Letter>,
    /// The last command to have landed, until the worker is acting on it.
    pub landed: Option<Action>,
    last_sent: Option<Action>,
}

impl Member {
    pub fn new(worker: Worker) -> Self {
        let (base, delivered, letters, landed, last_sent) = Default::default();
        Self { worker, base, progress: Progress::New, delivered, letters, landed, last_sent }
    }

    pub fn is_at(&self, site: &Site) -> bool {
        self.base == Some(site.id()) && self.progress == Progress::Arrived
    }

    pub fn transfer(&mut self, base: Option<UnitId>) {
        (self.base, self.progress) = (base, Progress::Transferred);
        (self.delivered, self.last_sent) = (None, None);
    }

    pub fn post(&mut self, action: Action, due: u32) {
        // Nothing shows when one walk replaces another.
        let has_shown = matches!(action, Action::Move(_)) && self.worker.order == Order::MOVE;
        self.letters.push(Letter { action, due, has_shown });
        self.last_sent = Some(action);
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
        let has_changed =
            (before.order, before.order_target) != (worker.order, worker.order_target);
        if !is_between_orders(worker.order) {
            self.landed = None;
        }
        for letter in &mut self.letters {
            letter.has_shown |= has_changed;
            if letter.due == frame && has_changed {
                self.landed = Some(letter.action);
            }
        }
        let is_old = |letter: &mut Letter| frame.saturating_sub(letter.due) >= PATIENCE;
        self.letters.extract_if(.., is_old).filter(|letter| !letter.has_shown).count()
    }

    /// What brings it towards `site`. Once a command is overdue and the worker is still not on its
    /// way, this gives it again.
    pub fn lead_to(&self, site: &Site, minerals: &Minerals) -> Option<Action> {
        let worker = &self.worker;
        let is_tidying_up = worker.order.is_gathering() && worker.order_target.is_none();
        if !self.letters.is_empty() || is_tidying_up || self.is_bound_for(site) {
            return None;
        }
        if worker.carrying {
            return (worker.order != Order::RETURN_MINERALS).then_some(Action::ReturnCargo);
        }
        let is_hidden = |id| !minerals.get(id).is_some_and(|known| known.in_sight);
        let patches = site.seen.patches.iter();
        let patch = patches
            .min_by_key(|patch| (is_hidden(patch.id), patch.position.distance(worker.position)))?;
        self.within_sight(Action::Gather(patch.id), minerals)
    }

    /// Whether its order is about the depot or a patch of `site`.
    pub fn is_bound_for(&self, site: &Site) -> bool {
        let is_here = |id| id == site.id() || site.seen.patch(id).is_some();
        self.worker.order.is_gathering() && self.worker.order_target.is_some_and(is_here)
    }

    /// BWAPI refuses a click on a patch that is out of sight, so this walks there first.
    pub fn within_sight(&self, action: Action, minerals: &Minerals) -> Option<Action> {
        let (Action::Gather(target) | Action::RightClick(target)) = action else {
            return Some(action);
        };
        let Some(hidden) = minerals.get(target).filter(|known| !known.in_sight) else {
            return Some(action);
        };
        let walk = Action::Move(hidden.patch.position);
        let is_walking = self.last_sent == Some(walk)
            && (self.worker.order == Order::MOVE || !self.letters.is_empty());
        (!is_walking && self.worker.order_target != Some(target)).then_some(walk)
    }
}
