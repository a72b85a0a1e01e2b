//! The ground: where workers can walk, how high it is, and the regions that routes are made of.

mod faces;
mod regions;
mod split;

use std::fmt;

pub(crate) use faces::Face;
use faces::Faces;

use crate::{Fine, Point, Rect};

/// Pixels along a walk cell.
pub(crate) const CELL: i32 = 8;
/// Pixels along a tile.
pub(crate) const TILE: i32 = 32;
/// Tiles along the largest map.
pub(crate) const MAX_TILES: u32 = 256;
/// Regions that the game has room for.
pub(crate) const MAX_REGIONS: usize = 5000;

/// Why arrays do not describe a terrain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// The map is empty or larger than the game allows.
    #[error("a map of {0} x {1} tiles: each side must be from 1 to {MAX_TILES}")]
    MapSize(u32, u32),
    /// An array does not have one entry for each walk cell.
    #[error("{what} has {found} cells where {expected} are needed")]
    #[non_exhaustive]
    CellCount {
        /// Which array.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The number of walk cells.
        expected: usize,
    },
    /// A ground height is not 0, 1 or 2.
    #[error("ground height {0}: it must be 0, 1 or 2")]
    Height(u8),
    /// The ground is so broken up that the game would refuse the map.
    #[error("the terrain falls into more than {MAX_REGIONS} regions")]
    TooManyRegions,
    /// A region is missing, repeated or out of range.
    #[error("region {id} {problem}")]
    #[non_exhaustive]
    Region {
        /// Its number.
        id: u16,
        /// What is wrong with it.
        problem: &'static str,
    },
}

/// A piece of the map. A worker first chooses the regions to cross, and then its way through each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// Its number on the whole map.
    pub id: u16,
    /// Whether workers can walk in it.
    pub walkable: bool,
    /// Regions of one group are connected.
    pub group: u16,
    /// The point that stands for it in a route.
    pub center: Fine,
    /// The walkable regions that touch it, in the game's order, which decides ties between routes.
    pub neighbours: Vec<u16>,
}

impl Region {
    pub(crate) fn new(
        id: u16,
        walkable: bool,
        group: u16,
        center: Fine,
        neighbours: Vec<u16>,
    ) -> Self {
        Self { id, walkable, group, center, neighbours }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub walkable: bool,
    pub height: u8,
    pub region: u16,
}

/// A rectangle of walk cells, row by row.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Grid {
    /// The top left pixel.
    pub origin: Point,
    pub width: i32,
    pub height: i32,
    pub cells: Vec<Cell>,
}

impl Grid {
    #[inline]
    fn index(&self, column: i32, row: i32) -> Option<usize> {
        ((column as u32) < self.width as u32 && (row as u32) < self.height as u32)
            .then(|| (row * self.width + column) as usize)
    }

    #[inline]
    fn index_at(&self, pixel: Point) -> Option<usize> {
        // A pixel so far off that this wraps is still far off.
        self.index(
            pixel.x.wrapping_sub(self.origin.x) >> CELL.ilog2(),
            pixel.y.wrapping_sub(self.origin.y) >> CELL.ilog2(),
        )
    }

    fn is_walkable(&self, column: i32, row: i32) -> bool {
        self.index(column, row).is_some_and(|index| self.cells[index].walkable)
    }
}

/// The ground of a whole map, or of a window on it. Whatever lies outside a window is unwalkable.
#[derive(Clone, PartialEq, Eq)]
pub struct Terrain {
    map_size_tiles: (u32, u32),
    grid: Grid,
    /// In order of id.
    regions: Vec<Region>,
    /// For each id, its place in `regions`.
    places: Vec<Option<u16>>,
    faces: Faces,
}

