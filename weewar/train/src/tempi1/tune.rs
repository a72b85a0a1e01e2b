//! Tuning a bot's weights by self-play, with simultaneous perturbation (SPSA).
//!
//! Every weight is moved up or down at random, the two opposite sets play a map from both seats,
//! and all weights move a little towards the set that did better.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use tempi_arena::{Match, MatchError};
use tempi_baselines::Weights;
use tempi_baselines::unstable::{Tunable, tunables, values_mut};
use tempi_bots::BotSpec;

use super::Training;
use super::games::{Scenario, standing, trainee};

/// The pairs of games between two changes of the weights.
const BATCH: u32 = 8;

/// A game is judged after this round, unless it is a rout sooner.
const ROUNDS: u32 = 40;

/// How far the two sets lie from the weights, in each weight's steps.
const SPREAD: f32 = 1.5;

/// A tuning run. It gives the same weights for a seed on any number of threads.
pub struct Tuner {
    bot: BotSpec,
    scenarios: Vec<Scenario>,
    weights: Weights,
    tunables: Vec<Tunable>,
    rng: Pcg64,
    pairs: u32,
    played: u32,
}

impl Tuner {
    /// Prepares to improve `start` for `bot` over about so many games.
    pub fn new(
        bot: BotSpec,
        scenarios: Vec<Scenario>,
        start: Weights,
        games: u32,
        seed: u64,
    ) -> Self {
        let pairs = if scenarios.is_empty() { 0 } else { games.div_ceil(2) };
        let (tunables, rng) = (tunables(), Pcg64::seed_from_u64(seed));
        Self { bot, scenarios, weights: start, tunables, rng, pairs, played: 0 }
    }

    fn moved(&self, signs: &[f32], steps: f32) -> Weights {
        let mut weights = self.weights.clone();
        for ((weight, tunable), sign) in values_mut(&mut weights).zip(&self.tunables).zip(signs) {
            *weight = (*weight + sign * steps * tunable.step).clamp(tunable.least, tunable.most);
        }
        weights
    }
}

impl Training for Tuner {
    fn weights(&self) -> &Weights {
        &self.weights
    }

    fn games_played(&self) -> u32 {
        2 * self.played
    }

    fn step(&mut self) -> Result<bool, MatchError> {
        let count = BATCH.min(self.pairs - self.played);
        let scenario =
            self.scenarios.get((self.played / BATCH) as usize % self.scenarios.len().max(1));
        let Some(scenario) = scenario.filter(|_| count > 0) else { return Ok(false) };
        let mut draw = |_| {
            let signs = self.tunables.iter().map(|_| if self.rng.random() { 1.0 } else { -1.0 });
            (signs.collect::<Vec<f32>>(), self.rng.random::<u64>())
        };
        let trials: Vec<_> = (0..count).map(&mut draw).collect();
        let edge = |(signs, seed): &(Vec<f32>, u64)| {
            let bot = |by| trainee(&self.bot, self.moved(signs, by));
            let (up, down) = (bot(SPREAD), bot(-SPREAD));
            Ok((duel(scenario, [up.clone(), down.clone()], *seed)?
                - duel(scenario, [down, up], *seed)?)
                / 2.0)
        };
        let edges = trials.par_iter().map(edge).collect::<Result<Vec<f32>, MatchError>>()?;
        // Short runs take long strides, and every run slows down so as to settle.
        let rate = 2.5 / (self.pairs as f32).sqrt().max(20.0)
            * (1.1 - self.played as f32 / self.pairs as f32);
        for ((signs, _), edge) in trials.iter().zip(edges) {
            self.weights = self.moved(signs, rate * edge);
        }
        self.played += count;
        Ok(true)
    }
}

/// How the first bot fares, from -1 to 1. A narrow lead counts for less than a rout.
fn duel(scenario: &Scenario, bots: [BotSpec; 2], seed: u64) -> Result<f32, MatchError> {
    let mut settings = scenario.settings()?;
    settings.round_limit = Some(ROUNDS);
    let seats: Vec<_> = settings.seats.iter().copied().collect();
    let mut game = Match::new(scenario.map.clone(), settings, &bots, seed)?;
    let mut lead = 0.0_f32;
    while lead.abs() < 1.0 && game.play_turn()? {
        lead = standing(game.replay().game(), seats[0], seats[1]);
    }
    // Of two routs, the quicker is the better.
    let slowness = game.replay().game().round() as f32 / ROUNDS as f32;
    Ok(lead * (1.3 - 0.5 * slowness))
}
