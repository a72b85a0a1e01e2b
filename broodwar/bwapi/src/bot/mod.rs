//! A bot that does nothing but mine.

mod economy;
mod placement;

use tempi_gather::{Manager, Race, Snapshot, Statistics, Technique};

use self::economy::Economy;
use crate::{Client, Error, Frame, Player};

/// The minerals that a player starts with, which the game counts as gathered.
const FIRST_MINERALS: u32 = 50;

/// Mines as any race, and trains workers and supply. It never expands or fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bot {
    /// How it mines.
    pub technique: Technique,
    /// The workers to train up to. By default, as many as its bases can use.
    pub workers: Option<u32>,
    /// The frame on which it gives up a match. By default it stays to the end.
    pub frames: Option<u32>,
    /// Milliseconds for each frame. By default the game's speed is left alone.
    pub speed: Option<u16>,
}

/// How a match is going, or went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Income {
    /// The name of the map's file.
    pub map: String,
    /// The race played.
    pub race: Race,
    /// The frames played.
    pub frames: u32,
    /// The minerals delivered, without the starting 50.
    pub minerals: u32,
    /// The finished workers.
    pub workers: u32,
    /// What the technique reports of itself.
    pub statistics: Statistics,
    /// Whether the match has come to its end. It has not if the game went away first.
    pub is_over: bool,
}

impl Bot {
    /// A bot that mines with `technique`.
    pub fn new(technique: Technique) -> Self {
        Self { technique, workers: None, frames: None, speed: None }
    }

    /// Waits for a match and plays it, calling `watch` on every frame. Replays are sat through.
    /// `None` if the game goes away before a match starts.
    ///
    /// # Errors
    ///
    /// If the game's data is corrupt.
    pub fn play(
        &self,
        client: &mut Client,
        mut watch: impl FnMut(&Income),
    ) -> Result<Option<Income>, Error> {
        let (mut frame, player) = loop {
            let Some(frame) = client.next_frame()? else { return Ok(None) };
            if let Some(player) = frame.player.filter(|_| !frame.ends_match()) {
                break (frame, player);
            }
        };
        let mut manager = Manager::new(self.technique, &client.map()?);
        let mut economy = Economy::new(self.workers);
        let mut snapshot = Snapshot::default();
        let mut income = Income::new(client.map_file_name(), player.race);
        client.set_latency_compensation(false)?;
        if let Some(milliseconds) = self.speed {
            client.set_speed(milliseconds)?;
        }
        while let Some(player) = frame.player {
            income.note(&frame, player, &manager);
            watch(&income);
            if frame.ends_match() {
                break;
            }
            // The economy goes first, so that a builder gets no command from the manager.
            economy.step(client, &frame, player, &mut manager)?;
            frame.fill(&mut snapshot, |worker| !economy.employs(worker.id));
            for &command in manager.step(&snapshot) {
                client.send(command)?;
            }
            if self.frames.is_some_and(|last| frame.number + 1 >= last) {
                client.leave_match()?;
            }
            let Some(next) = client.next_frame()? else { return Ok(Some(income)) };
            frame = next;
        }
        Ok(Some(Income { is_over: true, ..income }))
    }
}

impl Income {
    fn new(map: String, race: Race) -> Self {
        let statistics = Statistics::default();
        Self { map, race, frames: 0, minerals: 0, workers: 0, statistics, is_over: false }
    }

    fn note(&mut self, frame: &Frame, player: Player, manager: &Manager) {
        self.frames = frame.number;
        self.minerals = player.gathered_minerals.saturating_sub(FIRST_MINERALS);
        self.workers =
            frame.own_units().filter(|unit| unit.kind.is_worker() && unit.is_completed).count()
                as u32;
        self.statistics = manager.statistics();
    }
}
