//! What a worker's step runs into.

use crate::field::Precedence;
use crate::geometry::Side;
use crate::{Field, Point, Rect, SolidId, WorkerId, worker_box};

/// A worker as other units meet it.
///
/// The game keeps the box edges of all units in two sorted lists, and their order settles ties. An
/// edge passes only those that it strictly overtakes. So among equal edges, one that came from the
/// right or from below stands last, and one that came the other way, or is new, stands first. A
/// number for each axis gives that order without the lists: the time of the last move, negated
/// unless it went left or up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub id: WorkerId,
    pub position: Point,
    pub precedence_x: Precedence,
    pub precedence_y: Precedence,
    /// Whether it is at its destination, as a miner is.
    pub is_standing: bool,
}

impl Body {
    pub fn new(id: WorkerId, position: Point, time: Precedence) -> Self {
        Self { id, position, precedence_x: -time, precedence_y: -time, is_standing: true }
    }

    #[inline]
    pub fn move_to(&mut self, to: Point, time: Precedence) {
        let precedence = |old: Precedence, from: i32, to: i32| {
            if from == to { old } else { Precedence::from((from - to).signum()) * time }
        };
        self.precedence_x = precedence(self.precedence_x, self.position.x, to.x);
        self.precedence_y = precedence(self.precedence_y, self.position.y, to.y);
        self.position = to;
    }

    pub fn precedence(&self, side: Side) -> Precedence {
        if side.is_vertical() { self.precedence_y } else { self.precedence_x }
    }
}

/// A unit in a worker's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Blocker {
    Solid(SolidId),
    Worker(WorkerId),
}

/// What one worker can run into on one frame.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub field: &'a Field,
    pub frame: u32,
    /// The workers before and after this one. Both are empty for a ghost.
    pub others: [&'a [Body]; 2],
}

impl Surroundings<'_> {
    #[inline]
    pub fn other_workers(&self) -> impl Iterator<Item = &Body> {
        self.others[0].iter().chain(self.others[1])
    }

    pub fn body(&self, id: WorkerId) -> Option<&Body> {
        self.other_workers().find(|body| body.id == id)
    }

    /// The box of a blocker, if it is still one.
    pub fn bounds(&self, blocker: Blocker) -> Option<Rect> {
        match blocker {
            Blocker::Solid(id) => self.field.solid(id).map(|solid| solid.bounds),
            Blocker::Worker(id) => self.body(id).map(|body| worker_box(body.position)),
        }
    }

    /// The units that a worker at `at` overlaps.
    #[inline]
    pub fn overlapping(&self, at: Point) -> impl Iterator<Item = (Blocker, Rect)> {
        let solids = self.field.overlapping(at).map(|(id, bounds)| (Blocker::Solid(id), bounds));
        let workers =
            self.other_workers().map(|body| (Blocker::Worker(body.id), worker_box(body.position)));
        solids.chain(workers.filter(move |(_, bounds)| bounds.overlaps(worker_box(at))))
    }

    pub fn has_room(&self, at: Point) -> bool {
        self.overlapping(at).next().is_none() && self.field.terrain().fits(worker_box(at))
    }

    /// The unit that a step runs into, if any.
    #[inline(always)]
    pub fn unit_hit(&self, from: Point, to: Point) -> Option<Blocker> {
        let is_alone = self.others[0].is_empty() && self.others[1].is_empty();
        if is_alone && self.field.is_clear(to) { None } else { self.first_edge_crossed(from, to) }
    }

    /// Only an edge that the worker's leading edge reaches counts, so a worker can move about
    /// within a box that it already overlaps.
    #[inline(never)]
    fn first_edge_crossed(&self, from: Point, to: Point) -> Option<Blocker> {
        Side::of_step(from, to).find_map(|side| {
            let sign = side.sign();
            let reached = sign * worker_box(from).edge(side)..=sign * worker_box(to).edge(side);
            let mut nearest = None;
            self.overlapping(to).for_each(|(unit, bounds)| {
                let edges = [side.opposite(), side].map(|edge| sign * bounds.edge(edge));
                if let Some(edge) = edges.into_iter().find(|edge| reached.contains(edge)) {
                    let order = (edge, Precedence::from(sign) * self.precedence(unit, side));
                    if nearest.is_none_or(|(least, _)| order < least) {
                        nearest = Some((order, unit));
                    }
                }
            });
            nearest.map(|(_, unit)| unit)
        })
    }

    fn precedence(&self, unit: Blocker, side: Side) -> Precedence {
        match unit {
            Blocker::Solid(id) => self.field.precedence(id),
            Blocker::Worker(id) => self.body(id).map_or(0, |body| body.precedence(side)),
        }
    }

    #[inline]
    pub fn hits_terrain(&self, from: Point, to: Point) -> bool {
        self.field.terrain().blocks_step(from, to)
    }

    pub fn blocks(&self, from: Point, to: Point) -> bool {
        self.unit_hit(from, to).is_some() || self.hits_terrain(from, to)
    }
}
