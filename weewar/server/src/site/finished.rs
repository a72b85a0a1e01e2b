//! The steps of finished games. They never change, so each game's are worked out once and kept.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tempi_rules::Replay;
use tokio::sync::Semaphore;

use super::board::{CreditsShown, History};
use super::problem::{Problem, Reply};
use super::{Site, assets, blocking};
use crate::error::Error;
use crate::model::{self, GameId, Match};

const KEPT_BYTES: usize = 32_000_000;

pub(super) struct Finished {
    /// JSON in gzip, the latest used first.
    histories: Mutex<VecDeque<(GameId, Bytes)>>,
    /// One game at a time is worked on, so that a crowd of viewers takes one core at most.
    working: Arc<Semaphore>,
}

impl Default for Finished {
    fn default() -> Self {
        Self { histories: Mutex::default(), working: Semaphore::new(1).into() }
    }
}

impl Finished {
    fn find(&self, id: GameId) -> Option<Bytes> {
        let mut all = self.histories.lock().unwrap_or_else(PoisonError::into_inner);
        let index = all.iter().position(|it| it.0 == id)?;
        let found = all.remove(index)?;
        all.push_front(found.clone());
        Some(found.1)
    }

    fn keep(&self, id: GameId, history: Bytes) {
        let mut all = self.histories.lock().unwrap_or_else(PoisonError::into_inner);
        all.push_front((id, history));
        let mut bytes = 0;
        all.retain(|(_, history)| {
            bytes += history.len();
            bytes <= KEPT_BYTES
        });
    }
}

/// A replay holds everyone's credits, so there is none while the game runs.
pub(super) async fn finished_game(site: &Site, id: GameId) -> Reply<Arc<Match>> {
    let game = Some(site.game(id).await?).filter(|it| it.listing.state == model::State::Finished);
    game.ok_or_else(|| {
        Problem::new(StatusCode::CONFLICT, "a game can be saved or reviewed once it is over")
    })
}

/// A finished game in some written form.
pub(super) async fn write(site: &Site, id: GameId, write: fn(&Replay) -> String) -> Reply<String> {
    finished_game(site, id).await?;
    let _turn = site.finished.working.acquire().await;
    let replay = site.replay(id).await?;
    Ok(blocking(move || write(&replay)).await?)
}

async fn packed_history(site: &Site, game: &Match) -> Reply<Bytes> {
    let id = game.listing.id;
    if let Some(history) = site.finished.find(id) {
        return Ok(history);
    }
    let turn = site.finished.working.clone().acquire_owned().await;
    // Somebody who was ahead in the queue may have asked for the same game.
    if let Some(history) = site.finished.find(id) {
        return Ok(history);
    }
    let (start, events, finished) =
        (game.start()?, site.events(id, 0).await?, site.finished.clone());
    blocking(move || {
        let _turn = turn;
        let history = History::from_round(start, &events, 0, CreditsShown::Everyone)?;
        let json = serde_json::to_vec(&history).map_err(Error::internal)?;
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let packed =
            packer.write_all(&json).and_then(|()| packer.finish()).map_err(Error::internal)?;
        let packed = Bytes::from(packed);
        finished.keep(id, packed.clone());
        Ok(packed)
    })
    .await?
}

pub(super) async fn history(
    State(site): State<Site>,
    Path(id): Path<GameId>,
    asked: HeaderMap,
) -> Reply {
    let game = finished_game(&site, id).await?;
    let listing = &game.listing;
    // The times tell this game from one of the same number in another database.
    let tag =
        format!("W/\"{}-{}-{}\"", env!("CARGO_PKG_VERSION"), listing.created, listing.changed);
    let caching = [
        (header::ETAG, &*tag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    if assets::is_held(&asked, &tag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let (packed, json) =
        (packed_history(&site, &game).await?, [(header::CONTENT_TYPE, "application/json")]);
    let accepted = asked.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
    if accepted.is_some_and(|it| it.contains("gzip")) {
        return Ok((caching, json, [(header::CONTENT_ENCODING, "gzip")], packed).into_response());
    }
    let mut plain = Vec::new();
    let unpack = move || GzDecoder::new(&packed[..]).read_to_end(&mut plain).map(|_| plain);
    Ok((caching, json, blocking(unpack).await?.map_err(Error::internal)?).into_response())
}
