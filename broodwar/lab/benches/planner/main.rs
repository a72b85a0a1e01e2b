//! Every figure of the planner. Name sections to run only those, and races or numbers of workers to change
//! theirs:
//!
//!     cargo bench -p tempi-lab --bench planner -- cost gains 9 18
//!
//! To try a change, give `name=value` for any number in the planner's `tuning.rs`, and the word
//! `tuning`, which plays on the bases that are set aside for that. The section `fit` fits all those
//! numbers again, in 400 rounds or `rounds=N`, and runs only when it is named. All but `cost` and `grow` read the base layouts in
//! `../shared`.

mod account;
mod cost;
mod fit;
mod games;
mod limit;

use rayon::prelude::*;
use tempi_gather::Technique::{self, Lock, Tempi};
use tempi_gather::{Ingredients, Race};
use tempi_lab::{Setup, bundled_base};
use tempi_sim::Base;

use self::games::{
    Score, Trial, all_bases, arguments, bases_asked, mean, percent, races_asked, shifting,
    workers_asked,
};

type Change = (&'static str, fn(&mut Setup));

const MANY: [u32; 7] = [9, 12, 16, 18, 21, 24, 27];

fn main() {
    let sections: [(&str, fn()); 12] = [
        ("cost", cost::cost),
        ("grow", grow),
        ("gains", gains),
        ("account", account::account),
        ("limit", limit::limit),
        ("turns", turns),
        ("gas", gas),
        ("rivals", rivals),
        ("conditions", conditions),
        ("disturbances", disturbances),
        ("ingredients", ingredients),
        ("budgets", budgets),
    ];
    let is_asked = |name| arguments().any(|word| word == name);
    if is_asked("fit") {
        return fit::fit();
    }
    let runs_all = !sections.iter().any(|(name, _)| is_asked(name));
    for (name, section) in sections {
        if runs_all || is_asked(name) {
            println!("\n{name}");
            section();
        }
    }
}

/// Prints how the planner does against `lock`.
fn row(label: &str, bases: &[Base], setup: Setup, workers: u32) {
    let [lock, tempi] =
        [Lock, Tempi].map(|technique| Trial::new(technique, setup, workers).play_each(bases));
    let gains = tempi.iter().zip(&lock).map(|(tempi, lock)| percent(tempi.minerals, lock.minerals));
    let Score { minerals, statistics, .. } = mean(&tempi);
    println!(
        "{label:18} {workers:2} workers: {minerals:4.0} minerals, {:+5.1}% over lock, worst base {:+5.1}%, {:.2} commands a trip, {:.1}% predicted, {} work a frame",
        percent(minerals, mean(&lock).minerals),
        gains.fold(f64::MAX, f64::min),
        statistics.commands_per_trip().unwrap_or(0.0),
        100.0 * statistics.prediction_rate().unwrap_or(0.0),
        statistics.work / (u64::from(setup.frames) * bases.len() as u64),
    );
}

fn grow() {
    let bases = vec![bundled_base("astral_mineral_start1").unwrap(); 5];
    let mut setup = Setup::default();
    (setup.grow, setup.frames) = (true, 8000);
    for &technique in Technique::ALL {
        let scores = Trial::new(technique, setup, 18).play_each(&bases);
        println!("{technique:10} {:.0}", mean(&scores).minerals);
    }
}

fn gains() {
    let bases = bases_asked();
    for race in races_asked() {
        for workers in workers_asked(&[4, 9, 12, 16, 18, 21]) {
            row(race.name(), &bases, shifting(|setup| setup.race = race), workers);
        }
    }
}

/// Compare it with the Terran rows of `gains`.
fn turns() {
    let (bases, setup) =
        (bases_asked(), shifting(|setup| (setup.turn_size, setup.latency) = (2, 6)));
    workers_asked(&[4, 9, 16, 18])
        .into_iter()
        .for_each(|workers| row("turn 2, latency 6", &bases, setup, workers));
}

/// Gas against `builtin`, and the minerals of those beside it against `lock`. The races take turns.
fn gas() {
    let bases = Vec::from_iter(bases_asked().into_iter().filter(|base| !base.geysers.is_empty()));
    for (workers, on_gas) in workers_asked(&[0, 16])
        .into_iter()
        .flat_map(|workers| (0..=4).map(move |on_gas| (workers, on_gas)))
    {
        if workers + on_gas == 0 {
            continue;
        }
        let [builtin, lock, tempi] = [Technique::Builtin, Lock, Tempi].map(|technique| {
            let game = |(index, base): (usize, &Base)| {
                let setup = shifting(|setup| {
                    (setup.race, setup.gas_workers) = (Race::ALL[index % 3], on_gas)
                });
                Trial::new(technique, setup, workers).play(base, index as u32 + 1).unwrap()
            };
            bases.par_iter().enumerate().map(game).collect::<Vec<_>>()
        });
        print!("{on_gas} on gas, {workers:2} on minerals:");
        if on_gas > 0 {
            let gains =
                tempi.iter().zip(&builtin).map(|(tempi, builtin)| percent(tempi.gas, builtin.gas));
            let (gas, worst) = (mean(&tempi).gas, gains.fold(f64::MAX, f64::min));
            print!(
                " {gas:4.0} gas, {:+5.1}% over builtin, worst base {worst:+5.1}%;",
                percent(gas, mean(&builtin).gas)
            );
        }
        if workers > 0 {
            print!(
                " minerals {:+5.1}% over lock;",
                percent(mean(&tempi).minerals, mean(&lock).minerals)
            );
        }
        println!(
            " {:.1}% predicted",
            100.0 * mean(&tempi).statistics.prediction_rate().unwrap_or(0.0)
        );
    }
}

fn rivals() {
    let bases = Vec::from_iter(bases_asked().into_iter().step_by(3));
    for workers in workers_asked(&[1, 2, 9, 18, 24, 27, 36]) {
        let minerals = |technique| {
            mean(&Trial::new(technique, shifting(|_| ()), workers).play_each(&bases)).minerals
        };
        let rivals = Technique::ALL.iter().filter(|&&technique| technique != Tempi);
        let means = rivals.map(|&technique| (minerals(technique), technique));
        let (best, technique) = means.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let gain = percent(minerals(Tempi), best);
        println!("{workers:2} workers: {gain:+5.1}% over {technique}, the best other");
    }
}

fn conditions() {
    let bases = bases_asked();
    let changes: [Change; 4] = [
        ("calm", |setup| setup.disturbances = <_>::default()),
        ("latency 2", |setup| setup.latency = 2),
        ("latency 6", |setup| setup.latency = 6),
        ("5% dropped", |setup| setup.disturbances.dropped_commands = 0.05),
    ];
    for (label, change) in changes {
        for workers in workers_asked(&[9, 18]) {
            row(label, &bases, shifting(change), workers);
        }
    }
}

/// Every third base meets every disturbance with each small number of workers, where one load lost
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
    let bases = Vec::from_iter(all_bases().into_iter().step_by(3));
    for (turn, (label, change)) in changes.into_iter().enumerate() {
        let cases = bases.iter().enumerate().flat_map(|(index, base)| {
            let many = MANY[(index + turn) % MANY.len()];
            [1, 2, 4, many].map(|workers| (index, base, workers))
        });
        let game = |(index, base, workers): (usize, &Base, u32)| {
            let minerals = |technique| {
                let trial = Trial::new(technique, shifting(change), workers);
                trial.play(base, index as u32 + 1).ok().map(|score| score.minerals)
            };
            Some((percent(minerals(Tempi)?, minerals(Lock)?), base.name.clone(), workers))
        };
        let results: Vec<_> = Vec::from_iter(cases).into_par_iter().filter_map(game).collect();
        let gain = results.iter().map(|result| result.0).sum::<f64>() / results.len() as f64;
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
    let switches: [(&str, Switch); 7] = [
        ("no moves", |all| &mut all.moves),
        ("no returns", |all| &mut all.returns),
        ("no timed clicks", |all| &mut all.timed_clicks),
        ("no detours", |all| &mut all.detours),
        ("no holds", |all| &mut all.holds),
        ("no patch choice", |all| &mut all.patch_choice),
        ("no timer pooling", |all| &mut all.timer_pooling),
    ];
    let bases = Vec::from_iter(bases_asked().into_iter().step_by(2));
    [9, 18].into_iter().for_each(|workers| row("all", &bases, shifting(|_| ()), workers));
    for (label, switch) in switches {
        let setup = shifting(|setup| *switch(&mut setup.budget.ingredients) = false);
        [9, 18].into_iter().for_each(|workers| row(label, &bases, setup, workers));
    }
}

fn budgets() {
    let bases = Vec::from_iter(bases_asked().into_iter().step_by(2));
    for work in [0, 30, 125, 500] {
        let setup = shifting(|setup| setup.budget.work_per_frame = work);
        [9, 18]
            .into_iter()
            .for_each(|workers| row(&format!("budget {work}"), &bases, setup, workers));
    }
}
