//! Who works where.

use super::Manager;
use super::member::{Member, Task};
use super::site::Site;
use crate::{Depot, Patch, Refinery, Statistics, UnitId, Worker};

/// How one base stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BaseStatus {
    /// The depot, which names the base.
    pub depot: Depot,
    /// Its patches that are not mined out.
    pub patches: u32,
    /// The minerals in them, as last seen.
    pub minerals_left: u32,
    /// Its miners, with those on their way to it.
    pub workers: u32,
    /// How many more miners it can use, each adding at least 15% of what a worker on a free patch
    /// mines. Negative if it has too many. A closed base has no use for any.
    pub workers_wanted: i32,
    /// The workers at its refineries, with those on their way there.
    pub gas_workers: u32,
    /// Whether the bot has [closed](Manager::close_base) it.
    pub is_closed: bool,
    /// What its technique has done so far.
    pub statistics: Statistics,
}

/// How one refinery stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefineryStatus {
    /// As it was last seen.
    pub refinery: Refinery,
    /// The depot that takes its gas, if one is near enough.
    pub base: Option<UnitId>,
    /// Its workers, with those on their way to it.
    pub workers: u32,
    /// The workers that it is to have.
    pub quota: u32,
}

/// What a worker is meant to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Job {
    /// There is no work within its reach.
    Idle,
    /// It mines at a base.
    Minerals,
    /// It gathers gas.
    Gas,
    /// It mines a patch that is far from every depot.
    FarMining,
    /// It mines a blocking patch away.
    Clearing,
    /// It is on a [walk](Manager::walk), or waits at its end.
    Walking,
}

/// How one worker stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkerStatus {
    /// As it was last seen, with its real order where latency compensation fakes another.
    pub worker: Worker,
    /// What it is meant to do.
    pub job: Job,
    /// The depot of the base that it works at or is walking to.
    pub base: Option<UnitId>,
    /// The patch or refinery that it is meant to go to next.
    pub target: Option<UnitId>,
    /// Whether it has reached the place of its job.
    pub has_arrived: bool,
    /// Whether it is [pinned](Manager::pin) to a base.
    pub is_pinned: bool,
    /// Whether it cannot get to its work: it is walled in, has stood still for five seconds, or is
    /// on an island with no base. It counts in no crew and no forecast, and is told again every two
    /// seconds, so it goes back to work by itself once the way is free.
    pub is_stuck: bool,
}

impl Manager {
    /// Every depot of the last snapshot, in order of id.
    pub fn bases(&self) -> Vec<BaseStatus> {
        let status = |site: &Site| {
            let workers = self.miners(site).count() as u32;
            let is_closed = self.settings.closed.contains(&site.id());
            let on_gas = site.geysers.iter().map(|it| self.crew(Task::Gas(it.id)).count() as u32);
            BaseStatus {
                depot: site.seen.depot,
                patches: site.seen.patches.len() as u32,
                minerals_left: site.stock(),
                workers,
                workers_wanted: if is_closed { 0 } else { site.rates.room() as i32 }
                    - workers as i32,
                gas_workers: on_gas.sum(),
                is_closed,
                statistics: site.statistics(),
            }
        };
        self.sites.iter().map(status).collect()
    }

    /// Every refinery of the last snapshot, in order of id.
    pub fn refineries(&self) -> Vec<RefineryStatus> {
        let status = |refinery: &Refinery| {
            let base = self.layout.depot_of(refinery);
            let quota = base.and_then(|id| self.site(id)).and_then(|site| {
                let geyser = site.geysers.iter().find(|geyser| geyser.id == refinery.id)?;
                Some(self.gas_quota(site, geyser, refinery) as u32)
            });
            let workers = self.crew(Task::Gas(refinery.id)).count() as u32;
            RefineryStatus { refinery: *refinery, base, workers, quota: quota.unwrap_or(0) }
        };
        self.layout.refineries().iter().map(status).collect()
    }

    /// Every worker that the manager has, in order of id.
    pub fn workers(&self) -> Vec<WorkerStatus> {
        self.members.iter().map(|member| self.status(member)).collect()
    }

    /// How `worker` stands, if the manager has it.
    pub fn worker(&self, worker: UnitId) -> Option<WorkerStatus> {
        Some(self.status(&self.members[self.member_index(worker)?]))
    }

    /// The depot of the base that `worker` works at or is walking to.
    pub fn base_of(&self, worker: UnitId) -> Option<UnitId> {
        self.members[self.member_index(worker)?].base
    }

    /// The patches that held at most one load when they were first seen, and are not known to be
    /// gone. Map makers use them as walls. They are mined only when they are to be
    /// [cleared](super::PatchUse::Clear).
    pub fn blocking_patches(&self) -> Vec<Patch> {
        self.layout.minerals.iter().filter(|known| known.is_wall).map(|known| known.patch).collect()
    }

    pub(super) fn status(&self, member: &Member) -> WorkerStatus {
        let target = match member.task {
            Task::Minerals => {
                let site = member.base.and_then(|id| self.site(id));
                site.and_then(|site| site.gatherer()?.patch_of(member.id()))
            }
            Task::Gas(id) | Task::FarPatch(id) | Task::Clear(id) => Some(id),
            Task::Walk { by, .. } => by.map(|click| click.patch),
        };
        let is_cut_off = |site: &Site| {
            site.routes.frames_from(member.worker.position, self.layout.terrain()).is_none()
        };
        let mut with_work = self.sites.iter().filter(|site| site.takes_miners()).peekable();
        let is_stranded =
            member.is_idle() && with_work.peek().is_some() && with_work.all(is_cut_off);
        WorkerStatus {
            worker: member.worker,
            job: job(member),
            base: member.base,
            target,
            has_arrived: member.has_arrived(),
            is_pinned: self.settings.pins.contains_key(&member.id()),
            is_stuck: member.watch.is_stuck() || is_stranded,
        }
    }
}

pub(super) fn job(member: &Member) -> Job {
    match member.task {
        _ if member.is_idle() => Job::Idle,
        Task::Minerals => Job::Minerals,
        Task::Gas(_) => Job::Gas,
        Task::FarPatch(_) => Job::FarMining,
        Task::Clear(_) => Job::Clearing,
        Task::Walk { .. } => Job::Walking,
    }
}
