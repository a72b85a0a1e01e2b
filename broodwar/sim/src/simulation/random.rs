//! The game's random numbers. Gathering uses none; they only set a run up.

/// The game's linear congruential generator.
#[derive(Clone, Debug)]
pub(super) struct Random {
    state: u32,
}

impl Random {
    /// Spreads small seeds far apart.
    pub fn new(seed: u32) -> Self {
        Self { state: seed.wrapping_mul(2_654_435_761).wrapping_add(12345) }
    }

    /// A number of 15 bits.
    pub fn draw(&mut self) -> u32 {
        self.state = self.state.wrapping_mul(22_695_477).wrapping_add(1);
        (self.state >> 16) & 0x7fff
    }
}
