//! Finding, uploading and publishing maps.

use std::sync::Arc;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use tempi_rules::Map;

use super::Host;
use crate::blocking::{Boxed, boxed, unboxed};
use crate::error::{Error, Result};
use crate::model::{AccountId, GameId, MapId, MapPage, MapQuery, MapSummary, NewGame};
use crate::store::maps::{self, EncodedMap};
use crate::store::{accounts, games};

/// Buildings and start units together. A bot's turn grows with their square, and a stranger's map
/// must not tie the house bots up.
const MAX_UPLOADED_PIECES: usize = 2500;

/// The map from the library on which a draft started.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub map: MapId,
    /// Whether the draft is meant to take its place.
    pub revises: bool,
}

impl Host {
    pub async fn map(&self, id: MapId) -> Result<Arc<Map>> {
        let cache = self.0.cache.clone();
        // One that has been removed may still be in memory.
        self.read(move |db| maps::summary(db, id).and_then(|_| cache.map(db, id))).await
    }

    pub async fn map_summary(&self, id: MapId) -> Result<MapSummary> {
        self.read(move |db| maps::summary(db, id)).await
    }

    pub async fn map_named(&self, name: String) -> Result<MapId> {
        self.read(move |db| maps::named(db, &name)).await
    }

    pub async fn search_maps(&self, query: MapQuery) -> Result<MapPage> {
        self.read(move |db| maps::search(db, &query)).await
    }

    pub async fn map_successor(&self, id: MapId) -> Result<Option<MapId>> {
        self.read(move |db| maps::successor(db, id)).await
    }

    pub async fn withdraw_own_map(&self, by: AccountId, id: MapId) -> Result<()> {
        self.write(move |batch| {
            maps::check_uploader(batch.db, id, by).and_then(|()| maps::withdraw(batch.db, id))
        })
        .await
    }

    /// Stores a map file that can make a game. If it names no maker, the uploader is that.
    pub async fn upload_map(
        &self,
        by: AccountId,
        file: Vec<u8>,
        replaces: Option<MapId>,
    ) -> Result<MapId> {
        let encode = move |db: &_| {
            let map = Map::parse(&file).map_err(Error::invalid)?;
            check_for_library(&map)?;
            Ok(EncodedMap::new(&signed(db, map, by)?))
        };
        let encoded = self.read(encode).await?;
        self.store_upload(by, encoded, replaces).await
    }

    async fn store_upload(
        &self,
        by: AccountId,
        map: EncodedMap,
        replaces: Option<MapId>,
    ) -> Result<MapId> {
        self.write(move |batch| match replaces {
            Some(old) => maps::replace(batch.db, old, &map, by),
            None => maps::upload(batch.db, &map, by),
        })
        .await
    }

    /// Puts a map from the editor in the library: as a revision if its origin is the author's own
    /// and still the latest, and else as a new map, for which the origin's maker keeps the credit.
    pub async fn publish_map(
        &self,
        by: AccountId,
        map: Map,
        origin: Option<Origin>,
    ) -> Result<MapId> {
        check_for_library(&map)?;
        let encode = move |db: &_| {
            let Some(Origin { map: from, revises }) = origin else {
                return Ok((EncodedMap::new(&signed(db, map, by)?), None));
            };
            let latest = match maps::summary(db, maps::successor(db, from)?.unwrap_or(from)) {
                Err(Error::NotFound(_)) => return Ok((EncodedMap::new(&map), None)),
                found => found?,
            };
            let old = maps::load(db, latest.id)?;
            let numbered = |revision| {
                maps::edited(&map, |info| {
                    (info.id, info.revision) = (latest.id, revision);
                    info.creator.clone_from(&old.info().creator);
                })
            };
            let replaces = revises
                && latest.id == from
                && !latest.withdrawn
                && latest.is_uploaded_by(Some(by));
            Ok(if numbered(latest.revision) == old && !latest.withdrawn {
                // Nothing has changed, or the answer to the last try was lost.
                (EncodedMap::new(&old), None)
            } else if replaces {
                (EncodedMap::new(&numbered(latest.revision.saturating_add(1))), Some(from))
            } else {
                let original = if latest.draft { latest.based_on } else { Some(latest.id) };
                (EncodedMap::new(&numbered(0)).based_on(original), None)
            })
        };
        let (encoded, replaces) = self.read(encode).await?;
        self.store_upload(by, encoded, replaces).await
    }

    /// Makes a game on a map from the editor, which stays out of the library. `game` has no map yet.
    pub async fn play_draft(&self, by: AccountId, map: Map, mut game: NewGame) -> Result<GameId> {
        check_size(&map)?;
        let encoded = self.read(move |db| Ok(EncodedMap::new(&signed(db, map, by)?))).await?;
        let create = move |batch: &mut super::Batch| {
            (game.map, game.creator) = (maps::add_draft(batch.db, &encoded, by)?, Some(by));
            Ok(games::create(batch.db, &game, batch.now)?.listing.id)
        };
        let id = self.write(create).await?;
        self.wake_house(&*self.game(id).await?);
        Ok(id)
    }

    /// Does the editor's work on a map, and charges the time to whoever asked as brief thinking.
    pub async fn work_on_map<T: Send + 'static>(
        &self,
        by: Option<AccountId>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let permit = self.0.house.pools.acquire(by, None).await?;
        let work: Box<dyn FnOnce() -> Boxed + Send> = Box::new(|| boxed(work()));
        permit.run(work).await.map(unboxed)
    }
}

/// The map, with the account as its maker if it names none.
fn signed(db: &Connection, map: Map, by: AccountId) -> Result<Map> {
    if !map.maker().is_empty() {
        return Ok(map);
    }
    // A stored name is HTML.
    let name = accounts::by_id(db, by)?.name.replace('&', "&amp;");
    Ok(maps::edited(&map, |info| info.creator = name))
}

fn check_for_library(map: &Map) -> Result<()> {
    check_colours(map)?;
    map.check_playable()?;
    check_size(map)
}

pub(super) fn check_size(map: &Map) -> Result<()> {
    let pieces =
        map.board().buildings().len() + map.tiles().iter().filter_map(|tile| tile.unit).count();
    if pieces > MAX_UPLOADED_PIECES {
        return Err(Error::invalid(format!(
            "the map has {pieces} buildings and units, and the limit is {MAX_UPLOADED_PIECES}"
        )));
    }
    Ok(())
}

/// The archive has maps with a colour that never plays. In an upload it is a slip.
fn check_colours(map: &Map) -> Result<()> {
    let players = map.info().players;
    for tile in map.tiles() {
        let mut owners = tile.owner.into_iter().chain(tile.unit.map(|(_, owner)| owner));
        if let Some(seat) = owners.find(|seat| seat.index() >= players.into()) {
            return Err(Error::Invalid(format!(
                "hex {}: {seat} is player {}, but the map says that it is for {players}",
                tile.at,
                seat.index() + 1
            )));
        }
    }
    Ok(())
}
