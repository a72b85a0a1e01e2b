//! One frame: the reset, movement, orders, and the commands that land.

use super::{Simulation, Turn, Unit};
use crate::collision::{Body, Neighbour, Surroundings};
use crate::{
    Event, LOAD, Order, Patches, RESET_PERIOD, Solid, SolidId, SolidKind, WorkerId, worker_box,
};

impl Simulation {
    /// Plays one frame.
    pub fn step(&mut self) {
        self.frame += 1;
        if self.frame == self.next_reset {
            self.reset_timers();
        }
        self.move_workers();
        self.run_orders();
        if !self.pending.is_empty() {
            self.land_commands();
        }
    }

    fn reset_timers(&mut self) {
        self.next_reset += RESET_PERIOD;
        for turn in &self.turns {
            self.workers[turn.slot].set_order_timer((turn.place % 8) as u8);
        }
    }

    fn move_workers(&mut self) {
        let has_gas_queue = self.has_gas && self.workers.iter().any(|worker| worker.stops_ghosts());
        let mut crowd = Vec::new();
        for turn in 0..self.turns.len() {
            let slot = self.turns[turn].slot;
            let worker = &self.workers[slot];
            if worker.motion.is_asleep() {
                continue;
            }
            let was_escaping = worker.motion.is_escaping();
            crowd.clear();
            if !worker.is_ghost() || (has_gas_queue && worker.minds_gas_queues()) {
                self.list_crowd(slot, &mut crowd);
            }
            let worker = &mut self.workers[slot];
            worker.walk_among(&Surroundings {
                field: &self.field,
                frame: self.frame,
                crowd: &crowd,
            });
            self.clock += 1;
            self.bodies[slot].move_to(worker.position(), self.clock);
            if was_escaping && !worker.motion.is_escaping() {
                self.alert_overlapping(slot);
            }
        }
    }

    /// Lists the workers and eggs that stop the worker in `slot`, newest first.
    fn list_crowd(&self, slot: usize, crowd: &mut Vec<Neighbour>) {
        let worker = &self.workers[slot];
        for (place, (other, body)) in self.workers.iter().zip(&self.bodies).enumerate().rev() {
            if place != slot && worker.collides_with(other) {
                crowd.push(other.motion.as_neighbour(body));
            }
        }
        if !worker.is_ghost() {
            crowd.extend(self.field.eggs());
        }
    }

    /// Makes the workers that are not gathering check for an overlap, if they touch this one.
    fn alert_overlapping(&mut self, slot: usize) {
        let own = worker_box(self.workers[slot].position());
        for other in &mut self.workers {
            if !other.is_ghost() && worker_box(other.position()).overlaps(own) {
                other.motion.needs_check = true;
            }
        }
    }

    fn run_orders(&mut self) {
        let mut entered = Vec::new();
        for turn in 0..self.turns.len() {
            if !self.dying.is_empty() {
                self.clear_dying(self.turns[turn].place);
            }
            let Turn { place, slot } = self.turns[turn];
            let worker = &mut self.workers[slot];
            let resets_collision = worker.order() == Order::ResetHarvestCollision;
            let event = worker.think_among(&self.field, &self.resources, &self.bodies);
            if resets_collision && worker.motion.is_starting_afresh() {
                self.alert_overlapping(slot);
            }
            match event {
                Some(Event::Entered(_)) => entered.push(slot),
                Some(event) => self.apply(self.bodies[slot].id, place, event),
                None => {}
            }
        }
        if !self.dying.is_empty() {
            self.clear_dying(usize::MAX);
        }
        if !(self.inside.is_empty() && entered.is_empty()) {
            self.run_refineries(&entered);
        }
    }

    /// Takes the workers that have `entered` off the map, and gives those already inside their turn.
    fn run_refineries(&mut self, entered: &[usize]) {
        for &slot in entered {
            self.bodies[slot].is_listed = false;
            self.delist(Unit::Worker(self.bodies[slot].id));
        }
        let mut inside = std::mem::take(&mut self.inside);
        inside.retain(|&id| {
            let Some(slot) = self.slot(id) else { return false };
            let worker = &mut self.workers[slot];
            let event = worker.think_among(&self.field, &self.resources, &self.bodies);
            if worker.is_inside() {
                return true;
            }
            self.clock += 1;
            self.bodies[slot] = Body::new(id, worker.position(), self.clock);
            self.enlist(Unit::Worker(id));
            event.into_iter().for_each(|event| self.apply(id, usize::MAX, event));
            false
        });
        for &slot in entered {
            inside.insert(inside.len().min(1), self.bodies[slot].id);
        }
        self.inside = inside;
    }

    fn apply(&mut self, worker: WorkerId, place: usize, event: Event) {
        match event {
            Event::Claimed(patch) => self.resources.patches[patch.index()].miner = Some(worker),
            Event::Queued(patch) => self.resources.waiting.push((patch, worker)),
            Event::LeftQueue(_) => self.resources.waiting.retain(|&(_, waiting)| waiting != worker),
            Event::Abandoned(patch) => self.release(patch),
            Event::Mined(patch, _) => {
                let left = self.resources.amount(patch).saturating_sub(LOAD);
                self.resources.patches[patch.index()].amount = left;
                if left == 0 && self.solid(patch).is_some_and(|it| it.kind == SolidKind::Patch) {
                    let has_had_its_turn = self.place(Unit::Solid(patch)) < Some(place);
                    self.dying.push((self.frame + u32::from(has_had_its_turn), patch));
                }
                self.release(patch);
            }
            Event::Delivered(load) => self.minerals = self.minerals.saturating_add(load),
            Event::DeliveredGas(load) => self.gas = self.gas.saturating_add(load),
            Event::Entered(_) => {}
        }
    }

    /// Hands a patch to the worker that has waited longest, within the releasing worker's turn.
    pub(super) fn release(&mut self, patch: SolidId) {
        let heir = (0..self.resources.waiting.len()).find(|&place| {
            let (wanted, worker) = self.resources.waiting[place];
            wanted == patch
                && self.slot(worker).is_some_and(|slot| self.workers[slot].claim_from_queue())
        });
        self.resources.patches[patch.index()].miner =
            heir.map(|place| self.resources.waiting.remove(place).1);
    }

    /// Removes the dying solids whose turn comes before place `before` in the list.
    fn clear_dying(&mut self, before: usize) {
        let is_due = |&(frame, patch): &(u32, SolidId)| {
            frame <= self.frame && self.place(Unit::Solid(patch)) < Some(before)
        };
        let due: Vec<SolidId> =
            self.dying.iter().filter(|entry| is_due(entry)).map(|&(_, patch)| patch).collect();
        for id in due {
            match self.solid(id).filter(|solid| solid.kind == SolidKind::Refinery) {
                Some(refinery) => {
                    let geyser =
                        Solid { amount: self.amount(id), ..Solid::geyser(refinery.position) };
                    self.replace_solid(id, geyser)
                }
                None => self.remove_solid(id),
            };
        }
    }

    pub(super) fn land_commands(&mut self) {
        let (frame, mut pending) = (self.frame, std::mem::take(&mut self.pending));
        for (_, worker, command) in pending.extract_if(.., |(lands, ..)| *lands <= frame) {
            if let Some(slot) = self.slot(worker) {
                self.workers[slot].land(&self.field, command);
            }
        }
        self.pending = pending;
    }
}
