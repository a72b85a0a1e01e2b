//! The orders and questions that a lesson's page sends. They have the shapes of those in `play`,
//! and each brings the whole attempt with it. Anyone may send them, and nothing is stored.

use axum::extract::{Path, State};
use axum::routing::post;
use axum::{Extension, Json, Router};
use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Coord, Seat};

use super::board::{self, CreditsShown, Highlights, Options, Route, Step};
use super::guard::Visitor;
use super::play::{OptionsQuery, RouteQuery};
use super::problem::Reply;
use super::{Site, blocking};
use crate::error::Error;
use crate::lesson::{self, Attempt, Lesson, Verdict};
use crate::model::{DraftRequest, Edit, hex};

/// Many times the longest attempt.
pub(super) const REQUEST_BYTES: usize = 8 * 1024;

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/learn/{name}/order", post(order))
        .route("/learn/{name}/options", post(options))
        .route("/learn/{name}/route", post(route))
        .route("/learn/{name}/hint", post(hint))
}

pub(super) fn find(name: &str) -> Reply<&'static Lesson> {
    Ok(lesson::named(name).ok_or(Error::NotFound("lesson"))?)
}

/// An attempt, as the browser keeps it.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    orders: Vec<Action<Coord>>,
    /// How often the orders have changed.
    version: u32,
}

#[derive(Deserialize)]
struct Request<T> {
    attempt: Kept,
    #[serde(flatten)]
    question: T,
}

impl<T> Request<T> {
    async fn attempt(&self, site: &Site, visitor: &Visitor, name: &str) -> Reply<Attempt<'static>> {
        site.limits.lesson(visitor.peer.ip).await?;
        Ok(Attempt::after(find(name)?, &self.attempt.orders)?)
    }
}

/// The fields of a game's update that the board needs, and what is particular to a lesson.
#[derive(Serialize)]
pub(super) struct LessonUpdate {
    me: Seat,
    turn: Option<Seat>,
    first: usize,
    steps: Vec<Step>,
    draft: Vec<Step>,
    dropped: [(); 0],
    version: u32,
    basis: u32,
    highlights: Highlights,
    attempt: Kept,
    tip: Option<usize>,
    verdict: Option<Verdict>,
    comment: Option<&'static str>,
}

impl LessonUpdate {
    /// For a browser that has the `first` events as final.
    pub fn new(
        lesson: &Lesson,
        attempt: &Attempt<'static>,
        first: usize,
        version: u32,
    ) -> Reply<Self> {
        let (me, is_open) = (Attempt::LEARNER, attempt.verdict().is_none());
        let shown = CreditsShown::Only(Some(me));
        let mut steps = board::steps(&mut lesson.start.clone(), attempt.events(), shown)?;
        let draft = steps.split_off(final_events(attempt));
        Ok(Self {
            me,
            turn: is_open.then_some(me),
            first,
            steps: steps.split_off(first),
            draft,
            dropped: [],
            version,
            basis: version,
            highlights: Highlights::of(attempt.game(), Some(me)),
            attempt: Kept { orders: attempt.orders().into(), version },
            tip: attempt.tip(),
            verdict: attempt.verdict(),
            comment: attempt.comment(),
        })
    }
}

fn final_events(attempt: &Attempt) -> usize {
    attempt.events().len() - attempt.undoable()
}

#[derive(Deserialize)]
struct Sent {
    /// Without one, the page only asks whether the server is there.
    order: Option<Order>,
}

#[derive(Deserialize)]
struct Order {
    draft: DraftRequest,
}

async fn order(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
    Json(request): Json<Request<Sent>>,
) -> Reply<Json<LessonUpdate>> {
    let (lesson, mut attempt) = (find(&name)?, request.attempt(&site, &visitor, &name).await?);
    let (first, edit) = (final_events(&attempt), request.question.order.map(|it| it.draft.edit));
    let version = request.attempt.version.saturating_add(edit.is_some().into());
    match edit {
        Some(Edit::Add(orders) | Edit::Confirm(orders)) => {
            orders.into_iter().try_for_each(|order| attempt.order(order))?;
        }
        Some(Edit::TakeBack) if attempt.undoable() > 0 => {
            attempt = Attempt::after(lesson, &attempt.orders()[..attempt.orders().len() - 1])?;
        }
        _ => {}
    }
    LessonUpdate::new(lesson, &attempt, first, version).map(Json)
}

async fn options(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
    Json(request): Json<Request<OptionsQuery>>,
) -> Reply<Json<Options>> {
    let attempt = request.attempt(&site, &visitor, &name).await?;
    let (game, viewer) = (attempt.game(), attempt.verdict().is_none().then_some(Attempt::LEARNER));
    Ok(Json(Options::at(game, viewer, hex(game, request.question.at)?)))
}

async fn route(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
    Json(request): Json<Request<RouteQuery>>,
) -> Reply<Json<Route>> {
    let attempt = request.attempt(&site, &visitor, &name).await?;
    let (game, RouteQuery { at, to }) = (attempt.game(), request.question);
    Ok(Json(Route::find(game, hex(game, at)?, hex(game, to)?).unwrap_or_default()))
}

async fn hint(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
    Json(request): Json<Request<()>>,
) -> Reply<Json<Hint>> {
    site.limits.lesson_hint(visitor.peer.ip).await?;
    let attempt = request.attempt(&site, &visitor, &name).await?;
    Ok(Json(blocking(move || attempt.hint()).await?.into_iter().collect()))
}

/// It is empty if the lesson can no longer be solved.
type Hint = Vec<Action<Coord>>;
