//! How hard the search bot tries.

use std::fmt;
use std::str::FromStr;

use crate::SpecError;

/// How hard the search bot tries, from the weakest up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Level {
    Beginner,
    Easy,
    Quick,
    #[default]
    Normal,
    Deep,
}

impl Level {
    /// Every level, from the weakest up.
    pub const ALL: &[Self] = &[Self::Beginner, Self::Easy, Self::Quick, Self::Normal, Self::Deep];

    /// The name that follows the colon in `tempi:quick`.
    pub fn name(self) -> &'static str {
        ["beginner", "easy", "quick", "normal", "deep"][self as usize]
    }

    /// One line for a menu.
    pub fn description(self) -> &'static str {
        match self {
            Self::Beginner => "Overlooks threats and spends badly; for your first games",
            Self::Easy => "Plays sensibly, with frequent slips",
            Self::Quick => "Strong, and moves at once",
            Self::Normal => "Stronger; thinks for a moment each turn",
            Self::Deep => "The strongest; thinks for a few seconds each turn",
        }
    }
}

impl FromStr for Level {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let found = Self::ALL.iter().find(|level| level.name().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| SpecError::UnknownLevel(text.chars().take(40).collect()))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
