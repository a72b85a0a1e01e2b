//! Says which leg a worker most needs searched. Once every leg in use is well searched, no request
//! ranks low enough, and thinking stops by itself.

use super::active::ActiveLeg;
use super::leg::StateId;
use super::script::Progress;
use super::search::Request;
use super::situation::Situation;
use super::steering::Steering;
use crate::planner::context::Context;
use crate::planner::frames::{COMMAND_TO_TICK, Frame};
use crate::planner::model::{Goal, PatchIndex};

/// A worker is worth hurrying until it is this many frames early for its patch.
const SAFE_MARGIN: f32 = 4.0;
/// However crowded a base is, the legs of its far patches deserve a little search.
const MAX_SATURATION: f32 = 0.225;
/// A worker's request is ranked anew after at most this many frames.
const MEMO_LIFE: Frame = 12;
/// This many frames into a leg out, most choices have passed.
const UNDER_WAY: Frame = 12;

#[derive(Clone, Copy)]
pub struct RankedRequest {
    pub request: Request,
    /// Lower is more pressing. Its unit is one expansion already spent on the leg.
    pub rank: f32,
}

/// How pressing a worker's last request was. Ranking takes longer than all else that is done for a
/// worker on a frame, and seldom changes, so it is repeated only when it may matter.
#[derive(Default)]
pub struct RequestMemo {
    /// What the worker was about then, and the frame.
    about: ([Option<StateId>; 3], Option<PatchIndex>),
    frame: Frame,
    rank: Option<f32>,
}

impl RequestMemo {
    /// About the rank of the worker's next request, or the lowest if that is unknown. `None` if it has
    /// no need of any search.
    pub fn likely_rank(&self, steering: &Steering, situation: &Situation) -> Option<f32> {
        let is_recent = (0..MEMO_LIFE).contains(&(situation.context.now() - self.frame));
        if is_recent && self.about == about(steering, situation) {
            self.rank
        } else {
            Some(f32::MIN)
        }
    }

    /// The search that the worker needs most, if it needs any.
    pub fn next_request(
        &mut self,
        steering: &Steering,
        situation: &Situation,
    ) -> Option<RankedRequest> {
        let request = next_request(steering, situation);
        let rank = request.map(|request| request.rank);
        *self = Self { about: about(steering, situation), frame: situation.context.now(), rank };
        request
    }
}

fn about(steering: &Steering, situation: &Situation) -> ([Option<StateId>; 3], Option<PatchIndex>) {
    (steering.states(), situation.assignment.next_patch())
}

fn next_request(steering: &Steering, situation: &Situation) -> Option<RankedRequest> {
    let Situation { context: Context { tuning, .. }, scheduler, assignment, .. } = situation;
    let saturation = if assignment.refinery().is_none() { scheduler.crowding() - 2.0 } else { 0.0 };
    let max_rank =
        tuning.max_rank - tuning.rank_of_saturation * saturation.clamp(0.0, MAX_SATURATION);
    let ranking = Ranking { situation: *situation, max_rank };
    let request = if situation.estimate.seen().is_at_patch() {
        let pick_up = situation.assignment.turn().pick_up;
        let (from, progress) = steering.coming_pick_up()?;
        let trip = ranking.trip(from, pick_up, progress)?;
        RankedRequest { rank: trip.rank + tuning.rank_of_time_left * pick_up, ..trip }
    } else {
        match steering.planned_leg()? {
            leg @ ActiveLeg { goal: Goal::Depot, .. } => ranking.walking_home(&leg)?,
            leg => ranking.walking_out(&leg)?,
        }
    };
    (request.rank < max_rank).then_some(request)
}

fn most_pressing(
    requests: impl IntoIterator<Item = Option<RankedRequest>>,
) -> Option<RankedRequest> {
    requests.into_iter().flatten().min_by(|a, b| a.rank.total_cmp(&b.rank))
}

struct Ranking<'a> {
    situation: Situation<'a>,
    max_rank: f32,
}

