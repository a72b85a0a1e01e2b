//! The games in memory. Only the server changes a stored game, so these are never behind the disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use tempi_rules::Map;
use tokio::sync::watch;

use super::lock;
use crate::error::Result;
use crate::model::{GameId, MapId, Match, Place, State};
use crate::store::{history, maps};

/// How long a game that nobody watches stays in memory after its last use.
fn patience(state: State) -> Duration {
    Duration::from_secs(if state == State::Finished { 10 } else { 600 })
}

struct Held {
    game: watch::Sender<Arc<Match>>,
    used: Instant,
}

#[derive(Default)]
struct Games {
    held: HashMap<GameId, Held>,
    /// How many sweeps have dropped something.
    sweeps: u64,
}

#[derive(Default)]
pub(super) struct Live {
    games: Mutex<Games>,
    /// The maps that something still uses, so that games share them.
    maps: Mutex<HashMap<MapId, Weak<Map>>>,
}

impl Held {
    fn new(game: Arc<Match>) -> Self {
        Self { game: watch::Sender::new(game), used: Instant::now() }
    }
}

impl Live {
    pub fn watch(&self, id: GameId) -> Option<watch::Receiver<Arc<Match>>> {
        let mut games = lock(&self.games);
        let held = games.held.get_mut(&id)?;
        held.used = Instant::now();
        Some(held.game.subscribe())
    }

    pub fn get(&self, id: GameId) -> Option<Arc<Match>> {
        self.watch(id).map(|game| game.borrow().clone())
    }

    /// Takes a committed change.
    pub fn publish(&self, game: Arc<Match>) {
        let listing = &game.listing;
        let mut games = lock(&self.games);
        let held = games.held.entry(listing.id).or_insert_with(|| Held::new(game.clone()));
        held.used = Instant::now();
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
        let sweeps = lock(&self.games).sweeps;
        let game = history::load(db, id, |map| self.map(db, map))?;
        let mut games = lock(&self.games);
        // A change made meanwhile is either held, and stays, or was swept.
        if games.sweeps == sweeps {
            games.held.entry(id).or_insert_with(|| Held::new(game.into()));
        }
        Ok(())
    }

    pub fn held_map(&self, id: MapId) -> Option<Arc<Map>> {
        lock(&self.maps).get(&id)?.upgrade()
    }

    pub fn map(&self, db: &Connection, id: MapId) -> Result<Arc<Map>> {
        if let Some(map) = self.held_map(id) {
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
        games.held.retain(|_, Held { game, used }| {
            game.receiver_count() > 0 || used.elapsed() < patience(game.borrow().listing.state)
        });
        games.sweeps += u64::from(games.held.len() < before);
        lock(&self.maps).retain(|_, map| map.strong_count() > 0);
    }
}
