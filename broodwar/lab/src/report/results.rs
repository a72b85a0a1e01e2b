//! The table of a comparison's results.

use maud::{Markup, html};

use super::{key, signed};
use crate::{Experiment, Row};

/// Which columns there are, so that all tables of a page are alike.
pub(super) struct Columns {
    minerals: bool,
    gas: bool,
    spread: bool,
    predictions: bool,
}

impl Columns {
    pub fn of(experiment: &Experiment, rows: &[Row]) -> Self {
        Self {
            minerals: rows.iter().any(|row| row.workers > 0),
            gas: experiment.setup.gas_workers > 0,
            spread: experiment.seed_count() > 1,
            predictions: rows.iter().any(|row| row.prediction_rate.is_some()),
        }
    }

    pub fn table(&self, rows: &[Row]) -> Markup {
        let bar = |row: &Row| if self.minerals { row.minerals } else { row.gas };
        let most = rows.iter().map(bar).fold(1.0, f64::max);
        let heading = |name| html! { th { (name) } @if self.spread { th { "Spread" } } th { "Over builtin" } };
        let cells = |amount: f64, spread: f64, gain| {
            html! {
                td.strong { (format!("{amount:.0}")) }
                @if self.spread { td.note { (format!("± {spread:.0}")) } }
                td { (signed(gain)) }
            }
        };
        html! {
            .scroll { table {
                thead { tr {
                    th.text { "Technique" } th { "Workers" } th.wide {}
                    @if self.minerals { (heading("Minerals")) th { "Over lock" } }
                    @if self.gas { (heading("Gas")) }
                    th { "Commands" } th { "Per trip" }
                    @if self.predictions { th { "Predictions held" } }
                } }
                @for group in rows.chunk_by(|a, b| a.workers == b.workers) { tbody {
                    @for row in group { tr {
                        th.text scope="row" { (technique_key(row)) }
                        td { (if self.minerals { row.workers } else { row.gas_workers }) }
                        td.wide { div class={ "fill " (row.technique) } style=(width(bar(row) / most)) {} }
                        @if self.minerals {
                            (cells(row.minerals, row.minerals_sd, row.gain_over_builtin))
                            td { (signed(row.gain_over_lock)) }
                        }
                        @if self.gas { (cells(row.gas, row.gas_sd, row.gas_gain_over_builtin)) }
                        td { (format!("{:.0}", row.commands)) }
                        td { @if let Some(commands) = row.commands_per_trip { (format!("{commands:.2}")) } }
                        @if self.predictions {
                            td { @if let Some(rate) = row.prediction_rate { (format!("{:.1}%", 100.0 * rate)) } }
                        }
                    } }
                } }
            } }
        }
    }
}

pub(super) fn technique_key(row: &Row) -> Markup {
    key(row.technique.name(), row.technique.name())
}

pub(super) fn width(share: f64) -> String {
    format!("width:{:.2}%", 100.0 * share)
}
