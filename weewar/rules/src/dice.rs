//! Chance, as a parameter.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// A source of twenty-sided dice. Any closure that returns 0 to 19 is one.
pub trait Dice {
    /// One die, from 0 to 19. Low rolls hit.
    fn roll(&mut self) -> u8;
}

impl<F: FnMut() -> u8> Dice for F {
    fn roll(&mut self) -> u8 {
        self()
    }
}

/// Dice that repeat for a seed on every machine. They can be predicted, so not for a server.
#[derive(Clone, Debug)]
pub struct SeededDice(Pcg32);

impl SeededDice {
    /// The dice of a seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }
}

impl Dice for SeededDice {
    fn roll(&mut self) -> u8 {
        self.0.random_range(0..20)
    }
}
