//! Foresees where all workers will be, to tell whether one has room for a move command.
//!
//! Plans are searched for a lone worker. Under a move command it is solid, so a plan with one holds
//! only if nobody crosses its way, and nobody stands where that would change its path.

use tempi_sim::{OtherWorker, Worker, worker_box};

use super::active::ActiveLeg;
use super::script::Script;
use super::situation::Situation;
use crate::UnitId;
use crate::planner::context::Context;
use crate::planner::frames::{Frame, PIXELS_A_FRAME};
use crate::planner::model::{AllFree, Crowd};

/// Workers are foreseen for this many frames after a command sent now would land.
const HORIZON: Frame = 32;

struct Track {
    id: UnitId,
    /// For each frame from the next. The last holds from then on.
    steps: Vec<OtherWorker>,
}

#[derive(Default)]
pub struct Traffic {
    tracks: Vec<Track>,
}

impl Traffic {
    /// At first, everyone is taken to stay where they are.
    pub fn new(crowd: &Crowd) -> Self {
        Self { tracks: crowd.workers().map(|(id, now)| Track { id, steps: vec![now] }).collect() }
    }

    /// Foresees the worker of `situation`, with the rest of the plan for its `leg`.
    pub(super) fn foresee(&mut self, leg: Option<&ActiveLeg>, situation: &Situation) {
        let Situation { context: Context { scene, timing, .. }, estimate, .. } = situation;
        let Some(mut worker) = estimate.likeliest(timing).cloned() else { return };
        let (now, field) = (timing.now(), scene.field());
        let reset = estimate.next_reset(timing, now);
        let step = |frame| {
            estimate.play_frame(&mut worker, frame, &reset, field);
            if let Some(command) = leg.and_then(|leg| leg.unsent_command_on(frame)) {
                worker.obey(field, command);
            }
            let (position, is_standing) = (worker.position(), worker.has_arrived());
            OtherWorker { position, is_standing, waits_for_gas: false }
        };
        let steps = (now + 1..=now + timing.latency() + HORIZON).map(step).collect();
        self.tracks.retain(|track| track.id != estimate.id());
        self.tracks.push(Track { id: estimate.id(), steps });
    }

    /// Whether the worker would walk `script` among the others just as it would alone.
    pub(super) fn has_room(&self, script: &Script, leg: &ActiveLeg, situation: &Situation) -> bool {
        let Situation { context, cache, estimate, .. } = situation;
        let field = context.scene.field();
        let mut alone = cache.worker(leg.from).clone();
        let (mut among, mut others) = (alone.clone(), Vec::new());
        for frame in 0..=script.end().unwrap_or(0) {
            if let Some(command) = script.landing_on(frame) {
                alone.obey(field, command);
                among.obey(field, command);
            }
            others.clear();
            let ahead = leg.start + frame - context.now();
            if !among.is_ghost() {
                let tracks = self.tracks.iter().filter(|track| track.id != estimate.id());
                others.extend(
                    tracks.map(|track| {
                        track.steps[(ahead.max(0) as usize).min(track.steps.len() - 1)]
                    }),
                );
            }
            alone.walk(field, frame as u32 + 1);
            among.walk_near(field, frame as u32 + 1, &others);
            if !among.is_ghost() && self.may_meet_stranger(&among, ahead) {
                return false;
            }
            let margin = (context.tuning.move_margin * ahead as f32) as i32;
            if among.fine_position() != alone.fine_position() || is_crowded(&among, &others, margin)
            {
                return false;
            }
            alone.think(field, &AllFree);
            among.think(field, &AllFree);
        }
        true
    }

    /// Whether a walker that could not be foreseen, such as a builder, could reach `worker` within
    /// `frames`.
    fn may_meet_stranger(&self, worker: &Worker, frames: Frame) -> bool {
        self.tracks.iter().any(|track| {
            matches!(track.steps[..], [other] if !other.is_standing
                && worker_box(other.position).gap(worker_box(worker.position())) <= PIXELS_A_FRAME * frames)
        })
    }
}

/// Whether a worker overlaps another, or is within `margin` pixels of one that walks and so may not
/// be just where it was foreseen.
fn is_crowded(worker: &Worker, others: &[OtherWorker], margin: i32) -> bool {
    others.iter().any(|other| {
        let reach = worker_box(other.position).grown(if other.is_standing { 0 } else { margin });
        reach.overlaps(worker_box(worker.position()))
    })
}

#[cfg(test)]
mod tests {
    use tempi_sim::{Command, Point};

    use super::*;
    use crate::planner::assign::{Assignment, Scheduler};
    use crate::planner::fixture::{self, TrackedWorker};
    use crate::planner::model::Goal;
    use crate::planner::trip::PlanCache;
    use crate::planner::trip::script::TimedCommand;

    #[test]
    fn a_move_has_room_unless_someone_stands_beside_its_start_or_crosses_its_way() {
        let TrackedWorker { context, estimate, .. } = &TrackedWorker::new(fixture::context());
        let (mut cache, start) = (PlanCache::default(), Point::new(363, 496));
        let from =
            cache.pick_up(context.scene.field(), context.scene.patch(0).solid, start.into(), 0);
        let leg = ActiveLeg::new(from.unwrap(), Goal::Depot, 3);
        let script = Script::default()
            .then(TimedCommand::new(0, Command::Move(Point::new(427, 496))))
            .then(TimedCommand::new(26, Command::Return));
        let (scheduler, assignment) = (&Scheduler::default(), &Assignment::default());
        let situation = Situation { context, scheduler, cache: &cache, estimate, assignment };

        // The other worker starts here, and goes down by so many pixels a frame.
        let has_room = |x, y, speed| {
            let step = |frame| OtherWorker {
                position: Point::new(x, y + speed * frame),
                is_standing: speed == 0,
                waits_for_gas: false,
            };
            let tracks = vec![Track { id: UnitId(11), steps: (0..40).map(step).collect() }];
            Traffic { tracks }.has_room(&script, &leg, &situation)
        };
        assert!(has_room(331, 592, 0) && has_room(400, 540, 5));
        assert!(!has_room(363, 510, 0) && !has_room(390, 380, 5));
    }
}
