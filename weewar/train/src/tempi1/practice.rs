//! Teaching a bot's networks by practice games, many at a time.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use tempi_arena::MatchError;
use tempi_baselines::Weights;
use tempi_bots::BotSpec;

use super::Training;
use super::games::Scenario;
use super::learner::Learner;

/// Between two changes of the networks, so many games are played on each of so many maps.
const GAMES: usize = 4;
const MAPS: usize = 8;

/// The share of the first rate of learning that is left at the end.
const SETTLING: f32 = 0.15;

/// A run of practice. It gives the same weights for a seed on any number of threads.
pub struct Practice {
    learner: Learner,
    scenarios: Vec<Scenario>,
    rng: Pcg64,
    rate: f32,
    games: u32,
    played: u32,
}

impl Practice {
    /// Prepares to teach `bot` over about so many games. `rate` is how far a weight moves at first.
    pub fn new(
        bot: &BotSpec,
        scenarios: Vec<Scenario>,
        start: Weights,
        games: u32,
        rate: f32,
        seed: u64,
    ) -> Self {
        let (learner, rng) = (Learner::new(bot, start, seed), Pcg64::seed_from_u64(seed));
        Self { learner, scenarios, rng, rate, games, played: 0 }
    }
}

impl Training for Practice {
    fn weights(&self) -> &Weights {
        self.learner.weights()
    }

    fn games_played(&self) -> u32 {
        self.played
    }

    fn step(&mut self) -> Result<bool, MatchError> {
        if self.played >= self.games || self.scenarios.is_empty() {
            return Ok(false);
        }
        let mut games = Vec::new();
        for _ in 0..MAPS {
            let scenario = self.scenarios.choose(&mut self.rng).expect("there are maps");
            games.extend([(); GAMES].map(|()| (scenario, self.rng.random::<u64>())));
        }
        games.truncate((self.games - self.played) as usize);
        let batch = games.par_iter().map(|&(scenario, seed)| self.learner.practise(scenario, seed));
        let batch = batch.collect::<Result<Vec<_>, _>>()?;
        let done = self.played as f32 / self.games as f32;
        self.learner.learn(&batch, self.rate * (1.0 - (1.0 - SETTLING) * done));
        self.played += batch.len() as u32;
        Ok(true)
    }
}
