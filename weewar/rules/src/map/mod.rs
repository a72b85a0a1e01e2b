//! Maps: checked once, then shared by every game on them.

mod bundled;
mod formats;
mod generate;
mod key_case;
mod whole;
mod xml;

use std::collections::HashSet;

pub use generate::{Generator, Theme};

use crate::names::named;
use crate::{Board, Coord, Credits, Seat, SetupError, Terrain, UnitKind, UnknownName};

/// Which way a Bridge is drawn. It has no effect on play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    EastWest,
    NorthwestSoutheast,
    NortheastSouthwest,
}

impl Direction {
    const ALL: [Self; 3] = [Self::EastWest, Self::NorthwestSoutheast, Self::NortheastSouthwest];

    /// The name in map files.
    pub const fn name(self) -> &'static str {
        ["ew", "nwse", "nesw"][self as usize]
    }
}

named!(Direction, "direction", |_| []);

/// One hex of a map, as a game starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// Where it is.
    pub at: Coord,
    /// What it is.
    pub terrain: Terrain,
    /// Who owns the building.
    pub owner: Option<Seat>,
    /// The unit that starts here, and its owner.
    pub unit: Option<(UnitKind, Seat)>,
    /// Which way a Bridge is drawn.
    pub direction: Option<Direction>,
}

impl Tile {
    /// A hex with no owner and no unit.
    pub fn new(at: Coord, terrain: Terrain) -> Self {
        Self { at, terrain, owner: None, unit: None, direction: None }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if self.owner.is_some() && !self.terrain.is_building() {
            return Err(format!("{} cannot have an owner", self.terrain));
        }
        match self.unit {
            Some((kind, _)) if self.terrain.move_cost(kind.class()).is_none() => {
                Err(format!("the {kind} cannot stand on {}", self.terrain))
            }
            _ => Ok(()),
        }
    }
}

/// All that a map file says besides its hexes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapInfo {
    /// Its number in the archive or on a server; 0 if it has none.
    pub id: u32,
    /// The name as stored, which may hold HTML entities. Show [`Map::title`].
    pub name: String,
    /// Who made it, as stored. Show [`Map::maker`].
    pub creator: String,
    /// How often it has been edited.
    pub revision: u32,
    /// The most players it takes, 1 to 6.
    pub players: u8,
    /// What each player starts with.
    pub initial_credits: Credits,
    /// What a Base pays each turn.
    pub per_base_credits: Credits,
    /// Every `x` is below this.
    pub width: u16,
    /// Every `y` is below this.
    pub height: u16,
}

impl MapInfo {
    /// A map for two with the usual credits: 200 at the start and 100 a Base.
    pub fn new(name: impl Into<String>, width: u16, height: u16) -> Self {
        Self {
            id: 0,
            name: name.into(),
            creator: String::new(),
            revision: 0,
            players: 2,
            initial_credits: Credits(200),
            per_base_credits: Credits(100),
            width,
            height,
        }
    }
}

/// Why a map cannot be read or made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MapError {
    #[error("the file is over the limit of {} MB", Map::MAX_BYTES / 1_000_000)]
    TooBig,
    #[error("the map is {width} by {height} hexes; each side must be 1 to {}", Map::MAX_SIDE)]
    Size { width: i64, height: i64 },
    #[error("{0}")]
    Invalid(String),
    #[error("hex ({x},{y}): {problem}")]
    Hex { x: i64, y: i64, problem: String },
    #[error(transparent)]
    NotBundled(#[from] UnknownName),
}

/// A map whose every hex has been checked.
///
/// It serializes as the JSON map format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    info: MapInfo,
    tiles: Vec<Tile>,
    board: Board,
}

impl Map {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: u16 = 200;
    /// The size of the largest map file that is read.
    pub const MAX_BYTES: usize = 8_000_000;
    const MAX_NAME: usize = 500;

    /// Checks tiles and makes a map of them.
    ///
    /// # Errors
    /// Names the first hex or figure that is wrong.
    pub fn new(info: MapInfo, mut tiles: Vec<Tile>) -> Result<Self, MapError> {
        let (width, height) = check_size(info.width.into(), info.height.into())?;
        if !(1..=Seat::ALL.len()).contains(&info.players.into()) {
            return Err(MapError::Invalid(format!(
                "a map is for 1 to 6 players, not {}",
                info.players
            )));
        }
        if info.name.len().max(info.creator.len()) > Self::MAX_NAME {
            let most = Self::MAX_NAME;
            return Err(MapError::Invalid(format!(
                "a map's name and creator have at most {most} bytes each"
            )));
        }
        if tiles.is_empty() {
            return Err(MapError::Invalid("the map has no hexes".into()));
        }
        let mut seen = HashSet::with_capacity(tiles.len());
        for tile in &tiles {
            let (x, y) = (tile.at.x.into(), tile.at.y.into());
            check_place(x, y, &info)?;
            let once = if seen.insert(tile.at) { Ok(()) } else { Err("it is listed twice".into()) };
            once.and(tile.check()).map_err(|problem| MapError::Hex { x, y, problem })?;
        }
        tiles.sort_unstable_by_key(|tile| tile.at);
        let board = Board::new(width, height, tiles.iter().map(|tile| (tile.at, tile.terrain)));
        Ok(Self { info, tiles, board })
    }

    /// Name, size, credits and the like.
    pub fn info(&self) -> &MapInfo {
        &self.info
    }

    /// Every hex, by `x` and then `y`.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The terrain, laid out for play.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The name as plain text, with no HTML entities or control characters.
    pub fn title(&self) -> String {
        plain_text(&self.info.name)
    }

    /// The creator as plain text. It may be empty.
    pub fn maker(&self) -> String {
        plain_text(&self.info.creator)
    }

    /// The seats that start with a unit or a building. There can be gaps between them.
    pub fn seats(&self) -> Vec<Seat> {
        let owns = |seat: &Seat| {
            self.tiles.iter().any(|tile| {
                tile.owner == Some(*seat) || tile.unit.is_some_and(|unit| unit.1 == *seat)
            })
        };
        Seat::ALL.into_iter().take(self.info.players.into()).filter(owns).collect()
    }

    /// Whether the map can make a game.
    ///
    /// # Errors
    /// Says why it cannot.
    pub fn check_playable(&self) -> Result<(), SetupError> {
        if self.info.players < 2 {
            Err(SetupError::OnePlayer)
        } else if self.seats().len() < 2 {
            Err(SetupError::NoOpponent)
        } else {
            Ok(())
        }
    }
}

fn check_size(width: i64, height: i64) -> Result<(u16, u16), MapError> {
    let side = |side| u16::try_from(side).ok().filter(|side| (1..=Map::MAX_SIDE).contains(side));
    side(width).zip(side(height)).ok_or(MapError::Size { width, height })
}

fn check_place(
    x: i64,
    y: i64,
    &MapInfo { width, height, .. }: &MapInfo,
) -> Result<Coord, MapError> {
    if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
        return Ok(Coord::new(x as i16, y as i16));
    }
    Err(MapError::Hex {
        x,
        y,
        problem: format!("it is outside the map, which is {width} by {height}"),
    })
}

fn plain_text(stored: &str) -> String {
    html_escape::decode_html_entities(stored).replace(char::is_control, " ").trim().to_owned()
}
