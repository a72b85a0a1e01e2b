//! Twelve positions whose answers were worked out apart from this code.

use tempi_rules::Terrain::*;
use tempi_rules::UnitKind::*;
use tempi_rules::*;

use crate::scene::*;

const MIDDLE: At = (7, 7);

#[track_caller]
fn assert_chances(fire: Fire, least: usize, expected: &[f64]) {
    for (loss, chance) in fire.chances().enumerate() {
        let expected =
            loss.checked_sub(least).and_then(|index| expected.get(index)).unwrap_or(&0.0);
        assert!((chance - expected).abs() <= 5e-7, "a loss of {loss} has chance {chance}");
    }
    assert!((fire.chances().sum::<f64>() - 1.0).abs() < 1e-12);
}

fn fight(game: &Game, from: At, target: At) -> Fight {
    game.check(attack(from, from, target).hexes(game.board()).unwrap()).unwrap().unwrap()
}

fn missing(all: Vec<At>, reach: &[At]) -> Vec<At> {
    all.into_iter().filter(|at| !reach.contains(at)).collect()
}

#[test]
fn case_01_geometry() {
    let game = Scene::open_field().game();
    for (at, around) in [
        ((4, 4), [(5, 4), (4, 5), (3, 5), (3, 4), (3, 3), (4, 3)]),
        ((4, 5), [(5, 5), (5, 6), (4, 6), (3, 5), (4, 4), (5, 4)]),
    ] {
        assert_eq!(Coord::from(at).neighbours(), around.map(Coord::from));
        assert!(game.board().neighbours(game.hex(at)).eq(around.map(|at| game.hex(at))));
    }
    for (a, b, distance) in [
        ((0, 0), (3, 3), 5),
        ((4, 4), (5, 5), 2),
        ((4, 5), (5, 6), 1),
        ((2, 1), (0, 6), 5),
        ((3, 8), (19, 3), 19),
    ] {
        assert_eq!(Coord::from(a).distance(b.into()), distance);
    }
}

