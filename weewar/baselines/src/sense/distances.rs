//! What never changes on a map, worked out when it is first needed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use tempi_rules::{Board, Class, Ground, Hex, Map, TurnMap, UnitKind};

use super::{KINDS, TerrainWindow, stride};

/// A thread starts new tables once the old ones have grown to this size.
const MOST_BYTES: usize = 24_000_000;

/// With more buildings than this, neighbours share their tables for all but captures.
const MOST_LANDMARKS: usize = 64;

/// How a bot measures the way to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    /// By the route of fewest turns.
    Turns,
    /// As the crow flies.
    Straight,
}

/// For each hex, the turns to some goals, with a fraction.
#[derive(Clone, Debug)]
pub(crate) struct TurnField(Box<[u16]>);

impl TurnField {
    const PARTS: f32 = 72.0;
    /// What a hex with no way to the goals reads, or more.
    pub const NEVER: f32 = 900.0;

    fn new(board: &Board, turns: impl Fn(Hex) -> Option<f32>) -> Self {
        let mut row = vec![u16::MAX; board.slots()];
        for &hex in board.hexes() {
            if let Some(turns) = turns(hex) {
                row[hex.index()] = (turns.min(Self::NEVER - 1.0) * Self::PARTS + 0.5) as u16;
            }
        }
        Self(row.into())
    }

    pub fn nowhere(board: &Board) -> Self {
        Self(vec![u16::MAX; board.slots()].into())
    }

    pub fn from_turns(board: &Board, map: &TurnMap) -> Self {
        Self::new(board, |hex| map.fractional_turns(hex))
    }

    /// Plain distance to within `range` of the nearest goal, at the kind's pace on open ground.
    pub fn straight(board: &Board, kind: UnitKind, goals: &[Hex], range: u32) -> Self {
        Self::new(board, |hex| {
            let nearest = goals.iter().map(|&goal| board.distance(hex, goal)).min()?;
            Some(nearest.saturating_sub(range) as f32 / stride(kind) as f32)
        })
    }

    #[inline]
    pub fn turns(&self, hex: Hex) -> f32 {
        f32::from(self.0[hex.index()]) / Self::PARTS
    }

    /// Lowers each hex to `other` and `extra` turns more, where that is less.
    pub fn or_else(&mut self, other: &Self, extra: f32) {
        let extra = (extra * Self::PARTS) as u16;
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own = other.saturating_add(extra).min(*own);
        }
    }

    /// Gives each hex the least of itself and its neighbours.
    fn spread(&self, board: &Board) -> Self {
        let mut row = self.0.clone();
        for &hex in board.hexes() {
            let around = board.neighbours(hex).map(|next| self.0[next.index()]);
            row[hex.index()] = around.fold(self.0[hex.index()], u16::min);
        }
        Self(row)
    }
}

#[derive(Default)]
struct Tables {
    march: [OnceLock<TurnField>; KINDS],
    fire: [OnceLock<TurnField>; KINDS],
}

/// Turns between buildings and hexes, and the terrain around each hex.
pub(crate) struct TurnDistances {
    map: Arc<Map>,
    pub metric: Metric,
    /// By the building's place in [`Board::buildings`].
    tables: Vec<OnceLock<Box<Tables>>>,
    /// For each building, the one that stands in for it where a rough answer will do.
    landmarks: Vec<usize>,
    windows: [OnceLock<Vec<OnceLock<Box<TerrainWindow>>>>; Class::ALL.len()],
    bytes: AtomicUsize,
}

impl TurnDistances {
    /// The tables of a map. Each thread keeps its last, so a bot holds none between its turns.
    pub fn of(map: &Arc<Map>, metric: Metric) -> Arc<Self> {
        thread_local! {
            static LAST: RefCell<[Option<Arc<TurnDistances>>; 2]> = const { RefCell::new([None, None]) };
        }
        LAST.with_borrow_mut(|last| {
            let last = &mut last[metric as usize];
            last.take_if(|distances| {
                !Arc::ptr_eq(&distances.map, map)
                    || distances.bytes.load(Ordering::Relaxed) > MOST_BYTES
            });
            last.get_or_insert_with(|| Arc::new(Self::new(map, metric))).clone()
        })
    }

    fn new(map: &Arc<Map>, metric: Metric) -> Self {
        let board = map.board();
        let group = |cell: i16| {
            let mut first = HashMap::new();
            let landmark = |(index, &hex)| {
                let at = board.coord(hex);
                *first.entry((at.x / cell, at.y / cell, board.terrain(hex))).or_insert(index)
            };
            let landmarks: Vec<_> = board.buildings().iter().enumerate().map(landmark).collect();
            (first.len() <= MOST_LANDMARKS).then_some(landmarks)
        };
        Self {
            map: map.clone(),
            metric,
            tables: board.buildings().iter().map(|_| OnceLock::new()).collect(),
            landmarks: (1..).find_map(group).expect("one cell can hold the whole map"),
            windows: Default::default(),
            bytes: AtomicUsize::new(0),
        }
    }

    /// Whether the map has so many buildings that a bot should look only at the near ones.
    pub fn is_crowded(&self) -> bool {
        self.tables.len() > MOST_LANDMARKS
    }

    /// The turns from every hex to a building.
    #[inline]
    pub fn march(&self, kind: UnitKind, building: usize) -> &TurnField {
        self.tables[building].get_or_init(Box::default).march[kind.index()].get_or_init(|| {
            let board = self.map.board();
            let goal = board.buildings()[building];
            self.bytes.fetch_add(2 * board.slots(), Ordering::Relaxed);
            match self.metric {
                Metric::Turns => {
                    TurnField::from_turns(board, &Ground::terrain(board, kind).turns_to([goal]))
                }
                Metric::Straight => TurnField::straight(board, kind, &[goal], 0),
            }
        })
    }

    /// As [`TurnDistances::march`], but only roughly on a crowded map.
    #[inline]
    pub fn rough_march(&self, kind: UnitKind, building: usize) -> &TurnField {
        self.march(kind, self.landmarks[building])
    }

    /// About how many turns a unit built at a building needs to have each hex in range.
    pub fn fire(&self, kind: UnitKind, building: usize) -> &TurnField {
        let landmark = self.landmarks[building];
        self.tables[landmark].get_or_init(Box::default).fire[kind.index()].get_or_init(|| {
            let board = self.map.board();
            let range = kind.range(Class::Boat).map_or(1, |range| *range.end());
            (1..range).fold(self.march(kind, landmark).spread(board), |row, _| row.spread(board))
        })
    }

    pub fn window(&self, class: Class, hex: Hex) -> &TerrainWindow {
        let board = self.map.board();
        let windows =
            self.windows[class.index()].get_or_init(|| vec![OnceLock::new(); board.slots()]);
        windows[hex.index()].get_or_init(|| Box::new(TerrainWindow::new(board, hex, class)))
    }
}
