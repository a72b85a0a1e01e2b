//! The bot of `tempi-champion`, in this crate's terms.

use tempi_champion::search::{Champion, Skill, Style};
use tempi_rules::{Action, Game};

use crate::{Bot, Level, Personality};

/// Goes up whenever the same weights play differently, so that stored results are not carried on.
pub(crate) const REVISION: u32 = 1;

impl Bot for Champion {
    fn act(&mut self, game: &Game) -> Action {
        Self::act(self, game)
    }
}

/// Each level is about 200 Elo above the one before, as far as the search can carry it.
pub(crate) fn skill(level: Level) -> Skill {
    let slipping = |mistakes| Skill { mistakes, temperature: 1.0, ..Skill::HARD };
    match level {
        Level::Beginner => Skill { temperature: 1.25, ..slipping(1.0) },
        Level::Easy => slipping(0.73),
        Level::Casual => slipping(0.43),
        Level::Medium => slipping(0.14),
        Level::Hard => Skill::HARD,
        Level::Quick => Skill::QUICK,
        Level::Normal => Skill { work: 150_000, ..Skill::QUICK },
        Level::Deep => Skill { work: 1_500_000, ..Skill::QUICK },
    }
}

pub(crate) fn style(personality: &Personality) -> Style {
    let leaning = |figure: f32| figure / 5.0 - 1.0;
    let Personality { aggression, greed, ref favourites, ref dislikes, .. } = *personality;
    Style::new(leaning(aggression), leaning(greed), favourites, dislikes)
}
