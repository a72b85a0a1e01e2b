//! Times a worker's last tick before a patch that is still taken.
//!
//! On a tick near its patch, a worker that finds it taken leaves for any free one; if there is
//! none it queues, which gives the quickest hand-over. A right-click puts that tick off to 10
//! frames after it lands. So the worker is held until its patch is free, or all others are taken.

use tempi_sim::{Command, NEAR_PATCH, Order, Worker, worker_box};

use super::situation::Situation;
use crate::planner::estimate::{NextReset, Ticks};
use crate::planner::frames::{
    COMMAND_SPACING, COMMAND_TO_TICK, Frame, MAX_LEG, PIXELS_A_FRAME, TICK_FRAMES,
};
use crate::planner::model::{Goal, PatchIndex, Rollout};

/// The mean frames from a release to the start of a worker that queued.
const HAND_OVER: f32 = 0.5;
/// Clicks are planned this many frames ahead.
const LOOK_AHEAD: usize = 30;
/// The frames that a worker takes to walk back after it has strayed.
const WAY_BACK_FROM_STRAYING: f32 = 6.0;
/// A click that lands after the check may pull the worker out of its queue or off its patch.
const LATE_CLICK: f32 = 3.0;

/// Whether the worker should be sent a right-click on its patch on this very frame.
pub fn should_hold(patch: PatchIndex, situation: &Situation) -> bool {
    let Situation { context, estimate, .. } = situation;
    let (scene, timing, free) = (&context.scene, &context.timing, situation.assignment.turn().free);
    let (now, latency, turn) = (timing.now(), timing.latency(), timing.turn_size());
    let landing = now + latency;
    let gap = worker_box(estimate.seen().position).gap(scene.patch(patch).bounds);
    let is_about_to_check = gap <= NEAR_PATCH + PIXELS_A_FRAME * (latency + TICK_FRAMES);
    if scene.patch(patch).is_refinery
        || free <= latency as f32
        || !is_about_to_check
        || estimate.earliest_landing(COMMAND_SPACING, timing) > landing
    {
        return false;
    }
    let mut worker = estimate.likeliest(timing).cloned();
    if let Some(worker) = &mut worker {
        estimate.predict(worker, landing, scene.field(), timing);
        if worker.is_committed() || worker.order() != Order::MoveToMinerals {
            return false;
        }
    }
    let Some(unchanged) = Arrival::new(worker.clone(), patch, gap, situation) else { return false };
    let cases = unchanged.cases();
    let unheld: f32 = cases.iter().map(|case| case.chance * case.cost).sum();
    if unheld <= free + HAND_OVER + context.tuning.command_cost {
        return false;
    }
    let cost_of_click = |click: Frame, held: f32| -> f32 {
        let cost =
            |case: &Case| if case.check <= click { held.max(case.cost) + LATE_CLICK } else { held };
        cases.iter().map(|case| case.chance * cost(case)).sum()
    };
    let held = unchanged.costs_after_clicks(landing);
    let otherwise = (1..LOOK_AHEAD)
        .filter(|&delay| {
            delay as Frame % turn == 0
                && (turn > 1 || estimate.last_landing() != Some(now + delay as Frame))
        })
        .map(|delay| cost_of_click(landing + delay as Frame, held[delay]))
        .fold(unheld, f32::min);
    if cost_of_click(landing, held[0]) >= otherwise {
        return false;
    }
    // The click may also change the path.
    if let Some(worker) = &mut worker {
        worker.obey(scene.field(), Command::RightClick(scene.patch(patch).solid));
    }
    Arrival::new(worker, patch, gap, situation).is_some_and(|changed| {
        changed.frame <= unchanged.frame.max(landing + 2)
            || cost_of_click(landing, changed.costs_after_clicks(landing)[0]) < otherwise
    })
}

/// How a worker comes to its patch. Costs are the frame on which it starts to mine, from now.
struct Arrival<'a> {
    situation: &'a Situation<'a>,
    patch: PatchIndex,
    reset: NextReset,
    /// The frames on which it is near enough to check the patch, and on which it touches it.
    near: Frame,
    frame: Frame,
}

/// One way in which a worker's ticks may fall if it is left alone.
struct Case {
    chance: f32,
    check: Frame,
    cost: f32,
}

