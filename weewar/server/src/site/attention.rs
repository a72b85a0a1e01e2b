//! What waits for a player. Every open page asks, for its title and for notifications.

use axum::Json;
use axum::extract::State;
use serde::Serialize;

use super::Site;
use super::guard::Member;
use super::problem::Reply;
use crate::model::{GameId, Listing, SECOND, now};

#[derive(Serialize)]
pub(super) struct Attention {
    waiting: Vec<Waiting>,
    unread: Vec<Unread>,
}

#[derive(Serialize)]
struct Waiting {
    game: GameId,
    name: String,
    invitation: bool,
    /// When the wait began, which tells one turn from the next.
    since: i64,
    pace: u32,
    seconds_left: Option<i64>,
}

#[derive(Serialize)]
struct Unread {
    game: GameId,
    lines: u32,
}

pub(super) async fn serve(State(site): State<Site>, Member(me): Member) -> Reply<Json<Attention>> {
    let waiting = |game: Listing| Waiting {
        game: game.id,
        invitation: game.invites(me.id),
        since: game.changed,
        pace: game.pace,
        seconds_left: game.current.and(game.deadline).map(|deadline| (deadline - now()) / SECOND),
        name: game.name,
    };
    let (games, unread) = (site.games_waiting_for(me.id).await?, site.unread_chat(me.id).await?);
    Ok(Json(Attention {
        waiting: games.into_iter().map(waiting).collect(),
        unread: unread.into_iter().map(|(game, lines)| Unread { game, lines }).collect(),
    }))
}
