use serde_json::{Value, json};

use crate::Desk;

#[test]
fn a_route_goes_round_the_lake_where_greedy_sticks() {
    let desk = Desk::new();
    let trip = |unit: &str, to: &str| {
        desk.json(&format!("route --map lake --unit {unit} --from 1,4 --to {to}"))
    };
    let tank = trip("TANK", "11,5");
    assert_eq!(
        (&tank["turns"], &tank["vacuum_turns"], &tank["stops"][4]),
        (&json!(5), &Value::Null, &json!([11, 5]))
    );
    assert_eq!(trip("jet", "11,5")["vacuum_turns"], 2);
    assert_eq!(trip("tank", "1,4")["turns"], 0);
    assert_eq!(trip("tank", "6,4")["turns"], Value::Null);
    desk.fails(
        "route --unit tank --from 6,4 --to 1,4",
        1,
        "the Tank cannot stand on the Water at (6,4)",
    );
    desk.fails("route --from 1,4 --to -1,4", 1, "the map has no hex (-1,4)");
    desk.fails("route --unit dragon --from 1,4 --to 2,4", 2, "Trooper, Heavy Trooper");
}

#[test]
fn units_and_second_moves_count_only_when_asked_for() {
    let desk = Desk::new();
    let reaches = |args: &str, hex| {
        desk.json(&format!("reach --from 1,4 {args}"))["hexes"].as_array().unwrap().contains(&hex)
    };
    assert!(
        reaches("--unit tank", json!([3, 4])) && !reaches("--unit tank --units", json!([3, 4]))
    );
    assert!(
        !reaches("--unit helicopter", json!([7, 4]))
            && reaches("--unit helicopter --units", json!([7, 4]))
    );
    assert!(!reaches("--unit tank", json!([1, 4])));
}

#[test]
fn a_maps_name_stays_text_in_pictures_and_terminals() {
    let desk = Desk::new();
    let name = r#""&lt;script&gt;<b>\u001b[2J&#27;""#;
    desk.write("odd.json", &desk.json("maps show lake").to_string().replace(r#""Lake""#, name));
    for call in [
        "route --map odd.json --from 1,4 --to 11,5",
        "reach --map odd.json --from 1,4",
        "maps show odd.json",
    ] {
        assert!(!desk.run(&format!("{call} --svg odd.svg"), 0).0.contains('\x1b'));
        let svg = desk.read("odd.svg");
        assert!(
            svg.contains("&lt;script&gt;&lt;b&gt;")
                && !svg.contains("<script")
                && !svg.contains('\x1b')
        );
    }
}

#[test]
fn odds_are_exact() {
    let desk = Desk::new();
    let odds = desk.json("odds --attacker tank:8 --defender heavyTrooper:5@Woods");
    let near = |value: &Value, exact: f64| (value.as_f64().unwrap() - exact).abs() < 5e-7;
    assert!(near(&odds["dealt"][5], 0.184561) && near(&odds["taken"][2], 0.718958), "{odds}");
    assert!(near(
        &desk.json("odds --attacker raider --defender trooper --capturing")["dealt"][8],
        0.545603
    ));
    let shelling = desk.json("odds --attacker heavy-artillery --defender tank");
    assert_eq!((&shelling["distance"], &shelling["taken"][0]), (&json!(3), &json!(1.0)));
    desk.fails("odds --attacker tank --defender jet", 1, "the Tank cannot attack the Jet");
    desk.fails("odds --attacker dfa --defender tank --distance 1", 1, "at distance 2 to 5, not 1");
    desk.fails("odds --attacker tank:11 --defender tank", 2, "health is 1 to 10");
    desk.fails("odds --attacker tank@water --defender tank", 2, "the Tank cannot stand on Water");
}

#[test]
fn check_judges_each_map_of_a_folder() {
    let desk = Desk::new();
    let (map, _) = desk.run("maps generate --players 3 --theme SEA --seed 5", 0);
    desk.write("good.JSON", &map);
    assert_eq!(desk.json("maps check good.JSON"), json!({"path": "good.JSON", "playable": true}));
    assert_eq!(
        desk.json("match --map good.JSON --bots random,random,random --rounds 2")["rounds"],
        2
    );

    desk.write("lonely.json", &map.replace(r#""players":3"#, r#""players":1"#));
    desk.write("torn.json", &map[..500]);
    desk.write("notes.txt", "not a map");
    let (lines, summary) = desk.run("maps check . --json", 1);
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines.iter().map(|line| line["playable"] == true).collect::<Vec<_>>(),
        [true, false, false]
    );
    assert_eq!(lines[1]["problem"], "the map is for one player, and a game needs two");
    assert!(summary.contains("2 of 3 maps"));
}
