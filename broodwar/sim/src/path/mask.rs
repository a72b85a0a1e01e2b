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

/// Rectangles are kept in blocks of this many, edge by edge, so that one instruction tests them all.
const LANES: usize = 8;

#[derive(Clone, Copy)]
struct Block {
    left: [i16; LANES],
    top: [i16; LANES],
    right: [i16; LANES],
    bottom: [i16; LANES],
}

impl Block {
    const EMPTY: Self = Self {
        left: [i16::MAX; LANES],
        top: [i16::MAX; LANES],
        right: [i16::MIN; LANES],
        bottom: [i16::MIN; LANES],
    };
}

/// The rectangles that expansions have swept, and so found free.
#[derive(Default)]
pub(super) struct Swept {
    blocks: Vec<Block>,
    count: usize,
}

/// Beside the eight directions, which stand for the neighbouring pixels: the pixel itself, and any
/// pixel from there downwards.
const HERE: u16 = 1 << 8;
const BELOW: u16 = 1 << 9;

impl Swept {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.count = 0;
    }

    /// No map has more than 8192 pixels a side, so a coordinate fits 16 bits.
    pub fn add(&mut self, rectangle: Rect) {
        let lane = self.count % LANES;
        if lane == 0 {
            self.blocks.push(Block::EMPTY);
        }
        let block = &mut self.blocks[self.count / LANES];
        (block.left[lane], block.right[lane]) = (rectangle.left as i16, rectangle.right as i16);
        (block.top[lane], block.bottom[lane]) = (rectangle.top as i16, rectangle.bottom as i16);
        self.count += 1;
    }

    /// Removes from a mask the directions that lead only into swept area.
    pub fn trim(&self, at: Point, mask: Mask) -> Mask {
        let swept = self.around(at.x as i16, at.y as i16);
        if swept & BELOW == 0 {
            return mask;
        } else if swept & HERE == 0 {
            return mask & towards(Side::North);
        }
        // A diagonal is also kept if the horizontal neighbour on its side is new.
        let new = !swept as Mask;
        let beside = |side: Side| if new & straight(side) != 0 { towards(side) } else { 0 };
        mask & (new | beside(Side::East) | beside(Side::West))
    }

    /// Which pixels round `x`, `y` are swept.
    fn around(&self, x: i16, y: i16) -> u16 {
        let bits = |is_set: bool, bits: u16| u16::from(is_set).wrapping_neg() & bits;
        let [west, east, north, south] =
            [Side::West, Side::East, Side::North, Side::South].map(|side| u16::from(towards(side)));
        let mut found = [0; LANES];
        for block in &self.blocks {
            for (lane, found) in found.iter_mut().enumerate() {
                let has_x = |x| (block.left[lane] <= x) & (x <= block.right[lane]);
                let has_y = |y| (block.top[lane] <= y) & (y <= block.bottom[lane]);
                let columns = bits(has_x(x - 1), west)
                    | bits(has_x(x), u16::from(N | S) | HERE | BELOW)
                    | bits(has_x(x + 1), east);
                let rows = bits(has_y(y - 1), north)
                    | bits(has_y(y), u16::from(W | E) | HERE)
                    | bits(has_y(y + 1), south)
                    | bits(y <= block.bottom[lane], BELOW);
                *found |= columns & rows;
            }
        }
        found.into_iter().fold(0, |all, lane| all | lane)
    }
}
