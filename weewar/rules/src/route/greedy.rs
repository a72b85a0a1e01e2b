//! The way of a unit that does not know the map.

use std::collections::BTreeMap;

use super::Ground;
use crate::{Hex, Turns};

/// The trip of a unit that moves each turn to the hex nearest its goal in plain distance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Greedy {
    stops: Vec<Hex>,
    arrives: bool,
}

impl Greedy {
    /// How long it takes, or none if the unit comes to a hex from which no move gets nearer.
    pub fn turns(&self) -> Option<Turns> {
        self.arrives.then_some(Turns(self.stops.len() as u32))
    }

    /// Where each turn ends, up to the goal or the hex where the unit is stuck.
    pub fn stops(&self) -> &[Hex] {
        &self.stops
    }
}

impl Ground<'_> {
    /// The greedy trip, with the luckiest choice wherever hexes tie.
    pub fn greedy(&self, from: Hex, to: Hex) -> Greedy {
        let distance = |hex| self.board.distance(hex, to);
        let mut came_from = BTreeMap::new();
        let mut front = vec![from];
        let mut nearest = from;
        while nearest != to && !front.is_empty() {
            for here in std::mem::take(&mut front) {
                let reach = self.reach(here);
                let least = reach
                    .iter()
                    .map(|&hex| distance(hex))
                    .min()
                    .filter(|&least| least < distance(here));
                for hex in reach.into_iter().filter(|&hex| Some(distance(hex)) == least) {
                    came_from.entry(hex).or_insert_with(|| {
                        front.push(hex);
                        here
                    });
                    nearest = std::cmp::min_by_key(nearest, hex, |&hex| distance(hex));
                }
            }
        }
        let back = std::iter::successors(Some(nearest), |hex| came_from.get(hex).copied());
        let mut stops: Vec<_> = back.take_while(|&hex| hex != from).collect();
        stops.reverse();
        Greedy { stops, arrives: nearest == to }
    }
}
