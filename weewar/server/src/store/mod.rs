//! The SQLite file. Each function works inside its caller's transaction.

pub(crate) mod accounts;
pub(crate) mod backup;
pub(crate) mod balance;
pub(crate) mod chat;
pub(crate) mod check;
pub(crate) mod continuation;
mod database;
mod folder;
pub(crate) mod games;
pub(crate) mod history;
pub(crate) mod maps;
pub(crate) mod moderation;
pub(crate) mod request_keys;
mod schema;
pub(crate) mod secrets;

use std::fmt::Display;

use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row};

pub(crate) use database::{Database, OpenedBy};
pub(crate) use folder::{Folder, Lock};

use crate::error::{Error, Result};

const DISK_FULL: &str = "the disk is full";
const READ_ONLY: &str = "it is read-only";

/// What SQLite reports, in words that say the cause.
fn failure(error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => Error::storage(DISK_FULL),
        Some(ErrorCode::ReadOnly) => Error::storage(READ_ONLY),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(error),
        Some(ErrorCode::SystemIoFailure) => {
            Error::storage("the disk refused a read or a write, and may be full")
        }
        _ => Error::storage(error),
    }
}

fn damaged(sign: impl Display) -> Error {
    Error::Storage(format!(
        "the database is damaged ({sign}); `tempi weewar restore` puts a backup in its place"
    ))
}

/// A transaction, or a part of one that is under way. It is undone unless it is committed.
pub(crate) struct Transaction<'a> {
    db: &'a Connection,
    commit: &'static str,
    undo: &'static [&'static str],
}

impl<'a> Transaction<'a> {
    fn begin(db: &'a Connection, begin: &'static str) -> Result<Self> {
        let (begin, commit, undo): (_, _, &[_]) = match db.is_autocommit() {
            true => (begin, "COMMIT", &["ROLLBACK"]),
            false => ("SAVEPOINT part", "RELEASE part", &["ROLLBACK TO part", "RELEASE part"]),
        };
        run(db, begin, [])?;
        Ok(Self { db, commit, undo })
    }

    pub fn commit(self) -> Result<()> {
        run(self.db, self.commit, [])?;
        std::mem::forget(self);
        Ok(())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        // On a full disk SQLite may have undone it already.
        let _ = self.undo.iter().try_for_each(|sql| run(self.db, sql, []).map(drop));
    }
}

/// Does all of `work`, durably, or none of it.
fn write<T>(db: &Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let transaction = Transaction::begin(db, "BEGIN IMMEDIATE")?;
    let done = work(db)?;
    transaction.commit()?;
    Ok(done)
}

/// Lets `work` see the database as it was at one moment.
pub(crate) fn read<T>(db: &Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let _moment = Transaction::begin(db, "BEGIN")?;
    work(db)
}

pub(crate) fn run(db: &Connection, sql: &str, params: impl Params) -> Result<usize> {
    db.prepare_cached(sql).and_then(|mut it| it.execute(params)).map_err(failure)
}

type Decode<T> = fn(&Row) -> rusqlite::Result<T>;

fn one<T>(db: &Connection, sql: &str, params: impl Params, decode: Decode<T>) -> Result<Option<T>> {
    db.prepare_cached(sql)
        .and_then(|mut it| it.query_row(params, decode))
        .optional()
        .map_err(failure)
}

fn all<T>(db: &Connection, sql: &str, params: impl Params, decode: Decode<T>) -> Result<Vec<T>> {
    db.prepare_cached(sql)
        .and_then(|mut it| it.query_map(params, decode)?.collect())
        .map_err(failure)
}

fn count(db: &Connection, sql: &str, params: impl Params) -> Result<u32> {
    Ok(one(db, sql, params, first)?.unwrap_or(0))
}

fn first<T: rusqlite::types::FromSql>(row: &Row) -> rusqlite::Result<T> {
    row.get(0)
}

/// A column that may be null.
fn nullable<T>(
    row: &Row,
    column: usize,
    decode: impl FnOnce() -> rusqlite::Result<T>,
) -> rusqlite::Result<Option<T>> {
    (row.get_ref(column)? != rusqlite::types::ValueRef::Null).then(decode).transpose()
}

/// A column of text that stands for a value.
fn parsed<T>(
    row: &Row,
    column: usize,
    parse: impl FnOnce(&str) -> Option<T>,
) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str().ok();
    text.and_then(parse).ok_or_else(|| {
        rusqlite::Error::FromSqlConversionFailure(
            column,
            Type::Text,
            format!("cannot read {text:?}").into(),
        )
    })
}

fn seat(row: &Row, column: usize) -> rusqlite::Result<tempi_rules::Seat> {
    let index: u8 = row.get(column)?;
    let seat = tempi_rules::Seat::ALL.get(usize::from(index));
    seat.copied().ok_or(rusqlite::Error::IntegralValueOutOfRange(column, index.into()))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is strings and numbers")
}

/// A number that the server keeps for itself.
pub(crate) fn note(db: &Connection, name: &str) -> Result<Option<i64>> {
    one(db, "SELECT value FROM notes WHERE name = ?", [name], first)
}

pub(crate) fn set_note(db: &Connection, name: &str, value: i64) -> Result<()> {
    run(db, "REPLACE INTO notes VALUES (?, ?)", (name, value)).map(drop)
}