impl Terrain {
    /// The terrain of a whole map, cut into regions as the game does it.
    ///
    /// Both arrays have an entry for each walk cell of 8 x 8 pixels, row by row; a tile has 4 x 4
    /// of them. Heights are 0, 1 or 2. As in the game, the strip under the console becomes
    /// unwalkable: the bottom row of tiles, and five tiles at each end of the row above.
    ///
    /// # Errors
    /// If a size or height is out of range, or the game would refuse the map as too broken up.
    pub fn from_map(
        width_tiles: u32,
        height_tiles: u32,
        walkable: &[bool],
        height: &[u8],
    ) -> Result<Self, TerrainError> {
        check_map_size((width_tiles, height_tiles))?;
        let (columns, rows) = (width_tiles as i32 * 4, height_tiles as i32 * 4);
        check_cell_count("walkability", walkable.len(), (columns * rows) as usize)?;
        check_cell_count("ground height", height.len(), walkable.len())?;
        let cells = (0..).zip(walkable.iter().zip(height)).map(|(index, (&walkable, &height))| {
            let tile = Point::new(index % columns / 4, index / columns / 4);
            Cell {
                walkable: walkable && !regions::is_under_console(tile, columns / 4, rows / 4),
                height,
                region: 0,
            }
        });
        let mut grid =
            Grid { origin: Point::default(), width: columns, height: rows, cells: cells.collect() };
        let regions = regions::make(&mut grid)?;
        Self::checked((width_tiles, height_tiles), grid, regions)
    }

