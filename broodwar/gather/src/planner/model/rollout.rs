//! Plays a lone worker to the end of a leg of its trip.

use tempi_sim::{
    ACCELERATION, Command, Event, Field, NEAR_PATCH, Order, Patches, Rect, SolidId, TOP_SPEED,
    Worker, worker_box,
};

use super::scene::{PatchIndex, Scene};
use crate::planner::frames::{Frame, MAX_LEG, PIXELS_A_FRAME};

/// The work of one node of a path search, in simulated frames.
pub const NODE_WORK: u64 = 4;

/// The frames after a delivery that show how much speed a worker keeps.
const FIRST_STEPS: Frame = 10;
/// What turning round and speeding up cost a worker that delivers at rest.
const LOSS_FROM_REST: f32 = 13.0;

/// Where a leg ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Depot,
    Patch(PatchIndex),
}

impl Goal {
    pub fn bounds(self, scene: &Scene) -> Rect {
        match self {
            Self::Depot => scene.depot(),
            Self::Patch(patch) => scene.patch(patch).bounds,
        }
    }
}

/// A base at which nobody else mines.
pub struct AllFree;

impl Patches for AllFree {
    fn is_occupied(&self, _: SolidId) -> bool {
        false
    }
}

/// How a worker ends a leg if it is left alone.
pub struct LegEnd {
    /// The first frame on which a tick would make it look whether its patch is taken.
    pub near: Frame,
    /// The tick on which it does.
    pub check: Frame,
    pub arrival: Frame,
    /// The frame of the delivery, or on which work starts if the patch is free.
    pub done: Frame,
    pub worker: Worker,
}

/// Plays a worker to the end of its leg.
#[derive(Clone, Copy)]
pub struct Rollout<'a> {
    field: &'a Field,
    patch: Option<SolidId>,
    bounds: Rect,
}

impl<'a> Rollout<'a> {
    pub fn new(scene: &'a Scene, goal: Goal) -> Self {
        let patch = match goal {
            Goal::Depot => None,
            Goal::Patch(patch) => Some(scene.patch(patch).solid),
        };
        Self { field: scene.field(), patch, bounds: goal.bounds(scene) }
    }

    /// The command that sends a worker to the goal.
    pub fn command(&self) -> Command {
        self.patch.map_or(Command::Return, Command::RightClick)
    }

    /// Whether a worker goes to the goal without one.
    pub fn is_bound_for_goal(&self, worker: &Worker) -> bool {
        self.patch.is_none_or(|patch| worker.target() == Some(patch))
    }

    /// Plays on from the end of `frame`, and gives up if the worker has not arrived by `limit`.
    /// Adds the frames played to `work`.
    pub fn finish(
        &self,
        mut worker: Worker,
        mut frame: Frame,
        limit: Frame,
        work: &mut u64,
    ) -> Option<LegEnd> {
        let (mut near, mut check, mut arrival) = (None, None, None);
        let first = frame;
        let is_done = loop {
            frame += 1;
            worker.walk(self.field, frame as u32);
            let event = worker.think(self.field, &AllFree);
            if arrival.is_none() {
                let gap = self.gap(&worker);
                if gap == 0 && worker.has_arrived() {
                    arrival = Some(frame);
                } else if frame + (gap / PIXELS_A_FRAME).max(1) > limit {
                    break false;
                }
            }
            if near.is_none()
                && (arrival.is_some() || (self.patch.is_some() && self.gap(&worker) <= NEAR_PATCH))
            {
                near = Some(frame);
            }
            if near.is_some() && check.is_none() {
                let has_ticked = match worker.order() {
                    _ if self.patch.is_none() => !worker.has_cargo(),
                    Order::MoveToMinerals => worker.is_committed(),
                    order => order != Order::MoveToGas,
                };
                check = has_ticked.then_some(frame);
            }
            if matches!(event, Some(Event::Delivered(_) | Event::DeliveredGas(_)))
                || worker.is_mining()
                || frame > limit + MAX_LEG
            {
                break self.patch.is_none_or(|patch| worker.target() == Some(patch));
            }
        };
        *work += (frame - first) as u64;
        Some(LegEnd {
            near: near?,
            check: check?,
            arrival: arrival.filter(|_| is_done)?,
            done: frame,
            worker,
        })
    }

    fn gap(&self, worker: &Worker) -> i32 {
        worker_box(worker.position()).gap(self.bounds)
    }

    /// Frames that the worker needs at the least, flying straight and never braking.
    pub fn least_frames(&self, worker: &Worker) -> Frame {
        let shortfall = TOP_SPEED - worker.speed();
        self.gap(worker) / PIXELS_A_FRAME + shortfall * shortfall / (2 * ACCELERATION * TOP_SPEED)
    }

    /// The frames by which a worker that has just delivered is ahead of one that sets off from rest,
    /// judged from its first steps. One that runs into the depot counts as level, since a command
    /// can often set it right.
    pub fn head_start(&self, delivered: &Worker, work: &mut u64) -> f32 {
        let mut worker = delivered.clone();
        if !self.is_bound_for_goal(&worker) {
            worker.obey(self.field, self.command());
        }
        for frame in 1..=FIRST_STEPS {
            worker.walk(self.field, frame as u32);
            worker.think(self.field, &AllFree);
        }
        *work += FIRST_STEPS as u64;
        let covered = (self.gap(delivered) - self.gap(&worker)) as f32 / PIXELS_A_FRAME as f32;
        let shortfall = (TOP_SPEED - worker.speed()) as f32;
        let still_to_lose = shortfall * shortfall / (2 * ACCELERATION * TOP_SPEED) as f32;
        (LOSS_FROM_REST - (FIRST_STEPS as f32 - covered + still_to_lose)).max(0.0)
    }

    /// Whether a tick could now make the worker do something that depends on the others, or has
    /// left it idle.
    pub fn is_near_target(&self, worker: &Worker) -> bool {
        let target = worker.target().and_then(|target| self.field.solid(target));
        let reach = if worker.order() == Order::MoveToMinerals { NEAR_PATCH } else { 0 };
        worker.order().is_idle()
            || target
                .is_some_and(|target| worker_box(worker.position()).gap(target.bounds) <= reach)
    }
}
