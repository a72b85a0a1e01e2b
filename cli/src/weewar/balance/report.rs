//! A balance test as one web page, which needs no server and no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use tempi_arena::{Balance, Sample};
use tempi_draw::{Picture, heading};
use tempi_rules::Map;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn page(map: &Map, balance: &Balance) -> String {
    let hex = |&(at, damage)| Some((map.board().hex(at)?, damage));
    let fighting: Vec<_> = balance.fighting.iter().filter_map(hex).collect();
    let most_spent = balance.builds.first().map_or(1.0, |it| it.spending);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { "Balance of " (balance.map) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { main {
                p.quiet { bdi { (heading(map)) } }
                h1 { (balance.sample.headline()) }
                (shares(&balance.sample))
                p { (balance.method()) }
                @if let Some((advice, tried)) = balance.advice().zip(balance.tried.as_ref()) {
                    h2 { "Starting credits" }
                    p { (advice) " These are " (tried.games) " fresh games with them, of which " (tried.draws) " were drawn." }
                    (shares(tried))
                    @if let Some(option) = super::credits_option(balance) {
                        p { "To play it that way, add " code { (option) } " to " code { "match" } ", " code { "arena" } " or " code { "game new" } "." }
                    }
                }
                h2 { "Where they fight" }
                p { "The larger a hex's disc, the more health units lose there." }
                div.picture role="img" aria-label="The map, with a disc on each hex that saw fighting" {
                    (PreEscaped(Picture::new(map, None).heat("Health lost in an average game", &fighting)))
                }
                h2 { "What they build" }
                @if balance.builds.is_empty() { p { "Nothing was built." } } @else {
                    table {
                        thead { tr { th { "Unit" } th { "A game" } th colspan="2" { "Share of the credits spent" } } }
                        tbody { @for it in &balance.builds { tr {
                            th scope="row" { (it.unit) }
                            td { (format!("{:.1}", it.per_game)) }
                            td { (format!("{:.0}%", it.spending * 100.0)) }
                            td.bar { div { i style={ "width:" (percent(it.spending / most_spent)) } {} } }
                        } } }
                    }
                }
                p.quiet {
                    "A share counts wins alone, and its error covers 95% of what chance could do. The dashed line is an even share. "
                    (balance.ended_early) " games were stopped once one seat was clearly winning. The seed was " (balance.seed) "."
                }
            } }
        }
    };
    page.into_string()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share.clamp(0.0, 1.0) * 100.0)
}

fn shares(sample: &Sample) -> Markup {
    let even = percent(1.0 / sample.seats.len() as f64);
    html! {
        table {
            thead { tr { th { "Seat" } th { "Credits" } th { "Wins" } th colspan="2" { "Share of the wins" } } }
            tbody { @for it in &sample.seats { tr {
                th scope="row" { (it.seat) }
                td { (it.credits) }
                td { (it.wins) }
                td { (it.percent()) }
                td.bar { div {
                    i class=(it.seat) style={ "width:" (percent(it.share)) } {}
                    i.error style={ "left:" (percent(it.share - it.error)) ";right:" (percent(1.0 - it.share - it.error)) } {}
                    i.even style={ "left:" (even) } {}
                } }
            } } }
        }
    }
}
