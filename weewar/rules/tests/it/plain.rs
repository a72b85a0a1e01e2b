//! Movement written as slowly and plainly as possible, for the fast code to agree with.

use std::collections::{BTreeMap, BTreeSet};

use tempi_rules::*;

/// A blue mover, which sees units only if `units` is set.
pub struct Mover<'a> {
    pub game: &'a Game,
    pub kind: UnitKind,
    pub units: bool,
}

impl Mover<'_> {
    fn unit(&self, at: Coord) -> Option<&Unit> {
        self.game.unit(self.game.board().hex(at)?).filter(|_| self.units)
    }

    fn cost(&self, at: Coord) -> Option<u8> {
        let hex = self.game.board().hex(at)?;
        let terrain = self.game.board().terrain(hex);
        let big =
            [UnitKind::Destroyer, UnitKind::Battleship, UnitKind::Submarine].contains(&self.kind);
        let hostile = self.units && self.game.owner(hex).is_some_and(|owner| owner != Seat::Blue);
        if (big && hostile && terrain == Terrain::Harbor)
            || self.unit(at).is_some_and(|unit| unit.owner != Seat::Blue)
        {
            return None;
        }
        terrain.move_cost(self.kind.class()).map(|cost| cost.0)
    }

    fn controlled(&self, at: Coord) -> bool {
        at.neighbours().into_iter().filter_map(|next| self.unit(next)).any(|unit| {
            let strikes =
                unit.kind.attack(self.kind.class()) > 0 && unit.kind.stats().range_min == 1;
            unit.owner != Seat::Blue && unit.capture_left == 0 && strikes
        })
    }

    pub fn one_move(&self, from: Coord, points: u8) -> BTreeSet<Coord> {
        let mut left = BTreeMap::from([(from, points)]);
        let mut open = vec![from];
        while let Some(here) = open.pop() {
            if here != from && self.controlled(here) {
                continue;
            }
            for next in here.neighbours() {
                let rest = self.cost(next).and_then(|cost| left[&here].checked_sub(cost));
                if let Some(rest) =
                    rest.filter(|rest| left.get(&next).is_none_or(|known| known < rest))
                {
                    left.insert(next, rest);
                    open.push(next);
                }
            }
        }
        left.into_keys().filter(|&at| at != from && self.unit(at).is_none()).collect()
    }

    pub fn one_turn(&self, from: Coord) -> BTreeSet<Coord> {
        let first = self.one_move(from, self.kind.stats().mobility.0);
        let second = if self.units { self.kind.stats().second_move.0 } else { 0 };
        let further = first.iter().flat_map(|&middle| self.one_move(middle, second));
        further.chain(first.iter().copied()).filter(|&at| at != from).collect()
    }

    /// The explicit graph: every hex that the unit can stand on, and those one turn from it.
    pub fn graph(&self) -> BTreeMap<Coord, BTreeSet<Coord>> {
        let stands = |tile: &&Tile| {
            tile.terrain.move_cost(self.kind.class()).is_some()
                && self.unit(tile.at).is_none_or(|unit| unit.owner == Seat::Blue)
        };
        self.game
            .map()
            .tiles()
            .iter()
            .filter(stands)
            .map(|tile| (tile.at, self.one_turn(tile.at)))
            .collect()
    }
}

pub fn turns_to(graph: &BTreeMap<Coord, BTreeSet<Coord>>, goals: &[Coord]) -> BTreeMap<Coord, u32> {
    let mut turns: BTreeMap<_, _> =
        goals.iter().filter(|goal| graph.contains_key(goal)).map(|&goal| (goal, 0)).collect();
    for turn in 1.. {
        let arrives = |(at, edges): &(&Coord, &BTreeSet<Coord>)| {
            !turns.contains_key(at) && edges.iter().any(|to| turns.contains_key(to))
        };
        let found: Vec<_> = graph.iter().filter(arrives).map(|(&at, _)| (at, turn)).collect();
        if found.is_empty() {
            break;
        }
        turns.extend(found);
    }
    turns
}
