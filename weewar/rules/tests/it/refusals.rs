//! Each refusal, and that it changes nothing.

use tempi_rules::Refusal::*;
use tempi_rules::Terrain::*;
use tempi_rules::UnitKind::*;
use tempi_rules::*;

use crate::scene::*;

#[test]
fn a_refused_action_says_why_and_changes_nothing() {
    let terrain = |at| match at {
        (0, 0..=3) => Base,
        _ => Plains,
    };
    let mut scene = Scene::new(15, 15, 2, |at| Some(terrain(at)))
        .owned(Seat::Blue, (0, 0))
        .owned(Seat::Blue, (0, 1))
        .owned(Seat::Blue, (0, 2))
        .owned(Seat::Red, (0, 3))
        .blue(Trooper, (0, 1))
        .blue(Tank, (5, 5))
        .blue(LightArtillery, (5, 7))
        .unit(Seat::Blue, Jet, 4, (9, 9))
        .blue(Helicopter, (9, 2))
        .red(Trooper, (7, 5))
        .red(Bomber, (4, 5));
    scene.settings.disabled.insert(Raider);
    let mut game = scene.game();
    game.order(build((0, 2), Trooper)).unwrap();
    game.order(go((9, 2), (8, 5))).unwrap();
    let at = Coord::new;
    let before = game.position();
    for (action, refusal) in [
        (go((5, 5), (15, 5)), OffBoard(at(15, 5))),
        (go((3, 3), (3, 4)), NoUnit(at(3, 3))),
        (go((7, 5), (7, 6)), NotYourUnit(at(7, 5))),
        (go((0, 2), (1, 2)), UnitDone(at(0, 2))),
        (attack((8, 5), (8, 5), (7, 5)), NotSecondAction(Helicopter)),
        (go((5, 5), (5, 5)), NoMove(at(5, 5))),
        (go((5, 5), (5, 7)), Occupied(at(5, 7))),
        (go((5, 5), (5, 12)), OutOfReach { unit: Tank, to: at(5, 12) }),
        (attack((5, 7), (6, 7), (7, 5)), MovedArtillery(LightArtillery)),
        (attack((5, 5), (5, 6), (5, 7)), NoEnemy(at(5, 7))),
        (attack((5, 5), (5, 5), (4, 5)), CannotAttack { unit: Tank, target: Bomber }),
        (attack((5, 5), (5, 5), (7, 5)), OutOfRange { unit: Tank, target: Trooper, distance: 2 }),
        (capture((5, 5), (5, 5)), CannotCapture(Tank)),
        (capture((0, 1), (0, 0)), NothingToCapture(at(0, 0))),
        (capture((0, 1), (1, 1)), NothingToCapture(at(1, 1))),
        (repair((5, 5)), NotDamaged(at(5, 5))),
        (repair((9, 9)), CannotRepair { unit: Jet, at: at(9, 9) }),
        (build((0, 3), Trooper), NotYourBuilding(at(0, 3))),
        (build((0, 0), Jet), CannotBuild { terrain: Base, unit: Jet }),
        (build((0, 0), Raider), Disabled(Raider)),
        (build((0, 2), Trooper), AlreadyBuilt(at(0, 2))),
        (build((0, 1), Trooper), Occupied(at(0, 1))),
        (build((0, 0), Tank), TooDear { unit: Tank, credits: Credits(125) }),
    ] {
        assert_eq!(game.order(action), Err(refusal));
        assert_eq!(game.position(), before);
    }
    let far = Scene::new(99, 99, 2, |_| Some(Plains)).game().hex((98, 98));
    assert_eq!(game.check(Action::Repair { at: far }), Err(OtherBoard));
}

#[test]
fn a_known_battle_must_be_one_that_the_dice_can_give() {
    let mut game = Scene::open_field()
        .unit(Seat::Blue, Berserker, 7, (7, 7))
        .red(LightArtillery, (8, 7))
        .game();
    let event = |dealt, taken| Event::Act {
        action: attack((7, 7), (7, 7), (8, 7)),
        battle: Some(Battle { dealt, taken }),
    };
    for wrong in [event(6, 0), event(8, 0), event(7, 1), event(200, 0)] {
        assert_eq!(game.apply(wrong), Err(ImpossibleBattle));
    }
    assert_eq!(game.apply(event(7, 0)), Ok(()));
}

#[test]
fn a_position_that_cannot_be_names_the_hex() {
    let game = Scene::row(2, &[Plains, Water]).blue(Tank, (0, 0)).game();
    let problem = |edit: fn(&mut Position)| {
        let mut position = game.position();
        edit(&mut position);
        Game::at(game.map().clone(), &Settings::new(game.map()), &position).unwrap_err().to_string()
    };
    assert_eq!(problem(|p| p.units[0].hex.x = 1), "hex (1,0): the unit cannot stand here");
    assert_eq!(problem(|p| p.units[0].hex.x = 2), "hex (2,0): the map has no such hex");
    assert_eq!(problem(|p| p.units[0].quantity = 11), "hex (0,0): a quantity is 1 to 10");
    assert_eq!(problem(|p| p.units[0].capture_left = 1), "hex (0,0): this capture cannot be");
    assert_eq!(problem(|p| p.units.push(p.units[0])), "hex (0,0): two units stand here");
    assert_eq!(problem(|p| p.current = Seat::Green), "it is the turn of green, who is not playing");
}
