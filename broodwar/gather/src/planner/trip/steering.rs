//! Keeps one worker on a leg of the plan cache, and decides what to tell it on each frame.

use tempi_sim::{Command, Order, SolidKind};

use super::active::ActiveLeg;
use super::approach::{Approach, ApproachTable};
use super::cache::PlanCache;
use super::leg::{Plan, StateId};
use super::lookahead::{SAFE_RISK, is_about_to_deliver, leg_from_midway, predict_delivery};
use super::script::{Progress, TimedCommand};
use super::situation::Situation;
use super::traffic::Traffic;
use super::{gas_queue, hold, price};
use crate::planner::assign::Assignment;
use crate::planner::context::Context;
use crate::planner::estimate::{PickUp, WorkerEstimate};
use crate::planner::frames::{COMMAND_TO_TICK, Frame, MAX_LEG, TICK_FRAMES};
use crate::planner::model::{Goal, PatchIndex, Sighting};

/// While no command is due, a worker's plan and its next leg are looked at only this often.
const REVIEW_PERIOD: Frame = 4;

#[derive(Default)]
pub struct Steering {
    leg: Option<ActiveLeg>,
    /// The state in which a miner will pick up, and the first landing that it is likely to allow.
    pick_up: Option<(StateId, Progress)>,
    /// It has been held at its patch, and so has left the plans of its leg.
    is_held: bool,
    approach: Approach,
}

impl Steering {
    /// The leg whose plans it follows.
    pub(super) fn planned_leg(&self) -> Option<ActiveLeg> {
        self.leg.filter(|_| !self.is_held)
    }

    pub(super) fn coming_pick_up(&self) -> Option<(StateId, Progress)> {
        self.pick_up
    }

    /// The states from which its present and coming legs begin.
    pub fn states(&self) -> [Option<StateId>; 3] {
        let delivery = self.leg.and_then(|leg| leg.delivery);
        [
            self.leg.map(|leg| leg.from),
            delivery.map(|(state, _)| state),
            self.pick_up.map(|(state, _)| state),
        ]
    }

    /// The frame on which its plan has it start to mine.
    pub fn planned_start(&self) -> Option<Frame> {
        let leg = self.leg.filter(|leg| leg.goal != Goal::Depot)?;
        Some(leg.start + leg.plan?.done)
    }

    /// The frame on which a carrier delivers by its plan.
    pub fn planned_delivery(&self) -> Option<Frame> {
        let leg = self.leg?;
        match (leg.goal, leg.delivery) {
            (Goal::Depot, Some((_, frame))) => Some(frame),
            (Goal::Depot, None) => Some(leg.start + leg.plan?.done),
            (Goal::Patch(_), _) => Some(leg.start),
        }
    }

    /// Gives up the plans of its leg. A carrier that was counted on to deliver is a carrier again.
    pub fn abandon_leg(&mut self, seen: &Sighting, assignment: &mut Assignment) {
        self.leg = None;
        self.pick_up = None;
        if seen.carrying {
            assignment.uncommit();
        }
    }

    /// Its leg is over, or can no longer be followed.
    pub fn end_leg(&mut self) {
        (self.leg, self.is_held) = (None, false);
    }

    /// It is at a patch, so its leg out is over. Only a leg home that has yet to begin is kept.
    pub fn note_at_patch(&mut self, now: Frame) {
        self.is_held = false;
        self.leg.take_if(|leg| leg.goal != Goal::Depot || leg.start <= now);
    }

    /// Whether the plans of its leg may no longer hold.
    pub fn is_stale(&self, cache: &PlanCache) -> bool {
        self.leg.is_some_and(|leg| cache.leg(leg.from, leg.goal).is_none_or(|leg| leg.is_stale()))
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
        let (field, timing, now) = (context.scene.field(), &context.timing, context.now());
        let (is_home, first_landing) = (estimate.seen().carrying, timing.frames_to_landing(now));
        if let Some(leg) = &mut self.leg
            && leg.start == now
            && (leg.goal == Goal::Depot) == is_home
        {
            leg.pick_up = None;
            return;
        }
        // A command that was sent for a leg that has not come about makes this no known state.
        let worker = estimate.likeliest(timing).filter(|_| estimate.last_landing() < Some(now));
        self.leg = if is_home {
            let from =
                worker.zip(before.target).and_then(|(worker, patch)| match before.is_inside() {
                    true => Some(cache.exit(patch, worker, first_landing)),
                    false => cache.pick_up(field, patch, worker.fine_position(), first_landing),
                });
            from.map(|from| ActiveLeg::new(from, Goal::Depot, now))
        } else {
            let from = worker.map(|worker| cache.delivery(field, worker, first_landing));
            assignment.commit();
            (from.zip(assignment.patch()))
                .map(|(from, patch)| ActiveLeg::new(from, Goal::Patch(patch), now))
        };
    }

