//! Reach, threats and ways, held against what can really be played on small crowded boards.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use tempi_rules::{
    Action, Battle, Coord, Dice, Game, Hex, Map, MapInfo, Seat, SeededDice, Settings, Stage,
    Terrain, Tile, UnitKind,
};

/// Three red units and two blue ones on 18 hexes, at the start of blue's second turn. Red has
/// begun any capture that it could.
fn scene(seed: u64) -> Game {
    use {Terrain::*, UnitKind::*};
    let mut dice = SeededDice::new(seed);
    let mut pick =
        |count: usize| (usize::from(dice.roll()) * 20 + usize::from(dice.roll())) % count;
    let (width, height) = [(9, 2), (18, 1), (6, 3)][pick(3)];
    let terrains = [Plains, Plains, Plains, Woods, Mountains, Water, Swamp, Base];
    let places = (0..width).flat_map(|x| (0..height).map(move |y| Coord::new(x, y)));
    let mut tiles: Vec<_> = places.map(|at| Tile::new(at, terrains[pick(8)])).collect();
    let kinds =
        [Trooper, HeavyTrooper, Tank, Raider, LightArtillery, AntiAircraft, Helicopter, Speedboat];
    for seat in [Seat::Red, Seat::Red, Seat::Red, Seat::Blue, Seat::Blue] {
        loop {
            let (tile, kind) =
                (&mut tiles[pick(if seat == Seat::Red { 8 } else { 18 })], kinds[pick(8)]);
            if tile.unit.is_none() && tile.terrain.move_cost(kind.class()).is_some() {
                tile.unit = Some((kind, seat));
                break;
            }
        }
    }
    let map = Arc::new(Map::new(MapInfo::new("", width as u16, height as u16), tiles).unwrap());
    let mut game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
    game = after(&game, Action::EndTurn);
    let capture = game.actions().into_iter().find(|it| matches!(it, Action::Capture { .. }));
    let rounds = [Action::EndTurn; 3];
    capture
        .into_iter()
        .chain(rounds.into_iter().take(1 + 2 * pick(2)))
        .fold(game, |it, action| after(&it, action))
}

fn after(game: &Game, action: Action) -> Game {
    let mut game = game.clone();
    game.check(action).unwrap();
    game.play_unchecked(action, Battle::default());
    game
}

/// Every position that the current player can reach by moves alone, with the hex of each of
/// `movers`, which are the units that may move.
fn positions(game: &Game, movers: Vec<Hex>) -> Vec<(Game, Vec<Hex>)> {
    let (mut found, mut seen, mut next) = (vec![(game.clone(), movers)], HashSet::new(), 0);
    while let Some((game, hexes)) = found.get(next).cloned() {
        next += 1;
        for action in game.actions() {
            let Action::Move { from, to } = action else { continue };
            if hexes.contains(&from) {
                let hexes: Vec<_> =
                    hexes.iter().map(|&it| if it == from { to } else { it }).collect();
                let game = after(&game, action);
                if seen.insert(hexes.iter().map(|&it| *game.unit(it).unwrap()).collect::<Vec<_>>())
                {
                    found.push((game, hexes));
                }
            }
        }
    }
    found
}

