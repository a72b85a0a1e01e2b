//! All that the browser is told about a game. It draws these answers and works out none itself.
//!
//! `web/js/types.js` describes the same shapes from the other side.

mod facts;
mod history;
mod options;
mod outcome;
mod patch;

use serde::Serialize;
use tempi_rules::{Coord, Credits, Game, Map, Seat, Terrain};

pub(super) use facts::{Facts, notes, range};
pub(super) use history::{History, Step, steps};
pub(super) use options::{Highlights, Options, Route};
pub(super) use outcome::why_it_ended;
pub(super) use patch::CreditsShown;

/// What the screen needs to start.
#[derive(Serialize)]
pub(super) struct Scene {
    tiles: Vec<(i16, i16, Terrain, Option<&'static str>)>,
    players: Vec<Player>,
    round_limit: Option<u32>,
    facts: facts::Facts,
    /// The page of a finished game asks for it apart.
    history: Option<History>,
}

#[derive(Serialize)]
struct Player {
    seat: Seat,
    name: String,
    /// Units are drawn facing the middle of the map.
    faces_left: bool,
    /// What each Base pays them in a turn.
    per_base: Credits,
}

impl Scene {
    pub fn new(game: &Game, players: &[(Seat, &str)], history: Option<History>) -> Self {
        let map = game.map();
        let tiles = map.tiles().iter();
        let player = |&(seat, name): &(_, &str)| Player {
            seat,
            name: name.into(),
            faces_left: starts_right(map, seat),
            per_base: game.side(seat).per_base,
        };
        Self {
            tiles: tiles
                .map(|it| (it.at.x, it.at.y, it.terrain, it.direction.map(|way| way.name())))
                .collect(),
            players: players.iter().map(player).collect(),
            round_limit: game.round_limit(),
            facts: facts::Facts::new(),
            history,
        }
    }
}

fn starts_right(map: &Map, seat: Seat) -> bool {
    let held =
        map.tiles().iter().filter(|tile| tile.unit.map(|unit| unit.1).or(tile.owner) == Some(seat));
    held.map(|tile| 2 * i32::from(tile.at.x) + 1 - i32::from(map.info().width)).sum::<i32>() > 0
}

fn coords(game: &Game, hexes: impl IntoIterator<Item = tempi_rules::Hex>) -> Vec<Coord> {
    hexes.into_iter().map(|hex| game.board().coord(hex)).collect()
}
