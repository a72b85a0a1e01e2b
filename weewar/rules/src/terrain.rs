//! The 11 terrains and their figures.

use crate::names::named;
use crate::{Class, Points, UnitKind, doubtful};

/// A type of hex. Its name parses in any letter case, and in the spelling of JSON maps too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Terrain {
    Plains,
    Woods,
    Mountains,
    Desert,
    Swamp,
    Water,
    Bridge,
    Repairshop,
    Base,
    Airfield,
    Harbor,
}

/// The points that entering costs; 0 is impassable.
#[rustfmt::skip]
const MOVE_COST: [[u8; 7]; 11] = [
    // soft hard amph  air sboat boat sub
    [  3,   3,   3,   3,   0,   0,   0], // Plains
    [  4,   6,   0,   3,   0,   0,   0], // Woods
    [  6,   0,   0,   3,   0,   0,   0], // Mountains
    [  5,   4,   3,   3,   0,   0,   0], // Desert
    [  6,   6,   3,   3,   0,   0,   0], // Swamp
    [  0,   0,   3,   3,   3,   3,   3], // Water
    [  3,   3,   3,   3,   3,   3,   3], // Bridge
    [  3,   3,   3,   3,   0,   0,   0], // Repairshop
    [  3,   2,   3,   3,   0,   0,   0], // Base
    [  3,   2,   3,   3,   0,   0,   0], // Airfield
    [  3,   2,   3,   3,   3,   3,   3], // Harbor
];

/// Added to the attack of a unit that stands there.
#[rustfmt::skip]
const ATTACK: [[i8; 7]; 11] = [
    // soft hard amph  air sboat boat sub
    [  0,   0,   0,   0,   0,   0,   0], // Plains
    [  2,   0,   0,   0,   0,   0,   0], // Woods
    [  2,   0,   0,   0,   0,   0,   0], // Mountains
    [ -1,   0,   0,   0,   0,   0,   0], // Desert
    [ -1,  -1,   0,   0,   0,   0,   0], // Swamp
    [  0,   0,   0,   0,   0,   0,   0], // Water
    [  0,   0,   0,   0,   0,   0,   0], // Bridge
    [  0,   0,   0,   0,   0,   0,   0], // Repairshop
    [  2,   0,   0,   0,   0,   0,   0], // Base
    [  2,   0,   0,   3,   0,   0,   0], // Airfield
    [  2,   0,   0,   0,   0,   0,  -2], // Harbor
];

/// Added to the defence of a unit that stands there.
#[rustfmt::skip]
const DEFENCE: [[i8; 7]; 11] = [
    // soft hard amph  air sboat boat sub
    [  0,   0,   0,   0,   0,   0,   0], // Plains
    [  3,  -3,   0,   0,   0,   0,   0], // Woods
    [  4,   0,   0,   0,   0,   0,   0], // Mountains
    [ -1,   0,   0,   0,   0,   0,   0], // Desert
    [ -2,  -2,   0,   0,   0,   0,   0], // Swamp
    [  0,   0,   0,   0,   0,   0,   0], // Water
    [ -2,  -2,   0,   0,   0,   0,   0], // Bridge
    [ -6,  -6,   0,   0,   0,   0,   0], // Repairshop
    [  2,  -1,   0,   0,   0,   0,   0], // Base
    [  2,  -1,  -1,   3,   0,   0,   0], // Airfield
    [  2,  -1,  -1,   0,   0,  -1,  -1], // Harbor
];

/// What a Repairshop restores to any unit on the ground.
const REPAIRSHOP_GAIN: u8 = 6;

impl Class {
    /// What the cheapest terrain costs this class: vehicles are quick on buildings.
    #[inline]
    pub(crate) fn least_move_cost(self) -> Points {
        Points(if self == Self::Hard { 2 } else { 3 })
    }
}

impl Terrain {
    /// Every terrain.
    pub const ALL: [Self; 11] = [
        Self::Plains,
        Self::Woods,
        Self::Mountains,
        Self::Desert,
        Self::Swamp,
        Self::Water,
        Self::Bridge,
        Self::Repairshop,
        Self::Base,
        Self::Airfield,
        Self::Harbor,
    ];

    /// The place in [`Terrain::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The name as ELIZA spells it.
    pub const fn name(self) -> &'static str {
        [
            "Plains",
            "Woods",
            "Mountains",
            "Desert",
            "Swamp",
            "Water",
            "Bridge",
            "Repairshop",
            "Base",
            "Airfield",
            "Harbor",
        ][self.index()]
    }

    /// The name as JSON maps spell it.
    pub(crate) const fn json_name(self) -> &'static str {
        [
            "plain",
            "forest",
            "mountain",
            "desert",
            "swamp",
            "water",
            "bridge",
            "repairshop",
            "city",
            "airfield",
            "harbor",
        ][self.index()]
    }

    fn aliases(self) -> [&'static str; 1] {
        match self {
            Self::Repairshop => ["Repair patch"],
            Self::Airfield => ["Airbase"],
            _ => [self.json_name()],
        }
    }

    /// The points that entering costs, if the class can enter.
    #[inline]
    pub fn move_cost(self, class: Class) -> Option<Points> {
        Some(Points(MOVE_COST[self.index()][class.index()])).filter(|cost| cost.0 > 0)
    }

    /// What it adds to the attack of a unit standing on it.
    #[inline]
    pub fn attack_bonus(self, class: Class) -> i8 {
        ATTACK[self.index()][class.index()]
    }

    /// What it adds to the defence of a unit standing on it.
    #[inline]
    pub fn defence_bonus(self, class: Class) -> i8 {
        DEFENCE[self.index()][class.index()]
    }

    /// Whether it can be owned and captured.
    #[inline]
    pub fn is_building(self) -> bool {
        matches!(self, Self::Base | Self::Airfield | Self::Harbor)
    }

    /// Whether it builds this kind of unit.
    #[inline]
    pub fn builds(self, kind: UnitKind) -> bool {
        match kind.class() {
            Class::Soft | Class::Hard => self == Self::Base,
            Class::Amphibic => {
                self == Self::Base || (self == Self::Harbor && doubtful::HARBORS_BUILD_HOVERCRAFT)
            }
            Class::Air => self == Self::Airfield,
            Class::Speedboat | Class::Boat | Class::Sub => self == Self::Harbor,
        }
    }

    /// The quantity that a repair here restores, whoever owns the place; 0 if it cannot be done.
    #[inline]
    pub fn repair(self, kind: UnitKind) -> u8 {
        match (self, kind.class()) {
            (terrain, Class::Air) if terrain != Self::Airfield => 0,
            (terrain, class) if terrain.move_cost(class).is_none() => 0,
            (Self::Repairshop, _) => REPAIRSHOP_GAIN,
            _ => kind.stats().repair,
        }
    }
}

named!(Terrain, "terrain", Terrain::aliases);
