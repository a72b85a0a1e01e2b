//! One transaction of the writer, as its jobs see it.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rusqlite::Connection;

use super::GameCache;
use crate::error::{Error, Result};
use crate::model::{Effects, GameId, Match, Millis};
use crate::store::{self, games, history, moderation};

/// What a transaction did to the games in memory. Nobody else sees it until that is committed.
#[derive(Default)]
pub(super) struct Changes {
    /// Games that were changed on disk alone, and so must be read again.
    pub stale: HashSet<GameId>,
    /// Games as it has left them.
    pub games: HashMap<GameId, Arc<Match>>,
    pub ended_a_log_in: bool,
}

pub(super) struct Batch<'a> {
    pub db: &'a Connection,
    /// The one time of day that all of its jobs go by.
    pub now: Millis,
    cache: &'a GameCache,
    changes: Changes,
    /// The games as the job in hand has left them. It may yet fail.
    job_changes: Vec<Arc<Match>>,
}

impl<'a> Batch<'a> {
    pub fn new(db: &'a Connection, cache: &'a GameCache, now: Millis) -> Self {
        Self { db, now, cache, changes: Changes::default(), job_changes: Vec::new() }
    }

    /// The game, if it is in memory.
    pub fn held(&self, id: GameId) -> Option<Arc<Match>> {
        let cache = || self.cache.get(id).filter(|_| !self.changes.stale.contains(&id));
        self.changes.games.get(&id).cloned().or_else(cache)
    }

    /// Learns what has been changed on disk alone, as by the host's commands.
    pub fn take_pending_changes(&mut self) -> Result<()> {
        for change in moderation::take_pending_changes(self.db)? {
            match change {
                Some(id) => {
                    self.changes.games.remove(&id);
                    self.changes.stale.insert(id);
                }
                None => self.changes.ended_a_log_in = true,
            }
        }
        Ok(())
    }

    /// Shows a game to everyone, once the job has passed and is on disk.
    pub fn publish(&mut self, game: Match) -> Arc<Match> {
        let game = Arc::new(game);
        self.job_changes.push(game.clone());
        game
    }

    /// Applies a change to a copy of a game and stores it. A job calls this once for a game at most.
    pub fn change(
        &mut self,
        id: GameId,
        change: impl FnOnce(&mut Match) -> Result<Effects>,
    ) -> Result<(Arc<Match>, Effects)> {
        let before = match self.held(id) {
            Some(game) => game,
            None => history::load(self.db, id, |map| self.cache.map(self.db, map))?.into(),
        };
        let mut after = Match::clone(&before);
        let effects = change(&mut after)?;
        games::save(self.db, &before, &mut after, &effects)?;
        Ok((self.publish(after), effects))
    }

    /// Runs work that the jobs rely on. If it fails, so does the transaction.
    pub fn prepare<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        work(self).inspect(|_| self.keep_job_changes())
    }

    fn keep_job_changes(&mut self) {
        self.changes.games.extend(self.job_changes.drain(..).map(|game| (game.listing.id, game)));
    }

    /// Runs a job, and undoes it if it fails. The outer error is one that spoils the transaction.
    pub fn attempt<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        store::run(self.db, "SAVEPOINT job", [])?;
        let done = catch_unwind(AssertUnwindSafe(|| job(self)));
        let done =
            done.unwrap_or_else(|_| Err(Error::internal("an order could not be carried out")));
        match &done {
            Ok(_) => self.keep_job_changes(),
            // On a full disk SQLite may drop the whole transaction.
            Err(error) if self.db.is_autocommit() => return Err(error.clone()),
            Err(error) => {
                if error.is_fault() {
                    tracing::error!("{error}");
                }
                self.job_changes.clear();
                store::run(self.db, "ROLLBACK TO job", [])?;
            }
        }
        store::run(self.db, "RELEASE job", [])?;
        Ok(done)
    }

    pub fn into_changes(self) -> Changes {
        self.changes
    }
}
