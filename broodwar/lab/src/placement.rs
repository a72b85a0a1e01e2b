//! Where the game puts workers that are made at a depot.
//!
//! It walks round the depot in widening rings: along the bottom to the right, up the right side,
//! along the top to the left, and down the left side. The first free spot is taken.

use tempi_sim::{Base, Point, Race, Rect, geyser_box, patch_box, worker_box};

use crate::map::extents;

/// Spots are tried on this grid, until one is blocked by a unit.
const GRID: i32 = 8;
/// Each ring lies this far outside the last.
const RING_STEP: i32 = 16;
const RINGS: i32 = 22;
/// From a worker's centre to the first pixel clear of it.
const CLEAR: i32 = 12;

/// Adds to `spots` until there are `count`, or there is no more room.
pub(crate) fn worker_positions(
    base: &Base,
    race: Race,
    mut spots: Vec<Point>,
    count: usize,
) -> Vec<Point> {
    let depot = race.depot_box(base.depot);
    let mut blockers: Vec<Rect> = base.solids(race).iter().map(|solid| solid.bounds).collect();
    if race == Race::Zerg {
        // A Hatchery comes with a larva, just below it.
        blockers.push(extents(Point::new(base.depot.x, depot.bottom + 9), [8, 8, 7, 7]));
    }
    let first = depot.grown(CLEAR);
    let (down, up) = (|n: i32| n & -GRID, |n: i32| (n + GRID - 1) & -GRID);
    let first = Rect::new(down(first.left), down(first.top), up(first.right), up(first.bottom));
    blockers.extend(spots.iter().map(|&spot| worker_box(spot)));
    for ring in (0..RINGS).map(|ring| first.grown(ring * RING_STEP)) {
        while spots.len() < count
            && let Some(spot) = free_spot(ring, base, &blockers)
        {
            blockers.push(worker_box(spot));
            spots.push(spot);
        }
    }
    spots
}

fn free_spot(ring: Rect, base: &Base, blockers: &[Rect]) -> Option<Point> {
    let sides = [
        (Point::new(ring.left + 2 * CLEAR, ring.bottom), (1, 0)),
        (Point::new(ring.right, ring.bottom), (0, -1)),
        (Point::new(ring.right, ring.top), (-1, 0)),
        (Point::new(ring.left, ring.top), (0, 1)),
    ];
    for (mut at, (dx, dy)) in sides {
        while ring.contains(at) {
            let bounds = worker_box(at);
            let Some(blocker) = blockers.iter().find(|blocker| blocker.overlaps(bounds)) else {
                if base.terrain.fits(bounds) && base.terrain.connected(at, base.depot) {
                    return Some(at);
                }
                at = Point::new(at.x + GRID * dx, at.y + GRID * dy);
                continue;
            };
            // The game skips past the blocker, and on by what would round it up to the grid, even
            // when it is going the other way.
            let skip = |past: i32, sense: i32| past + sense * (-past).rem_euclid(GRID);
            let past = blocker.grown(CLEAR);
            match (dx, dy) {
                (1, _) => at.x = skip(past.right, 1),
                (-1, _) => at.x = skip(past.left, -1),
                (_, 1) => at.y = skip(past.bottom, 1),
                _ => at.y = skip(past.top, -1),
            }
        }
    }
    None
}

/// The box round a base's depot and patches, and its geysers if they are wanted.
pub(crate) fn mined_area(base: &Base, with_geysers: bool) -> Rect {
    let patches = base.patches.iter().map(|patch| patch_box(patch.position));
    let geysers = base.geysers.iter().filter(|_| with_geysers).map(|it| geyser_box(it.position));
    patches.chain(geysers).fold(Race::Terran.depot_box(base.depot), Rect::union)
}
