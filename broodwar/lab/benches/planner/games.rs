//! The bases that are measured, and games on them.

use rayon::prelude::*;
use tempi_gather::{Gatherer, Race, Statistics, Technique, Tuning};
use tempi_lab::{Game, Setup, SetupError};
use tempi_sim::Base;

/// The words on the command line.
pub fn arguments() -> impl Iterator<Item = String> {
    std::env::args().skip(1).filter(|word| !word.starts_with('-'))
}

/// The numbers of workers named on the command line, or else the usual.
pub fn workers_asked(usual: &[u32]) -> Vec<u32> {
    let asked: Vec<u32> = arguments().filter_map(|word| word.parse().ok()).collect();
    if asked.is_empty() { usual.to_vec() } else { asked }
}

/// The races named on the command line, or else all.
pub fn races_asked() -> Vec<Race> {
    let asked: Vec<Race> = arguments().filter_map(|word| word.parse().ok()).collect();
    if asked.is_empty() { Race::ALL.to_vec() } else { asked }
}

/// The default tuning, changed by any `name=value` on the command line.
pub fn tuning_asked() -> Tuning {
    let mut tuning = Tuning::default();
    for word in arguments() {
        if let Some((name, value)) = word.split_once('=').filter(|(name, _)| *name != "rounds") {
            let parameter = Tuning::PARAMETERS.iter().find(|parameter| parameter.name == name);
            let parameter = parameter.unwrap_or_else(|| panic!("no parameter is called {name}"));
            *(parameter.value)(&mut tuning) = value.parse().expect("a parameter is a number");
        }
    }
    tuning
}

pub fn all_bases() -> Vec<Base> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/broodwar/bases");
    let files = std::fs::read_dir(folder).expect("the reference data is in ../shared");
    let read = |path| Base::from_json(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut bases: Vec<Base> = files.map(|file| read(file.unwrap().path())).collect();
    bases.sort_by(|a, b| a.name.cmp(&b.name));
    bases
}

/// The bases with nine patches, in two halves: those that the planner is tuned on, and those that
/// are kept for measuring it.
pub fn nine_patch_bases() -> (Vec<Base>, Vec<Base>) {
    let mut is_for_tuning = true;
    all_bases().into_iter().filter(|base| base.patches.len() == 9).partition(|_| {
        is_for_tuning = !is_for_tuning;
        is_for_tuning
    })
}

/// The bases that the planner was not tuned on or, after the word `tuning`, those that it was.
pub fn bases_asked() -> Vec<Base> {
    let (tuning, held_out) = nine_patch_bases();

    if arguments().any(|word| word == "tuning") { tuning } else { held_out }
}

/// The default set-up with a shifting unit list, and then changed.
pub fn shifting(change: impl FnOnce(&mut Setup)) -> Setup {
    let mut setup = Setup::default();
    setup.disturbances.shifting_units = true;
    change(&mut setup);
    setup
}

/// All about a game but its base and seed.
#[derive(Clone, Copy)]
pub struct Trial {
    pub technique: Technique,
    pub tuning: Tuning,
    pub setup: Setup,
    pub workers: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub minerals: f64,
    pub gas: f64,
    pub statistics: Statistics,
}

impl Trial {
    pub fn new(technique: Technique, setup: Setup, workers: u32) -> Self {
        Self { technique, tuning: tuning_asked(), setup, workers }
    }

    pub fn start(&self, base: &Base, seed: u32) -> Result<(Game, Gatherer), SetupError> {
        let game = Game::new(base, &self.setup, self.workers, seed)?;
        let mut gatherer = match self.technique {
            Technique::Tempi => Gatherer::tuned(game.map(), self.tuning),
            technique => Gatherer::new(technique, game.map()),
        };
        gatherer.set_budget(self.setup.budget);
        Ok((game, gatherer))
    }

    pub fn play(&self, base: &Base, seed: u32) -> Result<Score, SetupError> {
        let (mut game, mut gatherer) = self.start(base, seed)?;
        while game.frame() < self.setup.frames {
            game.advance(gatherer.step(game.observation()));
        }
        Ok(Score {
            minerals: game.delivered().into(),
            gas: game.gas().into(),
            statistics: gatherer.statistics(),
        })
    }

    /// One game on each base. Game `i` has seed `i`.
    pub fn play_each(&self, bases: &[Base]) -> Vec<Score> {
        let game = |(index, base)| self.play(base, index as u32 + 1).unwrap();
        bases.par_iter().enumerate().map(game).collect()
    }
}

/// The mean minerals, and the statistics of all.
pub fn mean(scores: &[Score]) -> Score {
    scores.iter().fold(Score::default(), |mut mean, score| {
        mean.minerals += score.minerals / scores.len() as f64;
        mean.gas += score.gas / scores.len() as f64;
        mean.statistics += score.statistics;
        mean
    })
}

pub fn percent(amount: f64, baseline: f64) -> f64 {
    100.0 * (amount / baseline - 1.0)
}
