//! These need nothing but a bundled base.

use tempi_bwapi::{Error, Frame, UnitCommand, UnitType};
use tempi_gather::Technique::{self, *};
use tempi_gather::{Action, Command, Manager, Point, Race, Snapshot};

use crate::*;

pub fn first_frame(client: &mut Client) -> Frame {
    std::iter::from_fn(|| client.next_frame().unwrap()).find(Frame::starts_match).unwrap()
}

#[test]
fn the_bot_plays_each_race_in_turn_and_ends_when_the_game_goes() {
    let (id, game) =
        serve(&python(), &Race::ALL.map(|race| rules(4500, |rules| rules.race = race)));
    let mut client = Client::connect(Some(id)).unwrap().unwrap();
    assert!(Client::connect(Some(id)).unwrap().is_none(), "a game takes one client");
    let incomes: Vec<_> =
        std::iter::from_fn(|| Bot::new(Lock).play(&mut client, |_| ()).unwrap()).collect();
    assert_eq!(incomes.iter().map(|income| income.race).collect::<Vec<_>>(), Race::ALL);
    for (income, score) in incomes.iter().zip(game.join().unwrap()) {
        assert!(
            income.is_over && income.workers >= 15 && income.map == "python_start1",
            "{income:?}"
        );
        assert_eq!((income.minerals, 0), (score.unwrap().minerals, score.unwrap().refused));
    }
}

#[test]
fn the_bot_grows_although_commands_are_slow_and_get_lost() {
    for race in Race::ALL {
        let rules = rules(4500, |rules| {
            (rules.race, rules.latency, rules.dropped_commands) = (race, 6, 0.3)
        });
        let mut bot = Bot::new(Lock);
        bot.workers = Some(12);
        let (income, score) = play(bot, &python(), rules);
        assert!(income.workers == 12 && score.dropped > 0, "{income:?}");
    }
}

#[test]
fn either_end_may_leave_first() {
    let mut bot = Bot::new(Lock);
    bot.frames = Some(50);
    assert_eq!(play(bot, &python(), Rules::default()).0.frames, 50);
    assert_eq!(with_client(&python(), Rules::default(), first_frame).1, None);
    assert!(Client::connect(Some(fresh_id())).unwrap().is_none());
}

/// A host bot that leaves latency compensation as it finds it.
fn host(technique: Technique, start: &Start, rules: Rules) -> u32 {
    let (faked, score) = with_client(start, rules, |client| {
        let mut frame = first_frame(client);
        let (mut manager, mut snapshot) =
            (Manager::new(technique, &client.map().unwrap()), Snapshot::default());
        while !frame.ends_match() {
            frame.fill(&mut snapshot, |_| true);
            manager.step(&snapshot).iter().for_each(|&command| client.send(command).unwrap());
            frame = client.next_frame().unwrap().unwrap();
        }
        frame.latency_compensation
    });
    assert_eq!(faked, rules.latency_compensation);
    score.unwrap().minerals
}

#[test]
fn latency_compensation_costs_nothing() {
    let base = tempi_lab::bundled_base("python_start1").unwrap();
    let start = python().with_workers(&base.worker_positions(Race::Terran)[..14]);
    for &technique in sized(&[Lock, Tempi][..], Technique::ALL) {
        for latency in sized(vec![3], vec![2, 3, 6]) {
            let [off, on] = [false, true].map(|is_on| {
                let change = |rules: &mut Rules| {
                    (rules.latency, rules.latency_compensation) = (latency, is_on)
                };
                host(technique, &start, rules(sized(2000, 7200), change))
            });
            println!(
                "{technique}, latency {latency}: {off} with compensation off, {on} with it on"
            );
            assert!(on * 100 >= off * 99 && off > 1000);
        }
    }
}

#[test]
fn the_stand_in_fakes_orders_hides_patches_and_refuses_what_bwapi_would() {
    let ((), score) =
        with_client(&python(), rules(400, |rules| rules.patch_minerals = 8), |client| {
            let frame = first_frame(client);
            let depot = frame.own_units().find(|unit| unit.kind.depot_race().is_some()).unwrap().id;
            let worker = frame.own_units().find(|unit| unit.kind.is_worker()).unwrap().id;
            let patch = frame.units.iter().find(|unit| unit.kind.is_patch()).unwrap().id;
            for refused in [
                Command::new(worker, Action::ReturnCargo).into(),
                Command::new(worker, Action::Gather(depot)).into(),
                Command::new(patch, Action::Stop).into(),
                UnitCommand::Build(worker, UnitType::supply(Race::Terran), Point::new(-1, 9)),
                UnitCommand::Train(depot, UnitType::worker(Race::Zerg)),
            ] {
                client.send(refused).unwrap();
            }
            client.send(Command::new(worker, Action::Gather(patch))).unwrap();
            let frames: Vec<_> = std::iter::from_fn(|| client.next_frame().unwrap()).collect();
            let orders = frames[..3].iter().map(|frame| frame.unit(worker).unwrap());
            let orders: Vec<_> = orders.map(|unit| (unit.order.0, unit.order_target)).collect();
            assert_eq!(orders, [(85, None), (79, Some(patch)), (85, Some(patch))]);
            let end = frames
                .iter()
                .find(|frame| frame.events.contains(&tempi_bwapi::Event::UnitDestroy(patch)));
            assert_eq!(end.unwrap().unit(patch), None);
        });
    assert_eq!(score.unwrap().refused, 5);
}

#[test]
fn too_many_commands_are_an_error() {
    with_client(&python(), rules(1, |_| ()), |client| {
        let stop = Command::new(first_frame(client).units[0].id, Action::Stop);
        (0..20_000).for_each(|_| client.send(stop).unwrap());
        assert!(matches!(client.send(stop), Err(Error::TooManyCommands)));
    });
}

/// The stand-in's memory is opened before a client takes its name away, and spoilt between frames.
#[test]
#[cfg(target_os = "linux")]
fn corrupt_memory_is_an_error_that_names_the_field() {
    use std::os::unix::fs::FileExt;

    let start = python();
    let spoil = |offset: u64, value: i32| {
        let (id, _game) = serve(&start, &[rules(9, |_| ())]);
        let memory = std::fs::File::options()
            .write(true)
            .open(format!("/dev/shm/bwapi_shared_memory_{id}"))
            .unwrap();
        let write = || memory.write_all_at(&value.to_le_bytes(), offset).unwrap();
        if offset == 0 {
            write();
        }
        let mut client = Client::connect(Some(id))?.unwrap();
        first_frame(&mut client);
        write();
        client.next_frame().and(client.map()).map(drop)
    };
    let first_unit = 69_656;
    for (offset, value, words) in [
        (0, 10_002, "protocol 10002"),
        (10_586_608, 12, "self is 12"),
        (3_446_400, 257, "mapWidth is 257"),
        (3_447_004, -1, "ground height is -1"),
        (first_unit + 8, 99, "player is 99"),
        (first_unit + 12, 234, "type is 234"),
        (first_unit + 16, i32::MIN, "position"),
        (first_unit + 28, -1, "angle"),
        (first_unit + 220, 10_000, "order target is 10000"),
    ] {
        let message = spoil(offset, value).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn what_is_not_a_dump_is_refused() {
    let empty_stream = [0x78, 0x9c, 3, 0, 0, 0, 0, 1];
    for bytes in [&b""[..], b"MPQ\x1a", &empty_stream] {
        assert!(Start::from_dump(bytes).err().unwrap().to_string().starts_with("not a dump"));
    }
}
