//! A game that has not started, and the forms by which players join, leave and cancel games.

use axum::extract::{Path, State};
use axum::response::Redirect;
use maud::{Markup, html};

use crate::error::{Denial, Error};
use crate::model::{self, Account, GameId, Match, Order};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{emblem, user_link};
use crate::site::problem::Reply;
use crate::site::updates::outcome;
use crate::site::{Site, forms};

pub(super) fn panel(game: &Match, visitor: &Visitor) -> Markup {
    let listing = &game.listing;
    let mine = visitor.id().and_then(|id| listing.place_of(id));
    let has_free_seat = listing.seats.iter().any(|place| place.player.is_none());
    let is_off = listing.state == model::State::Finished;
    let answer = |route: &str, class: &str, label: &str| {
        html! { form method="post" action={ "/game/" (listing.id) "/" (route) } { (forms::once()) button class=(class) { (label) } } }
    };
    html! {
        section #lobby.lobby data-status=(if is_off { "Called off" } else { "Waiting for players" }) {
            @if is_off {
                h2 { "This game was called off" }
                p.quiet { (outcome(game).unwrap_or_default()) }
                a.button href="/" { "Back to the games" }
            } @else {
                h2 { "The game starts when all are seated" }
                ul {
                    @for place in &listing.seats {
                        li {
                            (emblem(place.seat))
                            @if let Some(player) = &place.player { (user_link(&player.name)) } @else { "Open seat" }
                            @if let Some(credits) = game.settings.seat_credits.get(&place.seat) { span.quiet { (credits) " credits" } }
                            span.tag.good[place.accepted] {
                                @if place.accepted { "ready" } @else if place.player.is_some() { "invited" } @else { "free" }
                            }
                        }
                    }
                }
                p.quiet { "Share this page: " code { (visitor.peer.origin) "/game/" (listing.id) } }
                div.choices {
                    @match mine {
                        Some(place) if !place.accepted => { (answer("join", "primary", "Accept")) (answer("decline", "", "Decline")) }
                        Some(place) if place.open => (answer("decline", "", "Give up my seat")),
                        Some(_) if listing.creator != visitor.id() => (answer("decline", "", "Call it off")),
                        None if visitor.account.is_none() => a.button.primary href={ "/game/" (listing.id) "/join" } { "Log in to play" },
                        None if has_free_seat => (answer("join", "primary", "Take a seat")),
                        _ => {}
                    }
                    @if visitor.id().is_some_and(|id| game.can_be_cancelled_by(id)) { (answer("cancel", "", "Cancel the game")) }
                }
            }
        }
    }
}

fn page_of(id: GameId) -> Redirect {
    Redirect::to(&format!("/game/{id}"))
}

/// Where an invitation links to. It changes nothing, but makes sure of a log-in.
pub async fn invitation(_: Member, Path(id): Path<GameId>) -> Redirect {
    page_of(id)
}

/// An order that is refused because it `is_done`, as after a double click, has succeeded.
async fn give(
    site: &Site,
    id: GameId,
    me: &Account,
    order: Order,
    is_done: fn(&Match, Denial) -> bool,
) -> Reply<()> {
    match site.order(id, me.id, order).await {
        Err(Error::Denied(denial)) if is_done(&*site.game(id).await?, denial) => Ok(()),
        outcome => Ok(outcome.map(drop)?),
    }
}

pub async fn accept(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    give(&site, id, &me, Order::Accept, |_, denial| denial == Denial::AlreadyAccepted).await?;
    Ok(page_of(id))
}

pub async fn decline(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    let listing = &site.game(id).await?.listing;
    // All that a maker without a seat can decline is the game itself.
    let only_made_it = listing.creator == Some(me.id) && listing.place_of(me.id).is_none();
    let order = if only_made_it && !listing.has_started() { Order::Cancel } else { Order::Decline };
    give(&site, id, &me, order, |game, _| !game.listing.has_started()).await?;
    Ok(Redirect::to("/"))
}

pub async fn cancel(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    give(&site, id, &me, Order::Cancel, |game, _| game.listing.called_off.is_some()).await?;
    Ok(Redirect::to("/"))
}

pub async fn remove(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    give(&site, id, &me, Order::Remove, |_, denial| denial == Denial::AlreadyRemoved).await?;
    Ok(Redirect::to("/"))
}
