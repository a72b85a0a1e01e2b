//! A game in progress: its state, and the questions that it answers.

mod check;
mod moves;
mod play;
mod position;
mod setup;
mod threats;
mod travel;
mod turn;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use position::{HeldBuilding, Position};
pub use setup::{Settings, SetupError};
pub use threats::Threats;
pub use travel::Destination;
pub use view::GameView;

use crate::{
    Board, Class, Credits, Departure, Fighter, Hex, MAX_QUANTITY, Map, Seat, Terrain, UnitKind,
};

/// How much of its turn a unit has used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It has not acted.
    Ready,
    /// It has only its second action left: an aircraft's move or a Battleship's attack.
    Second,
    /// It can do nothing more in this turn.
    Done,
}

/// A unit on the board. `Unit<Coord>` is its written form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unit<At = Hex> {
    /// Where it stands.
    pub hex: At,
    /// Its type.
    pub kind: UnitKind,
    /// Whose it is.
    pub owner: Seat,
    /// Its health, 1 to 10.
    pub quantity: u8,
    /// How much of this turn it has used. Always `Ready` while others play.
    pub stage: Stage,
    /// While it captures: how many more of its owner's turns must begin. Otherwise 0.
    pub capture_left: u8,
}

impl<At> Unit<At> {
    /// A fresh unit, ready to act.
    pub fn new(hex: At, kind: UnitKind, owner: Seat) -> Self {
        Self { hex, kind, owner, quantity: MAX_QUANTITY, stage: Stage::Ready, capture_left: 0 }
    }

    /// Whether it is capturing, and so cannot act, fire back or hold up an enemy.
    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.capture_left > 0
    }

    /// This unit as one side of a battle on `terrain`.
    #[inline]
    pub fn fighter(&self, terrain: Terrain) -> Fighter {
        Fighter {
            kind: self.kind,
            quantity: self.quantity,
            terrain,
            capturing: self.is_capturing(),
        }
    }

    /// What it counts as when shot at.
    #[inline]
    pub fn class(&self) -> Class {
        if self.is_capturing() { Class::Soft } else { self.kind.class() }
    }

    /// Whether it holds up a mover of this seat and class on the hexes next to it.
    #[inline]
    pub fn controls(&self, seat: Seat, mover: Class) -> bool {
        self.owner != seat && !self.is_capturing() && self.kind.controls(mover)
    }

    fn placed<To>(&self, hex: To) -> Unit<To> {
        let Self { kind, owner, quantity, stage, capture_left, .. } = *self;
        Unit { hex, kind, owner, quantity, stage, capture_left }
    }
}

/// Whether a seat takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Nobody sits here.
    #[default]
    Empty,
    /// Still in the game, or was when it ended.
    Playing,
    /// Lost every unit and building.
    Defeated,
    /// Left; the pieces stay on the board.
    Left(Departure),
}

/// One seat's standing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    /// Whether it takes part.
    pub status: Status,
    /// What it has to spend. 0 in another player's [`Game::seen_by`].
    pub credits: Credits,
    /// What each of its Bases pays.
    pub per_base: Credits,
    /// Whether it offers peace.
    pub offers_peace: bool,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// One player is left.
    Victory(Seat),
    /// A draw: all who remained offered peace.
    Peace,
    /// A draw: the last round was played.
    RoundLimit,
    /// A draw: the last two players went out in one battle.
    NobodyLeft,
}

impl Ending {
    /// The winner, unless it is a draw.
    pub fn winner(self) -> Option<Seat> {
        match self {
            Self::Victory(seat) => Some(seat),
            _ => None,
        }
    }
}

/// What stands on a hex and who holds it.
#[derive(Clone, Copy, Debug)]
struct Cell {
    /// An index into the units, or `NO_UNIT`, which is past the end of any list.
    unit: u16,
    owner: Option<Seat>,
    built: bool,
}

const NO_UNIT: u16 = u16::MAX;

/// Running counts, so that income and defeat need no look at the board.
#[derive(Clone, Copy, Debug, Default)]
struct Holdings {
    units: u16,
    buildings: u16,
    bases: u16,
}

/// The part of a game that is the same size on every map.
#[derive(Clone, Copy, Debug)]
struct Table {
    sides: [Side; 6],
    holdings: [Holdings; 6],
    current: Seat,
    round: u32,
    round_limit: Option<u32>,
    disabled: [bool; UnitKind::ALL.len()],
    ending: Option<Ending>,
}

/// A game of Weewar.
///
/// The state is three flat arrays: 4 bytes a hex, 8 a unit and 4 for each attack of this turn. To
/// try actions and take them back, keep a second game and [`Clone::clone_from`] it, which
/// allocates nothing.
///
/// ```
/// use tempi_rules::{Fight, Game, Map, Settings};
///
/// let map = Map::bundled("lake")?;
/// let game = Game::new(map.clone(), &Settings::new(&map))?;
/// let (mut trial, mut most_units) = (game.clone(), 0);
/// for action in game.actions() {
///     trial.clone_from(&game);
///     let battle = game.check(action)?.map(Fight::typical);
///     trial.play_unchecked(action, battle.unwrap_or_default());
///     most_units = most_units.max(trial.units().len());
/// }
/// assert_eq!(most_units, game.units().len() + 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Game {
    map: Arc<Map>,
    table: Table,
    cells: Vec<Cell>,
    units: Vec<Unit>,
    /// This turn's attacks, for gang-up: the defender's hex and the attacker's.
    attacks: Vec<(Hex, Hex)>,
}

