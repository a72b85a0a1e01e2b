//! Remembers legs. Workers start from the same few pixels trip after trip.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::search::Buffers;
use super::{Leg, Query};
use crate::Rect;

const DEFAULT_PATHS: usize = 1 << 12;
const MAX_PATHS: usize = 1 << 24;
/// Slots in which one query may be kept.
const WAYS: usize = 4;
/// After this many changes of the solids, all legs are forgotten rather than checked against each.
const MAX_CHANGES: usize = 64;

/// A table of fixed size, so that it never pauses to grow. What it forgets is planned again.
pub(crate) struct PathCache {
    capacity: usize,
    /// Counts the changes of the field.
    version: u32,
    /// The boxes of the solids that the latest changes added or removed. Legs from before those
    /// are forgotten.
    changes: Vec<Rect>,
    memory: Mutex<Memory>,
    nodes_searched: AtomicU64,
}

#[derive(Default)]
struct Memory {
    /// Sets of [`WAYS`] slots, the newest first. Empty until it is used.
    slots: Vec<Option<Slot>>,
    buffers: Buffers,
}

#[derive(Clone)]
struct Slot {
    hash: u32,
    /// The latest version of the field for which the leg is known to hold.
    version: u32,
    leg: Arc<Leg>,
}

impl PathCache {
    pub fn new(paths: usize) -> Self {
        Self {
            capacity: paths.clamp(WAYS, MAX_PATHS).next_power_of_two(),
            version: 0,
            changes: Vec::new(),
            memory: Mutex::default(),
            nodes_searched: AtomicU64::default(),
        }
    }

    /// Makes the table now, rather than in the frame that first needs it.
    pub fn allocate(&self) {
        self.memory().slots.resize(self.capacity, None);
    }

    /// Forgets all paths at once. Their memory is reused bit by bit.
    pub fn clear(&mut self) {
        self.version = self.version.wrapping_add(1);
        self.changes.clear();
    }

    /// Forgets the paths that a solid with this box, which has come or gone, could change.
    pub fn forget_near(&mut self, bounds: Rect) {
        if self.changes.len() == MAX_CHANGES {
            self.changes.remove(0);
        }
        self.version = self.version.wrapping_add(1);
        self.changes.push(bounds);
    }

    pub(super) fn get_or_plan(
        &self,
        query: Query,
        plan: impl FnOnce(&mut Buffers) -> Option<Leg>,
    ) -> Option<Arc<Leg>> {
        let Memory { slots, buffers } = &mut *self.memory();
        if slots.is_empty() {
            slots.resize(self.capacity, None);
        }
        let hash = hash(query);
        let first = hash as usize & (self.capacity - WAYS);
        let set = &mut slots[first..first + WAYS];
        let is_for_query = |slot: &Slot| slot.hash == hash && slot.leg.query == query;
        let known = set.iter().position(|slot| slot.as_ref().is_some_and(is_for_query));
        if let Some(slot) = known.and_then(|way| set[way].as_mut())
            && self.still_holds(slot)
        {
            slot.version = self.version;
            return Some(Arc::clone(&slot.leg));
        }
        let leg = Arc::new(plan(buffers)?);
        set[..=known.unwrap_or(WAYS - 1)].rotate_right(1);
        set[0] = Some(Slot { hash, version: self.version, leg: Arc::clone(&leg) });
        Some(leg)
    }

    fn still_holds(&self, slot: &Slot) -> bool {
        let since = self.version.wrapping_sub(slot.version) as usize;
        let first = self.changes.len().checked_sub(since);
        first.is_some_and(|first| {
            !self.changes[first..].iter().any(|&unit| slot.leg.depends_on(unit))
        })
    }

    /// Runs a search whose result is not worth remembering.
    pub(super) fn with_buffers<T>(&self, search: impl FnOnce(&mut Buffers) -> T) -> T {
        search(&mut self.memory().buffers)
    }

    pub fn count_nodes(&self, nodes: usize) {
        self.nodes_searched.fetch_add(nodes as u64, Ordering::Relaxed);
    }

    pub fn nodes_searched(&self) -> u64 {
        self.nodes_searched.load(Ordering::Relaxed)
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        // Every slot is valid on its own, whatever happened to the thread that held the lock.
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for PathCache {
    fn default() -> Self {
        Self::new(DEFAULT_PATHS)
    }
}

/// A copy starts with no paths, so that making one stays cheap.
impl Clone for PathCache {
    fn clone(&self) -> Self {
        Self { nodes_searched: self.nodes_searched().into(), ..Self::new(self.capacity) }
    }
}

fn hash(query: Query) -> u32 {
    let points = [query.start, query.destination, query.route_start()];
    let hash = points.into_iter().fold(0_u64, |hash, point| {
        (hash.rotate_left(29) ^ ((point.x as u64) << 16) ^ point.y as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (hash >> 32) as u32
}
