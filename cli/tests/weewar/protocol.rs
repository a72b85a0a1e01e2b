//! The manual's page on the protocol shows what is really said.

use serde_json::{Value, json};

use crate::Desk;
use crate::programs::{answering, script};

const PAGE: &str = include_str!("../../../docs/weewar/protocol.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let blocks = PAGE.split("```").skip(1).step_by(2);
    blocks.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The messages with a mark, each joined up from the lines that it is wrapped over.
fn shown(mark: &str) -> Vec<String> {
    let text = blocks("text").collect::<String>().replace("\n   ", "");
    text.lines().filter_map(|line| Some(line.strip_prefix(mark)?.into())).collect()
}

/// Whether `line` is `pattern`, with anything at all for each `…`.
fn fits(line: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('…');
    let rest = line.strip_prefix(pieces.next().unwrap());
    let Some(last) = pieces.next_back() else { return rest == Some("") };
    let rest = rest.and_then(|rest| pieces.try_fold(rest, |rest, it| Some(rest.split_once(it)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
}

#[test]
fn the_conversation_is_a_real_one() {
    let desk = Desk::new();
    desk.write("lines", &(shown("< ").join("\n") + "\n"));
    let bot = script(
        &desk,
        r#"exec 3< lines; while read -r line; do case $line in
           '{"type":"start"'* | '{"type":"end"'*) ;;
           *) read -r reply <&3; printf '%s\n' "$reply";;
           esac; done"#,
    );
    desk.json(&format!("match --map lake --rounds 1 --bots {bot},scripted --transcript log"));
    let log = desk.read("log");
    let sent: Vec<_> = log.lines().filter_map(|line| Some(line.split_once(" #1 > ")?.1)).collect();
    assert_eq!(sent.len(), shown("> ").len(), "{log}");
    for (line, pattern) in sent.into_iter().zip(shown("> ")) {
        assert!(fits(line, &pattern), "the page has\n{pattern}\nand Tempi wrote\n{line}");
    }
}

#[test]
fn questions_about_a_trial_position_agree_with_the_commands() {
    let desk = Desk::new();
    let step = |from, to| json!({"do": "move", "from": from, "to": to});
    let end = json!({"do": "end_turn"});
    // Blue's Trooper walks round the lake, and Red does nothing.
    let walk = [[3, 4], [3, 1], [6, 1], [9, 1]];
    let turn = |way: &[_]| [step(way[0], way[1]), end.clone(), end.clone()];
    let after: Vec<_> = walk.windows(2).flat_map(turn).collect();
    let attack = json!({"do": "attack", "from": [9, 1], "to": [9, 4], "target": [9, 5]});
    let mut lucky = attack.clone();
    lucky["battle"] = json!({"dealt": 10, "taken": 0});
    let questions = [
        json!({"ask": "odds", "after": after, "action": attack}),
        json!({"ask": "try", "after": after, "actions": [attack]}),
        json!({"ask": "try", "after": after, "actions": [lucky]}),
        json!({"ask": "route", "from": [3, 4], "to": [9, 5]}),
        json!({"ask": "route", "from": [3, 4], "to": [9, 5], "around_units": true}),
        json!({"ask": "try", "actions": [end, attack]}),
        json!({"ask": "threats", "afer": []}),
        end.clone(),
    ];
    desk.write("lines", &questions.map(|line| format!("{line}\n")).concat());
    let bot = script(&desk, &answering("cat lines"));
    desk.json(&format!("match --map lake --rounds 4 --bots {bot},random --transcript log"));
    let log = desk.read("log");
    let sent = log.lines().filter_map(|line| Some(line.split_once(" #1 > ")?.1));
    let replies: Vec<Value> =
        sent.skip(3).map(|line| serde_json::from_str(line).unwrap()).collect();

    let odds = desk.json("odds --attacker trooper --defender trooper");
    assert_eq!((&replies[0]["dealt"], &replies[0]["taken"]), (&odds["dealt"], &odds["taken"]));
    assert_eq!(replies[1]["battles"], json!([{"dealt": 5, "taken": 5}]));
    assert_eq!(replies[2]["game"]["units"].as_array().unwrap().len(), 3);
    let route = desk.json("route --map lake --from 3,4 --to 9,5");
    assert_eq!((&replies[3]["turns"], &replies[3]["stops"]), (&route["turns"], &route["stops"]));
    assert_eq!(replies[4], json!({"type": "answer", "turns": null, "stops": []}));
    assert_eq!(replies[5]["message"], "action 2: there is no unit at (9,1)");
    assert!(replies[6]["message"].as_str().unwrap().contains("unknown field `afer`"));
}

#[test]
#[ignore = "needs Python"]
fn the_bots_on_the_page_play_and_the_one_that_asks_takes_the_bases() {
    let desk = Desk::new();
    let [random, asking] = blocks("python").collect::<Vec<_>>().try_into().unwrap();
    desk.write("random_bot.py", random);
    desk.write("asking_bot.py", asking);
    let bots = "cmd:python3\tasking_bot.py,random,cmd:python3\trandom_bot.py";
    let report = desk.json(&format!("arena --bots {bots} --maps lake --games 1 --rounds 10"));
    assert_eq!(report["forfeits"], json!([]));
    let count = |bot: usize, what| report["bots"][bot]["style"][what].as_u64().unwrap();
    assert!(count(0, "captures") > count(1, "captures") && count(0, "attacks") > 0, "{report}");
}
