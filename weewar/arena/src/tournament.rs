//! Which games a tournament consists of, and playing them.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use const_fnv1a_hash::fnv1a_hash_str_32;
use rand::RngExt;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use tempi_bots::{Bot, BotSpec, Weights};
use tempi_rules::{Map, Settings, Terrain};

use crate::record::Record;
use crate::{ArenaError, Match, Results, Sprt};

/// A bot in a tournament: a name, and a way to make a player for each game.
#[derive(Clone)]
pub struct Entrant {
    name: String,
    /// Tells apart bots of one name, so that a results file is not resumed with another.
    check: u32,
    build: Arc<dyn Fn(u64) -> Box<dyn Bot> + Send + Sync>,
}

impl Entrant {
    /// Your own bot. `build` makes a player from a seed.
    pub fn new<B: Bot + 'static>(
        name: impl Into<String>,
        build: impl Fn(u64) -> B + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), check: 0, build: Arc::new(move |seed| Box::new(build(seed))) }
    }
}

impl From<BotSpec> for Entrant {
    fn from(spec: BotSpec) -> Self {
        let check =
            fnv1a_hash_str_32(&format!("{spec:?} {:?}", spec.level().map(|_| Weights::default())));
        Self { name: spec.to_string(), check, build: Arc::new(move |seed| spec.build(seed)) }
    }
}

/// One of several equal parts of a tournament. It parses from `2/5`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = ArenaError;

    fn from_str(text: &str) -> Result<Self, ArenaError> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or(ArenaError::Shard)
    }
}

/// A name, and a hash of what it stood for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Named {
    pub name: String,
    pub check: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Venue {
    pub name: String,
    pub check: u32,
    /// `land`, or `air`, `sea` or both.
    pub kinds: Vec<String>,
}

/// All that decides the games of a tournament, as the first line of a results file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub bots: Vec<Named>,
    pub maps: Vec<Venue>,
    pub games: u64,
    pub rounds: u32,
    pub handicap: u8,
    pub seed: u64,
    pub sprt: Option<Sprt>,
}

/// Where a game's number puts it. The numbers do not depend on how many games there are.
pub(crate) struct Fixture {
    pub pairing: usize,
    /// Games come in pairs, with the same map and dice and the seats swapped.
    pub pair: u64,
    pub swapped: bool,
    pub map: usize,
}

impl Terms {
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.bots.len();
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn fixture(&self, game: u64) -> Fixture {
        let pairings = (self.bots.len() * (self.bots.len() - 1) / 2) as u64;
        let pair = game / 2 / pairings;
        let map = (pair % self.maps.len() as u64) as usize;
        Fixture { pairing: (game / 2 % pairings) as usize, pair, swapped: game % 2 == 1, map }
    }

    pub fn has(&self, game: u64) -> bool {
        let fixture = self.fixture(game);
        2 * fixture.pair + u64::from(fixture.swapped) < self.games
    }

    pub fn check(&self) -> Result<(), ArenaError> {
        let (bots, games) = (self.bots.len() as u64, self.games);
        let problem = if !(2..=Tournament::MOST_BOTS).contains(&bots) {
            format!("a tournament needs 2 to {} bots", Tournament::MOST_BOTS)
        } else if self.maps.is_empty() {
            "a tournament needs a map".into()
        } else if games == 0 || games.saturating_mul(bots * (bots - 1) / 2) > Tournament::MOST_GAMES
        {
            format!("a tournament has 1 to {} games in all", Tournament::MOST_GAMES)
        } else if self.sprt.is_some() && bots > 2 {
            "the sequential test compares two bots".into()
        } else {
            return Ok(());
        };
        Err(ArenaError::Terms(problem))
    }
}

/// Every bot against every other, on each map from both seats.
///
/// ```
/// use tempi_arena::{Shard, Tournament};
/// use tempi_bots::BotSpec;
/// use tempi_rules::Map;
///
/// let bots = ["scripted".parse::<BotSpec>()?, "random".parse()?];
/// let mut tournament = Tournament::new(bots, [("lake".into(), Map::bundled("lake")?)]);
/// tournament.games = 2;
/// let mut results = tournament.results()?;
/// tournament.play(&mut results, Shard::default(), |_, _| {})?;
/// assert_eq!(results.report().pairings[0].tally.wins, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Tournament {
    bots: Vec<Entrant>,
    maps: Vec<(String, Arc<Map>)>,
    /// The games of each pairing, over all maps and both seats. With a test, the most that it may take.
    pub games: u64,
    /// The last round of a game, after which it is drawn.
    pub rounds: u32,
    /// The percentage of its income that the first bot goes without.
    pub handicap: u8,
    /// Decides every die and whim.
    pub seed: u64,
    /// A sequential test, which ends the tournament as soon as it has a verdict.
    pub sprt: Option<Sprt>,
}

