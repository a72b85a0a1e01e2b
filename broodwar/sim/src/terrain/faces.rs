//! Obstacles as the game sees them: lines at which the centre of a worker must stop.

use std::collections::BTreeSet;

use super::{CELL, Grid, Terrain};
use crate::geometry::Side;
use crate::units::WORKER_REACH;
use crate::{Point, Rect};

/// One end of a [`Face`].
///
/// ```text
///   ############
///   ############            A worker can round a tip, an outer corner.
///   ####  nook------tip     In a nook, an inner corner, it is stopped both ways.
///   ####
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct End {
    pub at: i32,
    pub is_tip: bool,
}

impl End {
    /// The end of a face along an obstacle whose last pixel is `pixel`. `outwards` is 1 or -1.
    fn of_obstacle(pixel: i32, is_tip: bool, outwards: i32) -> Self {
        Self { at: pixel + outwards * Self::overhang(is_tip), is_tip }
    }

    /// How far a face reaches past the obstacle's last pixel.
    fn overhang(is_tip: bool) -> i32 {
        if is_tip { WORKER_REACH + 1 } else { -WORKER_REACH }
    }

    /// The last coordinate at which the face blocks: a worker slips past a tip, but not a nook.
    #[inline]
    pub fn blocking(self, outwards: i32) -> i32 {
        self.at + if self.is_tip { -outwards } else { outwards }
    }

    /// Moves this end out to `other` if that obstacle reaches further. It keeps its own kind.
    fn stretch(&mut self, other: Self, outwards: i32) {
        let inset = |end: Self| if end.is_tip { WORKER_REACH + 1 } else { -WORKER_REACH - 1 };
        let reach = |end: Self| outwards * end.at - inset(end);
        self.at = outwards * (reach(*self).max(reach(other)) + inset(*self));
    }
}

/// The line at which a worker travelling in one straight direction must stop, and its extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face {
    pub line: i32,
    pub low: End,
    pub high: End,
}

impl Face {
    /// The face that a unit with this box shows to a worker travelling towards `side`.
    #[inline]
    pub fn of_unit(bounds: Rect, side: Side) -> Self {
        let ring = bounds.ring();
        let (low, high) = ring.span_across(side);
        Self {
            line: ring.edge(side.opposite()),
            low: End { at: low, is_tip: true },
            high: End { at: high, is_tip: true },
        }
    }

    /// The end that lies towards `side`.
    #[inline]
    pub fn end(self, side: Side) -> End {
        if side.sign() > 0 { self.high } else { self.low }
    }

    /// Whether the face blocks anywhere from `low` to `high`.
    #[inline]
    pub fn blocks(self, (low, high): (i32, i32)) -> bool {
        (self.low.blocking(-1) <= high) & (low <= self.high.blocking(1))
    }

    /// Grows this face to cover another on its line.
    pub fn stretch(&mut self, other: Self) {
        self.low.stretch(other.low, -1);
        self.high.stretch(other.high, 1);
    }
}

/// Cells within which a wall can matter to one step: a worker's reach and its top speed.
const STEP_CELLS: i32 = 3;

/// All faces of a terrain.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Faces {
    /// By direction of travel, then by row or column of cells, then ascending along the line.
    lanes: [Vec<Vec<Face>>; 4],
    /// For each cell, whether a step that ends in it can touch a wall. Few can.
    near_wall: Vec<bool>,
}

impl Faces {
    pub fn of(grid: &Grid) -> Self {
        let lanes = Side::ALL.map(|side| {
            let lanes = side.along(Point::new(grid.width, grid.height));
            (0..lanes).map(|lane| faces_of_lane(grid, side, lane)).collect()
        });
        Self { lanes, near_wall: near_wall(grid) }
    }

    /// Follows a change of these cells, each given by column and row.
    pub fn update(&mut self, grid: &Grid, cells: &[Point]) {
        for side in Side::ALL {
            let touched = cells.iter().map(|&cell| side.along(cell));
            for lane in BTreeSet::from_iter(touched.flat_map(|lane| [lane, lane - side.sign()])) {
                if let Some(faces) = self.lanes[side as usize].get_mut(lane as usize) {
                    *faces = faces_of_lane(grid, side, lane);
                }
            }
        }
        self.near_wall = near_wall(grid);
    }
}

