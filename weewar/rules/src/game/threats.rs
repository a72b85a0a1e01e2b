//! Where a player's units can go and fire in that player's next turn.

use std::collections::{BTreeSet, VecDeque};

use super::{Game, Stage, Unit};
use crate::{Class, Hex, Seat};

/// What one player could do in their next turn, if all other units stayed where they are.
///
/// The player's own units may first move out of each other's way. No battle is assumed, so a way
/// that opens only when a unit is destroyed does not count.
///
/// ```
/// use tempi_rules::{Game, Map, Seat, Settings};
///
/// let map = Map::bundled("lake")?;
/// let game = Game::new(map.clone(), &Settings::new(&map))?;
/// let red = game.threats_of(Seat::Red);
/// assert!(game.units_of(Seat::Blue).all(|unit| !red.can_hit(unit.hex, unit.class())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Threats {
    /// The game as that turn begins, when its captures have been completed.
    turn: Game,
    /// The same without the player's units, which stop a friend only from ending its move on them.
    cleared: Game,
}

impl Game {
    /// What a seat could do in its next turn.
    pub fn threats_of(&self, seat: Seat) -> Threats {
        let mut turn = self.clone();
        turn.units.iter_mut().for_each(|unit| unit.stage = Stage::Ready);
        turn.start_turn(seat);
        Threats { cleared: turn.without(|unit| unit.owner == seat), turn }
    }

    /// A copy without some of the units, for questions about moves alone.
    pub(super) fn without(&self, gone: impl Fn(&Unit) -> bool) -> Self {
        let mut game = self.clone();
        self.units.iter().filter(|unit| gone(unit)).for_each(|unit| game.remove_unit(unit.hex));
        game
    }
}

impl Threats {
    /// The hexes on which the unit on `from` could end that turn, with an aircraft's second move.
    ///
    /// Friends make way for the first of those moves by the shortest chain. A hex that the second
    /// could reach only if they had done so by another chain is left out.
    pub fn reach(&self, from: Hex) -> BTreeSet<Hex> {
        let Some(unit) = self.unit(from) else { return BTreeSet::new() };
        let mut reach = BTreeSet::new();
        for (hex, moved) in self.first_moves(unit) {
            let second = self.cleared.reach(&Unit { hex, stage: Stage::Second, ..*unit });
            let can_stop = |&stop: &Hex| self.make_way(stop, &moved, Some(from)).is_some();
            reach.extend(second.into_iter().filter(can_stop).chain([hex]));
        }
        reach.remove(&from);
        reach
    }

    /// The hexes that the unit on `from` could fire on, at a target of any class that it can hit.
    pub fn range(&self, from: Hex) -> BTreeSet<Hex> {
        let Some(unit) = self.unit(from) else { return BTreeSet::new() };
        let (board, stats) = (self.turn.board(), unit.kind.stats());
        let ring = |hex| board.ring(hex, stats.range_min, stats.range_max);
        self.firing_places(unit).flat_map(ring).collect()
    }

    /// The hexes that any of the player's units could fire on.
    pub fn whole_range(&self) -> BTreeSet<Hex> {
        self.turn.units_of(self.turn.current()).flat_map(|unit| self.range(unit.hex)).collect()
    }

    /// Whether any of the player's units could fire on a target of this class on `target`.
    pub fn can_hit(&self, target: Hex, class: Class) -> bool {
        let board = self.turn.board();
        // No step costs less than a point.
        let is_near = |unit: &&Unit| {
            let stats = unit.kind.stats();
            board.distance(unit.hex, target) <= u32::from(stats.mobility.0 + stats.range_max)
        };
        self.turn.units_of(self.turn.current()).filter(is_near).any(|unit| {
            self.firing_places(unit)
                .any(|hex| unit.kind.can_hit(class, board.distance(hex, target)))
        })
    }

    fn unit(&self, hex: Hex) -> Option<&Unit> {
        self.turn.unit(hex).filter(|unit| unit.owner == self.turn.current())
    }

    fn firing_places(&self, unit: &Unit) -> impl Iterator<Item = Hex> {
        let moves =
            unit.kind.attacks_after_move().then(|| self.first_moves(unit).map(|(hex, _)| hex));
        unit.can_attack().then_some(unit.hex).into_iter().chain(moves.into_iter().flatten())
    }

    /// Where a unit's first move can end, each with the chain that makes way for it.
    fn first_moves(&self, unit: &Unit) -> impl Iterator<Item = (Hex, Vec<Hex>)> + use<'_> {
        // It moves after its friends, so its own hex is of no use to them.
        let waiting = [unit.hex];
        let reach = self.cleared.reach(unit).into_iter();
        reach.filter_map(move |hex| Some((hex, self.make_way(hex, &waiting, None)?)))
    }

    /// A chain of hexes from `hex` to a free one, along which each friend can move up by one.
    /// It avoids the hexes that are `taken`, and a hex that has been `left` counts as free.
    fn make_way(&self, hex: Hex, taken: &[Hex], left: Option<Hex>) -> Option<Vec<Hex>> {
        let mut seen = BTreeSet::from_iter(taken.iter().copied());
        let mut chains = VecDeque::from_iter(seen.insert(hex).then(|| vec![hex]));
        while let Some(chain) = chains.pop_front() {
            let last = *chain.last()?;
            let Some(friend) = self.turn.unit(last).filter(|_| Some(last) != left) else {
                return Some(chain);
            };
            for next in self.cleared.reach(friend).into_iter().filter(|&next| seen.insert(next)) {
                chains.push_back([&chain[..], &[next]].concat());
            }
        }
        None
    }
}
