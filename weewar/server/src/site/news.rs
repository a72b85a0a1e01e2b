//! Keeping a game's page up to date.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use tempi_rules::{Game, Seat};

use super::board::{self, Outlook, Sight, Step};
use super::guard::Visitor;
use super::problem::Reply;
use super::{Site, aside};
use crate::model::{self, AccountId, GameId, Match, SECOND, now};

/// Shorter than the silence that proxies allow.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

/// The games as they were when browsers were last told of them. What has happened since is played
/// on from one of these, and not from the game's start.
#[derive(Default)]
pub(super) struct Recent(Mutex<VecDeque<Arc<Match>>>);

impl Recent {
    const KEPT: usize = 128;

    /// Keeps a game, and gives the same game as it was after fewer events, if that is kept.
    fn swap(&self, game: &Arc<Match>, events: u32) -> Option<Arc<Match>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is = |it: &Match, events| (it.listing.id, it.events) == (game.listing.id, events);
        kept.retain(|it| !is(it, game.events));
        kept.push_front(game.clone());
        kept.truncate(Self::KEPT);
        kept.iter().find(|it| is(it, events)).cloned()
    }
}

/// What a browser has already been told.
#[derive(Deserialize)]
pub(super) struct Known {
    pub since: u32,
    #[serde(default)]
    pub chat: u32,
    #[serde(default)]
    pub stamp: String,
}

#[derive(Serialize)]
pub(super) struct News {
    stamp: String,
    seating: String,
    phase: model::State,
    me: Option<Seat>,
    turn: Option<Seat>,
    seconds_left: Option<i64>,
    chat: Vec<Line>,
    first: u32,
    steps: Vec<Step>,
    outlook: Outlook,
}

#[derive(Serialize)]
struct Line {
    id: u32,
    name: String,
    text: String,
}

pub(super) fn seat_of(game: &Match, account: Option<AccountId>) -> Option<Seat> {
    Some(game.listing.place_of(account?)?.seat)
}

pub(super) fn sight(game: &Match, viewer: Option<Seat>) -> Sight {
    if game.listing.state == model::State::Finished { Sight::Everyone } else { Sight::Only(viewer) }
}

/// Changes with whatever makes the page itself different.
fn seating(Match { listing, .. }: &Match) -> String {
    if listing.has_started() {
        return "started".into();
    }
    format!("{}-{}", listing.state.name(), listing.seats.iter().filter(|it| it.accepted).count())
}

fn stamp(game: &Match) -> String {
    format!("{}-{}-{}", game.events, game.chat, seating(game))
}

impl News {
    pub async fn of(
        site: &Site,
        game: Arc<Match>,
        account: Option<AccountId>,
        known: &Known,
    ) -> Reply<Self> {
        let (listing, me) = (&game.listing, seat_of(&game, account));
        let mut chat = Vec::new();
        if me.is_some() && known.chat < game.chat {
            let lines = (known.chat..).zip(site.chat(listing.id, known.chat).await?);
            chat.extend(lines.map(|(id, line)| Line { id, name: line.name, text: line.text }));
        }
        let running = listing.state == model::State::Running;
        let deadline = listing.deadline.filter(|_| running);
        Ok(Self {
            stamp: stamp(&game),
            // After a backup is restored a page can be ahead of the game, and must start again.
            seating: if known.since > game.events { String::new() } else { seating(&game) },
            phase: if listing.has_started() { listing.state } else { model::State::Lobby },
            me,
            turn: listing.current,
            seconds_left: deadline.map(|deadline| (deadline - now()) / SECOND),
            chat,
            first: known.since,
            steps: steps_since(site, &game, known.since, sight(&game, me)).await?,
            outlook: if running { Outlook::of(&game.game, me) } else { Outlook::default() },
        })
    }
}

async fn steps_since(site: &Site, game: &Arc<Match>, since: u32, sight: Sight) -> Reply<Vec<Step>> {
    let earlier = site.recent.swap(game, since);
    if since >= game.events {
        return Ok(Vec::new());
    }
    let (mut board, from) = match earlier {
        Some(earlier) => (earlier.game.clone(), since),
        None => {
            (Game::new(game.game.map().clone(), &game.settings).map_err(crate::Error::from)?, 0)
        }
    };
    let mut events = site.events(game.listing.id, from).await?;
    events.truncate((game.events - from) as usize);
    let work = move || {
        let (known, new) = events.split_at((since - from) as usize);
        known.iter().try_for_each(|&event| board.apply(event))?;
        board::steps(&mut board, new, sight)
    };
    Ok(aside(work).await??)
}

/// Answers once there is something that the browser does not know, or after a while.
pub(super) async fn wait(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    Query(known): Query<Known>,
) -> Reply<Json<News>> {
    let mut watch = site.watch(id).await?;
    tokio::select! {
        _ = watch.wait_for(|game| stamp(game) != known.stamp) => {}
        () = tokio::time::sleep(LONGEST_WAIT) => {}
        () = site.stopping() => {}
    }
    let game = watch.borrow().clone();
    News::of(&site, game, visitor.id(), &known).await.map(Json)
}
