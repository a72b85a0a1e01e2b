//! How long it takes from a pick-up at one patch, by the depot, to the start of mining at another.
//! The times start as guesses from the geometry, and move towards what plans really achieve.

use tempi_sim::{Point, Rect};

use super::Frame;
use super::scene::{PatchIndex, Scene};

const PIXELS_A_FRAME: f32 = 5.0;
/// Frames that a well-planned leg takes beyond its length at top speed.
const HOME_OVERHEAD: f32 = 18.0;
const OUT_OVERHEAD: f32 = 16.0;
/// From touching a patch to mining it, for a worker that nobody times.
const UNTIMED_START: f32 = 4.0;
/// An untried patch is taken to be at most this many frames slower than guessed, however slow the
/// others are. Else a worker that starts on a bad patch would never try a better one.
const HOPE: f32 = 6.0;
/// Where the model is wrong more often than this, travel times are learnt from the clock alone.
const MAX_DOUBT: f32 = 0.25;
/// A mean follows about this many of its latest samples.
const MEMORY: f32 = 8.0;

/// A running mean that trusts its first samples most.
#[derive(Clone, Copy, Default)]
struct Mean {
    value: f32,
    samples: f32,
}

impl Mean {
    fn add(&mut self, sample: f32) {
        self.samples = (self.samples + 1.0).min(MEMORY);
        self.value += (sample - self.value) / (self.samples + 0.5);
    }
}

#[derive(Default)]
pub(super) struct Travel {
    patches: usize,
    /// By pair of patches: the guess, and what the pair takes beyond the errors of its two ends.
    guesses: Vec<f32>,
    pairs: Vec<Mean>,
    /// By patch: the error of the guesses for trips that begin or end there.
    ends: Vec<Mean>,
    /// The error that all guesses share.
    overall: Mean,
    /// By patch: the share of recent legs from or to it on which the model lost the worker.
    doubts: Vec<f32>,
}

impl Travel {
    /// Makes the guesses for a scene that has changed. What was learnt stays if the patches do.
    pub fn survey(&mut self, scene: &Scene) {
        if self.patches != scene.patches.len() {
            self.patches = scene.patches.len();
            self.doubts = vec![0.0; self.patches];
            (self.pairs, self.ends) =
                (vec![Mean::default(); self.patches.pow(2)], vec![Mean::default(); self.patches]);
        }
        let trips = scene.patches.iter().flat_map(|from| {
            let start = nearest(from.bounds.ring(), nearest(scene.depot.ring(), from.position));
            (0..self.patches).map(move |to| by_depot(scene, start, to))
        });
        self.guesses = trips.collect();
    }

    pub fn between(&self, from: PatchIndex, to: PatchIndex) -> f32 {
        self.expected(from, to) + self.pairs[from * self.patches + to].value
    }

    fn expected(&self, from: PatchIndex, to: PatchIndex) -> f32 {
        let error =
            |end: Mean| if end.samples > 0.0 { end.value } else { self.overall.value.min(HOPE) };
        self.guesses[from * self.patches + to]
            + (error(self.ends[from]) + error(self.ends[to])) / 2.0
    }

    /// How likely the model is to be wrong about a leg from or to a patch.
    pub fn doubt(&self, patch: PatchIndex) -> f32 {
        self.doubts[patch]
    }

    /// Whether the model may say how long the trips from a patch take.
    pub fn is_trusted(&self, patch: PatchIndex) -> bool {
        self.doubts[patch] < MAX_DOUBT
    }

    /// The model has been corrected, so its past counts for less.
    pub fn think_again(&mut self) {
        self.doubts.iter_mut().for_each(|doubt| *doubt /= 2.0);
        for mean in self.pairs.iter_mut().chain(&mut self.ends).chain([&mut self.overall]) {
            mean.samples = mean.samples.min(1.0);
        }
    }

    /// Notes how the model fared on a leg. That says a little about the other patches too.
    pub fn judge(&mut self, patch: PatchIndex, was_lost: bool) {
        for (other, doubt) in self.doubts.iter_mut().enumerate() {
            *doubt +=
                if other == patch { 0.12 } else { 0.03 } * (f32::from(u8::from(was_lost)) - *doubt);
        }
    }

    pub fn learn(&mut self, from: PatchIndex, to: PatchIndex, frames: f32) {
        let pair = from * self.patches + to;
        self.overall.add(frames - self.guesses[pair]);
        for end in [from, to] {
            self.ends[end].add(frames - self.guesses[pair]);
        }
        let beyond = frames - self.expected(from, to);
        self.pairs[pair].add(beyond);
    }

    /// Learns from a worker that touched its patch `frames` after picking up. A far longer trip
    /// than usual was an errand, and says little about the way.
    pub fn learn_arrival(&mut self, from: PatchIndex, to: PatchIndex, frames: Frame) {
        self.learn(from, to, (frames as f32 + UNTIMED_START).min(1.5 * self.between(from, to)));
    }
}

/// A guess at the frames from setting off at `from` to the start of mining.
pub(super) fn straight_to(scene: &Scene, from: Point, patch: PatchIndex) -> f32 {
    let to = nearest(scene.patches[patch].bounds.ring(), from);
    OUT_OVERHEAD + distance_round(scene.depot.ring(), from, to) as f32 / PIXELS_A_FRAME
}

/// The same for a worker that must first deliver.
pub(super) fn by_depot(scene: &Scene, from: Point, patch: PatchIndex) -> f32 {
    let delivery = nearest(scene.depot.ring(), from);
    HOME_OVERHEAD
        + from.distance(delivery) as f32 / PIXELS_A_FRAME
        + straight_to(scene, delivery, patch)
}

fn nearest(bounds: Rect, point: Point) -> Point {
    Point::new(point.x.clamp(bounds.left, bounds.right), point.y.clamp(bounds.top, bounds.bottom))
}

/// The length of the shortest way between two points that stays out of the inside of `ring`.
fn distance_round(ring: Rect, from: Point, to: Point) -> i32 {
    // Two points see each other if they are on or beyond one and the same side.
    let sides = |point: Point| {
        [point.x <= ring.left, point.y <= ring.top, point.x >= ring.right, point.y >= ring.bottom]
    };
    let sees = |a: Point, b: Point| sides(a).into_iter().zip(sides(b)).any(|(a, b)| a && b);
    if sees(from, to) {
        return from.distance(to);
    }
    let corners = [
        (ring.left, ring.top),
        (ring.right, ring.top),
        (ring.right, ring.bottom),
        (ring.left, ring.bottom),
    ]
    .map(|(x, y)| Point::new(x, y));
    let ways = corners.into_iter().filter(|&first| sees(from, first)).flat_map(|first| {
        let last = corners.into_iter().filter(move |&last| sees(first, last) && sees(last, to));
        last.map(move |last| from.distance(first) + first.distance(last) + last.distance(to))
    });
    ways.min().unwrap_or(from.distance(to))
}
