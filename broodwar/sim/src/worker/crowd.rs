//! Workers that get in each other's way: those that are not gathering, and those that meet a queue
//! for gas.
//!
//! The game settles some of these meetings with random numbers that no simulator of mining can
//! follow. There, and only there, this module makes a choice of its own.

use super::Motion;
use super::walk::State;
use super::walk::Then::{self, Next, Now};
use crate::collision::{Blocker, Body, Gait, Neighbour, Surroundings};
use crate::geometry::Side;
use crate::units::WORKER_REACH;
use crate::{Point, Rect, worker_box};

/// The bump count at which a worker stops waiting for others to pass.
const PATIENCE: u8 = 25;
/// A worker with this bump count is not expected to move on.
const JAMMED: u8 = 30;
/// How far a worker looks for room when it overlaps something, and in what steps, in pixels.
const ESCAPE_RANGE: i32 = 160;
const ESCAPE_STRIDE: usize = 4;

impl Neighbour {
    /// Whether it will go on covering a worker's place at `pixel`.
    pub(super) fn stays_on(&self, pixel: Point) -> bool {
        self.bumps >= JAMMED || self.bounds_on_arrival.overlaps(worker_box(pixel))
    }
}

impl Motion {
    /// This worker as others meet it.
    pub fn as_neighbour(&self, body: &Body) -> Neighbour {
        Neighbour {
            unit: Blocker::Worker(body.id),
            position: self.pixel(),
            bounds: worker_box(self.pixel()),
            bounds_on_arrival: worker_box(self.destination),
            precedence: [body.precedence_x, body.precedence_y],
            course: self.course,
            is_moving: self.flags.moving,
            bumps: self.bumps,
            gait: match self.state {
                State::Follow | State::Scout => Gait::FollowingPath,
                State::Wait { .. } => Gait::Waiting,
                State::Check | State::Escape { .. } => Gait::LeavingOverlap,
                _ => Gait::Other,
            },
        }
    }

    /// What to do about a worker that is crossing the very place that this one is bound for.
    pub(super) fn meet_passer_by(&self, other: &Neighbour, speed: i16) -> State {
        let away = self.pixel().bearing_to(other.position);
        let is_leaving = away.angle_to(other.course.nearest_side().direction()).abs() <= 64;
        if is_leaving { State::Wait { speed } } else { State::ReplanRoundCrowd }
    }

    /// What to do about a unit that is merely in the way, unless it is to be treated as a wall.
    pub(super) fn meet_walker(&self, other: &Neighbour, speed: i16) -> Option<State> {
        if !other.is_moving {
            return None;
        }
        let is_leaving = self.side_of(other.bounds).direction().angle_to(other.course).abs() <= 64;
        match other.gait {
            _ if is_leaving => Some(State::Wait { speed }),
            _ if other.bumps > 2 || other.has_arrived() => None,
            Gait::FollowingPath => Some(State::Wait { speed }),
            Gait::Waiting => None,
            Gait::LeavingOverlap | Gait::Other => Some(State::ReplanRoundCrowd),
        }
    }

    pub(super) fn wait(&mut self, around: &Surroundings, speed: i16, may_stall: bool) -> Then {
        self.set_speed(speed.into());
        let (here, step) = (self.pixel(), self.propose());
        if around.unit_hit(here, step.to.pixel()).is_none() {
            if around.hits_terrain(here, step.to.pixel()) {
                return Next(State::Replan);
            }
            self.commit(step);
            return Next(State::Follow);
        }
        self.stall(may_stall);
        self.set_speed(0);
        if self.course != self.bearing_to_waypoint() {
            self.turn();
        }
        Next(match self.bumps {
            ..PATIENCE => State::Wait { speed },
            // The game tosses a coin.
            _ if around.frame.is_multiple_of(2) => State::GiveUpSlide,
            _ => State::ReplanRoundCrowd,
        })
    }

    pub(super) fn replan_round_crowd(&mut self, around: &Surroundings) -> Then {
        let destination = self.destination;
        self.path = None;
        self.plan(around, |_| true);
        self.aim_at_path();
        if self.is_stuck {
            self.destination = destination;
            return Next(State::ReplanAndTurn);
        }
        Now(State::TurnOnTheSpot)
    }

