//! Times a worker's last tick before a patch that is still taken.
//!
//! On a tick near its patch, a worker that finds it taken leaves for any free one; if there is
//! none it queues, which gives the quickest hand-over. A right-click puts that tick off to 10
//! frames after it lands. So the worker is held until its patch is free, or all others are taken.

use tempi_sim::{Command, NEAR_PATCH, Order, worker_box};

use super::choose::command_cost;
use super::explore::{Ending, MAX_LEG, Walker};
use super::library::Goal;
use super::resets::{Outlook, TICK_FRAMES, Ticks};
use super::scene::PatchIndex;
use super::script::SPACING;
use super::{Frame, Planner};

/// Frames from a right-click landing to the first tick that checks the patch.
const CLICK_TO_CHECK: Frame = TICK_FRAMES + 1;
/// Clicks are planned this many frames ahead.
const LOOK_AHEAD: usize = 30;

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
        let start = ready.max(hands[self.index].turn + 0.5);
        let strays = forecast.taken(self.index, hands, self.patch, check - now)
            * forecast.elsewhere_free(check - now);
        // One that strays must be called back, and may have gone some way by then.
        let recalled =
            (check - now + self.planner.latency.frames() + CLICK_TO_CHECK) as f32 + 6.0_f32;
        start + strays * ((recalled - start).max(0.0) + 2.0_f32)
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
            let again = costs
                .iter()
                .take(delay + TICK_FRAMES as usize + 1)
                .skip(delay + SPACING as usize)
                .copied()
                .fold(f32::MAX, f32::min);
            let is_at_horizon = delay + TICK_FRAMES as usize >= LOOK_AHEAD && wait > 0.0;
            let for_ever = if is_at_horizon {
                turn + 2.0 + command_cost() * wait / TICK_FRAMES as f32
            } else {
                f32::MAX
            };
            costs[delay] = command_cost() + last.min(again).min(for_ever);
        }
        costs
    }
}

impl Planner {
    /// Whether worker `index` should be sent a right-click on its patch on this very frame.
    pub(super) fn should_hold(&self, index: usize, patch: PatchIndex) -> bool {
        let (hand, now, latency) = (&self.hands[index], self.now, self.latency.frames());
        let landing = now + latency;
        let gap = worker_box(hand.seen.position).gap(self.scene.patches[patch].bounds);
        if hand.turn <= latency as f32
            || gap > NEAR_PATCH + 5 * (latency + TICK_FRAMES)
            || hand.earliest_landing(now, latency) > landing
        {
            return false;
        }
        let Some(likeliest) = hand.belief.likeliest(&self.resets, &hand.timer) else {
            return false;
        };
        let mut worker = likeliest.clone();
        self.play_ahead(hand, &mut worker, landing);
        if worker.is_committed() || !matches!(worker.order(), Order::MoveToMinerals) {
            return false;
        }
        let walker = Walker::new(&self.scene, Goal::Patch(patch));
        let finish = |worker| walker.finish(worker, landing, landing + MAX_LEG, &mut 0);
        let Some(Ending { near, arrival, .. }) = finish(worker.clone()) else { return false };
        let near = if gap <= NEAR_PATCH { now + 1 } else { near };
        let approach = Approach {
            planner: self,
            index,
            patch,
            outlook: self.resets.outlook(&hand.timer, now),
            near,
            arrival,
        };

        // Every way in which its ticks may fall if it is left alone.
        let last_click = hand.mail.on_the_way(now).last().map(|(due, _)| due);
        let mut cases = Vec::new();
        for (weight, guess) in hand.belief.weighed(&self.resets, &hand.timer) {
            let last_click =
                last_click.or((guess.order() == Order::ResetHarvestCollision).then_some(now));
            let (since, tick) = last_click
                .map_or((now, now + 1 + Frame::from(guess.order_timer())), |click| {
                    (click + 1, click + CLICK_TO_CHECK)
                });
            for (chance, ticks) in approach.outlook.ticks(since, tick, arrival) {
                let check = if guess.is_committed() && last_click.is_none() {
                    now
                } else {
                    ticks.first(near.max(since + 1))
                };
                cases.push((weight * chance, check, approach.cost_of(ticks, since + 1)));
            }
        }
        let unheld: f32 = cases.iter().map(|&(chance, _, cost)| chance * cost).sum();
        if unheld <= hand.turn + 0.5 + command_cost() {
            return false;
        }
        // A click that comes after the check may pull the worker out of its queue or off its patch.
        let cost_of_click = |click: Frame, held: f32| -> f32 {
            cases
                .iter()
                .map(|&(chance, check, cost)| {
                    chance * if check <= click { held.max(cost) + 3.0_f32 } else { held }
                })
                .sum()
        };
        let held = approach.costs_after_clicks(landing);
        let later = (1..LOOK_AHEAD)
            .map(|delay| cost_of_click(landing + delay as Frame, held[delay]))
            .fold(unheld, f32::min);
        if cost_of_click(landing, held[0]) >= later {
            return false;
        }
        // The click may also change the path.
        worker.obey(&self.scene.field, Command::RightClick(self.scene.patches[patch].solid));
        let Some(Ending { near, arrival: new_arrival, .. }) = finish(worker) else { return false };
        new_arrival <= arrival.max(landing + 2)
            || cost_of_click(
                landing,
                Approach { near, arrival: new_arrival, ..approach }.costs_after_clicks(landing)[0],
            ) < later
    }
}
