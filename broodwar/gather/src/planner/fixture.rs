//! A small base for the unit tests of the planner's parts.

use tempi_sim::{Command, Direction, RESET_PERIOD, Worker};

use super::context::Context;
use super::estimate::{Timing, Update, WorkerEstimate};
use super::frames::Frame;
use super::model::{AllFree, Crowd, Scene};
use crate::{Depot, Map, Observation, Patch, Point, Race, Statistics, UnitId};

/// The first reset, and the latency that is reported.
pub const RESET: Frame = 40;
const LATENCY: Frame = 3;

/// A Command Center with three patches to its left, of which the first is the nearest.
pub fn observation() -> Observation {
    let mut seen = Observation::new(Depot::new(UnitId(3), Point::new(512, 496), Race::Terran));
    let places = [(320, 496), (288, 432), (288, 592)];
    let patch = |(id, (x, y))| Patch::new(UnitId(id), Point::new(x, y), 1500);
    seen.patches.extend((0..).zip(places).map(patch));
    seen
}

/// That base on open ground, on frame 0.
pub fn context() -> Context {
    let mut scene = Scene::new(&Map::new(32, 32, &[true; 128 * 128], &[0; 32 * 32]).unwrap());
    scene.update(&observation());
    let mut timing = Timing::new();
    timing.begin_frame(0, LATENCY as u32, std::iter::empty());
    Context { scene, timing, ingredients: Default::default(), tuning: Default::default() }
}

/// One real worker, and an estimate that sees only what a bot would.
pub struct TrackedWorker {
    pub context: Context,
    pub real: Worker,
    pub estimate: WorkerEstimate,
    /// The true latency.
    pub latency: Frame,
    in_flight: Vec<(Frame, Command)>,
}

impl TrackedWorker {
    /// It stands idle beside the depot.
    pub fn new(context: Context) -> Self {
        let real = Worker::new(Point::new(430, 500), Direction::LEFT);
        let estimate = WorkerEstimate::new(&observed(&real, &context.scene), &context.scene);
        let mut game = Self { context, real, estimate, latency: LATENCY, in_flight: Vec::new() };
        game.observe();
        game
    }

    pub fn send(&mut self, command: Command) {
        self.estimate.note_sent(command, &self.context.timing);
        self.in_flight.push((self.context.now() + self.latency, command));
    }

    pub fn step(&mut self) -> Update {
        let (now, field) = (self.context.now() + 1, self.context.scene.field());
        if now % RESET_PERIOD as Frame == RESET {
            self.real.reset_timer(2);
        }
        self.real.walk(field, now as u32);
        self.real.think(field, &AllFree);
        for (_, command) in self.in_flight.extract_if(.., |(due, _)| *due == now) {
            self.real.obey(field, command);
        }
        let timers = std::iter::once(self.estimate.timer_mut());
        self.context.timing.begin_frame(now, LATENCY as u32, timers);
        self.observe()
    }

    fn observe(&mut self) -> Update {
        let Context { scene, timing, .. } = &mut self.context;
        let worker = observed(&self.real, scene);
        let update = self.estimate.observe(
            &worker,
            scene,
            &Crowd::default(),
            timing,
            &mut Statistics::default(),
        );
        timing.end_frame(std::iter::once(self.estimate.timer_mut()), true);
        update
    }
}

fn observed(real: &Worker, scene: &Scene) -> crate::Worker {
    crate::Worker {
        heading: real.heading(),
        velocity: real.velocity(),
        order: real.order().into(),
        order_target: real.target().map(|solid| scene.unit(solid)),
        mining_timer: real.mining_timer(),
        carrying: real.is_carrying(),
        ..crate::Worker::new(UnitId(10), real.position())
    }
}
