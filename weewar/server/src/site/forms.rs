//! Forms that do their work once, however often they are sent, and answer with a redirect.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect};
use maud::{Markup, html};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::problem::{Problem, Reply};
use super::{FORM_BYTES, Site};
use crate::error::Error;
use crate::model::AccountId;
use crate::store::secrets;

/// The latest values, each for a few minutes.
struct ShortLived<K, V>(Mutex<VecDeque<(Instant, K, V)>>);

impl<K, V> Default for ShortLived<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> ShortLived<K, V> {
    const LIFE: Duration = Duration::from_secs(600);
    const MOST: usize = 4096;

    /// The value of a key. If it has none, `new` becomes that.
    fn get(&self, key: K, new: Option<V>) -> Option<V> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while all.back().is_some_and(|it| it.0.elapsed() > Self::LIFE) || all.len() > Self::MOST {
            all.pop_back();
        }
        let found = all.iter().find(|it| it.1 == key).map(|it| it.2.clone());
        found.or_else(|| new.inspect(|new| all.push_front((Instant::now(), key, new.clone()))))
    }
}

/// The headers of the redirect with which a form was answered, once it has succeeded.
type Answer = Arc<tokio::sync::Mutex<Option<HeaderMap>>>;

#[derive(Default)]
pub(super) struct Forms {
    /// By a digest of the form's address and all of its fields.
    answers: ShortLived<[u8; 32], Answer>,
    notices: ShortLived<(AccountId, String), Markup>,
}

/// The part of an address that names a notice.
#[derive(Deserialize)]
pub(super) struct NoticeQuery {
    notice: Option<String>,
}

impl Forms {
    /// Leads to a page that shows one account what came of its form. A reload shows that again.
    pub fn redirect_with(&self, page: &str, to: AccountId, notice: Markup) -> Redirect {
        let (id, joint) = (secrets::random(), if page.contains('?') { '&' } else { '?' });
        self.notices.get((to, id.clone()), Some(notice));
        Redirect::to(&format!("{page}{joint}notice={id}"))
    }

    pub fn notice(&self, to: AccountId, NoticeQuery { notice }: NoticeQuery) -> Markup {
        notice.and_then(|id| self.notices.get((to, id), None)).unwrap_or_default()
    }
}

/// A notice that something has been done.
pub(super) fn done(text: &str) -> Markup {
    html! { p.panel.fresh role="status" { (text) } }
}

/// The field that tells one showing of a form from every other.
pub(super) fn once() -> Markup {
    html! { input type="hidden" name="once" value=(secrets::random()); }
}

/// Gives a form that has [`once`] and was sent before, as by a double click, its first answer.
pub(super) async fn answer_once(State(site): State<Site>, request: Request, next: Next) -> Reply {
    let media_type = request.headers().get(header::CONTENT_TYPE);
    let is_form = media_type
        .is_some_and(|it| it.as_bytes().starts_with(b"application/x-www-form-urlencoded"));
    if request.method() != Method::POST || !is_form {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let too_long = |_| Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "the form is too long");
    let fields = to_bytes(body, FORM_BYTES).await.map_err(too_long)?;
    let has_once = fields.split(|&byte| byte == b'&').any(|field| field.starts_with(b"once="));
    let digest = Sha256::new().chain_update(parts.uri.path()).chain_update(&fields).finalize();
    let answer = has_once.then(|| site.forms.answers.get(digest.into(), Some(Answer::default())));
    let answer = answer.flatten().unwrap_or_default();
    // A browser drops the first request when it sends the second, which must not cut the work short.
    let work = tokio::spawn(async move {
        let mut answer = answer.lock().await;
        if let Some(headers) = &*answer {
            return (StatusCode::SEE_OTHER, headers.clone()).into_response();
        }
        let reply = next.run(Request::from_parts(parts, Body::from(fields))).await;
        *answer = reply.status().is_redirection().then(|| reply.headers().clone());
        reply
    });
    Ok(work.await.map_err(Error::internal)?)
}
