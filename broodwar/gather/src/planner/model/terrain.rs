//! Corrects terrain that is not as told, from the walks that the model got wrong.
//!
//! Ground that a worker has covered is walkable, whatever the map says. Other errors show only in
//! the paths that workers take. So it tries a small rock on each spot near one such walk,
//! or takes one away, and adopts the change with which all recent walks fit best. A wrong guess
//! makes further walks go wrong, and is taken back in the same way.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use tempi_sim::{Field, Point, Rect, Terrain, worker_box};

use super::recording::RecordedLeg;
use super::rollout::NODE_WORK;
use super::scene::Scene;

/// Pixels along a walk cell, and along a rock.
const CELL: i32 = 8;
const ROCK: i32 = 2 * CELL;
/// Changes are tried this far from a walk, on the terrain this far round the depot.
const REACH: i32 = 32;
const WINDOW: i32 = 400;
/// The walks that are kept, of those that went wrong and of those that went right.
const MAX_MISPREDICTED: usize = 12;
const MAX_PREDICTED: usize = 24;
/// A change must make the walks fit for this many more frames.
const MIN_IMPROVEMENT: usize = 4;
/// The work of making one changed terrain, in simulated frames.
const TERRAIN_WORK: u64 = 400;

/// Cells, each by its top left pixel, and whether they become walkable.
type Change = Vec<(Point, bool)>;

/// The search for a change that explains one walk.
struct RockSearch {
    /// The terrain as believed, and a field on which to try others.
    terrain: Terrain,
    field: Field,
    /// The walk to be explained comes first. Each has its misfit on that terrain.
    walks: Vec<(Arc<RecordedLeg>, usize)>,
    /// The top left pixels of the rocks that are left to try, the likeliest last.
    rocks: Vec<Point>,
    best: Option<(usize, Change)>,
}

#[derive(Default)]
pub struct TerrainCorrector {
    /// The walks that the model got wrong, the newest first.
    mispredicted: VecDeque<Arc<RecordedLeg>>,
    /// How many of them no search has been about.
    unexamined: usize,
    /// Those that it got right, which a change must not spoil.
    predicted: VecDeque<Arc<RecordedLeg>>,
    /// The cells that workers have covered since a walk first went wrong.
    covered: BTreeSet<Point>,
    /// The cells that were made unwalkable on a guess.
    guessed: BTreeSet<Point>,
    search: Option<RockSearch>,
}

/// The cells under `bounds`.
fn cells(bounds: Rect) -> impl Iterator<Item = Point> + Clone {
    let along = |low: i32, high: i32| (low & -CELL..=high).step_by(CELL as usize);
    along(bounds.top, bounds.bottom)
        .flat_map(move |y| along(bounds.left, bounds.right).map(move |x| Point::new(x, y)))
}

fn rock(corner: Point) -> Rect {
    Rect::new(corner.x, corner.y, corner.x + ROCK - 1, corner.y + ROCK - 1)
}

impl TerrainCorrector {
    /// Takes in a finished walk.
    pub fn note(&mut self, walk: RecordedLeg, field: &Field, was_lost: bool) {
        let has_failed = was_lost && walk.misfit(field) > 0;
        if has_failed || !self.covered.is_empty() {
            // A step may end a pixel inside a wall.
            self.covered.extend(walk.pixels().flat_map(|pixel| cells(worker_box(pixel).grown(-2))));
        }
        let kept = if has_failed { &mut self.mispredicted } else { &mut self.predicted };
        if !kept.iter().any(|known| known.is_same(&walk)) {
            kept.push_front(Arc::new(walk));
            kept.truncate(if has_failed { MAX_MISPREDICTED } else { MAX_PREDICTED });
            self.unexamined =
                self.mispredicted.len().min(self.unexamined + usize::from(has_failed));
        }
    }

    /// Legs walked among other solids cannot be played again.
    pub fn forget_walks(&mut self) {
        self.mispredicted.clear();
        self.predicted.clear();
        (self.unexamined, self.search) = (0, None);
    }

