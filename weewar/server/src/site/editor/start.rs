//! The page from which a draft is begun or taken up again.

use axum::Extension;
use axum::extract::{Query, State};
use maud::html;
use serde::Deserialize;
use serde_json::json;
use tempi_rules::{Credits, Map, MapInfo, Seat, Terrain, Theme};

use super::sketch::Sketch;
use crate::host::Origin;
use crate::model::MapId;
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, art, menu};
use crate::site::problem::Reply;
use crate::site::{Site, thumbnail};

#[derive(Deserialize)]
pub struct From {
    /// A map from the library, which is opened at once.
    map: Option<MapId>,
}

pub async fn page(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Query(from): Query<From>,
) -> Reply<Page> {
    let mut opening = json!(null);
    if let Some(id) = from.map {
        let summary = site.map_summary(id).await?;
        let revises = summary.is_uploaded_by(visitor.id()) && !summary.withdrawn;
        let sketch = Sketch::of(&*site.map(id).await?);
        opening = json!({ "sketch": sketch, "origin": Origin { map: id, revises } });
    }
    let usual = MapInfo::new("", 16, 12);
    let credits: [Credits; 2] = [usual.initial_credits, usual.per_base_credits];
    let colours = Terrain::ALL.map(|terrain| (terrain, thumbnail::ground(terrain)));
    let players = || menu("players", "2", ["2", "3", "4", "5", "6"].map(|it| (it, it)));
    let themes = Theme::ALL.map(|theme| {
        let label = match theme {
            Theme::Air => "With air",
            Theme::Sea => "With sea",
            Theme::Mixed => "Air and sea",
            _ => "Land only",
        };
        (theme.name(), label)
    });
    let content = html! {
        h1 { "Make a map" }
        noscript { p.complaint { "The editor needs JavaScript." } }
        p #failure.complaint role="alert" hidden {}
        div.starts {
            form #blank.panel.stack {
                h2 { (art("plains", "nobody")) "From nothing" }
                div.row {
                    label { "Players" (players()) }
                    label { "Width" input name="width" type="number" min="1" max=(Map::MAX_SIDE) value=(usual.width) required; }
                    label { "Height" input name="height" type="number" min="1" max=(Map::MAX_SIDE) value=(usual.height) required; }
                }
                button.primary { "Start drawing" }
            }
            form #generated.panel.stack {
                h2 { (art("mountains", "nobody")) "From a generated map" }
                div.row {
                    label { "Players" (players()) }
                    label { "Forces" (menu("theme", "land", themes)) }
                }
                button { "Generate a map" }
            }
            section.panel.stack {
                h2 { (art("base", "blue")) "From another map" }
                p.quiet { "Choose “Edit a copy” on any map in the " a href="/maps" { "library" } ". Its maker keeps the credit." }
                label { "Or open a file, as JSON or XML" input #file type="file" accept=".json,.xml"; }
            }
        }
        section #drafts.stack hidden {
            h2 { "Your drafts" }
            p.quiet { "They are kept in this browser, and nobody else can see them." }
            ul.maps {}
        }
        (layout::data("start", &json!({ "opening": opening, "credits": credits, "seats": Seat::ALL, "colours": colours })))
        script type="module" src="/assets/js/editor/start.js" {}
    };
    Ok(layout::page(&visitor, "Make a map", content))
}
