use crate::Desk;

#[test]
fn a_match_draws_the_board_and_says_who_won_and_why() {
    let (text, _) = Desk::new().run("match --map LAKE --bots Random,Scripted", 0);
    assert!(text.starts_with("Lake, by Tempi\n") && text.contains("~~  ~~"), "{text}");
    assert!(
        text.contains("scripted (red) wins in round")
            && text.contains("blue has no units or buildings left")
    );
    assert!(!text.contains('\x1b'), "a pipe gets no colour");
    assert!(!text.contains(" \n"), "{text}");
}

#[test]
fn a_seed_repeats_and_its_replay_gives_the_same_result() {
    let desk = Desk::new();
    let play = |more: &str| {
        desk.json(&format!("match --map triad --bots random,scripted,vacuum --rounds 12 {more}"))
    };
    let result = play("--seed 3 --save a.jsonl --threads 1");
    play("--seed 3 --save b.jsonl --threads 2");
    play("--seed 4 --save c.jsonl");
    assert_eq!((&result["winner"], &result["rounds"]), (&serde_json::Value::Null, &12.into()));
    assert_eq!(desk.read("a.jsonl"), desk.read("b.jsonl"));
    assert_ne!(desk.read("a.jsonl"), desk.read("c.jsonl"));
    assert_eq!(desk.json("replay a.jsonl"), result);

    let text = desk.read("a.jsonl");
    let line = 1 + text.lines().position(|line| line.contains("capture")).unwrap();
    desk.write("a.jsonl", &text.replacen("capture", "move", 1));
    desk.fails("replay a.jsonl", 1, &format!("a.jsonl: line {line}: "));
}

#[test]
fn wrong_calls_exit_with_2_and_failures_with_1() {
    let desk = Desk::new();
    desk.fails("match --bots scripted,nobody", 2, "scripted, vacuum");
    desk.fails("match --bots random", 2, "the map is for 2 players, not 1");
    desk.fails("match --threads 257", 2, "from 1 to 256");
    desk.fails("match --rounds 0", 2, "--rounds");
    desk.fails(
        "match --map atlantis",
        1,
        "atlantis: there is no such file, and the bundled maps are lake,",
    );
    desk.fails(
        "match --bots random,random --rounds 1 --save no/such.jsonl",
        1,
        "cannot write no/such.jsonl",
    );
    desk.fails("replay none.jsonl", 1, "none.jsonl");
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tempi"));
    let done = command.args(["weewar", "maps", "list"]).stdout(writer).output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty(), "{done:?}");
}
