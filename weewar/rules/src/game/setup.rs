//! From a map and settings to the first turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cell, Game, NO_UNIT, Side, Status, Table, Unit};
use crate::{Coord, Credits, Map, Seat, UnitKind};

/// What is chosen for a game besides its map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The seats in use. Other colours lose their units, and their buildings start unowned.
    pub seats: BTreeSet<Seat>,
    /// What each player starts with, unless `seat_credits` names their seat.
    pub initial_credits: Credits,
    /// What a Base pays each turn.
    pub per_base_credits: Credits,
    /// The last round, after which the game is drawn.
    #[serde(default)]
    pub round_limit: Option<u32>,
    /// Kinds that cannot be built. Start units of these kinds stay.
    #[serde(default)]
    pub disabled: BTreeSet<UnitKind>,
    /// The percentage of its income that a seat goes without.
    #[serde(default)]
    pub handicaps: BTreeMap<Seat, u8>,
    /// What a seat starts with in place of `initial_credits`, as to even out an unfair map.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seat_credits: BTreeMap<Seat, Credits>,
}

impl Settings {
    /// The map's own credits, a player for every seat that owns something, and no limits.
    pub fn new(map: &Map) -> Self {
        Self {
            seats: map.seats().into_iter().collect(),
            initial_credits: map.info().initial_credits,
            per_base_credits: map.info().per_base_credits,
            round_limit: None,
            disabled: BTreeSet::new(),
            handicaps: BTreeMap::new(),
            seat_credits: BTreeMap::new(),
        }
    }

    /// The same for a number of players. Seats that own something are filled first.
    ///
    /// # Errors
    /// If the map is not for that many.
    pub fn for_players(map: &Map, players: usize) -> Result<Self, SetupError> {
        map.check_playable()?;
        let most = map.info().players.into();
        if !(2..=most).contains(&players) {
            return Err(SetupError::Players { wanted: players, most });
        }
        let mut settings = Self::new(map);
        let mut seats = Seat::ALL[..most].to_vec();
        seats.sort_by_key(|seat| !settings.seats.contains(seat));
        settings.seats = seats.into_iter().take(players).collect();
        Ok(settings)
    }

    /// Gives each seat its own starting credits, in order of play.
    ///
    /// # Errors
    /// If there is not one amount for each seat.
    pub fn set_credits(&mut self, credits: &[Credits]) -> Result<(), SetupError> {
        if credits.len() != self.seats.len() {
            return Err(SetupError::Credits { amounts: credits.len(), seats: self.seats.len() });
        }
        self.seat_credits = self.seats.iter().copied().zip(credits.iter().copied()).collect();
        Ok(())
    }

    /// What a seat starts with, before its first income.
    pub fn credits_of(&self, seat: Seat) -> Credits {
        self.seat_credits.get(&seat).copied().unwrap_or(self.initial_credits)
    }
}

/// Why a game cannot be set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SetupError {
    #[error("the map is for one player, and a game needs two")]
    OnePlayer,
    #[error("fewer than two of the seats start with a unit or a building")]
    NoOpponent,
    #[error("the map is for {} players, not {wanted}", if *most == 2 { "2".into() } else { format!("2 to {most}") })]
    Players { wanted: usize, most: usize },
    #[error("there are {names} names for {seats} seats")]
    Names { names: usize, seats: usize },
    #[error("the map has no seat for {0}")]
    NoSuchSeat(Seat),
    #[error("rounds count from 1")]
    RoundZero,
    #[error("a handicap is at most 100%")]
    Handicap,
    #[error("it is the turn of {0}, who is not playing")]
    NotPlaying(Seat),
    #[error("hex {at}: {problem}")]
    Hex { at: Coord, problem: &'static str },
    #[error("{seats} seats need {seats} amounts of starting credits, not {amounts}")]
    Credits { amounts: usize, seats: usize },
}

impl Game {
    /// A game at the start of its first turn, with that turn's income paid.
    ///
    /// # Errors
    /// If the map cannot make a game with these settings.
    pub fn new(map: Arc<Map>, settings: &Settings) -> Result<Self, SetupError> {
        map.check_playable()?;
        let mut game = Self::empty(map.clone(), settings)?;
        let seated = |seat: &Seat| settings.seats.contains(seat);
        for tile in map.tiles() {
            let hex = map.board().hex(tile.at).expect("the board is made of the tiles");
            if let Some(owner) = tile.owner.filter(seated) {
                game.give_building(hex, owner);
            }
            if let Some((kind, owner)) = tile.unit.filter(|(_, owner)| seated(owner)) {
                game.add_unit(Unit::new(hex, kind, owner));
            }
        }
        game.retire_the_beaten();
        let first = game.players().next().filter(|_| game.ending().is_none());
        game.start_turn(first.ok_or(SetupError::NoOpponent)?);
        Ok(game)
    }

    /// Seated players and a bare board.
    pub(super) fn empty(map: Arc<Map>, settings: &Settings) -> Result<Self, SetupError> {
        if settings.round_limit == Some(0) {
            return Err(SetupError::RoundZero);
        }
        let mut sides = [Side::default(); 6];
        for &seat in &settings.seats {
            if seat.index() >= map.info().players.into() {
                return Err(SetupError::NoSuchSeat(seat));
            }
            let handicap = settings.handicaps.get(&seat).copied().unwrap_or(0);
            let share = 100_u64.checked_sub(handicap.into()).ok_or(SetupError::Handicap)?;
            sides[seat.index()] = Side {
                status: Status::Playing,
                credits: settings.credits_of(seat),
                per_base: Credits((u64::from(settings.per_base_credits.0) * share / 100) as u32),
                offers_peace: false,
            };
        }
        let table = Table {
            sides,
            holdings: Default::default(),
            current: Seat::Blue,
            round: 1,
            round_limit: settings.round_limit,
            disabled: UnitKind::ALL.map(|kind| settings.disabled.contains(&kind)),
            ending: None,
        };
        let cells = vec![Cell { unit: NO_UNIT, owner: None, built: false }; map.board().slots()];
        Ok(Self { map, table, cells, units: Vec::new(), attacks: Vec::new() })
    }
}
