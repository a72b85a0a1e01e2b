//! Sharing the cores among the people for whom bots think.
//!
//! A bot cannot be interrupted, and a deep one thinks for seconds. So brief and long thoughts have
//! a pool each, and the long ones run at a lower priority. Within a pool the next place goes to
//! whoever has had the least time, and one person never holds every place.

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
pub(super) type Payer = Option<AccountId>;

pub(super) struct Thinkers {
    brief: Arc<Pool>,
    long: Arc<Pool>,
}

impl Thinkers {
    pub fn new(per_person: NonZeroUsize) -> Self {
        let pool = |yields| {
            let (threads, queue) = (OnceLock::new(), Mutex::default());
            Arc::new(Pool { per_person: per_person.get(), yields, threads, queue })
        };
        Self { brief: pool(false), long: pool(true) }
    }

    /// Waits for a place in which a bot of this level can think.
    pub async fn place(&self, payer: Payer, level: Option<Level>) -> Result<Arc<Place>> {
        let pool = if level >= Some(Level::Normal) { &self.long } else { &self.brief };
        pool.request(payer).await.map(Arc::new).map_err(Error::internal)
    }
}

struct Pool {
    per_person: usize,
    /// Whether its threads give way to all others.
    yields: bool,
    threads: OnceLock<Result<rayon::ThreadPool>>,
    queue: Mutex<HashMap<Payer, Share>>,
}

/// One payer's part in a pool, for as long as they hold or want a place.
#[derive(Default)]
struct Share {
    used: Duration,
    places: usize,
    waiting: VecDeque<oneshot::Sender<Place>>,
}

impl Pool {
    fn places(&self) -> usize {
        self.per_person + 1
    }

    fn request(self: &Arc<Self>, payer: Payer) -> oneshot::Receiver<Place> {
        let (sender, place) = oneshot::channel();
        let mut queue = lock(&self.queue);
        // A newcomer starts level with the best placed, so time away is neither saved up nor owed.
        let used = queue.values().map(|share| share.used).min().unwrap_or_default();
        queue.entry(payer).or_insert(Share { used, ..Share::default() }).waiting.push_back(sender);
        drop(queue);
        self.hand_out();
        place
    }

    fn hand_out(self: &Arc<Self>) {
        while let Some((payer, waiter)) = self.next_in_line() {
            // If the waiter has gone, the place is dropped and so given back.
            let _ = waiter.send(Place { pool: self.clone(), payer, since: Instant::now() });
        }
    }

    fn next_in_line(&self) -> Option<(Payer, oneshot::Sender<Place>)> {
        let mut queue = lock(&self.queue);
        queue.retain(|_, share| {
            share.waiting.retain(|waiter| !waiter.is_closed());
            share.places + share.waiting.len() > 0
        });
        if queue.values().map(|share| share.places).sum::<usize>() >= self.places() {
            return None;
        }
        let wanting = queue
            .iter_mut()
            .filter(|(_, it)| !it.waiting.is_empty() && it.places < self.per_person);
        let (&payer, share) = wanting.min_by_key(|(_, share)| (share.places, share.used))?;
        share.places += 1;
        Some((payer, share.waiting.pop_front()?))
    }

    fn threads(&self) -> Result<&rayon::ThreadPool> {
        let start = || {
            let yields = self.yields;
            let threads = rayon::ThreadPoolBuilder::new().num_threads(self.places());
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
pub(super) struct Place {
    pool: Arc<Pool>,
    payer: Payer,
    since: Instant,
}

impl Place {
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let ((sender, answer), place) = (oneshot::channel(), self.clone());
        self.pool.threads()?.spawn(move || {
            let _ = sender.send(work());
            // It is held to the end, even if the caller has gone.
            drop(place);
        });
        answer.await.map_err(|_| Error::internal("a bot failed"))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Some(share) = lock(&self.pool.queue).get_mut(&self.payer) {
            share.used += self.since.elapsed();
            share.places -= 1;
        }
        self.pool.hand_out();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_persons_many_games_keep_nobody_else_waiting() {
        let Thinkers { brief, long } = Thinkers::new(NonZeroUsize::new(2).unwrap());
        let [greedy, second, third] = [Some(1), Some(2), Some(3)];
        let mut waiting: Vec<_> = (0..20).map(|_| long.request(greedy)).collect();
        let mut granted =
            || waiting.iter_mut().filter_map(|it| it.try_recv().ok()).collect::<Vec<_>>();
        let mut held = granted();
        assert_eq!(held.len(), 2);
        assert!(brief.request(second).try_recv().is_ok());
        let _second = long.request(second).try_recv().unwrap();

        // The pool is full, and the next place goes past the 18 that were asked for earlier.
        let mut late = long.request(third);
        assert!(late.try_recv().is_err());
        held.pop();
        let place = late.try_recv().unwrap();
        assert!(granted().is_empty());
        drop(place);
        assert_eq!(granted().len(), 1);
    }
}
