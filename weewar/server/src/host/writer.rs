//! The one thread that changes the database.
//!
//! Orders are judged here one after another, so two can never spend the same unit or credits. Those
//! that arrive while one commit waits for the disk all share the next.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;

use rusqlite::Connection;
use tokio::sync::oneshot;

use super::{Live, lock};
use crate::error::{Error, Result};
use crate::model::{GameId, Match, Ruling};
use crate::store::{self, games, history};

/// Keeps the first order of a commit from waiting long for the last.
const MAX_BATCH: usize = 256;

/// The transaction in hand.
pub(super) struct Batch<'a> {
    pub db: &'a Connection,
    live: &'a Live,
    /// Games as the transaction has left them. Nobody else sees these until it is committed.
    changed: HashMap<GameId, Arc<Match>>,
    /// The same for the job in hand, which may yet fail.
    draft: Vec<Arc<Match>>,
}

impl Batch<'_> {
    /// The game, if it is in memory.
    pub fn held(&self, id: GameId) -> Option<Arc<Match>> {
        self.changed.get(&id).cloned().or_else(|| self.live.get(id))
    }

    /// Shows a game to everyone, once the job has passed and is on disk.
    pub fn publish(&mut self, game: Match) -> Arc<Match> {
        let game = Arc::new(game);
        self.draft.push(game.clone());
        game
    }

    /// Applies a change to a copy of a game and stores it. A job calls this once for a game at most.
    pub fn change(
        &mut self,
        id: GameId,
        change: impl FnOnce(&mut Match) -> Result<Ruling>,
    ) -> Result<(Arc<Match>, Ruling)> {
        let before = match self.held(id) {
            Some(game) => game,
            None => history::load(self.db, id, |map| self.live.map(self.db, map))?.into(),
        };
        let mut after = Match::clone(&before);
        let ruling = change(&mut after)?;
        games::save(self.db, &before, &mut after, &ruling)?;
        Ok((self.publish(after), ruling))
    }

    /// Runs a job, and undoes it if it fails. The outer error is one that spoils the transaction.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        store::run(self.db, "SAVEPOINT job", [])?;
        let done = catch_unwind(AssertUnwindSafe(|| work(self)));
        let done =
            done.unwrap_or_else(|_| Err(Error::internal("an order could not be carried out")));
        let draft = std::mem::take(&mut self.draft);
        match &done {
            Ok(_) => self.changed.extend(draft.into_iter().map(|game| (game.listing.id, game))),
            // On a full disk SQLite may drop the whole transaction.
            Err(error) if self.db.is_autocommit() => return Err(error.clone()),
            Err(error) => {
                if error.is_fault() {
                    tracing::error!("{error}");
                }
                store::run(self.db, "ROLLBACK TO job", [])?;
            }
        }
        store::run(self.db, "RELEASE job", [])?;
        Ok(done)
    }
}

trait Job: Send {
    fn run(&mut self, batch: &mut Batch) -> Result<()>;
    /// Even a refusal waits for the commit, since it may rest on an earlier job of the batch.
    fn answer(self: Box<Self>, commit: Result<()>);
}

struct Pending<F, T> {
    work: Option<F>,
    done: Option<Result<T>>,
    caller: oneshot::Sender<Result<T>>,
}

impl<T: Send, F: FnOnce(&mut Batch) -> Result<T> + Send> Job for Pending<F, T> {
    fn run(&mut self, batch: &mut Batch) -> Result<()> {
        self.done = self.work.take().map(|work| batch.attempt(work)).transpose()?;
        Ok(())
    }

    fn answer(self: Box<Self>, commit: Result<()>) {
        let Self { done, caller, .. } = *self;
        // The caller may have hung up.
        let _ = caller.send(commit.and_then(|()| done.expect("a commit follows all of its jobs")));
    }
}

#[derive(Default)]
struct Health {
    /// Why the latest commit failed, if it did.
    failure: Mutex<Option<Error>>,
    had_outage: AtomicBool,
}

pub(super) struct Writer {
    /// None is the signal to close.
    jobs: mpsc::Sender<Option<Box<dyn Job>>>,
    thread: Mutex<Option<JoinHandle<()>>>,
    health: Arc<Health>,
}

impl Writer {
    pub fn start(db: Connection, live: Arc<Live>) -> Self {
        let (jobs, queue) = mpsc::channel();
        let health = Arc::new(Health::default());
        let thread = std::thread::spawn({
            let health = health.clone();
            move || {
                let mut open = true;
                while open && let Ok(first) = queue.recv() {
                    let waiting = std::iter::once(first).chain(queue.try_iter()).take(MAX_BATCH);
                    let jobs = waiting.inspect(|job: &Option<_>| open &= job.is_some()).flatten();
                    commit(&db, &live, &health, jobs.collect());
                }
            }
        });
        Self { jobs, thread: Mutex::new(Some(thread)), health }
    }

    /// Queues a job. It is done whether or not anyone waits for the answer.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Batch) -> Result<T> + Send + 'static,
    ) -> oneshot::Receiver<Result<T>> {
        let (caller, answer) = oneshot::channel();
        // After closing, the job is dropped, and the answer says so.
        let _ = self.jobs.send(Some(Box::new(Pending { work: Some(work), done: None, caller })));
        answer
    }

    pub fn check(&self) -> Result<()> {
        lock(&self.health.failure).clone().map_or(Ok(()), Err)
    }

    /// Whether a commit has failed since this was last asked.
    pub fn had_outage(&self) -> bool {
        self.health.had_outage.swap(false, Ordering::Relaxed)
    }

    pub fn close(&self) {
        let _ = self.jobs.send(None);
        if let Some(thread) = lock(&self.thread).take() {
            let _ = thread.join();
        }
    }
}

fn commit(db: &Connection, live: &Live, health: &Health, mut jobs: Vec<Box<dyn Job>>) {
    let changes_before = db.total_changes();
    let committed = store::write(db, |db| {
        let mut batch = Batch { db, live, changed: HashMap::new(), draft: Vec::new() };
        jobs.iter_mut().try_for_each(|job| job.run(&mut batch))?;
        Ok(batch.changed)
    });
    let committed =
        committed.map(|changed| changed.into_values().for_each(|game| live.publish(game)));
    let mut failure = lock(&health.failure);
    match &committed {
        Err(error) => {
            health.had_outage.store(true, Ordering::Relaxed);
            if failure.replace(error.clone()).is_none() {
                tracing::error!(
                    "{error}; orders are refused and clocks stand still until it works again"
                );
            }
        }
        // A commit of refusals alone writes nothing, and so proves nothing.
        Ok(()) if db.total_changes() != changes_before && failure.take().is_some() => {
            tracing::info!("the database works again");
        }
        Ok(()) => {}
    }
    drop(failure);
    for job in jobs {
        job.answer(committed.clone());
    }
}
