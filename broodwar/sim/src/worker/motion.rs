//! How a worker steers, speeds up and brakes over one step.

use super::follow::Path;
use super::walk::State;
use crate::{ACCELERATION, Direction, Fine, Point, Rect, Solid, SolidId, TOP_SPEED};

/// The most that the heading turns in one frame.
pub(super) const HEADING_TURN: i32 = 40;
/// The most that the course turns in one frame.
pub(super) const COURSE_TURN: i32 = 20;
/// Below this speed, a worker that has arrived stops dead.
const CRAWL: i32 = 192;
/// A waypoint this many pixels off leaves room for any turn.
const ROOM_TO_TURN: i32 = 32;

/// How far a worker goes while it brakes, in fine units.
#[inline]
pub(super) const fn halt_distance(speed: i32) -> i32 {
    if speed == TOP_SPEED { 12227 } else { speed * speed / ACCELERATION / 2 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    /// The heading follows the wish.
    pub turning: bool,
    pub moving: bool,
    /// Coasting to a stop.
    pub halting: bool,
    /// The waypoint is not the destination: do not brake for it.
    pub through: bool,
    /// The waypoint is so close to the destination that the worker brakes for it after all.
    pub close: bool,
}

impl Flags {
    /// The flags as the game packs them.
    pub fn bits(self) -> u8 {
        u8::from(self.turning)
            | u8::from(self.moving) << 1
            | u8::from(self.halting) << 2
            | u8::from(self.through) << 4
            | u8::from(self.close) << 6
    }
}

/// A step that is proposed, and taken only if nothing is in the way.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub to: Fine,
    pub flags: Flags,
    /// It ends on the waypoint, short of what the speed allows.
    pub is_cut_short: bool,
}

/// Everything about a worker's movement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub position: Fine,
    pub speed: i32,
    /// Where it travels.
    pub course: Direction,
    /// Where it faces.
    pub heading: Direction,
    /// Where it last wanted to go.
    pub wish: Direction,
    /// Of the last step proposed, taken or not.
    pub proposed_course: Direction,
    pub proposed_speed: i32,
    pub destination: Point,
    pub destination_unit: Option<SolidId>,
    pub waypoint: Point,
    /// What it turns to face once it is on the waypoint.
    pub look: Point,
    pub flags: Flags,
    /// Its destination is as near as it could get to where it was sent.
    pub is_stuck: bool,
    /// It must check whether it overlaps something.
    pub needs_check: bool,
    /// Rises while it bumps, and falls while it walks freely.
    pub bumps: u8,
    pub state: State,
    pub path: Option<Path>,
}

impl Motion {
    pub fn new(at: Point, heading: Direction) -> Self {
        Self {
            position: at.into(),
            speed: 0,
            course: heading,
            heading,
            wish: Direction::UP,
            proposed_course: heading,
            proposed_speed: 0,
            destination: at,
            destination_unit: None,
            waypoint: at,
            look: at,
            flags: Flags { turning: true, ..Flags::default() },
            is_stuck: false,
            needs_check: false,
            bumps: 0,
            state: State::Dormant,
            path: None,
        }
    }

