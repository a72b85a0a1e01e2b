//! Where one unit on the board can get to, in the rest of this turn and in later ones.

use std::collections::BTreeMap;

use super::{Game, Stage, Unit};
use crate::{Action, Ground, Hex};

/// A hex on which a unit can end this turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Destination {
    /// The hex.
    pub hex: Hex,
    /// The move that leads there, or an aircraft's two.
    pub moves: Vec<Action>,
    /// The hexes that it enters on the way.
    pub path: Vec<Hex>,
}

impl Game {
    /// Every hex that a unit can get to in the rest of this turn, without its own.
    ///
    /// Unlike [`Game::reach`], this counts an aircraft's second move.
    pub fn destinations(&self, unit: &Unit) -> Vec<Destination> {
        let direct = |hex| {
            let moves = vec![Action::Move { from: unit.hex, to: hex }];
            Some(Destination { hex, moves, path: self.path(unit, hex)? })
        };
        let mut near: Vec<_> = self.reach(unit).into_iter().filter_map(direct).collect();
        if unit.stage != Stage::Ready || unit.kind.stats().second_move.0 == 0 {
            return near;
        }
        near.sort_by_key(|it| it.path.len());
        let mut far = BTreeMap::new();
        for first in &near {
            let moved = Unit { hex: first.hex, stage: Stage::Second, ..*unit };
            for hex in self.reach(&moved) {
                if !far.contains_key(&hex)
                    && near.iter().all(|it| it.hex != hex)
                    && let Some(rest) = self.path(&moved, hex)
                {
                    let moves = vec![first.moves[0], Action::Move { from: first.hex, to: hex }];
                    far.insert(
                        hex,
                        Destination { hex, moves, path: [&first.path[..], &rest].concat() },
                    );
                }
            }
        }
        near.extend(far.into_values());
        near
    }

    /// The hexes that a unit enters in each turn of its quickest way to `goal`, if all other units
    /// stay where they are.
    ///
    /// The first turn is what is left of this one, and may be empty. For a unit that is done, it is
    /// the next one.
    pub fn way_to(&self, unit: &Unit, goal: Hex) -> Option<Vec<Vec<Hex>>> {
        self.without(|other| other.hex == unit.hex).way_of_absent(unit, goal)
    }

    /// As [`Game::way_to`], on a board with no other units.
    pub fn open_way_to(&self, unit: &Unit, goal: Hex) -> Option<Vec<Vec<Hex>>> {
        self.without(|_| true).way_of_absent(unit, goal)
    }

    fn way_of_absent(&self, unit: &Unit, goal: Hex) -> Option<Vec<Vec<Hex>>> {
        if unit.is_capturing() {
            return None;
        }
        let ground = Ground::with_units(self, unit.kind, unit.owner);
        let (mut here, mut turns) = (unit.hex, Vec::new());
        if unit.stage == Stage::Second {
            let to_goal = ground.turns_to([goal]);
            let ends = [here].into_iter().chain(self.reach(unit));
            let ends = ends.filter_map(|hex| Some((to_goal.fractional_turns(hex)?, hex)));
            here = ends.min_by(|a, b| a.0.total_cmp(&b.0))?.1;
            turns.push(self.path(unit, here).filter(|_| here != unit.hex).unwrap_or_default());
        }
        for &stop in ground.route(here, goal)?.stops() {
            turns.push(ground.path(here, stop)?);
            here = stop;
        }
        Some(turns)
    }
}
