//! What a worker's step runs into.

use std::hint::select_unpredictable as select;

use crate::field::Precedence;
use crate::geometry::Side;
use crate::{Direction, Field, Point, Rect, Solid, SolidId, WorkerId, worker_box};

/// A worker's place in the game's index of units.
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
    /// A worker inside a refinery is not in the index.
    pub is_listed: bool,
}

impl Body {
    pub fn new(id: WorkerId, position: Point, time: Precedence) -> Self {
        Self { id, position, precedence_x: -time, precedence_y: -time, is_listed: true }
    }

    #[inline]
    pub fn move_to(&mut self, to: Point, time: Precedence) {
        let precedence = |old: Precedence, from: i32, to: i32| {
            select(from == to, old, select(from > to, time, -time))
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

/// How a unit is getting on with its journey, as far as one that bumps into it cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    FollowingPath,
    Waiting,
    LeavingOverlap,
    Other,
}

/// A unit that can stop a worker, as it is on this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    pub unit: Blocker,
    pub position: Point,
    pub bounds: Rect,
    /// Its box on its destination.
    pub bounds_on_arrival: Rect,
    /// Along x and along y.
    pub precedence: [Precedence; 2],
    pub course: Direction,
    pub is_moving: bool,
    pub bumps: u8,
    pub gait: Gait,
}

impl Neighbour {
    pub fn at_rest(unit: Blocker, position: Point, bounds: Rect, precedence: Precedence) -> Self {
        Self {
            unit,
            position,
            bounds,
            bounds_on_arrival: bounds,
            precedence: [precedence; 2],
            course: Direction::UP,
            is_moving: false,
            bumps: 0,
            gait: Gait::Other,
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.bounds == self.bounds_on_arrival
    }
}

impl Field {
    pub(crate) fn neighbour(&self, id: SolidId) -> Option<Neighbour> {
        let Solid { position, bounds, .. } = *self.solid(id)?;
        Some(Neighbour::at_rest(Blocker::Solid(id), position, bounds, self.precedence(id)))
    }

    #[inline(never)]
    fn lets_pass(&self, from: Point, to: Point) -> bool {
        self.is_clear(to) && !self.terrain().blocks_step(from, to)
    }

    /// The solids that stop only workers that are not gathering, newest first.
    pub(crate) fn eggs(&self) -> impl Iterator<Item = Neighbour> {
        let eggs = self.solids().rev().filter(|(_, solid)| !solid.stops_ghosts());
        eggs.filter_map(|(id, _)| self.neighbour(id))
    }
}

/// What one worker can run into on one frame.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub field: &'a Field,
    pub frame: u32,
    /// The workers and eggs that stop this worker. For a ghost, those are the ones that wait for gas.
    pub crowd: &'a [Neighbour],
}

impl Surroundings<'_> {
    /// A blocker, if it is still one.
    pub fn neighbour(&self, blocker: Blocker) -> Option<Neighbour> {
        let listed = self.crowd.iter().find(|other| other.unit == blocker).copied();
        match blocker {
            Blocker::Solid(id) if self.field.solid(id).is_some_and(Solid::stops_ghosts) => {
                self.field.neighbour(id)
            }
            _ => listed,
        }
    }

    /// The units that a worker at `at` overlaps.
    #[inline]
    pub fn overlapping(&self, at: Point) -> impl Iterator<Item = (Blocker, Rect)> {
        let solids = self.field.overlapping(at).map(|(id, bounds)| (Blocker::Solid(id), bounds));
        let crowd = self.crowd.iter().map(|other| (other.unit, other.bounds));
        solids.chain(crowd.filter(move |(_, bounds)| bounds.overlaps(worker_box(at))))
    }

    pub fn has_room(&self, at: Point) -> bool {
        self.overlapping(at).next().is_none() && self.field.terrain().fits(worker_box(at))
    }

    /// The unit that a step runs into, if any.
    #[inline(always)]
    pub fn unit_hit(&self, from: Point, to: Point) -> Option<Blocker> {
        let is_clear = self.field.is_clear(to) && self.is_clear_of_crowd(to);
        if is_clear { None } else { self.first_edge_crossed(from, to) }
    }

    /// Whether a step ends clear of all units, and passes no terrain face.
    #[inline(always)]
    pub fn is_open(&self, from: Point, to: Point) -> bool {
        (self.field.is_open(to) || self.field.lets_pass(from, to)) && self.is_clear_of_crowd(to)
    }

    #[inline(always)]
    fn is_clear_of_crowd(&self, at: Point) -> bool {
        !self.crowd.iter().any(|other| other.bounds.overlaps(worker_box(at)))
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

    pub fn precedence(&self, unit: Blocker, side: Side) -> Precedence {
        match unit {
            Blocker::Solid(id) => self.field.precedence(id),
            Blocker::Worker(_) => self
                .neighbour(unit)
                .map_or(0, |other| other.precedence[usize::from(side.is_vertical())]),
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
