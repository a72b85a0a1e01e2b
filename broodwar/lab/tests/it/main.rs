//! The lab, and through it the published techniques.

mod balance;
mod disturbances;
mod economy;
mod experiments;
mod fingerprint;
mod fuzz;
mod gas;
mod maps;
mod planner;
mod reference;
mod reports;
mod review;
mod techniques;

use std::path::PathBuf;

use tempi_gather::Technique::{self, *};
use tempi_lab::{Experiment, Setup};
use tempi_sim::Base;

const PUBLISHED: [Technique; 6] = [Builtin, Lock, Queue, Coop, CoopQueue, Timed];

fn shared(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/broodwar").join(path)
}

fn shared_bases() -> Vec<Base> {
    let files = std::fs::read_dir(shared("bases")).unwrap().map(|entry| entry.unwrap().path());
    let mut bases: Vec<Base> = files
        .map(|path| Base::from_json(&std::fs::read_to_string(path).unwrap()).unwrap())
        .collect();
    bases.sort_by(|a, b| a.name.cmp(&b.name));
    assert_eq!(bases.len(), 42);
    bases
}

fn python() -> Base {
    tempi_lab::bundled_base("python_start1").unwrap()
}

fn setup(change: impl FnOnce(&mut Setup)) -> Setup {
    let mut setup = Setup::default();
    change(&mut setup);
    setup
}

fn experiment(base: Base, techniques: &[Technique], frames: u32, seeds: u32) -> Experiment {
    let mut experiment = Experiment::new(vec![base]);
    experiment.techniques = techniques.to_vec();
    experiment.setup.frames = frames;
    experiment.seeds = 1..=seeds;
    experiment
}
