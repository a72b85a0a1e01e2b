//! Timed commands, as tournament bots have used them since Stardust.
//!
//! A worker acts on its order once in nine frames, and a gather command restarts that cycle. One
//! that lands 11 frames before the worker arrives, or before its partner finishes, makes it act on
//! just that frame.
//!
//! ```text
//! sent      lands                          arrives, acts
//!  |-latency-|--------- 11 frames ---------|
//! ```

use std::collections::HashSet;

use super::crew::Member;
use crate::{Fine, Observation, Order, Point, UnitId};

/// Frames from a gather landing to the tick on which the worker can start at its patch.
const LEAD: u32 = 11;
/// A miner's timer reaches 0 this many frames before the patch can be taken over.
const RELEASE_DELAY: u32 = 7;
/// Approaches are recorded from this gap inwards.
const NEAR: i32 = 100;
/// A worker this close, in pixels or in frames since its command, is in time for a hand-over.
const IN_TIME: u32 = 20;

/// A worker's state on the way to a patch. Paths recur, so it tells when the worker will arrive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    patch: UnitId,
    position: Point,
    velocity: Fine,
}

/// The keys of one worker's current approach, by frame.
pub(super) type Approach = Vec<(u32, Key)>;

#[derive(Default)]
pub(super) struct Timing {
    /// States from which a gather lands `LEAD` frames before arrival.
    send_from: HashSet<Key>,
}

impl Timing {
    /// Whether to repeat the gather to worker `index`, which is empty and has not strayed.
    pub fn resend(&mut self, index: usize, member: &mut Member, seen: &Observation) -> bool {
        let worker = &seen.workers[index];
        let Some(patch) = member.patch.and_then(|id| seen.patch(id)) else { return false };
        let gap = worker.bounds().gap(patch.bounds());
        let walking = worker.order == Order::MOVE_TO_MINERALS;
        let lead = LEAD.saturating_add(seen.latency);
        if gap == 0 {
            self.learn(&member.approach, seen.frame.wrapping_sub(lead));
            member.approach.clear();
        } else if gap <= NEAR {
            let key = Key { patch: patch.id, position: worker.position, velocity: worker.velocity };
            // Only the last `lead` frames are ever read; a worker may stand here all game.
            member.approach.retain(|&(frame, _)| seen.frame.wrapping_sub(frame) <= lead);
            member.approach.push((seen.frame, key));
            if walking && member.is_ready(seen) && self.send_from.contains(&key) {
                return true;
            }
        }
        let in_time = gap <= IN_TIME as i32 || member.silence(seen) <= IN_TIME;
        walking
            && in_time
            && seen.workers.iter().any(|partner| {
                partner.order == Order::MINING_MINERALS
                    && partner.order_target == Some(patch.id)
                    && u32::from(partner.mining_timer) + RELEASE_DELAY == lead
            })
    }

    /// Notes the state of frame `ideal` as one to send from, and forgets those clearly too late.
    fn learn(&mut self, approach: &Approach, ideal: u32) {
        let Some(&(_, key)) = approach.iter().find(|(frame, _)| *frame == ideal) else { return };
        for (_, late) in approach.iter().filter(|(frame, _)| frame.saturating_sub(ideal) > 2) {
            self.send_from.remove(late);
        }
        self.send_from.insert(key);
    }
}
