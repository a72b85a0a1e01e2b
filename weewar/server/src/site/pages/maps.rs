//! The map browser, a map's own page, and uploads.

use axum::Extension;
use axum::extract::{Multipart, Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempi_arena::Fairness;
use tempi_rules::{Game, MapError, Settings};

use super::{download, pager};
use crate::model::{AccountId, Layout, MapId, MapOrder, MapQuery, MapSummary, VerdictFilter};
use crate::site::board::{History, Scene};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, Page, confirmed, count, icon, menu, thumbnail, user_link};
use crate::site::problem::{Problem, Reply};
use crate::site::{Site, fairness, forms, screen};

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
/// Whether a map has aircraft, and ships.
const FORCES: Choices<(Option<bool>, Option<bool>), 5> = [
    ("", "Any", (None, None)),
    ("land", "Land only", (Some(false), Some(false))),
    ("air", "With air", (Some(true), None)),
    ("sea", "With sea", (None, Some(true))),
    ("all", "Air and sea", (Some(true), Some(true))),
];
const VERDICTS: Choices<Option<VerdictFilter>, 6> = [
    ("", "Any", None),
    ("fair", "Fair", Some(VerdictFilter::Is(Fairness::Fair))),
    ("evened", "Fair or evened out", Some(VerdictFilter::FairOrEvened)),
    ("uneven", "Uneven", Some(VerdictFilter::Is(Fairness::Uneven))),
    ("drawn", "Mostly drawn", Some(VerdictFilter::Is(Fairness::Drawn))),
    ("untested", "Not tested", Some(VerdictFilter::Untested)),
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
    maker: Option<String>,
    players: String,
    size: String,
    forces: String,
    fairness: String,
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
            maker: self.maker.clone(),
            players: meaning(&PLAYERS, &self.players),
            min_hexes,
            max_hexes,
            air,
            sea,
            verdict: meaning(&VERDICTS, &self.fairness),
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
            div.choices {
                a.button href="/editor" { (icon("edit-brush")) "Make a map" }
                @if visitor.account.is_some() {
                    details.upload {
                        summary.button { "Upload a map" }
                        (upload_form("/maps"))
                    }
                }
            }
        }
        form.filters role="search" action="/maps" autocomplete="off" {
            @if let Some(maker) = &search.maker { input type="hidden" name="maker" value=(maker); }
            label.words { "Title, maker or number" input type="search" name="q" value=(search.q) maxlength="100"; }
            (filter("Players", "players", &search.players, &PLAYERS))
            (filter("Size", "size", &search.size, &SIZES))
            (filter("Forces", "forces", &search.forces, &FORCES))
            (filter("Fairness", "fairness", &search.fairness, &VERDICTS))
            (filter("Order", "order", &search.order, &ORDERS))
            button { "Search" }
        }
        p.quiet role="status" {
            @if found.total == 0 { "No map fits that." } @else { (count(found.total, "map", "maps")) }
            @if let Some(maker) = &search.maker {
                " · made by " bdi { (maker) } " · " a href=(Search { maker: None, ..search.clone() }.address(1)) { "Show all makers" }
            }
        }
        ul.maps {
            @for map in &found.maps {
                li.card {
                    (thumbnail(map.id))
                    h2 { a.whole href={ "/map/" (map.id) } { bdi { (title(map)) } } }
                    p.quiet { (credit(map)) @if let (Some(_), Some((_, name))) = (map.based_on, &map.uploader) { ", edited by " bdi { (name) } } }
                    p { (tags(map)) }
                }
            }
        }
        (pager(page, page.saturating_mul(PER_PAGE) < found.total, |page| search.address(page)))
    };
    Ok(layout::page(&visitor, "Maps", content))
}

fn upload_form(to: &str) -> Markup {
    html! {
        form.panel.stack method="post" action=(to) enctype="multipart/form-data" {
            label { "A Weewar map, as JSON or XML" input type="file" name="map" accept=".json,.xml" required; }
            button.primary { "Upload" }
        }
    }
}

/// To follow [`credit`].
pub(super) fn uploader(map: &MapSummary) -> Markup {
    let did = if map.based_on.is_some() { " · edited by " } else { " · uploaded by " };
    html! { @if let Some((_, name)) = &map.uploader { (did) (user_link(name)) } }
}

fn owner_tools(id: MapId) -> Markup {
    let delete = html! {
        form method="post" action={ "/map/" (id) "/delete" } { (forms::once()) button.danger { "Yes, delete" } }
    };
    html! {
        div.choices {
            (confirmed("Replace", "The new version gets a new number. Games on this one go on.", upload_form(&format!("/map/{id}/replace"))))
            (confirmed("Delete", "It leaves the library. Games that use it go on.", delete))
        }
    }
}

pub(super) fn title(map: &MapSummary) -> &str {
    if map.title.is_empty() { "Untitled" } else { &map.title }
}

pub(super) fn credit(map: &MapSummary) -> Markup {
    html! { @if map.maker.is_empty() { "Maker unknown" } @else { "by " bdi { (map.maker) } } }
}

