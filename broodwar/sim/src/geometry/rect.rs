//! Boxes of pixels.

use super::{Point, Side, length};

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
    fn touching_boxes_have_no_gap() {
        let unit = Rect::new(0, 0, 9, 9);
        assert_eq!(unit.gap(Rect::new(10, 10, 19, 19)), 0);
        assert_eq!(unit.gap(Rect::new(15, 0, 19, 9)), 5);
        assert_eq!(unit.gap(Rect::new(110, 110, 119, 119)), 131);
    }
}
