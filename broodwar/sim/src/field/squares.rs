//! An index that tells in two loads whether a worker overlaps a solid.

use crate::{Point, Rect, SolidId, worker_box};

/// Pixels along a square, which is also the bits in a row of it.
const SIDE: i32 = 32;

/// A bit for each pixel of a square on which a worker overlaps a solid, row by row.
type Covered = [u32; SIDE as usize];

#[derive(Clone)]
pub(super) struct Squares {
    /// The squares on the border of this stand for all that lies outside.
    area: Rect,
    columns: usize,
    /// For each square of the area, its place in the two lists below. The first place is shared by
    /// all squares that never had a solid near.
    places: Vec<u32>,
    covered: Vec<Covered>,
    /// The solids that a worker can overlap with its centre in the square, oldest first.
    solids: Vec<Vec<(SolidId, Rect)>>,
}

impl Squares {
    pub fn new(area: Rect) -> Self {
        let count = |from: i32, to: i32| ((to - from) / SIDE + 1) as usize;
        let columns = count(area.left, area.right);
        let places = vec![0; columns * count(area.top, area.bottom)];
        Self { area, columns, places, covered: vec![Covered::default()], solids: vec![Vec::new()] }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn insert(&mut self, id: SolidId, bounds: Rect) {
        for (index, corner) in self.near(bounds) {
            if self.places[index] == 0 {
                self.places[index] = self.solids.len() as u32;
                self.covered.push(Covered::default());
                self.solids.push(Vec::new());
            }
            let place = self.places[index] as usize;
            self.solids[place].push((id, bounds));
            cover(&mut self.covered[place], corner, bounds);
        }
    }

    pub fn remove(&mut self, id: SolidId, bounds: Rect) {
        for (index, corner) in self.near(bounds) {
            let place = self.places[index] as usize;
            self.solids[place].retain(|&(other, _)| other != id);
            self.covered[place] = Covered::default();
            for &(_, bounds) in &self.solids[place] {
                cover(&mut self.covered[place], corner, bounds);
            }
        }
    }

    /// Whether a worker at `at` overlaps no solid.
    #[inline(always)]
    pub fn is_clear(&self, at: Point) -> bool {
        let (x, y) =
            ((at.x - self.area.left) as u32 as usize, (at.y - self.area.top) as u32 as usize);
        let (column, row) = (x / SIDE as usize, y / SIDE as usize);
        match self.places.get(row.wrapping_mul(self.columns).wrapping_add(column)) {
            Some(&place) if column < self.columns => {
                self.covered[place as usize][y % SIDE as usize] >> (x % SIDE as usize) & 1 == 0
            }
            _ => self.is_clear_outside(at),
        }
    }

    #[cold]
    fn is_clear_outside(&self, at: Point) -> bool {
        !self.solids_near(at).iter().any(|(_, bounds)| bounds.overlaps(worker_box(at)))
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
