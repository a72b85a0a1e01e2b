//! Requests that fail, and how a browser is told.

use std::time::Duration;

use axum::body::to_bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use maud::html;
use serde_json::json;
use tempi_rules::Refusal;

use super::guard::Visitor;
use super::layout;
use crate::error::{Denial, Error, sentence};
use crate::rate;

pub(super) type Reply<T = Response> = Result<T, Problem>;

/// A status and a sentence for the user.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub status: StatusCode,
    pub message: String,
    /// When to try again, if it is past a limit.
    pub retry_after: Option<Duration>,
}

impl Problem {
    pub fn new(status: StatusCode, message: &str) -> Self {
        Self { status, message: sentence(message), retry_after: None }
    }

    pub fn invalid(message: &str) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// Answers with its status and headers, and any body.
    pub fn respond(&self, body: impl IntoResponse) -> Response {
        (self.status, self.retry_after.map(rate::retry_after), body).into_response()
    }

    /// The problem that a reply stands for, unless it is a success or already a page.
    pub async fn behind(reply: Response) -> Result<Response, Self> {
        let status = reply.status();
        let media_type = reply.headers().get(header::CONTENT_TYPE);
        let is_page = media_type.is_some_and(|it| it.as_bytes().starts_with(b"text/html"));
        if status.as_u16() < 400 || is_page {
            return Ok(reply);
        }
        if let Some(problem) = reply.extensions().get::<Self>() {
            return Err(problem.clone());
        }
        // The replies of axum's extractors are plain text.
        let text = to_bytes(reply.into_body(), 4096).await.unwrap_or_default();
        let text = std::str::from_utf8(&text).ok().filter(|text| !text.is_empty());
        Err(Self::new(status, text.or(status.canonical_reason()).unwrap_or_default()))
    }

    pub fn page(self, visitor: &Visitor) -> Response {
        let title =
            if self.status == StatusCode::NOT_FOUND { "Off the map" } else { "That did not work" };
        let body = html! {
            section.panel.narrow.centred {
                (layout::art("submarine", "red"))
                h1 { (title) }
                p { (self.message) }
                a.button href="/" { "Back to the games" }
            }
        };
        self.respond(layout::page(visitor, title, body))
    }

    pub fn json(self) -> Response {
        self.respond(Json(json!({ "error": self.message })))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        self.respond((Extension(self.clone()), self.message.clone()))
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Storage(cause) => {
                let message =
                    format!("nothing was changed, because the server's database failed: {cause}");
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, &message);
            }
            // Its text may name the server's files, and is in the log.
            _ if error.is_fault() => {
                let message = "the server could not do that, and nothing was changed";
                return Self::new(StatusCode::INTERNAL_SERVER_ERROR, message);
            }
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::WrongLogin | Error::Denied(Denial::NotAPlayer | Denial::Suspended) => {
                StatusCode::FORBIDDEN
            }
            Error::Denied(_) => StatusCode::CONFLICT,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, &error.to_string())
    }
}

impl From<Denial> for Problem {
    fn from(denial: Denial) -> Self {
        Error::from(denial).into()
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Error::from(refusal).into()
    }
}
