//! Techniques against each other, over bases, worker counts and seeds.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use tempi_gather::Technique;
use tempi_sim::Base;

use crate::setup::within;
use crate::tally::{Cargo, Tally, gain};
use crate::{Setup, SetupError, play};

/// Gains are given over these, so they are played whether asked for or not.
const BASELINES: [Technique; 2] = [Technique::Builtin, Technique::Lock];

/// What to compare. Every technique plays every base with every number of workers and every seed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// Where.
    pub bases: Vec<Base>,
    /// Who. By default, all.
    pub techniques: Vec<Technique>,
    /// The numbers of miners. By default, 18.
    pub workers: Vec<u32>,
    /// The seeds. By default, 1 to 5.
    pub seeds: RangeInclusive<u32>,
    /// The conditions.
    pub setup: Setup,
}

impl Experiment {
    /// How many seeds an experiment may have.
    pub const SEEDS: RangeInclusive<u32> = 1..=100_000;

    /// The default experiment on `bases`.
    pub fn new(bases: Vec<Base>) -> Self {
        let techniques = Technique::ALL.to_vec();
        Self { bases, techniques, workers: vec![18], seeds: 1..=5, setup: Setup::default() }
    }

    pub(crate) fn seed_count(&self) -> u32 {
        self.seeds.size_hint().0.try_into().unwrap_or(u32::MAX)
    }

    /// Each number of workers and technique that is played, once.
    fn entries(&self) -> Vec<(u32, Technique)> {
        let techniques = distinct(self.techniques.iter().chain(&BASELINES).copied());
        let entries = |workers| techniques.iter().map(move |&technique| (workers, technique));
        distinct(self.workers.iter().copied()).into_iter().flat_map(entries).collect()
    }

    /// How many games [`run`](Self::run) plays.
    pub fn games(&self) -> u64 {
        (self.bases.len() * self.entries().len()) as u64 * u64::from(self.seed_count())
    }

    /// Plays on all cores, and calls `progress` after each game. The result does not depend on
    /// the number of threads.
    ///
    /// # Errors
    ///
    /// If there is nothing to compare, or a game cannot be set up.
    pub fn run(&self, progress: impl Fn() + Sync) -> Result<Comparison, SetupError> {
        within("seeds", self.seed_count(), Self::SEEDS)?;
        let lists = [
            ("bases", self.bases.len()),
            ("techniques", self.techniques.len()),
            ("numbers of workers", self.workers.len()),
        ];
        if let Some((what, _)) = lists.iter().find(|(_, length)| *length == 0) {
            return Err(SetupError::Nothing(what));
        }
        // Whatever is wrong shows before the first game, and always as the same error.
        for base in &self.bases {
            for &workers in &self.workers {
                crate::Game::new(base, &self.setup, workers, *self.seeds.start())?;
            }
        }
        let tally = |base: &Base, workers, technique| {
            (self.seeds.clone().into_par_iter())
                .map(|seed| play(base, technique, &self.setup, workers, seed).map(Tally::from))
                .inspect(|_| progress())
                .try_reduce(Tally::default, |sum, more| Ok(sum.plus(&more)))
        };
        let tallies = self.entries().into_par_iter().map(|(workers, technique)| {
            let bases = self.bases.par_iter().map(|base| tally(base, workers, technique));
            Ok(((workers, technique), bases.collect::<Result<_, _>>()?))
        });
        Ok(Comparison { experiment: self.clone(), tallies: tallies.collect::<Result<_, _>>()? })
    }
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

/// The results of an [`Experiment`].
#[derive(Clone, Debug)]
pub struct Comparison {
    experiment: Experiment,
    /// One tally for each base.
    tallies: BTreeMap<(u32, Technique), Vec<Tally>>,
}

/// One technique with one number of workers. Gains and rates are shares: 0.12 is 12%.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The base's name, or nothing for a mean over several.
    pub base: Option<String>,
    /// The technique.
    #[serde(serialize_with = "by_name")]
    pub technique: Technique,
    /// The number of workers on minerals.
    pub workers: u32,
    /// Mean minerals delivered.
    pub minerals: f64,
    /// Their standard deviation between seeds. That between bases is no part of it.
    pub minerals_sd: f64,
    /// The gain over `builtin`, unless that delivered nothing.
    pub gain_over_builtin: Option<f64>,
    /// The gain over `lock`, likewise.
    pub gain_over_lock: Option<f64>,
    /// In a mean over several bases, the one where the gain over `lock` is least.
    pub worst_base: Option<String>,
    /// The gain over `lock` there.
    pub worst_gain_over_lock: Option<f64>,
    /// Mean commands given in a game.
    pub commands: f64,
    /// Commands for each load delivered.
    pub commands_per_trip: Option<f64>,
    /// The share of a planner's predictions that came true.
    pub prediction_rate: Option<f64>,
    /// Mean times in a game that a planner lost track of a worker.
    pub fallbacks: f64,
    /// A planner's mean thinking in a frame, in the unit of its budget.
    pub work_per_frame: f64,
    /// The share of workers' frames spent mining, or inside a refinery.
    pub mining: f64,
    /// The share spent on the way to a patch or the depot.
    pub walking: f64,
    /// The share spent at a patch or refinery, in its queue or waiting for the next tick.
    pub waiting_at_patch: f64,
    /// The share spent at the depot, waiting for the next tick.
    pub waiting_at_depot: f64,
    /// The share spent without an order.
    pub idle: f64,
    /// The number of workers on gas.
    pub gas_workers: u32,
    /// Mean gas delivered.
    pub gas: f64,
    /// Its standard deviation between seeds.
    pub gas_sd: f64,
    /// The gain in gas over `builtin`, unless that delivered none.
    pub gas_gain_over_builtin: Option<f64>,
}

