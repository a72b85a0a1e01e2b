//! Playing the games of a tournament.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rand::RngExt;
use rand_pcg::Pcg64;
use tempi_rules::{Credits, Map, Replay, Settings, UnitKind};

use crate::record::Record;
use crate::terms::{self, Fixture, MapIdentity, Terms};
use crate::{ArenaError, Entrant, Match, MatchError, Outcome, Results, Sprt};

/// One of several equal parts of a tournament. It parses from `2/5`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Which part it is, counting from 1.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u64 {
        self.count
    }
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

/// Every bot against every other, on each map from every seat.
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
    /// The games of each pairing, over all maps and seats. With a test, the most that it may take.
    pub games: u64,
    /// The last round of a game, after which it is drawn.
    pub rounds: u32,
    /// The percentage of its income that the first bot goes without.
    pub handicap: u8,
    /// Decides every die and whim.
    pub seed: u64,
    /// A sequential test, which ends the tournament as soon as it has a verdict.
    pub sprt: Option<Sprt>,
    /// The players of a game, 2 to 6: the first bot of a pairing, and copies of the second.
    pub players: u8,
    /// The kinds of unit that cannot be built.
    pub disabled: BTreeSet<UnitKind>,
    /// What each seat starts with, in order of play. If this is empty, what the map says.
    pub credits: Vec<Credits>,
    replays: Option<(PathBuf, Vec<Outcome>)>,
}

impl Tournament {
    /// The most bots in a tournament.
    pub const MOST_BOTS: u64 = terms::MOST_BOTS;
    /// The most games in a tournament, over all pairings.
    pub const MOST_GAMES: u64 = terms::MOST_GAMES;

    /// At least 20 games a pairing and each map equally often, of 100 rounds, with seed 1.
    ///
    /// A map for more than [`Tournament::players`] is played with its first seats.
    pub fn new(
        bots: impl IntoIterator<Item = impl Into<Entrant>>,
        maps: impl IntoIterator<Item = (String, Arc<Map>)>,
    ) -> Self {
        let mut tournament = Self {
            bots: bots.into_iter().map(Into::into).collect(),
            maps: maps.into_iter().collect(),
            games: 0,
            rounds: 100,
            handicap: 0,
            seed: 1,
            sprt: None,
            players: 2,
            disabled: BTreeSet::new(),
            credits: Vec::new(),
            replays: None,
        };
        tournament.games = tournament.usual_games();
        tournament
    }

    /// The fewest games, from 20 up, in which each map is played equally often from each seat.
    pub fn usual_games(&self) -> u64 {
        20_u64.next_multiple_of((u64::from(self.players) * self.maps.len() as u64).max(1))
    }

    /// Writes the replay of each game that is played to a folder, named by its number, as
    /// `game-00007.jsonl`. With any `outcomes`, only of the games that end so for the first bot.
    pub fn save_replays(&mut self, folder: impl Into<PathBuf>, outcomes: &[Outcome]) {
        self.replays = Some((folder.into(), outcomes.into()));
    }

    fn terms(&self) -> Terms {
        let Self { games, rounds, handicap, seed, sprt, players, .. } = *self;
        Terms {
            bots: self.bots.iter().map(|bot| bot.identity.clone()).collect(),
            maps: self.maps.iter().map(|(name, map)| MapIdentity::of(name, map)).collect(),
            games,
            rounds,
            handicap,
            seed,
            sprt,
            players,
            disabled: self.disabled.clone(),
            credits: self.credits.clone(),
        }
    }

    /// Empty results for this tournament.
    ///
    /// # Errors
    /// If it has too few or too many bots, maps, games or players.
    pub fn results(&self) -> Result<Results, ArenaError> {
        let results = Results::new(self.terms(), BTreeMap::new())?;
        let players = usize::from(self.players);
        match self.maps.iter().find(|(_, map)| players > map.seats().len().max(2)) {
            Some((name, map)) => Err(ArenaError::Terms(format!(
                "{name} has {} seats, too few for {players} players",
                map.seats().len()
            ))),
            None => Ok(results),
        }
    }

