//! Plays a worker ahead to the state in which its next leg will begin.

use tempi_sim::{NEAR_PATCH, Order, worker_box};

use super::active::ActiveLeg;
use super::cache::PlanCache;
use super::leg::StateId;
use crate::planner::context::Context;
use crate::planner::estimate::WorkerEstimate;
use crate::planner::frames::{COMMAND_SPACING, Frame, MAX_LEG};
use crate::planner::model::{Goal, PatchIndex};

/// A worker that is this unlikely to pick up or deliver when expected is counted on to.
pub const SAFE_RISK: f32 = 0.03;

/// A leg from where the worker will be when a command can next land.
pub fn leg_from_midway(
    estimate: &WorkerEstimate,
    patch: Option<PatchIndex>,
    cache: &mut PlanCache,
    context: &Context,
) -> Option<ActiveLeg> {
    let Context { scene, timing, .. } = context;
    let mut worker = estimate.likeliest(timing)?.clone();
    let start = estimate.earliest_landing(COMMAND_SPACING, timing) + 1;
    let has_delivered = estimate.predict(&mut worker, start, scene.field(), timing) < start;
    let (goal, bounds) = match (worker.order(), patch) {
        (Order::ReturnMinerals | Order::ReturnGas, _) => (Goal::Depot, scene.depot()),
        (Order::MoveToMinerals | Order::MoveToGas, Some(patch))
            if worker.target() == Some(scene.patch(patch).solid) && !worker.has_cargo() =>
        {
            (Goal::Patch(patch), scene.patch(patch).bounds)
        }
        _ => return None,
    };
    // Too near, and there is nothing to gain; too far, and the leg is no part of a trip.
    let is_in_range =
        (NEAR_PATCH + 1..3 * MAX_LEG).contains(&worker_box(worker.position()).gap(bounds));
    (!has_delivered && timing.is_latency_confirmed() && is_in_range)
        .then(|| ActiveLeg::new(cache.midway(worker, timing.frames_to_landing(start)), goal, start))
}

/// The state and frame in which a carrier delivers if it gets no more commands.
pub fn predict_delivery(
    estimate: &WorkerEstimate,
    cache: &mut PlanCache,
    context: &Context,
) -> Option<(StateId, Frame)> {
    let (field, timing) = (context.scene.field(), &context.timing);
    let mut worker = estimate.likeliest(timing)?.clone();
    let frame = estimate.predict(&mut worker, timing.now() + MAX_LEG, field, timing);
    (!worker.has_cargo())
        .then(|| (cache.delivery(field, &worker, timing.frames_to_landing(frame)), frame))
}

/// Whether a delivery on `frame` is all but certain, and only a latency away.
pub fn is_about_to_deliver(estimate: &WorkerEstimate, frame: Frame, context: &Context) -> bool {
    let (field, timing) = (context.scene.field(), &context.timing);
    let others = (estimate.hypotheses(timing)).filter(|&(_, worker)| {
        estimate.predict(&mut worker.clone(), frame + 1, field, timing) != frame
    });
    frame <= timing.now() + timing.latency()
        && !timing.may_reset_by(frame + 1)
        && others.map(|(chance, _)| chance).sum::<f32>() < SAFE_RISK
}