impl<'a> Arrival<'a> {
    /// For a worker that is now `gap` pixels off. Unless the model has lost it, `worker` is its state
    /// on the frame on which a click would land.
    fn new(
        worker: Option<Worker>,
        patch: PatchIndex,
        gap: i32,
        situation: &'a Situation,
    ) -> Option<Self> {
        let (scene, timing) = (&situation.context.scene, &situation.context.timing);
        let (now, landing) = (timing.now(), timing.now() + timing.latency());
        let (near, frame) = match worker {
            Some(worker) => {
                let rollout = Rollout::new(scene, Goal::Patch(patch));
                let end = rollout.finish(worker, landing, landing + MAX_LEG, &mut 0)?;
                (if gap <= NEAR_PATCH { now } else { end.near }, end.arrival)
            }
            None => (now + (gap - NEAR_PATCH).max(0) / PIXELS_A_FRAME, now + braking_frames(gap)),
        };
        Some(Self {
            situation,
            patch,
            reset: situation.estimate.next_reset(timing, now),
            near,
            frame,
        })
    }

    fn cost_of(&self, ticks: Ticks, from: Frame) -> f32 {
        let Situation { context, assignment, .. } = self.situation;
        let now = context.now();
        let check = ticks.first(self.near.max(from));
        let ready = (ticks.first(self.frame.max(check)) + 2 - now) as f32;
        let start = ready.max(assignment.turn().free + HAND_OVER);
        // One that strays must be called back, and may have gone some way by then.
        let recalled = (check - now + context.timing.latency() + COMMAND_TO_TICK) as f32
            + WAY_BACK_FROM_STRAYING;
        let straying = (recalled - start).max(0.0) + context.tuning.straying_cost;
        start + self.situation.chance_of_straying(self.patch, check) * straying
    }

    /// The cost after a click that lands on `landing`, and on each frame from then on, with the best
    /// further clicks.
    fn costs_after_clicks(&self, landing: Frame) -> [f32; LOOK_AHEAD] {
        let Situation { context, assignment, .. } = self.situation;
        let (free, command_cost) = (assignment.turn().free, context.tuning.command_cost);
        let turn = context.timing.turn_size();
        let mut costs = [f32::MAX; LOOK_AHEAD];
        for delay in (0..LOOK_AHEAD).rev() {
            let click = landing + delay as Frame;
            let wait = free - (click + COMMAND_TO_TICK - context.now()) as f32;
            let cases =
                self.reset.ticks(click + 1, click + COMMAND_TO_TICK, self.frame.max(click + 2));
            let last: f32 =
                cases.map(|(chance, ticks)| chance * self.cost_of(ticks, click + 2)).sum();
            let again = (COMMAND_SPACING..=TICK_FRAMES)
                .filter(|&later| {
                    later % turn == 0 && (turn > 1 || later != context.timing.latency())
                })
                .filter_map(|later| costs.get(delay + later as usize).copied())
                .fold(f32::MAX, f32::min);
            let is_at_horizon = delay + TICK_FRAMES as usize >= LOOK_AHEAD && wait > 0.0;
            let beyond = if is_at_horizon {
                free + 2.0 + command_cost * wait / TICK_FRAMES as f32
            } else {
                f32::MAX
            };
            costs[delay] = command_cost + last.min(again).min(beyond);
        }
        costs
    }

    fn cases(&self) -> Vec<Case> {
        let Situation { context, estimate, .. } = self.situation;
        let (now, mut cases) = (context.now(), Vec::new());
        let mut add = |weight: f32, since: Frame, tick: Frame, is_committed: bool| {
            for (chance, ticks) in self.reset.ticks(since, tick, self.frame) {
                let from = since.max(now) + 1;
                let check = if is_committed { now } else { ticks.first(self.near.max(from)) };
                cases.push(Case {
                    chance: weight * chance,
                    check,
                    cost: self.cost_of(ticks, from),
                });
            }
        };
        // A click sets the ticks, whatever they were. For a lost worker nothing else tells them.
        let memory = if estimate.is_lost() { 3 * TICK_FRAMES } else { 0 };
        if let Some(click) = estimate.last_landing().filter(|&due| due >= now - memory) {
            add(1.0, click + 1, click + COMMAND_TO_TICK, false);
        } else if estimate.is_lost() {
            (1..=TICK_FRAMES)
                .for_each(|delay| add(1.0 / TICK_FRAMES as f32, now, now + delay, false));
        } else {
            for (weight, worker) in estimate.hypotheses(&context.timing) {
                add(
                    weight,
                    now,
                    now + 1 + Frame::from(worker.order_timer()),
                    worker.is_committed(),
                );
            }
        }
        cases
    }
}

/// The frames that a worker takes over its last `gap` pixels, braking by a quarter pixel a frame.
fn braking_frames(gap: i32) -> Frame {
    (6 * gap).isqrt()
}
