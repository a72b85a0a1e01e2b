//! Cuts a map into regions as the game does when it loads one: grow rectangles of like tiles,
//! spread them, merge the small ones, and link those that touch.

use std::collections::BTreeSet;

use super::{Grid, MAX_REGIONS, Region, TILE, TerrainError, split};
use crate::{Fine, Point, Rect};

/// A tile's eight neighbours in the game's order: the straight ones, then the diagonal ones.
pub(super) const NEIGHBOURS: [Point; 8] = [
    Point::new(0, -1),
    Point::new(-1, 0),
    Point::new(1, 0),
    Point::new(0, 1),
    Point::new(-1, -1),
    Point::new(1, -1),
    Point::new(-1, 1),
    Point::new(1, 1),
];

/// The largest rectangle that a region starts from, in tiles.
const MAX_WIDTH: i32 = 8;
const MAX_HEIGHT: i32 = 7;
/// Further rectangles tried in the hope of a larger one.
const RETRIES: usize = 25;
/// A region with fewer tiles is merged away, and a rectangle with no more counts as small.
const SMALL: i32 = 6;
/// While this many regions remain, ever larger ones are merged.
const CROWDED: usize = 2500;

/// A region holds tiles of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blocked,
    Low,
    Middle,
    High,
}

/// Whether a tile is in the strip that the game makes unwalkable at the bottom of every map.
pub(super) fn is_under_console(tile: Point, width: i32, height: i32) -> bool {
    tile.y == height - 1 || (tile.y == height - 2 && (tile.x < 5 || tile.x >= width - 5))
}

/// The 16 cells of a tile, as offsets from its first.
pub(super) fn cells_of_tile() -> impl Iterator<Item = Point> + Clone {
    (0..16).map(|cell| Point::new(cell % 4, cell / 4))
}

fn kind_of(grid: &Grid, tile: Point) -> Kind {
    let cells = cells_of_tile()
        .filter_map(|cell| grid.index(tile.x * 4 + cell.x, tile.y * 4 + cell.y))
        .map(|index| grid.cells[index]);
    let at_least = |height| cells.clone().filter(|cell| cell.height >= height).count();
    if cells.clone().filter(|cell| cell.walkable).count() <= 12 {
        Kind::Blocked
    } else if at_least(2) >= 12 {
        Kind::High
    } else if at_least(1) >= 12 {
        Kind::Middle
    } else {
        Kind::Low
    }
}

/// A region in the making.
struct Draft {
    kind: Kind,
    center: Point,
    /// The tiles within which it has spread so far.
    frame: Rect,
    /// Its number of tiles; 0 once it is merged away.
    size: i32,
    touches: Vec<usize>,
}

/// The map in tiles, each with the region that it belongs to.
pub(super) struct Tiles {
    pub width: i32,
    pub height: i32,
    kinds: Vec<Kind>,
    owners: Vec<Option<usize>>,
    /// The indices of tiles without an owner.
    unassigned: BTreeSet<usize>,
    drafts: Vec<Draft>,
}

/// Makes the regions of a whole map, and writes each cell's region into the grid.
pub(super) fn make(grid: &mut Grid) -> Result<Vec<Region>, TerrainError> {
    let mut tiles = Tiles::new(grid);
    tiles.cover()?;
    tiles.link(grid);
    tiles.merge();
    tiles.link(grid);
    let regions = tiles.regions();
    split::assign_cells(grid, &tiles, &regions);
    Ok(regions)
}

fn area(rectangle: Rect) -> i32 {
    (rectangle.right - rectangle.left + 1) * (rectangle.bottom - rectangle.top + 1)
}

/// The tiles of a rectangle in reading order.
fn tiles_of(rectangle: Rect) -> impl Iterator<Item = Point> {
    (rectangle.top..=rectangle.bottom)
        .flat_map(move |y| (rectangle.left..=rectangle.right).map(move |x| Point::new(x, y)))
}

impl Tiles {
    fn new(grid: &Grid) -> Self {
        let (width, height) = (grid.width / 4, grid.height / 4);
        let kinds: Vec<Kind> = tiles_of(Rect::new(0, 0, width - 1, height - 1))
            .map(|tile| kind_of(grid, tile))
            .collect();
        Self {
            width,
            height,
            owners: vec![None; kinds.len()],
            unassigned: (0..kinds.len()).collect(),
            kinds,
            drafts: Vec::new(),
        }
    }

    fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width - 1, self.height - 1)
    }

    /// Every tile in reading order.
    pub fn all(&self) -> impl Iterator<Item = Point> + use<> {
        tiles_of(self.bounds())
    }

    pub fn index(&self, tile: Point) -> usize {
        (tile.y * self.width + tile.x) as usize
    }

    /// The region of a tile, if it is on the map and has one.
    pub fn owner(&self, tile: Point) -> Option<usize> {
        if self.bounds().contains(tile) { self.owners[self.index(tile)] } else { None }
    }

    fn fits(&self, tile: Point, kind: Kind) -> bool {
        let index = self.index(tile);
        self.owners[index].is_none() && self.kinds[index] == kind
    }

    fn assign(&mut self, tile: Point, region: usize) {
        let index = self.index(tile);
        self.owners[index] = Some(region);
        self.unassigned.remove(&index);
        self.drafts[region].size += 1;
    }

    /// Gives every tile a region, largest rectangles first as far as a short look ahead finds them.
    fn cover(&mut self) -> Result<(), TerrainError> {
        self.found(Rect { top: self.height - 1, ..self.bounds() });
        let mut cursor = 0;
        let mut previous_area = MAX_WIDTH * MAX_HEIGHT;
        let mut met_small = false;
        while let Some(mut best) = self.next_rectangle(cursor) {
            let mut tried = best;
            for _ in 0..RETRIES {
                if area(best) >= previous_area {
                    break;
                }
                tried = self.next_rectangle(self.after(tried)).unwrap_or(tried);
                if area(tried) > area(best) {
                    best = tried;
                }
            }
            if self.drafts.len() == MAX_REGIONS {
                return Err(TerrainError::TooManyRegions);
            }
            let region = self.found(best);
            self.spread(region);
            (cursor, previous_area) = (self.after(best), area(best));
            if previous_area <= SMALL && !met_small {
                met_small = true;
                (1..self.drafts.len()).for_each(|region| self.spread(region));
            }
        }
        Ok(())
    }

    /// The index of the tile after a rectangle's top right one.
    fn after(&self, rectangle: Rect) -> usize {
        self.index(Point::new(rectangle.right, rectangle.top)) + 1
    }

    /// The rectangle from the first unassigned tile at or after `cursor`, wrapping round.
    fn next_rectangle(&self, cursor: usize) -> Option<Rect> {
        let &index = self.unassigned.range(cursor..).next().or(self.unassigned.first())?;
        let (x, y, kind) =
            (index as i32 % self.width, index as i32 / self.width, self.kinds[index]);
        let (mut width, mut height) = (1, 1);
        let (mut right, mut down, mut both) = (true, true, true);
        while (right || down)
            && width < MAX_WIDTH
            && height < MAX_HEIGHT
            && x + width < self.width
            && y + height < self.height
        {
            right &= (y..y + height).all(|row| self.fits(Point::new(x + width, row), kind));
            down &= (x..x + width).all(|column| self.fits(Point::new(column, y + height), kind));
            both &= self.fits(Point::new(x + width, y + height), kind);
            height += i32::from(down);
            width += i32::from(right && (both || !down));
        }
        Some(Rect::new(x, y, x + width.min(3 * height) - 1, y + height.min(3 * width) - 1))
    }

    /// Makes a rectangle the next region.
    fn found(&mut self, rectangle: Rect) -> usize {
        let middle = |first: i32, last: i32| (first + last + 1) / 2 * TILE + TILE / 2;
        let center = Point::new(
            middle(rectangle.left, rectangle.right),
            middle(rectangle.top, rectangle.bottom),
        );
        let kind = self.kinds[self.index(Point::new(rectangle.left, rectangle.top))];
        self.drafts.push(Draft { kind, center, frame: rectangle, size: 0, touches: Vec::new() });
        let region = self.drafts.len() - 1;
        tiles_of(rectangle).for_each(|tile| self.assign(tile, region));
        region
    }

    /// Lets a region take the like tiles that adjoin it, one tile further out than before.
    fn spread(&mut self, region: usize) {
        let Draft { kind, frame, .. } = self.drafts[region];
        let on_map = |x, y| self.bounds().nearest(Point::new(x, y));
        let frame = Rect::spanning(
            on_map(frame.left - 1, frame.top - 1),
            on_map(frame.right + 1, frame.bottom + 1),
        );
        self.drafts[region].frame = frame;
        for tile in tiles_of(frame).chain(tiles_of(frame)) {
            if self.fits(tile, kind)
                && NEIGHBOURS[..4].iter().any(|&offset| self.owner(tile + offset) == Some(region))
            {
                self.assign(tile, region);
            }
        }
    }

    /// Lists for each region those that touch it, in the order in which a scan meets them.
    fn link(&mut self, grid: &Grid) {
        self.drafts.iter_mut().for_each(|draft| draft.touches.clear());
        for tile in self.all() {
            for offset in NEIGHBOURS {
                let Some((here, there)) = self.owner(tile).zip(self.owner(tile + offset)) else {
                    continue;
                };
                if here == there || self.drafts[here].touches.contains(&there) {
                    continue;
                }
                let is_diagonal = offset.x != 0 && offset.y != 0;
                let both_walkable = self.drafts[here].kind != Kind::Blocked
                    && self.drafts[there].kind != Kind::Blocked;
                if !(is_diagonal && both_walkable) || is_corner_open(grid, tile, offset) {
                    self.drafts[here].touches.push(there);
                }
            }
        }
    }

    /// Merges each small region into its smallest like neighbour, and renumbers the rest.
    fn merge(&mut self) {
        let mut heirs: Vec<usize> = (0..self.drafts.len()).collect();
        // The game would go on for ever where no region has a like neighbour.
        for least in (SMALL..=MAX_WIDTH * MAX_HEIGHT).step_by(2) {
            for region in (1..self.drafts.len()).rev() {
                let Draft { kind, size, ref touches, .. } = self.drafts[region];
                if !(1..least).contains(&size) {
                    continue;
                }
                let like = touches.iter().filter(|&&other| {
                    other != 0 && self.drafts[other].size > 0 && self.drafts[other].kind == kind
                });
                if let Some(&heir) = like.min_by_key(|&&other| self.drafts[other].size) {
                    self.drafts[heir].size += size;
                    self.drafts[region].size = 0;
                    heirs[region] = heir;
                }
            }
            if self.drafts.iter().filter(|draft| draft.size > 0).count() < CROWDED {
                break;
            }
        }
        let remaining: Vec<usize> =
            (0..heirs.len()).filter(|&region| heirs[region] == region).collect();
        for owner in self.owners.iter_mut().flatten() {
            while heirs[*owner] != *owner {
                *owner = heirs[*owner];
            }
            *owner = remaining.partition_point(|region| region < owner);
        }
        self.drafts.retain(|draft| draft.size > 0);
    }

    fn regions(&self) -> Vec<Region> {
        let walkable = |region: usize| self.drafts[region].kind != Kind::Blocked;
        // Groups are numbered from 1 as they are met. The bottom row has one to itself.
        let mut groups = vec![0; self.drafts.len()];
        groups[0] = 0x4000;
        let mut group = 0;
        for first in 1..groups.len() {
            group += u16::from(groups[first] == 0);
            let mut stack = vec![first];
            while let Some(region) = stack.pop() {
                if groups[region] == 0 && walkable(region) == walkable(first) {
                    groups[region] = group;
                    stack.extend(&self.drafts[region].touches);
                }
            }
        }
        let describe = |(id, draft): (usize, &Draft)| {
            let neighbours = draft
                .touches
                .iter()
                .filter(|&&other| walkable(other))
                .map(|&other| other as u16)
                .collect();
            Region::new(id as u16, walkable(id), groups[id], Fine::from(draft.center), neighbours)
        };
        self.drafts.iter().enumerate().map(describe).collect()
    }
}

/// Whether there is room to walk across the corner between a tile and its diagonal neighbour.
fn is_corner_open(grid: &Grid, tile: Point, offset: Point) -> bool {
    let corner = Point::new(tile.x * 4 + 2 + 2 * offset.x, tile.y * 4 + 2 + 2 * offset.y);
    // The 2 x 2 cells that touch the corner from the side of `x` and `y`.
    let is_open = |x: i32, y: i32| {
        (0..4)
            .all(|cell| grid.is_walkable(corner.x + x - 1 + cell % 2, corner.y + y - 1 + cell / 2))
    };
    let Point { x, y } = offset;
    is_open(x, y) && is_open(-x, -y) && (is_open(x, -y) || is_open(-x, y))
}
