//! The routes behind the editor: publishing, playing a draft, and testing a map's balance.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempi_rules::{Credits, Map, Seat};
use tempi_server::Data;

use crate::harness::{FIELD, Hosted, field};
use crate::visitor::Visitor;

fn club(games: u32) -> (Hosted, Visitor, Visitor) {
    let (bot, games) = ("scripted".parse().unwrap(), NonZeroU32::new(games).unwrap());
    let hosted = Hosted::with(|options| options.local_play(false).map_tests(&bot, games));
    let [ann, bob] = ["ann", "bob"].map(|name| {
        let mut person = Visitor::new(&hosted);
        person.sign_up(name);
        person
    });
    (hosted, ann, bob)
}

#[track_caller]
fn ask(person: &mut Visitor, path: &str, body: Value) -> Value {
    let (status, answer) = person.post(path, body);
    assert_eq!(status, 200, "{answer}");
    answer
}

fn import(person: &mut Visitor, file: &str) -> Value {
    serde_json::from_str(&person.send("POST /editor/import", "text/plain", file).body).unwrap()
}

/// Two Bases at each end of a field, where blue also has a Tank.
fn uneven(person: &mut Visitor) -> Value {
    let tile = |index: usize| match (index / 3, index % 3) {
        (x @ (0 | 6), y @ (0 | 2)) => {
            json!({"x": x, "y": y, "type": "city", "startFaction": if x == 0 { "blue" } else { "red" }})
        }
        (0, 1) => json!({"x": 0, "y": 1, "type": "plain", "unit": "tank", "unitOwner": "blue"}),
        (x, y) => json!({"x": x, "y": y, "type": "plain"}),
    };
    let terrain: Vec<_> = (0..21).map(tile).collect();
    let map = json!({"name": "Slope", "initialCredits": 200, "perBaseCredits": 100, "width": 7,
                     "height": 3, "players": 2, "terrain": terrain});
    import(person, &map.to_string())
}

fn with(sketch: &Value, key: &str, value: Value) -> Value {
    let mut changed = sketch.clone();
    changed["info"][key] = value;
    changed
}

fn publish(person: &mut Visitor, sketch: &Value, origin: &Value) -> Value {
    ask(person, "/editor/publish", json!({ "sketch": sketch, "origin": origin }))
}

fn status(person: &mut Visitor, test: &Value) -> Value {
    let path = format!("/test/{}", test["layout"].as_str().unwrap());
    serde_json::from_str(&person.get(&path).body).unwrap()
}