impl Clone for Game {
    fn clone(&self) -> Self {
        let Self { map, table, cells, units, attacks } = self;
        Self {
            map: map.clone(),
            table: *table,
            cells: cells.clone(),
            units: units.clone(),
            attacks: attacks.clone(),
        }
    }

    fn clone_from(&mut self, other: &Self) {
        // Threads that search share the map, and would fight over its count.
        if !Arc::ptr_eq(&self.map, &other.map) {
            self.map = other.map.clone();
        }
        self.table = other.table;
        self.cells.clone_from(&other.cells);
        self.units.clone_from(&other.units);
        self.attacks.clone_from(&other.attacks);
    }
}

impl Game {
    /// The map.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// The map's terrain.
    #[inline]
    pub fn board(&self) -> &Board {
        self.map.board()
    }

    /// Whose turn it is, or was when the game ended.
    #[inline]
    pub fn current(&self) -> Seat {
        self.table.current
    }

    /// The round, from 1.
    #[inline]
    pub fn round(&self) -> u32 {
        self.table.round
    }

    /// The last round, after which the game is drawn.
    pub fn round_limit(&self) -> Option<u32> {
        self.table.round_limit
    }

    /// How the game ended, once it has.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.table.ending
    }

    /// A seat's standing.
    #[inline]
    pub fn side(&self, seat: Seat) -> &Side {
        &self.table.sides[seat.index()]
    }

    /// What a seat has to spend.
    #[inline]
    pub fn credits(&self, seat: Seat) -> Credits {
        self.side(seat).credits
    }

    /// How many Bases a seat owns.
    #[inline]
    pub fn bases(&self, seat: Seat) -> u32 {
        self.table.holdings[seat.index()].bases.into()
    }

    /// What a seat's Bases pay each turn.
    #[inline]
    pub fn income(&self, seat: Seat) -> Credits {
        Credits(self.side(seat).per_base.0.saturating_mul(self.bases(seat)))
    }

    /// Whether a seat is still in the game.
    #[inline]
    pub fn is_playing(&self, seat: Seat) -> bool {
        self.side(seat).status == Status::Playing
    }

    /// The seats still in the game, in order of play.
    pub fn players(&self) -> impl Iterator<Item = Seat> + '_ {
        Seat::ALL.into_iter().filter(|&seat| self.is_playing(seat))
    }

    /// Whether this game forbids building a kind of unit.
    #[inline]
    pub fn is_disabled(&self, kind: UnitKind) -> bool {
        self.table.disabled[kind.index()]
    }

    /// Every unit. The order changes when one is removed.
    #[inline]
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The units of one seat.
    #[inline]
    pub fn units_of(&self, seat: Seat) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.owner == seat)
    }

    /// The unit on a hex.
    #[inline]
    pub fn unit(&self, hex: Hex) -> Option<&Unit> {
        self.units.get(usize::from(self.cells.get(hex.index())?.unit))
    }

    /// Who owns the building on a hex.
    #[inline]
    pub fn owner(&self, hex: Hex) -> Option<Seat> {
        self.cells.get(hex.index())?.owner
    }

    /// The buildings of one seat.
    pub fn buildings_of(&self, seat: Seat) -> impl Iterator<Item = Hex> + '_ {
        self.board().buildings().iter().copied().filter(move |&hex| self.owner(hex) == Some(seat))
    }

    /// Whether the building on a hex has built in this turn.
    #[inline]
    pub fn has_built(&self, hex: Hex) -> bool {
        self.cells.get(hex.index()).is_some_and(|cell| cell.built)
    }

    /// The game as one player may know it: everyone else's credits read 0.
    #[must_use]
    pub fn seen_by(&self, seat: Seat) -> Self {
        let mut seen = self.clone();
        for other in Seat::ALL.into_iter().filter(|&other| other != seat) {
            seen.set_credits(other, Credits(0));
        }
        seen
    }

    /// Sets a seat's credits, as a bot does to put its guess into a copy that it searches.
    pub fn set_credits(&mut self, seat: Seat, credits: Credits) {
        self.table.sides[seat.index()].credits = credits;
    }

    fn unit_mut(&mut self, hex: Hex) -> &mut Unit {
        &mut self.units[usize::from(self.cells[hex.index()].unit)]
    }

    fn add_unit(&mut self, unit: Unit) {
        self.cells[unit.hex.index()].unit = self.units.len() as u16;
        self.table.holdings[unit.owner.index()].units += 1;
        self.units.push(unit);
    }

    fn remove_unit(&mut self, hex: Hex) {
        let index = std::mem::replace(&mut self.cells[hex.index()].unit, NO_UNIT);
        let gone = self.units.swap_remove(index.into());
        self.table.holdings[gone.owner.index()].units -= 1;
        if let Some(moved) = self.units.get(usize::from(index)) {
            self.cells[moved.hex.index()].unit = index;
        }
    }

    fn give_building(&mut self, hex: Hex, seat: Seat) {
        let base = u16::from(self.board().terrain(hex) == Terrain::Base);
        if let Some(loser) = self.cells[hex.index()].owner.replace(seat) {
            self.table.holdings[loser.index()].buildings -= 1;
            self.table.holdings[loser.index()].bases -= base;
        }
        self.table.holdings[seat.index()].buildings += 1;
        self.table.holdings[seat.index()].bases += base;
    }
}
