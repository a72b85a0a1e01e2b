//! The game's state machine for movement, and the states of an unhindered walk.

use super::Motion;
use crate::collision::Surroundings;
use crate::{Direction, Point};

/// A state of movement, with the game's number. It is small enough to be passed in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// 0: starting afresh.
    Init,
    /// 6: inside a refinery.
    Hidden,
    /// 9: without a path: turning on the spot, coasting, or about to set off.
    AtRest,
    /// 10: nothing to do.
    Dormant,
    /// 11: at the end of a path.
    Arrived,
    /// 12: checking for an overlap.
    Check,
    /// 13: walking out of an overlap.
    Escape { x: i16, y: i16 },
    /// 17: planning a path and setting off at once.
    Start,
    /// 19: planning anew, in order to turn on the spot.
    ReplanAndTurn,
    /// 20: turning towards the waypoint before setting off.
    TurnOnTheSpot,
    /// 22: planning a path, to set off on the next frame.
    StartLate,
    /// 23: planning anew without a pause.
    Replan,
    /// 24: planning anew round all other workers.
    ReplanRoundCrowd,
    /// 25: following a path.
    Follow,
    /// 26: looking ahead along it, which has no effect.
    Scout,
    /// 28: stopped by a unit, while going at `speed`.
    Bumped { speed: i16 },
    /// 29: waiting for another worker to pass, to go on at `speed`.
    Wait { speed: i16 },
    /// 31: slowing down for a slide.
    PrepareSlide { speed: i16, direction: Direction },
    /// 32: sliding along a unit.
    Slide { direction: Direction },
    /// 33: a slide was blocked.
    GiveUpSlide,
    /// 34: stopped by terrain, while going at `speed`.
    TerrainBump { speed: i16 },
    /// 35: sliding along terrain.
    TerrainSlide { speed: i16, direction: Direction },
}

impl State {
    pub fn id(self) -> u8 {
        match self {
            Self::Init => 0,
            Self::Hidden => 6,
            Self::AtRest => 9,
            Self::Dormant => 10,
            Self::Arrived => 11,
            Self::Check => 12,
            Self::Escape { .. } => 13,
            Self::Start => 17,
            Self::ReplanAndTurn => 19,
            Self::TurnOnTheSpot => 20,
            Self::StartLate => 22,
            Self::Replan => 23,
            Self::ReplanRoundCrowd => 24,
            Self::Follow => 25,
            Self::Scout => 26,
            Self::Bumped { .. } => 28,
            Self::Wait { .. } => 29,
            Self::PrepareSlide { .. } => 31,
            Self::Slide { .. } => 32,
            Self::GiveUpSlide => 33,
            Self::TerrainBump { .. } => 34,
            Self::TerrainSlide { .. } => 35,
        }
    }

    /// For a state that relies on the path: the one that makes a new path if it is stale.
    fn replanner(self) -> Option<Self> {
        match self {
            Self::Follow | Self::Scout | Self::TurnOnTheSpot => Some(Self::Replan),
            Self::Bumped { .. }
            | Self::Wait { .. }
            | Self::PrepareSlide { .. }
            | Self::Slide { .. }
            | Self::TerrainBump { .. }
            | Self::TerrainSlide { .. } => Some(Self::ReplanAndTurn),
            _ => None,
        }
    }

    /// Whether merely being in this state counts as a bump.
    fn is_hindered(self) -> bool {
        matches!(
            self,
            Self::Wait { .. }
                | Self::Slide { .. }
                | Self::GiveUpSlide
                | Self::TerrainBump { .. }
                | Self::TerrainSlide { .. }
        )
    }
}

/// How a state hands over to another.
pub(super) enum Then {
    /// It runs within this frame.
    Now(State),
    /// It runs on the next frame.
    Next(State),
}
use Then::{Next, Now};

impl Motion {
    /// Moves for one frame. Only under an interruptible order does a worker stall or step aside.
    #[inline]
    pub fn walk(&mut self, around: &Surroundings, is_interruptible: bool) {
        if !self.is_asleep() && !self.take_plain_step(around) {
            self.walk_in_full(around, is_interruptible);
        }
    }

