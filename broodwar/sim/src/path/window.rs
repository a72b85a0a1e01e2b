//! The faces that one node of the search can see.

use super::mask::{self, Mask};
use crate::geometry::Side;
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
        let [top, right, bottom, left] = Side::ALL.map(|side| {
            let sight = if mask & mask::towards(side) == 0 { 0 } else { SIGHT };
            side.along(node) + side.sign() * sight.min((map.edge(side) - side.along(node)).abs())
        });
        self.bounds = Rect::new(left, top, right, bottom);
        for side in Side::ALL {
            let (lines, span) = (self.lines(node, side), self.bounds.span_across(side));
            self.faces[side as usize].clear();
            for &face in terrain.faces(side, lines).filter(|face| face.blocks(span)) {
                self.add(side, face);
            }
        }
        for &obstacle in obstacles
            .iter()
            .filter(|obstacle| obstacle.ring().overlaps(Rect::new(left, top, right, bottom)))
        {
            for side in Side::ALL {
                let (face, (low, high)) = (Face::of_unit(obstacle, side), self.lines(node, side));
                // Going right or down, the game also sees a unit that the node is one pixel into.
                let low = low - i32::from(side.sign() > 0);
                if (low..=high).contains(&face.line) && face.blocks(self.bounds.span_across(side)) {
                    self.add(side, face);
                }
            }
        }
    }

    /// The lines from the node to one side of the window.
    fn lines(&self, node: Point, side: Side) -> (i32, i32) {
        ordered(side.along(node), self.bounds.edge(side))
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
    pub fn beside(&self, side: Side, place: usize, along: Side) -> Option<(usize, Face)> {
        let place = place.checked_add_signed(along.sign() as isize)?;
        Some((place, *self.faces[side as usize].get(place)?))
    }
}

fn ordered(a: i32, b: i32) -> (i32, i32) {
    (a.min(b), a.max(b))
}