    /// Works out the state in which the worker's next leg will begin, so that it can be searched.
    pub fn look_ahead(
        &mut self,
        estimate: &WorkerEstimate,
        assignment: &mut Assignment,
        cache: &mut PlanCache,
        context: &Context,
    ) {
        let now = context.now();
        self.pick_up.take_if(|_| !estimate.seen().is_at_patch());
        match &mut self.leg {
            _ if self.is_held => {}
            _ if estimate.seen().is_at_patch() => {
                self.look_ahead_to_pick_up(estimate, cache, context)
            }
            Some(leg)
                if leg.goal == Goal::Depot && leg.plan.is_some() && !leg.has_commands_left() =>
            {
                let is_distant = |(_, frame)| frame > now + context.timing.latency() + TICK_FRAMES;
                if now % REVIEW_PERIOD == 0 || !leg.delivery.is_some_and(is_distant) {
                    leg.delivery = predict_delivery(estimate, cache, context);
                }
                // It starts on its leg out already, so that a click can land with the delivery.
                if let Some(((from, frame), patch)) = leg.delivery.zip(assignment.next_patch())
                    && is_about_to_deliver(estimate, frame, context)
                {
                    assignment.commit();
                    *leg = ActiveLeg::new(from, Goal::Patch(patch), frame);
                }
            }
            Some(leg) => leg.delivery = None,
            None => self.leg = leg_from_midway(estimate, assignment.patch(), cache, context),
        }
        self.states().into_iter().flatten().for_each(|state| cache.keep(state));
    }

    /// Once the pick-up is only a latency away, a miner starts on its leg home already, so that a
    /// command can land with the pick-up.
    fn look_ahead_to_pick_up(
        &mut self,
        estimate: &WorkerEstimate,
        cache: &mut PlanCache,
        context: &Context,
    ) {
        let (timing, seen) = (&context.timing, estimate.seen());
        let is_distant = !seen.is_working() || Frame::from(seen.mining_timer) > timing.latency();
        if is_distant && self.pick_up.is_some() && timing.now() % (2 * REVIEW_PERIOD) != 0 {
            return;
        }
        let Some((miner, patch)) = estimate.likeliest(timing).zip(seen.target) else { return };
        let pick_up = PickUp::of(estimate, timing);
        let first_landing = timing.frames_to_landing(pick_up.frame);
        let Some(from) =
            cache.pick_up(context.scene.field(), patch, miner.fine_position(), first_landing)
        else {
            return;
        };
        let earliest = if pick_up.later > SAFE_RISK { timing.least_latency() + 1 } else { 0 };
        self.pick_up = Some((from, Progress { earliest, ..Progress::default() }));
        if self.leg.is_none_or(|leg| leg.sent.commands().is_empty()) {
            let is_near = miner.is_mining()
                && !seen.is_inside()
                && pick_up.frame <= timing.now() + timing.latency();
            let leg = ActiveLeg {
                pick_up: Some(pick_up),
                ..ActiveLeg::new(from, Goal::Depot, pick_up.frame)
            };
            self.leg = is_near.then_some(leg);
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
        let progress = leg.progress(situation.estimate, &context.timing);
        let frames = |plan: &Plan| {
            plan.done as f32 + situation.cost_out(plan.to, to, context.tuning.unsearched_cost)
        };
        let plans = cache.leg(leg.from, Goal::Depot)?.plans().iter();
        let open = plans.filter(|plan| {
            !plan.needs.room && !plan.needs.sure_pick_up || progress.rest_of(&plan.script).is_some()
        });
        let least = open.map(frames).fold(f32::MAX, f32::min);
        (least < 2.0 * MAX_LEG as f32).then_some((trip.from, to, least + context.tuning.reset_loss))
    }

    /// Whether a plan has a move command that would have to be sent now.
    pub fn may_move(&self, situation: &Situation) -> bool {
        self.planned_leg()
            .is_some_and(|leg| leg.is_review_due(situation) && leg.has_move_due(situation))
    }

    /// Adds where this worker is going to `traffic`.
    pub fn foresee(&self, traffic: &mut Traffic, situation: &Situation) {
        traffic.foresee(self.planned_leg().as_ref(), situation);
    }

    /// Chooses the best plan anew, and returns its next command if that must be sent now.
    pub fn review_plan(
        &mut self,
        surcharge: f32,
        traffic: Option<&Traffic>,
        situation: &Situation,
    ) -> Option<TimedCommand> {
        let Situation { context, estimate, .. } = situation;
        let leg = self.leg.as_mut().filter(|_| !self.is_held)?;
        if !leg.is_review_due(situation) {
            return None;
        }
        let choice = price::choose(leg, surcharge, traffic, situation);
        let (now, decision) =
            (context.now(), choice.as_ref().and_then(|choice| choice.next_decision));
        leg.review = (
            decision.unwrap_or(Frame::MAX).min(now + 2 * REVIEW_PERIOD),
            leg.expansions(situation),
        );
        leg.plan = choice.map(|choice| choice.plan);
        let next = *leg.plan?.script.commands().get(leg.sent.commands().len())?;
        let is_due = leg.start + next.at() == context.now() + context.timing.latency();
        (is_due && !estimate.seen().is_busy()).then_some(next)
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
        // A gather command shows this order for one frame on a patch, but all the way to a refinery.
        let target = seen.target.and_then(|target| scene.field().solid(target));
        let is_starting = seen.order == Some(Order::Harvest1)
            && target.is_none_or(|target| target.kind != SolidKind::Refinery);
        let is_between_orders = seen.is_busy() || is_starting;
        if is_between_orders || self.leg.is_some_and(|leg| leg.has_commands_left()) {
            return None;
        } else if seen.carrying {
            return (!is_waiting && !seen.is_returning()).then_some(Command::Return);
        }
        let patch = assignment.patch()?;
        let solid = scene.patch(patch).solid;
        let click = Command::RightClick(solid);
        if seen.is_at_patch() && seen.target == Some(solid) {
            return gas_queue::should_step_out(situation).then_some(click);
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
