//! What each worker will deliver next, estimated from what it is doing.

use tempi_sim::{DEPLETED_LOAD, GAS_TIMER, LOAD, MINING_TIMER};

use super::Manager;
use super::income::{Shift, Source};
use super::member::{Member, Task};
use super::rates::{MINING, Rates, walk_overhead};
use super::route;
use super::site::{Geyser, Site};
use crate::{Order, Refinery, UnitId};

/// The share of a load that a depleted geyser gives.
pub(super) const DEPLETED: f32 = DEPLETED_LOAD as f32 / LOAD as f32;

/// A worker whose trips were quicker than its crew's keeps this share of its lead, since it mostly
/// goes back to the same patch. A difference of more than `MOST_APART` was an accident.
const PERSISTENCE: f32 = 0.75;
const MOST_APART: f32 = 0.2;

/// The sources of all income, with their present crews.
#[derive(Clone)]
pub(super) struct Outlook {
    /// One for each site, and last the far-off patches.
    pub minerals: Vec<Source>,
    pub gas: Vec<Source>,
}

impl Outlook {
    pub fn remove(&mut self, worker: UnitId) {
        self.minerals.iter_mut().chain(&mut self.gas).for_each(|source| source.remove(worker));
    }
}

impl Manager {
    pub(super) fn outlook(&self) -> Outlook {
        let refineries = self.sites.iter().flat_map(|site| {
            let pairs = site.geysers.iter().zip(&site.seen.refineries);
            pairs.filter_map(|(geyser, refinery)| self.gas_source(site, geyser, refinery))
        });
        let bases = self.sites.iter().map(|site| self.mineral_source(site));
        Outlook { minerals: bases.chain([self.far_source()]).collect(), gas: refineries.collect() }
    }

    fn mineral_source(&self, site: &Site) -> Source {
        let crew: Vec<_> = self.miners(site).filter(|_| !site.seen.patches.is_empty()).collect();
        let carried = crew.iter().filter(|member| member.worker.carrying).count() as f32;
        let rates = site.rates.slowed(site.pace.correction(crew.len()));
        let stock = site.stock() as f32 + carried * LOAD as f32;
        let mut shifts = self.mineral_shifts(site, &crew);
        if let Some(usual) = rates.trip(crew.len()) {
            for shift in &mut shifts {
                let member = shift.worker.and_then(|id| self.members.get(id));
                let speed = member.and_then(|it| it.trip).map_or(1.0, |own| usual / own);
                shift.speed += PERSISTENCE * (speed - 1.0).clamp(-MOST_APART, MOST_APART);
            }
            // The crew's rate is known better than any one worker's.
            let mean = shifts.iter().map(|shift| shift.speed).sum::<f32>() / shifts.len() as f32;
            shifts.iter_mut().for_each(|shift| shift.speed /= mean);
        }
        Source::new(rates, stock, 0.0, shifts)
    }

    /// Frames until `member` is at the depot of `site`, if it is not yet at work there.
    fn journey(&self, member: &Member, site: &Site) -> f32 {
        let here = member.worker.position;
        let by_ground =
            (!site.is_near(here)).then(|| site.routes.frames_from(here, self.layout.terrain()));
        by_ground.flatten().unwrap_or(0.0)
    }

