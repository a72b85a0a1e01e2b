//! What every job of a running army shares.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tempi_rules::Map;
use tracing::{debug, info, warn};

use super::matchmaking::Matchmaker;
use super::store::Store;
use super::{Account, Until};
use crate::{Client, ClientError};

/// So many replies lost in a row are an outage, and worth a line in the log.
const OUTAGE: u32 = 8;

pub(super) struct Session {
    pub account: Account,
    pub client: Client,
    pub store: Store,
    pub counts: Counts,
    pub matchmaker: Option<Mutex<Matchmaker>>,
}

#[derive(Default)]
pub(super) struct Counts {
    pub turns: AtomicU32,
    pub refused: AtomicU32,
    pub lost: AtomicU32,
    pub bot_failures: AtomicU32,
}

pub(super) struct Context {
    pub sessions: Vec<Session>,
    /// Indices into `sessions`, by name in lower case.
    pub names: HashMap<String, usize>,
    /// Bots think here and nowhere else, which bounds the cores in use however many turns are open.
    pub bot_pool: rayon::ThreadPool,
    pub until: Until,
    pub patience: Duration,
    pub stopping: AtomicBool,
    pub warned_of_disk: AtomicBool,
    /// Replies lost since the last that came.
    pub lost_in_a_row: AtomicU32,
    /// Each map lives as long as a game on it does.
    pub maps: Mutex<HashMap<u32, Weak<Map>>>,
}

impl Context {
    pub fn account_named(&self, name: &str) -> Option<usize> {
        self.names.get(&name.to_lowercase()).copied()
    }

    /// Makes a request, and keeps count of how it went.
    pub fn ask<T>(
        &self,
        session: &Session,
        request: impl FnOnce(&Client) -> Result<T, ClientError>,
    ) -> Result<T, ClientError> {
        let result = request(&session.client);
        if let Err(error @ ClientError::Lost(_)) = &result {
            session.counts.lost.fetch_add(1, Relaxed);
            debug!("{}: {error}", session.client.name());
            if self.lost_in_a_row.fetch_add(1, Relaxed) + 1 == OUTAGE {
                warn!("{error}; still trying");
            }
        } else if self.lost_in_a_row.swap(0, Relaxed) >= OUTAGE {
            info!("the server answers again");
        }
        result
    }

    pub fn map(&self, session: &Session, id: u32) -> Result<Arc<Map>, ClientError> {
        let maps = || self.maps.lock().expect("nothing panics under this lock");
        if let Some(map) = maps().get(&id).and_then(Weak::upgrade) {
            return Ok(map);
        }
        let map = Arc::new(self.ask(session, |client| client.map(id))?);
        let mut maps = maps();
        maps.retain(|_, map| map.strong_count() > 0);
        Ok(maps.entry(id).or_insert_with(|| Arc::downgrade(&map)).upgrade().unwrap_or(map))
    }

    /// Has a map read again, in case it is not the one that the server now means by this id.
    pub fn evict_map(&self, id: u32) {
        self.maps.lock().expect("nothing panics under this lock").remove(&id);
    }
}
