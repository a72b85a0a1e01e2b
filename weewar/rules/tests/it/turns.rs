//! Second actions, capture, repair, building and the ways in which a game ends.

use tempi_rules::Seat::{Blue, Purple, Red};
use tempi_rules::Terrain::*;
use tempi_rules::UnitKind::*;
use tempi_rules::*;

use crate::scene::*;

#[test]
fn a_battleship_fires_twice_and_moves_once() {
    let scene =
        || Scene::row(2, &[Water; 6]).blue(Battleship, (0, 0)).red(Destroyer, (4, 0)).game();
    let mut game = scene();
    game.order(attack((0, 0), (1, 0), (4, 0))).unwrap();
    assert_eq!(
        game.order(attack((1, 0), (2, 0), (4, 0))),
        Err(Refusal::NotSecondAction(Battleship))
    );
    assert_eq!(game.gang_up(game.hex((1, 0)), game.hex((4, 0))), 1);
    game.order(attack((1, 0), (1, 0), (4, 0))).unwrap();
    assert_eq!(game.on((1, 0)).stage, Stage::Done);

    let mut game = scene();
    game.order(go((0, 0), (1, 0))).unwrap();
    assert_eq!(game.order(go((1, 0), (2, 0))), Err(Refusal::NotSecondAction(Battleship)));
    game.order(attack((1, 0), (1, 0), (4, 0))).unwrap();
    assert_eq!(game.on((1, 0)).stage, Stage::Done);
}

#[test]
fn big_ships_keep_out_of_enemy_harbors_but_may_leave_them() {
    let harbor = || Scene::row(2, &[Water, Harbor, Water]);
    assert_eq!(harbor().blue(Destroyer, (0, 0)).game().reach_of((0, 0)), [(1, 0), (2, 0)]);
    let harbor = || harbor().owned(Red, (1, 0));
    assert_eq!(harbor().blue(Destroyer, (0, 0)).game().reach_of((0, 0)), []);
    assert_eq!(harbor().blue(Speedboat, (0, 0)).game().reach_of((0, 0)), [(1, 0), (2, 0)]);
    assert_eq!(harbor().blue(Submarine, (1, 0)).game().reach_of((1, 0)), [(0, 0), (2, 0)]);
}

#[test]
fn repairs_depend_on_unit_terrain_and_owner() {
    for (kind, terrain, owner, before, after) in [
        (Trooper, Plains, None, 3, 4),
        (Tank, Base, Some(Red), 3, 5),
        (Tank, Plains, None, 9, 10),
        (Hovercraft, Repairshop, None, 3, 9),
        (Destroyer, Harbor, Some(Blue), 3, 4),
        (Jet, Airfield, None, 3, 6),
        (Jet, Airfield, Some(Blue), 3, 6),
        (Jet, Airfield, Some(Red), 3, 3),
        (Jet, Repairshop, None, 3, 3),
    ] {
        let scene = Scene::row(2, &[terrain]).unit(Blue, kind, before, (0, 0));
        let mut game =
            owner.into_iter().fold(scene, |scene, owner| scene.owned(owner, (0, 0))).game();
        assert_eq!(game.order(repair((0, 0))).is_ok(), after > before);
        assert_eq!(game.on((0, 0)).quantity, after, "{kind} on {terrain}");
        assert_eq!(game.on((0, 0)).stage == Stage::Done, after > before);
    }
}

#[test]
fn a_building_builds_once_its_unit_has_left() {
    let mut game =
        Scene::row(2, &[Base, Plains, Plains]).owned(Blue, (0, 0)).blue(Tank, (0, 0)).game();
    game.order(go((0, 0), (1, 0))).unwrap();
    game.order(build((0, 0), Trooper)).unwrap();
    assert_eq!((game.credits(Blue), game.on((0, 0)).stage), (Credits(125), Stage::Done));
}

#[test]
fn taking_the_last_building_wins_at_the_start_of_the_second_turn() {
    let mut game = Scene::row(2, &[Plains, Base]).blue(Trooper, (0, 0)).owned(Red, (1, 0)).game();
    game.order(capture((0, 0), (1, 0))).unwrap();
    game.pass(3);
    assert_eq!((game.ending(), game.credits(Red)), (None, Credits(400)));
    game.pass(1);
    assert_eq!(game.ending(), Some(Ending::Victory(Blue)));
    assert_eq!((game.units(), game.credits(Blue)), (&[][..], Credits(300)));
    assert_eq!(game.order(Action::EndTurn), Err(Refusal::GameOver));
}

