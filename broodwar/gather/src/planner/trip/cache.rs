//! Keeps the plans that have been found, by the exact state in which their leg begins.
//!
//! The game is deterministic, so a plan that was simulated from a state once holds for every worker
//! that comes to it, apart from resets. Those move only ticks, never steps, and are allowed for when
//! a plan is chosen.

use std::collections::HashMap;

use tempi_sim::{Field, Fine, Order, Point, SolidId, SolidKind, Worker};

use super::leg::{Leg, StateId};
use crate::planner::frames::Frame;
use crate::planner::model::{AllFree, Goal, Scene, SceneChange};

/// Past either limit the cache drops what has gone unused for longest, down to three quarters of
/// both. A state takes about 200 bytes.
const MAX_LEG_BYTES: usize = 1_900_000;
const MAX_STATES: usize = 5500;
/// Room for the states that one frame may add beyond the limit.
const SPARE_STATES: usize = 500;
/// After this many expansions, a leg's plans are worth trying on legs like it.
const EXEMPLARY: u32 = 8;
/// Legs are alike if they begin at most this many pixels apart.
const SIMILAR: i32 = 24;

struct State {
    worker: Worker,
    /// The first frame of its legs on which a command can land. It is 0 unless the game has turns
    /// of several frames.
    first_landing: Frame,
    /// After a delivery, the frames by which its speed puts it ahead of a worker at rest, once known.
    head_start: Option<f32>,
    legs: Vec<Leg>,
    /// The [`PlanCache::clock`] when a worker last had a use for it.
    last_use: u32,
}

/// What decides a worker's future at either end of a leg.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    PickUp(SolidId, Fine),
    Delivery {
        order: Order,
        home: Option<SolidId>,
        position: Fine,
        speed: i16,
        course: u8,
        heading: u8,
    },
}

#[derive(Default)]
pub struct PlanCache {
    states: Vec<State>,
    /// Places in `states` that may be filled anew.
    vacant: Vec<StateId>,
    /// By key and first landing. Its random order never shows.
    index: HashMap<(Key, u8), StateId>,
    /// The legs that have had a fair share of search, each with the pixel on which it begins.
    searched: Vec<(Goal, Point, StateId)>,
    leg_bytes: usize,
    /// Counts frames.
    clock: u32,
}

impl PlanCache {
    pub fn worker(&self, state: StateId) -> &Worker {
        &self.states[state.index()].worker
    }

    pub fn first_landing(&self, state: StateId) -> Frame {
        self.states[state.index()].first_landing
    }

    pub fn leg(&self, from: StateId, goal: Goal) -> Option<&Leg> {
        self.states[from.index()].legs.iter().find(|leg| leg.goal() == goal)
    }

    pub fn head_start(&self, delivery: StateId) -> Option<f32> {
        self.states[delivery.index()].head_start
    }

    pub fn set_head_start(&mut self, delivery: StateId, frames: f32) {
        self.states[delivery.index()].head_start = Some(frames);
    }

    /// Up to `count` well-searched legs to `goal` that begin much as `worker` does, the likest first.
    pub fn similar_legs(
        &self,
        worker: &Worker,
        goal: Goal,
        count: usize,
    ) -> impl Iterator<Item = &Leg> {
        let here = worker.position();
        let near = self
            .searched
            .iter()
            .filter(|entry| entry.0 == goal && entry.1.distance(here) <= SIMILAR);
        let unlikeness = |&(_, there, state): &(Goal, Point, StateId)| {
            let other = self.worker(state);
            let turn = i32::from(other.course().0.wrapping_sub(worker.course().0) as i8).abs();
            (here.distance(there) + turn / 4 + (other.speed() - worker.speed()).abs() / 64, state)
        };
        let mut ranked: Vec<_> = near.map(unlikeness).collect();
        ranked.sort_by_key(|&(unlikeness, _)| unlikeness);
        ranked.into_iter().filter_map(move |(_, state)| self.leg(state, goal)).take(count)
    }

    /// Takes a leg out, so that the search can add to it and to the states at once.
    pub fn take_leg(&mut self, from: StateId, goal: Goal) -> Option<Leg> {
        let legs = &mut self.states[from.index()].legs;
        let leg = legs.swap_remove(legs.iter().position(|leg| leg.goal() == goal)?);
        self.leg_bytes -= leg.bytes();
        Some(leg)
    }

    pub fn put_leg(&mut self, from: StateId, leg: Leg) {
        self.leg_bytes += leg.bytes();
        let entry = (leg.goal(), self.worker(from).position(), from);
        if leg.expansions() == EXEMPLARY && !self.searched.contains(&entry) {
            self.searched.push(entry);
        }
        let legs = &mut self.states[from.index()].legs;
        legs.reserve_exact(1);
        legs.push(leg);
        self.keep(from);
    }

    /// Marks a state as in use. A [`StateId`] that is held outside the cache stays good only if
    /// this is called on every frame.
    pub fn keep(&mut self, state: StateId) {
        self.states[state.index()].last_use = self.clock;
    }

    /// A state in the middle of a leg, which no other worker will come to.
    pub fn midway(&mut self, worker: Worker, first_landing: Frame) -> StateId {
        let state =
            State { worker, first_landing, head_start: None, legs: Vec::new(), last_use: 0 };
        if let Some(id) = self.vacant.pop() {
            self.states[id.index()] = state;
            return id;
        }
        if self.states.is_empty() {
            self.states.reserve_exact(MAX_STATES + SPARE_STATES);
        }
        self.states.push(state);
        StateId::new(self.states.len() - 1)
    }

