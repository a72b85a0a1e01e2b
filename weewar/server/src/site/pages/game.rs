//! A game's page: its lobby, the game itself, and afterwards its replay.

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Redirect;
use maud::{Markup, html};
use serde_json::json;
use tempi_rules::Replay;

use super::download;
use crate::model::{self, GameId, Listing, Order};
use crate::site::board::{History, Scene};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, Page, emblem, icon, user_link};
use crate::site::news::{Known, News, seat_of, sight};
use crate::site::problem::{Problem, Reply};
use crate::site::screen::{Mode, Screen, replay_page};
use crate::site::{Site, aside};

pub async fn page(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
) -> Reply<Page> {
    let game = site.game(id).await?;
    let (replay, me) = (site.replay(id).await?, seat_of(&game, visitor.id()));
    let known = Known { since: game.events, chat: 0, stamp: String::new() };
    let news = News::of(&site, game.clone(), visitor.id(), &known).await?;
    let render = move || {
        let listing = &game.listing;
        let mode = match listing.state {
            _ if !listing.has_started() => Mode::Lobby,
            model::State::Finished => Mode::Replay,
            _ if me.is_some() => Mode::Playing,
            _ => Mode::Watching,
        };
        // A running game needs only what a player may have missed since their last turn.
        let round = if mode == Mode::Replay { 0 } else { listing.round - 1 };
        let history = History::from_round(&replay, game.events as usize, round, sight(&game, me))?;
        let names = listing
            .seats
            .iter()
            .map(|it| (it.seat, it.player.as_ref().map_or("Open seat", |it| &it.name)));
        let scene = Scene::new(&game.game, names, history);
        let screen = Screen {
            title: &listing.name,
            home: html! { a.home href="/" aria-label="All games" { (layout::logo()) } },
            mode,
            over_board: over_board(listing, &visitor, mode),
            beside: beside(listing, mode, me.is_some()),
        };
        // With the time, the name differs from that of a game in another data folder.
        let live = json!({ "name": format!("game {id} {}", listing.created), "news": news });
        let body =
            html! { (screen.render(&scene)) (dialogs(listing)) (layout::data("live", &live)) };
        Ok(layout::document(&listing.name, layout::links("screen.css", "game.js"), body))
    };
    aside(render).await?
}

fn over_board(listing: &Listing, visitor: &Visitor, mode: Mode) -> Markup {
    html! {
        @if mode == Mode::Lobby { (lobby(listing, visitor)) }
        div #banner aria-hidden="true" {}
        div #card aria-live="polite" hidden {}
        button #skip type="button" hidden { "Skip" (icon("forward-turn")) }
        p #notice role="alert" {}
        p #offline role="status" hidden { "Reconnecting…" }
    }
}

fn lobby(listing: &Listing, visitor: &Visitor) -> Markup {
    let mine = visitor.id().and_then(|id| listing.place_of(id));
    let open = listing.seats.iter().any(|place| place.player.is_none());
    let answer = |route: &str, class: &str, label: &str| {
        html! { form method="post" action={ "/game/" (listing.id) "/" (route) } { button class=(class) { (label) } } }
    };
    html! {
        section.lobby {
            @if listing.state == model::State::Finished {
                h2 { "This game was called off" }
                a.button href="/" { "Back to the games" }
            } @else {
                h2 { "The game starts when all are seated" }
                ul {
                    @for place in &listing.seats {
                        li {
                            (emblem(place.seat))
                            @if let Some(player) = &place.player { (user_link(&player.name)) } @else { "Open seat" }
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
                        None if visitor.account.is_none() => a.button.primary href={ "/game/" (listing.id) "/join" } { "Log in to play" },
                        None if open => (answer("join", "primary", "Take a seat")),
                        _ => {}
                    }
                    @if mine.map_or(visitor.account.is_some() && listing.creator == visitor.id(), |place| place.accepted) {
                        (answer("decline", "", "Call it off"))
                    }
                }
            }
        }
    }
}

fn beside(listing: &Listing, mode: Mode, seated: bool) -> Markup {
    html! {
        @if mode == Mode::Replay {
            div.choices {
                a.button href={ "/game/" (listing.id) "/replay.jsonl" } { (icon("download")) "Replay file" }
                a.button href={ "/game/" (listing.id) "/replay.html" } { (icon("download")) "Web page" }
            }
        }
        @if seated {
            form #chat {
                h2 { "Chat" }
                ol #lines tabindex="0" aria-label="Chat lines" aria-live="polite" {}
                div.row {
                    input #say aria-label="Say to the players" placeholder="Say something" maxlength="500" autocomplete="off";
                    button { "Send" }
                }
            }
        }
        @if mode == Mode::Playing {
            div #leaving.choices {
                button #peace type="button" { "Offer peace" }
                button #surrender type="button" { "Surrender" }
            }
        }
        p.quiet {
            a href={ "/map/" (listing.map) } { "Map" } " · " a href="/rules" { "Rules" }
            @if listing.rated { " · Rated" }
            @if listing.pace > 0 { " · " (layout::span(listing.pace.into())) " a turn" }
        }
    }
}

fn dialogs(listing: &Listing) -> Markup {
    html! {
        dialog #build aria-labelledby="build-title" closedby="any" {
            form.heading method="dialog" {
                h2 #build-title {}
                button.plain aria-label="Close" { (icon("close")) }
            }
            div #offers {}
        }
        dialog #give-up aria-labelledby="give-up-title" closedby="any" {
            h2 #give-up-title { "Surrender this game?" }
            p { "It counts as a loss, and cannot be taken back." }
            form.choices method="dialog" {
                button { "Play on" }
                button #really-surrender.danger { "Surrender" }
            }
        }
        dialog #result aria-labelledby="result-title" closedby="any" {
            h2 #result-title.headline {}
            p #result-reason {}
            form.choices method="dialog" {
                a.button.primary href={ "/game/" (listing.id) } { "Watch the replay" }
                a.button href={ "/new?map=" (listing.map) } { "Play again" }
                button { "Close" }
            }
        }
    }
}

fn back_to(id: GameId) -> Redirect {
    Redirect::to(&format!("/game/{id}"))
}

/// Where an invitation links to. It changes nothing, but makes sure of a log-in.
pub async fn invitation(_: Member, Path(id): Path<GameId>) -> Redirect {
    back_to(id)
}

pub async fn accept(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    site.order(id, me.id, Order::Accept).await?;
    Ok(back_to(id))
}

pub async fn decline(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    site.order(id, me.id, Order::Decline).await?;
    Ok(Redirect::to("/"))
}

pub async fn remove(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    site.order(id, me.id, Order::Remove).await?;
    Ok(Redirect::to("/"))
}

/// A replay holds everyone's credits, so there is none while the game runs.
async fn finished(site: &Site, id: GameId, write: fn(&Replay) -> String) -> Reply<String> {
    if site.game(id).await?.listing.state != model::State::Finished {
        return Err(Problem::new(StatusCode::CONFLICT, "a game can be saved once it is over"));
    }
    let replay = site.replay(id).await?;
    Ok(aside(move || write(&replay)).await?)
}

pub async fn replay_file(State(site): State<Site>, Path(id): Path<GameId>) -> Reply {
    let text = finished(&site, id, Replay::to_text).await?;
    Ok(download(&format!("game-{id}.jsonl"), "application/jsonl", text))
}

pub async fn replay_viewer(State(site): State<Site>, Path(id): Path<GameId>) -> Reply {
    let page = finished(&site, id, replay_page).await?;
    Ok(download(&format!("game-{id}.html"), "text/html; charset=utf-8", page))
}
