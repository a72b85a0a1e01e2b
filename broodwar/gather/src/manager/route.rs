//! How long a worker takes to cross the map.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use tempi_sim::{Region, TOP_SPEED, Terrain};

use crate::Point;

/// Frames to walk `pixels` at top speed.
pub(super) fn frames(pixels: i32) -> f32 {
    pixels as f32 * 256.0 / TOP_SPEED as f32
}

/// The ways by ground to one spot, through the centres of the game's regions.
pub(super) struct Routes {
    goal: Point,
    /// For each region that leads there: the next point to make for, and the pixels left from it.
    onward: HashMap<u16, (Point, i32)>,
}

impl Routes {
    pub fn to(goal: Point, terrain: &Terrain) -> Self {
        let regions = terrain.regions();
        let by_id = |id: u16| {
            regions.binary_search_by_key(&id, |region| region.id).ok().map(|at| &regions[at])
        };
        let mut onward = HashMap::new();
        let mut open = BinaryHeap::new();
        open.extend(region_near(goal, terrain).map(|region| Reverse((0, region.id, goal, 0))));
        while let Some(Reverse((pixels, id, next, left))) = open.pop() {
            let Some(region) = by_id(id).filter(|_| !onward.contains_key(&id)) else { continue };
            let here = if onward.is_empty() { goal } else { region.center.pixel() };
            onward.insert(id, (next, left));
            for neighbour in region.neighbours.iter().filter_map(|&id| by_id(id)) {
                let further = pixels + neighbour.center.pixel().distance(here);
                open.push(Reverse((further, neighbour.id, here, pixels)));
            }
        }
        Self { goal, onward }
    }

    /// Frames to walk from `start`, if there is a way.
    pub fn frames_from(&self, start: Point, terrain: &Terrain) -> Option<f32> {
        if is_open_between(start, self.goal, terrain) {
            return Some(frames(start.distance(self.goal)));
        }
        let &(next, left) = self.onward.get(&region_near(start, terrain)?.id)?;
        Some(frames(start.distance(next) + left))
    }
}

fn is_open_between(from: Point, to: Point, terrain: &Terrain) -> bool {
    let steps = 1 + from.distance(to) / 8;
    let along = |a: i32, b: i32, step: i32| a + (b - a) * step / steps;
    (0..=steps).all(|step| {
        terrain.is_walkable(Point::new(along(from.x, to.x, step), along(from.y, to.y, step)))
    })
}

/// The walkable region at `spot` or, as the spot may be on a doodad or a cliff's edge, close to it.
fn region_near(spot: Point, terrain: &Terrain) -> Option<&Region> {
    let around = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
    (0..=8)
        .flat_map(|ring| around.map(|(x, y)| spot + Point::new(16 * ring * x, 16 * ring * y)))
        .find_map(|near| terrain.region_at(near).filter(|region| region.walkable))
}
