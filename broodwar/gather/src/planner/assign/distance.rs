//! Guesses at travel times from the geometry alone.

use tempi_sim::{Point, Rect};

use crate::planner::context::Context;
use crate::planner::frames::PIXELS_A_FRAME;
use crate::planner::model::PatchIndex;

/// A guess at the frames from setting off at `from` to the start of mining.
pub fn straight_to(context: &Context, from: Point, patch: PatchIndex) -> f32 {
    let to = nearest(context.scene.patch(patch).bounds.ring(), from);
    let pixels = distance_round(context.scene.depot().ring(), from, to);
    context.tuning.out_overhead + pixels as f32 / PIXELS_A_FRAME as f32
}

/// The same for a worker that must first deliver.
pub fn by_depot(context: &Context, from: Point, patch: PatchIndex) -> f32 {
    let delivery = nearest(context.scene.depot().ring(), from);
    context.tuning.home_overhead
        + from.distance(delivery) as f32 / PIXELS_A_FRAME as f32
        + straight_to(context, delivery, patch)
}

/// The same for a worker that picks up at another patch, on the pixel nearest to the depot.
pub fn between(context: &Context, from: PatchIndex, to: PatchIndex) -> f32 {
    let from = context.scene.patch(from);
    let start = nearest(from.bounds.ring(), nearest(context.scene.depot().ring(), from.position));
    by_depot(context, start, to)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_to_the_far_side_of_the_depot_goes_round_two_corners() {
        let ring = Rect::new(0, 0, 100, 60);
        assert_eq!(distance_round(ring, Point::new(0, 10), Point::new(-50, 10)), 50);
        assert_eq!(distance_round(ring, Point::new(0, 10), Point::new(100, 20)), 10 + 100 + 20);
    }
}
