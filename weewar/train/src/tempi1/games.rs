//! How training games are set up and judged.

use std::collections::BTreeSet;
use std::sync::Arc;

use tempi_baselines::Weights;
use tempi_baselines::unstable::scale_effort;
use tempi_bots::BotSpec;
use tempi_rules::{Game, Map, Seat, Settings, SetupError, Unit, UnitKind};

/// The share of a level's work that is enough for training.
pub(super) const EFFORT: f32 = 0.1;

/// A map, and the rules under which two play on it.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The map.
    pub map: Arc<Map>,
    /// The kinds of unit that nobody may build.
    pub disabled: BTreeSet<UnitKind>,
}

impl Scenario {
    pub(super) fn settings(&self) -> Result<Settings, SetupError> {
        let mut settings = Settings::for_players(&self.map, 2)?;
        settings.disabled.extend(&self.disabled);
        Ok(settings)
    }
}

/// `bot` with these weights, and its search cut down for training.
pub(super) fn trainee(bot: &BotSpec, mut weights: Weights) -> BotSpec {
    scale_effort(&mut weights, EFFORT);
    bot.clone().with_tempi1_weights(weights)
}

/// How `seat` stands against `rival` in army and income, from -1 for a rout to 1.
pub(super) fn standing(game: &Game, seat: Seat, rival: Seat) -> f32 {
    /// The ratio of strengths from which a game is as good as won.
    const ROUT: f32 = 2.4;
    let income = |seat| game.income(seat).0 as f32;
    // A front has room for only so much. Else sitting on a pile of guns would pass for winning.
    let room = 1500.0 + 5.0 * (income(seat) + income(rival));
    let strength = |seat| {
        let price = |unit: &Unit| unit.kind.cost().0 * u32::from(unit.quantity) / 10;
        let army = game.units_of(seat).map(price).sum::<u32>() as f32
            + 0.5 * (game.credits(seat).0 as f32).min(3.0 * income(seat));
        500.0 + room * libm::tanhf(army / room) + 4.0 * income(seat)
    };
    match game.ending().and_then(|ending| ending.winner()) {
        Some(winner) if winner == seat => 1.0,
        Some(_) => -1.0,
        None => (libm::logf(strength(seat) / strength(rival)) / libm::logf(ROUT)).clamp(-1.0, 1.0),
    }
}
