//! Spends the budget: each worker wishes for one piece of exploring, and the most pressing wish is
//! granted first. Once every leg in use is well explored, thinking stops by itself.

use super::explore::Explorer;
use super::hand::Hand;
use super::hold::CLICK_TO_CHECK;
use super::library::{Goal, SpotId};
use super::scene::PatchIndex;
use super::script::Progress;
use super::{Frame, Planner};

/// Wishes of this rank are not granted.
const ENOUGH: f32 = 16.0;
/// Added for each frame until a miner picks up.
const RANK_OF_LEISURE: f32 = 0.03;
/// What a piece counts on a way out that is being walked, and on one that is sure to be.
const WALKED_LEG: f32 = 0.6;
const COMING_LEG: f32 = 0.7;
/// Added for a way out that may not be taken, and again for each frame by which it seems worse.
const RANK_OF_ALTERNATIVE: f32 = 2.0;
const RANK_OF_REGRET: f32 = 2.0;
/// Added for each frame that a worker would wait for its patch, beyond a safe margin.
const RANK_OF_SLACK: f32 = 0.8;
const SAFE_MARGIN: f32 = 4.0;
/// Added for a way home that is a whole trip off, and what a piece counts on it.
const RANK_OF_SEQUEL: f32 = 3.0;
const DISTANT_LEG: f32 = 2.0;
/// This many frames into a way out, most choices have passed.
const UNDER_WAY: Frame = 12;

#[derive(Clone, Copy)]
struct Wish {
    from: SpotId,
    goal: Goal,
    progress: Progress,
    /// Lower is more pressing. Its unit is one piece already spent on a leg.
    rank: f32,
}

fn most_pressing(wishes: impl IntoIterator<Item = Option<Wish>>) -> Option<Wish> {
    wishes.into_iter().flatten().min_by(|a, b| a.rank.total_cmp(&b.rank))
}

impl Planner {
    pub(super) fn think(&mut self, budget: u32) {
        self.credit = self.credit.min(0) + i64::from(budget);
        self.correct_ground();
        (0..self.hands.len()).for_each(|index| self.set_course(index));
        if self.credit <= 0 {
            return;
        }
        let mut wishes: Vec<Option<Wish>> =
            (0..self.hands.len()).map(|index| self.wish(index)).collect();
        while self.credit > 0 {
            let ranked =
                wishes.iter().enumerate().filter_map(|(index, wish)| Some((index, (*wish)?)));
            let Some((index, wish)) = ranked
                .min_by(|a, b| a.1.rank.total_cmp(&b.1.rank))
                .filter(|(_, wish)| wish.rank < ENOUGH)
            else {
                break;
            };
            let mut explorer = Explorer {
                scene: &self.scene,
                library: &mut self.library,
                ingredients: self.ingredients,
                latency: self.latency.frames(),
            };
            let work = explorer.deepen(wish.from, wish.goal, &wish.progress);
            self.credit -= work as i64;
            self.statistics.work += work;
            wishes[index] = self.wish(index);
        }
    }

    /// Plans are of little use on the wrong terrain, so this may take most of the credit.
    fn correct_ground(&mut self) {
        let mut work = 0;
        let terrain =
            self.ground.inquire(&self.scene, self.credit.max(0) as u64 * 3 / 4, &mut work);
        self.credit -= work as i64;
        self.statistics.work += work;
        if let Some(terrain) = terrain {
            self.scene.field.set_terrain(terrain.into());
            self.library.clear();
            self.hands.iter_mut().for_each(Hand::leave_course);
            self.travel.think_again();
        }
    }

