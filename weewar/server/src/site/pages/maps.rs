//! The map browser, a map's own page, and uploads.

use axum::Extension;
use axum::extract::{Multipart, Path, Query, State};
use axum::http::StatusCode;
use axum::response::Redirect;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use tempi_rules::{Game, MapError, Settings};

use super::{download, pager};
use crate::model::{MapCard, MapId, MapOrder, MapQuery};
use crate::site::board::{History, Scene};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, Page, count, icon, menu, thumbnail};
use crate::site::problem::{Problem, Reply};
use crate::site::{Site, screen};

const PER_PAGE: u32 = 24;

/// Each choice of a filter: its value, its label and what it means. The first is the default.
type Choices<T, const N: usize> = [(&'static str, &'static str, T); N];

const PLAYERS: Choices<Option<u8>, 6> = [
    ("", "Any", None),
    ("2", "2", Some(2)),
    ("3", "3", Some(3)),
    ("4", "4", Some(4)),
    ("5", "5", Some(5)),
    ("6", "6", Some(6)),
];
const SIZES: Choices<(Option<u32>, Option<u32>), 5> = [
    ("", "Any", (None, None)),
    ("small", "Up to 200 hexes", (None, Some(200))),
    ("medium", "201 to 500", (Some(201), Some(500))),
    ("large", "501 to 1,000", (Some(501), Some(1000))),
    ("huge", "Over 1,000", (Some(1001), None)),
];
/// Whether a map has Airfields, and Harbors.
const FORCES: Choices<(Option<bool>, Option<bool>), 5> = [
    ("", "Any", (None, None)),
    ("land", "Land only", (Some(false), Some(false))),
    ("air", "With air", (Some(true), None)),
    ("sea", "With sea", (None, Some(true))),
    ("all", "Air and sea", (Some(true), Some(true))),
];
const ORDERS: Choices<MapOrder, 5> = [
    ("", "Featured", MapOrder::Featured),
    ("newest", "Newest", MapOrder::Newest),
    ("title", "Title", MapOrder::Title),
    ("smallest", "Smallest", MapOrder::Smallest),
    ("largest", "Largest", MapOrder::Largest),
];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    q: String,
    players: String,
    size: String,
    forces: String,
    order: String,
    page: u32,
}

impl Search {
    fn query(&self) -> MapQuery {
        fn meaning<T: Copy>(choices: &[(&str, &str, T)], value: &str) -> T {
            choices.iter().find(|choice| choice.0 == value).unwrap_or(&choices[0]).2
        }
        let ((min_hexes, max_hexes), (air, sea)) =
            (meaning(&SIZES, &self.size), meaning(&FORCES, &self.forces));
        MapQuery {
            text: self.q.clone(),
            players: meaning(&PLAYERS, &self.players),
            min_hexes,
            max_hexes,
            air,
            sea,
            order: meaning(&ORDERS, &self.order),
            offset: self.page.saturating_sub(1).saturating_mul(PER_PAGE),
            limit: PER_PAGE,
            ..MapQuery::default()
        }
    }

    fn address(&self, page: u32) -> String {
        format!(
            "/maps?{}",
            serde_urlencoded::to_string(Self { page, ..self.clone() }).unwrap_or_default()
        )
    }
}

fn filter<T>(label: &str, name: &str, chosen: &str, choices: &[(&str, &str, T)]) -> Markup {
    html! { label { (label) (menu(name, chosen, choices.iter().map(|choice| (choice.0, choice.1)))) } }
}

