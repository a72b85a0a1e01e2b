//! What no recording covers: units that come and go, and workers in each other's way.

use tempi_sim::{
    Command, Order, Point, Race, Rect, Simulation, Solid, SolidId, WorkerId, worker_box,
};

use crate::{python, send_to_nearest};

fn mining(workers: usize) -> Simulation {
    let mut game = Simulation::from_base(&python(), Race::Terran, workers, 1).unwrap();
    send_to_nearest(&mut game, &python(), 9);
    game
}

/// Plays some frames, and returns what was delivered in them.
fn play(game: &mut Simulation, frames: u32) -> u32 {
    let before = game.minerals();
    (0..frames).for_each(|_| game.step());
    game.minerals() - before
}

#[test]
fn a_copy_goes_its_own_way() {
    let mut game = mining(18);
    play(&mut game, 500);
    let (mut same, mut poorer) = (game.clone(), game.clone());
    (0..5).for_each(|patch| assert!(poorer.remove_solid(SolidId(patch))));
    assert!(play(&mut poorer, 1000) < play(&mut game, 1000));
    play(&mut same, 1000);
    assert!(same.workers().eq(game.workers()));
}

#[test]
fn far_units_shift_the_timers_of_the_next_reset() {
    let timer = |made: usize, lost: usize| {
        let mut game = Simulation::from_base(&python(), Race::Zerg, 1, 1).unwrap();
        (0..made).for_each(|_| game.add_far_unit());
        (0..lost).for_each(|_| assert!(game.remove_far_unit()));
        let frames = game.next_reset();
        play(&mut game, frames);
        game.worker(WorkerId(0)).unwrap().order_timer()
    };
    assert_eq!([timer(0, 0), timer(3, 0), timer(3, 1), timer(8, 0)], [0, 3, 2, 0]);
}

#[test]
fn a_command_lands_after_the_latency() {
    for latency in 2..=6 {
        let mut game = Simulation::from_base(&python(), Race::Protoss, 1, 1).unwrap();
        game.set_latency(latency);
        game.command(WorkerId(0), Command::Gather(SolidId(0)));
        while game.worker(WorkerId(0)).unwrap().order().is_idle() {
            game.step();
        }
        assert_eq!(game.frame(), latency);
    }
}

#[test]
fn a_removed_miner_hands_its_patch_to_the_next_in_line() {
    let mut game = mining(27);
    play(&mut game, 600);
    let with_order = |game: &Simulation, order, patch: Option<SolidId>| {
        let found = game.workers().find(|(_, worker)| {
            worker.order() == order && patch.is_none_or(|_| worker.target() == patch)
        });
        found.map(|(id, worker)| (id, worker.target())).unwrap()
    };
    let (_, patch) = with_order(&game, Order::WaitForMinerals, None);
    let (miner, _) = with_order(&game, Order::MiningMinerals, patch);
    assert!(game.remove_worker(miner) && !game.remove_worker(miner));
    assert_ne!(with_order(&game, Order::MiningMinerals, patch).0, miner);
}

#[test]
fn workers_walk_out_from_under_a_building_and_round_it() {
    let mut game = mining(18);
    play(&mut game, 700);
    let is_between = |at: &Point| (2810..2850).contains(&at.x);
    let at = game.workers().map(|(_, worker)| worker.position()).find(is_between).unwrap();
    let site = Rect::new(at.x - 16, at.y - 16, at.x + 16, at.y + 16);
    game.add_solid(Solid::obstacle(at, site));
    play(&mut game, 40);
    for _ in 0..600 {
        game.step();
        assert!(game.workers().all(|(_, worker)| !worker_box(worker.position()).overlaps(site)));
    }
    assert!(play(&mut game, 1000) > 500);
}

#[test]
fn workers_deliver_to_another_depot_or_wait_for_one() {
    let mut game = mining(9);
    play(&mut game, 300);
    game.remove_solid(python().depot_id());
    assert_eq!(play(&mut game, 600), 0);
    assert!(game.workers().all(|(_, worker)| worker.is_carrying()));
    game.add_solid(Solid::depot(Race::Zerg, python().depot - Point::new(64, 0)));
    assert!(play(&mut game, 150) >= 9 * 8);
}

#[test]
fn every_mineral_is_delivered_and_then_all_fall_idle() {
    let mut game = mining(18);
    (0..9).for_each(|patch| game.set_amount(SolidId(patch), 21));
    assert_eq!(play(&mut game, 2000), 9 * 21);
    assert!(game.workers().all(|(_, worker)| worker.order().is_idle()));
}

/// Seeded nonsense: any command, to any worker, on any frame.
#[test]
fn no_commands_lose_minerals_or_leave_a_worker_stuck() {
    for seed in 1..=6_u32 {
        let mut game = mining(12);
        let mut state = seed;
        let mut draw = |below: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) % below
        };
        for _ in 0..3000 {
            let point = Point::new(2600 + draw(400) as i32, draw(450) as i32);
            let unit = SolidId(draw(12) as u16);
            let commands = [
                Command::Gather(unit),
                Command::RightClick(unit),
                Command::Return,
                Command::Move(point),
                Command::Stop,
            ];
            if draw(seed * seed) == 0 {
                game.command_after(draw(4), WorkerId(draw(13)), commands[draw(5) as usize]);
            }
            game.step();
        }
        let mined: u32 = (0..9).map(|patch| 1500 - game.amount(SolidId(patch))).sum();
        assert_eq!(
            mined,
            game.minerals() + game.workers().map(|(_, worker)| worker.cargo()).sum::<u32>()
        );

        send_to_nearest(&mut game, &python(), 9);
        let mut has_mined = [false; 12];
        for _ in 0..1200 {
            game.step();
            game.workers().for_each(|(id, worker)| has_mined[id.0 as usize] |= worker.is_mining());
        }
        assert_eq!(has_mined, [true; 12], "seed {seed}");
    }
}

#[test]
fn remembered_paths_are_those_that_a_new_search_finds() {
    let base = python();
    let mut field = Simulation::from_base(&base, Race::Terran, 0, 1).unwrap().field().clone();
    let starts = base.worker_positions(Race::Terran);
    let legs = |field: &tempi_sim::Field| -> Vec<_> {
        let from = |&start| (0..9).map(move |patch| field.first_leg(start, SolidId(patch)));
        starts.iter().flat_map(from).collect()
    };
    let mut built = Vec::new();
    let mut spared = 0;
    for round in 0..24 {
        let at = base.depot + Point::new(round * 97 % 640 - 320, round * 61 % 480 - 240);
        match round % 3 {
            2 => assert!(field.remove(built.remove(0)).is_some()),
            _ => built.push(field.add(Solid::obstacle(at, tempi_sim::worker_box(at)))),
        }
        // A copy remembers nothing.
        let (fresh, before) = (field.clone(), field.search_nodes());
        assert_eq!(legs(&field), legs(&fresh), "round {round}");
        spared += u32::from(2 * (field.search_nodes() - before) < fresh.search_nodes() - before);
    }
    assert!(spared >= 8, "{spared}");
}
