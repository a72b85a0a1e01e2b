//! Training, for `tempi weewar train`. It may change in any release.

mod fit;
mod practice;
mod samples;
mod tune;

pub use fit::{Fit, fit, self_play};
pub use practice::Practice;
pub use samples::{MAX_SAMPLES_BYTES, Sample, SamplesFile, parse_samples};
pub use tune::Tuner;

use crate::MatchError;

/// A run that improves a bot's weights step by step.
pub trait Training {
    /// The weights so far.
    fn weights(&self) -> &tempi_bots::Weights;

    /// The games so far.
    fn games_played(&self) -> u32;

    /// Plays a few games and changes the weights. Returns false, having done nothing, at the end.
    ///
    /// # Errors
    /// If a map cannot make a game for two.
    fn step(&mut self) -> Result<bool, MatchError>;
}
