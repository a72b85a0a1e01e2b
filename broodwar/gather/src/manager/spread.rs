//! Which base each worker belongs at, and which worker is the cheapest to spare.

use tempi_sim::{LOAD, MINING_TIMER};

use super::Manager;
use super::member::{Member, Progress};
use super::rates::{MINING, WALK_OVERHEAD};
use super::route::{self, Routes};
use super::site::Site;
use crate::{Order, Point, UnitId, Worker};

/// A walk to another base must pay for itself within this many frames, about two minutes.
const HORIZON: f32 = 3000.0;
/// And it must win this many loads on top, so that no worker is sent to and fro.
const WORTH_THE_TROUBLE: f32 = 1.0;

impl Manager {
    /// The worker that costs the least mining to send to `spot`: its walk there, and the part of
    /// its trip that is thrown away. `None` if no worker can walk there. To take it, call
    /// [`release`](Self::release) and leave it out of later snapshots.
    pub fn cheapest_worker(&self, spot: Point) -> Option<UnitId> {
        let terrain = self.map.terrain();
        let routes = terrain.area().contains(spot).then(|| Routes::to(spot, terrain))?;
        let costs = self.members.iter().filter_map(|Member { worker, .. }| {
            Some((routes.frames_from(worker.position, terrain)? + wasted_frames(worker), worker.id))
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// The workers of `site`, with those on their way there.
    pub(super) fn crew(&self, site: &Site) -> usize {
        self.members.iter().filter(|member| member.base == Some(site.id())).count()
    }

    /// Finds a base for each worker that has none, or whose own is lost or mined out.
    pub(super) fn house_the_homeless(&mut self) {
        for index in 0..self.members.len() {
            let member = &self.members[index];
            if member
                .base
                .and_then(|id| self.site(id))
                .is_some_and(|site| !site.seen.patches.is_empty())
            {
                continue;
            }
            let open = self.sites.iter().filter(|site| !site.seen.patches.is_empty());
            let choices = open.filter_map(|site| {
                let walk = site.routes.frames_from(member.worker.position, self.map.terrain())?;
                let trouble =
                    if site.is_near(member.worker.position) { 0.0 } else { WORTH_THE_TROUBLE };
                let loads = loads_after(walk, site, self.crew(site)) - trouble;
                Some((if self.spreads { loads } else { 0.0 }, -walk, site.id()))
            });
            let best = choices.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let (member, base) = (&mut self.members[index], best.map(|choice| choice.2));
            if member.progress == Progress::New {
                member.base = base;
            } else {
                member.transfer(base);
            }
        }
    }

    /// Makes the one transfer that pays the most, if any pays.
    pub(super) fn spread(&mut self) {
        let mut best = None;
        let mut most = WORTH_THE_TROUBLE;
        for from in &self.sites {
            let Some(others) = self.crew(from).checked_sub(1) else { continue };
            for to in self.sites.iter().filter(|to| to.id() != from.id()) {
                let Some(walk) =
                    to.routes.frames_from(from.seen.depot.position, self.map.terrain())
                else {
                    continue;
                };
                let gain = loads_after(walk, to, self.crew(to)) - loads_after(0.0, from, others);
                if gain > most {
                    (best, most) = (Some((from, to.id())), gain);
                }
            }
        }
        let Some((from, to)) = best else { return };
        let can_leave =
            |member: &Member| member.is_at(from) && wasted_frames(&member.worker) <= WALK_OVERHEAD;
        if let Some(index) = self.members.iter().position(can_leave) {
            self.members[index].transfer(Some(to));
        }
    }
}

/// The loads that a worker adds to `crew` others at `site`, if it gets there in `walk` frames.
fn loads_after(walk: f32, site: &Site, crew: usize) -> f32 {
    let share_of_stock = site.stock() as f32 / LOAD as f32 / (crew + 1) as f32;
    (site.rates.next(crew) * (HORIZON - walk).max(HORIZON / 10.0)).min(share_of_stock)
}

/// The frames of work that are lost, or at best put off, if the worker is called away now.
fn wasted_frames(worker: &Worker) -> f32 {
    let walk = route::frames(128) + WALK_OVERHEAD;
    match worker.order {
        _ if worker.carrying => walk + MINING,
        Order::MINING_MINERALS => {
            walk + f32::from(MINING_TIMER.saturating_sub(worker.mining_timer))
        }
        order if order.is_gathering() => WALK_OVERHEAD,
        _ => 0.0,
    }
}
