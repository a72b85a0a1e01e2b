//! The kinds of unit and their sizes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Point, Rect};

/// Pixels from a worker's centre to each edge of its box.
pub(crate) const WORKER_REACH: i32 = 11;

/// The box of an SCV, Probe or Drone with its centre at `at`.
#[inline]
pub const fn worker_box(at: Point) -> Rect {
    Rect::new(at.x, at.y, at.x, at.y).grown(WORKER_REACH)
}

/// The box of a mineral patch with its centre at `at`.
pub const fn patch_box(at: Point) -> Rect {
    Rect::new(at.x - 32, at.y - 16, at.x + 31, at.y + 15)
}

/// The box of a geyser with its centre at `at`.
pub const fn geyser_box(at: Point) -> Rect {
    Rect::new(at.x - 64, at.y - 32, at.x + 63, at.y + 31)
}

/// A race. Their workers move and mine alike; only the sizes of the buildings differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Race {
    /// SCVs and a Command Center.
    Terran,
    /// Probes and a Nexus.
    Protoss,
    /// Drones and a Hatchery.
    Zerg,
}

impl Race {
    /// Every race.
    pub const ALL: [Self; 3] = [Self::Terran, Self::Protoss, Self::Zerg];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Terran => "terran",
            Self::Protoss => "protoss",
            Self::Zerg => "zerg",
        }
    }

    /// The box of this race's depot with its centre at `at`.
    pub const fn depot_box(self, at: Point) -> Rect {
        let (x, y) = match self {
            Self::Terran => (58, 41),
            Self::Protoss => (56, 39),
            Self::Zerg => (49, 32),
        };
        Rect::new(at.x - x, at.y - y, at.x + x, at.y + y)
    }

    /// The box of this race's Refinery, Assimilator or Extractor on the geyser centred at `at`.
    pub const fn refinery_box(self, at: Point) -> Rect {
        let (left, right, down) = match self {
            Self::Terran => (56, 56, 31),
            Self::Protoss => (48, 48, 24),
            Self::Zerg => (64, 63, 31),
        };
        Rect::new(at.x - left, at.y - 32, at.x + right, at.y + down)
    }
}

impl fmt::Display for Race {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not a [`Race`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown race {0:?}; the races are terran, protoss and zerg")]
pub struct UnknownRace(String);

impl FromStr for Race {
    type Err = UnknownRace;

    fn from_str(name: &str) -> Result<Self, UnknownRace> {
        Self::ALL
            .into_iter()
            .find(|race| race.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownRace(name.to_owned()))
    }
}

impl TryFrom<String> for Race {
    type Error = UnknownRace;

    fn try_from(name: String) -> Result<Self, UnknownRace> {
        name.parse()
    }
}

/// Names a [`Solid`]. They count up from 0 in order of creation and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SolidId(pub u16);

impl SolidId {
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names a worker in a simulation. They count up from 0 in order of creation and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub u32);

/// What a [`Solid`] is to a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SolidKind {
    /// A mineral patch.
    Patch,
    /// A building of the workers' owner that takes minerals and gas.
    Depot,
    /// Anything else in the way: a geyser or another building.
    Obstacle,
    /// A finished Refinery, Assimilator or Extractor of the workers' owner.
    Refinery,
    /// An egg, or any other unit that stands still but is no building. Gathering workers pass
    /// through it, and others walk round it.
    Egg,
}

/// A unit that stands still in the workers' way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solid {
    /// What it is.
    pub kind: SolidKind,
    /// Its centre.
    pub position: Point,
    /// The pixels that it blocks.
    pub bounds: Rect,
    /// The minerals or gas that it held when it was created.
    pub amount: u32,
}

impl Solid {
    /// A solid of any size, without minerals.
    pub const fn new(kind: SolidKind, position: Point, bounds: Rect) -> Self {
        Self { kind, position, bounds, amount: 0 }
    }

    /// A mineral patch.
    pub const fn patch(position: Point, amount: u32) -> Self {
        Self { amount, ..Self::new(SolidKind::Patch, position, patch_box(position)) }
    }

    /// A geyser.
    pub const fn geyser(position: Point) -> Self {
        Self::obstacle(position, geyser_box(position))
    }

    /// A finished Refinery, Assimilator or Extractor with `amount` gas left.
    pub const fn refinery(race: Race, position: Point, amount: u32) -> Self {
        Self { amount, ..Self::new(SolidKind::Refinery, position, race.refinery_box(position)) }
    }

    /// An egg. A larva needs no solid, since it stops nobody.
    pub const fn egg(position: Point) -> Self {
        let Point { x, y } = position;
        Self::new(SolidKind::Egg, position, Rect::new(x - 16, y - 16, x + 15, y + 15))
    }

    /// A Command Center, Nexus or Hatchery.
    pub const fn depot(race: Race, position: Point) -> Self {
        Self::new(SolidKind::Depot, position, race.depot_box(position))
    }

    /// Any other building.
    pub const fn obstacle(position: Point, bounds: Rect) -> Self {
        Self::new(SolidKind::Obstacle, position, bounds)
    }

    /// Whether it stops even a gathering worker.
    pub(crate) fn stops_ghosts(&self) -> bool {
        self.kind != SolidKind::Egg
    }
}
