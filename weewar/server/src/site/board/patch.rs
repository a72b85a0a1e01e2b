//! What the screen shows of a game at one moment, and how that differs from another.

use serde::Serialize;
use tempi_rules::{Coord, Credits, Departure, Ending, Game, MAX_QUANTITY, Seat, Status, Unit};

/// Whose credits a viewer may see.
#[derive(Clone, Copy)]
pub(in crate::site) enum CreditsShown {
    Everyone,
    Only(Option<Seat>),
}

pub(super) fn departure(how: Departure) -> &'static str {
    match how {
        Departure::Surrendered => "surrendered",
        Departure::VotedOut => "timed out",
        _ => "left",
    }
}

#[derive(Clone, PartialEq, Serialize)]
struct Side {
    seat: Seat,
    out: Option<&'static str>,
    credits: Option<Credits>,
    income: Credits,
    bases: u32,
    units: usize,
    /// The cost of its units, less their damage.
    army: u32,
    peace: bool,
}

/// Units and owners are in order of place.
pub(super) struct Frame {
    round: u32,
    current: Seat,
    ending: Option<Ending>,
    units: Vec<Unit<Coord>>,
    owners: Vec<(Coord, Seat)>,
    sides: Vec<Side>,
}

impl Frame {
    /// The whole board, or with `only`, the units on those hexes. Most events change two or three.
    pub fn of(game: &Game, only: Option<&[Coord]>, credits_shown: CreditsShown) -> Self {
        let side = |seat| {
            let out = match game.side(seat).status {
                Status::Playing => None,
                Status::Defeated => Some("defeated"),
                Status::Left(how) => Some(departure(how)),
                _ => return None,
            };
            let shown = match credits_shown {
                CreditsShown::Everyone => true,
                CreditsShown::Only(viewer) => viewer == Some(seat),
            };
            let worth: u32 =
                game.units_of(seat).map(|it| it.kind.cost().0 * u32::from(it.quantity)).sum();
            Some(Side {
                seat,
                out,
                credits: shown.then(|| game.credits(seat)),
                income: game.income(seat),
                bases: game.bases(seat),
                units: game.units_of(seat).count(),
                army: worth / u32::from(MAX_QUANTITY),
                peace: game.side(seat).offers_peace,
            })
        };
        let (units, owners) = match only {
            Some(hexes) => (units_on(game, hexes), Vec::new()),
            None => {
                let position = game.position();
                (position.units, position.buildings.iter().map(|it| (it.at, it.owner)).collect())
            }
        };
        let sides = Seat::ALL.into_iter().filter_map(side).collect();
        Self {
            round: game.round(),
            current: game.current(),
            ending: game.ending(),
            units,
            owners,
            sides,
        }
    }
}

fn units_on(game: &Game, hexes: &[Coord]) -> Vec<Unit<Coord>> {
    let written = |&at: &Coord| {
        let unit = game.unit(game.board().hex(at)?)?;
        let mut written = Unit::new(at, unit.kind, unit.owner);
        (written.quantity, written.stage, written.capture_left) =
            (unit.quantity, unit.stage, unit.capture_left);
        Some(written)
    };
    let mut units: Vec<_> = hexes.iter().filter_map(written).collect();
    units.sort_unstable_by_key(|unit| unit.hex);
    units.dedup();
    units
}

#[derive(Serialize)]
pub(super) struct Patch {
    round: u32,
    current: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Outcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    units: Vec<Unit<Coord>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<Coord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<(Coord, Seat)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sides: Vec<Side>,
}

#[derive(Serialize)]
struct Outcome {
    winner: Option<Seat>,
}

impl Patch {
    pub fn new(before: Option<&Frame>, now: &Frame) -> Self {
        let (old_units, old_owners, old_sides) =
            before.map(|it| (&it.units[..], &it.owners[..], &it.sides[..])).unwrap_or_default();
        let unit_at = |units: &[Unit<Coord>], at| {
            units.binary_search_by_key(&at, |it| it.hex).ok().map(|index| units[index])
        };
        Self {
            round: now.round,
            current: now.current,
            ending: now.ending.map(|it| Outcome { winner: it.winner() }),
            units: now
                .units
                .iter()
                .copied()
                .filter(|&it| unit_at(old_units, it.hex) != Some(it))
                .collect(),
            gone: old_units
                .iter()
                .map(|it| it.hex)
                .filter(|&at| unit_at(&now.units, at).is_none())
                .collect(),
            owners: now
                .owners
                .iter()
                .copied()
                .filter(|it| old_owners.binary_search(it).is_err())
                .collect(),
            sides: now.sides.iter().filter(|side| !old_sides.contains(side)).cloned().collect(),
        }
    }
}
