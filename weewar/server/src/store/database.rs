//! Opening the database: to write if the disk allows it, and otherwise to read what it holds.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::folder::{Folder, Lock, log_of, size};
use super::{DISK_FULL, READ_ONLY, Transaction, check, damaged, failure, maps, schema};
use crate::error::{Error, Result};

/// The least size of one of SQLite's pages. It takes a shorter file for a new database.
const SMALLEST_FILE: u64 = 512;

/// Who opens a database.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpenedBy {
    /// The holder of the folder's server lock. It has every page checked first.
    Server,
    Command,
}

#[derive(Debug)]
pub(crate) struct Database {
    db: Connection,
    folder: Folder,
    /// The files that it writes to, or why it can only be read.
    writes_to: Result<Files>,
    _in_use: Lock,
}

impl Database {
    /// Opens the database in a folder. Makes it if there is none, and brings its schema up to date.
    pub fn open(folder: &Folder, opened_by: OpenedBy) -> Result<Self> {
        let path = folder.database();
        let _turn = folder.lock_for_setup()?;
        let open = || {
            if !path.exists() {
                create(&path)?;
            }
            check_files(folder)?;
            let _in_use = folder.lock_for_use()?;
            let (db, writes_to) = match open_to_write(folder, opened_by) {
                Ok(db) => (db, Ok(Files::at(&path))),
                Err(error) => {
                    let cause = why_unwritable(folder, &error).ok_or(error)?;
                    let db = open_to_read(&path)?;
                    if opened_by == OpenedBy::Server {
                        check::pages_quickly(&db)?;
                    }
                    (up_to_date(db)?, Err(cause))
                }
            };
            Ok(Self { db, folder: folder.clone(), writes_to, _in_use })
        };
        open().map_err(|error: Error| error.in_file(&path))
    }

    /// Closes a server's database and opens it again, for writing if the disk now allows that.
    pub fn reopen(&mut self) -> Result<()> {
        self.db = Connection::open_in_memory().map_err(failure)?;
        *self = Self::open(&self.folder, OpenedBy::Server)?;
        Ok(())
    }

    /// Lets `work` see the database as it was at one moment.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        super::read(&self.db, work)
    }

    /// Does all of `work`, durably, or none of it.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.check_writable()?;
        super::write(&self.db, work)
    }

    /// The same for work that ends when its caller says so.
    pub fn begin(&self) -> Result<Transaction<'_>> {
        self.check_writable()?;
        Transaction::begin(&self.db, "BEGIN IMMEDIATE")
    }

    pub fn connection(&self) -> &Connection {
        &self.db
    }

    pub fn is_read_only(&self) -> bool {
        self.writes_to.is_err()
    }

    /// A file that has been deleted still takes writes, which are lost when it is closed.
    fn check_writable(&self) -> Result<()> {
        if *self.writes_to.as_ref().map_err(Error::clone)? == Files::at(&self.folder.database()) {
            return Ok(());
        }
        Err(Error::storage("its file has been deleted, moved or replaced"))
    }

    /// Connections for other threads. They are made at once, so they outlast the file's name.
    pub fn readers(&self, most: usize) -> Result<Vec<Connection>> {
        let path = self.folder.database();
        if self.is_read_only() {
            // One alone, because it may be a whole copy in memory.
            return Ok(vec![up_to_date(open_to_read(&path)?)?]);
        }
        (0..most).map(|_| connect(&path, "mode=rw", "")).collect()
    }
}

/// What tells a database and its log from other files of the same names.
#[derive(Debug, PartialEq, Eq)]
struct Files([Option<u64>; 2]);

impl Files {
    fn at(database: &Path) -> Self {
        #[cfg(unix)]
        let number = |file: std::fs::Metadata| std::os::unix::fs::MetadataExt::ino(&file);
        // Windows lets nobody delete or move a file that SQLite has open.
        #[cfg(not(unix))]
        let number = |_| 0;
        Self([database, &log_of(database)].map(|path| path.metadata().ok().map(number)))
    }
}

/// A new database appears with its tables, so an empty file always means a loss.
fn create(path: &Path) -> Result<()> {
    if size(&log_of(path)) > 0 {
        return Err(damaged("it is missing, though its log (the -wal file) is still there"));
    }
    let mut db = Connection::open_in_memory().map_err(failure)?;
    schema::migrate(&mut db)?;
    super::backup::write_copy(&db, path)
}

