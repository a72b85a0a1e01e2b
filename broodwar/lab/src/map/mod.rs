//! Map files: `.scx` and `.scm` archives, protected or not, and bare `.chk` scenarios.

mod bases;
mod chk;
mod cipher;
mod error;
mod ground;
mod mpq;
#[cfg(test)]
mod oddities;
mod players;
mod sites;
#[cfg(test)]
mod tests;
mod tileset;
mod units;

use std::sync::Arc;

use tempi_sim::{Point, Rect, Terrain};

pub(crate) use self::bases::sort_patches;
use self::chk::Scenario;
pub use self::error::MapError;
use self::ground::Ground;
use self::mpq::Archive;
pub(crate) use self::sites::{CLEARANCE, FOOTPRINT};
use self::tileset::Tileset;
use self::units::START_LOCATION;
pub(crate) use self::units::extents;

/// Pixels along the side of a tile.
pub(crate) const TILE: i32 = 32;
/// The largest protected scenario that we know has 4 MB.
const MAX_SCENARIO_BYTES: usize = 32 << 20;
/// Twice the number of units that the classic game can hold.
const MAX_SOLIDS: usize = 3400;

/// A map's terrain and the neutral units on it. No file of the game is needed to read one.
#[derive(Clone, Debug)]
pub struct MapFile {
    name: String,
    tileset: &'static str,
    terrain: Arc<Terrain>,
    ground: Ground,
    /// Patches, geysers and neutral buildings, in the order in which the game makes them.
    solids: Vec<(chk::Unit, Rect)>,
    /// The centres of the players' first depots.
    starts: Vec<Point>,
}

impl MapFile {
    /// The most bytes that a map file may have. Tournament maps have under 200 kB.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the contents of a map file. Its bases are named after `file_name`.
    ///
    /// # Errors
    ///
    /// If the file is not a map, or is cut off, corrupt or too large.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, MapError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(MapError::TooLarge { what: "bytes", limit: Self::MAX_BYTES });
        }
        let scenario = match Archive::find(bytes)? {
            Some(archive) => Scenario::parse(&archive.scenario()?, true)?,
            None => Scenario::parse(bytes, false)?,
        };
        let tileset = Tileset::load(scenario.tileset);
        let ground = Ground::new(&scenario, &tileset);
        let solids: Vec<_> =
            scenario.units.iter().filter_map(|unit| Some((*unit, unit.bounds()?))).collect();
        if solids.len() > MAX_SOLIDS {
            return Err(MapError::TooLarge { what: "resources and buildings", limit: MAX_SOLIDS });
        }
        let starts = starts(&scenario);
        let depots = starts.iter().map(|&depot| extents(depot, FOOTPRINT));
        let resources = solids.iter().filter(|(unit, _)| unit.is_resource()).map(|solid| solid.1);
        let terrain = Arc::new(ground.terrain(depots.chain(resources))?);
        Ok(Self {
            name: file_name.to_owned(),
            tileset: tileset.name,
            terrain,
            ground,
            solids,
            starts,
        })
    }

    /// How many of its tiles StarCraft: Remastered added. They are taken for walls, and
    /// [`Base::unknown_tiles`](tempi_sim::Base::unknown_tiles) tells which bases they could touch.
    pub fn unknown_tiles(&self) -> u32 {
        self.ground.unknown_tiles(self.terrain.area())
    }

    /// The name of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole map's terrain, with the game's regions.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }
}

/// Where each player's first depot stands, in the order of their slots.
fn starts(scenario: &Scenario) -> Vec<Point> {
    // A later mark replaces an earlier one of the same slot.
    let mark = |slot: usize| {
        let is_mark =
            |unit: &&chk::Unit| unit.kind == START_LOCATION && usize::from(unit.owner) == slot;
        scenario.units.iter().rfind(is_mark).filter(|_| scenario.is_player[slot])
    };
    // The depot stands on the tile grid and within the map, wherever the mark is.
    let snap = |centre: i32, half: i32, tiles: usize| {
        ((centre - half) & -TILE).min(tiles as i32 * TILE - 2 * half).max(0) + half
    };
    let depot = |mark: &chk::Unit| {
        let Point { x, y } = mark.position;
        Point::new(snap(x, FOOTPRINT[0], scenario.width), snap(y, FOOTPRINT[1], scenario.height))
    };
    (0..scenario.is_player.len()).filter_map(mark).map(depot).collect()
}
