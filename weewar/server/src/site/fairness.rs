//! "Is it fair?": the panel that the editor and a map's page share, and the routes behind it.

use axum::extract::{Path, State};
use axum::{Extension, Json};
use maud::{Markup, html};
use serde::Serialize;
use tempi_arena::{Balance, Fairness, Phase, Sample};
use tempi_rules::Coord;

use super::Site;
use super::guard::{Member, Visitor};
use super::layout::{art, emblem, icon};
use super::problem::Reply;
use crate::host::TestState;
use crate::model::{Layout, MapId};

/// How far the test of a layout has come. `web/js/fairness.js` shows it.
#[derive(Default, Serialize)]
pub(super) struct Status {
    layout: String,
    running: Option<Running>,
    can_start: bool,
    /// The verdict so far, in a few words.
    headline: Option<String>,
    /// The rest of the result, as HTML.
    report: String,
    fighting: Vec<(Coord, f64)>,
    has_credits: bool,
}

#[derive(Serialize)]
struct Running {
    done: u32,
    total: u32,
    doing: &'static str,
    can_cancel: bool,
}

impl Status {
    pub async fn of(site: &Site, visitor: &Visitor, layout: Layout) -> Reply<Self> {
        let mut status = Self { layout: layout.to_string(), ..Self::default() };
        let result = match site.test_state(layout).await? {
            TestState::Untested => return Ok(Self { can_start: true, ..status }),
            TestState::Done { result, is_whole } => {
                status.can_start = !is_whole;
                result
            }
            TestState::Running { owner, phase, progress: (done, total), so_far } => {
                let doing = match phase {
                    Phase::Testing => "Playing every seat",
                    Phase::Searching => "Looking for fair credits",
                    _ => "Confirming the credits",
                };
                let can_cancel =
                    visitor.account.as_ref().is_some_and(|it| it.id == owner || it.admin);
                status.running = Some(Running { done, total, doing, can_cancel });
                if done == 0 {
                    return Ok(status);
                }
                if phase == Phase::Testing {
                    let is_clear = so_far.sample.verdict != Fairness::Unclear;
                    let said = so_far.sample.headline().to_lowercase();
                    status.headline = is_clear.then(|| format!("So far, {said}"));
                }
                so_far
            }
        };
        if status.running.is_none() || result.sample.verdict != Fairness::Unclear {
            status.headline.get_or_insert_with(|| result.sample.headline());
        }
        let (report, has_credits) = (report(&result).into_string(), result.suggestion().is_some());
        Ok(Self { report, has_credits, fighting: result.fighting, ..status })
    }
}

pub(super) async fn status(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(layout): Path<String>,
) -> Reply<Json<Status>> {
    Status::of(&site, &visitor, layout.parse()?).await.map(Json)
}

pub(super) async fn test_stored_map(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<MapId>,
) -> Reply<Json<Status>> {
    site.limits.creation(me.id)?;
    let layout = site.test_map(me.id, site.map(id).await?).await?;
    Status::of(&site, &visitor, layout).await.map(Json)
}

pub(super) async fn cancel(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Path(layout): Path<String>,
) -> Reply<Json<Status>> {
    let layout = layout.parse()?;
    site.cancel_test(&me, layout)?;
    Status::of(&site, &visitor, layout).await.map(Json)
}

/// The frame that the browser code fills.
pub(super) fn panel() -> Markup {
    html! {
        div #fairness {
            h2 { "Is it fair?" }
            p #test-about.quiet { "A bot plays the map from every seat. If one has an edge, it finds the starting credits that even it out." }
            p #test-note role="status" {}
            button #test-start type="button" { (icon("edit-scales")) "Test this map" }
            div #test-running hidden {
                label for="test-progress" #test-doing {}
                progress #test-progress {}
                button #test-cancel type="button" { "Cancel" }
            }
            p #test-headline role="status" {}
            label #test-heat.check hidden { input type="checkbox" autocomplete="off"; "Show where they fight" }
            div #test-report {}
        }
    }
}

fn report(result: &Balance) -> Markup {
    let most_spent = result.builds.first().map_or(1.0, |it| it.spending);
    html! {
        div {
            h3 { "Share of the wins" }
            (shares(&result.sample))
            p.quiet { (result.method()) }
        }
        @if let Some((advice, tried)) = result.advice().zip(result.tried.as_ref()) {
            div {
                h3 { "Starting credits" }
                p { (advice) @if result.suggestion().is_some() { " New games on this map are offered them." } }
                (shares(tried))
                p.quiet { "These are " (tried.games) " fresh games with those credits, of which " (tried.draws) " were drawn." }
            }
        }
        @if !result.builds.is_empty() {
            div {
                h3 { "What they build" }
                ul.builds {
                    @for it in &result.builds {
                        li {
                            (art(it.unit.name(), "blue"))
                            span { (it.unit) }
                            span.quiet { (format!("{:.1} a game · {:.0}%", it.per_game, it.spending * 100.0)) span.unseen { " of the credits spent" } }
                            svg.bar aria-hidden="true" { rect width=(percent(it.spending / most_spent)) height="100%" rx="2" {} }
                        }
                    }
                }
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share.clamp(0.0, 1.0) * 100.0)
}

/// A bar for each seat, with a line for its error and a mark at an even share.
fn shares(sample: &Sample) -> Markup {
    let even = percent(1.0 / sample.seats.len() as f64);
    html! {
        ul.shares aria-label="Share of the wins" {
            @for it in &sample.seats {
                li class={ "seat-" (it.seat) } {
                    (emblem(it.seat)) span.unseen { (it.seat) }
                    svg.bar aria-hidden="true" {
                        rect width=(percent(it.share)) height="100%" rx="4" {}
                        line.even x1=(even) x2=(even) y1="-3" y2="21" {}
                        line x1=(percent(it.share - it.error)) x2=(percent(it.share + it.error)) y1="50%" y2="50%" {}
                    }
                    span { (it.percent()) }
                }
            }
        }
    }
}
