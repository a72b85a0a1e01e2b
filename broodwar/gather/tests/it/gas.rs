//! Staffing refineries, and workers that come with gas.

use tempi_gather::GasWorkers::*;
use tempi_gather::Technique::*;
use tempi_gather::*;
use tempi_sim::{Command as Order, SolidId};

use crate::two_bases::*;

/// Pixels from the depot to a geyser as maps place it, and to one that is badly placed.
const NEAR: i32 = 160;
const FAR: i32 = 240;

fn with_refinery(technique: Technique, workers: i32) -> (Game, SolidId) {
    let mut game = Game::new(technique, workers);
    let refinery = game.refinery(NEAR, 5000);
    (game, refinery)
}

#[test]
fn gas_is_off_until_it_is_turned_on_and_then_follows_the_number_asked_for() {
    for &technique in Technique::ALL {
        let (mut game, refinery) = with_refinery(technique, 10);
        game.play(300);
        assert_eq!((game.sim.gas(), game.with_job(Job::Gas)), (0, vec![]));
        game.manager.set_gas_workers(Exactly(3));
        game.play(300);
        let (crew, before) = (game.with_job(Job::Gas), game.sim.gas());
        game.play(600);
        assert!(game.sim.gas() - before >= 112, "{technique}: {}", game.sim.gas() - before);
        assert_eq!((crew.len(), &crew), (3, &game.with_job(Job::Gas)), "{technique}");
        let (base, status) = (game.manager.bases()[0], game.manager.refineries()[0]);
        assert_eq!((base.workers, base.gas_workers, status.workers, status.quota), (7, 3, 3, 3));

        game.manager.set_refinery_workers(unit(refinery), Some(Exactly(0))).unwrap();
        game.play(300);
        assert_eq!(game.sim.gas(), 5000 - game.sim.amount(refinery), "{technique} lost gas");
        let mut mining = crew;
        for _ in 0..400 {
            game.play(1);
            mining.retain(|&id| !game.real(id).is_carrying());
        }
        assert_eq!(mining, [], "{technique}");
    }
}

#[test]
fn no_load_of_minerals_is_thrown_away_on_the_way_to_gas() {
    let (mut game, _) = with_refinery(Lock, 9);
    for round in 0..8 {
        game.manager.set_gas_workers(Exactly(3 * (round % 2)));
        game.play(333);
    }
    let mined: u32 = game.patches.iter().map(|&patch| 1500 - game.sim.amount(patch)).sum();
    let carried = game.sim.workers().filter(|(_, worker)| worker.is_carrying()).count() as u32;
    assert_eq!(mined, game.sim.minerals() + 8 * carried);
}

#[test]
fn a_badly_placed_geyser_gets_a_fourth_worker_and_half_of_all_stay_on_minerals() {
    let staff = |pixels, workers| {
        let mut game = Game::new(Lock, workers);
        game.refinery(pixels, 5000);
        game.manager.set_gas_workers(AsManyAsPay);
        game.play(400);
        game.with_job(Job::Gas).len()
    };
    assert_eq!([staff(NEAR, 12), staff(FAR, 12), staff(NEAR, 4)], [3, 4, 2]);
}

#[test]
fn a_depleted_geyser_keeps_only_spare_workers_unless_it_has_a_number_of_its_own() {
    let staff = |workers, own| {
        let mut game = Game::new(Lock, workers);
        let refinery = game.refinery(NEAR, 60);
        game.manager.set_gas_workers(Exactly(3));
        game.manager.set_refinery_workers(unit(refinery), own).unwrap();
        game.play(900);
        assert_eq!(game.sim.amount(refinery), 0);
        game.with_job(Job::Gas).len()
    };
    assert_eq!([staff(9, None), staff(24, None), staff(9, Some(Exactly(2)))], [0, 3, 2]);
}

#[test]
fn a_lost_worker_is_replaced_and_the_crew_of_a_lost_refinery_mines() {
    for technique in [Lock, Tempi] {
        let (mut game, refinery) = with_refinery(technique, 8);
        game.manager.set_gas_workers(Exactly(3));
        game.play(400);
        let lost = game.with_job(Job::Gas).into_iter().find(|&id| !game.real(id).is_inside());
        game.sim.remove_worker(worker(lost.unwrap()));
        game.play_until(150, |game| game.with_job(Job::Gas).len() == 3);
        game.play_until(100, |game| game.sim.workers().any(|(_, worker)| worker.is_inside()));
        game.sim.destroy_refinery(refinery);
        game.play(250);
        assert_eq!(game.with_job(Job::Minerals).len(), 7, "{technique}");
        assert!(game.sim.workers().all(|(_, worker)| !worker.order().is_idle()), "{technique}");
    }
}

/// The harness fails if a worker is commanded while it is inside.
#[test]
fn a_worker_that_is_handed_over_at_any_point_of_a_gas_trip_delivers_first() {
    for technique in [Builtin, Lock, Queue, Tempi] {
        for handover in (150..270).step_by(13) {
            let (mut game, refinery) = with_refinery(technique, 1);
            let id = game.snapshot().workers[0].id;
            game.taken.push(id);
            game.sim.command(worker(id), Order::Gather(refinery));
            game.play(handover);
            game.taken.clear();
            assert!(game.play(500) > 0, "{technique}, {handover}");
            assert_eq!(game.sim.gas(), 5000 - game.sim.amount(refinery), "{technique}, {handover}");
        }
    }
}

#[test]
fn an_idle_worker_with_gas_in_hand_delivers_it() {
    let (mut game, refinery) = with_refinery(Tempi, 1);
    let id = game.snapshot().workers[0].id;
    game.taken.push(id);
    game.sim.command(worker(id), Order::Gather(refinery));
    game.play_until(300, |game| game.real(id).is_carrying_gas());
    game.sim.command(worker(id), Order::Stop);
    game.play(60);
    game.taken.clear();
    assert_eq!((game.sim.gas(), game.play(400) > 0, game.sim.gas()), (0, true, 8));
}

#[test]
fn workers_that_are_handed_over_on_gas_stay_on_it() {
    let (mut game, refinery) = with_refinery(Lock, 8);
    game.taken = game.snapshot().workers[5..].iter().map(|worker| worker.id).collect();
    game.taken
        .clone()
        .into_iter()
        .for_each(|id| game.sim.command(worker(id), Order::Gather(refinery)));
    game.play(400);
    let crew = std::mem::take(&mut game.taken);
    game.manager.set_gas_workers(Exactly(3));
    game.play(200);
    assert_eq!(game.with_job(Job::Gas), crew);
}

#[test]
fn a_refinery_that_is_walled_off_does_not_drain_the_mineral_line() {
    let mut game = Game::new(Lock, 10);
    game.refinery(FAR, 5000);
    for (left, top, right) in [(260, 150, 510), (260, 0, 290), (480, 0, 510)] {
        game.wall(Rect::new(left, top, right, 180));
    }
    game.manager.set_gas_workers(Exactly(2));
    game.play(2000);
    let stuck = game.manager.workers().iter().filter(|status| status.is_stuck).count();
    assert!(stuck >= 2 && game.manager.bases()[0].workers >= 7, "{:?}", game.manager.workers());
}
