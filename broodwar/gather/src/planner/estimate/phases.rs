//! Sets of the frames on which resets may fall.

use tempi_sim::RESET_PERIOD;

use crate::planner::frames::Frame;

pub const PERIOD: Frame = RESET_PERIOD as Frame;

/// A set of frames modulo the period.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Phases([u64; 3]);

impl Phases {
    pub const ALL: Self = Self([u64::MAX, u64::MAX, (1 << (PERIOD - 128)) - 1]);

    pub fn of(frame: Frame) -> Self {
        let (phase, mut words) = (frame.rem_euclid(PERIOD) as usize, [0; 3]);
        words[phase / 64] = 1 << (phase % 64);
        Self(words)
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn has(self, frame: Frame) -> bool {
        !self.and(Self::of(frame)).is_empty()
    }
}
