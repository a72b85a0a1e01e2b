//! Times a worker's last tick before a patch that is still taken.
//!
//! On a tick near its patch, a worker that finds it taken leaves for any free one; if there is
//! none it queues, which gives the quickest hand-over. A right-click puts that tick off to 10
//! frames after it lands. So the worker is held until its patch is free, or all others are taken.

use tempi_sim::{Command, NEAR_PATCH, Order, Worker, worker_box};

use super::allowance::COMMAND_COST;
use super::explore::{MAX_LEG, PIXELS_A_FRAME, Walker};
use super::library::Goal;
use super::resets::{Outlook, TICK_FRAMES, Ticks};
use super::scene::PatchIndex;
use super::script::SPACING;
use super::{Frame, Planner};

/// Frames from a right-click landing to the first tick that checks the patch.
pub(super) const CLICK_TO_CHECK: Frame = TICK_FRAMES + 1;
/// The mean frames from a release to the start of a worker that queued.
const HAND_OVER: f32 = 0.5;
/// Clicks are planned this many frames ahead.
const LOOK_AHEAD: usize = 30;
/// For a worker that strays: the frames that it takes to walk back, and what the upset costs.
const WAY_BACK_FROM_STRAYING: f32 = 6.0;
const STRAYING: f32 = 2.0;
/// A click that lands after the check may pull the worker out of its queue or off its patch.
const LATE_CLICK: f32 = 3.0;

/// One worker's approach to its patch. Costs are the frame on which it starts to mine, from now.
struct Approach<'a> {
    planner: &'a Planner,
    index: usize,
    patch: PatchIndex,
    outlook: Outlook,
    near: Frame,
    arrival: Frame,
}

impl Approach<'_> {
    fn cost_of(&self, ticks: Ticks, from: Frame) -> f32 {
        let Planner { now, forecast, hands, .. } = self.planner;
        let check = ticks.first(self.near.max(from));
        let ready = (ticks.first(self.arrival.max(check)) + 2 - now) as f32;
        let start = ready.max(hands[self.index].turn + HAND_OVER);
        let strays = forecast.taken(self.index, hands, self.patch, check - now)
            * forecast.elsewhere_free(check - now);
        // One that strays must be called back, and may have gone some way by then.
        let recalled = (check - now + self.planner.latency.frames() + CLICK_TO_CHECK) as f32
            + WAY_BACK_FROM_STRAYING;
        start + strays * ((recalled - start).max(0.0) + STRAYING)
    }

    /// The cost after a click that lands on `landing`, for each frame from then on: with the best
    /// further clicks.
    fn costs_after_clicks(&self, landing: Frame) -> [f32; LOOK_AHEAD] {
        let (now, turn) = (self.planner.now, self.planner.hands[self.index].turn);
        let mut costs = [f32::MAX; LOOK_AHEAD];
        for delay in (0..LOOK_AHEAD).rev() {
            let click = landing + delay as Frame;
            let wait = turn - (click + CLICK_TO_CHECK - now) as f32;
            let cases =
                self.outlook.ticks(click + 1, click + CLICK_TO_CHECK, self.arrival.max(click + 2));
            let last: f32 =
                cases.map(|(chance, ticks)| chance * self.cost_of(ticks, click + 2)).sum();
            let again = (SPACING..=TICK_FRAMES)
                .filter(|&later| later != self.planner.latency.frames())
                .filter_map(|later| costs.get(delay + later as usize).copied())
                .fold(f32::MAX, f32::min);
            let is_at_horizon = delay + TICK_FRAMES as usize >= LOOK_AHEAD && wait > 0.0;
            let for_ever = if is_at_horizon {
                turn + 2.0 + COMMAND_COST * wait / TICK_FRAMES as f32
            } else {
                f32::MAX
            };
            costs[delay] = COMMAND_COST + last.min(again).min(for_ever);
        }
        costs
    }
}

/// One way in which a worker's ticks may fall if it is left alone.
struct Case {
    chance: f32,
    check: Frame,
    cost: f32,
}