    #[inline]
    pub fn pixel(&self) -> Point {
        self.position.pixel()
    }

    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.pixel().is(self.destination)
    }

    pub(super) fn faces_look_point(&self) -> bool {
        self.look == self.pixel() || self.heading == self.pixel().bearing_to(self.look)
    }

    pub(super) fn bearing_to_waypoint(&self) -> Direction {
        self.pixel().bearing_to(self.waypoint)
    }

    pub(super) fn set_speed(&mut self, speed: i32) {
        (self.speed, self.proposed_speed) = (speed, speed);
    }

    pub(super) fn set_destination(&mut self, pixel: Point, unit: Option<SolidId>) {
        if pixel == self.destination && (unit.is_none() || unit == self.destination_unit) {
            return;
        }
        (self.destination, self.waypoint, self.destination_unit) = (pixel, pixel, unit);
        (self.flags.turning, self.flags.halting, self.is_stuck) = (true, false, false);
        if let Some(path) = &mut self.path {
            path.is_stale = true;
        }
    }

    /// Heads for a unit, unless the game thinks that the worker already does.
    pub(super) fn approach(&mut self, id: SolidId, unit: &Solid) {
        self.look = unit.position;
        // The game's ring is off to the right and below. So a repeated command keeps the path of
        // a worker bound for the top or left of its patch, and plans anew for the other sides.
        let Rect { left, top, right, bottom } = unit.bounds;
        let faulty_ring = Rect::new(left - 12, top - 12, right + 24, bottom);
        if self.destination_unit == Some(id)
            && (self.destination == unit.position || faulty_ring.has_on_outline(self.destination))
        {
            self.is_stuck = false;
        } else {
            self.set_destination(unit.position, Some(id));
        }
    }

    /// Makes the destination the pixel at which braking from now on will end.
    pub(super) fn halt(&mut self) {
        if self.flags.halting {
            return;
        }
        let distance = if self.flags.moving { halt_distance(self.speed) } else { 0 };
        let rest = (self.position + self.course.step(distance)).pixel();
        (self.destination, self.waypoint, self.destination_unit) = (rest, rest, None);
        self.flags =
            Flags { halting: !self.has_arrived(), through: false, close: false, ..self.flags };
    }

    /// Forgets the path and checks for overlaps, which takes two frames.
    pub fn start_afresh(&mut self) {
        (self.path, self.state, self.needs_check) = (None, State::Init, true);
    }

    #[inline]
    pub fn is_starting_afresh(&self) -> bool {
        matches!(self.state, State::Init) && self.needs_check
    }

    /// Takes the worker off the map.
    pub(super) fn hide(&mut self) {
        if self.flags.moving || !self.has_arrived() {
            self.stand_still();
            let step = self.propose();
            self.commit(step);
        }
        (self.path, self.state) = (None, State::Hidden);
    }

    #[inline]
    pub(super) fn is_hidden(&self) -> bool {
        matches!(self.state, State::Hidden)
    }

    /// Puts it back, at rest.
    pub(super) fn appear(&mut self, at: Point, heading: Direction) {
        (self.heading, self.course, self.proposed_course) = (heading, heading, heading);
        (self.position, self.look, self.state) = (at.into(), at, State::Init);
        self.set_speed(0);
        self.set_destination(at, None);
    }

    /// Stops dead, and counts the current pixel as the destination.
    pub(super) fn stand_still(&mut self) {
        self.set_speed(0);
        self.halt();
    }

    #[inline]
    pub(super) fn propose(&mut self) -> Step {
        self.steer();
        let flags = self.throttle();
        self.place(flags)
    }

    /// Sets the wish and the proposed course.
    #[inline]
    pub(super) fn steer(&mut self) {
        let here = self.pixel();
        self.wish = if here != self.waypoint {
            here.bearing_to(self.waypoint)
        } else if here != self.look {
            here.bearing_to(self.look)
        } else {
            self.heading
        };
        self.proposed_course = self.course.towards(self.wish, COURSE_TURN);
    }

    /// Sets the proposed speed, and returns the proposed flags.
    #[inline(always)]
    pub(super) fn throttle(&mut self) -> Flags {
        if self.has_arrived() && self.speed < CRAWL && !self.flags.through {
            self.proposed_speed = 0;
            return Flags { halting: false, ..self.flags };
        }
        let can_make_the_turn = self.proposed_course == self.wish
            || self.can_turn(self.proposed_course, self.wish, self.pixel().distance(self.waypoint));
        let must_brake = (!self.flags.through || self.flags.close)
            && halt_distance(self.speed) >= self.way_left();
        let change = if can_make_the_turn && !must_brake { ACCELERATION } else { -ACCELERATION };
        self.proposed_speed = (self.speed + change).clamp(0, TOP_SPEED);
        self.flags
    }

    /// Whether it can swing from `course` to `wish` within `distance` pixels at its speed.
    #[inline]
    pub(super) fn can_turn(&self, course: Direction, wish: Direction, distance: i32) -> bool {
        let frames = (2 * course.angle_to(wish).abs() + HEADING_TURN - 1) / HEADING_TURN;
        distance >= ROOM_TO_TURN.min(((frames * self.speed) >> 8) * 3 / 2)
    }

    /// Where the proposed course and speed lead. A step that would pass the waypoint ends on it.
    #[inline]
    pub(super) fn place(&self, flags: Flags) -> Step {
        let flags = Flags { moving: !self.has_arrived(), ..flags };
        if !flags.moving || self.proposed_speed == 0 {
            return Step { to: self.position, flags, is_cut_short: false };
        }
        let way_left = self.way_left();
        let to = if self.proposed_speed >= way_left {
            self.waypoint.into()
        } else {
            self.position + self.proposed_course.step(self.proposed_speed)
        };
        Step { to, flags, is_cut_short: self.proposed_speed > way_left }
    }

    #[inline]
    fn way_left(&self) -> i32 {
        self.position.distance(self.waypoint.into())
    }

    #[inline]
    pub(super) fn commit(&mut self, step: Step) {
        (self.position, self.flags, self.speed) = (step.to, step.flags, self.proposed_speed);
        self.turn();
    }

    /// Takes the proposed course, and turns the heading towards the wish.
    #[inline]
    pub(super) fn turn(&mut self) {
        self.course = self.proposed_course;
        if self.flags.turning || !self.flags.moving {
            self.heading = self.heading.towards(self.wish, HEADING_TURN);
            if self.heading == self.wish && self.course == self.wish {
                self.flags.turning = false;
            }
        }
    }
}
