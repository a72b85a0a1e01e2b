//! A game as one player sees it, written out for other programs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Ending, Game, HeldBuilding, Position, Settings, SetupError, Side, Stage, Status, Unit,
};
use crate::{Coord, Credits, Map, Seat, Terrain, UnitKind};

/// All that one player may know of a game. It serializes as the `game` of the bot protocol.
///
/// Unlike a [`Position`] it keeps the order of the units, so that a bot plays the same from a view
/// as from the game itself.
///
/// ```
/// use tempi_rules::{Game, Map, Seat, Settings};
///
/// let map = Map::bundled("lake")?;
/// let game = Game::new(map.clone(), &Settings::new(&map))?;
/// let view = game.view(Seat::Blue);
/// assert!(serde_json::to_value(&view)?["players"][1]["credits"].is_null());
/// assert_eq!(view.to_game(map)?.actions(), game.actions());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameView {
    you: Seat,
    current: Seat,
    round: u32,
    round_limit: Option<u32>,
    ending: Option<Ending>,
    disabled: Vec<UnitKind>,
    players: Vec<PlayerView>,
    units: Vec<UnitView>,
    buildings: Vec<BuildingView>,
    attacks: Vec<AttackView>,
    /// By row, then column.
    terrain: Vec<Vec<Option<Terrain>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct PlayerView {
    seat: Seat,
    status: Status,
    credits: Option<Credits>,
    income: Credits,
    per_base: Credits,
    offers_peace: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct UnitView {
    at: Coord,
    kind: UnitKind,
    owner: Seat,
    quantity: u8,
    stage: Stage,
    capture_left: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct BuildingView {
    at: Coord,
    terrain: Terrain,
    owner: Option<Seat>,
    built: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct AttackView {
    from: Coord,
    target: Coord,
}

impl Game {
    /// The game as the player in a seat may know it.
    pub fn view(&self, you: Seat) -> GameView {
        let (board, info) = (self.board(), self.map.info());
        let player = |seat| {
            let Side { status, credits, per_base, offers_peace } = *self.side(seat);
            let (credits, income) = ((seat == you).then_some(credits), self.income(seat));
            let view = PlayerView { seat, status, credits, income, per_base, offers_peace };
            (status != Status::Empty).then_some(view)
        };
        let unit = |&Unit { hex, kind, owner, quantity, stage, capture_left }| UnitView {
            at: board.coord(hex),
            kind,
            owner,
            quantity,
            stage,
            capture_left,
        };
        let building = |&hex| BuildingView {
            at: board.coord(hex),
            terrain: board.terrain(hex),
            owner: self.owner(hex),
            built: self.has_built(hex),
        };
        let attack =
            |&(target, from)| AttackView { from: board.coord(from), target: board.coord(target) };
        let terrain = |x, y| Some(board.terrain(board.hex(Coord::new(x as i16, y as i16))?));
        let row = |y| (0..info.width).map(|x| terrain(x, y)).collect();
        GameView {
            you,
            current: self.current(),
            round: self.round(),
            round_limit: self.round_limit(),
            ending: self.ending(),
            disabled: UnitKind::ALL.into_iter().filter(|&kind| self.is_disabled(kind)).collect(),
            players: Seat::ALL.into_iter().filter_map(player).collect(),
            units: self.units.iter().map(unit).collect(),
            buildings: board.buildings().iter().map(building).collect(),
            attacks: self.attacks.iter().map(attack).collect(),
            terrain: (0..info.height).map(row).collect(),
        }
    }
}

impl GameView {
    /// The game that this is a view of, as [`Game::seen_by`] gives it.
    ///
    /// # Errors
    /// If it cannot occur on this map. The error names the hex.
    pub fn to_game(&self, map: Arc<Map>) -> Result<Game, SetupError> {
        let mut settings = Settings::new(&map);
        settings.seats = self.players.iter().map(|player| player.seat).collect();
        settings.round_limit = self.round_limit;
        settings.disabled = self.disabled.iter().copied().collect();
        let mut sides = [Side::default(); 6];
        for &PlayerView { seat, status, credits, per_base, offers_peace, .. } in &self.players {
            let credits = credits.unwrap_or_default();
            sides[seat.index()] = Side { status, credits, per_base, offers_peace };
        }
        let unit = |&UnitView { at, kind, owner, quantity, stage, capture_left }| Unit {
            hex: at,
            kind,
            owner,
            quantity,
            stage,
            capture_left,
        };
        let held = |&BuildingView { at, owner, built, .. }| {
            Some(HeldBuilding { at, owner: owner?, built })
        };
        let position = Position {
            round: self.round,
            current: self.current,
            sides,
            units: self.units.iter().map(unit).collect(),
            buildings: self.buildings.iter().filter_map(held).collect(),
            attacks: self.attacks.iter().map(|attack| (attack.target, attack.from)).collect(),
            ending: self.ending,
        };
        Game::at(map, &settings, &position)
    }
}
