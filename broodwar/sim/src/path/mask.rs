//! The directions that are still worth exploring from a node, and the area already explored.

use crate::geometry::{Quadrant, Side};
use crate::{Point, Rect};

/// A set of the eight directions below.
pub(super) type Mask = u8;

pub(super) const NE: Mask = 0x01;
pub(super) const SE: Mask = 0x02;
pub(super) const SW: Mask = 0x04;
pub(super) const NW: Mask = 0x08;
pub(super) const N: Mask = 0x10;
pub(super) const E: Mask = 0x20;
pub(super) const S: Mask = 0x40;
pub(super) const W: Mask = 0x80;
pub(super) const ALL: Mask = 0xff;

pub(super) const fn straight(side: Side) -> Mask {
    N << side as u8
}

pub(super) const fn diagonal(quadrant: Quadrant) -> Mask {
    NE << quadrant as u8
}

/// A straight direction with the diagonals on either side of it.
pub(super) const fn towards(side: Side) -> Mask {
    [NW | N | NE, NE | E | SE, SE | S | SW, SW | W | NW][side as usize]
}

/// The rectangles that expansions have swept, and so found free.
pub(super) struct Swept {
    rectangles: Vec<Rect>,
}

impl Swept {
    pub fn new() -> Self {
        Self { rectangles: Vec::with_capacity(64) }
    }

    pub fn add(&mut self, rectangle: Rect) {
        self.rectangles.push(rectangle);
    }

    /// Removes from a mask the directions that lead only into swept area.
    pub fn trim(&self, at: Point, mask: Mask) -> Mask {
        // One bit for each pixel of the 3 x 3 around `at`, in reading order.
        let mut around = 0_u16;
        let mut swept_below = false;
        for rectangle in &self.rectangles {
            // Negative if the rectangle is wholly to one side or above; one test instead of three.
            if (at.x + 1 - rectangle.left)
                | (rectangle.right - at.x + 1)
                | (rectangle.bottom - at.y + 1)
                < 0
            {
                continue;
            }
            let covered = |low: i32, high: i32| {
                (0b111_u16 << (low + 1).clamp(0, 3)) & (0b111 >> (1 - high).clamp(0, 3))
            };
            let columns = covered(rectangle.left - at.x, rectangle.right - at.x);
            let rows = covered(rectangle.top - at.y, rectangle.bottom - at.y);
            around |= columns * (rows & 1 | (rows & 2) << 2 | (rows & 4) << 4);
            swept_below |= (columns & 0b010 != 0) & (rectangle.bottom >= at.y);
        }
        let is_new = |x: i32, y: i32| around >> (3 * (y + 1) + x + 1) & 1 == 0;
        if !swept_below {
            return mask;
        } else if is_new(0, 0) {
            return mask & towards(Side::North);
        }
        let mut keep = 0;
        for side in Side::ALL {
            let Point { x, y } = side.point(side.sign(), 0);
            keep |= if is_new(x, y) { straight(side) } else { 0 };
        }
        for quadrant in Quadrant::ALL {
            let (x, y) = (quadrant.horizontal().sign(), quadrant.vertical().sign());
            keep |= if is_new(x, y) || is_new(x, 0) { diagonal(quadrant) } else { 0 };
        }
        mask & keep
    }
}
