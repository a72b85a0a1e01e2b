//! What can go wrong between a client and the game.

use std::io;

use crate::layout;

/// A failure of the client or of the stand-in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused something.
    #[error("cannot {action}")]
    #[non_exhaustive]
    Io {
        /// What was tried.
        action: String,
        /// Why it failed.
        source: io::Error,
    },
    /// The game runs another BWAPI.
    #[error("the game speaks protocol {0}; BWAPI 4.4, which speaks {v}, is needed", v = layout::VERSION)]
    Version(i32),
    /// A number in the game's data is not one that the game can have.
    #[error("the game's data is corrupt: {field} is {value}")]
    #[non_exhaustive]
    Corrupt {
        /// Which.
        field: &'static str,
        /// What it was.
        value: i64,
    },
    /// The terrain is not one that the game can have.
    #[error(transparent)]
    Map(#[from] tempi_gather::MapError),
    /// The game has no room for another command on this frame.
    #[error("more than {n} commands on one frame", n = layout::COMMANDS.capacity)]
    TooManyCommands,
    /// The stand-in cannot start from what it was given.
    #[error("{0}")]
    Start(String),
}

impl Error {
    /// For `map_err`.
    pub(crate) fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { action: action.into(), source }
    }
}
