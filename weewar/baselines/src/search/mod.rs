//! The search bot.
//!
//! The script drafts a whole turn. Annealing then changes who goes where, in which order and hitting
//! what, scoring each plan by the exact odds of its battles and the enemy's best reply. After every
//! roll of the dice the rest of the turn is planned again. While the armies are small for the
//! budget, several plans made with perturbed weights are first played out, and the evaluation
//! picks one.

mod anneal;
mod budget;
mod playout;
mod practice;
mod problem;
mod score;
mod turn;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_pcg::Pcg32;
use tempi_rules::{Action, Game, SeededDice};

use self::budget::{Budget, script_work};
use self::turn::Turn;
use crate::assessment::Assessment;
use crate::script;
use crate::weights::Weights;

/// The most work for a turn of a game that is decided.
const ROUTINE: u64 = 1_000_000;

/// Beyond this ratio of strength, either way, deep thought no longer changes the result.
const DECIDED: f32 = 3.0;

/// The bot `tempi1` at the levels that search.
pub(crate) struct Search {
    weights: Arc<Weights>,
    /// For each turn.
    work: u64,
    time_limit: Option<Duration>,
    rng: Pcg32,
    turn: Option<Box<Turn>>,
}

impl Search {
    pub fn new(weights: Arc<Weights>, work: u64, time_limit: Option<Duration>, seed: u64) -> Self {
        let work = (work as f32 * weights.effort) as u64;
        Self { weights, work, time_limit, rng: Pcg32::seed_from_u64(seed), turn: None }
    }

    pub fn act(&mut self, game: &Game) -> Action {
        let turn = self.turn.take().filter(|turn| turn.is_for(game));
        let mut turn = turn.unwrap_or_else(|| Box::new(self.begin(game)));
        let action = turn.next(game, &mut self.rng);
        self.turn = Some(turn).filter(|_| action != Action::EndTurn);
        action
    }

    fn begin(&mut self, game: &Game) -> Turn {
        // The rest of the time is for the moves that need no search.
        let reserve = Duration::from_nanos(20 * script_work(game));
        let deadline = self.time_limit.and_then(|limit| {
            Instant::now().checked_add(limit.mul_f32(0.65).saturating_sub(reserve))
        });
        let mut budget = Budget { work: self.work, deadline };
        let assessment = script::assess(game, self.weights.clone());
        if !(1.0 / DECIDED..DECIDED).contains(&assessment.lead) {
            budget.work = budget.work.min(ROUTINE);
        }
        let mut rest = budget;
        match playout::choose(game, &assessment, rest.take(0.85), &mut self.rng) {
            Some(turn) => turn.with_budget(rest),
            None => Turn::new(game, assessment, budget),
        }
    }
}

/// Plays the current player's turn with so much work, and no playouts.
pub(crate) fn play_turn(
    game: &mut Game,
    assessment: Assessment,
    work: u64,
    rng: &mut Pcg32,
    dice: &mut SeededDice,
) {
    let mut turn = Turn::new(game, assessment, Budget { work, deadline: None });
    while game.ending().is_none() && turn.is_for(game) {
        let action = turn.next(game, rng);
        script::play_rolled(game, action, dice);
    }
}
