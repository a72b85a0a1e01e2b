//! The two map formats: the archive's JSON and ELIZA's XML.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Map, MapError, MapInfo, Tile, check_place, check_size};
use crate::{Credits, UnknownName, text};

/// The formats are the original site's and carry no version, so a file without one is version 1.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map")]
struct JsonMap {
    #[serde(default, skip_serializing)]
    version: u32,
    #[serde(default)]
    id: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    creator: String,
    initial_credits: Credits,
    per_base_credits: Credits,
    width: i64,
    height: i64,
    players: u8,
    #[serde(default)]
    revision: u32,
    terrain: Vec<RawTile>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct XmlMap {
    #[serde(default, rename = "@id")]
    id: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    creator: String,
    initial_credits: Option<u32>,
    per_base_credits: Option<u32>,
    width: i64,
    height: i64,
    max_players: Option<u8>,
    #[serde(default)]
    revision: u32,
    terrains: XmlTerrains,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct XmlTerrains {
    #[serde(default)]
    terrain: Vec<RawTile>,
}

/// A hex in either format. A misspelt key is refused, since ignoring it would lose a unit or owner.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a hex")]
struct RawTile {
    #[serde(alias = "@x")]
    x: i64,
    #[serde(alias = "@y")]
    y: i64,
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
}

impl RawTile {
    fn check(&self, info: &MapInfo) -> Result<Tile, MapError> {
        let Self { x, y, .. } = *self;
        let wrong = |problem: String| MapError::Hex { x, y, problem };
        let unknown = |name: UnknownName| wrong(name.to_string());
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

impl JsonMap {
    fn check(self) -> Result<Map, MapError> {
        let Self {
            version,
            id,
            name,
            creator,
            initial_credits,
            per_base_credits,
            players,
            revision,
            ..
        } = self;
        if version > VERSION {
            return Err(MapError::Invalid(format!("map format {version} needs a newer Tempi")));
        }
        let (width, height) = check_size(self.width, self.height)?;
        let info = MapInfo {
            id,
            name,
            creator,
            revision,
            players,
            initial_credits,
            per_base_credits,
            width,
            height,
        };
        let tiles = self.terrain.iter().map(|tile| tile.check(&info)).collect::<Result<_, _>>()?;
        Map::new(info, tiles)
    }
}

impl XmlMap {
    fn parse(text: &str) -> Result<Self, MapError> {
        let mut from = quick_xml::de::Deserializer::from_str(text);
        Self::deserialize(&mut from).map_err(|error| {
            let read = from.get_ref().get_ref().buffer_position() as usize;
            let line = 1 + text.bytes().take(read).filter(|&byte| byte == b'\n').count();
            MapError::Invalid(format!("{error} at line {line}"))
        })
    }

    fn check(self) -> Result<Map, MapError> {
        let Self { id, name, creator, width, height, revision, terrains, .. } = self;
        let usual = MapInfo::new("", 0, 0);
        let (initial_credits, per_base_credits, players) =
            match (self.initial_credits, self.per_base_credits, self.max_players) {
                (Some(initial), Some(per_base), Some(players)) => {
                    (Credits(initial), Credits(per_base), Some(players))
                }
                // The short form of 2008 holds only the size and the hexes.
                (None, None, None) => (usual.initial_credits, usual.per_base_credits, None),
                _ => {
                    return Err(MapError::Invalid(
                        "a map needs all of initialCredits, perBaseCredits and maxPlayers".into(),
                    ));
                }
            };
        let terrain = terrains.terrain;
        let raw = JsonMap {
            version: VERSION,
            id,
            name,
            creator,
            initial_credits,
            per_base_credits,
            width,
            height,
            players: players.unwrap_or(6),
            revision,
            terrain,
        };
        let mut map = raw.check()?;
        if players.is_none() {
            map.info.players = map.seats().last().map_or(1, |seat| seat.index() as u8 + 1);
        }
        Ok(map)
    }
}

impl Map {
    /// Reads the bytes of a map file, in JSON or XML.
    ///
    /// # Errors
    /// Names the line or the hex that is wrong, or the limit that the file is past.
    pub fn parse(bytes: &[u8]) -> Result<Self, MapError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(MapError::TooBig);
        }
        let invalid = |problem: &str| MapError::Invalid(problem.into());
        let text = text::decode(bytes).ok_or_else(|| invalid(text::NOT_TEXT))?;
        match text.trim_start().chars().next() {
            Some('<') => XmlMap::parse(&text)?.check(),
            Some('{') => serde_json::from_str::<JsonMap>(&text)
                .map_err(|error| invalid(&error.to_string()))?
                .check(),
            Some(_) => {
                Err(invalid("this is not a map: a JSON map starts with { and an XML map with <"))
            }
            None => Err(invalid("the file is empty")),
        }
    }

    /// The map in the JSON format, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a map is strings and numbers")
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let MapInfo {
            id,
            name,
            creator,
            revision,
            players,
            initial_credits,
            per_base_credits,
            width,
            height,
        } = self.info.clone();
        let raw = |tile: &Tile| RawTile {
            x: tile.at.x.into(),
            y: tile.at.y.into(),
            terrain: tile.terrain.json_name().into(),
            start_faction: tile.owner.map(|seat| seat.name().into()),
            unit: tile.unit.map(|(kind, _)| kind.json_name().into()),
            unit_owner: tile.unit.map(|(_, seat)| seat.name().into()),
            direction: tile.direction.map(|direction| direction.name().into()),
        };
        let (width, height, terrain) =
            (width.into(), height.into(), self.tiles.iter().map(raw).collect());
        JsonMap {
            version: VERSION,
            id,
            name,
            creator,
            initial_credits,
            per_base_credits,
            width,
            height,
            players,
            revision,
            terrain,
        }
        .serialize(to)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        JsonMap::deserialize(from)?.check().map_err(serde::de::Error::custom)
    }
}
