//! Keeps a refinery's queue out of step with the resets.
//!
//! A worker goes in on the frame after another comes out. If a reset falls on that frame, the worker
//! waits for its new timer, and the refinery stands empty for up to seven frames. While there is
//! always a queue, that can be seen coming, and one hand-over that is a frame late avoids it.

use tempi_sim::{GAS_TIMER, RESET_PERIOD};

use super::situation::Situation;
use crate::planner::frames::{COMMAND_TO_TICK, Frame};

/// So many hand-overs ahead are looked at. Each is another try, in case a newcomer spoils one by
/// taking the place in the queue.
const HAND_OVERS: Frame = 12;
/// A worker in a queue takes a frame to leave it, so its tick comes that much later after a click.
const CLICK_TO_TICK: Frame = COMMAND_TO_TICK + 1;

/// Whether the first in a queue for gas should get a right-click now. It then leaves the queue, and
/// comes back to it just too late to be handed the refinery, so it goes in a frame later.
pub fn should_step_out(situation: &Situation) -> bool {
    let Situation { context, estimate, assignment, .. } = situation;
    let (timing, free) = (&context.timing, assignment.turn().free.round() as Frame);
    let (exit, reset) = (timing.now() + free, estimate.next_reset(timing, timing.now()).frame());
    estimate.seen().waits_for_gas()
        && free == timing.latency() + CLICK_TO_TICK
        && timing.is_reset_phase_known()
        && !estimate.awaits_command(timing)
        && reset > exit + 2
        && meets_reset(exit, reset)
}

/// Whether one of the hand-overs after that on `exit` is spoilt by a reset, the next being on `reset`.
fn meets_reset(exit: Frame, reset: Frame) -> bool {
    let mut entries = (1..=HAND_OVERS).map(|later| exit + 1 + later * Frame::from(GAS_TIMER));
    entries.any(|entry| (entry - reset) % RESET_PERIOD as Frame == 0)
}
