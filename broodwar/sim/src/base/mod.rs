//! A base layout: a depot site, its resources, and the ground around them.

mod file;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Point, Race, Rect, Solid, SolidId, SolidKind, Terrain, TerrainError, worker_box};

/// The most patches, geysers or obstacles in one layout, and the most start positions of a race.
const MAX_UNITS: usize = 256;
/// The longest side of an obstacle, in pixels. The game's largest units have 256.
const MAX_OBSTACLE: i32 = 512;
/// The game keeps a patch's minerals in 16 bits.
const MAX_AMOUNT: u32 = u16::MAX as u32;
/// The game's types that are no buildings, eggs among them. Type 0, the Marine, is left out because
/// layouts written by hand use it for "any building".
const MOBILE_TYPES: RangeInclusive<u16> = 1..=105;

/// Why a layout cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BaseError {
    /// The text is longer than [`Base::MAX_FILE_BYTES`].
    #[error("a base layout may have at most {} MiB", Base::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The text is not JSON, or a field is missing or of the wrong type. Holds the line and column.
    #[error("not a base layout: {0}")]
    Syntax(String),
    /// A later release wrote the file.
    #[error("the layout has version {0}, and this release reads version {v}", v = file::VERSION)]
    Version(u32),
    /// The grid and regions do not fit together.
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    /// A value is out of range or contradicts another.
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The field, such as `patches[3]`.
        place: String,
        /// What is wrong there.
        problem: String,
    },
}

/// Refuses a layout unless `is_valid`.
fn ensure(
    is_valid: bool,
    place: impl fmt::Display,
    problem: impl fmt::Display,
) -> Result<(), BaseError> {
    if is_valid {
        Ok(())
    } else {
        Err(BaseError::Invalid { place: place.to_string(), problem: problem.to_string() })
    }
}

/// Whether players start at a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BaseKind {
    /// A start location.
    Start,
    /// Any other base.
    Expansion,
}

impl fmt::Display for BaseKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Start { "start" } else { "expansion" })
    }
}

/// A patch or geyser of a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// Its centre.
    pub position: Point,
    /// What it holds at the start.
    pub amount: u32,
}

impl Resource {
    /// A resource with its centre at `position`.
    pub const fn new(position: Point, amount: u32) -> Self {
        Self { position, amount }
    }
}

/// A solid unit near a base that is not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The game's number for its type. Gathering workers pass through the types that are no
    /// buildings, such as eggs.
    pub unit_type: u16,
    /// Its centre.
    pub position: Point,
    /// The pixels that it blocks.
    pub bounds: Rect,
    /// The resources in it.
    pub amount: u32,
    /// Whether it is a patch of another base. No technique picks it, but a wandering worker may.
    pub is_mineral: bool,
}

impl Obstacle {
    /// An obstacle, which is a mineral if its type is one of the game's three mineral fields.
    pub const fn new(unit_type: u16, position: Point, bounds: Rect, amount: u32) -> Self {
        Self { unit_type, position, bounds, amount, is_mineral: matches!(unit_type, 176..=178) }
    }

    fn solid(&self) -> Solid {
        if self.is_mineral {
            Solid { bounds: self.bounds, ..Solid::patch(self.position, self.amount) }
        } else if MOBILE_TYPES.contains(&self.unit_type) {
            Solid::new(SolidKind::Egg, self.position, self.bounds)
        } else {
            Solid::obstacle(self.position, self.bounds)
        }
    }
}

/// All that decides how a base mines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Base {
    /// What it is called, such as `python_start1`.
    pub name: String,
    /// The file name of its map.
    pub map: String,
    /// The name of the map's tileset.
    pub tileset: String,
    /// Whether players start here.
    pub kind: BaseKind,
    /// The centre of the depot.
    pub depot: Point,
    /// Its mineral patches.
    pub patches: Vec<Resource>,
    /// Its geysers.
    pub geysers: Vec<Resource>,
    /// Other solid units nearby.
    pub obstacles: Vec<Obstacle>,
    /// The ground around it.
    pub terrain: Arc<Terrain>,
    /// How many tiles where its workers walk were guessed, because StarCraft: Remastered added them.
    /// With any, its figures may differ from the game's.
    pub unknown_tiles: u32,
    worker_positions: [Vec<Point>; 3],
}

impl Base {
    /// The longest text that [`Self::from_json`] reads. A layout has about 35 kB, and one with the
    /// whole of the largest map about 3 MB.
    pub const MAX_FILE_BYTES: usize = 16 << 20;