    /// When each of `crew` delivers next. Those bound for one patch take turns at it.
    fn mineral_shifts(&self, site: &Site, crew: &[&Member]) -> Vec<Shift> {
        let (depot, patches) = (site.seen.depot.bounds(), &site.seen.patches);
        let overhead = walk_overhead(self.technique);
        let mut shifts = Vec::with_capacity(crew.len());
        // Each is the frame on which a worker can start, the frames that it needs, and its patch.
        let mut turns = Vec::new();
        for (index, member) in crew.iter().enumerate() {
            let worker = &member.worker;
            let wanted = site.gatherer().filter(|_| worker.order != Order::MINING_MINERALS);
            let wanted = wanted.and_then(|gatherer| gatherer.patch_of(worker.id));
            let place = |id| patches.iter().position(|patch| patch.id == id);
            let patch =
                wanted.or(worker.order_target).and_then(place).unwrap_or(index % patches.len());
            let gap =
                worker.bounds().gap(if worker.carrying { depot } else { patches[patch].bounds() });
            let journey = self.journey(member, site);
            let walk = journey.max(route::frames(gap));
            let walk = walk + (overhead / 4.0 + walk).min(overhead);
            let shift = Shift::new(Some(worker.id), journey, walk);
            match worker.order {
                _ if worker.carrying => shifts.push(shift),
                Order::MINING_MINERALS if member.has_arrived() => {
                    let left = f32::from(worker.mining_timer) + MINING - f32::from(MINING_TIMER);
                    turns.push((0.0, left, patch, shift));
                }
                _ => turns.push((walk, MINING, patch, shift)),
            }
        }
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut free_at = vec![0.0f32; patches.len()];
        for (start, needs, patch, shift) in turns {
            free_at[patch] = free_at[patch].max(start) + needs;
            let back = route::frames(patches[patch].bounds().gap(depot)) + overhead;
            shifts.push(Shift { first_delivery: free_at[patch] + back, ..shift });
        }
        for shift in &mut shifts {
            let planned = shift.worker.and_then(|id| site.gatherer()?.next_delivery(id));
            shift.first_delivery = planned.unwrap_or(shift.first_delivery);
        }
        shifts
    }

    fn gas_source(&self, site: &Site, geyser: &Geyser, refinery: &Refinery) -> Option<Source> {
        let mut crew: Vec<_> = self.crew(Task::Gas(refinery.id)).collect();
        crew.first()?;
        let rates = site.gas_rates(geyser, &self.layout).slowed(geyser.pace.correction(crew.len()));
        let (inside, depot) = (f32::from(GAS_TIMER), site.seen.depot.bounds());
        let one_way = (rates.trip(1)? - inside) / 2.0;
        let whole_way = depot.gap(refinery.bounds()).max(1) as f32;
        let walk = |member: &Member, goal| {
            let share = member.worker.bounds().gap(goal) as f32 / whole_way;
            (one_way * share.min(1.0).sqrt()).max(self.journey(member, site))
        };
        let at_door = |member: &Member| match member.worker.is_inside() {
            true => f32::from(member.worker.mining_timer) - inside,
            false => walk(member, refinery.bounds()),
        };
        crew.sort_by(|a, b| at_door(a).total_cmp(&at_door(b)));
        let mut free_at = -inside;
        let shift = |member: &&Member| {
            let first_delivery = if member.worker.carrying_gas {
                walk(member, depot)
            } else {
                free_at = free_at.max(at_door(member)) + inside;
                free_at + one_way
            };
            Shift::new(Some(member.id()), self.journey(member, site), first_delivery)
        };
        let shifts = crew.iter().map(shift).collect();
        let carriers =
            crew.iter().filter(|it| it.worker.carrying_gas && refinery.amount > 0).count();
        let stock = refinery.amount as f32 + carriers as f32 * LOAD as f32;
        Some(Source::new(rates, stock, DEPLETED, shifts))
    }

    fn far_source(&self) -> Source {
        let (mut totals, mut shifts) = (Vec::new(), Vec::new());
        for member in self.members.iter().filter(|member| !member.watch.is_stuck()) {
            let (worker, Task::FarPatch(id)) = (&member.worker, member.task) else { continue };
            let Some(patch) = self.layout.minerals.get(id).map(|it| it.patch) else { continue };
            let Some(trip) = self.far_trip(patch.position) else { continue };
            let home = self.walk_home(worker.position).unwrap_or(0.0);
            let first_delivery = if worker.carrying { home } else { (trip - home).max(home) };
            totals.push(totals.last().unwrap_or(&0.0) + 1.0 / trip);
            shifts.push(Shift::new(Some(worker.id), 0.0, first_delivery));
        }
        let far = self.layout.minerals.iter().filter(|it| it.is_for_mining() && it.depot.is_none());
        let stock = far.map(|known| known.patch.amount as f32).sum();
        Source::new(Rates::from_totals(&totals), stock, 0.0, shifts)
    }
}
