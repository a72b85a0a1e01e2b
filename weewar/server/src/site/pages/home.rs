//! The front page: my games, with those that wait for me first, and games to join or watch.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use tempi_rules::Coord;

use super::learn;
use crate::model::{self, AccountId, GameId, Listing, SECOND, Verdict, now};
use crate::site::Site;
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, count, emblem, icon, span, thumbnail};
use crate::site::problem::Reply;

const SHOWN: u32 = 12;

pub async fn page(State(site): State<Site>, Extension(visitor): Extension<Visitor>) -> Reply<Page> {
    let me = visitor.id();
    let (mut mine, mut unread) = (Vec::new(), Vec::new());
    if let Some(me) = me {
        mine = site.games_of(me, SHOWN).await?;
        mine.extend(site.games_made_for_others(me, SHOWN).await?);
        unread = site.unread_chat(me).await?;
    }
    let others = |mut games: Vec<Listing>| {
        games.retain(|game| {
            me.is_none_or(|me| game.place_of(me).is_none() && game.creator != Some(me))
        });
        games
    };
    let open = others(site.open_games().await?);
    let running = others(site.games(model::State::Running, 0, SHOWN).await?);
    let mut replays = others(site.games(model::State::Finished, 0, SHOWN).await?);
    replays.retain(Listing::has_started);

    let is_new = mine.is_empty();
    let (waiting, rest): (Vec<_>, Vec<_>) =
        mine.into_iter().partition(|it| me.is_some_and(|me| it.waits_for(me)));
    let (finished, going): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|it| it.state == model::State::Finished);
    let title =
        if waiting.is_empty() { "Games".into() } else { format!("({}) Games", waiting.len()) };
    let lessons = html! { section #course { h2 { "Learn by playing" } (learn::list()) } };
    let content = html! {
        @if is_new { (welcome(&visitor)) (lessons) } @else { h1 { "My games" } }
        div #games {
            (section("Waiting for you", &waiting, me, &unread))
            (section("Waiting for others", &going, me, &unread))
            (section("Seats to take", &open, me, &unread))
            (section("Finished", &finished, me, &unread))
            (section("Being played now", &running, me, &unread))
            (section("Latest replays", &replays, me, &unread))
        }
        @if !is_new { (lessons) }
    };
    Ok(layout::page(&visitor, &title, content))
}

fn welcome(visitor: &Visitor) -> Markup {
    html! {
        section.welcome {
            div {
                h1 { "Every turn counts." }
                p { "Weewar is a small war on hexes: take Bases, build an army of 19 kinds of unit, \
                     and outflank your friends or the bots." }
                div.choices {
                    a.button.primary href=(learn::first_lesson()) data-next-lesson { "Learn in five minutes" }
                    @if visitor.account.is_some() {
                        a.button href="/new" { "Start a game" }
                    } @else if visitor.may_sign_up {
                        a.button href="/signup" { "Sign up and play" }
                    } @else {
                        a.button href="/login" { "Log in and play" }
                    }
                }
            }
            (quick_game_form())
        }
    }
}

/// A few hexes of the game's own art.
fn quick_game_form() -> Markup {
    const ROWS: [&[&str]; 5] = [
        &["", "woods", "mountains", "plains", "airfield:red", "plains-1 helicopter:red"],
        &[
            "base:blue",
            "plains-2 light-artillery:blue",
            "plains",
            "woods-1 heavy-trooper:red",
            "desert",
            "base:red",
        ],
        &[
            "woods-1",
            "plains-1",
            "plains tank:blue",
            "plains-2",
            "desert-1 raider:red",
            "plains",
            "mountains",
        ],
        &["plains trooper:blue", "swamp", "water", "bridge-nwse", "water-1", "harbor:red"],
        &["", "water-1", "water destroyer:blue", "water-2", "plains-2", "water speedboat:red"],
    ];
    let cells = (0..)
        .zip(ROWS)
        .flat_map(|(y, row)| (0..).zip(row).map(move |(x, cell)| (Coord::new(x, y), cell)));
    html! {
        svg.art viewBox="-36 -40 456 316" aria-hidden="true" {
            @for (at, cell) in cells.filter(|(_, cell)| !cell.is_empty()) {
                @let (x, y) = at.centre();
                g transform=(format!("translate({:.1} {:.1})", x * 64.0, y * 64.0)) {
                    use href="#slab" y="10" {}
                    @for (layer, piece) in cell.split(' ').enumerate() {
                        @let (id, seat) = piece.split_once(':').unwrap_or((piece, "nobody"));
                        use class={ "seat-" (seat) } href={ "#" (id) } transform=[(layer > 0 && seat == "red").then_some("scale(-1 1)")] {}
                        @if layer == 0 { use href="#grid" {} }
                    }
                }
            }
        }
    }
}