fn tags(map: &MapSummary) -> Markup {
    html! {
        span.tag { (count(map.players, "player", "players")) } " "
        span.tag { (count(map.hexes, "hex", "hexes")) } " "
        @if map.air { span.tag { "air" } " " }
        @if map.sea { span.tag { "sea" } " " }
        @match map.verdict {
            Some(Fairness::Fair) => span.tag.good { "fair" },
            Some(Fairness::Uneven) if map.even_credits.is_some() => span.tag.good { "evened out" },
            Some(Fairness::Uneven) => span.tag.bad { "uneven" },
            Some(Fairness::Drawn) => span.tag { "mostly drawn" },
            _ => {}
        }
    }
}

pub async fn page(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<MapId>,
) -> Reply {
    let card = match (site.map_summary(id).await, site.map_successor(id).await?) {
        (Err(_), Some(new)) => return Ok(page_of(new).into_response()),
        (card, _) => card?,
    };
    let map = site.map(id).await?;
    let is_mine = card.is_uploaded_by(visitor.id());
    let game = Game::new(map.clone(), &Settings::new(&map));
    let test = fairness::Status::of(&site, &visitor, Layout::of(&map)).await?;
    let original = match card.based_on {
        Some(old) => site.map_summary(site.map_successor(old).await?.unwrap_or(old)).await.ok(),
        None => None,
    };
    let by_maker = Search { maker: Some(card.maker.clone()), ..Search::default() }.address(1);
    let content = html! {
        div.heading {
            div {
                h1 { bdi { (title(&card)) } }
                p.quiet { @if card.maker.is_empty() { (credit(&card)) } @else { a href=(by_maker) { (credit(&card)) } } (uploader(&card)) " · map " (id)
                    @if card.revision > 0 { ", revision " (card.revision) }
                    @if let Some(original) = &original { " · based on " a href={ "/map/" (original.id) } { bdi { (title(original)) } } }
                }
            }
            div.choices {
                a.button href={ "/map/" (id) "/map.json" } { (icon("download")) "Download" }
                a.button href={ "/editor?map=" (id) } { (icon("edit-brush")) @if is_mine && !card.withdrawn { "Edit" } @else { "Edit a copy" } }
                @if game.is_ok() && card.is_open_to(visitor.id()) { a.button.primary data-map=(id) href={ "/new?map=" (id) } { "Play this map" } }
            }
        }
        p {
            (tags(&card)) " " span.tag { (count(card.bases, "Base", "Bases")) } " "
            span.tag { (card.initial_credits) " credits to start" } " " span.tag { (card.per_base_credits) " a Base" }
        }
        @if card.withdrawn {
            p.panel.fresh {
                @if card.draft { "This is a draft that was played from the editor. It is not in the library." }
                @else { "This map has left the library, and is kept for the games that use it." }
                @if let Some(new) = card.replaced_by { " " a href={ "/map/" (new) } { "There is a newer version." } }
            }
        } @else if is_mine { (owner_tools(id)) }
        div.preview {
            @match &game {
                Ok(game) => {
                    (screen::canvas())
                    (layout::data("scene", &Scene::new(game, &Vec::from_iter(game.players().map(|seat| (seat, ""))), Some(History::still(game)))))
                    script type="module" src="/assets/js/preview.js" {}
                }
                Err(why) => { p.complaint { "It cannot be played: " (why) "." } (thumbnail(id)) }
            }
        }
        @if game.is_ok() {
            link rel="stylesheet" href="/assets/css/fairness.css";
            section.panel { (fairness::panel()) }
            (layout::data("test", &json!({ "map": id, "status": test, "log_in": visitor.account.is_none().then(|| visitor.via("/login")) })))
        }
    };
    Ok(layout::page(&visitor, title(&card), content).into_response())
}

fn page_of(id: MapId) -> Redirect {
    Redirect::to(&format!("/map/{id}"))
}

pub async fn file(State(site): State<Site>, Path(id): Path<MapId>) -> Reply {
    Ok(download(&format!("{id}.json"), "application/json", site.map(id).await?.to_json()))
}

pub async fn upload(
    State(site): State<Site>,
    Member(me): Member,
    form: Multipart,
) -> Reply<Redirect> {
    store(&site, me.id, form, None).await
}

pub async fn replace(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<MapId>,
    form: Multipart,
) -> Reply<Redirect> {
    store(&site, me.id, form, Some(id)).await
}

pub async fn delete(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<MapId>,
) -> Reply<Redirect> {
    site.withdraw_own_map(me.id, id).await?;
    Ok(Redirect::to("/maps"))
}

async fn store(
    site: &Site,
    by: AccountId,
    mut form: Multipart,
    replaces: Option<MapId>,
) -> Reply<Redirect> {
    site.limits.creation(by)?;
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
    let stored = site.upload_map(by, field.bytes().await.map_err(unread)?.into(), replaces).await;
    let id = stored.map_err(Problem::from).map_err(|it| Problem {
        message: format!("“{name}” was not added. {}", it.message),
        ..it
    })?;
    Ok(page_of(id))
}
