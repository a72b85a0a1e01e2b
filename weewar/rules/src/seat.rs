//! The six sides.

use crate::names::named;

/// A side in a game, known by its colour. Seats play in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Seat {
    Blue,
    Red,
    Purple,
    Yellow,
    Green,
    White,
}

impl Seat {
    /// Every seat, in order of play.
    pub const ALL: [Self; 6] =
        [Self::Blue, Self::Red, Self::Purple, Self::Yellow, Self::Green, Self::White];

    /// The place in [`Seat::ALL`], which is also ELIZA's number for the seat.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The colour, in lower case.
    pub const fn name(self) -> &'static str {
        ["blue", "red", "purple", "yellow", "green", "white"][self.index()]
    }
}

named!(Seat, "colour", |seat: Seat| [["0", "1", "2", "3", "4", "5"][seat.index()]]);
