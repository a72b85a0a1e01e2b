//! `rules`: the tables of units and terrains.

use anyhow::Result;
use tempi_rules::{Class, Tables, Terrain, UnitKind};

use crate::output::{self, Output};

/// Print the figures of every unit and terrain
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi weewar rules --json")]
pub struct Args {}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        out.result(&Tables::new(), || {
            format!(
                "Units, and their attack against each class:\n\n{}\n\n\
                 Terrains: for each class, the points to enter, then any bonus to attack and to \
                 defence:\n\n{}",
                table(
                    &["unit", "class", "cost", "moves", "range", "defence"],
                    2,
                    UnitKind::ALL.map(unit)
                ),
                table(&["terrain"], 8, Terrain::ALL.map(terrain)),
            )
        })
    }
}

/// A table that ends with a column for each class.
fn table(first: &[&str], text: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    output::table(&[first, &Class::ALL.map(Class::name)].concat(), text, rows)
}

fn unit(kind: UnitKind) -> Vec<String> {
    let stats = kind.stats();
    let moves = match stats.second_move.0 {
        0 => stats.mobility.to_string(),
        second => format!("{}+{second}", stats.mobility),
    };
    let range = match (stats.range_min, stats.range_max) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}-{most}"),
    };
    let attack = |class| match kind.attack(class) {
        0 => "-".into(),
        attack => attack.to_string(),
    };
    let (name, class, cost) = (kind.to_string(), stats.class.to_string(), stats.cost.to_string());
    [&[name, class, cost, moves, range, stats.defence.to_string()][..], &Class::ALL.map(attack)]
        .concat()
}

fn terrain(terrain: Terrain) -> Vec<String> {
    let cell = |class| match (
        terrain.move_cost(class),
        terrain.attack_bonus(class),
        terrain.defence_bonus(class),
    ) {
        (None, ..) => "-".into(),
        (Some(cost), 0, 0) => cost.to_string(),
        (Some(cost), attack, defence) => format!("{cost} ({attack:+} {defence:+})"),
    };
    [terrain.to_string()].into_iter().chain(Class::ALL.map(cell)).collect()
}
