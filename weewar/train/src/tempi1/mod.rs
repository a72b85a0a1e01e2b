//! Training for `tempi1` and the script: `train data`, `fit`, `tune` and `learn`.

mod fit;
mod games;
mod learner;
mod practice;
mod samples;
mod tune;

pub use fit::{Fit, fit, self_play};
pub use games::Scenario;
pub use practice::Practice;
pub use samples::{MAX_SAMPLES_BYTES, Sample, SamplesFile, parse_samples};
use tempi_arena::MatchError;
pub use tempi_baselines::Weights;
pub use tune::Tuner;

/// A run that improves a bot's weights step by step.
pub trait Training {
    /// The weights so far.
    fn weights(&self) -> &Weights;

    /// The games so far.
    fn games_played(&self) -> u32;

    /// Plays a few games and changes the weights. Returns false, having done nothing, at the end.
    ///
    /// # Errors
    /// If a map cannot make a game for two.
    fn step(&mut self) -> Result<bool, MatchError>;
}
