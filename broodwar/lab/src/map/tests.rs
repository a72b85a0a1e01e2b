//! The reader, on maps that are written here, and on seeded damage to them.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use tempi_sim::{BaseKind, Race};

use super::cipher::{Purpose, encrypt, hash};
use super::mpq::*;
use super::*;

pub(super) const SIDE: u16 = 40;
/// Open, buildable dirt in the badlands.
pub(super) const DIRT: u16 = 32;

pub(super) fn section(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_le_bytes(), data].concat()
}

pub(super) fn halves(values: impl IntoIterator<Item = u16>) -> Vec<u8> {
    values.into_iter().flat_map(u16::to_le_bytes).collect()
}

pub(super) fn unit(kind: u16, x: u16, y: u16, owner: u16, resources: u16) -> Vec<u8> {
    halves([0, 0, x, y, kind, 0, 0, 0x10, owner, 0, resources, 0, 0, 0, 0, 0, 0, 0])
}

/// A start with six patches and a geyser, a line of five patches, and a patch that blocks a way.
pub(super) fn scenario() -> Vec<u8> {
    let mut units = [unit(214, 288, 304, 0, 0), unit(188, 288, 128, 11, 5000)].concat();
    units.extend((0..6).flat_map(|row| unit(176, 96 - row % 2 * 32, 240 + 32 * row, 11, 1500)));
    units.extend((0..5).flat_map(|row| unit(177, 1184, 848 + 32 * row, 11, 1000)));
    units.extend(unit(178, 640, 624, 11, 8));
    [
        section(b"VER ", &halves([205])),
        section(b"ERA ", &halves([0])),
        section(b"DIM ", &halves([SIDE, SIDE])),
        section(b"MTXM", &halves((0..SIDE * SIDE).map(|_| DIRT))),
        section(b"UNIT", &units),
    ]
    .concat()
}

