//! Finds ways to walk a leg, one small piece at a time.
//!
//! A piece takes one script as its *trunk*, and tries one more command on every frame along it: a
//! return on the way home, a right-click on the goal on the way out. Either makes the game plan a
//! new path from there, and restarts the worker's ticks. The first trunks are the empty script and
//! detours aimed at other patches. The branches that arrive soonest become trunks in turn.

use tempi_sim::{
    ACCELERATION, Event, Field, NEAR_PATCH, Order, Patches, Rect, SolidId, TOP_SPEED, Worker,
    worker_box,
};

use super::Frame;
use super::hold::CLICK_TO_CHECK;
use super::library::{Goal, Leg, Library, SpotId, Way};
use super::scene::Scene;
use super::script::{Cue, Progress, SPACING, Script};
use crate::Ingredients;

/// No leg of a trip takes this long.
pub(super) const MAX_LEG: Frame = 200;
/// The work of one node of a path search, in simulated frames.
pub(super) const NODE_WORK: u64 = 8;
pub(super) const PIXELS_A_FRAME: i32 = TOP_SPEED / 256;
/// The goal and its nearest patches are aimed at first; this many in all.
const DETOUR_AIMS: usize = 6;
/// A trunk's rank is about the frames by which it arrives later than the best way is done. These
/// stand in for that before a detour has been tried: its rank, and what is added for each nearer
/// patch and for each earlier frame on which it could have begun.
const DETOUR_RANK: f32 = -3.0;
const RANK_OF_REMOTENESS: f32 = 0.7;
const RANK_OF_DELAY: f32 = 3.0;
/// Added to the rank for each command of a trunk, and each frame that it leaves less to branch on.
const RANK_OF_CUE: f32 = 2.0;
const RANK_OF_FRAME: f32 = 0.15;
/// How much later than the best a way home may arrive and still be kept: it may end on a better
/// spot, or suffer less from a reset.
const HOME_SLACK: Frame = 4;
/// Ways kept for each leg, and trunks.
const HOME_WAYS: usize = 24;
const OUT_WAYS: usize = 16;
const TRUNKS: usize = 40;

pub(super) struct AllFree;

impl Patches for AllFree {
    fn is_occupied(&self, _: SolidId) -> bool {
        false
    }
}

/// The scripts that are waiting to be trunks.
#[derive(Default)]
pub(super) struct Frontier {
    /// Each with its rank; the lowest goes first.
    trunks: Vec<(f32, Script)>,
    /// Digests of where and when the trunks so far end. Two that end alike walk alike.
    endings: Vec<i32>,
}

impl Frontier {
    /// The place of the best trunk that a worker could still follow.
    pub fn best(&self, progress: &Progress) -> Option<usize> {
        let open = (0..self.trunks.len())
            .filter(|&place| progress.rest_of(&self.trunks[place].1).is_some());
        open.min_by(|&a, &b| self.trunks[a].0.total_cmp(&self.trunks[b].0))
    }
}

/// How a worker ends a leg if it is left alone. See [`Way`].
pub(super) struct Ending {
    pub near: Frame,
    pub check: Frame,
    pub arrival: Frame,
    pub done: Frame,
    pub worker: Worker,
}

/// Plays a worker to the end of its leg.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    field: &'a Field,
    /// The patch to mine, or none for the depot.
    patch: Option<SolidId>,
    bounds: Rect,
}

impl<'a> Walker<'a> {
    pub fn new(scene: &'a Scene, goal: Goal) -> Self {
        let (patch, bounds) = match goal {
            Goal::Depot => (None, scene.depot),
            Goal::Patch(patch) => (Some(scene.patches[patch].solid), scene.patches[patch].bounds),
        };
        Self { field: &scene.field, patch, bounds }
    }

    /// Plays on from the end of `frame`, and gives up if the worker has not arrived by `limit`.
    /// Adds the frames played to `work`.
    pub fn finish(
        &self,
        mut worker: Worker,
        mut frame: Frame,
        limit: Frame,
        work: &mut u64,
    ) -> Option<Ending> {
        let (mut near, mut check, mut arrival) = (None, None, None);
        let first = frame;
        let is_done = loop {
            frame += 1;
            worker.walk(self.field, frame as u32);
            let event = worker.think(self.field, &AllFree);
            if arrival.is_none() {
                if worker.has_arrived() && self.gap(&worker) == 0 {
                    arrival = Some(frame);
                } else if frame >= limit {
                    break false;
                }
            }
            if near.is_none()
                && (arrival.is_some() || (self.patch.is_some() && self.gap(&worker) <= NEAR_PATCH))
            {
                near = Some(frame);
            }
            if near.is_some() && check.is_none() {
                let has_ticked = worker.is_committed() || worker.order() != self.walking_order();
                check = has_ticked.then_some(frame);
            }
            if matches!(event, Some(Event::Delivered(_)))
                || worker.is_mining()
                || frame > limit + MAX_LEG
            {
                break self.patch.is_none_or(|patch| worker.target() == Some(patch));
            }
        };
        *work += (frame - first) as u64;
        Some(Ending {
            near: near?,
            check: check?,
            arrival: arrival.filter(|_| is_done)?,
            done: frame,
            worker,
        })
    }

