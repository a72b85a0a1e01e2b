//! How soon one player's capturers can be at each building, if nobody is in their way.
//!
//! One search runs forward in time from the start units and the buildings. A building that it
//! reaches is captured and then builds too, which is how a player crosses from a Harbor to islands.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{CAPTURE_TURNS, Credits, Hex, Map, Seat, Terrain, Turns, UnitKind};

pub(super) struct Expansion<'a> {
    pub seat: Seat,
    map: &'a Map,
    /// By hex: the first turn in which a capture can start there, and 0 for its own buildings.
    arrivals: Vec<Option<u32>>,
    /// What the Bases that it starts with pay.
    income: u32,
    /// The first turn in which a Base that it captures pays.
    first_new_income: Option<u32>,
}

/// A unit on a hex, in a turn, with some points of that turn spent. The soonest comes out first.
type Queue = BinaryHeap<Reverse<(u32, u8, UnitKind, Hex)>>;

impl<'a> Expansion<'a> {
    pub fn of(map: &'a Map, seat: Seat) -> Self {
        let board = map.board();
        let arrivals = vec![None; board.slots()];
        let mut it = Self { seat, map, arrivals, income: 0, first_new_income: None };
        let mut queue = Queue::new();
        for tile in map.tiles() {
            let hex = board.hex(tile.at).expect("the board is made of the tiles");
            if tile.owner == Some(seat) {
                it.arrivals[hex.index()] = Some(0);
                let pay = if tile.terrain == Terrain::Base { it.pay() } else { 0 };
                it.income = it.income.saturating_add(pay);
            }
            let capturer = tile.unit.filter(|&(kind, owner)| owner == seat && kind.can_capture());
            queue.extend(capturer.map(|(kind, _)| Reverse((1, 0, kind, hex))));
        }
        it.build_everywhere(&mut queue);
        it.search(queue);
        it
    }

    fn search(&mut self, mut queue: Queue) {
        let board = self.map.board();
        // For each hex, a bit for each kind that has been there.
        let mut visited = vec![0_u32; board.slots()];
        while let Some(Reverse((turn, spent, kind, hex))) = queue.pop() {
            let bit = 1 << kind.index();
            if visited[hex.index()] & bit != 0 {
                continue;
            }
            visited[hex.index()] |= bit;
            if board.terrain(hex).is_building() && self.arrivals[hex.index()].is_none() {
                self.capture(hex, turn, &mut queue);
            }
            for next in board.neighbours(hex).filter(|next| visited[next.index()] & bit == 0) {
                let Some(cost) = board.terrain(next).move_cost(kind.class()) else { continue };
                let fits = spent + cost.0 <= kind.stats().mobility.0;
                let (turn, spent) = if fits { (turn, spent + cost.0) } else { (turn + 1, cost.0) };
                queue.push(Reverse((turn, spent, kind, next)));
            }
        }
    }

    fn capture(&mut self, hex: Hex, turn: u32, queue: &mut Queue) {
        self.arrivals[hex.index()] = Some(turn);
        let pays = self.map.board().terrain(hex) == Terrain::Base && self.pay() > 0;
        if pays && self.first_new_income.is_none() {
            self.first_new_income = Some(turn + u32::from(CAPTURE_TURNS));
            self.build_everywhere(queue);
        } else {
            self.build(hex, queue);
        }
    }

    fn build_everywhere(&self, queue: &mut Queue) {
        self.map.board().buildings().iter().for_each(|&hex| self.build(hex, queue));
    }

    /// Queues each capturer that a building can make, for the turn after it is first built.
    fn build(&self, hex: Hex, queue: &mut Queue) {
        let Some(arrival) = self.arrivals[hex.index()] else { return };
        let owned = if arrival == 0 { 1 } else { arrival + u32::from(CAPTURE_TURNS) };
        let terrain = self.map.board().terrain(hex);
        for kind in UnitKind::ALL.into_iter().filter(|&it| it.can_capture() && terrain.builds(it)) {
            let built = self.turn_to_afford(kind.cost()).map(|turn| turn.max(owned));
            queue.extend(built.map(|turn| Reverse((turn + 1, 0, kind, hex))));
        }
    }

    fn pay(&self) -> u32 {
        self.map.info().per_base_credits.0
    }

    /// With the Bases that it starts with and the first that it captures, and nothing else bought.
    fn turn_to_afford(&self, price: Credits) -> Option<u32> {
        let wanting = (price - self.map.info().initial_credits).0;
        let has_enough = |&turn: &u32| {
            let paid_turns =
                self.first_new_income.map_or(0, |from| (turn + 1).saturating_sub(from));
            let earned = self.income.saturating_mul(turn);
            earned.saturating_add(self.pay().saturating_mul(paid_turns)) >= wanting
        };
        // Every turn brings at least a credit, or none ever does.
        let first = if self.income > 0 || wanting == 0 { 1 } else { self.first_new_income? };
        (first..).find(has_enough)
    }

    pub fn starts_with(&self, building: Hex) -> bool {
        self.arrivals[building.index()] == Some(0)
    }

    pub fn arrival(&self, building: Hex) -> Option<Turns> {
        self.arrivals[building.index()].map(Turns)
    }

    pub fn has_income(&self) -> bool {
        self.income > 0 || self.first_new_income.is_some()
    }

    /// The buildings at which it could ever build a kind of unit.
    pub fn factories(&self, kind: UnitKind) -> impl Iterator<Item = Hex> + '_ {
        let board = self.map.board();
        let affords = self.has_income() || kind.cost() <= self.map.info().initial_credits;
        board.buildings().iter().copied().filter(move |&hex| {
            affords && self.arrival(hex).is_some() && board.terrain(hex).builds(kind)
        })
    }
}
