//! Keeps one worker on a leg of the plan cache, and decides what to tell it on each frame.

use tempi_sim::{Command, NEAR_PATCH, Order, worker_box};

use super::active::ActiveLeg;
use super::approach::{Approach, ApproachTable};
use super::cache::PlanCache;
use super::leg::{Plan, StateId};
use super::script::TimedCommand;
use super::situation::Situation;
use super::{hold, price};
use crate::planner::assign::Assignment;
use crate::planner::context::Context;
use crate::planner::estimate::WorkerEstimate;
use crate::planner::frames::{COMMAND_TO_TICK, Frame, MAX_LEG};
use crate::planner::model::{Goal, PatchIndex, Sighting};

/// While no plan has a command due, a worker's plan is chosen anew only this often.
const REVIEW_PERIOD: Frame = 4;
/// A worker that is this unlikely to deliver when expected is counted on to.
const SAFE_RISK: f32 = 0.03;

#[derive(Default)]
pub struct Steering {
    leg: Option<ActiveLeg>,
    /// The state in which a miner will pick up.
    pick_up: Option<StateId>,
    /// It has been held at its patch, and so has left the plans of its leg.
    is_held: bool,
    approach: Approach,
}

impl Steering {
    /// The leg whose plans it follows.
    pub(super) fn planned_leg(&self) -> Option<ActiveLeg> {
        self.leg.filter(|_| !self.is_held)
    }

    pub(super) fn coming_pick_up(&self) -> Option<StateId> {
        self.pick_up
    }

    /// The frame on which its plan has it start to mine.
    pub fn planned_start(&self) -> Option<Frame> {
        let leg = self.leg.filter(|leg| leg.goal != Goal::Depot)?;
        Some(leg.start + leg.plan?.done)
    }

    /// Gives up the plans of its leg. A carrier that was counted on to deliver is a carrier again.
    pub fn abandon_leg(&mut self, seen: &Sighting, assignment: &mut Assignment) {
        self.leg = None;
        if seen.carrying {
            assignment.uncommit();
        }
    }

    /// Its leg is over, or can no longer be followed.
    pub fn end_leg(&mut self) {
        (self.leg, self.is_held) = (None, false);
    }

    /// Learns from the approach of a worker that the model has lost.
    pub fn watch_approach(
        &mut self,
        seen: &Sighting,
        assignment: &Assignment,
        table: &mut ApproachTable,
        context: &Context,
    ) {
        if let Some((patch, has_arrived)) = assignment.has_arrived(seen, context) {
            table.watch(&mut self.approach, patch, seen, has_arrived, context.timing.latency());
        }
    }

    /// Starts the leg that begins with this frame's pick-up or delivery.
    pub fn begin_leg(
        &mut self,
        before: &Sighting,
        estimate: &WorkerEstimate,
        assignment: &mut Assignment,
        cache: &mut PlanCache,
        context: &Context,
    ) {
        let (field, now) = (context.scene.field(), context.now());
        let worker = estimate.likeliest(&context.timing);
        if estimate.seen().carrying {
            let from = (worker.zip(before.target))
                .and_then(|(worker, patch)| cache.pick_up(field, patch, worker.fine_position()));
            self.leg = from.map(|from| ActiveLeg::new(from, Goal::Depot, now));
        } else if self.leg.is_none_or(|leg| leg.goal == Goal::Depot || leg.start != now) {
            let from = (worker.filter(|_| !estimate.awaits_command(&context.timing)))
                .map(|worker| cache.delivery(field, worker));
            assignment.commit();
            self.leg = (from.zip(assignment.patch()))
                .map(|(from, patch)| ActiveLeg::new(from, Goal::Patch(patch), now));
        }
    }

    /// Works out the state in which the worker's next leg will begin, so that it can be searched.
    pub fn look_ahead(
        &mut self,
        estimate: &WorkerEstimate,
        assignment: &mut Assignment,
        cache: &mut PlanCache,
        context: &Context,
    ) {
        self.pick_up = None;
        if estimate.seen().is_at_patch() {
            self.pick_up = estimate.likeliest(&context.timing).and_then(|miner| {
                cache.pick_up(context.scene.field(), miner.target()?, miner.fine_position())
            });
            return;
        }
        match &mut self.leg {
            _ if self.is_held => {}
            Some(leg)
                if leg.goal == Goal::Depot && leg.plan.is_some() && !leg.has_commands_left() =>
            {
                let Some((from, frame)) = predict_delivery(estimate, cache, context) else {
                    return;
                };
                leg.delivery = Some((from, frame));
                // It starts on its leg out already, so that a click can land with the delivery.
                if let Some(patch) = assignment.next_patch()
                    && is_about_to_deliver(estimate, frame, context)
                {
                    assignment.commit();
                    *leg = ActiveLeg::new(from, Goal::Patch(patch), frame);
                }
            }
            Some(leg) => leg.delivery = None,
            None => self.leg = leg_from_midway(estimate, assignment.patch(), cache, context),
        }
    }

    /// Soon after a pick-up: the patches of its trip, and how long that would take if it hurried.
    pub fn planned_trip(&self, situation: &Situation) -> Option<(PatchIndex, PatchIndex, f32)> {
        let Situation { context, cache, assignment, .. } = situation;
        let (leg, trip, to) = (self.planned_leg()?, assignment.trip()?, assignment.next_patch()?);
        if leg.goal != Goal::Depot
            || leg.start != trip.picked_up
            || context.now() != leg.start + 2 * REVIEW_PERIOD
        {
            return None;
        }
        let frames = |plan: &Plan| {
            plan.done as f32 + situation.cost_out(plan.to, to, context.tuning.unsearched_cost)
        };
        let least =
            cache.leg(leg.from, Goal::Depot)?.plans().iter().map(frames).fold(f32::MAX, f32::min);
        (least < 2.0 * MAX_LEG as f32).then_some((trip.from, to, least + context.tuning.reset_loss))
    }

