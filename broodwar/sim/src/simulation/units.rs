//! Units coming and going, and the game's list of them.
//!
//! The list fixes the order in which units act, and each unit's timer after a reset. A new unit
//! goes in second, behind the first; so any unit made or lost anywhere shifts the older ones.

use std::sync::Arc;

use super::minerals::Patch;
use super::{Simulation, Turn};
use crate::collision::Body;
use crate::{Direction, Point, Solid, SolidId, Worker, WorkerId, worker_box};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Solid(SolidId),
    Worker(WorkerId),
    /// One that is too far off to matter, except that it has a place in the list.
    Far,
}

impl Simulation {
    /// Places a patch or a building. A worker that it covers walks out from under it.
    ///
    /// # Panics
    /// On the 65,537th solid. The game has room for 1700 units.
    pub fn add_solid(&mut self, solid: Solid) -> SolidId {
        self.clock += 1;
        let id = Arc::make_mut(&mut self.field).add_with_precedence(solid, -self.clock);
        self.minerals.patches.push(Patch { amount: solid.amount, miner: None });
        for worker in self
            .workers
            .iter_mut()
            .filter(|worker| solid.bounds.overlaps(worker_box(worker.position())))
        {
            worker.motion.start_afresh();
        }
        self.enlist(Unit::Solid(id));
        id
    }

    /// Destroys a patch or a building, and says whether it existed.
    pub fn remove_solid(&mut self, id: SolidId) -> bool {
        if self.field.solid(id).is_none() {
            return false;
        }
        Arc::make_mut(&mut self.field).remove(id);
        self.minerals.patches[id.index()] = Patch { amount: 0, miner: None };
        self.minerals.waiting.retain(|&(patch, _)| patch != id);
        self.workers.iter_mut().for_each(|worker| worker.drop_references(id));
        self.delist(Unit::Solid(id))
    }

    /// Sets the minerals left in a patch. It runs out with the load that takes the last of them.
    pub fn set_amount(&mut self, patch: SolidId, amount: u32) {
        if self.field.solid(patch).is_some() {
            self.minerals.patches[patch.index()].amount = amount;
        }
    }

    /// Places an idle worker. See [`Self::is_free`] for where there is room.
    pub fn add_worker(&mut self, at: Point, heading: Direction) -> WorkerId {
        let (id, at) = (WorkerId(self.workers_made), self.terrain().area().nearest(at));
        self.workers_made += 1;
        self.clock += 1;
        self.workers.push(Worker::idle(at, heading));
        self.bodies.push(Body::new(id, at, self.clock));
        self.enlist(Unit::Worker(id));
        id
    }

    /// Takes a worker out of the game, and says whether it existed. Its patch goes to the next in line.
    pub fn remove_worker(&mut self, id: WorkerId) -> bool {
        let Some(slot) = self.slot(id) else { return false };
        self.workers.remove(slot);
        self.bodies.remove(slot);
        self.minerals.waiting.retain(|&(_, worker)| worker != id);
        if let Some(patch) = self.minerals.patches.iter().position(|patch| patch.miner == Some(id))
        {
            self.release(SolidId(patch as u16));
        }
        self.delist(Unit::Worker(id))
    }

    /// Makes a unit somewhere else on the map. All it does is shift the timers of the next reset.
    pub fn add_far_unit(&mut self) {
        self.enlist(Unit::Far);
    }

    /// Destroys the newest far-off unit, and says whether there was one.
    pub fn remove_far_unit(&mut self) -> bool {
        self.delist(Unit::Far)
    }

    /// Whether a new worker at `at` would be clear of walls, solids and other workers.
    pub fn is_free(&self, at: Point) -> bool {
        self.field.has_room(at)
            && !self.bodies.iter().any(|body| worker_box(body.position).overlaps(worker_box(at)))
    }

    fn enlist(&mut self, unit: Unit) {
        self.units.insert(self.units.len().min(1), unit);
        self.order_turns();
    }

    fn delist(&mut self, unit: Unit) -> bool {
        let Some(place) = self.place(unit) else { return false };
        self.units.remove(place);
        self.order_turns();
        true
    }

    pub(super) fn place(&self, unit: Unit) -> Option<usize> {
        self.units.iter().position(|&listed| listed == unit)
    }

    pub(super) fn slot(&self, id: WorkerId) -> Option<usize> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok()
    }

    fn order_turns(&mut self) {
        let turn = |(place, unit): (usize, &Unit)| match *unit {
            Unit::Worker(id) => Some(Turn { place, slot: self.slot(id)? }),
            _ => None,
        };
        self.turns = self.units.iter().enumerate().filter_map(turn).collect();
    }
}
