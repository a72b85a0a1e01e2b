//! The evaluation: how a position will turn out for the side that moves next.
//!
//! Each unit and building is read alone, and the readings are added up by what hangs on each. So the
//! work grows only with their number, and any number fits.

use super::layer::{Layer, relu};
use crate::features::{BuildingState, Features, GameState, Position, UnitState, Weighted};

/// The hidden units that read one unit or building.
pub const ENTITY: usize = 48;
/// The three sums of those, and the game as a whole.
pub const SUMMARY: usize = 3 * ENTITY + GameState::LEN;
/// The hidden units that read the summary.
pub const HEAD: usize = 64;
/// [`Value::score`], then [`Value::log_odds`].
pub const OUTPUTS: usize = 2;

/// The network that judges positions.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Evaluation {
    pub mover: Layer,
    pub waiter: Layer,
    pub building: Layer,
    pub head: Layer,
    pub output: Layer,
    pub direct: Layer,
}

/// A verdict on a position, for one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// What search and training try to raise. Its hyperbolic tangent is the lead to be expected over
    /// the next rounds, so it still grows in a game that is won.
    pub score: f32,
    /// The logarithm of the odds of winning.
    pub log_odds: f32,
}

impl Value {
    /// The chance of winning, from 0 to 1.
    pub fn win_chance(self) -> f32 {
        1.0 / (1.0 + libm::expf(-self.log_odds))
    }
}

impl Evaluation {
    pub(super) fn zeros() -> Self {
        Self {
            mover: Layer::new(UnitState::LEN, ENTITY),
            waiter: Layer::new(UnitState::LEN, ENTITY),
            building: Layer::new(BuildingState::LEN, ENTITY),
            head: Layer::new(SUMMARY, HEAD),
            output: Layer::new(HEAD, OUTPUTS),
            direct: Layer::new(SUMMARY, OUTPUTS),
        }
    }

    /// All that the head reads.
    #[inline(always)]
    pub fn summarise(&self, position: &Position) -> [f32; SUMMARY] {
        let mut summary = [0.0; SUMMARY];
        let (sums, rest) = summary.split_at_mut(3 * ENTITY);
        sums[..ENTITY].copy_from_slice(&add_up(&self.mover, &position.units[0]));
        sums[ENTITY..2 * ENTITY].copy_from_slice(&add_up(&self.waiter, &position.units[1]));
        sums[2 * ENTITY..].copy_from_slice(&add_up(&self.building, &position.buildings));
        rest.copy_from_slice(&position.game);
        summary
    }

    /// The head's hidden units, and the outputs for the side that moves next.
    #[inline(always)]
    pub fn conclude(&self, summary: &[f32; SUMMARY]) -> ([f32; HEAD], [f32; OUTPUTS]) {
        let hidden = relu(self.head.apply(summary));
        (hidden, self.direct.add_to(self.output.apply(&hidden), summary))
    }

    /// The verdict for the player whose survey gave the position.
    pub fn judge(&self, position: &Position) -> Value {
        let sign = if position.ours_to_move { 1.0 } else { -1.0 };
        let [score, log_odds] = outputs(self, position).map(|output| sign * output);
        Value { score, log_odds }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn outputs(evaluation: &Evaluation, position: &Position) -> [f32; OUTPUTS] {
    evaluation.conclude(&evaluation.summarise(position)).1
}

#[inline(always)]
fn add_up<const N: usize>(layer: &Layer, entities: &[Weighted<N>]) -> [f32; ENTITY] {
    let mut sums = [0.0; ENTITY];
    for entity in entities {
        let hidden: [f32; ENTITY] = relu(layer.apply(&entity.features));
        for lane in 0..ENTITY {
            sums[lane] += entity.weight * hidden[lane];
        }
    }
    sums
}
