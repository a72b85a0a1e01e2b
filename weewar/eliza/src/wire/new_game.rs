//! What a client posts to `/api1/games`. Tempi's server has that route; the original did not.

use std::collections::BTreeSet;
use std::fmt;

use tempi_rules::{Credits, UnitKind};

use super::Request;
use super::xml::{Element, WireError, escape};

const SETTINGS: [&str; 9] = [
    "map",
    "players",
    "name",
    "pace",
    "roundLimit",
    "rated",
    "disabledUnitTypes",
    "credits",
    "key",
];

/// A game to be created. `to_string` gives its XML.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewGame {
    /// A map's id, the name of a bundled map, or a title that only one map has.
    pub map: String,
    /// In order of play: an account's name, `house:BOT`, or `open:` for a seat that anyone may take.
    pub players: Vec<String>,
    /// Its name; by default its map's.
    pub name: Option<String>,
    /// Seconds for a turn, or 0 for no clock; by default a day.
    pub pace: Option<u32>,
    /// The last round, after which it is drawn.
    pub round_limit: Option<u32>,
    /// Whether it counts for the ladder.
    pub rated: bool,
    /// Kinds that cannot be built.
    pub disabled: BTreeSet<UnitKind>,
    /// What each player starts with, in order of play. If it is empty, what the map says.
    pub credits: Vec<Credits>,
    /// Makes the request safe to repeat: an account that uses a key again is given the game that
    /// the key created the first time.
    pub key: Option<String>,
}

impl NewGame {
    /// The longest key.
    pub const MAX_KEY_BYTES: usize = 100;

    /// An unrated game with every unit and no round limit.
    pub fn new(map: impl Into<String>, players: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            map: map.into(),
            players: players.into_iter().map(Into::into).collect(),
            name: None,
            pace: None,
            round_limit: None,
            rated: false,
            disabled: BTreeSet::new(),
            credits: Vec::new(),
            key: None,
        }
    }

    /// Reads the body of a POST.
    ///
    /// # Errors
    /// If it is too long, is not XML, or has a setting that is missing, unknown or given twice.
    pub fn parse(body: &[u8]) -> Result<Self, WireError> {
        if body.len() > Request::MAX_BYTES {
            return Err(WireError::new(format!("A game is at most {} bytes.", Request::MAX_BYTES)));
        }
        let root = Element::parse(body)?.named("newGame")?;
        // A misspelt setting must not give another game than was meant.
        let mut seen = BTreeSet::new();
        for name in root.keys() {
            if !SETTINGS.contains(&name) {
                let known = SETTINGS.join(", ");
                return Err(WireError::new(format!(
                    "Unknown setting {name}; choose from {known}."
                )));
            } else if !seen.insert(name) {
                return Err(WireError::new(format!("The setting {name} is given twice.")));
            }
        }
        let key = root.optional::<String>("key")?;
        if key.as_ref().is_some_and(|key| key.len() > Self::MAX_KEY_BYTES) {
            return Err(WireError::new(format!("A key is at most {} bytes.", Self::MAX_KEY_BYTES)));
        }
        let rated = match root.get("rated").map(str::to_ascii_lowercase).as_deref() {
            Some("true") => true,
            Some("false") | None => false,
            Some(_) => return Err(WireError::new("Write rated as true or false.")),
        };
        let kind = |text: String| text.parse().map_err(|error| WireError::new(format!("{error}.")));
        let disabled = items(&root, "disabledUnitTypes", "type")?.into_iter().map(kind);
        let amount = |text: String| {
            text.parse()
                .map(Credits)
                .map_err(|_| WireError::new("Write each seat's credits as a whole number."))
        };
        let credits = items(&root, "credits", "seat")?.into_iter().map(amount);
        Ok(Self {
            map: root.required("map")?,
            players: items(&root, "players", "player")?,
            name: root.optional("name")?,
            pace: root.optional("pace")?,
            round_limit: root.optional("roundLimit")?,
            rated,
            disabled: disabled.collect::<Result<_, _>>()?,
            credits: credits.collect::<Result<_, _>>()?,
            key,
        })
    }
}

/// The texts of the children of a list, which holds nothing else.
fn items(root: &Element, list: &str, item: &str) -> Result<Vec<String>, WireError> {
    let children = || root.all(list).flat_map(|list| &list.children);
    if root.get(list).is_some() || children().any(|child| child.name != item) {
        return Err(WireError::new(format!("Write each item of <{list}> in a <{item}>.")));
    }
    Ok(children().map(|child| child.text.trim().to_owned()).collect())
}

fn field(f: &mut fmt::Formatter<'_>, name: &str, value: Option<impl ToString>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, "<{name}>{}</{name}>", escape(&value.to_string())))
}

fn list(
    f: &mut fmt::Formatter<'_>,
    [list, item]: [&str; 2],
    values: impl IntoIterator<Item: ToString>,
) -> fmt::Result {
    write!(f, "<{list}>")?;
    values.into_iter().try_for_each(|value| field(f, item, Some(value)))?;
    write!(f, "</{list}>")
}

impl fmt::Display for NewGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<newGame>")?;
        field(f, "map", Some(&self.map))?;
        list(f, ["players", "player"], &self.players)?;
        field(f, "name", self.name.as_ref())?;
        field(f, "pace", self.pace)?;
        field(f, "roundLimit", self.round_limit)?;
        field(f, "rated", Some(self.rated))?;
        list(f, ["disabledUnitTypes", "type"], &self.disabled)?;
        list(f, ["credits", "seat"], self.credits.iter().map(|credits| credits.0))?;
        field(f, "key", self.key.as_ref())?;
        f.write_str("</newGame>")
    }
}
