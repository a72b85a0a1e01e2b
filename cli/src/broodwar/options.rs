//! Options and cells that several commands share.

use std::ops::RangeInclusive;

use anyhow::Result;
use clap::builder::RangedI64ValueParser;
use tempi_gather::Technique;

use crate::output::WrongCall;

/// A parser for a whole number in `range`.
pub fn number(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

/// `count` seeds from `first` on.
pub fn seeds(first: u32, count: u32) -> Result<RangeInclusive<u32>> {
    let last = first.checked_add(count - 1);
    Ok(first..=last.ok_or_else(|| WrongCall(format!("seeds end at {}", u32::MAX)))?)
}

/// `text`, and then the name of every technique.
pub fn technique_help(text: &str) -> String {
    let names: Vec<_> = Technique::ALL.iter().map(|technique| technique.name()).collect();
    format!("{text}: {}", names.join(", "))
}

/// A share as a percentage with its sign, or a dash.
pub fn gain(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:+.1}%", 100.0 * share))
}
