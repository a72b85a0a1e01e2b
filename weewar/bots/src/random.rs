//! The bot with no plan.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use tempi_rules::{Action, Game};

use crate::Bot;

/// Gives each unit a random order, then builds at random.
pub(crate) struct Random(Pcg32);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }
}

impl Bot for Random {
    fn act(&mut self, game: &Game) -> Action {
        let mut actions = Vec::new();
        for unit in game.units_of(game.current()) {
            game.unit_actions(unit, &mut actions);
            if let Some(&action) = actions.choose(&mut self.0) {
                return action;
            }
        }
        for at in game.buildings_of(game.current()) {
            actions.extend(game.builds(at).map(|unit| Action::Build { at, unit }));
        }
        actions.choose(&mut self.0).copied().unwrap_or(Action::EndTurn)
    }
}
