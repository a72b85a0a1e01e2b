//! ELIZA, the original site's protocol for bots.

mod access;
mod commands;
mod new_game;
mod replies;
mod specifications;
mod xml;

use std::collections::HashMap;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodFilter, any, get, on, post};
use axum::{Extension, Router, middleware};
use tempi_eliza::wire::{Reply, Request, errors};

use crate::error::{Error, sentence};
use crate::host::Host;
use crate::http::Peer;
use crate::model::{DAY, MapOrder, MapQuery, now};
use crate::rate;
use access::{Access, Caller};
use xml::Xml;

/// How many of an account's finished games are listed. Bots poll that list all day.
const FINISHED_GAMES: u32 = 200;
const LISTED_USERS: u32 = 1000;

type Answer = Result<Xml, Failure>;

pub(crate) fn router(host: Host) -> Router {
    // Some old clients read with POST.
    let read = MethodFilter::GET.or(MethodFilter::POST);
    Router::new()
        .route("/api1/eliza", post(command))
        .route("/api1/headquarters", on(read, headquarters))
        .route("/api1/game/{id}", on(read, game))
        .route("/api1/gamestate/{id}", on(read, game_state))
        .route("/api1/gameState.jsp", on(read, game_state_of_2008))
        .route("/api1/games", post(new_game::create))
        .route("/api1/games/open", on(read, open_games))
        .route("/api1/map/{id}", on(read, map))
        .route("/api1/maplayout/{id}", on(read, map))
        .route("/api1/mapLayout.jsp", on(read, map_of_2008))
        .route("/api1/maps", on(read, latest_maps))
        .route("/api1/user/{name}", on(read, user))
        .route("/api1/users/all", on(read, users))
        .route("/api1/{*unknown}", any(async || Failure::from(Error::NotFound("route"))))
        .route("/specifications", get(async || Html(specifications::page())))
        .route_layer(middleware::from_fn_with_state(Access::new(host.clone()), access::admit))
        .with_state(host)
}

/// A reply other than 200.
struct Failure {
    status: StatusCode,
    text: String,
    retry_after: Option<Duration>,
}

impl Failure {
    fn new(status: StatusCode, text: impl Into<String>) -> Self {
        Self { status, text: text.into(), retry_after: None }
    }

    /// A limit has been passed, and allows more after this long.
    fn wait(text: &str, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..Self::new(StatusCode::TOO_MANY_REQUESTS, text) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound("game") => Self::new(StatusCode::NOT_FOUND, errors::GAME_NOT_FOUND),
            Error::NotFound(_) => Self::new(StatusCode::NOT_FOUND, sentence(&error)),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, sentence(&error)),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self { status, text, retry_after } = self;
        let challenge = (status == StatusCode::UNAUTHORIZED)
            .then_some([(header::WWW_AUTHENTICATE, r#"Basic realm="Weewar""#)]);
        (status, challenge, retry_after.map(rate::retry_after), Xml::of(&Reply::Error(text)))
            .into_response()
    }
}

/// An id in an address. What is no number becomes 0, which nothing has.
fn id(text: &str) -> u32 {
    text.parse().unwrap_or(0)
}

async fn command(State(host): State<Host>, Caller(caller): Caller, body: Bytes) -> Answer {
    let reply = match Request::parse(&body) {
        Ok(request) => commands::carry_out(&host, caller.id, request).await?,
        Err(error) => Reply::error(error),
    };
    Ok(Xml::of(&reply))
}

async fn headquarters(
    State(host): State<Host>,
    Caller(caller): Caller,
    peer: Extension<Peer>,
) -> Answer {
    Ok(replies::headquarters(
        &host.games_of(caller.id, FINISHED_GAMES).await?,
        caller.id,
        &peer.origin,
    ))
}

async fn game(State(host): State<Host>, peer: Extension<Peer>, Path(game): Path<String>) -> Answer {
    Ok(replies::game(&*host.game(id(&game)).await?, None, &peer.origin))
}

async fn game_state(
    State(host): State<Host>,
    Caller(caller): Caller,
    peer: Extension<Peer>,
    Path(game): Path<String>,
) -> Answer {
    Ok(replies::game(&*host.game(id(&game)).await?, Some(caller.id), &peer.origin))
}

type Parameters = Query<HashMap<String, String>>;

async fn game_state_of_2008(
    host: State<Host>,
    caller: Caller,
    peer: Extension<Peer>,
    mut query: Parameters,
) -> Answer {
    game_state(host, caller, peer, Path(query.remove("game").unwrap_or_default())).await
}

async fn open_games(State(host): State<Host>) -> Answer {
    Ok(replies::open_games(&host.open_games().await?))
}

async fn map(State(host): State<Host>, peer: Extension<Peer>, Path(map): Path<String>) -> Answer {
    let (summary, map) = (host.map_summary(id(&map)).await?, host.map(id(&map)).await?);
    Ok(replies::map(&summary, &map, &peer.origin))
}

async fn map_of_2008(host: State<Host>, peer: Extension<Peer>, mut query: Parameters) -> Answer {
    map(host, peer, Path(query.remove("map").unwrap_or_default())).await
}

async fn latest_maps(State(host): State<Host>, peer: Extension<Peer>) -> Answer {
    let page =
        host.search_maps(MapQuery { order: MapOrder::Newest, ..MapQuery::default() }).await?;
    Ok(replies::maps(&page.maps, &peer.origin))
}

async fn user(State(host): State<Host>, peer: Extension<Peer>, Path(name): Path<String>) -> Answer {
    let account = host.account(&name).await?;
    let (record, games) =
        (host.record(account.id).await?, host.games_of(account.id, FINISHED_GAMES).await?);
    Ok(replies::user(&account, &record, &games, &peer.origin))
}

async fn users(State(host): State<Host>) -> Answer {
    Ok(replies::users(&host.seen_since(now() - 7 * DAY, LISTED_USERS).await?))
}
