//! `arena`, `merge`, `explain`, `bench`, `bots` and `train`.

use std::process::Command;

use serde_json::Value;

use crate::Desk;

const ARENA: &str = "arena --bots scripted,vacuum --maps lake pass --games 11 --rounds 25";

/// A report without its timings, which are all that may differ between runs.
pub fn timeless(mut report: Value) -> Value {
    report["ms_per_turn"].take();
    for bot in report["bots"].as_array_mut().unwrap() {
        bot["style"]["ms"].take();
    }
    report
}

#[test]
fn threads_shards_and_a_stopped_run_all_give_the_result_of_one_run() {
    let desk = Desk::new();
    let whole = timeless(desk.json(&format!("{ARENA} --threads 1 --out whole.jsonl")));
    assert_eq!(
        ["wins", "losses", "draws"].map(|key| whole[key].as_u64().unwrap()).iter().sum::<u64>(),
        11
    );

    for shard in 1..=3 {
        let part = desk.json(&format!("{ARENA} --threads 3 --shard {shard}/3 --out {shard}.jsonl"));
        assert!(part["missing"].as_u64().unwrap() >= 7);
    }
    assert_eq!(timeless(desk.json("merge 3.jsonl 1.jsonl 2.jsonl 1.jsonl --out all.jsonl")), whole);
    assert_eq!(timeless(desk.json("merge all.jsonl")), whole);

    let text = desk.read("whole.jsonl");
    let cut = text.match_indices('\n').nth(4).unwrap().0 + 30;
    desk.write("stopped.jsonl", &text[..cut]);
    assert_eq!(timeless(desk.json(&format!("{ARENA} --out stopped.jsonl"))), whole);
    let resumed = desk.read("stopped.jsonl");
    assert!(resumed.starts_with(&text[..cut - 30]) && resumed.lines().count() == 12);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_gnu_parallel_works() {
    let desk = Desk::new();
    let job = format!(
        "{} weewar {ARENA} --threads 1 --shard {{}}/4 --out part-{{}}.jsonl",
        env!("CARGO_BIN_EXE_tempi")
    );
    let run = Command::new("parallel")
        .current_dir(&desk.0)
        .args(["--will-cite", &job, ":::", "1", "2", "3", "4"])
        .output();
    assert!(run.unwrap().status.success());
    let merged = desk.json("merge part-1.jsonl part-2.jsonl part-3.jsonl part-4.jsonl");
    assert_eq!(timeless(merged), timeless(desk.json(ARENA)));
}

#[test]
fn a_file_of_other_results_is_left_alone() {
    let desk = Desk::new();
    desk.json("arena --bots random,random --games 2 --rounds 2 --out a.jsonl");
    let before = desk.read("a.jsonl");
    desk.fails(
        "arena --bots random,random --games 2 --rounds 3 --out a.jsonl",
        1,
        "differs in its round limit",
    );
    desk.write("notes.txt", "my notes");
    desk.fails("arena --out notes.txt", 1, "notes.txt: line 1: this is not");
    assert_eq!((desk.read("a.jsonl"), desk.read("notes.txt")), (before.clone(), "my notes".into()));
    desk.write("b.jsonl", &before.replacen("\"result\"", "\"x\"", 1));
    desk.fails("merge b.jsonl", 1, "line 2: missing field `result`");
    desk.fails("arena --bots scripted", 2, "2 to 100 bots");
    desk.fails("arena --shard 0/2", 2, "I from 1 to N");
    desk.fails("arena --bots random,random,random --sprt", 2, "two bots");
}

#[test]
fn the_sequential_test_stops_at_the_same_game_on_any_threads() {
    let desk = Desk::new();
    let test = "arena --bots scripted,random --maps lake --sprt --elo1 100";
    let report = timeless(desk.json(&format!("{test} --threads 1")));
    assert_eq!(report["sprt"]["verdict"], "stronger");
    assert_eq!(timeless(desk.json(&format!("{test} --threads 4"))), report);
    let (text, _) = desk.run("arena --bots random,scripted --maps lake --sprt --elo1 100", 0);
    assert!(text.contains("random is not 100 Elo stronger than scripted"), "{text}");
}

#[test]
fn the_handicap_falls_on_the_first_bot_in_both_seats() {
    let report = Desk::new()
        .json("arena --bots scripted,scripted,random --maps lake --games 2 --handicap 100");
    assert_eq!(report["pairings"][0]["losses"], 2);
    assert_eq!(report["pairings"][2]["wins"], 2);
}

#[test]
fn a_printed_personality_plays_and_explains_itself() {
    let desk = Desk::new();
    desk.write("mine.toml", &desk.run("bots Turtle", 0).0);
    let fingerprint = |bot| {
        desk.json(&format!("bench --maps lake --rounds 6 --bot {bot}"))["fingerprint"].clone()
    };
    assert_eq!(fingerprint("mine.toml:quick"), fingerprint("turtle:quick"));
    assert_ne!(fingerprint("mine.toml:quick"), fingerprint("tempi:quick"));

    desk.json("match --map lake --bots scripted,scripted --rounds 9 --save game.jsonl");
    let turn = desk.json("explain game.jsonl --round 7 --seat RED --bot mine.toml:quick");
    assert_eq!(turn["seat"], "red");
    assert!(turn["steps"][0]["reasons"][0].is_string());
    desk.fails("explain game.jsonl --round 10", 1, "rounds 1 to 9");
}

#[test]
fn training_makes_weights_that_the_arena_takes() {
    let desk = Desk::new();
    desk.json("train data --maps lake --generated 1 --games 16");
    assert!(desk.json("train fit samples.jsonl --afresh --out fitted.toml")["loss"].is_f64());
    for threads in [1, 2] {
        desk.json(&format!("train tune --maps lake --games 16 --weights fitted.toml --threads {threads} --out {threads}.toml"));
    }
    assert_eq!(desk.read("1.toml"), desk.read("2.toml"));
    assert_ne!(desk.read("1.toml"), desk.read("fitted.toml"));
    for threads in [2, 1] {
        let learn = "train learn --maps lake --generated 0 --games 34 --weights fitted.toml";
        desk.json(&format!("{learn} --threads {threads} --out {threads}.toml"));
    }
    assert_eq!(desk.read("1.toml"), desk.read("2.toml"));
    assert!(desk.read("1.toml").contains("[networks]"));
    assert_eq!(
        desk.json("arena --bots scripted,random --maps lake --games 2 --weights 1.toml")["wins"],
        2
    );
}

#[test]
fn samples_of_version_1_open() {
    let desk = Desk::new();
    let (header, samples) = include_str!("samples-v1.jsonl").split_once('\n').unwrap();
    desk.write("samples.jsonl", &format!("{header}\n{}", samples.repeat(50)));
    assert_eq!(desk.json("train fit samples.jsonl")["samples"], 100);
}
