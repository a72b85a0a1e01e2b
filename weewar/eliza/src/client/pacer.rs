//! The spacing of requests, and of retries.

use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

const FIRST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// A `Retry-After` beyond this is more likely a mistake than a wish.
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

/// How long to wait after so many failures in a row: doubling, capped, and jittered by half.
pub(crate) fn backoff(failures: u32) -> Duration {
    let doubled = FIRST_WAIT * (1 << failures.saturating_sub(1).min(16));
    doubled.min(LONGEST_WAIT).mul_f64(rand::random_range(0.5..1.5))
}

/// Lets requests go evenly spaced, first come first served, with no bursts.
#[derive(Debug)]
pub(super) struct Pacer {
    gap: Duration,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    next_slot: Instant,
    paused_until: Instant,
    /// Pauses with no ordinary reply between them.
    pauses: u32,
}

impl Pacer {
    pub fn new(gap: Duration) -> Self {
        let now = Instant::now();
        Self { gap, state: Mutex::new(State { next_slot: now, paused_until: now, pauses: 0 }) }
    }

    pub fn gap(&self) -> Duration {
        self.gap
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    /// Blocks until a request may be sent.
    pub fn wait(&self) {
        loop {
            let mut state = self.state();
            let slot = state.next_slot.max(state.paused_until).max(Instant::now());
            state.next_slot = slot + self.gap;
            drop(state);
            sleep(slot.saturating_duration_since(Instant::now()));
            // A pause that began meanwhile also holds those who had their slot.
            if self.state().paused_until <= Instant::now() {
                return;
            }
        }
    }

    /// Holds every request for as long as the server asks, or else for longer each time.
    pub fn pause(&self, asked: Option<Duration>) -> Duration {
        let (mut state, now) = (self.state(), Instant::now());
        state.pauses += u32::from(state.paused_until <= now);
        let pause = match asked {
            Some(asked) => asked.clamp(FIRST_WAIT, LONGEST_PAUSE),
            // From about a second.
            None => backoff(state.pauses + 4),
        };
        state.paused_until = state.paused_until.max(now + pause);
        pause
    }

    pub fn served(&self) {
        self.state().pauses = 0;
    }
}
