//! The database as a running server holds it: one connection that writes, and several that read.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::lock;
use crate::Options;
use crate::error::{Error, Result};
use crate::store::{self, Database, Folder, Lock, OpenedBy};

pub(super) const READERS: usize = 8;
/// Between tries to open a database for writing that could only be read.
const REOPEN_STEP: Duration = Duration::from_secs(1);

/// The connections that read.
#[derive(Default)]
pub(super) struct Readers(RwLock<Vec<Mutex<Connection>>>);

impl Readers {
    /// Closes the connections and opens others. Reads wait meanwhile.
    fn replace(&self, open: impl FnOnce() -> Result<Vec<Connection>>) -> Result<()> {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.clear();
        all.extend(open()?.into_iter().map(Mutex::new));
        Ok(())
    }

    pub fn close(&self) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let idle = all.iter().find_map(|db| db.try_lock().ok());
        let db = idle.or_else(|| all.first().map(lock));
        store::read(&*db.ok_or_else(|| Error::storage("it is closed"))?, work)
    }
}

pub(crate) struct Storage {
    pub(super) database: Database,
    pub(super) readers: Arc<Readers>,
    folder: Folder,
    only_server: Lock,
    address: SocketAddr,
    public_url: Option<String>,
    opened: Instant,
}

impl Storage {
    /// Makes the caller the one server of its data folder, and opens the database there.
    pub fn open(options: &Options) -> Result<Self> {
        let folder = Folder::create(&options.data)?;
        let only_server = folder.lock_for_server(options.listen)?;
        let (database, readers) = (Database::open(&folder, OpenedBy::Server)?, Readers::default());
        readers.replace(|| database.readers(READERS))?;
        let (readers, address) = (readers.into(), options.listen);
        let (public_url, opened) = (options.public_url.clone(), Instant::now());
        Ok(Self { database, readers, folder, only_server, address, public_url, opened })
    }

    /// Tells other commands where the server listens.
    pub fn announce(&mut self, address: SocketAddr) {
        self.address = address;
        self.folder.announce(address, self.public_url.as_deref());
    }

    /// If the database could only be read, opens it for writing once the disk allows that.
    pub(super) fn recover(&mut self) -> Result<()> {
        if !self.database.is_read_only() || self.opened.elapsed() < REOPEN_STEP {
            return Ok(());
        }
        self.opened = Instant::now();
        // Opening a folder whose database has gone would make a new one.
        if !self.folder.database().exists() || self.folder.write_problem().is_some() {
            return Ok(());
        }
        if !self.only_server.is_held() {
            self.only_server = self.folder.lock_for_server(self.address)?;
        }
        // SQLite shares one index of the log within a process, and it stays read-only for as long
        // as a connection that could only read has it. So those are all closed first.
        self.readers.replace(|| {
            self.database.reopen()?;
            self.database.readers(READERS)
        })?;
        self.folder.announce(self.address, self.public_url.as_deref());
        Ok(())
    }
}
