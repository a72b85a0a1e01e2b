//! Whether a player can ever win, which takes every building and unit of all the others.

use std::collections::BTreeMap;

use super::expansion::Expansion;
use super::{FlawKind, Survey};
use crate::{Board, Class, Hex, Map, Seat, UnitKind};

pub(super) fn add_obstacles(survey: &mut Survey, map: &Map, expansions: &[Expansion]) {
    if expansions.len() > 1 {
        expansions.iter().for_each(|player| add_safe_buildings(survey, map, player));
        add_safe_units(survey, map, expansions);
    }
}

fn start_units(map: &Map) -> impl Iterator<Item = (Hex, UnitKind, Seat)> {
    let tiles = map.tiles().iter();
    tiles.filter_map(|tile| Some((map.board().hex(tile.at)?, tile.unit?.0, tile.unit?.1)))
}

/// A building never becomes unowned, so the winner has to capture each that others start with.
fn add_safe_buildings(survey: &mut Survey, map: &Map, player: &Expansion) {
    let seat = player.seat;
    let theirs: Vec<_> =
        map.tiles().iter().filter(|tile| tile.owner.is_some_and(|owner| owner != seat)).collect();
    let own = start_units(map).filter(|&(_, kind, owner)| owner == seat && kind.can_capture());
    let buildable = UnitKind::ALL
        .into_iter()
        .filter(|&kind| kind.can_capture() && player.factories(kind).next().is_some());
    // A capture uses up its unit.
    let capturers = own.count().saturating_add(match buildable.map(UnitKind::cost).min() {
        None => 0,
        Some(_) if player.has_income() => usize::MAX,
        Some(price) => (map.info().initial_credits.0 / price.0) as usize,
    });
    for tile in &theirs {
        let reason = match map.board().hex(tile.at).and_then(|hex| player.arrival(hex)) {
            _ if capturers == 0 => "it can never have a unit that captures".into(),
            None => format!("none of its units that capture can reach this {}", tile.terrain),
            Some(_) if capturers < theirs.len() => format!(
                "it has {} buildings to take, and can never have units for more than {capturers}",
                theirs.len()
            ),
            Some(_) => continue,
        };
        survey.add(FlawKind::CannotWin, format!("{seat} cannot win: {reason}"), Some(tile.at));
    }
}

/// Units that nobody can hit, wherever they go.
fn add_safe_units(survey: &mut Survey, map: &Map, expansions: &[Expansion]) {
    let board = map.board();
    let areas = Class::ALL.map(|class| areas(board, class));
    let mut exposed = BTreeMap::new();
    for (hex, kind, owner) in start_units(map) {
        let class = kind.class();
        let area = areas[class.index()][hex.index()];
        // One that can capture may be used up by that, and counts as soft meanwhile.
        let may_capture = |&at: &Hex| areas[class.index()][at.index()] == area;
        if kind.can_capture() && board.buildings().iter().any(may_capture) {
            continue;
        }
        let mut rivals = expansions.iter().filter(|it| it.seat != owner);
        let can_hit = |rival: &Expansion| {
            let found = exposed.entry((rival.seat, class));
            found.or_insert_with(|| exposed_areas(map, rival, class, &areas))[area]
        };
        if !rivals.any(can_hit) {
            let message = format!("only {owner} can win: nobody can ever hit its {kind}");
            survey.add(FlawKind::CannotWin, message, Some(board.coord(hex)));
        }
    }
}

/// For each hex, a number that it shares with all to which a class can go from it; 0 if closed.
fn areas(board: &Board, class: Class) -> Vec<usize> {
    let mut areas = vec![0; board.slots()];
    for &first in board.hexes() {
        let mut wanted = vec![first];
        while let Some(hex) = wanted.pop() {
            if areas[hex.index()] == 0 && board.terrain(hex).move_cost(class).is_some() {
                areas[hex.index()] = first.index();
                wanted.extend(board.neighbours(hex));
            }
        }
    }
    areas
}

/// For each area of the class `target`, whether a player can ever fire into it.
fn exposed_areas(
    map: &Map,
    player: &Expansion,
    target: Class,
    areas: &[Vec<usize>; Class::ALL.len()],
) -> Vec<bool> {
    let board = map.board();
    let mut exposed = vec![false; board.slots()];
    for kind in UnitKind::ALL {
        let Some(range) = kind.range(target) else { continue };
        let (its_areas, mut entered) = (&areas[kind.class().index()], vec![false; board.slots()]);
        let own = start_units(map).filter(|&(_, it, owner)| (it, owner) == (kind, player.seat));
        for hex in own.map(|(hex, ..)| hex).chain(player.factories(kind)) {
            entered[its_areas[hex.index()]] = true;
        }
        for &from in board.hexes().iter().filter(|hex| entered[its_areas[hex.index()]]) {
            for hex in board.ring(from, *range.start(), *range.end()) {
                exposed[areas[target.index()][hex.index()]] = true;
            }
        }
    }
    exposed
}
