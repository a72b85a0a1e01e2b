//! Any program as a bot, by one JSON object a line. `docs/weewar/protocol.md` has the messages.

mod command;
mod engine;
#[cfg_attr(windows, path = "group_windows.rs")]
mod group;
mod messages;
mod player;
mod process;
mod questions;
mod transcript;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use command::CommandLine;
pub(crate) use command::{command_in, suggest_command};
pub use engine::{EngineError, Start, run_engine};
pub use player::ProgramOptions;
use player::{Launcher, Player};
pub use transcript::Transcript;

use crate::SpecError;

/// A program from which any number of players can be made.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    launcher: Arc<Launcher>,
    pub options: ProgramOptions,
}

impl Program {
    pub fn new(folder: &Path, command: &str) -> Result<Self, SpecError> {
        let command = CommandLine::parse(folder, command)?;
        Ok(Self { launcher: Arc::new(Launcher::new(command)), options: ProgramOptions::default() })
    }

    pub fn key(&self) -> String {
        self.launcher.command.key()
    }

    pub fn player(&self, seed: u64, time_limit: Option<Duration>) -> Player {
        Player::new(self.launcher.clone(), self.options.clone(), seed, time_limit)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.launcher.command == other.launcher.command && self.options == other.options
    }
}
