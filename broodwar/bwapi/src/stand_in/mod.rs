//! A stand-in for the game: Tempi's simulator behind BWAPI's protocol.
//!
//! ```
//! # #[cfg(any(target_os = "linux", windows))] {
//! use tempi_bwapi::stand_in::{Rules, Server, Start};
//! use tempi_bwapi::{Bot, Client};
//! use tempi_gather::Technique;
//!
//! let start = Start::from_base(&tempi_lab::bundled_base("python_start1").unwrap())?;
//! let mut rules = Rules::default();
//! rules.frames = 500;
//! let server = Server::listen(std::process::id())?;
//! let game = std::thread::spawn(move || server.accept()?.play(&start, &rules));
//!
//! let mut client = Client::connect(Some(std::process::id()))?.unwrap();
//! let income = Bot::new(Technique::Lock).play(&mut client, |_| ())?.unwrap();
//! drop(client);
//! assert!(income.minerals >= 64);
//! assert_eq!(game.join().unwrap()?.unwrap().minerals, income.minerals);
//! # }
//! # Ok::<(), tempi_bwapi::Error>(())
//! ```
//!
//! It plays one player's economy: minerals and gas to the frame; workers, larvae and buildings
//! roughly. It hides what is out of sight, refuses what BWAPI would refuse, and fakes orders as
//! latency compensation does. There is no fighting and no shift-queue.

mod build;
#[cfg(test)]
mod fuzz;
mod melee;
mod obey;
mod optimiser;
mod produce;
mod show;
mod sight;
mod start;
mod world;

use tempi_gather::Race;

pub use self::start::Start;
use self::world::World;
use crate::Error;
use crate::block::Block;
use crate::layout::{self, COMMANDS, EVENTS, UNIT_COMMANDS, event, game_command};
use crate::transport::{self, Channel, Listener, Memory, Signal, table};

/// The conditions of a match.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// The player's race.
    pub race: Race,
    /// How long it lasts.
    pub frames: u32,
    /// Frames from a command being sent to its landing, at least 1.
    pub latency: u32,
    /// Whether latency compensation is on until the client says otherwise.
    pub latency_compensation: bool,
    /// The share of commands, from 0 to 1, that never land.
    pub dropped_commands: f64,
    /// Draws the workers' headings and the first reset of their timers, as the lab does. With none
    /// they are those of the start, and of the real game.
    pub seed: Option<u32>,
    /// The most that a patch holds.
    pub patch_minerals: u32,
    /// The most that a geyser holds.
    pub geyser_gas: u32,
    /// Commands leave only once in so many frames, from 1 to the latency. One that is sent on frame
    /// `f` lands on `f + latency - f % turn_size`.
    pub turn_size: u32,
    /// The level of BWAPI's command optimiser, from 0 to 4. As in a tournament, the client can raise
    /// it but not lower it.
    pub command_optimiser: u32,
}

impl Default for Rules {
    /// Five minutes of Terran, as in single player with BWAPI's defaults.
    fn default() -> Self {
        Self {
            race: Race::Terran,
            frames: 7200,
            latency: 2,
            latency_compensation: true,
            dropped_commands: 0.0,
            seed: None,
            patch_minerals: u32::MAX,
            geyser_gas: u32::MAX,
            turn_size: 1,
            command_optimiser: 0,
        }
    }
}

/// How a match went, by the server's count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The frames played.
    pub frames: u32,
    /// The minerals delivered, without the starting 50.
    pub minerals: u32,
    /// The commands to units that the client sent.
    pub commands: u64,
    /// Those that BWAPI would have refused, or that the stand-in does not know.
    pub refused: u64,
    /// Those that were dropped by chance.
    pub dropped: u64,
    /// The gas delivered.
    pub gas: u32,
}

/// A stand-in that waits for its client.
pub struct Server {
    id: u32,
    memory: Memory,
    listener: Listener,
    entry: Option<table::Entry>,
}

