//! The map, as the game's block holds it.

use tempi_gather::{Map, Point, Rect};

use crate::block::Block;
use crate::layout::{self, grid};
use crate::{Error, UnitType};

/// Pixels along a tile.
pub const TILE: i32 = 32;

/// Tiles across and down.
pub fn size(block: &[u8]) -> Result<(usize, usize), Error> {
    let side = |at, field| block.checked(at, field, 1..=256).map(|tiles| tiles as usize);
    Ok((side(layout::MAP_WIDTH, "mapWidth")?, side(layout::MAP_HEIGHT, "mapHeight")?))
}

pub fn map(block: &[u8]) -> Result<Map, Error> {
    let (width, height) = size(block)?;
    let rows = |across, down| (0..down).flat_map(move |y| (0..across).map(move |x| (x, y)));
    let walkable: Vec<bool> =
        rows(4 * width, 4 * height).map(|(x, y)| block.flag(grid::is_walkable(x, y))).collect();
    let heights = rows(width, height)
        .map(|(x, y)| Ok(block.checked(grid::ground_height(x, y), "a ground height", 0..=7)? as u8))
        .collect::<Result<Vec<u8>, Error>>()?;
    Ok(Map::new(width as u32, height as u32, &walkable, &heights)?)
}

/// The name of the map's file, without the colour codes that it may hold.
pub fn file_name(block: &[u8]) -> String {
    let bytes = block[layout::MAP_FILE_NAME].split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(bytes).replace(char::is_control, "")
}

/// The pixels of the tiles that `building` takes with its top left corner on `tile`.
pub fn plot(building: UnitType, tile: Point) -> Option<Rect> {
    let end = tile + building.recipe()?.tiles;
    Some(Rect::new(TILE * tile.x, TILE * tile.y, TILE * end.x - 1, TILE * end.y - 1))
}

pub fn centre(plot: Rect) -> Point {
    Point::new((plot.left + plot.right + 1) / 2, (plot.top + plot.bottom + 1) / 2)
}

/// Whether all tiles of `plot` are on the map, and of ground that can be built on.
pub fn is_buildable(block: &[u8], plot: Rect) -> bool {
    all_tiles(block, plot, grid::is_buildable)
}

/// Whether all tiles of `plot` are on the map, and have been seen.
pub fn is_explored(block: &[u8], plot: Rect) -> bool {
    all_tiles(block, plot, grid::is_explored)
}

fn all_tiles(block: &[u8], plot: Rect, grid: fn(usize, usize) -> usize) -> bool {
    let Ok((width, height)) = size(block) else { return false };
    let tiles = |first: i32, last: i32| (first / TILE) as usize..=(last / TILE) as usize;
    let is_set = |x, y| x < width && y < height && block.flag(grid(x, y));
    plot.left >= 0
        && plot.top >= 0
        && tiles(plot.left, plot.right).all(|x| tiles(plot.top, plot.bottom).all(|y| is_set(x, y)))
}

/// Whether a patch or geyser with these bounds forbids a depot on `plot`: three tiles must be free.
pub fn is_too_near(resource: Rect, plot: Rect) -> bool {
    plot.grown(3 * TILE).overlaps(resource)
}