#[test]
fn threats_are_the_attacks_that_the_enemy_can_play() {
    let (mut hits, mut opened) = (0, 0);
    for seed in 0..400 {
        let game = scene(seed);
        let (threats, turn) = (game.threats_of(Seat::Red), after(&game, Action::EndTurn));
        let movers: Vec<_> = turn.units_of(Seat::Red).map(|unit| unit.hex).collect();
        let positions = positions(&turn, movers.clone());
        // Which of the movers attacks which hex.
        let attacks = |(game, hexes): &(Game, Vec<Hex>)| -> BTreeSet<_> {
            let attack = |action| match action {
                Action::Attack { from, target, .. } => {
                    Some((hexes.iter().position(|&it| it == from)?, target))
                }
                _ => None,
            };
            game.actions().into_iter().filter_map(attack).collect()
        };
        let played: BTreeSet<_> = positions.iter().flat_map(attacks).collect();
        for unit in game.units_of(Seat::Blue) {
            let hit = played.iter().any(|&(_, target)| target == unit.hex);
            assert_eq!(threats.can_hit(unit.hex, unit.class()), hit, "seed {seed}");
            assert!(!hit || threats.whole_range().contains(&unit.hex), "seed {seed}");
        }
        hits += played.len();
        opened += played.len() - attacks(&positions[0]).len();

        for (index, &from) in movers.iter().enumerate() {
            let kind = turn.unit(from).unwrap().kind;
            for target in game.units_of(Seat::Blue) {
                if kind.can_hit(target.class(), kind.stats().range_max.into()) {
                    let hit = played.contains(&(index, target.hex));
                    assert_eq!(threats.range(from).contains(&target.hex), hit, "seed {seed}");
                }
            }
            let mut reached: BTreeSet<_> =
                positions.iter().map(|(_, hexes)| hexes[index]).collect();
            reached.remove(&from);
            let (unit, listed) = (turn.unit(from).unwrap(), threats.reach(from));
            if unit.has_second_action() {
                // As `reach` says, it may miss a hex for which friends make way twice.
                let alone = turn.destinations(unit).into_iter().map(|it| it.hex).collect();
                assert!(listed.is_subset(&reached) && listed.is_superset(&alone), "seed {seed}");
            } else {
                assert_eq!(listed, reached, "seed {seed}");
            }
        }
    }
    assert!(hits > 200 && opened > 10, "{hits} hits, {opened} after a friend made way");
}

/// The turn, from 1, in which a unit can first stand on each hex while nothing else moves.
fn turns_by_playing(game: &Game, from: Hex) -> BTreeMap<Hex, usize> {
    let (mut turns, mut starts) = (BTreeMap::new(), vec![(game.clone(), from)]);
    for turn in 1..20 {
        for (game, from) in std::mem::take(&mut starts) {
            for (game, hexes) in positions(&game, vec![from]) {
                if *turns.entry(hexes[0]).or_insert(turn) == turn {
                    let next = after(&after(&game, Action::EndTurn), Action::EndTurn);
                    starts.retain(|(_, hex)| *hex != hexes[0]);
                    starts.push((next, hexes[0]));
                }
            }
        }
    }
    turns.remove(&from);
    turns
}

#[test]
fn destinations_and_ways_are_those_that_can_be_played() {
    let (mut second_moves, mut barred) = (0, 0);
    for seed in 0..150 {
        let game = scene(seed);
        // A capture would change the board while the unit travels.
        if game.units().iter().any(|unit| unit.is_capturing()) {
            continue;
        }
        let mut movers: Vec<_> =
            game.units_of(Seat::Blue).map(|it| (game.clone(), it.hex)).collect();
        let flown = positions(&game, vec![movers[0].1]).into_iter().map(|(game, at)| (game, at[0]));
        movers.extend(
            flown.filter(|(game, at)| game.unit(*at).unwrap().stage == Stage::Second).take(2),
        );
        for (game, from) in movers {
            let (unit, turns) = (game.unit(from).unwrap(), turns_by_playing(&game, from));
            let mut listed = BTreeSet::new();
            for destination in game.destinations(unit) {
                let moved =
                    destination.moves.iter().fold(game.clone(), |it, &step| after(&it, step));
                assert_eq!(moved.unit(destination.hex).unwrap().kind, unit.kind);
                assert_eq!(destination.path.last(), Some(&destination.hex));
                second_moves += destination.moves.len() - 1;
                listed.insert(destination.hex);
            }
            let this_turn = turns.iter().filter(|(_, turn)| **turn == 1).map(|(&hex, _)| hex);
            assert_eq!(listed, this_turn.collect(), "seed {seed}");
            for &goal in game.board().hexes().iter().filter(|&&hex| hex != from) {
                let way = game.way_to(unit, goal);
                assert_eq!(way.as_ref().map(Vec::len), turns.get(&goal).copied(), "seed {seed}");
                barred += usize::from(way.is_none() && game.open_way_to(unit, goal).is_some());
            }
        }
    }
    assert!(second_moves > 20 && barred > 100, "{second_moves} second moves, {barred} barred");
}
