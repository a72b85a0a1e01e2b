//! A bot that does nothing but run an economy.

mod construction;
mod economy;
mod placement;

use std::io::Write;

use tempi_gather::{GasWorkers, Manager, Race, Snapshot, Statistics, Technique};

use self::economy::Economy;
use crate::{Client, Error, Frame, Player};

/// The minerals that a player starts with, which the game counts as gathered.
const FIRST_MINERALS: u32 = 50;

/// Mines as any race, and trains workers and supply. It never fights.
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
    /// Whether it opens a second base and a refinery. It does not if [`workers`](Self::workers) asks
    /// for no more than two to each patch of its first base.
    pub expands: bool,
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
    /// The gas delivered.
    pub gas: u32,
    /// The loads of minerals and gas delivered at each of its finished depots, in order of id.
    pub trips_by_base: Vec<u64>,
    /// Its finished refineries.
    pub refineries: u32,
}

impl Bot {
    /// A bot that mines with `technique`, and stays on one base.
    pub fn new(technique: Technique) -> Self {
        Self { technique, workers: None, frames: None, speed: None, expands: false }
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
        watch: impl FnMut(&Income),
    ) -> Result<Option<Income>, Error> {
        self.play_and_record(client, || None::<std::io::Sink>, watch)
    }

    /// As [`play`](Self::play). When the match starts, it is [recorded](Manager::record) to what
    /// `open` gives.
    ///
    /// # Errors
    ///
    /// If the game's data is corrupt.
    pub fn play_and_record<W: Write + Send + 'static>(
        &self,
        client: &mut Client,
        open: impl FnOnce() -> Option<W>,
        mut watch: impl FnMut(&Income),
    ) -> Result<Option<Income>, Error> {
        let (mut frame, player) = loop {
            let Some(frame) = client.next_frame()? else { return Ok(None) };
            if let Some(player) = frame.player.filter(|_| !frame.ends_match()) {
                break (frame, player);
            }
        };
        let mut manager = Manager::new(self.technique, &client.map()?);
        if let Some(out) = open() {
            manager.record(out).expect("the manager is new");
        }
        if self.expands {
            manager.set_gas_workers(GasWorkers::AsManyAsPay);
            manager.set_far_mining(true);
        }
        let mut economy = Economy::new(self, player.race, frame.clone());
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
        let (frames, minerals, workers, is_over, gas, trips_by_base, refineries) =
            Default::default();
        Self {
            map,
            race,
            frames,
            minerals,
            workers,
            statistics,
            is_over,
            gas,
            trips_by_base,
            refineries,
        }
    }

    fn note(&mut self, frame: &Frame, player: Player, manager: &Manager) {
        self.frames = frame.number;
        self.minerals = player.gathered_minerals.saturating_sub(FIRST_MINERALS);
        self.workers =
            frame.own_units().filter(|unit| unit.kind.is_worker() && unit.is_completed).count()
                as u32;
        self.statistics = manager.statistics();
        self.gas = player.gathered_gas;
        self.trips_by_base = manager.bases().iter().map(|base| base.statistics.trips).collect();
        self.refineries = manager.refineries().len() as u32;
    }
}
