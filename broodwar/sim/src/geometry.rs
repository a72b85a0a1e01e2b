//! The game's integer geometry. x grows to the right and y downwards.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// `256 sin` over a quarter turn, rounded.
const SINE: [i16; 65] = [
    0, 6, 13, 19, 25, 31, 38, 44, 50, 56, 62, 68, 74, 80, 86, 92, 98, 104, 109, 115, 121, 126, 132,
    137, 142, 147, 152, 157, 162, 167, 172, 177, 181, 185, 190, 194, 198, 202, 206, 209, 213, 216,
    220, 223, 226, 229, 231, 234, 237, 239, 241, 243, 245, 247, 248, 250, 251, 252, 253, 254, 255,
    255, 256, 256, 256,
];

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

/// A box of pixels. All four edges belong to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The least x.
    pub left: i32,
    /// The least y.
    pub top: i32,
    /// The greatest x.
    pub right: i32,
    /// The greatest y.
    pub bottom: i32,
}

impl Rect {
    /// The box with these edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The box with these opposite corners.
    pub(crate) fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y))
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    /// The pixels that both boxes hold, if there are any.
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| {
            Self::new(
                self.left.max(other.left),
                self.top.max(other.top),
                self.right.min(other.right),
                self.bottom.min(other.bottom),
            )
        })
    }

    /// The distance between two boxes: 0 if they touch or overlap.
    #[inline]
    pub fn gap(self, other: Self) -> i32 {
        let x = (self.left - other.right - 1).max(other.left - self.right - 1).max(0);
        let y = (self.top - other.bottom - 1).max(other.top - self.bottom - 1).max(0);
        length(x, y)
    }

    /// Whether the boxes share a pixel.
    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }

    /// Whether `point` is inside or on an edge.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        (self.left <= point.x)
            & (point.x <= self.right)
            & (self.top <= point.y)
            & (point.y <= self.bottom)
    }

    /// This box with every edge moved outwards.
    #[inline]
    pub const fn grown(self, pixels: i32) -> Self {
        Self::new(self.left - pixels, self.top - pixels, self.right + pixels, self.bottom + pixels)
    }

    /// The box on whose outline a worker stands when it just touches this one.
    #[inline]
    pub const fn ring(self) -> Self {
        self.grown(crate::units::WORKER_REACH + 1)
    }

    #[inline]
    pub(crate) const fn has_on_outline(self, point: Point) -> bool {
        self.contains(point) & !self.grown(-1).contains(point)
    }

    /// The pixel of this box that is nearest to `point`.
    #[inline]
    pub(crate) fn nearest(self, point: Point) -> Point {
        Point::new(point.x.min(self.right).max(self.left), point.y.min(self.bottom).max(self.top))
    }

    #[inline]
    pub(crate) const fn edge(self, side: Side) -> i32 {
        [self.top, self.right, self.bottom, self.left][side as usize]
    }

    /// The extent of the box across travel towards `side`.
    #[inline]
    pub(crate) const fn span_across(self, side: Side) -> (i32, i32) {
        if side.is_vertical() { (self.left, self.right) } else { (self.top, self.bottom) }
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

    #[test]
    fn touching_boxes_have_no_gap() {
        let unit = Rect::new(0, 0, 9, 9);
        assert_eq!(unit.gap(Rect::new(10, 10, 19, 19)), 0);
        assert_eq!(unit.gap(Rect::new(15, 0, 19, 9)), 5);
        assert_eq!(unit.gap(Rect::new(110, 110, 119, 119)), 131);
    }
}
