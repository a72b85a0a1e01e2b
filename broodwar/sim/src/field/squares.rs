//! An index that tells in two loads that a step meets nothing, and else which solids it may meet.

use crate::terrain::CELL;
use crate::{Point, Rect, SolidId, Terrain};

/// Pixels along a square, which is also the bits in a row of it.
const SIDE: i32 = 32;
/// Walk cells along it.
const CELLS: usize = (SIDE / CELL) as usize;

/// A bit for each pixel of a square on which a worker overlaps a solid or is near a wall, row by row.
type Covered = [u32; SIDE as usize];

/// No pixel is covered, or all count as covered because some are near a wall.
const OPEN: u32 = 0;
const WALLED: u32 = 1;

#[derive(Clone)]
pub(super) struct Squares {
    /// The squares on the border of this stand for all that lies outside.
    area: Rect,
    columns: usize,
    /// For each square of the area, its place in the two lists below. Squares that never had a solid
    /// near share the first two places, [`OPEN`] and [`WALLED`].
    places: Vec<u32>,
    covered: Vec<Covered>,
    /// The solids that a worker can overlap with its centre in the square, oldest first.
    solids: Vec<Vec<(SolidId, Rect)>>,
}

impl Squares {
    pub fn new(terrain: &Terrain) -> Self {
        let area = terrain.area();
        let count = |from: i32, to: i32| ((to - from) / SIDE + 1) as usize;
        let columns = count(area.left, area.right);
        let mut places = vec![OPEN; columns * count(area.top, area.bottom)];
        for (row, cells) in terrain.near_wall_rows().enumerate() {
            let places = &mut places[row / CELLS * columns..];
            for (place, cells) in places.iter_mut().zip(cells.chunks(CELLS)) {
                *place |= cells
                    .iter()
                    .fold(OPEN, |place, &is_near| place | (WALLED * u32::from(is_near)));
            }
        }
        let covered = vec![[0; SIDE as usize], [u32::MAX; SIDE as usize]];
        Self { area, columns, places, covered, solids: vec![Vec::new(); 2] }
    }

    pub fn insert(&mut self, terrain: &Terrain, id: SolidId, bounds: Rect) {
        for (index, corner) in self.near(bounds) {
            if self.places[index] <= WALLED {
                self.places[index] = self.solids.len() as u32;
                self.covered.push(near_walls(terrain, corner));
                self.solids.push(Vec::new());
            }
            let place = self.places[index] as usize;
            self.solids[place].push((id, bounds));
            cover(&mut self.covered[place], corner, bounds);
        }
    }

    pub fn remove(&mut self, terrain: &Terrain, id: SolidId, bounds: Rect) {
        for (index, corner) in self.near(bounds) {
            let place = self.places[index] as usize;
            self.solids[place].retain(|&(other, _)| other != id);
            self.covered[place] = near_walls(terrain, corner);
            for &(_, bounds) in &self.solids[place] {
                cover(&mut self.covered[place], corner, bounds);
            }
        }
    }

    /// True if a step that ends on `at` surely meets neither a solid nor the terrain.
    #[inline(always)]
    pub fn is_open(&self, at: Point) -> bool {
        let (x, y) =
            ((at.x - self.area.left) as u32 as usize, (at.y - self.area.top) as u32 as usize);
        let (column, row) = (x / SIDE as usize, y / SIDE as usize);
        let place = self.places.get(row.wrapping_mul(self.columns).wrapping_add(column));
        column < self.columns
            && place.is_some_and(|&place| {
                self.covered[place as usize][y % SIDE as usize] >> (x % SIDE as usize) & 1 == 0
            })
    }

    /// The solids that a worker at `at` may overlap.
    #[inline]
    pub fn solids_near(&self, at: Point) -> &[(SolidId, Rect)] {
        let Point { x, y } = self.offset(at);
        &self.solids[self.places[(y / SIDE) as usize * self.columns + (x / SIDE) as usize] as usize]
    }

    #[inline]
    fn offset(&self, at: Point) -> Point {
        self.area.nearest(at) - Point::new(self.area.left, self.area.top)
    }

    /// The index and the top left pixel of each square from which a worker can touch `bounds`.
    fn near(&self, bounds: Rect) -> impl Iterator<Item = (usize, Point)> + use<> {
        let (ring, area, columns) = (bounds.ring(), self.area, self.columns);
        let first = self.offset(Point::new(ring.left, ring.top));
        let last = self.offset(Point::new(ring.right, ring.bottom));
        (first.y / SIDE..=last.y / SIDE).flat_map(move |row| {
            (first.x / SIDE..=last.x / SIDE).map(move |column| {
                let corner = Point::new(area.left + column * SIDE, area.top + row * SIDE);
                (row as usize * columns + column as usize, corner)
            })
        })
    }
}

/// Sets the bits for a solid with this box, in the square whose top left pixel is `corner`.
fn cover(covered: &mut Covered, corner: Point, bounds: Rect) {
    let own = Rect::new(corner.x, corner.y, corner.x + SIDE - 1, corner.y + SIDE - 1);
    let Some(part) = bounds.ring().grown(-1).intersection(own) else { return };
    let row = (u32::MAX << (part.left - own.left)) & (u32::MAX >> (own.right - part.right));
    for y in part.top..=part.bottom {
        covered[(y - own.top) as usize] |= row;
    }
}

/// The bits for the terrain alone, in the square whose top left pixel is `corner`.
fn near_walls(terrain: &Terrain, corner: Point) -> Covered {
    let row = |row: i32| {
        let is_near =
            |column: &i32| terrain.is_near_wall(corner + Point::new(column * CELL, row * CELL));
        (0..CELLS as i32).filter(is_near).fold(0, |bits, column| bits | 0xff << (column * CELL))
    };
    let rows: [u32; CELLS] = std::array::from_fn(|index| row(index as i32));
    std::array::from_fn(|y| rows[y / CELL as usize])
}
