use tempi_gather::Technique::*;
use tempi_gather::*;
use tempi_sim::Solid;

use crate::two_bases::*;

#[test]
fn workers_spread_to_a_new_base_and_that_pays() {
    for &technique in Technique::ALL {
        let mine = |spreads| {
            let mut game = Game::new(technique, 15);
            game.manager.set_spreading(spreads);
            game.play(200);
            game.expand();
            (game.play(if technique == Tempi { 1500 } else { 3000 }), game.crews())
        };
        let ((apart, [_, moved]), (together, crews)) = (mine(true), mine(false));
        assert_eq!(crews, [15, 0], "{technique}");
        assert!(
            (3..=7).contains(&moved) && apart > together,
            "{technique}: {moved}, {apart}, {together}"
        );
    }
}

#[test]
fn workers_stay_where_they_each_have_a_patch() {
    let mut game = Game::new(Lock, 6);
    game.expand();
    game.play(1500);
    assert_eq!(game.crews(), [6, 0]);
    let wanted: Vec<_> = game.manager.bases().iter().map(|base| base.workers_wanted).collect();
    assert!((6..=12).contains(&wanted[0]) && wanted[1] == wanted[0] + 6, "{wanted:?}");
}

#[test]
fn the_workers_of_a_lost_depot_find_patches_that_are_out_of_sight() {
    for &technique in Technique::ALL {
        let mut game = Game::new(technique, 4);
        game.depots_see = false;
        game.play(400);
        game.sim.remove_solid(game.main);
        game.play(50);
        assert_eq!((game.manager.bases(), game.manager.frame_when(10_000)), (vec![], None));
        let natural = game.expand();
        game.play(700);
        assert_eq!(game.crews(), [0, 4], "{technique}");
        assert!(game.play(400) >= 4 * 2 * 8, "{technique}");
        let base = game.manager.bases()[0];
        assert_eq!((base.depot.id, base.patches, base.workers), (unit(natural), 6, 4));
    }
}

#[test]
fn a_base_is_mined_to_the_last_mineral_and_then_left() {
    for &technique in Technique::ALL {
        let mut game = Game::new(technique, 5);
        game.manager.set_spreading(false);
        game.expand();
        for n in 0..6 {
            game.sim.set_amount(game.patches[n], 12 + 4 * n as u32);
        }
        game.play(1);
        assert_eq!(game.manager.bank_at(100_000), 132);
        game.play(1800);
        let bases = game.manager.bases();
        assert_eq!(
            (bases[0].patches, bases[0].workers_wanted, bases[1].workers),
            (0, 0, 5),
            "{technique}"
        );
        assert!(game.crews() == [0, 5] && game.sim.minerals() > 132, "{technique}");
    }
}

#[test]
fn dropped_commands_are_noticed_and_repeated() {
    for &technique in Technique::ALL {
        let mut game = Game::new(technique, 9);
        game.drop_every = Some(3);
        game.play(100);
        game.sim.remove_solid(game.main);
        game.expand();
        game.play(900);
        assert_eq!(game.crews(), [0, 9], "{technique}");
        assert!(game.sim.workers().all(|(_, worker)| !worker.order().is_idle()), "{technique}");
        let (noticed, dropped) = (game.manager.commands_dropped(), game.sent / 3);
        assert!(noticed > dropped / 3 && noticed <= dropped, "{technique}: {noticed} of {dropped}");
    }
    let mut game = Game::new(Timed, 12);
    game.play(1500);
    assert_eq!(game.manager.commands_dropped(), 0);
}

#[test]
fn a_worker_is_taken_for_a_building_in_the_mineral_line_and_given_back() {
    for technique in [Lock, Tempi] {
        let mut game = Game::new(technique, 8);
        game.play(300);
        let before = game.play(600);
        let spot = MAIN + Point::new(-112, 16);
        let builder = game.manager.cheapest_worker(spot).unwrap();
        assert!(!game.sim.worker(worker(builder)).unwrap().is_carrying());
        assert!(game.manager.release(builder) && !game.manager.release(builder));
        assert_ne!(game.manager.cheapest_worker(spot), Some(builder));
        game.taken.push(builder);
        game.sim.command(worker(builder), tempi_sim::Command::Move(MAIN + Point::new(200, 200)));
        game.sim.add_solid(Solid::obstacle(
            spot,
            Rect::new(spot.x - 16, spot.y - 16, spot.x + 16, spot.y + 16),
        ));
        game.play(200);
        assert_eq!(game.manager.base_of(builder), None);
        game.taken.clear();
        game.play(200);
        assert_eq!(game.manager.base_of(builder), Some(unit(game.main)));
        assert!(game.play(600) * 100 >= before * 85, "{technique}");
    }
}

#[test]
fn the_cheapest_worker_is_the_nearest_by_ground() {
    let mut game = Game::new(Lock, 0);
    game.sim.add_worker(Point::new(740, 100), Direction(0));
    let round_the_wall = game.sim.add_worker(Point::new(1150, 100), Direction(0));
    game.play(1);
    let cheapest = |spot| game.manager.cheapest_worker(spot).map(worker);
    assert_eq!(cheapest(Point::new(830, 100)), Some(round_the_wall));
    assert_eq!([cheapest(ISLAND), cheapest(Point::new(i32::MIN, 0))], [None, None]);
}

#[test]
fn the_two_forecasts_agree_with_each_other_and_with_the_game() {
    let mut game = Game::new(Lock, 12);
    game.play(2000);
    let (now, sum) = (game.sim.minerals(), game.manager.bank_at(3000));
    assert_eq!(game.manager.frame_when(now), Some(1999));
    assert!((2995..=3000).contains(&game.manager.frame_when(sum).unwrap()));
    assert_eq!(game.manager.frame_when(6 * 1500 + 1), None);
    game.play(1000);
    assert!(sum.abs_diff(game.sim.minerals()) * 50 <= sum, "{sum}, {}", game.sim.minerals());
}

#[test]
fn neither_the_order_of_units_nor_a_pause_nor_stray_units_change_anything() {
    let mut game = Game::new(Timed, 9);
    let mut other = Game::new(Timed, 9).manager;
    for _ in 0..600 {
        let mut shuffled = game.snapshot();
        shuffled.workers.reverse();
        shuffled.patches.reverse();
        shuffled
            .workers
            .extend([shuffled.workers[0], Worker::new(UnitId(7), Point::new(32_000, i32::MAX))]);
        let (count, sent) = (other.step(&shuffled).len() as u64, game.sent);
        assert_eq!(other.step(&shuffled), []);
        game.play(1);
        assert_eq!(game.sent - sent, count);
    }
}
