//! How often anything may be asked of the site.

use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use super::problem::{Problem, Reply};
use crate::http::subscriber;
use crate::model::{AccountId, name_key};

const MINUTE: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const USES_BETWEEN_SWEEPS: u32 = 1000;

/// So many at once for each key, and then one more in each period.
struct Limit<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    uses: AtomicU32,
}

impl<K: Hash + Eq + Clone> Limit<K> {
    fn new(at_once: u32, period: Duration) -> Self {
        let quota = Quota::with_period(period).zip(NonZeroU32::new(at_once));
        let (quota, at_once) = quota.expect("a limit allows something");
        Self {
            limiter: DefaultKeyedRateLimiter::keyed(quota.allow_burst(at_once)),
            uses: AtomicU32::new(0),
        }
    }

    fn swept(&self) -> &DefaultKeyedRateLimiter<K> {
        if self.uses.fetch_add(1, Ordering::Relaxed).is_multiple_of(USES_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        &self.limiter
    }

    fn refuse_past(&self, key: &K) -> Reply<()> {
        self.swept().check_key(key).map_err(|refusal| {
            let seconds = refusal.wait_time_from(self.limiter.clock().now()).as_secs() + 1;
            too_many(&format!("too many tries; wait {seconds} s and try again"))
        })
    }

    async fn slow_past(&self, key: &K) -> Reply<()> {
        let turn = tokio::time::timeout(LONGEST_WAIT, self.swept().until_key_ready(key));
        turn.await.map_err(|_| too_many("too many requests at once"))
    }
}

fn too_many(message: &str) -> Problem {
    Problem::new(StatusCode::TOO_MANY_REQUESTS, message)
}

pub(super) struct Limits {
    requests: Limit<IpAddr>,
    hints: Limit<AccountId>,
    creations: Limit<AccountId>,
    sign_ups: Limit<IpAddr>,
    guesses_from: Limit<IpAddr>,
    guesses_from_at: Limit<(IpAddr, String)>,
    /// Wider than the last, so that no one address can lock a player out.
    guesses_at: Limit<String>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            requests: Limit::new(500, Duration::from_millis(5)),
            hints: Limit::new(30, Duration::from_millis(250)),
            creations: Limit::new(100, MINUTE / 10),
            sign_ups: Limit::new(30, MINUTE),
            guesses_from: Limit::new(60, MINUTE / 6),
            guesses_from_at: Limit::new(10, MINUTE),
            guesses_at: Limit::new(50, MINUTE / 4),
        }
    }
}

impl Limits {
    pub async fn request(&self, from: IpAddr) -> Reply<()> {
        self.requests.slow_past(&subscriber(from)).await
    }

    pub async fn hint(&self, by: AccountId) -> Reply<()> {
        self.hints.slow_past(&by).await
    }

    /// A new game, map or bot account.
    pub fn creation(&self, by: AccountId) -> Reply<()> {
        self.creations.refuse_past(&by)
    }

    pub fn sign_up(&self, from: IpAddr) -> Reply<()> {
        self.sign_ups.refuse_past(&subscriber(from))
    }

    /// A try of a password, counted before it is checked so that tries in parallel count too.
    pub fn guess(&self, from: IpAddr, name: &str) -> Reply<()> {
        let (from, name) = (subscriber(from), name_key(name).chars().take(64).collect::<String>());
        self.guesses_from.refuse_past(&from)?;
        self.guesses_from_at.refuse_past(&(from, name.clone()))?;
        self.guesses_at.refuse_past(&name)
    }
}
