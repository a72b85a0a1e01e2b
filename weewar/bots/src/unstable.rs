//! What training needs of the bots. It may change in any release.

use crate::Weights;
pub use crate::learn::{Learner, Lesson};
pub use crate::value::{Features, standing};
pub use crate::weights::Tunable;

/// The scripted bot's numbers, from which tuning starts.
pub const SCRIPTED: Weights = Weights::SCRIPTED;

/// What each weight is, in the order of [`values_mut`].
pub fn tunables() -> Vec<Tunable> {
    Weights::tunables()
}

/// Every weight.
pub fn values_mut(weights: &mut Weights) -> impl Iterator<Item = &mut f32> {
    weights.values_mut()
}

/// The weights with the search's work cut down for training.
#[must_use]
pub fn hurried(mut weights: Weights) -> Weights {
    weights.effort *= crate::weights::HURRY;
    weights
}
