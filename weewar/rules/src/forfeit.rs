//! Why a bot lost a game without being beaten.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The way in which a bot failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// It could not start, or stopped before the game was over.
    Crash,
    /// It took too long.
    Timeout,
    /// It chose an action that the rules forbid.
    IllegalAction,
    /// It wrote something that is no part of the protocol.
    BadOutput,
    /// It wrote far more than it was asked for.
    Flood,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Crash => "crash",
            Self::Timeout => "time-out",
            Self::IllegalAction => "illegal action",
            Self::BadOutput => "bad output",
            Self::Flood => "flood of output",
        })
    }
}

/// A bot's failure, which costs it the game. The texts are the bot's own, and may hold anything.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{cause}: {message}")]
#[non_exhaustive]
pub struct Forfeit {
    /// The kind of failure.
    pub cause: Fault,
    /// What happened, in one line.
    pub message: String,
    /// The end of what the bot wrote to its standard error.
    #[serde(default)]
    pub stderr: String,
}

impl Forfeit {
    /// The most of a bot's standard error that is kept, in bytes.
    pub const MAX_STDERR: usize = 2000;

    /// A forfeit with nothing from standard error.
    pub fn new(cause: Fault, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), stderr: String::new() }
    }

    /// Keeps the end of `text` as the bot's standard error.
    #[must_use]
    pub fn with_stderr(mut self, text: &str) -> Self {
        let text = text.trim_end();
        let start = text.ceil_char_boundary(text.len().saturating_sub(Self::MAX_STDERR));
        self.stderr = text[start..].into();
        self
    }
}
