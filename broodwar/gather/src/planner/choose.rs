//! Prices the ways that a worker can still follow, with all that is known on this frame.

use tempi_sim::worker_box;

use super::assign::lateness;
use super::hand::{Course, Hand};
use super::library::{Goal, SpotId, Way};
use super::resets::{Outlook, TICK_FRAMES, first_of};
use super::scene::PatchIndex;
use super::{Frame, Planner, travel};

/// The frames that a command must save to be worth sending.
pub(super) fn command_cost() -> f32 {
    0.4_f32
}

impl Way {
    /// The mean frame on which it is done, if it starts on frame `start`; from `start`.
    pub(super) fn expected(&self, start: Frame, outlook: &Outlook) -> f32 {
        let tick = first_of(self.check, self.arrival);
        let since = start + self.script.end().unwrap_or(0) + 1;
        let cases = outlook.ticks(since, start + self.check, start + self.arrival);
        let delay: f32 = cases
            .map(|(chance, ticks)| {
                chance * (ticks.first(start + self.arrival) - start - tick) as f32
            })
            .sum();
        self.done as f32 + delay
    }
}

impl Planner {
    /// The cheapest way that worker `index` can still follow.
    pub(super) fn choose(&self, index: usize, course: &Course) -> Option<Way> {
        let hand = &self.hands[index];
        let latency = self.latency.frames();
        let progress = hand.progress(course, self.now, latency);
        let outlook = self.resets.outlook(&hand.timer, course.start);
        let priced = self.library.leg(course.from, course.goal)?.ways.iter().filter_map(|way| {
            let rest = progress.rest_of(&way.script)?;
            let done = (course.start - self.now) as f32 + way.expected(course.start, &outlook);
            let cost = match course.goal {
                Goal::Depot => self.price_home(hand, way, done),
                Goal::Patch(patch) => self.price_out(index, patch, way, course.start, done),
            };
            Some((cost + command_cost() * rest.len() as f32, way))
        });
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| *way)
    }

    /// A way home is as good as the way out that it leads to.
    fn price_home(&self, hand: &Hand, way: &Way, delivery: f32) -> f32 {
        let Some(patch) = hand.next_patch else { return delivery };
        let ready = delivery + self.way_out(way.to, patch, 2.0_f32);
        lateness(ready - hand.next_turn) + 0.1_f32 * ready
    }

    fn price_out(
        &self,
        index: usize,
        patch: PatchIndex,
        way: &Way,
        start: Frame,
        ready: f32,
    ) -> f32 {
        let turn = self.hands[index].turn;
        let check = start + way.check - self.now;
        let strays = self.forecast.taken(index, &self.hands, patch, check)
            * self.forecast.elsewhere_free(check);
        let holds = ((turn - check as f32) / TICK_FRAMES as f32).max(0.0) + 0.5;
        ready.max(turn)
            + 0.05_f32 * ready
            + strays * (1.5_f32 + command_cost() * holds)
            + self.aftermath(way.to)
    }

    /// The frames from a delivery spot to the start of mining, and what the spot reached costs
    /// after that. A leg that is little explored is taken to be `doubt` frames worse than guessed.
    pub(super) fn way_out(&self, from: SpotId, patch: PatchIndex, doubt: f32) -> f32 {
        let guess = || {
            travel::straight_to(&self.scene, self.library.spot(from).worker.position(), patch)
                + doubt
        };
        let Some(leg) = self.library.leg(from, Goal::Patch(patch)) else { return guess() };
        let usual = self.nearest_way_back(patch);
        let known = leg
            .ways
            .iter()
            .take(6)
            .map(|way| way.done as f32 + self.aftermath(way.to) - usual)
            .fold(f32::MAX, f32::min);
        if leg.effort < 3 { known.min(guess() + leg.effort as f32) } else { known }
    }

    fn nearest_way_back(&self, patch: PatchIndex) -> f32 {
        0.2_f32 * (self.scene.patches[patch].bounds.gap(self.scene.depot) - 23) as f32
    }

    /// What it costs the next trip to mine from a spot.
    fn aftermath(&self, spot: SpotId) -> f32 {
        let spot = self.library.spot(spot);
        0.2_f32 * worker_box(spot.worker.position()).gap(self.scene.depot) as f32 - spot.merit
    }
}
