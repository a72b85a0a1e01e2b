//! A game's page: its lobby, the game itself, and afterwards its replay.

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use maud::{Markup, html};
use serde_json::json;
use tempi_rules::{Replay, Seat};

use super::{download, lobby};
use crate::model::{self, GameId, Match};
use crate::site::board::{CreditsShown, History, Scene};
use crate::site::guard::Visitor;
use crate::site::layout::{self, icon};
use crate::site::problem::Reply;
use crate::site::screen::{self, Mode, Screen, replay_page};
use crate::site::updates::{ClientState, GameUpdate, outcome, seat_of};
use crate::site::{Site, assets, blocking, finished};

pub async fn page(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    asked: HeaderMap,
) -> Reply {
    let game = site.game(id).await?;
    let (listing, me) = (&game.listing, seat_of(&game, visitor.id()));
    let mode = match listing.state {
        _ if !listing.has_started() => Mode::Lobby,
        model::State::Finished => Mode::Replay,
        _ if me.is_some() => Mode::Playing,
        _ => Mode::Watching,
    };
    let known = ClientState { since: game.events, ..ClientState::default() };
    let news = GameUpdate::of(&site, game.clone(), visitor.id(), &known).await?;
    let (news, history) = match mode {
        // A browser keeps this page, and so it holds nothing private.
        Mode::Replay => (news.without_chat(), None),
        _ => (news, Some(recent_history(&site, &game, me).await?)),
    };
    let unread = match visitor.id().filter(|_| me.is_some()) {
        Some(me) => {
            site.unread_chat(me).await?.into_iter().find(|it| it.0 == id).map_or(0, |it| it.1)
        }
        None => 0,
    };
    let screen = Screen {
        title: &listing.name,
        home: html! { a.home href="/" aria-label="All games" { (layout::logo()) } },
        mode,
        outcome: outcome(&game).filter(|_| mode == Mode::Replay),
        guide: html! {},
        over_board: over_board(&game, &visitor, mode),
        beside: beside(&game, &visitor, mode, me.is_some()),
    };
    let scene = Scene::new(&game.game, &layout::players(listing), history);
    // With the time, the name differs from that of a game in another data folder.
    let live =
        json!({ "name": format!("game {id} {}", listing.created), "news": news, "unread": unread });
    let body = html! { (screen.render(&scene)) (dialogs(id)) (layout::data("live", &live)) };
    let page =
        layout::document(&listing.name, layout::links(&visitor, "screen.css", "game.js"), body);
    if mode != Mode::Replay {
        return Ok(page.into_response());
    }
    let tag = assets::tag(&page.0);
    let caching = [(header::ETAG, &*tag), (header::CACHE_CONTROL, "private, no-cache")];
    Ok(match assets::is_held(&asked, &tag) {
        true => (StatusCode::NOT_MODIFIED, caching).into_response(),
        false => (caching, page).into_response(),
    })
}

/// A running game needs only what a player may have missed since their last turn.
async fn recent_history(site: &Site, game: &Match, me: Option<Seat>) -> Reply<History> {
    let (start, round) = (game.start()?, game.listing.round - 1);
    let mut events = site.events(game.listing.id, 0).await?;
    events.truncate(game.events as usize);
    Ok(blocking(move || History::from_round(start, &events, round, CreditsShown::Only(me)))
        .await??)
}

fn over_board(game: &Match, visitor: &Visitor, mode: Mode) -> Markup {
    html! {
        @if mode == Mode::Lobby { (lobby::panel(game, visitor)) }
        @if mode == Mode::Replay {
            a #review-link.button.primary href={ "/game/" (game.listing.id) "/review" } { (icon("hint")) "Review" }
        }
        (screen::overlays())
    }
}

fn beside(game: &Match, visitor: &Visitor, mode: Mode, seated: bool) -> Markup {
    let listing = &game.listing;
    html! {
        @if mode == Mode::Replay {
            div.choices {
                a.button href={ "/game/" (listing.id) "/replay.jsonl" } { (icon("download")) "Replay file" }
                a.button href={ "/game/" (listing.id) "/replay.html" } { (icon("download")) "Web page" }
                @if seated { a.button href={ "/game/" (listing.id) "/again" } { "Play again" } }
            }
        }
        @if seated {
            form #chat {
                h2 { "Chat " span #unread.tag.due hidden {} }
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
        @if mode != Mode::Replay {
            div.choices {
                @if mode != Mode::Lobby { button #cancel type="button" hidden { "Cancel the game" } }
                @if seated { (layout::notification_switch()) }
            }
        }
        p.quiet {
            @if visitor.account.is_none() { a href=(visitor.via("/login")) { "Log in" } " · " }
            a href={ "/map/" (listing.map) } { "Map" } " · " a href="/rules" { "Rules" }
            @if listing.rated { " · Rated" } @else { " · Not rated" }
            @if listing.pace > 0 { " · " (layout::span(listing.pace.into())) " a turn" }
            @if let Some(origin) = game.origin { " · Goes on from " a href={ "/game/" (origin.game) } { "game " (origin.game) } }
        }
    }
}

fn dialogs(id: GameId) -> Markup {
    html! {
        (screen::build_menu())
        dialog #give-up aria-labelledby="give-up-title" closedby="any" {
            h2 #give-up-title { "Surrender this game?" }
            p { "It counts as a loss, and cannot be taken back." }
            form.choices method="dialog" {
                button { "Play on" }
                button #really-surrender.danger { "Surrender" }
            }
        }
        dialog #call-off aria-labelledby="call-off-title" closedby="any" {
            h2 #call-off-title { "Cancel this game?" }
            p { "It ends for everyone, and counts for nobody." }
            form.choices method="post" action={ "/game/" (id) "/cancel" } {
                button formmethod="dialog" { "Play on" }
                button.danger { "Cancel the game" }
            }
        }
        dialog #result aria-labelledby="result-title" closedby="any" {
            h2 #result-title.headline {}
            p #result-reason {}
            form.choices method="dialog" {
                a #to-review.button.primary href={ "/game/" (id) "/review" } { "Review the game" }
                a #watch-replay.button href={ "/game/" (id) "?replay" } { "Watch the replay" }
                a.button href={ "/game/" (id) "/again" } { "Play again" }
                button { "Close" }
            }
        }
    }
}

pub async fn replay_file(State(site): State<Site>, Path(id): Path<GameId>) -> Reply {
    let text = finished::write(&site, id, Replay::to_text).await?;
    Ok(download(&format!("game-{id}.jsonl"), "application/jsonl", text))
}

pub async fn replay_viewer(State(site): State<Site>, Path(id): Path<GameId>) -> Reply {
    let page = finished::write(&site, id, replay_page).await?;
    Ok(download(&format!("game-{id}.html"), "text/html; charset=utf-8", page))
}
