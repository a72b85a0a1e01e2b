//! Sweeps one quadrant of a node with two free rectangles.
//!
//! ```text
//!     vertical limit  +-------+
//!                     | tall  |###########
//!                     |       |## face ###
//!                     +-------o----------+   o: the shoulder, the near end of the
//!                     |       wide       |      face that stopped the wide rectangle
//!                node *------------------+
//!                                 horizontal limit
//! ```
//!
//! *Near*, *far*, *beyond* and *short of* are meant from the node outwards. The game treats the
//! four quadrants a little differently, which is one reason why mirrored bases mine unequally.

use super::expand::Expansion;
use super::mask::{self, E, Mask, N, NE, NW, S, SE, SW, W};
use crate::Point;
use crate::geometry::{Quadrant, Side};
use crate::terrain::Face;

/// The directions to explore from the outer corner of a rectangle.
struct Corner {
    /// If no face reaches the corner.
    open: Mask,
    /// If the tip of a face is exactly there.
    tip: Mask,
    /// If a face runs on past it.
    wall: Mask,
    /// Of those, what remains if the ray along the rectangle's length hit a face;
    ray: Mask,
    /// and if that face runs on past the corner.
    short_of_ray: Mask,
    /// Added if the rectangle is a mere line.
    flat: Mask,
}

/// By quadrant, clockwise from north-east, like the tables below.
#[rustfmt::skip]
const WIDE_CORNERS: [Corner; 4] = [
    Corner { open: N | NE | E | SE | NW, tip: N | NE | E | SE, wall: E | SE, ray: !SE, short_of_ray: !(NE | E), flat: S | SW },
    Corner { open: NE | E | SE | S | SW, tip: NE | E | SE | S, wall: NE | E, ray: !NE, short_of_ray: !(E | SE), flat: N | NW },
    Corner { open: SE | S | SW | W | NW, tip: S | SW | W | NW, wall: W | NW, ray: !NW, short_of_ray: !(SW | W), flat: N | NE },
    Corner { open: N | NE | SW | W | NW, tip: N | SW | W | NW, wall: SW | W, ray: !SW, short_of_ray: !(W | NW), flat: S | SW },
];

#[rustfmt::skip]
const TALL_CORNERS: [Corner; 4] = [
    Corner { open: N | NE | E | SE | NW, tip: N | NE | E | NW, wall: N | NW, ray: !NW, short_of_ray: !(NE | E), flat: SW | W },
    Corner { open: NE | E | SE | S | SW, tip: E | SE | S | SW, wall: S | SW, ray: !SW, short_of_ray: !(SE | S), flat: W | NW },
    Corner { open: SE | S | SW | W | NW, tip: SE | S | SW | W, wall: SE | S, ray: !SE, short_of_ray: !(S | SW), flat: E | SE },
    Corner { open: N | NE | SW | W | NW, tip: N | NE | W | NW, wall: N | NE, ray: !NE, short_of_ray: !(N | NW), flat: NE | E },
];

/// From the corner of the wide rectangle that is level with the node.
const LEVEL_CORNERS: [Mask; 4] = [!(N | NW), !(S | SW), !(SE | S), !(N | NE)];

/// From the corner of either rectangle that is straight above or below the node.
const PLUMB_CORNERS: [Mask; 4] = [!(E | SE), !(NE | E), !(W | NW), !(SW | W)];

/// From the low and the high end of a face, by direction of travel: on past it, and round it.
const FACE_ENDS: [[Mask; 2]; 4] =
    [[N | NW, N | NE], [NE | E, E | SE], [S | SW, SE | S], [W | NW, SW | W]];

/// The faces that stop a rectangle: those for travel towards `travel`, which run towards `outwards`.
#[derive(Clone, Copy)]
struct Wall {
    travel: Side,
    outwards: Side,
}

impl Wall {
    #[inline(always)]
    fn near(self, face: Face) -> i32 {
        face.end(self.outwards.opposite()).at
    }

    #[inline(always)]
    fn far(self, face: Face) -> i32 {
        face.end(self.outwards).at
    }

    /// The directions to explore from the end of a face that lies towards `end`.
    #[inline(always)]
    fn mask(self, end: Side) -> Mask {
        FACE_ENDS[self.travel as usize][usize::from(end.sign() > 0)]
    }
}

