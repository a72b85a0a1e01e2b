//! One depot with its patches, and the technique at work there.

use std::sync::Arc;

use tempi_sim::Terrain;

use super::forecast::Pace;
use super::minerals::Minerals;
use super::rates::Rates;
use super::route::Routes;
use crate::{Depot, Gatherer, Observation, Obstacle, Point, Rect, Technique, UnitId};

const TILE: i32 = 32;
/// A technique is told the terrain this far round its depot.
const WINDOW: i32 = 14 * TILE;
/// A worker is given to the technique once it is this far inside the window.
const MARGIN: i32 = TILE;

pub(super) struct Site {
    pub gatherer: Gatherer,
    pub seen: Observation,
    pub routes: Routes,
    pub rates: Rates,
    pub pace: Pace,
    area: Rect,
}

impl Site {
    pub fn new(depot: Depot, technique: Technique, terrain: &Terrain) -> Self {
        let Point { x, y } = depot.position;
        let (low, high) = (|n: i32| (n - WINDOW) & -TILE, |n: i32| (n + WINDOW - 1) | (TILE - 1));
        let area = Rect::new(low(x), low(y), high(x), high(y));
        Self {
            gatherer: Gatherer::new(technique, &Arc::new(terrain.window(area)).into()),
            seen: Observation::new(depot),
            routes: Routes::to(depot.position, terrain),
            rates: Rates::default(),
            pace: Pace::default(),
            area,
        }
    }

    pub fn id(&self) -> UnitId {
        self.seen.depot.id
    }

    pub fn is_near(&self, spot: Point) -> bool {
        self.area.grown(-MARGIN).contains(spot)
    }

    /// The minerals left in its patches.
    pub fn stock(&self) -> u32 {
        self.seen.patches.iter().fold(0, |sum, patch| patch.amount.saturating_add(sum))
    }

    /// Notes what stands here now. Everything goes in order of id, as the host's order may vary.
    pub fn survey(&mut self, minerals: &Minerals, depots: &[Depot], obstacles: &[Obstacle]) {
        let Self { seen, area, .. } = self;
        seen.patches.clear();
        seen.obstacles.clear();
        for known in minerals.iter() {
            if known.depot == Some(seen.depot.id) {
                seen.patches.push(known.patch);
            } else if area.overlaps(known.patch.bounds()) {
                seen.obstacles.push(Obstacle::mineral(known.patch.id, known.patch.position));
            }
        }
        let other_depots = depots.iter().filter(|depot| depot.id != seen.depot.id);
        let others = other_depots.map(|depot| Obstacle::new(depot.id, depot.bounds()));
        let is_here = |obstacle: &Obstacle| area.overlaps(obstacle.bounds);
        seen.obstacles.extend(obstacles.iter().copied().chain(others).filter(is_here));
        seen.obstacles.sort_unstable_by_key(|obstacle| obstacle.id);
        self.rates = Rates::new(seen, self.gatherer.technique());
    }
}
