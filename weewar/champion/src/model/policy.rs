//! The policy: a score for each choice of a decision.
//!
//! The situation is read once. It sets the bias of a small network that reads each choice, the weights
//! of that network's output, and a direct weight for each feature.

use super::layer::{Layer, dot, relu, trimmed};
use crate::features::{CHOICE, SITUATION};

/// The hidden units that read the situation.
pub const CONTEXT: usize = 64;
/// The hidden units that read a choice.
pub const HIDDEN: usize = 48;

/// The policy of units, or that of buildings.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Policy {
    pub context: Layer,
    pub bias: Layer,
    pub output: Layer,
    pub direct: Layer,
    pub choice: Layer,
}

/// What the policy makes of a situation.
#[allow(missing_docs)]
pub struct Reading {
    pub context: [f32; CONTEXT],
    pub bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub direct: [f32; CHOICE],
}

impl Policy {
    pub(super) fn zeros() -> Self {
        Self {
            context: Layer::new(SITUATION, CONTEXT),
            bias: Layer::new(CONTEXT, HIDDEN),
            output: Layer::new(CONTEXT, HIDDEN),
            direct: Layer::new(CONTEXT, CHOICE),
            choice: Layer::new(CHOICE, HIDDEN),
        }
    }

    /// Reads a situation.
    #[inline(always)]
    pub fn read(&self, situation: &[f32; SITUATION]) -> Reading {
        let context = relu(self.context.apply(situation));
        Reading {
            bias: self.bias.apply(&context),
            output: self.output.apply(&context),
            direct: self.direct.apply(&context),
            context,
        }
    }

    /// The hidden units for one choice.
    #[inline(always)]
    pub fn hidden(&self, reading: &Reading, choice: &[f32]) -> [f32; HIDDEN] {
        relu(self.choice.add_to(reading.bias, choice))
    }

    /// Puts in `scores` the logarithm of each choice's chance, but for a constant.
    pub fn score(
        &self,
        situation: &[f32; SITUATION],
        choices: &[[f32; CHOICE]],
        scores: &mut Vec<f32>,
    ) {
        score(self, situation, choices, scores);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn score(
    policy: &Policy,
    situation: &[f32; SITUATION],
    choices: &[[f32; CHOICE]],
    scores: &mut Vec<f32>,
) {
    let reading = policy.read(situation);
    scores.clear();
    for choice in choices {
        let choice = trimmed(choice);
        scores.push(
            dot(&policy.hidden(&reading, choice), &reading.output) + dot(choice, &reading.direct),
        );
    }
}

/// Turns scores into chances that add up to 1.
pub fn softmax(scores: &mut [f32]) {
    /// A choice that is so far behind the best has no chance worth working out.
    const HOPELESS: f32 = -14.0;
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    for score in scores.iter_mut() {
        *score = if *score - best < HOPELESS { 0.0 } else { libm::expf(*score - best) };
    }
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// The index of a choice that is drawn by its chance, with `luck` from 0 up to 1.
pub fn draw(chances: &[f32], mut luck: f32) -> usize {
    let falls_here = |chance: &f32| {
        luck -= chance;
        luck < 0.0
    };
    chances.iter().position(falls_here).unwrap_or_else(|| best(chances))
}

/// The index of the first of the highest scores.
pub fn best(scores: &[f32]) -> usize {
    (0..scores.len()).fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
}
