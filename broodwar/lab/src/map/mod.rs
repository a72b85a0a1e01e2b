//! Map files: `.scx` and `.scm` archives, protected or not, and bare `.chk` scenarios.

mod bases;
mod chk;
mod cipher;
mod error;
mod mpq;
mod sites;
#[cfg(test)]
mod tests;
mod tileset;
mod units;

use std::sync::Arc;

use tempi_sim::{Point, Rect, Terrain};

use self::chk::Scenario;
pub use self::error::MapError;
use self::mpq::Archive;
use self::tileset::{Tile, Tileset};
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
    /// For each tile, row by row, whether its ground can be built on.
    buildable: Vec<bool>,
    /// Patches, geysers and neutral buildings, in the order in which the game makes them.
    solids: Vec<(chk::Unit, Rect)>,
    starts: Vec<Point>,
}

impl MapFile {
    /// The most bytes that a map file may have. Tournament maps have under 200 kB.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the contents of a map file. Its bases are named after `file_name`.
    ///
    /// # Errors
    ///
    /// If the file is not a map, is cut off, corrupt or too large, or has tiles that are not in the
    /// classic game.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, MapError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(MapError::TooLarge { what: "bytes", limit: Self::MAX_BYTES });
        }
        let scenario = match Archive::find(bytes)? {
            Some(archive) => Scenario::parse(&archive.scenario()?, true)?,
            None => Scenario::parse(bytes, false)?,
        };
        let tileset = Tileset::load(scenario.tileset);
        let tiles = look_up_tiles(&scenario, &tileset)?;
        let solids: Vec<_> =
            scenario.units.iter().filter_map(|unit| Some((*unit, unit.bounds()?))).collect();
        if solids.len() > MAX_SOLIDS {
            return Err(MapError::TooLarge { what: "resources and buildings", limit: MAX_SOLIDS });
        }
        // Each of the eight players has one start; a later one replaces an earlier.
        let mut starts: Vec<chk::Unit> = Vec::new();
        for start in scenario.units.iter().filter(|u| u.kind == START_LOCATION && u.owner < 8) {
            starts.retain(|earlier| earlier.owner != start.owner);
            starts.push(*start);
        }
        starts.sort_by_key(|start| start.owner);
        Ok(Self {
            name: file_name.to_owned(),
            tileset: tileset.name,
            terrain: Arc::new(terrain(&scenario, &tiles)?),
            buildable: tiles.iter().map(|tile| tile.is_buildable()).collect(),
            solids,
            starts: starts.iter().map(|start| start.position).collect(),
        })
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

fn look_up_tiles(scenario: &Scenario, tileset: &Tileset) -> Result<Vec<Tile>, MapError> {
    let unknown = |&id: &u16| tileset.tile(id).is_none();
    match scenario.tiles.iter().position(unknown) {
        None => Ok(scenario.tiles.iter().filter_map(|&id| tileset.tile(id)).collect()),
        Some(first) => Err(MapError::UnknownTiles {
            tileset: tileset.name,
            count: scenario.tiles.iter().copied().filter(unknown).count(),
            tile: scenario.tiles[first],
            x: first % scenario.width,
            y: first / scenario.width,
        }),
    }
}

fn terrain(scenario: &Scenario, tiles: &[Tile]) -> Result<Terrain, MapError> {
    let Scenario { width, height, .. } = *scenario;
    let (walkable, heights): (Vec<bool>, Vec<u8>) = (0..4 * height)
        .flat_map(|y| (0..4 * width).map(move |x| (x, y)))
        .map(|(x, y)| {
            let tile = tiles[y / 4 * width + x / 4];
            (tile.is_walkable(x % 4, y % 4), tile.height(x % 4, y % 4))
        })
        .unzip();
    Ok(Terrain::from_map(width as u32, height as u32, &walkable, &heights)?)
}
