//! What the board in the browser is told.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tempi_bots::BotSpec;
use tempi_rules::{Event, Map, Replay, SeededDice, Settings};

use crate::harness::{FIELD, Hosted};
use crate::visitor::Visitor;

/// Game 1 on the field: the local player as blue, against someone who has signed up.
pub fn duel(hosted: &Hosted) -> (Visitor, Visitor) {
    let (mut blue, mut red) = (Visitor::new(hosted), Visitor::new(hosted));
    red.sign_up("ann");
    blue.form("/new", &format!("map={FIELD}&seat1=open&seat2=nobody"));
    assert_eq!(red.form("/game/1/join", "").status, 303);
    (blue, red)
}

/// The JSON in one of a page's script elements.
fn data(page: &str, id: &str) -> Value {
    let (_, rest) = page.split_once(&format!("id=\"{id}\">")).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn the_patches_of_a_replay_lead_through_every_position() {
    for name in ["strait", "triad"] {
        let map = Map::bundled(name).unwrap();
        let mut settings = Settings::new(&map);
        settings.round_limit = Some(12);
        let names = vec!["</script>".to_owned(); settings.seats.len()];
        let mut replay = Replay::new(map, settings, names).unwrap();
        let (mut bot, mut dice) =
            ("scripted".parse::<BotSpec>().unwrap().build(1), SeededDice::new(1));
        let mut positions = vec![replay.game().position()];
        while replay.game().ending().is_none() {
            let mut game = replay.game().clone();
            let action = bot.act(&game);
            let battle = game.play(action, &mut dice).unwrap();
            replay.push(Event::Act { action: action.coords(game.board()), battle }).unwrap();
            positions.push(game.position());
        }

        let history = &data(&tempi_server::replay_page(&replay), "scene")["history"];
        let steps = list(&history["steps"]).iter().map(|step| &step["patch"]);
        let patches: Vec<_> = [&history["start"]].into_iter().chain(steps).collect();
        assert_eq!(patches.len(), positions.len());
        let (mut units, mut owners) = (BTreeMap::new(), BTreeMap::new());
        for (patch, position) in patches.into_iter().zip(positions) {
            units.retain(|_, unit: &mut Value| !list(&patch["gone"]).contains(&unit["hex"]));
            units
                .extend(list(&patch["units"]).iter().map(|it| (it["hex"].to_string(), it.clone())));
            owners
                .extend(list(&patch["owners"]).iter().map(|it| (it[0].to_string(), it[1].clone())));
            let held =
                position.buildings.iter().map(|it| (json!(it.at).to_string(), json!(it.owner)));
            assert_eq!(
                units,
                position.units.iter().map(|it| (json!(it.hex).to_string(), json!(it))).collect()
            );
            assert_eq!(owners, held.collect());
        }
    }
}

#[test]
fn actions_that_are_sent_twice_are_played_once() {
    let hosted = Hosted::new();
    let (mut blue, _) = duel(&hosted);
    let attack = json!({ "do": "attack", "from": [4, 3], "to": [4, 3], "target": [5, 3] });
    let order = json!({ "since": 0, "order": { "act": [attack] } });
    assert_eq!([200, 409], [(); 2].map(|()| blue.post("/game/1/order", order.clone()).0));
}

#[test]
fn options_give_the_odds_the_threats_and_the_prices() {
    let hosted = Hosted::new();
    let (mut blue, mut red) = duel(&hosted);
    let tank = blue.post("/game/1/options", json!({ "at": [4, 3] })).1;
    let attack = &tank["attacks"][0];
    assert_eq!((&attack["to"], &attack["target"]), (&json!([4, 3]), &json!([5, 3])));
    // 60 dice at 70%: 95 results in 100 have 35 to 49 hits, and six hits cost one.
    assert_eq!(
        ["least", "likely", "most"].map(|it| attack["dealt"][it].as_u64().unwrap()),
        [5, 7, 8]
    );
    assert_eq!(tank["stops"][0]["threatened"], true);

    // The Trooper at (5,3) cannot hit a Jet, and the Heavy Trooper at (0,5) can.
    let jet = blue.post("/game/1/options", json!({ "at": [3, 6] })).1;
    let threatened = |at| {
        list(&jet["stops"]).iter().find(|it| it["to"] == json!(at)).unwrap()["threatened"] == true
    };
    assert!(threatened([1, 6]) && !threatened([6, 4]));

    let base = json!({ "at": [0, 0] });
    let offers = blue.post("/game/1/options", base.clone()).1;
    let allowed = list(&offers["builds"]).iter().filter(|it| it["refusal"].is_null()).count();
    assert_eq!((allowed, list(&offers["builds"]).len()), (7, 12));
    // The reasons would give blue's credits away.
    assert_eq!(red.post("/game/1/options", base).1["builds"], json!([]));
    assert_eq!(blue.post("/game/1/options", json!({ "at": [-1, 900] })).0, 422);

    let route = blue.post("/game/1/route", json!({ "at": [2, 2], "to": [7, 0] })).1;
    assert_eq!((list(&route["turns"]).len(), &route["moves"][0]["to"]), (2, &route["turns"][0][2]));
}

#[test]
fn credits_and_chat_are_kept_from_others_while_the_game_runs() {
    let hosted = Hosted::new();
    let (mut blue, mut red) = duel(&hosted);
    let mut guest = Visitor::new(&hosted).with("Host", "weewar.example");
    let build = json!({ "act": [{ "do": "build", "at": [0, 0], "unit": "Tank" }] });
    for order in [build, json!({ "chat": "a secret" })] {
        assert_eq!(guest.post("/game/1/order", json!({ "since": 0, "order": order })).0, 403);
        assert_eq!(blue.post("/game/1/order", json!({ "since": 0, "order": order })).0, 200);
    }
    let view = |visitor: &mut Visitor| {
        let (page, news) = (visitor.get("/game/1").body, visitor.get("/game/1/news?since=0").body);
        let history = match data(&page, "scene")["history"].take() {
            Value::Null => serde_json::from_str(&visitor.get("/game/1/history.json").body).unwrap(),
            within => within,
        };
        let at_start = !history["start"]["sides"][0]["credits"].is_null();
        assert_eq!(at_start, news.contains("\"credits\":0"));
        assert_eq!(page.contains("a secret"), news.contains("a secret"));
        (at_start, page.contains("a secret"), visitor.get("/game/1/replay.jsonl").status)
    };
    assert_eq!(view(&mut blue), (true, true, 409));
    assert_eq!(view(&mut red), (false, true, 409));
    assert_eq!(view(&mut guest), (false, false, 409));
    red.post("/game/1/order", json!({ "since": 1, "order": "surrender" }));
    assert_eq!(view(&mut guest), (true, false, 200));
}
