//! `tempi broodwar bases`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempi_sim::{Base, Resource};

use super::load;
use crate::output::{self, Output};

/// List the starts and expansions of a map
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi broodwar bases '(4)Python.scx' --export layouts")]
pub struct Args {
    /// A .scx, .scm or .chk file
    map: PathBuf,
    /// Write a layout file for each base into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let bases = load::map(&self.map)?;
        if let Some(folder) = &self.export {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            for base in &bases {
                output::save(&folder.join(format!("{}.json", base.name)), base.to_json())?;
            }
        }
        let list: Vec<Value> =
            bases.iter().zip(1..).map(|(base, number)| entry(base, number)).collect();
        out.result(&list, || table(&bases))
    }
}

fn entry(base: &Base, number: u32) -> Value {
    let list = |resources: &[Resource]| -> Vec<Value> {
        let entry =
            |r: &Resource| json!({"x": r.position.x, "y": r.position.y, "amount": r.amount});
        resources.iter().map(entry).collect()
    };
    json!({
        "number": number,
        "name": base.name,
        "kind": base.kind,
        "depot": base.depot,
        "patches": list(&base.patches),
        "geysers": list(&base.geysers),
        "unknown_tiles": base.unknown_tiles,
    })
}

fn table(bases: &[Base]) -> String {
    if bases.is_empty() {
        return "This map has no base with minerals.".into();
    }
    let rows = bases.iter().zip(1..).map(|(base, number): (_, u32)| {
        [
            number.to_string(),
            base.name.clone(),
            base.kind.to_string(),
            format!("{},{}", base.depot.x, base.depot.y),
            base.patches.len().to_string(),
            base.patches.iter().map(|patch| u64::from(patch.amount)).sum::<u64>().to_string(),
            base.geysers.len().to_string(),
        ]
    });
    output::table(&["base", "name", "kind", "depot", "patches", "minerals", "geysers"], 3, rows)
}
