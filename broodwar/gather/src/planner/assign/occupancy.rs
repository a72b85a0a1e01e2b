//! Forecasts when each patch will be free. All times here are frames from now.

use tempi_sim::worker_box;

use super::assignment::{Assignee, Turn};
use super::distance;
use super::queue::Availability;
use crate::UnitId;
use crate::planner::context::Context;
use crate::planner::estimate::{MiningTimes, Timing, WorkerEstimate};
use crate::planner::frames::{Frame, PIXELS_A_FRAME};
use crate::planner::model::PatchIndex;

/// Frames ahead for which occupancy is worked out one by one.
const HORIZON: usize = 48;

/// A chance for each of the coming frames.
type Timeline = [f32; HORIZON];

/// When a miner will let go of its patch.
struct Release {
    mean: f32,
    certainty: f32,
    /// The chance that it has by the end of each frame.
    by_frame: Timeline,
}

struct PatchForecast {
    /// After all the workers that are at the patch or bound for it.
    availability: Availability,
    miner: Option<UnitId>,
    release: Release,
    /// The next worker to get it, and when that one will claim it.
    next_miner: Option<(UnitId, f32)>,
    /// Whether that one is already in the queue, so that the patch is never seen free.
    has_queue: bool,
}

#[derive(Default)]
pub struct Occupancy {
    patches: Vec<PatchForecast>,
    /// The chance that every patch is taken.
    all_taken: Vec<f32>,
}

impl Occupancy {
    /// Lines up the workers at each patch, and tells each its turn: first the miner, then its
    /// queue, then those on their way. `mining_times` has an entry for each worker.
    pub fn update(
        &mut self,
        workers: &mut [Assignee],
        mining_times: &[MiningTimes],
        context: &Context,
    ) {
        self.patches.clear();
        self.patches.extend(context.scene.patches().iter().map(|patch| PatchForecast {
            availability: Availability::new(patch, &context.tuning),
            miner: None,
            release: Release { mean: 0.0, certainty: 1.0, by_frame: [1.0; HORIZON] },
            next_miner: None,
            has_queue: false,
        }));

        let arrival = |(index, worker): (usize, &Assignee)| {
            let patch = worker.assignment.patch()?;
            Some((ready(worker, patch, context), index, patch))
        };
        let mut arrivals: Vec<_> = workers.iter().enumerate().filter_map(arrival).collect();
        arrivals.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (ready, index, patch) in arrivals {
            let (estimate, patch) = (workers[index].estimate, &mut self.patches[patch]);
            let free = patch.availability.time();
            patch.availability =
                patch.availability.serve(estimate.id(), ready, &mining_times[index]).1;
            if estimate.seen().is_working() {
                (patch.miner, patch.release) =
                    (Some(estimate.id()), release(estimate, &context.timing));
                patch.availability =
                    patch.availability.at(patch.release.mean, patch.release.certainty);
            } else if patch.next_miner.is_none() {
                patch.next_miner = Some((estimate.id(), ready - 1.0));
                patch.has_queue = estimate.seen().is_at_patch();
            }
            workers[index].assignment.set_turn(Turn {
                ready,
                free,
                pick_up: patch.availability.time(),
            });
        }

        self.all_taken.clear();
        self.all_taken.resize(HORIZON, 1.0);
        let live = context.scene.live_patches().map(|patch| &self.patches[patch]);
        for patch in live.filter(|patch| !patch.has_queue) {
            let claim =
                patch.next_miner.map_or(f32::MAX, |(_, claim)| claim.max(patch.release.mean + 1.0));
            for (time, (all_taken, released)) in
                self.all_taken.iter_mut().zip(patch.release.by_frame).enumerate()
            {
                *all_taken *= 1.0 - released * ((claim - time as f32) / 4.0 + 0.75).clamp(0.0, 1.0);
            }
        }
    }

    /// A patch after the turns of all the workers that are at it or bound for it.
    pub fn availability(&self, patch: PatchIndex) -> Availability {
        self.patches[patch].availability
    }

    /// The chance that a worker leaves for another patch on a tick at `time`, because its own is
    /// taken and some other is not. Its own will be free for it at `free`.
    pub fn chance_of_straying(
        &self,
        worker: UnitId,
        patch: PatchIndex,
        free: f32,
        time: Frame,
    ) -> f32 {
        let patch = &self.patches[patch];
        let is_next = patch.next_miner.is_some_and(|(next, _)| next == worker);
        let taken = match patch.miner {
            Some(miner) if is_next && (time as usize) < HORIZON => {
                // Newer workers take their turn first, and so miss a release on the same frame.
                1.0 - patch.release.by_frame[(time - Frame::from(worker >= miner)).max(0) as usize]
            }
            _ => f32::from((time as f32) < free),
        };
        taken * (1.0 - self.all_taken[(time.max(0) as usize).min(HORIZON - 1)])
    }
}

/// When a worker could start on its patch. Those that are there already sort first.
fn ready(worker: &Assignee, patch: PatchIndex, context: &Context) -> f32 {
    let seen = worker.estimate.seen();
    let gap = worker_box(seen.position).gap(context.scene.patch(patch).bounds);
    let soonest = 2.0 + gap as f32 / PIXELS_A_FRAME as f32;
    match worker.planned_start {
        _ if seen.is_working() => -1e6,
        _ if seen.is_at_patch() => worker.assignment.turn().ready.min(0.0) - 1.0,
        Some(planned) => soonest.max((planned - context.now()) as f32),
        _ if seen.velocity == Default::default() && soonest > 4.0 => {
            distance::straight_to(context, seen.position, patch)
        }
        _ => soonest + 6.0,
    }
}

fn release(miner: &WorkerEstimate, timing: &Timing) -> Release {
    let (mut mean, mut square, mut by_frame) = (0.0, 0.0, [0.0; HORIZON]);
    miner.pick_up_frames(timing, |chance, frame| {
        let time = frame - timing.now();
        mean += chance * time as f32;
        square += chance * (time * time) as f32;
        by_frame.iter_mut().skip(time as usize).for_each(|released| *released += chance);
    });
    let variance = (square - mean * mean).max(0.0);
    Release { mean, certainty: 1.0 / (1.0 + variance / 3.0), by_frame }
}

#[cfg(test)]
mod tests {
    use tempi_sim::Command;

    use super::*;
    use crate::planner::fixture::{self, TrackedWorker};

    #[test]
    fn a_miners_release_is_forecast_to_the_frame() {
        let mut game = TrackedWorker::new(fixture::context());
        game.send(Command::RightClick(game.context.scene.patch(0).solid));
        while game.real.mining_timer() != 30 {
            game.step();
        }
        let forecast = release(&game.estimate, &game.context.timing);
        let frames = (1..).find(|_| {
            game.step();
            game.real.is_carrying()
        });
        assert_eq!(forecast.by_frame.iter().position(|&chance| chance > 0.5), frames);
    }
}