    /// Chooses the best plan anew, and returns its next command if that must be sent now.
    pub fn review_plan(&mut self, surcharge: f32, situation: &Situation) -> Option<TimedCommand> {
        let Situation { context, cache, estimate, .. } = situation;
        let leg = self.leg.as_mut().filter(|_| !self.is_held)?;
        let progress = leg.progress(estimate, &context.timing);
        let is_due = |plan: &Plan| {
            let next = progress.rest_of(&plan.script).and_then(<[_]>::first);
            next.is_some_and(|next| next.at() == progress.earliest)
        };
        let has_choice =
            || cache.leg(leg.from, leg.goal).is_some_and(|leg| leg.plans().iter().any(is_due));
        if leg.plan.is_some() && context.now() % REVIEW_PERIOD != 0 && !has_choice() {
            return None;
        }
        leg.plan = price::choose(leg, surcharge, situation);
        let next = *leg.plan?.script.commands().get(leg.sent.commands().len())?;
        (leg.start + next.at() == context.now() + context.timing.latency()).then_some(next)
    }

    /// A command of its plan has been sent.
    pub fn note_sent(&mut self, command: TimedCommand) {
        self.leg.iter_mut().for_each(|leg| leg.sent = leg.sent.then(command));
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// A command that no plan calls for: a hold, or what Mineral Lock would send.
    pub fn unplanned_command(
        &mut self,
        approaches: &ApproachTable,
        situation: &Situation,
    ) -> Option<Command> {
        let Situation { context, estimate, assignment, .. } = situation;
        let Context { scene, timing, ingredients, .. } = context;
        let (seen, is_waiting) = (estimate.seen(), estimate.awaits_command(timing));
        let is_between_orders = seen.is_busy() || seen.order == Some(Order::Harvest1);
        if is_between_orders || self.leg.is_some_and(|leg| leg.has_commands_left()) {
            return None;
        } else if seen.carrying {
            return (!is_waiting && seen.order != Some(Order::ReturnMinerals))
                .then_some(Command::Return);
        }
        let patch = assignment.patch()?;
        let solid = scene.patch(patch).solid;
        let click = Command::RightClick(solid);
        if seen.is_at_patch() && seen.target == Some(solid) {
            return None;
        }
        let is_bound_there = match estimate.last_pending(timing) {
            Some(command) => command == click,
            None => seen.is_gathering() && seen.target == Some(solid),
        };
        if !is_bound_there {
            return (!is_waiting).then_some(click);
        }
        let is_free_in_time = assignment.turn().free <= (timing.latency() + COMMAND_TO_TICK) as f32;
        if estimate.is_lost()
            && !is_waiting
            && is_free_in_time
            && ingredients.timed_clicks
            && approaches.clicks(&mut self.approach, patch, seen)
        {
            return Some(click);
        }
        let holds = ingredients.holds
            && timing.is_latency_confirmed()
            && hold::should_hold(patch, situation);
        self.is_held |= holds;
        holds.then_some(click)
    }
}

/// A leg from where the worker will be when a command can next land.
fn leg_from_midway(
    estimate: &WorkerEstimate,
    patch: Option<PatchIndex>,
    cache: &mut PlanCache,
    context: &Context,
) -> Option<ActiveLeg> {
    let Context { scene, timing, .. } = context;
    let mut worker = estimate.likeliest(timing)?.clone();
    let start = estimate.earliest_landing(timing) + 1;
    let has_delivered = estimate.predict(&mut worker, start, scene.field(), timing) < start;
    let (goal, bounds) = match (worker.order(), patch) {
        (Order::ReturnMinerals, _) => (Goal::Depot, scene.depot()),
        (Order::MoveToMinerals, Some(patch))
            if worker.target() == Some(scene.patch(patch).solid) && !worker.is_carrying() =>
        {
            (Goal::Patch(patch), scene.patch(patch).bounds)
        }
        _ => return None,
    };
    // Too near, and there is nothing to gain; too far, and the leg is no part of a trip.
    let is_in_range =
        (NEAR_PATCH + 1..3 * MAX_LEG).contains(&worker_box(worker.position()).gap(bounds));
    (!has_delivered && timing.is_latency_confirmed() && is_in_range)
        .then(|| ActiveLeg::new(cache.midway(worker), goal, start))
}

/// The state and frame in which a carrier delivers if it gets no more commands.
fn predict_delivery(
    estimate: &WorkerEstimate,
    cache: &mut PlanCache,
    context: &Context,
) -> Option<(StateId, Frame)> {
    let (field, timing) = (context.scene.field(), &context.timing);
    let mut worker = estimate.likeliest(timing)?.clone();
    let frame = estimate.predict(&mut worker, timing.now() + MAX_LEG, field, timing);
    (!worker.is_carrying()).then(|| (cache.delivery(field, &worker), frame))
}

/// Whether a delivery on `frame` is all but certain, and only a latency away.
fn is_about_to_deliver(estimate: &WorkerEstimate, frame: Frame, context: &Context) -> bool {
    let (field, timing) = (context.scene.field(), &context.timing);
    let others = (estimate.hypotheses(timing)).filter(|&(_, worker)| {
        estimate.predict(&mut worker.clone(), frame + 1, field, timing) != frame
    });
    frame <= timing.now() + timing.latency()
        && !timing.may_reset_by(frame + 1)
        && others.map(|(chance, _)| chance).sum::<f32>() < SAFE_RISK
}
