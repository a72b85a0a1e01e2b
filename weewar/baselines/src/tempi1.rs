//! The champion of the first release, at each of its levels.

use std::sync::Arc;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_rules::{Action, Game};

use crate::script::Scripted;
use crate::search::Search;
use crate::weights::Weights;

/// How hard [`Tempi1`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The script, with seven in ten of its attacks and builds picked at random.
    Beginner,
    /// The same, with half as many random choices.
    Easy,
    /// The search.
    Quick,
    /// The search, with fourteen times the work of `Quick`.
    Normal,
    /// The search, with ten times the work of `Normal`.
    Deep,
}

impl Level {
    /// The work of a turn, for the levels that search. A unit of work takes about 10 ns.
    pub(crate) fn work(self) -> Option<u64> {
        match self {
            Self::Beginner | Self::Easy => None,
            Self::Quick => Some(2_400_000),
            Self::Normal => Some(34_000_000),
            Self::Deep => Some(340_000_000),
        }
    }
}

/// The bot `tempi1`.
pub struct Tempi1(Player);

enum Player {
    Novice(Novice),
    Search(Search),
}

impl Tempi1 {
    /// A player for one seat of one game. Without a limit on the time for a turn, the same seed
    /// gives the same play.
    pub fn new(weights: Weights, level: Level, time_limit: Option<Duration>, seed: u64) -> Self {
        Self(match level.work() {
            Some(work) => Player::Search(Search::new(Arc::new(weights), work, time_limit, seed)),
            None if level == Level::Beginner => Player::Novice(Novice::new(weights, 0.7, seed)),
            None => Player::Novice(Novice::new(weights, 0.35, seed)),
        })
    }

    /// The next action of [`Game::current`], given what that player sees.
    pub fn act(&mut self, game: &Game) -> Action {
        match &mut self.0 {
            Player::Novice(novice) => novice.act(game),
            Player::Search(search) => search.act(game),
        }
    }
}

/// The script with a learner's faults: it misses threats, picks wrong targets and buys at random.
struct Novice {
    script: Scripted,
    /// The chance that an attack or a build is any of those on offer, not the best.
    slips: f64,
    rng: Pcg32,
}

impl Novice {
    fn new(mut weights: Weights, slips: f32, seed: u64) -> Self {
        let skill = 1.0 - slips;
        weights.networks = None;
        for weight in [
            &mut weights.caution,
            &mut weights.repair,
            &mut weights.recruit,
            &mut weights.follow_up,
        ] {
            *weight *= skill * skill;
        }
        let script = Scripted::new(weights);
        Self { script, slips: slips.into(), rng: Pcg32::seed_from_u64(seed) }
    }

    fn act(&mut self, game: &Game) -> Action {
        let action = self.script.act(game);
        let mut others = Vec::new();
        match action {
            _ if !self.rng.random_bool(self.slips) => {}
            Action::Build { at, .. } => {
                others.extend(game.builds(at).map(|unit| Action::Build { at, unit }))
            }
            Action::Attack { from, .. } => {
                game.unit(from).into_iter().for_each(|unit| game.unit_actions(unit, &mut others));
                others.retain(|other| matches!(other, Action::Attack { .. }));
            }
            _ => {}
        }
        others.choose(&mut self.rng).copied().unwrap_or(action)
    }
}
