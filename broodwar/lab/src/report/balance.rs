//! The page of a map's balance.

use maud::{Markup, html};
use tempi_sim::{Base, Point, Race, patch_box};

use super::picture::{frame_size, picture, rect};
use super::{card, key, page, signed};
use crate::describe::place;
use crate::{Balance, BaseIncome, PatchTrip};

/// A trip under this share of the median is drawn as quick.
const QUICK: f64 = 0.95;

impl Balance {
    /// One self-contained HTML page, with a picture of each base for each race.
    pub fn report(&self) -> String {
        let bases = &self.survey().bases;
        let by_base = || bases.iter().zip(self.rows().chunks(Race::ALL.len()));
        let size = frame_size(bases);
        let has_spread = self.survey().seeds.size_hint().0 > 1;
        let body = html! {
            .cards {
                @for race in Race::ALL {
                    @if let Some(gap) = self.gap(race) {
                        (card(
                            html! { span.race { (race) } " gap" },
                            &format!("{:.1}%", 100.0 * gap.share()),
                            &format!("{:.0} minerals, from {} down to {}", gap.minerals(), gap.best.base, gap.worst.base),
                        ))
                    }
                }
            }
            section {
                h2 { "Minerals delivered" }
                p.note { "With " @if has_spread { "the spread between seeds, and " } "the difference from the race's best start." }
                .scroll { table {
                    thead { tr {
                        th.text { "Base" } th { "Depot" } th { "Patches" }
                        @for race in Race::ALL { th.race { (race) } th {} th {} }
                    } }
                    tbody { @for (base, rows) in by_base() { tr {
                        th.text scope="row" { (base.name) }
                        td { (base.depot.x) ", " (base.depot.y) }
                        td { (base.patches.len()) }
                        @for row in rows {
                            td.strong { (format!("{:.0}", row.minerals)) }
                            td.note.text { @if has_spread { (format!("± {:.0}", row.minerals_sd)) } }
                            td.text { (against_best(row)) }
                        }
                    } } }
                } }
            }
            section {
                h2 { "Patches" }
                p.note {
                    "Each patch shows the frames that a trip takes a worker that has it alone, and each line is one such trip. "
                    "A patch is slow if that is over 8% more than for the race's median patch on this page."
                }
                p.legend { (key("quick", "quick")) (key("usual", "usual")) (key("slow", "slow")) }
                @for (base, rows) in by_base() {
                    h3 { (base.name) }
                    .trio { @for row in rows { (self.figure(base, row, size)) } }
                }
            }
        };
        let title = if bases[0].map.is_empty() { place(bases) } else { bases[0].map.clone() };
        page("Mining balance", &title, &self.survey().to_string(), body)
    }

    fn figure(&self, base: &Base, row: &BaseIncome, size: Point) -> Markup {
        let quick = QUICK * self.median_trip(row.race).unwrap_or(0.0);
        let pace = |patch: &PatchTrip| match patch.trip_frames {
            _ if patch.slow => "slow",
            Some(frames) if frames < quick => "quick",
            _ => "usual",
        };
        let route = |patch: &PatchTrip| -> String {
            let corners = patch.route.chunk_by(|a, b| a == b).map(|stay| stay[0]);
            corners.map(|at| format!("{},{} ", at.x, at.y)).collect()
        };
        let mine = html! {
            @for patch in &row.patches { polygon class={ "route " (pace(patch)) } points=(route(patch)) {} }
            @for patch in &row.patches {
                @let Point { x, y } = patch.position;
                (rect(&format!("timed-patch {}", pace(patch)), patch_box(patch.position), html! { title { (x) ", " (y) } }))
                text.frames x=(x) y=(y + 6) {
                    (patch.trip_frames.map_or("never".into(), |frames| format!("{frames:.0}")))
                }
            }
        };
        html! {
            figure {
                figcaption.bar {
                    span.race { (row.race) }
                    span { (format!("{:.0}", row.minerals)) " " (against_best(row)) }
                }
                (picture(base, row.race, size, mine))
            }
        }
    }
}

fn against_best(row: &BaseIncome) -> Markup {
    match row.gain_over_best {
        Some(0.0) => html! { span.tag.best { "best" } },
        gain => html! { span.tag { (signed(gain)) } },
    }
}
