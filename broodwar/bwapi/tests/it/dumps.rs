//! Starts that were recorded in the real game.

use tempi_bwapi::Frame;
use tempi_gather::Technique::*;
use tempi_gather::{Manager, Race, Snapshot};
use tempi_lab::{MapFile, Setup};
use tempi_sim::Base;

use crate::*;

/// Each map, with its number of patches.
pub const MAPS: [(&str, usize); 10] = [
    ("(2)Benzene.scx", 86),
    ("(2)Destination.scx", 128),
    ("(2)Heartbreak Ridge.scx", 120),
    ("(3)Tau Cross.scx", 93),
    ("(4)Andromeda.scx", 126),
    ("(4)Circuit Breaker.scx", 124),
    ("(4)Fighting Spirit.scx", 108),
    ("(4)Icarus.scm", 96),
    ("(4)Python.scx", 110),
    ("(4)Roadrunner.scx", 96),
];

fn map_file(name: &str) -> MapFile {
    MapFile::parse(name, &std::fs::read(shared("maps").join(name)).unwrap()).unwrap()
}

fn on_each_map(check: impl Fn(&str) + Sync) {
    side_by_side(MAPS.into_iter(), |(name, _)| check(name));
}

/// Frames 0 and 1.
fn opening(start: &Start) -> [Frame; 2] {
    let frames = |client: &mut Client| {
        std::iter::from_fn(|| client.next_frame().unwrap()).collect::<Vec<_>>()
    };
    let frames = with_client(start, rules(1, |_| ()), frames).0;
    [frames[1].clone(), frames[2].clone()]
}

#[test]
#[ignore = "needs ../shared"]
fn a_dump_shows_the_same_terrain_and_bases_as_its_map() {
    for (name, patches) in MAPS {
        let (start, file) = (dump(name), map_file(name));
        assert!(start.map().terrain().regions() == file.terrain().regions(), "{name}");
        let [mut first, mut second] = [(); 2].map(|()| Snapshot::default());
        let frames = opening(&start);
        frames[0].fill(&mut first, |_| true);
        frames[1].fill(&mut second, |_| true);
        assert_eq!((first.patches.len(), first.workers.len(), first.minerals), (patches, 4, 50));
        assert_eq!(second.patches.len(), 9, "{name}");

        for base in file.bases().unwrap() {
            first.depots[0].position = base.depot;
            let mut manager = Manager::new(Lock, start.map());
            manager.step(&first);
            assert_eq!(manager.bases()[0].patches as usize, base.patches.len(), "{}", base.name);
        }
    }
}

/// The lab's layout of the dump's base, read from the map file. Its patches are put in the order of
/// the dump's ids, since that order breaks ties.
fn same_base(name: &str, start: &Start) -> Base {
    let mut base = map_file(name)
        .bases()
        .unwrap()
        .into_iter()
        .find(|base| base.depot == start.depot())
        .unwrap();
    let [frame, _] = opening(start);
    base.patches
        .sort_by_key(|patch| frame.units.iter().position(|unit| unit.position == patch.position));
    base
}

#[test]
#[ignore = "needs ../shared"]
fn the_bot_mines_what_the_lab_mines() {
    let mut setup = Setup::default();
    (setup.frames, setup.latency) = (sized(1000, 7200), 2);
    on_each_map(|name| {
        let start = dump(name);
        let base = same_base(name, &start);
        for workers in sized(vec![12], vec![18, 4]) {
            let start = start
                .clone()
                .with_workers(&base.worker_positions(Race::Terran)[..workers as usize]);
            for technique in [Tempi, Lock] {
                let mut bot = Bot::new(technique);
                bot.workers = Some(workers);
                let (income, score) =
                    play(bot, &start, rules(setup.frames, |rules| rules.seed = Some(1)));
                let lab = tempi_lab::play(&base, technique, &setup, workers, 1).unwrap().minerals;
                println!(
                    "{name}, {workers}, {technique}: bot {}, lab {lab}, {} refused",
                    income.minerals, score.refused
                );
                assert!(income.minerals.abs_diff(lab) * 100 <= lab);
            }
        }
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_bot_grows_from_each_dump_as_the_lab_does() {
    let mut setup = Setup::default();
    (setup.frames, setup.latency, setup.grow) = (sized(3600, 7200), 2, true);
    let technique = sized(Lock, Tempi);
    on_each_map(|name| {
        let (start, mut bot) = (dump(name), Bot::new(technique));
        bot.workers = Some(18);
        let (income, score) = play(bot, &start, rules(setup.frames, |_| ()));
        let lab =
            tempi_lab::play(&same_base(name, &start), technique, &setup, 18, 1).unwrap().minerals;
        println!(
            "{name}, growing, {technique}: bot {}, lab {lab}, {} refused",
            income.minerals, score.refused
        );
        // The lab's builder does not walk, and its workers appear elsewhere.
        assert!(income.workers >= 12 && income.minerals.abs_diff(lab) * 20 <= lab, "{income:?}");
    });
}
