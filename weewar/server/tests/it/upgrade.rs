//! What the first release stored opens whole.

use std::io::Read;
use std::num::NonZeroU32;
use std::time::Duration;

use flate2::read::GzDecoder;
use rusqlite::Connection;
use serde_json::json;
use tempfile::TempDir;
use tempi_rules::{Ending, Replay, Seat};
use tempi_server::{Data, Options, Server, State, Verdict};

use crate::client::Client;
use crate::harness::{FINISHED, OK, serve};
use crate::visitor::Visitor;

/// The database of a club that the executable of Tempi 0.1.0 served. Never make it again.
fn club() -> TempDir {
    unpacked(include_bytes!("../samples/club-0.1.0.sqlite.gz"))
}

fn unpacked(packed: &[u8]) -> TempDir {
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), Vec::new());
    GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    std::fs::write(folder.path().join("tempi.sqlite"), bytes).unwrap();
    folder
}

const TOKENS: [(&str, &str); 3] = [
    ("ai_one", "lhAlyC3ImDpZpvpl3qpS0ZSBn"),
    ("x²", "ofOS50TtbwcqjwYPRSg6MeJzG"),
    ("x2", "AH8YRrSlv5Ex6NxQ36xeNGVAl"),
];

#[test]
fn a_club_of_the_first_release_goes_on_playing() {
    let folder = club();
    let server = serve(folder.path()).unwrap();
    let data = Data::open(folder.path()).unwrap();
    for (name, token) in TOKENS {
        Client::new(server.address(), Some((name, token))).read("headquarters");
        // Two of these names now count as the same, and each still finds its own account.
        assert_eq!(data.account(name).unwrap().unwrap().name, name);
    }
    let zoe = data.account("Zoe\u{308}").unwrap().unwrap();
    assert_eq!((zoe.rating, zoe.victories, zoe.losses), (1516, 1, 1));
    assert_eq!((zoe.rated.victories, zoe.rated.losses), (1, 0));

    let mut zoe = Visitor::at(&server);
    assert_eq!(zoe.form("/login", "name=zo%C3%AB&password=correct+horse").status, 303);
    let chat = zoe.get("/game/1/news?since=0").body;
    assert!(chat.contains("Good luck") && chat.contains("Merci, à toi aussi"), "{chat}");
    let replay = Replay::parse(zoe.get("/game/1/replay.jsonl").body.as_bytes()).unwrap();
    assert_eq!(replay.game().ending(), Some(Ending::Victory(Seat::Red)));
    assert_eq!((replay.events().len(), replay.game().map().title()), (5, "Ford".into()));
    assert!(zoe.get("/maps?q=ford&forces=air").body.contains("/map/1000000"));

    // The bot had built, and moved a Trooper that may still capture.
    let mut bot = Client::new(server.address(), Some(TOKENS[0]));
    assert_eq!(bot.send(3, "<unit x='2' y='0'><capture/></unit>"), FINISHED);
    assert_eq!(bot.send(3, "<finishTurn/>"), OK);
    let end_turn = json!({ "since": 5, "order": { "act": [{ "do": "end_turn" }] } });
    assert_eq!(zoe.post("/game/3/order", end_turn).0, 200);
    assert_eq!(bot.send(4, "<acceptInvitation/>"), OK);
    assert_eq!(Data::check(folder.path()).unwrap().games, 4);
}

#[test]
fn a_backup_of_the_first_release_is_checked_unchanged_and_restored() {
    let (old, new) = (club(), tempfile::tempdir().unwrap());
    let file = old.path().join("tempi.sqlite");
    let before = std::fs::read(&file).unwrap();
    let contents = Data::check(old.path()).unwrap();
    assert_eq!((contents.accounts, contents.games), (4, 4));
    assert_eq!(Data::restore(&file, new.path()).unwrap().contents, contents);
    assert!(std::fs::read(&file).unwrap() == before);
    assert_eq!(Data::open(new.path()).unwrap().games().unwrap()[0].name, "The final");
}

#[test]
fn a_database_is_not_migrated_under_an_older_server() {
    let folder = club();
    let lock = std::fs::File::create(folder.path().join("server.lock")).unwrap();
    lock.lock().unwrap();
    let data = Data::open(folder.path()).unwrap();
    assert_eq!(data.games().unwrap().len(), 4);
    assert!(data.add_account("ai_two").unwrap_err().to_string().contains("an older Tempi"));
}

/// The sample was written by a server of schema 2. Never make it again.
#[test]
fn a_database_of_schema_2_opens_whole_and_its_maps_can_be_tested() {
    let folder = unpacked(include_bytes!("../samples/club-schema-2.sqlite.gz"));
    let before = Data::check(folder.path()).unwrap();
    let options = Options::new(folder.path()).listen(([127, 0, 0, 1], 0).into());
    let few_games = options.map_tests(&"scripted".parse().unwrap(), NonZeroU32::MIN);
    let server = Server::start(few_games.local_play(false)).unwrap();
    let mut ann = Visitor::at(&server);
    assert_eq!(ann.form("/login", "name=ann&password=password").status, 303);
    assert_eq!(ann.get("/admin").status, 200);
    assert!(ann.get("/map/1000000").body.contains("There is a newer version"));
    let end_turn = json!({ "since": 4, "order": { "act": [{ "do": "end_turn" }] } });
    assert_eq!(ann.post("/game/1/order", end_turn).0, 200);

    let untested = "/maps?q=ford&fairness=untested";
    assert!(ann.get(untested).body.contains("/map/1000001"));
    // The layout is stored, so it must stay what it is.
    assert_eq!(
        ann.post("/map/1000001/test", json!(null)).1["layout"],
        "7_qfhYOuPZN5iCiOE3mn3RmnIVoGQDC7kxyKS2pC_5E"
    );
    let is_tested = |_| {
        std::thread::sleep(Duration::from_millis(50));
        !ann.get(untested).body.contains("/map/1000001")
    };
    assert!((0..2000).any(is_tested));
    assert_eq!(Data::check(folder.path()).unwrap(), before);
}

#[test]
fn a_database_of_schema_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let db = Connection::open(folder.path().join("tempi.sqlite")).unwrap();
    db.execute_batch(include_str!("../samples/schema-1.sql")).unwrap();
    let data = Data::open(folder.path()).unwrap();

    let standing: Vec<_> = data
        .accounts()
        .unwrap()
        .into_iter()
        .map(|it| format!("{} {}", it.name, it.rating))
        .collect();
    assert_eq!(standing, ["ai_one 1484", "ann 1500", "scripted (house) 1516"]);
    let games = data.games().unwrap();
    assert_eq!(
        games.iter().map(|game| game.state).collect::<Vec<_>>(),
        [State::Finished, State::Running]
    );
    assert_eq!(games[0].seats[0].result, Some(Verdict::Surrendered));
    assert!(data.replay(1).unwrap().events().len() > 5);

    // The token still logs in, and the running game still has its open move.
    let server = serve(folder.path()).unwrap();
    let mut bot = Client::new(server.address(), Some(("ai_one", "qiyPYsRVyjt2ye4grhU9S4iWO")));
    assert_eq!(bot.send(2, "<unit x='2' y='0'><capture/></unit>"), "<ok><finished/></ok>");
}
