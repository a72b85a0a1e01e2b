//! Finding out whether a database is whole.

use rusqlite::Connection;
use serde::Serialize;

use super::database::{check_files, open_to_read, up_to_date};
use super::folder::Folder;
use super::{all, balance, chat, count, damaged, first, history, maps};
use crate::error::{Error, Result};
use crate::model::Layout;

/// What a sound database holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contents {
    /// How many accounts.
    pub accounts: u32,
    /// How many maps.
    pub maps: u32,
    /// How many games.
    pub games: u32,
}

/// Checks a folder's database without changing it.
pub(crate) fn folder(folder: &Folder) -> Result<Contents> {
    let path = folder.database();
    if !path.exists() {
        return Err(Error::file(&path, "there is no database"));
    }
    let check = || {
        let turn = folder.lock_for_setup()?;
        check_files(folder)?;
        let (_in_use, db) = (folder.lock_for_use()?, open_to_read(&path)?);
        drop(turn);
        everything(db)
    };
    check().map_err(|error| error.in_file(&path))
}

/// Reads every page, but does not hold the indexes against their tables.
pub(super) fn pages_quickly(db: &Connection) -> Result<()> {
    pages(db, "PRAGMA quick_check(1)")
}

fn pages(db: &Connection, pragma: &str) -> Result<()> {
    match all::<String>(db, pragma, [], first)?.concat() {
        verdict if verdict == "ok" => Ok(()),
        fault => Err(damaged(fault.lines().last().unwrap_or_default())),
    }
}

/// Checks every page, index and reference, reads every map, and plays every game through the rules.
pub(super) fn everything(db: Connection) -> Result<Contents> {
    pages(&db, "PRAGMA integrity_check(1)")?;
    super::read(&up_to_date(db)?, |db| {
        if let Some(table) = all::<String>(db, "PRAGMA foreign_key_check", [], first)?.first() {
            return Err(damaged(format!("the table {table} refers to a row that is gone")));
        }
        let ids = |table| all::<u32>(db, &format!("SELECT id FROM {table}"), [], first);
        let (maps, games) = (ids("map_files")?, ids("games")?);
        for &id in &maps {
            maps::load(db, id).map_err(|_| damaged(format!("map {id} cannot be read")))?;
        }
        for layout in all(db, "SELECT layout FROM balance_tests", [], first)? {
            balance::load(db, Layout(layout))
                .map_err(|_| damaged("a balance test cannot be read"))?;
        }
        for &id in &games {
            history::load(db, id, |map| Ok(maps::load(db, map)?.into()))
                .and_then(|_| chat::lines(db, id, 0))
                .map_err(|_| damaged(format!("game {id} cannot be played through")))?;
        }
        Ok(Contents {
            accounts: count(db, "SELECT count(*) FROM accounts", [])?,
            maps: maps.len() as u32,
            games: games.len() as u32,
        })
    })
}
