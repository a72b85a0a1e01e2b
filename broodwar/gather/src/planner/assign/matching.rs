//! Matches the workers' next trips to patches, by local search.
//!
//! The cost of a matching is the sum of the frames on which the workers start to mine, each waiting
//! its turn, plus what else each choice costs. Since every worker has one open trip, that looks a
//! whole round ahead. A step moves one worker, and perhaps another that it displaces.

use super::queue::Availability;
use crate::UnitId;
use crate::planner::estimate::MiningTimes;
use crate::planner::frames::MEAN_MINING;
use crate::planner::model::PatchIndex;

/// The cost of sending a worker to a patch that will be empty.
pub const WASTED_TRIP: f32 = 400.0;
/// Keeps a step short when a crowd of workers is at one patch.
const MAX_DISPLACED: usize = 4;
/// By about this many frames, a trip that the model cannot follow may vary.
const UNTRACKED_SPREAD: f32 = 20.0;

/// One worker's next trip, if it goes to a certain patch.
#[derive(Clone, Copy)]
pub struct Choice {
    /// When it could start there.
    pub ready: f32,
    pub other_costs: f32,
}

pub struct WorkerTerms {
    pub id: UnitId,
    pub mining_times: MiningTimes,
    /// By patch.
    pub choices: Vec<Choice>,
}

pub struct PatchTerms {
    pub availability: Availability,
    /// What it costs to come too early. A worker that the model has lost may then wander off.
    pub early_cost: f32,
}

pub struct Matching {
    workers: Vec<WorkerTerms>,
    patches: Vec<PatchTerms>,
    /// The patches that may be chosen. A worker that is placed on any other stays there.
    open: Vec<PatchIndex>,
    /// What a frame of a patch is worth, in frames of a worker.
    patch_weight: f32,
    /// By patch: its workers in order of arrival, and their cost.
    queues: Vec<Vec<usize>>,
    costs: Vec<f32>,
}

impl Matching {
    /// No worker has a patch yet.
    pub fn new(
        workers: Vec<WorkerTerms>,
        patches: Vec<PatchTerms>,
        open: Vec<PatchIndex>,
        patch_weight: f32,
    ) -> Self {
        let (queues, costs) = (vec![Vec::new(); patches.len()], vec![0.0; patches.len()]);
        Self { workers, patches, open, patch_weight, queues, costs }
    }

    /// Gives `patch` to a worker that has none.
    pub fn place(&mut self, worker: usize, patch: PatchIndex) {
        let place = self.place_in_queue(worker, patch);
        self.queues[patch].insert(place, worker);
        self.costs[patch] = self.serve(patch, None, None, |_, _| ());
    }

    /// Gives a worker that has no patch the one at which it adds the least cost.
    pub fn place_greedily(&mut self, worker: usize) {
        let costs = self.open.iter().map(|&patch| (self.change(patch, None, Some(worker)), patch));
        if let Some((_, patch)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.place(worker, patch);
        }
    }

    /// Makes the best move of one worker, if any pays.
    pub fn improve(&mut self, worker: usize) {
        let Some(own) =
            self.open.iter().copied().find(|&patch| self.queues[patch].contains(&worker))
        else {
            return;
        };
        let leaving = self.change(own, Some(worker), None);
        let (mut gain, mut best) = (-0.01, None);
        for &patch in self.open.iter().filter(|&&patch| patch != own) {
            let joining = leaving + self.change(patch, None, Some(worker));
            if joining < gain {
                (gain, best) = (joining, Some((patch, None)));
            }
            for &other in self.queues[patch].iter().take(MAX_DISPLACED) {
                let replacing = self.change(patch, Some(other), Some(worker));
                for &third in self.open.iter().filter(|&&third| third != patch) {
                    let rest = if third == own {
                        self.change(own, Some(worker), Some(other))
                    } else if replacing + leaving + self.least_cost(other, third) < gain {
                        leaving + self.change(third, None, Some(other))
                    } else {
                        continue;
                    };
                    if replacing + rest < gain {
                        (gain, best) = (replacing + rest, Some((patch, Some((other, third)))));
                    }
                }
            }
        }
        if let Some((patch, displaced)) = best {
            self.transfer(worker, own, patch);
            displaced.into_iter().for_each(|(other, third)| self.transfer(other, patch, third));
        }
    }

