//! Prices the plans that a worker can still follow, with all that is known on this frame.

use super::active::ActiveLeg;
use super::leg::Plan;
use super::situation::Situation;
use crate::planner::assign::idle_frames;
use crate::planner::context::Context;
use crate::planner::frames::{Frame, TICK_FRAMES};
use crate::planner::model::{Goal, PatchIndex};

/// The frames that a command costs if the model turns out to be wrong.
const WASTED_COMMAND: f32 = 2.0;
/// One trip says no more than this many frames about its pick-up state. The rest is put down to the
/// search.
const MAX_SURPRISE: f32 = 8.0;

/// The cheapest plan for `leg`, if each command costs `surcharge` frames more than usual.
pub fn choose(leg: &ActiveLeg, surcharge: f32, situation: &Situation) -> Option<Plan> {
    let Situation { context, estimate, .. } = situation;
    let progress = leg.progress(estimate, &context.timing);
    let reset = estimate.next_reset(&context.timing, leg.start);
    let patch = situation.assignment.patch_of_leg();
    let risk =
        WASTED_COMMAND * patch.map_or(0.0, |patch| situation.scheduler.travel().error_rate(patch));
    let command_price = context.tuning.command_cost + surcharge + risk;
    let priced = situation.cache.leg(leg.from, leg.goal)?.plans().iter().filter_map(|plan| {
        let rest = progress.rest_of(&plan.script)?;
        let done = (leg.start - context.now()) as f32 + plan.expected_done(leg.start, &reset);
        let cost = match leg.goal {
            Goal::Depot => price_home(plan, done, situation),
            Goal::Patch(patch) => price_out(plan, patch, leg.start, done, situation),
        };
        Some((cost + command_price * rest.len() as f32, plan))
    });
    priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plan)| *plan)
}

/// A plan home is as good as the leg out that it leads to.
fn price_home(plan: &Plan, delivery: f32, situation: &Situation) -> f32 {
    let Situation { context: Context { tuning, .. }, assignment, .. } = situation;
    let Some(patch) = assignment.next_patch() else { return delivery };
    let ready = delivery + situation.cost_out(plan.to, patch, tuning.unsearched_cost);
    idle_frames(ready - assignment.next_free()) + tuning.home_haste * ready
}

/// A plan out is as good as the start that it gives, the risk of straying, and the next trip.
fn price_out(
    plan: &Plan,
    patch: PatchIndex,
    start: Frame,
    ready: f32,
    situation: &Situation,
) -> f32 {
    let (tuning, free) = (&situation.context.tuning, situation.assignment.turn().free);
    let check = start + plan.check;
    let holds =
        ((free - (check - situation.context.now()) as f32) / TICK_FRAMES as f32).max(0.0) + 0.5;
    ready.max(free)
        + tuning.out_haste * ready
        + situation.chance_of_straying(patch, check)
            * (tuning.timed_hand_over + tuning.command_cost * holds)
        + next_trip_penalty(plan, patch, situation)
}

/// The frames by which a plan out lengthens the next trip. From some pixels the game finds much
/// better paths than from their neighbours, so this looks the trip up if it has been searched.
fn next_trip_penalty(out: &Plan, patch: PatchIndex, situation: &Situation) -> f32 {
    let tuning = &situation.context.tuning;
    let Some(home) = situation.cache.leg(out.to, Goal::Depot) else { return out.detour_home };
    let trip = |plan: &Plan| {
        plan.cost(Goal::Depot, tuning.command_cost)
            + situation.cost_out(plan.to, patch, tuning.unsearched_cost)
    };
    let best = home.plans().iter().map(trip).fold(f32::MAX, f32::min);
    (best + tuning.usual_trip_loss - situation.scheduler.travel().between(patch, patch))
        .clamp(out.detour_home - MAX_SURPRISE, out.detour_home + MAX_SURPRISE)
}