impl Tournament {
    /// The most bots in a tournament.
    pub const MOST_BOTS: u64 = 100;
    /// The most games in a tournament, over all pairings.
    pub const MOST_GAMES: u64 = 2_000_000;

    /// At least 20 games a pairing and each map equally often, of 100 rounds, with seed 1.
    ///
    /// A map for more than two is played with its first two seats.
    pub fn new(
        bots: impl IntoIterator<Item = impl Into<Entrant>>,
        maps: impl IntoIterator<Item = (String, Arc<Map>)>,
    ) -> Self {
        let (bots, maps) = (bots.into_iter().map(Into::into).collect(), Vec::from_iter(maps));
        let games = 20_u64.next_multiple_of(2 * maps.len().max(1) as u64);
        Self { bots, maps, games, rounds: 100, handicap: 0, seed: 1, sprt: None }
    }

    fn terms(&self) -> Terms {
        let venue = |(name, map): &(String, Arc<Map>)| {
            let has = |terrain| map.tiles().iter().any(|tile| tile.terrain == terrain);
            let (air, sea) = (has(Terrain::Airfield), has(Terrain::Harbor));
            let kinds = [("land", !air && !sea), ("air", air), ("sea", sea)];
            let kinds = kinds.into_iter().filter(|kind| kind.1).map(|kind| kind.0.into()).collect();
            Venue { name: name.clone(), check: fnv1a_hash_str_32(&map.to_json()), kinds }
        };
        let Self { games, rounds, handicap, seed, sprt, .. } = *self;
        let bots = self
            .bots
            .iter()
            .map(|bot| Named { name: bot.name.clone(), check: bot.check })
            .collect();
        Terms {
            bots,
            maps: self.maps.iter().map(venue).collect(),
            games,
            rounds,
            handicap,
            seed,
            sprt,
        }
    }

    /// Empty results for this tournament.
    ///
    /// # Errors
    /// If it has too few or too many bots, maps or games.
    pub fn results(&self) -> Result<Results, ArenaError> {
        Results::new(self.terms(), BTreeMap::new())
    }

    /// Plays the games of a shard that `results` lacks, on all of rayon's threads.
    ///
    /// `progress` hears how many of the shard's games are done, and how many it has.
    ///
    /// # Errors
    /// If the results are of another tournament or cannot be written, or a bot breaks a rule.
    pub fn play(
        &self,
        results: &mut Results,
        shard: Shard,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<(), ArenaError> {
        let terms = self.terms();
        results.adopt(&terms)?;
        let numbers = 0..terms.games.next_multiple_of(2) * terms.pairings().len() as u64;
        let mut games: Vec<_> = numbers
            .filter(|&game| terms.has(game) && game / 2 % shard.count == shard.index - 1)
            .collect();
        let total = games.len() as u64;
        games.retain(|&game| !results.has(game));
        progress(total - games.len() as u64, total);

        // Games start in order, so that a test sees them in order without waiting long.
        let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(results.is_decided()));
        let shared = Mutex::new((results, total - games.len() as u64));
        let work = || {
            while let Some(&game) = games
                .get(next.fetch_add(1, Ordering::Relaxed))
                .filter(|_| !stop.load(Ordering::Relaxed))
            {
                let record = self.play_game(&terms, game)?;
                let (results, done) = &mut *shared.lock().expect("no thread panics with the lock");
                results.add(record)?;
                *done += 1;
                progress(*done, total);
                stop.fetch_or(results.is_decided(), Ordering::Relaxed);
            }
            Ok(())
        };
        rayon::broadcast(|_| work().inspect_err(|_| stop.store(true, Ordering::Relaxed)))
            .into_iter()
            .collect()
    }

    fn play_game(&self, terms: &Terms, game: u64) -> Result<Record, ArenaError> {
        let Fixture { pairing, pair, swapped, map } = terms.fixture(game);
        let (name, map) = &self.maps[map];
        let mut bots = terms.pairings()[pairing];
        bots.rotate_left(swapped.into());
        let play = || {
            let mut settings = Settings::for_players(map, 2)?;
            settings.round_limit = Some(self.rounds);
            let first = settings.seats.iter().zip(bots).filter(|seated| seated.1 == 0);
            settings.handicaps = first.map(|(&seat, _)| (seat, self.handicap)).collect();
            let mut seeds = Pcg64::new(self.seed.into(), pair.into());
            let players = bots
                .map(|bot| (self.bots[bot].name.clone(), (self.bots[bot].build)(seeds.random())));
            let mut played =
                Match::with_bots(map.clone(), settings, players.into(), seeds.random())?;
            while played.play_turn()? {}
            Ok(Record::of(game, &played, swapped))
        };
        play().map_err(|source| ArenaError::Game { game, map: name.clone(), source })
    }
}
