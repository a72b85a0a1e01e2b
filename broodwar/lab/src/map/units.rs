//! The kinds of unit that shape a base.

use std::ops::RangeInclusive;

use tempi_sim::{Point, Rect, geyser_box, patch_box};

use super::chk::Unit;

const PATCHES: RangeInclusive<u16> = 176..=178;
pub(crate) const GEYSER: u16 = 188;
pub(crate) const START_LOCATION: u16 = 214;
/// Players 1 to 8 lose their preplaced units in a melee game. The rest are neutral.
const PLAYERS: u8 = 8;

/// Buildings and eggs that map makers place as neutral walls: kind, then pixels left, up, right
/// and down of the centre. Gathering workers pass through the eggs.
const WALLS: &[(u16, [i32; 4])] = &[
    (36, [16, 16, 15, 15]),    // Egg
    (97, [16, 16, 15, 15]),    // Lurker Egg
    (106, [58, 41, 58, 41]),   // Command Center
    (109, [38, 22, 38, 26]),   // Supply Depot
    (126, [48, 32, 47, 31]),   // Norad II, crashed
    (127, [48, 32, 47, 31]),   // Ion Cannon
    (130, [58, 41, 58, 41]),   // Infested Command Center
    (143, [24, 24, 23, 23]),   // Creep Colony
    (144, [24, 24, 23, 23]),   // Spore Colony
    (146, [24, 24, 23, 23]),   // Sunken Colony
    (147, [80, 32, 79, 40]),   // Overmind, with shell
    (148, [80, 32, 79, 40]),   // Overmind
    (150, [32, 32, 31, 31]),   // Mature Chrysalis
    (151, [40, 32, 32, 31]),   // Cerebrate
    (152, [40, 32, 32, 31]),   // Cerebrate Daggoth
    (156, [16, 12, 16, 20]),   // Pylon
    (157, [48, 32, 48, 24]),   // Assimilator
    (168, [64, 48, 63, 47]),   // Stasis Cell
    (173, [64, 48, 63, 47]),   // Khaydarin Crystal Formation
    (174, [112, 48, 111, 47]), // Protoss Temple
    (175, [80, 34, 79, 63]),   // Xel'Naga Temple
    (189, [48, 32, 47, 31]),   // Warp Gate
    (190, [80, 38, 69, 47]),   // Psi Disrupter
    (200, [56, 28, 63, 43]),   // Power Generator
    (201, [48, 32, 47, 31]),   // Overmind Cocoon
];

/// The box that reaches `[left, up, right, down]` pixels from `centre`.
pub(crate) fn extents(centre: Point, [left, up, right, down]: [i32; 4]) -> Rect {
    Rect::new(centre.x - left, centre.y - up, centre.x + right, centre.y + down)
}

/// What a unit holds unless the map says otherwise.
pub(super) fn default_resources(kind: u16) -> u32 {
    match kind {
        _ if PATCHES.contains(&kind) => 1500,
        GEYSER => 5000,
        _ => 0,
    }
}

impl Unit {
    pub(crate) fn is_patch(&self) -> bool {
        PATCHES.contains(&self.kind)
    }

    pub(crate) fn is_resource(&self) -> bool {
        self.is_patch() || self.kind == GEYSER
    }

    /// What it blocks in a melee game. Critters wander, and count as blocking nothing.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        match self.kind {
            _ if self.is_patch() => Some(patch_box(self.position)),
            GEYSER => Some(geyser_box(self.position)),
            _ if self.owner < PLAYERS => None,
            kind => {
                WALLS.iter().find(|wall| wall.0 == kind).map(|wall| extents(self.position, wall.1))
            }
        }
    }
}
