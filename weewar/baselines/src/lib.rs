//! The Weewar bots that others are measured against: `scripted`, `vacuum`, `chuckbot`, and
//! `tempi1`, the champion of the first release. Their play never changes.
//!
//! The crate `tempi-bots` offers them by name, beside every other bot.
//!
//! ```
//! use tempi_baselines::{Level, Tempi1, Weights};
//! use tempi_rules::{Game, Map, Settings};
//!
//! let map = Map::bundled("lake")?;
//! let game = Game::new(map.clone(), &Settings::new(&map))?;
//! let mut bot = Tempi1::new(Weights::default(), Level::Quick, None, 1);
//! assert!(game.check(bot.act(&game.seen_by(game.current()))).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A turn of practice records its choices, and only `unstable` starts one.
#![cfg_attr(not(feature = "unstable"), allow(dead_code))]

mod advice;
mod assessment;
mod chuckbot;
mod network;
mod script;
mod search;
mod sense;
mod tempi1;
#[cfg(feature = "unstable")]
pub mod unstable;
mod value;
mod weights;

pub use chuckbot::Chuckbot;
pub use script::Scripted;
pub use tempi1::{Level, Tempi1};
pub use weights::{Style, Weights, WeightsError};
