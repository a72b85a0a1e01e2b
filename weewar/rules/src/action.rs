//! What a player can do, what happened, and why something cannot be done.

use serde::{Deserialize, Serialize};

use crate::{Battle, Board, Coord, Credits, Hex, Seat, Terrain, UnitKind};

/// One order of the player whose turn it is.
///
/// `Action` names hexes of one board. `Action<Coord>` is its written form, for files and the wire.
/// Where a unit acts without moving, `to` equals `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Action<At = Hex> {
    /// Move, and do nothing else.
    Move { from: At, to: At },
    /// Attack `target` from `to`.
    Attack { from: At, to: At, target: At },
    /// Start to capture the building at `to`.
    Capture { from: At, to: At },
    /// Repair where the unit stands.
    Repair { at: At },
    /// Build a unit.
    Build { at: At, unit: UnitKind },
    /// Hand the turn on.
    EndTurn,
}

impl<At> Action<At> {
    pub(crate) fn try_map<To, E>(self, f: impl Fn(At) -> Result<To, E>) -> Result<Action<To>, E> {
        Ok(match self {
            Self::Move { from, to } => Action::Move { from: f(from)?, to: f(to)? },
            Self::Attack { from, to, target } => {
                Action::Attack { from: f(from)?, to: f(to)?, target: f(target)? }
            }
            Self::Capture { from, to } => Action::Capture { from: f(from)?, to: f(to)? },
            Self::Repair { at } => Action::Repair { at: f(at)? },
            Self::Build { at, unit } => Action::Build { at: f(at)?, unit },
            Self::EndTurn => Action::EndTurn,
        })
    }
}

impl Action {
    /// The written form.
    pub fn coords(self, board: &Board) -> Action<Coord> {
        let Ok(action) = self.try_map(|hex| Ok::<_, std::convert::Infallible>(board.coord(hex)));
        action
    }
}

impl Action<Coord> {
    /// The form that a game on `board` plays.
    ///
    /// # Errors
    /// If the board lacks one of the places.
    pub fn hexes(self, board: &Board) -> Result<Action, Refusal> {
        self.try_map(|at| board.hex(at).ok_or(Refusal::OffBoard(at)))
    }
}

/// How a player leaves a game that is still running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Departure {
    /// Gave up.
    Surrendered,
    /// Walked away.
    Abandoned,
    /// Was removed for taking too long.
    VotedOut,
}

/// One step in the history of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The current player acted. An attack, and nothing else, has a battle.
    Act {
        #[serde(flatten)]
        action: Action<Coord>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        battle: Option<Battle>,
    },
    /// A player left. Their pieces stay on the board.
    Leave { seat: Seat, how: Departure },
    /// A player offered peace, or took the offer back.
    Peace { seat: Seat, offered: bool },
}

/// Why an action cannot be played. The game is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("the game is over")]
    GameOver,
    #[error("{0} is not playing")]
    NotPlaying(Seat),
    #[error("the map has no hex {0}")]
    OffBoard(Coord),
    #[error("the action names a hex of another map")]
    OtherBoard,
    #[error("there is no unit at {0}")]
    NoUnit(Coord),
    #[error("the unit at {0} belongs to another player")]
    NotYourUnit(Coord),
    #[error("the unit at {0} has no action left")]
    UnitDone(Coord),
    #[error("the {0} has acted, and this is not its second action")]
    NotSecondAction(UnitKind),
    #[error("a move must end on another hex than {0}")]
    NoMove(Coord),
    #[error("a unit stands at {0}")]
    Occupied(Coord),
    #[error("the {unit} cannot reach {to} in this move")]
    OutOfReach { unit: UnitKind, to: Coord },
    #[error("the {0} cannot attack after moving")]
    MovedArtillery(UnitKind),
    #[error("there is no enemy at {0}")]
    NoEnemy(Coord),
    #[error("the {unit} cannot attack the {target}")]
    CannotAttack { unit: UnitKind, target: UnitKind },
    #[error("the {unit} cannot hit the {target} at distance {distance}")]
    OutOfRange { unit: UnitKind, target: UnitKind, distance: u32 },
    #[error("the {0} cannot capture")]
    CannotCapture(UnitKind),
    #[error("there is no building to capture at {0}")]
    NothingToCapture(Coord),
    #[error("the unit at {0} is not damaged")]
    NotDamaged(Coord),
    #[error("the {unit} cannot repair at {at}")]
    CannotRepair { unit: UnitKind, at: Coord },
    #[error("{0} is not one of your buildings")]
    NotYourBuilding(Coord),
    #[error("the {terrain} cannot build the {unit}")]
    CannotBuild { terrain: Terrain, unit: UnitKind },
    #[error("the {0} is disabled in this game")]
    Disabled(UnitKind),
    #[error("the building at {0} has built in this turn")]
    AlreadyBuilt(Coord),
    #[error("the {unit} costs {}, and there are only {credits} credits", unit.cost())]
    TooDear { unit: UnitKind, credits: Credits },
    #[error("no roll of the dice gives this result")]
    ImpossibleBattle,
}
