//! Whether the starts of a map mine equally well, what holds one back, and what to move.

mod shifts;
mod trips;

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::Serialize;
use tempi_gather::Technique;
use tempi_sim::{Base, BaseKind, Point, Race};

pub use self::shifts::{ResourceKind, Shift};
use crate::setup::within;
use crate::tally::{Cargo, Tally, gain};
use crate::{Experiment, Outcome, Setup, SetupError, play};

/// A patch is slow if its trip takes this many times that of the median patch.
const SLOW: f64 = 1.08;
/// Workers on each geyser, as players have it.
pub(crate) const GAS_WORKERS: u32 = 3;

/// What to measure of a map's balance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// The bases, usually the starts.
    pub bases: Vec<Base>,
    /// How they are mined. By default `builtin`, as for a human player.
    pub technique: Technique,
    /// Workers at each base. By default, one for each patch of the start that has the most.
    pub workers: u32,
    /// The seeds. By default, 1 to 10.
    pub seeds: RangeInclusive<u32>,
    /// The conditions. Every race is played, whichever is named here.
    pub setup: Setup,
}

/// The results of a [`Survey`].
#[derive(Clone, Debug)]
pub struct Balance {
    survey: Survey,
    rows: Vec<BaseIncome>,
    shifts: Vec<Shift>,
}

/// One base mined by one race.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BaseIncome {
    /// The base's name.
    pub base: String,
    /// Start or expansion.
    pub kind: BaseKind,
    /// The race.
    pub race: Race,
    /// Mean minerals delivered.
    pub minerals: f64,
    /// Their standard deviation between seeds.
    pub minerals_sd: f64,
    /// Its gain over the race's best start, as a share: 0 or less for a start.
    pub gain_over_best: Option<f64>,
    /// Its patches, in the order of the layout.
    pub patches: Vec<PatchTrip>,
    /// The one whose trip takes longest.
    pub slowest_patch: Option<PatchTrip>,
    /// Mean gas delivered by three workers on each geyser, in games without miners.
    pub gas: f64,
    /// Its standard deviation between seeds.
    pub gas_sd: f64,
    /// Its gain over the race's best start for gas, as a share.
    pub gas_gain_over_best: Option<f64>,
    /// Its geysers, in the order of the layout.
    pub geysers: Vec<PatchTrip>,
    /// The one whose trip takes longest.
    pub slowest_geyser: Option<PatchTrip>,
    /// Those of [`Balance::shifts`] that are at this base. They are the same for every race.
    pub shifts: Vec<Shift>,
}

impl BaseIncome {
    pub(crate) fn amount(&self, cargo: Cargo) -> f64 {
        match cargo {
            Cargo::Minerals => self.minerals,
            Cargo::Gas => self.gas,
        }
    }
}

/// How long a patch or geyser takes a worker that has it to itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PatchTrip {
    /// Its centre.
    #[serde(flatten)]
    pub position: Point,
    /// Mean frames from one delivery to the next, or nothing if no trip was completed.
    pub trip_frames: Option<f64>,
    /// Whether that is over 8% more than for the median patch of all bases, or there was no trip. A
    /// geyser is slow if a fourth worker would add over 2% to its gas.
    pub slow: bool,
    /// The pixels of one whole trip.
    #[serde(skip)]
    pub(crate) route: Vec<Point>,
}

/// The best and the worst start of one race.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Gap<'a> {
    /// The start that mines most.
    pub best: &'a BaseIncome,
    /// The start that mines least.
    pub worst: &'a BaseIncome,
    cargo: Cargo,
}

impl Gap<'_> {
    /// How many fewer minerals the worst start mines than the best.
    pub fn minerals(&self) -> f64 {
        self.best.minerals - self.worst.minerals
    }

    /// How much less gas it gathers.
    pub fn gas(&self) -> f64 {
        self.best.gas - self.worst.gas
    }

    /// The gap in the resource that it was asked for, as a share of what the best start gathers.
    pub fn share(&self) -> f64 {
        let best = self.best.amount(self.cargo);
        (best - self.worst.amount(self.cargo)) / best.max(1.0)
    }
}

impl Survey {
    /// The default survey of `bases`.
    pub fn new(bases: Vec<Base>) -> Self {
        let starts = bases.iter().filter(|base| base.kind == BaseKind::Start);
        let patches = starts.map(|base| base.patches.len() as u32).max().unwrap_or(9);
        let workers = patches.clamp(1, *Setup::WORKERS.end());
        Self {
            bases,
            technique: Technique::Builtin,
            workers,
            seeds: 1..=10,
            setup: Setup::default(),
        }
    }

    /// How many times [`run`](Self::run) reports progress.
    pub fn games(&self) -> u64 {
        (self.bases.len() * Race::ALL.len()) as u64 * self.seeds.size_hint().0 as u64
    }

