//! The turns between the hexes of one map, worked out as they are needed and then kept.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempi_rules::{Class, Ground, Hex, Map, Terrain, UnitKind};

use super::matchups::{KINDS, Matchup, Target, stride};

/// Turns are kept in sixteenths, which tell apart the hexes that are equally many turns away.
const PARTS: f32 = 16.0;

/// The ranges at which a goal counts as reached: 0 to stand on it, or up to 5 to fire on it.
const RANGES: usize = 6;

/// On a larger board, one search from all goals is quicker than keeping the turns to each.
const SMALL_BOARD: usize = 1100;

/// The most entries, buildings times hexes, that are kept for one kind of unit.
const MOST_ENTRIES: usize = 1_500_000;

/// The maps whose tables are kept for the next game.
const MAPS_KEPT: usize = 4;

/// For every hex, the turns that one kind of unit needs from there to the nearest of some goals.
#[derive(Clone, Debug)]
pub struct TurnsTo(Box<[u16]>);

impl TurnsTo {
    /// What [`TurnsTo::from`] gives where there is no way.
    pub const NEVER: f32 = u16::MAX as f32 * (1.0 / PARTS);

    /// The turns with a fraction. Rounded up, they are the whole turns that it takes.
    #[inline]
    pub fn from(&self, hex: Hex) -> f32 {
        f32::from(self.0[hex.index()]) * (1.0 / PARTS)
    }
}

/// Turns with a fraction, rounded up. It is quicker than `ceil` on processors that lack that.
#[inline]
pub fn whole(turns: f32) -> f32 {
    (turns + 0.95) as i32 as f32
}

type Lazy<T> = OnceLock<Box<[OnceLock<T>]>>;

/// Turns over bare terrain. What is kept changes only how fast an answer comes.
pub struct TurnDistances {
    map: Arc<Map>,
    /// By kind, range and goal.
    tables: [[Lazy<TurnsTo>; RANGES]; KINDS],
    /// By kind, hex and building.
    buildings: [OnceLock<Option<Box<[u16]>>>; KINDS],
    pub(crate) repairshops: Vec<Hex>,
    /// By class and hex.
    closed_sides: [OnceLock<Box<[u8]>>; Class::ALL.len()],
}

impl TurnDistances {
    /// Empty tables for a map.
    pub fn new(map: Arc<Map>) -> Self {
        let hexes = map.board().hexes().iter().copied();
        let repairshops =
            hexes.filter(|&hex| map.board().terrain(hex) == Terrain::Repairshop).collect();
        Self {
            map,
            repairshops,
            tables: Default::default(),
            buildings: Default::default(),
            closed_sides: Default::default(),
        }
    }

