//! Remembers legs. Workers start from the same few pixels trip after trip.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Leg, Query};

const DEFAULT_PATHS: usize = 1 << 12;
const MAX_PATHS: usize = 1 << 24;
/// Slots in which one query may be kept.
const WAYS: usize = 4;

/// A table of fixed size, so that it never pauses to grow. What it forgets is planned again.
pub(crate) struct PathCache {
    capacity: usize,
    /// Part of every hash, so that legs from before a change of the field are never found.
    generation: u64,
    /// Sets of [`WAYS`] slots, each with its hash, the newest first. Empty until it is used.
    slots: Mutex<Vec<Slot>>,
    nodes_searched: AtomicU64,
}

type Slot = Option<(u64, Arc<Leg>)>;

impl PathCache {
    pub fn new(paths: usize) -> Self {
        let capacity = paths.clamp(WAYS, MAX_PATHS).next_power_of_two();
        Self {
            capacity,
            generation: 0,
            slots: Mutex::default(),
            nodes_searched: AtomicU64::default(),
        }
    }

    /// Makes the table now, rather than in the frame that first needs it.
    pub fn allocate(&self) {
        self.slots().resize(self.capacity, None);
    }

    /// Forgets all paths at once. Their memory is reused bit by bit.
    pub fn clear(&mut self) {
        self.generation += 1;
    }

    pub fn get_or_plan(
        &self,
        query: Query,
        plan: impl FnOnce() -> Option<Leg>,
    ) -> Option<Arc<Leg>> {
        let mut slots = self.slots();
        slots.resize(self.capacity, None);
        let hash = hash(query).wrapping_add(self.generation);
        let first = (hash >> 32) as usize & (self.capacity - WAYS);
        let set = &mut slots[first..first + WAYS];
        if let Some((_, leg)) =
            set.iter().flatten().find(|(other, leg)| *other == hash && leg.query == query)
        {
            return Some(Arc::clone(leg));
        }
        let leg = Arc::new(plan()?);
        set.rotate_right(1);
        set[0] = Some((hash, Arc::clone(&leg)));
        Some(leg)
    }

    pub fn count_nodes(&self, nodes: usize) {
        self.nodes_searched.fetch_add(nodes as u64, Ordering::Relaxed);
    }

    pub fn nodes_searched(&self) -> u64 {
        self.nodes_searched.load(Ordering::Relaxed)
    }

    fn slots(&self) -> MutexGuard<'_, Vec<Slot>> {
        // Every slot is valid on its own, whatever happened to the thread that held the lock.
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for PathCache {
    fn default() -> Self {
        Self::new(DEFAULT_PATHS)
    }
}

/// A field is copied in order to be changed, which makes its paths worthless.
impl Clone for PathCache {
    fn clone(&self) -> Self {
        Self { nodes_searched: self.nodes_searched().into(), ..Self::new(self.capacity) }
    }
}

fn hash(query: Query) -> u64 {
    let points = [query.start, query.destination, query.route_start()];
    points.into_iter().fold(0, |hash, point| {
        (hash.rotate_left(29) ^ ((point.x as u64) << 16) ^ point.y as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
