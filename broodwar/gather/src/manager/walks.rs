//! Trying walks and gas trips in the simulator, among all the buildings and patches that are known.

use std::sync::Arc;

use tempi_sim::{
    Command, Field, OtherWorker, Patches, Simulation, Solid, SolidId, TOP_SPEED, Terrain, Worker,
    worker_box,
};

use crate::{Fine, Point, Rect, UnitId};

/// A worker this near a spot is on it.
pub(super) const ON_THE_SPOT: i32 = 24;
/// A walk that ends this near a spot that no worker can stand on has got as near as it can.
const NEAR_ENOUGH: i32 = 96;
/// A worker that gets no further than this within `STANDSTILL` frames has come to a dead end.
const HEADWAY: i32 = 24;
const STANDSTILL: u32 = 48;
/// Enough to cross the largest map twice.
const LONGEST_WALK: u32 = 4000;
/// A geyser is tried with up to this many workers. More never gather more.
pub(super) const MOST_ON_GAS: usize = 4;

pub(super) struct Walks {
    /// With no workers.
    sim: Simulation,
    /// By [`SolidId`].
    units: Vec<UnitId>,
}

/// One worker on its way, until it comes to a dead end. It yields its position on each frame.
struct Trial<'a> {
    field: &'a Field,
    worker: Worker,
    frame: u32,
    anchor: (Point, u32),
    /// The workers that stand in its way on each frame.
    others: &'a dyn Fn(u32) -> Vec<OtherWorker>,
}

/// Every patch is free and full.
struct Untouched;

impl Patches for Untouched {
    fn is_occupied(&self, _: SolidId) -> bool {
        false
    }

    fn amount(&self, _: SolidId) -> u32 {
        u32::MAX
    }
}

impl Iterator for Trial<'_> {
    type Item = Point;

    fn next(&mut self) -> Option<Point> {
        let (here, now) = (self.worker.position(), self.frame);
        if here.distance(self.anchor.0) > HEADWAY {
            self.anchor = (here, now);
        }
        self.frame += 1;
        self.worker.walk_near(self.field, self.frame, &(self.others)(self.frame));
        self.worker.think(self.field, &Untouched);
        (now - self.anchor.1 < STANDSTILL && now < LONGEST_WALK).then_some(here)
    }
}

impl Walks {
    pub fn new(terrain: &Arc<Terrain>, solids: impl Iterator<Item = (UnitId, Solid)>) -> Self {
        let mut sim = Simulation::new(Arc::clone(terrain));
        let units = solids.map(|(id, solid)| (id, sim.add_solid(solid)).0).collect();
        Self { sim, units }
    }

    fn solid(&self, unit: UnitId) -> Option<SolidId> {
        self.units.iter().position(|&id| id == unit).map(|index| SolidId(index as u16))
    }

