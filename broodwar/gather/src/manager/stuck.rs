//! Noticing a worker that cannot get to its work.

use super::Manager;
use super::member::{Member, Progress, Task};
use crate::{Order, Point, Worker};

/// A worker that has work, and gets no further than `HEADWAY` pixels in this many frames, is stuck.
const STANDSTILL: u32 = 120;
const HEADWAY: i32 = 32;
/// One that walks about for this long without a load has its way tried in the simulator.
const FRUITLESS: u32 = 450;
/// Within this gap of a patch, an empty worker is waiting for its turn.
const AT_PATCH: i32 = 24;

/// What a worker has achieved lately.
pub(super) struct Watch {
    /// Where it last made headway, and on which frame.
    anchor: (Point, u32),
    now: u32,
    /// The frame on which its way is to be tried next.
    check_on: u32,
    is_walled_in: bool,
}

impl Watch {
    pub fn new(position: Point, now: u32) -> Self {
        let check_on = now.saturating_add(FRUITLESS);
        Self { anchor: (position, now), now, check_on, is_walled_in: false }
    }

    /// Starts afresh, as after a success.
    pub fn restart(&mut self) {
        *self = Self::new(self.anchor.0, self.now);
    }

    pub fn observe(&mut self, before: &Worker, worker: &Worker, frame: u32) {
        self.now = frame;
        let is_working = matches!(
            worker.order,
            Order::WAIT_FOR_MINERALS
                | Order::MINING_MINERALS
                | Order::WAIT_FOR_GAS
                | Order::HARVEST_GAS
        );
        if is_working || worker.has_cargo() != before.has_cargo() {
            *self = Self::new(worker.position, frame);
        } else if worker.position.distance(self.anchor.0) > HEADWAY {
            self.anchor = (worker.position, frame);
        }
    }

    fn stands_still(&self) -> bool {
        self.now - self.anchor.1 >= STANDSTILL
    }

    pub fn is_stuck(&self) -> bool {
        self.is_walled_in || self.stands_still()
    }
}

impl Manager {
    /// Takes stuck workers from their technique. One that is walled off from its own base but not
    /// from another goes there.
    pub(super) fn find_stuck_workers(&mut self, has_layout_changed: bool) {
        let now = self.frame();
        // A trial can take a millisecond, so they are spread over frames.
        let mut may_try = true;
        for index in 0..self.members.len() {
            let watch = &mut self.members[index].watch;
            let has_just_stopped = now - watch.anchor.1 == STANDSTILL;
            if has_just_stopped || (has_layout_changed && watch.is_walled_in) {
                watch.check_on = now;
            }
            if watch.check_on > now && !watch.is_stuck() {
                continue;
            }
            let Some(goal) = self.goal(&self.members[index]) else {
                self.members[index].watch.restart();
                continue;
            };
            let member = &mut self.members[index];
            if member.watch.check_on <= now && std::mem::take(&mut may_try) {
                member.watch.check_on = now.saturating_add(FRUITLESS);
                member.watch.is_walled_in =
                    self.layout.walks().frames(member.worker.position, goal).is_none();
                if member.watch.is_walled_in {
                    self.try_another_base(index);
                }
            }
            let member = &mut self.members[index];
            if member.watch.is_stuck() {
                member.progress = Progress::Transferred;
            }
        }
    }

    /// Where `member` has to get to next. `None` if it has no reason to move.
    fn goal(&self, member: &Member) -> Option<Point> {
        let worker = &member.worker;
        let is_near = |bounds| worker.bounds().gap(bounds) <= AT_PATCH;
        let patch = |id| {
            let patch = self.layout.minerals.get(id)?.patch;
            (!is_near(patch.bounds())).then_some(patch.position)
        };
        match member.task {
            Task::Walk { spot, .. } => (!member.has_arrived()).then_some(spot),
            _ if member.is_idle() => None,
            _ if worker.has_cargo() => {
                let depots = self.layout.depots().iter().map(|depot| depot.position);
                depots.min_by_key(|depot| depot.distance(worker.position))
            }
            Task::Gas(id) => Some(self.layout.refinery(id)?.position),
            Task::FarPatch(id) | Task::Clear(id) => patch(id),
            Task::Minerals => {
                let seen = &self.site(member.base?)?.seen;
                let is_waiting = seen.patches.iter().any(|patch| is_near(patch.bounds()));
                (!is_waiting).then_some(seen.depot.position)
            }
        }
    }

    fn try_another_base(&mut self, index: usize) {
        let member = &self.members[index];
        if member.task != Task::Minerals || self.pinned_site(member).is_some() {
            return;
        }
        let (here, own) = (member.worker.position, member.base);
        let others = self.sites.iter_mut().filter(|site| Some(site.id()) != own);
        let nearest = others
            .filter(|site| site.takes_miners())
            .min_by_key(|site| site.seen.depot.position.distance(here))
            .filter(|site| self.layout.walks().frames(here, site.seen.depot.position).is_some());
        if let Some(site) = nearest {
            site.walled_off.extend(own);
            self.members[index].assign(Task::Minerals, Some(site.id()));
        }
    }
}
