//! `train data`, `fit`, `tune` and `learn`, which train the baselines.

use const_fnv1a_hash::fnv1a_hash_str_32;
use serde_json::Value;

use crate::Desk;

/// Here `tempi` and a personality must mean `tempi1`, whatever they mean elsewhere.
#[test]
fn training_writes_what_it_wrote_in_the_release() {
    let desk = Desk::new();
    for (command, released) in [
        ("data --games 2 --bot turtle:quick", "cd76360d"),
        ("tune --games 2 --bot tempi:quick", "e66cfa9a"),
        // At the usual rate, one step is lost in the file's rounding.
        ("learn --games 4 --bot tempi:quick --rate 50000", "e5af1aef"),
    ] {
        desk.json(&format!("train {command} --maps pass --generated 0 --out out"));
        assert_eq!(format!("{:08x}", fnv1a_hash_str_32(&desk.read("out"))), released, "{command}");
    }
}

#[test]
fn a_disabled_unit_is_never_built_and_keeps_its_worth() {
    let desk = Desk::new();
    let has_raiders = |options: &str| {
        desk.json(&format!("train data --maps lake --generated 0 --games 12{options}"));
        let samples = desk.read("samples.jsonl");
        let lines: Vec<Value> =
            samples.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let names = lines[0]["features"].as_array().unwrap();
        let raider = names.iter().position(|name| name == "worth_raider").unwrap();
        lines[1..].iter().filter_map(|line| line["features"][raider].as_f64()).any(|it| it != 0.0)
    };
    assert!(has_raiders(""));
    assert!(!has_raiders(" --disable raider,Jet"));

    desk.write("start.toml", "version = 1\nworth_raider = 2\nworth_jet = 2");
    desk.json("train fit samples.jsonl --weights start.toml --disable raider");
    let fitted = desk.read("weights.toml");
    assert!(fitted.contains("worth_raider = 2.0") && fitted.contains("worth_jet = 1.0"));

    for command in ["tune", "learn --rate 50000"] {
        let weights = |options: &str| {
            desk.json(&format!("train {command} --maps pass --generated 0 --games 2{options}"));
            desk.read("weights.toml")
        };
        assert!(weights("") != weights(" --disable trooper"), "{command}");
    }
    desk.fails("train tune --disable tonk", 2, "Heavy Tank");
}
