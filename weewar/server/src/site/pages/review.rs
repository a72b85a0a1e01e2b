//! The page of a review, and playing on from one of its turns.

use axum::extract::{Path, State};
use axum::response::Redirect;
use axum::{Extension, Form};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;
use tempi_bots::Level;
use tempi_rules::Seat;

use crate::model::{GameId, Listing};
use crate::site::board::{History, Scene};
use crate::site::finished::finished_game;
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, Page, emblem};
use crate::site::problem::{Problem, Reply};
use crate::site::review::game_with;
use crate::site::screen::{self, Mode, Screen};
use crate::site::updates::seat_of;
use crate::site::{Site, forms};

/// Leads to the review of the visitor's own seat, or else of the first.
pub async fn own(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    let game = finished_game(&site, id).await?;
    let seat = seat_of(&game, Some(me.id)).unwrap_or(game.listing.seats[0].seat);
    Ok(Redirect::to(&format!("/game/{id}/review/{seat}")))
}

pub async fn page(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Path((id, seat)): Path<(GameId, Seat)>,
) -> Reply<Page> {
    let game = game_with(&site, id, seat).await?;
    let (listing, is_own) = (&game.listing, seat_of(&game, Some(me.id)) == Some(seat));
    let title = format!("Review of {}", listing.name);
    let screen = Screen {
        title: &title,
        home: html! { a.home href="/" aria-label="All games" { (layout::logo()) } },
        mode: Mode::Review,
        outcome: None,
        guide: panel(listing, seat),
        over_board: html! {},
        beside: html! {},
    };
    let scene = Scene::new(&game.game, &layout::players(listing), Some(History::still(&game.game)));
    let review = json!({ "seat": seat, "own": is_own });
    let body = html! { (screen.render(&scene)) (layout::data("review", &review)) };
    Ok(layout::document(&title, screen::links(&visitor, "review.js"), body))
}

fn panel(listing: &Listing, seat: Seat) -> Markup {
    let id = listing.id;
    let replaces_people = listing.seats.iter().any(|it| it.seat != seat && !it.is_house());
    html! {
        p #caption aria-live="polite" {}
        section #findings aria-label="The review" tabindex="0" {
            div #working {
                label { "The bot is going through the game… " progress #progress value="0" {} }
            }
            p #trouble.complaint role="alert" hidden {}
            div #turn-review hidden {
                h2 { "The turns that cost most" }
                div #costliest role="group" aria-label="Turns" {}
                p #verdict {}
                p #difference {}
                div #lines-of-play role="group" aria-label="What the board shows" {}
                form #play-on method="post" action={ "/game/" (id) "/continue" } {
                    (forms::once())
                    input #after type="hidden" name="after";
                    button.primary { "Play on from here" }
                    @if replaces_people {
                        label {
                            span.unseen { "Level of the bot that plays for the others" }
                            (layout::menu("level", Level::Easy.name(), Level::ALL.iter().map(|it| (it.name(), format!("Against: {it}")))))
                        }
                    }
                    small.quiet { "It starts a new game at this turn, which is not rated." }
                }
                div #ledger {}
                details { summary { "Every order" } ol #orders {} }
            }
            p #faultless hidden {}
            div #overview {}
            nav.choices aria-label="Other players’ reviews, and the game" {
                @for (other, name) in layout::players(listing).into_iter().filter(|it| it.0 != seat) {
                    a.button href={ "/game/" (id) "/review/" (other) } { (emblem(other)) span { "Review " bdi { (name) } } }
                }
                a.button href={ "/game/" (id) } { "Back to the game" }
            }
            (screen::keys(Mode::Review))
        }
    }
}

#[derive(Deserialize)]
pub struct Point {
    after: u32,
    level: Option<String>,
}

pub async fn play_on(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
    Form(Point { after, level }): Form<Point>,
) -> Reply<Redirect> {
    let game = finished_game(&site, id).await?;
    let level = level.map_or(Ok(Level::Easy), |level| level.parse());
    let level = level.map_err(|error| Problem::invalid(&error.to_string()))?;
    site.limits.creation(me.id)?;
    Ok(Redirect::to(&format!("/game/{}", site.continue_game(game, after, me.id, level).await?)))
}
