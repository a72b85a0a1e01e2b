//! The Queue System of Christensen et al., as Rooijackers and Winands restate it.
//!
//! After each delivery a worker joins the queue of the patch with the least
//! `max(travel there, wait in the queue) + mining + travel back`.

use super::crew::{Crew, Member};
use super::travel::{Leg, TravelTimes, flat_out};
use crate::{Observation, Order, Patch, UnitId, Worker};

/// Frames for which one load holds a patch.
const MINING: f32 = tempi_sim::MINING_FRAMES as f32;
/// A miner lets go of its patch this many frames after its timer has run out.
const AFTER_TIMER: f32 = 6.0;

/// What a wait costs beyond its length: the game turns an early worker away from a busy patch, and
/// it has to be sent back.
const HAND_OVER: f32 = 15.0;
/// Frames for a worker that is nearly there to brake and start.
const SETTLING: f32 = 10.0;

#[derive(Default)]
pub(super) struct Queues {
    /// Who is bound for or at which patch, as `(worker, patch)` in order of joining.
    entries: Vec<(UnitId, UnitId)>,
    times: TravelTimes,
}

impl Queues {
    /// Times the legs that have just ended, and takes workers with cargo out of the queues.
    pub fn observe(&mut self, crew: &mut Crew, seen: &Observation) {
        for (member, worker) in crew.iter_mut().zip(&seen.workers) {
            let Some(patch) = member.patch.and_then(|id| seen.patch(id)) else {
                member.leg = None;
                continue;
            };
            let on_target = worker.order_target == Some(patch.id);
            let arrived = matches!(worker.order, Order::WAIT_FOR_MINERALS | Order::MINING_MINERALS);
            if member.picked_up {
                let clean = worker.bounds().gap(patch.bounds()) == 0;
                member.leg =
                    Some(Leg { patch: patch.id, from: worker.position, since: seen.frame, clean });
            } else if member.delivered {
                if let Some(leg) =
                    member.leg.take().filter(|leg| leg.clean && leg.patch == patch.id)
                {
                    let frames = seen.frame.wrapping_sub(leg.since);
                    self.times.record_back(patch, seen.depot.bounds(), frames);
                }
            } else if let Some(leg) = &mut member.leg
                && leg.clean
                && !worker.carrying
            {
                let at_patch = worker.bounds().gap(patch.bounds()) <= 10;
                if arrived && on_target {
                    self.times.record_out(leg.from, patch, seen.frame.wrapping_sub(leg.since));
                }
                leg.clean = !arrived && (on_target || !at_patch);
            }
        }
        self.entries.retain(|&(id, patch)| {
            crew.iter().zip(&seen.workers).any(|(member, worker)| {
                member.id == id && member.patch == Some(patch) && !worker.carrying
            })
        });
    }

    /// Puts worker `index` in the cheapest queue. One that carries chooses after delivering.
    pub fn join(&mut self, index: usize, crew: &mut Crew, seen: &Observation) -> Option<UnitId> {
        let worker = &seen.workers[index];
        if worker.carrying {
            return None;
        }
        let cost = |patch: &Patch| {
            let start = (self.free_in(patch, crew, seen) + HAND_OVER)
                .max(self.times.out(worker.position, patch));
            start + MINING + self.times.back(patch, seen.depot.bounds())
        };
        let costs = seen.patches.iter().map(|patch| (cost(patch), patch.id));
        let (_, patch) = costs.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        self.entries.push((worker.id, patch));
        let clean = crew[index].delivered;
        crew[index].leg = Some(Leg { patch, from: worker.position, since: seen.frame, clean });
        Some(patch)
    }

    /// Frames until `patch` has served everyone in its queue.
    fn free_in(&self, patch: &Patch, crew: &Crew, seen: &Observation) -> f32 {
        let queue = self.entries.iter().filter(|entry| entry.1 == patch.id).filter_map(|entry| {
            crew.iter().zip(&seen.workers).find(|(member, _)| member.id == entry.0)
        });
        let mines = |(member, worker): &(&Member, &Worker)| {
            member.mines && worker.order_target == Some(patch.id)
        };
        let miner = queue.clone().find(mines);
        let mut free = miner.map_or(0.0, |(_, miner)| f32::from(miner.mining_timer) + AFTER_TIMER);
        for (member, worker) in queue.filter(|entry| !mines(entry)) {
            let due = member.leg.map_or(0.0, |leg| {
                self.times.out(leg.from, patch) - seen.frame.wrapping_sub(leg.since) as f32
            });
            free = free.max(due).max(flat_out(worker.bounds(), patch.bounds()) + SETTLING) + MINING;
        }
        free
    }
}