impl Server {
    /// Listens under `id`, which for a real game is its process id. Only a client that names this
    /// id finds it.
    ///
    /// # Errors
    ///
    /// If the system refuses the memory or the channel.
    pub fn listen(id: u32) -> Result<Self, Error> {
        let listener = Listener::bind(id)?;
        let mut memory = transport::create(&id.to_string(), layout::SIZE)?;
        memory.set_int(layout::CLIENT_VERSION, layout::VERSION);
        Ok(Self { id, memory, listener, entry: None })
    }

    /// Enters the machine's table of games until a client comes, so that any bot finds it.
    ///
    /// # Errors
    ///
    /// If the system refuses the table.
    pub fn advertise(&mut self) -> Result<(), Error> {
        self.entry = Some(table::Entry::new(self.id)?);
        Ok(())
    }

    /// Waits for a client.
    ///
    /// # Errors
    ///
    /// If the channel fails.
    pub fn accept(self) -> Result<Session, Error> {
        let mut session = Session { channel: self.listener.accept()?, memory: self.memory };
        drop(self.entry);
        // Clients ignore the first frame.
        session.exchange(&[])?;
        Ok(session)
    }
}

/// A stand-in with its client. Drop it, and the client sees the game go away.
pub struct Session {
    memory: Memory,
    channel: Channel,
}

impl Session {
    /// Plays a match, and goes back to the menu. `None` if the client goes away before its end.
    ///
    /// # Errors
    ///
    /// If the channel fails, or the client writes a count that cannot be.
    pub fn play(&mut self, start: &Start, rules: &Rules) -> Result<Option<Score>, Error> {
        self.memory[..start.block.len()].copy_from_slice(&start.block);
        self.memory.set_flag(layout::HAS_LAT_COM, rules.latency_compensation);
        let mut world = World::new(start, rules);
        let (mut has_left, mut optimiser_level) = (false, rules.command_optimiser);
        loop {
            let is_over = has_left || world.frame() >= rules.frames.max(1);
            let mut events = world.show(&mut self.memory);
            if world.frame() == 0 {
                events.insert(0, [event::MATCH_START, 0]);
            }
            events.push([if is_over { event::MATCH_END } else { event::MATCH_FRAME }, 0]);
            let has_answered = self.exchange(&events)?;
            if is_over {
                self.memory.set_flag(layout::IS_IN_GAME, false);
                self.exchange(&[[event::MENU_FRAME, 0]])?;
                return Ok(Some(world.score()));
            } else if !has_answered {
                return Ok(None);
            }
            for [kind, value] in self.memory.records(&COMMANDS)? {
                match kind {
                    game_command::LEAVE_GAME => has_left = true,
                    game_command::SET_LAT_COM => {
                        self.memory.set_flag(layout::HAS_LAT_COM, value == 1)
                    }
                    game_command::SET_COMMAND_OPTIMIZER_LEVEL => {
                        optimiser_level = rules.command_optimiser.max(value.clamp(0, 4) as u32)
                    }
                    _ => {}
                }
            }
            let records = self.memory.records(&UNIT_COMMANDS)?;
            for record in optimiser::optimise(optimiser_level, records) {
                world.receive(record, &self.memory);
            }
            world.step();
        }
    }

    /// Hands the client a frame, and says whether it answered.
    fn exchange(&mut self, events: &[[i32; 2]]) -> Result<bool, Error> {
        for count in [
            EVENTS.count,
            layout::STRING_COUNT,
            layout::SHAPE_COUNT,
            COMMANDS.count,
            UNIT_COMMANDS.count,
        ] {
            self.memory.set_int(count, 0);
        }
        for &[kind, value] in events {
            self.memory.push(&EVENTS, &[kind, value, 0])?;
        }
        Ok(self.channel.send(Signal::FrameReady)? && self.channel.wait_for(Signal::Done)?)
    }
}
