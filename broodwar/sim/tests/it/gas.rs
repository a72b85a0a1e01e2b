//! Refineries, eggs and turns, in ways that the recordings do not cover.

use tempi_sim::{
    Command, Event, Fine, Order, Patches, Point, Race, Simulation, Solid, SolidId, Worker,
    WorkerId, worker_box,
};

use crate::{python, send_to_gas, send_to_nearest};

fn play(game: &mut Simulation, frames: u32) {
    (0..frames).for_each(|_| game.step());
}

fn on_gas(workers: usize) -> (Simulation, SolidId) {
    let base = python();
    let mut game = Simulation::from_base(&base, Race::Terran, workers, 1).unwrap();
    let refinery = send_to_gas(&mut game, &base, Race::Terran);
    (game, refinery)
}

fn play_until_inside(game: &mut Simulation) -> WorkerId {
    loop {
        game.step();
        if let Some((id, _)) = game.workers().find(|(_, worker)| worker.is_inside()) {
            return id;
        }
    }
}

#[test]
fn a_depleted_refinery_stays_and_gives_two() {
    let (mut game, refinery) = on_gas(1);
    game.set_amount(refinery, 21);
    let mut totals = vec![0];
    while totals.len() < 6 {
        game.step();
        totals.extend(Some(game.gas()).filter(|gas| totals.last() != Some(gas)));
    }
    assert_eq!(totals, [0, 8, 16, 18, 20, 22]);
    assert_eq!((game.amount(refinery), game.minerals()), (0, 0));
}

#[test]
fn a_refinery_can_be_lost_and_built_again() {
    let (mut game, refinery) = on_gas(3);
    play(&mut game, 300);
    assert!(game.destroy_refinery(refinery));
    play(&mut game, 300);
    assert!(game.workers().all(|(_, worker)| worker.order().is_idle() && !worker.has_cargo()));
    assert_eq!(game.gas() + game.amount(refinery), 5000);
    assert!(!game.destroy_refinery(refinery));

    let before = game.gas();
    send_to_gas(&mut game, &python(), Race::Terran);
    play(&mut game, 1000);
    assert!(game.gas() - before >= 160, "{}", game.gas() - before);
}

#[test]
fn a_worker_that_dies_inside_frees_the_refinery() {
    let (mut game, _) = on_gas(2);
    let inside = play_until_inside(&mut game);
    assert!(game.remove_worker(inside));
    play(&mut game, 400);
    assert!(game.gas() >= 24);
}

#[test]
fn a_worker_that_is_walled_in_stays_inside_until_there_is_room() {
    let (mut game, refinery) = on_gas(1);
    let worker = play_until_inside(&mut game);
    let site = *game.solid(refinery).unwrap();
    let wall = game.add_solid(Solid::obstacle(site.position, site.bounds.grown(200)));
    play(&mut game, 200);
    assert!(game.worker(worker).unwrap().is_inside());
    game.remove_solid(wall);
    play(&mut game, 18);
    assert!(game.worker(worker).unwrap().is_carrying_gas());
}

struct AllFree;

impl Patches for AllFree {
    fn is_occupied(&self, _: SolidId) -> bool {
        false
    }
}

#[test]
fn a_worker_taken_up_inside_and_played_alone_keeps_step_with_the_game() {
    let (mut game, refinery) = on_gas(1);
    game.set_first_reset(10_000);
    let id = play_until_inside(&mut game);
    let seen = game.worker(id).unwrap();
    let mut alone =
        Worker::inside(game.field(), refinery, seen.position(), seen.mining_timer()).unwrap();
    let state = |worker: &Worker| -> (Fine, Order) { (worker.fine_position(), worker.order()) };
    let mut gas = 0;
    for _ in 0..500 {
        game.step();
        alone.walk(game.field(), game.frame());
        if let Some(Event::DeliveredGas(load)) = alone.think(game.field(), &AllFree) {
            gas += load;
        }
        assert_eq!((alone.order(), gas), (game.worker(id).unwrap().order(), game.gas()));
        assert!(alone.is_inside() || state(&alone) == state(game.worker(id).unwrap()));
    }
    assert!(gas >= 32);
}

