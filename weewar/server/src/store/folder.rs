//! A data folder: the names of its files, and the locks by which processes share it.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// A lock, for as long as it is kept. A folder that cannot be written may have no file to lock.
#[derive(Debug)]
pub(crate) struct Lock(Option<File>);

impl Lock {
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }
}

/// A file that only its owner can read, and that is removed when this is dropped.
pub(super) struct Scratch {
    pub path: PathBuf,
    pub file: File,
}

impl Scratch {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let path = folder.join(format!(".scratch-{}", super::secrets::random()));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.read(true).write(true).create_new(true).open(&path).map(|file| Self { path, file })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Folder(PathBuf);

/// The log that SQLite keeps beside a database, which holds its latest changes.
pub(super) fn log_of(database: &Path) -> PathBuf {
    with_suffix(database, "-wal")
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// 0 for a file that is missing.
pub(super) fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    /// Makes the folder if need be, for its owner's eyes alone.
    pub fn create(path: &Path) -> Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).map_err(|error| Error::file(path, error))?;
        Ok(Self::new(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("tempi.sqlite")
    }

    fn address_file(&self) -> PathBuf {
        self.0.join("server.address")
    }

    /// Tells other commands where this folder's server listens, and at which URL a proxy offers it.
    pub fn announce(&self, address: SocketAddr, public_url: Option<&str>) {
        // On a full disk games can still be read, so this is no reason not to serve.
        let text = public_url.map_or(address.to_string(), |url| format!("{address}\n{url}"));
        let _ = tempi_files::write(&self.address_file(), text);
    }

    fn announced(&self) -> Option<(SocketAddr, Option<String>)> {
        let text = fs::read_to_string(self.address_file()).ok()?;
        let mut lines = text.lines();
        Some((lines.next()?.parse().ok()?, lines.next().map(str::to_owned)))
    }

    /// Where a browser finds the server that runs on this folder, if one does.
    pub fn server_url(&self) -> Option<String> {
        let (mut address, public_url) = self.announced()?;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        self.has_server().ok()?.then(|| public_url.unwrap_or_else(|| format!("http://{address}")))
    }

    /// Makes the caller this folder's one server. If another has not said where it listens, the
    /// error names `usual`.
    pub fn lock_for_server(&self, usual: SocketAddr) -> Result<Lock> {
        self.try_lock("server.lock")?.ok_or_else(|| Error::AlreadyServed {
            address: self.announced().map_or(usual, |(address, _)| address),
        })
    }

    pub(super) fn has_server(&self) -> Result<bool> {
        Ok(self.try_lock("server.lock")?.is_none())
    }

    /// Waits until no other command is opening, migrating or restoring the database.
    pub(super) fn lock_for_setup(&self) -> Result<Lock> {
        self.wait_for_lock("setup.lock", File::lock)
    }

    /// Marks the database as open. Any number of users may do so.
    pub(super) fn lock_for_use(&self) -> Result<Lock> {
        self.wait_for_lock("use.lock", File::lock_shared)
    }

    /// Whether anyone has the database open. Ask it under [`Self::lock_for_setup`].
    pub(super) fn is_in_use(&self) -> Result<bool> {
        Ok(self.try_lock("use.lock")?.is_none())
    }

    /// Why no more can be written here, if that is so.
    pub fn write_problem(&self) -> Option<io::Error> {
        let attempt = || Scratch::create(&self.0)?.file.write_all(&vec![1; 256 * 1024]);
        attempt().err()
    }

    fn lock_file(&self, name: &str) -> Option<File> {
        let path = self.0.join(name);
        File::create(&path).or_else(|_| File::open(&path)).ok()
    }

    fn wait_for_lock(&self, name: &str, lock: fn(&File) -> io::Result<()>) -> Result<Lock> {
        let file = self.lock_file(name);
        file.iter().try_for_each(lock).map_err(|error| Error::file(&self.0.join(name), error))?;
        Ok(Lock(file))
    }

    /// None if somebody else holds it.
    fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        let file = self.lock_file(name);
        match file.iter().try_for_each(File::try_lock) {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::file(&self.0.join(name), error)),
        }
    }
}
