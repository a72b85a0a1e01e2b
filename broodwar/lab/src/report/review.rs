//! The page of a recorded match.

use maud::{Markup, html};
use tempi_sim::{Point, patch_box};

use super::chart::{Chart, Line};
use super::picture::{View, picture, rect};
use super::{card, key, signed, titled_page};
use crate::review::gain;
use crate::{BaseReview, Review};

/// Frames in a minute at the fastest speed.
const MINUTE: f64 = 1428.6;
/// The failures of one base that are listed, and that are drawn.
const MOST_LISTED: usize = 100;
const MOST_DRAWN: usize = 2000;

impl Review {
    /// One self-contained HTML page, with a chart and a picture for each base.
    pub fn report(&self) -> String {
        let sum =
            |of: fn(&BaseReview) -> u32| self.bases.iter().map(of).fold(0, u32::saturating_add);
        let (minerals, lock) = (sum(|base| base.minerals), sum(|base| base.lock_minerals));
        let (made, held) = (sum(|base| base.predictions), sum(|base| base.predictions_held));
        let body = html! {
            @if let Some(warning) = self.warning() { p.warning { (warning) } }
            .cards {
                (card("Over Mineral Lock", &signed(gain(minerals, lock)), &format!("{minerals} minerals against {lock}")))
                (card("Predictions that held", &percent((made > 0).then(|| f64::from(held) / f64::from(made))), &format!("{held} of {made}")))
                (card("Commands", &self.commands.to_string(), &format!("{} refused, {} lost or late", self.commands_refused, self.commands_lost)))
            }
            section {
                h2 { "Bases" }
                p.note {
                    "Mineral Lock is played in the simulator, among the same buildings. It gets each miner on the frame "
                    "on which that reached the base, and loses it when it left. Nothing disturbs it there, "
                    "so the comparison is on the careful side. Over a few hundred minerals it is mostly chance."
                }
                .scroll { table {
                    thead { tr {
                        th.text { "Base" } th { "Depot" } th { "From" } th { "Most miners" } th { "Minerals" }
                        th { "Mineral Lock" } th { "Gain" } th { "Gas" } th { "Predictions held" }
                    } }
                    tbody { @for base in &self.bases { tr {
                        th.text scope="row" { (base.base) }
                        td { (base.depot.x) ", " (base.depot.y) }
                        td { (clock(base.first_frame)) }
                        td { (base.workers) }
                        td.strong { (base.minerals) }
                        td { (base.lock_minerals) }
                        td { (signed(base.gain())) }
                        td { (base.gas) }
                        td { (percent(base.prediction_rate())) }
                    } } }
                } }
            }
            @for base in &self.bases { (self.base_section(base)) }
        };
        let conditions = format!(
            "{} frames ({}) at latency {} and turn size {}, recorded by Tempi {}.",
            self.last_frame,
            clock(self.last_frame),
            self.latency,
            self.turn_size,
            self.library_version
        );
        titled_page(
            "Match review",
            &format!("A match mined by {}", self.technique),
            &[],
            &conditions,
            body,
        )
    }

    fn base_section(&self, base: &BaseReview) -> Markup {
        let line = |name, column: usize| Line {
            name,
            points: base
                .samples
                .iter()
                .map(|it| (f64::from(it[0]) / MINUTE, it[column].into()))
                .collect(),
        };
        let chart = Chart {
            title: "Minerals delivered so far",
            x_label: "minutes",
            y_label: "minerals",
            lines: vec![line("lock", 2), line("tempi", 1)],
            dots: false,
            ceiling: None,
        };
        let marks = html! {
            @for patch in &base.layout.patches { (rect("patch", patch_box(patch.position), html! {})) }
            @for failure in base.failures.iter().take(MOST_DRAWN) {
                @let Point { x, y } = failure.position;
                circle.failure cx=(x) cy=(y) r="5" { title { "frame " (failure.frame) ": " (failure.cause) } }
            }
        };
        let view = View::of(std::slice::from_ref(&base.layout), true);
        html! {
            section {
                h2 { (base.base) }
                .pair {
                    div {
                        (chart.render())
                        p.legend { (key("tempi", "in the match")) (key("lock", "Mineral Lock in the simulator")) }
                    }
                    figure {
                        figcaption { "Where predictions failed" }
                        (picture(&base.layout, base.race, view, marks))
                    }
                }
                @if base.failures.is_empty() {
                    p.note { @if base.predictions == 0 { "No prediction was made here." } @else { "No prediction failed here." } }
                } @else {
                    (failures(base))
                }
            }
        }
    }
}

fn failures(base: &BaseReview) -> Markup {
    html! {
        .scroll { table.causes {
            thead { tr { th { "Failures" } th.text { "Likely cause" } th.text { "What to do" } } }
            tbody { @for (cause, count) in base.causes() {
                tr { td.strong { (count) } th.text scope="row" { (cause) } td.advice { (cause.advice()) } }
            } }
        } }
        details {
            summary { @if base.failures.len() > MOST_LISTED { "The first " (MOST_LISTED) " failures" } @else { "Each failure" } }
            .scroll { table {
                thead { tr { th { "Frame" } th { "Time" } th { "Worker" } th { "Pixel" } th { "Likely cause" } } }
                tbody { @for failure in base.failures.iter().take(MOST_LISTED) { tr {
                    td { (failure.frame) } td { (clock(failure.frame)) } td { (failure.worker) }
                    td { (failure.position.x) ", " (failure.position.y) } td { (failure.cause) }
                } } }
            } }
        }
    }
}

fn percent(share: Option<f64>) -> String {
    share.map_or("–".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// As the game shows its time.
fn clock(frame: u32) -> String {
    let seconds = (f64::from(frame) * 60.0 / MINUTE) as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
