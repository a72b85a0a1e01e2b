//! The site: pages for people, and the JSON that the board's browser code asks for.
//!
//! `board` works out what the browser draws, from a game alone. `updates`, `play` and `pages` are the
//! routes, and every request to them passes `guard` first. The browser code is in the crate's `web`
//! folder.

mod assets;
mod attention;
mod board;
mod editor;
mod fairness;
mod finished;
mod forms;
mod guard;
mod layout;
mod lessons;
mod limits;
mod pages;
mod play;
mod problem;
mod review;
mod screen;
mod thumbnail;
mod updates;

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tempi_rules::Map;

pub use screen::replay_page;

use crate::error::Error;
use crate::host::Host;
use pages::{account, admin, game, home, ladder, learn, lobby, log_in, maps, new_game, rules};

const FORM_BYTES: usize = 16 * 1024;
/// Enough for a turn of 5,000 orders.
const ORDER_BYTES: usize = 256 * 1024;

/// The host, and what the site keeps beside it.
#[derive(Clone)]
struct Site {
    host: Host,
    limits: Arc<limits::Limits>,
    recent: Arc<updates::Recent>,
    finished: Arc<finished::Finished>,
    forms: Arc<forms::Forms>,
    reviews: Arc<review::Reviews>,
}

impl Deref for Site {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

pub(crate) fn router(host: Host) -> Router {
    let site = Site {
        limits: Arc::new(limits::Limits::new(host.creations().clone())),
        host,
        recent: Arc::default(),
        finished: Arc::default(),
        forms: Arc::default(),
        reviews: Arc::default(),
    };
    let board = Router::new()
        .route("/game/{id}/news", get(updates::wait))
        .route("/game/{id}/order", post(play::order))
        .route("/game/{id}/read", post(play::read_chat))
        .route("/game/{id}/options", post(play::options))
        .route("/game/{id}/route", post(play::route))
        .route("/game/{id}/hint", post(play::hint))
        .layer(DefaultBodyLimit::max(ORDER_BYTES));
    let map_file = DefaultBodyLimit::max(Map::MAX_BYTES + FORM_BYTES);
    Router::new()
        .route("/", get(home::page))
        .route("/new", get(new_game::page).post(new_game::make))
        .route("/game/{id}", get(game::page))
        .route("/game/{id}/join", get(lobby::invitation).post(lobby::accept))
        .route("/game/{id}/decline", post(lobby::decline))
        .route("/game/{id}/remove", post(lobby::remove))
        .route("/game/{id}/cancel", post(lobby::cancel))
        .route("/game/{id}/again", get(new_game::again))
        .route("/game/{id}/review", get(pages::review::own))
        .route("/game/{id}/review/{seat}", get(pages::review::page).post(review::advance))
        .route("/game/{id}/continue", post(pages::review::play_on))
        .route("/game/{id}/history.json", get(finished::history))
        .route("/game/{id}/replay.jsonl", get(game::replay_file))
        .route("/game/{id}/replay.html", get(game::replay_viewer))
        .route("/maps", post(maps::upload).layer(map_file).get(maps::browse))
        .route("/map/{id}", get(maps::page))
        .route("/map/{id}/replace", post(maps::replace).layer(map_file))
        .route("/map/{id}/delete", post(maps::delete))
        .route("/map/{id}/map.json", get(maps::file))
        .route("/map/{id}/test", post(fairness::test_stored_map))
        .route("/test/{layout}", get(fairness::status))
        .route("/test/{layout}/cancel", post(fairness::cancel))
        .route("/map/{id}/thumbnail.svg", get(thumbnail::serve))
        .route("/ladder", get(ladder::page))
        .route("/user/{name}", get(ladder::user))
        .route("/learn", get(learn::index))
        .route("/learn/{name}", get(learn::page))
        .route("/rules", get(rules::page))
        .route("/account", get(account::page))
        .route("/account/bots", post(account::add_bot))
        .route("/account/token", post(account::renew_token))
        .route("/account/password", post(account::change_password))
        .route("/account/delete", post(account::delete))
        .route("/attention", get(attention::serve))
        .route("/admin", get(admin::page).post(admin::act))
        .route("/login", get(log_in::page).post(log_in::log_in))
        .route("/signup", get(log_in::sign_up_page).post(log_in::sign_up))
        .route("/logout", post(log_in::log_out))
        .layer(DefaultBodyLimit::max(FORM_BYTES))
        .layer(middleware::from_fn_with_state(site.clone(), forms::answer_once))
        .merge(board)
        .merge(editor::routes())
        .merge(lessons::routes().layer(DefaultBodyLimit::max(lessons::REQUEST_BYTES)))
        .fallback(async || problem::Problem::from(Error::NotFound("page")))
        .layer(middleware::from_fn_with_state(site.clone(), guard::guard))
        .route("/assets/{*path}", get(assets::serve))
        .layer(middleware::map_response(guard::harden))
        .with_state(site)
}

/// Does work that grows with a game's length away from the threads that answer requests.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    crate::blocking::run(None, work).await
}