/// PKWARE implode, with runs of one or two bytes as its only matches.
fn implode(data: &[u8]) -> Vec<u8> {
    let mut bits = Vec::new();
    let mut put = |value: u32, count: u32| bits.extend((0..count).map(|bit| value >> bit & 1 == 1));
    let mut at = 0;
    while at < data.len() {
        if at >= 2 && data[at..].starts_with(&data[at - 2..=at]) {
            // A match, length 3, then distance 2 in a high code and four low bits.
            [(1, 1), (0b11, 2), (0b11, 2), (1, 4)]
                .into_iter()
                .for_each(|(code, bits)| put(code, bits));
            at += 3;
        } else {
            put(u32::from(data[at]) << 1, 9);
            at += 1;
        }
    }
    put(0xFF01, 16);
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    [0, 4].into_iter().chain(bits.chunks(8).map(byte)).collect()
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// An archive of `scenario` in 512-byte sectors, with the top bits set as protectors set them.
fn archive(scenario: &[u8], flags: u32, method: u8) -> Vec<u8> {
    let (offset, size) = (HEADER_BYTES as u32, scenario.len() as u32);
    let key = match hash(NAME, Purpose::Key) {
        key if flags & ADJUSTED_KEY != 0 => key.wrapping_add(offset) ^ size,
        key => key,
    };
    let sealed = |mut bytes: Vec<u8>, key: u32| {
        if flags & ENCRYPTED != 0 {
            encrypt(&mut bytes, key);
        }
        bytes
    };
    let pack = |(plain, number): (&[u8], u32)| {
        let packed = match flags & (IMPLODED | COMPRESSED) {
            0 => plain.to_vec(),
            IMPLODED => implode(plain),
            _ if method == IMPLODE => [vec![method], implode(plain)].concat(),
            _ => {
                let mut packer = ZlibEncoder::new(vec![method], Compression::fast());
                packer.write_all(plain).unwrap();
                packer.finish().unwrap()
            }
        };
        let stored = if packed.len() < plain.len() { packed } else { plain.to_vec() };
        sealed(stored, key.wrapping_add(number))
    };
    let sectors: Vec<Vec<u8>> = scenario.chunks(512).zip(0..).map(pack).collect();
    let mut body = Vec::new();
    if flags & (IMPLODED | COMPRESSED) != 0 {
        let start = |n| 4 * (sectors.len() + 1) + sectors[..n].iter().map(Vec::len).sum::<usize>();
        body = sealed(words((0..=sectors.len()).map(|n| start(n) as u32)), key.wrapping_sub(1));
    }
    body.extend(sectors.concat());
    let mut slots = [[EMPTY_SLOT; 4]; 4];
    slots[hash(PATH, Purpose::Slot) as usize % 4] =
        [hash(PATH, Purpose::FirstCheck), hash(PATH, Purpose::SecondCheck), 0, 0x3000_0000];
    let (mut slots, mut blocks) = (words(slots.concat()), words([offset, 0, size, flags]));
    encrypt(&mut slots, hash("(hash table)", Purpose::Key));
    encrypt(&mut blocks, hash("(block table)", Purpose::Key));
    let tables = offset + body.len() as u32;
    let header = words([32, 0, 0, tables, tables + 64, 0xF000_0004, 1]);
    [MAGIC, &header, &body, &slots, &blocks].concat()
}

fn archives(scenario: &[u8]) -> Vec<Vec<u8>> {
    let kinds = [
        (0, 0),
        (ENCRYPTED, 0),
        (IMPLODED, 0),
        (COMPRESSED | ENCRYPTED, IMPLODE),
        (COMPRESSED | ENCRYPTED | ADJUSTED_KEY, ZLIB),
    ];
    kinds.map(|(flags, method)| archive(scenario, flags, method)).into()
}

fn message(bytes: &[u8]) -> String {
    MapFile::parse("test.scx", bytes).unwrap_err().to_string()
}

#[test]
fn every_kind_of_archive_gives_the_scenario_back() {
    for file in archives(&scenario()) {
        for file in [[vec![7; 1024], file.clone()].concat(), file] {
            assert_eq!(Archive::find(&file).unwrap().unwrap().scenario().unwrap(), scenario());
        }
    }
}

#[test]
fn bases_are_found_and_blocking_patches_are_not_mined() {
    let bases = MapFile::parse("(1)Two Lines.chk", &scenario()).unwrap().bases().unwrap();
    let found: Vec<_> =
        bases.iter().map(|b| (b.name.as_str(), b.kind, b.patches.len(), b.geysers.len())).collect();
    let expected = [
        ("two_lines_start1", BaseKind::Start, 6, 1),
        ("two_lines_exp1", BaseKind::Expansion, 5, 0),
    ];
    assert_eq!(found, expected);
    assert_eq!([bases[0].depot, bases[1].depot], [Point::new(288, 304), Point::new(992, 912)]);
    assert_eq!(bases[0].obstacles.len(), 1);
    assert_eq!(bases[0].worker_positions(Race::Terran)[0], Point::new(240, 360));
}

#[test]
fn repeated_sections_combine_as_in_the_game() {
    let mut bytes = scenario();
    bytes.extend(section(b"ERA ", &halves([0xFF08])));
    bytes.extend(section(b"MTXM", &halves([0, 0])));
    bytes.extend(section(b"UNIT", &unit(176, 96, 432, 11, 1500)));
    bytes.extend(b"JUNK\xFF\xFF\xFF\x7Fjunk");
    let map = MapFile::parse("test.chk", &bytes).unwrap();
    let walkable = [16, 48, 80].map(|x| map.terrain.is_walkable(Point::new(x, 16)));
    assert_eq!(walkable, [false, false, true]);
    assert_eq!((map.tileset, map.bases().unwrap()[0].patches.len()), ("badlands", 7));
}

#[test]
fn each_fault_is_named() {
    let with = |name, data: &[u8]| message(&[scenario(), section(name, data)].concat());
    assert!(message(b"").contains("not a Brood War map"));
    assert!(message(b"{\"name\": \"a layout, perhaps\"}").contains("not a Brood War map"));
    assert!(message(&vec![0; MapFile::MAX_BYTES + 1]).contains("too large"));
    assert!(with(b"DIM ", &halves([257, 64])).contains("more than 256 tiles a side"));
    assert!(with(b"DIM ", &halves([0, 64])).contains("corrupt"));
    assert!(with(b"UNIT", &unit(176, 64, 64, 11, 8).repeat(MAX_SOLIDS)).contains("too large"));
    assert!(message(&[&scenario()[..], b"LOOP\xF8\xFF\xFF\xFF"].concat()).contains("loop"));
    assert!(message(&archive(&scenario(), COMPRESSED, 0x10)).contains("method 0x10"));
    assert!(message(&archive(&vec![0; MAX_SCENARIO_BYTES + 1], 0, 0)).contains("too large"));
}

#[test]
fn a_file_cut_anywhere_is_called_cut_off() {
    for file in [scenario(), archive(&scenario(), COMPRESSED | ENCRYPTED, IMPLODE)] {
        for length in (5..file.len()).step_by(13) {
            assert!(message(&file[..length]).contains("cut off"), "at {length}");
        }
    }
}

/// Reads damaged copies of `files`. None may panic, and every base found must be one that a layout
/// file can hold.
fn fuzz(files: &[Vec<u8>], rounds: u64) {
    tempi_fuzz::files(rounds, |seed, dice| {
        let file = tempi_fuzz::damage::binary(&files[seed as usize % files.len()], dice);
        let Ok(map) = MapFile::parse("fuzz.scx", &file) else { return false };
        map.bases().unwrap_or_default().iter().for_each(|base| base.validate().unwrap());
        true
    });
}

#[test]
fn damaged_files_never_panic() {
    let with_observers = [scenario(), super::oddities::observers(b"Observers")].concat();
    fuzz(&[archives(&scenario()), vec![scenario(); 2], vec![with_observers]].concat(), 800);
}

#[test]
#[ignore = "needs ../shared"]
fn damaged_tournament_maps_never_panic() {
    let mut files = Vec::new();
    for name in ["(4)Roadrunner.scx", "(2)Benzene.scx"] {
        let root = env!("CARGO_MANIFEST_DIR");
        let file = std::fs::read(format!("{root}/../../../shared/broodwar/maps/{name}")).unwrap();
        let scenario = Archive::find(&file).unwrap().unwrap().scenario().unwrap();
        let depots = |file| {
            Vec::from_iter(
                MapFile::parse(name, file).unwrap().bases().unwrap().iter().map(|b| b.depot),
            )
        };
        assert_eq!(depots(&scenario), depots(&file), "{name} reads alike without its archive");
        files.extend([file, scenario]);
    }
    fuzz(&files, 24);
}