    /// A depot site with nothing around it yet.
    pub fn new(
        name: impl Into<String>,
        kind: BaseKind,
        depot: Point,
        terrain: Arc<Terrain>,
    ) -> Self {
        Self {
            name: name.into(),
            map: String::new(),
            tileset: String::new(),
            kind,
            depot,
            patches: Vec::new(),
            geysers: Vec::new(),
            obstacles: Vec::new(),
            terrain,
            unknown_tiles: 0,
            worker_positions: Default::default(),
        }
    }

    /// Where a race's workers start, in order.
    pub fn worker_positions(&self, race: Race) -> &[Point] {
        &self.worker_positions[race as usize]
    }

    /// Sets where a race's workers start.
    pub fn set_worker_positions(&mut self, race: Race, positions: Vec<Point>) {
        self.worker_positions[race as usize] = positions;
    }

    /// The solid units in order of creation: patches, geysers, obstacles, and last the depot.
    pub fn solids(&self, race: Race) -> Vec<Solid> {
        let patches = self.patches.iter().map(|patch| Solid::patch(patch.position, patch.amount));
        let geysers = self.geysers.iter().map(|geyser| Solid::geyser(geyser.position));
        patches
            .chain(geysers)
            .chain(self.obstacles.iter().map(Obstacle::solid))
            .chain([Solid::depot(race, self.depot)])
            .collect()
    }

    /// The depot's id in [`Simulation::from_base`](crate::Simulation::from_base).
    pub fn depot_id(&self) -> SolidId {
        SolidId((self.patches.len() + self.geysers.len() + self.obstacles.len()) as u16)
    }

    /// The id of geyser `index` there, if the base has so many.
    pub fn geyser_id(&self, index: usize) -> Option<SolidId> {
        (index < self.geysers.len()).then(|| SolidId((self.patches.len() + index) as u16))
    }

    /// Checks that the base can be simulated. [`Self::from_json`] has done so already.
    ///
    /// # Errors
    /// Names the first unit that is off the terrain, out of range, or in another's way.
    pub fn validate(&self) -> Result<(), BaseError> {
        let (area, map) = (self.terrain.area(), self.terrain.map_bounds());
        let counts = [
            ("patches", self.patches.len()),
            ("geysers", self.geysers.len()),
            ("obstacles", self.obstacles.len()),
        ];
        for (list, count) in counts {
            ensure(
                count <= MAX_UNITS,
                list,
                format_args!("there are {count}, and the limit is {MAX_UNITS}"),
            )?;
        }
        ensure(!self.patches.is_empty(), "patches", "a base needs at least one")?;
        ensure(area.contains(self.depot), "depot", "it lies outside the grid")?;
        for (index, patch) in self.patches.iter().enumerate() {
            let place = format_args!("patches[{index}]");
            ensure(area.contains(patch.position), place, "it lies outside the grid")?;
            ensure(
                patch.amount <= MAX_AMOUNT,
                place,
                format_args!("a patch holds at most {MAX_AMOUNT} minerals"),
            )?;
        }
        for (index, geyser) in self.geysers.iter().enumerate() {
            ensure(
                map.contains(geyser.position),
                format_args!("geysers[{index}]"),
                "it lies off the map",
            )?;
        }
        for (index, &Obstacle { position, bounds, .. }) in self.obstacles.iter().enumerate() {
            let place = format_args!("obstacles[{index}]");
            ensure(map.contains(position), place, "it lies off the map")?;
            ensure(bounds.contains(position), place, "its box does not hold its centre")?;
            let is_small =
                bounds.right.abs_diff(bounds.left).max(bounds.bottom.abs_diff(bounds.top))
                    < MAX_OBSTACLE as u32;
            ensure(is_small, place, format_args!("its box is over {MAX_OBSTACLE} pixels long"))?;
        }
        Race::ALL.into_iter().try_for_each(|race| self.validate_workers(race))
    }

    fn validate_workers(&self, race: Race) -> Result<(), BaseError> {
        let (positions, solids) = (self.worker_positions(race), self.solids(race));
        let list = format_args!("races.{race}.worker_positions");
        ensure(
            positions.len() <= MAX_UNITS,
            list,
            format_args!("there are {}, and the limit is {MAX_UNITS}", positions.len()),
        )?;
        for (index, &position) in positions.iter().enumerate() {
            let place = format_args!("{list}[{index}]");
            ensure(self.terrain.is_walkable(position), place, "it is not on walkable ground")?;
            ensure(
                !solids.iter().any(|solid| solid.bounds.overlaps(worker_box(position))),
                place,
                "it overlaps a building or resource",
            )?;
        }
        Ok(())
    }
}
