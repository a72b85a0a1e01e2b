//! Brood War maps, and comparisons of gathering techniques on them.
//!
//! ```
//! use tempi_gather::Technique;
//! use tempi_lab::Experiment;
//!
//! let base = tempi_lab::bundled_base("python_start1").unwrap();
//! let mut experiment = Experiment::new(vec![base]);
//! experiment.techniques = vec![Technique::Lock];
//! experiment.seeds = 1..=1;
//! let rows = experiment.run(|| ())?.rows();
//! assert!(rows[0].gain_over_builtin.unwrap() > 0.15);
//! # Ok::<(), tempi_lab::SetupError>(())
//! ```
//!
//! [`MapFile`] reads a map and finds its bases. A [`Game`] is one base in the simulator, behind the
//! interface that a technique sees, and [`play`] runs a technique through one. An [`Experiment`]
//! compares techniques, and a [`Survey`] compares the starts of a map; each has an HTML report.

mod balance;
mod bundled;
mod compare;
mod describe;
mod game;
mod map;
mod placement;
mod report;
mod review;
mod run;
mod setup;
mod tally;
mod trace;

pub use crate::balance::{Balance, BaseIncome, Gap, PatchTrip, ResourceKind, Shift, Survey};
pub use crate::bundled::{bundled_base, bundled_bases};
pub use crate::compare::{Comparison, Experiment, Row};
pub use crate::game::Game;
pub use crate::map::{MapError, MapFile};
pub use crate::review::{
    BaseReview, Cause, Ending, Failure, Review, create_recording, first_replay_difference,
};
pub use crate::run::{Outcome, play};
pub use crate::setup::{Disturbances, Setup, SetupError};
pub use crate::trace::{TraceFileError, parse_trace};
