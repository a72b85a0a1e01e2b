//! The observed base in the simulator's terms.

use std::sync::Arc;

use tempi_sim::{
    Command, Field, LOAD, Order, Point, Rect, Solid, SolidId, SolidKind, Terrain, worker_box,
};

use super::sighting::Sighting;
use crate::{Action, Map, Observation, UnitId, Worker};

/// Paths to remember, at about 200 bytes each.
const PATH_MEMORY: usize = 1 << 13;
/// A solid that is further than this from the box round the two ends of a leg is too far off to
/// change the paths of any plan for it.
const REACH: i32 = 160;
/// Solids that appear after this many are ignored. The game has room for 1700 units at a time.
const MAX_SOLIDS_EVER: usize = 1 << 15;
/// Patches and obstacles of one base past these numbers are ignored. Real bases have a dozen.
const MAX_PATCHES: usize = 64;
const MAX_OBSTACLES: usize = 2048;

/// A patch's place in [`Scene::patches`].
pub type PatchIndex = usize;

/// A mineral patch. As in the simulator, a refinery counts as one too.
#[derive(Clone, Copy)]
pub struct Patch {
    pub solid: SolidId,
    pub bounds: Rect,
    pub position: Point,
    pub is_refinery: bool,
    /// Loads left in it; 0 once it is gone. A refinery never runs out.
    pub loads: u32,
}

/// The walls that have come or gone on one frame.
#[derive(Default)]
pub struct SceneChange {
    gone: Vec<SolidId>,
    areas: Vec<Rect>,
    /// Any plan may have a detour that is aimed at it.
    has_lost_patch: bool,
}

impl SceneChange {
    pub fn gone(&self) -> &[SolidId] {
        &self.gone
    }

    /// Whether it may change any way from `start` to `goal`.
    pub fn touches_way(&self, start: Point, goal: Rect) -> bool {
        let (left, right) = (goal.left.min(start.x), goal.right.max(start.x));
        let way =
            Rect::new(left, goal.top.min(start.y), right, goal.bottom.max(start.y)).grown(REACH);
        self.has_lost_patch || self.areas.iter().any(|area| area.overlaps(way))
    }

    /// Whether it may change any way between the depot and a patch.
    pub fn touches_trips(&self, scene: &Scene) -> bool {
        scene.patches.iter().any(|patch| self.touches_way(patch.position, scene.depot))
    }

    fn note(&mut self, solid: &Solid) {
        // Gathering workers pass through eggs.
        self.areas.extend((solid.kind != SolidKind::Egg).then_some(solid.bounds));
    }
}

/// The terrain and the solids of one base.
pub struct Scene {
    field: Field,
    patches: Vec<Patch>,
    depot: Rect,
    depot_id: Option<SolidId>,
    /// By [`SolidId`], dead ones included.
    units: Vec<UnitId>,
    /// The solids of the last frame, and whether each is a patch of this base.
    seen: Vec<(UnitId, Solid, bool)>,
    /// Beside them, their ids in the field.
    ids: Vec<SolidId>,
}

