//! How long it takes from a pick-up at one patch, by the depot, to the start of mining at another.
//! The times start as guesses from the geometry, and move towards what plans really achieve.

use super::distance;
use crate::planner::context::Context;
use crate::planner::frames::Frame;
use crate::planner::model::PatchIndex;

/// From touching a patch to mining it, for a worker that nobody times.
const UNTIMED_START: f32 = 4.0;
/// Where the model is wrong more often than this, travel times are learnt from the clock alone.
const MAX_ERROR_RATE: f32 = 0.25;
/// A mean follows about this many of its latest samples.
const MEMORY: f32 = 8.0;

/// A running mean that trusts its first samples most.
#[derive(Clone, Copy, Default)]
struct Mean {
    value: f32,
    samples: f32,
}

impl Mean {
    fn add(&mut self, sample: f32) {
        self.samples = (self.samples + 1.0).min(MEMORY);
        self.value += (sample - self.value) / (self.samples + 0.5);
    }
}

#[derive(Default)]
pub struct TravelTimes {
    patches: usize,
    /// By pair of patches: the guess, and what the pair takes beyond the errors of its two ends.
    guesses: Vec<f32>,
    pairs: Vec<Mean>,
    /// By patch: the error of the guesses for trips that begin or end there.
    ends: Vec<Mean>,
    /// The error that all guesses share.
    overall: Mean,
    untried_patch_error: f32,
    /// By patch: the share of recent legs from or to it on which the model lost the worker.
    error_rates: Vec<f32>,
}

impl TravelTimes {
    /// Makes the guesses for a scene that has changed. What was learnt stays if the patches do.
    pub fn update_guesses(&mut self, context: &Context) {
        if self.patches != context.scene.patches().len() {
            self.patches = context.scene.patches().len();
            self.error_rates = vec![0.0; self.patches];
            (self.pairs, self.ends) =
                (vec![Mean::default(); self.patches.pow(2)], vec![Mean::default(); self.patches]);
        }
        let pairs = (0..self.patches).flat_map(|from| (0..self.patches).map(move |to| (from, to)));
        self.guesses = pairs.map(|(from, to)| distance::between(context, from, to)).collect();
        self.untried_patch_error = context.tuning.untried_patch_error;
    }

    pub fn between(&self, from: PatchIndex, to: PatchIndex) -> f32 {
        self.expected(from, to) + self.pairs[from * self.patches + to].value
    }

    fn expected(&self, from: PatchIndex, to: PatchIndex) -> f32 {
        let error = |end: Mean| {
            if end.samples > 0.0 {
                end.value
            } else {
                self.overall.value.min(self.untried_patch_error)
            }
        };
        self.guesses[from * self.patches + to]
            + (error(self.ends[from]) + error(self.ends[to])) / 2.0
    }

    /// How likely the model is to be wrong about a leg from or to a patch.
    pub fn error_rate(&self, patch: PatchIndex) -> f32 {
        self.error_rates[patch]
    }

    /// Whether the model may say how long the trips from a patch take.
    pub fn is_trusted(&self, patch: PatchIndex) -> bool {
        self.error_rates[patch] < MAX_ERROR_RATE
    }

    /// The model has been corrected, so its past counts for less.
    pub fn discount_past(&mut self) {
        self.error_rates.iter_mut().for_each(|error_rate| *error_rate /= 2.0);
        for mean in self.pairs.iter_mut().chain(&mut self.ends).chain([&mut self.overall]) {
            mean.samples = mean.samples.min(1.0);
        }
    }

    /// Notes how the model fared on a leg. That says a little about the other patches too.
    pub fn note_prediction(&mut self, patch: PatchIndex, was_lost: bool) {
        for (other, error_rate) in self.error_rates.iter_mut().enumerate() {
            *error_rate += if other == patch { 0.12 } else { 0.03 }
                * (f32::from(u8::from(was_lost)) - *error_rate);
        }
    }

    pub fn learn(&mut self, from: PatchIndex, to: PatchIndex, frames: f32) {
        let pair = from * self.patches + to;
        self.overall.add(frames - self.guesses[pair]);
        for end in [from, to] {
            self.ends[end].add(frames - self.guesses[pair]);
        }
        let beyond = frames - self.expected(from, to);
        self.pairs[pair].add(beyond);
    }

    /// Learns from a worker that touched its patch `frames` after picking up. A far longer trip
    /// than usual was an errand, and says little about the way.
    pub fn learn_arrival(&mut self, from: PatchIndex, to: PatchIndex, frames: Frame) {
        self.learn(from, to, (frames as f32 + UNTIMED_START).min(1.5 * self.between(from, to)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::fixture;

    #[test]
    fn times_move_towards_what_is_learnt_and_errors_end_the_trust() {
        let mut travel = TravelTimes::default();
        travel.update_guesses(&fixture::context());
        let [own, other] = [0, 1].map(|patch| travel.between(patch, patch));
        (0..20).for_each(|_| travel.learn(0, 0, own + 20.0));
        assert!((travel.between(0, 0) - own - 20.0).abs() < 1.0);
        assert_eq!(travel.between(1, 1), other + travel.untried_patch_error);

        (0..3).for_each(|_| travel.note_prediction(0, true));
        assert_eq!((travel.is_trusted(0), travel.is_trusted(1)), (false, true));
    }
}
