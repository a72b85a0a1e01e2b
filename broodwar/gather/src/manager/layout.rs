//! Everything on the map that stands still.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use tempi_sim::{Solid, Terrain};

use super::minerals::Minerals;
use super::walks::Walks;
use super::{PatchUse, Snapshot};
use crate::{Depot, Map, Obstacle, Point, Rect, Refinery, UnitId, Worker};

/// The furthest that a refinery of a base lies from its depot.
const REFINERY_REACH: i32 = 288;
/// No unit of the game is longer than this.
const LONGEST_UNIT: u32 = 512;
/// The game has room for this many units.
const MAX_UNITS: usize = 1700;

pub(super) struct Layout {
    map: Map,
    pub minerals: Minerals,
    /// Each in order of id.
    depots: Vec<Depot>,
    refineries: Vec<Refinery>,
    obstacles: Vec<Obstacle>,
    /// Made when it is first needed after a change.
    walks: OnceCell<Walks>,
}

impl Layout {
    pub fn new(map: &Map) -> Self {
        let (minerals, depots, refineries, obstacles, walks) = Default::default();
        Self { map: map.clone(), minerals, depots, refineries, obstacles, walks }
    }

    /// Takes in a frame, and says whether anything has come, gone or changed its use.
    pub fn observe(
        &mut self,
        game: &Snapshot,
        workers: &[Worker],
        uses: &BTreeMap<UnitId, PatchUse>,
    ) -> bool {
        let terrain = self.map.terrain();
        let on_map = |position, id| terrain.area().contains(position).then_some(id);
        let depots = by_id(&game.depots, |depot| on_map(depot.position, depot.id));
        let refineries = by_id(&game.refineries, |found| on_map(found.position, found.id));
        let obstacles = by_id(&game.obstacles, |obstacle| Some(obstacle.id));
        let place = |refinery: &Refinery| (refinery.id, refinery.position, refinery.race);
        let has_changed = self.minerals.observe(game, workers, uses, terrain)
            || depots != self.depots
            || obstacles != self.obstacles
            || !refineries.iter().map(place).eq(self.refineries.iter().map(place));
        (self.depots, self.refineries, self.obstacles) = (depots, refineries, obstacles);
        if has_changed {
            self.minerals.share_out(&self.depots, terrain);
            self.walks.take();
        }
        has_changed
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        self.map.terrain()
    }

    pub fn depots(&self) -> &[Depot] {
        &self.depots
    }

    pub fn refineries(&self) -> &[Refinery] {
        &self.refineries
    }

    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    pub fn refinery(&self, id: UnitId) -> Option<&Refinery> {
        self.refineries.iter().find(|refinery| refinery.id == id)
    }

    /// The depot that takes the gas of `refinery`, if one is near.
    pub fn depot_of(&self, refinery: &Refinery) -> Option<UnitId> {
        let gaps =
            self.depots.iter().map(|depot| (depot.bounds().gap(refinery.bounds()), depot.id));
        gaps.min().filter(|&(gap, _)| gap <= REFINERY_REACH).map(|(_, id)| id)
    }

    /// The map with all that is known to stand on it, to try walks on.
    pub fn walks(&self) -> &Walks {
        self.walks.get_or_init(|| {
            let area = self.terrain().area();
            let patches = self.minerals.iter().map(|known| &known.patch);
            let patches = patches.map(|patch| (patch.id, Solid::patch(patch.position, u32::MAX)));
            let depots = self.depots.iter().map(|it| (it.id, Solid::depot(it.race, it.position)));
            let refineries = self.refineries.iter();
            let refineries =
                refineries.map(|it| (it.id, Solid::refinery(it.race, it.position, 5000)));
            let obstacles = self.obstacles.iter().filter_map(|obstacle| {
                Some((
                    obstacle.id,
                    Solid::obstacle(centre(obstacle.bounds, area)?, obstacle.bounds),
                ))
            });
            let solids = depots.chain(refineries).chain(patches).chain(obstacles);
            Walks::new(self.terrain(), solids.take(MAX_UNITS))
        })
    }
}

/// The centre of `bounds`, if a unit on the map `area` can have them.
fn centre(Rect { left, top, right, bottom }: Rect, area: Rect) -> Option<Point> {
    let is_sane = |low: i32, high: i32| low <= high && high.abs_diff(low) <= LONGEST_UNIT;
    let centre = Point::new(left.midpoint(right), top.midpoint(bottom));
    (is_sane(left, right) && is_sane(top, bottom) && area.contains(centre)).then_some(centre)
}

/// The units for which `id` gives one, once each and in its order.
pub(super) fn by_id<T: Copy>(units: &[T], id: impl Fn(&T) -> Option<UnitId>) -> Vec<T> {
    let mut kept = Vec::with_capacity(units.len());
    kept.extend(units.iter().filter(|unit| id(unit).is_some()));
    kept.sort_by_key(&id);
    kept.dedup_by_key(|unit| id(unit));
    kept
}