impl Scene {
    pub fn new(map: &Map) -> Self {
        Self {
            field: Field::new(Arc::clone(map.terrain())).with_path_memory(0),
            patches: Vec::new(),
            depot: Rect::default(),
            depot_id: None,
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

    pub fn depot_id(&self) -> Option<SolidId> {
        self.depot_id
    }

    pub fn set_terrain(&mut self, terrain: Terrain) {
        self.field.set_terrain(terrain.into());
    }

    /// Whether a worker could stand at `spot`.
    pub fn has_room(&self, spot: Point) -> bool {
        let own = worker_box(spot);
        self.field.terrain().fits(own)
            && !self.field.solids().any(|(_, solid)| solid.bounds.overlaps(own))
    }

    /// Whether anything is left to gather.
    pub fn has_resources(&self) -> bool {
        self.patches.iter().any(|patch| patch.loads > 0)
    }

    /// Takes in this frame's solids, and returns what has changed for gathering workers.
    pub fn update(&mut self, seen: &Observation) -> Option<SceneChange> {
        let (solids, had_resources) =
            (solids(seen, self.field.terrain().area()), self.has_resources());
        let is_same = solids.clone().eq(self.seen.iter().copied());
        let change = (!is_same).then(|| self.replace(solids.collect()));
        self.patches.iter_mut().for_each(|patch| patch.loads = 0);
        let minerals =
            seen.patches.iter().map(|patch| (patch.id, patch.amount.div_ceil(LOAD).max(1)));
        for (unit, loads) in
            minerals.chain(seen.refineries.iter().map(|refinery| (refinery.id, u32::MAX)))
        {
            if let Some(patch) = self.patch_of(unit) {
                self.patches[patch].loads = loads;
            }
        }
        if self.has_resources() != had_resources {
            self.field =
                self.field.clone().with_path_memory(if had_resources { 0 } else { PATH_MEMORY });
        }
        change.filter(|change| !change.areas.is_empty())
    }

    fn replace(&mut self, solids: Vec<(UnitId, Solid, bool)>) -> SceneChange {
        let before: Vec<_> = self.seen.drain(..).zip(self.ids.drain(..)).collect();
        let mut change = SceneChange::default();
        for ((_, solid, is_own_patch), id) in before.iter().filter(|(old, _)| !solids.contains(old))
        {
            self.field.remove(*id);
            change.note(solid);
            change.gone.push(*id);
            change.has_lost_patch |= is_own_patch;
        }

        for entry @ (unit, solid, is_own_patch) in solids {
            let id = match before.iter().find(|(old, _)| *old == entry) {
                Some(&(_, id)) => id,
                None if self.units.len() == MAX_SOLIDS_EVER => continue,
                None => {
                    self.units.push(unit);
                    change.note(&solid);
                    self.field.add(solid)
                }
            };
            if is_own_patch && self.patch_index(id).is_none() {
                self.add_patch(Patch {
                    solid: id,
                    bounds: solid.bounds,
                    position: solid.position,
                    is_refinery: solid.kind == SolidKind::Refinery,
                    loads: 0,
                });
            } else if solid.kind == SolidKind::Depot {
                (self.depot, self.depot_id) = (solid.bounds, Some(id));
            }
            self.seen.push(entry);
            self.ids.push(id);
        }
        change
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

    pub fn patch_of(&self, unit: UnitId) -> Option<PatchIndex> {
        self.patch_index(self.solid(unit)?)
    }

    /// The patches that still have minerals.
    pub fn live_patches(&self) -> impl Iterator<Item = PatchIndex> + Clone {
        (0..self.patches.len())
            .filter(|&patch| self.patches[patch].loads > 0 && !self.patches[patch].is_refinery)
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
            carrying: worker.has_cargo(),
        }
    }

    pub fn action(&self, command: Command) -> Action {
        match command {
            Command::RightClick(patch) => Action::RightClick(self.unit(patch)),
            Command::Move(spot) => Action::Move(spot),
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
            let center = center(obstacle.bounds);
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
    let refineries = (seen
        .refineries
        .iter()
        .filter(move |refinery| area.contains(refinery.position))
        .take(MAX_PATCHES))
    .map(|refinery| (refinery.id, Solid::refinery(refinery.race, refinery.position, 0), true));
    let eggs = (seen.eggs.iter().filter(move |egg| is_sane(egg.bounds)).take(MAX_OBSTACLES))
        .map(|egg| (egg.id, Solid::egg(center(egg.bounds)), false));
    let patches = patches.map(|patch| (patch.id, Solid::patch(patch.position, 0), true));
    patches.chain(refineries).chain(obstacles).chain(depot).chain(eggs)
}

fn center(Rect { left, top, right, bottom }: Rect) -> Point {
    Point::new((left + right + 1) / 2, (top + bottom + 1) / 2)
}

#[cfg(test)]
mod tests {
    use crate::planner::fixture;

    #[test]
    fn a_patch_keeps_its_index_when_others_go_and_when_it_comes_back() {
        let (mut scene, mut seen) = (fixture::context().scene, fixture::observation());
        assert!(scene.update(&seen).is_none());
        let (first, solid) = (seen.patches.remove(0), scene.patch(0).solid);
        assert_eq!(scene.update(&seen).unwrap().gone(), [solid]);
        assert_eq!(Vec::from_iter(scene.live_patches()), [1, 2]);
        seen.patches.push(first);
        scene.update(&seen);
        assert_eq!((scene.patches().len(), scene.unit(scene.patch(0).solid)), (3, first.id));
    }
}