#[test]
fn killing_the_capturer_saves_the_building() {
    let scene = Scene::row(2, &[Plains, Base, Base]).owned(Blue, (1, 0)).owned(Red, (2, 0));
    let mut game = scene.blue(Raider, (0, 0)).red(Hovercraft, (1, 0)).capturing(1).game();
    assert_eq!(
        game.with_die(attack((0, 0), (0, 0), (1, 0)), 0),
        Ok(Some(Battle { dealt: 10, taken: 0 }))
    );
    game.pass(4);
    assert_eq!(game.owner(game.hex((1, 0))), Some(Blue));
}

#[test]
fn both_sides_can_die_in_one_battle() {
    let duel =
        |players| Scene::row(players, &[Plains; 4]).blue(Trooper, (0, 0)).red(Trooper, (1, 0));
    let mut game = duel(2).game();
    game.with_die(attack((0, 0), (0, 0), (1, 0)), 0).unwrap();
    assert_eq!(game.ending(), Some(Ending::NobodyLeft));

    let mut game = duel(3).red(Tank, (2, 0)).unit(Purple, Tank, 10, (3, 0)).game();
    game.with_die(attack((0, 0), (0, 0), (1, 0)), 0).unwrap();
    assert_eq!(
        (game.side(Blue).status, game.current(), game.ending()),
        (Status::Defeated, Red, None)
    );
}

#[test]
fn a_player_who_leaves_is_skipped_but_their_units_stay_and_fire_back() {
    let scene = Scene::row(3, &[Base, Plains, Plains, Plains]).blue(Trooper, (0, 0)).capturing(1);
    let mut game = scene.red(Trooper, (1, 0)).unit(Purple, Tank, 10, (3, 0)).game();
    game.leave(Blue, Departure::VotedOut).unwrap();
    assert_eq!(game.current(), Red);
    assert!(
        game.check(attack((1, 0), (1, 0), (0, 0)).hexes(game.board()).unwrap())
            .unwrap()
            .unwrap()
            .taken
            .is_fired()
    );
    game.pass(2);
    assert_eq!((game.current(), game.round(), game.owner(game.hex((0, 0)))), (Red, 2, None));
    assert_eq!(game.leave(Blue, Departure::Abandoned), Err(Refusal::NotPlaying(Blue)));
    game.leave(Purple, Departure::Surrendered).unwrap();
    assert_eq!(game.ending(), Some(Ending::Victory(Red)));
}

#[test]
fn peace_needs_everyone_who_remains() {
    let map = Map::bundled("triad").unwrap();
    let mut game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
    for (seat, offered) in [(Blue, true), (Red, true), (Red, false), (Purple, true)] {
        game.offer_peace(seat, offered).unwrap();
        assert_eq!(game.ending(), None);
    }
    game.leave(Red, Departure::Abandoned).unwrap();
    assert_eq!(game.ending(), Some(Ending::Peace));
}

#[test]
fn settings_shape_the_start_and_the_end() {
    let map = Map::bundled("quarters").unwrap();
    let mut settings = Settings::for_players(&map, 2).unwrap();
    settings.round_limit = Some(3);
    settings.handicaps.insert(Blue, 25);
    let mut game = Game::new(map.clone(), &settings).unwrap();
    assert_eq!((game.units_of(Purple).count(), game.buildings_of(Purple).count()), (0, 0));
    assert_eq!([Blue, Red].map(|seat| game.income(seat)), [Credits(75), Credits(100)]);
    assert_eq!(
        [Blue, Red].map(|seat| game.seen_by(Blue).credits(seat)),
        [Credits(375), Credits(0)]
    );
    game.pass(6);
    assert_eq!((game.ending(), game.round()), (Some(Ending::RoundLimit), 3));
    assert_eq!(
        Settings::for_players(&map, 5).unwrap_err().to_string(),
        "the map is for 2 to 4 players, not 5"
    );
}
