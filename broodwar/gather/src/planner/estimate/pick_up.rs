//! When a miner will pick up, and how safe it is to count on that.

use super::timing::Timing;
use super::worker::WorkerEstimate;
use crate::planner::frames::Frame;

/// The chance that a reset of unknown phase, or a command of unknown latency, spoils the forecast.
const UNKNOWN_RISK: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct PickUp {
    /// The likeliest frame.
    pub frame: Frame,
    /// The chances that it comes sooner, and later. A command that lands before it wastes the load.
    pub sooner: f32,
    pub later: f32,
}

impl PickUp {
    pub fn of(miner: &WorkerEstimate, timing: &Timing) -> Self {
        let mut likeliest = (0.0, timing.now());
        miner.pick_up_frames(timing, |chance, frame| {
            if chance > likeliest.0 {
                likeliest = (chance, frame);
            }
        });
        let mut pick_up = Self { frame: likeliest.1, sooner: 0.0, later: 0.0 };
        miner.pick_up_frames(timing, |chance, frame| {
            pick_up.sooner += chance * f32::from(frame < likeliest.1);
            pick_up.later += chance * f32::from(frame > likeliest.1);
        });
        let may_be_surprised =
            !timing.resets.is_phase_known() && timing.may_reset_by(pick_up.frame);
        if may_be_surprised || !timing.latency.is_steady() {
            pick_up.later = pick_up.later.max(UNKNOWN_RISK);
        }
        pick_up
    }
}
