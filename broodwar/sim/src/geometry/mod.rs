//! The game's integer geometry. x grows to the right and y downwards.

mod direction;
mod rect;

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

pub use self::direction::Direction;
pub(crate) use self::direction::{Quadrant, Side, for_all_four};
pub use self::rect::Rect;

/// The slopes, in 1/256, past which a bearing turns one more step away from the horizontal.
const SLOPES: [u16; 63] = [
    7, 13, 19, 26, 32, 38, 45, 51, 58, 65, 71, 78, 85, 92, 99, 107, 114, 122, 129, 137, 146, 154,
    163, 172, 181, 190, 200, 211, 221, 233, 244, 256, 269, 283, 297, 312, 329, 346, 364, 384, 405,
    428, 452, 479, 509, 542, 578, 619, 664, 716, 775, 844, 926, 1023, 1141, 1287, 1476, 1726, 2076,
    2600, 3471, 5211, 10429,
];

/// A slope past the last of [`SLOPES`].
const STEEPEST: usize = SLOPES[SLOPES.len() - 1] as usize + 1;

/// For each slope, how many of [`SLOPES`] it exceeds. Every moving worker asks on every frame.
static STEPS_OF_SLOPE: [u8; STEEPEST + 1] = {
    let mut table = [0; STEEPEST + 1];
    let (mut slope, mut steps) = (0, 0);
    while slope <= STEEPEST {
        if steps < SLOPES.len() && (SLOPES[steps] as usize) < slope {
            steps += 1;
        }
        table[slope] = steps as u8;
        slope += 1;
    }
    table
};

/// The game's stand-in for Euclidean length. It rounds differently in pixels and in fine units.
#[inline]
fn length(dx: i32, dy: i32) -> i32 {
    let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
    let (long, short) = (dx.max(dy), dx.min(dy));
    std::hint::select_unpredictable(short <= long / 4, long, slanted_length(long, short)) as i32
}

#[inline]
const fn slanted_length(long: u32, short: u32) -> u32 {
    long - long / 16 - long / 64 + 3 * short / 8 + 3 * short / 256
}

/// A waypoint is nearly always less than this many pixels off on each axis.
const SHORT: usize = 96;

/// For each short offset down and to the right: its length, and its angle from the horizontal.
static SHORT_OFFSETS: [[[u8; 2]; SHORT]; SHORT] = {
    let mut table = [[[0; 2]; SHORT]; SHORT];
    let mut index = 0;
    while index < SHORT * SHORT {
        let (x, y) = (index % SHORT, index / SHORT);
        let (long, short) = if x > y { (x as u32, y as u32) } else { (y as u32, x as u32) };
        let length = if short <= long / 4 { long } else { slanted_length(long, short) };
        let angle = match (256 * y).checked_div(x) {
            Some(slope) => STEPS_OF_SLOPE[if slope < STEEPEST { slope } else { STEEPEST }],
            None => 64,
        };
        table[y][x] = [length as u8, angle];
        index += 1;
    }
    table
};

/// A pixel of the map.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Point {
    /// Pixels from the left edge.
    pub x: i32,
    /// Pixels from the top edge.
    pub y: i32,
}

impl Point {
    /// The pixel at `x`, `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Whether it is `other`, found without a branch.
    #[inline]
    pub(crate) const fn is(self, other: Self) -> bool {
        (self.x ^ other.x) | (self.y ^ other.y) == 0
    }

    /// The distance in pixels as the game measures it: within a few percent of the true one.
    #[inline]
    pub fn distance(self, other: Self) -> i32 {
        length(self.x - other.x, self.y - other.y)
    }

    /// The direction in which `other` lies; up if it is this very pixel.
    #[inline]
    pub fn bearing_to(self, other: Self) -> Direction {
        let Self { x: dx, y: dy } = other - self;
        if dx == 0 {
            return if dy <= 0 { Direction::UP } else { Direction::DOWN };
        }
        let slope = (256 * dy.unsigned_abs() / dx.unsigned_abs()) as usize;
        let steps = i32::from(STEPS_OF_SLOPE[slope.min(STEEPEST)]);
        let horizontal = if dx > 0 { Direction::RIGHT } else { Direction::LEFT };
        horizontal.turned(if (dx < 0) != (dy < 0) { -steps } else { steps })
    }

    /// The distance and the bearing from one look-up, if `other` is near and not this very pixel.
    #[inline(always)]
    pub(crate) fn short_way_to(self, other: Self) -> Option<(i32, Direction)> {
        let Self { x: dx, y: dy } = other - self;
        let row = SHORT_OFFSETS.get(dy.unsigned_abs() as usize)?;
        let &[distance, angle] = row.get(dx.unsigned_abs() as usize)?;
        let (is_left, is_mirrored) = (dx >> 31, (dx ^ dy) >> 31);
        let bearing = 64 + (is_left & 128) + ((i32::from(angle) ^ is_mirrored) - is_mirrored);
        (distance > 0).then_some((distance.into(), Direction(bearing as u8)))
    }
}

/// A position or velocity in *fine units* of 1/256 pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fine {
    /// Rightwards.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

impl Fine {
    /// The vector `x`, `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The pixel that holds this position.
    #[inline]
    pub const fn pixel(self) -> Point {
        Point::new(self.x >> 8, self.y >> 8)
    }

    /// The distance in fine units as the game measures it.
    #[inline]
    pub fn distance(self, other: Self) -> i32 {
        length(self.x - other.x, self.y - other.y)
    }
}

impl From<Point> for Fine {
    #[inline]
    fn from(pixel: Point) -> Self {
        Self::new(pixel.x * 256, pixel.y * 256)
    }
}

macro_rules! vector_arithmetic {
    ($($vector:ty),*) => {$(
        impl Add for $vector {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y)
            }
        }

        impl Sub for $vector {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self::new(self.x - other.x, self.y - other.y)
            }
        }
    )*};
}
vector_arithmetic!(Point, Fine);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bearing_undoes_a_step() {
        for direction in (0..=255).map(Direction) {
            let bearing = Point::default().bearing_to(direction.step(256 * 1000).pixel());
            assert!(
                direction.angle_to(bearing).abs() <= 1,
                "{direction:?} came back as {bearing:?}"
            );
        }
    }

    #[test]
    fn short_ways_agree_with_the_formulas() {
        let (from, reach) = (Point::new(7, -3), SHORT as i32 - 1);
        for (x, y) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y))) {
            let to = from + Point::new(x, y);
            let expected = (to != from).then(|| (from.distance(to), from.bearing_to(to)));
            assert_eq!(from.short_way_to(to), expected);
        }
    }
}