    /// The tables of a map, shared with the other bots that play on it.
    pub fn shared(map: &Arc<Map>) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<TurnDistances>>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|known| known.is_for(map));
        let tables = known.map_or_else(|| Arc::new(Self::new(map.clone())), |at| recent.remove(at));
        recent.insert(0, tables.clone());
        recent.truncate(MAPS_KEPT);
        tables
    }

    /// The map.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// Whether the tables hold for a map.
    pub fn is_for(&self, map: &Arc<Map>) -> bool {
        Arc::ptr_eq(&self.map, map) || self.map.board() == map.board()
    }

    /// How many of the six sides of a hex a class cannot leave it by.
    #[inline]
    pub(crate) fn closed_sides(&self, class: Class, hex: Hex) -> f32 {
        let counts = self.closed_sides[class.index()].get_or_init(|| {
            let board = self.map.board();
            let mut counts = vec![6; board.slots()].into_boxed_slice();
            for &hex in board.hexes() {
                let open = |&next: &Hex| board.terrain(next).move_cost(class).is_some();
                counts[hex.index()] -= board.neighbours(hex).filter(open).count() as u8;
            }
            counts
        });
        counts[hex.index()].into()
    }

    fn search(&self, kind: UnitKind, goals: impl Iterator<Item = (Hex, u8)>) -> TurnsTo {
        let board = self.map.board();
        let places = |(goal, range): (Hex, u8)| {
            let least = kind.stats().range_min;
            board.ring(goal, if least > 1 && range > 0 { least } else { 0 }, range)
        };
        let found = Ground::terrain(board, kind).turns_to(goals.flat_map(places));
        let mut parts = vec![u16::MAX; board.slots()].into_boxed_slice();
        for &hex in board.hexes() {
            if let Some(turns) = found.fractional_turns(hex) {
                parts[hex.index()] = (turns * PARTS).ceil() as u16;
            }
        }
        TurnsTo(parts)
    }

    #[inline]
    fn to_one(&self, kind: UnitKind, goal: Hex, range: u8) -> &TurnsTo {
        let table = self.tables[kind.index()][usize::from(range)]
            .get_or_init(|| (0..self.map.board().slots()).map(|_| OnceLock::new()).collect());
        table[goal.index()].get_or_init(|| self.search(kind, [(goal, range)].into_iter()))
    }

    /// The turns until a kind is within range of the nearest of some goals, each with its range.
    pub(crate) fn to_nearest(
        &self,
        kind: UnitKind,
        goals: impl Iterator<Item = (Hex, u8)>,
    ) -> TurnsTo {
        let slots = self.map.board().slots();
        if slots > SMALL_BOARD {
            return self.search(kind, goals);
        }
        let mut nearest = vec![u16::MAX; slots].into_boxed_slice();
        goals.for_each(|(goal, range)| keep_least(&mut nearest, &self.to_one(kind, goal, range).0));
        TurnsTo(nearest)
    }

    /// The turns until a kind on `from` has reached a building, given by its place among the board's.
    #[inline]
    pub(crate) fn to_building(&self, kind: UnitKind, from: Hex, building: usize) -> f32 {
        let board = self.map.board();
        match self.buildings[kind.index()].get_or_init(|| self.table_of_buildings(kind)) {
            Some(table) => {
                f32::from(table[from.index() * board.buildings().len() + building]) * (1.0 / PARTS)
            }
            None => {
                let steps = board.distance(from, board.buildings()[building]);
                steps.saturating_sub(range_to_building(kind).into()) as f32 / stride(kind) as f32
            }
        }
    }

    /// None for a map too large to keep it, where the turns over open ground must do.
    fn table_of_buildings(&self, kind: UnitKind) -> Option<Box<[u16]>> {
        let (buildings, slots) = (self.map.board().buildings(), self.map.board().slots());
        (buildings.len() * slots <= MOST_ENTRIES).then(|| {
            let mut table = vec![0; buildings.len() * slots].into_boxed_slice();
            for (place, &hex) in buildings.iter().enumerate() {
                let turns = self.search(kind, [(hex, range_to_building(kind))].into_iter());
                table[place..]
                    .iter_mut()
                    .step_by(buildings.len())
                    .zip(turns.0)
                    .for_each(|(to, from)| *to = from);
            }
            table
        })
    }
}

/// The range within which a kind has reached a building: on it to capture, or else able to fire on it.
#[inline]
pub fn range_to_building(kind: UnitKind) -> u8 {
    if kind.can_capture() { 0 } else { Matchup::of(kind, Target::CAPTURING).range }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn keep_least(least: &mut [u16], other: &[u16]) {
    least.iter_mut().zip(other).for_each(|(least, other)| *least = (*least).min(*other));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_up_they_are_the_turns_of_the_rules() {
        let map = Map::bundled("strait").unwrap();
        let (board, distances) = (map.board(), TurnDistances::new(map.clone()));
        let goals = &board.buildings()[..3];
        for kind in UnitKind::ALL {
            let exact = Ground::terrain(board, kind).turns_to(goals.iter().copied());
            let kept = distances.to_nearest(kind, goals.iter().map(|&goal| (goal, 0)));
            for &hex in board.hexes() {
                let turns = Some(kept.from(hex)).filter(|&turns| turns < TurnsTo::NEVER);
                assert_eq!(turns.map(|turns| turns.ceil() as u32), exact.turns(hex).map(|it| it.0));
            }
        }
    }
}
