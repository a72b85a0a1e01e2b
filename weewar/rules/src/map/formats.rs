//! The two map formats: the archive's JSON and ELIZA's XML. Aliases give the XML's names.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tempi_files::text;

use super::whole::Whole;
use super::{Map, MapError, MapInfo, Tile, check_place, check_size, key_case};
use crate::{Credits, UnknownName};

/// The formats are the original site's and carry no version, so a file without one is version 1.
const VERSION: u32 = 1;

/// What becomes of an unknown key among the hexes.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    /// In a file it is a slip, and ignoring it would lose a hex, a unit or an owner.
    Refuse,
    /// From a server it is an extension.
    Ignore,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map")]
struct RawMap<Hexes> {
    #[serde(default, alias = "@version", skip_serializing)]
    version: Whole<u32>,
    #[serde(default, alias = "@id")]
    id: Whole<u32>,
    name: Option<String>,
    creator: Option<String>,
    initial_credits: Option<Whole<u32>>,
    per_base_credits: Option<Whole<u32>>,
    width: Whole<i64>,
    height: Whole<i64>,
    #[serde(alias = "maxPlayers")]
    players: Option<Whole<u8>>,
    #[serde(default)]
    revision: Whole<u32>,
    #[serde(alias = "terrains")]
    terrain: Hexes,
}

type JsonMap = RawMap<Vec<RawTile>>;

