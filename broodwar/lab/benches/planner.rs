//! Every figure of the planner. Name sections to run only those, and numbers of workers to
//! change those of `calm`, `shifting`, `conditions` and `extremes`:
//!
//!     cargo bench -p tempi-lab --bench planner -- cost calm 9 18
//!
//! All but `cost` and `grow` read the base layouts in `../shared`. Game `i` of a row has seed `i`.

use std::time::Duration;

use cpu_time::ThreadTime;
use rayon::prelude::*;
use tempi_gather::{Ingredients, Race, Statistics, Technique};
use tempi_lab::{Game, Setup, bundled_base, play};
use tempi_sim::Base;

type Change = (&'static str, fn(&mut Setup));

const WORKERS: [u32; 7] = [4, 9, 12, 16, 18, 21, 24];
const MANY: [u32; 7] = [9, 12, 16, 18, 21, 24, 27];

fn main() {
    let sections: [(&str, fn()); 9] = [
        ("cost", cost),
        ("grow", grow),
        ("calm", calm_gains),
        ("shifting", shifting_gains),
        ("conditions", conditions),
        ("extremes", extremes),
        ("disturbances", disturbances),
        ("ingredients", ingredients),
        ("budgets", budgets),
    ];
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, section) in sections {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            println!("\n{name}");
            section();
        }
    }
}

fn all_bases() -> Vec<Base> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/broodwar/bases");
    let files = std::fs::read_dir(folder).expect("the reference data is in ../shared");
    let read = |path| Base::from_json(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut bases: Vec<Base> = files.map(|file| read(file.unwrap().path())).collect();
    bases.sort_by(|a, b| a.name.cmp(&b.name));
    bases
}

/// Every `step`th of the bases with nine patches.
fn nine_patch_bases(step: usize) -> Vec<Base> {
    all_bases().into_iter().filter(|base| base.patches.len() == 9).step_by(step).collect()
}

/// The default set-up with a shifting unit list, and then changed.
fn shifting(change: impl FnOnce(&mut Setup)) -> Setup {
    let mut setup = Setup::default();
    setup.disturbances.shifting_units = true;
    change(&mut setup);
    setup
}

/// The minerals of one game on each base, and the statistics of all.
fn games(
    bases: &[Base],
    technique: Technique,
    setup: &Setup,
    workers: u32,
) -> (Vec<f64>, Statistics) {
    let game = |(index, base)| play(base, technique, setup, workers, index as u32 + 1).unwrap();
    let outcomes: Vec<_> = bases.par_iter().enumerate().map(game).collect();
    let mut statistics = Statistics::default();
    outcomes.iter().for_each(|outcome| statistics += outcome.statistics);
    (outcomes.iter().map(|outcome| outcome.minerals.into()).collect(), statistics)
}

fn mean(minerals: &[f64]) -> f64 {
    minerals.iter().sum::<f64>() / minerals.len() as f64
}

fn percent(minerals: f64, baseline: f64) -> f64 {
    100.0 * (minerals / baseline - 1.0)
}

/// Prints how the planner does against `lock`, and returns its mean.
fn row(label: &str, bases: &[Base], setup: &Setup, workers: u32) -> f64 {
    let (lock, _) = games(bases, Technique::Lock, setup, workers);
    let (tempi, statistics) = games(bases, Technique::Tempi, setup, workers);
    let worst = tempi
        .iter()
        .zip(&lock)
        .map(|(&tempi, &lock)| percent(tempi, lock))
        .fold(f64::MAX, f64::min);
    println!(
        "{label:18} {workers:2} workers: {:4.0} minerals, {:+5.1}% over lock, worst base {worst:+5.1}%, {:.2} commands a trip, {:.1}% predicted",
        mean(&tempi),
        percent(mean(&tempi), mean(&lock)),
        statistics.commands_per_trip().unwrap_or(0.0),
        100.0 * statistics.prediction_rate().unwrap_or(0.0),
    );
    mean(&tempi)
}

/// CPU time of the three planners' steps, frame by frame.
fn cost() {
    let setup = shifting(|_| ());
    let start = |(name, seed)| {
        let game = Game::new(&bundled_base(name).unwrap(), &setup, 20, seed).unwrap();
        (game.gatherer(Technique::Tempi), game)
    };
    let mut bases =
        [("python_start1", 1), ("fighting_spirit_start3", 2), ("destination_start1", 3)].map(start);
    let frame = |_| {
        let times = bases.iter_mut().map(|(gatherer, game)| {
            let clock = ThreadTime::now();
            let commands = gatherer.step(game.observation());
            let time = clock.elapsed();
            game.advance(commands);
            time
        });
        times.sum()
    };
    let times: Vec<Duration> = (0..setup.frames).map(frame).collect();
    let mut statistics = Statistics::default();
    bases.iter().for_each(|(gatherer, _)| statistics += gatherer.statistics());
    assert!(bases.iter().all(|(_, game)| game.delivered() > 6000));
    println!(
        "60 workers on 3 bases: mean {:.2?}, longest frame {:.2?}, {:.2} commands a trip",
        times.iter().sum::<Duration>() / setup.frames,
        times.iter().max().unwrap(),
        statistics.commands_per_trip().unwrap(),
    );
}

fn grow() {
    let bases = vec![bundled_base("astral_mineral_start1").unwrap(); 5];
    let mut setup = Setup::default();
    (setup.grow, setup.frames) = (true, 8000);
    for &technique in Technique::ALL {
        println!("{technique:10} {:.0}", mean(&games(&bases, technique, &setup, 18).0));
    }
}

