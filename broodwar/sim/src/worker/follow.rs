//! Taking a path's waypoints in turn, and planning the next leg when they run out.

use std::sync::Arc;

use super::Motion;
use crate::collision::{Blocker, Neighbour, Surroundings};
use crate::path::Query;
use crate::{Leg, Point};

/// Within this many pixels a waypoint may be skipped, and counts as close to the destination.
pub(super) const NEAR: i32 = 16;
/// Frames between the game's looks ahead along a path.
const SCOUT_PERIOD: u8 = 30;

/// A worker's progress along a leg.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Path {
    leg: Arc<Leg>,
    /// The current waypoint and its place in the leg.
    point: Point,
    place: u8,
    /// The destination that it was planned for.
    end: Point,
    born: u32,
    scout_counter: u8,
    /// The worker has been given another destination since.
    pub is_stale: bool,
    /// What it last bumped into. The next path goes round that, even if it is walking.
    pub blocker: Option<Blocker>,
}

impl Path {
    /// Counts one step, and says whether the game looks ahead after it.
    #[inline]
    pub fn is_scout_due(&mut self) -> bool {
        let is_due = self.scout_counter == 0;
        self.scout_counter = self.scout_counter.wrapping_sub(1).min(SCOUT_PERIOD);
        is_due
    }

    fn next_point(&self) -> Option<Point> {
        self.leg.points().get(usize::from(self.place) + 1).copied()
    }
}

impl Motion {
    /// Frames since the current leg was planned.
    pub(super) fn path_age(&self, frame: u32) -> u32 {
        self.path.as_ref().map_or(u32::MAX, |path| frame.saturating_sub(path.born))
    }

    /// Makes sure that the waypoint is one worth walking to.
    #[inline]
    pub(super) fn update_path(&mut self, around: &Surroundings) {
        if !self.path.as_ref().is_some_and(|path| self.keeps_point(path, around)) {
            self.take_next_point(around);
        }
    }

    /// A waypoint is done with when the worker is on it, or near it and pointing well away.
    #[inline]
    fn keeps_point(&self, path: &Path, around: &Surroundings) -> bool {
        let distance = self.pixel().distance(path.point);
        let has_left_region =
            || around.field.terrain().region_id_at(self.pixel()) != Some(path.leg.region());
        distance > 0
            && (distance > NEAR
                || path.point == self.destination
                || self.course.angle_to(self.wish).abs() <= 2 * distance
                || (path.next_point().is_none() && has_left_region()))
    }

    fn take_next_point(&mut self, around: &Surroundings) {
        match self.path.as_mut().and_then(|path| Some((path.next_point()?, path))) {
            Some((point, path)) => (path.point, path.place) = (point, path.place + 1),
            None => self.plan(around, Neighbour::has_arrived),
        }
        self.aim_at_path();
    }

    /// Makes the path's current point the waypoint.
    pub(super) fn aim_at_path(&mut self) {
        let (point, end) = self
            .path
            .as_ref()
            .map_or((self.destination, self.destination), |path| (path.point, path.end));
        self.flags.through = point != self.destination;
        self.flags.close = self.flags.through && point.distance(end) < NEAR;
        self.flags.turning |= point != self.waypoint;
        (self.waypoint, self.look) = (point, point);
    }

    /// Plans the next leg of the route, or else a new route, round those of the crowd that it `avoids`.
    pub(super) fn plan(&mut self, around: &Surroundings, avoids: impl Fn(&Neighbour) -> bool) {
        let start = self.pixel();
        let crowd: Vec<_> =
            around.crowd.iter().filter(|other| avoids(other)).map(|other| other.bounds).collect();
        let plan = |continues| {
            around.field.plan(
                Query {
                    start,
                    destination: self.destination,
                    target: self.destination_unit,
                    continues,
                },
                &crowd,
            )
        };
        let sequel =
            self.path.take().filter(|path| path.end != start).and_then(|path| path.leg.sequel());
        let Some(leg) = sequel.and_then(|sequel| plan(Some(sequel))).or_else(|| plan(None)) else {
            // Walled in. The game has states of its own for this; here the worker just gives up.
            (self.destination, self.is_stuck) = (start, true);
            return;
        };
        // This is how the centre of a patch turns into a pixel on its ring.
        if let Some(&goal) =
            leg.points().last().filter(|&&goal| leg.reaches_goal() && goal != self.destination)
        {
            (self.destination, self.waypoint, self.flags.turning) = (goal, goal, true);
        }
        self.is_stuck = leg.is_stuck();
        let point = leg.points()[0];
        self.path = Some(Path {
            leg,
            point,
            place: 0,
            end: self.destination,
            born: around.frame,
            scout_counter: 0,
            is_stale: false,
            blocker: None,
        });
    }
}
