//! Games that go on from a point of another.

use rusqlite::Connection;

use super::{games, one, run};
use crate::error::Result;
use crate::model::{GameId, Match, Origin};

/// Stores a game that [`Match::continued`] has made, and gives its id.
pub(crate) fn create(db: &Connection, mut game: Match, origin: Origin) -> Result<GameId> {
    games::check_room(db, game.listing.creator)?;
    games::insert(db, &mut game)?;
    let values = (game.listing.id, origin.game, origin.events);
    run(db, "UPDATE games SET origin = ?2, inherited = ?3 WHERE id = ?1", values)?;
    let sql = "INSERT INTO events SELECT ?1, number, event, 0 FROM events WHERE game = ?2 AND number < ?3";
    run(db, sql, values)?;
    Ok(game.listing.id)
}

pub(super) fn origin(db: &Connection, id: GameId) -> Result<Option<Origin>> {
    let sql = "SELECT origin, inherited FROM games WHERE id = ? AND origin IS NOT NULL";
    one(db, sql, [id], |row| Ok(Origin { game: row.get(0)?, events: row.get(1)? }))
}
