//! Workers that are not ghosts, and so get in each other's way. This module alone is approximate:
//! the game settles such meetings with random numbers that no simulator of mining can follow.

use super::Motion;
use super::walk::State;
use super::walk::Then::{self, Next};
use crate::collision::{Blocker, Surroundings};
use crate::{Point, Rect, TOP_SPEED, worker_box};

/// The bump count at which a worker stops waiting for others to pass.
const PATIENCE: u8 = 25;
/// Workers further off than this are left out of a path search.
const CROWD_RANGE: i32 = 256;
/// How far a worker looks for room when it overlaps something, and in what steps, in pixels.
const ESCAPE_RANGE: i32 = 160;
const ESCAPE_STRIDE: usize = 4;
/// Its speed on the way there.
const ESCAPE_SPEED: i32 = TOP_SPEED / 2;

impl Motion {
    /// The boxes of the workers that a path must go round: those that stand, or all of them.
    pub(super) fn crowd_to_avoid(&self, around: &Surroundings, avoids_walkers: bool) -> Vec<Rect> {
        let near = around
            .other_workers()
            .filter(|body| body.position.distance(self.pixel()) <= CROWD_RANGE);
        near.filter(|body| body.is_standing || avoids_walkers)
            .map(|body| worker_box(body.position))
            .collect()
    }

    /// Whether the blocker is a worker that will move on by itself.
    pub(super) fn is_passer_by(&self, around: &Surroundings, blocker: Blocker) -> bool {
        matches!(blocker, Blocker::Worker(id) if around.body(id).is_some_and(|body| !body.is_standing))
    }

    pub(super) fn wait(&mut self, around: &Surroundings) -> Then {
        self.count_bump();
        self.set_speed(self.speed / 2);
        let step = self.propose();
        self.turn();
        match around.unit_hit(self.pixel(), step.to.pixel()) {
            Some(blocker) if self.is_passer_by(around, blocker) => {
                Next(if self.bumps < PATIENCE { State::Wait } else { State::ReplanRoundCrowd })
            }
            _ if self.bumps >= PATIENCE => Next(State::ReplanRoundCrowd),
            _ => Next(State::Follow),
        }
    }

    pub(super) fn replan_round_crowd(&mut self, around: &Surroundings) -> Then {
        (self.path, self.bumps) = (None, 0);
        self.set_speed(0);
        self.plan(around, true);
        self.aim_at_path();
        Next(State::TurnOnTheSpot)
    }

    /// If the worker overlaps a unit, starts to walk out of it, or waits for it to pass.
    pub(super) fn leave_overlap(&mut self, around: &Surroundings) -> Option<Then> {
        let here = self.pixel();
        let (blocker, _) = around.overlapping(here).next()?;
        // The game stays put 3 times in 4, at random.
        if self.is_passer_by(around, blocker) && !around.frame.is_multiple_of(4) {
            return Some(Next(State::Check));
        }
        let to = (0..=ESCAPE_RANGE).step_by(ESCAPE_STRIDE).find_map(|reach| {
            let along = (-reach..=reach).step_by(ESCAPE_STRIDE);
            let square = along
                .flat_map(|t| [(t, -reach), (reach, t), (t, reach), (-reach, t)])
                .map(|(x, y)| here + Point::new(x, y));
            square.filter(|&pixel| around.has_room(pixel)).min_by_key(|&pixel| here.distance(pixel))
        })?;
        Some(Next(State::Escape { to }))
    }

    /// Walks straight to a free pixel, through whatever lies between.
    pub(super) fn escape(&mut self, to: Point) -> Then {
        let stays = self.is_done() && self.destination_unit.is_none();
        let direction = self.pixel().bearing_to(to);
        (self.heading, self.course, self.proposed_course) = (direction, direction, direction);
        let is_there = self.position.distance(to.into()) <= ESCAPE_SPEED;
        self.position =
            if is_there { to.into() } else { self.position + direction.step(ESCAPE_SPEED) };
        self.set_speed(if is_there { 0 } else { ESCAPE_SPEED });
        if stays {
            (self.destination, self.waypoint, self.look) =
                (self.pixel(), self.pixel(), self.pixel());
            self.flags.halting = false;
        }
        Next(if is_there { State::Check } else { State::Escape { to } })
    }

    /// An escaping worker ignores its order.
    #[inline]
    pub(super) fn is_escaping(&self) -> bool {
        matches!(self.state, State::Escape { .. })
    }
}
