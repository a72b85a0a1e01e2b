//! Replies captured from the original server.

use std::path::PathBuf;
use std::sync::Arc;

use tempi_eliza::wire::{GameState, Listing, Phase, Reply, Verdict};
use tempi_rules::{Battle, Coord, Credits, Ending, Map, Seat, UnitKind};

fn shared(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/weewar").join(path)
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(shared(&format!("eliza-samples/{name}.xml"))).unwrap()
}

fn state(name: &str) -> GameState {
    GameState::parse(&sample(&format!("gamestate-{name}"))).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_gamestate_is_read_whole_and_makes_a_game_where_its_map_is_known() {
    let (mut states, mut games) = (0, 0);
    for file in std::fs::read_dir(shared("eliza-samples")).unwrap().map(Result::unwrap) {
        if !file.file_name().to_string_lossy().starts_with("gamestate-") {
            continue;
        }
        let text = std::fs::read_to_string(file.path()).unwrap();
        let state = GameState::parse(text.as_bytes()).unwrap();
        let units = state.factions.iter().map(|faction| faction.units.len()).sum();
        let buildings: usize = state.factions.iter().map(|faction| faction.buildings.len()).sum();
        assert_eq!(
            (units, buildings),
            (text.matches("<unit ").count(), text.matches("<terrain ").count())
        );
        states += 1;
        if let Ok(map) = std::fs::read(shared(&format!("maps/{}.json", state.map))) {
            let game = state.game(&Arc::new(Map::parse(&map).unwrap()));
            let game = game.unwrap_or_else(|error| panic!("{file:?}: {error}"));
            assert_eq!(game.units().len(), units);
            assert_eq!(game.ending().is_some(), state.phase == Phase::Finished);
            games += 1;
        }
    }
    assert_eq!((states, games), (9, 7));
}

#[test]
#[ignore = "needs ../shared"]
fn the_old_forms_mean_what_they_did() {
    let first = state("2011-first-turn");
    assert!(first.is_turn_of("ai_bot1") && !first.is_turn_of("ai_bot2"));
    assert_eq!([first.factions[0].credits, first.factions[1].credits], [Some(Credits(400)), None]);

    let open = state("2008-open-seat");
    assert_eq!(
        (open.id, &open.factions[5].player, open.factions[5].current),
        (113972, &None, true)
    );
    assert_eq!(open.disabled, first.disabled, "a Basic game of 2008 lists no disabled kinds");

    let six = state("2008-six-players");
    let has = |kind| six.factions.iter().flat_map(|it| &it.units).any(|unit| unit.kind == kind);
    assert!(has(UnitKind::Jet) && has(UnitKind::Dfa));
    assert_eq!(six.factions[5].result, Some(Verdict::Surrendered));

    let finished = state("2011-finished");
    let map = Arc::new(Map::parse(&sample("map-38234")).unwrap());
    assert_eq!(finished.game(&map).unwrap().ending(), Some(Ending::Victory(Seat::Red)));
    assert!(!finished.is_turn_of("player3"));
}

#[test]
#[ignore = "needs ../shared"]
fn lists_and_replies_are_read() {
    let old = Listing::parse_all(&sample("headquarters-2008")).unwrap();
    assert_eq!(old.iter().map(|it| it.map.unwrap()).collect::<Vec<_>>(), [27983, 4, 14]);
    let flagged = &Listing::parse_all(&sample("headquarters-2009")).unwrap()[1];
    assert_eq!((flagged.result, flagged.my_turn), (Some(Verdict::Victory), false));

    let Ok(Reply::Acted { attack: Some(attack), finished: true }) =
        Reply::parse(&sample("reply-attack"))
    else {
        panic!("not an attack");
    };
    assert_eq!((attack.target, attack.battle), (Coord::new(3, 4), Battle { dealt: 7, taken: 2 }));
    assert_eq!(Reply::parse(&sample("reply-error-2009")), Ok(Reply::error("Not enough credits.")));
    assert_eq!(Reply::parse(&sample("reply-error-2011")), Ok(Reply::error("Unit is done.")));
}
