//! Everything that stands still: the terrain and the solids on it.

mod squares;

use std::fmt;
use std::sync::Arc;

use self::squares::Squares;
use crate::path::PathCache;
use crate::{Point, Rect, Solid, SolidId, SolidKind, Terrain, worker_box};

/// Decides the order of equal box edges: the lower goes first. See [`crate::collision::Body`].
pub(crate) type Precedence = i64;

/// The terrain with its patches and buildings, and a memory of the paths planned among them.
#[derive(Clone)]
pub struct Field {
    terrain: Arc<Terrain>,
    /// By id; `None` once dead.
    solids: Vec<Option<(Solid, Precedence)>>,
    squares: Squares,
    pub(crate) paths: PathCache,
}

impl Field {
    /// Bare terrain.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let squares = Squares::new(&terrain);
        Self { terrain, solids: Vec::new(), squares, paths: PathCache::default() }
    }

    /// Sets how many paths are remembered, at about 150 bytes each. The default suits a
    /// simulation; a planner that tries many futures wants tens of thousands.
    pub fn with_path_memory(mut self, paths: usize) -> Self {
        self.paths = PathCache::new(paths);
        self.paths.allocate();
        self
    }

    /// Places a solid. The order of creation matters, as it does in the game: it breaks ties.
    ///
    /// # Panics
    /// On the 65,537th solid. The game has room for 1700 units.
    pub fn add(&mut self, solid: Solid) -> SolidId {
        self.add_with_precedence(solid, -(self.solids.len() as Precedence))
    }

    pub(crate) fn add_with_precedence(&mut self, solid: Solid, precedence: Precedence) -> SolidId {
        let id =
            SolidId(self.solids.len().try_into().expect("at most 65,536 solids are ever created"));
        self.solids.push(None);
        self.put(id, solid, precedence);
        id
    }

    /// Places a solid under an id that is vacant.
    pub(crate) fn put(&mut self, id: SolidId, solid: Solid, precedence: Precedence) {
        self.solids[id.index()] = Some((solid, precedence));
        if solid.stops_ghosts() {
            self.squares.insert(&self.terrain, id, solid.bounds);
            self.paths.forget_near(solid.bounds);
        }
    }

    /// Takes a solid away, and returns it if it was there. Each worker must then forget it.
    pub fn remove(&mut self, id: SolidId) -> Option<Solid> {
        let (solid, _) = self.solids.get_mut(id.index())?.take()?;
        if solid.stops_ghosts() {
            self.squares.remove(&self.terrain, id, solid.bounds);
            self.paths.forget_near(solid.bounds);
        }
        Some(solid)
    }

    /// Puts the same solids on other ground.
    pub fn set_terrain(&mut self, terrain: Arc<Terrain>) {
        let mut squares = Squares::new(&terrain);
        self.walls().for_each(|(id, solid)| squares.insert(&terrain, id, solid.bounds));
        self.squares = squares;
        self.terrain = terrain;
        self.paths.clear();
    }

    /// The ground.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    /// A solid, if it exists.
    #[inline]
    pub fn solid(&self, id: SolidId) -> Option<&Solid> {
        self.solids.get(id.index())?.as_ref().map(|(solid, _)| solid)
    }

    /// The solids that exist, oldest first.
    pub fn solids(&self) -> impl DoubleEndedIterator<Item = (SolidId, &Solid)> + Clone {
        self.solids
            .iter()
            .enumerate()
            .filter_map(|(id, entry)| entry.as_ref().map(|(solid, _)| (SolidId(id as u16), solid)))
    }

    /// The solids that stop even a gathering worker, oldest first. Only these are in the index.
    pub(crate) fn walls(&self) -> impl DoubleEndedIterator<Item = (SolidId, &Solid)> + Clone {
        self.solids().filter(|(_, solid)| solid.stops_ghosts())
    }

    /// Whether a worker at `at` is clear of the terrain and of all solids, eggs included.
    pub(crate) fn has_room(&self, at: Point) -> bool {
        let own = worker_box(at);
        !self.solids().any(|(_, solid)| solid.bounds.overlaps(own)) && self.terrain.fits(own)
    }

    /// The nodes that all path searches here have made; remembered paths add none. It measures
    /// their cost in a way that repeats from run to run.
    pub fn search_nodes(&self) -> u64 {
        self.paths.nodes_searched()
    }

    pub(crate) fn precedence(&self, id: SolidId) -> Precedence {
        self.solids[id.index()].map_or(0, |(_, precedence)| precedence)
    }

    /// The depot that a worker at `from` returns to.
    pub(crate) fn nearest_depot(&self, from: Point) -> Option<SolidId> {
        let depots = self.solids().filter(|(_, solid)| solid.kind == SolidKind::Depot);
        let by_reach = |depot: &Solid| {
            (!self.terrain.connected(from, depot.position), from.distance(depot.position))
        };
        depots.min_by_key(|(_, depot)| by_reach(depot)).map(|(id, _)| id)
    }

    /// True if a step that ends on `at` surely meets neither a wall nor the terrain.
    #[inline(always)]
    pub(crate) fn is_open(&self, at: Point) -> bool {
        self.squares.is_open(at)
    }

    /// Whether a worker at `at` overlaps none of the [`walls`](Self::walls).
    #[inline]
    pub(crate) fn is_clear(&self, at: Point) -> bool {
        self.is_open(at) || self.overlapping(at).next().is_none()
    }

    /// Those that it overlaps, oldest first.
    #[inline]
    pub(crate) fn overlapping(&self, at: Point) -> impl Iterator<Item = (SolidId, Rect)> {
        let near = self.squares.solids_near(at).iter().copied();
        near.filter(move |(_, bounds)| bounds.overlaps(worker_box(at)))
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("terrain", &self.terrain)
            .field("solids", &self.solids().count())
            .finish_non_exhaustive()
    }
}
