//! Whether the starts of a map mine equally well, and which patches hold one back.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::Serialize;
use tempi_gather::Technique;
use tempi_sim::{Base, BaseKind, Point, Race};

use crate::game::solid_id;
use crate::setup::within;
use crate::tally::{Cargo, Tally, gain};
use crate::{Experiment, Game, Setup, SetupError, play};

/// A patch is slow if its trip takes this many times that of the median patch.
const SLOW: f64 = 1.08;
/// Trips are timed over this many frames, whatever the length of the games.
const TIMING_FRAMES: u32 = 3600;
/// The first loads of a worker are not timed: it starts from elsewhere.
const WARM_UP_LOADS: u32 = 2;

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
}

/// How long a patch takes a worker that has it to itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PatchTrip {
    /// The patch's centre.
    #[serde(flatten)]
    pub position: Point,
    /// Mean frames from one delivery to the next, or nothing if no trip was completed.
    pub trip_frames: Option<f64>,
    /// Whether that is over 8% more than for the median patch of all bases, or there was no trip.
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
}

impl Gap<'_> {
    /// How much less the worst start mines than the best.
    pub fn minerals(&self) -> f64 {
        self.best.minerals - self.worst.minerals
    }

    /// The same, as a share of what the best mines.
    pub fn share(&self) -> f64 {
        self.minerals() / self.best.minerals.max(1.0)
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
        let mut balance =
            Balance { survey: self.clone(), rows: rows.into_iter().collect::<Result<_, _>>()? };
        for race in Race::ALL {
            let best = balance.gap(race).map(|gap| gap.best.minerals);
            let limit = balance.median_trip(race).map_or(0.0, |median| SLOW * median);
            for row in balance.rows.iter_mut().filter(|row| row.race == race) {
                row.gain_over_best = best.and_then(|best| gain(row.minerals, best));
                for patch in &mut row.patches {
                    patch.slow = patch.trip_frames.is_none_or(|frames| frames > limit);
                }
            }
        }
        Ok(balance)
    }

    fn measure(
        &self,
        base: &Base,
        race: Race,
        progress: &impl Fn(),
    ) -> Result<BaseIncome, SetupError> {
        let setup = Setup { race, ..self.setup };
        let mut tally = Tally::default();
        let mut clocks = vec![Clock::default(); base.patches.len()];
        for seed in self.seeds.clone() {
            tally = tally.plus(&play(base, self.technique, &setup, self.workers, seed)?.into());
            time_trips(base, race, seed, &mut clocks)?;
            progress();
        }
        let patches = base.patches.iter().zip(clocks).map(|(patch, clock)| PatchTrip {
            position: patch.position,
            trip_frames: (clock.trips > 0).then(|| clock.frames as f64 / clock.trips as f64),
            slow: false,
            route: clock.route,
        });
        Ok(BaseIncome {
            base: base.name.clone(),
            kind: base.kind,
            race,
            minerals: tally.delivered(Cargo::Minerals),
            minerals_sd: tally.variance(Cargo::Minerals).sqrt(),
            gain_over_best: None,
            patches: patches.collect(),
        })
    }
}

/// The trips timed at one patch.
#[derive(Clone, Default)]
struct Clock {
    trips: u64,
    frames: u64,
    route: Vec<Point>,
}

/// Locks one worker to each patch, and adds their trips to `clocks`.
fn time_trips(base: &Base, race: Race, seed: u32, clocks: &mut [Clock]) -> Result<(), SetupError> {
    let workers = (base.patches.len() as u32).min(*Setup::WORKERS.end());
    let mut game = Game::new(base, &Setup { race, ..Setup::default() }, workers, seed)?;
    let mut gatherer = game.gatherer(Technique::Lock);
    // For each worker: whether it carried, its loads, and its pixels since the last.
    let mut walks = vec![(false, 0, Vec::new()); workers as usize];
    while game.frame() < TIMING_FRAMES {
        game.advance(gatherer.step(game.observation()));
        for (worker, (carried, loads, route)) in game.observation().workers.iter().zip(&mut walks) {
            route.push(worker.position);
            if std::mem::replace(carried, worker.carrying) && !worker.carrying {
                *loads += 1;
                let route = std::mem::take(route);
                let patch = gatherer.patch_of(worker.id).and_then(solid_id);
                if let Some(patch) = patch.filter(|_| *loads > WARM_UP_LOADS) {
                    let clock = &mut clocks[usize::from(patch.0)];
                    *clock = Clock {
                        trips: clock.trips + 1,
                        frames: clock.frames + route.len() as u64,
                        route,
                    };
                }
            }
        }
    }
    Ok(())
}

impl Balance {
    /// What was measured.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Each base in turn, for each race.
    pub fn rows(&self) -> &[BaseIncome] {
        &self.rows
    }

    /// The best and the worst start for `race`, if there is a start.
    pub fn gap(&self, race: Race) -> Option<Gap<'_>> {
        let starts = self.rows.iter().filter(|row| row.race == race && row.kind == BaseKind::Start);
        let order = |a: &&BaseIncome, b: &&BaseIncome| a.minerals.total_cmp(&b.minerals);
        Some(Gap { best: starts.clone().max_by(order)?, worst: starts.min_by(order)? })
    }

    /// The frames that a trip to the median patch takes `race`.
    pub fn median_trip(&self, race: Race) -> Option<f64> {
        let patches = self.rows.iter().filter(|row| row.race == race).flat_map(|row| &row.patches);
        let mut trips: Vec<f64> = patches.filter_map(|patch| patch.trip_frames).collect();
        trips.sort_by(f64::total_cmp);
        trips.get(trips.len() / 2).copied()
    }
}
