//! Running a club: seats, the ladder, the host's powers and the library.

use serde_json::{Value, json};
use tempi_rules::{Map, MapInfo};
use tempi_server::{CallOff, State};

use crate::harness::{FIELD, Hosted, OK, error, field};
use crate::visitor::{Visitor, header};

fn people<const N: usize>(hosted: &Hosted, names: [&str; N]) -> [Visitor; N] {
    names.map(|name| {
        let mut visitor = Visitor::new(hosted);
        assert_eq!(visitor.sign_up(name).status, 303);
        visitor
    })
}

fn club() -> Hosted {
    Hosted::with(|options| options.local_play(false))
}

fn say(visitor: &mut Visitor, text: &str) {
    assert_eq!(
        visitor.post("/game/1/order", json!({ "since": 0, "order": { "chat": text } })).0,
        200
    );
}

fn json_at(visitor: &mut Visitor, path: &str) -> Value {
    serde_json::from_str(&visitor.get(path).body).unwrap()
}

fn upload(visitor: &mut Visitor, path: &str, edit: impl FnOnce(&mut MapInfo)) -> String {
    let mut info = field().info().clone();
    edit(&mut info);
    let file = Map::new(info, field().tiles().to_vec()).unwrap().to_json();
    let part = "Content-Disposition: form-data; name=\"map\"; filename=\"m.json\"";
    let body = format!("--x\r\n{part}\r\n\r\n{file}\r\n--x--\r\n");
    let reply = visitor.send(&format!("POST {path}"), "multipart/form-data; boundary=x", &body);
    header(&reply, "location").map_or(reply.body.clone(), str::to_owned)
}

#[test]
fn an_open_seat_is_given_back_and_only_the_maker_cancels() {
    let hosted = club();
    let [mut ann, mut bob] = people(&hosted, ["ann", "bob"]);
    let form = format!("once=a&map={FIELD}&seat0=open&seat1=open&seat2=nobody");
    let made = [(); 2].map(|()| header(&ann.form("/new", &form), "location").unwrap().to_owned());
    assert_eq!((made, hosted.data.games().unwrap().len()), (["/game/1"; 2].map(String::from), 1));
    assert!(ann.get("/").body.split("Waiting for others").nth(1).unwrap().contains("/game/1"));

    assert_eq!(
        ["join", "join", "decline", "cancel"]
            .map(|it| bob.form(&format!("/game/1/{it}"), "").status),
        [303, 303, 303, 409]
    );
    let game = hosted.data.games().unwrap().remove(0);
    assert!(game.state == State::Lobby && game.seats.iter().all(|it| it.player.is_none()));
    ann.form("/game/1/cancel", "");
    assert_eq!(hosted.data.games().unwrap()[0].called_off, Some(CallOff::Cancelled));

    // Once dice have fallen, cancelling would be a way out of a loss.
    ann.form("/new", &format!("map={FIELD}&seat2=nobody&rated=on"));
    let attack = json!({ "do": "attack", "from": [4, 3], "to": [4, 3], "target": [5, 3] });
    ann.post("/game/2/order", json!({ "since": 0, "order": { "act": [attack] } }));
    assert_eq!(ann.form("/game/2/cancel", "").status, 409);
}

#[test]
fn a_draw_by_a_short_round_limit_wins_no_points_from_a_house_bot() {
    let hosted = club();
    let [mut ann] = people(&hosted, ["ann"]);
    ann.form("/new", &format!("map={FIELD}&seat1=random&seat2=nobody&rated=on&rounds=1"));
    ann.post("/game/1/order", json!({ "since": 0, "order": { "act": [{ "do": "end_turn" }] } }));
    hosted.until(1, |state| state.text("state") == "finished");
    let account = hosted.data.account("ann").unwrap().unwrap();
    assert_eq!((account.draws, account.rated.draws), (1, 0));
    assert!(ann.get("/ladder").body.contains("The top place is free"));
    assert!(ann.get("/game/1").body.contains("It is a draw, because round 1 was the last."));
}