/// The line of the faces in a row or column of cells.
fn line_of_lane(grid: &Grid, side: Side, lane: i32) -> i32 {
    let first_pixel = side.along(grid.origin) + lane * CELL;
    if side.sign() < 0 { first_pixel + WORKER_REACH } else { first_pixel + CELL - 1 - WORKER_REACH }
}

/// One face for each run of walkable cells that have a wall towards `side`.
fn faces_of_lane(grid: &Grid, side: Side, lane: i32) -> Vec<Face> {
    let walkable = |lane, place| {
        let cell = side.point(lane, place);
        grid.is_walkable(cell.x, cell.y)
    };
    let walled = |place| walkable(lane, place) && !walkable(lane + side.sign(), place);
    let pixel = |place| side.across(grid.origin) + place * CELL;
    let mut faces = Vec::new();
    let mut place = 0;
    while place < side.across(Point::new(grid.width, grid.height)) {
        let first = place;
        while walled(place) {
            place += 1;
        }
        if place > first {
            faces.push(Face {
                line: line_of_lane(grid, side, lane),
                low: End::of_obstacle(pixel(first), walkable(lane, first - 1), -1),
                high: End::of_obstacle(pixel(place) - 1, walkable(lane, place), 1),
            });
        }
        place += 1;
    }
    faces
}

/// Widens the unwalkable cells by [`STEP_CELLS`], first along rows and then along columns.
fn near_wall(grid: &Grid) -> Vec<bool> {
    let mut near: Vec<bool> = grid.cells.iter().map(|cell| !cell.walkable).collect();
    let width = grid.width as usize;
    for _ in 0..STEP_CELLS {
        for (stride, block) in [(1, width), (width, near.len())] {
            let before = near.clone();
            for (near, before) in near.chunks_mut(block).zip(before.chunks(block)) {
                near[..stride].fill(true);
                near[block - stride..].fill(true);
                near[stride..].iter_mut().zip(before).for_each(|(near, wall)| *near |= wall);
                near.iter_mut().zip(&before[stride..]).for_each(|(near, wall)| *near |= wall);
            }
        }
    }
    near
}

impl Terrain {
    /// The faces for travel towards `side` on each line from `low` to `high`, ascending.
    #[inline(always)]
    pub(crate) fn lanes(&self, side: Side, (low, high): (i32, i32)) -> &[Vec<Face>] {
        let lanes = &self.faces.lanes[side as usize];
        let first_line = line_of_lane(&self.grid, side, 0);
        let lanes_below = |line: i32| {
            ((line - first_line + CELL - 1).div_euclid(CELL).max(0) as usize).min(lanes.len())
        };
        &lanes[lanes_below(low)..lanes_below(high + 1)]
    }

    /// Whether a worker's step passes a face. It may start one pixel beyond the line.
    #[inline]
    pub(crate) fn blocks_step(&self, from: Point, to: Point) -> bool {
        self.is_near_wall(to) && self.passes_face(from, to)
    }

    /// Whether a step that ends on `pixel` can touch a wall.
    #[inline]
    pub(crate) fn is_near_wall(&self, pixel: Point) -> bool {
        self.grid.index_at(pixel).is_none_or(|index| self.faces.near_wall[index])
    }

    /// The same for every cell, row by row.
    pub(crate) fn near_wall_rows(&self) -> impl Iterator<Item = &[bool]> {
        self.faces.near_wall.chunks(self.grid.width as usize)
    }

    #[inline(never)]
    fn passes_face(&self, from: Point, to: Point) -> bool {
        Side::of_step(from, to).any(|side| {
            let lines = (side.along(from) - side.sign(), side.along(to) - side.sign());
            let crossed = Rect::spanning(from, to).span_across(side);
            self.lanes(side, (lines.0.min(lines.1), lines.0.max(lines.1)))
                .iter()
                .flatten()
                .any(|face| face.blocks(crossed))
        })
    }
}
