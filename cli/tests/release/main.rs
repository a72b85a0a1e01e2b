//! What the release stored still opens, and what it was asked it is still asked.
//!
//! Everything beside this file came from the release's executable, but for the trace, which only
//! the game writes. Never write it again. The server's database and the army's notes are opened by
//! the tests of their own crates.
#![cfg(all(feature = "online", feature = "broodwar"))]

use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempi_bots::{Personality, Weights};
use tempi_rules::{Map, Replay};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/files").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// Standard output of a command that is run among copies of the files.
fn run(arguments: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for file in path("").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let mut tempi = cargo_bin_cmd!("tempi");
    let done = tempi.current_dir(&folder).args(arguments.split(' ')).assert().success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

/// Fields may have been added. None may be gone or have changed.
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{place}: {key} is gone"));
                assert_holds(now, then, &format!("{place}: {key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, place));
        }
        // The last digits of a logarithm depend on the system.
        (Value::Number(now), Value::Number(then)) => {
            let (now, then) = (now.as_f64().unwrap(), then.as_f64().unwrap());
            assert!((now - then).abs() <= 1e-9 * then.abs(), "{place}: {now}, not {then}");
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn commands_give_the_answers_that_the_release_gave() {
    let lines: Vec<_> = include_str!("answers.txt").lines().collect();
    for [command, answer] in lines.as_chunks().0 {
        assert_holds(&json(&run(&format!("{command} --json"))), &json(answer), command);
    }
}

#[test]
fn every_command_and_flag_is_still_there() {
    for (command, flags) in include_str!("flags.txt").lines().filter_map(|it| it.split_once(": ")) {
        let help = run(&format!("{command} --help"));
        for flag in flags.split(' ') {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
}

#[test]
fn what_is_read_and_written_again_has_lost_nothing() {
    let (map, replay, layout) = (read("map.json"), read("replay.jsonl"), read("layout.json"));
    assert_holds(&json(&Map::parse(map.as_bytes()).unwrap().to_json()), &json(&map), "map");
    let again = tempi_sim::Base::from_json(&layout).unwrap().to_json();
    assert_holds(&json(&again), &json(&layout), "layout");
    let lines = |text: &str| text.lines().map(json).collect();
    let again = Replay::parse(replay.as_bytes()).unwrap().to_text();
    assert_holds(&lines(&again), &lines(&replay), "replay");

    let weights = read("weights.toml");
    let again = Weights::parse(weights.as_bytes()).unwrap().to_toml();
    assert!(again.contains(weights.strip_prefix("version = 1\n").unwrap()));
}

#[test]
fn a_personality_and_an_army_open() {
    let turtle = Personality::parse(read("personality.toml").as_bytes()).unwrap();
    assert_eq!((turtle.aggression, turtle.greed), (1.0, 4.0));
    assert_eq!((turtle.favourites.len(), turtle.dislikes.len()), (2, 1));
    let army = tempi_eliza::Army::from_config(&path("army.toml")).unwrap();
    assert_eq!(army.server().address(), "http://127.0.0.1:8151");
    assert!(["ai_one", "turtle"].iter().all(|word| format!("{army:?}").contains(word)));
}

#[test]
fn an_arena_carries_on_from_its_results() {
    let arena = "weewar arena --bots scripted,vacuum --maps lake --rounds 12 --out results.jsonl";
    // The times show that the games came from the file.
    let stored = json(&run("weewar merge results.jsonl --json"));
    assert_eq!(json(&run(&format!("{arena} --games 4 --json"))), stored);
}