impl Ranking<'_> {
    fn walking_out(&self, leg: &ActiveLeg) -> Option<RankedRequest> {
        let Situation { context, estimate, assignment, .. } = self.situation;
        let progress = leg.progress(estimate, &context.timing);
        let rank = match leg.plan {
            Some(plan) if progress.earliest + COMMAND_TO_TICK > plan.done => return None,
            Some(plan) => {
                let start = (leg.start - context.now()) as f32;
                let late = if progress.earliest > UNDER_WAY { self.max_rank / 2.0 } else { 0.0 };
                self.rank_of_slack(assignment.turn().free - start - plan.done as f32) + late
            }
            None => 0.0,
        };
        self.leg(self.request(leg.from, leg.goal, progress), context.tuning.out_expansion, rank)
    }

    fn walking_home(&self, leg: &ActiveLeg) -> Option<RankedRequest> {
        let Situation { context, cache, estimate, assignment, .. } = self.situation;
        let out = leg.delivery.zip(assignment.next_patch()).and_then(|((from, frame), patch)| {
            let slack = assignment.next_free()
                - (frame - context.now()) as f32
                - self.situation.cost_out(from, patch, 0.0);
            self.leg(
                self.whole(from, Goal::Patch(patch)),
                context.tuning.out_expansion,
                self.rank_of_slack(slack),
            )
        });
        if leg.delivery.is_some() && cache.leg(leg.from, Goal::Depot).is_some() {
            return out;
        }
        let start = (leg.start - context.now()) as f32;
        most_pressing([out, self.trip(leg.from, start, leg.progress(estimate, &context.timing))])
    }

    /// The leg home from a state that the worker leaves at time `start`, or a leg after it.
    fn trip(&self, from: StateId, start: f32, progress: Progress) -> Option<RankedRequest> {
        let Situation { context, cache, assignment, .. } = self.situation;
        let home = self.request(from, Goal::Depot, progress);
        let (Some(leg), Some(patch)) = (cache.leg(from, Goal::Depot), assignment.next_patch())
        else {
            return self.leg(home, context.tuning.home_expansion, 0.0);
        };
        let plans = leg.plans().iter().filter(|plan| progress.rest_of(&plan.script).is_some());
        let trips: Vec<(StateId, f32)> = plans
            .map(|plan| {
                (
                    plan.to,
                    plan.done as f32 + plan.penalty + self.situation.cost_out(plan.to, patch, 0.0),
                )
            })
            .collect();
        let best = trips.iter().map(|trip| trip.1).fold(f32::MAX, f32::min);
        let slack = self.rank_of_slack(assignment.next_free() - start - best);
        let outs = trips.iter().map(|&(delivery, frames)| {
            let rank = slack
                + context.tuning.rank_of_alternative
                + context.tuning.rank_of_regret * (frames - best);
            self.leg(
                self.whole(delivery, Goal::Patch(patch)),
                context.tuning.alternative_expansion,
                rank,
            )
        });
        let likeliest = trips.iter().find(|trip| trip.1 == best);
        let next_trip = likeliest.and_then(|&(delivery, _)| self.next_trip(delivery, patch));
        most_pressing(outs.chain([self.leg(home, context.tuning.home_expansion, slack), next_trip]))
    }

    /// The leg home from a pick-up state in which a leg out may end.
    fn next_trip(&self, from: StateId, patch: PatchIndex) -> Option<RankedRequest> {
        let (tuning, goal) = (&self.situation.context.tuning, Goal::Patch(patch));
        let leg = self.situation.cache.leg(from, goal)?;
        most_pressing(leg.plans().iter().map(|plan| {
            let rank = tuning.rank_of_next_trip + plan.cost(goal, tuning.command_cost) - leg.cost();
            self.leg(self.whole(plan.to, Goal::Depot), tuning.next_trip_expansion, rank)
        }))
    }

    /// A leg ranks by the expansions already spent on it, at `weight` each, on top of `rank`.
    fn leg(&self, request: Request, weight: f32, rank: f32) -> Option<RankedRequest> {
        if rank >= self.max_rank {
            return None;
        }
        let leg = self.situation.cache.leg(request.from, request.goal);
        let rank = leg.map_or(rank, |leg| rank + weight * leg.expansions() as f32);
        (rank < self.max_rank && leg.is_none_or(|leg| leg.is_open(&request.progress)))
            .then_some(RankedRequest { request, rank })
    }

    /// How much less it matters to hurry a worker that will wait `slack` frames for its patch.
    fn rank_of_slack(&self, slack: f32) -> f32 {
        self.situation.context.tuning.rank_of_slack * (slack - SAFE_MARGIN).max(0.0)
    }

    fn request(&self, from: StateId, goal: Goal, progress: Progress) -> Request {
        let Situation { context, scheduler, assignment, .. } = self.situation;
        let tries_moves =
            assignment.refinery().is_some() || scheduler.crowding() <= context.tuning.move_crowding;
        let next_patch = assignment.next_patch();
        Request { from, goal, progress, tries_moves, next_patch }
    }

    /// A request for a leg that has not begun.
    fn whole(&self, from: StateId, goal: Goal) -> Request {
        self.request(from, goal, Progress::default())
    }
}
