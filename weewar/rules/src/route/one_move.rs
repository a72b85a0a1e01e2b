//! The hexes of one move, found in a small window around the mover.
//!
//! Each round gives every place in the window the most points that a neighbour has left, less its
//! own cost. A row of the window is one 16-byte vector, so a round is a few instructions a row.
//! That beats a queue, whose branches cannot be predicted.

use std::ops::Deref;

use arrayvec::ArrayVec;
use wide::u8x16;

use super::step::StepRow;
use crate::board::offsets;
use crate::{Board, Class, Hex, Points};

/// A Jet's two moves cover 8 rings of hexes.
const MOST_HEXES: usize = 3 * 8 * 9;

/// No move is longer than 6 hexes, so 16 by 16 places hold it with a margin all round.
const SIDE: usize = 16;
const PLACES: usize = SIDE * SIDE;
const MIDDLE: usize = 7;
const START: usize = MIDDLE * SIDE + MIDDLE;

/// The hexes that a unit can get to. It reads as a slice and needs no heap.
#[derive(Clone, Debug, Default)]
pub struct Reach(ArrayVec<Hex, MOST_HEXES>);

impl Reach {
    #[inline]
    pub(super) fn push(&mut self, hex: Hex) {
        self.0.push(hex);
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

/// The ground around one mover, in axial rows.
pub(super) struct Window<'a> {
    board: &'a Board,
    from: Hex,
    points: Points,
    /// The most hexes that the points can pay for.
    pub(super) radius: usize,
    /// A step for each place.
    pub(super) steps: [u8; PLACES],
}

impl<'a> Window<'a> {
    pub(super) const OFFSETS: [i16; 6] = offsets(SIDE as i16);

    /// Cuts the window out of `steps`, which has a step for each slot of the board.
    #[inline]
    pub(super) fn new(
        board: &'a Board,
        steps: &[u8],
        from: Hex,
        class: Class,
        points: Points,
    ) -> Self {
        let radius = usize::from(points.0 / class.least_move_cost().0);
        let mut window = Self { board, from, points, radius, steps: [0; PLACES] };
        for row in MIDDLE - radius..=MIDDLE + radius {
            // A row that runs off the board wraps round, but only beyond closed slots.
            let first = window.hex(row * SIDE).index();
            let places = &mut window.steps[row * SIDE..][..SIDE];
            match steps.get(first..first + SIDE) {
                Some(slots) => places.copy_from_slice(slots),
                None => {
                    for (column, place) in places.iter_mut().enumerate() {
                        *place = *steps.get(usize::from((first + column) as u16)).unwrap_or(&0);
                    }
                }
            }
        }
        window
    }

    #[inline]
    fn hex(&self, place: usize) -> Hex {
        let (row, column) =
            ((place / SIDE) as i16 - MIDDLE as i16, (place % SIDE) as i16 - MIDDLE as i16);
        self.from.shifted(row * self.board.stride() + column)
    }

    /// Where a hex lies in the window, if the move could get that far.
    #[inline]
    pub(super) fn place(&self, hex: Hex) -> Option<usize> {
        let (at, centre) = (self.board.coord(hex), self.board.coord(self.from));
        let by = i32::from(at.y - centre.y) * SIDE as i32 + at.diagonal() - centre.diagonal();
        (at.distance(centre) as usize <= self.radius)
            .then(|| START.wrapping_add_signed(by as isize))
    }

    #[inline]
    fn row(&self, row: usize) -> StepRow {
        StepRow(load(&self.steps, row * SIDE))
    }

    /// For each place that the move can go on from, one more than the points left there; else 0.
    ///
    /// Each round allows one more step. The last step of a move leads nowhere, so it needs none.
    #[inline(always)]
    fn spread(&self, radius: usize) -> [u8; PLACES] {
        let mut onward = [0; PLACES];
        onward[START] = self.points.0 + 1;
        let start = load(&onward, MIDDLE * SIDE);
        for round in 1..radius {
            let mut rows = [u8x16::splat(0); SIDE];
            let near = MIDDLE - round..MIDDLE + round + 1;
            for row in near.clone() {
                rows[row] = self.enter(row, &onward) & self.row(row).can_cross();
            }
            rows[MIDDLE] = rows[MIDDLE].max(start);
            for row in near {
                onward[row * SIDE..][..SIDE].copy_from_slice(&rows[row].to_array());
            }
        }
        onward
    }

    /// For each place in a row, one more than the points left on entering it; 0 if out of reach.
    #[inline]
    fn enter(&self, row: usize, onward: &[u8; PLACES]) -> u8x16 {
        let beside = |by: i16| load(onward, (row * SIDE).wrapping_add_signed(by.into()));
        let best = Self::OFFSETS.into_iter().map(beside).fold(u8x16::splat(0), u8x16::max);
        best.saturating_sub(self.row(row).costs())
    }

    /// A bit for each place in a row that the move can end on.
    #[inline]
    fn stops(&self, row: usize, onward: &[u8; PLACES]) -> u16 {
        let left = self.enter(row, onward) & self.row(row).can_stop();
        let start = u16::from(row == MIDDLE) << MIDDLE;
        !(left.simd_eq(u8x16::splat(0)).to_bitmask() as u16 | start)
    }

    /// The hexes that the move can end on, row by row, without its start.
    #[inline]
    pub(super) fn reach(&self) -> Reach {
        // With the radius known, every loop unrolls and no index needs a check.
        match self.radius {
            0 => Reach::default(),
            1 | 2 => self.reach_within::<2>(),
            3 => self.reach_within::<3>(),
            4 => self.reach_within::<4>(),
            5 => self.reach_within::<5>(),
            _ => self.reach_within::<6>(),
        }
    }

    fn reach_within<const RADIUS: usize>(&self) -> Reach {
        let onward = self.spread(RADIUS);
        // As many rows to a word as fit, for fewer loops whose length cannot be predicted.
        let (corner, width) = (MIDDLE - RADIUS, 2 * RADIUS + 1);
        let rows_per_word = 64 / width;
        let mut words = [0_u64; 4];
        for row in 0..width {
            let stops = u64::from(self.stops(corner + row, &onward) >> corner);
            words[row / rows_per_word] |= stops << (row % rows_per_word * width);
        }
        let skip = self.board.stride() - width as i16;
        let mut reach = Reach::default();
        for (word, mut bits) in words.into_iter().enumerate() {
            let first = self.hex((corner + word * rows_per_word) * SIDE + corner);
            while bits != 0 {
                let bit = bits.trailing_zeros() as u8;
                reach.push(first.shifted(i16::from(bit / width as u8) * skip + i16::from(bit)));
                bits &= bits - 1;
            }
        }
        reach
    }

    /// The hexes entered on a cheapest way to `to`, if the move can end there.
    pub(super) fn path(&self, to: Hex) -> Option<Vec<Hex>> {
        let onward = self.spread(self.radius);
        let last = self
            .place(to)
            .filter(|place| self.stops(place / SIDE, &onward) >> (place % SIDE) & 1 == 1)?;
        let before = |&place: &usize| {
            let around = Self::OFFSETS.map(|by| place.wrapping_add_signed(by.into()));
            around.into_iter().max_by_key(|&place| onward[place]).filter(|&place| place != START)
        };
        let mut path: Vec<_> =
            std::iter::successors(Some(last), before).map(|place| self.hex(place)).collect();
        path.reverse();
        Some(path)
    }
}

#[inline]
fn load(places: &[u8; PLACES], first: usize) -> u8x16 {
    u8x16::from_array(*places[first..].first_chunk().expect("the window has a margin"))
}
