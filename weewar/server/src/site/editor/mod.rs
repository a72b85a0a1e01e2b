//! The map editor. Drafts live in the browser, which sends one whole whenever it needs the rules.

mod screen;
mod sketch;
mod start;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempi_bots::Level;
use tempi_rules::{Generator, Map, Seat, Survey, Theme};

use self::sketch::Sketch;
use super::Site;
use super::fairness::Status;
use super::guard::{Member, Visitor};
use super::pages::download;
use super::problem::Reply;
use crate::error::Error;
use crate::host::{Origin, TestState};
use crate::model::{AccountId, Layout, NewGame, Player};
use crate::store::maps::edited;

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/editor", get(start::page))
        .route("/editor/draft/{id}", get(screen::page))
        .route("/editor/generate", post(generate))
        .route("/editor/import", post(import))
        .route("/editor/export.json", post(export_json))
        .route("/editor/export.xml", post(export_xml))
        .route("/editor/check", post(check))
        .route("/editor/test", post(test))
        .route("/editor/play", post(play))
        .route("/editor/publish", post(publish))
        .layer(DefaultBodyLimit::max(Map::MAX_BYTES))
}

#[derive(Deserialize)]
struct Wish {
    players: u8,
    theme: Theme,
}

async fn generate(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Json(wish): Json<Wish>,
) -> Reply<Json<Sketch>> {
    let mut generator = Generator::new(wish.players);
    generator.theme = wish.theme;
    let work = move || generator.generate(rand::random::<u16>().into()).map_err(Error::invalid);
    let map = site.work_on_map(visitor.id(), work).await??;
    // Whoever publishes it is its maker.
    Ok(Json(Sketch::of(&edited(&map, |info| info.creator.clear()))))
}

async fn import(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    file: Bytes,
) -> Reply<Json<Sketch>> {
    let work = move || Map::parse(&file).map(|map| Sketch::of(&map)).map_err(Error::invalid);
    Ok(Json(site.work_on_map(visitor.id(), work).await??))
}

async fn checked(site: &Site, by: Option<AccountId>, sketch: Sketch) -> Reply<Map> {
    Ok(site.work_on_map(by, move || sketch.map()).await??)
}

async fn export_json(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Json(sketch): Json<Sketch>,
) -> Reply {
    let file =
        site.work_on_map(visitor.id(), move || sketch.map().map(|it| it.to_json())).await??;
    Ok(download("map.json", "application/json", file))
}

async fn export_xml(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Json(sketch): Json<Sketch>,
) -> Reply {
    let file = site.work_on_map(visitor.id(), move || sketch.map().map(|it| it.to_xml())).await??;
    Ok(download("map.xml", "application/xml", file))
}

#[derive(Serialize)]
struct Findings {
    #[serde(flatten)]
    survey: Survey,
    /// The seats that start with something.
    seats: Vec<Seat>,
    /// There is none while the draft is no valid map.
    test: Option<Status>,
}

async fn check(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Json(sketch): Json<Sketch>,
) -> Reply<Json<Findings>> {
    let work = move || {
        let (info, tiles) = sketch.parts()?;
        let survey = Survey::of(&info, &tiles).map_err(Error::invalid)?;
        let map = Map::new(info, tiles).ok();
        Ok::<_, Error>((survey, map.map(|map| (map.seats(), Layout::of(&map)))))
    };
    Ok(Json(match site.work_on_map(visitor.id(), work).await?? {
        (survey, None) => Findings { survey, seats: Vec::new(), test: None },
        (survey, Some((seats, layout))) => {
            Findings { survey, seats, test: Some(Status::of(&site, &visitor, layout).await?) }
        }
    }))
}

async fn test(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Json(sketch): Json<Sketch>,
) -> Reply<Json<Status>> {
    site.limits.creation(me.id)?;
    let map = checked(&site, Some(me.id), sketch).await?;
    Status::of(&site, &visitor, site.test_map(me.id, map.into()).await?).await.map(Json)
}

#[derive(Deserialize)]
struct Trial {
    sketch: Sketch,
    /// The first seat, if this one starts with nothing.
    seat: Option<Seat>,
    level: String,
    /// Whether to use the credits that a test has suggested.
    evened: bool,
}

async fn play(
    State(site): State<Site>,
    Member(me): Member,
    Json(trial): Json<Trial>,
) -> Reply<Json<Value>> {
    site.limits.creation(me.id)?;
    let level: Level = trial.level.parse().map_err(Error::invalid)?;
    let map = checked(&site, Some(me.id), trial.sketch).await?;
    map.check_playable().map_err(Error::from)?;
    let seats = map.seats();
    let mut players = vec![Player::House(format!("tempi:{level}")); seats.len()];
    let mine = seats.iter().position(|&seat| Some(seat) == trial.seat);
    players[mine.unwrap_or(0)] = Player::Account(me.name);
    let mut game = NewGame::new(0, players);
    game.pace = 0;
    if trial.evened
        && let TestState::Done { result, .. } = site.test_state(Layout::of(&map)).await?
        && result.suggestion().is_some()
    {
        game.credits = Some(result.credits);
    }
    Ok(Json(json!({ "game": site.play_draft(me.id, map, game).await? })))
}

#[derive(Deserialize)]
struct Publication {
    sketch: Sketch,
    origin: Option<Origin>,
}

async fn publish(
    State(site): State<Site>,
    Member(me): Member,
    Json(Publication { sketch, origin }): Json<Publication>,
) -> Reply<Json<Value>> {
    site.limits.creation(me.id)?;
    let map = checked(&site, Some(me.id), sketch).await?;
    let id = site.publish_map(me.id, map, origin).await?;
    let replaced = match origin {
        Some(origin) => site.map_successor(origin.map).await? == Some(id),
        None => false,
    };
    let revises = site.map_summary(id).await?.is_uploaded_by(Some(me.id));
    let sketch = Sketch::of(&*site.map(id).await?);
    Ok(Json(
        json!({ "origin": Origin { map: id, revises }, "replaced": replaced, "sketch": sketch }),
    ))
}
