//! The planner among all else that a bot has: gas, buildings, eggs and turns of several frames.

use tempi_gather::Technique::{Builtin, Lock, Tempi};
use tempi_gather::*;
use tempi_lab::{Game, Setup, play};

use crate::{python, setup};

fn short(change: impl FnOnce(&mut Setup)) -> Setup {
    setup(|setup| {
        (setup.frames, setup.disturbances.shifting_units) = (2500, true);
        change(setup);
    })
}

/// Plays `frames`, and shows the planner each observation as `edit` leaves it.
fn play_edited(
    game: &mut Game,
    planner: &mut Gatherer,
    frames: u32,
    edit: impl Fn(&mut Observation),
) {
    for _ in 0..frames {
        let mut seen = game.observation().clone();
        edit(&mut seen);
        game.advance(planner.step(&seen));
    }
}

#[test]
fn it_gathers_more_gas_than_the_game_with_few_workers_and_no_less_with_many() {
    for (on_gas, race, percent) in [
        (1, Race::Terran, 106),
        (2, Race::Protoss, 106),
        (3, Race::Zerg, 100),
        (4, Race::Terran, 100),
    ] {
        let setup = short(|setup| (setup.gas_workers, setup.race) = (on_gas, race));
        let [tempi, builtin] =
            [Tempi, Builtin].map(|it| play(&python(), it, &setup, 2, 1).unwrap());
        assert!(
            tempi.gas * 100 >= builtin.gas * percent,
            "{on_gas}: {} to {}",
            tempi.gas,
            builtin.gas
        );
        assert!(tempi.statistics.prediction_rate().unwrap() > 0.97, "{:?}", tempi.statistics);
    }
}

#[test]
fn a_worker_that_changes_between_gas_and_minerals_first_delivers_what_it_carries() {
    let mut game = Game::new(&python(), &short(|setup| setup.gas_workers = 1), 0, 1).unwrap();
    let mut planner = game.gatherer(Tempi);
    let worker = |game: &Game| game.observation().gas_workers[0].worker;
    while !worker(&game).carrying_gas {
        play_edited(&mut game, &mut planner, 1, |_| ());
    }
    while !worker(&game).carrying && game.frame() < 1000 {
        play_edited(&mut game, &mut planner, 1, |seen| {
            seen.workers.extend(seen.gas_workers.drain(..).map(|on_gas| on_gas.worker))
        });
    }
    assert_eq!((game.gas(), game.delivered()), (8, 0));
    play_edited(&mut game, &mut planner, 250, |_| ());
    assert!(game.gas() > 8 && game.delivered() == 8, "{} {}", game.gas(), game.delivered());
}

/// The bot staffs the refinery itself, and its queue stands in the way of a miner's patch.
#[test]
fn it_knows_that_a_worker_which_waits_for_gas_is_solid() {
    let [told, untold] = [true, false].map(|is_told| {
        let mut base = python();
        base.patches.truncate(1);
        base.patches[0].position = base.geysers[0].position + Point::new(-128, 16);
        let mut game = Game::new(&base, &short(|setup| setup.gas_workers = 5), 2, 1).unwrap();
        let (mut planner, mut bot) = (game.gatherer(Tempi), game.gatherer(Builtin));
        for _ in 0..2500 {
            let (mut seen, mut own) = (game.observation().clone(), game.observation().clone());
            own.workers.clear();
            let on_gas = seen.gas_workers.drain(..).map(|on_gas| on_gas.worker);
            seen.other_workers.extend(on_gas.filter(|_| is_told));
            game.advance(&[planner.step(&seen), bot.step(&own)].concat());
        }
        planner.statistics().fallbacks
    });
    assert!(3 * told < untold, "{told} fallbacks against {untold}");
}

#[test]
fn buildings_that_are_out_of_the_way_cost_nothing() {
    let [with, without] = [6, 0].map(|most| {
        let mut game = Game::new(&python(), &short(|_| ()), 9, 1).unwrap();
        let mut planner = game.gatherer(Tempi);
        play_edited(&mut game, &mut planner, 2500, |seen| {
            let Point { x, y } = seen.depot.position;
            for n in 0..(seen.frame as i32 / 350).min(most) {
                let bounds = Rect::new(x - 200, y + 20 * n, x - 150, y + 20 * n + 15);
                seen.obstacles.push(Obstacle::new(UnitId(500 + n), bounds));
            }
        });
        game.delivered()
    });
    assert!(with + 16 >= without, "{with} to {without}");
}

#[test]
fn a_drone_is_tracked_from_its_birth_and_through_eggs() {
    const ZERG_BIRTH: Order = Order(41);
    let mut game = Game::new(&python(), &short(|setup| setup.race = Race::Zerg), 1, 1).unwrap();
    let mut planner = game.gatherer(Tempi);
    play_edited(&mut game, &mut planner, 760, |seen| {
        seen.workers
            .iter_mut()
            .filter(|it| it.order == Order::PLAYER_GUARD)
            .for_each(|it| it.order = ZERG_BIRTH);
        let (Point { x, y }, id) = (seen.workers[0].position, 500 + seen.frame as i32);
        // An egg in its very way, and a new one on every frame.
        let egg = Obstacle::new(UnitId(id), Rect::new(x - 16, y - 16, x + 15, y + 15));
        seen.eggs.push(egg);
    });
    let statistics = planner.statistics();
    // The first leg counts, so there is one for each pick-up and each delivery.
    assert!(
        statistics.predictions_held >= 2 * statistics.trips && statistics.trips >= 4,
        "{statistics:?}"
    );
    assert_eq!(statistics.fallbacks, 0);
}

#[test]
fn with_turns_of_two_frames_it_keeps_most_of_its_gain() {
    let [quick, slow] = [(1, 3), (2, 6)].map(|timing| {
        let setup = short(|setup| (setup.turn_size, setup.latency) = timing);
        let [tempi, lock] = [Tempi, Lock].map(|it| play(&python(), it, &setup, 12, 1).unwrap());
        assert!(tempi.statistics.prediction_rate().unwrap() > 0.98, "{:?}", tempi.statistics);
        f64::from(tempi.minerals) / f64::from(lock.minerals) - 1.0
    });
    assert!(slow > 0.8 * quick, "{slow} against {quick}");
}