    /// Works until `work` reaches `budget`. Returns the corrected terrain when it has found one.
    pub fn correct(&mut self, scene: &Scene, budget: u64, work: &mut u64) -> Option<Terrain> {
        while *work < budget {
            let change = match self.search.take() {
                None if self.unexamined == 0 => return None,
                None => self.open(scene, work),
                Some(mut search) => match search.rocks.pop() {
                    Some(corner) => {
                        if let Some(change) = self.change_at(corner, &search.terrain) {
                            search.test(change, work);
                        }
                        self.search = Some(search);
                        None
                    }
                    None => search.best.map(|(_, change)| change),
                },
            };
            if let Some(change) = change {
                for &(cell, is_walkable) in &change {
                    if is_walkable {
                        self.guessed.remove(&cell);
                    } else {
                        self.guessed.insert(cell);
                    }
                }
                self.unexamined = self.mispredicted.len();
                return Some(scene.field().terrain().with_walkable(change));
            }
        }
        None
    }

    /// Returns the cells that are plainly walkable, if any. Else opens a search into the next
    /// walk, unless that fits by now.
    fn open(&mut self, scene: &Scene, work: &mut u64) -> Option<Change> {
        let believed = scene.field().terrain();
        let is_wrong =
            |cell: &&Point| believed.area().contains(**cell) && !believed.is_walkable(**cell);
        let cleared: Change =
            self.covered.iter().filter(is_wrong).map(|&cell| (cell, true)).collect();
        *work += 1 + self.covered.len() as u64 / 8;
        if !cleared.is_empty() {
            return Some(cleared);
        }
        self.unexamined -= 1;
        let mut walks: Vec<_> = self
            .mispredicted
            .iter()
            .chain(&self.predicted)
            .map(|walk| (Arc::clone(walk), walk.misfit(scene.field())))
            .collect();
        walks.swap(0, self.unexamined);
        *work += walks.iter().map(|(walk, _)| walk.frames() as u64).sum::<u64>();
        let (walk, misfit) = &walks[0];
        if *misfit < MIN_IMPROVEMENT {
            return None;
        }
        let terrain = believed.window(scene.depot().grown(WINDOW));
        let near = walk.pixels().step_by(4).flat_map(|pixel| cells(worker_box(pixel).grown(REACH)));
        let mut rocks = Vec::from_iter(BTreeSet::from_iter(near));
        rocks.retain(|&corner| {
            !scene.field().solids().any(|(_, solid)| solid.bounds.overlaps(rock(corner)))
        });
        rocks.sort_by_cached_key(|&corner| -walk.gap(rock(corner)));
        let field = scene.field().clone().with_path_memory(0);
        *work += 8 * TERRAIN_WORK;
        self.search = Some(RockSearch { terrain, field, walks, rocks, best: None });
        None
    }

    /// Takes away a small rock at `corner`, or else puts one there in place of any guess beside it.
    fn change_at(&self, corner: Point, terrain: &Terrain) -> Option<Change> {
        let own = cells(rock(corner));
        let is_open = |cell| terrain.is_walkable(cell);
        let is_told_rock = |cell| !is_open(cell) && !self.guessed.contains(&cell);
        if own.clone().any(is_told_rock) || own.clone().all(|cell| !is_open(cell)) {
            // The inside of a cliff cannot matter.
            let open_around = cells(rock(corner).grown(CELL)).filter(|&cell| is_open(cell)).count();
            return (open_around >= 8).then(|| own.map(|cell| (cell, true)).collect());
        }
        let beside = cells(rock(corner).grown(ROCK)).filter(|cell| self.guessed.contains(cell));
        let is_possible = !own.clone().any(|cell| self.covered.contains(&cell));
        is_possible
            .then(|| beside.map(|cell| (cell, true)).chain(own.map(|cell| (cell, false))).collect())
    }
}

impl RockSearch {
    fn test(&mut self, change: Change, work: &mut u64) {
        self.field.set_terrain(Arc::new(self.terrain.with_walkable(change.iter().copied())));
        let nodes_before = self.field.search_nodes();
        let mut gains = self.walks.iter().map(|(walk, before)| {
            let misfit = walk.misfit(&self.field);
            *work += (walk.frames() - misfit) as u64;
            *before as isize - misfit as isize
        });
        if let Some(first) = gains.next().filter(|&gain| gain >= MIN_IMPROVEMENT as isize)
            && let Ok(gain) = usize::try_from(first + gains.sum::<isize>())
            && gain > self.best.as_ref().map_or(MIN_IMPROVEMENT - 1, |best| best.0)
        {
            self.best = Some((gain, change));
        }
        *work += TERRAIN_WORK + NODE_WORK * (self.field.search_nodes() - nodes_before);
    }
}
