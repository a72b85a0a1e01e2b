//! Sharing the cores among the people for whom bots think.
//!
//! A bot cannot be interrupted, and a deep one thinks for seconds. So brief and long thoughts have
//! a pool each, and the long ones run at a lower priority. Within a pool the next permit goes to
//! whoever has had the least time, and one person never holds every permit.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use tempi_bots::Level;
use tokio::sync::oneshot;

use super::lock;
use crate::error::{Error, Result};
use crate::model::AccountId;

/// Whose share some thinking is charged to. None is the host.
pub(super) type QuotaOwner = Option<AccountId>;

pub(super) struct BotPools {
    brief: Arc<Pool>,
    long: Arc<Pool>,
}

impl BotPools {
    pub fn new(per_person: NonZeroUsize) -> Self {
        let pool = |yields| {
            let (threads, queue) = (OnceLock::new(), Mutex::default());
            Arc::new(Pool { per_person: per_person.get(), yields, threads, queue })
        };
        Self { brief: pool(false), long: pool(true) }
    }

    /// Waits for a permit with which a bot of this level can think.
    pub async fn acquire(
        &self,
        quota_owner: QuotaOwner,
        level: Option<Level>,
    ) -> Result<Arc<Permit>> {
        let pool = if level >= Some(Level::Normal) { &self.long } else { &self.brief };
        pool.request(quota_owner).await.map(Arc::new).map_err(Error::internal)
    }
}

struct Pool {
    per_person: usize,
    /// Whether its threads give way to all others.
    yields: bool,
    threads: OnceLock<Result<rayon::ThreadPool>>,
    queue: Mutex<HashMap<QuotaOwner, Share>>,
}

/// One owner's part in a pool, for as long as they hold or want a permit.
#[derive(Default)]
struct Share {
    used: Duration,
    permits: usize,
    waiting: VecDeque<oneshot::Sender<Permit>>,
}

impl Pool {
    fn permits(&self) -> usize {
        self.per_person + 1
    }

    fn request(self: &Arc<Self>, quota_owner: QuotaOwner) -> oneshot::Receiver<Permit> {
        let (sender, permit) = oneshot::channel();
        let mut queue = lock(&self.queue);
        // A newcomer starts level with the best placed, so time away is neither saved up nor owed.
        let used = queue.values().map(|share| share.used).min().unwrap_or_default();
        queue
            .entry(quota_owner)
            .or_insert(Share { used, ..Share::default() })
            .waiting
            .push_back(sender);
        drop(queue);
        self.hand_out();
        permit
    }

    fn hand_out(self: &Arc<Self>) {
        while let Some((quota_owner, waiter)) = self.next_in_line() {
            // If the waiter has gone, the permit is dropped and so given back.
            let _ = waiter.send(Permit { pool: self.clone(), quota_owner, since: Instant::now() });
        }
    }

    fn next_in_line(&self) -> Option<(QuotaOwner, oneshot::Sender<Permit>)> {
        let mut queue = lock(&self.queue);
        queue.retain(|_, share| {
            share.waiting.retain(|waiter| !waiter.is_closed());
            share.permits + share.waiting.len() > 0
        });
        if queue.values().map(|share| share.permits).sum::<usize>() >= self.permits() {
            return None;
        }
        let wanting = queue
            .iter_mut()
            .filter(|(_, it)| !it.waiting.is_empty() && it.permits < self.per_person);
        let (&quota_owner, share) = wanting.min_by_key(|(_, share)| (share.permits, share.used))?;
        share.permits += 1;
        Some((quota_owner, share.waiting.pop_front()?))
    }

    fn threads(&self) -> Result<&rayon::ThreadPool> {
        let start = || {
            let yields = self.yields;
            let threads = rayon::ThreadPoolBuilder::new().num_threads(self.permits());
            // A bot that panics drops its answer, which its caller sees.
            let threads =
                threads.panic_handler(drop).start_handler(move |_| lower_priority(yields));
            threads.build().map_err(Error::internal)
        };
        self.threads.get_or_init(start).as_ref().map_err(Error::clone)
    }
}

/// Only Linux sets this for one thread. Elsewhere the whole server would be slowed.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn lower_priority(wanted: bool) {
    #[cfg(target_os = "linux")]
    if wanted {
        let _ = rustix::process::nice(10);
    }
}

/// The right to think on one thread, until it is dropped.
pub(super) struct Permit {
    pool: Arc<Pool>,
    quota_owner: QuotaOwner,
    since: Instant,
}

impl Permit {
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let ((sender, answer), permit) = (oneshot::channel(), self.clone());
        self.pool.threads()?.spawn(move || {
            let _ = sender.send(work());
            // It is held to the end, even if the caller has gone.
            drop(permit);
        });
        answer.await.map_err(|_| Error::internal("a bot failed"))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if let Some(share) = lock(&self.pool.queue).get_mut(&self.quota_owner) {
            share.used += self.since.elapsed();
            share.permits -= 1;
        }
        self.pool.hand_out();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_persons_many_games_keep_nobody_else_waiting() {
        let BotPools { brief, long } = BotPools::new(NonZeroUsize::new(2).unwrap());
        let [greedy, second, third] = [Some(1), Some(2), Some(3)];
        let mut waiting: Vec<_> = (0..20).map(|_| long.request(greedy)).collect();
        let mut granted =
            || waiting.iter_mut().filter_map(|it| it.try_recv().ok()).collect::<Vec<_>>();
        let mut held = granted();
        assert_eq!(held.len(), 2);
        assert!(brief.request(second).try_recv().is_ok());
        let _second = long.request(second).try_recv().unwrap();

        // The pool is full, and the next permit goes past the 18 that were asked for earlier.
        let mut late = long.request(third);
        assert!(late.try_recv().is_err());
        held.pop();
        let permit = late.try_recv().unwrap();
        assert!(granted().is_empty());
        drop(permit);
        assert_eq!(granted().len(), 1);
    }
}
