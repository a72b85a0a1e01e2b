//! What a bot tells the manager, and what it is told of workers in trouble.

use tempi_gather::Technique::*;
use tempi_gather::*;
use tempi_sim::{Command as Order, Solid};

use crate::two_bases::*;

fn ids(game: &Game) -> Vec<UnitId> {
    game.snapshot().workers.iter().map(|worker| worker.id).collect()
}

#[test]
fn a_closed_base_is_left_at_once_with_all_cargo_and_taken_up_again() {
    for (technique, spreads) in [(Lock, false), (Lock, true), (Tempi, false)] {
        let mut game = Game::new(technique, 10);
        game.manager.set_spreading(spreads);
        game.refinery(160, 5000);
        game.manager.set_gas_workers(GasWorkers::Exactly(2));
        game.play(400);
        let natural = game.expand();
        game.manager.close_base(unit(game.main)).unwrap();
        game.play(150);
        let nearest = game.sim.workers().map(|(_, it)| it.position().distance(MAIN)).min();
        assert!(nearest > Some(96), "{technique}: one is still at the depot, {nearest:?}");
        game.play(500);
        let bases = game.manager.bases();
        assert_eq!((game.crews(), bases[0].is_closed, bases[0].workers_wanted), ([0, 10], true, 0));
        assert_eq!((bases[1].depot.id, bases[1].workers), (unit(natural), 10));

        game.manager.reopen_base(unit(game.main)).unwrap();
        game.play(1200);
        let [back, _] = game.crews();
        assert!(if spreads { (2..10).contains(&back) } else { back == 10 }, "{technique}: {back}");
        assert_eq!(game.with_job(Job::Gas).len(), 2);
    }
}

#[test]
fn with_every_base_closed_the_workers_are_idle_and_get_no_commands() {
    let mut game = Game::new(Tempi, 6);
    game.play(300);
    game.manager.close_base(unit(game.main)).unwrap();
    let sent = game.sent;
    game.play(200);
    assert_eq!((game.with_job(Job::Idle).len(), game.sent), (6, sent));
    assert_eq!(game.manager.income_rate(), IncomeRate::default());
}

#[test]
fn pinned_workers_go_to_their_base_and_stay_there() {
    let mut game = Game::new(Lock, 16);
    let natural = unit(game.expand());
    let all = ids(&game);
    for &id in &all[1..] {
        game.manager.pin(id, Some(unit(game.main))).unwrap();
    }
    game.manager.pin(all[0], Some(natural)).unwrap();
    game.play(900);
    let first = game.manager.worker(all[0]).unwrap();
    assert_eq!((game.crews(), first.base, first.is_pinned), ([15, 1], Some(natural), true));
    assert!(
        first.has_arrived && game.patches[6..].iter().any(|&it| first.target == Some(unit(it)))
    );
    all.iter().for_each(|&id| game.manager.pin(id, None).unwrap());
    game.play(900);
    assert!(game.crews()[1] >= 3);
}

#[test]
fn an_id_of_the_wrong_kind_and_a_spot_off_the_map_are_refused() {
    let mut game = Game::new(Lock, 1);
    game.play(1);
    let (worker, depot, patch) = (ids(&game)[0], unit(game.main), unit(game.patches[0]));
    let manager = &mut game.manager;
    let message = manager.close_base(worker).unwrap_err().to_string();
    assert_eq!(message, "unit 1000 is a worker, not a depot");
    assert!(manager.pin(depot, None).is_err() && manager.pin(worker, Some(patch)).is_err());
    assert!(manager.set_patch_use(depot, PatchUse::Clear).is_err());
    assert!(manager.set_refinery_workers(patch, None).is_err());
    let off = Point::new(-1, 5);
    assert_eq!(manager.walk(worker, off), Err(ManagerError::OffTheMap(off)));
    assert!(!manager.worker(worker).unwrap().is_pinned);
}

#[test]
fn far_patches_are_mined_only_on_request_and_only_while_every_base_is_dry() {
    let mut game = Game::new(Tempi, 4);
    (0..6).for_each(|n| game.sim.set_amount(game.patches[n], 16));
    game.play(900);
    assert_eq!((game.sim.minerals(), game.with_job(Job::Idle).len()), (96, 4));
    game.manager.set_far_mining(true);
    game.manager.set_patch_use(unit(game.patches[10]), PatchUse::Avoid).unwrap();
    game.play(10);
    let foreseen = game.manager.forecast(&[]).income_by(game.sim.frame() + 2500).minerals;
    let mined = game.play(2500);
    assert!(mined >= 4 * 3 * 8 && mined.abs_diff(foreseen) <= 32, "{mined}, {foreseen}");
    assert_eq!((game.with_job(Job::FarMining).len(), game.sim.amount(game.patches[10])), (4, 1500));
    game.expand();
    game.play(700);
    assert_eq!((game.with_job(Job::Minerals).len(), game.crews()), (4, [0, 4]));
}

#[test]
fn a_stack_of_blocking_patches_is_cleared_by_one_worker_that_then_mines_again() {
    let mut game = Game::new(Lock, 5);
    let spot = Point::new(640, 900);
    let stack = [0, 8].map(|amount| game.sim.add_solid(Solid::patch(spot, amount)));
    game.patches.extend(stack);
    game.play(300);
    let blocking = game.manager.blocking_patches();
    assert_eq!(blocking.iter().map(|patch| patch.id).collect::<Vec<_>>(), stack.map(unit));
    blocking.iter().for_each(|it| game.manager.set_patch_use(it.id, PatchUse::Clear).unwrap());
    game.play_until(1200, |game| {
        assert!(game.with_job(Job::Clearing).len() <= 1);
        stack.iter().all(|&patch| game.sim.solid(patch).is_none())
    });
    game.play(400);
    assert_eq!((game.manager.blocking_patches(), game.with_job(Job::Minerals).len()), (vec![], 5));
    assert!(game.manager.workers().iter().all(|status| status.has_arrived));
}