    /// Plays the games of a shard that `results` lacks, on all of rayon's threads.
    ///
    /// `progress` hears how many of the shard's games are done, and how many it has. A bot that
    /// fails forfeits that game alone.
    ///
    /// # Errors
    /// If the results are of another tournament or cannot be written, or a bot breaks a rule.
    pub fn play(
        &self,
        results: &mut Results,
        shard: Shard,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<(), ArenaError> {
        self.play_until(results, shard, &AtomicBool::new(false), progress)
    }

    /// As [`Tournament::play`], until `stop` is set. Games that are then under way are dropped at
    /// their next turn, and leave no result.
    ///
    /// # Errors
    /// The same.
    pub fn play_until(
        &self,
        results: &mut Results,
        shard: Shard,
        stop: &AtomicBool,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<(), ArenaError> {
        let (terms, players) = (self.terms(), u64::from(self.players));
        terms.check()?;
        results.adopt(&terms)?;
        if let Some((folder, _)) = &self.replays {
            std::fs::create_dir_all(folder).map_err(|error| ArenaError::file(folder, error))?;
        }
        let numbers = 0..terms.games.next_multiple_of(players) * terms.pairings().len() as u64;
        let mut games: Vec<_> = numbers
            .filter(|&game| terms.has(game) && game / players % shard.count == shard.index - 1)
            .collect();
        let total = games.len() as u64;
        games.retain(|&game| !results.has(game));
        progress(total - games.len() as u64, total);

        // Games start in order, so that a test sees them in order without waiting long.
        let (next, over) = (AtomicUsize::new(0), AtomicBool::new(results.is_decided()));
        let shared = Mutex::new((results, total - games.len() as u64));
        let work = || {
            while let Some(&game) = games.get(next.fetch_add(1, Ordering::Relaxed))
                && !over.load(Ordering::Relaxed)
                && let Some(record) = self.play_game(&terms, game, stop)?
            {
                let (results, done) = &mut *shared.lock().expect("no thread panics with the lock");
                results.add(record)?;
                *done += 1;
                progress(*done, total);
                over.fetch_or(results.is_decided(), Ordering::Relaxed);
            }
            Ok(())
        };
        rayon::broadcast(|_| work().inspect_err(|_| over.store(true, Ordering::Relaxed)))
            .into_iter()
            .collect()
    }

    fn play_game(
        &self,
        terms: &Terms,
        game: u64,
        stop: &AtomicBool,
    ) -> Result<Option<Record>, ArenaError> {
        let fixture = terms.fixture(game);
        let bots = terms.pairings()[fixture.pairing];
        let failed =
            |source| ArenaError::Game { game, map: self.maps[fixture.map].0.clone(), source };
        let mut played = self.set_up(&fixture, bots).map_err(failed)?;
        while !stop.load(Ordering::Relaxed) && played.play_turn().map_err(failed)? {}
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let record = Record::of(game, &played, fixture.place);
        self.save(played.replay(), game, (bots[0] == 0).then_some(record.result))?;
        Ok(Some(record))
    }

    fn set_up(&self, fixture: &Fixture, [first, second]: [usize; 2]) -> Result<Match, MatchError> {
        let map = &self.maps[fixture.map].1;
        let bots =
            (0..self.players.into()).map(|at| if at == fixture.place { first } else { second });
        let mut settings = Settings::for_players(map, self.players.into())?;
        (settings.round_limit, settings.disabled) = (Some(self.rounds), self.disabled.clone());
        if !self.credits.is_empty() {
            settings.set_credits(&self.credits)?;
        }
        let handicapped = settings.seats.iter().zip(bots.clone()).filter(|seated| seated.1 == 0);
        settings.handicaps = handicapped.map(|(&seat, _)| (seat, self.handicap)).collect();
        let mut seeds = Pcg64::new(self.seed.into(), fixture.set.into());
        let player = |bot: &Entrant| (bot.identity.name.clone(), (bot.build)(seeds.random()));
        let players = bots.map(|bot| &self.bots[bot]).map(player).collect();
        Match::with_bots(map.clone(), settings, players, seeds.random())
    }

    /// `outcome` is the first bot's, if it played.
    fn save(&self, replay: &Replay, game: u64, outcome: Option<Outcome>) -> Result<(), ArenaError> {
        let Some((folder, wanted)) = &self.replays else { return Ok(()) };
        if wanted.is_empty() || outcome.is_some_and(|outcome| wanted.contains(&outcome)) {
            let path = folder.join(format!("game-{game:05}.jsonl"));
            tempi_files::write(&path, replay.to_text())
                .map_err(|error| ArenaError::file(&path, error))?;
        }
        Ok(())
    }
}
