//! The bots of a tournament, and how a results file knows them again.

use std::sync::Arc;

use const_fnv1a_hash::fnv1a_hash_str_32;
use serde::{Deserialize, Serialize};
use tempi_bots::{Bot, BotSpec};

/// A bot in a tournament: a name, and a way to make a player for each game.
#[derive(Clone)]
pub struct Entrant {
    pub(crate) identity: Identity,
    pub(crate) build: Arc<dyn Fn(u64) -> Box<dyn Bot> + Send + Sync>,
}

impl Entrant {
    /// Your own bot. `build` makes a player from a seed.
    pub fn new<B: Bot + 'static>(
        name: impl Into<String>,
        build: impl Fn(u64) -> B + Send + Sync + 'static,
    ) -> Self {
        let identity = Identity { name: name.into(), check: 0, key: None };
        Self { identity, build: Arc::new(move |seed| Box::new(build(seed))) }
    }

    /// Says which version of the bot this is. Results are only carried on by one with the same key.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        let key = key.into();
        (self.identity.check, self.identity.key) = (fnv1a_hash_str_32(&key), Some(key));
        self
    }
}

impl From<BotSpec> for Entrant {
    fn from(spec: BotSpec) -> Self {
        let key = spec.key();
        let check = fnv1a_hash_str_32(&released_description(&spec, &key).unwrap_or(key.clone()));
        let identity = Identity { name: spec.to_string(), check, key: Some(key) };
        Self { identity, build: Arc::new(move |seed| spec.build(seed)) }
    }
}

/// The text whose hash the first release stored, for the bots that still play as they did there.
fn released_description(spec: &BotSpec, key: &str) -> Option<String> {
    let kind = match key {
        "scripted" => "Scripted",
        "vacuum" => "Vacuum",
        "chuckbot" => "Chuckbot { sharp: false }",
        "chuckbot2" => "Chuckbot { sharp: true }",
        "random" => "Random",
        _ => return None,
    };
    let limit = match spec.time_limit().map(|limit| limit.as_millis()) {
        None => "None".into(),
        Some(0) => "Some(0ns)".into(),
        Some(ms @ ..1000) => format!("Some({ms}ms)"),
        Some(ms) => format!("Some({}s)", ms as f64 / 1000.0),
    };
    let rest = format!("level: None, time_limit: {limit}, weights: None }} None");
    Some(format!("BotSpec {{ name: \"{key}\", kind: {kind}, {rest}"))
}

/// A bot as a results file gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub name: String,
    /// Stands in for the key in files of the first release, which have none.
    check: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<String>,
}

impl Identity {
    /// Why the games of this bot and of the other, in the same place, do not belong together.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let name = &self.name;
        match (&self.key, &other.key) {
            _ if *name != other.name => Some(format!("it has {} in place of {name}", other.name)),
            (Some(ours), Some(theirs)) => {
                (ours != theirs).then(|| format!("{name} has changed, from [{theirs}] to [{ours}]"))
            }
            _ if self.check == other.check => None,
            (None, None) => Some(format!("{name} had other settings")),
            _ if self.check == 0 || other.check == 0 => {
                Some(format!("{name} has a key on one side only"))
            }
            _ => Some(format!(
                "the games of {name} were played by an earlier release, in which it played \
                 differently or had other weights or another time limit"
            )),
        }
    }
}
