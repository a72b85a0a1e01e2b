//! Keeps the forecast and the matching up to date, a little on each frame.

use super::assignment::Assignee;
use super::matching::{Choice, Matching, PatchTerms, WASTED_TRIP, WorkerTerms};
use super::occupancy::Occupancy;
use super::travel::TravelTimes;
use super::{distance, opening};
use crate::planner::context::Context;
use crate::planner::estimate::MiningTimes;
use crate::planner::frames::Frame;

/// The matching is reviewed on every this many frames, for as many workers.
const REVIEW_PERIOD: Frame = 3;
/// Keeps a frame short when a crowd of workers arrives at once.
const MAX_STEPS: usize = 48;
/// About the frames that it takes to plan a trip.
const PLANNING_TIME: f32 = 20.0;
/// Where the model is always wrong, the further cost of changing patch, and of coming too early.
const UNTRACKED_SWITCH_COST: f32 = 8.0;
const UNTRACKED_EARLY_COST: f32 = 12.0;

#[derive(Default)]
pub struct Scheduler {
    travel: TravelTimes,
    occupancy: Occupancy,
    crowding: f32,
}

impl Scheduler {
    pub fn travel(&self) -> &TravelTimes {
        &self.travel
    }

    pub fn travel_mut(&mut self) -> &mut TravelTimes {
        &mut self.travel
    }

    pub fn occupancy(&self) -> &Occupancy {
        &self.occupancy
    }

    /// The miners for each patch.
    pub fn crowding(&self) -> f32 {
        self.crowding
    }

    /// Updates every worker's assignment for this frame. `bank` matters to the opening alone.
    pub fn schedule(&mut self, workers: &mut [Assignee], bank: u32, context: &Context) {
        opening::split(workers, bank, &self.travel, context);
        let miners = workers.iter().filter(|worker| worker.assignment.refinery().is_none());
        self.crowding = miners.count() as f32 / context.scene.live_patches().count().max(1) as f32;
        let now = context.now();
        let mining_times: Vec<MiningTimes> = (workers.iter())
            .map(|worker| worker.estimate.next_reset(&context.timing, now).mining_times(now))
            .collect();
        self.occupancy.update(workers, &mining_times, context);

        let needs_patch = |&index: &usize| {
            let Assignee { estimate, assignment, .. } = &workers[index];
            assignment.patch().is_none()
                && (assignment.next_patch().is_none() || !estimate.seen().carrying)
        };
        let urgent: Vec<usize> = (0..workers.len()).filter(needs_patch).collect();
        if now % REVIEW_PERIOD != 0 && urgent.is_empty() {
            return workers.iter_mut().for_each(|worker| worker.assignment.count_down());
        }

        let mut matching = self.matching(workers, &mining_times, context);
        let mut undecided = Vec::new();
        for (index, worker) in workers.iter().enumerate() {
            match worker.assignment.refinery().or(worker.assignment.next_patch()) {
                Some(patch) => matching.place(index, patch),
                None => undecided.push(index),
            }
        }
        undecided.iter().for_each(|&index| matching.place_greedily(index));
        let in_rotation = (now..now + REVIEW_PERIOD)
            .filter_map(|turn| (turn as usize).checked_rem(workers.len()));
        let first = urgent.iter().chain(&urgent).chain(&undecided).take(MAX_STEPS).copied();
        first.chain(in_rotation).for_each(|index| matching.improve(index));

        matching
            .for_each_turn(|index, patch, free| workers[index].assignment.set_next(patch, free));
        for index in urgent {
            if !workers[index].estimate.seen().carrying {
                workers[index].assignment.commit();
            }
        }
    }

    fn matching(
        &self,
        workers: &[Assignee],
        mining_times: &[MiningTimes],
        context: &Context,
    ) -> Matching {
        let Context { scene, tuning, .. } = context;
        let open: Vec<_> = scene.live_patches().collect();
        let crowding = self.crowding;
        let worker = |(worker, &mining_times): (&Assignee, &MiningTimes)| WorkerTerms {
            id: worker.estimate.id(),
            mining_times,
            choices: self.choices(worker, context),
        };
        let patch = |patch| PatchTerms {
            availability: self.occupancy.availability(patch),
            early_cost: UNTRACKED_EARLY_COST
                * self.travel.error_rate(patch)
                * (2.0 - crowding).clamp(0.0, 1.0),
        };
        Matching::new(
            workers.iter().zip(mining_times).map(worker).collect(),
            (0..scene.patches().len()).map(patch).collect(),
            open,
            tuning.patch_frame_weight * (crowding - tuning.saturation).clamp(0.0, 1.0),
        )
    }

    /// A worker's next trip to each patch.
    fn choices(&self, worker: &Assignee, context: &Context) -> Vec<Choice> {
        let (Self { travel, crowding, .. }, Context { tuning, .. }) = (self, context);
        let (seen, assignment) = (worker.estimate.seen(), &worker.assignment);
        let way_back_weight = tuning.way_back_weight
            * (1.0 - tuning.crowding_discount * (crowding - 1.0).max(0.0)).max(0.0)
            + tuning.free_patch_weight * (1.0 - crowding).max(0.0);
        // The patch that the trip starts from, and the time of the pick-up there.
        let origin = match (assignment.patch(), assignment.trip()) {
            (Some(from), _) => Some((from, assignment.turn().pick_up)),
            (None, Some(trip)) if seen.carrying => {
                Some((trip.from, (trip.picked_up - context.now()) as f32))
            }
            _ => None,
        };
        let change_cost = match (origin, assignment.next_patch()) {
            (Some((_, pick_up)), Some(_)) if pick_up < 0.0 => tuning.late_change_cost,
            (Some((_, pick_up)), Some(_)) if pick_up < PLANNING_TIME => tuning.early_change_cost,
            _ => 0.0,
        };
        let choice = |patch| {
            let ready = match origin {
                Some((from, pick_up)) => {
                    let frames = travel.between(from, patch);
                    (pick_up + frames).max(frames / 2.0)
                }
                None if seen.carrying => distance::by_depot(context, seen.position, patch),
                None => distance::straight_to(context, seen.position, patch),
            };
            let is_switch = origin.is_some_and(|(from, _)| from != patch);
            let mut other_costs = way_back_weight * travel.between(patch, patch);
            if is_switch && !context.ingredients.patch_choice {
                other_costs += WASTED_TRIP / 2.0;
            } else if assignment.next_patch() != Some(patch) {
                other_costs += change_cost;
            }
            if is_switch {
                other_costs += tuning.switch_cost
                    + UNTRACKED_SWITCH_COST * travel.error_rate(patch) * crowding.min(1.0);
            }
            Choice { ready, other_costs }
        };
        (0..context.scene.patches().len()).map(choice).collect()
    }
}
