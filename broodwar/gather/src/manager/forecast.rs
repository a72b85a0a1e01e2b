//! The bank in the future.
//!
//! Each worker's next delivery is estimated from what it is doing, and the later ones follow a trip
//! apart. The length of a trip starts as an estimate from the layout, and is then measured.

use tempi_sim::{LOAD, MINING_TIMER};

use super::Manager;
use super::member::Member;
use super::rates::{MINING, walk_overhead};
use super::route;
use super::site::Site;
use crate::Order;

/// A trip counts for less by this factor with each later trip of a worker.
const FADE: f32 = 0.95;
/// The estimate from the layout weighs as much as this many frames of trips by each worker. The
/// first trips to end are the quickest, and would mislead on their own.
const PRIOR_FRAMES: f32 = 250.0;
/// A trip that took this many times its estimate was interrupted, and says nothing of the next.
const INTERRUPTED: f32 = 4.0;
/// Nothing is forecast further ahead than this, about 12 hours.
const FURTHEST: u32 = 1 << 20;

/// How the trips of a base compare with their estimates.
#[derive(Default)]
pub(super) struct Pace {
    taken: f32,
    estimated: f32,
}

impl Pace {
    pub fn record(&mut self, taken: f32, estimated: f32, crew: usize) {
        if taken < INTERRUPTED * estimated {
            let fade = 1.0 - (1.0 - FADE) / crew as f32;
            self.taken = self.taken * fade + taken;
            self.estimated = self.estimated * fade + estimated;
        }
    }

    fn correction(&self, crew: usize) -> f32 {
        let prior = PRIOR_FRAMES * crew as f32;
        (self.taken + prior) / (self.estimated + prior)
    }
}

/// The deliveries to come at one base.
struct Outlook {
    /// For each worker, frames until its next.
    next: Vec<f32>,
    trip: f32,
    /// All that is in the patches, or being carried.
    stock: f32,
}

impl Outlook {
    fn minerals_within(&self, frames: f32) -> f32 {
        // Past its next delivery a worker's phase is uncertain, so steps give way to their mean.
        let loads = |&next: &f32| {
            if frames < next { 0.0 } else { ((frames - next) / self.trip + 0.5).max(1.0) }
        };
        (self.next.iter().map(loads).sum::<f32>() * LOAD as f32).min(self.stock)
    }
}

impl Manager {
    /// The bank on `frame`, if nothing is spent and the workers stay the same.
    pub fn bank_at(&self, frame: u32) -> u32 {
        self.bank_after(frame.saturating_sub(self.frame()), &self.outlooks())
    }

    /// The first frame on which the bank will hold `minerals`, if nothing is spent and the workers
    /// stay the same. `None` if it never will.
    pub fn frame_when(&self, minerals: u32) -> Option<u32> {
        let outlooks = self.outlooks();
        let (mut low, mut high) = (0, FURTHEST);
        while low < high {
            let middle = low.midpoint(high);
            if self.bank_after(middle, &outlooks) >= minerals {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        self.frame().checked_add(low).filter(|_| low < FURTHEST)
    }

    fn bank_after(&self, frames: u32, outlooks: &[Outlook]) -> u32 {
        let income: f32 = outlooks.iter().map(|base| base.minerals_within(frames as f32)).sum();
        self.bank.saturating_add(income.round() as u32)
    }

    fn outlooks(&self) -> Vec<Outlook> {
        let outlook = |site: &Site| {
            let crew: Vec<_> =
                self.members.iter().filter(|member| member.base == Some(site.id())).collect();
            let trip = site.rates.trip(crew.len())? * site.pace.correction(crew.len());
            let carried = crew.iter().filter(|member| member.worker.carrying).count() as f32;
            Some(Outlook {
                next: self.next_deliveries(site, &crew),
                trip,
                stock: site.stock() as f32 + carried * LOAD as f32,
            })
        };
        self.sites.iter().filter_map(outlook).collect()
    }

    /// Frames until each of `crew` delivers. Those bound for one patch take turns at it.
    fn next_deliveries(&self, site: &Site, crew: &[&Member]) -> Vec<f32> {
        let (depot, patches) = (site.seen.depot.bounds(), &site.seen.patches);
        let overhead = walk_overhead(self.technique);
        let mut deliveries = Vec::with_capacity(crew.len());
        // Each is the frame on which a worker can start, the frames that it needs, and its patch.
        let mut turns = Vec::new();
        for (index, member) in crew.iter().enumerate() {
            let worker = &member.worker;
            let wanted = if worker.order == Order::MINING_MINERALS {
                None
            } else {
                site.gatherer.patch_of(worker.id)
            };
            let place = |id| patches.iter().position(|patch| patch.id == id);
            let patch =
                wanted.or(worker.order_target).and_then(place).unwrap_or(index % patches.len());
            let gap =
                worker.bounds().gap(if worker.carrying { depot } else { patches[patch].bounds() });
            let by_ground = (!member.is_at(site))
                .then(|| site.routes.frames_from(worker.position, self.map.terrain()));
            let walk = by_ground.flatten().unwrap_or(0.0).max(route::frames(gap));
            let walk = walk + (overhead / 4.0 + walk).min(overhead);
            match worker.order {
                _ if worker.carrying => deliveries.push(walk),
                Order::MINING_MINERALS => {
                    let left = f32::from(worker.mining_timer) + MINING - f32::from(MINING_TIMER);
                    turns.push((0.0, left, patch));
                }
                _ => turns.push((walk, MINING, patch)),
            }
        }
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut free_at = vec![0.0f32; patches.len()];
        for (start, needs, patch) in turns {
            free_at[patch] = free_at[patch].max(start) + needs;
            deliveries.push(
                free_at[patch] + route::frames(patches[patch].bounds().gap(depot)) + overhead,
            );
        }
        deliveries
    }
}