impl Approach<'_> {
    fn cases(&self) -> Vec<Case> {
        let Planner { now, resets, .. } = self.planner;
        let (now, hand) = (*now, &self.planner.hands[self.index]);
        let mut cases = Vec::new();
        let mut add = |weight: f32, since: Frame, tick: Frame, is_committed: bool| {
            for (chance, ticks) in self.outlook.ticks(since, tick, self.arrival) {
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
        let memory = if hand.belief.is_lost() { 3 * TICK_FRAMES } else { 0 };
        if let Some(click) = hand.mail.last_due().filter(|&due| due >= now - memory) {
            add(1.0, click + 1, click + CLICK_TO_CHECK, false);
        } else if hand.belief.is_lost() {
            (1..=TICK_FRAMES)
                .for_each(|delay| add(1.0 / TICK_FRAMES as f32, now, now + delay, false));
        } else {
            for (weight, guess) in hand.belief.weighed(resets, &hand.timer) {
                add(weight, now, now + 1 + Frame::from(guess.order_timer()), guess.is_committed());
            }
        }
        cases
    }
}

impl Planner {
    /// Whether worker `index` should be sent a right-click on its patch on this very frame.
    pub(super) fn should_hold(&self, index: usize, patch: PatchIndex) -> bool {
        let (hand, now, latency) = (&self.hands[index], self.now, self.latency.frames());
        let landing = now + latency;
        let gap = worker_box(hand.seen.position).gap(self.scene.patches[patch].bounds);
        let is_about_to_check = gap <= NEAR_PATCH + PIXELS_A_FRAME * (latency + TICK_FRAMES);
        if hand.turn <= latency as f32
            || !is_about_to_check
            || hand.earliest_landing(now, latency) > landing
        {
            return false;
        }
        let mut worker = hand.belief.likeliest(&self.resets, &hand.timer).cloned();
        if let Some(worker) = &mut worker {
            self.play_ahead(hand, worker, landing);
            if worker.is_committed() || worker.order() != Order::MoveToMinerals {
                return false;
            }
        }
        let approach = |worker: Option<Worker>| {
            let (near, arrival) = match worker {
                Some(worker) => {
                    let ending = Walker::new(&self.scene, Goal::Patch(patch)).finish(
                        worker,
                        landing,
                        landing + MAX_LEG,
                        &mut 0,
                    )?;
                    (if gap <= NEAR_PATCH { now } else { ending.near }, ending.arrival)
                }
                None => {
                    (now + (gap - NEAR_PATCH).max(0) / PIXELS_A_FRAME, now + braking_frames(gap))
                }
            };
            Some(Approach {
                planner: self,
                index,
                patch,
                outlook: self.resets.outlook(&hand.timer, now),
                near,
                arrival,
            })
        };
        let Some(unchanged) = approach(worker.clone()) else { return false };
        let cases = unchanged.cases();
        let unheld: f32 = cases.iter().map(|case| case.chance * case.cost).sum();
        if unheld <= hand.turn + HAND_OVER + COMMAND_COST {
            return false;
        }
        let cost_of_click = |click: Frame, held: f32| -> f32 {
            cases
                .iter()
                .map(|case| {
                    case.chance
                        * if case.check <= click { held.max(case.cost) + LATE_CLICK } else { held }
                })
                .sum()
        };
        let held = unchanged.costs_after_clicks(landing);
        let otherwise = (1..LOOK_AHEAD)
            .filter(|&delay| hand.mail.last_due() != Some(now + delay as Frame))
            .map(|delay| cost_of_click(landing + delay as Frame, held[delay]))
            .fold(unheld, f32::min);
        if cost_of_click(landing, held[0]) >= otherwise {
            return false;
        }
        // The click may also change the path.
        worker.iter_mut().for_each(|worker| {
            worker.obey(&self.scene.field, Command::RightClick(self.scene.patches[patch].solid))
        });
        approach(worker).is_some_and(|changed| {
            changed.arrival <= unchanged.arrival.max(landing + 2)
                || cost_of_click(landing, changed.costs_after_clicks(landing)[0]) < otherwise
        })
    }
}

/// The frames that a worker takes over its last `gap` pixels, braking by a quarter pixel a frame.
fn braking_frames(gap: i32) -> Frame {
    (6 * gap).isqrt()
}
