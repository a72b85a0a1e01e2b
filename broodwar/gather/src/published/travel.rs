//! Travel times, learnt from the trips that workers are seen to make.

use std::collections::HashMap;

use tempi_sim::worker_box;

use crate::{Patch, Point, Rect, UnitId};

/// A worker's top speed, in pixels a frame.
const SPEED: f32 = 5.0;
/// What setting off, braking and waiting for a tick add to a walk, until it has been measured.
const OVERHEAD: f32 = 20.0;
/// No walk counts as more than this many frames over its distance: something else held it up.
const HELD_UP: f32 = 60.0;

/// The part of a trip that a worker is on.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub patch: UnitId,
    pub from: Point,
    pub since: u32,
    /// Whether its length will say anything about the next: no stray, and no new patch.
    pub clean: bool,
}

/// A mean that starts from the estimate, as if that were one sample, so that one bad trip does not
/// rule a patch out. It follows change: past a few samples, old ones fade.
#[derive(Clone, Copy)]
struct Mean {
    value: f32,
    samples: u8,
}

impl Default for Mean {
    fn default() -> Self {
        Self { value: OVERHEAD, samples: 1 }
    }
}

impl Mean {
    fn add(&mut self, sample: f32) {
        self.samples = (self.samples + 1).min(16);
        self.value += (sample - self.value) / f32::from(self.samples);
    }
}

/// Frames that walks take beyond their straight distance at top speed.
#[derive(Default)]
pub(super) struct TravelTimes {
    out_from_pixel: HashMap<(UnitId, Point), Mean>,
    out: HashMap<UnitId, Mean>,
    back: HashMap<UnitId, Mean>,
}

/// Frames to cross the gap between two boxes at top speed.
pub(super) fn flat_out(from: Rect, to: Rect) -> f32 {
    from.gap(to) as f32 / SPEED
}

impl TravelTimes {
    /// Frames from setting off at `from` to standing ready at `patch`.
    pub fn out(&self, from: Point, patch: &Patch) -> f32 {
        let known = self.out_from_pixel.get(&(patch.id, from)).or(self.out.get(&patch.id));
        walk(from, patch.bounds()) + known.map_or(OVERHEAD, |mean| mean.value)
    }

    /// Frames from picking up at `patch` to delivering.
    pub fn back(&self, patch: &Patch, depot: Rect) -> f32 {
        // The way back depends on the pixel where the worker will stand, which is not yet known.
        // So the mean of past returns counts for no more than the estimate does.
        let known = self.back.get(&patch.id).map_or(OVERHEAD, |mean| mean.value);
        flat_out(patch.bounds(), depot) + known.midpoint(OVERHEAD)
    }

    pub fn record_out(&mut self, from: Point, patch: &Patch, frames: u32) {
        let overhead = (frames as f32 - walk(from, patch.bounds())).min(HELD_UP);
        self.out_from_pixel.entry((patch.id, from)).or_default().add(overhead);
        self.out.entry(patch.id).or_default().add(overhead);
    }

    pub fn record_back(&mut self, patch: &Patch, depot: Rect, frames: u32) {
        let overhead = frames as f32 - flat_out(patch.bounds(), depot);
        self.back.entry(patch.id).or_default().add(overhead.min(HELD_UP));
    }
}

fn walk(from: Point, to: Rect) -> f32 {
    flat_out(worker_box(from), to)
}
