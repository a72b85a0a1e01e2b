//! A record of one leg as a worker really walked it, which can be played again on other terrain.

use tempi_sim::{Command, Direction, Field, Point, Rect, Worker, worker_box};

use super::rollout::AllFree;
use super::sighting::Sighting;
use crate::planner::frames::Frame;

/// A record ends after this many frames, which is more than a usual leg takes.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Step {
    position: Point,
    heading: Direction,
    landed: Option<Command>,
}

pub struct RecordedLeg {
    start: Worker,
    frame: Frame,
    steps: Vec<Step>,
}

impl RecordedLeg {
    /// Begins with a worker as it is at the end of `frame`.
    pub fn new(start: Worker, frame: Frame) -> Self {
        Self { start, frame, steps: Vec::with_capacity(MAX_STEPS) }
    }

    /// Adds a frame, and says whether the walk goes on. It ends on reaching the target, since what
    /// follows depends on ticks.
    pub fn extend(&mut self, field: &Field, seen: &Sighting, landed: Option<Command>) -> bool {
        self.steps.push(Step { position: seen.position, heading: seen.heading, landed });
        let target = seen.target.and_then(|target| field.solid(target));
        self.steps.len() < MAX_STEPS
            && target.is_none_or(|target| worker_box(seen.position).gap(target.bounds) > 0)
    }

    pub fn frames(&self) -> usize {
        self.steps.len()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.steps == other.steps
    }

    /// The frames from the first that goes otherwise on `field` to the end; 0 if it fits.
    pub fn misfit(&self, field: &Field) -> usize {
        let mut worker = self.start.clone();
        let fitting = (self.frame + 1..).zip(&self.steps).take_while(|&(frame, step)| {
            worker.walk(field, frame as u32);
            worker.think(field, &AllFree);
            step.landed.into_iter().for_each(|command| worker.obey(field, command));
            // The fraction of the first pixel may be wrong.
            worker.heading() == step.heading && worker.position().distance(step.position) <= 1
        });
        self.steps.len() - fitting.count()
    }

    /// How near it came to `bounds`.
    pub fn gap(&self, bounds: Rect) -> i32 {
        let gaps = self.steps.iter().step_by(2).map(|step| worker_box(step.position).gap(bounds));
        gaps.min().unwrap_or(i32::MAX)
    }

    pub fn pixels(&self) -> impl Iterator<Item = Point> + Clone {
        self.steps.iter().map(|step| step.position)
    }
}
