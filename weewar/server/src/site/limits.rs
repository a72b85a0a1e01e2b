//! How often anything may be asked of the site.

use std::hash::Hash;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;

use super::problem::{Problem, Reply};
use crate::http::subscriber;
use crate::model::{AccountId, nickname_key};
use crate::rate::{self, Limit};

const MINUTE: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

fn refuse_past<K: Hash + Eq + Clone>(limit: &Limit<K>, key: &K) -> Reply<()> {
    limit.check(key).map_err(|wait| {
        too_many(&format!("too many tries; wait {} s and try again", rate::seconds(wait)), wait)
    })
}

async fn slow_past<K: Hash + Eq + Clone>(limit: &Limit<K>, key: &K) -> Reply<()> {
    limit
        .wait(key, LONGEST_WAIT)
        .await
        .map_err(|_| too_many("too many requests at once", LONGEST_WAIT))
}

fn too_many(message: &str, wait: Duration) -> Problem {
    Problem { retry_after: Some(wait), ..Problem::new(StatusCode::TOO_MANY_REQUESTS, message) }
}

pub(super) struct Limits {
    requests: Limit<IpAddr>,
    hints: Limit<AccountId>,
    lessons: Limit<IpAddr>,
    lesson_hints: Limit<IpAddr>,
    reviews: Limit<AccountId>,
    creations: Arc<Limit<AccountId>>,
    sign_ups: Limit<IpAddr>,
    guesses_from: Limit<IpAddr>,
    guesses_from_at: Limit<(IpAddr, String)>,
    /// Wider than the last, so that no one address can lock a player out.
    guesses_at: Limit<String>,
}

impl Limits {
    pub fn new(creations: Arc<Limit<AccountId>>) -> Self {
        Self {
            requests: Limit::new(500, Duration::from_millis(5)),
            hints: Limit::new(30, Duration::from_millis(250)),
            lessons: Limit::new(200, Duration::from_millis(20)),
            lesson_hints: Limit::new(30, Duration::from_millis(500)),
            reviews: Limit::new(30, MINUTE / 6),
            creations,
            sign_ups: Limit::new(30, MINUTE),
            guesses_from: Limit::new(60, MINUTE / 6),
            guesses_from_at: Limit::new(10, MINUTE),
            guesses_at: Limit::new(50, MINUTE / 4),
        }
    }

    pub async fn request(&self, from: IpAddr) -> Reply<()> {
        slow_past(&self.requests, &subscriber(from)).await
    }

    pub async fn hint(&self, by: AccountId) -> Reply<()> {
        slow_past(&self.hints, &by).await
    }

    /// An order or a question in a lesson.
    pub async fn lesson(&self, from: IpAddr) -> Reply<()> {
        slow_past(&self.lessons, &subscriber(from)).await
    }

    pub async fn lesson_hint(&self, from: IpAddr) -> Reply<()> {
        slow_past(&self.lesson_hints, &subscriber(from)).await
    }

    /// The start of a review that the server does not have yet.
    pub fn review(&self, by: AccountId) -> Reply<()> {
        refuse_past(&self.reviews, &by)
    }

    /// A new game, map or bot account.
    pub fn creation(&self, by: AccountId) -> Reply<()> {
        refuse_past(&self.creations, &by)
    }

    pub fn sign_up(&self, from: IpAddr) -> Reply<()> {
        refuse_past(&self.sign_ups, &subscriber(from))
    }

    /// A try of a password, counted before it is checked so that tries in parallel count too.
    pub fn guess(&self, from: IpAddr, name: &str) -> Reply<()> {
        let (from, name) =
            (subscriber(from), nickname_key(name).chars().take(64).collect::<String>());
        refuse_past(&self.guesses_from, &from)?;
        refuse_past(&self.guesses_from_at, &(from, name.clone()))?;
        refuse_past(&self.guesses_at, &name)
    }
}
