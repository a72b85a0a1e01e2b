//! Weewar boards as text for a terminal, as SVG and as pixels.
//!
//! ```
//! use tempi_rules::{Game, Map, Settings};
//!
//! let map = Map::bundled("lake")?;
//! let game = Game::new(map.clone(), &Settings::new(&map))?;
//! assert!(tempi_draw::text(&game, false).starts_with("Lake, by Tempi"));
//! assert!(tempi_draw::Picture::new(&map, Some(&game)).captioned("Round 1").starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod image;
mod look;
mod picture;
mod text;

pub use image::Image;
pub use look::heading;
pub use picture::{Picture, Trail};
pub use text::text;
