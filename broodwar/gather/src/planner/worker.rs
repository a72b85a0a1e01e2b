//! One worker's share of each part of the planner, and how news passes between them.

use tempi_sim::Command;

use super::assign::{Assignee, Assignment, Scheduler};
use super::context::Context;
use super::estimate::{Fit, Update, WorkerEstimate};
use super::model::{PatchIndex, SceneChange};
use super::trip::{
    ApproachTable, PlanCache, RankedRequest, RequestMemo, Situation, Steering, Traffic,
};

/// The share of a trip's walking that goes to the way home, which always starts from rest.
const HOME_SHARE: f32 = 0.53;

pub struct WorkerState {
    estimate: WorkerEstimate,
    assignment: Assignment,
    steering: Steering,
    request: RequestMemo,
}

impl WorkerState {
    pub fn new(estimate: WorkerEstimate) -> Self {
        let (assignment, steering, request) = Default::default();
        Self { estimate, assignment, steering, request }
    }

    pub fn estimate(&self) -> &WorkerEstimate {
        &self.estimate
    }

    pub fn estimate_mut(&mut self) -> &mut WorkerEstimate {
        &mut self.estimate
    }

    /// The patch that it is meant to mine next.
    pub fn patch(&self) -> Option<PatchIndex> {
        self.assignment.patch().or(self.assignment.next_patch())
    }

    /// The frames until it next delivers, if it is on a planned trip.
    pub fn next_delivery(&self, scheduler: &Scheduler, context: &Context) -> Option<f32> {
        if self.estimate.seen().carrying {
            return Some((self.steering.planned_delivery()? - context.now()).max(1) as f32);
        }
        let patch = self.assignment.patch()?;
        Some(self.assignment.turn().pick_up + HOME_SHARE * scheduler.travel().between(patch, patch))
    }

