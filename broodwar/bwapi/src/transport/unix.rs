//! POSIX shared memory and a Unix socket, as OpenBW serves them on Linux.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixListener;
pub use std::os::unix::net::UnixStream as Stream;

use memmap2::MmapMut;

pub const SIGNAL_BYTES: usize = 1;

/// Where Linux keeps what `shm_open` names.
fn memory_path(name: &str) -> String {
    format!("/dev/shm/{name}")
}

fn socket_path(server: u32) -> String {
    format!("/tmp/bwapi_socket_{server}")
}

pub struct Memory(MmapMut);

impl Memory {
    pub fn open(name: &str) -> io::Result<Self> {
        Self::map(&File::options().read(true).write(true).open(memory_path(name))?)
    }

    pub fn create(name: &str, size: usize) -> io::Result<Self> {
        let mut options = File::options();
        let file =
            options.read(true).write(true).create(true).mode(0o600).open(memory_path(name))?;
        file.set_len(size as u64)?;
        Self::map(&file)
    }

    fn map(file: &File) -> io::Result<Self> {
        // SAFETY: the two ends take turns, so the other does not write while a slice is borrowed,
        // and neither shrinks the file. Any bytes are valid, and each is copied before it is checked.
        unsafe { MmapMut::map_mut(file) }.map(Self)
    }
}

impl Deref for Memory {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

pub struct Listener {
    socket: UnixListener,
    server: u32,
}

impl Listener {
    pub fn bind(server: u32) -> io::Result<Self> {
        // A process that had this id and was killed has left its socket behind.
        let _ = fs::remove_file(socket_path(server));
        Ok(Self { socket: UnixListener::bind(socket_path(server))?, server })
    }

    pub fn accept(self) -> io::Result<Stream> {
        Ok(self.socket.accept()?.0)
    }
}

impl Drop for Listener {
    /// Like OpenBW, it gives up both names once it has a client.
    fn drop(&mut self) {
        let _ = fs::remove_file(socket_path(self.server));
        let _ = fs::remove_file(memory_path(&format!("bwapi_shared_memory_{}", self.server)));
    }
}

pub fn connect(server: u32) -> io::Result<Stream> {
    Stream::connect(socket_path(server))
}

pub fn is_not_listening(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused)
}

pub fn is_hung_up(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset)
}
