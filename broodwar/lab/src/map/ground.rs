//! A map's tiles, and what is assumed of those that StarCraft: Remastered added.
//!
//! No table says where those can be walked on. They are taken for walls, so that no worker is
//! credited with a way that may not exist. Only under a start's depot or a resource, where there
//! must be ground, are they taken to be like the nearest tile that can be built on.

use tempi_sim::{Point, Rect, Terrain};

use super::chk::Scenario;
use super::tileset::{Tile, Tileset};
use super::{MapError, TILE};

/// How far to look for that tile, in tiles.
const MODEL_RANGE: i32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Ground {
    width: i32,
    height: i32,
    /// Row by row. `None` is a tile that the classic game does not have.
    tiles: Vec<Option<Tile>>,
}

impl Ground {
    pub fn new(scenario: &Scenario, tileset: &Tileset) -> Self {
        let tiles = scenario.tiles.iter().map(|&id| tileset.tile(id)).collect();
        Self { width: scenario.width as i32, height: scenario.height as i32, tiles }
    }

    /// The index of each tile that has a pixel in `area`.
    pub fn under(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let width = self.width;
        let columns = area.left.max(0) / TILE..=(area.right.div_euclid(TILE)).min(width - 1);
        let rows = area.top.max(0) / TILE..=(area.bottom.div_euclid(TILE)).min(self.height - 1);
        rows.flat_map(move |y| columns.clone().map(move |x| (y * width + x) as usize))
    }

    /// For each tile, whether it is known that it can be built on.
    pub fn buildable(&self) -> Vec<bool> {
        self.tiles.iter().map(|tile| tile.is_some_and(Tile::is_buildable)).collect()
    }

    pub fn unknown_tiles(&self, area: Rect) -> u32 {
        self.under(area).filter(|&index| self.tiles[index].is_none()).count() as u32
    }

    pub fn is_unknown(&self, pixel: Point) -> bool {
        self.unknown_tiles(Rect::new(pixel.x, pixel.y, pixel.x, pixel.y)) > 0
    }

    /// The terrain, given the boxes that must have ground under them.
    pub fn terrain(&self, standing: impl Iterator<Item = Rect>) -> Result<Terrain, MapError> {
        let mut tiles = self.tiles.clone();
        for index in standing.flat_map(|bounds| self.under(bounds)) {
            tiles[index] = tiles[index].or_else(|| self.nearest_buildable(index));
        }
        let (width, height) = (self.width as usize, self.height as usize);
        let (walkable, heights): (Vec<bool>, Vec<u8>) = (0..4 * height)
            .flat_map(|y| (0..4 * width).map(move |x| (x, y)))
            .map(|(x, y)| {
                let tile = tiles[y / 4 * width + x / 4].unwrap_or(Tile::BLANK);
                (tile.is_walkable(x % 4, y % 4), tile.height(x % 4, y % 4))
            })
            .unzip();
        Ok(Terrain::from_map(width as u32, height as u32, &walkable, &heights)?)
    }

    fn nearest_buildable(&self, index: usize) -> Option<Tile> {
        let (x, y) = (index as i32 % self.width * TILE, index as i32 / self.width * TILE);
        let within = |range| self.under(Rect::new(x, y, x, y).grown(range * TILE));
        let mut near = (1..=MODEL_RANGE).flat_map(within).filter_map(|index| self.tiles[index]);
        near.find(|tile| tile.is_buildable())
    }
}
