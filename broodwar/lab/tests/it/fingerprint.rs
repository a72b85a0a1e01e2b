//! A hash of every command that the planner gives in fixed games.
//!
//! A change that only restructures the planner keeps these numbers. One that is meant to change
//! its play replaces them with those that the failure prints, and comes with a benchmark result.

use const_fnv1a_hash::fnv1a_hash_str_64;
use tempi_gather::{Race, Technique};
use tempi_lab::{Game, Setup, bundled_base};

use crate::setup;

const FRAMES: u32 = 1500;

fn fingerprint(base: &str, race: Race, workers: u32, change: fn(&mut Setup)) -> String {
    let setup = setup(|setup| {
        (setup.race, setup.frames, setup.disturbances.shifting_units) = (race, FRAMES, true);
        change(setup);
    });
    let mut game = Game::new(&bundled_base(base).unwrap(), &setup, workers, 1).unwrap();
    let mut gatherer = game.gatherer(Technique::Tempi);
    let mut log = String::new();
    for frame in 0..FRAMES {
        let commands = gatherer.step(game.observation());
        for command in commands {
            log += &format!("{frame} {} {:?}\n", command.worker.0, command.action);
        }
        game.advance(commands);
    }
    format!("{:016x}", fnv1a_hash_str_64(&log))
}

#[test]
fn the_planner_gives_the_same_commands_as_before() {
    let fingerprints = [
        fingerprint("python_start1", Race::Terran, 18, |_| ()),
        fingerprint("astral_mineral_start1", Race::Protoss, 9, |setup| setup.grow = true),
        fingerprint("fighting_spirit_start3", Race::Zerg, 12, |setup| {
            let changes = &mut setup.disturbances;
            (changes.building, changes.borrowed_workers, changes.depletion) = (true, true, true);
        }),
        fingerprint("destination_start1", Race::Protoss, 22, |setup| {
            (setup.latency, setup.disturbances.reported_latency) = (5, Some(2));
            setup.disturbances.dropped_commands = 0.05;
        }),
        fingerprint("python_start1", Race::Zerg, 5, |setup| {
            (setup.gas_workers, setup.turn_size, setup.latency) = (3, 2, 6)
        }),
        fingerprint("circuit_breaker_start1", Race::Terran, 6, |setup| {
            setup.disturbances.wrong_terrain = true
        }),
    ];
    assert_eq!(
        fingerprints,
        [
            "1fbae8e03843c5f4",
            "73eb5765939d1c6e",
            "b1bbeb0b87beea5b",
            "79a0054c18c2f9fa",
            "76ee2406b7539efd",
            "73a11acbfdc976da"
        ]
    );
}
