//! Seeded damage to layouts and traces. It may give an error but never a panic, nor may what is
//! then done with a file that still reads. `TEMPI_FUZZ_ROUNDS` makes the runs longer.

use std::io::Read;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use tempi_gather::{Race, Technique};
use tempi_lab::{parse_trace, play};
use tempi_sim::Base;

use crate::{python, setup};

const TRACE: &[u8] = include_bytes!("../data/trace.csv.gz");
const EDGES: [i64; 12] = [
    i32::MIN as i64,
    -1,
    0,
    1,
    255,
    256,
    4999,
    8191,
    65_535,
    i32::MAX as i64,
    1 << 31,
    0xFFFF_FFFF,
];

/// Changes one value somewhere in `value`, most often to another that is nearly right.
fn damage_value(value: &mut Value, dice: &mut Pcg32) {
    match value {
        _ if dice.random_ratio(1, 100) => {
            *value = [json!(null), json!([]), json!({}), json!("")].choose(dice).unwrap().clone()
        }
        Value::Object(fields) if !fields.is_empty() => {
            damage_value(fields.values_mut().choose(dice).unwrap(), dice)
        }
        Value::Array(items) if !items.is_empty() => {
            let [at, other] = [(); 2].map(|()| dice.random_range(0..items.len()));
            match dice.random_range(0..12) {
                0 => items.truncate(at),
                1 => items.push(items[at].clone()),
                2 => items.swap(at, other),
                _ => damage_value(&mut items[at], dice),
            }
        }
        Value::Number(number) => {
            let reach = 1_i64 << dice.random_range(0..10);
            let near = number.as_i64().unwrap_or(0) + dice.random_range(-reach..=reach);
            *value =
                json!(if dice.random_ratio(1, 4) { *EDGES.choose(dice).unwrap() } else { near });
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => *text = text.replace('.', "#").replace('0', "2"),
        _ => {}
    }
}

fn damage_json(mut json: Value, dice: &mut Pcg32) -> Vec<u8> {
    (0..dice.random_range(1..=5)).for_each(|_| damage_value(&mut json, dice));
    json.to_string().into()
}

fn damage_bytes(mut bytes: Vec<u8>, dice: &mut Pcg32) -> Vec<u8> {
    let at = dice.random_range(0..bytes.len());
    match dice.random_range(0..4) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, *b"\n\r\",-9#\0\xFF".choose(dice).unwrap()),
        2 => _ = bytes.remove(at),
        _ => bytes[at] ^= 1 << dice.random_range(0..8),
    }
    bytes
}

/// Runs `reads` once for each seed. Some files must read and some not, or the damage is no test.
fn fuzz(rounds: u64, reads: impl Fn(&mut Pcg32) -> bool) {
    let rounds = std::env::var("TEMPI_FUZZ_ROUNDS").map_or(rounds, |n| n.parse().unwrap());
    let round = |seed| {
        let run = std::panic::AssertUnwindSafe(|| reads(&mut Pcg32::seed_from_u64(seed)));
        std::panic::catch_unwind(run).unwrap_or_else(|_| panic!("with seed {seed}"))
    };
    let read = (0..rounds).filter(|&seed| round(seed)).count() as u64;
    assert!(0 < read && read < rounds, "{read} of {rounds} damaged files were read");
}

#[test]
fn damaged_layouts_never_panic() {
    let json: Value = serde_json::from_str(&python().to_json()).unwrap();
    fuzz(200, |dice| {
        let mut file = damage_json(json.clone(), dice);
        if dice.random_ratio(1, 8) {
            file = damage_bytes(file, dice);
        }
        let Ok(base) = Base::from_json(&String::from_utf8_lossy(&file)) else { return false };
        assert_eq!(Base::from_json(&base.to_json()).unwrap(), base);
        let setup = setup(|setup| {
            (setup.race, setup.frames) = (*Race::ALL.choose(dice).unwrap(), 300);
            setup.budget.work_per_frame = 100;
            setup.disturbances.wrong_terrain = dice.random_ratio(1, 8);
            setup.disturbances.building = dice.random_ratio(1, 8);
        });
        let technique = *Technique::ALL.choose(dice).unwrap();
        _ = play(&base, technique, &setup, dice.random_range(1..=12), 1);
        true
    });
}

#[test]
fn damaged_traces_never_panic() {
    let (base, mut text) = (python(), String::new());
    flate2::read::GzDecoder::new(TRACE).read_to_string(&mut text).unwrap();
    let (header, rows) = text[1..].split_once('\n').unwrap();
    let header: Value = serde_json::from_str(header).unwrap();
    fuzz(500, |dice| {
        let file = match dice.random_range(0..8) {
            0 => damage_bytes(TRACE.into(), dice),
            1..=2 => damage_bytes(text.clone().into(), dice),
            _ => [b"#", &damage_json(header.clone(), dice)[..], b"\n", rows.as_bytes()].concat(),
        };
        parse_trace(&file).is_ok_and(|trace| trace.verify(&base).is_ok())
    });
}
