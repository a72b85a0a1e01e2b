//! The threads of an army: one that hands out jobs, and one for each job under way.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use super::Status;
use super::context::Context;
use super::poll::poll;
use super::schedule::{Job, Schedule};
use super::turn::Turn;
use crate::ClientError;

const UNPOISONED: &str = "nothing panics under this lock";
/// Patience runs out with no job to announce it, so the schedule is looked at this often anyway.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const STOPPING_THREADS: usize = 64;

/// An army at work. It goes on when this is dropped; clones control the same army.
#[derive(Clone)]
pub struct Running(Arc<Shared>);

struct Shared {
    server: String,
    context: Context,
    schedule: Mutex<Schedule>,
    job_ended: Condvar,
    over: Mutex<bool>,
    army_ended: Condvar,
}

impl Running {
    pub(super) fn start(server: String, context: Context, schedule: Schedule) -> io::Result<Self> {
        let shared = Arc::new(Shared {
            server,
            context,
            schedule: Mutex::new(schedule),
            job_ended: Condvar::new(),
            over: Mutex::new(false),
            army_ended: Condvar::new(),
        });
        let running = Self(shared.clone());
        thread::Builder::new().name("army".into()).spawn(move || {
            shared.hand_out_jobs();
            // A poll that is still under way must not take on a game.
            shared.context.stopping.store(true, Relaxed);
            shared.stop_bots();
            *shared.over.lock().expect(UNPOISONED) = true;
            shared.army_ended.notify_all();
        })?;
        Ok(running)
    }

    /// Has the army finish the turns in hand and begin no other. Returns at once.
    pub fn stop(&self) {
        self.0.schedule().stopped = true;
        self.0.context.stopping.store(true, Relaxed);
        self.0.job_ended.notify_one();
    }

    /// Waits for the army to end, and gives its last status.
    pub fn wait(&self) -> Status {
        while !self.wait_for(Duration::from_secs(3600)) {}
        self.status()
    }

    /// Waits for the army to end, but no longer than this. True if it has ended.
    pub fn wait_for(&self, limit: Duration) -> bool {
        let over = self.0.over.lock().expect(UNPOISONED);
        *self.0.army_ended.wait_timeout_while(over, limit, |over| !*over).expect(UNPOISONED).0
    }

    /// How things stand now.
    pub fn status(&self) -> Status {
        let (schedule, context) = (self.0.schedule(), &self.0.context);
        let accounts = schedule.accounts.iter().zip(&context.sessions);
        Status {
            server: self.0.server.clone(),
            stopped: schedule.stopped,
            accounts: accounts.map(|(state, session)| state.status(session)).collect(),
        }
    }
}

impl std::fmt::Debug for Running {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Running").field("server", &self.0.server).finish_non_exhaustive()
    }
}

impl Shared {
    fn schedule(&self) -> MutexGuard<'_, Schedule> {
        self.schedule.lock().expect(UNPOISONED)
    }

    fn hand_out_jobs(self: &Arc<Self>) {
        let mut schedule = self.schedule();
        loop {
            let (now, mut wait) = (Instant::now(), LONGEST_WAIT);
            if schedule.stopped {
                if schedule.turns == 0 {
                    return;
                }
            } else if schedule.is_over(now) {
                return;
            } else {
                while let Some(job) = schedule.next_job(now) {
                    let shared = self.clone();
                    thread::spawn(move || shared.work(job));
                }
                wait = schedule
                    .next_due()
                    .map_or(wait, |due| wait.min(due.saturating_duration_since(now)));
            }
            schedule = self.job_ended.wait_timeout(schedule, wait).expect(UNPOISONED).0;
        }
    }

    /// No program that plays may outlive the army. Each may take a moment to exit.
    fn stop_bots(&self) {
        let mut caches = self.schedule().take_caches();
        let each = caches.len().div_ceil(STOPPING_THREADS).max(1);
        thread::scope(|scope| {
            for some in caches.chunks_mut(each) {
                scope.spawn(|| some.iter_mut().for_each(|cache| cache.player.stop()));
            }
        });
    }

    fn work(&self, job: Job) {
        let context = &self.context;
        match job {
            Job::Poll { account, changes, failing } => {
                let poll = guarded(|| poll(context, &context.sessions[account], &failing));
                self.schedule().polled(context, account, changes, poll);
            }
            Job::Turn { account, game, mut cache } => {
                let session = &context.sessions[account];
                let outcome =
                    guarded(|| Turn { context, session, id: game, cache: &mut cache }.play());
                self.schedule().played(context, (account, game), cache, outcome);
            }
            Job::Finish { account, game, mut cache } => {
                let turn = Turn {
                    context,
                    session: &context.sessions[account],
                    id: game,
                    cache: &mut cache,
                };
                let _ = catch_unwind(AssertUnwindSafe(|| turn.finish()));
                cache.player.stop();
                self.schedule().turns -= 1;
            }
        }
        self.job_ended.notify_one();
    }
}

/// A reply strange enough to cause a panic must cost one job, not the army.
fn guarded<T>(job: impl FnOnce() -> Result<T, ClientError>) -> Result<T, ClientError> {
    let panicked = |_| Err(ClientError::unreadable("it caused a fault in Tempi"));
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(panicked)
}
