//! Totals against those measured on OpenBW. With `TEMPI_EVERY_ROW=1` nothing is sampled.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use tempi_gather::Technique;
use tempi_lab::Game;
use tempi_sim::Race;

use crate::{setup, shared, shared_bases};

#[derive(Debug, Deserialize)]
struct Run {
    base: String,
    race: Race,
    policy: String,
    workers: u32,
    seed: u32,
    minerals_1440: u32,
    minerals_3600: u32,
    minerals_7200: u32,
    commands: u64,
}

/// Every `step`th run of `policy`, each with our three totals and our count of commands.
fn replay(policy: &str, technique: Technique, step: usize) -> Vec<(Run, [u32; 3], u64)> {
    let step = if std::env::var_os("TEMPI_EVERY_ROW").is_some() { 1 } else { step };
    let bases = shared_bases();
    let runs =
        csv::Reader::from_path(shared("rates_by_seed.csv")).unwrap().into_deserialize::<Run>();
    let runs: Vec<Run> =
        runs.map(Result::unwrap).filter(|run| run.policy == policy).step_by(step).collect();
    assert!(runs.len() > 50);
    let play = |run: Run| {
        let base = bases.iter().find(|base| base.name == run.base).unwrap();
        let mut game =
            Game::new(base, &setup(|s| s.race = run.race), run.workers, run.seed).unwrap();
        let mut gatherer = game.gatherer(technique);
        let totals = [1440, 3600, 7200].map(|frame| {
            while game.frame() < frame {
                game.advance(gatherer.step(game.observation()));
            }
            game.delivered()
        });
        (run, totals, gatherer.statistics().commands)
    };
    runs.into_par_iter().map(play).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn builtin_lock_and_timed_are_exact() {
    let policies =
        [("builtin", Technique::Builtin), ("lock", Technique::Lock), ("timer", Technique::Timed)];
    for (policy, technique) in policies {
        let runs = replay(policy, technique, 23);
        let wrong: Vec<_> = (runs.iter())
            .filter(|(run, totals, commands)| {
                (*totals, *commands)
                    != ([run.minerals_1440, run.minerals_3600, run.minerals_7200], run.commands)
            })
            .collect();
        println!("{technique}: {} of {} runs identical", runs.len() - wrong.len(), runs.len());
        assert!(wrong.is_empty(), "{} differ, first {:#?}", wrong.len(), wrong[0]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn queue_mines_what_the_reference_queue_does() {
    let mut by_workers = BTreeMap::<_, (f64, f64)>::new();
    let mut by_row = BTreeMap::<_, (f64, f64)>::new();
    for (run, [.., ours], _) in replay("queue", Technique::Queue, 11) {
        let row = (run.base, run.race.name(), run.workers);
        for sums in [by_workers.entry(run.workers).or_default(), by_row.entry(row).or_default()] {
            *sums = (sums.0 + f64::from(ours), sums.1 + f64::from(run.minerals_7200));
        }
    }
    for (row, (ours, theirs)) in by_row.iter().filter(|(_, (ours, theirs))| ours / theirs < 0.99) {
        println!("{row:?}: {:.1}%, among {} rows", 100.0 * ours / theirs, by_row.len());
    }
    for (workers, (ours, theirs)) in &by_workers {
        println!("{workers} workers: {:.1}%", 100.0 * ours / theirs);
    }
    assert!(by_workers.values().all(|(ours, theirs)| ours / theirs >= 0.99));
}
