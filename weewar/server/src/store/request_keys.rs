//! The keys by which a request for a new game is known when it is sent again. They never expire.

use rusqlite::Connection;

use super::{note, set_note};
use crate::error::Result;
use crate::model::{AccountId, GameId};

fn note_name(by: AccountId, key: &str) -> String {
    format!("game key {by} {key}")
}

pub(crate) fn game(db: &Connection, by: AccountId, key: &str) -> Result<Option<GameId>> {
    Ok(note(db, &note_name(by, key))?.and_then(|id| id.try_into().ok()))
}

pub(crate) fn add(db: &Connection, by: AccountId, key: &str, game: GameId) -> Result<()> {
    set_note(db, &note_name(by, key), game.into())
}
