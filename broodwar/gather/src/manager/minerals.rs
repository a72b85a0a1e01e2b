//! The patches of the whole map, in sight or remembered.

use std::collections::BTreeMap;

use tempi_sim::{LOAD, Terrain};

use super::{PatchUse, Snapshot};
use crate::{Depot, Patch, UnitId, Worker};

/// A worker this near a patch, and no lower, would see it. The shortest-sighted sees 224 pixels.
const SURELY_SEEN: i32 = 128;
/// The furthest that a patch of a base lies from its depot.
const REACH: i32 = 240;
/// Frames from one look for lost patches far from every depot to the next.
const LOOK_FAR_EVERY: u32 = 16;

pub(super) struct Known {
    /// As last seen.
    pub patch: Patch,
    pub in_sight: bool,
    /// A worker has started on it since the last frame.
    pub just_claimed: bool,
    /// It held at most one load when first seen: a map maker's wall.
    pub is_wall: bool,
    pub usage: PatchUse,
    /// The depot that it is mined for.
    pub depot: Option<UnitId>,
}

impl Known {
    /// Whether it is there to be mined for its minerals.
    pub fn is_for_mining(&self) -> bool {
        !self.is_wall && self.usage != PatchUse::Avoid
    }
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

    /// Takes in the patches in sight, and says whether any has come, gone or changed its use.
    pub fn observe(
        &mut self,
        game: &Snapshot,
        workers: &[Worker],
        uses: &BTreeMap<UnitId, PatchUse>,
        terrain: &Terrain,
    ) -> bool {
        let mut has_changed = false;
        self.0.iter_mut().for_each(|known| known.in_sight = false);
        let area = terrain.area();
        for &patch in game.patches.iter().filter(|patch| area.contains(patch.position)) {
            match self.place(patch.id) {
                Ok(place) => {
                    let known = &mut self.0[place];
                    known.just_claimed = patch.being_gathered && !known.patch.being_gathered;
                    has_changed |= patch.position != known.patch.position;
                    (known.patch, known.in_sight) = (patch, true);
                }
                Err(place) => {
                    let known = Known {
                        patch,
                        in_sight: true,
                        just_claimed: false,
                        is_wall: patch.amount <= LOAD,
                        usage: PatchUse::Mine,
                        depot: None,
                    };
                    self.0.insert(place, known);
                    has_changed = true;
                }
            }
        }
        for (&id, &usage) in uses {
            if let Ok(place) = self.place(id) {
                has_changed |= std::mem::replace(&mut self.0[place].usage, usage) != usage;
            }
        }
        // BWAPI shows a patch that is out of sight just as it shows one that is mined out.
        let (count, looks_far) = (self.0.len(), game.frame.is_multiple_of(LOOK_FAR_EVERY));
        self.0.retain(|known| {
            let sees = |worker: &Worker| {
                worker.bounds().gap(known.patch.bounds()) <= SURELY_SEEN
                    && terrain.ground_height(worker.position)
                        >= terrain.ground_height(known.patch.position)
            };
            let matters = looks_far || known.depot.is_some() || known.usage == PatchUse::Clear;
            known.in_sight || !matters || !workers.iter().any(sees)
        });
        has_changed || self.0.len() < count
    }

    /// Gives each patch to the nearest depot that it belongs with, which is where the game would
    /// take its minerals.
    pub fn share_out(&mut self, depots: &[Depot], terrain: &Terrain) {
        for known in &mut self.0 {
            let patch = known.patch;
            let near = depots.iter().filter_map(|depot| {
                let gap = depot.bounds().gap(patch.bounds());
                let is_level = || {
                    terrain.ground_height(depot.position) == terrain.ground_height(patch.position)
                };
                (gap <= REACH && is_level()).then_some((gap, depot.id))
            });
            known.depot = near.min().filter(|_| known.is_for_mining()).map(|(_, id)| id);
        }
    }
}
