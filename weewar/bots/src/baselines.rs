//! The bots of `tempi-baselines`, in this crate's terms.

use tempi_baselines::{Chuckbot, Scripted, Style, Tempi1};
use tempi_rules::{Action, Game};

use crate::{Bot, Level, Personality};

impl Bot for Scripted {
    fn act(&mut self, game: &Game) -> Action {
        Self::act(self, game)
    }
}

impl Bot for Chuckbot {
    fn act(&mut self, game: &Game) -> Action {
        Self::act(self, game)
    }
}

impl Bot for Tempi1 {
    fn act(&mut self, game: &Game) -> Action {
        Self::act(self, game)
    }
}

/// The level at which `tempi1` plays when it is asked for this one. It has five of its own.
pub(crate) fn level(level: Level) -> tempi_baselines::Level {
    match level {
        Level::Beginner => tempi_baselines::Level::Beginner,
        Level::Easy | Level::Casual | Level::Medium => tempi_baselines::Level::Easy,
        Level::Hard | Level::Quick => tempi_baselines::Level::Quick,
        Level::Normal => tempi_baselines::Level::Normal,
        Level::Deep => tempi_baselines::Level::Deep,
    }
}

pub(crate) fn style(personality: &Personality) -> Style<'_> {
    let Personality { aggression, greed, ref favourites, ref dislikes, .. } = *personality;
    Style { aggression, greed, favourites, dislikes }
}
