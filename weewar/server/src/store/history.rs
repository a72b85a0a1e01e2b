//! The events of games, and their drafts.

use std::sync::Arc;

use rusqlite::Connection;
use tempi_rules::{Event, Map, Replay};

use super::{all, chat, continuation, count, games, json, maps, parsed, run, seat};
use crate::error::{Error, Result};
use crate::model::{Effects, Entry, GameId, MapId, Match};

fn entries(db: &Connection, game: GameId, from: u32) -> Result<Vec<Entry>> {
    let sql =
        "SELECT number, event, open FROM events WHERE game = ? AND number >= ? ORDER BY number";
    all(db, sql, [game, from], |row| {
        let event = parsed(row, 1, |event| serde_json::from_str(event).ok())?;
        Ok(Entry { index: row.get(0)?, event, open: row.get(2)? })
    })
}

/// The events that are final, from the one of this index on.
pub(crate) fn events(db: &Connection, game: GameId, from: u32) -> Result<Vec<Event>> {
    let mut entries = entries(db, game, from)?;
    entries.pop_if(|last| last.open);
    Ok(entries.into_iter().map(|entry| entry.event).collect())
}

/// Stores what an order added. `game` is as the order left it.
pub(super) fn append(
    db: &Connection,
    before: &Match,
    game: &Match,
    effects: &Effects,
) -> Result<()> {
    let id = game.listing.id;
    for Entry { index, event, open } in &effects.entries {
        let sql = "INSERT INTO events VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET event = excluded.event, open = excluded.open WHERE open";
        if run(db, sql, (id, index, json(event), open))? == 0 {
            return Err(Error::Storage(format!("game {id} already has an event {index}")));
        }
    }
    for (seat, (old, new)) in (0_u8..).zip(before.drafts.iter().zip(&game.drafts)) {
        if old.edits != new.edits {
            run(db, "REPLACE INTO drafts VALUES (?, ?, ?)", (id, seat, json(new)))?;
        }
    }
    effects.line.iter().try_for_each(|line| chat::add(db, line))
}

fn broken(game: GameId, index: u32, problem: impl std::fmt::Display) -> Error {
    Error::Internal(format!("event {index} of game {game} breaks the rules: {problem}"))
}

/// A game as it stands, by playing its history through the rules.
pub(crate) fn load(
    db: &Connection,
    id: GameId,
    map: impl FnOnce(MapId) -> Result<Arc<Map>>,
) -> Result<Match> {
    let listing = games::listing(db, id)?;
    let map = map(listing.map)?;
    let mut game = Match::new(listing, games::settings(db, id)?, map)?;
    game.origin = continuation::origin(db, id)?;
    let mut entries = entries(db, id, 0)?.into_iter().peekable();
    while let Some(Entry { index, event, open }) = entries.next() {
        game.follow(event, open && entries.peek().is_none())
            .map_err(|refusal| broken(id, index, refusal))?;
        // What was done in another game is on the record of that game's players.
        if game.origin.is_some_and(|origin| origin.events == index + 1) {
            game.seat_stats = Default::default();
        }
    }
    game.chat = count(db, "SELECT count(*) FROM chat WHERE game = ?", [id])?;
    game.removed_chat = chat::removed(db, id)?;
    let drafts = all(db, "SELECT seat, draft FROM drafts WHERE game = ?", [id], |row| {
        Ok((seat(row, 0)?, parsed(row, 1, |draft| serde_json::from_str(draft).ok())?))
    });
    drafts?.into_iter().for_each(|(seat, draft)| game.drafts[seat.index()] = draft);
    Ok(game)
}

/// The history so far. An open move is in it only if `with_open_move`.
pub(crate) fn replay(db: &Connection, id: GameId, with_open_move: bool) -> Result<Replay> {
    let listing = games::listing(db, id)?;
    let names = listing.seats.iter().map(|place| place.name().to_owned()).collect();
    let mut replay =
        Replay::new(maps::load(db, listing.map)?.into(), games::settings(db, id)?, names)?;
    let mut entries = entries(db, id, 0)?;
    entries.pop_if(|last| last.open && !with_open_move);
    for Entry { index, event, .. } in entries {
        replay.push(event).map_err(|refusal| broken(id, index, refusal))?;
    }
    Ok(replay)
}
