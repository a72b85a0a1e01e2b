//! Accounts and games as values, and the referee. Nothing here touches the disk or the network.

mod account;
mod continuation;
mod draft;
mod draws;
mod layout;
mod listing;
mod map_summary;
mod name;
mod new_game;
mod rating;
mod referee;
mod seating;

use std::time::{SystemTime, UNIX_EPOCH};

use tempi_rules::{Coord, Game, Hex, Refusal};

pub use account::{Account, Kind, Results};
pub(crate) use account::{Record, check_password};
pub(crate) use continuation::Origin;
pub(crate) use draft::{Draft, DraftRequest, Dropped, Edit};
pub(crate) use layout::Layout;
pub use listing::{CallOff, Listing, Occupant, Place, State};
pub(crate) use map_summary::{MapOrder, MapPage, MapQuery, MapSummary, VerdictFilter};
pub(crate) use name::{check_name, house_bot_of, house_name, name_key, nickname_key};
pub(crate) use new_game::LOBBY_LIFE;
pub use new_game::{NewGame, Player};
pub(crate) use rating::rating_changes;
pub use referee::ChatLine;
pub(crate) use referee::{Effects, Entry, Match, Order, SeatStats};
pub use tempi_eliza::wire::Verdict;

pub(crate) type AccountId = u32;
pub(crate) type GameId = u32;
pub(crate) type MapId = u32;
/// Unix time, or a span of it.
pub(crate) type Millis = i64;

pub(crate) const SECOND: Millis = 1000;
pub(crate) const MINUTE: Millis = 60 * SECOND;
pub(crate) const DAY: Millis = 24 * 60 * MINUTE;

pub(crate) fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// The hex that a request names.
pub(crate) fn hex(game: &Game, at: Coord) -> Result<Hex, Refusal> {
    game.board().hex(at).ok_or(Refusal::OffBoard(at))
}

/// Typed text as one line, with no control characters and none that turn the text's direction.
fn one_line(text: &str) -> String {
    let unseen =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(unseen, " ").trim().to_owned()
}

/// Gives an enum the words under which it is stored and shown.
macro_rules! words {
    ($type:ty { $($variant:ident = $word:literal),* }) => {
        impl $type {
            /// The word for it, in lower case.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }

            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name { $($word => Some(Self::$variant),)* _ => None }
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.name())
            }
        }
    };
}
use words;
