//! The running server, apart from HTTP.
//!
//! ```text
//! requests, clock, house bots ── orders ──▶ writer: one thread, many orders to a commit
//!        │            │                        │ after the commit
//!        ▼            ▼                        ▼
//!  read connections   live games in memory ◀───┘
//! ```

mod accounts;
mod balance;
mod batch;
mod cache;
mod clock;
mod games;
mod house;
mod house_programs;
mod maps;
mod moderation;
mod review;
mod storage;
#[cfg(test)]
mod tests;
mod thinking;
mod ticker;
mod writer;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::{Semaphore, watch};

pub(crate) use accounts::SEEN_STEP;
pub(crate) use balance::TestState;
pub(crate) use games::Outcome;
pub(crate) use house::check_house_names;
pub(crate) use maps::Origin;
pub(crate) use storage::Storage;

use crate::blocking::{self, Boxed, boxed, unboxed};
use crate::error::{Error, Result};
use crate::model::AccountId;
use crate::rate::Limit;
use crate::{Options, model};
use batch::Batch;
use cache::GameCache;
use house::House;
use storage::{READERS, Readers};
use writer::{TimeSource, Writer};

/// Each takes 19 MB and a core for a moment.
const PASSWORD_HASHES: usize = 2;

type Query = Box<dyn FnOnce(&Connection) -> Result<Boxed> + Send>;

/// A handle on the server, for requests and background tasks.
#[derive(Clone)]
pub(crate) struct Host(Arc<Inner>);

struct Inner {
    options: Options,
    writer: Writer,
    cache: Arc<GameCache>,
    house: House,
    creations: Arc<Limit<AccountId>>,
    tests: balance::Tests,
    readers: Arc<Readers>,
    reading: Arc<Semaphore>,
    hashers: Arc<Semaphore>,
    stopping: watch::Sender<bool>,
}

/// No lock here guards anything that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Host {
    pub fn new(storage: Storage, options: Options) -> Self {
        Self::with_time(storage, options, Box::new(model::now))
    }

    fn with_time(storage: Storage, options: Options, now: TimeSource) -> Self {
        let cache = Arc::new(GameCache::default());
        Self(Arc::new(Inner {
            readers: storage.readers.clone(),
            writer: Writer::start(storage, cache.clone(), now),
            cache,
            house: House::new(options.thinkers),
            tests: balance::Tests::default(),
            options,
            creations: Arc::new(Limit::new(100, Duration::from_secs(6))),
            reading: Arc::new(Semaphore::new(READERS)),
            hashers: Arc::new(Semaphore::new(PASSWORD_HASHES)),
            stopping: watch::Sender::new(false),
        }))
    }

    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The limit on one person's new games, maps and bot accounts, on the site and over ELIZA together.
    pub fn creations(&self) -> &Arc<Limit<AccountId>> {
        &self.0.creations
    }

    /// Begins the shutdown.
    pub fn stop(&self) {
        self.0.stopping.send_replace(true);
    }

    /// Waits until the shutdown begins.
    pub async fn stopping(&self) {
        let _ = self.0.stopping.subscribe().wait_for(|&stopping| stopping).await;
    }

    /// Finishes the writes in hand and closes the database.
    pub fn close(&self) {
        self.0.readers.close();
        self.0.writer.close();
    }

    /// Fails while the database takes no changes.
    pub async fn check_health(&self) -> Result<()> {
        self.write(|_| Ok(())).await
    }

    async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read_boxed(Box::new(|db| work(db).map(boxed))).await.map(unboxed)
    }

    async fn read_boxed(&self, work: Query) -> Result<Boxed> {
        let readers = self.0.readers.clone();
        let work = Box::new(move || readers.read(work));
        blocking::run_boxed(Some(&self.0.reading), work).await.inspect_err(|error| {
            if error.is_fault() {
                tracing::error!("{error}");
            }
        })
    }

    /// Does all of `work` or none, and returns once it is on disk.
    async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Batch) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let answer = self.0.writer.submit(Box::new(|batch| work(batch).map(boxed))).await;
        answer.unwrap_or_else(|_| Err(Error::internal("it is stopping"))).map(unboxed)
    }
}
