//! All that a decision about one worker's trip reads.

use super::cache::PlanCache;
use super::leg::StateId;
use crate::planner::assign::{Assignment, Scheduler, distance};
use crate::planner::context::Context;
use crate::planner::estimate::WorkerEstimate;
use crate::planner::frames::Frame;
use crate::planner::model::{Goal, PatchIndex};

/// Until a leg has had this many expansions, the search may well find much better plans.
const FEW_EXPANSIONS: u32 = 3;

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub context: &'a Context,
    pub scheduler: &'a Scheduler,
    pub cache: &'a PlanCache,
    pub estimate: &'a WorkerEstimate,
    pub assignment: &'a Assignment,
}

impl Situation<'_> {
    /// The cost of the leg from a delivery to `patch`. One that has not been searched is taken to
    /// be `unsearched` frames worse than guessed.
    pub(super) fn cost_out(&self, from: StateId, patch: PatchIndex, unsearched: f32) -> f32 {
        let guess = || {
            let worker = self.cache.worker(from);
            let (tuning, head_start) = (&self.context.tuning, self.cache.head_start(from));
            let bonus =
                tuning.usual_head_start + tuning.head_start_weight * head_start.unwrap_or(0.0);
            distance::straight_to(self.context, worker.position(), patch) - bonus + unsearched
        };
        match self.cache.leg(from, Goal::Patch(patch)) {
            Some(leg) if leg.expansions() >= FEW_EXPANSIONS => leg.cost(),
            Some(leg) => leg.cost().min(guess() + leg.expansions() as f32),
            None => guess(),
        }
    }

    /// The chance that the worker leaves for another patch if it checks its own on `frame`.
    pub(super) fn chance_of_straying(&self, patch: PatchIndex, frame: Frame) -> f32 {
        if self.context.scene.patch(patch).is_refinery {
            return 0.0;
        }
        let (free, time) = (self.assignment.turn().free, frame - self.context.now());
        self.scheduler.occupancy().chance_of_straying(self.estimate.id(), patch, free, time)
    }
}
