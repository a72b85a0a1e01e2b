//! The leg that a worker is walking.

use tempi_sim::Command;

use super::leg::{Plan, StateId};
use super::script::{Progress, Script};
use super::situation::Situation;
use crate::planner::estimate::{PickUp, Timing, WorkerEstimate};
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
    /// For a leg home that has yet to begin: how sure its start is.
    pub pick_up: Option<PickUp>,
    /// The frame by which its plan must be chosen anew, and the expansions of its leg when it last was.
    pub review: (Frame, u32),
}

impl ActiveLeg {
    pub fn new(from: StateId, goal: Goal, start: Frame) -> Self {
        Self {
            from,
            goal,
            start,
            sent: Script::default(),
            plan: None,
            delivery: None,
            pick_up: None,
            review: (Frame::MIN, 0),
        }
    }

    /// Whether the chosen plan has commands left to send.
    pub fn has_commands_left(&self) -> bool {
        self.plan.is_some_and(|plan| plan.script != self.sent)
    }

    /// The command of its plan that is to land on `frame`, unless that has been sent.
    pub fn unsent_command_on(&self, frame: Frame) -> Option<Command> {
        let at = frame - self.start;
        self.plan?.script.landing_on(at).filter(|_| self.sent.landing_on(at).is_none())
    }

    pub fn expansions(&self, situation: &Situation) -> u32 {
        situation.cache.leg(self.from, self.goal).map_or(0, |leg| leg.expansions())
    }

    pub fn is_review_due(&self, situation: &Situation) -> bool {
        situation.context.now() >= self.review.0 || self.expansions(situation) != self.review.1
    }

    /// Whether some plan with a move command still to come needs a command on this frame.
    pub fn has_move_due(&self, situation: &Situation) -> bool {
        let timing = &situation.context.timing;
        let (progress, due) = (
            self.progress(situation.estimate, timing),
            timing.now() + timing.latency() - self.start,
        );
        let plans =
            situation.cache.leg(self.from, self.goal).into_iter().flat_map(|leg| leg.plans());
        let mut rests =
            plans.filter(|plan| plan.needs.room).filter_map(|plan| progress.rest_of(&plan.script));
        !self.sent.has_move() && rests.any(|rest| rest.first().is_some_and(|next| next.at() == due))
    }

    pub fn progress(&self, estimate: &WorkerEstimate, timing: &Timing) -> Progress {
        Progress {
            sent: self.sent,
            earliest: estimate.earliest_landing(self.sent.spacing(self.goal), timing) - self.start,
        }
    }
}
