//! `maps balance`.

use serde_json::json;

use crate::Desk;

/// Blue has a Tank more than red.
fn desk_with_an_uneven_map() -> Desk {
    let tile = |index: usize| match (index / 3, index % 3) {
        (x @ (0 | 6), y @ (0 | 2)) => {
            json!({"x": x, "y": y, "type": "city", "startFaction": if x == 0 { "blue" } else { "red" }})
        }
        (0, 1) => json!({"x": 0, "y": 1, "type": "plain", "unit": "tank", "unitOwner": "blue"}),
        (x, y) => json!({"x": x, "y": y, "type": "plain"}),
    };
    let map = json!({
        "name": "<b>Field</b>", "initialCredits": 200, "perBaseCredits": 100, "width": 7, "height": 3,
        "players": 2, "terrain": (0..21).map(tile).collect::<Vec<_>>(),
    });
    let desk = Desk::new();
    desk.write("field.json", &map.to_string());
    desk
}

const TEST: &str = "maps balance field.json --bot scripted --games 48 --rounds 30";

#[test]
fn an_uneven_map_gets_a_verdict_credits_and_a_report() {
    let desk = desk_with_an_uneven_map();
    let result = desk.json(&format!("{TEST} --report field.html --threads 1"));
    assert_eq!(result, desk.json(&format!("{TEST} --threads 3")));
    let blue = &result["seats"][0];
    assert!(blue["share"].as_f64().unwrap() - blue["error"].as_f64().unwrap() > 0.5);
    assert!(result["draws"].is_u64() && result["credits"][1].as_u64().unwrap() > 200);

    let (page, option) =
        (desk.read("field.html"), format!("--credits 200,{}", result["credits"][1]));
    assert!(
        page.contains("Blue has the edge") && page.contains(&option) && page.contains("<circle")
    );
    assert!(page.contains("&lt;b&gt;Field") && !page.contains("<b>"));
    let again = desk.json(&format!("{TEST} {option} --no-search"));
    assert_eq!((&again["credits"], &again["tried"]), (&result["credits"], &json!(null)));
}

#[test]
fn a_wrong_call_is_refused_before_any_game() {
    let desk = desk_with_an_uneven_map();
    desk.fails("maps balance lake --credits 100", 2, "2 seats need 2 amounts");
    desk.fails("maps balance lake --games 0", 2, "--games");
    desk.fails("maps balance lake --bot nobody", 2, "unknown bot");
    desk.fails("maps balance field.json --report field.json", 2, "is an input");
    desk.write("alone.json", &desk.read("field.json").replace("\"red\"", "\"blue\""));
    desk.fails("maps balance alone.json", 1, "alone.json: fewer than two");
}

#[cfg(feature = "online")]
#[test]
fn a_game_on_a_server_takes_credits_for_each_seat() {
    let desk = Desk::new();
    let new = "game new --map lake --players open:,house:scripted --data club --credits";
    desk.fails(&format!("{new} 1,2,3"), 1, "2 seats need 2 amounts");
    desk.json(&format!("{new} 200,425"));
    desk.json("game save 1 game.replay --data club");
    assert!(desk.read("game.replay").contains(r#""seat_credits":{"blue":200,"red":425}"#));
}