#[test]
fn case_02_open_ground() {
    for (kind, hexes) in [
        (Trooper, 36),
        (HeavyTrooper, 18),
        (HeavyTank, 18),
        (Tank, 36),
        (Raider, 60),
        (Helicopter, 90),
        (Jet, 126),
    ] {
        assert_eq!(
            Scene::open_field().blue(kind, MIDDLE).game().reach_of(MIDDLE).len(),
            hexes,
            "{kind}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn case_03_a_real_map() {
    let map = shared_map(8);
    let game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
    #[rustfmt::skip]
    assert_eq!(game.reach_of((19, 3)), [
        (17, 3), (17, 4), (17, 5), (18, 1), (18, 2), (18, 3), (18, 4), (18, 5), (18, 6), (19, 1),
        (19, 2), (19, 4), (19, 5), (20, 1), (20, 2), (20, 3), (20, 4), (20, 5), (21, 2), (21, 4),
    ]);
    assert_eq!([(12, 2), (3, 8), (10, 13)].map(|at| game.reach_of(at).len()), [23, 24, 17]);
}

#[test]
fn case_04_costs_and_friends() {
    for (kind, last) in [
        (HeavyTank, 3),
        (Tank, 3),
        (Raider, 3),
        (Trooper, 3),
        (Hovercraft, 3),
        (HeavyTrooper, 2),
        (Helicopter, 5),
    ] {
        let row = Scene::row(2, &[Plains, Base, Base, Plains, Woods, Plains]);
        let game = row.blue(kind, (0, 0)).blue(Trooper, (1, 0)).game();
        assert_eq!(game.reach_of((0, 0)), sorted((2..=last).map(|x| (x, 0))), "{kind}");
    }
}

#[test]
fn case_05_zone_of_control() {
    let tank = || Scene::open_field().blue(Tank, MIDDLE);
    let lost = |kind, at| {
        missing(tank().game().reach_of(MIDDLE), &tank().red(kind, at).game().reach_of(MIDDLE))
    };
    assert_eq!(lost(Trooper, (9, 7)), [(9, 7), (10, 6), (10, 7), (10, 8)]);
    assert_eq!(lost(LightArtillery, (9, 7)), [(9, 7), (10, 7)]);
    let behind = (4..=10).map(|y| (9, y)).chain([(8, 7), (10, 6), (10, 7), (10, 8)]);
    assert_eq!(lost(Trooper, (8, 7)), sorted(behind));
}

#[test]
fn case_06_second_move() {
    let lost = |enemy| {
        let mut game = Scene::open_field().blue(Jet, MIDDLE).red(enemy, (8, 7)).game();
        game.order(attack(MIDDLE, MIDDLE, (8, 7))).unwrap();
        let near = sorted(
            game.board().ring(game.hex(MIDDLE), 1, 2).map(|hex| game.board().coord(hex).into()),
        );
        (game.reach_of(MIDDLE).len(), missing(near, &game.reach_of(MIDDLE)))
    };
    assert_eq!(lost(Tank), (16, vec![(8, 7), (9, 7)]));
    assert_eq!(lost(HeavyTrooper), (12, vec![(8, 5), (8, 7), (8, 9), (9, 6), (9, 7), (9, 8)]));
}

#[test]
fn case_07_even_fight() {
    let game = Scene::open_field()
        .blue(Trooper, MIDDLE)
        .red(Trooper, (8, 7))
        .unit(Seat::Blue, Trooper, 1, (9, 7))
        .game();
    let even = fight(&game, MIDDLE, (8, 7));
    for fire in [even.dealt, even.taken] {
        assert_eq!(fire.hit_chance(), 0.5);
        assert_chances(
            fire,
            2,
            &[0.000533, 0.045698, 0.402480, 0.473788, 0.076166, 0.001334, 0.000002],
        );
        assert!((fire.mean() - 4.583363).abs() < 5e-7);
    }
    assert_chances(fight(&game, (9, 7), (8, 7)).dealt, 0, &[63.0 / 64.0, 1.0 / 64.0]);
}

#[test]
fn case_08_terrain_and_counter_attack() {
    let row = Scene::row(2, &[Plains, Woods]);
    let game =
        row.unit(Seat::Blue, Tank, 8, (0, 0)).unit(Seat::Red, HeavyTrooper, 5, (1, 0)).game();
    let fight = fight(&game, (0, 0), (1, 0));
    assert_eq!((fight.dealt.hit_chance(), fight.taken.hit_chance()), (0.55, 0.5));
    assert_chances(fight.dealt, 1, &[0.000006, 0.004931, 0.194853, 0.615649, 0.184561]);
    assert_chances(fight.taken, 0, &[0.000162, 0.100082, 0.718958, 0.180082, 0.000715]);
}

#[test]
fn case_09_certain_results() {
    for die in [0, 19] {
        let mut game = Scene::open_field()
            .unit(Seat::Blue, Berserker, 7, MIDDLE)
            .red(LightArtillery, (8, 7))
            .game();
        assert_eq!(
            game.with_die(attack(MIDDLE, MIDDLE, (8, 7)), die),
            Ok(Some(Battle { dealt: 7, taken: 0 }))
        );
        assert_eq!(game.on((8, 7)).quantity, 3);

        let mut game =
            Scene::open_field().blue(LightArtillery, MIDDLE).red(HeavyTank, (9, 7)).game();
        assert_eq!(game.with_die(attack(MIDDLE, MIDDLE, (9, 7)), die), Ok(Some(Battle::default())));
        assert_eq!(game.gang_up(game.hex((10, 7)), game.hex((9, 7))), 1);
    }
}

#[test]
fn case_10_gang_up() {
    let attackers = [
        (LightArtillery, (5, 7), 0),
        (Trooper, (6, 7), 1),
        (Trooper, (7, 6), 2),
        (Tank, (8, 7), 6),
        (LightArtillery, (7, 9), 4),
    ];
    let scene = Scene::open_field().red(HeavyTank, MIDDLE);
    let mut game =
        attackers.iter().fold(scene, |scene, &(kind, at, _)| scene.blue(kind, at)).game();
    for (kind, at, bonus) in attackers {
        let fight = fight(&game, at, MIDDLE);
        assert_eq!(fight.gang_up, bonus);
        if kind == Tank {
            assert_eq!(fight.dealt.hit_chance(), 0.45);
            assert_chances(
                fight.dealt,
                1,
                &[0.000013, 0.006070, 0.176058, 0.560253, 0.243733, 0.013793, 0.000080],
            );
        }
        game.order(attack(at, at, MIDDLE)).unwrap();
    }
    game.pass(2);
    assert_eq!(fight(&game, (8, 7), MIDDLE).gang_up, 0);
}

#[test]
fn case_11_attack_on_a_capturer() {
    let scene = || Scene::row(2, &[Plains, Base]).blue(Raider, (0, 0)).red(Trooper, (1, 0));
    let on_capturer = fight(&scene().capturing(2).game(), (0, 0), (1, 0));
    assert_eq!(on_capturer.dealt.hit_chance(), 0.8);
    assert!(!on_capturer.taken.is_fired());
    assert_chances(
        on_capturer.dealt,
        5,
        &[0.000105, 0.021963, 0.401491, 0.545603, 0.030836, 0.000002],
    );
    assert_eq!(fight(&scene().game(), (0, 0), (1, 0)).dealt.hit_chance(), 0.6);
}

#[test]
#[ignore = "needs ../shared"]
fn case_12_an_opening() {
    let home = (4, 14);
    let rounds = [
        (
            350,
            vec![
                go((2, 11), (3, 8)),
                go((4, 13), (2, 11)),
                go((5, 14), (7, 12)),
                build(home, Raider),
            ],
        ),
        (
            250,
            vec![
                go((3, 8), (2, 5)),
                go((2, 11), (3, 8)),
                capture((7, 12), (8, 10)),
                go(home, (7, 12)),
                build(home, Raider),
            ],
        ),
        (
            150,
            vec![
                capture((2, 5), (3, 2)),
                go((3, 8), (3, 5)),
                go((7, 12), (11, 12)),
                go(home, (7, 12)),
            ],
        ),
        (350, vec![capture((3, 5), (5, 5)), go((11, 12), (10, 11)), go((7, 12), (11, 12))]),
        (650, vec![]),
        (1050, vec![]),
    ];
    let map = shared_map(2);
    let mut game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
    for (round, (credits, orders)) in (1..).zip(rounds) {
        game.pass(1);
        assert_eq!((game.round(), game.credits(Seat::Red)), (round, Credits(credits)));
        for (base, won) in [((8, 10), 4), ((3, 2), 5), ((5, 5), 6)] {
            assert_eq!(game.owner(game.hex(base)), (round >= won).then_some(Seat::Red));
        }
        if round == 3 {
            assert_eq!(game.on((8, 10)).stage, Stage::Done);
        }
        for order in orders {
            game.order(order).unwrap();
        }
        game.pass(1);
    }
    assert!(game.units_of(Seat::Red).map(|unit| unit.kind).eq([Raider, Raider]));
}

#[test]
fn rolled_dice_follow_the_exact_chances() {
    let fight =
        Fight::new(Fighter::new(Tank, 8, Plains), Fighter::new(HeavyTrooper, 5, Woods), 1, 0)
            .unwrap();
    let (mut dice, mut counts) = (SeededDice::new(1), [0.0; 6]);
    for _ in 0..20_000 {
        counts[usize::from(fight.roll(&mut dice).dealt)] += 1.0 / 20_000.0;
    }
    assert!(
        fight.dealt.chances().zip(counts).all(|(exact, seen)| (exact - seen).abs() < 0.01),
        "{counts:?}"
    );
}
