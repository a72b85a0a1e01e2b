//! The leg that a worker is walking.

use super::leg::{Plan, StateId};
use super::script::{Progress, Script};
use crate::planner::estimate::{Timing, WorkerEstimate};
use crate::planner::frames::Frame;
use crate::planner::model::Goal;

#[derive(Clone, Copy)]
pub struct ActiveLeg {
    pub from: StateId,
    pub goal: Goal,
    /// The frame on which the worker was, or will be, in that state.
    pub start: Frame,
    pub sent: Script,
    /// The best plan that it can still follow.
    pub plan: Option<Plan>,
    /// For a leg home: the state and frame of the delivery, if no more commands will change them.
    pub delivery: Option<(StateId, Frame)>,
}

impl ActiveLeg {
    pub fn new(from: StateId, goal: Goal, start: Frame) -> Self {
        Self { from, goal, start, sent: Script::default(), plan: None, delivery: None }
    }

    /// Whether the chosen plan has commands left to send.
    pub fn has_commands_left(&self) -> bool {
        self.plan.is_some_and(|plan| plan.script != self.sent)
    }

    pub fn progress(&self, estimate: &WorkerEstimate, timing: &Timing) -> Progress {
        Progress { sent: self.sent, earliest: estimate.earliest_landing(timing) - self.start }
    }
}
