//! Which bot is meant, from a name or a file.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use const_fnv1a_hash::fnv1a_hash_str_64;
use tempi_baselines::{Chuckbot, Scripted, Tempi1};
use tempi_champion::model::Model;
use tempi_champion::search::Champion;
use tempi_rules::UnitKind;

use crate::personality::BUNDLED;
use crate::program::{self, Program, ProgramOptions};
use crate::random::Random;
use crate::{Bot, Level, Personality, Weights, baselines, champion, weights};

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Search(Arc<Personality>),
    /// The champion of the first release.
    Tempi1(Arc<Personality>),
    Scripted,
    Vacuum,
    Chuckbot {
        sharp: bool,
    },
    Random,
    Program(Program),
}

const SEARCH: &str = "The strongest bot: learned by practice, and weighs your reply";
const TEMPI1: &str = "The search bot of the first release, kept as a yardstick";

/// The bots that have no levels.
const PLAIN: [(&str, &str, Kind); 5] = [
    ("scripted", "A sensible club player that does not look ahead", Kind::Scripted),
    ("vacuum", "The scripted bot with straight distance in place of routes", Kind::Vacuum),
    (
        "chuckbot",
        "The most elaborate bot of the original site, from 2011",
        Kind::Chuckbot { sharp: false },
    ),
    (
        "chuckbot2",
        "Chuckbot, but able to move and attack in one turn",
        Kind::Chuckbot { sharp: true },
    ),
    ("random", "Gives random orders", Kind::Random),
];

/// A choice of bot, from which any number of players can be made. The default is `tempi`.
///
/// `parse` knows the built-in names alone and never touches a file, so it is safe for text from the
/// network. [`BotSpec::load`] also reads personality files and takes commands, so it is for the
/// user's own text alone. A spec prints as the text that names it.
///
/// ```
/// let spec: tempi_bots::BotSpec = "Turtle:Quick".parse()?;
/// assert_eq!(spec.to_string(), "turtle:quick");
/// # Ok::<(), tempi_bots::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct BotSpec {
    name: String,
    kind: Kind,
    /// Set only where it was asked for.
    level: Option<Level>,
    time_limit: Option<Duration>,
    weights: Option<Arc<Weights>>,
}

/// A built-in bot, for a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The name that parses as a [`BotSpec`].
    pub name: &'static str,
    /// What it is like, in one line.
    pub description: &'static str,
    /// Whether a colon and a [`Level`] may follow the name: true for `tempi`, its personalities and
    /// `tempi1`.
    pub has_levels: bool,
    /// For a personality, the contents of its file.
    pub file: Option<&'static str>,
}

/// Why a text or a file names no bot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SpecError {
    #[error("unknown bot {0:?}; choose from {names}", names = list(BotSpec::catalogue().iter().map(|bot| bot.name)))]
    UnknownBot(String),
    #[error("unknown level {0:?}; choose from {names}", names = list(Level::ALL.iter().map(|level| level.name())))]
    UnknownLevel(String),
    #[error("{0} has no levels")]
    NoLevels(String),
    #[error("{0}")]
    Personality(String),
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("{0}")]
    Command(String),
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

impl BotSpec {
    /// The built-in bots: `tempi`, its personalities, `tempi1`, then the simpler bots.
    pub fn catalogue() -> Vec<Listing> {
        let listing =
            |name, description, has_levels, file| Listing { name, description, has_levels, file };
        let styles = BUNDLED
            .iter()
            .map(|(name, style, file)| listing(name, &style.description, true, Some(*file)));
        let plain = PLAIN.map(|(name, description, _)| listing(name, description, false, None));
        let (tempi, tempi1) =
            (listing("tempi", SEARCH, true, None), listing("tempi1", TEMPI1, true, None));
        [tempi].into_iter().chain(styles).chain([tempi1]).chain(plain).collect()
    }

    /// The search bot with a personality, under a name of your choice.
    pub fn with_personality(name: impl Into<String>, personality: Personality) -> Self {
        Self::new(name, Kind::Search(Arc::new(personality)))
    }

    fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, level: None, time_limit: None, weights: None }
    }

    /// A built-in name or the path of a personality file, with an optional `:LEVEL`; or
    /// `cmd:COMMAND`, for a program that speaks Tempi's protocol.
    ///
    /// # Errors
    /// If it is none of them, the file is wrong, or there is no such program.
    pub fn load(text: &str) -> Result<Self, SpecError> {
        Self::load_in(Path::new(""), text)
    }

    /// As [`BotSpec::load`], with a relative path taken from `folder`, where a program also runs.
    ///
    /// # Errors
    /// If it is neither a name nor a file, or the file is wrong.
    pub fn load_in(folder: &Path, text: &str) -> Result<Self, SpecError> {
        if let Some(command) = program::command_in(text) {
            let program = Program::new(folder, command)?;
            return Ok(Self::new(format!("cmd:{command}"), Kind::Program(program)));
        }
        let unknown = match text.parse() {
            Err(unknown @ SpecError::UnknownBot(_)) => unknown,
            built_in => return built_in,
        };
        let text = text.trim();
        // A colon can also be part of the path, as after a drive letter.
        let (name, level) = match text.rsplit_once(':') {
            Some((name, level)) if !level.contains(['/', '\\', '.']) => (name.trim(), Some(level)),
            _ => (text, None),
        };
        let path = folder.join(name);
        if !name.contains(['/', '\\', '.']) && !path.is_file() {
            return Err(unknown);
        }
        let wrong = |problem: String| SpecError::File {
            path: path.clone(),
            problem: program::suggest_command(&path, text).unwrap_or(problem),
        };
        let bytes = tempi_files::read(&path, Personality::MAX_BYTES)
            .map_err(|error| wrong(error.to_string()))?;
        let personality = Personality::parse(&bytes).map_err(|error| wrong(error.to_string()))?;
        Self::with_personality(name, personality).at_level(level)
    }

    fn at_level(mut self, level: Option<&str>) -> Result<Self, SpecError> {
        if level.is_some() && self.level().is_none() {
            return Err(SpecError::NoLevels(self.name));
        }
        self.level = level.map(str::parse).transpose()?;
        Ok(self)
    }

    /// The level at which it plays, if it has levels.
    pub fn level(&self) -> Option<Level> {
        match &self.kind {
            Kind::Search(personality) | Kind::Tempi1(personality) => {
                Some(self.level.unwrap_or(personality.level))
            }
            _ => None,
        }
    }

    /// Stops the search once a turn has taken this long. Games then no longer repeat exactly.
    ///
    /// A program is told the limit, and forfeits if it goes past it by [`ProgramOptions::margin`].
    #[must_use]
    pub fn with_time_limit(mut self, per_turn: Duration) -> Self {
        self.time_limit = Some(per_turn);
        self
    }

    /// Gives the bot other weights than its own. `chuckbot` and `random` have none.
    ///
    /// With [weights for `tempi1`](Weights::is_for_tempi1), `tempi` and its personalities play as that
    /// bot. The baselines cannot use the other kind, and take those of `tempi1` in their place.
    #[must_use]
    pub fn with_weights(mut self, weights: Weights) -> Self {
        self.weights = Some(Arc::new(weights));
        self
    }

    /// The time that it has for a turn, if that is limited.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    /// Whether it is an outside program.
    pub fn is_program(&self) -> bool {
        matches!(self.kind, Kind::Program(_))
    }

    /// Sets how an outside program is run. Other bots stay as they are.
    #[must_use]
    pub fn with_program_options(mut self, options: &ProgramOptions) -> Self {
        if let Kind::Program(program) = &mut self.kind {
            program.options = options.clone();
        }
        self
    }

    /// A text that stays the same, from one release to the next, for as long as the bot plays the
    /// same. Stored results are only carried on by a bot with their key.
    pub fn key(&self) -> String {
        let hash = |text: &str| format!("{:016x}", fnv1a_hash_str_64(text));
        let limit = self.time_limit.map(|limit| format!(", {} ms a turn", limit.as_millis()));
        let limit = limit.unwrap_or_default();
        if let Some((model, personality)) = self.champion() {
            let Personality { aggression, greed, favourites, dislikes, .. } = personality;
            let names =
                |kinds: &[UnitKind]| kinds.iter().map(|kind| kind.name()).collect::<BTreeSet<_>>();
            let [liked, disliked] =
                [favourites, dislikes].map(|kinds| list(names(kinds).into_iter()));
            let all = hash(&format!("{aggression};{greed};{liked};{disliked};{}", model.to_toml()));
            let level = self.level.unwrap_or(personality.level);
            return format!("tempi:{level}, revision {}, weights {all}{limit}", champion::REVISION);
        }
        match (&self.kind, &self.weights) {
            (Kind::Search(personality) | Kind::Tempi1(personality), _) => {
                let (weights, level) = self.tempi1_settings(personality);
                format!("tempi1:{level}, weights {}{limit}", hash(&weights.to_toml()))
            }
            (Kind::Scripted | Kind::Vacuum, Some(weights)) => {
                format!("{}, weights {}", self.name, hash(&weights.to_toml()))
            }
            (Kind::Program(program), _) => program.key() + &limit,
            _ => self.name.clone(),
        }
    }

    /// A player for one seat of one game. The same seed gives the same play.
    pub fn build(&self, seed: u64) -> Box<dyn Bot> {
        if let Some((model, personality)) = self.champion() {
            let skill = champion::skill(self.level.unwrap_or(personality.level));
            let style = champion::style(personality);
            return Box::new(Champion::new(model.clone(), skill, style, self.time_limit, seed));
        }
        let script = || self.tempi1_weights(|| tempi_baselines::Weights::SCRIPTED);
        match &self.kind {
            Kind::Search(personality) | Kind::Tempi1(personality) => {
                let (weights, level) = self.tempi1_settings(personality);
                Box::new(Tempi1::new(weights, baselines::level(level), self.time_limit, seed))
            }
            Kind::Chuckbot { sharp } => Box::new(Chuckbot::new(*sharp)),
            Kind::Scripted => Box::new(Scripted::new(script())),
            Kind::Vacuum => Box::new(Scripted::vacuum(script())),
            Kind::Random => Box::new(Random::new(seed)),
            Kind::Program(program) => Box::new(program.player(seed, self.time_limit)),
        }
    }

    /// Its model and personality, if the champion plays it.
    fn champion(&self) -> Option<(&Arc<Model>, &Personality)> {
        let Kind::Search(personality) = &self.kind else { return None };
        match self.weights.as_ref().map(|weights| &weights.0) {
            None => Some((Model::shipped(), personality)),
            Some(weights::Kind::Champion(model)) => Some((model, personality)),
            Some(weights::Kind::Tempi1(_)) => None,
        }
    }

    /// Whether it is `tempi` or one of its personalities, and not `tempi1` or any other bot.
    pub fn is_tempi(&self) -> bool {
        matches!(self.kind, Kind::Search(_))
    }

    /// The weights that it was given, or else `own`.
    fn tempi1_weights(&self, own: fn() -> tempi_baselines::Weights) -> tempi_baselines::Weights {
        self.weights.as_ref().map_or_else(own, |weights| match &weights.0 {
            weights::Kind::Tempi1(weights) => (**weights).clone(),
            weights::Kind::Champion(_) => tempi_baselines::Weights::default(),
        })
    }

    /// The weights and the level with which `tempi1` plays a personality.
    fn tempi1_settings(&self, personality: &Personality) -> (tempi_baselines::Weights, Level) {
        let weights = self.tempi1_weights(Default::default);
        (
            weights.with_style(&baselines::style(personality)),
            self.level.unwrap_or(personality.level),
        )
    }
}

