//! Reading, writing and generating maps.

use proptest::prelude::*;
use tempi_rules::*;

use crate::scene::*;

const JSON: &str = r#"{"id":7,"name":"Ca&ntilde;on &amp;amp; co","creator":"ana","initialCredits":300,"perBaseCredits":100,
"width":3,"height":1,"players":2,"revision":1,"terrain":[
{"x":0,"y":0,"type":"city","startFaction":"blue"},
{"x":1,"y":0,"type":"bridge","direction":"ew"},
{"x":2,"y":0,"type":"plain","unit":"heavyTank","unitOwner":"red"}]}"#;

const XML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map id="7"><name>Ca&amp;ntilde;on &amp;amp;amp; co</name><initialCredits>300</initialCredits>
<perBaseCredits>100</perBaseCredits><width>3</width><height>1</height><maxPlayers>2</maxPlayers>
<url>/map/7</url><revision>1</revision><creator>ana</creator><terrains>
<terrain startUnit="Heavy Tank" startUnitOwner="1" x="2" y="0" type="Plains"/>
<terrain x='0' y='0' type='Base' startFaction='0'   />
<terrain x="1" y="0" type="Bridge" direction="ew"></terrain>
</terrains></map>"#;

fn parse(text: &str) -> Result<Map, String> {
    Map::parse(text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn both_formats_give_the_same_map_however_they_are_saved() {
    let map = parse(JSON).unwrap();
    assert_eq!(map.title(), "Cañon &amp; co");
    assert_eq!(map.tiles()[2].unit, Some((UnitKind::HeavyTank, Seat::Red)));
    for text in [JSON, XML, &map.to_json()] {
        assert_eq!(parse(text).unwrap(), map);
        assert_eq!(
            parse(&format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"))).unwrap(),
            map
        );
        assert_eq!(
            parse(&text.replace("city", " CITY").replace("Heavy Tank", "heavy tank")).unwrap(),
            map
        );
        let wide: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Map::parse(&wide).unwrap(), map);
    }
}

#[test]
fn a_wrong_map_is_refused_with_the_reason_and_the_place() {
    for (text, old, new, problem) in [
        (JSON, r#""x":1"#, r#""x":0"#, "hex (0,0): it is listed twice"),
        (JSON, r#""x":1"#, r#""x":3"#, "hex (3,0): it is outside the map, which is 3 by 1"),
        (JSON, r#""x":1"#, r#""x":-65535"#, "hex (-65535,0): it is outside"),
        (JSON, "bridge", "lava", "hex (1,0): unknown terrain \"lava\"; choose from Plains, Woods"),
        (JSON, "heavyTank", "dragon", "hex (2,0): unknown unit \"dragon\""),
        (JSON, "plain", "water", "hex (2,0): the Heavy Tank cannot stand on Water"),
        (JSON, "city", "forest", "hex (0,0): Woods cannot have an owner"),
        (JSON, r#","unitOwner":"red""#, "", "hex (2,0): the Heavy Tank has no owner"),
        (JSON, "startFaction", "startFraction", r#"hex (0,0): unknown key "startFraction""#),
        (
            JSON,
            r#""width":3"#,
            r#""width":201"#,
            "the map is 201 by 1 hexes; each side must be 1 to 200",
        ),
        (JSON, r#""players":2"#, r#""players":7"#, "1 to 6 players, not 7"),
        (JSON, "300", "-300", "at line 1"),
        (JSON, r#""id":7"#, r#""version":2"#, "map format 2 needs a newer Tempi"),
        (JSON, "]}", "", "at line 5"),
        (XML, "startFaction='0'", "startFaction='6'", "hex (0,0): unknown colour \"6\""),
        (XML, "x='0'", "x='a'", "near line 6"),
        (XML, "<maxPlayers>2</maxPlayers>", "", "the map has no `maxPlayers`"),
        (JSON, r#""players":2,"#, "", "the map has no `players`"),
        (XML, "startFaction", "owner", r#"hex (0,0): unknown key "owner""#),
        (XML, "<terrain x='0'", "<terain x='0'", "entry 2 of <terrains> is no <terrain>"),
        (XML, "</terrains></map>", "", "near line 8"),
        ("", "", "", "the file is empty"),
        ("x,y,type", "", "", "this is not a map"),
    ] {
        let error = parse(&text.replacen(old, new, 1)).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn numbers_and_blanks_may_be_written_as_scripts_write_them() {
    let map = parse(JSON).unwrap();
    assert_eq!(parse(&JSON.replace("300", "300.0").replace(":1,", r#":" 1","#)).unwrap(), map);
    assert_eq!(parse(&XML.replace("300", " 300.0 ").replace("'0' y", "'0.0' y")).unwrap(), map);
    assert_eq!(parse(&JSON.replace(r#""ana""#, "null")).unwrap().maker(), "");
    assert_eq!(parse(&XML.replace("<creator>ana</creator>", "<creator/>")).unwrap().maker(), "");
    for (text, place) in [(JSON, "at line 1"), (XML, "near line")] {
        let error = parse(&text.replace("300", "300.5")).unwrap_err();
        assert!(error.contains("expected a whole number") && error.contains(place), "{error}");
    }
}

#[test]
fn a_server_may_add_keys_to_a_hex() {
    let extended = XML
        .replace("x='0'", "height='3' x='0'")
        .replace("<terrains>", "<terrains n='3'><wind a='1'><b/></wind>");
    assert_eq!(Map::parse_reply(extended.as_bytes()).unwrap(), parse(JSON).unwrap());
}

#[test]
fn an_error_quotes_little_and_no_control_character() {
    let long = format!(r#""{}""#, "é".repeat(100_000));
    for (text, place) in [
        (JSON.replace(r#""terrain":"#, &format!(r#""terrain":{long},"a":"#)), "at line 2"),
        (XML.replace("</name>", "</\x1b[2J>"), "near line 2"),
    ] {
        let error = parse(&text).unwrap_err();
        assert!(error.len() < 400 && error.contains(place) && !error.contains('\x1b'), "{error}");
    }
    assert!(
        Map::parse(b"{\r\"caf\xE9")
            .unwrap_err()
            .to_string()
            .starts_with("line 2: this is not UTF-8")
    );
}

/// The sample was written by the first release. It must open for ever, so it is never regenerated.
#[test]
fn version_1_opens() {
    let file = include_str!("samples/map-v1.json");
    let map = parse(file).unwrap();
    assert_eq!((map.title(), map.seats().len()), ("Generated mixed 1".into(), 2));
    assert_eq!(map.to_json(), file.trim_end());
}

#[test]
fn limits_hold_at_their_edges() {
    let padded = |bytes: usize| JSON.to_owned() + &" ".repeat(bytes - JSON.len());
    assert!(parse(&padded(Map::MAX_BYTES)).is_ok());
    assert_eq!(
        parse(&padded(Map::MAX_BYTES + 1)).unwrap_err(),
        "the file is over the limit of 8 MB"
    );
    assert!(parse(&JSON.replace(r#""width":3,"height":1"#, r#""width":200,"height":200"#)).is_ok());
    assert!(parse(&format!("<map>{}", "<a>".repeat(500_000))).is_err());
    assert!(parse(&format!("{{\"a\":{}", "[".repeat(500_000))).is_err());
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn damaged_files_never_panic(xml: bool, edits in prop::collection::vec((0..400_usize, prop::sample::select(&b"0129-<>/&\"'{}[],: x\xff"[..])), 1..4)) {
        let mut bytes = if xml { XML } else { JSON }.as_bytes().to_vec();
        for (place, byte) in edits {
            let place = place * bytes.len() / 400;
            bytes[place] = byte;
        }
        if let Ok(map) = Map::parse(&bytes) {
            prop_assert_eq!(Map::parse(map.to_json().as_bytes()).unwrap(), map);
        }
    }
}

/// For each seat, a unit's turns from every Base, Airfield and Harbor to that seat's home, in order.
fn prospects(map: &Map, kind: UnitKind) -> Vec<Vec<(Terrain, Option<Turns>)>> {
    let board = map.board();
    let of_seat = |seat| {
        let own = map.tiles().iter().filter(|tile| tile.owner == Some(seat));
        let home = Ground::terrain(board, kind).turns_to(own.filter_map(|tile| board.hex(tile.at)));
        sorted(board.buildings().iter().map(|&hex| (board.terrain(hex), home.turns(hex))))
    };
    map.seats().into_iter().map(of_seat).collect()
}

#[track_caller]
fn assert_fair(map: &Map) {
    assert_eq!(map.seats().len(), usize::from(map.info().players));
    for kind in [
        UnitKind::Trooper,
        UnitKind::Tank,
        UnitKind::Hovercraft,
        UnitKind::Speedboat,
        UnitKind::Jet,
    ] {
        let prospects = prospects(map, kind);
        assert!(prospects.iter().all(|other| *other == prospects[0]), "{kind} on {}", map.title());
    }
}

#[test]
fn bundled_maps_are_fair_and_can_be_won() {
    for map in bundled_maps() {
        assert_fair(&map);
        let board = map.board();
        let home = map
            .tiles()
            .iter()
            .find(|tile| tile.owner.is_some())
            .and_then(|tile| board.hex(tile.at));
        let capturers = [UnitKind::Trooper, UnitKind::Hovercraft]
            .map(|kind| Ground::terrain(board, kind).turns_to(home));
        assert!(
            board
                .buildings()
                .iter()
                .all(|&hex| capturers.iter().any(|way| way.turns(hex).is_some())),
            "{}",
            map.title()
        );
    }
    assert_eq!(sorted(bundled_maps().map(|map| map.info().id)), sorted(100_001..=100_010));
}

#[test]
fn generated_maps_are_fair_connected_and_repeatable() {
    for (seed, (players, theme)) in
        (0..).zip((2..=6).flat_map(|players| Theme::ALL.map(|theme| (players, theme))))
    {
        let mut wish = Generator::new(players);
        (wish.theme, wish.width) = (theme, wish.width + seed as u16 % 3);
        let map = wish.generate(seed).unwrap();
        let tanks = prospects(&map, UnitKind::Tank);
        assert!(tanks.iter().flatten().all(|(_, turns)| turns.is_some()));
        let has = |wanted| tanks[0].iter().any(|&(terrain, _)| terrain == wanted);
        assert_eq!(has(Terrain::Airfield), matches!(theme, Theme::Air | Theme::Mixed));
        assert_eq!(has(Terrain::Harbor), matches!(theme, Theme::Sea | Theme::Mixed));
        if players == 5 {
            let troopers = prospects(&map, UnitKind::Trooper);
            let nearest =
                |seat: usize| troopers[seat].iter().take(4).map(|(_, turns)| turns.unwrap().0);
            assert!(
                (1..5).all(|seat| nearest(0).zip(nearest(seat)).all(|(a, b)| a.abs_diff(b) <= 1))
            );
        } else {
            assert_fair(&map);
            assert_eq!(wish.generate(seed).unwrap(), map);
            assert_ne!(wish.generate(seed + 1).unwrap().tiles(), map.tiles());
        }
    }
}

#[test]
fn the_generator_takes_any_size_that_has_room() {
    for (players, width, height, fits) in [
        (2, 200, 200, true),
        (2, 40, 5, true),
        (2, 7, 7, true),
        (6, 7, 7, false),
        (2, 1, 9, false),
        (2, 201, 9, false),
        (7, 30, 30, false),
    ] {
        let mut wish = Generator::new(players);
        (wish.width, wish.height) = (width, height);
        assert_eq!(wish.generate(1).inspect(assert_fair).is_ok(), fits, "{wish:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn archived_maps_load_with_all_their_oddities() {
    let maps = shared_maps();
    assert_eq!(maps.len(), 400);
    for map in &maps {
        let file = std::fs::read(shared(&format!("maps/{}.json", map.info().id))).unwrap();
        assert_eq!(
            serde_json::to_value(map).unwrap(),
            serde_json::from_slice::<serde_json::Value>(&file).unwrap()
        );
        assert_eq!(
            map.check_playable().err(),
            (map.info().players == 1).then_some(SetupError::OnePlayer)
        );
    }
    let gaps = shared_map(24116);
    assert_eq!(gaps.seats(), [Seat::Blue, Seat::Yellow, Seat::White]);
    let game = Game::new(gaps.clone(), &Settings::for_players(&gaps, 6).unwrap()).unwrap();
    assert_eq!(game.side(Seat::Red).status, Status::Defeated);
    let spare = shared_map(1);
    assert_eq!(
        Game::new(spare.clone(), &Settings::new(&spare)).unwrap().buildings_of(Seat::White).count(),
        0
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_sites_own_xml_agrees_with_the_archive() {
    let read = |name: &str| {
        Map::parse(&std::fs::read(shared(&format!("eliza-samples/{name}.xml"))).unwrap()).unwrap()
    };
    for id in [2, 8, 38234] {
        assert_eq!(read(&format!("map-{id}")).tiles(), shared_map(id).tiles());
    }
    assert_eq!(read("maplayout-8").board(), shared_map(8).board());
    assert_eq!(read("maplayout-8").info().players, 2);
}

#[test]
fn keys_are_read_in_any_letter_case() {
    for file in [JSON, XML] {
        let keys = [
            "name",
            "initialCredits",
            "perBaseCredits",
            "maxPlayers",
            "players",
            "terrain",
            "startFaction",
        ];
        let shouted =
            keys.iter().fold(file.to_owned(), |file, key| file.replace(key, &key.to_uppercase()));
        assert_eq!(Map::parse(shouted.as_bytes()), Map::parse(file.as_bytes()));
    }
    // What only looks like a key stays as it is.
    let map = Map::parse(JSON.as_bytes()).unwrap();
    let mut info = map.info().clone();
    info.name = r#"<Name> "Width": X = 1"#.into();
    let map = Map::new(info, map.tiles().to_vec()).unwrap();
    assert_eq!(Map::parse(map.to_json().as_bytes()).unwrap(), map);
}
