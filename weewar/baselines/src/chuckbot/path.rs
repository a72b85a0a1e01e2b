//! Chuckbot's way of finding a path: it counts steps, and only glances at the terrain.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tempi_rules::{Game, Hex, Unit};

/// What impassable terrain, or a step along an enemy, adds to a hex's priority.
const LAST_RESORT: u32 = 99;

/// The most goals to which a path is tried when looking for the nearest.
const MOST_TRIED: usize = 12;

/// The units whose hexes a path may not use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Avoid {
    Enemies,
    Everyone,
}

pub(super) fn touches_enemy(game: &Game, hex: Hex) -> bool {
    game.board()
        .neighbours(hex)
        .any(|next| game.unit(next).is_some_and(|unit| unit.owner != game.current()))
}

/// The hexes after the unit's own, up to `goal`. The hexes of `closed` are shut too.
pub(super) fn find(
    game: &Game,
    unit: &Unit,
    goal: Hex,
    avoid: Avoid,
    closed: &[Hex],
) -> Option<Vec<Hex>> {
    let board = game.board();
    let shut = |hex| {
        let avoided = game
            .unit(hex)
            .is_some_and(|other| avoid == Avoid::Everyone || other.owner != unit.owner);
        hex != goal && (avoided || closed.contains(&hex))
    };
    let mut came_from = vec![None; board.slots()];
    let mut open = BinaryHeap::from([Reverse((0, 0, unit.hex, unit.hex))]);
    while let Some(Reverse((_, steps, hex, before))) = open.pop() {
        if came_from[hex.index()].is_some() {
            continue;
        }
        came_from[hex.index()] = Some(before);
        if hex == goal {
            let back = std::iter::successors(Some(goal), |hex| came_from[hex.index()]);
            let mut path: Vec<_> = back.take_while(|&hex| hex != unit.hex).collect();
            path.reverse();
            return Some(path);
        }
        let in_contact = touches_enemy(game, hex);
        for next in
            board.neighbours(hex).filter(|&next| came_from[next.index()].is_none() && !shut(next))
        {
            let terrain = board
                .terrain(next)
                .move_cost(unit.kind.class())
                .map_or(LAST_RESORT, |cost| cost.0.into());
            let contact = if in_contact && next != goal && touches_enemy(game, next) {
                LAST_RESORT
            } else {
                0
            };
            open.push(Reverse((
                steps + 1 + board.distance(next, goal) + terrain + contact,
                steps + 1,
                next,
                hex,
            )));
        }
    }
    None
}

/// The goal that is the fewest steps away, with its path. Ties go to the lower number beside it.
pub(super) fn nearest(
    game: &Game,
    unit: &Unit,
    goals: impl Iterator<Item = (Hex, u8)>,
    avoid: Avoid,
) -> Option<(Hex, Vec<Hex>)> {
    let mut goals: Vec<_> =
        goals.map(|(hex, tie)| (game.board().distance(unit.hex, hex) as usize, tie, hex)).collect();
    goals.sort_unstable();
    let mut best: Option<(u8, Hex, Vec<Hex>)> = None;
    for (distance, tie, goal) in goals.into_iter().take(MOST_TRIED) {
        let beats = |steps| best.as_ref().is_none_or(|best| (steps, tie) < (best.2.len(), best.0));
        if beats(distance)
            && let Some(path) = find(game, unit, goal, avoid, &[]).filter(|path| beats(path.len()))
        {
            best = Some((tie, goal, path));
        }
    }
    best.map(|(_, goal, path)| (goal, path))
}