    /// Calls `visit` with each placed worker, its patch, and when that will be free for it.
    pub fn for_each_turn(&self, mut visit: impl FnMut(usize, PatchIndex, f32)) {
        for patch in 0..self.patches.len() {
            self.serve(patch, None, None, |worker, free| visit(worker, patch, free));
        }
    }

    fn transfer(&mut self, worker: usize, from: PatchIndex, to: PatchIndex) {
        self.queues[from].retain(|&other| other != worker);
        self.costs[from] = self.serve(from, None, None, |_, _| ());
        self.place(worker, to);
    }

    fn place_in_queue(&self, worker: usize, patch: PatchIndex) -> usize {
        let ready = |worker: usize| self.workers[worker].choices[patch].ready;
        self.queues[patch].partition_point(|&other| ready(other) <= ready(worker))
    }

    /// What a worker adds to the cost of a patch at the least, but for a lucky reset.
    fn least_cost(&self, worker: usize, patch: PatchIndex) -> f32 {
        let Choice { ready, other_costs } = self.workers[worker].choices[patch];
        ready.max(self.patches[patch].availability.time()) + other_costs
    }

    /// How the cost of a patch changes if one worker leaves it and one joins it.
    fn change(&self, patch: PatchIndex, without: Option<usize>, with: Option<usize>) -> f32 {
        self.serve(patch, without, with, |_, _| ()) - self.costs[patch]
    }

    /// Calls `visit` for the workers of a patch in order of arrival, each with the time from which
    /// the patch is free for it, and returns their cost.
    fn serve(
        &self,
        patch: PatchIndex,
        without: Option<usize>,
        with: Option<usize>,
        mut visit: impl FnMut(usize, f32),
    ) -> f32 {
        let place = with.map_or(0, |with| self.place_in_queue(with, patch));
        let (before, after) = self.queues[patch].split_at(place);
        let PatchTerms { mut availability, early_cost } = self.patches[patch];
        let mut cost = 0.0;
        for &worker in
            before.iter().chain(&with).chain(after).filter(|&&worker| Some(worker) != without)
        {
            let free = availability.time();
            visit(worker, free);
            let WorkerTerms { id, mining_times, choices } = &self.workers[worker];
            let Choice { ready, other_costs } = choices[patch];
            let (start, next) = availability.serve(*id, ready, mining_times);
            // Frames by which the patch is held beyond the usual, from the time that it was free.
            let overrun = next.time() - MEAN_MINING - ready.max(free);
            let is_early = ((free - ready) / UNTRACKED_SPREAD + 0.5).clamp(0.0, 1.0);
            cost += start
                + is_early * early_cost
                + self.patch_weight * overrun
                + other_costs
                + if availability.is_empty() { WASTED_TRIP } else { 0.0 };
            availability = next;
        }
        cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::model::Patch;

    /// The patches of two workers that could start at these times, by worker and then by patch.
    fn solve(ready: [[f32; 2]; 2], loads: u32) -> [PatchIndex; 2] {
        let worker = |(id, ready): (i32, [f32; 2])| WorkerTerms {
            id: UnitId(id),
            mining_times: MiningTimes::default(),
            choices: ready.map(|ready| Choice { ready, other_costs: 0.0 }).into(),
        };
        let like = *crate::planner::fixture::context().scene.patch(0);
        let patch = |_| PatchTerms {
            availability: Availability::new(&Patch { loads, ..like }, &Default::default()),
            early_cost: 0.0,
        };
        let workers = (0..).zip(ready).map(worker).collect();
        let mut matching = Matching::new(workers, (0..2).map(patch).collect(), vec![0, 1], 0.0);
        (0..2).for_each(|worker| matching.place_greedily(worker));
        (0..2).for_each(|worker| matching.improve(worker));
        let mut patches = [usize::MAX; 2];
        matching.for_each_turn(|worker, patch, _| patches[worker] = patch);
        patches
    }

    #[test]
    fn a_worker_gives_up_its_best_patch_to_one_that_needs_it_more() {
        assert_eq!(solve([[30.0, 35.0], [30.0, 70.0]], 100), [1, 0]);
    }

    #[test]
    fn workers_share_a_near_patch_in_turn_unless_it_will_be_empty() {
        let ready = [[30.0, 60.0], [120.0, 160.0]];
        assert_eq!((solve(ready, 100), solve(ready, 1)), ([0, 0], [1, 0]));
    }
}
