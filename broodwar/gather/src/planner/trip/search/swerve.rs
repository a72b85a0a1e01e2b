//! Plans home that turn aside just before the depot.
//!
//! A carrier that is told to go elsewhere for two or three frames stops braking and begins to turn.
//! The return after that brings it to the depot at a slant, and it leaves again at speed.

use tempi_sim::{Command, Worker, worker_box};

use super::Search;
use crate::planner::context::Context;
use crate::planner::frames::{COMMAND_SPACING, COMMAND_TO_TICK, Frame, TURN_SPACING};
use crate::planner::trip::detours;
use crate::planner::trip::leg::Prefix;
use crate::planner::trip::script::{Script, TimedCommand};

/// The most frames from a swerve to its return.
const LONGEST_SWERVE: Frame = 6;

impl Search<'_> {
    /// Queues the swerves after `script`, whose plain returns arrive `behind` the best plan at the least.
    pub(super) fn add_swerves(&mut self, script: Script, behind: Option<Frame>) {
        let (tuning, commands) = (&self.context.tuning, script.commands().len());
        if let Some(behind) = if commands == 0 { Some(0) } else { behind }
            && script.room() >= 2
        {
            let rank =
                behind as f32 + tuning.rank_of_command * commands as f32 + tuning.rank_of_swerve;
            self.leg.add_prefix(rank, Prefix { script, swerves: true });
        }
    }

    /// Tries a swerve to either side, and a return just after it, on the last frames of a way home.
    pub(super) fn swerve(&mut self, prefix: Script) {
        let Context { scene, tuning, .. } = self.context;
        let Some(best) = self.leg.soonest(self.needs(&prefix)) else { return };
        let limit = best + self.home_slack() + 2;
        // Miners deliver too close together for one of them to be solid at the depot.
        let tries_moves = self.request.tries_moves && self.start.is_carrying_gas();
        let first = prefix.end().map_or(self.landings.on_sight(), |end| end + COMMAND_SPACING);
        let Some(mut worker) = self.play(&prefix, first) else { return };
        for frame in first..=limit - COMMAND_TO_TICK - TURN_SPACING {
            let gap = worker_box(worker.position()).gap(scene.depot());
            if gap as f32 <= tuning.swerve_range && self.landings.allows(frame, &prefix) {
                let origin = self.start.position();
                for aim in detours::swerves(&worker, origin, tries_moves, self.context) {
                    self.finish_swerve(
                        worker.clone(),
                        prefix.then(TimedCommand::new(frame, aim)),
                        limit,
                    );
                }
            }
            if !self.step(&mut worker, frame + 1) {
                break;
            }
        }
    }

    /// `worker` is about to get the last command of `script`. Tries each return after which it could
    /// deliver on its first tick.
    fn finish_swerve(&mut self, mut worker: Worker, script: Script, limit: Frame) {
        let (field, Some(&swerve)) = (self.context.scene.field(), script.commands().last()) else {
            return;
        };
        worker.obey(field, swerve.command());
        for frame in swerve.at() + 1..=(swerve.at() + LONGEST_SWERVE).min(limit - COMMAND_TO_TICK) {
            if !self.step(&mut worker, frame) {
                break;
            }
            // A ghost stands for two frames after a return.
            let least = self.rollout.least_frames(&worker) + if worker.is_ghost() { 3 } else { 1 };
            if frame >= swerve.at() + TURN_SPACING
                && least <= COMMAND_TO_TICK
                && self.landings.allows(frame, &script)
            {
                let mut branch = worker.clone();
                branch.obey(field, Command::Return);
                if let Some(end) =
                    self.rollout.finish(branch, frame, frame + COMMAND_TO_TICK, &mut self.work)
                {
                    self.add_plan(script.then(TimedCommand::new(frame, Command::Return)), &end);
                }
            }
        }
    }
}
