//! The rules of classic Weewar: maps, battles, turns, routes and replays.
//!
//! The crate is pure. It reads no file and no clock, and dice are a parameter.
//!
//! ```
//! use tempi_rules::{Action, Game, Ground, Map, SeededDice, Settings, UnitKind};
//!
//! let map = Map::bundled("lake")?;
//! let mut game = Game::new(map.clone(), &Settings::new(&map))?;
//!
//! // The route of fewest turns from one side's army to the other's.
//! let blue = game.units_of(game.current()).next().unwrap().hex;
//! let red = game.units().iter().find(|unit| unit.owner != game.current()).unwrap().hex;
//! let route = Ground::terrain(map.board(), UnitKind::Trooper).route(blue, red).unwrap();
//!
//! // Take its first turn.
//! game.play(Action::Move { from: blue, to: route.stops()[0] }, &mut SeededDice::new(1))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Coord`] is a place as files and people write it. A [`Hex`] is the same place as an index
//! into one [`Board`], which is what play and search use.

mod action;
mod battle;
mod board;
mod coord;
mod dice;
mod doubtful;
mod forfeit;
mod game;
mod map;
mod measures;
mod names;
mod replay;
mod route;
mod seat;
mod survey;
mod tables;
mod terrain;
mod unit;

pub use action::{Action, Departure, Event, Refusal};
pub use battle::{
    Battle, CAPTURING_DEFENCE, DICE_PER_QUANTITY, Fight, Fighter, Fire, HITS_PER_LOSS, gang_up,
};
pub use board::{Board, Hex};
pub use coord::{Coord, CoordError};
pub use dice::{Dice, SeededDice};
pub use doubtful::CAPTURE_TURNS;
pub use forfeit::{Fault, Forfeit};
pub use game::{
    Destination, Ending, Game, GameView, HeldBuilding, Position, Settings, SetupError, Side, Stage,
    Status, Threats, Unit,
};
pub use map::{Direction, Generator, Map, MapError, MapInfo, Theme, Tile};
pub use measures::{Credits, Points, Turns};
pub use names::UnknownName;
pub use replay::{Replay, ReplayError};
pub use route::{Greedy, Ground, Reach, Route, TurnMap};
pub use seat::Seat;
pub use survey::{Flaw, FlawKind, Race, Survey};
pub use tables::Tables;
pub use terrain::Terrain;
pub use unit::{Class, MAX_QUANTITY, UnitKind, UnitStats};
