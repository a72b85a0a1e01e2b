//! The observed base in the simulator's terms.

use std::sync::Arc;

use tempi_sim::{Command, Field, LOAD, Order, Point, Rect, Solid, SolidId, Terrain};

use super::sighting::Sighting;
use crate::{Action, Map, Observation, UnitId, Worker};

/// Paths to remember. The ways that are tried on one base need about this many.
const PATH_MEMORY: usize = 1 << 16;
/// Solids that appear after this many are ignored. The game has room for 1700 units at a time.
const MAX_SOLIDS_EVER: usize = 1 << 15;
/// Patches and obstacles of one base past these numbers are ignored. Real bases have a dozen.
const MAX_PATCHES: usize = 64;
const MAX_OBSTACLES: usize = 2048;

/// A patch's place in [`Scene::patches`].
pub type PatchIndex = usize;

#[derive(Clone, Copy)]
pub struct Patch {
    pub solid: SolidId,
    pub bounds: Rect,
    pub position: Point,
    /// Loads left in it; 0 once it is gone.
    pub loads: u32,
}

/// The terrain and the solids of one base.
pub struct Scene {
    field: Field,
    patches: Vec<Patch>,
    depot: Rect,
    /// By [`SolidId`], dead ones included.
    units: Vec<UnitId>,
    /// The solids of the last frame, and whether each is a patch of this base.
    seen: Vec<(UnitId, Solid, bool)>,
    /// Beside them, their ids in the field.
    ids: Vec<SolidId>,
}

