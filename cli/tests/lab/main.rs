//! `tempi broodwar compare`, `bases`, `balance` and `verify`.
#![cfg(feature = "broodwar")]

mod compare;
mod maps;
mod verify;

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/broodwar");

/// Runs `tempi broodwar` in `folder`, checks its exit code, and gives its output and its errors.
fn run(folder: &Path, words: &str, code: i32) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tempi"));
    let done =
        command.current_dir(folder).arg("broodwar").args(words.split(' ')).assert().code(code);
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    (text(&done.get_output().stdout), text(&done.get_output().stderr))
}

fn json(folder: &Path, words: &str) -> Vec<Value> {
    serde_json::from_str(&run(folder, &format!("{words} --json"), 0).0).unwrap()
}
