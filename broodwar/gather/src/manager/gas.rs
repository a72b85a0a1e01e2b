//! How many workers each refinery gets, and which.

use super::member::{Member, Task};
use super::pick::wasted_frames;
use super::rates::WALK_OVERHEAD;
use super::route;
use super::site::{Geyser, Site};
use super::{GasWorkers, Manager};
use crate::{Refinery, UnitId};

/// A worker pays on gas if it adds this share of what the first one brings. That is about half of
/// what it would mine on a patch of its own.
const PAYS: f32 = 0.3;
/// Frames from one look at the workers without a base to the next. Trying their way takes time.
const LOOK_EVERY: u32 = 8;

impl Manager {
    /// The workers that `refinery` of `site` is to have.
    pub(super) fn gas_quota(&self, site: &Site, geyser: &Geyser, refinery: &Refinery) -> usize {
        let named = self.settings.refinery_workers.get(&refinery.id).copied();
        let wanted = match named.unwrap_or(self.settings.gas_workers) {
            _ if !site.is_open() => return 0,
            GasWorkers::Exactly(count) if named.is_some() || count == 0 => return count as usize,
            GasWorkers::Exactly(count) => count as usize,
            GasWorkers::AsManyAsPay => {
                // Gas is of no use without minerals, so half of all workers stay on those.
                let has_minerals = self.sites.iter().any(Site::takes_miners);
                let refineries = self.layout.refineries().len();
                let most = self.members.len() / if has_minerals { 2 * refineries } else { 1 };
                site.gas_rates(geyser, &self.layout).room_at(PAYS).min(most)
            }
        };
        if refinery.amount > 0 {
            return wanted;
        }
        // A quarter of a load is worth having only from workers that the patches have no use for.
        let open = self.sites.iter().filter(|site| site.takes_miners());
        let room: usize = open.map(|site| site.rates.room()).sum();
        let own_task = Task::Gas(refinery.id);
        let could_mine = self.crew(Task::Minerals).count() + self.crew(own_task).count();
        wanted.min(could_mine.saturating_sub(room))
    }

    /// Brings each refinery one worker nearer to its number.
    pub(super) fn staff_refineries(&mut self) {
        for member in self.members.iter_mut() {
            let has = |site: &Site, id| {
                Some(site.id()) == member.base && site.seen.refinery(id).is_some()
            };
            if matches!(member.task, Task::Gas(id) if !self.sites.iter().any(|site| has(site, id)))
            {
                member.assign(Task::Minerals, member.base);
            }
        }
        for place in 0..self.sites.len() {
            for index in 0..self.sites[place].geysers.len() {
                let site = &self.sites[place];
                let (base, refinery) = (site.id(), site.seen.refineries[index]);
                let quota = self.gas_quota(site, &site.geysers[index], &refinery);
                let crew = self.crew(Task::Gas(refinery.id)).count();
                if crew > 0 {
                    // Its trips can be held against an estimate only once there is one.
                    site.gas_rates(&site.geysers[index], &self.layout);
                }
                // One that is stuck is replaced. If more are, it is the refinery that is cut off.
                let sent =
                    self.members.iter().filter(|it| it.task == Task::Gas(refinery.id)).count();
                if crew < quota
                    && sent <= quota
                    && let Some(index) = self.next_for_gas(site, &refinery)
                {
                    if self.members[index].base == Some(base) || self.can_walk_to(index, place) {
                        self.members[index].assign(Task::Gas(refinery.id), Some(base));
                    }
                } else if crew > quota
                    && let Some(index) = self.first_off_gas(refinery.id)
                {
                    self.members[index].assign(Task::Minerals, Some(base));
                }
            }
        }
    }

    /// The worker to send, if one can go without throwing away part of a trip. One that is at this
    /// refinery already goes first, then the base's own, and then those of other bases.
    fn next_for_gas(&self, site: &Site, refinery: &Refinery) -> Option<usize> {
        let is_free = |member: &Member| {
            matches!(member.task, Task::Minerals | Task::FarPatch(_)) && !member.watch.is_stuck()
        };
        let is_own = |member: &Member| is_free(member) && member.base == Some(site.id());
        let has_own = self.members.iter().any(is_own);
        let may_come = |member: &Member| {
            let home = member.base.and_then(|id| self.site(id));
            let may_leave = |home: &Site| {
                self.settings.spreads && !has_own && !home.walled_off.contains(&site.id())
            };
            is_own(member)
                || (is_free(member)
                    && self.pinned_site(member).is_none()
                    && home.map_or(self.frame().is_multiple_of(LOOK_EVERY), may_leave))
        };
        let cost = |(index, member): (usize, &Member)| {
            let worker = &member.worker;
            let is_on_it = member.is_bound_for(|id| id == refinery.id)
                || (worker.carrying_gas && site.is_near(worker.position));
            let walk = match is_own(member) {
                _ if is_on_it => 0.0,
                _ if wasted_frames(worker) > WALK_OVERHEAD => return None,
                true => route::frames(worker.bounds().gap(refinery.bounds())) + 1.0,
                false => site.routes.frames_from(worker.position, self.layout.terrain())?,
            };
            Some((walk, index))
        };
        let choices = self.members.iter().enumerate().filter(|(_, member)| may_come(member));
        choices.filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    /// The worker that has the least of a trip behind it.
    fn first_off_gas(&self, refinery: UnitId) -> Option<usize> {
        let crew = self.crew(Task::Gas(refinery));
        let first =
            crew.min_by(|a, b| wasted_frames(&a.worker).total_cmp(&wasted_frames(&b.worker)));
        self.member_index(first?.id())
    }
}
