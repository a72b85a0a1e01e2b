//! What each further worker adds to a base, estimated from where its patches lie.
//!
//! The constants are fitted to the lab's runs on tournament maps.

use super::route;
use crate::{Observation, Technique};

/// Frames for which one load keeps a patch occupied.
pub(super) const MINING: f32 = tempi_sim::MINING_FRAMES as f32;
/// The [`walk_overhead`] of Mineral Lock.
pub(super) const WALK_OVERHEAD: f32 = 25.0;
/// A worker is of use if it adds this share of what one adds on a patch of its own.
const OF_USE: f32 = 0.15;

/// Loads a frame that the first, second, third... worker adds.
#[derive(Default)]
pub(super) struct Rates(Vec<f32>);

impl Rates {
    pub fn new(seen: &Observation, technique: Technique) -> Self {
        let (overhead, sharing) = (walk_overhead(technique), sharing(technique));
        let mut gains = Vec::with_capacity(3 * seen.patches.len());
        for patch in &seen.patches {
            let walk = route::frames(patch.bounds().gap(seen.depot.bounds())) + overhead;
            let trip = MINING + 2.0 * walk;
            let with =
                |workers: f32| (workers / (trip * sharing.powf(workers - 1.0))).min(1.0 / MINING);
            gains.extend([1.0 / trip, with(2.0) - 1.0 / trip, with(3.0) - with(2.0)]);
        }
        gains.sort_by(|a, b| b.total_cmp(a));
        Self(gains)
    }

    /// What one more worker adds to a crew of `crew`.
    pub fn next(&self, crew: usize) -> f32 {
        self.0.get(crew).copied().unwrap_or(0.0)
    }

    /// Frames from one of a worker's deliveries to its next, in a crew of `crew`.
    pub fn trip(&self, crew: usize) -> Option<f32> {
        let total: f32 = self.0.iter().take(crew).sum();
        (total > 0.0).then(|| crew as f32 / total)
    }

    /// The largest crew in which every worker is of use.
    pub fn room(&self) -> usize {
        self.0.iter().take_while(|&&gain| gain >= OF_USE * self.next(0)).count()
    }
}

/// What braking, turning and waiting for ticks add to one walk.
pub(super) fn walk_overhead(technique: Technique) -> f32 {
    match technique {
        Technique::Builtin | Technique::Lock | Technique::Coop => WALK_OVERHEAD,
        Technique::Queue | Technique::CoopQueue | Technique::Timed => 23.0,
        Technique::Tempi => 12.5,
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
