//! The planner, through the public interface alone.

use tempi_gather::Technique::{Lock, Tempi};
use tempi_gather::*;
use tempi_lab::{Game, Outcome, Setup, play};

use crate::{python, setup};

fn short(change: impl FnOnce(&mut Setup)) -> Setup {
    setup(|setup| {
        (setup.frames, setup.disturbances.shifting_units) = (2000, true);
        change(setup);
    })
}

/// The planner's game, and its gain over `lock` in percent.
fn against_lock(setup: &Setup, workers: u32) -> (Outcome, f64) {
    let [tempi, lock] =
        [Tempi, Lock].map(|technique| play(&python(), technique, setup, workers, 1).unwrap());
    let gain = 100.0 * (f64::from(tempi.minerals) / f64::from(lock.minerals) - 1.0);
    (tempi, gain)
}

#[test]
fn it_gains_a_tenth_with_few_commands_and_a_model_that_holds() {
    for workers in [4, 16] {
        let (Outcome { statistics, .. }, gain) = against_lock(&short(|_| ()), workers);
        assert!(gain > 11.0, "{workers} workers gain {gain}%");
        // Commands for trips that have not ended yet are counted too.
        assert!(
            statistics.commands <= statistics.trips * 7 / 2 + 4 * u64::from(workers),
            "{statistics:?}"
        );
        assert!(
            statistics.predictions > 100 && statistics.prediction_rate().unwrap() > 0.99,
            "{statistics:?}"
        );
    }
}

#[test]
fn a_game_repeats_exactly() {
    let setup = short(|setup| setup.frames = 700);
    assert_eq!(against_lock(&setup, 12), against_lock(&setup, 12));
}

#[test]
fn it_finds_the_true_latency_and_repeats_dropped_commands() {
    for (latency, told, dropped) in [(6, 2, 0.0), (2, 15, 0.0), (3, 3, 0.05)] {
        let setup = short(|setup| {
            (setup.latency, setup.disturbances.reported_latency) = (latency, Some(told));
            setup.disturbances.dropped_commands = dropped;
        });
        let (_, gain) = against_lock(&setup, 6);
        assert!(gain > 9.0, "latency {latency}, told {told}: {gain}%");
    }
}

#[test]
fn on_wrong_terrain_it_falls_back_and_says_so() {
    let (Outcome { statistics, .. }, gain) =
        against_lock(&short(|setup| setup.disturbances.wrong_terrain = true), 12);
    assert!(gain > -1.0, "{gain}%");
    assert!(
        statistics.fallbacks > 10 && statistics.prediction_rate().unwrap() < 0.95,
        "{statistics:?}"
    );
}

#[test]
fn it_corrects_wrong_terrain() {
    for seed in 1..=3 {
        // With no budget it cannot.
        let [without, with] = [0, Budget::default().work_per_frame].map(|work| {
            let setup = short(|setup| {
                (setup.disturbances.wrong_terrain, setup.budget.work_per_frame) = (true, work)
            });
            let mut game = Game::new(&python(), &setup, 6, seed).unwrap();
            let mut gatherer = game.gatherer(Tempi);
            let [early, late] = [2500, 1500].map(|frames| {
                (0..frames).for_each(|_| game.advance(gatherer.step(game.observation())));
                gatherer.statistics().fallbacks
            });
            late - early
        });
        assert!(2 * with < without, "seed {seed}: {with} fallbacks against {without}");
    }
}

#[test]
fn its_model_holds_in_an_engine_that_shows_no_velocity() {
    // A worker under a move command may bump into another, which no model foresees every time.
    let setup = short(|setup| setup.budget.ingredients.moves = false);
    let mut game = Game::new(&python(), &setup, 6, 1).unwrap();
    let mut gatherer = game.gatherer(Tempi);
    for _ in 0..1000 {
        let mut seen = game.observation().clone();
        seen.workers.iter_mut().for_each(|worker| worker.set_velocity(0.0, 0.0));
        game.advance(gatherer.step(&seen));
    }
    assert_eq!(gatherer.statistics().prediction_rate(), Some(1.0));
}

#[test]
fn it_keeps_a_gain_while_the_base_changes() {
    let setup = short(|setup| {
        let changes = &mut setup.disturbances;
        (changes.building, changes.borrowed_workers, changes.depletion) = (true, true, true);
    });
    let (_, gain) = against_lock(&setup, 8);
    assert!(gain > 5.0, "{gain}%");
}

#[test]
fn a_smaller_budget_is_kept_to_and_costs_gradually() {
    let [none, little, default] = [0, 60, Budget::default().work_per_frame].map(|work| {
        let (outcome, gain) = against_lock(&short(|setup| setup.budget.work_per_frame = work), 9);
        // The last piece of thinking may overdraw the budget.
        assert!(outcome.statistics.work <= u64::from(work) * (2000 + 100));
        gain
    });
    assert!(-1.0 < none && none < little && little < default, "{none} {little} {default}");
}

