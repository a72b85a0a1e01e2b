//! Lessons, reviews, and playing on from a point of a finished game.

use serde_json::{Value, json};

use crate::board::list;
use crate::harness::Hosted;
use crate::visitor::{Visitor, header};

fn end_turn() -> Value {
    json!({ "do": "end_turn" })
}

fn attempt(orders: &[Value]) -> Value {
    json!({ "orders": orders, "version": 0 })
}

fn edit(attempt: &Value, edit: Value) -> Value {
    json!({ "attempt": attempt, "order": { "draft": { "edit": edit, "basis": 0, "id": 0 } } })
}

#[test]
fn a_stranger_solves_every_lesson_by_its_hints_and_nothing_is_stored() {
    let hosted = Hosted::with(|options| options.local_play(false));
    let (mut stranger, db) = (Visitor::new(&hosted), hosted.db());
    let rows = || {
        ["accounts", "sessions", "games", "events", "drafts", "maps"].map(|table| {
            let sql = format!("SELECT count(*) FROM {table}");
            db.query_row(&sql, [], |row| row.get::<_, u32>(0)).unwrap()
        })
    };
    let (before, front_page) = (rows(), stranger.get("/").body);
    let names: Vec<_> =
        front_page.split("data-lesson=\"").skip(1).filter_map(|it| it.split('"').next()).collect();
    assert_eq!(names.len(), 6);
    for name in names {
        let page = stranger.get(&format!("/learn/{name}"));
        assert_eq!((page.status, page.cookie), (200, None));
        let mut update = json!({ "attempt": attempt(&[]) });
        while update["verdict"].is_null() {
            let attempt = &update["attempt"];
            let (_, hint) =
                stranger.post(&format!("/learn/{name}/hint"), json!({ "attempt": attempt }));
            assert_eq!(list(&hint).len(), 1, "{name}");
            update = stranger
                .post(&format!("/learn/{name}/order"), edit(attempt, json!({ "add": hint })))
                .1;
        }
        assert_eq!(update["verdict"], "solved", "{name}");
    }
    assert_eq!(rows(), before);
}

#[test]
fn a_lesson_takes_back_only_what_a_game_would_and_refuses_what_cannot_be() {
    let hosted = Hosted::new();
    let mut visitor = Visitor::new(&hosted);
    let mut send = |orders: &[Value], change| {
        visitor.post("/learn/moving/order", edit(&attempt(orders), change))
    };
    let step = json!({ "do": "move", "from": [1, 3], "to": [2, 3] });
    let mut kept =
        |orders: &[Value]| list(&send(orders, json!("take_back")).1["attempt"]["orders"]).len();
    assert_eq!(
        [kept(&[]), kept(&[end_turn(), step.clone()]), kept(&[step.clone(), end_turn()])],
        [0, 1, 2]
    );

    for (orders, status, error) in [
        (vec![step.clone(), step], 422, "There is no unit at (1,3)."),
        (vec![json!({ "do": "repair", "at": [-5, 32767] })], 422, "The map has no hex (-5,32767)."),
        (vec![end_turn(); 3], 422, "The game is over."),
        (vec![end_turn(); 500], 413, ""),
    ] {
        let (answered, reply) = send(&orders, json!("dismiss"));
        assert_eq!(answered, status, "{reply}");
        assert!(reply["error"].as_str().unwrap().contains(error), "{reply}");
    }
    assert_eq!(visitor.get("/learn/flying").status, 404);
}

