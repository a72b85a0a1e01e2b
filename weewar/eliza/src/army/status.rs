//! What an army has to show.

use serde::Serialize;

use crate::wire::Listing;

/// An army at one moment.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The server's address.
    pub server: String,
    /// Whether it has been told to stop.
    pub stopped: bool,
    /// The accounts, in the order in which they were given.
    pub accounts: Vec<AccountStatus>,
}

/// One account. Results cover the games that the server lists; other counts begin with this run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AccountStatus {
    /// Its name.
    pub name: String,
    /// The name of its bot.
    pub bot: String,
    /// Why its games could not be listed, or one could not be created, at the last try.
    pub problem: Option<String>,
    /// Games won.
    pub wins: u32,
    /// Games lost or left.
    pub losses: u32,
    /// Games drawn.
    pub draws: u32,
    /// Turns played.
    pub turns: u32,
    /// Orders that the server refused.
    pub refused_orders: u32,
    /// Requests to which no whole reply came.
    pub lost_replies: u32,
    /// How often its bot crashed, ran out of time or broke the rules.
    pub bot_failures: u32,
    /// Its games and invitations, oldest first.
    pub games: Vec<GameStatus>,
}

/// One game of one account.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameStatus {
    /// What the server says of it.
    #[serde(flatten)]
    pub listing: Listing,
    /// The round of the last turn that the account played in this run.
    pub round: Option<u32>,
    /// Whether its turn is being played now.
    pub in_hand: bool,
    /// Why its turn or its invitation could not be dealt with at the last try.
    pub problem: Option<String>,
}
