//! A small picture of a map.

use std::collections::BTreeMap;
use std::fmt::Write;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use maud::html;
use tempi_rules::{Map, Seat, Terrain};

use super::Site;
use super::problem::Reply;
use crate::model::MapId;

pub(super) async fn serve(State(site): State<Site>, Path(id): Path<MapId>) -> Reply {
    let headers =
        [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "max-age=3600")];
    Ok((headers, draw(&*site.map(id).await?)).into_response())
}

pub(super) fn ground(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain::Plains => "#a9d072",
        Terrain::Woods => "#3f8a4b",
        Terrain::Mountains => "#8d857b",
        Terrain::Desert => "#f0d98f",
        Terrain::Swamp => "#6c8160",
        Terrain::Water | Terrain::Harbor => "#4ba3d6",
        Terrain::Bridge => "#b98b50",
        Terrain::Repairshop => "#59616b",
        Terrain::Base | Terrain::Airfield => "#d9d3c0",
    }
}

fn side(owner: Option<Seat>) -> &'static str {
    let colours = ["#2f74f5", "#ee4040", "#a855f7", "#fad019", "#19a854", "#ffffff"];
    owner.map_or("#b9b2a2", |seat| colours[seat.index()])
}

/// One path for each colour, on a grid where a hex is 4 by 4 and so every number is whole.
fn draw(map: &Map) -> String {
    let (mut hexes, mut marks) = (BTreeMap::<_, String>::new(), BTreeMap::<_, String>::new());
    let (mut left, mut top, mut right, mut bottom) = (i16::MAX, i16::MAX, 0, 0);
    for tile in map.tiles() {
        let (x, y) = (tile.at.x * 4 + (tile.at.y & 1) * 2, tile.at.y * 3);
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x + 4), bottom.max(y + 4));
        let add = |paths: &mut BTreeMap<_, String>, colour, shape| {
            write!(paths.entry(colour).or_default(), "M{x} {y}{shape}")
                .expect("a string takes any text");
        };
        add(&mut hexes, ground(tile.terrain), "m2 0 2 1v2l-2 1-2-1v-2z");
        if tile.terrain.is_building() {
            add(&mut marks, side(tile.owner), "m2 .3 1.5 1.3v1.6h-3v-1.6z");
        } else if let Some((_, owner)) = tile.unit {
            add(&mut marks, side(Some(owner)), "m1 2a1 .9 0 1 0 0-.01z");
        }
    }
    // Stretched to make the hexes regular.
    let (width, height) = (right - left + 2, bottom - top + 2);
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(i32::from(width) * 13) height=(i32::from(height) * 15)
            viewBox={ (left - 1) " " (top - 1) " " (width) " " (height) } preserveAspectRatio="none"
            stroke-linejoin="round" {
            g stroke="#112233" stroke-opacity=".14" stroke-width=".15" {
                @for (colour, path) in hexes { path fill=(colour) d=(path) {} }
            }
            g stroke="#17202b" stroke-width=".3" {
                @for (colour, path) in marks { path fill=(colour) d=(path) {} }
            }
        }
    };
    picture.into_string()
}