    fn trial(&self, mut worker: Worker, command: Command) -> Trial<'_> {
        let (field, anchor) = (self.sim.field(), (worker.position(), 0));
        worker.obey(field, command);
        Trial { field, worker, frame: 0, anchor, others: &|_| Vec::new() }
    }

    /// Frames from the landing of a move command to a worker at rest until it is on `spot`, or
    /// touches what stands there. `None` if it does not get there.
    pub fn frames(&self, from: Point, spot: Point) -> Option<u32> {
        self.way(self.trial(Worker::new(from, from.bearing_to(spot)), Command::Move(spot)), spot)
            .map(|way| way.len() as u32)
    }

    /// Where a worker is on each frame until it is on `spot`, if it is `seen` now and a move command
    /// lands in `latency` frames. `state` is its exact state, if that is known, and `others` gives
    /// the workers that stand in its way so many frames from now.
    pub fn way_from_now(
        &self,
        seen: &crate::Worker,
        state: Option<&Worker>,
        spot: Point,
        latency: u32,
        others: impl Fn(u32) -> Vec<OtherWorker>,
    ) -> Option<Vec<Point>> {
        let latency = latency.min(STANDSTILL);
        let (mut way, worker) = match state {
            Some(state) => self.walk_on(state.clone(), latency),
            None => self.guess_ahead(seen, latency),
        };
        let delay = way.len() as u32;
        let others = &|frame| others(delay + frame);
        way.extend(self.way(Trial { others, ..self.trial(worker, Command::Move(spot)) }, spot)?);
        Some(way)
    }

    /// The steps of a worker on the path that it has, and its state after them.
    fn walk_on(&self, mut worker: Worker, frames: u32) -> (Vec<Point>, Worker) {
        // It comes from a technique's field, in which the solids have other numbers.
        worker.target().into_iter().for_each(|target| worker.forget(target));
        let step = |_| {
            let here = worker.position();
            worker.walk(self.sim.field(), 0);
            here
        };
        ((0..frames).map(step).collect(), worker)
    }

    /// The same for a worker of which no more is known than is seen.
    fn guess_ahead(&self, seen: &crate::Worker, frames: u32) -> (Vec<Point>, Worker) {
        // A gathering worker spends one more frame on tidying up.
        let delay = frames as i32 + i32::from(seen.order.is_gathering());
        let [x, y] = [seen.velocity.x, seen.velocity.y].map(|it| it.clamp(-TOP_SPEED, TOP_SPEED));
        let after = |frames: i32| seen.position + Point::new(x * frames / 256, y * frames / 256);
        let worker = match (x, y) != (0, 0) && self.sim.is_free(after(delay)) {
            true => Worker::moving(after(delay), Fine::new(x, y)),
            false => Worker::new(seen.position, seen.heading),
        };
        ((0..delay).map(after).collect(), worker)
    }

    fn way(&self, trial: Trial, spot: Point) -> Option<Vec<Point>> {
        let in_the_way = self.sim.solids().map(|(_, solid)| solid.bounds);
        let cover: Vec<Rect> = in_the_way.filter(|it| it.overlaps(worker_box(spot))).collect();
        let mut way = Vec::new();
        for here in trial {
            let touches = |bounds: &Rect| bounds.gap(worker_box(here)) <= 4;
            if here.distance(spot) <= ON_THE_SPOT || cover.iter().any(touches) {
                return Some(way);
            }
            way.push(here);
        }
        let (gap, frame) = way.iter().map(|here| here.distance(spot)).zip(0..).min()?;
        way.truncate(frame);
        (gap <= NEAR_ENOUGH && !self.sim.terrain().fits(worker_box(spot))).then_some(way)
    }

    /// The pixel nearest to `spot` that a worker passes after a click on `patch`, and the frames
    /// that it takes to get there.
    pub fn nearest_pass(&self, from: Point, patch: UnitId, spot: Point) -> Option<(Point, u32)> {
        let trial = self.trial(
            Worker::new(from, from.bearing_to(spot)),
            Command::RightClick(self.solid(patch)?),
        );
        trial.zip(0..).min_by_key(|&(here, frame)| (here.distance(spot), frame))
    }

    /// The loads a frame that 1, 2... workers bring from `refinery` when they are left alone.
    pub fn gas_rates(&self, refinery: UnitId, depot: Point) -> [f32; MOST_ON_GAS] {
        std::array::from_fn(|index| self.gas_rate(refinery, depot, index as u32 + 1).unwrap_or(0.0))
    }

    fn gas_rate(&self, refinery: UnitId, depot: Point, workers: u32) -> Option<f32> {
        /// Trips of each worker until the queue has settled, and trips that are timed.
        const SETTLING: u32 = 2;
        const TIMED: u32 = 6;
        let (mut sim, refinery) = (self.sim.clone(), self.solid(refinery)?);
        let centre = sim.solid(refinery)?.position;
        let between = Point::new(centre.x.midpoint(depot.x), centre.y.midpoint(depot.y));
        for _ in 0..workers {
            let worker = sim.add_worker(between, between.bearing_to(centre));
            sim.command_after(0, worker, Command::Gather(refinery));
        }
        let mut frame_after = |trips: u32| {
            while sim.gas() < trips * workers * tempi_sim::LOAD && sim.frame() < LONGEST_WALK {
                sim.step();
            }
            Some(sim.frame()).filter(|&frame| frame < LONGEST_WALK)
        };
        let (start, end) = (frame_after(SETTLING)?, frame_after(SETTLING + TIMED)?);
        Some((TIMED * workers) as f32 / (end - start).max(1) as f32)
    }
}
