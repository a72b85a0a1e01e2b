//! What the game shows on one frame.

use tempi_gather::{Depot, Obstacle, Patch, Purchase, Race, Refinery, Snapshot, UnitId};
use tempi_sim::Solid;

use crate::block::Block;
use crate::layout::{self, EVENTS, PLAYERS, UNITS, event, player};
use crate::{Error, Unit, UnitType};

/// A checked copy of what the game shows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Whether a match is on. In the menus nothing else is filled in.
    pub in_game: bool,
    /// Frames since the match began. It stands still while the game is paused.
    pub number: u32,
    /// Frames until a command sent now lands.
    pub latency: u32,
    /// Whether BWAPI fakes the effect of commands that are on their way.
    pub latency_compensation: bool,
    /// The bot's player. A replay has none.
    pub player: Option<Player>,
    /// Every unit that can be read, in order of id.
    pub units: Vec<Unit>,
    /// What has happened since the last frame.
    pub events: Vec<Event>,
}

/// The bot's player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// Its index, as in [`Unit::player`].
    pub index: u32,
    /// Its race.
    pub race: Race,
    /// The bank.
    pub minerals: u32,
    /// All minerals so far, with the 50 that it starts with.
    pub gathered_minerals: u32,
    /// Supply in use, in halves: a worker takes 2.
    pub supply_used: u32,
    /// Supply provided, in halves.
    pub supply_total: u32,
    /// The gas in the bank.
    pub gas: u32,
    /// All gas so far.
    pub gathered_gas: u32,
}

/// Something that has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// This is the first frame of a match.
    MatchStart,
    /// This is the last. Holds whether the bot won.
    MatchEnd(bool),
    /// A unit is finished.
    UnitComplete(UnitId),
    /// A unit was killed or mined out, in sight.
    UnitDestroy(UnitId),
}

impl Frame {
    pub(crate) fn read(block: &[u8]) -> Result<Self, Error> {
        if !block.flag(layout::IS_IN_GAME) {
            return Ok(Self::default());
        }
        let event = |[kind, value]: [i32; 2]| match kind {
            event::MATCH_START => Some(Event::MatchStart),
            event::MATCH_END => Some(Event::MatchEnd(value != 0)),
            event::UNIT_COMPLETE => Some(Event::UnitComplete(UnitId(value))),
            event::UNIT_DESTROY => Some(Event::UnitDestroy(UnitId(value))),
            _ => None,
        };
        let mut units = Vec::new();
        // No count says how many slots are in use.
        for slot in
            (0..UNITS.capacity).filter(|&slot| block.flag(UNITS.at(slot) + layout::unit::EXISTS))
        {
            units.extend(Unit::read(block, slot)?);
        }
        Ok(Self {
            in_game: true,
            number: block.amount(layout::FRAME_COUNT, "frameCount")?,
            latency: block.checked(layout::REMAINING_LATENCY, "remainingLatencyFrames", 0..=255)?,
            latency_compensation: block.flag(layout::HAS_LAT_COM),
            player: Player::read(block)?,
            units,
            events: block.records(&EVENTS)?.into_iter().filter_map(event).collect(),
        })
    }

    /// Whether this is the first frame of a match.
    pub fn starts_match(&self) -> bool {
        self.events.contains(&Event::MatchStart)
    }

    /// Whether the match is over, or none is on.
    pub fn ends_match(&self) -> bool {
        !self.in_game || self.events.iter().any(|event| matches!(event, Event::MatchEnd(_)))
    }

