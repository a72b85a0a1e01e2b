//! The JSON form of a base layout.
//!
//! Some fields follow from others: boxes of patches, geysers and depots, the depot's tile, and a
//! patch's `id`, `ground_height` and `has_free_side`. They are written for the sake of other
//! tools, and never read, so that moving a unit is a matter of changing its `x` and `y`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tempi_files::{json, text};

use super::{Base, BaseError, BaseKind, Obstacle, Resource, ensure};
use crate::terrain::{CELL, Cell, Grid, TILE, check_map_size, map_bounds};
use crate::{Field, Fine, Point, Race, Rect, Region, Solid, Terrain, geyser_box};

pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(expecting = "an object with the fields of a base")]
struct Versioned {
    version: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct BaseFile {
    #[serde(skip_deserializing)]
    version: u32,
    name: String,
    #[serde(default)]
    map: String,
    map_size_tiles: (u32, u32),
    #[serde(default)]
    tileset: String,
    #[serde(default, skip_serializing_if = "is_zero")]
    unknown_tiles: u32,
    kind: String,
    depot: DepotEntry,
    patches: Vec<PatchEntry>,
    #[serde(default)]
    geysers: Vec<GeyserEntry>,
    #[serde(default)]
    obstacles: Vec<ObstacleEntry>,
    races: BTreeMap<Race, RaceEntry>,
    grid: GridEntry,
    regions: Vec<RegionEntry>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

#[derive(Serialize, Deserialize)]
struct DepotEntry {
    x: i32,
    y: i32,
    #[serde(skip_deserializing)]
    tile_x: i32,
    #[serde(skip_deserializing)]
    tile_y: i32,
}

#[derive(Serialize, Deserialize)]
struct PatchEntry {
    #[serde(skip_deserializing)]
    id: usize,
    x: i32,
    y: i32,
    amount: u32,
    #[serde(skip_deserializing)]
    r#box: [i32; 4],
    #[serde(skip_deserializing)]
    ground_height: u8,
    #[serde(skip_deserializing)]
    has_free_side: bool,
}

#[derive(Serialize, Deserialize)]
struct GeyserEntry {
    x: i32,
    y: i32,
    amount: u32,
    #[serde(skip_deserializing)]
    r#box: [i32; 4],
}

#[derive(Serialize, Deserialize)]
struct ObstacleEntry {
    unit_type: u16,
    x: i32,
    y: i32,
    r#box: [i32; 4],
    #[serde(default)]
    is_mineral: bool,
    #[serde(default)]
    amount: u32,
}

#[derive(Serialize, Deserialize)]
struct RaceEntry {
    #[serde(skip_deserializing)]
    depot_box: [i32; 4],
    worker_positions: Vec<(i32, i32)>,
}

#[derive(Serialize, Deserialize)]
struct GridEntry {
    origin_x: i32,
    origin_y: i32,
    #[serde(skip_deserializing)]
    cell: i32,
    width: u16,
    height: u16,
    walkable: Vec<String>,
    ground_height: Vec<String>,
    region_runs: Vec<Vec<(u16, u16)>>,
}

#[derive(Serialize, Deserialize)]
struct RegionEntry {
    id: u16,
    walkable: bool,
    group: u16,
    center_256: (i32, i32),
    neighbours: Vec<u16>,
}

impl Base {
    /// Reads and checks a layout. One without a `version` is of version 1.
    ///
    /// # Errors
    /// Names the line or the field that is wrong.
    pub fn from_json(text: &str) -> Result<Self, BaseError> {
        if text.len() > Self::MAX_FILE_BYTES {
            return Err(BaseError::TooLarge);
        }
        let text = &text::clean(text);
        let syntax = |error: serde_json::Error| BaseError::Syntax(error.to_string());
        match json::parse::<Versioned>(text).map_err(syntax)?.version {
            None | Some(VERSION) => {
                check_keys(json::parse(text).map_err(syntax)?)?;
                json::parse::<BaseFile>(text).map_err(syntax)?.into_base()
            }
            Some(other) => Err(BaseError::Version(other)),
        }
    }

    /// Writes the layout, with one unit, region or row of the grid on each line.
    pub fn to_json(&self) -> String {
        let file = serde_json::to_string_pretty(&BaseFile::of(self))
            .expect("numbers and strings are always valid JSON");
        join_rows(&file)
    }
}

/// Other tools may add keys of their own. But one that was meant for an optional list would lose
/// that list without a word.
fn check_keys(fields: BTreeMap<String, IgnoredAny>) -> Result<(), BaseError> {
    for key in fields.keys() {
        for list in ["geysers", "obstacles"] {
            let is_alike = format!("{}s", key.trim()).to_lowercase().replace("ss", "s") == list;
            ensure(
                key == list || !is_alike,
                key.escape_debug(),
                format_args!("it must be \"{list}\""),
            )?;
        }
    }
    Ok(())
}

/// Puts each item of a list on one line; indented JSON would give a line to every number.
fn join_rows(indented: &str) -> String {
    let mut text = String::new();
    let (mut lists, mut depth_in_item) = (0, 0);
    for line in indented.lines() {
        let word = line.trim();
        let (opens, closes) = (word.ends_with(['[', '{']), word.starts_with([']', '}']));
        if depth_in_item > 0 {
            text.pop();
        }
        text.extend([if depth_in_item > 0 { word } else { line }, "\n"]);
        if lists > 0 && (opens || depth_in_item > 0) {
            depth_in_item += i32::from(opens) - i32::from(closes);
        } else {
            lists += i32::from(word.ends_with('[')) - i32::from(word.starts_with(']'));
        }
    }
    text
}

impl BaseFile {
    fn into_base(self) -> Result<Base, BaseError> {
        let kind = [BaseKind::Start, BaseKind::Expansion]
            .into_iter()
            .find(|kind| kind.to_string().eq_ignore_ascii_case(self.kind.trim()));
        ensure(kind.is_some(), "kind", "it must be \"start\" or \"expansion\"")?;
        let is_name = !self.name.trim().is_empty() && !self.name.contains(char::is_control);
        ensure(is_name, "name", "it must be one line of text")?;
        check_map_size(self.map_size_tiles)?;
        let grid = self.grid.into_grid(map_bounds(self.map_size_tiles))?;
        let region = |entry: RegionEntry| {
            Region::new(
                entry.id,
                entry.walkable,
                entry.group,
                Fine::new(entry.center_256.0, entry.center_256.1),
                entry.neighbours,
            )
        };
        let terrain = Terrain::checked(
            self.map_size_tiles,
            grid,
            self.regions.into_iter().map(region).collect(),
        )?;

        let mut base = Base::new(
            self.name,
            kind.unwrap_or(BaseKind::Start),
            Point::new(self.depot.x, self.depot.y),
            Arc::new(terrain),
        );
        (base.map, base.tileset, base.unknown_tiles) = (self.map, self.tileset, self.unknown_tiles);
        base.patches = self
            .patches
            .iter()
            .map(|patch| Resource::new(Point::new(patch.x, patch.y), patch.amount))
            .collect();
        base.geysers = self
            .geysers
            .iter()
            .map(|geyser| Resource::new(Point::new(geyser.x, geyser.y), geyser.amount))
            .collect();
        for ObstacleEntry {
            unit_type,
            x,
            y,
            r#box: [left, top, right, bottom],
            is_mineral,
            amount,
        } in self.obstacles
        {
            base.obstacles.push(Obstacle {
                unit_type,
                position: Point::new(x, y),
                bounds: Rect::new(left, top, right, bottom),
                amount,
                is_mineral,
            });
        }
        for (race, entry) in self.races {
            base.set_worker_positions(
                race,
                entry.worker_positions.into_iter().map(|(x, y)| Point::new(x, y)).collect(),
            );
        }
        base.validate()?;
        Ok(base)
    }

    fn of(base: &Base) -> Self {
        let edges = |bounds: Rect| [bounds.left, bounds.top, bounds.right, bounds.bottom];
        let mut field = Field::new(Arc::clone(&base.terrain));
        for solid in base.solids(Race::Terran) {
            field.add(solid);
        }
        let patch = |(id, &Resource { position, amount })| {
            let solid = Solid::patch(position, amount);
            let (ground_height, has_free_side) =
                (base.terrain.ground_height(position), field.has_free_side(&solid));
            PatchEntry {
                id,
                x: position.x,
                y: position.y,
                amount,
                r#box: edges(solid.bounds),
                ground_height,
                has_free_side,
            }
        };
        let geyser = |&Resource { position, amount }| GeyserEntry {
            x: position.x,
            y: position.y,
            amount,
            r#box: edges(geyser_box(position)),
        };
        let obstacle =
            |&Obstacle { unit_type, position: Point { x, y }, bounds, amount, is_mineral }| {
                ObstacleEntry { unit_type, x, y, r#box: edges(bounds), is_mineral, amount }
            };
        let race = |race: Race| {
            let worker_positions = base
                .worker_positions(race)
                .iter()
                .map(|position| (position.x, position.y))
                .collect();
            (race, RaceEntry { depot_box: edges(race.depot_box(base.depot)), worker_positions })
        };
        let region = |region: &Region| RegionEntry {
            id: region.id,
            walkable: region.walkable,
            group: region.group,
            center_256: (region.center.x, region.center.y),
            neighbours: region.neighbours.clone(),
        };
        // A depot covers 4 x 3 tiles.
        let Point { x, y } = base.depot;
        Self {
            version: VERSION,
            name: base.name.clone(),
            map: base.map.clone(),
            map_size_tiles: base.terrain.map_size_tiles(),
            tileset: base.tileset.clone(),
            unknown_tiles: base.unknown_tiles,
            kind: base.kind.to_string(),
            depot: DepotEntry {
                x,
                y,
                tile_x: (x - 2 * TILE) / TILE,
                tile_y: (y - 3 * TILE / 2) / TILE,
            },
            patches: base.patches.iter().enumerate().map(patch).collect(),
            geysers: base.geysers.iter().map(geyser).collect(),
            obstacles: base.obstacles.iter().map(obstacle).collect(),
            races: Race::ALL.map(race).into(),
            grid: GridEntry::of(base.terrain.grid()),
            regions: base.terrain.listed_regions().iter().map(region).collect(),
        }
    }
}

impl GridEntry {
    fn into_grid(self, map: Rect) -> Result<Grid, BaseError> {
        let (origin, width, height) = (
            Point::new(self.origin_x, self.origin_y),
            i32::from(self.width),
            i32::from(self.height),
        );
        ensure(width > 0 && height > 0, "grid", "it has no cells")?;
        let is_on_map = map.contains(origin)
            && map.contains(origin + Point::new(width * CELL - 1, height * CELL - 1));
        ensure(is_on_map, "grid", "it reaches off the map")?;
        ensure(
            origin.x % CELL == 0 && origin.y % CELL == 0,
            "grid",
            "its origin must be a multiple of 8",
        )?;
        for (layer, rows) in [
            ("walkable", self.walkable.len()),
            ("ground_height", self.ground_height.len()),
            ("region_runs", self.region_runs.len()),
        ] {
            ensure(
                rows == usize::from(self.height),
                format_args!("grid.{layer}"),
                format_args!("it has {rows} rows, and the height is {height}"),
            )?;
        }

        let mut cells = Vec::with_capacity((width * height) as usize);
        for (row, ((walkable, levels), runs)) in
            self.walkable.iter().zip(&self.ground_height).zip(&self.region_runs).enumerate()
        {
            let (walkable, levels) = (walkable.trim(), levels.trim());
            for (layer, text, allowed) in
                [("walkable", walkable, ".#"), ("ground_height", levels, "012")]
            {
                let is_valid = text.len() == usize::from(self.width)
                    && text.chars().all(|cell| allowed.contains(cell));
                ensure(
                    is_valid,
                    format_args!("grid.{layer}[{row}]"),
                    format_args!("a row needs {width} characters, each one of {allowed}"),
                )?;
            }
            let covered: u64 = runs.iter().map(|&(_, count)| u64::from(count)).sum();
            ensure(
                covered == u64::from(self.width),
                format_args!("grid.region_runs[{row}]"),
                format_args!("it covers {covered} cells of {width}"),
            )?;
            let regions =
                runs.iter().flat_map(|&(region, count)| std::iter::repeat_n(region, count.into()));
            let layers = walkable.bytes().zip(levels.bytes()).zip(regions);
            cells.extend(layers.map(|((walkable, level), region)| Cell {
                walkable: walkable == b'.',
                height: level - b'0',
                region,
            }));
        }
        Ok(Grid { origin, width, height, cells })
    }

    fn of(grid: &Grid) -> Self {
        let rows = || grid.cells.chunks(grid.width as usize);
        let drawn =
            |draw: fn(&Cell) -> char| rows().map(|row| row.iter().map(draw).collect()).collect();
        let runs = |row: &[Cell]| {
            row.chunk_by(|a, b| a.region == b.region)
                .map(|run| (run[0].region, run.len() as u16))
                .collect()
        };
        Self {
            origin_x: grid.origin.x,
            origin_y: grid.origin.y,
            cell: CELL,
            width: grid.width as u16,
            height: grid.height as u16,
            walkable: drawn(|cell| if cell.walkable { '.' } else { '#' }),
            ground_height: drawn(|cell| char::from(b'0' + cell.height)),
            region_runs: rows().map(runs).collect(),
        }
    }
}
