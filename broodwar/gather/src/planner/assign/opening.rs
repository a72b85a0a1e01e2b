//! The opening split: the first patches that pay for the next worker soonest.

use tempi_sim::{Command, LOAD};

use super::assignment::Assignee;
use super::distance;
use super::travel::TravelTimes;
use crate::planner::context::Context;
use crate::planner::estimate::WorkerEstimate;
use crate::planner::frames::{MAX_LEG, MEAN_MINING};
use crate::planner::model::{Goal, PatchIndex, Rollout};

const WORKER_PRICE: u32 = 50;
/// A game starts with this many workers. With more, the usual assignment does as well.
const OPENING_WORKERS: usize = 4;
/// Each worker considers this many of its best patches.
const SHORTLIST: usize = 5;

/// A patch for one worker, with the time of its first delivery and the frames to each next one.
#[derive(Clone, Copy)]
struct Choice {
    patch: PatchIndex,
    first: f32,
    cycle: f32,
}

/// If all workers stand idle as at the start of a game, gives each a patch of its own.
pub fn split(workers: &mut [Assignee], bank: u32, travel: &TravelTimes, context: &Context) {
    let is_idle = |Assignee { estimate, assignment, .. }: &Assignee| {
        assignment.patch().or(assignment.refinery()).is_none()
            && !estimate.seen().is_gathering()
            && !estimate.is_lost()
    };
    if workers.len() > OPENING_WORKERS || !workers.iter().all(is_idle) {
        return;
    }
    // What the bank already pays for is taken to be bought at once.
    let loads = (WORKER_PRICE - bank % WORKER_PRICE).div_ceil(LOAD) as usize;
    let shortlists: Vec<_> =
        workers.iter().map(|worker| shortlist(worker.estimate, travel, context)).collect();
    if let Some((_, split)) = best_split(&shortlists, &mut Vec::new(), loads) {
        for (worker, choice) in workers.iter_mut().zip(split) {
            worker.assignment.set_patch(choice.patch);
        }
    }
}

fn shortlist(estimate: &WorkerEstimate, travel: &TravelTimes, context: &Context) -> Vec<Choice> {
    let scene = &context.scene;
    let choice = |patch: PatchIndex| {
        let mut worker = estimate.likeliest(&context.timing)?.clone();
        worker.obey(scene.field(), Command::RightClick(scene.patch(patch).solid));
        // Timed clicks will make up for a badly placed tick, so it is the arrival that counts.
        let end = Rollout::new(scene, Goal::Patch(patch)).finish(worker, 0, MAX_LEG, &mut 0)?;
        let trip = travel.between(patch, patch);
        let first = end.arrival as f32 + MEAN_MINING + trip / 2.0;
        Some(Choice { patch, first, cycle: MEAN_MINING + trip })
    };
    let guess = |patch| {
        distance::straight_to(context, estimate.seen().position, patch)
            + 1.5 * travel.between(patch, patch)
    };
    let mut patches: Vec<PatchIndex> = scene.live_patches().collect();
    patches.sort_by(|&a, &b| guess(a).total_cmp(&guess(b)));
    patches.into_iter().take(SHORTLIST).filter_map(choice).collect()
}

/// Completes `chosen` so that load number `loads` is in soonest, and the earlier ones soon too.
fn best_split(
    shortlists: &[Vec<Choice>],
    chosen: &mut Vec<Choice>,
    loads: usize,
) -> Option<(f32, Vec<Choice>)> {
    let Some(shortlist) = shortlists.get(chosen.len()) else {
        let mut times: Vec<f32> = chosen
            .iter()
            .flat_map(|choice| (0..loads).map(|trip| choice.first + trip as f32 * choice.cycle))
            .collect();
        times.sort_by(f32::total_cmp);
        let tie_break = times.iter().take(loads + 1).sum::<f32>() / 100.0;
        return Some((times.get(loads - 1)? + tie_break, chosen.clone()));
    };
    let splits = shortlist.iter().filter_map(|&choice| {
        if chosen.iter().any(|other| other.patch == choice.patch) {
            return None;
        }
        chosen.push(choice);
        let best = best_split(shortlists, chosen, loads);
        chosen.pop();
        best
    });
    splits.min_by(|a, b| a.0.total_cmp(&b.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worker_that_brings_the_deciding_load_gets_the_better_patch() {
        let choices = |first: [f32; 2]| {
            vec![
                Choice { patch: 0, first: first[0], cycle: 140.0 },
                Choice { patch: 1, first: first[1], cycle: 170.0 },
            ]
        };
        let shortlists = [choices([150.0, 155.0]), choices([170.0, 200.0])];
        let patches = |loads| {
            best_split(&shortlists, &mut Vec::new(), loads)
                .unwrap()
                .1
                .iter()
                .map(|choice| choice.patch)
                .collect::<Vec<_>>()
        };
        assert_eq!((patches(2), patches(3)), (vec![1, 0], vec![0, 1]));
    }
}
