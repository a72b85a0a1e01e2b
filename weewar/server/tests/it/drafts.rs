//! The orders that a player can still take back.

use serde_json::{Value, json};

use crate::board::{duel, list};
use crate::harness::Hosted;
use crate::visitor::Visitor;

fn news(visitor: &mut Visitor) -> Value {
    serde_json::from_str(&visitor.get("/game/1/news?since=0").body).unwrap()
}

fn edit(visitor: &mut Visitor, id: u32, basis: u32, edit: Value) -> (u16, Value) {
    let draft = json!({ "id": id, "basis": basis, "edit": edit });
    visitor.post("/game/1/order", json!({ "since": 0, "order": { "draft": draft } }))
}

fn step(from: [u8; 2], to: [u8; 2]) -> Value {
    json!([{ "do": "move", "from": from, "to": to }])
}

#[test]
fn a_draft_is_its_players_alone_and_outlasts_a_restart() {
    let mut hosted = Hosted::new();
    let (mut blue, mut red) = duel(&hosted);
    let before = news(&mut red);
    let (status, told) = edit(&mut blue, 1, 0, json!({ "add": step([2, 2], [2, 1]) }));
    assert_eq!((status, &told["draft"][0]["path"]), (200, &json!([[2, 1]])));
    assert_eq!(list(&told["highlights"]["ready"]).len(), 4);
    assert_eq!(news(&mut red), before);
    assert_eq!(edit(&mut red, 1, 0, json!("take_back")).0, 409);
    let attack = json!([{ "do": "attack", "from": [4, 3], "to": [4, 3], "target": [5, 3] }]);
    for actions in [&attack, &json!([{ "do": "end_turn" }]), &step([2, 2], [2, 1])] {
        assert_eq!(edit(&mut blue, 2, 1, json!({ "add": actions })).0, 422);
    }
    assert!(hosted.data.replay(1).unwrap().events().is_empty());

    red.post("/game/1/order", json!({ "since": 0, "order": { "peace": true } }));
    hosted.restart();
    let mut blue = Visitor::new(&hosted);
    // Sent again, as after a lost reply, it is played once. Given anew on the old board, it is refused.
    let sent = [3, 3, 4].map(|id| edit(&mut blue, id, 1, json!({ "confirm": attack })).0);
    assert_eq!((sent, hosted.data.replay(1).unwrap().events().len()), ([200, 200, 409], 3));
}

#[test]
fn only_the_orders_that_no_longer_hold_are_dropped_and_each_has_its_reason() {
    let hosted = Hosted::new();
    let (mut blue, _) = duel(&hosted);
    edit(&mut blue, 1, 0, json!({ "add": step([2, 2], [2, 1]) }));
    edit(&mut blue, 2, 1, json!({ "add": step([3, 3], [2, 3]) }));
    let elsewhere = json!({ "since": 0, "order": { "act": step([4, 3], [2, 3]) } });
    let told = blue.post("/game/1/order", elsewhere).1;
    assert_eq!(told["draft"][0]["action"], step([2, 2], [2, 1])[0]);
    let dropped = json!({ "action": step([3, 3], [2, 3])[0], "why": "a unit stands at (2,3)" });
    assert_eq!(told["dropped"], json!([dropped]));

    hosted.data.cancel_game(1).unwrap();
    hosted.until(1, |state| state.text("state") == "finished");
    let told = news(&mut blue);
    assert_eq!(told["dropped"][1]["why"], "the game is over");
    let basis = told["basis"].as_u64().unwrap() as u32;
    assert_eq!(edit(&mut blue, 3, basis, json!("dismiss")).1["dropped"], json!([]));
}
