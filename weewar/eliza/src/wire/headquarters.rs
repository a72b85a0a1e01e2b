//! An account's list of games.

use serde::Serialize;
use tempi_rules::{Departure, Game, Seat, Status};

use super::xml::{Element, WireError, plain};

/// How far a game has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// It waits for players.
    Lobby,
    /// It has begun.
    Running,
    /// It has ended, or was called off.
    Finished,
    /// A word that this version does not know.
    Unknown,
}

impl Phase {
    pub(super) fn read(game: &Element) -> Self {
        match game.get("state") {
            Some("lobby") => Self::Lobby,
            Some("running") => Self::Running,
            Some("finished") => Self::Finished,
            _ => Self::Unknown,
        }
    }
}

/// How a game ended for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Verdict {
    Victory,
    Defeat,
    Draw,
    Surrendered,
    Abandoned,
    /// Removed for taking too long over a turn.
    VotedOut,
    /// A word that this version does not know.
    Unknown,
}

impl Verdict {
    /// A seat's result, once it is out or the game is over.
    pub fn of(game: &Game, seat: Seat) -> Option<Self> {
        Some(match game.side(seat).status {
            Status::Empty => return None,
            Status::Playing if game.ending()?.winner() == Some(seat) => Self::Victory,
            Status::Playing => Self::Draw,
            Status::Left(Departure::Surrendered) => Self::Surrendered,
            Status::Left(Departure::VotedOut) => Self::VotedOut,
            Status::Left(_) => Self::Abandoned,
            _ => Self::Defeat,
        })
    }

    /// Whether the player was beaten, or left.
    pub fn is_loss(self) -> bool {
        !matches!(self, Self::Victory | Self::Draw | Self::Unknown)
    }

    /// The word on the wire.
    pub fn name(self) -> &'static str {
        match self {
            Self::Victory => "victory",
            Self::Defeat => "defeat",
            Self::Draw => "draw",
            Self::Surrendered => "surrendered",
            Self::Abandoned => "abandoned",
            Self::VotedOut => "votedout",
            Self::Unknown => "unknown",
        }
    }

    /// The result that a word on the wire stands for, if it is known.
    pub fn from_name(word: &str) -> Option<Self> {
        use Verdict::*;
        let known = [Victory, Defeat, Draw, Surrendered, Abandoned, VotedOut];
        known.into_iter().find(|verdict| verdict.name() == word)
    }

    pub(super) fn read(holder: &Element) -> Option<Self> {
        Some(Self::from_name(holder.get("result")?).unwrap_or(Self::Unknown))
    }
}

/// One game in an account's `headquarters`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The game's id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// How far it has got.
    #[serde(rename = "state")]
    pub phase: Phase,
    /// The map's id, which the earliest servers left out.
    pub map: Option<u32>,
    /// This account's result, once it has one. The others may still be playing.
    pub result: Option<Verdict>,
    /// Whether it holds an invitation that this account has not answered.
    pub invited: bool,
    /// Whether it is this account's turn, as far as the list shows.
    pub my_turn: bool,
}

impl Listing {
    /// Reads a `headquarters` reply. An entry without an id is left out, so it hides no other.
    ///
    /// # Errors
    /// If the reply is not a list of games.
    pub fn parse_all(body: &[u8]) -> Result<Vec<Self>, WireError> {
        Ok(Element::parse(body)?.named("games")?.all("game").filter_map(Self::read).collect())
    }

    fn read(game: &Element) -> Option<Self> {
        let mut listing = Self {
            id: game.required("id").ok()?,
            name: plain(game.get("name").unwrap_or_default()),
            phase: Phase::read(game),
            map: game.required("map").ok(),
            result: Verdict::read(game),
            invited: false,
            my_turn: false,
        };
        if listing.is_live() {
            // Before 2009 only the links showed an invitation. The host's name does not count.
            let path = |link| game.get(link)?.splitn(4, '/').nth(3);
            let join = ["link", "url"].into_iter().filter_map(path).any(|it| it.contains("join"));
            listing.invited = game.get("factionState").map_or(join, |state| state == "created");
            let flagged = game.flag("inNeedOfAttention");
            listing.my_turn = flagged && listing.phase == Phase::Running && !listing.invited;
        }
        Some(listing)
    }

    /// Whether the account has a part still to play in it.
    pub fn is_live(&self) -> bool {
        self.result.is_none() && matches!(self.phase, Phase::Lobby | Phase::Running)
    }
}
