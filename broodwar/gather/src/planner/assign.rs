//! Chooses the patch of every worker's next trip, for all workers together.
//!
//! The cost of a choice is the sum of the frames on which the workers start to mine, each waiting
//! its turn, plus the way back from each patch. Since every worker has one open trip, that looks a
//! whole round ahead. It is improved a little on each frame, by moving one worker and perhaps
//! another that it displaces.

use super::forecast::MINING;
use super::scene::PatchIndex;
use super::{Planner, travel};

/// The cost of sending a worker to a patch that will be empty.
const FOR_NOTHING: f32 = 400.0;

/// The choice to be made.
struct Roster {
    patches: Vec<PatchIndex>,
    /// By worker, then by patch: when it could start there, and what else that choice costs.
    options: Vec<Vec<(f32, f32)>>,
    /// By patch: when it is free, the loads left in it, and the workers that have chosen it.
    free: Vec<(f32, i64)>,
    crews: Vec<Vec<usize>>,
    costs: Vec<f32>,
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
        let ((mut free, mut loads), mut cost) = (self.free[patch], 0.0);
        for &worker in
            before.iter().chain(&with).chain(after).filter(|&&worker| Some(worker) != without)
        {
            visit(worker, free);
            let start = free + lateness(ready(worker) - free);
            cost +=
                start + self.options[worker][patch].1 + if loads > 0 { 0.0 } else { FOR_NOTHING };
            (free, loads) = (start + MINING, loads - 1);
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
            for &other in &self.crews[patch] {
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

/// The frames that a patch stands idle if its next worker is due `late` frames after it is free.
/// Both times are uncertain, so the corner at 0 is rounded.
pub(super) fn lateness(late: f32) -> f32 {
    let blur = 8.0_f32;
    if late >= blur { late } else { (late + blur).max(0.0).powi(2) / (4.0 * blur) }
}

impl Planner {
    pub(super) fn schedule(&mut self) {
        self.make_forecast();
        let is_urgent = |hand: &super::Hand| {
            hand.patch.is_none() && (hand.next_patch.is_none() || !hand.seen.carrying)
        };
        let newcomers: Vec<usize> =
            (0..self.hands.len()).filter(|&index| is_urgent(&self.hands[index])).collect();
        let stride = 3.0_f32 as i32;
        if self.now % stride != 0 && newcomers.is_empty() {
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
        let turn = (self.now / stride) as usize * 3;
        let regulars = (turn..turn + 3).filter_map(|turn| turn.checked_rem(self.hands.len()));
        for index in
            newcomers.iter().chain(&newcomers).take(64).chain(&undecided).copied().chain(regulars)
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
        let back_weight = 0.5_f32 * (1.0 - 0.5_f32 * (crowding - 1.0).max(0.0)).max(0.0);
        let options = self.hands.iter().map(|hand| {
            let trip = match (hand.patch, hand.trip) {
                (Some(from), _) => Some((from, hand.pick_up)),
                (None, Some(trip)) if hand.seen.carrying => {
                    Some((trip.from, (trip.picked_up - self.now) as f32))
                }
                _ => None,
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
                // A change of mind throws away thinking, the more the later it comes.
                let loyalty = match trip {
                    Some((from, _)) if !self.ingredients.patch_choice && patch != from => {
                        FOR_NOTHING / 2.0
                    }
                    Some((_, picked_up))
                        if hand.next_patch.is_some_and(|next| next != patch)
                            && picked_up < 20.0 =>
                    {
                        if picked_up < 0.0 {
                            3.0_f32
                        } else {
                            1.0_f32
                        }
                    }
                    _ => 0.0,
                };
                let moving =
                    if trip.is_some_and(|(from, _)| from != patch) { 1.0_f32 } else { 0.0 };
                (ready, back_weight * self.travel.between(patch, patch) + loyalty + moving)
            };
            (0..count).map(option).collect()
        });
        Roster {
            patches,
            options: options.collect(),
            free: self.forecast.lines.iter().map(|line| (line.free, line.loads_left)).collect(),
            crews: vec![Vec::new(); count],
            costs: vec![0.0; count],
        }
    }
}
