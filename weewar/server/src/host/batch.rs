//! One transaction of the writer, as its jobs see it.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rusqlite::Connection;

use super::Live;
use crate::error::{Error, Result};
use crate::model::{GameId, Match, Millis, Ruling};
use crate::store::{self, games, history};

pub(super) struct Batch<'a> {
    pub db: &'a Connection,
    /// The one time of day that all of its jobs go by.
    pub now: Millis,
    live: &'a Live,
    /// Games as the transaction has left them. Nobody else sees these until it is committed.
    changed: HashMap<GameId, Arc<Match>>,
    /// The same for the job in hand, which may yet fail.
    draft: Vec<Arc<Match>>,
}

impl<'a> Batch<'a> {
    pub fn new(db: &'a Connection, live: &'a Live, now: Millis) -> Self {
        Self { db, now, live, changed: HashMap::new(), draft: Vec::new() }
    }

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

    /// Runs work that the jobs rely on. If it fails, so does the transaction.
    pub fn prepare<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        work(self).inspect(|_| self.keep_draft())
    }

    fn keep_draft(&mut self) {
        self.changed.extend(self.draft.drain(..).map(|game| (game.listing.id, game)));
    }

    /// Runs a job, and undoes it if it fails. The outer error is one that spoils the transaction.
    pub fn attempt(&mut self, job: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<Result<()>> {
        store::run(self.db, "SAVEPOINT job", [])?;
        let done = catch_unwind(AssertUnwindSafe(|| job(self)));
        let done =
            done.unwrap_or_else(|_| Err(Error::internal("an order could not be carried out")));
        match &done {
            Ok(()) => self.keep_draft(),
            // On a full disk SQLite may drop the whole transaction.
            Err(error) if self.db.is_autocommit() => return Err(error.clone()),
            Err(error) => {
                if error.is_fault() {
                    tracing::error!("{error}");
                }
                self.draft.clear();
                store::run(self.db, "ROLLBACK TO job", [])?;
            }
        }
        store::run(self.db, "RELEASE job", [])?;
        Ok(done)
    }

    pub fn into_changes(self) -> Vec<Arc<Match>> {
        self.changed.into_values().collect()
    }
}
