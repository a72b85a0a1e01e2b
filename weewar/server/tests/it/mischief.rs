//! Seeded streams of legal, illegal and damaged commands, from players and others.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use tempi_eliza::wire::Command;
use tempi_fuzz::damage;
use tempi_rules::Game;

use crate::harness::Hosted;
use crate::xml::Node;

const OTHERS: [&str; 12] = [
    "<offerPeace/>",
    "<withdrawPeace/>",
    "<sendReminder/>",
    "<removeGame/>",
    "<acceptInvitation/>",
    "<declineInvitation/>",
    "<chat>&lt;&#x1F600;</chat>",
    "<unit x='32767' y='-32768'><move x='-32768' y='32767'/></unit>",
    "<unit x='2' y='2'></unit>",
    "<movementOptions x='7' y='6' type='Jet'/>",
    "<attackOptions x='0' y='0' type='DFA' moved='1'/>",
    "<build x='0' y='0' type='Tank'/>",
];

/// One or two commands: an action, perhaps as a move and the rest apart, or something else.
fn commands(game: &Game, random: &mut Pcg32) -> Vec<String> {
    let action = game.actions().choose(random).map(|action| action.coords(game.board()));
    match (random.random_range(0..10), action.map(Command::from)) {
        _ if random.random_bool(0.002) => vec!["<surrender/>".into()],
        (0..2, _) | (_, None) => vec![OTHERS.choose(random).unwrap().to_string()],
        (2..5, Some(Command::Unit { from, to, deed })) => {
            let parts =
                [Command::Unit { from, to, deed: None }, Command::Unit { from: to, to, deed }];
            parts.map(|part| part.to_string()).into()
        }
        (_, Some(command)) => vec![command.to_string()],
    }
}

#[test]
fn whatever_is_sent_the_game_in_memory_is_the_game_on_disk() {
    let (names, mut sent) = (["blue", "red", "other"], 0);
    tempi_fuzz::run(3, |seed, random| {
        // A server for each seed, so that a damaged id cannot name another seed's game.
        let mut hosted = Hosted::new();
        let id = hosted.start(&names[..2 + seed as usize % 2], |_| ());
        let mut clients = names.map(|name| hosted.client(name));
        let mut before = hosted.data.replay(id).unwrap();
        for _ in 0..400 {
            let on_turn = random.random_bool(0.9).then(|| before.game().current().index());
            let sender = &mut clients[on_turn.unwrap_or_else(|| random.random_range(0..3))];
            for command in commands(before.game(), random) {
                let body = format!("<weewar game='{id}'>{command}</weewar>");
                let body = if random.random() { damage::text(&body, random) } else { body.into() };
                let response = sender.request("POST", "/api1/eliza", &body);
                let after = hosted.data.replay(id).unwrap();
                let blame = || format!("seed {seed}: {} got {response:?}", body.escape_ascii());
                assert_eq!(response.status, 200, "{}", blame());
                let accepted = Node::parse(&response.body).name == "ok";
                assert!(accepted || after.events() == before.events(), "{}", blame());
                (before, sent) = (after, sent + 1);
            }
        }
        let in_memory = hosted.state(id).children.pop();
        hosted.restart();
        assert_eq!(hosted.state(id).children.pop(), in_memory, "seed {seed}");
    });
    println!("{sent} commands");
}
