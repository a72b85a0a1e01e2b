//! Seeded streams of legal, illegal and damaged commands, from players and others.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_eliza::wire::Command;
use tempi_rules::Replay;

use crate::harness::Hosted;
use crate::xml::Node;

const SCRAPS: [&str; 12] = [
    "<offerPeace/>",
    "<withdrawPeace/>",
    "<sendReminder/>",
    "<removeGame/>",
    "<chat>&lt;&#x1F600;</chat>",
    "<unit x='32767' y='-32768'><move x='-32768' y='32767'/></unit>",
    "<movementOptions x='7' y='6' type='Jet'/>",
    "<attackOptions x='0' y='0' type='DFA' moved='255'/>",
    "<build x='0' y='0' type='&#1;é'/>",
    "&#xFFFF;",
    "<![CDATA[",
    "'\"",
];

/// One or two bodies: an action, perhaps as a move and the rest apart, or something worse.
fn commands(replay: &Replay, random: &mut Pcg32) -> Vec<String> {
    let game = replay.game();
    let command = Command::from(game.actions().choose(random).unwrap().coords(game.board()));
    let (mut text, scrap) = (command.to_string(), *SCRAPS.choose(random).unwrap());
    match (random.random_range(0..10), command) {
        (0, _) => text = scrap.into(),
        (1, _) => text.insert_str(random.random_range(0..text.len()), scrap),
        (2, _) => drop(text.remove(random.random_range(0..text.len()))),
        (3..6, Command::Unit { from, to, deed }) => {
            let parts =
                [Command::Unit { from, to, deed: None }, Command::Unit { from: to, to, deed }];
            return parts.map(|part| part.to_string()).into();
        }
        _ => {}
    }
    vec![text]
}

#[test]
fn whatever_is_sent_the_game_in_memory_is_the_game_on_disk() {
    let mut hosted = Hosted::new();
    let names = ["blue", "red", "other"];
    for seed in 0..4 {
        let (id, random) =
            (hosted.start(&names[..2 + seed % 2], |_| ()), &mut Pcg32::seed_from_u64(seed as u64));
        let mut clients = names.map(|name| hosted.client(name));
        for _ in 0..150 {
            let replay = hosted.data.replay(id).unwrap();
            if replay.game().ending().is_some() {
                break;
            }
            let sender = if random.random_bool(0.9) {
                replay.game().current().index()
            } else {
                random.random_range(0..3)
            };
            let mut accepted = false;
            for command in commands(&replay, random) {
                accepted |= Node::parse(&clients[sender].send(id, &command)).name == "ok";
            }
            assert!(accepted || hosted.data.replay(id).unwrap().events() == replay.events());
        }
        let in_memory = hosted.state(id).children.pop();
        hosted.restart();
        assert_eq!(hosted.state(id).children.pop(), in_memory);
    }
}