    /// The unit with this id, if it can be read.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.binary_search_by_key(&id, |unit| unit.id).ok().map(|place| &self.units[place])
    }

    /// The bot's own units.
    pub fn own_units(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(|unit| self.owns(unit))
    }

    fn owns(&self, unit: &Unit) -> bool {
        self.player.is_some_and(|player| player.index == unit.player)
    }

    /// The workers that are in training or in eggs. List them first among the purchases of a
    /// [forecast](tempi_gather::Manager::forecast).
    pub fn workers_in_training(&self) -> Vec<Purchase> {
        let mut trainees = Vec::new();
        for unit in self.own_units() {
            if unit.kind == UnitType::EGG && unit.build_type.is_some_and(UnitType::is_worker) {
                trainees.push(Purchase::worker_in_training(None, unit.remaining_build_time));
            } else if unit.kind.depot_race().is_some_and(|race| race != Race::Zerg) {
                let whole = Purchase::worker(None).duration;
                let frames = |place| if place == 0 { unit.remaining_train_time } else { whole };
                let queue = (0..unit.training).map(frames);
                trainees
                    .extend(queue.map(|left| Purchase::worker_in_training(Some(unit.id), left)));
            }
        }
        trainees
    }

    /// Fills in what a [`Manager`](tempi_gather::Manager) needs. It may command each of the bot's
    /// finished workers for which `mines` is true.
    pub fn fill(&self, snapshot: &mut Snapshot, mut mines: impl FnMut(&Unit) -> bool) {
        snapshot.clear();
        (snapshot.frame, snapshot.latency) = (self.number, self.latency);
        snapshot.latency_compensation = self.latency_compensation;
        snapshot.minerals = self.player.map_or(0, |player| player.minerals);
        snapshot.gas = self.player.map_or(0, |player| player.gas);
        for unit in self.units.iter().filter(|unit| !unit.is_lifted && !unit.is_loaded) {
            let is_ready = self.owns(unit) && (unit.is_completed || unit.kind.is_upgraded_depot());
            if unit.kind.is_worker() {
                match is_ready {
                    true if mines(unit) => snapshot.workers.push(unit.as_worker()),
                    true => snapshot.other_workers.push(unit.as_worker()),
                    false => {}
                }
            } else if unit.kind.is_egg() {
                snapshot.eggs.push(Obstacle::new(unit.id, Solid::egg(unit.position).bounds));
            } else if let Some(race) = unit.kind.refinery_race().filter(|_| is_ready) {
                let mut refinery = Refinery::new(unit.id, unit.position, race, unit.resources);
                refinery.being_gathered = unit.is_being_gathered;
                snapshot.refineries.push(refinery);
            } else if unit.kind.is_patch() {
                let mut patch = Patch::new(unit.id, unit.position, unit.resources);
                patch.being_gathered = unit.is_being_gathered;
                snapshot.patches.push(patch);
            } else if let Some(race) = unit.kind.depot_race().filter(|_| is_ready) {
                snapshot.depots.push(Depot::new(unit.id, unit.position, race));
            } else {
                snapshot
                    .obstacles
                    .extend(unit.bounds().map(|bounds| Obstacle::new(unit.id, bounds)));
            }
        }
    }
}

impl Player {
    fn read(block: &[u8]) -> Result<Option<Self>, Error> {
        if block.flag(layout::IS_REPLAY) || block.int(layout::SELF) == -1 {
            return Ok(None);
        }
        let index = block.checked(layout::SELF, "self", 0..=PLAYERS.capacity as u32 - 1)?;
        let record = &block[PLAYERS.at(index as usize)..][..PLAYERS.stride];
        let race = record.checked(player::RACE, "the player's race", 0..=2)? as usize;
        // Latency compensation may take more than the player has.
        let at_least_0 = |at| record.int(at).max(0) as u32;
        Ok(Some(Self {
            index,
            race: player::RACES[race],
            minerals: at_least_0(player::MINERALS),
            gathered_minerals: record.amount(player::GATHERED_MINERALS, "gatheredMinerals")?,
            supply_used: at_least_0(player::SUPPLY_USED + 4 * race),
            supply_total: record.amount(player::SUPPLY_TOTAL + 4 * race, "supplyTotal")?,
            gas: at_least_0(player::GAS),
            gathered_gas: record.amount(player::GATHERED_GAS, "gatheredGas")?,
        }))
    }
}
