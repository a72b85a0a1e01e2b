//! Prices the ways that a worker can still follow, with all that is known on this frame.

use super::allowance::COMMAND_COST;
use super::forecast::lateness;
use super::hand::{Course, Hand};
use super::library::{Goal, SpotId, Way};
use super::resets::{Outlook, TICK_FRAMES, first_of};
use super::scene::PatchIndex;
use super::{Frame, Planner, travel};

/// A way out that is not explored yet is taken to be this many frames worse than guessed.
pub(super) const UNEXPLORED: f32 = 2.0;
/// What a frame is worth to a worker that would only wait: a margin against surprises.
const HOME_HASTE: f32 = 0.2;
const OUT_HASTE: f32 = 0.05;
/// The frames by which a timed hand-over is slower than a queue.
const TIMED_HAND_OVER: f32 = 1.5;
/// The frames that a command costs if the model turns out to be wrong.
const WASTED_COMMAND: f32 = 2.0;
/// The frames by which a usual trip exceeds one that is priced in the library, which has no resets.
const USUAL_LOSS: f32 = 1.5;
/// One trip says no more than this many frames about its spot; the rest is put down to the search.
const MAX_SURPRISE: f32 = 8.0;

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
        let patch = hand.patch.or(hand.trip.map(|trip| trip.from));
        let risk = WASTED_COMMAND * patch.map_or(0.0, |patch| self.travel.doubt(patch));
        let priced = self.library.leg(course.from, course.goal)?.ways.iter().filter_map(|way| {
            let rest = progress.rest_of(&way.script)?;
            let done = (course.start - self.now) as f32 + way.expected(course.start, &outlook);
            let cost = match course.goal {
                Goal::Depot => self.price_home(hand, way, done),
                Goal::Patch(patch) => self.price_out(index, patch, way, course.start, done),
            };
            Some((cost + (self.allowance.price(self.hands.len()) + risk) * rest.len() as f32, way))
        });
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| *way)
    }

    /// A way home is as good as the way out that it leads to.
    fn price_home(&self, hand: &Hand, way: &Way, delivery: f32) -> f32 {
        let Some(patch) = hand.next_patch else { return delivery };
        let ready = delivery + self.way_out(way.to, patch, UNEXPLORED);
        lateness(ready - hand.next_turn) + HOME_HASTE * ready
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
            + OUT_HASTE * ready
            + strays * (TIMED_HAND_OVER + COMMAND_COST * holds)
            + self.aftermath(way, patch)
    }

    /// The frames by which a way out lengthens the next trip. From some pixels the game finds much
    /// better paths than from their neighbours, so this looks the trip up if it has been explored.
    fn aftermath(&self, out: &Way, patch: PatchIndex) -> f32 {
        let Some(home) = self.library.leg(out.to, Goal::Depot) else { return out.aftermath };
        let trip = |way: &Way| way.cost(Goal::Depot) + self.way_out(way.to, patch, UNEXPLORED);
        let best = home.ways.iter().map(trip).fold(f32::MAX, f32::min);
        (best + USUAL_LOSS - self.travel.between(patch, patch))
            .clamp(out.aftermath - MAX_SURPRISE, out.aftermath + MAX_SURPRISE)
    }

    /// The frames from a delivery spot to the start of mining, and what the spot reached costs
    /// after that. A leg that is little explored is taken to be `doubt` frames worse than guessed.
    pub(super) fn way_out(&self, from: SpotId, patch: PatchIndex, doubt: f32) -> f32 {
        let guess = || {
            travel::straight_to(&self.scene, self.library.spot(from).worker.position(), patch)
                + doubt
        };
        let Some(leg) = self.library.leg(from, Goal::Patch(patch)) else { return guess() };
        if leg.effort < 3 { leg.cost.min(guess() + leg.effort as f32) } else { leg.cost }
    }
}
