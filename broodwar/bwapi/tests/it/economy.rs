//! Gas, buildings and larvae on the stand-in, and the bot that uses them.

use tempi_bwapi::{Frame, UnitCommand, UnitType};
use tempi_gather::Technique::*;
use tempi_gather::{GasWorkers, Manager, Race, Snapshot};

use crate::dumps::MAPS;
use crate::protocol::first_frame;
use crate::*;

fn expanding(technique: tempi_gather::Technique) -> Bot {
    let mut bot = Bot::new(technique);
    bot.expands = true;
    bot
}

#[test]
#[ignore = "needs ../shared"]
fn the_bot_opens_a_refinery_and_a_second_base_as_each_race_and_mines_at_both() {
    side_by_side(MAPS.into_iter().enumerate().take(sized(3, 10)), |(index, (name, _))| {
        let start = dump(name);
        for race in sized(vec![Race::ALL[index % 3]], Race::ALL.to_vec()) {
            let (income, score) =
                play(expanding(sized(Lock, Tempi)), &start, rules(7200, |it| it.race = race));
            println!(
                "{name}, {race}: {} minerals, {} gas, {} workers, trips {:?}, {} refused, {:.3?} held",
                income.minerals,
                income.gas,
                income.workers,
                income.trips_by_base,
                score.refused,
                income.statistics.prediction_rate(),
            );
            assert_eq!(
                (income.refineries, income.trips_by_base.len(), income.gas),
                (1, 2, score.gas)
            );
            assert!(income.gas >= 200 && income.trips_by_base.iter().all(|&trips| trips >= 20));
        }
    });
}

#[test]
fn with_no_room_for_a_second_base_it_still_takes_gas_whatever_the_turn_size() {
    for race in Race::ALL {
        let change =
            |it: &mut Rules| (it.race, it.latency, it.turn_size, it.geyser_gas) = (race, 6, 2, 96);
        let (income, score) = play(expanding(Lock), &python(), rules(5000, change));
        assert!((96..130).contains(&score.gas) && income.refineries == 1, "{race}: {income:?}");
    }
}

#[test]
fn a_larva_is_trained_by_a_command_to_itself_or_to_its_hatchery() {
    let drone = UnitType::worker(Race::Zerg);
    for maker in [UnitType::LARVA, UnitType::depot(Race::Zerg)] {
        let (last, score) =
            with_client(&python(), rules(310, |it| it.race = Race::Zerg), |client| {
                let frame = first_frame(client);
                let maker = frame.own_units().find(|unit| unit.kind == maker).unwrap();
                client.send(UnitCommand::Train(maker.id, drone)).unwrap();
                let frames: Vec<Frame> =
                    std::iter::from_fn(|| client.next_frame().unwrap()).collect();
                let mut snapshot = Snapshot::default();
                frames[100].fill(&mut snapshot, |_| true);
                let trainee = frames[100].workers_in_training()[0];
                assert!(snapshot.eggs.len() == 1 && (198..=202).contains(&trainee.duration));
                frames[309].clone()
            });
        assert_eq!(
            (last.own_units().filter(|it| it.kind == drone).count(), score.unwrap().refused),
            (5, 0)
        );
    }
}

/// A host that builds a refinery at once, and leaves latency compensation as it finds it.
#[test]
fn gas_is_gathered_as_well_with_latency_compensation_as_without() {
    let base = tempi_lab::bundled_base("python_start1").unwrap();
    let start = python().with_workers(&base.worker_positions(Race::Terran)[..10]);
    let gather = |client: &mut Client| {
        let mut frame = first_frame(client);
        let mut manager = Manager::new(Tempi, &client.map().unwrap());
        manager.set_gas_workers(GasWorkers::Exactly(2));
        let mut snapshot = Snapshot::default();
        let builder = frame.own_units().find(|unit| unit.kind.is_worker()).unwrap().id;
        let geyser =
            frame.units.iter().find(|it| it.kind == UnitType::GEYSER).unwrap().bounds().unwrap();
        let tile = tempi_gather::Point::new(geyser.left / 32, geyser.top / 32);
        client.send(UnitCommand::Build(builder, UnitType::refinery(Race::Zerg), tile)).unwrap();
        while !frame.ends_match() {
            frame.fill(&mut snapshot, |worker| worker.id != builder);
            manager.step(&snapshot).iter().for_each(|&command| client.send(command).unwrap());
            frame = client.next_frame().unwrap().unwrap();
        }
        assert_eq!(manager.turn_size(), 2);
    };
    let [off, on] = [false, true].map(|is_on| {
        let change = |it: &mut Rules| {
            (it.race, it.latency, it.turn_size, it.latency_compensation) = (Race::Zerg, 4, 2, is_on)
        };
        with_client(&start, rules(sized(2200, 7200), change), gather).1.unwrap()
    });
    println!("off: {off:?}\non: {on:?}");
    assert!(off.gas >= 160 && on.gas + 16 >= off.gas && on.minerals * 100 >= off.minerals * 97);
}