    fn walking_order(&self) -> Order {
        if self.patch.is_some() { Order::MoveToMinerals } else { Order::ReturnMinerals }
    }

    fn gap(&self, worker: &Worker) -> i32 {
        worker_box(worker.position()).gap(self.bounds)
    }

    /// Frames that the worker needs at the least, flying straight and never braking.
    fn least_frames(&self, worker: &Worker) -> Frame {
        let shortfall = TOP_SPEED - worker.speed();
        self.gap(worker) / PIXELS_A_FRAME + shortfall * shortfall / (2 * ACCELERATION * TOP_SPEED)
    }

    /// Whether a tick could now make the worker do something that depends on the others.
    fn is_near_target(&self, worker: &Worker) -> bool {
        let target = worker.target().and_then(|target| self.field.solid(target));
        let reach = if self.patch.is_some() { NEAR_PATCH } else { 0 };
        target.is_some_and(|target| worker_box(worker.position()).gap(target.bounds) <= reach)
    }
}

pub(super) struct Explorer<'a> {
    pub scene: &'a Scene,
    pub library: &'a mut Library,
    pub ingredients: Ingredients,
    pub latency: Frame,
}

impl Explorer<'_> {
    /// Does one piece of exploring that a worker at `progress` could use, and returns its work.
    pub fn deepen(&mut self, from: SpotId, goal: Goal, progress: &Progress) -> u64 {
        let spot = self.library.spot_mut(from);
        let start = spot.worker.clone();
        let known = spot
            .legs
            .iter()
            .position(|(known, _)| *known == goal)
            .map(|place| spot.legs.swap_remove(place).1);
        let nodes_before = self.scene.field.search_nodes();
        let mut work = 1;
        let mut leg = known.unwrap_or_else(|| self.open(&start, goal, &mut work));
        if let Some(place) = leg.frontier.best(progress) {
            let (_, trunk) = leg.frontier.trunks.swap_remove(place);
            self.branch_from(&mut leg, start, goal, trunk, &mut work);
        }
        leg.effort += 1;
        prune(&mut leg, goal);
        self.library.spot_mut(from).legs.push((goal, leg));
        work + NODE_WORK * (self.scene.field.search_nodes() - nodes_before)
    }

    /// A new leg, with its plainest ways and its first trunks.
    fn open(&mut self, start: &Worker, goal: Goal, work: &mut u64) -> Leg {
        let mut leg =
            Leg { ways: Vec::new(), effort: 0, cost: f32::MAX, frontier: Frontier::default() };
        let walker = Walker::new(self.scene, goal);
        let goes_there = walker.patch.is_none() || start.target() == walker.patch;
        if goes_there && let Some(ending) = walker.finish(start.clone(), 0, MAX_LEG, work) {
            self.record(&mut leg, goal, Script::default(), &ending);
        }
        let trunks = &mut leg.frontier.trunks;
        trunks.push((f32::MIN, Script::default()));
        let Goal::Patch(goal) = goal else { return leg };

        let patches = &self.scene.patches;
        let mut aims: Vec<_> = self
            .scene
            .live_patches()
            .filter(|&aim| aim == goal || self.ingredients.detours)
            .collect();
        aims.sort_by_key(|&aim| patches[aim].position.distance(patches[goal].position));
        // A click that lands with the delivery is the best, but it must be sent before the
        // delivery is seen, and a reset may make that unsafe.
        for (delay, at) in [0, self.latency + 1, self.latency + 8].into_iter().enumerate() {
            for (remoteness, &aim) in aims.iter().take(DETOUR_AIMS).enumerate() {
                if Some(patches[aim].solid) != start.target() {
                    let rank = DETOUR_RANK
                        + RANK_OF_REMOTENESS * remoteness as f32
                        + RANK_OF_DELAY * delay as f32;
                    trunks.push((
                        rank,
                        Script::default().then(Cue::new(at, Some(patches[aim].solid))),
                    ));
                }
            }
        }
        leg
    }

    fn branch_from(
        &mut self,
        leg: &mut Leg,
        mut worker: Worker,
        goal: Goal,
        trunk: Script,
        work: &mut u64,
    ) {
        let scene = self.scene;
        let (walker, field) = (Walker::new(scene, goal), &scene.field);
        let may_branch = if walker.patch.is_some() {
            self.ingredients.timed_clicks
        } else {
            self.ingredients.returns
        };
        let first_branch = trunk.end().map_or(0, |end| end + SPACING);
        let mut limit = leg.best().map_or(MAX_LEG, |best| best + slack(goal));
        let mut found = Vec::new();
        for frame in 0..MAX_LEG {
            if let Some(cue) = trunk.cues().iter().find(|cue| cue.at() == frame) {
                worker.obey(field, cue.command());
            }
            // A worker that is bound elsewhere needs a plain way to its goal, however slow.
            let is_plain = trunk.cues().is_empty()
                && frame <= self.latency + 1
                && walker.patch.is_some()
                && worker.target() != walker.patch;
            let sent = frame - self.latency;
            let is_refused = trunk.cues().iter().any(|cue| cue.at() == sent)
                || (goal == Goal::Depot && sent == 0);
            if frame >= first_branch && !is_refused && (may_branch || is_plain) {
                let soonest = frame + walker.least_frames(&worker).max(CLICK_TO_CHECK);
                if soonest > limit && !is_plain {
                    break;
                }
                let cue = Cue::new(frame, walker.patch);
                let mut branch = worker.clone();
                branch.obey(field, cue.command());
                if let Some(ending) =
                    walker.finish(branch, frame, if is_plain { MAX_LEG } else { limit }, work)
                {
                    limit = limit.min(ending.done + slack(goal));
                    found.push((trunk.then(cue), ending));
                }
            }
            worker.walk(field, frame as u32 + 1);
            worker.think(field, &AllFree);
            *work += 1;
            if frame > 0 && walker.is_near_target(&worker) {
                break;
            }
        }
        for (script, ending) in found.iter().filter(|(script, ending)| {
            ending.arrival <= limit || script.cues().len() == 1 && walker.patch.is_some()
        }) {
            self.record(leg, goal, *script, ending);
            let position = ending.worker.fine_position();
            let digest =
                position.x.wrapping_mul(40_503) ^ position.y.wrapping_mul(257) ^ ending.arrival;
            if !script.is_full() && !leg.frontier.endings.contains(&digest) {
                leg.frontier.endings.push(digest);
                let lateness = (ending.arrival - (limit - slack(goal))) as f32;
                leg.frontier.trunks.push((
                    lateness
                        + RANK_OF_CUE * script.cues().len() as f32
                        + RANK_OF_FRAME * script.end().unwrap_or(0) as f32,
                    *script,
                ));
            }
        }
    }

    fn record(&mut self, leg: &mut Leg, goal: Goal, script: Script, ending: &Ending) {
        let &Ending { check, arrival, done, ref worker, .. } = ending;
        let (field, depot) = (&self.scene.field, self.scene.depot);
        let (to, extra_pixels) = match goal {
            Goal::Depot => (Some(self.library.delivery(field, worker)), 0),
            Goal::Patch(patch) => {
                let patch = self.scene.patches[patch];
                let least = patch.bounds.ring().ring().gap(depot);
                (
                    self.library.pick_up(field, patch.solid, worker.fine_position()),
                    worker_box(worker.position()).gap(depot) - least,
                )
            }
        };
        let aftermath = extra_pixels as f32 / PIXELS_A_FRAME as f32;
        leg.ways.extend(to.map(|to| Way { script, check, arrival, done, to, aftermath }));
    }
}

