//! Programs as bots. They are shell scripts, so that the tests need no other language.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempi_bots::{BotSpec, Level};

use crate::Desk;
use crate::arena::timeless;

const END_TURN: &str = r#"echo '{"do":"end_turn"}'"#;

/// Writes a script, and gives its name as a bot. A tab parts its words, since a space parts a call's.
pub fn script(desk: &Desk, text: &str) -> String {
    desk.write("bot.sh", text);
    "cmd:sh\tbot.sh".into()
}

/// A script that runs `answer` for each `act`.
pub fn answering(answer: &str) -> String {
    format!(r#"while read -r line; do case $line in '{{"type":"act"'*) {answer};; esac; done"#)
}

pub fn engine(bot: &str) -> String {
    format!("cmd:'{}'\tweewar\tengine\t--bot\t{bot}", env!("CARGO_BIN_EXE_tempi"))
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "{what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Waits for the end of the processes whose numbers are in the file `pids`. A zombie has ended.
pub fn all_end(desk: &Desk) {
    for pid in desk.read("pids").split_whitespace() {
        wait_until("a process is left behind", || {
            let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            let pid = rustix::process::Pid::from_raw(pid.parse().unwrap()).unwrap();
            rustix::process::test_kill_process(pid).is_err() || stat.contains(") Z ")
        });
    }
}

fn events(desk: &Desk, call: &str) -> String {
    desk.json(&format!("{call} --save game.jsonl"));
    desk.read("game.jsonl").split_once('\n').unwrap().1.into()
}

#[test]
fn every_built_in_bot_plays_the_same_game_through_engine() {
    let desk = Desk::new();
    let mut games = Vec::new();
    for bot in BotSpec::catalogue() {
        match bot.has_levels {
            true => games.push((format!("{}:quick", bot.name), "lake", 4)),
            false => games.extend(["lake", "strait"].map(|map| (bot.name.into(), map, 12))),
        }
    }
    let levels = Level::ALL.iter().filter(|&&level| level <= Level::Normal);
    games.extend(levels.map(|level| (format!("tempi:{level}"), "oasis", 2)));
    for (bot, map, rounds) in games {
        let call = format!("match --map {map} --rounds {rounds} --seed 5 --bots scripted");
        let direct = events(&desk, &format!("{call},{bot}"));
        assert_eq!(events(&desk, &format!("{call},{}", engine(&bot))), direct, "{bot} on {map}");
    }
}

#[test]
fn an_arena_of_programs_is_the_same_on_any_threads_and_reuses_those_that_offer_it() {
    let desk = Desk::new();
    let arena = "arena --players 3 --games 6 --rounds 5 --disable tank --credits 0,500,900 --bots";
    let nameless = |mut report: Value| {
        report["bots"][0]["name"].take();
        timeless(report)
    };
    let direct = nameless(desk.json(&format!("{arena} random,scripted")));
    for threads in [3, 1] {
        let call = format!("{arena} {},scripted --threads {threads}", engine("random"));
        assert_eq!(nameless(desk.json(&format!("{call} --transcript log"))), direct);
    }
    let count = |text| desk.read("log").matches(text).count();
    assert_eq!(["* starting", r#""type":"end""#, "* ended"].map(count), [1, 6, 1]);
}

#[test]
fn each_kind_of_failure_forfeits_with_its_cause_and_leaves_no_process() {
    let illegal = answering(r#"echo '{"do":"repair","at":[90,9]}'"#);
    let twice = answering(r#"printf '{"do":"end_turn"}\n{"do":"end_turn"}\n'"#);
    let asking = r#"yes '{"ask":"try","actions":[]}'"#;
    for (body, flags, cause, words) in [
        ("exit 3", "", "crash", "exit status: 3"),
        ("kill -s KILL $$", "", "crash", "signal: 9"),
        (&*format!("{END_TURN}; exit"), "", "crash", "exit status: 0"),
        ("sleep 999", "--timeout 1", "timeout", "must flush"),
        ("printf {; sleep 999", "--timeout 1", "timeout", "did not end its line"),
        (
            &format!("{END_TURN}; sleep 999"),
            "--start-timeout 60 --timeout 0.2",
            "timeout",
            "no action",
        ),
        (
            &format!("{END_TURN}; sleep 999"),
            "--time-limit 50 --time-margin 9",
            "timeout",
            "50ms for a turn",
        ),
        (&illegal, "", "illegal_action", "the map has no hex (90,9)"),
        (r#"echo '{"do":"fly"}'"#, "", "illegal_action", "unknown variant `fly`"),
        (r"printf 'hi \033[2J\377\n'", "", "bad_output", "`hi  [2J\u{fffd}`, which is not a JSON"),
        ("echo {}", "", "bad_output", "neither an action"),
        (r#"echo '{"type":"hello","protocol":2}'"#, "", "bad_output", "needs protocol 2"),
        ("cat /dev/zero", "", "flood", "a line of over 1 MB"),
        ("cat /dev/zero >&2", "", "flood", "to standard error"),
        (&twice, "", "flood", "unasked"),
        (asking, "--timeout 60", "flood", "of its input unread"),
    ] {
        let desk = Desk::new();
        // The child keeps the pipes open.
        let start = "sleep 999 & echo $$ $! > pids; echo last words >&2";
        let bot = script(&desk, &format!("{start}\n{body}"));
        let call = format!("match --map lake --bots {bot},random --save g.jsonl {flags}");
        let result = desk.json(call.trim_end());
        let forfeit = &result["players"][0]["forfeit"];
        assert!(result["winner"] == 1 && forfeit["cause"] == cause, "{body}: {result}");
        assert!(forfeit["message"].as_str().unwrap().contains(words), "{body}: {forfeit}");
        assert!(forfeit["stderr"] == "last words" || body.ends_with(">&2"), "{body}: {forfeit}");
        assert_eq!(desk.json("replay g.jsonl"), result);
        all_end(&desk);
    }
}

#[test]
fn loose_writing_and_wrong_questions_cost_nothing() {
    let desk = Desk::new();
    let lines = [
        r#"\357\273\277{"type":"info","depth":3}\r\n\r\n"#,
        r#"{"ask":"nothing"}\n{"ask":"reach","from":[1.0,400]}\n"#,
        r#" {"score": 0.5, "do": "end_turn"} \r\n"#,
    ];
    let bot = script(&desk, &answering(&format!("printf '{}'", lines.concat())));
    let result = desk.json(&format!("match --bots {bot},{bot} --rounds 2 --transcript log"));
    assert_eq!(result["players"][0]["state"], "drew");
    assert_eq!(desk.read("log").matches(r#"> {"type":"error""#).count(), 8);
}

#[test]
fn a_tournament_goes_on_after_forfeits_and_resumes_only_with_the_same_program() {
    let desk = Desk::new();
    let red_fails =
        format!(r#"case $line in *'"you":"red"'*) echo oh >&2; exit 1;; esac; {END_TURN}"#);
    let bot = script(&desk, &answering(&red_fails));
    let arena = format!("arena --bots {bot},random --maps lake --rounds 2 --out a.jsonl --games");
    desk.json(&format!("{arena} 2"));
    let report = desk.json(&format!("{arena} 4"));
    let counts = [&report["draws"], &report["losses"], &report["bots"][0]["forfeits"]];
    assert_eq!(counts, [2, 2, 2]);
    let last = json!({
        "game": 3, "map": "lake", "bot": 0, "seat": "red", "round": 1, "cause": "crash",
        "message": "the program ended before the game did (exit status: 1)", "stderr": "oh",
    });
    assert_eq!(report["forfeits"][1], last);
    let (text, _) = desk.run("merge a.jsonl", 0);
    assert!(text.contains("forfeited 2 times, first in game 1") && text.contains("\n    oh\n"));

    script(&desk, &answering(END_TURN));
    desk.fails(&format!("{arena} 6"), 1, "bot.sh has changed");
}

#[test]
fn no_process_outlives_its_game_or_tempi() {
    let desk = Desk::new();
    let body = format!("sleep 999 & echo $$ $! >> pids\n{}\necho > saved", answering(END_TURN));
    desk.json(&format!("match --bots {},random --rounds 1", script(&desk, &body)));
    assert_eq!(desk.read("saved"), "\n");
    all_end(&desk);

    for signal in [rustix::process::Signal::INT, rustix::process::Signal::KILL] {
        desk.write("pids", "");
        let bot = script(&desk, "trap '' INT TERM HUP; sleep 999 & echo $$ $! >> pids; wait");
        let mut tempi = Command::new(env!("CARGO_BIN_EXE_tempi"))
            .args(["weewar", "arena", "--threads", "2", "--out", "a.jsonl", "--bots"])
            .arg(format!("{bot},random"))
            .current_dir(&desk.0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the programs start", || desk.read("pids").lines().count() == 2);
        rustix::process::kill_process(rustix::process::Pid::from_child(&tempi), signal).unwrap();
        // A shell starts its background jobs deaf to Ctrl-C, and these tests may be one.
        std::thread::sleep(Duration::from_millis(100));
        tempi.kill().unwrap();
        tempi.wait().unwrap();
        all_end(&desk);
        assert_eq!(desk.read("a.jsonl").lines().count(), 1);
    }
}

#[test]
fn a_command_that_cannot_run_is_refused_with_advice() {
    let desk = Desk::new();
    desk.write("mybot.py", "import json\n");
    for (bot, code, advice) in [
        ("./mybot.py", 1, r#"write "cmd:python3 ./mybot.py""#),
        ("cmd:./mybot.py", 1, "not executable"),
        ("cmd:no-such-program", 1, "no such program on the PATH"),
        ("cmd:", 2, "write a command after cmd:"),
        ("cmd:sh\t'x", 2, "a quote is not closed"),
        ("cmd:sh\t1,2", 2, "A comma within a command needs quotes"),
    ] {
        desk.fails(&format!("arena --bots {bot},random"), code, advice);
    }
    desk.fails("match --bots cmd:sh\tmybot.py,random --transcript mybot.py", 2, "would be lost");
    assert!("cmd:sh".parse::<BotSpec>().is_err());

    let bot = script(&desk, r#"printf %s/ "$@" >&2"#);
    let result = desk.json(&format!("match --bots {bot}\t'a,b'\tc\\,d\t$HOME\t;,random"));
    assert_eq!(result["players"][0]["forfeit"]["stderr"], "a,b/c,d/$HOME/;/");
}
