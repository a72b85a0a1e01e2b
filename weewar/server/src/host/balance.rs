//! Balance tests. Their games run on the low-priority threads in short slices, each of which is
//! charged to the person who asked. So a test takes turns with all other long thinking.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tempi_arena::{Balance, BalanceOptions, BalanceTest, Fairness, Phase, TestGame};
use tempi_bots::Level;
use tempi_rules::Map;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::{Host, lock, maps};
use crate::error::{Error, Result};
use crate::model::{Account, AccountId, Layout};
use crate::store::balance;

const SLICE: Duration = Duration::from_millis(100);
/// After this a test stops, and keeps what its games so far show.
const LONGEST_TEST: Duration = Duration::from_secs(30 * 60);
const MAX_TESTS_OF_ONE_PERSON: usize = 4;

/// The tests that are under way.
#[derive(Default)]
pub(super) struct Tests(Mutex<HashMap<Layout, Arc<Job>>>);

struct Job {
    owner: AccountId,
    test: Mutex<BalanceTest>,
    cancelled: Notify,
}

pub(crate) enum TestState {
    Untested,
    Running {
        owner: AccountId,
        phase: Phase,
        progress: (u32, u32),
        so_far: Balance,
    },
    /// `is_whole` is false if it ran out of time, or this server would now play more games.
    Done {
        result: Balance,
        is_whole: bool,
    },
}

impl Host {
    pub async fn test_state(&self, layout: Layout) -> Result<TestState> {
        let job = lock(&self.0.tests.0).get(&layout).cloned();
        if let Some(job) = job {
            let (owner, test) = (job.owner, lock(&job.test));
            let (phase, progress, so_far) = (test.phase(), test.progress(), test.report());
            return Ok(TestState::Running { owner, phase, progress, so_far });
        }
        let stored = self.read(move |db| balance::load(db, layout)).await?;
        Ok(stored.map_or(TestState::Untested, |result| {
            let lacks_search = result.sample.verdict == Fairness::Uneven && result.tried.is_none();
            let is_whole = result.sample.games >= self.options().test_games.get() && !lacks_search;
            TestState::Done { result, is_whole }
        }))
    }

    /// Starts a test, unless this layout has had one or is having one.
    pub async fn test_map(&self, by: AccountId, map: Arc<Map>) -> Result<Layout> {
        maps::check_size(&map)?;
        let layout = Layout::of(&map);
        if let TestState::Done { is_whole: true, .. } = self.test_state(layout).await? {
            return Ok(layout);
        }
        let mut options = BalanceOptions::default();
        options.bot = self.options().test_bot.parse().map_err(Error::invalid)?;
        options.games = self.options().test_games.get();
        let test = Mutex::new(BalanceTest::new(map.clone(), options)?);

        let mut jobs = lock(&self.0.tests.0);
        if jobs.contains_key(&layout) {
            return Ok(layout);
        }
        if jobs.values().filter(|job| job.owner == by).count() >= MAX_TESTS_OF_ONE_PERSON {
            return Err(Error::Invalid(format!(
                "one person runs at most {MAX_TESTS_OF_ONE_PERSON} tests at once; wait for one to end"
            )));
        }
        let job = Arc::new(Job { owner: by, test, cancelled: Notify::new() });
        jobs.insert(layout, job.clone());
        tokio::spawn(self.clone().run_test(map, job));
        Ok(layout)
    }

    /// Stops a test and keeps nothing of it. One that has ended meanwhile stays as it is.
    pub fn cancel_test(&self, by: &Account, layout: Layout) -> Result<()> {
        let mut jobs = lock(&self.0.tests.0);
        if jobs.get(&layout).is_some_and(|job| job.owner != by.id && !by.admin) {
            return Err(Error::invalid("only the person who started a test can cancel it"));
        }
        jobs.remove(&layout).inspect(|job| job.cancelled.notify_one());
        Ok(())
    }

    async fn run_test(self, map: Arc<Map>, job: Arc<Job>) {
        let finish = async {
            tokio::time::timeout(LONGEST_TEST, self.play_test(&job)).await.unwrap_or(Ok(()))?;
            let result = lock(&job.test).report();
            self.write(move |batch| balance::save(batch.db, &map, &result)).await
        };
        tokio::select! {
            done = finish => if let Err(error) = done {
                tracing::warn!("a balance test failed: {error}");
            },
            () = job.cancelled.notified() => {}
            () = self.stopping() => {}
        }
        // After a cancellation, another test of the same layout may have begun.
        lock(&self.0.tests.0).retain(|_, other| !Arc::ptr_eq(other, &job));
    }

    async fn play_test(&self, job: &Job) -> Result<()> {
        let mut games = JoinSet::new();
        loop {
            while games.len() < self.options().thinkers.get()
                && let Some(game) = lock(&job.test).next_game()
            {
                games.spawn(self.clone().play_test_game(job.owner, game));
            }
            let Some(played) = games.join_next().await else { return Ok(()) };
            lock(&job.test).record(played.map_err(Error::internal)??);
        }
    }

    async fn play_test_game(self, owner: AccountId, mut game: TestGame) -> Result<TestGame> {
        loop {
            let permit = self.0.house.pools.acquire(Some(owner), Some(Level::Deep)).await?;
            let slice = move || {
                let start = Instant::now();
                let mut more = Ok(true);
                while more == Ok(true) && start.elapsed() < SLICE {
                    more = game.play_turn();
                }
                (game, more)
            };
            let more;
            (game, more) = permit.run(slice).await?;
            if !more.map_err(Error::internal)? {
                return Ok(game);
            }
        }
    }
}
