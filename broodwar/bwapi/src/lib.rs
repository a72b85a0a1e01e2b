//! A client for BWAPI 4.4 on Windows and Linux, a bot that mines with it, and a stand-in for the
//! game.
//!
//! ```no_run
//! use tempi_bwapi::Client;
//! use tempi_gather::{Manager, Snapshot, Technique};
//!
//! let mut client = Client::connect(None)?.expect("a game is running");
//! let (mut manager, mut snapshot) = (None, Snapshot::default());
//! while let Some(frame) = client.next_frame()? {
//!     if frame.starts_match() {
//!         manager = Some(Manager::new(Technique::Tempi, &client.map()?));
//!     }
//!     if let Some(manager) = manager.as_mut().filter(|_| frame.in_game) {
//!         // Every finished worker mines. Return false for those that have other work.
//!         frame.fill(&mut snapshot, |_worker| true);
//!         for &command in manager.step(&snapshot) {
//!             client.send(command)?;
//!         }
//!     }
//! }
//! # Ok::<(), tempi_bwapi::Error>(())
//! ```
//!
//! [`Bot`] is a whole bot of that kind, and [`stand_in`] has an example that runs it with no game.
//! The client has been run against that stand-in, and never against the retail game.

mod block;
mod bot;
mod client;
mod command;
mod error;
mod frame;
mod ground;
mod layout;
pub mod stand_in;
mod transport;
mod unit;
mod unit_type;

pub use crate::bot::{Bot, Income};
pub use crate::client::Client;
pub use crate::command::UnitCommand;
pub use crate::error::Error;
pub use crate::frame::{Event, Frame, Player};
pub use crate::unit::Unit;
pub use crate::unit_type::UnitType;