    pub fn as_assignee(&mut self) -> Assignee<'_> {
        let planned_start = self.steering.planned_start();
        Assignee { estimate: &self.estimate, assignment: &mut self.assignment, planned_start }
    }

    /// Frames have gone by unseen, so nothing that is timed still holds.
    pub fn skip_frames(&mut self) {
        self.estimate.skip_frames();
        self.lose_track();
        self.assignment.forget_trip();
    }

    pub fn abandon_leg(&mut self) {
        self.steering.abandon_leg(self.estimate.seen(), &mut self.assignment);
    }

    /// Call it after the cache has been told.
    pub fn note_change(&mut self, change: &SceneChange, cache: &PlanCache) {
        self.estimate.note_change(change);
        if self.steering.is_stale(cache) {
            self.abandon_leg();
        }
    }

    /// Puts it on a refinery, or on minerals.
    pub fn set_refinery(&mut self, refinery: Option<PatchIndex>) {
        if self.assignment.set_refinery(refinery) {
            self.steering.end_leg();
        }
    }

    /// The last command that was sent will never land.
    pub fn note_refused(&mut self) {
        self.estimate.note_refused();
        self.abandon_leg();
    }

    fn lose_track(&mut self) {
        self.abandon_leg();
        self.steering.end_leg();
        self.assignment.note_untracked();
    }

    /// Passes what the estimate has seen on this frame to the assignment and the steering.
    pub fn follow(
        &mut self,
        update: &Update,
        scheduler: &mut Scheduler,
        cache: &mut PlanCache,
        approaches: &mut ApproachTable,
        context: &Context,
    ) {
        if update.is_off_plan {
            self.abandon_leg();
        }
        match update.fit {
            None | Some(Fit::Exact) => {}
            Some(Fit::PositionCorrected | Fit::TickCorrected) => self.abandon_leg(),
            Some(Fit::Lost) => {
                if let Some(patch) = self.assignment.patch_of_leg() {
                    scheduler.travel_mut().note_prediction(patch, true);
                }
                self.lose_track();
            }
        }
        let Self { estimate, assignment, steering, .. } = self;
        let seen = estimate.seen();
        if assignment.drop_empty_patches(context) {
            steering.abandon_leg(seen, assignment);
        }
        if estimate.is_lost() {
            steering.watch_approach(seen, assignment, approaches, context);
        }
        assignment.observe(estimate, update, context, scheduler.travel_mut());
        if seen.is_at_patch() {
            steering.note_at_patch(context.now());
        }
        if seen.carrying != update.before.carrying {
            steering.begin_leg(&update.before, estimate, assignment, cache, context);
        }
    }

    pub fn look_ahead(&mut self, cache: &mut PlanCache, context: &Context) {
        self.steering.look_ahead(&self.estimate, &mut self.assignment, cache, context);
    }

    /// About how pressing its next request for search is, if it has any.
    pub fn likely_rank(
        &self,
        scheduler: &Scheduler,
        cache: &PlanCache,
        context: &Context,
    ) -> Option<f32> {
        self.request.likely_rank(&self.steering, &self.situation(scheduler, cache, context))
    }

    /// The search that it needs most, if it needs any.
    pub fn search_request(
        &mut self,
        scheduler: &Scheduler,
        cache: &PlanCache,
        context: &Context,
    ) -> Option<RankedRequest> {
        let Self { estimate, assignment, steering, request } = self;
        request
            .next_request(steering, &Situation { context, scheduler, cache, estimate, assignment })
    }

    /// Whether it must decide on a move command on this frame.
    pub fn may_move(&self, scheduler: &Scheduler, cache: &PlanCache, context: &Context) -> bool {
        self.steering.may_move(&self.situation(scheduler, cache, context))
    }

    pub fn foresee(
        &self,
        traffic: &mut Traffic,
        scheduler: &Scheduler,
        cache: &PlanCache,
        context: &Context,
    ) {
        self.steering.foresee(traffic, &self.situation(scheduler, cache, context));
    }

    fn situation<'a>(
        &'a self,
        scheduler: &'a Scheduler,
        cache: &'a PlanCache,
        context: &'a Context,
    ) -> Situation<'a> {
        Situation {
            context,
            scheduler,
            cache,
            estimate: &self.estimate,
            assignment: &self.assignment,
        }
    }

    /// Tells the scheduler how long its trip would take, on the frame on which that is known.
    pub fn report_trip(&self, scheduler: &mut Scheduler, cache: &PlanCache, context: &Context) {
        let trip = self.steering.planned_trip(&self.situation(scheduler, cache, context));
        if let Some((from, to, frames)) =
            trip.filter(|&(from, ..)| scheduler.travel().is_trusted(from))
        {
            scheduler.travel_mut().learn(from, to, frames);
        }
    }

    /// The command to send on this frame, if any. `surcharge` is what a planned command costs beyond
    /// the usual.
    pub fn steer(
        &mut self,
        surcharge: f32,
        traffic: Option<&Traffic>,
        scheduler: &Scheduler,
        cache: &PlanCache,
        approaches: &ApproachTable,
        context: &Context,
    ) -> Option<Command> {
        let Self { estimate, assignment, steering, .. } = self;
        let situation = Situation { context, scheduler, cache, estimate, assignment };
        let command = if let Some(planned) = steering.review_plan(surcharge, traffic, &situation) {
            steering.note_sent(planned);
            match (planned.command(), context.scene.depot_id()) {
                // BWAPI refuses a return until the worker has picked up, but not a right-click on the depot.
                (Command::Return, Some(depot)) if !estimate.seen().carrying => {
                    Command::RightClick(depot)
                }
                (command, _) => command,
            }
        } else {
            let command = steering.unplanned_command(approaches, &situation)?;
            if !steering.is_held() {
                steering.abandon_leg(estimate.seen(), assignment);
            }
            command
        };
        estimate.note_sent(command, &context.timing);
        Some(command)
    }
}