    /// Plays on all cores, and calls `progress` after each game.
    ///
    /// # Errors
    ///
    /// If there is no base, or a game cannot be set up.
    pub fn run(&self, progress: impl Fn() + Sync) -> Result<Balance, SetupError> {
        let seeds = self.seeds.size_hint().0.try_into().unwrap_or(u32::MAX);
        within("seeds", seeds, Experiment::SEEDS)?;
        if self.bases.is_empty() {
            return Err(SetupError::Nothing("bases"));
        }
        let cases: Vec<_> =
            self.bases.iter().flat_map(|base| Race::ALL.map(|race| (base, race))).collect();
        let rows: Vec<_> =
            cases.par_iter().map(|&(base, race)| self.measure(base, race, &progress)).collect();
        let rows = rows.into_iter().collect::<Result<_, _>>()?;
        let mut balance = Balance { survey: self.clone(), rows, shifts: Vec::new() };
        Race::ALL.into_iter().for_each(|race| balance.rank(race));
        Ok(balance)
    }

    fn measure(
        &self,
        base: &Base,
        race: Race,
        progress: &impl Fn(),
    ) -> Result<BaseIncome, SetupError> {
        let minerals = self.tally(base, race, Cargo::Minerals, progress)?;
        let gas = self.tally(base, race, Cargo::Gas, &|| ())?;
        Ok(BaseIncome {
            base: base.name.clone(),
            kind: base.kind,
            race,
            minerals: minerals.delivered(Cargo::Minerals),
            minerals_sd: minerals.variance(Cargo::Minerals).sqrt(),
            gain_over_best: None,
            patches: trips::to_patches(base, race, &self.seeds)?,
            slowest_patch: None,
            gas: gas.delivered(Cargo::Gas),
            gas_sd: gas.variance(Cargo::Gas).sqrt(),
            gas_gain_over_best: None,
            geysers: trips::to_geysers(base, race, &self.seeds)?,
            slowest_geyser: None,
            shifts: Vec::new(),
        })
    }

    /// Plays a game for each seed in which the workers gather `cargo` alone.
    fn tally(
        &self,
        base: &Base,
        race: Race,
        cargo: Cargo,
        progress: &impl Fn(),
    ) -> Result<Tally, SetupError> {
        let setup = Setup { race, ..self.setup };
        let on_gas = Setup { gas_workers: GAS_WORKERS, grow: false, ..setup };
        self.seeds.clone().try_fold(Tally::default(), |tally, seed| {
            let outcome = match cargo {
                Cargo::Minerals => play(base, self.technique, &setup, self.workers, seed)?,
                Cargo::Gas => {
                    let games = each_geyser_first(base)
                        .map(|base| play(&base, self.technique, &on_gas, 0, seed));
                    Outcome::with_gas(games.map(|game| Ok(game?.gas)).sum::<Result<_, _>>()?)
                }
            };
            progress();
            Ok(tally.plus(&outcome.into()))
        })
    }
}

/// A copy of the base for each of its geysers, with that one first, since games use the first.
fn each_geyser_first(base: &Base) -> impl Iterator<Item = Base> {
    (0..base.geysers.len()).map(|index| {
        let mut base = base.clone();
        base.geysers.swap(0, index);
        base
    })
}

impl Balance {
    /// Fills in what compares a race's bases with each other.
    fn rank(&mut self, race: Race) {
        let best = self.gap(race).map(|gap| gap.best.minerals);
        let best_gas = self.gas_gap(race).map(|gap| gap.best.gas);
        let limit = self.median_trip(race).map_or(0.0, |median| SLOW * median);
        let slowest = |trips: &[PatchTrip]| {
            let frames = |trip: &PatchTrip| trip.trip_frames.unwrap_or(f64::INFINITY);
            trips.iter().max_by(|a, b| frames(a).total_cmp(&frames(b))).cloned()
        };
        for row in self.rows.iter_mut().filter(|row| row.race == race) {
            row.gain_over_best = best.and_then(|best| gain(row.minerals, best));
            row.gas_gain_over_best = best_gas.and_then(|best| gain(row.gas, best));
            for patch in &mut row.patches {
                patch.slow = patch.trip_frames.is_none_or(|frames| frames > limit);
            }
            (row.slowest_patch, row.slowest_geyser) =
                (slowest(&row.patches), slowest(&row.geysers));
        }
    }

    /// What was measured.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Each base in turn, for each race.
    pub fn rows(&self) -> &[BaseIncome] {
        &self.rows
    }

    /// The best and the worst start for the minerals of `race`, if there is a start.
    pub fn gap(&self, race: Race) -> Option<Gap<'_>> {
        self.gap_in(Cargo::Minerals, race)
    }

    /// The same for its gas, if any start yields some.
    pub fn gas_gap(&self, race: Race) -> Option<Gap<'_>> {
        self.gap_in(Cargo::Gas, race).filter(|gap| gap.best.gas > 0.0)
    }

    fn gap_in(&self, cargo: Cargo, race: Race) -> Option<Gap<'_>> {
        let starts = self.rows.iter().filter(|row| row.race == race && row.kind == BaseKind::Start);
        let order = |a: &&BaseIncome, b: &&BaseIncome| a.amount(cargo).total_cmp(&b.amount(cargo));
        Some(Gap { best: starts.clone().max_by(order)?, worst: starts.min_by(order)?, cargo })
    }

    /// The frames that a trip to the median patch takes `race`.
    pub fn median_trip(&self, race: Race) -> Option<f64> {
        let patches = self.rows.iter().filter(|row| row.race == race).flat_map(|row| &row.patches);
        let mut trips: Vec<f64> = patches.filter_map(|patch| patch.trip_frames).collect();
        trips.sort_by(f64::total_cmp);
        trips.get(trips.len() / 2).copied()
    }
}