    fn wish(&mut self, index: usize) -> Option<Wish> {
        let hand = &self.hands[index];
        if hand.seen.is_at_patch() {
            let miner = hand.belief.likeliest(&self.resets, &hand.timer)?;
            let from =
                self.library.pick_up(&self.scene.field, miner.target()?, miner.fine_position())?;
            let wish = self.wish_for_trip(hand, from, hand.pick_up, Progress::default())?;
            return Some(Wish { rank: wish.rank + RANK_OF_LEISURE * hand.pick_up, ..wish });
        }
        let course = hand.course.filter(|_| !hand.is_held)?;
        let progress = hand.progress(&course, self.now, self.latency.frames());
        let start = (course.start - self.now) as f32;
        if course.goal != Goal::Depot {
            let slack = course.way.map_or(0.0, |way| hand.turn - start - way.done as f32);
            let is_in_time =
                course.way.is_none_or(|way| progress.earliest + CLICK_TO_CHECK <= way.done);
            let late = if progress.earliest > UNDER_WAY && course.way.is_some() {
                ENOUGH / 2.0
            } else {
                0.0
            };
            return self
                .wish_for_leg(
                    course.from,
                    course.goal,
                    progress,
                    WALKED_LEG,
                    idleness(slack) + late,
                )
                .filter(|_| is_in_time);
        }
        let onwards = hand.delivery.zip(hand.next_patch).and_then(|((spot, frame), patch)| {
            let slack = hand.next_turn - (frame - self.now) as f32 - self.way_out(spot, patch, 0.0);
            self.wish_for_leg(
                spot,
                Goal::Patch(patch),
                Progress::default(),
                COMING_LEG,
                idleness(slack),
            )
        });
        let is_open =
            hand.delivery.is_none() || self.library.leg(course.from, Goal::Depot).is_none();
        most_pressing([
            onwards,
            is_open.then(|| self.wish_for_trip(hand, course.from, start, progress)).flatten(),
        ])
    }

    /// The way home from a spot that the worker leaves at time `start`, or a way out after it.
    fn wish_for_trip(
        &self,
        hand: &Hand,
        from: SpotId,
        start: f32,
        progress: Progress,
    ) -> Option<Wish> {
        let (Some(leg), Some(patch)) = (self.library.leg(from, Goal::Depot), hand.next_patch)
        else {
            return self.wish_for_leg(from, Goal::Depot, progress, 1.0, 0.0);
        };
        let ways = leg.ways.iter().filter(|way| progress.rest_of(&way.script).is_some());
        let trips: Vec<(SpotId, f32)> =
            ways.map(|way| (way.to, way.done as f32 + self.way_out(way.to, patch, 0.0))).collect();
        let best = trips.iter().map(|trip| trip.1).fold(f32::MAX, f32::min);
        let idleness = idleness(hand.next_turn - start - best);
        let home = self.wish_for_leg(from, Goal::Depot, progress, 1.0, idleness);
        let outs = trips.iter().map(|&(spot, frames)| {
            self.wish_for_way_out(
                spot,
                patch,
                idleness + RANK_OF_ALTERNATIVE + RANK_OF_REGRET * (frames - best),
            )
        });
        let likeliest = trips.iter().find(|trip| trip.1 == best);
        let sequels = likeliest.and_then(|&(spot, _)| self.wish_for_sequel(spot, patch));
        most_pressing(outs.chain([home, sequels]))
    }

    /// The way home from a pick-up spot at which a way out may end.
    fn wish_for_sequel(&self, from: SpotId, patch: PatchIndex) -> Option<Wish> {
        let leg = self.library.leg(from, Goal::Patch(patch))?;
        most_pressing(leg.ways.iter().map(|way| {
            let rank = RANK_OF_SEQUEL + way.cost(Goal::Patch(patch)) - leg.cost;
            self.wish_for_leg(way.to, Goal::Depot, Progress::default(), DISTANT_LEG, rank)
        }))
    }

    fn wish_for_way_out(&self, from: SpotId, patch: PatchIndex, rank: f32) -> Option<Wish> {
        (rank < ENOUGH)
            .then(|| self.wish_for_leg(from, Goal::Patch(patch), Progress::default(), 1.0, rank))
            .flatten()
    }

    /// A leg ranks by the effort already spent on it, at `weight` a piece, on top of `rank`.
    fn wish_for_leg(
        &self,
        from: SpotId,
        goal: Goal,
        progress: Progress,
        weight: f32,
        rank: f32,
    ) -> Option<Wish> {
        let wish = |rank| Wish { from, goal, progress, rank };
        let Some(leg) = self.library.leg(from, goal) else { return Some(wish(rank)) };
        let rank = rank + weight * leg.effort as f32;
        (rank < ENOUGH && leg.frontier.best(&progress).is_some()).then(|| wish(rank))
    }
}

/// How much less it matters to hurry a worker that will wait `slack` frames for its patch.
fn idleness(slack: f32) -> f32 {
    RANK_OF_SLACK * (slack - SAFE_MARGIN).max(0.0)
}
