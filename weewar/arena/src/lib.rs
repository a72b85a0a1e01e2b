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

mod play;
mod tune;

pub use play::{Match, MatchError, play};
pub use tune::Tuner;
