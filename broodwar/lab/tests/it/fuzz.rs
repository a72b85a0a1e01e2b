//! Seeded damage to layouts and traces. It may give an error but never a panic, nor may what is
//! then done with a file that still reads.

use std::io::Read;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::Value;
use tempi_fuzz::damage;
use tempi_gather::{Race, Technique};
use tempi_lab::{parse_trace, play};
use tempi_sim::Base;

use crate::{python, setup};

const TRACE: &[u8] = include_bytes!("../data/trace.csv.gz");

#[test]
fn damaged_layouts_never_panic() {
    let json: Value = serde_json::from_str(&python().to_json()).unwrap();
    tempi_fuzz::files(200, |_, dice| {
        let mut file = damage::json(json.clone(), dice);
        if dice.random_ratio(1, 8) {
            file = damage::binary(&file, dice);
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
    // The same trace with a refinery, which needs three more columns.
    let mut with_gas = header.clone();
    with_gas["refineries"] = serde_json::json!([{"id": 200, "amount": 5000, "destroyed": 9}]);
    let (names, values) = rows.split_once('\n').unwrap();
    let gas_rows =
        format!("{names},carrying_gas,gas,list_place\n{}", values.replace('\n', ",0,0,1\n"));
    tempi_fuzz::files(500, |seed, dice| {
        let (header, rows) = if seed % 2 == 0 { (&header, rows) } else { (&with_gas, &*gas_rows) };
        let file = match dice.random_range(0..8) {
            0 => damage::binary(TRACE, dice),
            1..=2 => damage::text(&text, dice),
            _ => [b"#", &damage::json(header.clone(), dice)[..], b"\n", rows.as_bytes()].concat(),
        };
        parse_trace(&file).is_ok_and(|trace| trace.verify(&base).is_ok())
    });
}
