//! The orders and questions that a game's page sends.
//!
//! A question is answered for the board that the player sees, which has their draft played on it.

use axum::extract::{Path, State};
use axum::{Extension, Json};
use serde::Deserialize;
use tempi_rules::{Action, Coord, Departure, Game, Seat};

use super::board::{Options, Route};
use super::guard::{Member, Visitor};
use super::problem::Reply;
use super::updates::{ClientState, GameUpdate, seat_of};
use super::{Site, blocking};
use crate::model::{DraftRequest, GameId, Order, hex};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PageOrder {
    Draft(DraftRequest),
    /// Actions to play at once, if the game still has the events that the sender knows.
    Act(Vec<Action<Coord>>),
    Chat(String),
    Peace(bool),
    Surrender,
}

#[derive(Deserialize)]
pub(super) struct Sent {
    order: PageOrder,
    #[serde(flatten)]
    known: ClientState,
}

pub(super) async fn order(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
    Json(Sent { order, known }): Json<Sent>,
) -> Reply<Json<GameUpdate>> {
    let order = match order {
        PageOrder::Draft(request) => Order::Draft(request),
        PageOrder::Act(actions) => Order::Act { actions, after: Some(known.since) },
        PageOrder::Chat(text) => Order::Chat(text),
        PageOrder::Peace(offered) => Order::Peace(offered),
        PageOrder::Surrender => Order::Leave(Departure::Surrendered),
    };
    let game = site.order(id, me.id, order).await?.game;
    GameUpdate::of(&site, game, Some(me.id), &known).await.map(Json)
}

#[derive(Deserialize)]
pub(super) struct Seen {
    lines: u32,
}

pub(super) async fn read_chat(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
    Json(seen): Json<Seen>,
) -> Reply<Json<()>> {
    Ok(Json(site.mark_chat_read(id, me.id, seen.lines).await?))
}

async fn board(site: &Site, id: GameId, visitor: &Visitor) -> Reply<(Game, Option<Seat>)> {
    let game = site.game(id).await?;
    let seat = seat_of(&game, visitor.id());
    Ok((game.board_for(seat)?, seat))
}

#[derive(Deserialize)]
pub(super) struct OptionsQuery {
    pub at: Coord,
}

pub(super) async fn options(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    Json(query): Json<OptionsQuery>,
) -> Reply<Json<Options>> {
    let (game, seat) = board(&site, id, &visitor).await?;
    let at = hex(&game, query.at)?;
    Ok(Json(blocking(move || Options::at(&game, seat, at)).await?))
}

#[derive(Deserialize)]
pub(super) struct RouteQuery {
    pub at: Coord,
    pub to: Coord,
}

pub(super) async fn route(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    Json(trip): Json<RouteQuery>,
) -> Reply<Json<Route>> {
    let (game, _) = board(&site, id, &visitor).await?;
    let (from, to) = (hex(&game, trip.at)?, hex(&game, trip.to)?);
    Ok(Json(Route::find(&game, from, to).unwrap_or_default()))
}

pub(super) async fn hint(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Json<Vec<Action<Coord>>>> {
    site.limits.hint(me.id).await?;
    Ok(Json(site.hint(id, me.id).await?))
}
