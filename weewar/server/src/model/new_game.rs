//! What is asked for when a game is made.

use std::collections::BTreeSet;
use std::sync::Arc;

use tempi_bots::Level;
use tempi_rules::{Credits, Map, Settings, UnitKind};

use super::{DAY, Kind, Listing, Match, Millis, Occupant, Place, SECOND, State, one_line};
use crate::error::{Error, Result};

const MAX_NAME: usize = 100;
const MAX_PACE: Millis = 30 * DAY;
/// A game that has not started by then is called off.
pub(crate) const LOBBY_LIFE: Millis = 14 * DAY;

/// Who is to sit in a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Player {
    /// The account of this name is invited.
    Account(String),
    /// The server plays this built-in bot, such as `tempi:quick`, or one that
    /// [`Options::house`](crate::Options::house) has named.
    House(String),
    /// The server plays a personality, and keeps a copy of its file. A later game that gives the
    /// same name and level with another file replaces that copy.
    Personality {
        /// What to call it.
        name: String,
        /// How hard it tries.
        level: Level,
        /// The contents of its file.
        file: Vec<u8>,
    },
    /// Anyone may take the seat.
    Open,
}

/// A game to be made. It starts once every seat is taken and every invitation accepted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewGame {
    /// Its name; by default its map's.
    pub name: Option<String>,
    /// Its map's id.
    pub map: u32,
    /// Two to six, in order of play.
    pub players: Vec<Player>,
    /// The id of the account that makes it, which needs no invitation.
    pub creator: Option<u32>,
    /// Seconds for a turn, after which the player is removed; 0 for no clock.
    pub pace: u32,
    /// The last round, after which it is drawn.
    pub round_limit: Option<u32>,
    /// Kinds that cannot be built.
    pub disabled: BTreeSet<UnitKind>,
    /// What each player starts with, in order of play. By default it is what the map says.
    pub credits: Option<Vec<Credits>>,
    /// Whether it changes ratings.
    pub rated: bool,
    /// The account that asks for it, if that is one of the creator's bots. Then it is the bot that
    /// needs no invitation, and the creator does.
    pub(crate) sender: Option<u32>,
}

impl NewGame {
    /// An unrated game with every unit, a day for each turn and no round limit.
    pub fn new(map: u32, players: Vec<Player>) -> Self {
        Self {
            name: None,
            map,
            players,
            creator: None,
            pace: (DAY / SECOND) as u32,
            round_limit: None,
            disabled: BTreeSet::new(),
            credits: None,
            rated: false,
            sender: None,
        }
    }

    pub(crate) fn settings(&self, map: &Map) -> Result<Settings> {
        let mut settings = Settings::for_players(map, self.players.len())?;
        let most = map.seats().len();
        if self.players.len() > most {
            return Err(Error::Invalid(format!(
                "only {most} players start with anything on this map"
            )));
        }
        settings.round_limit = self.round_limit;
        settings.disabled.clone_from(&self.disabled);
        if let Some(credits) = &self.credits {
            settings.set_credits(credits)?;
        }
        Ok(settings)
    }

    /// The game, with an id of 0. `occupants` are the accounts that its players stand for.
    pub(crate) fn open(
        &self,
        map: Arc<Map>,
        occupants: Vec<Option<Occupant>>,
        now: Millis,
    ) -> Result<Match> {
        if Millis::from(self.pace) * SECOND > MAX_PACE {
            return Err(Error::Invalid(format!("a turn lasts at most {} days", MAX_PACE / DAY)));
        }
        let mut seated = BTreeSet::new();
        let mut others = occupants.iter().flatten().filter(|player| player.kind != Kind::House);
        if let Some(twice) = others.find(|player| !seated.insert(player.id)) {
            return Err(Error::Invalid(format!("{} cannot take two seats", twice.name)));
        }
        let settings = self.settings(&map)?;
        let place = |(&seat, player): (_, Option<Occupant>)| Place {
            seat,
            open: player.is_none(),
            accepted: player.as_ref().is_some_and(|it| {
                it.kind == Kind::House || Some(it.id) == self.sender.or(self.creator)
            }),
            player,
            removed: false,
            result: None,
            rating_change: None,
        };
        let listing = Listing {
            id: 0,
            name: self.name(&map)?,
            map: self.map,
            map_title: map.title(),
            state: State::Lobby,
            round: 1,
            current: None,
            pace: self.pace,
            rated: self.rated,
            creator: self.creator,
            created: now,
            changed: now,
            deadline: Some(now + LOBBY_LIFE),
            seats: settings.seats.iter().zip(occupants).map(place).collect(),
            called_off: None,
        };
        let mut game = Match::new(listing, settings, map)?;
        game.update_listing(now);
        Ok(game)
    }

    /// Never empty, because one old client cannot read an empty name.
    fn name(&self, map: &Map) -> Result<String> {
        let given = one_line(self.name.as_deref().unwrap_or_default());
        if given.chars().count() > MAX_NAME {
            return Err(Error::Invalid(format!("a game's name has at most {MAX_NAME} characters")));
        }
        let title = one_line(&map.title()).chars().take(MAX_NAME).collect();
        Ok([given, title]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_else(|| "Weewar".into()))
    }
}
