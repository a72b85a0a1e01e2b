//! The tables in the code against the figures of the game's specification page.

use serde_json::{Value, json};
use tempi_rules::*;

use crate::scene::shared;

fn facts(table: &str) -> Vec<Value> {
    let all: Value = serde_json::from_slice(&std::fs::read(shared("rules.json")).unwrap()).unwrap();
    all[table].as_array().unwrap().clone()
}

fn spellings(fact: &Value) -> impl Iterator<Item = &str> {
    fact["aliases"]
        .as_array()
        .unwrap()
        .iter()
        .chain([&fact["name"], &fact["json_name"]])
        .filter_map(Value::as_str)
}

#[test]
#[ignore = "needs ../shared"]
fn units() {
    assert_eq!(facts("units").len(), UnitKind::ALL.len());
    for (kind, fact) in UnitKind::ALL.into_iter().zip(facts("units")) {
        assert!(spellings(&fact).all(|name| name.parse() == Ok(kind)));
        let stats = kind.stats();
        let ours = json!({
            "name": kind, "class": stats.class, "cost": stats.cost, "mobility": stats.mobility,
            "second_move": stats.second_move, "defence": stats.defence, "range_min": stats.range_min,
            "range_max": stats.range_max, "repair": stats.repair, "basic": kind.is_basic(),
            "attacks_per_turn": 1 + u8::from(kind.attacks_twice()), "can_capture": kind.can_capture(),
            "attack_after_move": kind.attacks_after_move(), "enters_enemy_harbor": kind.enters_enemy_harbor(),
            "built_at": Terrain::ALL.into_iter().filter(|terrain| terrain.builds(kind)).collect::<Vec<_>>(),
        });
        for (field, value) in ours.as_object().unwrap() {
            assert_eq!(&fact[field], value, "{kind}: {field}");
        }
        for class in Class::ALL {
            assert_eq!(fact["attack"][class.name()], kind.attack(class));
            let most = fact["range_max_against"].get(class.name()).unwrap_or(&fact["range_max"]);
            assert!(
                kind.range(class).is_none_or(|range| most == range.end()),
                "{kind} against {class}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn terrains() {
    assert_eq!(facts("terrains").len(), Terrain::ALL.len());
    for (terrain, fact) in Terrain::ALL.into_iter().zip(facts("terrains")) {
        assert!(spellings(&fact).all(|name| name.parse() == Ok(terrain)));
        assert_eq!(fact["capturable"], terrain.is_building());
        for kind in UnitKind::ALL {
            let (class, of) = (kind.class(), |table: &str| &fact[table][kind.class().name()]);
            assert_eq!(of("move_cost"), &json!(terrain.move_cost(class)));
            if terrain.move_cost(class).is_some() {
                assert_eq!(of("attack"), terrain.attack_bonus(class));
                assert_eq!(of("defence"), terrain.defence_bonus(class));
                assert_eq!(
                    of("repair").as_u64().unwrap_or(kind.stats().repair.into()),
                    u64::from(terrain.repair(kind))
                );
            }
        }
    }
}

#[test]
fn names_match_in_any_case_and_a_wrong_one_lists_the_right_ones() {
    for name in ["Heavy Tank", "heavyTank", "HEAVY-TANK", " heavy_tank "] {
        assert_eq!(name.parse(), Ok(UnitKind::HeavyTank));
    }
    assert_eq!("D.F.A.".parse(), Ok(UnitKind::Dfa));
    assert_eq!("Forest".parse(), Ok(Terrain::Woods));
    let error = "pink".parse::<Seat>().unwrap_err().to_string();
    assert_eq!(
        error,
        "unknown colour \"pink\"; choose from blue, red, purple, yellow, green, white"
    );
}
