//! The hexes of one move, found in a small window on the stack.

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::Step;
use crate::board::offsets;
use crate::{Board, Hex, Points};

/// A Jet's two moves cover 8 rings of hexes.
const MOST_HEXES: usize = 3 * 8 * 9;

/// No move is longer than 6 hexes, so 16 by 16 places around the start hold it, each in a byte.
const WINDOW: i16 = 16;
const CENTRE: u8 = 7 * 16 + 7;

/// No terrain costs less.
const LEAST_COST: u8 = 2;

/// The hexes that a unit can get to. It reads as a slice and needs no heap.
#[derive(Clone, Debug, Default)]
pub struct Reach(ArrayVec<Hex, MOST_HEXES>);

impl Reach {
    pub(super) fn push(&mut self, hex: Hex) {
        self.0.push(hex);
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(Hex) -> bool) {
        self.0.retain(|hex| keep(*hex));
    }
}

impl Deref for Reach {
    type Target = [Hex];

    #[inline]
    fn deref(&self) -> &[Hex] {
        &self.0
    }
}

impl IntoIterator for Reach {
    type Item = Hex;
    type IntoIter = <ArrayVec<Hex, MOST_HEXES> as IntoIterator>::IntoIter;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Calls `enter` once for each hex that the move can enter, with the hex before it on a cheapest way.
#[inline]
fn flood(
    board: &Board,
    from: Hex,
    points: Points,
    step: impl Fn(Hex) -> Step,
    mut enter: impl FnMut(Hex, Hex, Step),
) {
    let around = board.offsets();
    let mut seen = [false; 256];
    // For each number of points spent, a list of places that are linked through `next`; 0 ends it.
    let mut first = [0_u8; 32];
    let mut next = [0_u8; 256];
    let mut waiting = 1_u32;
    seen[usize::from(CENTRE)] = true;
    first[0] = CENTRE;
    while waiting != 0 {
        let spent = waiting.trailing_zeros() as u8;
        waiting &= waiting - 1;
        let mut place = first[usize::from(spent)];
        while place != 0 {
            let (row, column) = (i16::from(place >> 4) - 7, i16::from(place & 15) - 7);
            let here = from.shifted(row * board.stride() + column);
            for (by, by_place) in around.into_iter().zip(offsets(WINDOW)) {
                let there = place.wrapping_add(by_place as u8);
                if std::mem::replace(&mut seen[usize::from(there)], true) {
                    continue;
                }
                let hex = here.shifted(by);
                let step = step(hex);
                let total = spent + step.cost();
                if step.is_closed() || total > points.0 {
                    continue;
                }
                enter(hex, here, step);
                if step.can_cross() && total + LEAST_COST <= points.0 {
                    next[usize::from(there)] =
                        std::mem::replace(&mut first[usize::from(total & 31)], there);
                    waiting |= 1 << total;
                }
            }
            place = next[usize::from(place)];
        }
    }
}

#[inline]
pub(crate) fn reach(board: &Board, from: Hex, points: Points, step: impl Fn(Hex) -> Step) -> Reach {
    let mut reach = Reach::default();
    flood(board, from, points, step, |hex, _, step| {
        if step.can_stop() {
            reach.push(hex);
        }
    });
    reach
}

pub(crate) fn path(
    board: &Board,
    from: Hex,
    to: Hex,
    points: Points,
    step: impl Fn(Hex) -> Step,
) -> Option<Vec<Hex>> {
    let mut entered = Vec::new();
    flood(board, from, points, step, |hex, before, step| entered.push((hex, before, step)));
    let find = |wanted| entered.iter().find(|&&(hex, ..)| hex == wanted);
    let last = find(to).filter(|(.., step)| step.can_stop())?;
    let back = std::iter::successors(Some(last), |&&(_, before, _)| find(before));
    let mut path: Vec<_> = back.map(|&(hex, ..)| hex).collect();
    path.reverse();
    Some(path)
}
