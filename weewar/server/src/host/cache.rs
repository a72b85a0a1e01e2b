//! The games in memory. The writer keeps them in step with the disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use tempi_rules::Map;
use tokio::sync::watch;

use super::batch::Changes;
use super::lock;
use crate::error::Result;
use crate::model::{GameId, MapId, Match, Place, State};
use crate::store::{history, maps};

/// How long a game that nobody watches stays in memory after its last use.
const KEPT_FOR: Duration = Duration::from_secs(600);
/// The same for one that has just ended. Bots finish many, and nobody looks at most of them.
const ENDED_KEPT_FOR: Duration = Duration::from_secs(10);

struct CachedGame {
    game: watch::Sender<Arc<Match>>,
    used: Instant,
    kept_for: Duration,
}

#[derive(Default)]
struct Games {
    held: HashMap<GameId, CachedGame>,
    /// How often something has been dropped.
    evictions: u64,
}

#[derive(Default)]
pub(super) struct GameCache {
    games: Mutex<Games>,
    /// The maps that something still uses, so that games share them.
    maps: Mutex<HashMap<MapId, Weak<Map>>>,
    /// Changes whenever a log-in has ended.
    log_outs: watch::Sender<()>,
}

impl CachedGame {
    fn new(game: Arc<Match>) -> Self {
        Self { game: watch::Sender::new(game), used: Instant::now(), kept_for: KEPT_FOR }
    }
}

impl GameCache {
    pub fn watch(&self, id: GameId) -> Option<watch::Receiver<Arc<Match>>> {
        let mut games = lock(&self.games);
        let held = games.held.get_mut(&id)?;
        held.used = Instant::now();
        Some(held.game.subscribe())
    }

    pub fn get(&self, id: GameId) -> Option<Arc<Match>> {
        self.watch(id).map(|game| game.borrow().clone())
    }

    pub fn watch_log_outs(&self) -> watch::Receiver<()> {
        self.log_outs.subscribe()
    }

    /// Takes what has been committed. Those who watch a stale game find its channel closed.
    pub fn apply(&self, changes: Changes) {
        if !changes.stale.is_empty() {
            let mut games = lock(&self.games);
            games.held.retain(|id, _| !changes.stale.contains(id));
            games.evictions += 1;
        }
        changes.games.into_values().for_each(|game| self.publish(game));
        if changes.ended_a_log_in {
            self.log_outs.send_replace(());
        }
    }

    fn publish(&self, game: Arc<Match>) {
        let listing = &game.listing;
        let mut games = lock(&self.games);
        let held = games.held.entry(listing.id).or_insert_with(|| CachedGame::new(game.clone()));
        held.used = Instant::now();
        held.kept_for = if listing.state == State::Finished { ENDED_KEPT_FOR } else { KEPT_FOR };
        let before = held.game.send_replace(game.clone());
        drop(games);
        if before.listing.state != listing.state {
            let result =
                |place: &Place| Some(format!(", {}: {}", place.name(), place.result?.name()));
            let results: String = listing.seats.iter().filter_map(result).collect();
            tracing::info!("game {} is {}{results}", listing.id, listing.state.name());
        }
    }

    /// Brings a game into memory, unless what was read may be out of date; then ask again.
    pub fn load(&self, db: &Connection, id: GameId) -> Result<()> {
        let evictions = lock(&self.games).evictions;
        let game = history::load(db, id, |map| self.map(db, map))?;
        let mut games = lock(&self.games);
        // A change made meanwhile is either held, and stays, or was dropped.
        if games.evictions == evictions {
            games.held.entry(id).or_insert_with(|| CachedGame::new(game.into()));
        }
        Ok(())
    }

    fn cached_map(&self, id: MapId) -> Option<Arc<Map>> {
        lock(&self.maps).get(&id)?.upgrade()
    }

    pub fn map(&self, db: &Connection, id: MapId) -> Result<Arc<Map>> {
        if let Some(map) = self.cached_map(id) {
            return Ok(map);
        }
        let map = Arc::new(maps::load(db, id)?);
        lock(&self.maps).insert(id, Arc::downgrade(&map));
        Ok(map)
    }

    /// Forgets what has not been used for a while.
    pub fn sweep(&self) {
        let mut games = lock(&self.games);
        let before = games.held.len();
        games.held.retain(|_, CachedGame { game, used, kept_for }| {
            game.receiver_count() > 0 || used.elapsed() < *kept_for
        });
        games.evictions += u64::from(games.held.len() < before);
        lock(&self.maps).retain(|_, map| map.strong_count() > 0);
    }
}
