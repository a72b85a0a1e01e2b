//! Is a map fair, and which starting credits would make it so?
//!
//! One bot plays every seat. `game` plays one game and `report` adds games up. If a seat has an
//! edge, `credits` looks for the amounts that take it away, and fresh games then try those.

mod credits;
mod game;
mod report;
mod words;

use std::sync::{Arc, Mutex, PoisonError};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde::Serialize;
use tempi_bots::BotSpec;
use tempi_rules::{Credits, Game, Map, Settings, SetupError};

use self::credits::CreditSearch;
pub use self::game::TestGame;
use self::report::Totals;
pub use self::report::{Balance, Builds, Fairness, Length, Sample, SeatShare};
use crate::MatchError;

/// How many amounts of credits are tried, each chosen by the games before it.
const SEARCH_STEPS: u32 = 8;
/// If fresh games still show an edge, the search goes on for so many steps, at most so many times.
const FURTHER_STEPS: u32 = 4;
const MOST_RETRIES: u32 = 2;
const MOST_GAMES: u32 = 100_000_000;

/// How a map is to be tested.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BalanceOptions {
    /// Who plays every seat.
    pub bot: BotSpec,
    /// The games on which the verdict rests. Finding credits takes two to five times as many again.
    pub games: u32,
    /// Decides the dice and the bots' choices.
    pub seed: u64,
    /// The last round. By default it is 30 for each seat, and more on a large map.
    pub rounds: Option<u32>,
    /// What each seat starts with, in order of play. By default it is what the map says.
    pub credits: Option<Vec<Credits>>,
    /// Whether games go on to their end, and not only until one seat is clearly winning.
    pub play_out: bool,
    /// Whether to look for credits that even out an uneven map.
    pub find_credits: bool,
}

impl Default for BalanceOptions {
    fn default() -> Self {
        Self {
            bot: Self::DEFAULT_BOT.parse().expect("the bot is built in"),
            games: Self::DEFAULT_GAMES,
            seed: 1,
            rounds: None,
            credits: None,
            play_out: false,
            find_credits: true,
        }
    }
}

impl BalanceOptions {
    /// The strongest bot that plays enough games in seconds.
    pub const DEFAULT_BOT: &str = "tempi:hard";
    /// Enough to give each share of a duel to within 7 points.
    pub const DEFAULT_GAMES: u32 = 200;
}

/// What a test is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// Playing the map as it is.
    Testing,
    /// Trying other starting credits.
    Searching,
    /// Playing the credits that it has found, with fresh dice.
    Confirming,
    /// Nothing more.
    Done,
}

/// A test of a map's fairness. The same options give the same result, however its games are shared out.
///
/// Call [`BalanceTest::run`], or hand the games to threads of your own as this example does.
///
/// ```
/// use tempi_arena::{BalanceOptions, BalanceTest};
///
/// let mut options = BalanceOptions::default();
/// (options.bot, options.games) = ("scripted".parse()?, 4);
/// let mut test = BalanceTest::new(tempi_rules::Map::bundled("lake")?, options)?;
/// while let Some(mut game) = test.next_game() {
///     while game.play_turn()? {}
///     test.record(game);
/// }
/// assert_eq!(test.report().sample.games, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BalanceTest {
    map: Arc<Map>,
    options: BalanceOptions,
    seeds: Pcg64,
    phase: Phase,
    /// The games of the present batch, which all have these settings.
    settings: Settings,
    batch: Totals,
    batch_size: u32,
    handed_out: u32,
    /// The batches of the search that are to follow this one.
    steps_left: u32,
    retries: u32,
    /// The games of all earlier batches.
    played: u32,
    as_given: Option<Totals>,
    search: CreditSearch,
}

