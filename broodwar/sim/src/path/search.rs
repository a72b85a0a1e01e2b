//! The short search: A* over the pixels that expansions offer, for one leg of a route.

use super::expand::{Candidates, Expansion};
use super::heap::Heap;
use super::mask::{ALL, Mask, Swept};
use super::window::Window;
use crate::{Fine, Point, Rect, Terrain};

const MAX_OPEN: usize = 150;
const MAX_NODES: usize = 250;
/// Nodes after which a search for the destination settles for reaching the next region.
const PATIENCE_AHEAD: usize = 150;
/// Nodes after which a search gives up once it has strayed past the next region.
const PATIENCE_BEYOND: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// The centre of a region further along the route.
    Waypoint(Point),
    /// The end of the journey, or any pixel on the ring of the unit that stands there.
    Destination(Point, Option<Rect>),
}

impl Goal {
    /// Where estimates point. For a unit that is its centre, not the nearest pixel of its ring.
    pub fn aim(self) -> Point {
        let (Self::Waypoint(aim) | Self::Destination(aim, _)) = self;
        aim
    }

    #[inline]
    pub fn is_at(self, pixel: Point) -> bool {
        pixel.is(self.aim())
            || matches!(self, Self::Destination(_, Some(ring)) if ring.has_on_outline(pixel))
    }

    fn is_destination(self) -> bool {
        matches!(self, Self::Destination(..))
    }
}

/// Where a node lies along the route.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// In the next region.
    Ahead,
    /// In a neighbour of that, other than the start's region.
    Beyond,
    Behind,
}

struct Node {
    pixel: Point,
    mask: Mask,
    region: Option<u16>,
    progress: Progress,
    parent: usize,
    /// The next older node whose pixel has the same hash.
    same_hash: u8,
    cost: i32,
    estimate: i32,
    is_open: bool,
}

pub(super) struct Found {
    /// Empty if the search got nowhere.
    pub points: Box<[Point]>,
    pub reaches_goal: bool,
    pub is_stuck: bool,
    pub nodes: usize,
    pub sight: Rect,
}

impl Found {
    /// For a worker that is at its goal already.
    pub fn at(start: Point) -> Self {
        let sight = Rect::spanning(start, start);
        Self { points: [start].into(), reaches_goal: true, is_stuck: false, nodes: 0, sight }
    }
}

/// The memory of a search, which the next one uses again.
#[derive(Default)]
pub(super) struct Buffers {
    /// The boxes of the units to go round, newest first. The caller fills this in.
    pub obstacles: Vec<Rect>,
    nodes: Vec<Node>,
    /// For each hash of a pixel, the newest node with it. 0 is none, as the start is never looked for.
    newest: Vec<u8>,
    open: Heap,
    swept: Swept,
    window: Window,
    candidates: Candidates,
}

const HASHES: usize = 256;

fn hash(pixel: Point) -> usize {
    ((pixel.x as u32 ^ (pixel.y as u32) << 16).wrapping_mul(0x9e37_79b1) >> 24) as usize
}

pub(super) struct Search<'a> {
    terrain: &'a Terrain,
    goal: Goal,
    start_region: u16,
    next_region: Option<u16>,
    last_region: u16,
    /// The neighbours of the next region, or of the last if there is no next.
    regions_beyond: &'a [u16],
    nodes: &'a mut Vec<Node>,
    newest: &'a mut [u8],
    open: &'a mut Heap,
    swept: &'a mut Swept,
    has_goal: bool,
    /// The box round all windows so far.
    sight: Rect,
}

