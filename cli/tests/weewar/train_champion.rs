//! `train champion`, and the weights that it writes.

use std::process::{Child, Command, Stdio};

use assert_cmd::cargo::cargo_bin;

use crate::Desk;

/// Fourteen steps of imitation and fourteen of practice, so one checkpoint falls before the end.
const RUN: &str = "train champion --maps pass --games 224 --disable tank";

fn start(desk: &Desk, options: &str) -> Child {
    let call = format!("weewar {RUN} {options}");
    let mut command = Command::new(cargo_bin!("tempi"));
    command.current_dir(&desk.0).args(call.split(' ')).stdout(Stdio::null()).spawn().unwrap()
}

#[test]
fn shards_that_are_killed_and_started_again_learn_what_one_run_does() {
    let desk = Desk::new();
    assert_eq!(desk.json(&format!("{RUN} --folder whole --out whole.toml"))["steps"], 28);

    let shard = |index| start(&desk, &format!("--shard {index}/2 --threads 1 --out {index}.toml"));
    let (mut first, mut second) = (shard(1), shard(2));
    while !desk.0.path().join("training-run/checkpoint").exists() {
        assert!(first.try_wait().unwrap().is_none_or(|status| status.success()));
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    second.kill().unwrap();
    second.wait().unwrap();
    assert!(shard(2).wait().unwrap().success() && first.wait().unwrap().success());
    assert!(["1.toml", "2.toml"].iter().all(|name| desk.read(name) == desk.read("whole.toml")));

    let (_, notes) = desk.run(&format!("{RUN} --folder whole --out again.toml"), 0);
    assert!(notes.contains("carrying on from step 28 of 28"), "{notes}");
    assert!(desk.read("again.toml") == desk.read("whole.toml"));
    desk.fails(&format!("{RUN} --folder whole --seed 2"), 1, "a run with --seed 1");

    let arena = "arena --maps pass --games 4 --rounds 25 --weights whole.toml --bots";
    assert_eq!(desk.json(&format!("{arena} tempi:hard,random"))["losses"], 0);
    desk.fails(&format!("{arena} scripted,random"), 1, "which scripted cannot use");
}

#[test]
fn a_checkpoint_that_is_cut_or_foreign_is_refused_and_kept() {
    let desk = Desk::new();
    let run = "train champion --maps pass --games 1";
    desk.json(run);
    let path = desk.0.path().join("training-run/checkpoint");
    let whole = std::fs::read(&path).unwrap();
    for (bytes, problem) in [(&whole[..5000], "cut short"), (b"notes", "not a training file")] {
        std::fs::write(&path, bytes).unwrap();
        desk.fails(run, 1, problem);
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn with_weights_of_version_1_tempi_says_that_it_plays_as_tempi1() {
    let desk = Desk::new();
    desk.write("old.toml", "version = 1\ncaution = 1");
    let call = "arena --maps pass --games 2 --rounds 2 --weights old.toml --bots";
    let notes = |bots| desk.run(&format!("{call} {bots}"), 0).1;
    assert!(notes("turtle:quick,random").contains("so turtle:quick plays as tempi1"));
    assert!(!notes("scripted,random").contains("plays as"));
}
