//! The hexes within five steps of a unit, as the bits of one number.
//!
//! A move is then a few shifts, which makes it cheap to ask again where an enemy can go each time
//! that one of our units stands somewhere else.

use std::ops::Sub;

use tempi_rules::{Board, Class, Coord, Hex};

const RADIUS: i16 = 5;
const SIDE: i16 = 2 * RADIUS + 1;

/// The greatest range of a unit that can move and shoot.
const RANGE: i16 = 4;
const SPAN: i16 = RADIUS + RANGE;
const OFFSETS: usize = 2 * SPAN as usize + 1;

/// A place or an offset in coordinates along two of the grid's axes, which can be subtracted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Axial {
    q: i16,
    r: i16,
}

impl Sub for Axial {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { q: self.q - other.q, r: self.r - other.r }
    }
}

/// By range and offset from the centre: the places of the window within that range of the offset.
static DISCS: [[[u128; OFFSETS]; OFFSETS]; RANGE as usize + 1] = {
    let mut discs = [[[0; OFFSETS]; OFFSETS]; RANGE as usize + 1];
    let mut index = 0;
    while index < discs.len() * OFFSETS * OFFSETS {
        let (range, r, q) = (index / OFFSETS / OFFSETS, index / OFFSETS % OFFSETS, index % OFFSETS);
        discs[range][r][q] = disc(q as i16 - SPAN, r as i16 - SPAN, range as i16);
        index += 1;
    }
    discs
};

const fn disc(q: i16, r: i16, range: i16) -> u128 {
    let (mut places, mut row) = (0, r - range);
    while row <= r + range {
        // In one row, the hexagon of the window and that of the range are each an interval.
        let (own, window) = (row - r, row);
        let from = q - range - if own < 0 { own } else { 0 };
        let to = q + range - if own > 0 { own } else { 0 };
        let (left, right) =
            if window < 0 { (-RADIUS - window, RADIUS) } else { (-RADIUS, RADIUS - window) };
        let (from, to) =
            (if from < left { left } else { from }, if to > right { right } else { to });
        if row.abs() <= RADIUS && from <= to {
            places |= ((1 << (to - from + 1)) - 1) << ((row + RADIUS) * SIDE + from + RADIUS);
        }
        row += 1;
    }
    places
}

impl Axial {
    /// The bit of the window's own hex.
    pub const CENTRE: u128 = disc(0, 0, 0);
    /// The outermost ring of the window.
    pub const RIM: u128 = disc(0, 0, RADIUS) & !disc(0, 0, RADIUS - 1);

    #[inline]
    pub fn of(board: &Board, hex: Hex) -> Self {
        let Coord { x, y } = board.coord(hex);
        Self { q: x - (y >> 1), r: y }
    }

    /// The place that the lowest bit of `places` stands for, in a window around `self`.
    #[inline]
    pub fn place(self, places: u128) -> Self {
        let bit = places.trailing_zeros() as i16;
        Self { q: self.q + bit % SIDE - RADIUS, r: self.r + bit / SIDE - RADIUS }
    }

    /// The steps that an offset spans.
    #[inline]
    pub fn length(self) -> u32 {
        (self.q.abs() + self.r.abs() + (self.q + self.r).abs()) as u32 / 2
    }

    /// The places of a window that lie within `range` of this offset from its centre.
    #[inline]
    pub fn disc(self, range: u8) -> u128 {
        let row = DISCS[usize::from(range)].get((self.r + SPAN) as usize);
        row.and_then(|row| row.get((self.q + SPAN) as usize)).copied().unwrap_or(0)
    }
}

/// The terrain around one hex, as one class finds it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TerrainWindow {
    /// The places that cost 2, 3, 4, 5 and 6 points to enter.
    by_cost: [u128; 5],
    /// The places that add to attack and defence.
    pub cover: u128,
}

impl TerrainWindow {
    pub fn new(board: &Board, centre: Hex, class: Class) -> Self {
        let mut window = Self::default();
        for hex in board.ring(centre, 0, RADIUS as u8) {
            let terrain = board.terrain(hex);
            let bit = (Axial::of(board, hex) - Axial::of(board, centre)).disc(0);
            if let Some(cost) = terrain.move_cost(class) {
                window.by_cost[usize::from(cost.0) - 2] |= bit;
                window.cover |= if terrain.attack_bonus(class) > 0 { bit } else { 0 };
            }
        }
        window
    }

    /// Where a move of `points` can end, with the centre. It never enters `blocked`, and stops in
    /// `controlled`.
    #[inline]
    pub fn flood(&self, points: u8, blocked: u128, controlled: u128) -> u128 {
        let mut arrivals = [0_u128; 32];
        arrivals[0] = Axial::CENTRE;
        let (mut seen, mut reach) = (blocked | Axial::CENTRE, 0);
        let onward = !(controlled | Axial::RIM) | Axial::CENTRE;
        for spent in 0..=usize::from(points.min(24)) {
            reach |= arrivals[spent];
            let from = arrivals[spent] & onward;
            if from == 0 || spent + 2 > usize::from(points) {
                continue;
            }
            let (east, west) = (from | from << 1, from | from >> 1);
            let next = (east | west | west << SIDE | east >> SIDE) & !seen;
            seen |= next;
            for (extra, places) in self.by_cost.iter().enumerate() {
                arrivals[spent + 2 + extra] |= next & places;
            }
        }
        reach
    }
}
