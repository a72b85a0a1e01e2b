//! Teaching a bot's networks by practice games, many at a time.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use tempi_bots::unstable::Learner;
use tempi_bots::{BotSpec, Weights};
use tempi_rules::Map;

use super::Training;
use crate::MatchError;

/// Between two changes of the networks, so many games are played on each of so many maps.
const GAMES: usize = 4;
const MAPS: usize = 8;

/// The share of the first rate of learning that is left at the end.
const SETTLING: f32 = 0.15;

/// A run of practice. It gives the same weights for a seed on any number of threads.
pub struct Practice {
    learner: Learner,
    maps: Vec<Arc<Map>>,
    rng: Pcg64,
    rate: f32,
    games: u32,
    played: u32,
}

impl Practice {
    /// Prepares to teach `bot` over about so many games. `rate` is how far a weight moves at first.
    pub fn new(
        bot: &BotSpec,
        maps: Vec<Arc<Map>>,
        start: Weights,
        games: u32,
        rate: f32,
        seed: u64,
    ) -> Self {
        let (learner, rng) = (Learner::new(bot, start, seed), Pcg64::seed_from_u64(seed));
        Self { learner, maps, rng, rate, games, played: 0 }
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
        if self.played >= self.games || self.maps.is_empty() {
            return Ok(false);
        }
        let mut games = Vec::new();
        for _ in 0..MAPS {
            let map = self.maps.choose(&mut self.rng).expect("there are maps");
            games.extend([(); GAMES].map(|()| (map, self.rng.random::<u64>())));
        }
        games.truncate((self.games - self.played) as usize);
        let lessons = games.par_iter().map(|&(map, seed)| self.learner.practise(map, seed));
        let lessons = lessons.collect::<Result<Vec<_>, _>>()?;
        let done = self.played as f32 / self.games as f32;
        self.learner.learn(&lessons, self.rate * (1.0 - (1.0 - SETTLING) * done));
        self.played += lessons.len() as u32;
        Ok(true)
    }
}
