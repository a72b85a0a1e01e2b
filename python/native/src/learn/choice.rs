//! One order as up to three numbered choices: who acts, where it goes, and what it does there.
//!
//! The cells of the grid have the first numbers, and the named actions follow.

use pyo3::prelude::*;
use tempi_rules::{Action, Game, Hex, Stage, Terrain, Unit, UnitKind};

use super::grid::Grid;

const NAMES: [&str; 4] = ["end_turn", "move", "capture", "repair"];
pub const END_TURN: usize = 0;
const MOVE: usize = 1;
const CAPTURE: usize = 2;
const REPAIR: usize = 3;
const BUILD: usize = NAMES.len();
/// How many actions there are beside the cells.
pub const NAMED: usize = BUILD + UnitKind::ALL.len();

#[pyfunction]
pub fn named_actions() -> Vec<&'static str> {
    NAMES.into_iter().chain(UnitKind::ALL.map(UnitKind::name)).collect()
}

/// Adds all that the current player can do with the unit or the building on a hex.
pub fn actions_on(game: &Game, at: Hex, actions: &mut Vec<Action>) {
    match game.unit(at) {
        _ if game.ending().is_some() => {}
        Some(unit) if unit.owner == game.current() => game.unit_actions(unit, actions),
        Some(_) => {}
        None => actions.extend(game.builds(at).map(|unit| Action::Build { at, unit })),
    }
}

/// The number that leads to `action` after so many choices.
pub fn number(grid: &Grid, action: Action, made: usize) -> usize {
    match (action, made) {
        (Action::EndTurn, _) => grid.cells + END_TURN,
        (Action::Build { at, .. }, 0) | (Action::Repair { at }, 0 | 1) => grid.cell(at),
        (Action::Build { unit, .. }, _) => grid.cells + BUILD + unit.index(),
        (
            Action::Move { from, to }
            | Action::Attack { from, to, .. }
            | Action::Capture { from, to },
            0 | 1,
        ) => grid.cell(if made == 0 { from } else { to }),
        (Action::Attack { target, .. }, _) => grid.cell(target),
        (Action::Move { .. }, _) => grid.cells + MOVE,
        (Action::Capture { .. }, _) => grid.cells + CAPTURE,
        (Action::Repair { .. }, _) => grid.cells + REPAIR,
    }
}

/// The number is not one of the legal ones.
pub struct Illegal;

/// An order in the making.
#[derive(Default)]
pub struct Choice {
    /// The unit or building that was chosen first.
    pub selected: Option<Hex>,
    /// The cell that was chosen for it to go to.
    pub destination: Option<usize>,
    /// Once something is selected: the orders that agree with the choices so far.
    pub orders: Vec<Action>,
    /// Until then: what can be selected.
    actors: Vec<Hex>,
}

impl Choice {
    /// Begins the next order of the current player.
    pub fn begin(&mut self, game: &Game) {
        (self.selected, self.destination) = (None, None);
        self.actors.clear();
        if game.ending().is_none() {
            for unit in game.units_of(game.current()).filter(|unit| unit.stage != Stage::Done) {
                // The cheaper tests come first, as a crowd has many units to look at.
                if has_a_plain_step(game, unit)
                    || (unit.stage == Stage::Ready && game.repair_gain(unit, unit.hex) > 0)
                    || !game.reach(unit).is_empty()
                    || self.has_orders(game, unit.hex)
                {
                    self.actors.push(unit.hex);
                }
            }
            let builds = |&at: &Hex| game.unit(at).is_none() && game.builds(at).next().is_some();
            self.actors.extend(game.buildings_of(game.current()).filter(builds));
        }
        self.orders.clear();
    }

    fn has_orders(&mut self, game: &Game, at: Hex) -> bool {
        self.orders.clear();
        actions_on(game, at, &mut self.orders);
        !self.orders.is_empty()
    }

    pub fn made(&self) -> usize {
        usize::from(self.selected.is_some()) + usize::from(self.destination.is_some())
    }

    /// Sets the legal numbers in a mask of zeros.
    pub fn write_mask(&self, grid: &Grid, mask: &mut [i8]) {
        if self.selected.is_none() {
            self.actors.iter().for_each(|&hex| mask[grid.cell(hex)] = 1);
            mask[grid.cells + END_TURN] = 1;
        }
        let made = self.made();
        self.orders.iter().for_each(|&order| mask[number(grid, order, made)] = 1);
    }

    pub fn allows(&self, grid: &Grid, chosen: usize) -> bool {
        match self.made() {
            0 => chosen == grid.cells + END_TURN || self.actor(grid, chosen).is_some(),
            made => self.orders.iter().any(|&order| number(grid, order, made) == chosen),
        }
    }

    fn actor(&self, grid: &Grid, cell: usize) -> Option<Hex> {
        self.actors.iter().copied().find(|&hex| grid.cell(hex) == cell)
    }

    /// Makes one choice, and gives the order if that completes it. An illegal one changes nothing.
    pub fn choose(
        &mut self,
        grid: &Grid,
        game: &Game,
        chosen: usize,
    ) -> Result<Option<Action>, Illegal> {
        if !self.allows(grid, chosen) {
            return Err(Illegal);
        }
        let made = self.made();
        if made == 0 {
            let Some(hex) = self.actor(grid, chosen) else { return Ok(Some(Action::EndTurn)) };
            self.selected = Some(hex);
            actions_on(game, hex, &mut self.orders);
            return Ok(None);
        }
        self.orders.retain(|&order| number(grid, order, made) == chosen);
        if let [order] = self.orders[..] {
            return Ok(Some(order));
        }
        self.destination = Some(chosen);
        Ok(None)
    }
}

/// Whether a unit plainly can move, which spares listing its orders to learn that it has one.
fn has_a_plain_step(game: &Game, unit: &Unit) -> bool {
    let (board, class) = (game.board(), unit.kind.class());
    let is_open = |hex| {
        let terrain = board.terrain(hex);
        let affordable = terrain.move_cost(class).is_some_and(|cost| cost <= unit.points());
        affordable && terrain != Terrain::Harbor && game.unit(hex).is_none()
    };
    board.neighbours(unit.hex).any(is_open)
}
