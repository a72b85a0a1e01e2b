//! The faces that one node of the search can see.

use super::mask::{self, Mask};
use crate::geometry::{Side, for_all_four};
use crate::terrain::Face;
use crate::{Point, Rect, Terrain};

/// How far a node sees, in pixels.
const SIGHT: i32 = 64;

/// For each direction of travel, the faces in sight: ascending by line, then along the line.
#[derive(Default)]
pub(super) struct Window {
    pub bounds: Rect,
    faces: [Vec<Face>; 4],
}

impl Window {
    /// Looks from `node` in the directions of `mask`. `obstacles` are unit boxes, newest first.
    pub fn look(&mut self, terrain: &Terrain, obstacles: &[Rect], node: Point, mask: Mask) {
        let map = terrain.map_bounds();
        let reach = |side: Side| {
            let sight = if mask & mask::towards(side) == 0 { 0 } else { SIGHT };
            side.along(node) + side.sign() * sight.min((map.edge(side) - side.along(node)).abs())
        };
        let bounds =
            Rect::new(reach(Side::West), reach(Side::North), reach(Side::East), reach(Side::South));
        self.bounds = bounds;
        let lines = |side: Side| ordered(side.along(node), bounds.edge(side));
        for_all_four!(side in Side::ALL, {
            self.faces[side as usize].clear();
            for lane in terrain.lanes(side, lines(side)) {
                for &face in lane.iter().filter(|face| face.blocks(bounds.span_across(side))) {
                    self.add(side, face);
                }
            }
        });
        for &obstacle in obstacles.iter().filter(|obstacle| obstacle.ring().overlaps(bounds)) {
            for_all_four!(side in Side::ALL, {
                let (face, (low, high)) = (Face::of_unit(obstacle, side), lines(side));
                // Going right or down, the game also sees a unit that the node is one pixel into.
                let low = low - i32::from(side.sign() > 0);
                if (low <= face.line) & (face.line <= high) & face.blocks(bounds.span_across(side)) {
                    self.add(side, face);
                }
            });
        }
    }

    /// Inserts a face, or merges it into the first that it touches. Merges do not cascade.
    fn add(&mut self, side: Side, face: Face) {
        let faces = &mut self.faces[side as usize];
        let is_before = |other: &Face| {
            other.line < face.line
                || (other.line == face.line && other.high.blocking(1) < face.low.blocking(-1))
        };
        let place = faces.iter().take_while(|other| is_before(other)).count();
        match faces.get_mut(place) {
            Some(other)
                if other.line == face.line
                    && face.high.blocking(1) >= other.low.blocking(-1) - 1 =>
            {
                other.stretch(face)
            }
            _ => faces.insert(place, face),
        }
    }

    /// The nearest face towards `side` with a line from `start` to `limit` that blocks between `a`
    /// and `b`.
    #[inline(always)]
    pub fn first(
        &self,
        side: Side,
        (start, limit): (i32, i32),
        a: i32,
        b: i32,
    ) -> Option<(usize, Face)> {
        let mut faces = self.faces[side as usize].iter().copied().enumerate();
        let blocks = |(_, face): &(usize, Face)| {
            face.blocks(ordered(a, b)) && !side.is_beyond(start, face.line)
        };
        let nearest = if side.sign() > 0 { faces.find(blocks) } else { faces.rfind(blocks) };
        nearest.filter(|(_, face)| !side.is_beyond(face.line, limit))
    }

    /// The face for travel towards `side` that is listed next to `place`, towards `along`.
    #[inline]
    pub fn beside(&self, side: Side, place: usize, along: Side) -> Option<(usize, Face)> {
        let place = place.checked_add_signed(along.sign() as isize)?;
        Some((place, *self.faces[side as usize].get(place)?))
    }
}

fn ordered(a: i32, b: i32) -> (i32, i32) {
    (a.min(b), a.max(b))
}
