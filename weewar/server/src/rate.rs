//! Limits on how often something is asked for.

use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use axum::http::{HeaderName, header};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::time::error::Elapsed;

const USES_BETWEEN_SWEEPS: u32 = 5000;

/// A wait in whole seconds, rounded up.
pub(crate) fn seconds(wait: Duration) -> u64 {
    wait.as_secs() + u64::from(wait.subsec_nanos() > 0)
}

/// The header that goes with every status 429.
pub(crate) fn retry_after(wait: Duration) -> [(HeaderName, String); 1] {
    [(header::RETRY_AFTER, seconds(wait).to_string())]
}

/// A limit for each key. Keys that have been idle are forgotten.
pub(crate) struct Limit<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    uses: AtomicU32,
}

impl<K: Hash + Eq + Clone> Limit<K> {
    /// So many at once, and then one more in each period.
    pub fn new(at_once: u32, period: Duration) -> Self {
        let quota = Quota::with_period(period.max(Duration::from_nanos(1)));
        let (quota, at_once) = quota.zip(NonZeroU32::new(at_once)).expect("it allows something");
        let limiter = DefaultKeyedRateLimiter::keyed(quota.allow_burst(at_once));
        Self { limiter, uses: AtomicU32::new(0) }
    }

    fn swept(&self) -> &DefaultKeyedRateLimiter<K> {
        if self.uses.fetch_add(1, Ordering::Relaxed).is_multiple_of(USES_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        &self.limiter
    }

    /// Counts a use. Past the limit, gives the wait until one is allowed.
    pub fn check(&self, key: &K) -> Result<(), Duration> {
        self.swept().check_key(key).map_err(|past| past.wait_time_from(self.limiter.clock().now()))
    }

    /// Counts a use as soon as one is allowed, unless that takes too long.
    pub async fn wait(&self, key: &K, longest: Duration) -> Result<(), Elapsed> {
        tokio::time::timeout(longest, self.swept().until_key_ready(key)).await
    }
}
