//! What the system provides: named shared memory, and a channel on which the two ends take turns.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
pub mod table;

use std::io::{self, ErrorKind, Read, Write};

pub use self::system::Memory;
use crate::Error;

#[derive(Clone, Copy)]
pub enum Signal {
    /// From the client.
    Done = 1,
    /// From the server.
    FrameReady = 2,
}

/// Another process's memory `bwapi_shared_memory_NAME`, if it is there.
pub fn open(name: &str, size: usize) -> Result<Option<Memory>, Error> {
    let name = format!("bwapi_shared_memory_{name}");
    let memory = match Memory::open(&name) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.map_err(Error::io(format!("open {name}")))?,
    };
    match memory.len() {
        // Its owner has yet to give it a size.
        0 => Ok(None),
        found if found < size => {
            Err(Error::Corrupt { field: "the size of its memory", value: found as i64 })
        }
        _ => Ok(Some(memory)),
    }
}

/// The memory `bwapi_shared_memory_NAME`, which is made if it is not there.
pub fn create(name: &str, size: usize) -> Result<Memory, Error> {
    let name = format!("bwapi_shared_memory_{name}");
    Memory::create(&name, size).map_err(Error::io(format!("create {name}")))
}

/// A server that waits for its one client.
pub struct Listener(system::Listener);

impl Listener {
    pub fn bind(server: u32) -> Result<Self, Error> {
        system::Listener::bind(server)
            .map(Self)
            .map_err(Error::io(format!("listen as server {server}")))
    }

    pub fn accept(self) -> Result<Channel, Error> {
        self.0.accept().map(Channel).map_err(Error::io("accept a client"))
    }
}

pub struct Channel(system::Stream);

impl Channel {
    /// `None` if that server is not listening.
    pub fn connect(server: u32) -> Result<Option<Self>, Error> {
        match system::connect(server) {
            Err(error) if system::is_not_listening(&error) => Ok(None),
            other => Ok(Some(Self(other.map_err(Error::io(format!("connect to game {server}")))?))),
        }
    }

    /// Says whether the other end is still there.
    pub fn send(&mut self, signal: Signal) -> Result<bool, Error> {
        is_alive(self.0.write_all(&(signal as u32).to_le_bytes()[..system::SIGNAL_BYTES]))
    }

    /// Says whether the signal came. Clients differ on its width, so other bytes are passed over.
    pub fn wait_for(&mut self, signal: Signal) -> Result<bool, Error> {
        let mut byte = [0];
        while is_alive(self.0.read_exact(&mut byte))? {
            if byte == [signal as u8] {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn is_alive(result: io::Result<()>) -> Result<bool, Error> {
    match result {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof || system::is_hung_up(&error) => {
            Ok(false)
        }
        Err(error) => Err(Error::io("talk to the other end")(error)),
    }
}
