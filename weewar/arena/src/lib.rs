//! Matches and tournaments between Weewar bots, and what their results prove.
//!
//! ```
//! use tempi_rules::{Map, Settings};
//!
//! let map = Map::bundled("lake")?;
//! let mut settings = Settings::new(&map);
//! settings.round_limit = Some(10);
//! let bots = ["scripted".parse()?, "random".parse()?];
//! let replay = tempi_arena::play(map, settings, &bots, 1)?;
//! assert!(replay.game().ending().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balance;
mod entrant;
mod play;
mod record;
mod report;
mod results;
mod stats;
mod terms;
mod tournament;

pub use balance::{
    Balance, BalanceOptions, BalanceTest, Builds, Fairness, Length, Phase, Sample, SeatShare,
    TestGame,
};
pub use entrant::Entrant;
pub use play::{Match, MatchError, play};
pub use record::{Outcome, Style};
pub use report::{ForfeitedGame, Group, Pairing, Report, Standing, Tally, Trial};
pub use results::Results;
pub use stats::{Sprt, Verdict};
pub use tournament::{Shard, Tournament};

/// Why a tournament cannot be played, or its results cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ArenaError {
    #[error("{0}")]
    Terms(String),
    #[error("a shard is written I/N, with I from 1 to N")]
    Shard,
    #[error("{}: {problem}", path.display())]
    File { path: std::path::PathBuf, problem: String },
    #[error("game {game}, on {map}")]
    Game { game: u64, map: String, source: MatchError },
}

impl ArenaError {
    fn file(path: &std::path::Path, problem: impl ToString) -> Self {
        Self::File { path: path.into(), problem: problem.to_string() }
    }
}
