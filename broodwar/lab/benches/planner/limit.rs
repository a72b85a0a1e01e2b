//! How much shorter the planner's trips could have been.
//!
//! Trips from real games are searched again, from the same pixel to the same patch, for a worker
//! that is alone and meets no reset. The search shares no code with the planner's. It tries every
//! aim on every frame, followed by the leg's last command on every frame, and then does the same
//! again from the best few.

use std::collections::HashMap;

use rayon::prelude::*;
use tempi_gather::Technique::Tempi;
use tempi_sim::{
    Base, Command, Direction, Event, Field, Fine, Patches, Point, Race, Rect, Simulation, SolidId,
    Worker, worker_box,
};

use crate::account::{Trip, trips};
use crate::games::{Trial, bases_asked, races_asked, shifting, workers_asked};

const LATENCY: i32 = 3;
/// The aims that a leg may have before its last command, and the starts that are kept at each.
const DEPTH: usize = 2;
const BEAM: usize = 5;
/// The deliveries from which the way out is searched in full.
const DELIVERIES: usize = 8;
const TRIPS_A_BASE: usize = 4;
/// The frames that a command must save. It keeps them to about as many as the planner sends.
const COMMAND_PRICE: f32 = 1.0;

struct AllFree;

impl Patches for AllFree {
    fn is_occupied(&self, _: SolidId) -> bool {
        false
    }
}

/// A worker so many frames into a leg, with the frames on which it has had commands.
#[derive(Clone)]
struct Node {
    worker: Worker,
    frame: i32,
    landings: Vec<i32>,
}

impl Node {
    fn new(worker: &Worker) -> Self {
        Self { worker: worker.clone(), frame: 0, landings: Vec::new() }
    }

    fn cost(&self) -> f32 {
        self.frame as f32 + COMMAND_PRICE * self.landings.len() as f32
    }
}

struct Leg<'a> {
    field: &'a Field,
    bounds: Rect,
    /// `None` on the way home.
    patch: Option<SolidId>,
    has_moves: bool,
}

impl Leg<'_> {
    /// Plays a frame, and says whether the worker has delivered or begun to mine.
    fn step(&self, node: &mut Node) -> bool {
        node.frame += 1;
        node.worker.walk(self.field, node.frame as u32);
        matches!(node.worker.think(self.field, &AllFree), Some(Event::Delivered(_)))
            || node.worker.is_mining()
    }

    fn is_hopeless(&self, node: &Node, limit: i32) -> bool {
        node.frame + worker_box(node.worker.position()).gap(self.bounds) / 5 > limit
    }

    fn finish(&self, mut node: Node, limit: i32) -> Option<Node> {
        while !self.step(&mut node) {
            if self.is_hopeless(&node, limit) {
                return None;
            }
        }
        self.patch.is_none_or(|patch| node.worker.target() == Some(patch)).then_some(node)
    }

    /// `node` with one more command, on each frame on which BWAPI would let it land.
    fn branches(
        &self,
        mut node: Node,
        limit: i32,
        commands: impl Fn(&Worker) -> Vec<Command>,
    ) -> Vec<Node> {
        let mut branches = Vec::new();
        while node.frame + 10 <= limit && !self.is_hopeless(&node, limit) {
            let sent = node.frame - LATENCY;
            let is_refused = node.landings.contains(&sent) || (self.patch.is_none() && sent == 0);
            if !is_refused && node.landings.last().is_none_or(|last| node.frame >= last + 2) {
                for command in commands(&node.worker) {
                    let mut branch = node.clone();
                    branch.worker.obey(self.field, command);
                    branch.landings.push(node.frame);
                    branches.push(branch);
                }
            }
            if self.step(&mut node) {
                break;
            }
        }
        branches
    }

    /// Every patch, the depot, and with moves 26 pixels in a fan.
    fn aims(&self, worker: &Worker) -> Vec<Command> {
        let (here, Rect { left, top, right, bottom }) = (worker.position(), self.bounds);
        let ahead =
            here.bearing_to(Point::new(here.x.clamp(left, right), here.y.clamp(top, bottom)));
        let fan = (-6..=6).flat_map(|step: i32| {
            let direction = Direction(ahead.0.wrapping_add((8 * step) as u8));
            [64, 230].map(|length| (Fine::from(here) + direction.step(256 * length)).pixel())
        });
        let fan = fan.filter(|&to| self.has_moves && self.field.terrain().fits(worker_box(to)));
        let clicks = (0..9).map(|patch| Command::RightClick(SolidId(patch)));
        clicks
            .chain(worker.has_cargo().then_some(Command::Return))
            .chain(fan.map(Command::Move))
            .collect()
    }

    /// The ends of the leg that are no more than `slack` frames after the soonest, best first.
    fn search(
        &self,
        start: &Worker,
        depth: usize,
        slack: i32,
        mut value: impl FnMut(&Node) -> f32,
    ) -> Vec<(f32, Node)> {
        let last = self.patch.map_or(Command::Return, Command::RightClick);
        let mut limit = 35 + worker_box(start.position()).gap(self.bounds) / 5;
        let (mut ends, mut level) = (Vec::new(), vec![Node::new(start)]);
        for left in (0..=depth).rev() {
            let mut ranked = Vec::new();
            for node in level {
                let mut best = f32::MAX;
                for branch in self
                    .branches(node.clone(), limit, |_| vec![last])
                    .into_iter()
                    .chain([node.clone()])
                {
                    if let Some(end) = self.finish(branch, limit) {
                        limit = limit.min(end.frame + slack);
                        ends.push((value(&end), end));
                        best = best.min(ends[ends.len() - 1].0);
                    }
                }
                // An early start leaves more to try.
                ranked.push((best + 0.1 * node.frame as f32, node));
            }
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            let kept = ranked.into_iter().take(if left > 0 { BEAM } else { 0 });
            level =
                kept.flat_map(|(_, node)| self.branches(node, limit, |it| self.aims(it))).collect();
        }
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        ends
    }
}