#[test]
fn a_worker_is_walked_through_a_wall_of_units_by_a_click_on_a_patch() {
    let frames_to_pass = |clicks: bool| {
        let mut game = Game::new(Lock, 0);
        // They stand shoulder to shoulder from the end of the wall far down the map.
        (0..40).for_each(|n| _ = game.sim.add_worker(Point::new(784, 492 + 23 * n), Direction(0)));
        game.sim.add_worker(Point::new(900, 540), Direction(0));
        game.taken = ids(&game);
        let (id, spot) = (game.taken[40], Point::new(640, 500));
        if clicks {
            game.taken.pop();
            game.manager.walk(id, spot).unwrap();
        } else {
            game.sim.command(worker(id), Order::Move(spot));
        }
        let passed = (0..150).find(|_| {
            game.play(1);
            game.real(id).position().distance(spot) <= 24
        });
        if clicks {
            game.play(100);
            let status = game.manager.worker(id).unwrap();
            assert!(status.job == Job::Walking && status.has_arrived, "{status:?}");
            assert!(game.real(id).position().distance(spot) <= 32);
            game.manager.end_walk(id);
            assert!(game.play(400) > 0);
        }
        passed
    };
    assert!(frames_to_pass(true).is_some() && frames_to_pass(false).is_none());
}

#[test]
fn a_worker_that_is_walled_in_is_reported_and_works_again_once_it_is_free() {
    for technique in [Lock, Tempi] {
        let mut game = Game::new(technique, 3);
        game.sim.add_worker(Point::new(600, 700), Direction(0));
        let sides = [
            (500, 600, 700, 630),
            (500, 770, 700, 800),
            (500, 631, 530, 769),
            (670, 631, 700, 769),
        ];
        let walls =
            sides.map(|(left, top, right, bottom)| game.wall(Rect::new(left, top, right, bottom)));
        let id = ids(&game)[3];
        let stuck = |game: &Game| -> Vec<UnitId> {
            game.manager.workers().iter().filter(|it| it.is_stuck).map(|it| it.worker.id).collect()
        };
        game.play_until(500, |game| !stuck(game).is_empty());
        game.play(600);
        assert_eq!((stuck(&game), game.manager.bases()[0].workers), (vec![id], 3), "{technique}");
        assert_ne!(game.manager.cheapest_worker(Point::new(600, 560)), Some(id));
        game.sim.remove_solid(walls[0]);
        game.play_until(400, |game| game.real(id).is_carrying());
        assert_eq!(stuck(&game), []);
    }
}

#[test]
fn a_worker_on_an_island_is_reported_and_a_crowd_at_work_never_is() {
    for &technique in Technique::ALL {
        let mut game = Game::new(technique, 24);
        game.sim.add_worker(ISLAND, Direction(0));
        for _ in 0..100 {
            game.play(10);
            let stuck = game.manager.workers().into_iter().filter(|status| status.is_stuck);
            assert_eq!(Vec::from_iter(stuck.map(|it| it.worker.position)), [ISLAND], "{technique}");
        }
    }
}

#[test]
fn no_worker_is_sent_to_a_base_that_buildings_wall_off() {
    let mut game = Game::new(Lock, 18);
    game.play(100);
    let walls = [480, 880, 1280, 1680].map(|top| game.wall(Rect::new(768, top, 799, top + 399)));
    game.expand();
    game.play(800);
    assert_eq!(game.manager.bases()[0].workers, 18);
    game.sim.remove_solid(walls[0]);
    game.play(800);
    assert!(game.crews()[1] >= 3);
}

#[test]
fn a_refused_command_is_counted_and_not_taken_for_a_dropped_one() {
    for technique in [Lock, Tempi] {
        let mut game = Game::new(technique, 9);
        (game.drop_every, game.reports_drops) = (Some(3), true);
        assert!(game.play(900) >= 9 * 3 * 8);
        let manager = &mut game.manager;
        assert_eq!((manager.commands_refused(), manager.commands_dropped()), (game.sent / 3, 0));
        assert!(!manager.command_refused(UnitId(5)));
    }
}

#[test]
fn the_turn_size_is_read_from_the_latency() {
    let mut game = Game::new(Tempi, 9);
    game.sim.set_latency(6);
    game.sim.set_turn_size(2);
    game.play(900);
    assert_eq!((game.manager.turn_size(), game.manager.commands_dropped()), (2, 0));
    assert!(game.manager.statistics().prediction_rate() > Some(0.9));
}

/// `Game::play` checks that on every frame. Here the planner and the manager both have cause to.
#[test]
fn a_worker_gets_at_most_one_command_a_frame() {
    let mut game = Game::new(Tempi, 12);
    game.refinery(160, 5000);
    game.expand();
    (game.drop_every, game.reports_drops) = (Some(7), true);
    for round in 0..12 {
        let worker = ids(&game)[round];
        game.manager.set_gas_workers(GasWorkers::Exactly(round as u32 % 4));
        match round % 4 {
            0 => game.manager.walk(worker, Point::new(400, 700)).unwrap(),
            1 => game.manager.close_base(unit(game.main)).unwrap(),
            2 => game.manager.reopen_base(unit(game.main)).unwrap(),
            _ => game.manager.pin(worker, Some(unit(game.main))).unwrap(),
        }
        game.play(170);
    }
    assert!(game.sent > 150, "{}", game.sent);
}
