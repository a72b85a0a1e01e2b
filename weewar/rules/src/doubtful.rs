//! The rules on which the surviving sources disagree or are silent, each decided once.
//!
//! The manual's page on the rules gives the other reading of each. Replays and stored games are
//! played through these, so a change needs a new replay version.

use crate::{Class, UnitKind};

/// A capture ordered in turn T takes effect at the start of turn T + 2.
pub const CAPTURE_TURNS: u8 = 2;

/// The capturer disappears when the building changes hands.
pub(crate) const CAPTURE_USES_UP_UNIT: bool = true;

/// A Base pays in the turn in which it is won.
pub(crate) const NEW_BASE_PAYS: bool = true;

/// A move alone is a whole action: the unit cannot attack or capture afterwards.
pub(crate) const BARE_MOVE_ENDS_ACTION: bool = true;

/// In twentieths, the chance of a hit between equal strengths.
pub(crate) const EVEN_HIT_CHANCE: i32 = 10;

/// No unit crosses a hex that an enemy holds.
pub(crate) const ENEMIES_BLOCK: bool = true;

/// A unit in a zone of control may step straight into another, and stops there.
pub(crate) const STEP_BETWEEN_CONTROLLED_HEXES: bool = true;

/// What each earlier attack adds for an attacker that is not next to its target.
pub(crate) const GANG_UP_AT_RANGE: u8 = 1;

/// What a Destroyer, Battleship or Submarine regains by a repair.
pub(crate) const SHIP_REPAIR: u8 = 1;

/// Harbors build Hovercraft, as Bases do.
pub(crate) const HARBORS_BUILD_HOVERCRAFT: bool = true;

/// Whether a class may repair on a building that another player owns.
pub(crate) fn repairs_on_enemy_building(class: Class) -> bool {
    class != Class::Air
}

/// Surface ships must come close to hit a Submarine.
#[inline]
pub(crate) fn range_against_submarines(kind: UnitKind) -> u8 {
    match kind {
        UnitKind::Destroyer => 2,
        UnitKind::Battleship => 1,
        _ => kind.stats().range_max,
    }
}

/// A player is out when nothing is left, not when the last Base falls.
#[inline]
pub(crate) fn is_defeated(units: u16, buildings: u16) -> bool {
    units == 0 && buildings == 0
}
