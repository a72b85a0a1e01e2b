//! A map as the editor holds it, which need not be valid yet. `web/js/editor/sketch.js` has the same shape.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tempi_rules::{Coord, Credits, Direction, Map, MapInfo, Seat, Terrain, Tile, UnitKind};

use crate::error::{Error, Result};

#[derive(Serialize, Deserialize)]
pub(super) struct Sketch {
    info: Info,
    /// Each different cell, once.
    legend: Vec<Cell>,
    /// For every place within the width and height, row by row, its index in the legend.
    cells: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Info {
    id: u32,
    /// As it is stored, with any HTML entities. `title` is the same as plain text.
    name: String,
    #[serde(skip_deserializing)]
    title: String,
    creator: String,
    #[serde(skip_deserializing)]
    maker: String,
    revision: u32,
    players: u8,
    initial_credits: Credits,
    per_base_credits: Credits,
    width: u16,
    height: u16,
}

/// With no terrain, it is a hole in the map.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Cell {
    terrain: Option<Terrain>,
    direction: Option<Direction>,
    owner: Option<Seat>,
    unit: Option<(UnitKind, Seat)>,
}

impl Sketch {
    pub fn of(map: &Map) -> Self {
        let info = map.info();
        let width = usize::from(info.width);
        let (mut legend, mut known) = (vec![Cell::default()], HashMap::new());
        let mut cells = vec![0; width * usize::from(info.height)];
        for &Tile { at, terrain, direction, owner, unit, .. } in map.tiles() {
            let index = known.entry((terrain, direction.map(Direction::name), owner, unit));
            cells[at.y as usize * width + at.x as usize] = *index.or_insert_with(|| {
                legend.push(Cell { terrain: Some(terrain), direction, owner, unit });
                legend.len() - 1
            });
        }
        let info = Info {
            id: info.id,
            name: info.name.clone(),
            title: map.title(),
            creator: info.creator.clone(),
            maker: map.maker(),
            revision: info.revision,
            players: info.players,
            initial_credits: info.initial_credits,
            per_base_credits: info.per_base_credits,
            width: info.width,
            height: info.height,
        };
        Self { info, legend, cells }
    }

    /// What a map is made of, not yet held against the rules.
    pub fn parts(&self) -> Result<(MapInfo, Vec<Tile>)> {
        let Info {
            id, revision, players, initial_credits, per_base_credits, width, height, ..
        } = self.info;
        let mut info = MapInfo::new(&self.info.name, width, height);
        (info.id, info.revision, info.players) = (id, revision, players);
        (info.initial_credits, info.per_base_credits) = (initial_credits, per_base_credits);
        info.creator.clone_from(&self.info.creator);

        let malformed = || Error::invalid("the draft's hexes do not fit its size and legend");
        let places = usize::from(width) * usize::from(height);
        if self.cells.len() != places || width.max(height) > Map::MAX_SIDE {
            return Err(malformed());
        }
        let places =
            (0..height as i16).flat_map(|y| (0..width as i16).map(move |x| Coord::new(x, y)));
        let mut tiles = Vec::new();
        for (at, &index) in places.zip(&self.cells) {
            let cell = self.legend.get(index).ok_or_else(malformed)?;
            let Some(terrain) = cell.terrain else { continue };
            let mut tile = Tile::new(at, terrain);
            (tile.direction, tile.owner, tile.unit) = (cell.direction, cell.owner, cell.unit);
            tiles.push(tile);
        }
        Ok((info, tiles))
    }

    pub fn map(&self) -> Result<Map> {
        let (info, tiles) = self.parts()?;
        Map::new(info, tiles).map_err(Error::invalid)
    }
}
