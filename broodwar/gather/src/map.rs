//! The terrain, as a bot is told it at the start of a match.

use std::sync::Arc;

use tempi_sim::{Terrain, TerrainError};

/// Walk cells along one side of a tile.
const CELLS: usize = 4;
/// The game's largest map has this many tiles a side.
const MAX_TILES: u32 = 256;

/// A map's terrain. Clones share it, so make one a match and give it to every base.
#[derive(Clone, Debug)]
pub struct Map {
    terrain: Arc<Terrain>,
}

impl Map {
    /// A map of `width` by `height` tiles, from what BWAPI shows. Both arrays run row by row:
    /// `walkable` holds `isWalkable` for each 8-pixel cell, and `ground_height` holds
    /// `getGroundHeight`, from 0 to 5, for each tile. The game's regions are worked out from them.
    ///
    /// # Errors
    ///
    /// If the size is not one that the game allows, or the arrays do not match it.
    pub fn new(
        width: u32,
        height: u32,
        walkable: &[bool],
        ground_height: &[u8],
    ) -> Result<Self, MapError> {
        if ![width, height].iter().all(|side| (1..=MAX_TILES).contains(side)) {
            return Err(MapError::Size { width, height });
        }
        let tiles = (width * height) as usize;
        if ground_height.len() != tiles {
            return Err(MapError::Heights { tiles, given: ground_height.len() });
        }
        let mut cell_heights = Vec::with_capacity(tiles * CELLS * CELLS);
        for row in ground_height.chunks(width as usize) {
            for _ in 0..CELLS {
                // The lowest bit marks a doodad.
                cell_heights.extend(row.iter().flat_map(|tile| [(tile / 2).min(2); CELLS]));
            }
        }
        Ok(Arc::new(Terrain::from_map(width, height, walkable, &cell_heights)?).into())
    }

    /// The terrain, in the simulator's terms.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }
}

impl From<Arc<Terrain>> for Map {
    /// A map from the terrain of a base layout or of a map file.
    fn from(terrain: Arc<Terrain>) -> Self {
        Self { terrain }
    }
}

/// Why some arrays do not describe a map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// No map has this size.
    #[error("a map has 1 to {MAX_TILES} tiles a side, not {width} by {height}")]
    Size {
        /// Tiles across.
        width: u32,
        /// Tiles down.
        height: u32,
    },
    /// There is not one ground height for each tile.
    #[error("the map has {tiles} tiles, but {given} ground heights were given")]
    #[non_exhaustive]
    Heights {
        /// Tiles in the map.
        tiles: usize,
        /// Heights given.
        given: usize,
    },
    /// The walk cells do not fit the size.
    #[error(transparent)]
    Terrain(#[from] TerrainError),
}
