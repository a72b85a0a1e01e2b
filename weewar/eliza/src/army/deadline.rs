//! When the turn clock will remove the player.

use std::time::{Duration, Instant};

use crate::wire::Clock;

/// Room for the longest wait between two tries, and for a request that times out.
const LEAST_MARGIN: Duration = Duration::from_secs(45);
const MOST_MARGIN: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct Deadline {
    /// It is kept from turn to turn, for a turn in which nothing can be read.
    pace: Option<Duration>,
    /// When this turn was last timed, and how long it had lasted by then.
    timed: Option<(Instant, Duration)>,
}

impl Deadline {
    /// Times the turn from now, unless it is being timed.
    pub fn start(&mut self) {
        self.timed.get_or_insert((Instant::now(), Duration::ZERO));
    }

    pub fn stop(&mut self) {
        self.timed = None;
    }

    pub fn set(&mut self, clock: Clock) {
        self.pace = clock.pace;
        self.timed = clock.used.map(|used| (Instant::now(), used)).or(self.timed);
    }

    /// Whether the last tenth of the turn's time has begun. Never, if no clock is known of.
    pub fn is_near(&self) -> bool {
        self.pace.zip(self.timed).is_some_and(|(pace, (at, used))| {
            used + at.elapsed() + (pace / 10).clamp(LEAST_MARGIN, MOST_MARGIN) >= pace
        })
    }
}
