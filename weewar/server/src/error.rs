//! What can go wrong.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use tempi_rules::{Refusal, SetupError};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was not done. Nothing has changed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no such {0}")]
    NotFound(&'static str),
    /// A name, setting or text that cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// The rules of the game forbid it.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Denied(#[from] Denial),
    #[error("the name or the password is wrong")]
    WrongLogin,
    /// Another server has the data folder.
    #[error("a server already runs on this data folder, at http://{address}")]
    AlreadyServed { address: SocketAddr },
    #[error("cannot listen on {address}: {problem}")]
    Listen { address: SocketAddr, problem: String },
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    /// The database cannot be read or written, as on a full disk.
    #[error("the database failed: {0}")]
    Storage(String),
    /// A fault in the server, or it is stopping.
    #[error("the server failed: {0}")]
    Internal(String),
}

/// Why an order is refused before the rules of the game are asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Denial {
    #[error("you are not in this game")]
    NotAPlayer,
    #[error("it is not your turn")]
    NotYourTurn,
    #[error("the game is not running")]
    NotRunning,
    #[error("the game has moved on")]
    Stale,
    #[error("you have already accepted the invitation")]
    AlreadyAccepted,
    #[error("this game has no seat for you")]
    NoSeat,
    #[error("there is no invitation to decline")]
    CannotDecline,
    #[error(
        "only its maker can cancel a game, and only before its first battle or its third round"
    )]
    CannotCancel,
    #[error("this account is suspended; ask the server's host")]
    Suspended,
    #[error("you are out of this game")]
    AlreadyOut,
    #[error("there is nobody to remind")]
    CannotRemind,
    #[error("you are still in this game")]
    StillPlaying,
    #[error("the game is already off your list")]
    AlreadyRemoved,
    #[error("the game has reached the limit of its history")]
    HistoryFull,
}

impl Error {
    /// Whether the server is at fault, and not the caller.
    pub(crate) fn is_fault(&self) -> bool {
        !matches!(
            self,
            Self::NotFound(_)
                | Self::Invalid(_)
                | Self::Refused(_)
                | Self::Denied(_)
                | Self::WrongLogin
        )
    }

    pub(crate) fn invalid(problem: impl ToString) -> Self {
        Self::Invalid(problem.to_string())
    }

    pub(crate) fn storage(problem: impl ToString) -> Self {
        Self::Storage(problem.to_string())
    }

    pub(crate) fn internal(problem: impl ToString) -> Self {
        Self::Internal(problem.to_string())
    }

    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }

    /// Names the file in which the database failed.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Storage(problem) => Self::file(path, problem),
            other => other,
        }
    }
}

/// A message with a capital letter and a full stop.
pub(crate) fn sentence(message: impl ToString) -> String {
    let mut text = format!("{}.", message.to_string().trim_end_matches('.'));
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

impl From<SetupError> for Error {
    fn from(error: SetupError) -> Self {
        Self::invalid(error)
    }
}
