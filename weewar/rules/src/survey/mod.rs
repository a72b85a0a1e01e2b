//! What can be said of a map without playing it: its flaws, and who gets to each building first.

mod expansion;
mod winning;

use serde::Serialize;

use self::expansion::Expansion;
use crate::{Coord, Map, MapError, MapInfo, Seat, Tile, Turns};

/// The flaws of a map that is being drawn, and the race for each of its buildings.
///
/// It looks at terrain alone, as if no player stood in another's way. So a player of whom it says
/// that they cannot win, or a building of which it says that nobody reaches it, really is so.
///
/// ```
/// use tempi_rules::{FlawKind, Map, Survey, Terrain};
///
/// let map = Map::bundled("lake")?;
/// let mut tiles = map.tiles().to_vec();
/// assert!(Survey::of(map.info(), &tiles)?.flaws.is_empty());
///
/// let held = tiles.iter_mut().find(|tile| tile.unit.is_some() && tile.owner.is_none()).unwrap();
/// held.terrain = Terrain::Water;
/// assert_eq!(Survey::of(map.info(), &tiles)?.flaws[0].kind, FlawKind::Misplaced);
/// # Ok::<(), tempi_rules::MapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// What is wrong, the gravest first.
    pub flaws: Vec<Flaw>,
    /// One for each building that starts unowned and that somebody can reach, row by row.
    pub races: Vec<Race>,
}

/// Something that a map's maker would want to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Flaw {
    /// What sort of thing it is.
    pub kind: FlawKind,
    /// What is wrong, as a clause with no full stop.
    pub message: String,
    /// The hexes of which that is true. There are none if it is the whole map's.
    pub hexes: Vec<Coord>,
}

/// The sorts of flaw, from the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlawKind {
    /// A unit stands where it cannot, or what is no building has an owner. No file can hold that.
    Misplaced,
    /// The map cannot make a game.
    Unplayable,
    /// A colour has pieces, but the map is for fewer players.
    Unseated,
    /// A player can never take all that the others have.
    CannotWin,
    /// No unit that captures can get to a building.
    Unreachable,
    /// A seat starts with nothing, so it is out from the start.
    EmptySeat,
}

/// Who can get to one building, and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Race {
    /// The building.
    pub at: Coord,
    /// For each seat that gets there, the first of its turns in which it can start to capture. The
    /// soonest comes first, and of equals the one that moves first.
    pub arrivals: Vec<(Seat, Turns)>,
}

impl Survey {
    /// Surveys tiles that need not make a valid [`Map`] yet.
    ///
    /// # Errors
    /// If there are no tiles, one is outside the map or listed twice, or `info` is past a limit.
    pub fn of(info: &MapInfo, tiles: &[Tile]) -> Result<Self, MapError> {
        let mut survey = Self { flaws: Vec::new(), races: Vec::new() };
        let sound = tiles.iter().map(|&tile| survey.without_flaws(tile, info)).collect();
        let map = Map::new(info.clone(), sound)?;
        let seats = map.seats();
        if let Err(why) = map.check_playable() {
            survey.add(FlawKind::Unplayable, why.to_string(), None);
        }
        for seat in Seat::ALL.into_iter().take(info.players.into()) {
            if !seats.contains(&seat) {
                survey.add(FlawKind::EmptySeat, format!("{seat} starts with nothing"), None);
            }
        }
        if !seats.is_empty() {
            let expansions: Vec<_> = seats.iter().map(|&seat| Expansion::of(&map, seat)).collect();
            survey.add_races(&map, &expansions);
            winning::add_obstacles(&mut survey, &map, &expansions);
        }
        survey.flaws.sort_by_key(|flaw| flaw.kind);
        Ok(survey)
    }

    /// Flaws with the same message are one flaw on several hexes.
    fn add(&mut self, kind: FlawKind, message: String, at: Option<Coord>) {
        match self.flaws.iter_mut().find(|flaw| flaw.message == message) {
            Some(flaw) => flaw.hexes.extend(at.filter(|at| flaw.hexes.last() != Some(at))),
            None => self.flaws.push(Flaw { kind, message, hexes: Vec::from_iter(at) }),
        }
    }

    /// Notes what is wrong with a tile, and gives the tile without that.
    fn without_flaws(&mut self, tile: Tile, info: &MapInfo) -> Tile {
        let mut is_sound = |part: Tile, seat: Seat| {
            let (kind, message) = match part.check() {
                Err(problem) => (FlawKind::Misplaced, problem),
                Ok(()) if seat.index() < info.players.into() => return true,
                Ok(()) => {
                    let (number, players) = (seat.index() + 1, info.players);
                    let problem =
                        format!("{seat} is player {number}, but the map is for {players}");
                    (FlawKind::Unseated, problem)
                }
            };
            self.add(kind, message, Some(tile.at));
            false
        };
        Tile {
            owner: tile.owner.filter(|&seat| is_sound(Tile { unit: None, ..tile }, seat)),
            unit: tile.unit.filter(|&(_, seat)| is_sound(Tile { owner: None, ..tile }, seat)),
            ..tile
        }
    }

    fn add_races(&mut self, map: &Map, expansions: &[Expansion]) {
        let board = map.board();
        for &hex in board.buildings() {
            if expansions.iter().any(|it| it.starts_with(hex)) {
                continue;
            }
            let arrival = |it: &Expansion| Some((it.seat, it.arrival(hex)?));
            let mut arrivals: Vec<_> = expansions.iter().filter_map(arrival).collect();
            arrivals.sort_by_key(|&(_, turn)| turn);
            let at = board.coord(hex);
            if arrivals.is_empty() {
                let message = format!("nobody can reach this {} to capture it", board.terrain(hex));
                self.add(FlawKind::Unreachable, message, Some(at));
            } else {
                self.races.push(Race { at, arrivals });
            }
        }
    }
}