impl<'a> Search<'a> {
    /// Searches from `start`. `route` begins with its region.
    pub fn run(
        terrain: &'a Terrain,
        buffers: &'a mut Buffers,
        start: Point,
        goal: Goal,
        route: &[u16],
    ) -> Found {
        let Buffers { obstacles, nodes, newest, open, swept, window, candidates } = buffers;
        nodes.clear();
        newest.clear();
        newest.resize(HASHES, 0);
        open.clear();
        swept.clear();
        let (next_region, last_region) = (route.get(1).copied(), route[route.len() - 1]);
        let regions_beyond = terrain
            .region(next_region.unwrap_or(last_region))
            .map_or(&[][..], |region| &region.neighbours);
        let mut search = Self {
            terrain,
            goal,
            start_region: route[0],
            next_region,
            last_region,
            regions_beyond,
            nodes,
            newest,
            open,
            swept,
            has_goal: false,
            sight: Rect::spanning(start, start),
        };
        search.add(start, terrain.region_id_at(start), ALL, 0, 0);
        search.explore(obstacles, window, candidates)
    }

    fn explore(
        mut self,
        obstacles: &[Rect],
        window: &mut Window,
        candidates: &mut Candidates,
    ) -> Found {
        let mut is_tired = false;
        while let Some(current) = self.open.pop() {
            let Node { pixel, mask, progress, .. } = self.nodes[current];
            if self.goal.is_at(pixel) {
                return self.end_at(current, self.goal.is_destination(), false);
            }
            is_tired = is_tired || (!self.has_goal && self.is_out_of_patience());
            match progress {
                Progress::Ahead if is_tired => return self.end_at(current, false, false),
                Progress::Beyond if is_tired => break,
                _ => self.nodes[current].is_open = false,
            }
            // Nothing is expanded once a goal is known, so only the goals of one expansion compete.
            if self.has_goal || is_tired {
                continue;
            }
            let mask = self.swept.trim(pixel, mask);
            if mask == 0 {
                continue;
            }
            window.look(self.terrain, obstacles, pixel, mask);
            self.sight = self.sight.union(window.bounds);
            let map = self.terrain.map_bounds();
            Expansion::new(window, pixel, self.goal, map, self.swept, candidates).run(mask);
            for &(pixel, mask) in candidates.iter() {
                if !self.is_full() {
                    self.consider(current, pixel, mask);
                }
            }
            if self.is_full() && !self.has_goal && !self.has_open(Progress::Ahead) {
                break;
            }
        }
        self.make_do()
    }

    fn is_full(&self) -> bool {
        self.open.len() >= MAX_OPEN || self.nodes.len() >= MAX_NODES
    }

    fn has_open(&self, progress: Progress) -> bool {
        self.nodes.iter().any(|node| node.is_open && node.progress == progress)
    }

    fn is_out_of_patience(&self) -> bool {
        let settles_for_next_region =
            !self.goal.is_destination() || self.nodes.len() >= PATIENCE_AHEAD;
        (settles_for_next_region && self.has_open(Progress::Ahead))
            || (self.nodes.len() >= PATIENCE_BEYOND && self.has_open(Progress::Beyond))
    }

    fn consider(&mut self, parent: usize, pixel: Point, offered: Mask) {
        let is_goal = self.goal.is_at(pixel);
        let mask = if is_goal { offered } else { self.swept.trim(pixel, offered) };
        if mask == 0 && offered != 0 {
            return;
        }
        self.has_goal |= is_goal;
        let region = self.terrain.region_id_at(pixel);
        let strays = self.next_region.is_some()
            && region != self.next_region
            && region != Some(self.start_region);
        let hop = Fine::from(self.nodes[parent].pixel).distance(pixel.into());
        let cost = self.nodes[parent].cost + if strays { 2 * hop } else { hop };
        match self.find(pixel) {
            None => self.add(pixel, region, mask, parent, cost),
            Some(known) if known == self.nodes[parent].parent => {}
            Some(known) => {
                let node = &mut self.nodes[known];
                if cost < node.cost {
                    if !node.is_open {
                        node.mask = mask;
                    }
                    (node.parent, node.cost, node.is_open) = (parent, cost, true);
                    self.open.improve(known, cost + node.estimate);
                } else if node.is_open {
                    node.mask &= mask;
                }
            }
        }
    }

