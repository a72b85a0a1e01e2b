//! Bumping into units and terrain, and sliding along them. Paths run along the very edges of
//! things while workers turn in arcs, so one frame in twenty is spent here.

use super::Motion;
use super::motion::{COURSE_TURN, Step};
use super::walk::State;
use super::walk::Then::{self, Next, Now};
use crate::collision::{Blocker, Surroundings};
use crate::geometry::{Quadrant, Side};
use crate::{Direction, Fine, Point, Rect, worker_box};

/// A path must be this many frames old before a bump may replace it.
const YOUNG_PATH: u32 = 7;
/// A path this old is replaced after a slide.
const OLD_PATH: u32 = 150;
/// A worker whose course is this far off its waypoint does not slide.
const MAX_SLIDE_ANGLE: i32 = 80;
/// A slide goes in pieces of at most a pixel.
const PIECE: i32 = 256;

impl Motion {
    /// The unit that it last bumped into.
    fn blocker(&self) -> Option<Blocker> {
        self.path.as_ref()?.blocker
    }

    pub(super) fn count_bump(&mut self) {
        self.bumps = self.bumps.saturating_add(1);
    }

    #[inline]
    pub(super) fn ease(&mut self) {
        self.bumps = self.bumps.saturating_sub(1).min(2);
    }

    pub(super) fn stall(&mut self, is_interruptible: bool) {
        if self.bumps > 2 && is_interruptible {
            self.flags.moving = false;
        }
    }

    /// Half or a quarter of a step that hits a unit, if that hits none.
    pub(super) fn shorten(&self, around: &Surroundings, step: Step) -> Option<Step> {
        let velocity = self.proposed_course.step(self.proposed_speed);
        // The game means to skip tiny steps, but forgets the sign: it skips all that go up and left.
        if step.is_cut_short || (velocity.x < 32 && velocity.y < 32) {
            return None;
        }
        let shorter = [2, 4].map(|part| Step {
            to: self.position + Fine::new(velocity.x / part, velocity.y / part),
            ..step
        });
        shorter.into_iter().find(|step| around.unit_hit(self.pixel(), step.to.pixel()).is_none())
    }

    pub(super) fn bumped(
        &mut self,
        around: &Surroundings,
        speed: i16,
        is_interruptible: bool,
    ) -> Then {
        self.count_bump();
        let Some(other) = self.blocker().and_then(|unit| around.neighbour(unit)) else {
            return Next(State::Follow);
        };
        let target = self.destination_unit.and_then(|id| around.field.solid(id));
        if target.is_some_and(|target| target.bounds.gap(worker_box(self.pixel())) == 0) {
            return self.stop_here();
        }
        let covers = |pixel: &Point| other.bounds.overlaps(worker_box(*pixel));
        let next = match [self.destination, self.waypoint].into_iter().find(covers) {
            Some(pixel) if !other.stays_on(pixel) => self.meet_passer_by(&other, speed),
            Some(pixel) if pixel == self.destination && target.is_none() => {
                self.is_stuck = true;
                return self.stop_here();
            }
            Some(_) => State::Replan,
            None => (self.meet_walker(&other, speed))
                .or_else(|| {
                    let direction = self.way_round(around, other.bounds)?;
                    Some(State::PrepareSlide { speed, direction })
                })
                .unwrap_or(State::ReplanAndTurn),
        };
        let replans =
            matches!(next, State::Replan | State::ReplanAndTurn | State::ReplanRoundCrowd);
        if replans && self.path_age(around.frame) < YOUNG_PATH {
            self.stall(is_interruptible);
            return Next(State::Bumped { speed });
        } else if next == State::ReplanAndTurn {
            self.set_speed(0);
        }
        Next(next)
    }

    fn stop_here(&mut self) -> Then {
        self.stand_still();
        Next(State::Arrived)
    }

    /// The side of this worker on which a box lies. If they overlap, it is the side that is
    /// nearest to being clear of it.
    pub(super) fn side_of(&self, bounds: Rect) -> Side {
        let own = worker_box(self.pixel());
        let apart = |side: &Side| side.sign() * (bounds.edge(side.opposite()) - own.edge(*side));
        let wholly = [Side::West, Side::East, Side::North, Side::South];
        // Of equals this takes the last.
        let nearest =
            [Side::North, Side::South, Side::West, Side::East].into_iter().max_by_key(apart);
        wholly.into_iter().find(|side| apart(side) > 0).or(nearest).unwrap_or(Side::East)
    }

    /// The direction in which to slide along a box: towards the waypoint if there is room on that
    /// corner, else away from it.
    fn way_round(&self, around: &Surroundings, bounds: Rect) -> Option<Direction> {
        let bearing = self.bearing_to_waypoint();
        if self.proposed_course.angle_to(bearing).abs() >= MAX_SLIDE_ANGLE {
            return None;
        }
        let blocked = self.side_of(bounds);
        let wanted = other_side(bearing.quadrant(), blocked)?;
        let corner = |side: Side| {
            blocked.point(bounds.ring().edge(blocked.opposite()), bounds.ring().edge(side))
        };
        [wanted, wanted.opposite()]
            .into_iter()
            .find(|&side| around.has_room(corner(side)))
            .map(Side::direction)
    }