#[test]
fn a_browser_that_is_logged_out_hears_no_more_chat() {
    let hosted = club();
    let [mut ann, mut bob] = people(&hosted, ["ann", "bob"]);
    ann.form("/new", &format!("map={FIELD}&seat1=open&seat2=nobody"));
    bob.form("/game/1/join", "");
    let mut stolen = Visitor::new(&hosted);
    stolen.form("/login", "name=ann&password=password");
    let stamp = json_at(&mut stolen, "/game/1/news?since=0")["stamp"].as_str().unwrap().to_owned();
    let heard = std::thread::scope(|scope| {
        let waiting =
            scope.spawn(|| json_at(&mut stolen, &format!("/game/1/news?since=0&stamp={stamp}")));
        ann.form("/account/password", "old=password&new=something+new");
        say(&mut bob, "a secret");
        waiting.join().unwrap()
    });
    assert_eq!((&heard["me"], &heard["chat"]), (&Value::Null, &json!([])));

    assert_eq!(json_at(&mut ann, "/attention")["unread"], json!([{ "game": 1, "lines": 1 }]));
    assert_eq!(json_at(&mut bob, "/attention"), json!({ "waiting": [], "unread": [] }));
    ann.post("/game/1/read", json!({ "lines": 1 }));
    assert_eq!(json_at(&mut ann, "/attention")["unread"], json!([]));
}

#[test]
fn the_hosts_commands_take_hold_in_a_running_server() {
    let hosted = Hosted::new();
    let (id, data) =
        (hosted.start(&["blue", "red", "other"], |game| game.rated = true), &hosted.data);
    let mut blue = hosted.client("blue");
    assert_eq!([blue.send(id, "<chat>one</chat>"), blue.send(id, "<chat>two</chat>")], [OK; 2]);
    data.remove_chat_line(id, 0).unwrap();
    assert_eq!(hosted.client("red").send(id, "<chat>three</chat>"), OK);
    let texts = || Vec::from_iter(data.chat(id).unwrap().into_iter().map(|line| line.text));
    assert_eq!(texts(), ["two", "three"]);

    let lets_in = |name, token: &str| {
        hosted
            .connect(Some((name, &hosted.tokens[token])))
            .request("GET", "/api1/headquarters", "")
            .status
            == 200
    };
    data.set_suspended("red", true).unwrap();
    assert!(!lets_in("red", "red"));
    data.set_suspended("red", false).unwrap();
    assert!(data.rename_account("red", "BLUE").is_err());
    data.rename_account("red", "Rouge").unwrap();
    assert!(lets_in("Rouge", "red") && !lets_in("red", "red"));

    // The very next order is judged on the game as the command left it.
    data.delete_account("Rouge").unwrap();
    assert_eq!(blue.send(id, "<finishTurn/>"), OK);
    let state = hosted.state(id);
    assert_eq!(
        state.each("factions/faction", "playerName"),
        ["blue", "Deleted account 2", "other"]
    );
    assert_eq!(state.each("factions/faction", "current"), ["-", "-", "true"]);
    assert!(!lets_in("Deleted account 2", "red") && texts() == ["two"]);
    data.add_account("Rouge").unwrap();

    data.cancel_game(id).unwrap();
    assert_eq!(hosted.client("other").send(id, "<finishTurn/>"), error("Not your turn."));
    assert!(data.accounts().unwrap().iter().all(|it| (it.rating, it.losses) == (1500, 0)));
    assert_eq!(data.replay(id).unwrap().events().len(), 2);
    assert!(Visitor::new(&hosted).get("/game/1").body.contains("The host stopped this game"));
    tempi_server::Data::check(hosted.folder.path()).unwrap();
}

#[test]
fn only_an_admin_uses_the_admin_pages() {
    let hosted = club();
    let [mut ann, mut bob] = people(&hosted, ["ann", "bob"]);
    bob.form("/account/bots", "name=ai_bob");
    upload(&mut bob, "/maps", |info| info.name = "Mine".into());
    bob.form("/new", "map=1000000&seat1=open&seat2=nobody");
    say(&mut bob, "hello");
    let tasks = [
        "remove_line&subject=1+0",
        "cancel_game&subject=1",
        "remove_map&subject=1000000",
        "suspend&subject=bob",
        "rename&subject=bob&new_name=rob",
        "delete&subject=rob",
    ];
    assert_eq!(ann.get("/admin").status, 403);
    assert!(tasks.iter().all(|task| ann.form("/admin", &format!("task={task}")).status == 403));
    hosted.data.set_admin("ann", true).unwrap();
    for (tab, shown) in
        [("accounts", "ai_bob"), ("games", "Mine"), ("maps", "uploaded by"), ("chat", "hello")]
    {
        assert!(ann.get(&format!("/admin?tab={tab}")).body.contains(shown), "{tab}");
    }
    for task in tasks {
        assert_eq!(ann.form("/admin", &format!("task={task}")).status, 303, "{task}");
        if task.starts_with("suspend") {
            assert!(!bob.is_logged_in());
            assert!(bob.form("/login", "name=bob&password=password").body.contains("suspended"));
        }
    }
    assert!(
        hosted.data.account("ai_bob").unwrap().is_none() && hosted.data.chat(1).unwrap().is_empty()
    );
    assert!(ann.get("/game/1").body.contains("It was cancelled"));
    assert!(ann.get("/maps?q=mine").body.contains("No map fits"));
}