/// On Lake, blue builds and then idles, red builds a Tank in round 2, and blue gives up in round 3.
fn finished_duel(hosted: &Hosted) -> (Visitor, Visitor) {
    let (mut blue, mut red) = (Visitor::new(hosted), Visitor::new(hosted));
    red.sign_up("ann");
    blue.form("/new", "seat1=open&map=100001");
    assert_eq!(red.form("/game/1/join", "").status, 303);
    let build = |at, unit| json!({ "do": "build", "at": at, "unit": unit });
    let act = |who: &mut Visitor, since, actions| {
        let order = json!({ "since": since, "order": { "act": actions } });
        assert_eq!(who.post("/game/1/order", order).0, 200);
    };
    act(&mut blue, 0, json!([build([1, 4], "Trooper"), end_turn()]));
    act(&mut red, 2, json!([end_turn()]));
    act(&mut blue, 3, json!([end_turn()]));
    act(&mut red, 4, json!([build([11, 5], "Tank"), end_turn()]));
    // It would show the hidden credits, and give advice.
    assert_eq!(blue.post("/game/1/review/blue", json!({})).0, 409);
    assert_eq!(blue.form("/game/1/continue", "after=3").status, 409);
    blue.post("/game/1/order", json!({ "since": 6, "order": "surrender" }));
    (blue, red)
}

fn review(visitor: &mut Visitor, path: &str) -> Value {
    loop {
        let (status, report) = visitor.post(path, json!({}));
        assert_eq!(status, 200, "{report}");
        if !report["turns"].is_null() {
            return report;
        }
    }
}

#[test]
fn a_review_needs_a_log_in_and_is_the_same_after_a_restart() {
    let mut hosted = Hosted::new();
    let (mut blue, mut red) = finished_duel(&hosted);
    assert_eq!(header(&red.get("/game/1/review"), "location"), Some("/game/1/review/red"));
    assert_eq!(blue.get("/game/1/review/green").status, 404);
    let mut stranger = Visitor::new(&hosted).with("X-Forwarded-For", "192.0.2.1");
    assert_eq!(stranger.post("/game/1/review/blue", json!({})).0, 403);

    let report = review(&mut blue, "/game/1/review/blue");
    assert_eq!(list(&report["overview"]["chances"]).len(), 3);
    assert!(!list(&report["turns"]).is_empty());
    for turn in list(&report["turns"]) {
        assert!([json!([1, 0]), json!([2, 3])].contains(&json!([turn["round"], turn["after"]])));
        assert!(turn["bots"]["by_choices"].as_f64() > turn["played"]["by_choices"].as_f64());
        assert_eq!(turn["bots"]["history"]["start"], turn["played"]["history"]["start"]);
    }
    hosted.restart();
    assert_eq!(review(&mut Visitor::new(&hosted), "/game/1/review/blue"), report);
}

#[test]
fn playing_on_makes_an_unrated_game_with_the_same_past_against_a_bot() {
    let mut hosted = Hosted::new();
    let (mut blue, _) = finished_duel(&hosted);
    for fields in ["after=7", "after=8", "after=-1", "after=3&level=none"] {
        assert_eq!(blue.form("/game/1/continue", fields).status, 422, "{fields}");
    }
    let made = blue.form("/game/1/continue", "after=3&level=beginner");
    assert_eq!(header(&made, "location"), Some("/game/2"));

    hosted.restart();
    let mut blue = Visitor::new(&hosted);
    let game = hosted.data.games().unwrap().pop().unwrap();
    let players = game.seats.iter().map(|it| it.player.clone().unwrap().name);
    assert_eq!(players.collect::<Vec<_>>(), ["Player", "tempi:beginner (house)"]);
    assert_eq!((game.rated, game.round, game.pace), (false, 2, 0));
    assert!(blue.get("/game/2").body.contains("Goes on from"));
    blue.post("/game/2/order", json!({ "since": 3, "order": "surrender" }));

    let mut lines = |id| {
        Vec::from_iter(
            blue.get(&format!("/game/{id}/replay.jsonl")).body.lines().map(str::to_owned),
        )
    };
    assert_eq!(lines(1)[1..4], lines(2)[1..4]);
    // The Trooper of round 1 was built once, and that turn is not part of the new game's review.
    let built = "SELECT count FROM builds WHERE unit = 'Trooper'";
    assert_eq!(hosted.db().query_row(built, [], |row| row.get::<_, u32>(0)), Ok(1));
    assert_eq!(review(&mut blue, "/game/2/review/blue")["turns"], json!([]));
}
