//! Places as maps and people write them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Column `x` and row `y`, from the top left. In JSON it is `[x, y]`.
///
/// Odd rows sit half a hex to the right:
///
/// ```text
/// (0,0) (1,0) (2,0)
///    (0,1) (1,1) (2,1)
/// (0,2) (1,2) (2,2)
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i16, i16)", into = "(i16, i16)")]
pub struct Coord {
    /// The column.
    pub x: i16,
    /// The row.
    pub y: i16,
}

impl Coord {
    /// The place in column `x` of row `y`.
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    /// Steps from here to `other`, whatever lies between. This is how range is measured.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        let (dq, dr) = (self.diagonal() - other.diagonal(), i32::from(self.y) - i32::from(other.y));
        (dq.unsigned_abs() + dr.unsigned_abs() + (dq + dr).unsigned_abs()) / 2
    }

    /// The six places around this one, clockwise from the east.
    pub fn neighbours(self) -> [Self; 6] {
        let right = self.y & 1;
        [(1, 0), (right, 1), (right - 1, 1), (-1, 0), (right - 1, -1), (right, -1)]
            .map(|(dx, dy)| Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy)))
    }

    /// The centre in a picture where neighbours are 1 apart.
    pub fn centre(self) -> (f64, f64) {
        (f64::from(self.x) + f64::from(self.y & 1) / 2.0, f64::from(self.y) * 0.75_f64.sqrt())
    }

    /// The axial column, which stays the same on a line running south-east.
    #[inline]
    pub(crate) fn diagonal(self) -> i32 {
        i32::from(self.x) - i32::from(self.y >> 1)
    }
}

impl From<(i16, i16)> for Coord {
    fn from((x, y): (i16, i16)) -> Self {
        Self { x, y }
    }
}

impl From<Coord> for (i16, i16) {
    fn from(at: Coord) -> Self {
        (at.x, at.y)
    }
}

impl fmt::Display for Coord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// Text that is not a coordinate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a hex as X,Y, such as 3,8")]
#[non_exhaustive]
pub struct CoordError;

impl FromStr for Coord {
    type Err = CoordError;

    fn from_str(text: &str) -> Result<Self, CoordError> {
        let inner = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        let (x, y) = inner.split_once(',').ok_or(CoordError)?;
        let number = |text: &str| text.trim().parse().map_err(|_| CoordError);
        Ok(Self::new(number(x)?, number(y)?))
    }
}