/// `unread` has the games with chat that the viewer has not seen, and how many lines of it.
pub(super) fn section(
    title: &str,
    games: &[Listing],
    me: Option<AccountId>,
    unread: &[(GameId, u32)],
) -> Markup {
    let unread = |game: &Listing| unread.iter().find(|it| it.0 == game.id).map(|it| it.1);
    html! {
        @if !games.is_empty() {
            section {
                h2 { (title) }
                ul.games { @for game in games { (card(game, me, unread(game))) } }
            }
        }
    }
}

fn card(game: &Listing, me: Option<AccountId>, unread: Option<u32>) -> Markup {
    let waits = me.is_some_and(|me| game.waits_for(me));
    let mine = me.and_then(|me| game.place_of(me));
    let running = game.state == model::State::Running;
    html! {
        li.card.due[waits] {
            (thumbnail(game.map))
            div {
                h3 { a.whole href={ "/game/" (game.id) } { bdi { (game.name) } } }
                ul.seats {
                    @for place in &game.seats {
                        li.active[game.current == Some(place.seat) || place.result == Some(Verdict::Victory)] {
                            (emblem(place.seat))
                            bdi { (place.player.as_ref().map_or("Open seat", |it| &it.name)) }
                            @if let Some(exit) = place.result.and_then(exit) { small { (exit) } }
                        }
                    }
                }
                p.quiet {
                    span.tag.due[waits].good[mine.is_some_and(|it| it.result == Some(Verdict::Victory))] { (standing(game, me)) }
                    @if game.has_started() { " Round " (game.round) }
                    @if let Some(deadline) = game.deadline.filter(|_| running) { " · " (span((deadline - now()) / SECOND)) " left" }
                    @if let Some(points) = mine.and_then(|it| it.rating_change) { " · " (format!("{points:+}")) " points" }
                    @if let Some(lines) = unread { " " span.tag.due { (count(lines, "new message", "new messages")) } }
                }
            }
            @if mine.is_some() && game.state == model::State::Finished {
                form.dismiss method="post" action={ "/game/" (game.id) "/remove" } {
                    button.plain aria-label="Take off my list" title="Take off my list" { (icon("close")) }
                }
            }
        }
    }
}

/// How a player went out.
fn exit(result: Verdict) -> Option<&'static str> {
    Some(match result {
        Verdict::Defeat => "defeated",
        Verdict::Surrendered => "surrendered",
        Verdict::Abandoned => "left",
        Verdict::VotedOut => "timed out",
        _ => return None,
    })
}

fn standing(game: &Listing, me: Option<AccountId>) -> &'static str {
    let waits = me.is_some_and(|me| game.waits_for(me));
    let drawn = game.seats.iter().any(|place| place.result == Some(Verdict::Draw));
    match (game.state, me.and_then(|me| game.place_of(me)?.result)) {
        (_, Some(Verdict::Victory)) => "Won",
        (_, Some(verdict)) if verdict.is_loss() => "Lost",
        (model::State::Lobby, _) if waits => "Invited",
        (model::State::Lobby, _) => "Not started",
        (model::State::Running, _) if waits => "Your turn",
        (model::State::Running, _) => "In play",
        _ if drawn => "Draw",
        _ if game.has_started() && game.called_off.is_none() => "Over",
        _ => "Called off",
    }
}
