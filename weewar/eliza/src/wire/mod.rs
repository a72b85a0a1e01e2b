//! The messages of ELIZA, apart from any way of sending them.
//!
//! ```
//! use tempi_eliza::wire::{Command, Reply, Request};
//!
//! let request = Request::parse(b"<weewar game='101'><finishTurn /></weewar>")?;
//! assert_eq!(request, Request::new(101, Command::FinishTurn));
//! assert_eq!(Reply::Ok.to_string(), "<ok/>");
//! # Ok::<(), tempi_eliza::wire::WireError>(())
//! ```

mod command;
pub mod errors;
mod headquarters;
mod new_game;
mod reply;
mod state;
mod xml;

pub use command::{Command, Deed, Request};
pub use headquarters::{Listing, Phase, Verdict};
pub use new_game::NewGame;
pub use reply::{AttackReport, Reply};
#[cfg(feature = "client")]
pub(crate) use state::{CAPTURE_BEGUN, CAPTURE_DUE, Clock};
pub use state::{Faction, GameState};
pub use xml::{MAX_DEPTH, WireError};
#[cfg(feature = "client")]
pub(crate) use xml::{plain, to_utf8};
