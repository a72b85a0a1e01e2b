//! Chooses the patch of every worker's next trip, for all workers together.
//!
//! The cost of a choice is the sum of the frames on which the workers start to mine, each waiting
//! its turn, plus the way back from each patch. Since every worker has one open trip, that looks a
//! whole round ahead. It is improved a little on each frame, by moving one worker and perhaps
//! another that it displaces.

use super::forecast::{MINING, Vacancy};
use super::hand::Hand;
use super::resets::MiningTimes;
use super::scene::PatchIndex;
use super::{Frame, Planner, travel};
use crate::UnitId;

/// The cost of sending a worker to a patch that will be empty.
const FOR_NOTHING: f32 = 400.0;

/// Limits that keep a frame short when a crowd of workers arrives at once.
const MAX_MOVES: usize = 48;
const MAX_DISPLACED: usize = 4;

/// About the time, in frames, that it takes to plan a trip, or by which an untracked one may vary.
const SHORTLY: f32 = 20.0;
/// From this many workers a patch on, it is the patches that limit income.
const SATURATING: f32 = 1.7;
/// The choice is reviewed on every this many frames, for as many workers.
const PERIOD: Frame = 3;
/// The share of a patch's round trip that is the way back from it.
const WAY_BACK: f32 = 0.5;
/// The way back matters less as patches fill up: by this much for each further worker a patch.
const CROWDING_DISCOUNT: f32 = 0.2;
/// It matters more where most patches are free, since a worker then stays for many trips.
const ROOMY: f32 = 0.5;
/// A change of mind throws away thinking. It must save this many frames after pick-up, and this
/// many shortly before.
const LATE_CHANGE: f32 = 3.0;
const EARLY_CHANGE: f32 = 1.0;
/// Changing patch must save this many frames, since trips that recur are better planned.
const MOVING: f32 = 1.0;
/// What a patch's frame is worth in workers' frames, when workers queue at every patch.
const PATCH_WEIGHT: f32 = 6.0;
/// Where the model is always wrong, the further cost of changing patch, and of coming too early.
const DOUBTFUL_MOVING: f32 = 8.0;
const DOUBTFUL_CLASH: f32 = 12.0;

/// The choice to be made.
struct Roster {
    patches: Vec<PatchIndex>,
    /// By worker, then by patch: when it could start there, and what else that choice costs.
    options: Vec<Vec<(f32, f32)>>,
    /// By patch: when it is free, the loads left in it, and the workers that have chosen it.
    free: Vec<Vacancy>,
    workers: Vec<(UnitId, MiningTimes)>,
    crews: Vec<Vec<usize>>,
    costs: Vec<f32>,
    /// What a frame of a patch is worth, in frames of a worker.
    patch_weight: f32,
    /// By patch: what it costs to come too early. A worker that the model has lost may wander off.
    clash_costs: Vec<f32>,
}

impl Roster {
    /// Calls `visit` for the workers of a patch in order of arrival, each with the time from which
    /// the patch is free for it, and returns their cost.
    fn line_up(
        &self,
        patch: PatchIndex,
        without: Option<usize>,
        with: Option<usize>,
        mut visit: impl FnMut(usize, f32),
    ) -> f32 {
        let ready = |worker: usize| self.options[worker][patch].0;
        let crew = &self.crews[patch];
        let place =
            with.map_or(0, |with| crew.partition_point(|&other| ready(other) <= ready(with)));
        let (before, after) = crew.split_at(place);
        let (mut vacancy, mut cost) = (self.free[patch], 0.0);
        for &worker in
            before.iter().chain(&with).chain(after).filter(|&&worker| Some(worker) != without)
        {
            visit(worker, vacancy.time);
            let (id, times) = &self.workers[worker];
            let (start, next) = vacancy.serve(*id, ready(worker), times);
            // Frames by which the patch is held beyond the usual, from the time that it was free.
            let overrun = next.time - MINING - ready(worker).max(vacancy.time);
            let clash = ((vacancy.time - ready(worker)) / SHORTLY + 0.5).clamp(0.0, 1.0);
            cost += start
                + clash * self.clash_costs[patch]
                + self.patch_weight * overrun
                + self.options[worker][patch].1
                + if vacancy.loads_left > 0 { 0.0 } else { FOR_NOTHING };
            vacancy = next;
        }
        cost
    }

    /// How the cost of a patch changes if one worker leaves it and one joins it.
    fn change(&self, patch: PatchIndex, without: Option<usize>, with: Option<usize>) -> f32 {
        self.line_up(patch, without, with, |_, _| ()) - self.costs[patch]
    }

    fn place(&mut self, worker: usize, from: Option<PatchIndex>, to: PatchIndex) {
        if let Some(from) = from {
            self.crews[from].retain(|&other| other != worker);
        }
        let ready = |worker: usize| self.options[worker][to].0;
        let place = self.crews[to].partition_point(|&other| ready(other) <= ready(worker));
        self.crews[to].insert(place, worker);
        for patch in from.into_iter().chain([to]) {
            self.costs[patch] = self.line_up(patch, None, None, |_, _| ());
        }
    }