/// The frames from the pick-up to mining, and the commands, of the best way that is found.
fn best(base: &Base, race: Race, field: &Field, trip: &Trip, has_moves: bool) -> [f64; 2] {
    let mut start = Worker::mining(field, SolidId(trip.from as u16), trip.pixel.into(), 0).unwrap();
    start.think(field, &AllFree);
    let patch = SolidId(trip.to as u16);
    let home = Leg { field, bounds: race.depot_box(base.depot), patch: None, has_moves };
    let out = Leg {
        field,
        bounds: field.solid(patch).unwrap().bounds,
        patch: Some(patch),
        has_moves: false,
    };
    let way_out = |from: &Worker, depth| out.search(from, depth, 0, Node::cost).into_iter().next();
    let mut known = HashMap::new();
    let mut deliveries = home.search(&start, DEPTH, 6, |end| {
        let worker = &end.worker;
        let key = (worker.fine_position(), worker.speed(), worker.course().0, worker.target());
        end.cost()
            + *known.entry(key).or_insert_with(|| way_out(worker, 0).map_or(f32::MAX, |way| way.0))
    });
    deliveries.dedup_by_key(|(_, end)| (end.worker.position(), end.worker.speed()));
    let trips = deliveries
        .iter()
        .take(DELIVERIES)
        .filter_map(|(_, home)| Some([home.clone(), way_out(&home.worker, DEPTH)?.1]));
    let cost = |legs: &[Node; 2]| legs[0].cost() + legs[1].cost();
    let [home, out] = trips.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap();
    [f64::from(home.frame + out.frame), (home.landings.len() + out.landings.len()) as f64]
}

/// Takes trips from the second half of each game on which the worker had no reason to dawdle.
pub fn limit() {
    let bases = bases_asked();
    for (race, workers) in races_asked()
        .into_iter()
        .flat_map(|race| workers_asked(&[9]).into_iter().map(move |n| (race, n)))
    {
        let trial = Trial::new(Tempi, shifting(|setup| setup.race = race), workers);
        let sample = |(index, base): (usize, &Base)| {
            let field = Simulation::from_base(base, race, 0, 1)
                .unwrap()
                .field()
                .clone()
                .with_path_memory(1 << 17);
            let mut trips = trips(&trial, base, index as u32 + 1);
            trips.retain(|trip| trip.picked_up > 3600 && trip.patch_free + 12 < trip.at_patch);
            let compare = |trip: &Trip| {
                let played = [f64::from(trip.mining - trip.picked_up), trip.commands as f64];
                [
                    played,
                    best(base, race, &field, trip, false),
                    best(base, race, &field, trip, true),
                ]
            };
            Vec::from_iter(trips.iter().step_by(trips.len() / TRIPS_A_BASE + 1).map(compare))
        };
        let all: Vec<_> = bases.par_iter().enumerate().flat_map(sample).collect();
        println!("{race} {workers} workers, {} trips, from the pick-up to mining:", all.len());
        for (way, name) in
            ["as played", "the best with clicks and returns", "the best with moves too"]
                .into_iter()
                .enumerate()
        {
            let [frames, commands] = [0, 1]
                .map(|it| all.iter().map(|trip| trip[way][it]).sum::<f64>() / all.len() as f64);
            println!("  {frames:.1} frames and {commands:.1} commands {name}");
        }
    }
}
