//! The page from which one old client reads movement costs when it starts.

use tempi_rules::{Class, Terrain};

/// The client knows only these.
const CLASSES: [Class; 3] = [Class::Soft, Class::Hard, Class::Amphibic];
/// The cost that stands for impassable.
const CLOSED: i32 = 99;

pub(super) fn page() -> String {
    // It stops at a name that it does not know, and it has never heard of bridges.
    let rows: String =
        Terrain::ALL.into_iter().filter(|&terrain| terrain != Terrain::Bridge).map(row).collect();
    // It takes the element right after the heading, and every row in that for a terrain.
    format!(
        "<!DOCTYPE html><html lang=\"en\"><head><title>Specifications</title></head><body>\
         <p>The columns are attack bonus, defence bonus and movement cost.</p>\
         <h1 id=\"Terrains\">Terrains</h1><table>{rows}</table></body></html>"
    )
}

fn row(terrain: Terrain) -> String {
    let cell = |value: &dyn Fn(Class) -> i32| {
        CLASSES.map(|class| format!("{}: {}", class.name(), value(class))).join(" ")
    };
    format!(
        "<tr><td><b>{}</b></td><td></td><td>{}</td><td>{}</td><td>{}</td></tr>",
        if terrain == Terrain::Repairshop { "Repair patch" } else { terrain.name() },
        cell(&|class| terrain.attack_bonus(class).into()),
        cell(&|class| terrain.defence_bonus(class).into()),
        cell(&|class| terrain.move_cost(class).map_or(CLOSED, |cost| cost.0.into())),
    )
}
