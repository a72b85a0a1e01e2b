//! One frame: the reset, movement, orders, and the commands that land.

use super::{Simulation, Turn, Unit};
use crate::collision::{Body, Neighbour, Surroundings};
use crate::field::Precedence;
use crate::{
    Event, LOAD, Order, Patches, RESET_PERIOD, Rect, Solid, SolidId, SolidKind, TOP_SPEED, Worker,
    WorkerId, worker_box,
};

/// In pixels, with room for the fraction.
const LONGEST_STEP: i32 = TOP_SPEED / 256 + 1;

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
        let gas_queue = if self.has_gas { self.gas_queue_area() } else { None };
        let mut next = 0;
        while let Some(turn) = self.take_plain_steps(next, gas_queue) {
            next = turn + 1;
            let slot = self.turns[turn].slot;
            let worker = &mut self.workers[slot];
            // A new path may have to go round the queue, however far off that is.
            if gas_queue.is_some() || !worker.is_ghost() || worker.motion.is_escaping() {
                self.move_in_crowd(turn);
            } else {
                worker.walk_in_full(&Surroundings {
                    field: &self.field,
                    frame: self.frame,
                    crowd: &[],
                });
                self.bodies[slot].move_to(worker.position(), self.clock + 1 + turn as Precedence);
                self.awake.set(turn, !worker.motion.is_asleep());
            }
        }
        self.clock += self.turns.len() as Precedence;
    }

    /// Moves the workers from turn `first` on, up to one that needs more than a plain step on its
    /// own, and returns that one's turn.
    #[inline(always)]
    fn take_plain_steps(&mut self, first: usize, gas_queue: Option<Rect>) -> Option<usize> {
        let alone = Surroundings { field: &self.field, frame: self.frame, crowd: &[] };
        let (workers, turns, time) = (&mut self.workers[..], &self.turns[..], self.clock + 1);
        let bodies = &mut self.bodies[..workers.len()];
        self.awake.find_from(first, |turn| {
            let slot = turns[turn].slot;
            let worker = &mut workers[slot];
            let is_alone =
                worker.is_ghost() && gas_queue.is_none_or(|area| !area.contains(worker.position()));
            let has_stepped = is_alone && worker.motion.take_plain_step(&alone);
            if has_stepped {
                bodies[slot].move_to(worker.position(), time + turn as Precedence);
            }
            !has_stepped
        })
    }

    /// The pixels from which one step can reach a worker that waits for gas, if any does.
    fn gas_queue_area(&self) -> Option<Rect> {
        let waiting = self.workers.iter().filter(|worker| worker.stops_ghosts());
        // Both of them may take a step.
        let near = |worker: &Worker| worker_box(worker.position()).ring().grown(2 * LONGEST_STEP);
        waiting.map(near).reduce(Rect::union)
    }

    /// Moves a worker that others may stop, or that may come to overlap them.
    #[inline(never)]
    fn move_in_crowd(&mut self, turn: usize) {
        let slot = self.turns[turn].slot;
        let mut crowd = std::mem::take(&mut self.crowd);
        self.list_crowd(slot, &mut crowd);
        let worker = &mut self.workers[slot];
        let was_escaping = worker.motion.is_escaping();
        worker.walk_among(&Surroundings { field: &self.field, frame: self.frame, crowd: &crowd });
        self.bodies[slot].move_to(worker.position(), self.clock + 1 + turn as Precedence);
        self.awake.set(turn, !worker.motion.is_asleep());
        if was_escaping && !worker.motion.is_escaping() {
            self.alert_overlapping(slot);
        }
        crowd.clear();
        self.crowd = crowd;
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
        for slot in 0..self.workers.len() {
            let other = &mut self.workers[slot];
            if !other.is_ghost() && worker_box(other.position()).overlaps(own) {
                other.motion.needs_check = true;
                self.wake(slot);
            }
        }
    }

    fn wake(&mut self, slot: usize) {
        if let Some(turn) = self.turn_of[slot] {
            self.awake.set(turn as usize, true);
        }
    }

    fn run_orders(&mut self) {
        let mut entered = Vec::new();
        self.count_down();
        let mut next = 0;
        while let Some(turn) = self.due.find_from(next, |_| true) {
            next = turn + 1;
            if !self.dying.is_empty() {
                self.clear_dying(self.turns[turn].place);
            }
            let Turn { place, slot } = self.turns[turn];
            match self.run_order(turn, slot) {
                None => {}
                Some(Event::Entered(_)) => entered.push(slot),
                Some(event) => self.apply(self.bodies[slot].id, place, event),
            }
        }
        if !self.dying.is_empty() {
            self.clear_dying(usize::MAX);
        }
        if !(self.inside.is_empty() && entered.is_empty()) {
            self.run_refineries(&entered);
        }
    }

    /// Runs every worker's timers, and notes the turns of those that must act.
    fn count_down(&mut self) {
        self.due.clear();
        for (workers, turns) in
            self.workers.chunks_mut(u64::BITS as usize).zip(self.turn_of.chunks(u64::BITS as usize))
        {
            // Which they are is close to random, so it is quicker to gather bits than to branch.
            let mut bits =
                workers.iter_mut().rfold(0_u64, |bits, it| bits << 1 | u64::from(it.count_down()));
            while bits != 0 {
                if let Some(turn) = turns[bits.trailing_zeros() as usize] {
                    self.due.set(turn as usize, true);
                }
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    fn run_order(&mut self, turn: usize, slot: usize) -> Option<Event> {
        let worker = &mut self.workers[slot];
        let resets_collision = worker.order() == Order::ResetHarvestCollision;
        let event = worker.act(&self.field, &self.resources, &self.bodies);
        self.awake.set(turn, !worker.motion.is_asleep());
        if resets_collision && worker.motion.is_starting_afresh() {
            self.alert_overlapping(slot);
        }
        event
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
            let event = worker.act(&self.field, &self.resources, &self.bodies);
            if worker.is_inside() {
                return true;
            }
            self.clock += 1;
            self.bodies[slot] = Body::new(id, worker.position(), self.clock);
            self.enlist(Unit::Worker(id));
            if let Some(event) = event {
                self.apply(id, usize::MAX, event);
            }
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
    /// That worker acts on this very frame, if its own turn is still to come.
    pub(super) fn release(&mut self, patch: SolidId) {
        let heir = (0..self.resources.waiting.len()).find(|&place| {
            let (wanted, worker) = self.resources.waiting[place];
            wanted == patch
                && self.slot(worker).is_some_and(|slot| self.workers[slot].claim_from_queue())
        });
        let heir = heir.map(|place| self.resources.waiting.remove(place).1);
        self.resources.patches[patch.index()].miner = heir;
        if let Some(turn) = heir.and_then(|heir| self.turn_of[self.slot(heir)?]) {
            self.due.set(turn as usize, true);
        }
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
