//! The one thread that changes the database.
//!
//! Orders are judged here one after another, so two can never spend the same unit or credits. Those
//! that arrive while one commit waits for the disk all share the next.

use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;

use tokio::sync::oneshot;

use super::batch::Batch;
use super::clock::Clock;
use super::{GameCache, Storage, lock};
use crate::blocking::Boxed;
use crate::error::Result;
use crate::model::Millis;

/// Keeps the first order of a commit from waiting long for the last.
const MAX_BATCH: usize = 256;

pub(super) type Work = Box<dyn FnOnce(&mut Batch) -> Result<Boxed> + Send>;

struct Job {
    work: Work,
    caller: oneshot::Sender<Result<Boxed>>,
}

/// Where the time of day comes from.
pub(super) type TimeSource = Box<dyn Fn() -> Millis + Send>;

pub(super) struct Writer {
    /// None is the signal to close.
    jobs: mpsc::Sender<Option<Job>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Writer {
    pub fn start(storage: Storage, cache: Arc<GameCache>, now: TimeSource) -> Self {
        let (jobs, queue) = mpsc::channel();
        let mut committer = Committer { storage, cache, now, clock: Clock::default() };
        let thread = std::thread::spawn(move || {
            let mut open = true;
            while open && let Ok(first) = queue.recv() {
                let waiting = std::iter::once(first).chain(queue.try_iter()).take(MAX_BATCH);
                let jobs = waiting.inspect(|job: &Option<_>| open &= job.is_some()).flatten();
                committer.carry_out(jobs.collect());
            }
        });
        Self { jobs, thread: Mutex::new(Some(thread)) }
    }

    /// Queues a job. It is done whether or not anyone waits for the answer.
    pub fn submit(&self, work: Work) -> oneshot::Receiver<Result<Boxed>> {
        let (caller, answer) = oneshot::channel();
        // After closing, the job is dropped, and the answer says so.
        let _ = self.jobs.send(Some(Job { work, caller }));
        answer
    }

    pub fn close(&self) {
        let _ = self.jobs.send(None);
        if let Some(thread) = lock(&self.thread).take() {
            let _ = thread.join();
        }
    }
}

/// What the writer's thread owns.
struct Committer {
    storage: Storage,
    cache: Arc<GameCache>,
    now: TimeSource,
    clock: Clock,
}

impl Committer {
    fn carry_out(&mut self, jobs: Vec<Job>) {
        if jobs.is_empty() {
            return;
        }
        let was_failing = self.clock.interrupted;
        let (work, callers): (_, Vec<_>) =
            jobs.into_iter().map(|job| (job.work, job.caller)).unzip();
        // Even a refusal waits for the commit, since it may rest on an earlier job of the batch.
        let outcomes = match self.commit(work) {
            Ok(outcomes) => {
                if was_failing {
                    tracing::info!("the database can be written again");
                }
                outcomes
            }
            Err(error) => {
                if !was_failing {
                    tracing::error!(
                        "{error}; changes are refused and clocks stand still until it works again"
                    );
                }
                self.clock.interrupted = true;
                callers.iter().map(|_| Err(error.clone())).collect()
            }
        };
        for (caller, outcome) in callers.into_iter().zip(outcomes) {
            // The caller may have hung up.
            let _ = caller.send(outcome);
        }
    }

    /// Gives what came of each job.
    fn commit(&mut self, jobs: Vec<Work>) -> Result<Vec<Result<Boxed>>> {
        self.storage.recover()?;
        let (clock, outcomes, changes) = self.storage.database.write(|db| {
            let mut batch = Batch::new(db, &self.cache, (self.now)());
            batch.take_pending_changes()?;
            let clock = batch.prepare(|batch| self.clock.advance(batch))?;
            let outcomes = jobs.into_iter().map(|job| batch.attempt(job));
            Ok((clock, outcomes.collect::<Result<_>>()?, batch.into_changes()))
        })?;
        self.clock = clock;
        self.cache.apply(changes);
        Ok(outcomes)
    }
}
