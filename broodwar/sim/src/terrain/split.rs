//! Shares the cells of partly walkable tiles between a walkable and a blocked region.

use super::regions::{NEIGHBOURS, Tiles, cells_of_tile, is_under_console};
use super::{Grid, Region};
use crate::Point;

/// The regions that a tile gives to its unwalkable and to its walkable cells, in that order.
type Shares = [usize; 2];

/// Writes the region of every cell into the grid.
pub(super) fn assign_cells(grid: &mut Grid, tiles: &Tiles, regions: &[Region]) {
    let mut splits: Vec<Option<Shares>> = vec![None; (tiles.width * tiles.height) as usize];
    for tile in tiles.all() {
        let Some(own) = tiles.owner(tile) else { continue };
        let mut shares = [own; 2];
        let walkable_cells = count_cells(grid, tile, Point::default(), true);
        if (1..16).contains(&walkable_cells) && !is_under_console(tile, tiles.width, tiles.height) {
            // The odd cells are those that are unlike their tile.
            let odd = !regions[own].walkable;
            let offer = best_offer(grid, tiles, regions, &splits, tile, odd);
            shares[usize::from(odd)] =
                offer.filter(|&region| !odd || regions[region].walkable).unwrap_or(own);
            splits[tiles.index(tile)] = Some(shares);
        }
        for cell in cells_of_tile() {
            if let Some(index) = grid.index(tile.x * 4 + cell.x, tile.y * 4 + cell.y) {
                grid.cells[index].region = shares[usize::from(grid.cells[index].walkable)] as u16;
            }
        }
    }
}

/// The region of the neighbour that most odd cells face, among those that can take such cells.
fn best_offer(
    grid: &Grid,
    tiles: &Tiles,
    regions: &[Region],
    splits: &[Option<Shares>],
    tile: Point,
    odd: bool,
) -> Option<usize> {
    let offsets = if odd { &NEIGHBOURS[..4] } else { &NEIGHBOURS[..] };
    let (mut best, mut most_cells) = (None, 0);
    for &offset in offsets.iter().rev() {
        let neighbour = tile + offset;
        let Some(owner) = tiles.owner(neighbour) else { continue };
        let offer = match splits[tiles.index(neighbour)] {
            None => (regions[owner].walkable == odd).then_some(owner),
            Some(shares) => (count_cells(grid, neighbour, Point::default() - offset, odd) > 0)
                .then_some(shares[usize::from(odd)]),
        };
        let cells = count_cells(grid, tile, offset, odd);
        if offer.is_some() && cells > most_cells {
            (best, most_cells) = (offer, cells);
        }
    }
    best
}

/// Counts a tile's cells of one walkability on the side or corner towards `offset`; in the whole
/// tile if that is zero.
fn count_cells(grid: &Grid, tile: Point, offset: Point, walkable: bool) -> usize {
    let faces = |cell: i32, offset: i32| offset == 0 || cell == if offset < 0 { 0 } else { 3 };
    cells_of_tile()
        .filter(|cell| faces(cell.x, offset.x) && faces(cell.y, offset.y))
        .filter(|cell| grid.is_walkable(tile.x * 4 + cell.x, tile.y * 4 + cell.y) == walkable)
        .count()
}
