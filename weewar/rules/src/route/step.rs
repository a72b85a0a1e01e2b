//! What entering a hex means for one mover, in a byte.

use wide::u8x16;

/// The cost of entering, and whether the mover may stop there and go on from there.
///
/// | Hex | Stop | Cross |
/// |---|---|---|
/// | free | yes | yes |
/// | held by a friend | no | yes |
/// | in a zone of control | yes | no |
/// | both, or an enemy's Harbor for a big ship | no | no |
///
/// The last kind differs from a closed hex in that a unit can start there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(pub(super) u8);

const COST: u8 = 0b111;
const NO_STOP: u8 = 0b1000;
const NO_CROSSING: u8 = 0b1_0000;

impl Step {
    pub(super) const CLOSED: Self = Self(0);

    #[inline]
    pub(super) const fn without_stop(self) -> Self {
        Self(self.0 | NO_STOP)
    }

    #[inline]
    pub(super) const fn without_crossing(self) -> Self {
        Self(self.0 | NO_CROSSING)
    }

    #[inline]
    pub(super) const fn is_closed(self) -> bool {
        self.cost() == 0
    }

    #[inline]
    pub(super) const fn cost(self) -> u8 {
        self.0 & COST
    }

    #[inline]
    pub(super) const fn can_stop(self) -> bool {
        self.0 & NO_STOP == 0
    }

    #[inline]
    pub(super) const fn can_cross(self) -> bool {
        self.0 & NO_CROSSING == 0
    }
}

/// Sixteen steps side by side. Its answers are masks: 255 for yes and 0 for no.
#[derive(Clone, Copy)]
pub(super) struct StepRow(pub(super) u8x16);

impl StepRow {
    #[inline]
    fn lacks(self, bits: u8) -> u8x16 {
        (self.0 & u8x16::splat(bits)).simd_eq(u8x16::splat(0))
    }

    /// A closed hex costs 255.
    #[inline]
    pub(super) fn costs(self) -> u8x16 {
        (self.0 & u8x16::splat(COST)) | self.lacks(COST)
    }

    #[inline]
    pub(super) fn can_stop(self) -> u8x16 {
        self.lacks(NO_STOP)
    }

    #[inline]
    pub(super) fn can_cross(self) -> u8x16 {
        self.lacks(NO_CROSSING)
    }
}
