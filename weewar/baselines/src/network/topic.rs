//! What the five networks are for.

/// What a network advises on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Where a unit goes, and what it attacks.
    Orders,
    /// Which building a capturer heads for.
    Errands,
    /// Whether to start a capture now.
    Captures,
    /// What a building makes.
    Builds,
    /// Who is winning.
    Prospects,
}

impl Topic {
    /// Every topic, in the order of a weights file.
    pub const ALL: [Self; 5] =
        [Self::Orders, Self::Errands, Self::Captures, Self::Builds, Self::Prospects];

    /// Its key in a weights file.
    pub(crate) fn key(self) -> &'static str {
        ["orders", "errands", "captures", "builds", "prospects"][self as usize]
    }

    /// Its network's inputs and outputs, which the weights file fixes.
    pub(crate) const fn shape(self) -> (usize, usize) {
        match self {
            Self::Orders => (63, 42),
            Self::Errands => (21, 22),
            Self::Captures => (36, 1),
            Self::Builds => (68, 37),
            Self::Prospects => (88, 1),
        }
    }
}
