//! Finding and uploading maps.

use std::sync::Arc;

use tempi_rules::Map;

use super::Host;
use crate::error::{Error, Result};
use crate::model::{AccountId, MapId, MapPage, MapQuery, MapSummary};
use crate::store::accounts;
use crate::store::maps::{self, EncodedMap};

/// Buildings and start units together. A bot's turn grows with their square, and a stranger's map
/// must not tie the house bots up.
const MAX_UPLOADED_PIECES: usize = 2500;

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
        let pack = move |db: &_| {
            let mut map = Map::parse(&file).map_err(Error::invalid)?;
            check_colours(&map)?;
            map.check_playable()?;
            let pieces = map.board().buildings().len()
                + map.tiles().iter().filter_map(|tile| tile.unit).count();
            if pieces > MAX_UPLOADED_PIECES {
                return Err(Error::invalid(format!(
                    "the map has {pieces} buildings and units, and the limit is {MAX_UPLOADED_PIECES}"
                )));
            }
            if map.maker().is_empty() {
                // A stored name is HTML.
                let name = accounts::by_id(db, by)?.name.replace('&', "&amp;");
                map = maps::edited(&map, |info| info.creator = name);
            }
            Ok(EncodedMap::new(&map))
        };
        let packed = self.read(pack).await?;
        self.write(move |batch| match replaces {
            Some(old) => maps::replace(batch.db, old, &packed, by),
            None => maps::upload(batch.db, &packed, by),
        })
        .await
    }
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
