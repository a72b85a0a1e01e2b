//! How long commands really take to land.

use crate::Latency;
use crate::planner::frames::Frame;

/// The longest latency believed.
pub const MAX_LATENCY: Frame = 32;

/// The latency as reported, corrected by what is seen.
#[derive(Default)]
pub struct LatencyEstimate {
    turns: Latency,
    reported: Frame,
    /// `None` until a command has been seen to land.
    error: Option<Frame>,
    last_sample: Frame,
}

impl LatencyEstimate {
    pub fn report(&mut self, now: Frame, remaining: u32) {
        let remaining = remaining.min(MAX_LATENCY as u32);
        self.turns.observe(now as u32, remaining);
        self.reported = remaining as Frame;
    }

    pub fn turn_size(&self) -> Frame {
        (self.turns.turn_size() as Frame).min(MAX_LATENCY)
    }

    /// The frames left in this turn after frame `now`. Commands sent on them land with this frame's.
    pub fn rest_of_turn(&self, now: Frame) -> Frame {
        let landing = |frame| self.turns.landing(frame as u32);
        (1..self.turn_size()).take_while(|later| landing(now + later) == landing(now)).count()
            as Frame
    }

    /// Whether the last command landed when it was expected to.
    pub fn is_steady(&self) -> bool {
        self.error == Some(self.last_sample)
    }

    pub fn reported(&self) -> Frame {
        self.reported
    }

    pub fn frames(&self) -> Frame {
        (self.reported + self.error.unwrap_or(0)).clamp(1, MAX_LATENCY)
    }

    pub fn is_confirmed(&self) -> bool {
        self.error.is_some()
    }

    /// One odd landing may be a mix-up with a dropped command, so it takes two to change its mind.
    pub fn learn(&mut self, error: Frame) {
        if self.error.is_none() || self.last_sample == error {
            self.error = Some(error);
        }
        self.last_sample = error;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_landing_corrects_the_report_and_one_odd_landing_does_not() {
        let mut latency = LatencyEstimate::default();
        latency.report(0, 2);
        let frames = [3, 0, 3, 1, 1].map(|error| {
            latency.learn(error);
            latency.frames()
        });
        assert_eq!(frames, [5, 5, 5, 5, 3]);
    }
}