/// For training the baselines. It may change in any release.
#[cfg(feature = "unstable")]
impl BotSpec {
    /// The same bot with a baseline's weights. `tempi` and its personalities then play as `tempi1`.
    #[must_use]
    pub fn with_tempi1_weights(mut self, weights: tempi_baselines::Weights) -> Self {
        if let Kind::Search(personality) = self.kind {
            self.kind = Kind::Tempi1(personality);
        }
        self.with_weights(Weights(weights::Kind::Tempi1(Box::new(weights))))
    }

    /// The level at which it plays as `tempi1`, if it has levels.
    pub fn tempi1_level(&self) -> Option<tempi_baselines::Level> {
        self.level().map(baselines::level)
    }
}

impl Default for BotSpec {
    fn default() -> Self {
        Self::with_personality("tempi", Personality::default())
    }
}

impl FromStr for BotSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, level) =
            text.split_once(':').map_or((text, None), |(name, level)| (name, Some(level)));
        let styles =
            BUNDLED.iter().map(|(name, style, _)| Self::new(*name, Kind::Search(style.clone())));
        let plain = PLAIN.map(|(name, _, kind)| Self::new(name, kind));
        let tempi1 = Self::new("tempi1", Kind::Tempi1(Arc::default()));
        let mut all = [Self::default(), tempi1].into_iter().chain(styles).chain(plain);
        let found = all.find(|spec| spec.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| SpecError::UnknownBot(name.chars().take(40).collect()))?.at_level(level)
    }
}

impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.level {
            Some(level) => f.pad(&format!("{}:{level}", self.name)),
            None => f.pad(&self.name),
        }
    }
}
