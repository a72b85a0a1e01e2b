//! A run of failures at one task: when to try again, when to say so, and when to stop hoping.

use std::time::{Duration, Instant};

use tracing::warn;

use crate::ClientError;
use crate::client::backoff;

/// So many bad answers in a row are no accident, as a single cut reply may be.
const BROKEN: u32 = 3;
/// Nor is it an accident to be turned away so often in a row.
const LOCKED_OUT: u32 = 4;

pub(super) struct Failures {
    pub error: ClientError,
    pub retry: Instant,
    since: Instant,
    count: u32,
    /// Those of the failures that were bad answers, rather than none.
    faults: u32,
    /// Those at the end of the run in which the token or the certificate was not accepted.
    lockouts: u32,
}

impl Failures {
    /// Adds a failure to a run, or begins one. Gives the time for the next try.
    pub fn note(run: &mut Option<Self>, error: ClientError, task: std::fmt::Arguments) -> Instant {
        let now = Instant::now();
        let begin = || Self {
            error: error.clone(),
            retry: now,
            since: now,
            count: 0,
            faults: 0,
            lockouts: 0,
        };
        let run = run.get_or_insert_with(begin);
        run.count = run.count.saturating_add(1);
        run.faults = run.faults.saturating_add(error.is_fault().into());
        run.lockouts = if error.is_lockout() { run.lockouts.saturating_add(1) } else { 0 };
        if run.lockouts == LOCKED_OUT || (error.is_fault() && run.faults == BROKEN) {
            warn!("{task}: {error}");
        }
        // A wrong token is tried again, since the account may yet be made.
        (run.error, run.retry) = (error, now + backoff(run.count));
        run.retry
    }

    pub fn is_broken(&self) -> bool {
        self.faults >= BROKEN
    }

    pub fn is_locked_out(&self) -> bool {
        self.lockouts >= LOCKED_OUT
    }

    /// Whether it has gone on for too long to keep an army from ending.
    pub fn is_hopeless(&self, patience: Duration) -> bool {
        self.since.elapsed() >= patience
    }
}