impl BalanceTest {
    /// A test that has played nothing yet. Every seat that starts with something is played.
    ///
    /// # Errors
    /// If the map cannot make a game with these options.
    pub fn new(map: Arc<Map>, mut options: BalanceOptions) -> Result<Self, SetupError> {
        options.games = options.games.clamp(1, MOST_GAMES);
        let mut settings = Settings::new(&map);
        let usual_rounds = (3 * map.tiles().len().isqrt()).max(30 * settings.seats.len()) as u32;
        settings.round_limit = Some(options.rounds.unwrap_or(usual_rounds));
        if let Some(credits) = &options.credits {
            settings.set_credits(credits)?;
        }
        let start = Game::new(map.clone(), &settings)?;
        Ok(Self {
            seeds: Pcg64::seed_from_u64(options.seed),
            phase: Phase::Testing,
            batch: Totals::new(&settings),
            batch_size: options.games,
            handed_out: 0,
            steps_left: 0,
            retries: 0,
            played: 0,
            as_given: None,
            search: CreditSearch::new(&start, &settings),
            map,
            options,
            settings,
        })
    }

    /// What it is doing.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The games that have been recorded, and how many there will be. That grows when a search begins or goes on.
    pub fn progress(&self) -> (u32, u32) {
        let later = match self.phase {
            Phase::Searching => self.steps_left * self.step_games() + self.confirming_games(),
            _ => 0,
        };
        (self.played + self.batch.games(), self.played + self.batch_size + later)
    }

    fn step_games(&self) -> u32 {
        self.options.games.div_ceil(6)
    }

    fn confirming_games(&self) -> u32 {
        self.options.games - self.options.games / 3
    }

    /// A game to play and then [record](Self::record). There is none if the test is done, or if what
    /// comes next depends on games that are still out.
    pub fn next_game(&mut self) -> Option<TestGame> {
        if self.phase == Phase::Done || self.handed_out == self.batch_size {
            return None;
        }
        self.handed_out += 1;
        Some(TestGame::new(&self.map, &self.settings, &self.options, self.seeds.random()))
    }

    /// Takes back a game that has been played to its end.
    pub fn record(&mut self, game: TestGame) {
        self.batch.add(&game);
        if self.batch.games() < self.batch_size {
            return;
        }
        let sample = self.batch.sample();
        let is_uneven = sample.verdict == Fairness::Uneven;
        let (phase, games) = match self.phase {
            Phase::Testing if is_uneven && self.options.find_credits => {
                (self.as_given, self.steps_left) = (Some(self.batch.clone()), SEARCH_STEPS - 1);
                (Phase::Searching, self.step_games())
            }
            Phase::Searching if self.steps_left > 0 => {
                self.steps_left -= 1;
                (Phase::Searching, self.step_games())
            }
            Phase::Searching => (Phase::Confirming, self.confirming_games()),
            Phase::Confirming if is_uneven && self.retries < MOST_RETRIES => {
                (self.retries, self.steps_left) = (self.retries + 1, FURTHER_STEPS - 1);
                (Phase::Searching, self.step_games())
            }
            _ => return self.phase = Phase::Done,
        };
        let credits = self.search.next(&sample, phase == Phase::Confirming);
        self.settings.set_credits(&credits).expect("there is an amount for each seat");
        self.played += self.batch_size;
        (self.phase, self.batch_size, self.handed_out) = (phase, games, 0);
        self.batch = Totals::new(&self.settings);
    }

    /// What the games so far show.
    pub fn report(&self) -> Balance {
        let is_confirmed = self.phase == Phase::Done && self.as_given.is_some();
        let tried = is_confirmed.then(|| self.batch.sample());
        self.as_given.as_ref().unwrap_or(&self.batch).report(&self.map, &self.options, tried)
    }

    /// Plays the whole test on rayon's threads, and calls `on_game` after each game.
    ///
    /// # Errors
    /// If the bot breaks a rule.
    pub fn run(self, on_game: impl Fn(&Self) + Sync) -> Result<Balance, MatchError> {
        let shared = Mutex::new(self);
        let test = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        while test().phase != Phase::Done {
            std::iter::from_fn(|| test().next_game()).par_bridge().try_for_each(|mut game| {
                while game.play_turn()? {}
                let mut test = test();
                test.record(game);
                on_game(&test);
                Ok::<_, MatchError>(())
            })?;
        }
        Ok(test().report())
    }
}
