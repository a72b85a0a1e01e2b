//! Turns the sites of a map into base layouts.

use std::sync::Arc;

use tempi_sim::{Base, BaseKind, Obstacle, Race, Rect, Resource, patch_box};

use super::sites::{self, FOOTPRINT, Site};
use super::{MapError, MapFile, TILE, extents};
use crate::placement::{mined_area, worker_positions};

/// A layout keeps the terrain this far round its depot, which is further than any worker strays.
const WINDOW: i32 = 14 * TILE;

/// Tiles this far outside a base's depot and resources can still change a worker's path.
const SIGHT: i32 = 3 * TILE;

/// How many worker positions a layout lists for each race.
const SPOTS: usize = 30;

impl MapFile {
    /// Every start and expansion that has minerals: the starts in the order of their players, then
    /// the expansions from the top of the map down. They are named like `python_start1` and
    /// `python_exp3`.
    ///
    /// # Errors
    ///
    /// If a base is beyond the limits of a layout, as one with hundreds of stacked patches is.
    pub fn bases(&self) -> Result<Vec<Base>, MapError> {
        let has_patch = |site: &Site| site.resources.iter().any(|&at| self.solids[at].0.is_patch());
        let stem = stem(&self.name);
        let (mut starts, mut expansions) = (0, 0);
        let sites = sites::find(self).into_iter().filter(has_patch);
        sites
            .map(|site| {
                let (count, word) = match site.kind {
                    BaseKind::Start => (&mut starts, "start"),
                    _ => (&mut expansions, "exp"),
                };
                *count += 1;
                self.layout(format!("{stem}_{word}{count}"), &site)
            })
            .collect()
    }

    fn layout(&self, name: String, site: &Site) -> Result<Base, MapError> {
        let (low, high) = (|n: i32| n & -TILE, |n: i32| (n - 1) | (TILE - 1));
        let (x, y) = (site.depot.x, site.depot.y);
        let area = Rect::new(low(x - WINDOW), low(y - WINDOW), high(x + WINDOW), high(y + WINDOW));
        let mut base = Base::new(name, site.kind, site.depot, Arc::new(self.terrain.window(area)));
        base.map.clone_from(&self.name);
        base.tileset = self.tileset.to_owned();
        let depot = Race::Terran.depot_box(site.depot);
        for (index, &(unit, bounds)) in self.solids.iter().enumerate() {
            if site.resources.contains(&index) {
                let list = if unit.is_patch() { &mut base.patches } else { &mut base.geysers };
                list.push(Resource::new(unit.position, unit.resources));
            } else if bounds.overlaps(area) && !bounds.overlaps(depot) {
                let amount = if unit.is_resource() { unit.resources } else { 0 };
                base.obstacles.push(Obstacle::new(unit.kind, unit.position, bounds, amount));
            }
        }
        // Newest first, as the game lists them.
        base.obstacles.reverse();
        sort_patches(&mut base);
        base.unknown_tiles = self.ground.unknown_tiles(mined_area(&base, true).grown(SIGHT));
        base.validate().map_err(|problem| MapError::Base(base.name.clone(), problem))?;
        for race in Race::ALL {
            base.set_worker_positions(race, worker_positions(&base, race, Vec::new(), SPOTS));
        }
        Ok(base)
    }
}

/// Puts the nearest first, so that a layout does not depend on the order in which units were placed.
pub(crate) fn sort_patches(base: &mut Base) {
    let footprint = extents(base.depot, FOOTPRINT);
    base.patches.sort_by_key(|patch| {
        (patch_box(patch.position).gap(footprint), patch.position.y, patch.position.x)
    });
}

/// `(4)Fighting Spirit.scx` gives `fighting_spirit`, which is safe in the name of a file.
fn stem(file_name: &str) -> String {
    let name = file_name.rsplit_once('.').map_or(file_name, |(name, _)| name);
    let players = name.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let name =
        players.filter(|(count, _)| count.parse::<u8>().is_ok()).map_or(name, |(_, rest)| rest);
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    if words.is_empty() { "map".into() } else { words.join("_").to_lowercase() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn base_names_are_plain_words() {
        assert_eq!(super::stem("(4)Fighting Spirit 1.3.scx"), "fighting_spirit_1_3");
        assert_eq!(super::stem("../<b>.chk"), "b");
        assert_eq!(super::stem("(2).scm"), "map");
    }
}