    pub(crate) fn checked(
        map_size_tiles: (u32, u32),
        grid: Grid,
        mut regions: Vec<Region>,
    ) -> Result<Self, TerrainError> {
        let refuse = |id, problem| Err(TerrainError::Region { id, problem });
        regions.sort_by_key(|region| region.id);
        if let Some(pair) = regions.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return refuse(pair[0].id, "is listed twice");
        }
        for region in &regions {
            if usize::from(region.id) >= MAX_REGIONS || region.neighbours.len() > MAX_REGIONS {
                return Err(TerrainError::TooManyRegions);
            } else if !map_bounds(map_size_tiles).contains(region.center.pixel()) {
                return refuse(region.id, "has its centre off the map");
            }
        }
        let terrain = Self::assemble(map_size_tiles, grid, regions);
        for cell in &terrain.grid.cells {
            if cell.height > 2 {
                return Err(TerrainError::Height(cell.height));
            } else if terrain.region(cell.region).is_none() {
                return refuse(cell.region, "is in the grid but not in the list of regions");
            }
        }
        Ok(terrain)
    }

    fn assemble(map_size_tiles: (u32, u32), grid: Grid, regions: Vec<Region>) -> Self {
        let mut places = vec![None; regions.last().map_or(0, |region| usize::from(region.id) + 1)];
        for (place, region) in (0..).zip(&regions) {
            places[usize::from(region.id)] = Some(place);
        }
        Self { map_size_tiles, faces: Faces::of(&grid), grid, regions, places }
    }

    /// The part of this terrain under `area`, in whole cells, with the regions that reach into it.
    pub fn window(&self, area: Rect) -> Self {
        let whole = self.area();
        let cell = |x, y| {
            let offset = whole.nearest(Point::new(x, y)) - self.grid.origin;
            Point::new(offset.x / CELL, offset.y / CELL)
        };
        let cut = Rect::spanning(cell(area.left, area.top), cell(area.right, area.bottom));
        let rows = self
            .grid
            .cells
            .chunks(self.grid.width as usize)
            .take(cut.bottom as usize + 1)
            .skip(cut.top as usize);
        let cells: Vec<Cell> =
            rows.flat_map(|row| &row[cut.left as usize..=cut.right as usize]).copied().collect();
        let mut inside = vec![false; self.places.len()];
        for cell in &cells {
            inside[usize::from(cell.region)] = true;
        }
        let regions =
            self.regions.iter().filter(|region| inside[usize::from(region.id)]).cloned().collect();
        let origin = self.grid.origin + Point::new(cut.left * CELL, cut.top * CELL);
        let grid = Grid {
            origin,
            width: cut.right - cut.left + 1,
            height: cut.bottom - cut.top + 1,
            cells,
        };
        Self::assemble(self.map_size_tiles, grid, regions)
    }

    /// A copy in which the cell under each given pixel is walkable or not. The regions stay.
    #[cfg(feature = "unstable")]
    pub fn with_walkable(&self, changes: impl IntoIterator<Item = (Point, bool)>) -> Self {
        let mut changed = self.clone();
        let mut cells = Vec::new();
        for (pixel, walkable) in changes {
            if let Some(index) = self.grid.index_at(pixel) {
                changed.grid.cells[index].walkable = walkable;
                cells.push(Point::new(
                    index as i32 % self.grid.width,
                    index as i32 / self.grid.width,
                ));
            }
        }
        changed.faces.update(&changed.grid, &cells);
        changed
    }

    /// The pixels that this terrain describes.
    pub fn area(&self) -> Rect {
        let Grid { origin, width, height, .. } = self.grid;
        Rect::new(origin.x, origin.y, origin.x + width * CELL - 1, origin.y + height * CELL - 1)
    }

    /// The width and height of the whole map.
    pub fn map_size_tiles(&self) -> (u32, u32) {
        self.map_size_tiles
    }

    /// Whether the ground at `pixel` can be walked on. Units play no part.
    pub fn is_walkable(&self, pixel: Point) -> bool {
        self.cell(pixel).is_some_and(|cell| cell.walkable)
    }

    /// Whether all the ground under `bounds` can be walked on.
    pub fn fits(&self, bounds: Rect) -> bool {
        let cells = |from: i32, to: i32, origin: i32| {
            (from - origin).div_euclid(CELL)..=(to - origin).div_euclid(CELL)
        };
        cells(bounds.top, bounds.bottom, self.grid.origin.y).all(|row| {
            cells(bounds.left, bounds.right, self.grid.origin.x)
                .all(|column| self.grid.is_walkable(column, row))
        })
    }

    /// The level of the ground at `pixel`: 0, 1 or 2.
    pub fn ground_height(&self, pixel: Point) -> u8 {
        self.cell(pixel).map_or(0, |cell| cell.height)
    }

    /// The region that holds `pixel`, if it is within [`Self::area`].
    #[cfg(feature = "unstable")]
    pub fn region_at(&self, pixel: Point) -> Option<&Region> {
        self.region_under(pixel)
    }

    pub(crate) fn region_under(&self, pixel: Point) -> Option<&Region> {
        self.region(self.region_id_at(pixel)?)
    }

    /// The regions that reach into [`Self::area`], in order of id.
    #[cfg(feature = "unstable")]
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// Whether the terrain lets a worker walk from one pixel to the other.
    pub fn connected(&self, a: Point, b: Point) -> bool {
        self.region_under(a).zip(self.region_under(b)).is_some_and(|(a, b)| a.group == b.group)
    }

    pub(crate) fn listed_regions(&self) -> &[Region] {
        &self.regions
    }

    pub(crate) fn region(&self, id: u16) -> Option<&Region> {
        self.places.get(usize::from(id))?.map(|place| &self.regions[usize::from(place)])
    }

    pub(crate) fn region_id_at(&self, pixel: Point) -> Option<u16> {
        self.cell(pixel).map(|cell| cell.region)
    }

    pub(crate) fn map_bounds(&self) -> Rect {
        map_bounds(self.map_size_tiles)
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    fn cell(&self, pixel: Point) -> Option<Cell> {
        self.grid.index_at(pixel).map(|index| self.grid.cells[index])
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("area", &self.area())
            .field("regions", &self.regions.len())
            .finish_non_exhaustive()
    }
}

pub(crate) fn map_bounds((width, height): (u32, u32)) -> Rect {
    Rect::new(0, 0, width as i32 * TILE - 1, height as i32 * TILE - 1)
}

pub(crate) fn check_map_size((width, height): (u32, u32)) -> Result<(), TerrainError> {
    let sides = 1..=MAX_TILES;
    if sides.contains(&width) && sides.contains(&height) {
        Ok(())
    } else {
        Err(TerrainError::MapSize(width, height))
    }
}

fn check_cell_count(what: &'static str, found: usize, expected: usize) -> Result<(), TerrainError> {
    if found == expected { Ok(()) } else { Err(TerrainError::CellCount { what, found, expected }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_terrain_has_the_faces_of_one_made_anew() {
        let walkable: Vec<bool> = (0..32 * 32).map(|cell| cell % 7 != 0).collect();
        let terrain = Terrain::from_map(8, 8, &walkable, &[0; 32 * 32]).unwrap();
        for step in 0..40 {
            let pixel = |n: i32| Point::new(n * 37 % 256, n * 101 % 256);
            let changed =
                terrain.with_walkable([(pixel(step), step == 0), (pixel(7 * step), true)]);
            assert!(changed.faces == Faces::of(&changed.grid), "{step}");
        }
    }
}
