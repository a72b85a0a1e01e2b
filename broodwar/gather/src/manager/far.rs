//! Work outside every base: mining far-off patches, and clearing blocking ones.

use super::member::Task;
use super::minerals::Known;
use super::pick::wasted_frames;
use super::rates::{MINING, WALK_OVERHEAD};
use super::route::Routes;
use super::site::Site;
use super::{Manager, PatchUse};
use crate::{Point, UnitId};

/// Frames from one search for such work to the next.
const LOOK_EVERY: u32 = 8;
/// What each worker already on a patch is taken to add to the trip of the next.
const CROWDING: f32 = 8.0;

impl Manager {
    pub(super) fn staff_far_patches(&mut self) {
        let minerals = &self.layout.minerals;
        let has_depot = self.sites.iter().any(Site::is_open);
        let mines_far =
            self.settings.mines_far && has_depot && !self.sites.iter().any(Site::takes_miners);
        for member in self.members.iter_mut() {
            let is_over = match member.task {
                Task::FarPatch(id) => !mines_far || !minerals.get(id).is_some_and(is_far),
                Task::Clear(id) => minerals.get(id).is_none_or(|it| it.usage != PatchUse::Clear),
                _ => false,
            };
            if is_over {
                member.assign(Task::Minerals, None);
            }
        }
        if self.frame().is_multiple_of(LOOK_EVERY) {
            self.send_clearer();
            if mines_far && self.members.iter().any(|member| member.is_idle()) {
                self.send_far_miners();
            }
        }
    }

    /// Sends the cheapest worker to one patch that is to be cleared. Patches that lie on top of each
    /// other share a worker.
    fn send_clearer(&mut self) {
        let (minerals, terrain) = (&self.layout.minerals, self.layout.terrain());
        let is_staffed = |spot: Point| {
            self.members.iter().any(|member| {
                matches!(member.task, Task::Clear(id) if minerals.get(id).is_some_and(|it| it.patch.position == spot))
            })
        };
        let waiting: Vec<&Known> = minerals
            .iter()
            .filter(|known| known.usage == PatchUse::Clear && !is_staffed(known.patch.position))
            .collect();
        // They take turns, so that one that nobody can reach does not hold up the rest.
        let turn = (self.frame() / LOOK_EVERY) as usize % waiting.len().max(1);
        let Some(patch) = waiting.get(turn).map(|known| known.patch) else { return };
        let routes = Routes::to(patch.position, terrain);
        let costs = self.members.iter().enumerate().filter_map(|(index, member)| {
            let is_free = member.is_available()
                && !matches!(member.task, Task::Gas(_))
                && self.pinned_site(member).is_none();
            let walk = is_free.then(|| routes.frames_from(member.worker.position, terrain))??;
            Some((walk + wasted_frames(&member.worker), index))
        });
        if let Some((_, index)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.members[index].assign(Task::Clear(patch.id), None);
        }
    }

    fn send_far_miners(&mut self) {
        let far = self.layout.minerals.iter().filter(|known| is_far(known));
        // Each is a patch, its place, the frames of a trip to it, and its workers.
        let mut patches: Vec<(UnitId, Point, f32, f32)> = far
            .filter_map(|Known { patch, .. }| {
                let crew = self.crew(Task::FarPatch(patch.id)).count() as f32;
                Some((patch.id, patch.position, self.far_trip(patch.position)?, crew))
            })
            .collect();
        let terrain = self.layout.terrain();
        for member in self.members.iter_mut().filter(|member| member.is_idle()) {
            let cost = |trip: f32, crew: f32| (trip + CROWDING * crew).max(MINING * (crew + 1.0));
            let best = patches
                .iter_mut()
                .filter(|patch| terrain.connected(member.worker.position, patch.1))
                .min_by(|a, b| cost(a.2, a.3).total_cmp(&cost(b.2, b.3)));
            if let Some((id, .., crew)) = best {
                *crew += 1.0;
                member.assign(Task::FarPatch(*id), None);
            }
        }
    }

    /// Frames for one load from a patch at `spot` to the nearest open depot.
    pub(super) fn far_trip(&self, spot: Point) -> Option<f32> {
        Some(MINING + 2.0 * self.walk_home(spot)?)
    }

    /// Frames from `spot` to the edge of the nearest open depot.
    pub(super) fn walk_home(&self, spot: Point) -> Option<f32> {
        /// From the centres of a patch and a depot to where a worker stands.
        const EDGES: f32 = 20.0;
        let open = self.sites.iter().filter(|site| site.is_open());
        let walks = open.filter_map(|site| site.routes.frames_from(spot, self.layout.terrain()));
        walks.min_by(f32::total_cmp).map(|walk| (walk - EDGES).max(0.0) + WALK_OVERHEAD)
    }
}

fn is_far(known: &Known) -> bool {
    known.is_for_mining() && known.depot.is_none()
}
