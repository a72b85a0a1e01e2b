//! The shape of a generated map, and the copies of each hex that make it fair.

use std::f64::consts::TAU;

use crate::Coord;

/// Turns or mirrors about the middle hex that take each player's share to the others'.
///
/// The copies are exact for 2, 3, 4 and 6 players. A hex grid has no fivefold symmetry, so for 5
/// each copy is the nearest hex.
pub(super) struct Symmetry {
    players: u8,
    middle: Coord,
    /// From the middle to the edge, across and down, in hex widths.
    half: (f64, f64),
}

impl Symmetry {
    pub(super) fn new(players: u8, width: u16, height: u16) -> Self {
        let middle = Coord::new((width as i16 - 1) / 2, (height as i16 - 1) / 2);
        let (across, down) = (f64::from(middle.x), Coord::new(0, middle.y).centre().1);
        let round = across.min(down);
        let half = if matches!(players, 2 | 4) { (across, down) } else { (round, round) };
        Self { players, middle, half }
    }

    fn offset(&self, at: Coord) -> (f64, f64) {
        let ((x, y), (middle_x, middle_y)) = (at.centre(), self.middle.centre());
        (x - middle_x, y - middle_y)
    }

    fn nearest(&self, (dx, dy): (f64, f64)) -> Coord {
        let (middle_x, middle_y) = self.middle.centre();
        let (x, y) = (middle_x + dx, middle_y + dy);
        let row = (y / Coord::new(0, 1).centre().1).floor() as i16;
        let miss = |at: Coord| (at.centre().0 - x).hypot(at.centre().1 - y);
        let [upper, lower] = [row, row + 1]
            .map(|row| Coord::new((x - f64::from(row & 1) / 2.0).round() as i16, row));
        if miss(upper) <= miss(lower) { upper } else { lower }
    }

    /// How far out a hex lies: 0 in the middle and 1 at the edge.
    pub(super) fn outwardness(&self, at: Coord) -> f64 {
        let (dx, dy) = self.offset(at);
        let (x, y) = (dx / self.half.0, dy / self.half.1);
        // Rounded, so that copies of a hex agree to the last digit.
        let exact = if matches!(self.players, 2 | 4) { x.abs().max(y.abs()) } else { x.hypot(y) };
        (exact * 1e6).round() / 1e6
    }

    /// The hex at an angle, in whole turns from the west, and a share of the way to the edge.
    pub(super) fn towards(&self, angle: f64, share: f64) -> Coord {
        let (sin, cos) = (angle * TAU).sin_cos();
        let stretch = if matches!(self.players, 2 | 4) { sin.abs().max(cos.abs()) } else { 1.0 };
        self.nearest((-cos * share * self.half.0 / stretch, -sin * share * self.half.1 / stretch))
    }

    /// The hex as each seat has it, in order of seats. The first is `at` itself.
    pub(super) fn copies(&self, at: Coord) -> impl Iterator<Item = Coord> + '_ {
        let (dx, dy) = self.offset(at);
        (0..self.players).map(move |seat| {
            self.nearest(if self.players == 4 {
                [(dx, dy), (-dx, dy), (-dx, -dy), (dx, -dy)][usize::from(seat)]
            } else {
                let (sin, cos) = (TAU * f64::from(seat) / f64::from(self.players)).sin_cos();
                (dx * cos - dy * sin, dx * sin + dy * cos)
            })
        })
    }
}
