//! The 19 kinds of unit and their figures.

use std::ops::RangeInclusive;

use crate::doubtful::{self, SHIP_REPAIR};
use crate::names::named;
use crate::{Credits, Points};

/// The health of a new unit.
pub const MAX_QUANTITY: u8 = 10;

/// What a unit counts as, for terrain and for those who shoot at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Class {
    Soft,
    Hard,
    Amphibic,
    Air,
    Speedboat,
    Boat,
    Sub,
}

impl Class {
    /// Every class.
    pub const ALL: [Self; 7] =
        [Self::Soft, Self::Hard, Self::Amphibic, Self::Air, Self::Speedboat, Self::Boat, Self::Sub];

    /// The place in [`Class::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The name, in lower case.
    pub const fn name(self) -> &'static str {
        ["soft", "hard", "amphibic", "air", "speedboat", "boat", "sub"][self.index()]
    }
}

named!(Class, "class", |_| []);

/// A type of unit. Its name parses in any letter case, and in the older spellings too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum UnitKind {
    Trooper,
    HeavyTrooper,
    Raider,
    Tank,
    HeavyTank,
    Berserker,
    LightArtillery,
    HeavyArtillery,
    AssaultArtillery,
    Dfa,
    AntiAircraft,
    Hovercraft,
    Helicopter,
    Jet,
    Bomber,
    Speedboat,
    Destroyer,
    Battleship,
    Submarine,
}

/// The figures of a [`UnitKind`].
#[derive(Debug)]
pub struct UnitStats {
    name: &'static str,
    /// What it counts as.
    pub class: Class,
    /// The price of building one.
    pub cost: Credits,
    /// The points of one move.
    pub mobility: Points,
    /// The points of an aircraft's second move; 0 for other units.
    pub second_move: Points,
    /// Its defence, before terrain.
    pub defence: u8,
    /// The least distance it shoots at.
    pub range_min: u8,
    /// The greatest distance it shoots at. [`UnitKind::range`] can be shorter for some targets.
    pub range_max: u8,
    /// The quantity that an ordinary repair restores.
    pub repair: u8,
    attack: [u8; 7],
}

#[allow(clippy::too_many_arguments)]
const fn row(
    name: &'static str,
    class: Class,
    cost: u32,
    mobility: u8,
    second_move: u8,
    defence: u8,
    (range_min, range_max): (u8, u8),
    repair: u8,
    attack: [u8; 7],
) -> UnitStats {
    let (cost, mobility, second_move) = (Credits(cost), Points(mobility), Points(second_move));
    UnitStats {
        name,
        class,
        cost,
        mobility,
        second_move,
        defence,
        range_min,
        range_max,
        repair,
        attack,
    }
}

/// Name, class, cost, mobility, second move, defence, range, repair, and attack against each class.
#[rustfmt::skip]
static STATS: [UnitStats; 19] = { use Class::*; [
    row("Trooper",           Soft,        75,  9, 0,  6, (1, 1), 1, [ 6,  3,  3,  0,  3,  3,  0]),
    row("Heavy Trooper",     Soft,       150,  6, 0,  6, (1, 1), 1, [ 6,  8,  8,  6,  8,  8,  0]),
    row("Raider",            Hard,       200, 12, 0,  8, (1, 1), 2, [10,  4,  8,  4,  4,  4,  0]),
    row("Tank",              Hard,       300,  9, 0, 10, (1, 1), 2, [10,  7,  7,  0,  7,  7,  0]),
    row("Heavy Tank",        Hard,       600,  7, 0, 14, (1, 1), 2, [10, 12, 10,  0, 10, 10,  0]),
    row("Berserker",         Hard,       900,  6, 0, 14, (1, 1), 1, [14, 16, 14,  0, 14, 14,  0]),
    row("Light Artillery",   Hard,       200,  9, 0,  3, (2, 3), 1, [10,  4,  4,  0,  4,  4,  0]),
    row("Heavy Artillery",   Hard,       600,  6, 0,  4, (3, 4), 1, [12, 10, 10,  0, 10, 10,  0]),
    row("Assault Artillery", Hard,       450, 12, 0,  6, (1, 2), 2, [ 8,  6,  6,  6,  6,  6,  0]),
    row("DFA",               Hard,      1200,  6, 0,  4, (2, 5), 1, [16, 14, 14,  0, 14, 14,  0]),
    row("Anti Aircraft",     Hard,       300,  9, 0,  4, (1, 3), 2, [ 8,  3,  3,  9,  3,  3,  0]),
    row("Hovercraft",        Amphibic,   300, 12, 0,  8, (1, 1), 2, [10,  6, 10,  0,  8,  6,  0]),
    row("Helicopter",        Air,        600, 15, 3, 10, (1, 1), 3, [16, 10, 12,  6, 12,  8,  0]),
    row("Jet",               Air,        800, 18, 6, 12, (1, 1), 3, [ 6,  8,  6, 16,  6,  6,  0]),
    row("Bomber",            Air,        900, 18, 6, 10, (1, 1), 3, [14, 14, 14,  0, 14, 14,  0]),
    row("Speedboat",         Speedboat,  200, 12, 0,  6, (1, 1), 2, [ 8,  6, 16,  6, 10,  6,  0]),
    row("Destroyer",         Boat,       900, 12, 0, 12, (1, 3), SHIP_REPAIR, [10, 10, 12, 12, 12, 10, 16]),
    row("Battleship",        Boat,      2000,  6, 0, 14, (1, 4), SHIP_REPAIR, [10, 14, 14,  6, 14, 14,  4]),
    row("Submarine",         Sub,       1000,  9, 0, 10, (1, 2), SHIP_REPAIR, [ 0,  0,  0,  0,  0, 16, 10]),
]};

