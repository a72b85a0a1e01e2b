//! A patch as a queue that serves one worker at a time. All times here are frames from now.

use tempi_sim::GAS_TIMER;

use crate::UnitId;
use crate::planner::estimate::MiningTimes;
use crate::planner::frames::{Frame, MEAN_MINING};
use crate::planner::model::Patch;
use crate::planner::tuning::Tuning;

/// A worker that is due this many frames early is taken to start exactly when the patch is free.
const SURE_LEAD: f32 = 3.0;

/// A patch, after some workers have had their turns.
#[derive(Clone, Copy)]
pub struct Availability {
    is_refinery: bool,
    forecast_error: f32,
    /// When it is free, and how certain that is, from 0 to 1.
    time: f32,
    certainty: f32,
    loads_left: i64,
    last_worker: Option<UnitId>,
}

impl Availability {
    /// A patch that is free now.
    pub fn new(patch: &Patch, tuning: &Tuning) -> Self {
        let Patch { is_refinery, loads, .. } = *patch;
        let forecast_error = tuning.forecast_error;
        Self {
            is_refinery,
            forecast_error,
            time: 0.0,
            certainty: 1.0,
            loads_left: loads.into(),
            last_worker: None,
        }
    }

    pub fn time(&self) -> f32 {
        self.time
    }

    pub fn is_empty(&self) -> bool {
        self.loads_left <= 0
    }

    /// The same, with a better forecast of when it is free.
    pub fn at(self, time: f32, certainty: f32) -> Self {
        Self { time, certainty, ..self }
    }

    /// Gives a turn to a worker that can start at `ready`. Returns its start and what it leaves.
    pub fn serve(self, worker: UnitId, ready: f32, times: &MiningTimes) -> (f32, Self) {
        if self.is_refinery {
            let start = self.time + idle_frames(ready - self.time, self.forecast_error);
            return (start, Self { time: start + f32::from(GAS_TIMER), ..self });
        }
        // Newer workers act first on a frame, so they see a patch that an older one frees a frame late.
        let free = self.time + f32::from(self.last_worker.is_some_and(|last| worker > last));
        let start = free + idle_frames(ready - free, self.forecast_error);
        let certainty = self.certainty * ((free - ready) / SURE_LEAD).clamp(0.0, 1.0);
        let (frames, its_certainty) = times.starting((start + 0.5) as Frame);
        let after = Self {
            time: start + MEAN_MINING + certainty * (frames - MEAN_MINING),
            certainty: certainty * its_certainty,
            loads_left: self.loads_left - 1,
            last_worker: Some(worker),
            ..self
        };
        (start, after)
    }
}

/// The frames that a patch stands idle if its next worker is due `late` frames after it is free.
/// Both times may be off by `error`, so the corner at 0 is rounded.
pub fn idle_frames(late: f32, error: f32) -> f32 {
    if late >= error { late } else { (late + error).max(0.0).powi(2) / (4.0 * error) }
}
