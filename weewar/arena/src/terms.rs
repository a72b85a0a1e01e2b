//! Which games a tournament consists of.

use std::collections::BTreeSet;

use const_fnv1a_hash::fnv1a_hash_str_32;
use serde::{Deserialize, Serialize};
use tempi_files::text;
use tempi_rules::{Credits, Map, Seat, SetupError, Terrain, UnitKind};

use crate::entrant::Identity;
use crate::{ArenaError, Sprt};

pub(crate) const MOST_BOTS: u64 = 100;
pub(crate) const MOST_GAMES: u64 = 2_000_000;

/// A map as a results file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MapIdentity {
    pub name: String,
    check: u32,
    /// `land`, or `air`, `sea` or both.
    pub kinds: Vec<String>,
}

impl MapIdentity {
    pub fn of(name: &str, map: &Map) -> Self {
        let has = |terrain| map.tiles().iter().any(|tile| tile.terrain == terrain);
        let (air, sea) = (has(Terrain::Airfield), has(Terrain::Harbor));
        let kinds = [("land", !air && !sea), ("air", air), ("sea", sea)];
        let kinds = kinds.into_iter().filter(|kind| kind.1).map(|kind| kind.0.into()).collect();
        Self { name: name.into(), check: fnv1a_hash_str_32(&map.to_json()), kinds }
    }
}

/// All that decides the games of a tournament, as the first line of a results file gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub bots: Vec<Identity>,
    pub maps: Vec<MapIdentity>,
    pub games: u64,
    pub rounds: u32,
    pub handicap: u8,
    pub seed: u64,
    pub sprt: Option<Sprt>,
    #[serde(default = "two")]
    pub players: u8,
    #[serde(default)]
    pub disabled: BTreeSet<UnitKind>,
    #[serde(default)]
    pub credits: Vec<Credits>,
}

fn two() -> u8 {
    2
}

/// Where a game's number puts it. The numbers do not depend on how many games there are.
pub(crate) struct Fixture {
    pub pairing: usize,
    /// Games come in sets, with the same map and dice and the first bot once in each seat.
    pub set: u64,
    /// The first bot's place in the order of play.
    pub place: usize,
    pub map: usize,
}

impl Terms {
    /// The lowest version of the results file that holds these terms.
    pub fn version(&self) -> u32 {
        if self.players == 2 && self.disabled.is_empty() && self.credits.is_empty() { 1 } else { 2 }
    }

    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.bots.len();
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn fixture(&self, game: u64) -> Fixture {
        let pairings = (self.bots.len() * (self.bots.len() - 1) / 2) as u64;
        let (sets, place) = (game / u64::from(self.players), game % u64::from(self.players));
        let (set, pairing) = (sets / pairings, (sets % pairings) as usize);
        let map = (set % self.maps.len() as u64) as usize;
        Fixture { pairing, set, place: place as usize, map }
    }

    /// How many games its pairing must have for this one to be among them.
    pub fn games_up_to(&self, game: u64) -> u64 {
        let Fixture { set, place, .. } = self.fixture(game);
        set * u64::from(self.players) + place as u64 + 1
    }

    pub fn has(&self, game: u64) -> bool {
        self.games_up_to(game) <= self.games
    }

    pub fn check(&self) -> Result<(), ArenaError> {
        let (bots, games, seats) = (self.bots.len() as u64, self.games, self.players.into());
        let problem = if !(2..=MOST_BOTS).contains(&bots) {
            format!("a tournament needs 2 to {MOST_BOTS} bots")
        } else if self.maps.is_empty() {
            "a tournament needs a map".into()
        } else if games == 0 || games.saturating_mul(bots * (bots - 1) / 2) > MOST_GAMES {
            format!("a tournament has 1 to {MOST_GAMES} games in all")
        } else if self.sprt.is_some() && bots > 2 {
            "the sequential test compares two bots".into()
        } else if !(2..=Seat::ALL.len()).contains(&seats) {
            "a game has 2 to 6 players".into()
        } else if ![0, seats].contains(&self.credits.len()) {
            SetupError::Credits { amounts: self.credits.len(), seats }.to_string()
        } else {
            return Ok(());
        };
        Err(ArenaError::Terms(problem))
    }

    /// Checks that the other terms differ from these at most in the number of games.
    pub fn check_same(&self, other: &Self) -> Result<(), ArenaError> {
        let changed = self.bots.iter().zip(&other.bots).find_map(|(a, b)| a.difference(b));
        let changed = changed.map(|why| format!("bots: {}", text::quotable(why)));
        let differences = [
            ("bots", self.bots.len() != other.bots.len()),
            ("number of players", self.players != other.players),
            ("maps", self.maps != other.maps),
            ("round limit", self.rounds != other.rounds),
            ("handicap", self.handicap != other.handicap),
            ("disabled units", self.disabled != other.disabled),
            ("starting credits", self.credits != other.credits),
            ("seed", self.seed != other.seed),
            ("sequential test", self.sprt != other.sprt),
        ];
        let plain = differences.into_iter().find(|it| it.1).map(|it| it.0.into());
        changed.or(plain).map_or(Ok(()), |what| {
            Err(ArenaError::Terms(format!(
                "these are results of a tournament that differs in its {what}"
            )))
        })
    }
}