/// The numbers of workers named on the command line, or else the usual.
fn workers_asked(usual: &[u32]) -> Vec<u32> {
    let asked: Vec<u32> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    if asked.is_empty() { usual.to_vec() } else { asked }
}

fn calm_gains() {
    let (bases, setup) = (nine_patch_bases(1), Setup::default());
    for workers in workers_asked(&WORKERS) {
        print_best_rival(row("calm", &bases, &setup, workers), &bases, &setup, workers);
    }
    print_saturated_lock(&bases, &setup);
}

fn shifting_gains() {
    let (bases, setup) = (nine_patch_bases(1), shifting(|_| ()));
    print_saturated_lock(&bases, &setup);
    workers_asked(&WORKERS)
        .into_iter()
        .for_each(|workers| _ = row("shifting", &bases, &setup, workers));
}

fn print_saturated_lock(bases: &[Base], setup: &Setup) {
    println!(
        "lock with 27 workers: {:.0} minerals",
        mean(&games(bases, Technique::Lock, setup, 27).0)
    );
}

fn print_best_rival(tempi: f64, bases: &[Base], setup: &Setup, workers: u32) {
    let rivals = Technique::ALL.iter().filter(|&&technique| technique != Technique::Tempi);
    let means =
        rivals.map(|&technique| (mean(&games(bases, technique, setup, workers).0), technique));
    let (best, technique) = means.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{:+49.1}% over {technique}, the best other", percent(tempi, best));
}

fn conditions() {
    let bases = nine_patch_bases(1);
    let changes: [Change; 7] = [
        ("protoss", |setup| setup.race = Race::Protoss),
        ("protoss, calm", |setup| {
            (setup.race, setup.disturbances) = (Race::Protoss, <_>::default())
        }),
        ("zerg", |setup| setup.race = Race::Zerg),
        ("zerg, calm", |setup| (setup.race, setup.disturbances) = (Race::Zerg, <_>::default())),
        ("latency 2", |setup| setup.latency = 2),
        ("latency 6", |setup| setup.latency = 6),
        ("5% dropped", |setup| setup.disturbances.dropped_commands = 0.05),
    ];
    for (label, change) in changes {
        for workers in workers_asked(&[9, 18]) {
            row(label, &bases, &shifting(change), workers);
        }
    }
}

fn extremes() {
    let (bases, setup) = (nine_patch_bases(5), shifting(|_| ()));
    for workers in workers_asked(&[1, 2, 27, 36]) {
        print_best_rival(row("shifting", &bases, &setup, workers), &bases, &setup, workers);
    }
}

/// Every base meets every disturbance with each small number of workers, where one load lost
/// counts most, and with one of the larger numbers, taken in rotation.
fn disturbances() {
    let changes: [Change; 6] = [
        ("latency 5, told 2", |setup| {
            (setup.latency, setup.disturbances.reported_latency) = (5, Some(2))
        }),
        ("5% dropped", |setup| setup.disturbances.dropped_commands = 0.05),
        ("building", |setup| setup.disturbances.building = true),
        ("borrowed workers", |setup| setup.disturbances.borrowed_workers = true),
        ("depletion", |setup| setup.disturbances.depletion = true),
        ("wrong terrain", |setup| setup.disturbances.wrong_terrain = true),
    ];
    let bases = all_bases();
    for (turn, (label, change)) in changes.into_iter().enumerate() {
        let cases = bases.iter().enumerate().flat_map(|(index, base)| {
            let many = MANY[(index + turn) % MANY.len()];
            [1, 2, 4, many].map(|workers| (index, base, workers))
        });
        let game = |(index, base, workers): (usize, &Base, u32)| {
            let minerals = |technique| {
                play(base, technique, &shifting(change), workers, index as u32 + 1)
                    .ok()
                    .map(|outcome| outcome.minerals.into())
            };
            Some((
                percent(minerals(Technique::Tempi)?, minerals(Technique::Lock)?),
                base.name.clone(),
                workers,
            ))
        };
        let results: Vec<_> = Vec::from_iter(cases).into_par_iter().filter_map(game).collect();
        let gain = mean(&results.iter().map(|result| result.0).collect::<Vec<_>>());
        let (worst, base, workers) = results.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!(
            "{label:18} {} games: {gain:+5.1}% over lock, {} lose over 1%, worst {worst:+5.1}% ({base}, {workers} workers)",
            results.len(),
            results.iter().filter(|result| result.0 < -1.0).count(),
        );
    }
}

fn ingredients() {
    type Switch = fn(&mut Ingredients) -> &mut bool;
    let switches: [(&str, Switch); 6] = [
        ("no returns", |all| &mut all.returns),
        ("no timed clicks", |all| &mut all.timed_clicks),
        ("no detours", |all| &mut all.detours),
        ("no holds", |all| &mut all.holds),
        ("no patch choice", |all| &mut all.patch_choice),
        ("no timer pooling", |all| &mut all.timer_pooling),
    ];
    let bases = nine_patch_bases(3);
    [9, 18].into_iter().for_each(|workers| _ = row("all", &bases, &shifting(|_| ()), workers));
    for (label, switch) in switches {
        let setup = shifting(|setup| *switch(&mut setup.budget.ingredients) = false);
        [9, 18].into_iter().for_each(|workers| _ = row(label, &bases, &setup, workers));
    }
}

fn budgets() {
    let bases = nine_patch_bases(3);
    for work in [0, 30, 125, 500] {
        let setup = shifting(|setup| setup.budget.work_per_frame = work);
        [9, 18]
            .into_iter()
            .for_each(|workers| _ = row(&format!("budget {work}"), &bases, &setup, workers));
    }
}