    /// Runs the state machine for one frame.
    #[inline(never)]
    pub(super) fn walk_in_full(&mut self, around: &Surroundings, is_interruptible: bool) {
        let mut state = self.state;
        loop {
            match self.run(state, around, is_interruptible) {
                Now(next) => state = next,
                Next(next) => return self.state = next,
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, state: State, around: &Surroundings, is_interruptible: bool) -> Then {
        if state.is_hindered() {
            self.count_bump();
        }
        match state.replanner() {
            Some(_) if self.is_done() => return Now(State::Arrived),
            Some(_) if self.needs_check => {
                self.path = None;
                return Now(State::Check);
            }
            // A stale path is dropped with all that it knew, unless the worker is to turn first.
            Some(State::Replan) if self.has_stale_path() => {
                self.path = None;
                return Now(State::Replan);
            }
            Some(replanner) if self.has_stale_path() => return Now(replanner),
            _ => {}
        }
        match state {
            State::Hidden => Next(State::Hidden),
            State::Dormant if self.is_content() => Next(State::Dormant),
            State::Init | State::Dormant | State::AtRest => self.rest(around),
            State::Arrived => {
                (self.path, self.waypoint) = (None, self.destination);
                Now(if self.flags.halting { State::AtRest } else { State::Check })
            }
            State::Check => {
                self.needs_check = false;
                self.leave_overlap(around, is_interruptible).unwrap_or(Now(if self.is_done() {
                    State::AtRest
                } else {
                    State::StartLate
                }))
            }
            State::Start | State::Replan => self.replan(around, Now(State::Follow)),
            State::StartLate => self.replan(around, Next(State::Follow)),
            State::ReplanAndTurn if self.is_done() => Now(State::Arrived),
            State::ReplanAndTurn => self.replan(around, Next(State::TurnOnTheSpot)),
            State::TurnOnTheSpot if self.course == self.bearing_to_waypoint() => Now(State::Follow),
            State::TurnOnTheSpot => {
                self.propose();
                self.turn();
                Next(state)
            }
            State::Follow | State::Scout => self.follow(around),

            State::Bumped { speed } => self.bumped(around, speed, is_interruptible),
            State::PrepareSlide { speed, direction } => self.prepare_slide(speed, direction),
            State::Slide { direction } => self.slide(around, direction),
            State::GiveUpSlide => self.give_up_slide(),
            State::TerrainBump { speed } => self.terrain_bump(around, speed, is_interruptible),
            State::TerrainSlide { speed, direction } => {
                self.terrain_slide(around, speed, direction)
            }

            State::Wait { speed } => self.wait(around, speed, is_interruptible),
            State::ReplanRoundCrowd => self.replan_round_crowd(around),
            State::Escape { x, y } => self.escape(Point::new(x.into(), y.into())),
        }
    }

    /// Whether a frame would change nothing, as for a miner.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        matches!(self.state, State::Dormant) & self.is_content()
    }

    /// Whether it has no more use for a path.
    #[inline]
    pub(super) fn is_done(&self) -> bool {
        self.has_arrived() || self.flags.halting
    }

    #[inline]
    fn is_content(&self) -> bool {
        self.has_arrived() & self.look.is(self.destination) & !self.needs_check
    }

    #[inline]
    fn has_stale_path(&self) -> bool {
        self.path.as_ref().is_some_and(|path| path.is_stale)
    }

    fn replan(&mut self, around: &Surroundings, then: Then) -> Then {
        let blocker = self.path.take().and_then(|path| path.blocker);
        self.plan(around, |other| other.has_arrived() || Some(other.unit) == blocker);
        self.aim_at_path();
        then
    }

    fn rest(&mut self, around: &Surroundings) -> Then {
        let here = self.pixel();
        let must_turn =
            || self.look != here && [self.heading, self.course] != [here.bearing_to(self.look); 2];
        let is_active =
            self.flags.halting || (self.has_arrived() && (self.flags.moving || must_turn()));
        if self.has_arrived() {
            self.bumps = 0;
        } else {
            self.ease();
        }
        if is_active {
            self.coast(around);
        }
        if self.needs_check {
            Next(State::Check)
        } else if !self.is_done() {
            Now(State::Start)
        } else if is_active {
            Next(State::AtRest)
        } else {
            self.set_speed(0);
            self.look = self.pixel();
            Next(State::Dormant)
        }
    }

    /// Takes a step without a path, and stops dead if it is blocked.
    fn coast(&mut self, around: &Surroundings) {
        let (here, step) = (self.pixel(), self.propose());
        if step.to.pixel() == here || !around.blocks(here, step.to.pixel()) {
            return self.commit(step);
        }
        self.set_speed(0);
        self.flags = step.flags;
        self.turn();
        self.set_destination(here, None);
        self.halt();
    }

    #[inline]
    fn follow(&mut self, around: &Surroundings) -> Then {
        self.update_path(around);
        match self.pixel().short_way_to(self.waypoint) {
            Some((distance, wish))
                if !self.has_arrived() && self.step_if_open(around, distance, wish) =>
            {
                Next(self.state)
            }
            _ => self.step_towards_waypoint(around),
        }
    }

    pub(super) fn step_towards_waypoint(&mut self, around: &Surroundings) -> Then {
        let (from, mut step) = (self.pixel(), self.propose());
        let hits_terrain = around.hits_terrain(from, step.to.pixel());
        if let Some(blocker) = around.unit_hit(from, step.to.pixel()) {
            match self.shorten(around, step).filter(|_| !hits_terrain) {
                Some(shorter) => step = shorter,
                None => {
                    self.path.iter_mut().for_each(|path| path.blocker = Some(blocker));
                    return Now(State::Bumped { speed: self.proposed_speed as i16 });
                }
            }
        } else if hits_terrain {
            return Now(State::TerrainBump { speed: self.proposed_speed as i16 });
        }
        self.commit(step);
        if self.pixel() != from {
            self.ease();
        }
        if self.has_arrived() {
            Next(State::Arrived)
        } else if self.path.as_mut().is_some_and(|path| path.is_scout_due()) {
            Next(State::Scout)
        } else {
            Next(State::Follow)
        }
    }
}
