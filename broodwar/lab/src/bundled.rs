//! The base layouts that come with Tempi.

use tempi_sim::Base;

macro_rules! layouts {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../data/bases/", $name, ".json")))),*]
    };
}

/// Four tournament starts, an expansion, and the base of Rooijackers and Winands.
const LAYOUTS: [(&str, &str); 6] = layouts![
    "python_start1",
    "fighting_spirit_start3",
    "circuit_breaker_start1",
    "destination_start1",
    "tau_cross_exp4",
    "astral_mineral_start1"
];

/// The names of the bundled bases. The first is the default of `tempi broodwar compare`.
pub fn bundled_bases() -> impl Iterator<Item = &'static str> {
    LAYOUTS.iter().map(|(name, _)| *name)
}

/// The bundled base of this name, in any letter case.
pub fn bundled_base(name: &str) -> Option<Base> {
    let (_, json) = LAYOUTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(Base::from_json(json).expect("a test reads every bundled layout"))
}
