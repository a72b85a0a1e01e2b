//! One technique through one game, and the accounts kept of it.

use tempi_gather::{Statistics, Technique};
use tempi_sim::{Base, Worker};

use crate::{Game, Setup, SetupError};

/// At the fastest speed a frame lasts 42 ms.
pub(crate) const FRAMES_PER_MINUTE: f64 = 60.0 / 0.042;
/// The bank is noted this many times in a game, at even steps.
pub(crate) const SAMPLES: u32 = 200;

/// What a worker does on one frame.
#[derive(Clone, Copy)]
pub(crate) enum Activity {
    Mining,
    Walking,
    WaitingAtPatch,
    WaitingAtDepot,
    Idle,
}

impl Activity {
    pub const COUNT: usize = 5;

    pub fn of(worker: &Worker) -> Self {
        match worker {
            _ if worker.is_mining() => Self::Mining,
            _ if worker.order().is_idle() => Self::Idle,
            _ if !worker.has_arrived() => Self::Walking,
            _ if worker.has_cargo() => Self::WaitingAtDepot,
            _ => Self::WaitingAtPatch,
        }
    }
}

/// The result of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Minerals delivered.
    pub minerals: u32,
    /// Gas delivered.
    pub gas: u32,
    /// What the technique reports of itself.
    pub statistics: Statistics,
    /// Minerals and gas delivered after 0, 1, ... `SAMPLES` even steps.
    pub(crate) income: Vec<[u32; 2]>,
    pub(crate) activity: [u64; Activity::COUNT],
}

impl Outcome {
    /// One that holds nothing but a total of gas.
    pub(crate) fn with_gas(gas: u32) -> Self {
        let mut income = vec![[0; 2]; SAMPLES as usize];
        income.push([0, gas]);
        let (statistics, activity) = Default::default();
        Self { minerals: 0, gas, statistics, income, activity }
    }
}

/// Plays one game.
///
/// # Errors
///
/// As [`Game::new`].
pub fn play(
    base: &Base,
    technique: Technique,
    setup: &Setup,
    workers: u32,
    seed: u32,
) -> Result<Outcome, SetupError> {
    let mut game = Game::new(base, setup, workers, seed)?;
    let mut gatherer = game.gatherer(technique);
    let mut activity = [0; Activity::COUNT];
    let mut income = Vec::new();
    for sample in 0..=SAMPLES {
        while game.frame() < setup.frames * sample / SAMPLES {
            game.advance(gatherer.step(game.observation()));
            for (_, worker) in game.simulation().workers() {
                activity[Activity::of(worker) as usize] += 1;
            }
        }
        income.push([game.delivered(), game.gas()]);
    }
    Ok(Outcome {
        minerals: game.delivered(),
        gas: game.gas(),
        statistics: gatherer.statistics(),
        income,
        activity,
    })
}