#[test]
fn eggs_stop_only_workers_that_are_not_gathering() {
    let base = python();
    let (depot, patch) = (base.depot, base.patches[0].position);
    let egg = Solid::egg(Point::new((depot.x + 2 * patch.x) / 3, (depot.y + 2 * patch.y) / 3));
    let touches_egg = |game: &Simulation| {
        game.workers().any(|(_, worker)| worker_box(worker.position()).overlaps(egg.bounds))
    };
    let mine = |has_egg: bool| {
        let mut game = Simulation::from_base(&base, Race::Zerg, 9, 1).unwrap();
        // Either way the list of units gains one.
        if has_egg {
            game.add_solid(egg);
        } else {
            game.add_far_unit();
        }
        send_to_nearest(&mut game, &base, 9);
        let crossings = (0..1000).filter(|_| (game.step(), touches_egg(&game)).1).count();
        (game.minerals(), crossings)
    };
    assert_eq!(mine(true), mine(false));
    assert!(mine(true).1 > 0);

    let mut game = Simulation::from_base(&base, Race::Zerg, 0, 1).unwrap();
    game.add_solid(egg);
    let [from, to] = [40, -40].map(|y| egg.position + Point::new(0, y));
    let worker = game.add_worker(from, Default::default());
    game.command(worker, Command::Move(to));
    assert!((0..200).all(|_| !(game.step(), touches_egg(&game)).1));
    assert_eq!(game.worker(worker).unwrap().position(), to);
}

#[test]
fn commands_of_one_turn_land_together() {
    let landing = |issued: u32| {
        let mut game = Simulation::from_base(&python(), Race::Terran, 1, 1).unwrap();
        game.set_latency(6);
        game.set_turn_size(2);
        play(&mut game, issued);
        game.command(WorkerId(0), Command::Gather(SolidId(0)));
        while game.worker(WorkerId(0)).unwrap().order().is_idle() {
            game.step();
        }
        game.frame()
    };
    assert_eq!([10, 11, 12, 13].map(landing), [16, 16, 18, 18]);
}

#[test]
fn no_commands_or_losses_make_gas_from_nothing_or_leave_the_refinery_blocked() {
    let base = python();
    for (seed, race) in (1..=30).zip(Race::ALL.into_iter().cycle()) {
        let mut game = Simulation::from_base(&base, race, 8, seed).unwrap();
        let refinery = send_to_gas(&mut game, &base, race);
        let mut state = seed;
        let mut draw = |below: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) % below
        };
        for _ in 0..1500 {
            let near =
                base.geysers[0].position + Point::new(draw(160) as i32 - 80, draw(120) as i32);
            let command = match draw(60) {
                0..=2 => Some(Command::Gather(refinery)),
                3..=5 => Some(Command::RightClick(refinery)),
                6 => Some(Command::Return),
                7 => Some(Command::Gather(SolidId(draw(9) as u16))),
                8 => Some(Command::Move(near)),
                9 => Some(Command::Stop),
                _ => None,
            };
            command.into_iter().for_each(|command| game.command(WorkerId(draw(8)), command));
            let amount = game.amount(refinery);
            match draw(600) {
                0 => _ = game.destroy_refinery(refinery),
                1 => _ = game.remove_worker(WorkerId(3 + draw(5))),
                2..=20 => {
                    game.replace_solid(
                        refinery,
                        Solid::refinery(race, base.geysers[0].position, amount),
                    );
                }
                _ => {}
            }
            game.step();
            let in_hand: u32 = game.workers().map(|(_, worker)| worker.gas_cargo()).sum();
            assert!(game.gas() + in_hand + game.amount(refinery) <= 5000, "seed {seed}");
        }
        // Whatever state they were left in, the workers get back to full speed.
        for _ in 0..3 {
            send_to_gas(&mut game, &base, race);
            play(&mut game, 50);
        }
        let before = game.gas();
        play(&mut game, 1000);
        assert!(game.gas() - before >= 160, "seed {seed}: {}", game.gas() - before);
    }
}
