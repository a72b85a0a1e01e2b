//! Trying walks and gas trips in the simulator, among all the buildings and patches that are known.

use std::sync::Arc;

use tempi_sim::{Command, Simulation, Solid, SolidId, Terrain, WorkerId, worker_box};

use crate::{Point, Rect, UnitId};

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
struct Trial {
    sim: Simulation,
    worker: WorkerId,
    anchor: (Point, u32),
}

impl Iterator for Trial {
    type Item = Point;

    fn next(&mut self) -> Option<Point> {
        let (here, now) = (self.sim.worker(self.worker)?.position(), self.sim.frame());
        if here.distance(self.anchor.0) > HEADWAY {
            self.anchor = (here, now);
        }
        self.sim.step();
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

    fn trial(&self, from: Point, towards: Point, command: Command) -> Trial {
        let mut sim = self.sim.clone();
        let worker = sim.add_worker(from, from.bearing_to(towards));
        sim.command_after(0, worker, command);
        Trial { sim, worker, anchor: (from, 0) }
    }

    /// Frames from the landing of a move command to a worker at rest until it is on `spot`, or
    /// touches what stands there. `None` if it does not get there.
    pub fn frames(&self, from: Point, spot: Point) -> Option<u32> {
        let in_the_way = self.sim.solids().map(|(_, solid)| solid.bounds);
        let cover: Vec<Rect> = in_the_way.filter(|it| it.overlaps(worker_box(spot))).collect();
        let mut nearest = (i32::MAX, 0);
        for (frame, here) in (0..).zip(self.trial(from, spot, Command::Move(spot))) {
            let distance = here.distance(spot);
            if distance <= ON_THE_SPOT || cover.iter().any(|it| it.gap(worker_box(here)) <= 4) {
                return Some(frame);
            }
            nearest = nearest.min((distance, frame));
        }
        let has_no_room = !self.sim.terrain().fits(worker_box(spot));
        (has_no_room && nearest.0 <= NEAR_ENOUGH).then_some(nearest.1)
    }

    /// The pixel nearest to `spot` that a worker passes after a click on `patch`, and the frames
    /// that it takes to get there.
    pub fn nearest_pass(&self, from: Point, patch: UnitId, spot: Point) -> Option<(Point, u32)> {
        let trial = self.trial(from, spot, Command::RightClick(self.solid(patch)?));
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
