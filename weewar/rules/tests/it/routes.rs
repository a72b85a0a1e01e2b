//! Routes against a plain search over the explicit graph.

use proptest::prelude::*;
use tempi_rules::*;

use crate::plain::{Mover, turns_to};
use crate::scene::*;

fn agrees_with_the_explicit_graph(game: &Game, kind: UnitKind, units: bool, picks: &[usize]) {
    let board = game.board();
    let ground = if units {
        Ground::with_units(game, kind, Seat::Blue)
    } else {
        Ground::terrain(board, kind)
    };
    let graph = Mover { game, kind, units }.graph();
    let goals: Vec<_> =
        picks.iter().map(|pick| board.hexes()[pick % board.hexes().len()]).collect();
    let coords: Vec<_> = goals.iter().map(|&hex| board.coord(hex)).collect();
    let (to_any, to_first) = (turns_to(&graph, &coords), turns_to(&graph, &coords[..1]));
    let map = ground.turns_to(goals.iter().copied());
    for &hex in board.hexes() {
        let at = board.coord(hex);
        assert_eq!(
            map.turns(hex).map(|turns| turns.0),
            to_any.get(&at).copied(),
            "{kind} from {at}"
        );
        assert_eq!(
            map.fractional_turns(hex).map(|turns| turns.ceil() as u32),
            to_any.get(&at).copied()
        );
        let Some(edges) = graph.get(&at) else { continue };
        assert_eq!(
            sorted(ground.reach(hex).iter().map(|&to| board.coord(to))),
            sorted(edges.iter().copied())
        );
        let route = ground.route(hex, goals[0]);
        assert_eq!(route.as_ref().map(|route| route.turns().0), to_first.get(&at).copied());
        let mut here = hex;
        for &stop in route.iter().flat_map(Route::stops) {
            assert!(graph[&board.coord(here)].contains(&board.coord(stop)));
            for step in ground.path(here, stop).unwrap() {
                assert_eq!(board.distance(std::mem::replace(&mut here, step), step), 1);
            }
            assert_eq!(here, stop);
        }
        assert!(route.is_none() || here == goals[0]);
    }
}

/// With hundreds of units, a move looks at the hexes around it and not at the list of units.
#[test]
fn moves_in_a_crowd_agree_with_the_search_of_the_whole_board() {
    let game = (0..).map(|seed| Scene::random(seed, 60).game()).find(|it| it.units().len() > 300);
    let game = game.unwrap();
    let ready = |unit: &&Unit| unit.stage == Stage::Ready && unit.kind.class() != Class::Air;
    let mut moves = 0;
    for unit in game.units().iter().filter(ready).filter(|unit| !unit.is_capturing()) {
        let ground = Ground::with_units(&game, unit.kind, unit.owner);
        assert_eq!(*game.reach(unit), *ground.reach(unit.hex), "{unit:?}");
        moves += game.reach(unit).len();
    }
    assert!(moves > 300);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn turns_and_routes_on_random_boards(seed: u64, kind in 0..19_usize, units in prop::bool::weighted(0.8), goals in prop::collection::vec(0..1000_usize, 1..4)) {
        agrees_with_the_explicit_graph(&Scene::random(seed, 14).game(), UnitKind::ALL[kind], units, &goals);
    }

    #[test]
    fn a_units_reach_and_targets(seed: u64) {
        let game = Scene::random(seed, 14).game();
        let board = game.board();
        for unit in game.units_of(Seat::Blue) {
            let plain = Mover { game: &game, kind: unit.kind, units: true }.one_move(board.coord(unit.hex), unit.points().0);
            assert_eq!(sorted(game.reach(unit).iter().map(|&hex| board.coord(hex))), sorted(plain));
            let ring = board.hexes().iter().filter(|&&hex| (2..=5).contains(&board.distance(unit.hex, hex)));
            assert!(board.ring(unit.hex, 2, 5).eq(ring.copied()));
        }
    }
}

#[test]
fn turns_and_routes_on_the_bundled_maps() {
    for (index, map) in bundled_maps().enumerate() {
        let game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
        for kind in
            [UnitKind::Trooper, UnitKind::HeavyTank, UnitKind::Hovercraft, UnitKind::Destroyer]
        {
            agrees_with_the_explicit_graph(&game, kind, index % 2 == 0, &[17 * index, 101]);
        }
    }
}

