//! The SQLite file. Each function works inside its caller's transaction.

pub(crate) mod accounts;
pub(crate) mod games;
pub(crate) mod history;
pub(crate) mod maps;
pub(crate) mod secrets;

use std::fs::{DirBuilder, File};
use std::path::Path;
use std::time::Duration;

use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::error::{Error, Result};

pub(crate) const FILE: &str = "tempi.sqlite";
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"TMPI");

/// The schema's version is the number of these that have run. A released one never changes.
const MIGRATIONS: &[M] = &[M::up(include_str!("schema-1.sql"))];

/// Opens the database in a folder. Makes both if need be, and brings the schema up to date.
pub(crate) fn open(folder: &Path) -> Result<Connection> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|error| Error::file(folder, error))?;

    // Two commands that start together must not both create the tables.
    let lock = folder.join("setup.lock");
    let _turn = File::create(&lock)
        .and_then(|file| file.lock().map(|()| file))
        .map_err(|error| Error::file(&lock, error))?;
    set_up(folder).map_err(|error| match error {
        Error::Storage(problem) => Error::file(&folder.join(FILE), problem),
        other => other,
    })
}

fn set_up(folder: &Path) -> Result<Connection> {
    let mut db = connect(folder)?;
    check_ours(&db)?;
    db.pragma_update(None, "journal_mode", "wal")?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db).map_err(Error::storage)?;
    maps::add_bundled(&db)?;
    Ok(db)
}

/// Only reads, so that a file which is refused stays as it was.
fn check_ours(db: &Connection) -> Result<()> {
    let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    let (version, known) = (number("user_version")?, MIGRATIONS.len() as i64);
    if number("application_id")? != i64::from(APPLICATION_ID) && number("schema_version")? != 0 {
        Err(Error::storage("this is not a Tempi database"))
    } else if version > known {
        Err(Error::Storage(format!(
            "a newer Tempi wrote this database: its schema is version {version}, and this Tempi knows up to {known}"
        )))
    } else {
        Ok(())
    }
}

/// One more connection to a database that [`open`] has set up.
pub(crate) fn connect(folder: &Path) -> Result<Connection> {
    let mut db = Connection::open(folder.join(FILE))?;
    // SQLite's own handler backs off to 100 ms, and would seldom hit a gap between a busy server's commits.
    db.busy_handler(Some(|tries| {
        std::thread::sleep(Duration::from_millis(1));
        tries < 20_000
    }))?;
    db.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
         PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16000000",
    )?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

/// Does all of `work`, durably, or none of it.
pub(crate) fn write<T>(db: &Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let done = work(&transaction)?;
    transaction.commit()?;
    Ok(done)
}

/// Lets `work` see the database as it was at one moment.
pub(crate) fn read<T>(db: &Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    work(&*db.unchecked_transaction()?)
}

pub(crate) fn run(db: &Connection, sql: &str, params: impl Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}

type Decode<T> = fn(&Row) -> rusqlite::Result<T>;

fn one<T>(db: &Connection, sql: &str, params: impl Params, decode: Decode<T>) -> Result<Option<T>> {
    Ok(db.prepare_cached(sql)?.query_row(params, decode).optional()?)
}

fn all<T>(db: &Connection, sql: &str, params: impl Params, decode: Decode<T>) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, decode)?.collect::<Result<_, _>>()?)
}

fn count(db: &Connection, sql: &str, params: impl Params) -> Result<u32> {
    Ok(db.prepare_cached(sql)?.query_row(params, first)?)
}

fn first<T: rusqlite::types::FromSql>(row: &Row) -> rusqlite::Result<T> {
    row.get(0)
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

/// Writes a copy of the database as it is now. The file appears whole or not at all.
pub(crate) fn back_up(db: &Connection, to: &Path) -> Result<()> {
    if to.exists() {
        return Err(Error::file(to, "it exists already"));
    }
    let copy = || -> Result<(), Box<dyn std::error::Error>> {
        let to = std::path::absolute(to)?;
        let folder =
            to.parent().filter(|folder| folder.is_dir()).ok_or("its folder does not exist")?;
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        db.execute("VACUUM INTO ?", [draft.path().to_str().ok_or("the path is not UTF-8")?])?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(&to)?;
        #[cfg(unix)]
        File::open(folder)?.sync_all()?;
        Ok(())
    };
    copy().map_err(|error| Error::file(to, error))
}
