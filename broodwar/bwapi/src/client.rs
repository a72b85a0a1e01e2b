//! The bot's end of the protocol.

use std::fmt;

use tempi_gather::Map;

use crate::block::Block;
use crate::layout::{self, COMMANDS, List, UNIT_COMMANDS, game_command};
use crate::transport::{self, Channel, Memory, Signal, table};
use crate::{Error, Frame, UnitCommand, ground};

/// A connection to one running game. The game stands still from when it hands over a frame until
/// the next is asked for.
pub struct Client {
    memory: Memory,
    channel: Channel,
    server: u32,
    /// The frame that came with the connection has yet to be handed out.
    is_fresh: bool,
}

impl Client {
    /// Connects to the game with the process id `server` or, if none is named, to any on this
    /// machine that has no client. `None` if there is no such game yet.
    ///
    /// # Errors
    ///
    /// If the game's memory cannot be opened, or belongs to another version of BWAPI.
    pub fn connect(server: Option<u32>) -> Result<Option<Self>, Error> {
        let servers = server.map_or_else(table::waiting_servers, |server| Ok(vec![server]))?;
        servers.into_iter().find_map(|server| Self::connect_to(server).transpose()).transpose()
    }

    fn connect_to(server: u32) -> Result<Option<Self>, Error> {
        // On Linux the memory loses its name once the server accepts, so it is opened first.
        let Some(memory) = transport::open(&server.to_string(), layout::SIZE)? else {
            return Ok(None);
        };
        let Some(mut channel) = Channel::connect(server)? else { return Ok(None) };
        if !channel.wait_for(Signal::FrameReady)? {
            return Ok(None);
        }
        match memory.int(layout::CLIENT_VERSION) {
            layout::VERSION => Ok(Some(Self { memory, channel, server, is_fresh: true })),
            other => Err(Error::Version(other)),
        }
    }

    /// The game's process id.
    pub fn server(&self) -> u32 {
        self.server
    }

    /// Lets the game carry out the commands sent and play on. `None` once the game has gone.
    ///
    /// # Errors
    ///
    /// If the game's data holds a number that the game cannot have.
    pub fn next_frame(&mut self) -> Result<Option<Frame>, Error> {
        let has_frame = std::mem::take(&mut self.is_fresh)
            || (self.channel.send(Signal::Done)? && self.channel.wait_for(Signal::FrameReady)?);
        has_frame.then(|| Frame::read(&self.memory)).transpose()
    }

    /// The terrain of the match that is on. Working it out takes some tens of milliseconds, so do
    /// that once, on the first frame.
    ///
    /// # Errors
    ///
    /// If no match is on, or its terrain is not one that the game allows.
    pub fn map(&self) -> Result<Map, Error> {
        ground::map(&self.memory)
    }

    /// The name of the map's file.
    pub fn map_file_name(&self) -> String {
        ground::file_name(&self.memory)
    }

    /// Gives a command on this frame. The game does not say whether it accepts it.
    ///
    /// # Errors
    ///
    /// After 20,000 commands on one frame. So do the other methods that tell the game something.
    pub fn send(&mut self, command: impl Into<UnitCommand>) -> Result<(), Error> {
        self.push(&UNIT_COMMANDS, &command.into().encode())
    }

    /// Turns BWAPI's latency compensation on or off. A tournament may overrule this.
    pub fn set_latency_compensation(&mut self, is_on: bool) -> Result<(), Error> {
        self.push(&COMMANDS, &[game_command::SET_LAT_COM, is_on.into(), 0])
    }

    /// Sets the least time that a frame takes. The game's fastest setting is 42, and 0 is flat out.
    pub fn set_speed(&mut self, milliseconds: u16) -> Result<(), Error> {
        self.push(&COMMANDS, &[game_command::SET_LOCAL_SPEED, milliseconds.into(), 0])
    }

    /// Gives up the match.
    pub fn leave_match(&mut self) -> Result<(), Error> {
        self.push(&COMMANDS, &[game_command::LEAVE_GAME, 0, 0])
    }

    fn push(&mut self, list: &List, record: &[i32]) -> Result<(), Error> {
        self.memory.push(list, record)?.then_some(()).ok_or(Error::TooManyCommands)
    }

    pub(crate) fn block(&self) -> &[u8] {
        &self.memory
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("server", &self.server).finish_non_exhaustive()
    }
}
