//! Frame 0 of a match: from a recording of the real game, or made up from a base layout.

use std::io::Read;

use flate2::read::ZlibDecoder;
use tempi_gather::{Direction, Map, Point, UnitId};
use tempi_sim::Base;

use super::melee;
use crate::block::Block;
use crate::ground;
use crate::layout::{self, EVENTS, UNITS};
use crate::{Error, Frame, Unit};

/// The game cannot hold more units than this.
const MAX_UNITS: usize = 1700;

/// A map, its neutral units, and one player's depot and workers.
#[derive(Clone)]
pub struct Start {
    /// The game's block, up to its events.
    pub(super) block: Vec<u8>,
    pub(super) map: Map,
    pub(super) player: usize,
    pub(super) depot: Unit,
    pub(super) workers: Vec<(UnitId, Point, Direction)>,
    pub(super) neutrals: Vec<Unit>,
    /// The first id that no unit has had.
    pub(super) next_id: UnitId,
}

impl Start {
    /// The most bytes that a dump may have. Real ones have about 80 kB.
    pub const MAX_DUMP_BYTES: usize = layout::SIZE;

    /// From a dump: BWAPI's whole `GameData` on frame 0 as one zlib stream, as JBWAPI records them.
    ///
    /// # Errors
    ///
    /// If it is not that, or its player has no depot.
    pub fn from_dump(dump: &[u8]) -> Result<Self, Error> {
        let refuse = |why: String| Error::Start(format!("not a dump of BWAPI's game data: {why}"));
        let mut block = Vec::with_capacity(layout::SIZE + 1);
        let mut stream = ZlibDecoder::new(dump).take(layout::SIZE as u64 + 1);
        stream.read_to_end(&mut block).map_err(|error| refuse(error.to_string()))?;
        if block.len() != layout::SIZE {
            return Err(refuse(format!("it does not unpack to {} bytes", layout::SIZE)));
        }
        Self::from_block(block)
    }

    /// From a layout, with four workers. Beyond the layout's terrain nothing is walkable.
    ///
    /// # Errors
    ///
    /// If the layout is not valid.
    pub fn from_base(base: &Base) -> Result<Self, Error> {
        base.validate().map_err(|error| Error::Start(error.to_string()))?;
        Self::from_block(melee::first_frame(base))
    }

    pub(super) fn from_block(mut block: Vec<u8>) -> Result<Self, Error> {
        if block.int(layout::CLIENT_VERSION) != layout::VERSION {
            return Err(Error::Version(block.int(layout::CLIENT_VERSION)));
        }
        let refuse = |why: &str| Error::Start(why.to_owned());
        let frame = Frame::read(&block)?;
        let player = frame.player.ok_or_else(|| refuse("no match is being played"))?;
        let mut own = frame.own_units();
        let depot = *own
            .find(|unit| unit.kind.depot_race().is_some())
            .ok_or_else(|| refuse("the player has no depot"))?;
        let map = ground::map(&block)?;
        let last_id = frame.units.last().map_or(0, |unit| unit.id.0 as usize);
        if last_id >= MAX_UNITS
            || frame.units.iter().any(|unit| !map.terrain().area().contains(unit.position))
        {
            return Err(refuse("there are too many units, or one is off the map"));
        }
        let slots = block.checked(UNITS.count, UNITS.name, 0..=MAX_UNITS as u32)? as usize;
        let workers = frame.own_units().filter(|unit| unit.kind.is_worker());
        block.truncate(EVENTS.count);
        block.shrink_to_fit();
        Ok(Self {
            block,
            map,
            player: player.index as usize,
            depot,
            workers: workers
                .map(|unit| (unit.id, unit.position, unit.as_worker().heading))
                .collect(),
            neutrals: frame
                .units
                .iter()
                .filter(|unit| unit.player != player.index)
                .copied()
                .collect(),
            next_id: UnitId(slots.max(last_id + 1) as i32),
        })
    }

    /// Starts with a worker on each of the first 200 `spots` instead.
    #[must_use]
    pub fn with_workers(mut self, spots: &[Point]) -> Self {
        for (id, ..) in self.workers.drain(..) {
            self.block[UNITS.at(id.0 as usize)..][..UNITS.stride].fill(0);
        }
        for &spot in spots.iter().take(200) {
            self.workers.push((self.next_id, spot, Direction(0)));
            self.next_id.0 += 1;
        }
        self
    }

    /// The terrain, as a client works it out.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The centre of the player's depot.
    pub fn depot(&self) -> Point {
        self.depot.position
    }
}