    /// The state in which a worker that works `patch` from `position` picks up. One in a refinery
    /// is taken to come out at the door.
    pub fn pick_up(
        &mut self,
        field: &Field,
        patch: SolidId,
        position: Fine,
        first_landing: Frame,
    ) -> Option<StateId> {
        if field.solid(patch)?.kind == SolidKind::Refinery {
            let mut worker = Worker::inside(field, patch, position.pixel(), 1)?;
            worker.think(field, &AllFree);
            return worker.has_cargo().then(|| self.exit(patch, &worker, first_landing));
        }
        let key = (Key::PickUp(patch, position), first_landing as u8);
        if let Some(&known) = self.index.get(&key) {
            return Some(known);
        }
        let mut worker = Worker::mining(field, patch, position, 0)?;
        worker.think(field, &AllFree);
        Some(self.find_or_add(key.0, &worker, first_landing))
    }

    /// The state of a worker that has come out of `refinery` on this frame.
    pub fn exit(&mut self, refinery: SolidId, worker: &Worker, first_landing: Frame) -> StateId {
        self.find_or_add(Key::PickUp(refinery, worker.fine_position()), worker, first_landing)
    }

    /// The state of a worker that has delivered on this frame.
    pub fn delivery(&mut self, field: &Field, worker: &Worker, first_landing: Frame) -> StateId {
        // On the next frame it only settles, after which many more states are alike.
        let mut settled = worker.clone();
        settled.walk(field, 0);
        let key = Key::Delivery {
            order: worker.order(),
            home: worker.target(),
            position: settled.fine_position(),
            speed: settled.speed() as i16,
            course: settled.course().0,
            heading: settled.heading().0,
        };
        self.find_or_add(key, worker, first_landing)
    }

    fn find_or_add(&mut self, key: Key, worker: &Worker, first_landing: Frame) -> StateId {
        let key = (key, first_landing as u8);
        self.index.get(&key).copied().unwrap_or_else(|| {
            let id = self.midway(worker.clone(), first_landing);
            self.index.insert(key, id);
            id
        })
    }

    /// Marks the legs that a change may touch as stale. The search plays their plans again before
    /// it does anything else with them, and keeps those that still hold.
    pub fn note_change(&mut self, change: &SceneChange, scene: &Scene) {
        for State { worker, legs, .. } in &mut self.states {
            change.gone().iter().for_each(|&dead| worker.forget(dead));
            for leg in legs {
                if change.touches_way(worker.position(), leg.goal().bounds(scene)) {
                    leg.mark_stale();
                }
            }
        }
    }

    /// Call it on every frame, before any state is looked up. It keeps the cache within its size.
    pub fn begin_frame(&mut self) {
        if self.exceeds(100) {
            self.evict();
        }
        self.clock += 1;
    }

    fn exceeds(&self, percent: usize) -> bool {
        self.leg_bytes > MAX_LEG_BYTES / 100 * percent
            || self.states.len() - self.vacant.len() > MAX_STATES / 100 * percent
    }

    fn evict(&mut self) {
        // The states that a state leads to are looked up with it, so they count as used with it.
        let mut last_use: Vec<u32> = self.states.iter().map(|state| state.last_use).collect();
        for (state, to) in self.successors() {
            last_use[to.index()] = last_use[to.index()].max(state.last_use.saturating_sub(1));
        }
        let mut with_legs: Vec<usize> = (0..self.states.len()).collect();
        with_legs.retain(|&place| !self.states[place].legs.is_empty());
        with_legs.sort_by_key(|&place| last_use[place]);
        self.free_unreached();
        for batch in with_legs.chunks(with_legs.len() / 5 + 1) {
            if !self.exceeds(75) {
                break;
            }
            for &place in batch {
                let legs = std::mem::take(&mut self.states[place].legs);
                self.leg_bytes -= legs.iter().map(Leg::bytes).sum::<usize>();
            }
            self.free_unreached();
        }
    }

    /// Frees the states that have no legs, that no plan leads to, and that no worker is using.
    fn free_unreached(&mut self) {
        let is_in_use = |state: &State| !state.legs.is_empty() || state.last_use == self.clock;
        let mut is_kept: Vec<bool> = self.states.iter().map(is_in_use).collect();
        self.successors().for_each(|(_, to)| is_kept[to.index()] = true);
        self.searched.retain(|entry| !self.states[entry.2.index()].legs.is_empty());
        self.index.retain(|_, id| is_kept[id.index()]);
        self.vacant =
            (0..self.states.len()).filter(|&place| !is_kept[place]).map(StateId::new).collect();
    }

    fn successors(&self) -> impl Iterator<Item = (&State, StateId)> {
        self.states.iter().flat_map(|state| {
            state.legs.iter().flat_map(Leg::plans).map(move |plan| (state, plan.to))
        })
    }
}

#[cfg(test)]
mod tests {
    use tempi_sim::Point;

    use super::*;
    use crate::planner::fixture;

    #[test]
    fn it_stays_within_its_size_and_keeps_the_state_in_use() {
        let (scene, mut cache) = (fixture::context().scene, PlanCache::default());
        let pick_up = |cache: &mut PlanCache, n| {
            let position = Fine::from(Point::new(363, 480)) + Fine::new(n % 256, n / 256);
            cache.pick_up(scene.field(), scene.patch(0).solid, position, 0).unwrap()
        };
        let used = pick_up(&mut cache, 0);
        for n in 0..20_000 {
            cache.begin_frame();
            let state = pick_up(&mut cache, n);
            cache.put_leg(state, Leg::new(Goal::Depot));
            cache.keep(used);
        }
        assert!(cache.states.len() <= MAX_STATES + 1);
        assert!(pick_up(&mut cache, 0) == used && cache.leg(used, Goal::Depot).is_some());
    }
}
