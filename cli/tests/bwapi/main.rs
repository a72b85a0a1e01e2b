//! `tempi broodwar bot`, against a `stand-in` that the test starts and names.
#![cfg(all(feature = "broodwar", target_os = "linux"))]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

fn spawn(words: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tempi"));
    command.arg("broodwar").args(words.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Checks the exit code, and gives the lines of JSON and the errors.
fn finish(child: Child, code: i32) -> (Vec<Value>, String) {
    let done = child.wait_with_output().unwrap();
    let errors = String::from_utf8(done.stderr).unwrap();
    assert_eq!(done.status.code(), Some(code), "{errors}");
    (
        serde_json::Deserializer::from_slice(&done.stdout)
            .into_iter()
            .map(Result::unwrap)
            .collect(),
        errors,
    )
}

#[test]
fn the_bot_plays_match_after_match_and_ends_with_the_game() {
    let game = spawn("stand-in --race ZERG --frames 1500 --matches 2 --json");
    let (bot, errors) = finish(spawn(&format!("bot --server {} --wait 300 --json", game.id())), 0);
    let (game, _) = finish(game, 0);
    assert!(errors.contains("minute 1:") && errors.contains("The game has gone"), "{errors}");
    assert_eq!((bot.len(), &bot[0]), (2, &bot[1]));
    assert_eq!((&bot[0]["minerals"], &bot[0]["race"]), (&game[0]["minerals"], &"zerg".into()));
    assert!(bot[0]["minerals"].as_u64() > Some(300) && bot[0]["finished"] == true);
}

#[test]
fn a_game_that_is_killed_in_mid_match_is_no_error() {
    let mut game = spawn("stand-in --frames 1000000");
    let mut bot = spawn(&format!("bot --server {} --technique lock --wait 300 --json", game.id()));
    let mut progress = BufReader::new(bot.stderr.take().unwrap()).lines();
    let has_played = progress.any(|line| line.unwrap().starts_with("minute 1"));
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(has_played);
    assert_eq!(finish(bot, 0).0[0]["finished"], false);
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let no_game = format!("bot --server {} --wait 0", std::process::id());
    assert!(finish(spawn(&no_game), 1).1.contains("found no game"));
    assert!(finish(spawn(&format!("{no_game} --technique fast")), 2).1.contains("lock"));
    assert!(finish(spawn("stand-in nowhere"), 2).1.contains("python_start1"));
    assert!(finish(spawn("stand-in Cargo.toml"), 1).1.contains("Cargo.toml: not a dump"));
}

#[test]
fn recorded_matches_are_reviewed_and_replayed_even_if_cut() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    let game = spawn("stand-in --frames 900 --latency 6 --turn-size 2 --matches 2 --json");
    let words =
        format!("bot --server {} --wait 300 --json --record {}", game.id(), file("m.tempi"));
    let (bot, _) = finish(spawn(&words), 0);
    finish(game, 0);

    let words = format!("review {} --json --replay --report {}", file("m-2.tempi"), file("m.html"));
    let (review, notes) = finish(spawn(&words), 0);
    let base = &review[0][0];
    assert!(base["minerals"].as_u64().unwrap().abs_diff(bot[1]["minerals"].as_u64().unwrap()) <= 8);
    assert!(
        base["lock_minerals"].as_u64() > Some(100) && base["predictions_held"].as_u64() > Some(9)
    );
    assert!(base["base"] == "base1" && notes.contains("sent the recorded commands"), "{notes}");
    assert!(std::fs::read_to_string(file("m.html")).unwrap().contains("latency 6 and turn size 2"));

    let whole = std::fs::read(file("m.tempi")).unwrap();
    std::fs::write(file("cut"), &whole[..whole.len() * 2 / 3]).unwrap();
    assert!(finish(spawn(&format!("review {} --json", file("cut"))), 0).1.contains("breaks off"));
    assert!(finish(spawn("review Cargo.toml"), 1).1.contains("Cargo.toml: not a recording"));
}
