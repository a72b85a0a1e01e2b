//! A game's state written out, and a game made from such a description.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Ending, Game, Settings, SetupError, Side, Stage, Status, Unit};
use crate::{Coord, MAX_QUANTITY, Map, Seat, doubtful};

/// A building that has an owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldBuilding {
    /// Where it is.
    pub at: Coord,
    /// Whose it is.
    pub owner: Seat,
    /// Whether it has built in this turn.
    pub built: bool,
}

impl HeldBuilding {
    /// A building that has not built in this turn.
    pub fn new(at: Coord, owner: Seat) -> Self {
        Self { at, owner, built: false }
    }
}

/// All that changes in a game, unchecked and open to editing.
///
/// Take one from [`Game::position`], change it, and make a game of it with [`Game::at`].
///
/// ```
/// use tempi_rules::{Game, Map, Settings};
///
/// let map = Map::bundled("lake")?;
/// let settings = Settings::new(&map);
/// let mut position = Game::new(map.clone(), &settings)?.position();
/// position.units.iter_mut().for_each(|unit| unit.quantity = 3);
/// assert_eq!(Game::at(map, &settings, &position)?.units()[0].quantity, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Position {
    /// The round, from 1.
    pub round: u32,
    /// Whose turn it is. That turn's income has been paid.
    pub current: Seat,
    /// By [`Seat::index`].
    pub sides: [Side; 6],
    /// Every unit.
    pub units: Vec<Unit<Coord>>,
    /// Every owned building.
    pub buildings: Vec<HeldBuilding>,
    /// This turn's attacks on units that still stand: the defender's hex and the attacker's.
    pub attacks: Vec<(Coord, Coord)>,
    /// How the game ended, if it has.
    pub ending: Option<Ending>,
}

impl Position {
    /// Blue's first turn on a bare board, with the seats and credits of `settings`.
    ///
    /// # Errors
    /// If the settings do not suit the map.
    pub fn bare(map: &Arc<Map>, settings: &Settings) -> Result<Self, SetupError> {
        Ok(Game::empty(map.clone(), settings)?.position())
    }
}

impl Game {
    /// The state written out. Equal games give equal positions, however they came about.
    pub fn position(&self) -> Position {
        let board = self.board();
        let mut units: Vec<_> =
            self.units.iter().map(|unit| unit.placed(board.coord(unit.hex))).collect();
        units.sort_unstable_by_key(|unit| unit.hex);
        let held = |&hex| {
            Some(HeldBuilding {
                at: board.coord(hex),
                owner: self.owner(hex)?,
                built: self.has_built(hex),
            })
        };
        let mut buildings: Vec<_> = board.buildings().iter().filter_map(held).collect();
        buildings.sort_unstable_by_key(|building| building.at);
        let mut attacks: Vec<_> =
            self.attacks.iter().map(|&(on, from)| (board.coord(on), board.coord(from))).collect();
        attacks.sort_unstable();
        let super::Table { round, current, sides, ending, .. } = self.table;
        Position { round, current, sides, units, buildings, attacks, ending }
    }

    /// The game in a given position, such as one read from a server.
    ///
    /// Seats and credits come from the position; the round limit and disabled kinds from `settings`.
    ///
    /// # Errors
    /// If the position cannot occur on this map. The error names the hex.
    pub fn at(map: Arc<Map>, settings: &Settings, position: &Position) -> Result<Self, SetupError> {
        let mut game = Self::empty(map.clone(), settings)?;
        let Position { round, current, sides, ending, .. } = *position;
        game.table = super::Table { round, current, sides, ending, ..game.table };
        if round == 0 {
            return Err(SetupError::RoundZero);
        }
        if ending.is_none() && !game.is_playing(current) {
            return Err(SetupError::NotPlaying(current));
        }
        let board = map.board();
        let hex =
            |at| board.hex(at).ok_or(SetupError::Hex { at, problem: "the map has no such hex" });
        for &HeldBuilding { at, owner, built } in &position.buildings {
            let hex = hex(at)?;
            require(at, board.terrain(hex).is_building(), "only a building can be owned")?;
            require(at, game.owner(hex).is_none(), "the building has two owners")?;
            require(at, game.side(owner).status != Status::Empty, "the owner has no seat")?;
            game.give_building(hex, owner);
            game.cells[hex.index()].built = built && owner == current;
        }
        for unit in &position.units {
            game.place(unit.placed(hex(unit.hex)?))?;
        }
        for &(on, from) in &position.attacks {
            let (on, from) = (hex(on)?, hex(from)?);
            if game.unit(on).is_some_and(|unit| unit.owner != current) {
                game.attacks.push((on, from));
            }
        }
        Ok(game)
    }

    fn place(&mut self, mut unit: Unit) -> Result<(), SetupError> {
        let (at, terrain) = (self.board().coord(unit.hex), self.board().terrain(unit.hex));
        require(at, self.unit(unit.hex).is_none(), "two units stand here")?;
        require(at, terrain.move_cost(unit.kind.class()).is_some(), "the unit cannot stand here")?;
        require(at, (1..=MAX_QUANTITY).contains(&unit.quantity), "a quantity is 1 to 10")?;
        require(at, self.side(unit.owner).status != Status::Empty, "the owner has no seat")?;
        if unit.is_capturing() {
            let possible = self.check_capture(&unit, unit.hex).is_ok();
            require(
                at,
                possible && unit.capture_left <= doubtful::CAPTURE_TURNS,
                "this capture cannot be",
            )?;
            unit.stage = Stage::Done;
        }
        require(
            at,
            unit.stage != Stage::Second || unit.has_second_action(),
            "the unit has no second action",
        )?;
        if unit.owner != self.current() {
            unit.stage = Stage::Ready;
        }
        self.add_unit(unit);
        Ok(())
    }
}

fn require(at: Coord, holds: bool, problem: &'static str) -> Result<(), SetupError> {
    if holds { Ok(()) } else { Err(SetupError::Hex { at, problem }) }
}
