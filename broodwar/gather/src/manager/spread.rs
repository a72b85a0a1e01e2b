//! Which base each worker belongs at.

use tempi_sim::LOAD;

use super::Manager;
use super::member::{Member, Progress, Task};
use super::pick::wasted_frames;
use super::rates::WALK_OVERHEAD;
use super::site::Site;
use crate::UnitId;

/// A walk to another base must pay for itself within this many frames, about two minutes.
const HORIZON: f32 = 3000.0;
/// And it must win this many loads on top, so that no worker is sent to and fro.
pub(super) const WORTH_THE_TROUBLE: f32 = 1.0;

impl Manager {
    /// The base that `member` is pinned to, if it can work there.
    pub(super) fn pinned_site(&self, member: &Member) -> Option<&Site> {
        let site = self.site(*self.settings.pins.get(&member.id())?)?;
        let is_on_its_gas = matches!(member.task, Task::Gas(_)) && member.base == Some(site.id());
        (site.takes_miners() || (is_on_its_gas && site.is_open())).then_some(site)
    }

    /// Moves each worker that is not where the bot wants it, and finds a base for each that has
    /// none, or whose own is lost, closed or mined out.
    pub(super) fn assign_bases(&mut self) {
        for index in 0..self.members.len() {
            let member = &self.members[index];
            if matches!(member.task, Task::Clear(_) | Task::Walk { .. }) {
                continue;
            }
            let own = member.base.and_then(|id| self.site(id));
            let closed = own.filter(|site| !site.is_open()).map(Site::id);
            let reopened = member.evacuated_from.and_then(|id| self.site(id));
            let reopened = reopened.filter(|site| site.takes_miners());
            // Where workers spread, they return to a reopened base as far as that pays.
            let wanted = self.pinned_site(member).or(reopened.filter(|_| !self.settings.spreads));
            let can_stay = own.is_some_and(|site| match member.task {
                Task::Gas(_) => site.is_open(),
                _ => site.takes_miners(),
            });
            let base = match wanted {
                Some(site) => Some(site.id()),
                None if can_stay => member.base,
                None => self.best_base(member),
            };
            let has_returned = reopened.is_some();
            let member = &mut self.members[index];
            member.evacuated_from = member.evacuated_from.filter(|_| !has_returned).or(closed);
            if member.progress == Progress::New {
                member.base = base;
            } else if base != member.base {
                member.assign(Task::Minerals, base);
            }
        }
    }

    fn best_base(&self, member: &Member) -> Option<UnitId> {
        let here = member.worker.position;
        let home = self.sites.iter().find(|site| site.is_near(here) && site.takes_miners());
        let is_choice = |site: &&Site| {
            site.takes_miners() && home.is_none_or(|it| !it.walled_off.contains(&site.id()))
        };
        let choices = self.sites.iter().filter(is_choice).filter_map(|site| {
            let walk = site.routes.frames_from(here, self.layout.terrain())?;
            let trouble = if site.is_near(here) { 0.0 } else { WORTH_THE_TROUBLE };
            let loads = loads_after(walk, site, self.miners(site).count()) - trouble;
            Some((if self.settings.spreads { loads } else { 0.0 }, -walk, site.id()))
        });
        choices.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|choice| choice.2)
    }

    /// Makes the one transfer that pays the most, if any pays.
    pub(super) fn spread(&mut self) {
        let mut best = None;
        let mut most = WORTH_THE_TROUBLE;
        for from in &self.sites {
            let can_leave = |member: &Member| {
                member.mines_for(from)
                    && member.has_arrived()
                    && wasted_frames(&member.worker) <= WALK_OVERHEAD
                    && self.pinned_site(member).is_none()
            };
            let Some(leaver) = self.members.iter().position(can_leave) else { continue };
            let loss = loads_after(0.0, from, self.miners(from).count() - 1);
            let is_choice = |(_, to): &(usize, &Site)| {
                to.id() != from.id() && to.takes_miners() && !from.walled_off.contains(&to.id())
            };
            for (place, to) in self.sites.iter().enumerate().filter(is_choice) {
                let crew = self.miners(to).count();
                if loads_after(0.0, to, crew) - loss > most
                    && let Some(walk) =
                        to.routes.frames_from(from.seen.depot.position, self.layout.terrain())
                    && let gain = loads_after(walk, to, crew) - loss
                    && gain > most
                {
                    (best, most) = (Some((leaver, place)), gain);
                }
            }
        }
        if let Some((leaver, to)) = best
            && self.can_walk_to(leaver, to)
        {
            self.members[leaver].assign(Task::Minerals, Some(self.sites[to].id()));
        }
    }

    /// Tries the way of a member to a site, both by their places. If buildings bar it, the member's
    /// base sends nobody else there until one of them changes.
    pub(super) fn can_walk_to(&mut self, member: usize, site: usize) -> bool {
        let (member, depot) = (&self.members[member], self.sites[site].seen.depot);
        let gets_there =
            self.layout.walks().frames(member.worker.position, depot.position).is_some();
        let home = self.sites.iter_mut().find(|site| Some(site.id()) == member.base);
        home.filter(|_| !gets_there).into_iter().for_each(|home| home.walled_off.push(depot.id));
        gets_there
    }
}

/// The loads that a worker adds to `crew` others at `site`, if it gets there in `walk` frames.
pub(super) fn loads_after(walk: f32, site: &Site, crew: usize) -> f32 {
    let share_of_stock = site.stock() as f32 / LOAD as f32 / (crew + 1) as f32;
    (site.rates.next(crew) * (HORIZON - walk).max(HORIZON / 10.0)).min(share_of_stock)
}
