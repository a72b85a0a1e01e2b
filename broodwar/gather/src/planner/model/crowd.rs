//! The other workers at a base, as far as they get in one worker's way.
//!
//! Gathering workers pass through each other, but not through one that waits for gas. A worker
//! under a move command is stopped by all, and one that leaves a refinery steps out beside them.

use tempi_sim::{Order, OtherWorker, worker_box};

use super::scene::Scene;
use super::sighting::Sighting;
use crate::roster::Roster;
use crate::{Observation, UnitId};

/// A queue for gas that is further off than this changes no path.
const QUEUE_RANGE: i32 = 160;

struct Member {
    id: UnitId,
    /// On the frame before this one, and on this one.
    before: Sighting,
    now: Sighting,
    /// Whether it stood on its destination on the frame before, and whether it does now.
    was_standing: bool,
    is_standing: bool,
}

#[derive(Default)]
pub struct Crowd {
    members: Roster<Member>,
    has_gas_queue: bool,
}

impl Crowd {
    /// Takes in every worker of this frame, whoever commands it.
    pub fn update(&mut self, seen: &Observation, scene: &Scene) {
        self.members.update(seen.all_workers(), |worker| {
            let now = scene.sight(worker);
            Member { id: worker.id, before: now, now, was_standing: false, is_standing: false }
        });
        for (member, worker) in self.members.iter_mut().zip(seen.all_workers()) {
            member.before = std::mem::replace(&mut member.now, scene.sight(worker));
            member.was_standing = member.is_standing;
            member.is_standing = is_standing(&member.before, &member.now, scene);
        }
        self.has_gas_queue = self.members.iter().any(|member| member.before.waits_for_gas());
    }

    /// The others as worker `id` met them on this frame, after it was seen as `before`. It is empty
    /// if they cannot have mattered.
    pub fn met_by(&self, id: UnitId, before: &Sighting) -> Vec<OtherWorker> {
        let comes_out = before.is_inside() && before.mining_timer <= 1;
        let minds_all = comes_out || !before.is_gathering();
        if !minds_all && (!self.has_gas_queue || before.is_at_patch()) {
            return Vec::new();
        }
        let is_met = |other: &&Member| {
            let is_queue = other.before.waits_for_gas()
                && other.before.position.distance(before.position) <= QUEUE_RANGE;
            other.id != id && !other.before.is_inside() && (minds_all || is_queue)
        };
        let met = |other: &Member| {
            // Newer workers move first.
            let (position, is_standing) = if comes_out || other.id > id {
                (other.now.position, other.was_standing || other.is_standing)
            } else {
                (other.before.position, other.was_standing)
            };
            OtherWorker { position, is_standing, waits_for_gas: other.before.waits_for_gas() }
        };
        self.members.iter().filter(is_met).map(met).collect()
    }

    /// Everyone who is not inside a refinery, as they are now.
    pub fn workers(&self) -> impl Iterator<Item = (UnitId, OtherWorker)> {
        self.members.iter().filter(|member| !member.now.is_inside()).map(|member| {
            let (position, waits_for_gas) = (member.now.position, member.now.waits_for_gas());
            (member.id, OtherWorker { position, is_standing: member.is_standing, waits_for_gas })
        })
    }
}

/// Whether a worker is on its destination, which a bot cannot see.
fn is_standing(before: &Sighting, now: &Sighting, scene: &Scene) -> bool {
    let target = now.target.and_then(|target| scene.field().solid(target));
    match now.order {
        _ if now.is_at_patch() || now.carrying != before.carrying => true,
        Some(Order::Move) => false,
        _ if now.is_gathering() => {
            target.is_some_and(|target| worker_box(now.position).gap(target.bounds) == 0)
        }
        _ => now.position == before.position,
    }
}
