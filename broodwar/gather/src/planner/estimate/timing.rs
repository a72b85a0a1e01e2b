//! The frame, the resets and the latency, which all workers share.

use super::latency::LatencyEstimate;
use super::resets::{Resets, TimerEstimate};
use crate::planner::frames::Frame;

/// Only the estimates of workers teach it anything.
pub struct Timing {
    now: Frame,
    pub(super) resets: Resets,
    pub(super) latency: LatencyEstimate,
}

impl Timing {
    pub fn new() -> Self {
        Self { now: 0, resets: Resets::new(), latency: LatencyEstimate::default() }
    }

    /// Moves on to frame `now`, before any worker is observed on it.
    pub fn begin_frame<'a>(
        &mut self,
        now: Frame,
        reported_latency: u32,
        timers: impl Iterator<Item = &'a mut TimerEstimate>,
    ) {
        self.now = now;
        self.latency.report(now, reported_latency);
        self.resets.begin_frame(now, timers);
    }

    /// After all workers are observed, works out the chances of their timers.
    pub fn end_frame<'a>(
        &mut self,
        timers: impl Iterator<Item = &'a mut TimerEstimate>,
        pools_evidence: bool,
    ) {
        self.resets.pool(timers, pools_evidence);
    }

    pub fn now(&self) -> Frame {
        self.now
    }

    /// The frames until a command lands if it is sent now.
    pub fn latency(&self) -> Frame {
        self.latency.frames()
    }

    /// The frames from one landing to the next.
    pub fn turn_size(&self) -> Frame {
        self.latency.turn_size()
    }

    /// The latency of a command that is sent on the last frame of a turn.
    pub fn least_latency(&self) -> Frame {
        (self.latency() - self.latency.rest_of_turn(self.now)).max(1)
    }

    /// The latency of one that is sent on the first frame of a turn.
    pub fn longest_latency(&self) -> Frame {
        self.least_latency() + self.turn_size() - 1
    }

    /// The frames from `frame` to the first landing that is not before it.
    pub fn frames_to_landing(&self, frame: Frame) -> Frame {
        (self.now + self.latency() - frame).rem_euclid(self.turn_size())
    }

    /// Whether a command has been seen to land.
    pub fn is_latency_confirmed(&self) -> bool {
        self.latency.is_confirmed()
    }

    pub fn is_reset_phase_known(&self) -> bool {
        self.resets.is_phase_known()
    }

    /// Whether a reset may come after this frame and no later than `until`.
    pub fn may_reset_by(&self, until: Frame) -> bool {
        self.resets.may_come_by(until)
    }
}
