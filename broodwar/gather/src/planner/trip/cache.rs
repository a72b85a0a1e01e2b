//! Keeps the plans that have been found, by the exact state in which their leg begins.
//!
//! The game is deterministic, so a plan that was simulated from a state once holds for every worker
//! that comes to it, apart from resets. Those move only ticks, never steps, and are allowed for when
//! a plan is chosen.

use std::collections::HashMap;

use tempi_sim::{Field, Fine, SolidId, Worker};

use super::leg::{Leg, StateId};
use crate::planner::model::{AllFree, Goal};

/// The cache starts afresh with this many states, of about a kilobyte each.
const MAX_STATES: usize = 40_000;
const FREED_A_FRAME: usize = 200;

struct State {
    worker: Worker,
    legs: Vec<Leg>,
}

/// What decides a worker's future at either end of a leg.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    PickUp(SolidId, Fine),
    Delivery { home: Option<SolidId>, position: Fine, speed: i32, course: u8, heading: u8 },
}

#[derive(Default)]
pub struct PlanCache {
    states: Vec<State>,
    /// Never iterated, so its random order cannot show.
    index: HashMap<Key, StateId>,
    /// States that are no longer valid. Freeing them all at once would make a slow frame.
    discarded: Vec<State>,
}

impl PlanCache {
    pub fn is_full(&self) -> bool {
        self.states.len() >= MAX_STATES
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.discarded.append(&mut self.states);
        self.index.clear();
    }

    /// Frees some of what was forgotten; call it on every frame.
    pub fn tidy_up(&mut self) {
        self.discarded.truncate(self.discarded.len().saturating_sub(FREED_A_FRAME));
    }

    pub fn worker(&self, state: StateId) -> &Worker {
        &self.states[state.0 as usize].worker
    }

    pub fn leg(&self, from: StateId, goal: Goal) -> Option<&Leg> {
        self.states[from.0 as usize].legs.iter().find(|leg| leg.goal() == goal)
    }

    /// Takes a leg out, so that the search can add to it and to the states at once.
    pub fn take_leg(&mut self, from: StateId, goal: Goal) -> Option<Leg> {
        let legs = &mut self.states[from.0 as usize].legs;
        legs.iter().position(|leg| leg.goal() == goal).map(|place| legs.swap_remove(place))
    }

    pub fn put_leg(&mut self, from: StateId, leg: Leg) {
        self.states[from.0 as usize].legs.push(leg);
    }

    /// A state in the middle of a leg, which no other worker will come to.
    pub fn midway(&mut self, worker: Worker) -> StateId {
        self.states.push(State { worker, legs: Vec::new() });
        StateId(self.states.len() as u32 - 1)
    }

    /// The state of a worker that mines `patch` from `position`, on the frame on which it picks up.
    pub fn pick_up(&mut self, field: &Field, patch: SolidId, position: Fine) -> Option<StateId> {
        let key = Key::PickUp(patch, position);
        if let Some(&known) = self.index.get(&key) {
            return Some(known);
        }
        let mut worker = Worker::mining(field, patch, position, 0)?;
        worker.think(field, &AllFree);
        Some(self.insert(key, worker))
    }

    /// The state of a worker that has delivered on this frame.
    pub fn delivery(&mut self, field: &Field, worker: &Worker) -> StateId {
        // On the next frame it only settles, after which many more states are alike.
        let mut settled = worker.clone();
        settled.walk(field, 0);
        let (course, heading) = (settled.course().0, settled.heading().0);
        let key = Key::Delivery {
            home: worker.target(),
            position: settled.fine_position(),
            speed: settled.speed(),
            course,
            heading,
        };
        self.index.get(&key).copied().unwrap_or_else(|| self.insert(key, worker.clone()))
    }

    fn insert(&mut self, key: Key, worker: Worker) -> StateId {
        let id = self.midway(worker);
        self.index.insert(key, id);
        id
    }
}