pub async fn browse(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Query(search): Query<Search>,
) -> Reply<Page> {
    let found = site.search_maps(search.query()).await?;
    let page = search.page.max(1);
    let content = html! {
        div.heading {
            h1 { "Maps" }
            @if visitor.account.is_some() {
                details.upload {
                    summary.button { "Upload a map" }
                    form.panel.stack method="post" action="/maps" enctype="multipart/form-data" {
                        label { "A Weewar map, as JSON or XML" input type="file" name="map" accept=".json,.xml" required; }
                        button.primary { "Upload" }
                    }
                }
            }
        }
        form.filters role="search" action="/maps" {
            label.words { "Title, maker or number" input type="search" name="q" value=(search.q) maxlength="100"; }
            (filter("Players", "players", &search.players, &PLAYERS))
            (filter("Size", "size", &search.size, &SIZES))
            (filter("Forces", "forces", &search.forces, &FORCES))
            (filter("Order", "order", &search.order, &ORDERS))
            button { "Search" }
        }
        p.quiet role="status" { @if found.total == 0 { "No map fits that." } @else { (count(found.total, "map", "maps")) } }
        ul.maps {
            @for map in &found.maps {
                li.card {
                    (thumbnail(map.id))
                    h2 { a.whole href={ "/map/" (map.id) } { bdi { (title(map)) } } }
                    p.quiet { (credit(map)) }
                    p { (tags(map)) }
                }
            }
        }
        (pager(page, page.saturating_mul(PER_PAGE) < found.total, |page| search.address(page)))
    };
    Ok(layout::page(&visitor, "Maps", content))
}

fn title(map: &MapCard) -> &str {
    if map.title.is_empty() { "Untitled" } else { &map.title }
}

pub(super) fn credit(map: &MapCard) -> Markup {
    html! { @if map.maker.is_empty() { "Maker unknown" } @else { "by " bdi { (map.maker) } } }
}

fn tags(map: &MapCard) -> Markup {
    html! {
        span.tag { (count(map.players, "player", "players")) } " "
        span.tag { (count(map.hexes, "hex", "hexes")) } " "
        @if map.air { span.tag { "air" } " " }
        @if map.sea { span.tag { "sea" } }
    }
}

pub async fn page(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<MapId>,
) -> Reply<Page> {
    let (card, map) = (site.map_card(id).await?, site.map(id).await?);
    let game = Game::new(map.clone(), &Settings::new(&map));
    let by_maker = Search { q: card.maker.clone(), ..Search::default() }.address(1);
    let content = html! {
        div.heading {
            div {
                h1 { bdi { (title(&card)) } }
                p.quiet { @if card.maker.is_empty() { (credit(&card)) } @else { a href=(by_maker) { (credit(&card)) } } " · map " (id) }
            }
            div.choices {
                a.button href={ "/map/" (id) "/map.json" } { (icon("download")) "Download" }
                @if game.is_ok() { a.button.primary href={ "/new?map=" (id) } { "Play this map" } }
            }
        }
        p {
            (tags(&card)) " " span.tag { (count(card.bases, "Base", "Bases")) } " "
            span.tag { (card.initial_credits) " credits to start" } " " span.tag { (card.per_base_credits) " a Base" }
        }
        div.preview {
            @match &game {
                Ok(game) => {
                    (screen::canvas())
                    (layout::data("scene", &Scene::new(game, game.players().map(|seat| (seat, "")), History::still(game))))
                    script type="module" src="/assets/js/preview.js" {}
                }
                Err(why) => { p.complaint { "It cannot be played: " (why) "." } (thumbnail(id)) }
            }
        }
    };
    Ok(layout::page(&visitor, title(&card), content))
}

pub async fn file(State(site): State<Site>, Path(id): Path<MapId>) -> Reply {
    Ok(download(&format!("{id}.json"), "application/json", site.map(id).await?.to_json()))
}

pub async fn upload(
    State(site): State<Site>,
    Member(me): Member,
    mut form: Multipart,
) -> Reply<Redirect> {
    site.limits.creation(me.id)?;
    let unread = |error: axum::extract::multipart::MultipartError| match error.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            Problem::new(status, &MapError::TooBig.to_string())
        }
        status => Problem::new(status, &error.body_text()),
    };
    let field = form
        .next_field()
        .await
        .map_err(unread)?
        .ok_or_else(|| Problem::invalid("choose a map file"))?;
    let name: String = field.file_name().unwrap_or("The file").chars().take(100).collect();
    let stored = site.upload_map(me.id, field.bytes().await.map_err(unread)?.into()).await;
    let id = stored.map_err(Problem::from).map_err(|it| Problem {
        message: format!("“{name}” was not added. {}", it.message),
        ..it
    })?;
    Ok(Redirect::to(&format!("/map/{id}")))
}