fn until(person: &mut Visitor, test: &Value, passes: impl Fn(&Value) -> bool) -> Value {
    let began = Instant::now();
    loop {
        let now = status(person, test);
        if passes(&now) {
            return now;
        }
        assert!(began.elapsed() < Duration::from_secs(300), "it never came: {now}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_map_comes_out_as_it_went_in_and_a_bad_draft_is_refused() {
    let hosted = Hosted::with(|options| options.local_play(false));
    let mut guest = Visitor::new(&hosted);
    for file in [field().to_json(), field().to_xml()] {
        let sketch = import(&mut guest, &file).to_string();
        for format in ["json", "xml"] {
            let out =
                guest.send(&format!("POST /editor/export.{format}"), "application/json", &sketch);
            assert_eq!(Map::parse(out.body.as_bytes()).unwrap(), field());
        }
    }
    assert!(import(&mut guest, "map")["error"].as_str().unwrap().contains("not a map"));
    let sketch = import(&mut guest, &field().to_json());
    let mut no_legend = sketch.clone();
    no_legend["legend"] = json!([]);
    let wrong =
        [("width", json!(9)), ("width", json!(65535)), ("players", json!(7)), ("name", json!(1))];
    for bad in wrong.map(|(key, value)| with(&sketch, key, value)).into_iter().chain([no_legend]) {
        assert_eq!(guest.post("/editor/check", bad).0, 422);
    }
    assert_eq!(guest.post("/editor/test", sketch.clone()).0, 403);
    assert_eq!(guest.post("/editor/publish", json!({ "sketch": sketch })).0, 403);
    assert_eq!(guest.get("/test/nothing").status, 404);
}

#[test]
fn a_revision_has_a_new_id_and_a_copy_credits_its_maker() {
    let (hosted, mut ann, mut bob) = club(1);
    let sketch = uneven(&mut ann);
    let first = publish(&mut ann, &sketch, &Value::Null);
    assert_eq!(first["origin"], json!({ "map": 1_000_000, "revises": true }));
    assert_eq!(publish(&mut ann, &sketch, &first["origin"])["origin"], first["origin"]);
    bob.form("/new", "map=1000000&seat1=scripted");

    let richer = with(&sketch, "initial_credits", json!(300));
    for _ in 0..2 {
        let second = publish(&mut ann, &richer, &first["origin"]);
        let info = &second["sketch"]["info"];
        assert_eq!((&info["id"], &info["revision"]), (&json!(1_000_001), &json!(1)));
        assert_eq!((&info["creator"], &second["replaced"]), (&json!("ann"), &json!(true)));
    }
    assert_eq!(hosted.data.replay(1).unwrap().settings().initial_credits, Credits(200));
    assert!(bob.get("/maps?q=slope").body.contains("1 map"));

    // A draft that has fallen behind does not take the newer revision's place.
    let stale = publish(&mut ann, &with(&sketch, "name", json!("Hill")), &first["origin"]);
    assert_eq!((&stale["origin"]["map"], &stale["replaced"]), (&json!(1_000_002), &json!(false)));

    let claimed = with(&with(&richer, "creator", json!("bob")), "name", json!("Mine"));
    let copy = publish(&mut bob, &claimed, &json!({ "map": 1_000_001, "revises": true }));
    assert_eq!(
        (&copy["sketch"]["info"]["creator"], &copy["replaced"]),
        (&json!("ann"), &json!(false))
    );
    publish(&mut bob, &with(&claimed, "name", json!("Mine too")), &copy["origin"]);
    let page = bob.get("/map/1000004").body;
    assert!(page.contains("by <bdi>ann") && page.contains("edited by <a href=\"/user/bob\""));
    assert!(page.contains("based on <a href=\"/map/1000001\""), "{page}");
}

#[test]
fn a_draft_is_played_without_entering_the_library() {
    let (hosted, mut ann, mut bob) = club(1);
    let trial =
        json!({ "sketch": uneven(&mut ann), "seat": "red", "level": "beginner", "evened": true });
    for game in [1, 2] {
        assert_eq!(ask(&mut ann, "/editor/play", trial.clone())["game"], game);
    }
    let games = hosted.data.games().unwrap();
    assert!(games.iter().all(|game| game.map == 1_000_000 && !game.rated));
    assert_eq!(games[0].seats[1].player.as_ref().unwrap().name, "ann");
    assert!(bob.get("/maps?q=slope").body.contains("No map fits"));
    assert_eq!(bob.form("/new", "map=1000000").status, 422);
    assert_eq!(ann.form("/new", "map=1000000&seat1=scripted").status, 303);
    assert_eq!(publish(&mut ann, &trial["sketch"], &Value::Null)["origin"]["map"], 1_000_001);
}

#[test]
fn a_verdict_is_kept_with_its_revision_and_its_credits_are_offered() {
    let (mut hosted, mut ann, _) = club(48);
    let sketch = uneven(&mut ann);
    let test = ask(&mut ann, "/editor/test", sketch.clone());
    // Neither a new name nor publishing in the middle of the test loses it.
    let first = publish(&mut ann, &with(&sketch, "name", json!("Hill")), &Value::Null);
    let done = until(&mut ann, &test, |it| it["running"].is_null());
    assert_eq!(
        (&done["headline"], &done["has_credits"]),
        (&json!("Blue has the edge"), &json!(true))
    );

    hosted.restart();
    let mut ann = Visitor::new(&hosted).with("Cookie", &ann.cookie());
    let mut finds =
        |filter: &str| ann.get(&format!("/maps?q=hill&fairness={filter}")).body.contains("1 map");
    assert_eq!(
        ["fair", "evened", "uneven", "drawn", "untested"].map(&mut finds),
        [false, true, true, false, false]
    );
    assert!(ann.get("/new?map=1000000").body.contains("Evened out: blue 200, red "));
    let mut credits = |fields: &str| {
        ann.form("/new", &format!("map=1000000&seat1=scripted&rated=on&{fields}"));
        let game = hosted.data.games().unwrap().pop().unwrap();
        (hosted.data.replay(game.id).unwrap().settings().credits_of(Seat::Red).0, game.rated)
    };
    assert!(matches!(credits("credits=even"), (225.., true)));
    assert_eq!([credits("credits=map"), credits("")], [(200, true); 2]);
    assert_eq!(credits("credits=own&credits1=5000"), (5000, false));
    assert!(ann.get("/game/1/again").location.unwrap().contains("credits=even"));

    publish(&mut ann, &with(&sketch, "per_base_credits", json!(150)), &first["origin"]);
    assert!(ann.get("/maps?q=slope&fairness=untested").body.contains("1 map"));
    assert!(ann.get("/map/1000000").body.contains("Blue has the edge"));
    Data::check(hosted.folder.path()).unwrap();
}

#[test]
fn long_tests_take_turns_and_only_their_owner_cancels_them() {
    let (_hosted, mut ann, mut bob) = club(1_000_000);
    let sketch = uneven(&mut ann);
    let mut start =
        |credits: u32| ann.post("/editor/test", with(&sketch, "initial_credits", json!(credits)));
    let hers = [1, 2, 3, 4].map(|credits| start(credits).1);
    assert_eq!([start(4).0, start(5).0], [200, 422]);
    let his = ask(&mut bob, &format!("/map/{FIELD}/test"), Value::Null);
    for test in hers.iter().chain([&his]) {
        until(&mut bob, test, |it| it["running"]["done"].as_u64() > Some(0));
    }
    let cancel = format!("/test/{}/cancel", hers[0]["layout"].as_str().unwrap());
    assert_eq!(bob.post(&cancel, Value::Null).0, 422);
    let cancelled = ask(&mut ann, &cancel, Value::Null);
    assert!(
        cancelled["running"].is_null()
            && cancelled["can_start"] == true
            && cancelled["report"] == ""
    );
    assert!(status(&mut ann, &hers[1])["running"].is_object());
}
