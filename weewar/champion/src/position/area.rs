//! Places as offsets, and small sets of them as bits.

use std::ops::{Range, Sub};

use tempi_rules::{Board, Hex};

/// A hex in axial coordinates, or the step from one hex to another. They sort row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Axial {
    pub row: i32,
    pub column: i32,
}

impl Axial {
    #[inline]
    pub fn of(board: &Board, hex: Hex) -> Self {
        let at = board.coord(hex);
        Self { row: at.y.into(), column: (at.x - (at.y >> 1)).into() }
    }

    /// The hexes that this step spans.
    #[inline]
    pub fn length(self) -> i32 {
        (self.row.abs() + self.column.abs() + (self.row + self.column).abs()) >> 1
    }

    /// This step to a neighbour as one of the bits of [`Area::around`]; 0 for any other step.
    #[inline]
    pub fn side(self) -> u8 {
        match (self.row, self.column) {
            (-1, 0) => 1,
            (-1, 1) => 2,
            (0, -1) => 4,
            (0, 1) => 8,
            (1, -1) => 16,
            (1, 0) => 32,
            _ => 0,
        }
    }
}

impl Sub for Axial {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { row: self.row - other.row, column: self.column - other.column }
    }
}

/// No unit can fire on a hex farther than this from where its turn began.
pub const RADIUS: i32 = 8;
const MIDDLE: i32 = RADIUS + 1;
const ROWS: usize = 2 * MIDDLE as usize + 1;

/// A set of hexes around one unit, each named by the step from that unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area([u32; ROWS]);

impl Area {
    /// The hexes given, and `centre` itself.
    pub fn new(board: &Board, centre: Axial, hexes: &[Hex]) -> Self {
        let mut area = Self::default();
        area.0[MIDDLE as usize] = 1 << MIDDLE;
        for &hex in hexes {
            let step = Axial::of(board, hex) - centre;
            area.0[(step.row + MIDDLE) as usize] |= 1 << (step.column + MIDDLE);
        }
        area
    }

    /// The place in the bits, if the step is short enough to have a margin there.
    #[inline]
    fn place(step: Axial) -> Option<(usize, i32)> {
        (step.row.abs() <= RADIUS && step.column.abs() <= RADIUS)
            .then_some(((step.row + MIDDLE) as usize, step.column + MIDDLE))
    }

    #[inline]
    pub fn contains(&self, step: Axial) -> bool {
        Self::place(step).is_some_and(|(row, column)| self.0[row] >> column & 1 == 1)
    }

    /// A bit for each of the six neighbours of a hex that is in the set.
    #[inline]
    pub fn around(&self, step: Axial) -> u8 {
        let Some((row, column)) = Self::place(step) else { return 0 };
        let (above, level) = (self.0[row - 1] >> column, self.0[row] >> (column - 1));
        let below = self.0[row + 1] >> (column - 1);
        (above & 3 | (level & 1) << 2 | (level & 4) << 1 | (below & 3) << 4) as u8
    }

    /// The set with all that lies within so many steps of it.
    #[must_use]
    pub fn widened(mut self, steps: u8) -> Self {
        for _ in 0..steps {
            let rows = self.0;
            for row in 1..ROWS - 1 {
                let (above, level, below) = (rows[row - 1], rows[row], rows[row + 1]);
                self.0[row] = level | (level | below) << 1 | (level | above) >> 1 | above | below;
            }
        }
        self
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }
}

/// With no more than this many points, it is quickest to look at them all.
const FEW: usize = 48;

/// The indices of the sorted `points` that lie within `radius` of `centre`, and perhaps of others.
#[inline]
pub fn near(points: &[Axial], centre: Axial, radius: i32) -> Near<'_> {
    let (indices, rows) = match points.len() <= FEW {
        true => (0..points.len(), 0..0),
        false => (0..0, centre.row - radius..centre.row + radius + 1),
    };
    Near { points, indices, rows, columns: centre.column - radius..centre.column + radius + 1 }
}

/// The iterator of [`near`]. A `flat_map` would do, but is much slower for a few points.
pub struct Near<'a> {
    points: &'a [Axial],
    indices: Range<usize>,
    rows: Range<i32>,
    columns: Range<i32>,
}

impl Near<'_> {
    #[inline(never)]
    fn next_row(&mut self) -> Option<usize> {
        self.rows.find_map(|row| {
            let first =
                |column| self.points.partition_point(|&point| point < Axial { row, column });
            self.indices = first(self.columns.start)..first(self.columns.end);
            self.indices.next()
        })
    }
}

impl Iterator for Near<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        match self.indices.next() {
            None if !self.rows.is_empty() => self.next_row(),
            index => index,
        }
    }
}

#[cfg(test)]
mod tests {
    use tempi_rules::Map;

    use super::*;

    #[test]
    fn bits_agree_with_the_board() {
        let map = Map::bundled("lake").unwrap();
        let board = map.board();
        let centre = board.hexes()[board.hexes().len() / 2];
        let at = Axial::of(board, centre);
        let some: Vec<_> = board.ring(centre, 1, 4).step_by(5).collect();
        let area = Area::new(board, at, &some);
        let members = || some.iter().copied().chain([centre]);
        for &hex in board.hexes() {
            let there = Axial::of(board, hex);
            assert_eq!((there - at).length() as u32, board.distance(hex, centre));
            let within = members().any(|member| board.distance(member, hex) <= 3);
            assert_eq!(area.widened(3).contains(there - at), within);
            let sides = members().map(|member| (Axial::of(board, member) - there).side());
            assert_eq!(area.around(there - at), sides.fold(0, |all, side| all | side));
        }
    }

    #[test]
    fn near_misses_nothing() {
        let map = Map::bundled("lake").unwrap();
        let points: Vec<_> =
            map.board().hexes().iter().map(|&hex| Axial::of(map.board(), hex)).collect();
        assert!(points.len() > FEW);
        for &centre in &points {
            let close = |&index: &usize| (points[index] - centre).length() <= 3;
            assert!(near(&points, centre, 3).filter(close).eq((0..points.len()).filter(close)));
        }
    }
}