#[test]
fn commands_are_capped_and_spaced() {
    let mut game =
        Game::new(&python(), &short(|setup| setup.budget.commands_per_frame = 2), 18, 1).unwrap();
    let mut gatherer = game.gatherer(Tempi);
    let mut next_allowed = std::collections::BTreeMap::new();
    while game.frame() < 800 {
        let commands = gatherer.step(game.observation());
        assert!(commands.len() <= 2);
        for command in commands {
            // Only a command that turns a carrier, at its pick-up or in a swerve, is followed sooner.
            let worker =
                game.observation().workers.iter().find(|it| it.id == command.worker).unwrap();
            let swerves = worker.has_cargo() && command.action != Action::ReturnCargo;
            let spacing = if worker.order == Order::MINING_MINERALS || swerves { 2 } else { 4 };
            let allowed = next_allowed.insert(command.worker, game.frame() + spacing);
            assert!(allowed <= Some(game.frame()), "frame {}", game.frame());
            // BWAPI would refuse it.
            assert!(command.action != Action::ReturnCargo || worker.has_cargo());
        }
        game.advance(commands);
    }
    assert!(game.delivered() > 500);
}

#[test]
fn it_takes_over_workers_in_mid_stride() {
    let mut game = Game::new(&python(), &short(|_| ()), 9, 1).unwrap();
    let mut lock = game.gatherer(Lock);
    (0..523).for_each(|_| game.advance(lock.step(game.observation())));
    let (mut planned, before) = (game.clone(), game.delivered());
    let mut tempi = planned.gatherer(Tempi);
    for _ in 0..1500 {
        game.advance(lock.step(game.observation()));
        planned.advance(tempi.step(planned.observation()));
    }
    assert!(f64::from(planned.delivered() - before) > 1.08 * f64::from(game.delivered() - before));
    assert!(tempi.statistics().prediction_rate().unwrap() > 0.85, "{:?}", tempi.statistics());
}

#[test]
fn it_mines_a_base_out_and_then_falls_silent() {
    let mut base = python();
    base.patches.iter_mut().zip(1..).for_each(|(patch, n)| patch.amount = 7 * n);
    let mut game = Game::new(&base, &Setup::default(), 12, 1).unwrap();
    let mut gatherer = game.gatherer(Tempi);
    (0..1500).for_each(|_| game.advance(gatherer.step(game.observation())));
    assert_eq!(game.delivered(), 7 * 45);
    let before = gatherer.statistics();
    (0..500).for_each(|_| game.advance(gatherer.step(game.observation())));
    assert_eq!(gatherer.statistics(), before);
}

/// A host may get anything wrong. The planner must neither panic nor stay confused afterwards.
#[test]
fn it_recovers_from_nonsense_observations() {
    let faults: [fn(&mut Observation); 12] = [
        |seen| seen.frame = u32::MAX,
        |seen| seen.frame = 0,
        |seen| seen.latency = u32::MAX,
        |seen| seen.latency = 0,
        |seen| seen.patches.clear(),
        |seen| seen.workers.clear(),
        |seen| seen.workers.reverse(),
        |seen| seen.patches[0].position = Point::new(i32::MAX, i32::MIN),
        |seen| seen.depot.position = Point::new(-1, i32::MAX),
        |seen| seen.obstacles.push(Obstacle::new(UnitId(77), Rect::new(i32::MAX, 0, i32::MIN, 9))),
        |seen| {
            seen.workers.iter_mut().for_each(|worker| {
                (worker.position, worker.mining_timer) = (Point::new(i32::MIN, 5), 255)
            })
        },
        |seen| {
            seen.workers.iter_mut().for_each(|worker| {
                (worker.order, worker.order_target) = (Order::MINING_MINERALS, Some(seen.depot.id))
            })
        },
    ];
    let mut game = Game::new(&python(), &short(|_| ()), 6, 1).unwrap();
    let mut gatherer = game.gatherer(Tempi);
    for fault in faults {
        for frame in 0..70 {
            let mut seen = game.observation().clone();
            if frame >= 67 {
                fault(&mut seen);
            }
            game.advance(gatherer.step(&seen));
        }
    }
    (0..300).for_each(|_| game.advance(gatherer.step(game.observation())));
    let before = game.delivered();
    (0..1000).for_each(|_| game.advance(gatherer.step(game.observation())));
    assert!(game.delivered() - before >= 8 * 6 * 1000 / 165, "{}", game.delivered() - before);
}

/// BWAPI would refuse it. A worker is between orders on the frame on which a command lands.
#[test]
fn no_command_goes_to_a_worker_between_orders() {
    for (latency, workers, is_terrain_wrong) in [(3, 6, false), (4, 14, false), (6, 14, true)] {
        let setup = short(|setup| {
            (setup.latency, setup.disturbances.wrong_terrain) = (latency, is_terrain_wrong)
        });
        let mut game = Game::new(&python(), &setup, workers, 1).unwrap();
        let mut gatherer = game.gatherer(Tempi);
        while game.frame() < 1200 {
            let commands = gatherer.step(game.observation());
            let busy = game.observation().workers.iter().filter(|worker| {
                [Order::RESET_COLLISION, Order::LEAVE_PATCH, Order::LEAVE_QUEUE]
                    .contains(&worker.order)
            });
            for worker in busy {
                assert!(commands.iter().all(|command| command.worker != worker.id));
            }
            game.advance(commands);
        }
        assert!(gatherer.statistics().commands > 5 * u64::from(workers));
    }
}
