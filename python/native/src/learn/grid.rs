//! One map laid out on the grid of the observations.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use tempi_rules::{Ground, Hex, Map, Terrain, UnitKind};

/// The nearness of a goal itself. It falls by 4 for each turn, down to 0.
pub const NEAREST: u8 = 100;
/// The planes that never change: one for each terrain, and the odd rows.
pub const FIXED_PLANES: usize = Terrain::ALL.len() + 1;

/// The most memory that all grids together spend on remembering routes.
const MOST_KEPT: usize = 256 << 20;
static KEPT: AtomicUsize = AtomicUsize::new(0);
/// On a larger grid, one search is quicker than merging a plane for every goal.
const MOST_CELLS_TO_KEEP: usize = 4096;
/// A goal is a hex itself, or the hexes in a range of up to 5 from it.
const RANGES: usize = 6;

/// The size and layout of the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub columns: u16,
    pub rows: u16,
    /// Whether each pair of rows is shifted, so that neighbours lie alike around every cell.
    pub axial: bool,
}

impl Shape {
    fn shift(self, y: usize) -> usize {
        if self.axial { usize::from(self.rows - 1) / 2 - y / 2 } else { 0 }
    }

    pub fn width(self) -> usize {
        usize::from(self.columns) + self.shift(0)
    }

    pub fn cells(self) -> usize {
        self.width() * usize::from(self.rows)
    }

    pub fn cell(self, x: usize, y: usize) -> usize {
        y * self.width() + x + self.shift(y)
    }
}

/// A hex to stand on if `range` is 0, or else to get within that range of.
#[derive(Clone, Copy)]
pub struct Goal {
    pub hex: Hex,
    pub range: u8,
}

type Planes = Box<[OnceLock<Box<[u8]>>]>;

pub struct Grid {
    pub map: Arc<Map>,
    pub cells: usize,
    pub fixed_planes: Vec<u8>,
    cell_of: Vec<u32>,
    /// By kind and range, and then by hex: the nearness of that one goal.
    nearness: Vec<OnceLock<Planes>>,
    kept: AtomicUsize,
}

impl Grid {
    pub fn new(shape: Shape, map: Arc<Map>) -> Result<Self, String> {
        let (board, info, cells) = (map.board(), map.info(), shape.cells());
        if info.width > shape.columns || info.height > shape.rows {
            let (name, Shape { columns, rows, .. }) = (map.title(), shape);
            let size = (info.width, info.height);
            return Err(format!(
                "the map {name:?} needs a size of {size:?}, not ({columns}, {rows})"
            ));
        }
        let (mut cell_of, mut fixed_planes) =
            (vec![0; board.slots()], vec![0; FIXED_PLANES * cells]);
        for &hex in board.hexes() {
            let at = board.coord(hex);
            let cell = shape.cell(at.x as usize, at.y as usize);
            cell_of[hex.index()] = cell as u32;
            fixed_planes[board.terrain(hex).index() * cells + cell] = 1;
            fixed_planes[Terrain::ALL.len() * cells + cell] = (at.y % 2) as u8;
        }
        let nearness = vec![OnceLock::new(); UnitKind::ALL.len() * RANGES];
        Ok(Self { map, cells, fixed_planes, cell_of, nearness, kept: AtomicUsize::new(0) })
    }

    #[inline]
    pub fn cell(&self, hex: Hex) -> usize {
        self.cell_of[hex.index()] as usize
    }

    /// Fills a plane of zeros with how near each hex is to the nearest goal, on terrain alone.
    pub fn write_nearness(
        &self,
        kind: UnitKind,
        goals: impl Iterator<Item = Goal>,
        plane: &mut [u8],
    ) {
        let mut others = Vec::new();
        for goal in goals {
            match self.remembered(kind, goal) {
                Some(near) => {
                    plane.iter_mut().zip(near).for_each(|(it, near)| *it = (*it).max(*near))
                }
                None => others.push(goal),
            }
        }
        if !others.is_empty() {
            self.search(kind, &others, plane);
        }
    }

    fn remembered(&self, kind: UnitKind, goal: Goal) -> Option<&[u8]> {
        let slots = self.map.board().slots();
        let planes = &self.nearness[kind.index() * RANGES + usize::from(goal.range)];
        let planes = self.keep(planes, slots * size_of::<OnceLock<Box<[u8]>>>(), || {
            vec![OnceLock::new(); slots].into()
        })?;
        let plane = self.keep(&planes[goal.hex.index()], self.cells, || {
            let mut plane = vec![0; self.cells];
            self.search(kind, &[goal], &mut plane);
            plane.into()
        });
        plane.map(|plane| &**plane)
    }

    /// What is in `place`. If nothing is, and there is room for so many bytes, it is made.
    fn keep<'a, T>(
        &self,
        place: &'a OnceLock<T>,
        bytes: usize,
        make: impl FnOnce() -> T,
    ) -> Option<&'a T> {
        place.get().or_else(|| {
            let has_room = self.cells <= MOST_CELLS_TO_KEEP && KEPT.load(Relaxed) < MOST_KEPT;
            has_room.then(|| {
                place.get_or_init(|| {
                    KEPT.fetch_add(bytes, Relaxed);
                    self.kept.fetch_add(bytes, Relaxed);
                    make()
                })
            })
        })
    }

    fn search(&self, kind: UnitKind, goals: &[Goal], plane: &mut [u8]) {
        let (board, least) = (self.map.board(), kind.stats().range_min);
        let ground = Ground::terrain(board, kind);
        let hexes =
            goals.iter().flat_map(|goal| board.ring(goal.hex, least.min(goal.range), goal.range));
        let way = ground.turns_to(hexes.filter(|&hex| ground.is_open(hex)));
        for &hex in board.hexes() {
            if let Some(turns) = way.fractional_turns(hex) {
                let cell = &mut plane[self.cell(hex)];
                *cell = (*cell).max(NEAREST.saturating_sub((4.0 * turns).ceil() as u8));
            }
        }
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        KEPT.fetch_sub(*self.kept.get_mut(), Relaxed);
    }
}
