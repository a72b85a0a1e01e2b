//! The frames of a leg on which a command can land.

use tempi_sim::Worker;

use super::script::Script;
use crate::planner::estimate::Timing;
use crate::planner::frames::Frame;

/// All its frames count from the start of the leg.
pub struct Landings {
    first: Frame,
    turn_size: Frame,
    /// The least frames from sending to landing.
    latency: Frame,
    /// The worker is between orders on frame 0, as after a pick-up.
    starts_busy: bool,
    /// Before frame 0 it was inside a refinery, and could not be commanded.
    was_inside: bool,
}

impl Landings {
    pub fn new(start: &Worker, first: Frame, timing: &Timing) -> Self {
        let starts_busy = !start.order().is_interruptible();
        Self {
            first,
            turn_size: timing.turn_size(),
            latency: timing.least_latency(),
            starts_busy,
            was_inside: starts_busy && start.is_carrying_gas(),
        }
    }

    /// The frames from `frame` to the first landing that is not before it.
    pub fn frames_to_next(&self, frame: Frame) -> Frame {
        (self.first - frame).rem_euclid(self.turn_size)
    }

    pub fn not_before(&self, frame: Frame) -> Frame {
        frame + self.frames_to_next(frame)
    }

    /// The first landing of a command that is sent only when the leg is seen to have begun.
    pub fn on_sight(&self) -> Frame {
        self.not_before(self.latency + Frame::from(self.starts_busy))
    }

    /// Whether a command can land on `frame`, after those of `script`. BWAPI refuses one that is
    /// sent while the worker is between orders, as on the frame of a landing or a pick-up. A longer
    /// turn always has another frame to send it on.
    pub fn allows(&self, frame: Frame, script: &Script) -> bool {
        let sent = frame - self.latency;
        let is_busy = script.landing_on(sent).is_some() || (self.starts_busy && sent == 0);
        self.frames_to_next(frame) == 0
            && !(is_busy && self.turn_size == 1)
            && !(self.was_inside && sent <= 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_land_once_a_turn_and_are_never_sent_to_a_busy_worker() {
        let allowed = |landings: Landings| {
            Vec::from_iter((0..8).filter(|&frame| landings.allows(frame, &Script::default())))
        };
        let pick_up = || Landings {
            first: 0,
            turn_size: 1,
            latency: 3,
            starts_busy: true,
            was_inside: false,
        };
        assert_eq!(allowed(pick_up()), [0, 1, 2, 4, 5, 6, 7]);
        assert_eq!(allowed(Landings { was_inside: true, ..pick_up() }), [4, 5, 6, 7]);
        assert_eq!(allowed(Landings { first: 1, turn_size: 2, ..pick_up() }), [1, 3, 5, 7]);
    }
}