impl UnitKind {
    /// Every kind: land, air, then sea.
    pub const ALL: [Self; 19] = [
        Self::Trooper,
        Self::HeavyTrooper,
        Self::Raider,
        Self::Tank,
        Self::HeavyTank,
        Self::Berserker,
        Self::LightArtillery,
        Self::HeavyArtillery,
        Self::AssaultArtillery,
        Self::Dfa,
        Self::AntiAircraft,
        Self::Hovercraft,
        Self::Helicopter,
        Self::Jet,
        Self::Bomber,
        Self::Speedboat,
        Self::Destroyer,
        Self::Battleship,
        Self::Submarine,
    ];

    /// The place in [`UnitKind::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its figures.
    #[inline]
    pub fn stats(self) -> &'static UnitStats {
        &STATS[self.index()]
    }

    /// The name as ELIZA spells it.
    pub fn name(self) -> &'static str {
        self.stats().name
    }

    /// The name as JSON maps spell it.
    pub(crate) fn json_name(self) -> &'static str {
        [
            "trooper",
            "heavyTrooper",
            "raider",
            "tank",
            "heavyTank",
            "berserker",
            "lightArtillery",
            "heavyArtillery",
            "assaultArtillery",
            "dfa",
            "antiAircraft",
            "hovercraft",
            "helicopter",
            "jet",
            "bomber",
            "speedboat",
            "destroyer",
            "battleship",
            "sub",
        ][self.index()]
    }

    fn aliases(self) -> &'static [&'static str] {
        match self {
            Self::Dfa => &["Death From Above"],
            Self::AntiAircraft => &["AA-Guns"],
            Self::Jet => &["Jetfighter"],
            Self::Submarine => &["Sub"],
            _ => &[],
        }
    }

    /// What it counts as.
    #[inline]
    pub fn class(self) -> Class {
        self.stats().class
    }

    /// The price of building one.
    #[inline]
    pub fn cost(self) -> Credits {
        self.stats().cost
    }

    /// Its strength against a class; 0 if it cannot attack that class.
    #[inline]
    pub fn attack(self, target: Class) -> u8 {
        self.stats().attack[target.index()]
    }

    /// The distances at which it can shoot at a class, if it can at all.
    #[inline]
    pub fn range(self, target: Class) -> Option<RangeInclusive<u8>> {
        let stats = self.stats();
        let most = match (self, target) {
            (Self::AntiAircraft, target) if target != Class::Air => 1,
            (_, Class::Sub) => doubtful::range_against_submarines(self),
            _ => stats.range_max,
        };
        (self.attack(target) > 0).then_some(stats.range_min..=most)
    }

    /// Whether it can shoot at a class from this distance.
    #[inline]
    pub fn can_hit(self, target: Class, distance: u32) -> bool {
        let distance = u8::try_from(distance).unwrap_or(u8::MAX);
        self.range(target).is_some_and(|range| range.contains(&distance))
    }

    /// Whether it holds up an enemy of this class on the hexes next to it.
    #[inline]
    pub fn controls(self, mover: Class) -> bool {
        self.attack(mover) > 0 && self.stats().range_min == 1
    }

    /// Whether it may attack in the action in which it moves.
    #[inline]
    pub fn attacks_after_move(self) -> bool {
        !matches!(self, Self::LightArtillery | Self::HeavyArtillery | Self::Dfa)
    }

    /// Whether its second action is an attack without a move.
    #[inline]
    pub fn attacks_twice(self) -> bool {
        self == Self::Battleship
    }

    /// Whether it can capture buildings.
    #[inline]
    pub fn can_capture(self) -> bool {
        matches!(self, Self::Trooper | Self::HeavyTrooper | Self::Hovercraft)
    }

    /// Whether it may enter a Harbor that another player owns.
    #[inline]
    pub fn enters_enemy_harbor(self) -> bool {
        !matches!(self.class(), Class::Boat | Class::Sub)
    }

    /// Whether it is one of the four units of a Basic game.
    pub fn is_basic(self) -> bool {
        matches!(self, Self::Trooper | Self::Raider | Self::Tank | Self::LightArtillery)
    }
}

named!(UnitKind, "unit", |kind: UnitKind| kind.aliases().iter().copied());
