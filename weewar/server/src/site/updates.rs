//! Keeping a game's page up to date.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use tempi_rules::{Event, Seat};

use super::board::{self, CreditsShown, Highlights, Step};
use super::guard::Visitor;
use super::problem::Reply;
use super::{Site, blocking, layout};
use crate::model::{self, AccountId, CallOff, ChatLine, Dropped, GameId, Match, SECOND, now};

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
#[derive(Default, Deserialize)]
pub(super) struct ClientState {
    pub since: u32,
    #[serde(default)]
    pub chat: u32,
    #[serde(default)]
    pub stamp: String,
    #[serde(default)]
    pub version: u32,
}

#[derive(Serialize)]
pub(super) struct GameUpdate {
    stamp: String,
    seating: String,
    phase: model::State,
    me: Option<Seat>,
    turn: Option<Seat>,
    pace: u32,
    seconds_left: Option<i64>,
    chat: Vec<ChatLine>,
    /// How many lines have been written, of which these have been removed.
    chat_lines: u32,
    removed_chat: Vec<u32>,
    first: u32,
    steps: Vec<Step>,
    /// Grows with every change to the events or the draft, so a late answer is known as such.
    version: u32,
    basis: u32,
    draft: Vec<Step>,
    dropped: Vec<Dropped>,
    highlights: Highlights,
    outcome: Option<String>,
    rating_change: Option<i32>,
    can_cancel: bool,
}

pub(super) fn seat_of(game: &Match, account: Option<AccountId>) -> Option<Seat> {
    Some(game.listing.place_of(account?)?.seat)
}

pub(super) fn credits_shown(game: &Match, viewer: Option<Seat>) -> CreditsShown {
    if game.listing.state == model::State::Finished {
        CreditsShown::Everyone
    } else {
        CreditsShown::Only(viewer)
    }
}

/// Why a game is over, once it is.
pub(super) fn outcome(game: &Match) -> Option<String> {
    let listing = &game.listing;
    let called_off = match listing.called_off {
        Some(CallOff::Declined) => "A player declined it.",
        Some(CallOff::Expired) => "Its seats were not all taken in time.",
        Some(CallOff::Cancelled) => "It was cancelled, and counts for nobody.",
        Some(CallOff::Stopped) => "The host stopped this game, and it counts for nobody.",
        None => return board::why_it_ended(&game.game, &layout::players(listing)),
    };
    Some(called_off.into())
}

/// Changes with whatever makes the page itself different.
fn seating(Match { listing, .. }: &Match) -> String {
    if listing.has_started() && listing.called_off.is_none() {
        return "started".into();
    }
    let taken = listing.seats.iter().filter(|it| it.accepted).map(|it| it.seat.name());
    format!("{}-{}", listing.state.name(), taken.collect::<String>())
}

fn version(game: &Match, me: Option<Seat>) -> u32 {
    game.events + me.map_or(0, |seat| game.draft(seat).edits)
}

fn stamp(game: &Match, account: Option<AccountId>) -> String {
    let version = version(game, seat_of(game, account));
    format!("{version}-{}-{}-{}", game.chat, game.removed_chat.len(), seating(game))
}

impl GameUpdate {
    pub async fn of(
        site: &Site,
        game: Arc<Match>,
        account: Option<AccountId>,
        known: &ClientState,
    ) -> Reply<Self> {
        let (listing, me) = (&game.listing, seat_of(&game, account));
        let mut chat = Vec::new();
        if me.is_some() && known.chat < game.chat {
            chat = site.chat(listing.id, known.chat).await?;
            chat.retain(|line| line.id < game.chat);
        }
        let deadline = listing.deadline.filter(|_| listing.state == model::State::Running);
        let (draft, highlights) = draft_and_highlights(game.clone(), me).await?;
        let version = version(&game, me);
        // After a backup is restored a page can be ahead of the game, and must start again.
        let is_ahead = known.since > game.events || known.version > version;
        Ok(Self {
            stamp: stamp(&game, account),
            seating: if is_ahead { String::new() } else { seating(&game) },
            phase: if listing.has_started() { listing.state } else { model::State::Lobby },
            me,
            turn: listing.current,
            pace: listing.pace,
            seconds_left: deadline.map(|deadline| (deadline - now()) / SECOND),
            chat,
            chat_lines: game.chat,
            removed_chat: game.removed_chat.clone(),
            first: known.since,
            steps: steps_since(site, &game, known.since, credits_shown(&game, me)).await?,
            version,
            basis: me.map_or(game.events, |seat| game.basis(seat)),
            draft,
            dropped: me.map(|seat| game.draft(seat).dropped.clone()).unwrap_or_default(),
            highlights,
            outcome: outcome(&game),
            rating_change: account.and_then(|id| listing.place_of(id)?.rating_change),
            can_cancel: account.is_some_and(|id| game.can_be_cancelled_by(id)),
        })
    }

    /// The same, but it leaves the chat for the page to ask for.
    pub fn without_chat(self) -> Self {
        Self { chat: Vec::new(), chat_lines: 0, stamp: String::new(), ..self }
    }
}

async fn draft_and_highlights(
    game: Arc<Match>,
    me: Option<Seat>,
) -> Reply<(Vec<Step>, Highlights)> {
    if game.listing.state != model::State::Running {
        return Ok(Default::default());
    }
    blocking(move || {
        let actions = me.iter().flat_map(|&seat| &game.draft(seat).actions);
        let events: Vec<_> = actions.map(|&action| Event::Act { action, battle: None }).collect();
        let steps = board::steps(&mut game.latest().clone(), &events, CreditsShown::Only(me))?;
        Ok((steps, Highlights::of(&game.board_for(me)?, me)))
    })
    .await?
}

async fn steps_since(
    site: &Site,
    game: &Arc<Match>,
    since: u32,
    credits_shown: CreditsShown,
) -> Reply<Vec<Step>> {
    let earlier = site.recent.swap(game, since);
    if since >= game.events {
        return Ok(Vec::new());
    }
    let (mut board, from) = match earlier {
        Some(earlier) => (earlier.game.clone(), since),
        None => (game.start()?, 0),
    };
    let mut events = site.events(game.listing.id, from).await?;
    events.truncate((game.events - from) as usize);
    let work = move || {
        let (known, new) = events.split_at((since - from) as usize);
        known.iter().try_for_each(|&event| board.apply(event))?;
        board::steps(&mut board, new, credits_shown)
    };
    Ok(blocking(work).await??)
}

/// Answers once there is something that the browser does not know, or after a while.
pub(super) async fn wait(
    State(site): State<Site>,
    Extension(mut visitor): Extension<Visitor>,
    Path(id): Path<GameId>,
    Query(known): Query<ClientState>,
) -> Reply<Json<GameUpdate>> {
    let (mut watch, mut log_outs) = (site.watch(id).await?, site.watch_log_outs());
    let account = visitor.id();
    let logged_out = async {
        while log_outs.changed().await.is_ok() && visitor.check_again(&site).await.is_ok() {
            if visitor.id() != account {
                break;
            }
        }
    };
    tokio::select! {
        _ = watch.wait_for(|game| stamp(game, account) != known.stamp) => {}
        () = logged_out => {}
        () = tokio::time::sleep(LONGEST_WAIT) => {}
        () = site.stopping() => {}
    }
    // In this order, so that nothing written after the end of a log-in is sent to it.
    let game = site.game(id).await?;
    visitor.check_again(&site).await?;
    GameUpdate::of(&site, game, visitor.id(), &known).await.map(Json)
}
