//! What the host does to accounts, games and chat, from a page or from another process.
//!
//! A server keeps games in memory, so each change to one is also entered in `pending_changes`. The
//! server reads that table before it judges any order.

use rusqlite::Connection;
use tempi_rules::{Departure, SeededDice};

use super::{accounts, all, first, games, history, maps, run, secrets};
use crate::error::{Error, Result};
use crate::model::{
    Account, AccountId, Effects, GameId, Match, Millis, Order, State, check_name, name_key,
    nickname_key,
};

/// The games that have changed since this was last asked. None stands for a log-in that has ended.
pub(crate) fn take_pending_changes(db: &Connection) -> Result<Vec<Option<GameId>>> {
    let changes = all(db, "SELECT DISTINCT game FROM pending_changes", [], first)?;
    if !changes.is_empty() {
        run(db, "DELETE FROM pending_changes", [])?;
    }
    Ok(changes)
}

pub(super) fn announce(db: &Connection, game: Option<GameId>) -> Result<()> {
    run(db, "INSERT INTO pending_changes VALUES (?)", [game]).map(drop)
}

fn announce_games_of(db: &Connection, account: AccountId) -> Result<()> {
    run(db, "INSERT INTO pending_changes SELECT game FROM seats WHERE account = ?", [account])
        .map(drop)
}

fn change_game(
    db: &Connection,
    id: GameId,
    change: &dyn Fn(&mut Match) -> Result<Effects>,
) -> Result<()> {
    let before = history::load(db, id, |map| Ok(maps::load(db, map)?.into()))?;
    let mut after = before.clone();
    let effects = change(&mut after)?;
    games::save(db, &before, &mut after, &effects)?;
    announce(db, Some(id))
}

/// Ends a game with no result. What has been played can still be watched.
pub(crate) fn cancel_game(db: &Connection, id: GameId, now: Millis) -> Result<()> {
    change_game(db, id, &|game| Ok(game.stop(now).map(|()| Effects::default())?))
}

pub(crate) fn remove_chat_line(db: &Connection, game: GameId, line: u32) -> Result<()> {
    let sql = "UPDATE chat SET text = '' WHERE game = ? AND number = ? AND text != ''";
    match run(db, sql, [game, line])? {
        0 => Err(Error::NotFound("chat line")),
        _ => announce(db, Some(game)),
    }
}

pub(crate) fn set_admin(db: &Connection, name: &str, admin: bool) -> Result<Account> {
    let id = accounts::player(db, name)?.id;
    run(db, "UPDATE accounts SET admin = ? WHERE id = ?", (admin, id))?;
    accounts::by_id(db, id)
}

/// A suspended account cannot log in, nor can its bots, and it is left off the ladder.
pub(crate) fn set_suspended(db: &Connection, name: &str, suspended: bool) -> Result<Account> {
    let id = accounts::player(db, name)?.id;
    run(db, "UPDATE accounts SET suspended = ?1 WHERE id = ?2 OR owner = ?2", (suspended, id))?;
    if suspended {
        secrets::close_sessions(db, id)?;
    }
    accounts::by_id(db, id)
}

pub(crate) fn rename(db: &Connection, name: &str, new: &str) -> Result<Account> {
    let (id, new) = (accounts::player(db, name)?.id, check_name(new)?);
    accounts::check_free(db, &new, Some(id))?;
    let sql = "UPDATE accounts SET name = ?, name_key = ?, nickname = ? WHERE id = ?";
    run(db, sql, (&new, name_key(&new), nickname_key(&new), id))?;
    announce_games_of(db, id)?;
    accounts::by_id(db, id)
}

/// Deletes an account with its bots, its chat and its maps. It leaves the games that it is in, and
/// its seats in all games stay, under a name that says nothing of it.
pub(crate) fn delete_account(db: &Connection, account: &Account, now: Millis) -> Result<()> {
    let id = account.id;
    accounts::bots_of(db, id)?.iter().try_for_each(|bot| delete_account(db, bot, now))?;
    let playing = "SELECT game FROM seats WHERE account = ? AND ended IS NULL AND result IS NULL";
    for game in all(db, playing, [id], first)? {
        change_game(db, game, &|game| {
            let order = match game.listing.state {
                State::Lobby => Order::Decline,
                _ => Order::Leave(Departure::Abandoned),
            };
            // Leaving rolls no dice.
            game.carry_out(&account.clone().into(), order, &mut SeededDice::new(0), now)
        })?;
    }
    for map in accounts::record(db, id)?.maps {
        maps::withdraw(db, map)?;
    }
    let silence = "UPDATE chat SET text = '' WHERE (game, seat) IN (SELECT game, seat FROM seats WHERE account = ?)";
    run(db, silence, [id])?;
    // No name can hold a colon, so nobody can find or take these keys.
    let erase = "UPDATE accounts SET deleted = 1, admin = 0, token = NULL, password = NULL,
                 name = 'Deleted account ' || id, name_key = ':' || id, nickname = ':' || id WHERE id = ?";
    run(db, erase, [id])?;
    secrets::close_sessions(db, id)?;
    announce_games_of(db, id)
}
