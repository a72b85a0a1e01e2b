//! Small networks that correct the script's judgement, learned from whole games.
//!
//! The script scores each choice by rules of thumb. A network looks at the situation and answers with
//! a weight for each trait that a choice can have; the weighted traits are added to the score. A new
//! network answers with zeros, so learning starts from the script.

mod briefing;
pub(crate) mod builds;
pub(crate) mod captures;
mod company;
pub(crate) mod errands;
mod network;
pub(crate) mod orders;
pub(crate) mod prospects;
mod trial;

pub(crate) use briefing::Briefing;
pub(crate) use network::Network;
pub(crate) use trial::{Note, Trial};

/// What a network advises on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    /// Where a unit goes, and what it attacks.
    Orders,
    /// Which building a capturer heads for.
    Errands,
    /// Whether to start a capture now.
    Captures,
    Builds,
    /// Who is winning.
    Prospects,
}

impl Topic {
    pub const ALL: [Self; 5] =
        [Self::Orders, Self::Errands, Self::Captures, Self::Builds, Self::Prospects];

    /// Its key in a weights file.
    pub fn key(self) -> &'static str {
        ["orders", "errands", "captures", "builds", "prospects"][self as usize]
    }

    /// Its network's inputs and outputs.
    pub fn shape(self) -> (usize, usize) {
        match self {
            Self::Orders => (orders::SITUATION, orders::TRAITS),
            Self::Errands => (errands::SITUATION, errands::TRAITS),
            Self::Captures => (captures::SITUATION, 1),
            Self::Builds => (builds::SITUATION, builds::TRAITS),
            Self::Prospects => (prospects::SITUATION, 1),
        }
    }
}

/// A network for each [`Topic`].
pub(crate) type Networks = [Network; Topic::ALL.len()];

/// Several lists of figures as one.
fn joined<const N: usize>(parts: &[&[f32]]) -> [f32; N] {
    let (mut all, mut filled) = ([0.0; N], 0);
    for part in parts {
        all[filled..filled + part.len()].copy_from_slice(part);
        filled += part.len();
    }
    assert_eq!(filled, N);
    all
}

#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// 1 at one place, and 0 at the others.
fn one_of<const N: usize>(place: usize) -> [f32; N] {
    std::array::from_fn(|index| f32::from(index == place))
}

/// Like the logarithm of `a` over `b` while they are near each other, but never beyond 2 either way.
fn balance(a: f32, b: f32) -> f32 {
    2.0 * (a - b) / (a + b).max(1e-6)
}

/// Turns, as a figure from 0 to 2 that tells the near ones apart best.
fn soon(turns: f32) -> f32 {
    6.0 / (3.0 + turns)
}

/// By how many turns `first` beats `second`, within bounds.
fn head_start(first: f32, second: f32) -> f32 {
    (second.min(30.0) - first.min(30.0)).clamp(-4.0, 4.0) / 2.0
}

/// Brings a choice that the script scorns, by so many notches, near enough to be tried now and then.
fn shortfall(notches: f32) -> f32 {
    if notches < -4.0 { -4.0 - (-3.0 - notches).sqrt() + 1.0 } else { notches }
}
