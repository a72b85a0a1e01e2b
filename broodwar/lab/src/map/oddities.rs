//! Tests of what is odd about real maps.

use tempi_sim::{Base, BaseKind, Race, SolidKind};

use super::MapFile;
use super::tests::{DIRT, SIDE, halves, scenario, section, unit};

fn read(more: &[u8]) -> (MapFile, Vec<Base>) {
    let map = MapFile::parse("odd.chk", &[&scenario(), more].concat()).unwrap();
    let bases = map.bases().unwrap();
    (map, bases)
}

fn kinds(more: &[u8]) -> Vec<BaseKind> {
    read(more).1.iter().map(|base| base.kind).collect()
}

/// The ground, with `id` on the tiles that `is_odd` picks by column and row.
fn tiles(id: u16, is_odd: impl Fn(u16, u16) -> bool) -> Vec<u8> {
    let tile = |index| if is_odd(index % SIDE, index / SIDE) { id } else { DIRT };
    section(b"MTXM", &halves((0..SIDE * SIDE).map(tile)))
}

/// A start of slot 1 at the second line of patches, with that slot in a force called `name`.
pub(super) fn observers(name: &[u8]) -> Vec<u8> {
    [
        section(b"UNIT", &unit(214, 992, 912, 1, 0)),
        section(b"OWNR", &[6, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
        section(b"FORC", &[&[0, 1, 0, 0, 0, 0, 0, 0][..], &halves([1, 2, 0, 0, 0, 0])].concat()),
        section(b"STR ", &[&halves([2, 6, 14]), &b"Players\0"[..], name, b"\0"].concat()),
    ]
    .concat()
}

#[test]
fn the_last_tile_of_each_classic_tileset_is_known_and_the_next_is_not() {
    let groups = [1665, 1513, 1265, 1262, 1578, 1520, 1415, 1494];
    for (era, groups) in (0..).zip(groups) {
        for (id, unknown) in [(16 * groups - 1, 0), (16 * groups, 1)] {
            let more = [section(b"ERA ", &halves([era])), section(b"MTXM", &halves([id]))].concat();
            let map = MapFile::parse("odd.chk", &[scenario(), more].concat()).unwrap();
            assert_eq!(map.unknown_tiles(), unknown, "tile {id} of tileset {era}");
        }
    }
}

#[test]
fn remastered_tiles_are_counted_at_the_bases_that_they_could_touch() {
    let touched = |is_odd: fn(u16, u16) -> bool| {
        let (map, bases) = read(&tiles(31_000, is_odd));
        let patches: Vec<_> = bases.iter().map(|base| base.patches.len()).collect();
        assert_eq!(patches, [6, 5]);
        let stored = Base::from_json(&bases[0].to_json()).unwrap();
        (map.unknown_tiles(), stored.unknown_tiles, bases[1].unknown_tiles)
    };
    assert_eq!(touched(|x, y| (x, y) == (30, 3)), (1, 0, 0));
    assert_eq!(touched(|x, y| (4..6).contains(&x) && (8..11).contains(&y)), (6, 6, 0));
    // Under the depot there must be ground.
    assert_eq!(touched(|x, y| (7..11).contains(&x) && (8..11).contains(&y)), (12, 12, 0));
}

#[test]
fn an_observer_has_no_start() {
    let (start, expansion) = (BaseKind::Start, BaseKind::Expansion);
    for name in ["Team 2", "Jobs", "Obsidian"] {
        assert_eq!(kinds(&observers(name.as_bytes())), [start, start], "{name}");
    }
    for name in
        [&b"\x04OBSERVERS"[..], b"-= Obs =-", "옵저버".as_bytes(), b"\xB0\xFC\xC0\xFC\xC0\xDA"]
    {
        assert_eq!(kinds(&observers(name)), [start, expansion], "{name:?}");
    }
    for (slot, kind) in [(0, expansion), (3, expansion), (7, expansion), (5, start)] {
        let slots = section(b"OWNR", &[6, slot, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(kinds(&[observers(b"Team 2"), slots].concat()), [start, kind], "{slot}");
    }
}

#[test]
fn hallucinations_are_left_out_and_unset_amounts_are_the_usual_ones() {
    let with = |mut unit: Vec<u8>, bytes: &[(usize, u8)]| {
        bytes.iter().for_each(|&(at, value)| unit[at] = value);
        read(&section(b"UNIT", &unit)).1.remove(0)
    };
    let amount = |bytes| {
        let base = with(unit(176, 96, 432, 11, 700), bytes);
        base.patches.iter().find(|patch| patch.position.y == 432).map(|patch| patch.amount)
    };
    assert_eq!(amount(&[(14, 0)]), Some(1500));
    assert_eq!(amount(&[(12, 8), (26, 8)]), None);
    assert_eq!([amount(&[(12, 8)]), amount(&[(26, 8)])], [Some(700); 2]);
    assert_eq!(with(unit(188, 288, 480, 11, 0), &[(14, 0)]).geysers[1].amount, 5000);
}

#[test]
fn eggs_are_no_walls_to_gathering_workers() {
    let kind = |unit_type| {
        let base = read(&section(b"UNIT", &unit(unit_type, 176, 304, 11, 0))).1.remove(0);
        base.solids(Race::Zerg).iter().find(|solid| solid.position.x == 176).unwrap().kind
    };
    assert_eq!([36, 97, 156].map(kind), [SolidKind::Egg, SolidKind::Egg, SolidKind::Obstacle]);
}