#[test]
fn no_move_outgrows_the_search_window() {
    for kind in UnitKind::ALL {
        let costs =
            || Terrain::ALL.into_iter().filter_map(|terrain| terrain.move_cost(kind.class()));
        let (cheapest, stats) = (costs().min().unwrap().0, kind.stats());
        assert!(cheapest >= if kind.class() == Class::Hard { 2 } else { 3 }, "{kind}");
        assert!(stats.mobility.0 / cheapest <= 6, "{kind}");
        assert!((stats.mobility.0 + stats.second_move.0) / cheapest <= 8, "{kind}");
        assert!(costs().all(|cost| cost <= stats.mobility), "{kind} can always take a step");
    }
}

#[test]
fn points_left_at_the_end_of_a_turn_are_lost() {
    use Terrain::*;
    // Both ways cost a Trooper 18 points. Above, 5 + 5 + 5 + 3 takes three turns of 9; below,
    // 3 + 6 + 3 + 3 + 3 takes two.
    let rows = [[Plains, Desert, Desert, Desert, Plains], [Plains, Swamp, Plains, Plains, Water]];
    let game = Scene::new(5, 2, 2, |(x, y)| Some(rows[y as usize][x as usize])).game();
    let route =
        Ground::terrain(game.board(), UnitKind::Trooper).route(game.hex((0, 0)), game.hex((4, 0)));
    assert_eq!(route.unwrap().stops(), [(1, 1), (4, 0)].map(|at| game.hex(at)));
}

#[test]
fn a_row_of_friends_needs_a_fresh_move() {
    let scene = Scene::row(2, &[Terrain::Plains; 7]);
    let game = scene.blue(UnitKind::Tank, (2, 0)).blue(UnitKind::Tank, (3, 0)).game();
    let route = Ground::with_units(&game, UnitKind::Tank, Seat::Blue)
        .route(game.hex((0, 0)), game.hex((5, 0)));
    assert_eq!(route.unwrap().stops(), [(1, 0), (4, 0), (5, 0)].map(|at| game.hex(at)));
}

#[test]
fn greedy_is_stuck_in_a_bay() {
    let bay = |(x, y): At| {
        (x == 6 && (2..=8).contains(&y)) || ((y == 2 || y == 8) && (3..=6).contains(&x))
    };
    let game =
        Scene::new(12, 11, 2, |at| Some(if bay(at) { Terrain::Water } else { Terrain::Plains }))
            .game();
    let (from, to) = (game.hex((1, 5)), game.hex((10, 5)));
    let tank = Ground::terrain(game.board(), UnitKind::Tank);
    assert_eq!(tank.greedy(from, to).turns(), None);
    assert_eq!(tank.greedy(from, to).stops().last(), Some(&game.hex((5, 5))));
    assert_eq!(tank.route(from, to).unwrap().turns(), Turns(5));
    assert_eq!(
        Ground::terrain(game.board(), UnitKind::Hovercraft).greedy(from, to).turns(),
        Some(Turns(3))
    );
}

#[test]
fn the_largest_board_is_searched_to_its_corners() {
    let game = Scene::new(200, 200, 2, |_| Some(Terrain::Plains)).game();
    let ground = Ground::terrain(game.board(), UnitKind::Tank);
    let route = ground.route(game.hex((0, 0)), game.hex((199, 199))).unwrap();
    assert_eq!(route.turns(), Turns(100));
}

#[test]
#[ignore = "needs ../shared"]
fn the_twenty_trips_round_obstacles() {
    let list = std::fs::read_to_string(shared("maps-obstacles.txt")).unwrap();
    assert_eq!(list.lines().count(), 20);
    for line in list.lines() {
        let [id, _, _, kind, from, to, fewest, greedy] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let map = shared_map(id);
        let [from, to] = [from, to].map(|at| map.board().hex(at.parse().unwrap()).unwrap());
        let ground = Ground::terrain(map.board(), kind.parse().unwrap());
        assert_eq!(ground.route(from, to).unwrap().turns().to_string(), fewest, "{line}");
        assert_eq!(
            ground.greedy(from, to).turns().map_or("stuck".into(), |turns| turns.to_string()),
            greedy,
            "{line}"
        );
    }
}

#[test]
fn reach_among_all_units_is_the_usual_reach_and_among_none_is_no_less() {
    let map = tempi_rules::Map::bundled("strait").unwrap();
    let mut game = tempi_rules::Game::new(map.clone(), &tempi_rules::Settings::new(&map)).unwrap();
    let mut dice = tempi_rules::SeededDice::new(1);
    for step in 0..400 {
        for unit in game.units() {
            assert_eq!(*game.reach_among(unit, game.units().iter()), *game.reach(unit));
            let alone = game.reach_among(unit, [].into_iter());
            assert!(game.reach(unit).iter().all(|hex| alone.contains(hex)));
        }
        let actions = game.actions();
        game.play(actions[step * 7 % actions.len()], &mut dice).unwrap();
    }
}
