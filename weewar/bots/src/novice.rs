//! The levels that a beginner can beat.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_rules::{Action, Game};

use crate::script::Scripted;
use crate::sense::Metric;
use crate::{Bot, Weights};

/// The script with a learner's faults: it misses threats, picks wrong targets and buys on a whim.
pub(crate) struct Novice {
    script: Scripted,
    /// The chance that an attack or a build is any of those on offer, not the best.
    slips: f64,
    rng: Pcg32,
}

impl Novice {
    pub fn new(mut weights: Weights, slips: f32, seed: u64) -> Self {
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
        let script = Scripted::new(Arc::new(weights), Metric::Turns);
        Self { script, slips: slips.into(), rng: Pcg32::seed_from_u64(seed) }
    }
}

impl Bot for Novice {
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