    fn cheapest(&self, worker: usize) -> Option<PatchIndex> {
        let costs =
            self.patches.iter().map(|&patch| (self.change(patch, None, Some(worker)), patch));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, patch)| patch)
    }

    /// Makes the best move of one worker, if any pays.
    fn improve(&mut self, worker: usize) {
        let Some(home) =
            self.patches.iter().copied().find(|&patch| self.crews[patch].contains(&worker))
        else {
            return;
        };
        let leaving = self.change(home, Some(worker), None);
        let (mut gain, mut best) = (-0.01, None);
        for &patch in self.patches.iter().filter(|&&patch| patch != home) {
            let mut consider = |change: f32, displaced| {
                if change < gain {
                    (gain, best) = (change, Some((patch, displaced)));
                }
            };
            consider(leaving + self.change(patch, None, Some(worker)), None);
            for &other in self.crews[patch].iter().take(MAX_DISPLACED) {
                let replacing = self.change(patch, Some(other), Some(worker));
                for &refuge in self.patches.iter().filter(|&&refuge| refuge != patch) {
                    let rest = if refuge == home {
                        self.change(home, Some(worker), Some(other))
                    } else {
                        leaving + self.change(refuge, None, Some(other))
                    };
                    consider(replacing + rest, Some((other, refuge)));
                }
            }
        }
        if let Some((patch, displaced)) = best {
            self.place(worker, Some(home), patch);
            displaced
                .into_iter()
                .for_each(|(other, refuge)| self.place(other, Some(patch), refuge));
        }
    }
}

impl Planner {
    pub(super) fn schedule(&mut self) {
        self.make_forecast();
        let is_urgent = |hand: &Hand| {
            hand.patch.is_none() && (hand.next_patch.is_none() || !hand.seen.carrying)
        };
        let newcomers: Vec<usize> =
            (0..self.hands.len()).filter(|&index| is_urgent(&self.hands[index])).collect();

        if self.now % PERIOD != 0 && newcomers.is_empty() {
            self.hands.iter_mut().for_each(|hand| hand.next_turn -= 1.0);
            return;
        }
        let mut roster = self.roster();
        let mut undecided: Vec<usize> = (0..self.hands.len()).collect();
        undecided.retain(|&index| {
            self.hands[index].next_patch.map(|patch| roster.place(index, None, patch)).is_none()
        });
        for &index in &undecided {
            roster.cheapest(index).into_iter().for_each(|patch| roster.place(index, None, patch));
        }
        let turn = self.now as usize;
        let regulars =
            (turn..turn + PERIOD as usize).filter_map(|turn| turn.checked_rem(self.hands.len()));
        for index in newcomers
            .iter()
            .chain(&newcomers)
            .chain(&undecided)
            .take(MAX_MOVES)
            .copied()
            .chain(regulars)
        {
            roster.improve(index);
        }
        for &patch in &roster.patches {
            roster.line_up(patch, None, None, |index, free| {
                (self.hands[index].next_patch, self.hands[index].next_turn) = (Some(patch), free)
            });
        }
        for index in newcomers {
            if !self.hands[index].seen.carrying {
                self.hands[index].commit();
            }
        }
    }

    fn roster(&self) -> Roster {
        let count = self.scene.patches.len();
        let patches: Vec<PatchIndex> = self.scene.live_patches().collect();
        let crowding = self.hands.len() as f32 / patches.len().max(1) as f32;
        let back_weight = WAY_BACK * (1.0 - CROWDING_DISCOUNT * (crowding - 1.0).max(0.0)).max(0.0)
            + ROOMY * (1.0 - crowding).max(0.0);
        let options = self.hands.iter().map(|hand| {
            let trip = match (hand.patch, hand.trip) {
                (Some(from), _) => Some((from, hand.pick_up)),
                (None, Some(trip)) if hand.seen.carrying => {
                    Some((trip.from, (trip.picked_up - self.now) as f32))
                }
                _ => None,
            };
            let (meant, regret) = match (trip, hand.next_patch) {
                (Some((_, picked_up)), Some(next)) if picked_up < SHORTLY => {
                    (next, if picked_up < 0.0 { LATE_CHANGE } else { EARLY_CHANGE })
                }
                _ => (0, 0.0),
            };
            let option = |patch| {
                let ready = match trip {
                    Some((from, picked_up)) => (picked_up + self.travel.between(from, patch))
                        .max(self.travel.between(from, patch) / 2.0),
                    None if hand.seen.carrying => {
                        travel::by_depot(&self.scene, hand.seen.position, patch)
                    }
                    None => travel::straight_to(&self.scene, hand.seen.position, patch),
                };
                let loyalty = match trip {
                    Some((from, _)) if !self.ingredients.patch_choice && patch != from => {
                        FOR_NOTHING / 2.0
                    }
                    _ if patch != meant => regret,
                    _ => 0.0,
                };
                let doubt = self.travel.doubt(patch);
                let moving = if trip.is_some_and(|(from, _)| from != patch) {
                    MOVING + DOUBTFUL_MOVING * doubt * crowding.min(1.0)
                } else {
                    0.0
                };
                (ready, back_weight * self.travel.between(patch, patch) + loyalty + moving)
            };
            (0..count).map(option).collect()
        });
        Roster {
            patches,
            options: options.collect(),
            free: self.forecast.lines.iter().map(|line| line.vacancy).collect(),
            workers: self.hands.iter().map(|hand| (hand.id, hand.mining_times)).collect(),
            patch_weight: PATCH_WEIGHT * (crowding - SATURATING).clamp(0.0, 1.0),
            clash_costs: (0..count)
                .map(|patch| {
                    DOUBTFUL_CLASH * self.travel.doubt(patch) * (2.0 - crowding).clamp(0.0, 1.0)
                })
                .collect(),
            crews: vec![Vec::new(); count],
            costs: vec![0.0; count],
        }
    }
}
