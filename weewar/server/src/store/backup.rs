//! Copies of the database, and putting one back.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::check::{self, Contents};
use super::database::{check_size, keeps_a_log, open_to_read, open_without_log};
use super::failure;
use super::folder::{Folder, Scratch, log_of, with_suffix};
use crate::Options;
use crate::error::{Error, Result};

/// What came of [`Data::restore`](crate::Data::restore).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// What the folder holds now.
    pub contents: Contents,
    /// Where the database that it had before is kept, if it had one.
    pub previous: Option<PathBuf>,
}

/// Writes a copy of a database, which appears whole or not at all, and which only its owner can read.
pub(super) fn write_copy(db: &Connection, to: &Path) -> Result<()> {
    let to = std::path::absolute(to).map_err(Error::storage)?;
    let folder = to.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| Error::storage("its folder does not exist"))?;
    // SQLite writes only to a file that it opens itself.
    let scratch = Scratch::create(folder).map_err(Error::storage)?;
    let name = scratch.path.as_os_str().as_encoded_bytes();
    db.execute("VACUUM INTO CAST(? AS TEXT)", [name]).map_err(failure)?;
    // With its name gone, a kill from here on leaves no scratch file behind.
    let _ = fs::remove_file(&scratch.path);
    tempi_files::write_private(&to, &scratch.file).map_err(Error::storage)
}

pub(crate) fn back_up(db: &Connection, to: &Path) -> Result<()> {
    if to.exists() {
        return Err(Error::file(to, "it exists already"));
    }
    write_copy(db, to).map_err(|error| error.in_file(to))
}

/// Makes a backup the database of a folder, once the whole of it has been checked.
pub(crate) fn restore(backup: &Path, folder: &Path) -> Result<Restored> {
    let open = || {
        check_size(backup)?;
        if keeps_a_log(backup)? { open_to_read(backup) } else { open_without_log(backup) }
    };
    let contents = open().and_then(check::everything).map_err(|error| error.in_file(backup))?;

    let folder = Folder::create(folder)?;
    let _only_server = folder.lock_for_server(Options::DEFAULT_ADDRESS)?;
    let _turn = folder.lock_for_setup()?;
    if folder.is_in_use()? {
        return Err(Error::file(folder.path(), "another command is using this folder"));
    }
    let path = folder.database();
    let replace = || {
        let previous = keep_copy(&path).map_err(Error::storage)?;
        write_copy(&open()?, &path)?;
        // If this is never reached, the next command refuses the backup beside the old log.
        for stale in [log_of(&path), with_suffix(&path, "-shm")] {
            if stale.exists() {
                fs::remove_file(stale).map_err(Error::storage)?;
            }
        }
        Ok(Restored { contents, previous })
    };
    replace().map_err(|error: Error| error.in_file(&path))
}

/// Gives a database and its log second names, under which they outlast the first.
fn keep_copy(database: &Path) -> io::Result<Option<PathBuf>> {
    let mut names = (1..).map(|n| database.with_file_name(format!("before-restore-{n}.sqlite")));
    let kept = names.find(|name| !name.exists() && !log_of(name).exists()).expect("it has no end");
    for (from, to) in [(database, &*kept), (&log_of(database), &log_of(&kept))] {
        if from.exists() && fs::hard_link(from, to).is_err() {
            fs::copy(from, to)?;
        }
    }
    Ok(database.exists().then_some(kept))
}
