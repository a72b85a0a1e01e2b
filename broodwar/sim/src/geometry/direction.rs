//! Directions: all 256, the four straight ones, and the four diagonals.

use super::{Fine, Point};

/// `256 sin` over a quarter turn, rounded.
const SINE: [i16; 65] = [
    0, 6, 13, 19, 25, 31, 38, 44, 50, 56, 62, 68, 74, 80, 86, 92, 98, 104, 109, 115, 121, 126, 132,
    137, 142, 147, 152, 157, 162, 167, 172, 177, 181, 185, 190, 194, 198, 202, 206, 209, 213, 216,
    220, 223, 226, 229, 231, 234, 237, 239, 241, 243, 245, 247, 248, 250, 251, 252, 253, 254, 255,
    255, 256, 256, 256,
];

/// `256 sin` over a whole turn.
static FULL_SINE: [i16; 256] = {
    let mut table = [0; 256];
    let mut angle = 0;
    while angle < 128 {
        table[angle] = SINE[if angle <= 64 { angle } else { 128 - angle }];
        table[angle + 128] = -table[angle];
        angle += 1;
    }
    table
};

/// One of 256 directions, clockwise from up.
///
/// ```text
///         0
///   192   +   64
///        128
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Direction(pub u8);

impl Direction {
    /// Towards smaller y.
    pub const UP: Self = Self(0);
    /// Towards greater x.
    pub const RIGHT: Self = Self(64);
    /// Towards greater y.
    pub const DOWN: Self = Self(128);
    /// Towards smaller x.
    pub const LEFT: Self = Self(192);

    /// How far one frame at `speed` goes in this direction.
    #[inline]
    pub fn step(self, speed: i32) -> Fine {
        let sine = |direction: Self| i32::from(FULL_SINE[usize::from(direction.0)]);
        Fine::new((sine(self) * speed) >> 8, (sine(self.turned(-64)) * speed) >> 8)
    }

    /// The shorter turn to `other`, from -128 to 127; clockwise is positive.
    #[inline]
    pub(crate) fn angle_to(self, other: Self) -> i32 {
        i32::from(other.0.wrapping_sub(self.0) as i8)
    }

    #[inline]
    pub(crate) fn turned(self, angle: i32) -> Self {
        Self(self.0.wrapping_add(angle as u8))
    }

    #[inline]
    pub(crate) fn towards(self, other: Self, at_most: i32) -> Self {
        self.turned(self.angle_to(other).max(-at_most).min(at_most))
    }

    /// The straight direction that is nearest to this one.
    pub(crate) fn nearest_side(self) -> Side {
        Side::ALL[usize::from(self.turned(32).0 / 64)]
    }

    /// The quarter of the circle that holds this direction.
    pub(crate) fn quadrant(self) -> Quadrant {
        Quadrant::ALL[usize::from(self.0 / 64)]
    }
}

/// A straight direction of travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    North,
    East,
    South,
    West,
}

/// Runs a block once for each of the four sides or quadrants. Unlike a loop, it makes the value a
/// constant, so that all choices by direction are made when the code is compiled.
macro_rules! for_all_four {
    ($each:ident in $all:expr, $body:block) => {{
        let [first, second, third, fourth] = $all;
        {
            let $each = first;
            $body
        }
        {
            let $each = second;
            $body
        }
        {
            let $each = third;
            $body
        }
        {
            let $each = fourth;
            $body
        }
    }};
}
pub(crate) use for_all_four;

impl Side {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    #[inline]
    pub const fn is_vertical(self) -> bool {
        matches!(self, Self::North | Self::South)
    }

    /// 1 if the coordinate grows in this direction, else -1.
    #[inline]
    pub const fn sign(self) -> i32 {
        if matches!(self, Self::East | Self::South) { 1 } else { -1 }
    }

    /// The coordinate of `point` that travel in this direction changes.
    #[inline]
    pub const fn along(self, point: Point) -> i32 {
        if self.is_vertical() { point.y } else { point.x }
    }

    /// The other coordinate.
    #[inline]
    pub const fn across(self, point: Point) -> i32 {
        if self.is_vertical() { point.x } else { point.y }
    }

    /// The inverse of [`Self::along`] and [`Self::across`].
    #[inline]
    pub const fn point(self, along: i32, across: i32) -> Point {
        if self.is_vertical() { Point::new(across, along) } else { Point::new(along, across) }
    }

    pub const fn direction(self) -> Direction {
        Direction(64 * self as u8)
    }

    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// Whether coordinate `a` is strictly further in this direction than `b`.
    #[inline]
    pub const fn is_beyond(self, a: i32, b: i32) -> bool {
        self.sign() * a > self.sign() * b
    }

    /// The sides towards which a step goes, the horizontal one first.
    pub fn of_step(from: Point, to: Point) -> impl Iterator<Item = Self> {
        let horizontal =
            (to.x != from.x).then_some(if to.x > from.x { Self::East } else { Self::West });
        let vertical =
            (to.y != from.y).then_some(if to.y > from.y { Self::South } else { Self::North });
        horizontal.into_iter().chain(vertical)
    }
}

/// A diagonal direction, or the quarter of the plane around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quadrant {
    NorthEast,
    SouthEast,
    SouthWest,
    NorthWest,
}

impl Quadrant {
    pub const ALL: [Self; 4] = [Self::NorthEast, Self::SouthEast, Self::SouthWest, Self::NorthWest];

    #[inline]
    pub const fn horizontal(self) -> Side {
        if matches!(self, Self::NorthEast | Self::SouthEast) { Side::East } else { Side::West }
    }

    #[inline]
    pub const fn vertical(self) -> Side {
        if matches!(self, Self::NorthEast | Self::NorthWest) { Side::North } else { Side::South }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_the_rounded_sine() {
        for direction in 0..=255 {
            let angle = f64::from(direction) * std::f64::consts::TAU / 256.0;
            let expected = Fine::new(
                (256.0 * angle.sin()).round() as i32,
                (-256.0 * angle.cos()).round() as i32,
            );
            assert_eq!(Direction(direction).step(256), expected);
        }
    }
}
