//! The conditions of an experiment in one line, for the head of a table or a page.

use std::fmt;
use std::ops::RangeInclusive;

use tempi_sim::Base;

use crate::compare::distinct;
use crate::run::FRAMES_PER_MINUTE;
use crate::{Experiment, Setup, Survey};

/// `1 patch`, `9 patches`.
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// The base's name, or how many there are.
pub(crate) fn place(bases: &[Base]) -> String {
    match bases {
        [base] => base.name.clone(),
        _ => format!("{} bases", bases.len()),
    }
}

/// A heading for a page about `bases`: their maps if they are few, or else how many there are.
pub(crate) fn title(bases: &[Base]) -> String {
    let maps = distinct(
        bases.iter().map(|base| if base.map.is_empty() { &*base.name } else { &*base.map }),
    );
    match &maps[..] {
        [map] => (*map).to_owned(),
        [first, second] => format!("{first} and {second}"),
        _ if bases.iter().any(|base| base.map.is_empty()) => place(bases),
        _ => format!("{} on {} maps", place(bases), maps.len()),
    }
}

fn conditions(setup: &Setup, seeds: &RangeInclusive<u32>) -> String {
    let minutes = f64::from(setup.frames) / FRAMES_PER_MINUTE;
    let seeds = match (seeds.start(), seeds.end()) {
        (first, last) if first == last => format!("seed {first}"),
        (first, last) => format!("seeds {first} to {last}"),
    };
    let mut parts = vec![format!("{} frames ({minutes:.1} minutes)", setup.frames), seeds];
    let disturbances = &setup.disturbances;
    parts.push(match disturbances.reported_latency {
        Some(reported) => format!("latency {} reported as {reported}", setup.latency),
        None => format!("latency {}", setup.latency),
    });
    let dropped = (disturbances.dropped_commands * 1e4).round() / 100.0;
    let flags = [
        (setup.turn_size > 1, &*format!("turn size {}", setup.turn_size)),
        (setup.gas_workers > 0, &format!("{} more on gas", setup.gas_workers)),
        (setup.grow, "growing from 4 workers"),
        (disturbances.shifting_units, "shifting unit list"),
        (dropped > 0.0, &format!("{dropped}% of commands dropped")),
        (disturbances.building, "building in the mineral line"),
        (disturbances.borrowed_workers, "workers borrowed"),
        (disturbances.depletion, "patches running out"),
        (disturbances.wrong_terrain, "wrong terrain"),
    ];
    parts.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()));
    parts.join(", ")
}

impl fmt::Display for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&place(&self.bases))?;
        if let [base] = &self.bases[..] {
            write!(f, " ({})", count(base.patches.len(), "patch", "patches"))?;
        }
        write!(f, ": {}, {}", self.setup.race, conditions(&self.setup, &self.seeds))
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let workers = count(self.workers as usize, "worker", "workers");
        write!(f, "{workers} under {}, {}", self.technique, conditions(&self.setup, &self.seeds))
    }
}
