//! Where depots go, and which resources each serves.
//!
//! Starts are marked on the map, and take the mineral line beside them. Then the legal site
//! with the most resources nearest becomes an expansion and takes them, until none is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tempi_sim::{BaseKind, Point, Race, Rect};

use super::chk::Unit;
use super::units::extents;
use super::{MapFile, TILE};

/// The 4 x 3 tiles on which a depot stands, from its centre.
pub(crate) const FOOTPRINT: [i32; 4] = [64, 48, 63, 47];
/// The game allows no depot within three tiles of a resource.
pub(crate) const CLEARANCE: i32 = 3 * TILE;
/// A depot serves resources up to this gap. The nearest legal one is 96 pixels.
const REACH: i32 = 224;
/// Geysers are often set further off than patches.
const GEYSER_REACH: i32 = 256;
/// Patches with less than this are there to block a way, not to be mined.
const WORTH_MINING: u32 = 100;
/// Fewer patches than this, with no geyser, are not worth a depot.
const FEWEST_PATCHES: usize = 3;

/// A depot, and its resources as indices into the map's solids.
pub(super) struct Site {
    pub kind: BaseKind,
    pub depot: Point,
    pub resources: Vec<usize>,
}

/// The starts in the order of their players, then the expansions in reading order.
pub(super) fn find(map: &MapFile) -> Vec<Site> {
    let worth = |&index: &usize| is_worth_having(&map.solids[index].0);
    let mut finder = Finder { map, free: (0..map.solids.len()).filter(worth).collect() };
    let mut sites: Vec<Site> = Vec::new();
    for &depot in &map.starts {
        sites.push(finder.claim(BaseKind::Start, depot));
    }
    let starts = sites.len();
    // A site's worth only falls as others take its resources. So it is enough to look again at the
    // one on top, and to take it if its worth has not changed.
    let mut candidates: BinaryHeap<_> = finder
        .legal_depots()
        .into_iter()
        .map(|depot| (i32::MAX, Reverse((depot.y, depot.x))))
        .collect();
    while let Some((known, place @ Reverse((y, x)))) = candidates.pop() {
        let depot = Point::new(x, y);
        let is_free = |_: &i32| sites.iter().all(|site| site.depot.distance(depot) >= 4 * TILE);
        match finder.worth(depot).filter(is_free) {
            Some(worth) if worth == known => sites.push(finder.claim(BaseKind::Expansion, depot)),
            Some(worth) => candidates.push((worth, place)),
            None => {}
        }
    }
    sites[starts..].sort_by_key(|site| (site.depot.y, site.depot.x));
    sites
}

fn is_worth_having(unit: &Unit) -> bool {
    if unit.is_patch() { unit.resources >= WORTH_MINING } else { unit.is_resource() }
}

struct Finder<'a> {
    map: &'a MapFile,
    /// The resources that no site has yet.
    free: Vec<usize>,
}

impl Finder<'_> {
    /// The free resources that a depot at `depot` would serve, each with its gap.
    fn served(&self, depot: Point) -> impl Iterator<Item = (usize, i32)> {
        let bounds = Race::Terran.depot_box(depot);
        self.free.iter().filter_map(move |&index| {
            let (unit, unit_bounds) = self.map.solids[index];
            let gap = unit_bounds.gap(bounds);
            let reach = if unit.is_patch() { REACH } else { GEYSER_REACH };
            (gap <= reach && is_walk_straight(self.map, depot, unit_bounds)).then_some((index, gap))
        })
    }

    fn claim(&mut self, kind: BaseKind, depot: Point) -> Site {
        let resources: Vec<usize> = self.served(depot).map(|(index, _)| index).collect();
        self.free.retain(|index| !resources.contains(index));
        Site { kind, depot, resources }
    }

    /// Higher for more resources and for nearer ones; nothing if they are too few for a depot.
    fn worth(&self, depot: Point) -> Option<i32> {
        let (mut patches, mut geysers, mut worth) = (0, 0, 0);
        for (index, gap) in self.served(depot) {
            let is_patch = self.map.solids[index].0.is_patch();
            *(if is_patch { &mut patches } else { &mut geysers }) += 1;
            // Three workers go to a geyser and about two to a patch.
            worth += (2 * REACH - gap) * if is_patch { 2 } else { 3 };
        }
        (patches >= FEWEST_PATCHES || patches > 0 && geysers > 0).then_some(worth)
    }

    /// Every centre near a free patch at which the game would let a depot be built.
    fn legal_depots(&self) -> Vec<Point> {
        let (width, height) = self.map.terrain.map_size_tiles();
        let (width, height) = (width as i32, height as i32);
        let tiles = |area: Rect| self.map.ground.under(area);
        let mut open = self.map.ground.buildable();
        let mut near = vec![false; open.len()];
        for &index in &self.free {
            tiles(self.map.solids[index].1.grown(REACH)).for_each(|tile| near[tile] = true);
        }
        // Small patches and neutral buildings on a site are cleared before it is taken.
        for (unit, bounds) in &self.map.solids {
            if is_worth_having(unit) {
                tiles(bounds.grown(CLEARANCE)).for_each(|tile| open[tile] = false);
            }
        }
        (0..=height - 3)
            .flat_map(|y| (0..=width - 4).map(move |x| (x, y)))
            .map(|(x, y)| Point::new(x * TILE + FOOTPRINT[0], y * TILE + FOOTPRINT[1]))
            .filter(|&depot| {
                let footprint = extents(depot, FOOTPRINT);
                tiles(footprint).any(|tile| near[tile])
                    && tiles(footprint).all(|tile| open[tile])
                    && self.map.terrain.fits(footprint)
            })
            .collect()
    }
}

/// Whether no cliff or water lies on the line from a depot to the nearest edge of a resource.
fn is_walk_straight(map: &MapFile, depot: Point, resource: Rect) -> bool {
    /// A stray rock of up to this many steps is walked round.
    const ROCK: usize = 3;
    let edge = Point::new(
        depot.x.clamp(resource.left, resource.right),
        depot.y.clamp(resource.top, resource.bottom),
    );
    let steps = depot.distance(edge) / 8 + 1;
    let along = |step: i32| {
        Point::new(
            depot.x + (edge.x - depot.x) * step / steps,
            depot.y + (edge.y - depot.y) * step / steps,
        )
    };
    // A tile of which nothing is known must not make a base lose its resources.
    let is_wall = |pixel| !map.terrain.is_walkable(pixel) && !map.ground.is_unknown(pixel);
    (0..steps).filter(|&step| is_wall(along(step))).count() <= ROCK
}