    /// If the worker overlaps a unit, starts to walk out of it. It may have to try again later.
    pub(super) fn leave_overlap(&mut self, around: &Surroundings, may_move: bool) -> Option<Then> {
        let other = self.largest_overlapping(around)?;
        let is_passing = !other.has_arrived() || other.gait == Gait::LeavingOverlap;
        let to = match is_passing {
            _ if !may_move => None,
            // The game stays put 3 times in 4, and otherwise hops at random.
            true if !around.frame.is_multiple_of(4) => None,
            true => self.nearest_room(around),
            false => self.way_out(around, other.bounds).or_else(|| self.nearest_room(around)),
        };
        let Some(to) = to else {
            self.needs_check = true;
            return None;
        };
        self.path = None;
        if self.is_done() {
            self.set_destination(to, None);
        } else {
            self.flags.turning |= self.waypoint != to;
            (self.waypoint, self.look) = (to, to);
        }
        Some(Next(escape_to(to)))
    }

    /// Of equals, it is the first whose edge a scan from the worker's left meets.
    fn largest_overlapping(&self, around: &Surroundings) -> Option<Neighbour> {
        let own_left = self.pixel().x - WORKER_REACH;
        let order = |&(unit, Rect { left, top, right, bottom }): &(Blocker, Rect)| {
            let edge = if left >= own_left { left } else { right };
            (-(right - left) * (bottom - top), edge, around.precedence(unit, Side::East))
        };
        around.neighbour(around.overlapping(self.pixel()).min_by_key(order)?.0)
    }

    /// The nearest pixel of the ring of a unit that stands still, if it is free.
    ///
    /// The game means to cut out the parts of the ring that other units cover, but keeps just those.
    /// It overlooks a unit that is so wide that neither of its sides is near.
    fn way_out(&self, around: &Surroundings, bounds: Rect) -> Option<Point> {
        let (here, ring) = (self.pixel(), bounds.ring());
        let area = ring.grown(WORKER_REACH);
        let is_near = |unit: &Rect| {
            [unit.left, unit.right].iter().any(|edge| (area.left..area.right).contains(edge))
                && unit.top < area.bottom
                && unit.bottom >= area.top
        };
        let walls = around.field.walls().map(|(_, solid)| solid.bounds);
        let units = walls.chain(around.crowd.iter().map(|other| other.bounds)).filter(is_near);
        let part = |side: Side| {
            let (low, high) = ring.span_across(side);
            let [from, to] = [low, high].map(|end| side.point(ring.edge(side), end));
            units
                .clone()
                .try_fold(Rect::spanning(from, to), |part, unit| part.intersection(unit.ring()))
        };
        let ends = Side::ALL.into_iter().filter_map(part).map(|part| part.nearest(here));
        let nearest = ends.min_by_key(|&pixel| here.distance(pixel))?;
        (around.has_room(nearest) && around.field.terrain().connected(here, nearest))
            .then_some(nearest)
    }

    /// Stands in for the game's random hops.
    fn nearest_room(&self, around: &Surroundings) -> Option<Point> {
        let here = self.pixel();
        let has_room = |&pixel: &Point| {
            around.has_room(pixel) && around.field.terrain().connected(here, pixel)
        };
        (0..=ESCAPE_RANGE).step_by(ESCAPE_STRIDE).find_map(|reach| {
            let along = (-reach..=reach).step_by(ESCAPE_STRIDE);
            let square = along
                .flat_map(|t| [(t, -reach), (reach, t), (t, reach), (-reach, t)])
                .map(|(x, y)| here + Point::new(x, y));
            square.filter(has_room).min_by_key(|&pixel| here.distance(pixel))
        })
    }

    /// Walks to a free pixel, through whatever lies between.
    pub(super) fn escape(&mut self, to: Point) -> Then {
        self.waypoint = to;
        if self.pixel() == to {
            self.needs_check = true;
            return Next(State::Check);
        }
        let step = self.propose();
        self.commit(step);
        Next(escape_to(to))
    }

    #[inline]
    pub fn is_escaping(&self) -> bool {
        matches!(self.state, State::Escape { .. })
    }
}

fn escape_to(pixel: Point) -> State {
    State::Escape { x: pixel.x as i16, y: pixel.y as i16 }
}
