//! Why a map file cannot be read.

use tempi_sim::{BaseError, TerrainError};

/// Why a map file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The file is neither an archive nor a scenario.
    #[error("this is not a Brood War map: it is neither an MPQ archive nor a CHK scenario")]
    NotAMap,
    /// The file ends too soon.
    #[error("the file is cut off: it ends in or before its {0}")]
    CutOff(String),
    /// Part of the file makes no sense.
    #[error("the file is corrupt: {0}")]
    Corrupt(String),
    /// Something is larger than in any real map.
    #[error("the map is too large: it has more than {limit} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
    /// The archive is packed in a way that no map editor uses.
    #[error("the scenario is packed by method {0:#04x}; only PKWARE implode and zlib are read")]
    Compression(u8),
    /// The map has tiles whose walkability is not known. No map is refused for that any more: see
    /// [`MapFile::unknown_tiles`](crate::MapFile::unknown_tiles).
    #[error(
        "there is no walkability table for {count} of its tiles, first tile {tile} at {x},{y}: only \
         the classic {tileset} tileset is known, not what StarCraft: Remastered added to it"
    )]
    #[non_exhaustive]
    UnknownTiles {
        /// The tileset's name.
        tileset: &'static str,
        /// How many such tiles there are.
        count: usize,
        /// The id of the first.
        tile: u16,
        /// Its column.
        x: usize,
        /// Its row.
        y: usize,
    },
    /// The base of this name does not fit in a layout.
    #[error("base {0}: {1}")]
    Base(String, BaseError),
    /// The terrain cannot be cut into regions.
    #[error(transparent)]
    Terrain(#[from] TerrainError),
}
