//! A game without its board: what lists of games show.

use serde::Serialize;
use tempi_rules::Seat;

use super::{AccountId, Kind, Verdict, words};

/// How far a game has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// A seat is open, or an invitation unanswered.
    Lobby,
    /// It is being played.
    Running,
    /// It is over. If no seat has a result, it was called off.
    Finished,
}

words!(State { Lobby = "lobby", Running = "running", Finished = "finished" });

/// Why a game ended with no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallOff {
    /// A player who was invited would not play.
    Declined,
    /// It did not start in time.
    Expired,
    /// Its maker or the host cancelled it, before it had been played in earnest.
    Cancelled,
    /// The host ended it while it ran.
    Stopped,
}

words!(CallOff { Declined = "declined", Expired = "expired", Cancelled = "cancelled", Stopped = "stopped" });

/// The account in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Occupant {
    pub id: u32,
    pub name: String,
    pub kind: Kind,
}

/// One seat of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Its colour.
    pub seat: Seat,
    /// Who sits here or is invited to. None while the seat is open.
    pub player: Option<Occupant>,
    /// Whether they have accepted.
    pub accepted: bool,
    /// Whether they have taken the game off their list.
    pub removed: bool,
    /// Their result, once they are out or the game is over.
    pub result: Option<Verdict>,
    /// The points that a rated game gave them.
    pub rating_change: Option<i32>,
    /// Whether the seat was offered to anyone, and not to one player by name.
    pub open: bool,
}

impl Place {
    pub(crate) fn is_held_by(&self, account: AccountId) -> bool {
        self.player.as_ref().is_some_and(|player| player.id == account)
    }

    pub(crate) fn is_house(&self) -> bool {
        self.player.as_ref().is_some_and(|player| player.kind == Kind::House)
    }

    /// The player's name; empty for an open seat.
    pub(crate) fn name(&self) -> &str {
        self.player.as_ref().map_or("", |player| &player.name)
    }
}

/// A game without its board. Times are in Unix milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its number.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its map's id.
    pub map: u32,
    /// Its map's name.
    pub map_title: String,
    /// How far it has got.
    pub state: State,
    /// The round, from 1.
    pub round: u32,
    /// Whose turn it is, while it runs.
    pub current: Option<Seat>,
    /// Seconds for a turn; 0 if there is no clock.
    pub pace: u32,
    /// Whether it changes ratings.
    pub rated: bool,
    /// The id of the account that made it on the site.
    pub creator: Option<u32>,
    /// When it was made.
    pub created: i64,
    /// When its state or its turn last changed.
    pub changed: i64,
    /// When the current player is removed, or the lobby called off.
    pub deadline: Option<i64>,
    /// Its seats, in order of play.
    pub seats: Vec<Place>,
    /// Why it was called off, if it was. Tempi 0.1.0 did not note that.
    pub called_off: Option<CallOff>,
}

impl Listing {
    pub(crate) fn place_of(&self, account: AccountId) -> Option<&Place> {
        self.seats.iter().find(|place| place.is_held_by(account))
    }

    /// The seat whose turn it is, while the game runs.
    pub(crate) fn to_move(&self) -> Option<&Place> {
        self.seats.iter().find(|place| Some(place.seat) == self.current)
    }

    pub(crate) fn invites(&self, account: AccountId) -> bool {
        self.state == State::Lobby && self.place_of(account).is_some_and(|place| !place.accepted)
    }

    /// Whether it is the account's turn, or it has an invitation to answer.
    pub(crate) fn waits_for(&self, account: AccountId) -> bool {
        self.invites(account) || self.to_move().is_some_and(|place| place.is_held_by(account))
    }

    pub(crate) fn waits_for_house(&self) -> bool {
        self.to_move().is_some_and(Place::is_house)
    }

    /// Whether it has run, or runs now.
    pub(crate) fn has_started(&self) -> bool {
        self.state == State::Running
            || self.called_off == Some(CallOff::Stopped)
            || self.seats.iter().any(|place| place.result.is_some())
    }
}
