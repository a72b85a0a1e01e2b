//! The requests that the historic clients were recorded sending, and the original site's replies.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use sha2::{Digest, Sha256};
use tempi_rules::{Map, UnitKind};

use crate::harness::{FINISHED, Hosted, OK};
use crate::xml::Node;

fn shared(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../shared/weewar", path].iter().collect()
}

fn sample(name: &str) -> Node {
    Node::parse(&fs::read_to_string(shared(&format!("eliza-samples/{name}.xml"))).unwrap())
}

/// The head and the body of each request in a recording.
fn requests(recording: &str) -> impl Iterator<Item = (&str, &str)> {
    recording.split("\n###").skip(1).map(|entry| {
        let request = entry.split_once('\n').unwrap().1;
        let (head, rest) = request.split_at(request.find("\r\n\r\n").unwrap() + 4);
        let length = head
            .lines()
            .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        (head, &rest[..length.unwrap_or(0)])
    })
}

/// How the reply to a recorded request must begin, after its status and any declaration.
fn expected(head: &str, body: &str) -> (u16, &'static str) {
    let path = head.split(' ').nth(1).unwrap().to_lowercase();
    let private = ["eliza", "headquarters", "gamestate"].iter().any(|route| path.contains(route));
    if private && !head.to_lowercase().contains("authorization") {
        return (401, "<error>");
    }
    let by_path = [
        ("specifications", "<!DOCTYPE html>"),
        ("headquarters", "<games><game inNeedOfAttention="),
        ("games/open", "<games>"),
        ("game", "<game id="),
        ("maps", "<maps><map id="),
        ("map", r#"<map id="7">"#),
        ("users", "<users><user "),
        ("user", r#"<user name="rival""#),
    ];
    let by_body = [
        (" & ", "<error>"),
        ("Options", "<ok><coordinate "),
        ("<attack", "<ok><attack "),
        ("<unit", FINISHED),
    ];
    let found = by_path
        .iter()
        .find(|(word, _)| path.contains(word))
        .or(by_body.iter().find(|(word, _)| body.contains(word)));
    (200, found.map_or(OK, |&(_, start)| start))
}

#[test]
#[ignore = "needs ../shared"]
fn every_recorded_request_is_answered() {
    let mut hosted = Hosted::new();
    hosted.add("ai_bot");
    hosted.add("rival");
    let token: [u8; 32] = Sha256::digest("token123").into();
    hosted.db().execute("UPDATE accounts SET token = ? WHERE name = 'ai_bot'", [token]).unwrap();
    hosted.tokens.insert("ai_bot".into(), "token123".into());
    // Each request gets fresh games, whose ids must be as long as the recorded 101 and 102.
    while hosted.invite(&["blue", "red"], |_| ()) < 100 {}

    let (mut bot, mut sent) = (hosted.client("ai_bot"), 0);
    for file in fs::read_dir(shared("client-requests")).unwrap() {
        for (head, body) in requests(&fs::read_to_string(file.unwrap().path()).unwrap()) {
            let (running, invited) = (
                hosted.start(&["ai_bot", "rival"], |_| ()),
                hosted.invite(&["ai_bot", "rival"], |_| ()),
            );
            let before = [
                ("<repair", "<unit x='0' y='4'><attack x='0' y='5'/></unit>"),
                ("<repair", "<finishTurn/>"),
                ("<sendReminder", "<finishTurn/>"),
                ("<removeGame", "<surrender/>"),
            ];
            for (_, command) in before.iter().filter(|(word, _)| body.contains(word)) {
                assert!(bot.send(running, command).starts_with("<ok"));
            }
            if body.contains("<repair") {
                assert_eq!(hosted.client("rival").send(running, "<finishTurn/>"), OK);
            }

            let renumber = |text: &str| {
                text.replace("101", "\0")
                    .replace("102", &invited.to_string())
                    .replace('\0', &running.to_string())
            };
            let (line, headers) = head.split_once('\n').unwrap();
            let (head, body) = (format!("{}\n{headers}", renumber(line)), renumber(body));
            let mut client = hosted.connect(None);
            let response = if head.contains("100-continue") && !body.is_empty() {
                assert_eq!(client.exchange(head.as_bytes()).unwrap().status, 100);
                client.exchange(body.as_bytes()).unwrap()
            } else {
                client.exchange(format!("{head}{body}").as_bytes()).unwrap()
            };
            let (status, start) = expected(&head, &body);
            let reply = response.body.split_once("?>").map_or(&*response.body, |(_, reply)| reply);
            assert!(
                response.status == status && reply.starts_with(start),
                "{head}{body}\n{response:?}"
            );
            sent += 1;
        }
    }
    assert_eq!(sent, 115);
}

/// The path of every element and attribute, and each pair of different elements that stand in a row.
#[derive(Default)]
struct Shape {
    paths: BTreeSet<String>,
    order: BTreeSet<(String, String)>,
}

impl Shape {
    fn of(documents: &[Node]) -> Self {
        let mut shape = Self::default();
        documents.iter().for_each(|root| shape.add(root, &root.name));
        shape
    }

    fn add(&mut self, node: &Node, path: &str) {
        self.paths.insert(path.into());
        self.paths.extend(node.attributes.iter().map(|(name, _)| format!("{path}@{name}")));
        let paths: Vec<_> =
            node.children.iter().map(|child| format!("{path}/{}", child.name)).collect();
        self.order.extend(
            paths
                .windows(2)
                .filter(|pair| pair[0] != pair[1])
                .map(|pair| (pair[0].clone(), pair[1].clone())),
        );
        node.children.iter().zip(&paths).for_each(|(child, path)| self.add(child, path));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn replies_have_the_shape_of_the_original_sites() {
    let hosted = Hosted::new();
    let mut blue = hosted.client("blue");
    hosted.invite(&["blue", ""], |_| ());
    let running = hosted.start(&["blue", "red"], |game| game.disabled = [UnitKind::Jet].into());
    assert_eq!(
        blue.send(running, "<unit x='2' y='2'><move x='3' y='2'/><capture/></unit>"),
        FINISHED
    );
    let battle = Node::parse(&blue.send(running, "<unit x='4' y='3'><attack x='5' y='3'/></unit>"));
    assert_eq!(Shape::of(&[battle]).paths, Shape::of(&[sample("reply-attack")]).paths);
    let over = hosted.duel();
    assert_eq!(
        [blue.send(over, "<build x='0' y='0' type='Tank'/>"), blue.send(over, "<surrender/>")],
        [OK; 2]
    );

    // Our replies, the samples, and what only one of them has.
    let cases: [(&[&str], &[&str], &[&str]); 7] = [
        (&["headquarters"], &["headquarters-2008", "headquarters-2009"], &[]),
        (
            &["gamestate/1", "gamestate/2", "gamestate/3"],
            &["gamestate-2011-first-turn", "gamestate-2011-running", "gamestate-2011-finished"],
            &["game/factions/faction/unit@capturingGrade", "game/factions/faction@colour"],
        ),
        (&["game/2", "game/3"], &["game-2009"], &["game/playingSinceMillis", "game/sinceSeconds"]),
        (&["games/open"], &["games-open"], &[]),
        (&["maps"], &["maps-latest"], &[]),
        (&["user/blue"], &["user-2009"], &[]),
        (&["users/all"], &["users-all"], &[]),
    ];
    for (routes, samples, differences) in cases {
        let ours = Shape::of(&routes.iter().map(|route| blue.read(route)).collect::<Vec<_>>());
        let theirs = Shape::of(&samples.iter().map(|name| sample(name)).collect::<Vec<_>>());
        assert_eq!(
            ours.paths.symmetric_difference(&theirs.paths).collect::<Vec<_>>(),
            differences,
            "{routes:?}"
        );
        let known =
            |(a, b): &&(String, String)| theirs.paths.contains(a) && theirs.paths.contains(b);
        let misplaced: Vec<_> = ours.order.difference(&theirs.order).filter(known).collect();
        assert!(misplaced.is_empty(), "{misplaced:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_imported_map_is_served_as_the_original_site_served_it() {
    let hosted = Hosted::new();
    for id in [2, 8, 38234] {
        let map = Map::parse(&fs::read(shared(&format!("maps/{id}.json"))).unwrap()).unwrap();
        assert_eq!(hosted.data.add_map(&map).unwrap(), id);
        let [ours, theirs] =
            [hosted.connect(None).read(&format!("map/{id}")), sample(&format!("map-{id}"))];
        let tiles = |map: &Node| -> BTreeSet<BTreeSet<_>> {
            map.all("terrains/terrain")
                .iter()
                .map(|tile| tile.attributes.iter().cloned().collect())
                .collect()
        };
        assert_eq!(tiles(&ours), tiles(&theirs));
        assert_eq!(ours.text("creator"), map.maker());
        let [ours, theirs] = [ours, theirs].map(|map| Shape::of(&[map]));
        assert_eq!((ours.paths, ours.order), (theirs.paths, theirs.order));
    }
}
