//! Sums over games.

use tempi_gather::Statistics;

use crate::Outcome;
use crate::run::{Activity, SAMPLES};

/// The sums of some games. They are whole numbers, so the order of adding does not matter.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub games: u64,
    squares: u128,
    pub statistics: Statistics,
    income: Vec<u64>,
    pub activity: [u64; Activity::COUNT],
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            games: 0,
            squares: 0,
            statistics: Statistics::default(),
            income: vec![0; SAMPLES as usize + 1],
            activity: [0; Activity::COUNT],
        }
    }
}

impl From<Outcome> for Tally {
    fn from(outcome: Outcome) -> Self {
        Self {
            games: 1,
            squares: u128::from(outcome.minerals).pow(2),
            statistics: outcome.statistics,
            income: outcome.income.into_iter().map(u64::from).collect(),
            activity: outcome.activity,
        }
    }
}

impl Tally {
    pub fn plus(mut self, other: &Self) -> Self {
        self.games += other.games;
        self.squares += other.squares;
        self.statistics += other.statistics;
        self.income.iter_mut().zip(&other.income).for_each(|(sum, more)| *sum += more);
        self.activity.iter_mut().zip(other.activity).for_each(|(sum, more)| *sum += more);
        self
    }

    /// A sum as a mean for each game.
    pub fn mean(&self, sum: u64) -> f64 {
        sum as f64 / self.games as f64
    }

    pub fn minerals(&self) -> f64 {
        self.mean(self.income[SAMPLES as usize])
    }

    /// The sample variance of the minerals, or 0 for one game.
    pub fn variance(&self) -> f64 {
        let (games, sum) = (u128::from(self.games), u128::from(self.income[SAMPLES as usize]));
        (games * self.squares - sum * sum) as f64 / (games * (games - 1)).max(1) as f64
    }

    /// Mean minerals at each even step of the game.
    pub fn income(&self) -> impl Iterator<Item = f64> {
        self.income.iter().map(|&sum| self.mean(sum))
    }
}

/// How much more `minerals` is than `baseline`, as a share of it.
pub(crate) fn gain(minerals: f64, baseline: f64) -> Option<f64> {
    (baseline > 0.0).then(|| minerals / baseline - 1.0)
}