    pub(super) fn prepare_slide(&mut self, speed: i16, direction: Direction) -> Then {
        let speed = i32::from(speed);
        self.set_speed(if speed >= 2 * PIECE { speed / 2 } else { speed.min(PIECE) });
        Now(State::Slide { direction })
    }

    pub(super) fn slide(&mut self, around: &Surroundings, direction: Direction) -> Then {
        self.wish_for(direction);
        self.turn();
        self.throttle();
        let (course, speed) = (self.course, self.proposed_speed);

        // What the worker would hit if it made for its waypoint again.
        let mut in_the_way = None;
        let mut is_blocked = false;
        for done in (0..speed).step_by(PIECE as usize) {
            self.flags.turning = false;
            (self.proposed_course, self.proposed_speed) = (direction, PIECE.min(speed - done));
            let piece = self.place(self.flags);
            is_blocked = around.blocks(self.pixel(), piece.to.pixel());
            if is_blocked {
                break;
            }
            self.commit(piece);
            (self.course, self.proposed_speed) = (course, speed);
            self.steer();
            in_the_way = around.unit_hit(self.pixel(), self.place(self.flags).to.pixel());
            if in_the_way.is_none() || in_the_way != self.blocker() {
                break;
            }
        }
        (self.course, self.proposed_course) = (course, course);
        self.set_speed(speed);

        if is_blocked {
            Next(State::GiveUpSlide)
        } else if in_the_way.is_some() {
            Next(State::Slide { direction })
        } else {
            self.flags.turning = true;
            Next(if self.path_age(around.frame) >= OLD_PATH {
                State::ReplanAndTurn
            } else {
                State::Follow
            })
        }
    }

    /// Steers towards a direction instead of towards the waypoint.
    fn wish_for(&mut self, direction: Direction) {
        (self.flags.turning, self.wish) = (true, direction);
        self.proposed_course = self.course.towards(direction, COURSE_TURN);
    }

    pub(super) fn give_up_slide(&mut self) -> Then {
        if self.is_done() {
            return Next(State::Arrived);
        }
        self.set_speed(0);
        Now(State::ReplanAndTurn)
    }

    pub(super) fn terrain_bump(
        &mut self,
        around: &Surroundings,
        speed: i16,
        is_interruptible: bool,
    ) -> Then {
        self.set_speed(speed.into());
        let step = self.propose();
        if !around.blocks(self.pixel(), step.to.pixel()) {
            self.commit(step);
            self.flags.turning = true;
            return Next(State::Follow);
        }
        self.stall(is_interruptible);
        if self.course == self.bearing_to_waypoint() {
            return Next(State::TerrainSlide {
                speed,
                direction: self.way_along_terrain(around, step.to.pixel()),
            });
        }
        self.turn();
        Next(State::TerrainBump { speed })
    }

    /// The direction in which to slide along the wall that blocks a step to `to`.
    fn way_along_terrain(&self, around: &Surroundings, to: Point) -> Direction {
        let from = self.pixel();
        let is_wall_upright = to.x != from.x
            && (to.y == from.y || around.hits_terrain(from, Point::new(to.x, from.y)));
        let blocked = match is_wall_upright {
            true if to.x > from.x => Side::East,
            true => Side::West,
            false if to.y < from.y => Side::North,
            false => Side::South,
        };
        // The game's mark for no direction is -1, and it slides that way all the same.
        other_side(self.proposed_course.quadrant(), blocked).map_or(Direction(255), Side::direction)
    }

    pub(super) fn terrain_slide(
        &mut self,
        around: &Surroundings,
        speed: i16,
        direction: Direction,
    ) -> Then {
        (self.flags.turning, self.proposed_course) = (false, direction);
        let flags = self.throttle();
        let step = self.place(flags);
        self.wish_for(direction);
        if around.blocks(self.pixel(), step.to.pixel()) {
            return Next(State::GiveUpSlide);
        }
        self.commit(step);

        // Would the worker get past the wall now, at the speed with which it hit it?
        let committed_speed = self.speed;
        (self.proposed_course, self.speed) = (self.bearing_to_waypoint(), speed.into());
        let flags = self.throttle();
        let probe = self.place(flags);
        self.set_speed(committed_speed);
        if around.hits_terrain(self.pixel(), probe.to.pixel()) {
            return Next(State::TerrainSlide { speed, direction });
        }
        self.flags.turning = true;
        Next(State::Follow)
    }
}

/// What is left of travel into a quadrant when one of its two sides is blocked. `None` if that
/// side is not one of them.
fn other_side(quadrant: Quadrant, blocked: Side) -> Option<Side> {
    let (horizontal, vertical) = (quadrant.horizontal(), quadrant.vertical());
    (blocked == horizontal).then_some(vertical).or((blocked == vertical).then_some(horizontal))
}
