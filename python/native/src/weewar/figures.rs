//! The figures of the rules, and the chances of a battle.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tempi_rules::{Fight, Fighter, MAX_QUANTITY, Tables, Terrain, UnitKind};

use crate::convert::{Named, Object, invalid, record, to_plain};

#[pyfunction]
pub fn tables(py: Python<'_>) -> Object<'_> {
    to_plain(py, &Tables::new())
}

pub fn odds_of(py: Python<'_>, fight: Fight) -> Object<'_> {
    let [dealt, taken] = [fight.dealt, fight.taken].map(|fire| fire.chances().collect::<Vec<_>>());
    let (dealt, taken) = (PyTuple::new(py, dealt)?, PyTuple::new(py, taken)?);
    record!(py, "weewar", "Odds", (dealt, taken, fight.dealt.mean(), fight.taken.mean()))
}

fn fighter(side: &Bound<'_, PyAny>) -> PyResult<Fighter> {
    let Named::<UnitKind>(kind) = side.getattr("kind")?.extract()?;
    let quantity: i64 = side.getattr("quantity")?.extract()?;
    if !(1..=MAX_QUANTITY.into()).contains(&quantity) {
        return Err(invalid(format!("a quantity is 1 to {MAX_QUANTITY}, not {quantity}")));
    }
    let stands_on = |terrain: &Terrain| terrain.move_cost(kind.class()).is_some();
    let terrain = match side.getattr("terrain")?.extract()? {
        Some(Named(terrain)) => terrain,
        None => Some(Terrain::Plains).filter(stands_on).unwrap_or(Terrain::Water),
    };
    if !stands_on(&terrain) {
        return Err(invalid(format!("the {kind} cannot stand on {terrain}")));
    }
    let mut fighter = Fighter::new(kind, quantity as u8, terrain);
    fighter.capturing = side.getattr("capturing")?.extract()?;
    Ok(fighter)
}

#[pyfunction]
pub fn odds<'py>(
    attacker: &Bound<'py, PyAny>,
    defender: &Bound<'py, PyAny>,
    distance: Option<u32>,
    gang_up: u8,
) -> Object<'py> {
    let (py, attacker, defender) = (attacker.py(), fighter(attacker)?, fighter(defender)?);
    let distance = distance.unwrap_or(attacker.kind.stats().range_min.into());
    let fight = Fight::new(attacker, defender, distance, gang_up).ok_or_else(|| {
        let (attacker, defender) = (attacker.kind, defender.kind);
        invalid(format!("the {attacker} cannot hit the {defender} at distance {distance}"))
    })?;
    odds_of(py, fight)
}