    /// The node at a pixel. The game does not look for the start.
    fn find(&self, pixel: Point) -> Option<usize> {
        let mut known = usize::from(self.newest[hash(pixel)]);
        while known != 0 && !self.nodes[known].pixel.is(pixel) {
            known = self.nodes[known].same_hash.into();
        }
        (known != 0).then_some(known)
    }

    fn add(&mut self, pixel: Point, region: Option<u16>, mask: Mask, parent: usize, cost: i32) {
        let progress = match region {
            Some(_) if region == self.next_region => Progress::Ahead,
            Some(id) if id != self.start_region && self.regions_beyond.contains(&id) => {
                Progress::Beyond
            }
            _ => Progress::Behind,
        };
        let estimate = Fine::from(pixel).distance(self.goal.aim().into());
        if mask != 0 {
            self.open.push(self.nodes.len(), cost + estimate);
        }
        let same_hash = std::mem::replace(&mut self.newest[hash(pixel)], self.nodes.len() as u8);
        self.nodes.push(Node {
            same_hash,
            pixel,
            mask,
            region,
            progress,
            parent,
            cost,
            estimate,
            is_open: mask != 0,
        });
    }

    /// Picks an end for a search that was abandoned or ran dry.
    fn make_do(self) -> Found {
        for node in self.nodes.iter_mut() {
            node.is_open = node.is_open && self.swept.trim(node.pixel, node.mask) != 0;
        }
        let nodes = self.nodes.iter().enumerate();
        if self.prospects() == 0 && !self.has_open(Progress::Ahead) {
            let allowed = nodes.filter(|(_, node)| {
                self.goal.is_destination() || node.region == Some(self.start_region)
            });
            let nearest =
                allowed.min_by_key(|(_, node)| node.estimate).map_or(0, |(index, _)| index);
            return self.end_at(nearest, true, true);
        }
        let best =
            nodes.skip(1).min_by_key(|(_, node)| self.score(node)).map_or(0, |(index, _)| index);
        let is_last_leg = self.next_region.is_none();
        self.end_at(best, is_last_leg, is_last_leg)
    }

    /// The game's guess at whether walking on could still lead to the goal.
    fn prospects(&self) -> usize {
        let open = self.nodes.iter().filter(|node| node.is_open);
        if !self.goal.is_destination() {
            return open.count();
        }
        let mut prospects = open.filter(|node| node.region == Some(self.last_region)).count();
        for &region in self.regions_beyond.iter().filter(|&&region| region != self.start_region) {
            match self.nodes.iter().filter(|node| node.region == Some(region)).count() {
                0 => return prospects + 1,
                nodes => prospects = prospects.saturating_sub(nodes.div_ceil(2)),
            }
        }
        prospects
    }

    /// How poor a place a node is to walk to and search again from.
    fn score(&self, node: &Node) -> i64 {
        let (cost, estimate) = (i64::from(node.cost), i64::from(node.estimate));
        let score = match node.progress {
            _ if node.region == Some(self.last_region) => estimate + cost / 2,
            Progress::Ahead => estimate + cost / 2,
            Progress::Beyond => estimate * 3 / 2,
            Progress::Behind if node.region == Some(self.start_region) => estimate * 2,
            Progress::Behind => estimate * 4,
        };
        if node.is_open { score } else { 32 * score }
    }

    fn end_at(&self, last: usize, reaches_goal: bool, is_stuck: bool) -> Found {
        let chain = std::iter::successors(Some(last), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != 0);
        let mut points: Box<[Point]> = vec![Point::default(); chain.clone().count()].into();
        points
            .iter_mut()
            .rev()
            .zip(chain)
            .for_each(|(point, node)| *point = self.nodes[node].pixel);
        Found { points, reaches_goal, is_stuck, nodes: self.nodes.len(), sight: self.sight }
    }
}
