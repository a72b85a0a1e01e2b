//! The reviews that are being worked out or have been, and what a review's page is sent.
//!
//! A review goes on only while a page asks for it, so one that nobody waits for costs nothing more.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use serde::Serialize;
use tempi_rules::{Event, Seat};

use super::Site;
use super::board::{CreditsShown, History};
use super::finished::finished_game;
use super::guard::Member;
use super::problem::Reply;
use crate::error::Error;
use crate::model::{AccountId, GameId, Match};
use crate::review::{Comparison, Outcome, Overview, Review};

/// A request is answered after the first step that ends later than this.
const ANSWER_AFTER: Duration = Duration::from_millis(400);

type Shared = Arc<tokio::sync::Mutex<Option<Review>>>;

/// The latest used first.
#[derive(Default)]
pub(super) struct Reviews(Mutex<VecDeque<((GameId, Seat), Shared)>>);

impl Reviews {
    const KEPT: usize = 64;

    /// `may_start` is asked if the review is a new one.
    fn get(&self, key: (GameId, Seat), may_start: impl FnOnce() -> Reply<()>) -> Reply<Shared> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let review = match all.iter().position(|it| it.0 == key).and_then(|index| all.remove(index))
        {
            Some((_, review)) => review,
            None => may_start().map(|()| Shared::default())?,
        };
        all.push_front((key, review.clone()));
        all.truncate(Self::KEPT);
        Ok(review)
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    /// From 0 to 1.
    progress: f32,
    overview: Overview,
    /// The costliest first. None until the work is done.
    turns: Option<Vec<ShownTurn>>,
}

#[derive(Serialize)]
struct ShownTurn {
    round: u32,
    /// How many of the game's events came before it.
    after: usize,
    played: Line,
    as_rolled: Option<f32>,
    bots: Line,
    reasons: Vec<tempi_bots::Step>,
}

/// One way to play a turn.
#[derive(Serialize)]
struct Line {
    history: History,
    #[serde(flatten)]
    outcome: Outcome,
}

impl ShownTurn {
    fn new(
        Comparison { turn, played, as_rolled, bots_events, reasons, bots }: &Comparison,
    ) -> Reply<Self> {
        let line = |events: &[Event], outcome: &Outcome| {
            let history =
                History::from_round(turn.start.clone(), events, 0, CreditsShown::Everyone)?;
            Reply::Ok(Line { history, outcome: outcome.clone() })
        };
        Ok(Self {
            round: turn.start.round(),
            after: turn.first,
            played: line(&turn.events, played)?,
            as_rolled: *as_rolled,
            bots: line(bots_events, bots)?,
            reasons: reasons.clone(),
        })
    }
}

/// A finished game that has this seat.
pub(super) async fn game_with(site: &Site, id: GameId, seat: Seat) -> Reply<Arc<Match>> {
    let game = finished_game(site, id).await?;
    game.settings.seats.get(&seat).ok_or(Error::NotFound("seat in this game"))?;
    Ok(game)
}

async fn begin(site: &Site, game: &Match, seat: Seat, by: AccountId) -> Reply<Review> {
    let (start, events) = (game.start()?, site.events(game.listing.id, 0).await?);
    let from = game.origin.map_or(0, |origin| origin.events as usize);
    Ok(site.think_for(by, move || Review::new(start, &events, from, seat)).await??)
}

/// Takes a review some steps further, and says how it stands.
pub(super) async fn advance(
    State(site): State<Site>,
    Member(me): Member,
    Path((id, seat)): Path<(GameId, Seat)>,
) -> Reply<Json<Report>> {
    let game = game_with(&site, id, seat).await?;
    let shared = site.reviews.get((id, seat), || site.limits.review(me.id))?;
    let (asked, mut held) = (Instant::now(), shared.lock_owned().await);
    loop {
        match &*held {
            None => *held = Some(begin(&site, &game, seat, me.id).await?),
            Some(review) if review.costliest().is_some() || asked.elapsed() > ANSWER_AFTER => {
                let turns = review.costliest().map(|all| all.iter().map(ShownTurn::new).collect());
                let (progress, overview) = (review.progress(), review.overview.clone());
                return Ok(Json(Report { progress, overview, turns: turns.transpose()? }));
            }
            // The lock goes with the work, so that the step counts even if the page has gone.
            Some(_) => {
                let step = move || {
                    held.iter_mut().for_each(Review::step);
                    held
                };
                held = site.think_for(me.id, step).await?;
            }
        }
    }
}
