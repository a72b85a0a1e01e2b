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

#[cfg(test)]
mod tests {
    use tempi_sim::Command;

    use super::*;
    use crate::planner::fixture::{self, TrackedWorker};

    #[test]
    fn a_pick_up_that_is_counted_on_is_never_late() {
        let mut game = TrackedWorker::new(fixture::context());
        game.send(Command::RightClick(game.context.scene.patch(0).solid));
        let (mut promised, mut kept) = (None, 0);
        for _ in 0..3000 {
            game.step();
            let now = game.context.now();
            if promised == Some(now) {
                assert!(game.real.is_carrying(), "frame {now}");
                kept += 1;
            } else if game.real.is_mining() {
                let pick_up = PickUp::of(&game.estimate, &game.context.timing);
                promised = promised
                    .max((pick_up.frame == now + 3 && pick_up.later < 0.01).then_some(now + 3));
            }
        }
        assert!(kept >= 5, "{kept}");
    }
}
