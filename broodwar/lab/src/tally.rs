//! Sums over games.

use tempi_gather::Statistics;

use crate::Outcome;
use crate::run::{Activity, SAMPLES};

/// What workers deliver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cargo {
    Minerals,
    Gas,
}

impl Cargo {
    pub fn name(self) -> &'static str {
        match self {
            Self::Minerals => "minerals",
            Self::Gas => "gas",
        }
    }
}

/// The sums of some games. They are whole numbers, so the order of adding does not matter.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub games: u64,
    /// By cargo, as is each entry of `income`.
    squares: [u128; 2],
    pub statistics: Statistics,
    income: Vec<[u64; 2]>,
    pub activity: [u64; Activity::COUNT],
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            games: 0,
            squares: [0; 2],
            statistics: Statistics::default(),
            income: vec![[0; 2]; SAMPLES as usize + 1],
            activity: [0; Activity::COUNT],
        }
    }
}

impl From<Outcome> for Tally {
    fn from(outcome: Outcome) -> Self {
        Self {
            games: 1,
            squares: [outcome.minerals, outcome.gas].map(|total| u128::from(total).pow(2)),
            statistics: outcome.statistics,
            income: outcome.income.into_iter().map(|sample| sample.map(u64::from)).collect(),
            activity: outcome.activity,
        }
    }
}

impl Tally {
    pub fn plus(mut self, other: &Self) -> Self {
        self.games += other.games;
        self.squares.iter_mut().zip(other.squares).for_each(|(sum, more)| *sum += more);
        self.statistics += other.statistics;
        let samples = self.income.as_flattened_mut().iter_mut().zip(other.income.as_flattened());
        samples.for_each(|(sum, more)| *sum += more);
        self.activity.iter_mut().zip(other.activity).for_each(|(sum, more)| *sum += more);
        self
    }

    /// A sum as a mean for each game.
    pub fn mean(&self, sum: u64) -> f64 {
        sum as f64 / self.games as f64
    }

    /// The mean that a game delivered.
    pub fn delivered(&self, cargo: Cargo) -> f64 {
        self.mean(self.income[SAMPLES as usize][cargo as usize])
    }

    /// The sample variance of that, or 0 for one game.
    pub fn variance(&self, cargo: Cargo) -> f64 {
        let games = u128::from(self.games);
        let sum = u128::from(self.income[SAMPLES as usize][cargo as usize]);
        (games * self.squares[cargo as usize] - sum * sum) as f64
            / (games * (games - 1)).max(1) as f64
    }

    /// The mean delivered by each even step of the game.
    pub fn income(&self, cargo: Cargo) -> impl Iterator<Item = f64> {
        self.income.iter().map(move |sums| self.mean(sums[cargo as usize]))
    }
}

/// How much more `amount` is than `baseline`, as a share of it.
pub(crate) fn gain(amount: f64, baseline: f64) -> Option<f64> {
    (baseline > 0.0).then(|| amount / baseline - 1.0)
}
