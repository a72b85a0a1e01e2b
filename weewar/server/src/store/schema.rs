//! The versions of the schema, and the steps from each to the next.

use rusqlite::{Connection, Transaction};
use rusqlite_migration::{HookError, M, Migrations};

use super::{accounts, failure, maps};
use crate::error::{Error, Result};

/// The number of steps in [`migrate`]. A step that has been released never changes.
const VERSION: i64 = 3;
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"TMPI");

/// Brings a database up to date, wholly or not at all.
pub(super) fn migrate(db: &mut Connection) -> Result<()> {
    let fill_2 = |db: &Transaction| {
        accounts::fill_nicknames(db)
            .and_then(|()| maps::count_starting_forces(db))
            .map_err(|error| HookError::Hook(error.to_string()))
    };
    let steps = vec![
        M::up(include_str!("schema-1.sql")),
        M::up_with_hook(include_str!("schema-2.sql"), fill_2),
        M::up(include_str!("schema-3.sql")),
    ];
    Migrations::new(steps).to_latest(db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => failure(err),
        other => Error::storage(other),
    })
}

/// Whether the database needs [`migrate`]. It only reads, so a file that is refused stays as it was.
pub(super) fn is_old(db: &Connection) -> Result<bool> {
    let number =
        |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0)).map_err(failure);
    let version = number("user_version")?;
    if number("schema_version")? == 0 {
        Err(super::damaged("it holds no tables"))
    } else if number("application_id")? != i64::from(APPLICATION_ID) {
        Err(Error::storage("this is not a Tempi database"))
    } else if version > VERSION {
        Err(Error::Storage(format!(
            "a newer Tempi wrote this database: its schema is version {version}, and this Tempi knows up to {VERSION}"
        )))
    } else {
        Ok(version < VERSION)
    }
}
