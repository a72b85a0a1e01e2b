//! The orders and questions that a game's page sends.
//!
//! Orders that can still be taken back are a draft in the browser. Each question brings the draft
//! along, and is answered for the game as it would be after it.

use axum::extract::{Path, State};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Coord, Departure, Event, Game, Seat};

use super::board::{self, Options, Outlook, Route, Sight, Step};
use super::guard::{Member, Visitor};
use super::news::{Known, News, seat_of};
use super::problem::{Problem, Reply};
use super::{Site, aside};
use crate::error::Denial;
use crate::model::{AccountId, GameId, Match, Order, hex};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wish {
    Act(Vec<Action<Coord>>),
    Chat(String),
    Peace(bool),
    Surrender,
}

#[derive(Deserialize)]
pub(super) struct Sent {
    order: Wish,
    #[serde(flatten)]
    known: Known,
}

pub(super) async fn order(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
    Json(Sent { order, known }): Json<Sent>,
) -> Reply<Json<News>> {
    let order = match order {
        Wish::Act(actions) => Order::Act { actions, after: Some(known.since) },
        Wish::Chat(text) => Order::Chat(text),
        Wish::Peace(offered) => Order::Peace(offered),
        Wish::Surrender => Order::Leave(Departure::Surrendered),
    };
    let game = site.order(id, me.id, order).await?.game;
    News::of(&site, game, Some(me.id), &known).await.map(Json)
}

/// A draft, and the question about it.
#[derive(Deserialize)]
pub(super) struct Draft<Question> {
    #[serde(default)]
    actions: Vec<Action<Coord>>,
    #[serde(flatten)]
    question: Question,
}

impl<Question> Draft<Question> {
    /// Only the player to move has a draft, and it neither rolls dice nor ends the turn.
    fn events(&self, game: &Match, account: Option<AccountId>) -> Reply<Vec<Event>> {
        let event = |&action| {
            game.check_turn(account.ok_or(Denial::NotAPlayer)?)?;
            match action {
                Action::Attack { .. } | Action::EndTurn => {
                    Err(Problem::invalid("this order cannot be taken back"))
                }
                _ => Ok(Event::Act { action, battle: None }),
            }
        };
        self.actions.iter().map(event).collect()
    }

    /// The game after the draft, and the visitor's seat.
    async fn played(
        &self,
        site: &Site,
        id: GameId,
        visitor: &Visitor,
    ) -> Reply<(Game, Option<Seat>)> {
        let game = site.game(id).await?;
        let mut board = game.game.clone();
        self.events(&game, visitor.id())?.into_iter().try_for_each(|event| board.apply(event))?;
        Ok((board, seat_of(&game, visitor.id())))
    }
}

#[derive(Serialize)]
pub(super) struct Plan {
    steps: Vec<Step>,
    outlook: Outlook,
}

pub(super) async fn plan(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
    Json(draft): Json<Draft<Known>>,
) -> Reply<Json<Plan>> {
    let game = site.game(id).await?;
    let events = draft.events(&game, Some(me.id))?;
    if draft.question.since != game.events {
        return Err(Denial::Stale.into());
    }
    let work = move || {
        let (mut board, seat) = (game.game.clone(), seat_of(&game, Some(me.id)));
        let steps = board::steps(&mut board, &events, Sight::Only(seat))?;
        Ok(Json(Plan { steps, outlook: Outlook::of(&board, seat) }))
    };
    aside(work).await?
}

#[derive(Deserialize)]
pub(super) struct Place {
    at: Coord,
}

pub(super) async fn options(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    Json(draft): Json<Draft<Place>>,
) -> Reply<Json<Options>> {
    let (game, seat) = draft.played(&site, id, &visitor).await?;
    Ok(Json(Options::at(&game, seat, hex(&game, draft.question.at)?)))
}

#[derive(Deserialize)]
pub(super) struct Trip {
    at: Coord,
    to: Coord,
}

pub(super) async fn route(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    Json(draft): Json<Draft<Trip>>,
) -> Reply<Json<Route>> {
    let (game, _) = draft.played(&site, id, &visitor).await?;
    let (from, to) = (hex(&game, draft.question.at)?, hex(&game, draft.question.to)?);
    Ok(Json(Route::find(&game, from, to).unwrap_or_default()))
}

pub(super) async fn hint(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
    Json(draft): Json<Draft<()>>,
) -> Reply<Json<Vec<Action<Coord>>>> {
    site.limits.hint(me.id).await?;
    Ok(Json(site.hint(id, me.id, draft.actions).await?))
}
