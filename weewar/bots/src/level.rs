//! How well the search bot plays.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::SpecError;

/// How well the search bot plays. Levels compare by their order in [`Level::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Level {
    Beginner,
    Easy,
    Quick,
    #[default]
    Normal,
    Deep,
    // These come last, so that the others keep their numbers.
    Casual,
    Medium,
    Hard,
}

impl Level {
    /// Every level, from the weakest up.
    pub const ALL: &[Self] = &[
        Self::Beginner,
        Self::Easy,
        Self::Casual,
        Self::Medium,
        Self::Hard,
        Self::Quick,
        Self::Normal,
        Self::Deep,
    ];

    /// The name that follows the colon in `tempi:quick`.
    pub fn name(self) -> &'static str {
        ["beginner", "easy", "quick", "normal", "deep", "casual", "medium", "hard"][self as usize]
    }

    /// One line for a menu.
    pub fn description(self) -> &'static str {
        match self {
            Self::Beginner => "Overlooks threats and spends badly; for your first games",
            Self::Easy => "Makes a beginner's mistakes more often than not",
            Self::Casual => "Plays sensibly, with frequent slips",
            Self::Medium => "A club player, who slips now and then",
            Self::Hard => "Makes no slips, but does not look ahead",
            Self::Quick => "Looks ahead, and still moves at once",
            Self::Normal => "Stronger; thinks for a moment each turn",
            Self::Deep => "The strongest; thinks for a second or two each turn",
        }
    }
}

impl Ord for Level {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |level| Self::ALL.iter().position(|known| known == level);
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Level {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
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