impl Scene {
    pub fn new(map: &Map) -> Self {
        let field = Field::new(Arc::clone(map.terrain())).with_path_memory(PATH_MEMORY);
        Self {
            field,
            patches: Vec::new(),
            depot: Rect::default(),
            units: Vec::new(),
            seen: Vec::new(),
            ids: Vec::new(),
        }
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Every patch that the base has had, so that an index stays good.
    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    pub fn patch(&self, patch: PatchIndex) -> &Patch {
        &self.patches[patch]
    }

    pub fn depot(&self) -> Rect {
        self.depot
    }

    pub fn set_terrain(&mut self, terrain: Terrain) {
        self.field.set_terrain(terrain.into());
    }

    /// Takes in this frame's solids. If any has come or gone, returns those that have gone.
    pub fn update(&mut self, seen: &Observation) -> Option<Vec<SolidId>> {
        let solids = solids(seen, self.field.terrain().area());
        let gone = (!solids.clone().eq(self.seen.iter().copied()))
            .then(|| self.replace(solids.collect()))
            .flatten();
        self.patches.iter_mut().for_each(|patch| patch.loads = 0);
        for observed in &seen.patches {
            if let Some(patch) = self.solid(observed.id).and_then(|solid| self.patch_index(solid)) {
                self.patches[patch].loads = observed.amount.div_ceil(LOAD).max(1);
            }
        }
        gone
    }

    fn replace(&mut self, solids: Vec<(UnitId, Solid, bool)>) -> Option<Vec<SolidId>> {
        let before: Vec<_> = self.seen.drain(..).zip(self.ids.drain(..)).collect();
        let gone: Vec<SolidId> =
            before.iter().filter(|(old, _)| !solids.contains(old)).map(|&(_, id)| id).collect();
        gone.iter().for_each(|&id| _ = self.field.remove(id));
        let known = self.units.len();
        for entry @ (unit, solid, is_own_patch) in solids {
            let id = match before.iter().find(|(old, _)| *old == entry) {
                Some(&(_, id)) => id,
                None if self.units.len() == MAX_SOLIDS_EVER => continue,
                None => {
                    self.units.push(unit);
                    self.field.add(solid)
                }
            };
            if is_own_patch && self.patch_index(id).is_none() {
                self.add_patch(Patch {
                    solid: id,
                    bounds: solid.bounds,
                    position: solid.position,
                    loads: 0,
                });
            } else if solid.kind == tempi_sim::SolidKind::Depot {
                self.depot = solid.bounds;
            }
            self.seen.push(entry);
            self.ids.push(id);
        }
        (!gone.is_empty() || self.units.len() > known).then_some(gone)
    }

    /// A patch that comes back, as when a host drops it for a while, gets its old place.
    fn add_patch(&mut self, patch: Patch) {
        let is_its_place =
            |old: &Patch| old.position == patch.position && self.field.solid(old.solid).is_none();
        match self.patches.iter().position(is_its_place) {
            Some(place) => self.patches[place] = patch,
            None if self.patches.len() < MAX_PATCHES => self.patches.push(patch),
            None => {}
        }
    }

    pub fn unit(&self, solid: SolidId) -> UnitId {
        self.units[usize::from(solid.0)]
    }

    fn solid(&self, unit: UnitId) -> Option<SolidId> {
        self.seen.iter().position(|seen| seen.0 == unit).map(|place| self.ids[place])
    }

    pub fn patch_index(&self, solid: SolidId) -> Option<PatchIndex> {
        self.patches.iter().position(|patch| patch.solid == solid)
    }

    /// The patches that still have minerals.
    pub fn live_patches(&self) -> impl Iterator<Item = PatchIndex> + Clone {
        (0..self.patches.len()).filter(|&patch| self.patches[patch].loads > 0)
    }

    pub fn sight(&self, worker: &Worker) -> Sighting {
        let area = self.field.terrain().area();
        Sighting {
            position: Point::new(
                worker.position.x.clamp(area.left, area.right),
                worker.position.y.clamp(area.top, area.bottom),
            ),
            heading: worker.heading,
            velocity: worker.velocity,
            order: u8::try_from(worker.order.0).ok().and_then(Order::from_id),
            target: worker.order_target.and_then(|unit| self.solid(unit)),
            mining_timer: worker.mining_timer,
            carrying: worker.carrying,
        }
    }

    pub fn action(&self, command: Command) -> Action {
        match command {
            Command::RightClick(patch) => Action::RightClick(self.unit(patch)),
            _ => Action::ReturnCargo,
        }
    }
}

/// The solids on the known terrain, in the order in which a game makes them.
fn solids(seen: &Observation, area: Rect) -> impl Iterator<Item = (UnitId, Solid, bool)> + Clone {
    let patches =
        seen.patches.iter().filter(move |patch| area.contains(patch.position)).take(MAX_PATCHES);
    let is_sane = move |Rect { left, top, right, bottom }| {
        let reach = area.grown(256);
        left <= right
            && top <= bottom
            && reach.contains(Point::new(left, top))
            && reach.contains(Point::new(right, bottom))
    };
    let obstacles = seen
        .obstacles
        .iter()
        .filter(move |obstacle| is_sane(obstacle.bounds))
        .take(MAX_OBSTACLES)
        .map(|obstacle| {
            let Rect { left, top, right, bottom } = obstacle.bounds;
            let center = Point::new((left + right + 1) / 2, (top + bottom + 1) / 2);
            (
                obstacle.id,
                if obstacle.is_mineral {
                    Solid::patch(center, 0)
                } else {
                    Solid::obstacle(center, obstacle.bounds)
                },
                false,
            )
        });
    let depot = area
        .contains(seen.depot.position)
        .then(|| (seen.depot.id, Solid::depot(seen.depot.race, seen.depot.position), false));
    patches
        .map(|patch| (patch.id, Solid::patch(patch.position, 0), true))
        .chain(obstacles)
        .chain(depot)
}

#[cfg(test)]
mod tests {
    use crate::planner::fixture;

    #[test]
    fn a_patch_keeps_its_index_when_others_go_and_when_it_comes_back() {
        let (mut scene, mut seen) = (fixture::context().scene, fixture::observation());
        assert_eq!(scene.update(&seen), None);
        let (first, solid) = (seen.patches.remove(0), scene.patch(0).solid);
        assert_eq!(scene.update(&seen), Some(vec![solid]));
        assert_eq!(Vec::from_iter(scene.live_patches()), [1, 2]);
        seen.patches.push(first);
        scene.update(&seen);
        assert_eq!((scene.patches().len(), scene.unit(scene.patch(0).solid)), (3, first.id));
    }
}
