//! Units coming and going, and the game's list of them.
//!
//! The list fixes the order in which units act, and each unit's timer after a reset. A new unit
//! goes in second, behind the first; so any unit made or lost anywhere shifts the older ones.

use std::sync::Arc;

use super::resources::Patch;
use super::{Simulation, Turn};
use crate::collision::Body;
use crate::{
    Base, Direction, Point, Race, Solid, SolidId, SolidKind, Worker, WorkerId, worker_box,
};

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
        self.resources.patches.push(Patch { amount: solid.amount, miner: None });
        self.make_room_for(&solid);
        self.enlist(Unit::Solid(id));
        id
    }

    /// Turns a solid into another, and says whether it existed. It keeps its id and its place in
    /// the list of units, as a geyser does when a refinery is started, finished or destroyed on it.
    ///
    /// If its kind changes, workers treat it as destroyed: one that is inside comes out empty at its
    /// usual time. What it holds becomes `solid.amount`.
    pub fn replace_solid(&mut self, id: SolidId, solid: Solid) -> bool {
        let Some(&old) = self.field.solid(id) else { return false };
        self.clock += 1;
        let precedence =
            if old.bounds == solid.bounds { self.field.precedence(id) } else { -self.clock };
        let field = Arc::make_mut(&mut self.field);
        field.remove(id);
        field.put(id, solid, precedence);
        if old.kind != solid.kind {
            self.drop_references(id);
        }
        self.resources.patches[id.index()].amount = solid.amount;
        self.make_room_for(&solid);
        true
    }

    /// Puts a finished refinery with all its gas on geyser `index` of the base that this game was
    /// made from, and returns its id. `None` if there is no such geyser.
    pub fn build_refinery(&mut self, base: &Base, race: Race, index: usize) -> Option<SolidId> {
        let (id, geyser) = (base.geyser_id(index)?, base.geysers[index]);
        self.replace_solid(id, Solid::refinery(race, geyser.position, geyser.amount)).then_some(id)
    }

    /// Destroys a refinery, and says whether there was one. As in the game, it becomes a geyser on
    /// its turn in the next frame. The geyser keeps the gas that was left.
    pub fn destroy_refinery(&mut self, id: SolidId) -> bool {
        let is_refinery = self.solid(id).is_some_and(|solid| solid.kind == SolidKind::Refinery);
        self.dying.extend(is_refinery.then_some((self.frame + 1, id)));
        is_refinery
    }

    fn make_room_for(&mut self, solid: &Solid) {
        self.has_gas |= solid.kind == SolidKind::Refinery;
        for worker in &mut self.workers {
            if solid.bounds.overlaps(worker_box(worker.position()))
                && !worker.is_inside()
                && (solid.stops_ghosts() || !worker.is_ghost())
            {
                worker.motion.start_afresh();
            }
        }
        self.awake.fill(self.turns.len());
    }

    fn drop_references(&mut self, id: SolidId) {
        self.resources.patches[id.index()] = Patch { amount: 0, miner: None };
        self.resources.waiting.retain(|&(patch, _)| patch != id);
        self.dying.retain(|&(_, patch)| patch != id);
        self.workers.iter_mut().for_each(|worker| worker.drop_references(id));
    }

    /// Destroys a patch or a building, and says whether it existed.
    pub fn remove_solid(&mut self, id: SolidId) -> bool {
        if self.field.solid(id).is_none() {
            return false;
        }
        Arc::make_mut(&mut self.field).remove(id);
        self.drop_references(id);
        self.delist(Unit::Solid(id))
    }

    /// Sets what is left in a patch or refinery. A patch runs out with the load that takes the last.
    pub fn set_amount(&mut self, patch: SolidId, amount: u32) {
        if self.field.solid(patch).is_some() {
            self.resources.patches[patch.index()].amount = amount;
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
        self.resources.waiting.retain(|&(_, worker)| worker != id);
        self.inside.retain(|&worker| worker != id);
        // The slots have moved even if it was inside, and so not in the list.
        self.units.retain(|&unit| unit != Unit::Worker(id));
        self.order_turns();
        if let Some(patch) = self.resources.patches.iter().position(|patch| patch.miner == Some(id))
        {
            self.release(SolidId(patch as u16));
        }
        true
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
        let covers =
            |body: &Body| body.is_listed && worker_box(body.position).overlaps(worker_box(at));
        self.field.has_room(at) && !self.bodies.iter().any(covers)
    }

    pub(super) fn enlist(&mut self, unit: Unit) {
        self.units.insert(self.units.len().min(1), unit);
        self.order_turns();
    }

    pub(super) fn delist(&mut self, unit: Unit) -> bool {
        let Some(place) = self.place(unit) else { return false };
        self.units.remove(place);
        self.order_turns();
        true
    }

    /// A worker's index in the list of units, unless it is inside a refinery.
    pub(crate) fn list_place(&self, id: WorkerId) -> Option<usize> {
        self.place(Unit::Worker(id))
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
        self.turn_of = vec![None; self.workers.len()];
        for (index, turn) in (0..).zip(&self.turns) {
            self.turn_of[turn.slot] = Some(index);
        }
        self.awake.fill(self.turns.len());
        self.due.resize(self.turns.len());
    }
}
