//! What each further worker adds to a base, estimated from where its patches lie.
//!
//! The constants are fitted to the lab's runs on tournament maps.

use super::route;
use crate::{Observation, Patch, Technique};

/// Frames for which one load keeps a patch occupied.
pub(super) const MINING: f32 = tempi_sim::MINING_FRAMES as f32;
/// The [`walk_overhead`] of Mineral Lock.
pub(super) const WALK_OVERHEAD: f32 = 25.0;
/// A worker is of use if it adds this share of what one adds on a patch of its own.
const OF_USE: f32 = 0.15;
/// The planner spreads its workers over about this many patches each.
const PATCHES_A_WORKER: f32 = 0.8;
/// The share by which its trips lengthen for each worker a patch beyond the first.
const WAITING: f32 = 0.03;

/// A trip counts for less by this factor with each later trip of a worker.
const FADE: f32 = 0.95;
/// The estimate from the layout weighs as much as this many frames of trips by each worker. The
/// first trips to end are the quickest, and would mislead on their own.
const PRIOR_FRAMES: f32 = 250.0;
/// A trip that took this many times its estimate was interrupted, and says nothing of the next.
const INTERRUPTED: f32 = 4.0;

/// Loads a frame that the first, second, third... worker adds.
#[derive(Clone, Default)]
pub(super) struct Rates(Vec<f32>);

impl Rates {
    pub fn new(seen: &Observation, technique: Technique) -> Self {
        let walk = |patch: &Patch| route::frames(patch.bounds().gap(seen.depot.bounds()));
        let trips =
            seen.patches.iter().map(|it| MINING + 2.0 * (walk(it) + walk_overhead(technique)));
        match technique {
            Technique::Tempi => Self::with_changing_patches(trips.collect()),
            _ => Self::with_own_patches(trips, sharing(technique)),
        }
    }

    /// For workers that choose a patch for each trip. They hardly wait until no patch ever rests.
    fn with_changing_patches(mut trips: Vec<f32>) -> Self {
        trips.sort_by(f32::total_cmp);
        let patches = trips.len() as f32;
        let total = |crew: usize| {
            let used =
                &trips[..((PATCHES_A_WORKER * crew as f32).ceil() as usize).min(trips.len())];
            let waiting = 1.0 + WAITING * (crew as f32 / patches - 1.0).max(0.0);
            let trip = waiting * used.iter().sum::<f32>() / used.len() as f32;
            soft_min(crew as f32 / trip, patches / (MINING - 1.0))
        };
        Self::from_totals(&Vec::from_iter((1..=3 * trips.len()).map(total)))
    }

    /// For workers that keep to a patch, where each further one slows the others by `sharing`.
    fn with_own_patches(trips: impl Iterator<Item = f32>, sharing: f32) -> Self {
        let mut gains = Vec::new();
        for trip in trips {
            let with = |workers: f32| {
                (workers / (trip * (1..workers as u32).fold(1.0, |all, _| all * sharing)))
                    .min(1.0 / MINING)
            };
            gains.extend([1.0 / trip, with(2.0) - 1.0 / trip, with(3.0) - with(2.0)]);
        }
        gains.sort_by(|a, b| b.total_cmp(a));
        Self(gains)
    }

    /// From the loads a frame that 1, 2, 3... workers bring together.
    pub fn from_totals(totals: &[f32]) -> Self {
        let mut most = 0.0f32;
        let gain = |&total: &f32| {
            let gain = (total - most).max(0.0);
            most += gain;
            gain
        };
        Self(totals.iter().map(gain).collect())
    }

    /// The rates if every trip takes `factor` times as long.
    pub fn slowed(&self, factor: f32) -> Self {
        Self(self.0.iter().map(|gain| gain / factor).collect())
    }

    /// Loads a frame that a crew of `crew` brings.
    pub fn total(&self, crew: usize) -> f32 {
        self.0.iter().take(crew).sum()
    }

    /// What one more worker adds to a crew of `crew`.
    pub fn next(&self, crew: usize) -> f32 {
        self.0.get(crew).copied().unwrap_or(0.0)
    }

    /// Frames from one of a worker's deliveries to its next, in a crew of `crew`.
    pub fn trip(&self, crew: usize) -> Option<f32> {
        let total = self.total(crew);
        (total > 0.0).then(|| crew as f32 / total)
    }

    /// The largest crew in which every worker is of use.
    pub fn room(&self) -> usize {
        self.room_at(OF_USE)
    }

    /// The largest crew in which every worker adds `share` of what the first does.
    pub fn room_at(&self, share: f32) -> usize {
        self.0.iter().take_while(|&&gain| gain > 0.0 && gain >= share * self.next(0)).count()
    }
}

/// How the trips that were measured compare with their estimates.
#[derive(Default)]
pub(super) struct Pace {
    taken: f32,
    estimated: f32,
}

impl Pace {
    /// Notes a trip of `frames` by one of `crew` workers.
    pub fn record(&mut self, frames: u32, rates: &Rates, crew: usize) {
        let taken = frames as f32;
        if let Some(estimated) = rates.trip(crew).filter(|trip| taken < INTERRUPTED * trip) {
            let fade = 1.0 - (1.0 - FADE) / crew as f32;
            self.taken = self.taken * fade + taken;
            self.estimated = self.estimated * fade + estimated;
        }
    }

    /// The factor by which trips take longer than their estimates.
    pub fn correction(&self, crew: usize) -> f32 {
        let prior = PRIOR_FRAMES * crew.max(1) as f32;
        (self.taken + prior) / (self.estimated + prior)
    }
}

/// The lesser of two rates, or up to 2% less where they are close: the norm of order -32.
fn soft_min(a: f32, b: f32) -> f32 {
    let ratio = (0..5).fold(a.min(b) / a.max(b), |power, _| power * power);
    a.min(b) / (0..5).fold(1.0 + ratio, |root, _| root.sqrt())
}

/// What braking, turning and waiting for ticks add to one walk.
pub(super) fn walk_overhead(technique: Technique) -> f32 {
    match technique {
        Technique::Builtin | Technique::Lock | Technique::Coop => WALK_OVERHEAD,
        Technique::Queue | Technique::CoopQueue | Technique::Timed => 23.0,
        Technique::Tempi => 11.0,
    }
}

/// The factor by which each further worker on a patch slows the others.
fn sharing(technique: Technique) -> f32 {
    match technique {
        Technique::Builtin => 1.26,
        Technique::Lock | Technique::Coop => 1.05,
        Technique::Queue | Technique::CoopQueue | Technique::Timed | Technique::Tempi => 1.04,
    }
}
