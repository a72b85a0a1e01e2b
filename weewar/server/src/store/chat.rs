//! The chat of games. A line that is removed keeps its number, and loses its text.

use rusqlite::{Connection, Params};

use super::{all, first, run, seat};
use crate::error::Result;
use crate::model::{AccountId, ChatLine, GameId, Millis};

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<ChatLine>> {
    let sql = format!(
        "SELECT game, number, name, seat, text, at FROM chat JOIN seats USING (game, seat)
         JOIN accounts ON id = account WHERE text != '' AND {condition}"
    );
    all(db, &sql, params, |row| {
        Ok(ChatLine {
            game: row.get(0)?,
            id: row.get(1)?,
            name: row.get(2)?,
            seat: seat(row, 3)?,
            text: row.get(4)?,
            at: row.get(5)?,
        })
    })
}

/// From the line of this number on.
pub(crate) fn lines(db: &Connection, game: GameId, from: u32) -> Result<Vec<ChatLine>> {
    select(db, "game = ? AND number >= ? ORDER BY number", [game, from])
}

/// The newest lines first, of one game or of all.
pub(crate) fn latest(
    db: &Connection,
    game: Option<GameId>,
    offset: u32,
    limit: u32,
) -> Result<Vec<ChatLine>> {
    select(
        db,
        "game = coalesce(?, game) ORDER BY at DESC, number DESC LIMIT ? OFFSET ?",
        (game, limit, offset),
    )
}

pub(super) fn removed(db: &Connection, game: GameId) -> Result<Vec<u32>> {
    all(db, "SELECT number FROM chat WHERE game = ? AND text = ''", [game], first)
}

pub(super) fn add(db: &Connection, line: &ChatLine) -> Result<()> {
    let values = (line.game, line.id, line.seat.index() as u8, &line.text, line.at);
    run(db, "INSERT INTO chat VALUES (?, ?, ?, ?, ?)", values).map(drop)
}

/// Notes that an account has seen so many lines of a game's chat.
pub(crate) fn mark_read(db: &Connection, game: GameId, by: AccountId, lines: u32) -> Result<()> {
    let sql = "INSERT INTO chat_read SELECT game, seat, ? FROM seats WHERE game = ? AND account = ?
               ON CONFLICT DO UPDATE SET lines = max(lines, excluded.lines)";
    run(db, sql, [lines, game, by]).map(drop)
}

/// The games in which others have written what an account has not seen, with the number of such
/// lines. Games that ended before `since` are left out.
pub(crate) fn unread(
    db: &Connection,
    account: AccountId,
    since: Millis,
) -> Result<Vec<(GameId, u32)>> {
    let sql = "SELECT mine.game, count(*) FROM (
                   SELECT game, seat FROM seats WHERE account = ?1 AND NOT removed AND ended IS NULL UNION ALL
                   SELECT game, seat FROM seats WHERE account = ?1 AND NOT removed AND ended >= ?2
               ) AS mine
               LEFT JOIN chat_read USING (game, seat)
               JOIN chat ON chat.game = mine.game AND number >= coalesce(lines, 0)
               WHERE chat.seat != mine.seat AND text != '' GROUP BY 1";
    all(db, sql, (account, since), |row| row.try_into())
}
