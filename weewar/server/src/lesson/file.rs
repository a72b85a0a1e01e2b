//! A lesson's file, and the game that it starts with.

use std::error::Error;
use std::sync::Arc;

use serde::Deserialize;
use tempi_rules::{
    Action, Coord, Credits, Game, MAX_QUANTITY, Map, MapInfo, Seat, Settings, Terrain, Tile,
    UnitKind,
};

pub(crate) struct Lesson {
    /// Its place in the course, from 1.
    pub number: usize,
    /// Its name in addresses, and in the browser's memory.
    pub name: String,
    pub file: LessonFile,
    pub start: Game,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LessonFile {
    pub title: String,
    /// One line for the list of lessons, beside the picture of this unit or terrain.
    pub summary: String,
    pub picture: String,
    /// The goal and the turns, in words.
    pub task: String,
    pub goal: Goal,
    pub turns: u32,
    pub tips: Vec<Tip>,
    /// What is said after a success.
    pub learned: String,
    /// What is said after a failure that is none of the `mistakes`.
    pub advice: String,
    pub mistakes: Vec<Mistake>,
    /// The orders that hints follow.
    pub solution: Vec<Action<Coord>>,
    /// Rows of the symbols that [`terrain`] knows, with `-` for no hex.
    map: String,
    units: Vec<StartUnit>,
    #[serde(default)]
    buildings: Vec<StartBuilding>,
    /// What each side has before its first income.
    #[serde(default)]
    credits: Credits,
    /// The only kinds that can be built.
    #[serde(default)]
    builds: Vec<UnitKind>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    /// Have a unit on each of these hexes.
    Flags(Vec<Coord>),
    /// Build any unit.
    Build,
    /// Win by the rules.
    Win,
}

/// What is said in a round, once the learner has given so many orders in it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tip {
    pub round: Option<u32>,
    #[serde(default)]
    pub after: usize,
    pub text: String,
}

/// A tempting start after which the lesson cannot be solved.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mistake {
    pub orders: Vec<Action<Coord>>,
    pub why: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartUnit {
    at: Coord,
    owner: Seat,
    kind: UnitKind,
    health: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartBuilding {
    at: Coord,
    owner: Seat,
}

fn terrain(symbol: &str) -> Result<Terrain, String> {
    Ok(match symbol {
        "." => Terrain::Plains,
        "W" => Terrain::Woods,
        "M" => Terrain::Mountains,
        "D" => Terrain::Desert,
        "S" => Terrain::Swamp,
        "~" => Terrain::Water,
        "B" => Terrain::Base,
        _ => return Err(format!("no terrain is written as {symbol:?}")),
    })
}

impl Lesson {
    pub(super) fn parse(file_name: &str, text: &str) -> Result<Self, Box<dyn Error>> {
        let parts = file_name.strip_suffix(".toml").and_then(|stem| stem.split_once('-'));
        let (number, name) = parts.ok_or("a lesson's file is named like 1-moving.toml")?;
        let file: LessonFile = toml::from_str(text)?;
        Ok(Self { number: number.parse()?, name: name.into(), start: file.start()?, file })
    }

    /// The hexes to be marked on the board.
    pub fn flags(&self) -> &[Coord] {
        match &self.file.goal {
            Goal::Flags(flags) => flags,
            Goal::Build | Goal::Win => &[],
        }
    }
}

impl LessonFile {
    fn map(&self) -> Result<Map, Box<dyn Error>> {
        let (mut tiles, mut info) = (Vec::new(), MapInfo::new(&self.title, 0, 0));
        for (y, row) in (0..).zip(self.map.lines()) {
            for (x, symbol) in (0..).zip(row.split_whitespace()).filter(|(_, it)| *it != "-") {
                let at = Coord::new(x, y);
                let mut tile = Tile::new(at, terrain(symbol)?);
                tile.owner = self.buildings.iter().find(|it| it.at == at).map(|it| it.owner);
                tile.unit = self.units.iter().find(|it| it.at == at).map(|it| (it.kind, it.owner));
                tiles.push(tile);
                (info.width, info.height) = (info.width.max(x as u16 + 1), y as u16 + 1);
            }
        }
        info.initial_credits = self.credits;
        Ok(Map::new(info, tiles)?)
    }

    fn start(&self) -> Result<Game, Box<dyn Error>> {
        let map = Arc::new(self.map()?);
        let mut settings = Settings::new(&map);
        settings.round_limit = Some(self.turns);
        settings.disabled.extend(UnitKind::ALL.iter().filter(|kind| !self.builds.contains(kind)));
        let mut position = Game::new(map.clone(), &settings)?.position();
        for StartUnit { at, health, .. } in &self.units {
            let unit = position.units.iter_mut().find(|unit| unit.hex == *at);
            unit.ok_or_else(|| format!("the map has no hex {at}"))?.quantity =
                health.unwrap_or(MAX_QUANTITY);
        }
        Ok(Game::at(map, &settings, &position)?)
    }
}
