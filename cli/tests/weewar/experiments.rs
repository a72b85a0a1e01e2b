//! Changed games: disabled units, credits, more players, saved replays, and playing on from one.

use serde_json::{Value, json};
use tempi_rules::{Replay, Seat, Terrain, UnitKind};

use crate::Desk;
use crate::arena::timeless;

fn replay(desk: &Desk, file: &str) -> Replay {
    Replay::parse(desk.read(file).as_bytes()).unwrap()
}

fn saved(desk: &Desk, folder: &str) -> Vec<Replay> {
    let files = std::fs::read_dir(desk.0.path().join(folder)).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
    names.sort();
    names.iter().map(|name| replay(desk, &format!("{folder}/{}", name.display()))).collect()
}

#[test]
fn disabled_units_are_never_built() {
    let desk = Desk::new();
    let arena = "arena --bots scripted,random --maps lake --games 2 --rounds 15";
    let builds = |report: &Value, unit| !report["bots"][0]["style"]["built"][unit].is_null();
    let (free, limited) =
        (desk.json(arena), desk.json(&format!("{arena} --disable TANK,raider --out a.jsonl")));
    assert!(builds(&free, "Tank") && builds(&free, "Raider") && builds(&limited, "Trooper"));
    assert!(!builds(&limited, "Tank") && !builds(&limited, "Raider"));
    assert!(desk.read("a.jsonl").starts_with(r#"{"format":"tempi-arena","version":2,"#));
    desk.fails(&format!("{arena} --out a.jsonl"), 1, "differs in its disabled units");

    desk.json("match --bots random,random --rounds 1 --disable light-artillery --save g.jsonl");
    assert!(replay(&desk, "g.jsonl").game().is_disabled(UnitKind::LightArtillery));
    desk.fails("match --disable tnak", 2, "choose from Trooper");
}

#[test]
fn credits_go_to_the_seats_whoever_sits_there() {
    let desk = Desk::new();
    desk.json("match --bots random,random --rounds 1 --credits 0,900 --save g.jsonl");
    desk.json("arena --bots random,vacuum --games 2 --rounds 1 --credits 0,900 --save all");
    for replay in saved(&desk, "all").into_iter().chain([replay(&desk, "g.jsonl")]) {
        assert_eq!(replay.start().credits(Seat::Red).0, 900);
        assert_eq!(replay.start().credits(Seat::Blue), replay.start().income(Seat::Blue));
    }
    desk.fails("match --credits 1,2,3", 2, "2 seats need 2 amounts");
    desk.fails("arena --players 3 --credits 1,2", 2, "3 seats need 3 amounts");
}

#[test]
fn the_first_bot_takes_each_seat_among_copies_of_the_second() {
    let desk = Desk::new();
    let arena = "arena --bots scripted,random --players 3 --games 6";
    let report = timeless(desk.json(&format!("{arena} --threads 1 --save all")));
    assert_eq!((&report["wins"], &report["players"]), (&json!(6), &json!(3)));
    let place = |replay: &Replay| replay.players().position(|player| player.1 == "scripted");
    let places: Vec<_> = saved(&desk, "all").iter().filter_map(place).collect();
    assert_eq!(places, [0, 1, 2, 0, 1, 2]);
    for shard in 1..=2 {
        desk.json(&format!("{arena} --threads 3 --shard {shard}/2 --out {shard}.jsonl"));
    }
    assert_eq!(timeless(desk.json("merge 2.jsonl 1.jsonl")), report);
    desk.fails("arena --players 3 --maps lake", 1, "2 seats, too few for 3 players");
}

#[test]
fn a_bot_is_rated_level_with_its_own_copies() {
    // The games of a set are then one game, in which the first bot has each seat's result once.
    for (players, rounds) in [(3, 60), (4, 30), (6, 2)] {
        let report = Desk::new().json(&format!(
            "arena --bots scripted,scripted --players {players} --games {players} --rounds {rounds}"
        ));
        assert!(report["elo"].as_f64().unwrap().abs() < 1e-9, "{report}");
    }
}

#[test]
fn only_the_losses_are_saved_if_so_wished() {
    let desk = Desk::new();
    let arena = "arena --bots scripted,scripted --maps lake --games 6 --save lost";
    let report = desk.json(&format!("{arena} --save-only losses"));
    let lost = saved(&desk, "lost");
    assert!((1..6).contains(&lost.len()) && report["losses"] == lost.len(), "{report}");
}

#[test]
fn draws_with_twice_the_bases_are_counted() {
    let desk = Desk::new();
    let mut counts = Vec::new();
    for rounds in [1, 9] {
        let arena = "arena --bots scripted,random --maps lake pass --games 4";
        let report = desk.json(&format!("{arena} --rounds {rounds} --save {rounds}"));
        let is_ahead = |replay: &&Replay| {
            let bases = |name| {
                replay.game().bases(replay.players().find(|player| player.1 == name).unwrap().0)
            };
            replay.game().ending().unwrap().winner().is_none()
                && bases("scripted") >= 2 * bases("random")
        };
        counts.push(saved(&desk, &rounds.to_string()).iter().filter(is_ahead).count());
        assert_eq!(report["stalled"], counts[counts.len() - 1]);
    }
    assert!(counts[0] == 0 && counts[1] > 0, "{counts:?}");
}

#[test]
fn a_match_goes_on_from_any_point_of_a_replay() {
    let desk = Desk::new();
    desk.json(
        "match --map lake --bots scripted,vacuum --rounds 6 --credits 300,400 --save g.jsonl",
    );
    let first = replay(&desk, "g.jsonl");
    let is_end = |event: &&_| json!(event)["do"] == "end_turn";
    let ends: Vec<_> =
        (1..).zip(first.events()).filter(|it| is_end(&it.1)).map(|it| it.0).collect();
    for (point, events) in [
        ("--round 1", 0),
        ("--round 4", ends[5]),
        ("--round 4 --seat red", ends[6]),
        ("--event 31", 31),
        ("--rounds 8", first.events().len()),
    ] {
        desk.json(&format!("match --from g.jsonl --bots random,random {point} --save h.jsonl"));
        let second = replay(&desk, "h.jsonl");
        let same = first.events().iter().zip(second.events()).take_while(|(a, b)| a == b).count();
        assert!((events..events + 2).contains(&same), "{point}: {same}");
        assert!(second.events().len() > events && second.game().ending().is_some());
    }
    desk.fails("match --from g.jsonl --round 7", 1, "the game has rounds 1 to 6");
    desk.fails("match --from g.jsonl --event 9999", 1, "the game has only");
    desk.fails("match --from g.jsonl --rounds 6", 1, "--rounds must be 7 or more");
    desk.fails("match --from g.jsonl --disable trooper", 1, "the Trooper is disabled");
    desk.fails("match --from g.jsonl --bots random", 2, "name 2 bots");
    desk.fails("match --from g.jsonl --save g.jsonl", 2, "would be lost");
    desk.json("match --map lake --bots scripted,random --save won.jsonl");
    desk.fails("match --from won.jsonl", 1, "the game is over there");
}

#[test]
fn results_of_the_first_release_resume_if_their_bots_play_as_before() {
    let desk = Desk::new();
    // Its first lines, with and without a time limit.
    let header = |bots: &[(&str, u32)]| {
        let bots: Vec<_> = bots.iter().map(|bot| json!({"name": bot.0, "check": bot.1})).collect();
        let maps = json!([{"name": "lake", "check": 234113968, "kinds": ["land"]}]);
        let header = json!({
            "format": "tempi-arena", "version": 1, "bots": bots, "maps": maps,
            "games": 1, "rounds": 1, "handicap": 0, "seed": 1, "sprt": null,
        });
        desk.write("old.jsonl", &format!("{header}\n"));
    };
    let arena = "arena --maps lake --games 1 --rounds 1 --out old.jsonl --bots";
    header(&[("scripted", 4239063168), ("random", 1245015278)]);
    desk.json(&format!("{arena} scripted,random"));
    header(&[("chuckbot", 2975172153), ("chuckbot2", 1444363526), ("vacuum", 3087410184)]);
    desk.json(&format!("{arena} chuckbot,chuckbot2,vacuum --time-limit 50"));
    header(&[("tempi:quick", 1877937923), ("random", 1245015278)]);
    desk.fails(&format!("{arena} tempi:quick,random"), 1, "tempi:quick were played by an earlier");
    desk.json("merge old.jsonl");
}

#[test]
fn the_rules_print_every_unit_and_terrain() {
    let desk = Desk::new();
    let (tables, (text, _)) = (desk.json("rules"), desk.run("rules", 0));
    let names = |list: &str| -> Vec<_> {
        tables[list].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
    };
    assert_eq!(names("units"), UnitKind::ALL.map(UnitKind::name));
    assert_eq!(names("terrains"), Terrain::ALL.map(Terrain::name));
    assert!(names("units").iter().chain(&names("terrains")).all(|name| text.contains(name)));
    let anti_aircraft = &tables["units"][10];
    assert_eq!((&anti_aircraft["cost"], &anti_aircraft["attack"]["air"]), (&json!(300), &json!(9)));
    let range = ["air", "soft", "sub"].map(|class| &anti_aircraft["range"][class]);
    assert_eq!(json!(range), json!([[1, 3], [1, 1], null]));
}
