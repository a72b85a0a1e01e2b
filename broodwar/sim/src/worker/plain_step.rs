//! A short cut for the commonest frame: a step along a path that meets nothing.
//!
//! It does just what the state [`Follow`](State::Follow) does, which a test checks. Its tests go
//! either way at random, so they are written with `&`, `|` and `select`, which do not branch.

use std::hint::select_unpredictable as select;

use super::Motion;
use super::follow::NEAR;
use super::motion::{COURSE_TURN, HEADING_TURN, halt_distance};
use super::walk::State;
use crate::collision::Surroundings;
use crate::{ACCELERATION, Direction, Fine, TOP_SPEED};

/// [`halt_distance`] for each speed.
static HALT_DISTANCES: [u16; TOP_SPEED as usize + 1] = {
    let mut table = [0; TOP_SPEED as usize + 1];
    let mut speed = 0;
    while speed <= TOP_SPEED {
        table[speed as usize] = halt_distance(speed) as u16;
        speed += 1;
    }
    table
};

impl Motion {
    /// Takes the step and returns true, or else changes nothing.
    #[inline(always)]
    pub fn take_plain_step(&mut self, around: &Surroundings) -> bool {
        let (State::Follow | State::Scout, Some(path)) = (&self.state, &self.path) else {
            return false;
        };
        if self.flags.halting | self.needs_check | path.is_stale {
            return false;
        }
        let turn = || self.course.angle_to(self.wish).abs();
        // A worker that has arrived is on its waypoint, so it is left out here too.
        match self.pixel().short_way_to(self.waypoint) {
            None => false,
            Some((distance, _))
                if turn() > 2 * distance && distance <= NEAR && self.flags.through =>
            {
                false
            }
            Some((distance, wish)) => self.step_if_open(around, distance, wish),
        }
    }

    /// The step towards a waypoint that lies `distance` pixels off in the direction `wish`.
    #[inline(always)]
    pub(super) fn step_if_open(
        &mut self,
        around: &Surroundings,
        distance: i32,
        wish: Direction,
    ) -> bool {
        let here = self.pixel();
        let course = self.course.towards(wish, COURSE_TURN);
        let way_left = self.position.distance(self.waypoint.into());
        let must_brake = (!self.flags.through | self.flags.close)
            & (i32::from(HALT_DISTANCES[self.speed as usize]) >= way_left);
        let speeds_up = !must_brake & (course == wish || self.can_turn(course, wish, distance));
        let speed = select(
            speeds_up,
            (self.speed + ACCELERATION).min(TOP_SPEED),
            (self.speed - ACCELERATION).max(0),
        );
        let onwards = self.position + course.step(speed);
        let to = select(speed >= way_left, Fine::from(self.waypoint), onwards);
        if !around.is_open(here, to.pixel()) {
            return false;
        }

        (self.position, self.speed, self.proposed_speed) = (to, speed, speed);
        (self.wish, self.course, self.proposed_course) = (wish, course, course);
        if self.flags.turning {
            self.heading = self.heading.towards(wish, HEADING_TURN);
            self.flags.turning = (self.heading != wish) | (course != wish);
        }
        self.flags.moving = true;
        if to.pixel().is(self.destination) {
            self.state = State::Arrived;
        } else if self.path.as_mut().is_some_and(|path| path.is_scout_due()) {
            self.state = State::Scout;
        } else {
            self.state = State::Follow;
        }
        if self.bumps > 0 && to.pixel() != here {
            self.ease();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worker::walk::Then;
    use crate::{Base, Command, Race, Simulation, SolidId, WorkerId};

    #[test]
    fn it_is_the_same_step_as_the_state_machine_takes() {
        let base = Base::from_json(include_str!("../../tests/data/python_start1.json")).unwrap();
        let mut game = Simulation::from_base(&base, Race::Zerg, 12, 1).unwrap();
        let mut steps = 0;
        for frame in 0..3000 {
            let command = match frame % 7 {
                0 if frame % 91 == 0 => Command::Stop,
                0 => Command::Return,
                _ => Command::RightClick(SolidId((frame % 9) as u16)),
            };
            if frame % 5 == 0 {
                game.command(WorkerId(frame % 12), command);
            }
            game.step();
            let around = Surroundings { field: game.field(), frame, crowd: &[] };
            for (_, worker) in game.workers() {
                let (mut short, mut long) = (worker.motion.clone(), worker.motion.clone());
                if short.take_plain_step(&around) {
                    long.update_path(&around);
                    let Then::Next(state) = long.step_towards_waypoint(&around) else {
                        panic!("{long:?} bumps")
                    };
                    long.state = state;
                    steps += 1;
                }
                assert_eq!(short, long);
            }
        }
        assert!(steps > 10_000, "{steps}");
    }
}
