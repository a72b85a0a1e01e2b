//! Who works here, on which patch, and what each has just done.

use std::ops::{Deref, DerefMut};

use super::timing::Approach;
use super::travel::Leg;
use crate::roster::Roster;
use crate::{Observation, Order, UnitId, Worker};

/// What is remembered of one worker.
pub(super) struct Member {
    pub id: UnitId,
    pub patch: Option<UnitId>,
    /// The frame of its last command, and the latency then.
    last_command: Option<(u32, u32)>,
    /// It is empty for the first frame since it carried.
    pub delivered: bool,
    /// It carries for the first frame since it was empty.
    pub picked_up: bool,
    carrying: bool,
    /// Its mining timer has started. It holds the patch for a frame or a tick before that.
    pub mines: bool,
    /// The frame on which it set off, for as long as it may still take a detour.
    pub detour_since: Option<u32>,
    pub approach: Approach,
    pub leg: Option<Leg>,
}

impl Member {
    fn new(worker: &Worker, frame: u32) -> Self {
        Self {
            id: worker.id,
            patch: None,
            last_command: None,
            delivered: false,
            picked_up: false,
            carrying: worker.carrying,
            mines: false,
            // A worker that is handed over at a patch is not to be pulled off it for a trick.
            detour_since: (!worker.order.is_at_work_on_patch()).then_some(frame),
            approach: Approach::default(),
            leg: None,
        }
    }

    /// Frames since its last command.
    pub fn silence(&self, seen: &Observation) -> u32 {
        self.last_command.map_or(u32::MAX, |(frame, _)| seen.frame.wrapping_sub(frame))
    }

    pub fn note_command(&mut self, seen: &Observation) {
        self.last_command = Some((seen.frame, seen.latency));
    }

    /// Whether its last command has had time to show.
    pub fn is_ready(&self, seen: &Observation) -> bool {
        self.last_command.is_none_or(|(_, latency)| self.silence(seen) > latency)
    }
}

/// One member for each observed worker, in the same order.
#[derive(Default)]
pub(super) struct Crew {
    members: Roster<Member>,
    /// The patches of the last frame.
    patches: Vec<UnitId>,
}

impl Crew {
    pub fn observe(&mut self, seen: &Observation) {
        self.members.update(seen.workers.iter(), |worker| Member::new(worker, seen.frame));
        let patches = seen.patches.iter().map(|patch| patch.id);
        if !patches.clone().eq(self.patches.iter().copied()) {
            self.patches = patches.collect();
            for member in self.members.iter_mut() {
                member.patch.take_if(|patch| !self.patches.contains(patch));
            }
        }
        for (member, worker) in self.members.iter_mut().zip(&seen.workers) {
            member.delivered = member.carrying && !worker.carrying;
            member.picked_up = !member.carrying && worker.carrying;
            member.carrying = worker.carrying;
            member.mines =
                worker.order == Order::MINING_MINERALS && (member.mines || worker.mining_timer > 0);
            if member.delivered {
                member.detour_since = Some(seen.frame);
                member.approach.clear();
            }
        }
    }

    /// The patch with the fewest workers, and of those the nearest to the depot. So the `i`th
    /// worker to join takes the patch of rank `i` modulo the number of patches. One that is `full`
    /// at its load is taken only if all are.
    pub fn emptiest_patch(
        &self,
        seen: &Observation,
        full: impl Fn(UnitId, usize) -> bool,
    ) -> Option<UnitId> {
        let depot = seen.depot.bounds();
        let ranked = seen.patches.iter().map(|patch| {
            let load = self.iter().filter(|member| member.patch == Some(patch.id)).count();
            (load, full(patch.id, load), patch.bounds().gap(depot), patch.id)
        });
        ranked.min().map(|(.., id)| id)
    }
}

impl Deref for Crew {
    type Target = [Member];

    fn deref(&self) -> &[Member] {
        &self.members
    }
}

impl DerefMut for Crew {
    fn deref_mut(&mut self) -> &mut [Member] {
        &mut self.members
    }
}
