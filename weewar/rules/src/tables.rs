//! The figures of the units and terrains, written out for other programs.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Class, Credits, Points, Terrain, UnitKind};

/// The tables of the rules. They serialize as `units` and `terrains`.
///
/// ```
/// let tables = serde_json::to_value(tempi_rules::Tables::new())?;
/// assert_eq!(tables["units"][0]["name"], "Trooper");
/// assert_eq!(tables["terrains"][1]["move_cost"]["hard"], 6);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Tables {
    units: Vec<UnitRow>,
    terrains: Vec<TerrainRow>,
}

#[derive(Clone, Debug, Serialize)]
struct UnitRow {
    name: UnitKind,
    map_name: &'static str,
    class: Class,
    cost: Credits,
    mobility: Points,
    second_move: Points,
    defence: u8,
    repair: u8,
    attack: BTreeMap<Class, u8>,
    range: BTreeMap<Class, Option<(u8, u8)>>,
    can_capture: bool,
    attacks_after_move: bool,
    attacks_twice: bool,
}

#[derive(Clone, Debug, Serialize)]
struct TerrainRow {
    name: Terrain,
    map_name: &'static str,
    move_cost: BTreeMap<Class, Option<Points>>,
    attack: BTreeMap<Class, i8>,
    defence: BTreeMap<Class, i8>,
    repair: BTreeMap<UnitKind, u8>,
    is_building: bool,
    builds: Vec<UnitKind>,
}

fn by_class<T>(value: impl Fn(Class) -> T) -> BTreeMap<Class, T> {
    Class::ALL.into_iter().map(|class| (class, value(class))).collect()
}

impl Tables {
    /// Every unit and every terrain.
    pub fn new() -> Self {
        let unit = |kind: UnitKind| UnitRow {
            name: kind,
            map_name: kind.json_name(),
            class: kind.class(),
            cost: kind.cost(),
            mobility: kind.stats().mobility,
            second_move: kind.stats().second_move,
            defence: kind.stats().defence,
            repair: kind.stats().repair,
            attack: by_class(|class| kind.attack(class)),
            range: by_class(|class| Some(kind.range(class)?.into_inner())),
            can_capture: kind.can_capture(),
            attacks_after_move: kind.attacks_after_move(),
            attacks_twice: kind.attacks_twice(),
        };
        let terrain = |terrain: Terrain| TerrainRow {
            name: terrain,
            map_name: terrain.json_name(),
            move_cost: by_class(|class| terrain.move_cost(class)),
            attack: by_class(|class| terrain.attack_bonus(class)),
            defence: by_class(|class| terrain.defence_bonus(class)),
            repair: UnitKind::ALL.into_iter().map(|kind| (kind, terrain.repair(kind))).collect(),
            is_building: terrain.is_building(),
            builds: UnitKind::ALL.into_iter().filter(|&kind| terrain.builds(kind)).collect(),
        };
        Self { units: UnitKind::ALL.map(unit).into(), terrains: Terrain::ALL.map(terrain).into() }
    }
}

impl Default for Tables {
    fn default() -> Self {
        Self::new()
    }
}
