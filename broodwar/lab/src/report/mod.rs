//! Self-contained HTML pages: one file each, with no link to anything outside.

mod animation;
mod balance;
mod chart;
mod compare;
mod picture;
mod results;
mod review;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use tempi_files::text::fit_for_xml;
use tempi_sim::Base;

fn page(kicker: &str, bases: &[Base], conditions: &str, body: Markup) -> String {
    titled_page(kicker, &crate::describe::title(bases), bases, conditions, body)
}

fn titled_page(
    kicker: &str,
    title: &str,
    bases: &[Base],
    conditions: &str,
    body: Markup,
) -> String {
    let guessed: Vec<_> =
        bases.iter().filter(|base| base.unknown_tiles > 0).map(|base| &*base.name).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) ": " (kicker) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header {
                    p.kicker { (kicker) }
                    h1 { (title) }
                    p.note { (conditions) }
                    @if !guessed.is_empty() {
                        p.warning {
                            "Tiles that StarCraft: Remastered added count as walls here. They could change the figures of "
                            (guessed.join(", ")) "."
                        }
                    }
                }
                main { (body) }
                footer.note {
                    "Made by Tempi " (env!("CARGO_PKG_VERSION")) " in its mining simulator, whose rules "
                    "were measured on OpenBW. Minerals are those delivered, without the starting 50."
                }
            }
        }
    };
    // A picture that is saved from the page must be well-formed XML.
    fit_for_xml(&page.0).into_owned()
}

/// A headline figure.
fn card(label: impl maud::Render, figure: &str, note: &str) -> Markup {
    html! { .card { .label { (label) } .figure { (figure) } .note { (note) } } }
}

/// A coloured dot with its meaning. `class` sets the colour.
fn key(class: &str, label: &str) -> Markup {
    html! { span class={ "key " (class) } { (label) } }
}

/// A share as a percentage with its sign, or a dash.
fn signed(share: Option<f64>) -> String {
    share.map_or("–".into(), |share| format!("{:+.1}%", 100.0 * share).replace('-', "−"))
}