/// Whether a quadrant finds the innermost of the faces on a line first, and so walks them
/// outwards. The other two find the outermost and walk inwards.
fn walks_outwards(quadrant: Quadrant) -> bool {
    matches!(quadrant, Quadrant::SouthEast | Quadrant::NorthWest)
}

impl Expansion<'_> {
    #[inline(always)]
    pub fn sweep_quadrant(&mut self, quadrant: Quadrant) {
        let (across, up) = (quadrant.horizontal(), quadrant.vertical());
        let has_width = across.is_beyond(self.limits[across as usize], self.node.x);
        let shoulder = if has_width { self.sweep_wide(quadrant) } else { self.node };
        if up.is_beyond(self.limits[up as usize], shoulder.y) {
            self.sweep_tall(quadrant, shoulder);
        }
    }

    /// Returns the shoulder, from which the tall rectangle goes on.
    #[inline(always)]
    fn sweep_wide(&mut self, quadrant: Quadrant) -> Point {
        let wall = Wall { travel: quadrant.vertical(), outwards: quadrant.horizontal() };
        let (node, limit_y) = (self.node, self.limits[wall.travel as usize]);
        let x = self.limits[wall.outwards as usize];
        let (y, mut found) = self.extent(wall, limit_y, node.x);
        let mut shoulder = x;

        if let Some((place, face)) = found.filter(|_| walks_outwards(quadrant)) {
            shoulder = wall.near(face);
            if wall.outwards.is_beyond(shoulder, node.x) {
                self.emit_near_end(wall, face);
            } else if quadrant == Quadrant::NorthWest {
                self.emit(Point::new(node.x, y), E | SE);
            }
            found = Some(self.walk_outwards(wall, place, face));
        }

        let is_flat = !wall.travel.is_beyond(y, node.y);
        let corner = self.corner_mask(&WIDE_CORNERS[quadrant as usize], wall, found, y, is_flat);
        if !is_flat {
            self.emit(Point::new(x, node.y), LEVEL_CORNERS[quadrant as usize]);
        }
        self.emit(Point::new(x, y), corner);
        if y == limit_y {
            self.emit(Point::new(node.x, y), PLUMB_CORNERS[quadrant as usize]);
        }

        while let Some((place, face)) = found.filter(|_| !walks_outwards(quadrant)) {
            self.emit_far_end(wall, face);
            if wall.outwards.is_beyond(node.x, wall.near(face)) {
                shoulder = node.x;
                if quadrant == Quadrant::SouthWest {
                    self.emit(Point::new(node.x, y), NE | E);
                }
                break;
            }
            self.emit_near_end(wall, face);
            shoulder = wall.near(face);
            let next = self.window.beside(wall.travel, place, wall.outwards.opposite());
            found = next.filter(|&(_, next)| {
                next.line == y && !wall.outwards.is_beyond(node.x, wall.far(next))
            });
        }

        self.sweep(node, Point::new(x, y));
        Point::new(shoulder, y)
    }

    #[inline(always)]
    fn sweep_tall(&mut self, quadrant: Quadrant, shoulder: Point) {
        let wall = Wall { travel: quadrant.horizontal(), outwards: quadrant.vertical() };
        let (node, y) = (self.node, self.limits[wall.outwards as usize]);
        let (x, mut found) = self.extent(wall, shoulder.x, shoulder.y);
        // Where the tall rectangle's outer side stands on the wide one.
        let foot = Point::new(x, shoulder.y);
        let is_narrowed = wall.travel.is_beyond(shoulder.x, x);

        if let Some((place, face)) = found.filter(|_| walks_outwards(quadrant)) {
            if is_narrowed {
                self.emit(foot, mask::diagonal(quadrant));
            }
            if wall.outwards.is_beyond(wall.near(face), foot.y) {
                self.emit_near_end(wall, face);
            }
            found = Some(self.walk_outwards(wall, place, face));
        }

        let is_flat = !wall.travel.is_beyond(x, node.x);
        let corner = self.corner_mask(&TALL_CORNERS[quadrant as usize], wall, found, x, is_flat);
        if !is_flat {
            self.emit(Point::new(node.x, y), PLUMB_CORNERS[quadrant as usize]);
        }
        self.emit(Point::new(x, y), corner);

        if !walks_outwards(quadrant) {
            if is_narrowed {
                self.emit(foot, mask::diagonal(quadrant));
            }
            while let Some((place, face)) = found {
                self.emit_far_end(wall, face);
                if wall.outwards.is_beyond(foot.y, wall.near(face)) {
                    break;
                }
                self.emit_near_end(wall, face);
                found = self.window.beside(wall.travel, place, wall.outwards.opposite());
                if found.is_some_and(|(_, next)| {
                    next.line != x || wall.outwards.is_beyond(foot.y, wall.far(next))
                }) {
                    self.emit(foot, wall.mask(wall.outwards));
                    break;
                }
            }
        }

        self.sweep(Point::new(node.x, foot.y), Point::new(x, y));
    }

    /// How far a rectangle that starts at `from` grows towards the wall: to `limit`, or just past
    /// the face that its ray hit, or to the first face in its way, which is returned too.
    #[inline(always)]
    fn extent(&self, wall: Wall, limit: i32, from: i32) -> (i32, Option<(usize, Face)>) {
        let limit = self
            .past_ray_face(wall)
            .filter(|&past| wall.travel.is_beyond(limit, past))
            .unwrap_or(limit);
        let lines = (wall.travel.along(self.node), limit);
        let found =
            self.window.first(wall.travel, lines, from, self.limits[wall.outwards as usize]);
        (found.map_or(limit, |(_, face)| face.line), found)
    }

    /// The first line towards the wall on which the face that the outward ray hit no longer blocks.
    #[inline(always)]
    fn past_ray_face(&self, wall: Wall) -> Option<i32> {
        let sign = wall.travel.sign();
        self.hits[wall.outwards as usize].map(|face| face.end(wall.travel).blocking(sign) + sign)
    }

    /// Offers the ends of the faces on one line up to the corner, and returns the last face.
    #[inline(always)]
    fn walk_outwards(&mut self, wall: Wall, mut place: usize, mut face: Face) -> (usize, Face) {
        let (corner, inwards) = (self.limits[wall.outwards as usize], wall.outwards.opposite());
        while wall.outwards.is_beyond(corner, wall.far(face)) {
            self.emit_far_end(wall, face);
            let Some((next_place, next)) = self.window.beside(wall.travel, place, wall.outwards)
            else {
                break;
            };
            let last_free = next.end(inwards).blocking(inwards.sign()) + inwards.sign();
            if next.line != face.line || !wall.outwards.is_beyond(corner, last_free) {
                break;
            }
            (place, face) = (next_place, next);
            if !wall.outwards.is_beyond(wall.near(face), corner) {
                self.emit_near_end(wall, face);
            }
        }
        (place, face)
    }

    /// `line` is how far the rectangle has grown towards the wall.
    #[inline(always)]
    fn corner_mask(
        &self,
        corner: &Corner,
        wall: Wall,
        found: Option<(usize, Face)>,
        line: i32,
        is_flat: bool,
    ) -> Mask {
        let limit = self.limits[wall.outwards as usize];
        let mut mask = match found.map(|(_, face)| face.end(wall.outwards)) {
            Some(end) if end.at == limit && end.is_tip => corner.tip,
            Some(end) if end.at == limit => 0,
            Some(end) if wall.outwards.is_beyond(end.at, limit) => corner.wall,
            _ => corner.open,
        };
        if let Some(past) = self.past_ray_face(wall) {
            mask &= corner.ray;
            if wall.travel.is_beyond(past, line) {
                mask &= corner.short_of_ray;
            }
        }
        if is_flat { mask | corner.flat } else { mask }
    }

    #[inline(always)]
    fn emit_near_end(&mut self, wall: Wall, face: Face) {
        self.emit(
            wall.travel.point(face.line, wall.near(face)),
            wall.mask(wall.outwards.opposite()),
        );
    }

    /// Offers the far end of a face if it is short of the rectangle's corner.
    #[inline(always)]
    fn emit_far_end(&mut self, wall: Wall, face: Face) {
        if wall.outwards.is_beyond(self.limits[wall.outwards as usize], wall.far(face)) {
            self.emit(wall.travel.point(face.line, wall.far(face)), wall.mask(wall.outwards));
        }
    }
}
