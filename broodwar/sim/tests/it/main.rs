//! The simulator against recordings of the game, and under use that they do not cover.

mod changes;
mod gas;
mod layouts;
mod reference;
mod traces;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use tempi_sim::{Base, Command, Race, Simulation, SolidId};

/// A path under the reference data, which lies beside the repository.
fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/broodwar").join(path)
}

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn python() -> Base {
    read_base(&data("python_start1.json"))
}

/// The text of a file, which may be gzipped.
fn read(path: &Path) -> String {
    let mut file: Box<dyn Read> =
        Box::new(File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())));
    if path.extension().is_some_and(|extension| extension == "gz") {
        file = Box::new(flate2::read::GzDecoder::new(file));
    }
    let mut text = String::new();
    file.read_to_string(&mut text).unwrap();
    text
}

fn read_base(path: &Path) -> Base {
    Base::from_json(&read(path)).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Shares the workers out over the `count` patches that are nearest to the depot.
fn send_to_nearest(game: &mut Simulation, base: &Base, count: usize) {
    let depot = game.solid(base.depot_id()).unwrap().bounds;
    let mut patches: Vec<_> = game
        .solids()
        .take(base.patches.len())
        .map(|(id, patch)| (patch.bounds.gap(depot), id))
        .collect();
    patches.sort();
    let workers: Vec<_> = game.workers().map(|(id, _)| id).collect();
    for (worker, &(_, patch)) in workers.into_iter().zip(patches[..count].iter().cycle()) {
        game.command(worker, Command::Gather(patch));
    }
}

/// Builds a refinery on the first geyser, and sends every worker there.
fn send_to_gas(game: &mut Simulation, base: &Base, race: Race) -> SolidId {
    let refinery = game.build_refinery(base, race, 0).unwrap();
    let workers: Vec<_> = game.workers().map(|(id, _)| id).collect();
    workers.into_iter().for_each(|worker| game.command(worker, Command::Gather(refinery)));
    refinery
}
