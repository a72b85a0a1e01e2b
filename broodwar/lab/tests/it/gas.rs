//! Games with gas workers, and with turns of several frames.

use tempi_gather::Technique::*;
use tempi_gather::{Action, Command, GasWorker, Observation, Order};
use tempi_lab::{Game, Setup, play};

use crate::{PUBLISHED, python, setup};

/// The totals are those of OpenBW.
#[test]
fn every_published_technique_gathers_gas_as_the_game_does() {
    for (gas_workers, gas) in [(1, 552), (2, 1104), (3, 1512)] {
        for technique in PUBLISHED {
            let setup = setup(|setup| setup.gas_workers = gas_workers);
            let outcome = play(&python(), technique, &setup, 0, 1).unwrap();
            let commands = outcome.statistics.commands;
            assert_eq!((outcome.minerals, outcome.gas, commands), (0, gas, gas_workers.into()));
        }
    }
}

#[test]
fn gas_workers_come_after_the_miners_and_survive_every_disturbance() {
    let setup = setup(|setup| {
        (setup.gas_workers, setup.frames, setup.grow) = (3, 3600, true);
        let all = &mut setup.disturbances;
        (all.building, all.borrowed_workers, all.dropped_commands) = (true, true, 0.3);
    });
    let game = Game::new(&python(), &setup, 12, 1).unwrap();
    let places = game.observation().all_workers().map(|worker| worker.position);
    assert!(places.eq(python().worker_positions(setup.race)[..7].iter().copied()));
    let outcome = play(&python(), Lock, &setup, 12, 1).unwrap();
    assert!(outcome.gas >= 700 && outcome.minerals >= 900, "{outcome:?}");
}

#[test]
fn a_worker_that_changes_its_job_delivers_what_it_carries() {
    let mut game = Game::new(&python(), &setup(|setup| setup.gas_workers = 1), 1, 1).unwrap();
    let mut gatherer = game.gatherer(Lock);
    let swapped = |seen: &Observation| {
        let (mut seen, on_gas) = (seen.clone(), seen.gas_workers[0]);
        let miner = std::mem::replace(&mut seen.workers[0], on_gas.worker);
        seen.gas_workers[0] = GasWorker::new(miner, on_gas.refinery);
        seen
    };
    while !game.observation().all_workers().all(|worker| worker.has_cargo()) {
        game.advance(gatherer.step(game.observation()));
    }
    // Both are stopped, so that neither delivers by itself.
    let stop = game.observation().all_workers().map(|worker| Command::new(worker.id, Action::Stop));
    game.advance(&stop.collect::<Vec<_>>());
    (0..30).for_each(|_| game.advance(&[]));
    assert!(game.observation().all_workers().all(|worker| worker.has_cargo()));
    let before = (game.delivered(), game.gas());
    (0..100).for_each(|_| game.advance(gatherer.step(&swapped(game.observation()))));
    assert_eq!((game.delivered(), game.gas()), (before.0 + 8, before.1 + 8));
    (0..400).for_each(|_| game.advance(gatherer.step(&swapped(game.observation()))));
    let seen = game.observation();
    assert!(game.gas() >= before.1 + 24 && game.delivered() >= before.0 + 24);
    assert_ne!(seen.gas_workers[0].worker.order, Order::HARVEST_GAS);
}

#[test]
fn the_remaining_latency_counts_down_within_a_turn() {
    let setup = setup(|setup| (setup.latency, setup.turn_size) = (6, 2));
    let mut game = Game::new(&python(), &setup, 1, 1).unwrap();
    let latencies = [(); 4].map(|()| (game.observation().latency, game.advance(&[])).0);
    assert_eq!(latencies, [6, 5, 6, 5]);
}

#[test]
fn what_cannot_be_played_is_named() {
    let message = |base, setup: Setup, workers| {
        Game::new(&base, &setup, workers, 1).err().unwrap().to_string()
    };
    let mut dry = python();
    dry.geysers.clear();
    assert!(message(dry, setup(|setup| setup.gas_workers = 1), 9).contains("no geyser"));
    assert!(message(python(), Setup::default(), 0).starts_with("workers must be from 1"));
    assert!(
        message(python(), setup(|setup| setup.turn_size = 4), 9)
            .starts_with("turn size must be from 1 to 3")
    );
}
