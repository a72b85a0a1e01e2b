//! Prices the plans that a worker can still follow, with all that is known on this frame.

use super::active::ActiveLeg;
use super::leg::Plan;
use super::situation::Situation;
use super::traffic::Traffic;
use crate::planner::assign::idle_frames;
use crate::planner::context::Context;
use crate::planner::estimate::MiningTimes;
use crate::planner::frames::{Frame, MEAN_MINING, TICK_FRAMES};
use crate::planner::model::{Goal, PatchIndex};

/// The frames that a command costs if the model turns out to be wrong.
const WASTED_COMMAND: f32 = 2.0;
/// The same for a move command, after which a worker may be stuck among others.
const WASTED_MOVE: f32 = 15.0;
/// The frames lost if the pick-up comes sooner than a command that has been sent counted on.
const MISTIMED_COMMAND: f32 = 6.0;
/// A plan that costs no more than this many frames above the best may yet become the best.
const CLOSE: f32 = 2.5;
/// At most this many plans are tried among the other workers on one frame.
const MAX_TRAFFIC_CHECKS: usize = 10;
/// One trip says no more than this many frames about its pick-up state. The rest is put down to the
/// search.
const MAX_SURPRISE: f32 = 8.0;

pub struct Choice {
    pub plan: Plan,
    /// The next frame on which this plan or a close rival has a command to send.
    pub next_decision: Option<Frame>,
}

/// The cheapest plan for `leg`, if each command costs `surcharge` frames more than usual. A
/// move command that is yet to be sent must have room in the `traffic`, if that has been foreseen.
pub fn choose(
    leg: &ActiveLeg,
    surcharge: f32,
    traffic: Option<&Traffic>,
    situation: &Situation,
) -> Option<Choice> {
    let Situation { context, estimate, .. } = situation;
    let progress = leg.progress(estimate, &context.timing);
    let reset = estimate.next_reset(&context.timing, leg.start);
    let patch = situation.assignment.patch_of_leg();
    let error_rate = patch.map_or(0.0, |patch| situation.scheduler.travel().error_rate(patch));
    let command_price = context.tuning.command_cost + surcharge + WASTED_COMMAND * error_rate;
    let move_price = context.tuning.move_cost + WASTED_MOVE * error_rate;
    let early_price = leg.pick_up.map_or(0.0, |pick_up| {
        context.tuning.lost_load_cost * pick_up.later + MISTIMED_COMMAND * pick_up.sooner
    });
    // The room for a move was checked only as far as the next command of the plan that began it.
    let has_moved = leg.sent.has_move();
    let is_moving = leg.sent.commands().last().is_some_and(|last| last.is_move());
    let next_at =
        |plan: &Plan| plan.script.commands().get(leg.sent.commands().len()).map(|next| next.at());
    let is_unchecked = |plan: &Plan| {
        let moves_again =
            plan.script.commands().iter().skip(leg.sent.commands().len()).any(|it| it.is_move());
        has_moved
            && leg.plan.is_some_and(|checked| {
                plan.script != checked.script
                    && (moves_again || (is_moving && next_at(plan) > next_at(&checked)))
            })
    };
    let mining = reset.mining_times(context.now());
    let known = situation.cache.leg(leg.from, leg.goal)?;
    // A stale leg may have to wait for the search to play its plans again.
    let is_live =
        |plan: &&Plan| !known.is_stale() || plan.script.has_live_aims(context.scene.field());
    let priced = known.plans().iter().filter(is_live).filter_map(|plan| {
        let rest = progress.rest_of(&plan.script).filter(|_| !is_unchecked(plan))?;
        let done = (leg.start - context.now()) as f32 + plan.expected_done(leg.start, &reset);
        let cost = match leg.goal {
            Goal::Depot => price_home(plan, done, &mining, situation),
            Goal::Patch(patch) => price_out(plan, patch, leg.start, done, &mining, situation),
        };
        let is_unsent = leg.sent.commands().is_empty();
        let risks = f32::from(!has_moved && plan.needs.room) * move_price
            + f32::from(is_unsent && plan.needs.sure_pick_up) * early_price;
        Some((cost + risks + command_price * rest.len() as f32, plan))
    });
    let mut priced: Vec<_> = priced.collect();
    priced.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (traffic, mut checks) = (traffic.filter(|_| !has_moved), 0..MAX_TRAFFIC_CHECKS);
    let is_possible = |(_, plan): &(f32, &Plan)| {
        !plan.needs.room
            || traffic.is_none_or(|traffic| {
                checks.next().is_some() && traffic.has_room(&plan.script, leg, situation)
            })
    };
    let (cost, plan) = priced.iter().copied().find(is_possible)?;
    let rivals = priced.iter().take_while(|(other, _)| *other <= cost + CLOSE);
    let sendings = rivals.filter_map(|(_, plan)| {
        Some(leg.start + next_at(plan)? - context.timing.longest_latency())
    });
    let next_decision = sendings.map(|frame| frame.max(context.now() + 1)).min();
    Some(Choice { plan: *plan, next_decision })
}

