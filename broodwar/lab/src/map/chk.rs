//! Reads a scenario: a run of sections, each a four-letter name, a length and data.

use tempi_sim::Point;

use super::MapError;
use super::players::Players;
use super::units::default_resources;

/// The game's largest map has this many tiles a side.
const MAX_SIDE: usize = 256;
/// The game holds 1700 units, and some protected maps add junk to that.
const MAX_UNITS: usize = 65_536;
const UNIT_BYTES: usize = 36;
const SPRITE_BYTES: usize = 10;
/// A sprite with this flag is only a picture. One without it becomes a unit.
const PURE_SPRITE: u16 = 0x1000;
/// This bit of a unit's flags, and of those that say which of them count, makes it a hallucination.
const HALLUCINATED: u16 = 0x08;
/// Without this bit among the properties that are set, a unit holds the usual amount.
const RESOURCES_SET: u16 = 0x10;

/// A unit that the map maker placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub kind: u16,
    pub position: Point,
    pub owner: u8,
    pub resources: u32,
}

#[derive(Debug)]
pub(super) struct Scenario {
    pub width: usize,
    pub height: usize,
    pub tileset: usize,
    /// Tile ids, row by row.
    pub tiles: Vec<u16>,
    pub units: Vec<Unit>,
    /// For each of the eight slots, whether somebody plays in it.
    pub is_player: [bool; 8],
}

/// The sections that are read, as the game combines those that are repeated.
#[derive(Default)]
struct Sections<'a> {
    size: Option<(usize, usize)>,
    tileset: Option<usize>,
    tiles: Option<Vec<u8>>,
    units: Option<Vec<Unit>>,
    sprites: Vec<Unit>,
    players: Players<'a>,
}

fn half(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn point(bytes: &[u8], at: usize) -> Point {
    Point::new(half(bytes, at).into(), half(bytes, at + 2).into())
}

impl<'a> Sections<'a> {
    /// Takes in one section, and says whether it is one that no map can do without.
    fn add(&mut self, name: &[u8], data: &'a [u8]) -> Result<bool, MapError> {
        match name {
            b"DIM " if data.len() >= 4 => {
                self.size = Some((half(data, 0).into(), half(data, 2).into()));
            }
            b"ERA " if data.len() >= 2 => self.tileset = Some(usize::from(half(data, 0) & 7)),
            b"MTXM" => {
                let data = &data[..data.len().min(2 * MAX_SIDE * MAX_SIDE)];
                let tiles = self.tiles.get_or_insert_default();
                tiles.resize(tiles.len().max(data.len()), 0);
                tiles[..data.len()].copy_from_slice(data);
            }
            b"UNIT" => {
                // A hallucination is gone within a minute.
                let is_real =
                    |unit: &&[u8; _]| half(*unit, 12) & half(*unit, 26) & HALLUCINATED == 0;
                let units = data.as_chunks::<UNIT_BYTES>().0.iter().filter(is_real).map(|unit| {
                    let kind = half(unit, 8);
                    // The field has 32 bits, of which the game keeps 16.
                    let is_set = half(unit, 14) & RESOURCES_SET != 0;
                    let resources =
                        if is_set { half(unit, 20).into() } else { default_resources(kind) };
                    Unit { kind, position: point(unit, 4), owner: unit[16], resources }
                });
                append(self.units.get_or_insert_default(), units)?;
            }
            b"THG2" => {
                let sprites = data.as_chunks::<SPRITE_BYTES>().0.iter();
                let units = sprites.filter(|sprite| half(*sprite, 8) & PURE_SPRITE == 0).map(|s| {
                    let kind = half(s, 0);
                    Unit {
                        kind,
                        position: point(s, 2),
                        owner: s[6],
                        resources: default_resources(kind),
                    }
                });
                append(&mut self.sprites, units)?;
            }
            _ => {
                self.players.add(name, data);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn append(units: &mut Vec<Unit>, more: impl Iterator<Item = Unit>) -> Result<(), MapError> {
    units.extend(more.take(MAX_UNITS + 1));
    if units.len() > MAX_UNITS {
        return Err(MapError::TooLarge { what: "units", limit: MAX_UNITS });
    }
    Ok(())
}

impl Scenario {
    /// Reads `bytes`. If they are known to be `whole`, a last section that claims more than there
    /// is comes from a protector, not from a cut.
    pub fn parse(bytes: &[u8], whole: bool) -> Result<Self, MapError> {
        let mut sections = Sections::default();
        // A negative length jumps back, so a walk can go round for ever. This ends it.
        let mut allowance = 4 * bytes.len();
        let mut at = 0;
        let mut cut = false;
        while let Some((header, rest)) = bytes.get(at..).and_then(<[u8]>::split_first_chunk::<8>) {
            let (name, length) = (&header[..4], i32::from_le_bytes(header.as_chunks().0[1]));
            let data = &rest[..rest.len().min(length.max(0) as usize)];
            cut = length > 0 && data.len() < length as usize;
            if length >= 0 && sections.add(name, data)? && cut && !whole {
                return Err(MapError::CutOff(format!(
                    "{} section",
                    name.trim_ascii().escape_ascii()
                )));
            }
            allowance = allowance
                .checked_sub(8 + data.len())
                .ok_or_else(|| MapError::Corrupt("its sections form a loop".into()))?;
            let Some(next) = (at + 8).checked_add_signed(length as isize) else { break };
            at = next;
        }
        let begins_well = [b"VER ", b"TYPE"].iter().any(|name| bytes.starts_with(*name));
        let missing = |name: &str| match () {
            _ if !whole && !begins_well && sections.size.is_none() => MapError::NotAMap,
            _ if !whole && (cut || at < bytes.len()) => MapError::CutOff(format!("{name} section")),
            _ => MapError::Corrupt(format!("the scenario has no {name} section")),
        };
        let (width, height) = sections.size.ok_or_else(|| missing("DIM"))?;
        let tileset = sections.tileset.ok_or_else(|| missing("ERA"))?;
        let tiles = sections.tiles.as_ref().ok_or_else(|| missing("MTXM"))?;
        let units = sections.units.as_ref().ok_or_else(|| missing("UNIT"))?;
        if width.max(height) > MAX_SIDE {
            return Err(MapError::TooLarge { what: "tiles a side", limit: MAX_SIDE });
        }
        if width.min(height) == 0 {
            return Err(MapError::Corrupt(format!("its size is {width} by {height} tiles")));
        }
        let byte = |at: usize| tiles.get(at).copied().unwrap_or(0);
        let tile = |index: usize| u16::from_le_bytes([byte(2 * index), byte(2 * index + 1)]);
        let on_map = |unit: &&Unit| {
            (unit.position.x as usize) < 32 * width && (unit.position.y as usize) < 32 * height
        };
        Ok(Self {
            width,
            height,
            tileset,
            tiles: (0..width * height).map(tile).collect(),
            units: sections.sprites.iter().chain(units).filter(on_map).copied().collect(),
            is_player: sections.players.who_plays(),
        })
    }
}
