//! Expands a node: casts four rays, sweeps the quadrants between them, and lists the pixels where
//! a path might bend.

use arrayvec::ArrayVec;

use super::mask::{self, ALL, Mask, Swept};
use super::search::Goal;
use super::window::Window;
use crate::geometry::{Quadrant, Side};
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
    candidates: Candidates,
}

impl<'a> Expansion<'a> {
    pub fn new(
        window: &'a Window,
        node: Point,
        goal: Goal,
        map: Rect,
        swept: &'a mut Swept,
    ) -> Self {
        let hits = Side::ALL.map(|side| {
            let lines = (side.along(node) - side.sign(), window.bounds.edge(side));
            window.first(side, lines, side.across(node), side.across(node)).map(|(_, face)| face)
        });
        let limits = Side::ALL
            .map(|side| hits[side as usize].map_or(window.bounds.edge(side), |face| face.line));
        Self { window, node, hits, limits, goal, map, swept, candidates: Candidates::new() }
    }

    pub fn run(mut self, mut mask: Mask) -> Candidates {
        let is_shut = Side::ALL
            .map(|side| !side.is_beyond(self.limits[side as usize], side.along(self.node)));
        for quadrant in Quadrant::ALL {
            if is_shut[quadrant.horizontal() as usize] && is_shut[quadrant.vertical() as usize] {
                mask &= !mask::diagonal(quadrant);
            }
        }
        for side in Side::ALL {
            if mask & mask::straight(side) != 0 && !is_shut[side as usize] {
                // From the end of a ray there is no going back, nor on through a face.
                let blocked =
                    if self.hits[side as usize].is_some() { mask::towards(side) } else { 0 };
                let end = side.point(self.limits[side as usize], side.across(self.node));
                self.emit(end, !(mask::straight(side.opposite()) | blocked));
                mask |= mask::towards(side);
            }
        }
        for quadrant in Quadrant::ALL {
            if mask & mask::diagonal(quadrant) != 0 {
                self.sweep_quadrant(quadrant);
            }
        }
        self.candidates
    }

    /// Offers a pixel. One that is offered twice keeps only the directions of both offers.
    pub fn emit(&mut self, pixel: Point, mask: Mask) {
        if pixel == self.node || !self.map.contains(pixel) || self.candidates.is_full() {
            return;
        }
        if self.goal.is_at(pixel) {
            self.candidates.push((pixel, ALL));
        } else if let Some((_, listed)) =
            self.candidates.iter_mut().find(|(listed, _)| *listed == pixel)
        {
            *listed &= mask;
        } else {
            self.candidates.push((pixel, mask));
        }
    }

    /// Records the rectangle between two corners as free.
    pub fn sweep(&mut self, a: Point, b: Point) {
        let rectangle = Rect::spanning(a, b);
        self.swept.add(rectangle);
        if rectangle.contains(self.goal.aim()) {
            self.emit(self.goal.aim(), ALL);
        }
    }
}