fn slack(goal: Goal) -> Frame {
    if goal == Goal::Depot { HOME_SLACK } else { 0 }
}

/// Keeps the quickest ways, and any that needs fewer commands or a later first one than those.
fn prune(leg: &mut Leg, goal: Goal) {
    let commands = |way: &Way| way.script.cues().len();
    leg.ways.sort_by_key(|way| 2 * way.done + way.arrival + 2 * commands(way) as Frame);
    let (mut kept, mut fewest) = (Vec::<Way>::new(), usize::MAX);
    let mut latest_start = 0;
    let room = if goal == Goal::Depot { HOME_WAYS } else { OUT_WAYS };
    for way in &leg.ways {
        let start = way.script.cues().first().map_or(Frame::MAX, |cue| cue.at());
        let is_covered = |other: &Way| {
            other.to == way.to
                && other.done <= way.done
                && commands(other) <= commands(way)
                && other.script.end() >= way.script.end()
        };

        if commands(way) < fewest
            || start > latest_start
            || (kept.len() < room && !kept.iter().any(is_covered))
        {
            kept.push(*way);
            (fewest, latest_start) = (fewest.min(commands(way)), latest_start.max(start));
        }
    }
    leg.cost = kept.iter().map(|way| way.cost(goal)).fold(f32::MAX, f32::min);
    leg.ways = kept;
    leg.frontier.trunks.sort_by(|a, b| a.0.total_cmp(&b.0));
    leg.frontier.trunks.truncate(TRUNKS);
}
