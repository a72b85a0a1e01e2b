//! The site's pages and the forms on them.

pub(super) mod account;
pub(super) mod admin;
pub(super) mod game;
pub(super) mod home;
pub(super) mod ladder;
pub(super) mod learn;
pub(super) mod lobby;
pub(super) mod log_in;
pub(super) mod maps;
pub(super) mod new_game;
pub(super) mod review;
pub(super) mod rules;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

/// A file for the browser to save. Its name is ours, never a user's.
pub(super) fn download(name: &str, media_type: &str, contents: String) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)], contents)
        .into_response()
}

/// Links to the pages before and after this one, which counts from 1.
fn pager(page: u32, more: bool, address: impl Fn(u32) -> String) -> Markup {
    html! {
        @if page > 1 || more {
            nav.pager aria-label="Pages" {
                @if page > 1 { a.button href=(address(page - 1)) rel="prev" { "Previous" } }
                span { "Page " (page) }
                @if more { a.button href=(address(page + 1)) rel="next" { "Next" } }
            }
        }
    }
}
