//! The tastes of the search bot, read from a short TOML file.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use tempi_files::text::{decode, line_at};
use tempi_rules::UnitKind;
use toml::{Spanned, Value};

use crate::{Level, SpecError};

const VERSION: f32 = 1.0;
const KEYS: &str = "version, description, level, aggression, greed, favourites, dislikes";

/// The personalities that ship, each with its name and its file.
pub(crate) static BUNDLED: LazyLock<[(&str, Arc<Personality>, &str); 5]> = LazyLock::new(|| {
    [
        ("brawler", include_str!("../personalities/brawler.toml")),
        ("turtle", include_str!("../personalities/turtle.toml")),
        ("settler", include_str!("../personalities/settler.toml")),
        ("gunner", include_str!("../personalities/gunner.toml")),
        ("cavalier", include_str!("../personalities/cavalier.toml")),
    ]
    .map(|(name, text)| {
        (
            name,
            Arc::new(Personality::parse(text.as_bytes()).expect("the bundled files are sound")),
            text,
        )
    })
});

/// How the search bot likes to play. The default has no leanings.
///
/// ```
/// let text = "aggression = 8\nfavourites = ['Tank']";
/// assert_eq!(tempi_bots::Personality::parse(text.as_bytes())?.aggression, 8.0);
/// # Ok::<(), tempi_bots::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Personality {
    /// One line for a menu.
    pub description: String,
    /// The level at which it plays unless another is asked for.
    pub level: Level,
    /// From 0, which shuns every risk, to 10, which trades blows at a loss. 5 is neutral.
    pub aggression: f32,
    /// From 0 to 10: how much it gives for a base. 5 is neutral.
    pub greed: f32,
    /// Units that it builds whenever they are a reasonable choice.
    pub favourites: Vec<UnitKind>,
    /// Units that it builds only when nothing else will do.
    pub dislikes: Vec<UnitKind>,
}

impl Default for Personality {
    fn default() -> Self {
        Self {
            description: String::new(),
            level: Level::default(),
            aggression: 5.0,
            greed: 5.0,
            favourites: Vec::new(),
            dislikes: Vec::new(),
        }
    }
}

impl Personality {
    /// The size of the largest personality file that is read.
    pub const MAX_BYTES: usize = 64_000;

    /// Reads the contents of a personality file. Every key is optional.
    ///
    /// # Errors
    /// Names the line that is wrong.
    pub fn parse(bytes: &[u8]) -> Result<Self, SpecError> {
        if bytes.len() > Self::MAX_BYTES {
            let limit = Self::MAX_BYTES / 1000;
            return Err(SpecError::Personality(format!(
                "the file is over the limit of {limit} kB"
            )));
        }
        let text = decode(bytes).map_err(|error| SpecError::Personality(error.to_string()))?;
        // Text from a web page has no-break spaces.
        let text = text.replace('\u{a0}', " ");
        let wrong = |at: usize, problem: &str| {
            let line = line_at(text.as_bytes(), at);
            SpecError::Personality(format!("line {line}: {}", problem.trim()))
        };
        let table: BTreeMap<String, Spanned<Value>> = toml::from_str(&text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let curly = text.get(at..).is_some_and(|rest| rest.starts_with(['“', '‘', '„']));
            wrong(
                at,
                if curly { r#"use straight quotes ("), not curly ones"# } else { error.message() },
            )
        })?;
        let mut entries: Vec<_> =
            table.into_iter().map(|(key, value)| (key.to_ascii_lowercase(), value)).collect();
        // The version comes first, since it explains any key that this one does not know.
        entries.sort_by_key(|(key, value)| (key != "version", value.span().start));
        let mut personality = Self::default();
        let mut seen = Vec::new();
        for (key, value) in entries {
            let at = value.span().start;
            let key = key.replace("favorites", "favourites");
            if seen.contains(&key) {
                return Err(wrong(at, &format!("{key} is given twice")));
            }
            personality.set(&key, value.into_inner()).map_err(|problem| wrong(at, &problem))?;
            seen.push(key);
        }
        Ok(personality)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        fn read<T: DeserializeOwned>(key: &str, value: Value) -> Result<T, String> {
            value.try_into().map_err(|error| format!("{key}: {}", error.message()))
        }
        let number = |value| match value {
            Value::String(quoted) => quoted.trim().parse().ok(),
            plain => read::<f32>(key, plain).ok(),
        };
        let dial = |value| {
            let dial = number(value).filter(|dial| (0.0..=10.0).contains(dial));
            dial.ok_or_else(|| format!("{key} must be a number from 0 to 10"))
        };
        match key {
            "version" => match number(value).ok_or("version must be a number")? {
                VERSION => {}
                other => {
                    return Err(format!("this is version {other}, and this Tempi reads {VERSION}"));
                }
            },
            "description" => self.description = read(key, value)?,
            "level" => {
                self.level =
                    read::<String>(key, value)?.parse().map_err(|e: SpecError| e.to_string())?;
            }
            "aggression" => self.aggression = dial(value)?,
            "greed" => self.greed = dial(value)?,
            "favourites" => self.favourites = read(key, value)?,
            "dislikes" => self.dislikes = read(key, value)?,
            _ => return Err(format!("unknown key {key:?}; choose from {KEYS}")),
        }
        match self.favourites.iter().find(|kind| self.dislikes.contains(kind)) {
            Some(kind) => Err(format!("the {kind} is both a favourite and a dislike")),
            None => Ok(()),
        }
    }
}