#[derive(Deserialize)]
struct XmlHexes {
    #[serde(default, rename = "$value")]
    children: Vec<XmlChild>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum XmlChild {
    Terrain(Box<RawTile>),
    #[serde(other)]
    Other,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a hex")]
struct RawTile {
    #[serde(alias = "@x")]
    x: Whole<i64>,
    #[serde(alias = "@y")]
    y: Whole<i64>,
    #[serde(rename = "type", alias = "@type")]
    terrain: String,
    #[serde(alias = "@startFaction", skip_serializing_if = "Option::is_none")]
    start_faction: Option<String>,
    #[serde(alias = "@startUnit", skip_serializing_if = "Option::is_none")]
    unit: Option<String>,
    #[serde(alias = "@startUnitOwner", skip_serializing_if = "Option::is_none")]
    unit_owner: Option<String>,
    #[serde(alias = "@direction", skip_serializing_if = "Option::is_none")]
    direction: Option<String>,
    #[serde(flatten, skip_serializing)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl RawTile {
    fn of(tile: &Tile) -> Self {
        Self {
            x: Whole(tile.at.x.into()),
            y: Whole(tile.at.y.into()),
            terrain: tile.terrain.json_name().into(),
            start_faction: tile.owner.map(|seat| seat.name().into()),
            unit: tile.unit.map(|(kind, _)| kind.json_name().into()),
            unit_owner: tile.unit.map(|(_, seat)| seat.name().into()),
            direction: tile.direction.map(|direction| direction.name().into()),
            unknown: BTreeMap::new(),
        }
    }

    fn check(&self, info: &MapInfo, keys: Unknown) -> Result<Tile, MapError> {
        let Self { x: Whole(x), y: Whole(y), .. } = *self;
        let wrong = |problem: String| MapError::Hex { x, y, problem };
        let unknown = |name: UnknownName| wrong(name.to_string());
        if let (Unknown::Refuse, Some(key)) = (keys, self.unknown.keys().next()) {
            let key = format!("{:.40}", key.trim_start_matches('@'));
            return Err(wrong(format!("unknown key {key:?}; check its spelling")));
        }
        let unit = match (
            optional(&self.unit).map_err(unknown)?,
            optional(&self.unit_owner).map_err(unknown)?,
        ) {
            (Some(kind), None) => return Err(wrong(format!("the {kind} has no owner"))),
            (None, Some(_)) => return Err(wrong("it names a unit's owner but no unit".into())),
            (kind, owner) => kind.zip(owner),
        };
        Ok(Tile {
            at: check_place(x, y, info)?,
            terrain: self.terrain.parse().map_err(unknown)?,
            owner: optional(&self.start_faction).map_err(unknown)?,
            unit,
            direction: optional(&self.direction).map_err(unknown)?,
        })
    }
}

fn optional<T: FromStr>(name: &Option<String>) -> Result<Option<T>, T::Err> {
    name.as_deref().filter(|name| !name.trim().is_empty()).map(str::parse).transpose()
}

impl<Hexes> RawMap<Hexes> {
    /// The map of `hexes`, with the usual credits and six players where it names none.
    fn check<'a>(
        &self,
        hexes: impl Iterator<Item = &'a RawTile>,
        keys: Unknown,
    ) -> Result<Map, MapError> {
        let Self { version: Whole(version), id, revision, .. } = *self;
        if version > VERSION {
            return Err(MapError::Invalid(format!("map format {version} needs a newer Tempi")));
        }
        let (width, height) = check_size(self.width.0, self.height.0)?;
        let mut info = MapInfo::new(self.name.clone().unwrap_or_default(), width, height);
        (info.id, info.revision) = (id.0, revision.0);
        info.creator = self.creator.clone().unwrap_or_default();
        info.players = self.players.map_or(6, |players| players.0);
        if let (Some(initial), Some(per_base)) = (self.initial_credits, self.per_base_credits) {
            (info.initial_credits, info.per_base_credits) =
                (Credits(initial.0), Credits(per_base.0));
        }
        let tiles = hexes.map(|tile| tile.check(&info, keys)).collect::<Result<_, _>>()?;
        Map::new(info, tiles)
    }

    /// `players` is that key's name in the format at hand.
    fn check_complete(&self, players: &str) -> Result<(), MapError> {
        let missing = match self {
            Self { initial_credits: None, .. } => "initialCredits",
            Self { per_base_credits: None, .. } => "perBaseCredits",
            Self { players: None, .. } => players,
            _ => return Ok(()),
        };
        Err(MapError::Invalid(format!("the map has no `{missing}`")))
    }
}

fn from_json(raw: &JsonMap, keys: Unknown) -> Result<Map, MapError> {
    raw.check_complete("players")?;
    raw.check(raw.terrain.iter(), keys)
}

fn from_xml(xml: &str, keys: Unknown) -> Result<Map, MapError> {
    let mut from = quick_xml::de::Deserializer::from_str(xml);
    let raw = RawMap::<XmlHexes>::deserialize(&mut from).map_err(|error| {
        let read = from.get_ref().get_ref().buffer_position() as usize;
        let line = text::line_at(xml.as_bytes(), read);
        // The parser reads a tag ahead.
        MapError::Invalid(format!("{} near line {line}", text::quotable(error)))
    })?;
    let hexes = raw.terrain.children.iter().map(|child| match child {
        XmlChild::Terrain(tile) => Some(&**tile),
        XmlChild::Other => None,
    });
    if let (Unknown::Refuse, Some(at)) = (keys, hexes.clone().position(|tile| tile.is_none())) {
        return Err(MapError::Invalid(format!("entry {} of <terrains> is no <terrain>", at + 1)));
    }
    let mut map = raw.check(hexes.flatten(), keys)?;
    if (raw.initial_credits, raw.per_base_credits, raw.players) == (None, None, None) {
        // The short form of 2008 holds only the size and the hexes.
        map.info.players = map.seats().last().map_or(1, |seat| seat.index() as u8 + 1);
    } else {
        raw.check_complete("maxPlayers")?;
    }
    Ok(map)
}

fn read(bytes: &[u8], keys: Unknown) -> Result<Map, MapError> {
    if bytes.len() > Map::MAX_BYTES {
        return Err(MapError::TooBig);
    }
    let invalid = |problem: &str| MapError::Invalid(problem.into());
    let text = text::decode(bytes).map_err(|error| invalid(&error.to_string()))?;
    let text = key_case::respelled(&text);
    match text.trim_start().chars().next() {
        Some('<') => from_xml(&text, keys),
        Some('{') => match serde_json::from_str(&text) {
            Ok(raw) => from_json(&raw, keys),
            Err(error) => Err(invalid(&text::quotable(error))),
        },
        Some(_) => {
            Err(invalid("this is not a map: a JSON map starts with { and an XML map with <"))
        }
        None => Err(invalid("the file is empty")),
    }
}

impl Map {
    /// Reads the bytes of a map file, in JSON or XML.
    ///
    /// ```
    /// let file = r#"{"initialCredits":300,"perBaseCredits":100,"width":2,"height":1,"players":2,
    ///   "terrain":[{"x":0,"y":0,"type":"city","startFaction":"blue"},
    ///              {"x":1,"y":0,"type":"plain","unit":"trooper","unitOwner":"red"}]}"#;
    /// assert_eq!(tempi_rules::Map::parse(file.as_bytes())?.seats().len(), 2);
    ///
    /// let error = tempi_rules::Map::parse(file.replace("plain", "water").as_bytes()).unwrap_err();
    /// assert_eq!(error.to_string(), "hex (1,0): the Trooper cannot stand on Water");
    /// # Ok::<(), tempi_rules::MapError>(())
    /// ```
    ///
    /// # Errors
    /// Names the line or the hex that is wrong, or the limit that the file is past.
    pub fn parse(bytes: &[u8]) -> Result<Self, MapError> {
        read(bytes, Unknown::Refuse)
    }

    /// As [`Map::parse`], for a server's reply, which may give a hex keys of its own.
    ///
    /// # Errors
    /// The same, but for unknown keys.
    pub fn parse_reply(bytes: &[u8]) -> Result<Self, MapError> {
        read(bytes, Unknown::Ignore)
    }

    /// The map in the JSON format, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a map is strings and numbers")
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let info = &self.info;
        let raw = JsonMap {
            version: Whole(VERSION),
            id: Whole(info.id),
            name: Some(info.name.clone()),
            creator: Some(info.creator.clone()),
            initial_credits: Some(Whole(info.initial_credits.0)),
            per_base_credits: Some(Whole(info.per_base_credits.0)),
            width: Whole(info.width.into()),
            height: Whole(info.height.into()),
            players: Some(Whole(info.players)),
            revision: Whole(info.revision),
            terrain: self.tiles.iter().map(RawTile::of).collect(),
        };
        raw.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from_json(&JsonMap::deserialize(from)?, Unknown::Refuse).map_err(serde::de::Error::custom)
    }
}
