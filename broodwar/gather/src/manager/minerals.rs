//! The patches of the whole map, in sight or remembered.

use tempi_sim::{LOAD, Terrain};

use crate::{Depot, Patch, UnitId, Worker};

/// A worker this near a patch, and no lower, would see it. The shortest-sighted sees 224 pixels.
const SURELY_SEEN: i32 = 128;
/// The furthest that a patch of a base lies from its depot.
const REACH: i32 = 240;

pub(super) struct Known {
    /// As last seen.
    pub patch: Patch,
    pub in_sight: bool,
    /// A worker has started on it since the last frame.
    pub just_claimed: bool,
    /// It held at most one load when first seen: a map maker's wall.
    is_wall: bool,
    /// The depot that it is mined for.
    pub depot: Option<UnitId>,
}

/// In order of id.
#[derive(Default)]
pub(super) struct Minerals(Vec<Known>);

impl Minerals {
    pub fn iter(&self) -> impl Iterator<Item = &Known> {
        self.0.iter()
    }

    pub fn get(&self, id: UnitId) -> Option<&Known> {
        self.place(id).ok().map(|place| &self.0[place])
    }

    fn place(&self, id: UnitId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |known| known.patch.id)
    }

    /// Takes in the patches in sight, and says whether any is new.
    pub fn observe(&mut self, patches: &[Patch], workers: &[Worker], terrain: &Terrain) -> bool {
        let count = self.0.len();
        self.0.iter_mut().for_each(|known| known.in_sight = false);
        for &patch in patches.iter().filter(|patch| terrain.area().contains(patch.position)) {
            match self.place(patch.id) {
                Ok(place) => {
                    let known = &mut self.0[place];
                    known.just_claimed = patch.being_gathered && !known.patch.being_gathered;
                    (known.patch, known.in_sight) = (patch, true);
                }
                Err(place) => {
                    let is_wall = patch.amount <= LOAD;
                    let known =
                        Known { patch, in_sight: true, just_claimed: false, is_wall, depot: None };
                    self.0.insert(place, known);
                }
            }
        }
        let has_grown = self.0.len() > count;
        // BWAPI shows a patch that is out of sight just as it shows one that is mined out.
        self.0.retain(|known| {
            let sees = |worker: &Worker| {
                worker.bounds().gap(known.patch.bounds()) <= SURELY_SEEN
                    && terrain.ground_height(worker.position)
                        >= terrain.ground_height(known.patch.position)
            };
            known.in_sight || known.depot.is_none() || !workers.iter().any(sees)
        });
        has_grown
    }

    /// Gives each patch to the nearest depot that it belongs with, which is where the game would
    /// take its minerals.
    pub fn share_out(&mut self, depots: &[Depot], terrain: &Terrain) {
        for known in self.0.iter_mut().filter(|known| !known.is_wall) {
            let patch = known.patch;
            let near = depots.iter().filter_map(|depot| {
                let gap = depot.bounds().gap(patch.bounds());
                let is_level =
                    terrain.ground_height(depot.position) == terrain.ground_height(patch.position);
                (gap <= REACH && is_level).then_some((gap, depot.id))
            });
            known.depot = near.min().map(|(_, id)| id);
        }
    }
}
