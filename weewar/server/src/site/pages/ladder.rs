//! The ladder, and each player's own page.

use axum::Extension;
use axum::extract::{Path, Query, State};
use maud::html;
use serde::Deserialize;

use super::{home, pager};
use crate::model::Kind;
use crate::site::Site;
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, art, user_link};
use crate::site::problem::Reply;

const PER_PAGE: u32 = 100;
const GAMES_SHOWN: u32 = 24;

#[derive(Deserialize)]
pub struct Paging {
    page: Option<u32>,
}

fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Person => "person",
        Kind::Bot => "bot",
        Kind::House => "house bot",
    }
}

pub async fn page(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Query(paging): Query<Paging>,
) -> Reply<Page> {
    let page = paging.page.unwrap_or(1).max(1);
    let above = (page - 1).saturating_mul(PER_PAGE);
    let accounts = site.ladder(above, PER_PAGE + 1).await?;
    let content = html! {
        h1 { "Ladder" }
        p.quiet { "People and bots, by Elo rating. Only rated games count, and everyone joins with the first that they finish." }
        @if accounts.is_empty() {
            section.panel.centred {
                (art("trooper", "blue"))
                p { "The top place is free." }
                a.button.primary href="/new" { "Play for it" }
            }
        } @else {
            div.panel.table tabindex="0" role="region" aria-label="Ladder" {
                table.ladder {
                    thead { tr { th { "Rank" } th.text { "Player" } th { "Rating" } th { "Won" } th { "Drawn" } th { "Lost" } } }
                    tbody {
                        @for (place, account) in (1..=PER_PAGE).zip(&accounts) {
                            tr.me[Some(account.id) == visitor.id()] {
                                td { span class={ "rank-" (above + place) } { (above + place) } }
                                th.text scope="row" { (user_link(&account.name)) " " span.tag { (kind(account.kind)) } }
                                td { b { (account.rating) } }
                                td { (account.rated.victories) } td { (account.rated.draws) } td { (account.rated.losses) }
                            }
                        }
                    }
                }
            }
        }
        (pager(page, accounts.len() > PER_PAGE as usize, |page| format!("/ladder?page={page}")))
    };
    Ok(layout::page(&visitor, "Ladder", content))
}

pub async fn user(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
) -> Reply<Page> {
    let account = site.account(&name).await?;
    let record = site.record(account.id).await?;
    let games = site.latest_games_of(account.id, GAMES_SHOWN).await?;
    let challenge = [("seat1", "invite"), ("name1", &account.name)];
    let figures = [
        ("Rating", i64::from(account.rating)),
        ("Won", account.rated.victories.into()),
        ("Drawn", account.rated.draws.into()),
        ("Lost", account.rated.losses.into()),
        ("Bases taken", record.bases_captured.into()),
    ];
    let content = html! {
        div.heading {
            h1 { bdi { (account.name) } " " span.tag { (kind(account.kind)) } @if account.suspended { " " span.tag.due { "suspended" } } }
            @if account.kind != Kind::House && !account.suspended && Some(account.id) != visitor.id() {
                a.button.primary href={ "/new?" (serde_urlencoded::to_string(challenge).unwrap_or_default()) } { "Challenge" }
            }
        }
        dl.record {
            @for (label, value) in figures { div.panel { dt { (label) } dd { (value) } } }
            @if let Some(unit) = record.favourites.first() {
                div.panel { dt { "Builds most" } dd title=(unit) { (art(unit.name(), "blue")) span.unseen { (unit) } } }
            }
        }
        p.quiet { "Only rated games count as won, drawn or lost." }
        (home::section("Games", &games, None, &[]))
    };
    Ok(layout::page(&visitor, &account.name, content))
}
