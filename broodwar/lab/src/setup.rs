//! The conditions of an experiment.

use std::ops::RangeInclusive;

use tempi_gather::Budget;
use tempi_sim::Race;

/// Everything about a game but its base, technique, number of workers and seed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// Whose depot it is. The workers of all races move alike.
    pub race: Race,
    /// How long the game lasts. A minute has about 1429 frames.
    pub frames: u32,
    /// Frames from a command being given to its landing.
    pub latency: u32,
    /// Commands leave only on every so many frames. One that is given on frame `f` lands on
    /// `f + latency - f % turn_size`. It may be from 1 up to the latency.
    pub turn_size: u32,
    /// Further workers, who gather gas from a finished refinery on the base's first geyser. With
    /// none there is no refinery.
    pub gas_workers: u32,
    /// Start with four workers and 50 minerals, and train the rest.
    pub grow: bool,
    /// What goes wrong.
    pub disturbances: Disturbances,
    /// The limits of a technique that plans.
    pub budget: Budget,
}

impl Setup {
    /// The lengths allowed. The longest is about 12 hours of play.
    pub const FRAMES: RangeInclusive<u32> = 1..=1_000_000;
    /// The latencies allowed.
    pub const LATENCY: RangeInclusive<u32> = 1..=24;
    /// The numbers of workers allowed, up to the game's limit on supply. Beside gas workers, there
    /// may be no miners at all.
    pub const WORKERS: RangeInclusive<u32> = 1..=200;
    /// The numbers of gas workers allowed. Four keep any refinery busy.
    pub const GAS_WORKERS: RangeInclusive<u32> = 0..=16;

    pub(crate) fn check(&self, workers: u32) -> Result<(), SetupError> {
        let reported = self.disturbances.reported_latency.unwrap_or(self.latency);
        within("frames", self.frames, Self::FRAMES)?;
        within("latency", self.latency, Self::LATENCY)?;
        within("reported latency", reported, Self::LATENCY)?;
        within("turn size", self.turn_size, 1..=self.latency)?;
        within("gas workers", self.gas_workers, Self::GAS_WORKERS)?;
        within("workers", workers, u32::from(self.gas_workers == 0)..=*Self::WORKERS.end())?;
        match self.disturbances.dropped_commands {
            share if (0.0..=1.0).contains(&share) => Ok(()),
            share => Err(SetupError::Share(share)),
        }
    }
}

pub(crate) fn within(
    what: &'static str,
    value: u32,
    range: RangeInclusive<u32>,
) -> Result<(), SetupError> {
    if range.contains(&value) { Ok(()) } else { Err(SetupError::OutOfRange { what, value, range }) }
}

impl Default for Setup {
    /// Five minutes of Terran at latency 3, undisturbed.
    fn default() -> Self {
        Self {
            race: Race::Terran,
            frames: 7200,
            latency: 3,
            turn_size: 1,
            gas_workers: 0,
            grow: false,
            disturbances: Disturbances::default(),
            budget: Budget::default(),
        }
    }
}

/// The ways in which a real game departs from what a technique was told. They draw on the game's
/// seed, so every technique meets the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Disturbances {
    /// Make 1 to 3 far-off units before 70% of the resets, which shifts every worker's timer.
    pub shifting_units: bool,
    /// The latency that the technique is told, if not the true one.
    pub reported_latency: Option<u32>,
    /// The share of commands, from 0 to 1, that never land.
    pub dropped_commands: f64,
    /// Put a turret, cannon or colony in the mineral line, about a quarter of the way through.
    pub building: bool,
    /// Every 400 frames or so, take a worker away, and give it back 50 to 300 frames later.
    pub borrowed_workers: bool,
    /// Leave half of the patches so little that they run out.
    pub depletion: bool,
    /// Add two rocks to the mineral line that the technique is not told of, and tell it of two that
    /// are not there.
    pub wrong_terrain: bool,
}

/// Why a game cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A number is too small or too large.
    #[error("{what} must be from {} to {}, not {value}", range.start(), range.end())]
    #[non_exhaustive]
    OutOfRange {
        /// Which number.
        what: &'static str,
        /// What it was.
        value: u32,
        /// What it may be.
        range: RangeInclusive<u32>,
    },
    /// The share of dropped commands is no share.
    #[error("the share of dropped commands must be from 0 to 1, not {0}")]
    Share(f64),
    /// The base does not allow what was asked.
    #[error("{base}: {problem}")]
    #[non_exhaustive]
    Base {
        /// The base's name.
        base: String,
        /// What stands in the way.
        problem: String,
    },
    /// A list that needs an entry has none.
    #[error("there are no {0} to compare")]
    Nothing(&'static str),
}

impl SetupError {
    pub(crate) fn at(base: &tempi_sim::Base, problem: impl ToString) -> Self {
        Self::Base { base: base.name.clone(), problem: problem.to_string() }
    }
}
