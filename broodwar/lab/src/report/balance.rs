//! The page of a map's balance.

use maud::{Markup, html};
use tempi_sim::{Base, Race};

use super::picture::{View, picture, rect};
use super::{card, key, page, signed};
use crate::tally::Cargo;
use crate::{Balance, BaseIncome, PatchTrip, ResourceKind};

/// A trip under this share of the median is drawn as quick.
const QUICK: f64 = 0.95;

impl Balance {
    /// One self-contained HTML page, with a picture of each base for each race.
    pub fn report(&self) -> String {
        let bases = &self.survey().bases;
        let view = View::of(bases, true);
        let has_gas = bases.iter().any(|base| !base.geysers.is_empty());
        let body = html! {
            .cards { @for race in Race::ALL { (self.gap_card(race, Cargo::Minerals)) } }
            @if has_gas { .cards { @for race in Race::ALL { (self.gap_card(race, Cargo::Gas)) } } }
            @if !self.shifts().is_empty() { section {
                h2 { "What to move" }
                p.note {
                    "Each gap is the mean over the three races, with the earlier moves of that resource made. "
                    "In the pictures below, what is to move has a white rim, and its new place a dashed one."
                }
                ol { @for shift in self.shifts() { li { (shift) } } }
            } }
            section {
                h2 { "Minerals delivered" }
                p.note { "Each figure is followed by " (self.spread_note()) "its difference from the race's best start." }
                (self.table(Cargo::Minerals))
            }
            @if has_gas { section {
                h2 { "Gas delivered" }
                p.note { "Three workers gather from each geyser. A geyser is drawn as slow if it needs a fourth." }
                (self.table(Cargo::Gas))
            } }
            section {
                h2 { "Patches and geysers" }
                p.note {
                    "Each shows the frames that a trip takes a worker that has it alone, and each line is one such trip. "
                    "A patch is slow if that is over 8% more than for the race's median patch on this page."
                }
                p.legend { (key("quick", "quick")) (key("usual", "usual")) (key("slow", "slow")) }
                @for (base, rows) in self.by_base() {
                    h3 { (base.name) }
                    .trio { @for row in rows { (self.figure(base, row, view)) } }
                }
            }
        };
        page("Mining balance", bases, &self.survey().to_string(), body)
    }

    fn by_base(&self) -> impl Iterator<Item = (&Base, &[BaseIncome])> {
        self.survey().bases.iter().zip(self.rows().chunks(Race::ALL.len()))
    }

    fn has_spread(&self) -> bool {
        self.survey().seeds.size_hint().0 > 1
    }

    fn spread_note(&self) -> &'static str {
        if self.has_spread() { "its spread between seeds, and by " } else { "" }
    }

    fn gap_card(&self, race: Race, cargo: Cargo) -> Markup {
        let gap = if cargo == Cargo::Gas { self.gas_gap(race) } else { self.gap(race) };
        let Some(gap) = gap else { return html! {} };
        let (best, worst, name) = (gap.best, gap.worst, cargo.name());
        let amount = best.amount(cargo) - worst.amount(cargo);
        let note = if amount > 0.0 {
            format!("{amount:.0} {name}, from {} down to {}", best.base, worst.base)
        } else {
            "no start gathers more than another".into()
        };
        card(
            html! { span.race { (race) } " gap in " (name) },
            &format!("{:.1}%", 100.0 * gap.share()),
            &note,
        )
    }

    fn table(&self, cargo: Cargo) -> Markup {
        let is_gas = cargo == Cargo::Gas;
        let trips =
            |row: &BaseIncome| if is_gas { row.geysers.clone() } else { row.patches.clone() };
        html! {
            .scroll { table {
                thead { tr {
                    th.text { "Base" }
                    th { @if is_gas { "Geysers" } @else { "Patches" } }
                    th { "Slowest (frames a trip)" }
                    @for race in Race::ALL { th.race { (race) } th {} th {} }
                } }
                tbody { @for (base, rows) in self.by_base() { tr {
                    th.text scope="row" { (base.name) }
                    td { (trips(&rows[0]).len()) }
                    td { (slowest(&rows.iter().map(trips).collect::<Vec<_>>())) }
                    @for row in rows {
                        @let (spread, gain) =
                            if is_gas { (row.gas_sd, row.gas_gain_over_best) } else { (row.minerals_sd, row.gain_over_best) };
                        td.strong { (format!("{:.0}", row.amount(cargo))) }
                        td.note.text { @if self.has_spread() { (format!("± {spread:.0}")) } }
                        td.text { (against_best(gain)) }
                    }
                } } }
            } }
        }
    }

    fn figure(&self, base: &Base, row: &BaseIncome, view: View) -> Markup {
        let quick = QUICK * self.median_trip(row.race).unwrap_or(0.0);
        let patches = row.patches.iter().map(|trip| (ResourceKind::Patch, trip));
        let trips = patches.chain(row.geysers.iter().map(|trip| (ResourceKind::Geyser, trip)));
        let pace = |kind, trip: &PatchTrip| match trip.trip_frames {
            _ if trip.slow => "slow",
            Some(frames) if kind == ResourceKind::Patch && frames < quick => "quick",
            _ => "usual",
        };
        let route = |trip: &PatchTrip| -> String {
            let corners = trip.route.chunk_by(|a, b| a == b).map(|stay| stay[0]);
            corners.map(|at| format!("{},{} ", at.x, at.y)).collect()
        };
        let mine = html! {
            @for (kind, trip) in trips.clone() {
                polygon class={ "route " (pace(kind, trip)) } points=(route(trip)) {}
            }
            @for shift in &row.shifts {
                (rect("shift", shift.resource.bounds(shift.to), html! { title { (shift) } }))
            }
            @for (kind, trip) in trips {
                @let at = trip.position;
                (rect(&format!("timed-patch {}", pace(kind, trip)), kind.bounds(at), html! { title { (kind) " at " (at.x) "," (at.y) } }))
                text.frames x=(at.x) y=(at.y + 6) { @if kind == ResourceKind::Geyser { "gas " } (frames(trip.trip_frames)) }
            }
            @for shift in &row.shifts { (rect("shifted", shift.resource.bounds(shift.from), html! {})) }
        };
        html! {
            figure {
                figcaption.bar {
                    span.race { (row.race) }
                    span { (format!("{:.0}", row.minerals)) " " (against_best(row.gain_over_best)) }
                }
                (picture(base, row.race, view, mine))
            }
        }
    }
}

/// The resource whose trips take longest, in the mean over the races.
fn slowest(by_race: &[Vec<PatchTrip>]) -> Markup {
    let mean = |index: usize| {
        let sum: Option<f64> = by_race.iter().map(|trips| trips[index].trip_frames).sum();
        sum.map(|sum| sum / by_race.len() as f64)
    };
    let length = |index: &usize| mean(*index).unwrap_or(f64::INFINITY);
    let slowest = (0..by_race[0].len()).max_by(|a, b| length(a).total_cmp(&length(b)));
    html! { @if let Some(index) = slowest {
        @let at = by_race[0][index].position;
        (at.x) "," (at.y) " (" (frames(mean(index))) ")"
    } }
}

fn frames(frames: Option<f64>) -> String {
    frames.map_or("never".into(), |frames| format!("{frames:.0}"))
}

fn against_best(gain: Option<f64>) -> Markup {
    match gain {
        Some(0.0) => html! { span.tag.best { "best" } },
        gain => html! { span.tag { (signed(gain)) } },
    }
}
