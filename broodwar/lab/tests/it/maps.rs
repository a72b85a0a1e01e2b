//! Real maps against layouts that were taken from the running game.

use std::collections::BTreeMap;

use tempi_gather::Technique;
use tempi_lab::MapFile;
use tempi_sim::{Base, BaseKind};

use crate::{shared, shared_bases};

fn read(name: &str) -> MapFile {
    MapFile::parse(name, &std::fs::read(shared("maps").join(name)).unwrap()).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_base_is_found() {
    let mut maps = BTreeMap::new();
    for known in shared_bases() {
        let name = &known.name;
        let bases =
            maps.entry(known.map.clone()).or_insert_with(|| read(&known.map).bases().unwrap());
        let found = bases.iter().min_by_key(|base| base.depot.distance(known.depot)).unwrap();
        // Expansions are numbered differently there. All else is the same, to the last field.
        let mut found = found.clone();
        if known.kind == BaseKind::Expansion {
            found.name.clone_from(name);
        }
        let (found, known) = (found.to_json(), known.to_json());
        assert_eq!(found.lines().zip(known.lines()).find(|(a, b)| a != b), None, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_map_has_its_starts_and_expansions() {
    let expected = [
        ("(2)Benzene.scx", 2, 10),
        ("(2)Destination.scx", 2, 10),
        ("(2)Heartbreak Ridge.scx", 2, 9),
        ("(3)Tau Cross.scx", 3, 9),
        ("(4)Andromeda.scx", 4, 13),
        ("(4)Circuit Breaker.scx", 4, 12),
        ("(4)Fighting Spirit.scx", 4, 9),
        ("(4)Icarus.scm", 4, 8),
        ("(4)Python.scx", 4, 10),
        ("(4)Roadrunner.scx", 4, 8),
        ("Astral Mineral.scm", 1, 0),
    ];
    for (name, starts, expansions) in expected {
        let bases = read(name).bases().unwrap();
        let count = |kind| bases.iter().filter(|base| base.kind == kind).count();
        assert_eq!(
            (count(BaseKind::Start), count(BaseKind::Expansion)),
            (starts, expansions),
            "{name}"
        );
        for base in bases {
            assert_eq!(Base::from_json(&base.to_json()).unwrap().to_json(), base.to_json());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_odd_map_reads_as_the_plain_one() {
    let read = |name: &str| {
        let bytes = std::fs::read(shared("cases").join(format!("{name}.chk"))).unwrap();
        MapFile::parse("case.chk", &bytes).unwrap()
    };
    let mined = |base: &Base| {
        tempi_lab::play(base, Technique::Lock, &Default::default(), 8, 1).unwrap().minerals
    };
    let plain = read("plain").bases().unwrap();
    assert!(plain.iter().all(|base| base.patches.iter().map(|it| it.amount).eq([1500; 8])));
    for name in [
        "last-classic-tile",
        "remastered-tile",
        "amount-not-set",
        "hallucinated",
        "eggs",
        "observers",
    ] {
        let (map, bases) = (read(name), read(name).bases().unwrap());
        assert_eq!(map.unknown_tiles() > 0, name == "remastered-tile", "{name}");
        assert_eq!(bases.len(), 2 + usize::from(name == "observers"), "{name}");
        assert_eq!(bases.iter().filter(|base| base.kind == BaseKind::Start).count(), 2, "{name}");
        for (odd, plain) in bases.iter().zip(&plain) {
            assert_eq!((&odd.patches, &odd.geysers), (&plain.patches, &plain.geysers), "{name}");
            assert_eq!(odd.unknown_tiles, 0, "{name}");
            // An odd tile cuts the regions differently, which moves paths a little.
            assert!(
                mined(odd).abs_diff(mined(plain)) <= if name.ends_with("tile") { 80 } else { 0 },
                "{name}"
            );
        }
    }
}