fn by_name<S: Serializer>(technique: &Technique, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(technique)
}

impl Comparison {
    /// What was compared.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// A row for each number of workers and technique, in the order asked for: the mean over all
    /// bases.
    pub fn rows(&self) -> Vec<Row> {
        self.rows_over(0..self.experiment.bases.len())
    }

    /// The same rows for each base by itself.
    pub fn rows_by_base(&self) -> Vec<Row> {
        (0..self.experiment.bases.len()).flat_map(|base| self.rows_over(base..base + 1)).collect()
    }

    fn rows_over(&self, bases: Range<usize>) -> Vec<Row> {
        let entries = self.experiment.entries().into_iter();
        let asked = entries.filter(|(_, technique)| self.experiment.techniques.contains(technique));
        asked.map(|(workers, technique)| self.row(bases.clone(), workers, technique)).collect()
    }

    pub(crate) fn total(&self, bases: Range<usize>, workers: u32, technique: Technique) -> Tally {
        self.tallies[&(workers, technique)][bases].iter().fold(Tally::default(), Tally::plus)
    }

    fn row(&self, bases: Range<usize>, workers: u32, technique: Technique) -> Row {
        let gain_in = |cargo, baseline, bases: Range<usize>| {
            let amount = |technique| self.total(bases.clone(), workers, technique).delivered(cargo);
            gain(amount(technique), amount(baseline))
        };
        let gain_over = |baseline, bases| gain_in(Cargo::Minerals, baseline, bases);
        let name = |base: usize| self.experiment.bases[base].name.clone();
        let worst = (bases.clone().filter(|_| bases.len() > 1))
            .filter_map(|base| Some((base, gain_over(Technique::Lock, base..base + 1)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let deviation = |cargo| {
            let tallies = self.tallies[&(workers, technique)][bases.clone()].iter();
            (tallies.map(|tally| tally.variance(cargo)).sum::<f64>() / bases.len() as f64).sqrt()
        };
        let total = self.total(bases.clone(), workers, technique);
        let frames = total.activity.iter().sum::<u64>().max(1) as f64;
        let [mining, walking, waiting_at_patch, waiting_at_depot, idle] =
            total.activity.map(|part| part as f64 / frames);
        Row {
            base: (bases.len() == 1).then(|| name(bases.start)),
            technique,
            workers,
            minerals: total.delivered(Cargo::Minerals),
            minerals_sd: deviation(Cargo::Minerals),
            gain_over_builtin: gain_over(Technique::Builtin, bases.clone()),
            gain_over_lock: gain_over(Technique::Lock, bases.clone()),
            worst_base: worst.map(|(base, _)| name(base)),
            worst_gain_over_lock: worst.map(|(_, gain)| gain),
            commands: total.mean(total.statistics.commands),
            commands_per_trip: total.statistics.commands_per_trip(),
            prediction_rate: total.statistics.prediction_rate(),
            fallbacks: total.mean(total.statistics.fallbacks),
            work_per_frame: total.mean(total.statistics.work)
                / f64::from(self.experiment.setup.frames),
            mining,
            walking,
            waiting_at_patch,
            waiting_at_depot,
            idle,
            gas_workers: self.experiment.setup.gas_workers,
            gas: total.delivered(Cargo::Gas),
            gas_sd: deviation(Cargo::Gas),
            gas_gain_over_builtin: gain_in(Cargo::Gas, Technique::Builtin, bases),
        }
    }
}
