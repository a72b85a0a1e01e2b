//! What entering a hex means for one mover, in a byte.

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
pub(crate) struct Step(pub(crate) u8);

const COST: u8 = 0b111;
const NO_STOP: u8 = 0b1000;
const NO_CROSSING: u8 = 0b1_0000;

impl Step {
    pub(crate) const CLOSED: Self = Self(0);

    /// Bare terrain. A cost of 0 is closed.
    #[inline]
    pub(crate) const fn open(cost: u8) -> Self {
        Self(cost)
    }

    #[inline]
    pub(crate) const fn without_stop(self) -> Self {
        Self(self.0 | NO_STOP)
    }

    #[inline]
    pub(crate) const fn without_crossing(self) -> Self {
        Self(self.0 | NO_CROSSING)
    }

    #[inline]
    pub(crate) const fn is_closed(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) const fn cost(self) -> u8 {
        self.0 & COST
    }

    #[inline]
    pub(crate) const fn can_stop(self) -> bool {
        self.0 & NO_STOP == 0
    }

    #[inline]
    pub(crate) const fn can_cross(self) -> bool {
        self.0 & NO_CROSSING == 0
    }
}
