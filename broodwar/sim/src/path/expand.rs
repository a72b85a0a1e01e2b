//! Expands a node: casts four rays, sweeps the quadrants between them, and lists the pixels where
//! a path might bend.

use arrayvec::ArrayVec;

use super::mask::{self, ALL, Mask, Swept};
use super::search::Goal;
use super::window::Window;
use crate::geometry::{Quadrant, Side, for_all_four};
use crate::terrain::Face;
use crate::{Point, Rect};

/// Pixels that one expansion offers, each with the directions to explore from it.
pub(super) type Candidates = ArrayVec<(Point, Mask), 32>;

pub(super) struct Expansion<'a> {
    pub window: &'a Window,
    pub node: Point,
    /// By side: the face that the ray hit, and where the ray ended.
    pub hits: [Option<Face>; 4],
    pub limits: [i32; 4],
    goal: Goal,
    map: Rect,
    swept: &'a mut Swept,
    candidates: &'a mut Candidates,
}

impl<'a> Expansion<'a> {
    pub fn new(
        window: &'a Window,
        node: Point,
        goal: Goal,
        map: Rect,
        swept: &'a mut Swept,
        candidates: &'a mut Candidates,
    ) -> Self {
        candidates.clear();
        let (mut hits, mut limits) = ([None; 4], [0; 4]);
        for_all_four!(side in Side::ALL, {
            let (across, edge) = (side.across(node), window.bounds.edge(side));
            let hit = window.first(side, (side.along(node) - side.sign(), edge), across, across);
            hits[side as usize] = hit.map(|(_, face)| face);
            limits[side as usize] = hit.map_or(edge, |(_, face)| face.line);
        });
        Self { window, node, hits, limits, goal, map, swept, candidates }
    }

    pub fn run(mut self, mut mask: Mask) {
        let (limits, node) = (self.limits, self.node);
        let is_shut = |side: Side| !side.is_beyond(limits[side as usize], side.along(node));
        for_all_four!(quadrant in Quadrant::ALL, {
            if is_shut(quadrant.horizontal()) && is_shut(quadrant.vertical()) {
                mask &= !mask::diagonal(quadrant);
            }
        });
        for_all_four!(side in Side::ALL, {
            if mask & mask::straight(side) != 0 && !is_shut(side) {
                // From the end of a ray there is no going back, nor on through a face.
                let blocked = self.hits[side as usize].map_or(0, |_| mask::towards(side));
                let end = side.point(limits[side as usize], side.across(node));
                self.emit(end, !(mask::straight(side.opposite()) | blocked));
                mask |= mask::towards(side);
            }
        });
        for_all_four!(quadrant in Quadrant::ALL, {
            if mask & mask::diagonal(quadrant) != 0 {
                self.sweep_quadrant(quadrant);
            }
        });
    }

    /// Offers a pixel. One that is offered twice keeps only the directions of both offers.
    pub fn emit(&mut self, pixel: Point, mask: Mask) {
        if pixel.is(self.node) || !self.map.contains(pixel) || self.candidates.is_full() {
            return;
        }
        if self.goal.is_at(pixel) {
            self.candidates.push((pixel, ALL));
        } else if let Some((_, listed)) =
            self.candidates.iter_mut().find(|(listed, _)| listed.is(pixel))
        {
            *listed &= mask;
        } else {
            self.candidates.push((pixel, mask));
        }
    }

    /// Records the rectangle between two corners as free.
    #[inline]
    pub fn sweep(&mut self, a: Point, b: Point) {
        let rectangle = Rect::spanning(a, b);
        self.swept.add(rectangle);
        if rectangle.contains(self.goal.aim()) {
            self.emit(self.goal.aim(), ALL);
        }
    }
}