/// Refuses what SQLite would open without a word. Call it under the folder's setup lock.
pub(super) fn check_files(folder: &Folder) -> Result<()> {
    let path = folder.database();
    check_size(&path)?;
    // Closing a file drops every lock that this process holds on it, SQLite's too.
    if size(&log_of(&path)) > 0 && !folder.is_in_use()? && !keeps_a_log(&path)? {
        return Err(Error::storage(
            "this is a backup, but the -wal file beside it is left from the database that it \
             replaced and would override it; put the backup in place with `tempi weewar restore`",
        ));
    }
    Ok(())
}

pub(super) fn check_size(path: &Path) -> Result<()> {
    match path.metadata().map_err(Error::storage)?.len() {
        bytes @ ..SMALLEST_FILE => Err(damaged(format!("the file has {bytes} bytes"))),
        _ => Ok(()),
    }
}

/// A database keeps a log from the first time that it is opened to write. A backup has none.
pub(super) fn keeps_a_log(path: &Path) -> Result<bool> {
    const WRITE_VERSION: usize = 18;
    let mut header = [0; WRITE_VERSION + 1];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).map_err(Error::storage)?;
    Ok(header[WRITE_VERSION] != 1)
}

const OLD_SERVER: &str = "a server of an older Tempi is using it; stop that first";

fn open_to_write(folder: &Folder, opened_by: OpenedBy) -> Result<Connection> {
    let mut db = connect(&folder.database(), "mode=rw", "")?;
    let is_old = schema::is_old(&db)?;
    if db.is_readonly(rusqlite::MAIN_DB).map_err(failure)? {
        return Err(Error::storage(READ_ONLY));
    }
    if is_old && opened_by == OpenedBy::Command && folder.has_server()? {
        return Err(Error::storage(OLD_SERVER));
    }
    if is_old || opened_by == OpenedBy::Server {
        check::pages_quickly(&db)?;
    }
    db.pragma_update(None, "journal_mode", "wal").map_err(failure)?;
    schema::migrate(&mut db)?;
    maps::add_bundled(&db)?;
    Ok(db)
}

/// The cause of an error, if it lies with the disk and not with what the database holds.
fn why_unwritable(folder: &Folder, error: &Error) -> Option<Error> {
    if matches!(error, Error::Storage(text) if [DISK_FULL, READ_ONLY, OLD_SERVER].contains(&&**text))
    {
        return Some(error.clone());
    }
    folder.write_problem().map(|problem| match problem.kind() {
        io::ErrorKind::StorageFull => Error::storage(DISK_FULL),
        kind => Error::Storage(format!("its folder cannot be written: {kind}")),
    })
}

/// Opens a database without changing it, even on a disk that takes no writes.
pub(super) fn open_to_read(path: &Path) -> Result<Connection> {
    // Readers share an index of the log through a file. Where that cannot be made, nobody can be
    // writing, and so it is safe to read without locks and keep the index in memory.
    connect(path, "mode=ro", "").or_else(|_| match size(&log_of(path)) {
        0 => open_without_log(path),
        _ => {
            let no_locks = if cfg!(windows) { "win32-none" } else { "unix-none" };
            connect(path, &format!("mode=ro&vfs={no_locks}"), "PRAGMA locking_mode = EXCLUSIVE")
        }
    })
}

/// Reads the one file, whatever lies beside it.
pub(super) fn open_without_log(path: &Path) -> Result<Connection> {
    connect(path, "mode=ro&immutable=1", "")
}

/// The database, or if its schema is old, a migrated copy of it in memory.
pub(super) fn up_to_date(db: Connection) -> Result<Connection> {
    if !schema::is_old(&db)? {
        return Ok(db);
    }
    let mut copy = Connection::open_in_memory().map_err(failure)?;
    Backup::new(&db, &mut copy)
        .and_then(|all| all.run_to_completion(i32::MAX, Duration::from_millis(1), None))
        .map_err(failure)?;
    schema::migrate(&mut copy)?;
    Ok(copy)
}

/// `options` are those of an SQLite URI, and `first` is run before anything is read.
fn connect(path: &Path, options: &str, first: &str) -> Result<Connection> {
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_CREATE);
    let connect = || {
        let mut db = Connection::open_with_flags(format!("file:{name}?{options}"), flags)?;
        // SQLite's own handler backs off to 100 ms, and would seldom hit a gap between a busy server's commits.
        db.busy_handler(Some(|tries| {
            std::thread::sleep(Duration::from_millis(1));
            tries < 20_000
        }))?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, options != "mode=rw")?;
        db.set_prepared_statement_cache_capacity(64);
        db.execute_batch(first)?;
        db.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
             PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16000000;
             SELECT 1 FROM sqlite_schema WHERE false",
        )?;
        Ok(db)
    };
    connect().map_err(failure)
}