/// What a start on a patch at time `start` is worth beyond itself. A reset sets the end of mining,
/// so of two starts a few frames apart, the sooner may gain nothing or a whole tick.
fn reset_effect(start: f32, mining: &MiningTimes, situation: &Situation) -> f32 {
    if situation.assignment.refinery().is_some() {
        return 0.0;
    }
    let (frames, _) = mining.starting((start + 0.5) as Frame);
    situation.context.tuning.reset_foresight * (frames - MEAN_MINING)
}

/// A plan home is as good as the leg out that it leads to.
fn price_home(plan: &Plan, delivery: f32, mining: &MiningTimes, situation: &Situation) -> f32 {
    let Situation { context: Context { tuning, .. }, assignment, .. } = situation;
    let Some(patch) = assignment.next_patch() else { return delivery };
    let ready = delivery + situation.cost_out(plan.to, patch, tuning.unsearched_cost);
    idle_frames(ready - assignment.next_free(), tuning.forecast_error)
        + reset_effect(ready.max(assignment.next_free()), mining, situation)
        + tuning.home_haste * ready
}

/// A plan out is as good as the start that it gives, the risk of straying, and the next trip.
fn price_out(
    plan: &Plan,
    patch: PatchIndex,
    start: Frame,
    ready: f32,
    mining: &MiningTimes,
    situation: &Situation,
) -> f32 {
    let (tuning, free) = (&situation.context.tuning, situation.assignment.turn().free);
    let check = start + plan.check;
    let holds =
        ((free - (check - situation.context.now()) as f32) / TICK_FRAMES as f32).max(0.0) + 0.5;
    ready.max(free)
        + reset_effect(ready.max(free), mining, situation)
        + tuning.out_haste * ready
        + situation.chance_of_straying(patch, check)
            * (tuning.timed_hand_over + tuning.command_cost * holds)
        + next_trip_penalty(plan, patch, situation)
}

/// The frames by which a plan out lengthens the next trip. From some pixels the game finds much
/// better paths than from their neighbours, so this looks the trip up if it has been searched.
fn next_trip_penalty(out: &Plan, patch: PatchIndex, situation: &Situation) -> f32 {
    let tuning = &situation.context.tuning;
    let Some(home) = situation.cache.leg(out.to, Goal::Depot) else { return out.penalty };
    let trip = |plan: &Plan| {
        plan.cost(Goal::Depot, tuning.command_cost)
            + situation.cost_out(plan.to, patch, tuning.unsearched_cost)
    };
    let best = home.round_trip(situation.context.now(), || {
        home.plans().iter().map(trip).fold(f32::MAX, f32::min)
    });
    (best + tuning.usual_trip_loss - situation.scheduler.travel().between(patch, patch))
        .clamp(out.penalty - MAX_SURPRISE, out.penalty + MAX_SURPRISE)
}
