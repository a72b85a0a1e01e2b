//! The names, signs and colours that the drawings share.

use tempi_rules::{Map, Seat, Terrain, UnitKind};

pub(crate) const INK: &str = "#1d2430";
pub(crate) const PAPER: &str = "#faf8f2";

/// The name of a map with its maker, who is owed the credit wherever it is shown.
pub fn heading(map: &Map) -> String {
    match map.maker().as_str() {
        "" => map.title(),
        maker => format!("{}, by {maker}", map.title()),
    }
}

pub(crate) fn code(kind: UnitKind) -> &'static str {
    use UnitKind::*;
    match kind {
        Trooper => "Tr",
        HeavyTrooper => "HT",
        Raider => "Ra",
        Tank => "Tk",
        HeavyTank => "HK",
        Berserker => "Be",
        LightArtillery => "LA",
        HeavyArtillery => "HA",
        AssaultArtillery => "As",
        Dfa => "DF",
        AntiAircraft => "AA",
        Hovercraft => "Ho",
        Helicopter => "He",
        Jet => "Je",
        Bomber => "Bo",
        Speedboat => "Sp",
        Destroyer => "De",
        Battleship => "Ba",
        Submarine => "Su",
    }
}

/// A terrain's colour, and its sign as a path round the middle of the hex.
pub(crate) fn look(terrain: Terrain) -> (&'static str, &'static str) {
    match terrain {
        Terrain::Plains => ("#c5dc9b", ""),
        Terrain::Woods => ("#7fb277", "M-5 8v-4m-5 0h10l-5-12zM6 9v-3m-4 0h8l-4-10z"),
        Terrain::Mountains => ("#b5a595", "M-12 7l8-15 8 15M1 1l4-6 7 12"),
        Terrain::Desert => ("#f0dfa8", "M-10 0q5-6 10 0M0 6q5-6 10 0"),
        Terrain::Swamp => ("#9bab8b", "M-9 5h18M-4 5l-2-8M0 5v-10M4 5l2-8"),
        Terrain::Water => ("#93c2e3", "M-9 0q3-4 6 0t6 0t6 0"),
        Terrain::Bridge => ("#c9ae86", "M-11-4h22M-11 4h22M-6-4v8M0-4v8M6-4v8"),
        Terrain::Repairshop => ("#dcdcd4", "M-7 0h14M0-7v14"),
        Terrain::Base => ("#eeeeea", "M-9 8v-15h4v4h3v-4h4v4h3v-4h4v15z"),
        Terrain::Airfield => ("#eeeeea", "M0-9v18M-10 3l10-6 10 6M-4 9l4-2 4 2"),
        Terrain::Harbor => ("#eeeeea", "M0-9v18M-4-5h8M-9 2q2 7 9 7t9-7"),
    }
}

pub(crate) fn colour(seat: Seat) -> &'static str {
    ["#7fa8f5", "#f58a80", "#c399e8", "#f5d24f", "#4fc98b", "#ffffff"][seat.index()]
}