#[test]
fn a_revision_gets_a_new_id_and_the_old_map_lasts_while_a_game_uses_it() {
    let hosted = club();
    let [mut ann, mut bob] = people(&hosted, ["ann", "bob"]);
    let revision = |number| move |info: &mut MapInfo| info.revision = number;
    assert_eq!(upload(&mut ann, "/maps", revision(1)), "/map/1000000");
    assert!(bob.get("/map/1000000").body.contains("uploaded by <a href=\"/user/ann\""));
    bob.form("/new", "map=1000000&seat1=open&seat2=nobody");
    assert!(upload(&mut bob, "/map/1000000/replace", revision(2)).contains("no such map of yours"));
    assert_eq!(bob.form("/map/1000000/delete", "").status, 404);
    for _ in 0..2 {
        assert_eq!(upload(&mut ann, "/map/1000000/replace", revision(2)), "/map/1000001");
    }
    assert_eq!(upload(&mut ann, "/map/1000001/replace", revision(3)), "/map/1000002");
    assert_eq!(header(&bob.get("/map/1000001"), "location"), Some("/map/1000002"));
    assert!(bob.form("/new", "map=1000000").body.contains("has been removed"));
    assert_eq!(ann.form("/map/1000002/delete", "").status, 303);

    let served = |id| hosted.connect(None).request("GET", &format!("/api1/map/{id}"), "").status;
    assert_eq!([1_000_000, 1_000_001, 1_000_002].map(served), [200, 404, 404]);
    assert!(bob.get("/maps?q=field").body.contains("1 map"));
    assert_eq!(upload(&mut ann, "/maps", revision(3)), "/map/1000003");
    let two_players = upload(&mut ann, "/maps", |info| info.players = 2);
    assert!(two_players.contains("(7,6): purple is player 3, but the map says that it is for 2"));
}

#[test]
fn the_library_counts_starting_units_and_matches_makers_whole() {
    let hosted = club();
    let [mut ann] = people(&hosted, ["ann"]);
    upload(&mut ann, "/maps", |info| info.creator = "A maker too".into());
    // The field has no Airfield, but starts with a Jet.
    assert!(ann.get("/maps?q=field&forces=land").body.contains("No map fits"));
    assert!(ann.get("/maps?q=field&forces=air").body.contains("2 maps"));
    assert!(ann.get(&format!("/map/{FIELD}")).body.contains("maker=A+maker&"));
    assert!(ann.get("/maps?maker=A+maker").body.contains("1 map"));
}

#[test]
fn a_finished_game_is_not_sent_twice() {
    let hosted = Hosted::new();
    let id = hosted.duel();
    assert_eq!(Visitor::new(&hosted).get("/game/1/history.json").status, 409);
    assert_eq!(hosted.client("red").send(id, "<surrender/>"), OK);
    let again = |path: &str| {
        let first = Visitor::new(&hosted).get(path);
        let tag = first.etag.clone().unwrap();
        assert_eq!(Visitor::new(&hosted).with("If-None-Match", &tag).get(path).status, 304);
        (first.body, tag)
    };
    assert!(again("/game/1/history.json").0.contains("Out: surrendered"));
    let (page, tag) = again("/game/1");
    assert!(page.contains("blue won in round 1. red surrendered."));

    hosted.data.rename_account("red", "rouge").unwrap();
    hosted.until(id, |state| state.each("factions/faction", "playerName")[1] == "rouge");
    let page = Visitor::new(&hosted).with("If-None-Match", &tag).get("/game/1").body;
    assert!(page.contains("rouge surrendered"));
}
