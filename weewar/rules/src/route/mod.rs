//! Routes of fewest turns.
//!
//! Each kind of unit has a graph of its own: the vertices are the hexes it can stop on, and an edge
//! joins two that are one turn apart. The graph is never stored. `one_move` finds the
//! edges of one vertex, and `turn_map` searches the whole of it hex by hex.

mod greedy;
mod one_move;
mod step;
mod turn_map;
mod units;

use std::borrow::Cow;

pub use greedy::Greedy;
pub use one_move::Reach;
pub use turn_map::TurnMap;

use self::one_move::Window;
use self::step::Step;
use crate::{Board, Class, Game, Hex, Points, Seat, Turns, UnitKind};

/// The board as one kind of unit finds it.
///
/// ```
/// use tempi_rules::{Ground, Map, UnitKind};
///
/// let map = Map::bundled("lake")?;
/// let board = map.board();
/// let to_a_building = Ground::terrain(board, UnitKind::Tank).turns_to(board.buildings().iter().copied());
/// let farthest = board.hexes().iter().filter_map(|&hex| to_a_building.turns(hex)).max();
/// assert!(farthest.unwrap().0 > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ground<'a> {
    board: &'a Board,
    /// A [`Step`] for each slot.
    steps: Cow<'a, [u8]>,
    class: Class,
    mobility: Points,
    /// 0 where only the first move counts.
    second_move: Points,
}

/// A way from one hex to another in the fewest turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    stops: Vec<Hex>,
}

impl Route {
    /// How long it takes.
    pub fn turns(&self) -> Turns {
        Turns(self.stops.len() as u32)
    }

    /// Where each turn ends. The last is the goal.
    pub fn stops(&self) -> &[Hex] {
        &self.stops
    }
}

impl<'a> Ground<'a> {
    /// Terrain alone, and one move a turn.
    #[inline]
    pub fn terrain(board: &'a Board, kind: UnitKind) -> Self {
        let steps = Cow::Borrowed(board.costs(kind.class()));
        Self {
            board,
            steps,
            class: kind.class(),
            mobility: kind.stats().mobility,
            second_move: Points(0),
        }
    }

    /// With the game's units where they stand, their zones of control, and enemy Harbors. An
    /// aircraft makes both of its moves each turn.
    pub fn with_units(game: &'a Game, kind: UnitKind, seat: Seat) -> Self {
        let board = game.board();
        let mut ground =
            Self { second_move: kind.stats().second_move, ..Self::terrain(board, kind) };
        let (steps, place) = (ground.steps.to_mut(), |hex: Hex| Some(hex.index()));
        units::mark(game, (kind, seat), units::all(game), steps, board.offsets(), place);
        ground
    }

    /// Shuts a hex, as if it were off the board.
    pub fn close(&mut self, hex: Hex) {
        self.steps.to_mut()[hex.index()] = Step::CLOSED.0;
    }

    /// Whether the unit could stand on a hex, were it free.
    #[inline]
    pub fn is_open(&self, hex: Hex) -> bool {
        !self.step(hex).is_closed()
    }

    #[inline]
    fn step(&self, hex: Hex) -> Step {
        Step(self.steps[hex.index()])
    }

    #[inline]
    fn one_move(&self, from: Hex, points: Points) -> Window<'_> {
        Window::new(self.board, &self.steps, from, self.class, points)
    }

    /// The hexes one turn from `from`, without `from` itself.
    #[inline]
    pub fn reach(&self, from: Hex) -> Reach {
        if self.second_move.0 == 0 {
            self.one_move(from, self.mobility).reach()
        } else {
            self.two_moves(from)
        }
    }

    fn two_moves(&self, from: Hex) -> Reach {
        let mut reach = self.one_move(from, self.mobility).reach();
        for first in reach.clone() {
            for second in self.one_move(first, self.second_move).reach() {
                if second != from && !reach.contains(&second) {
                    reach.push(second);
                }
            }
        }
        reach
    }

    /// The hexes entered on the way from `from` to `to`, if that takes one turn.
    pub fn path(&self, from: Hex, to: Hex) -> Option<Vec<Hex>> {
        let leg = |from, to, points| self.one_move(from, points).path(to);
        leg(from, to, self.mobility).or_else(|| {
            self.one_move(from, self.mobility).reach().into_iter().find_map(|middle| {
                let rest = leg(middle, to, self.second_move)?;
                Some([leg(from, middle, self.mobility)?, rest].concat())
            })
        })
    }

    /// The turns from every hex to the nearest of `goals`.
    ///
    /// A goal that the unit cannot stop on counts only for a unit that is already there.
    pub fn turns_to(&self, goals: impl IntoIterator<Item = Hex>) -> TurnMap {
        TurnMap::search(self, goals, None)
    }

    /// A route of fewest turns, if there is any way. It covers ground as early as it can.
    pub fn route(&self, from: Hex, to: Hex) -> Option<Route> {
        let map = TurnMap::search(self, [to], Some(from));
        let mut stops = Vec::with_capacity(map.turns(from)?.0 as usize);
        let mut here = from;
        while here != to {
            let progress = |hex: &&Hex| (map.remaining[hex.index()], hex.index());
            here = *self.reach(here).iter().min_by_key(progress).expect("the search came this way");
            stops.push(here);
        }
        Some(Route { stops })
    }
}
