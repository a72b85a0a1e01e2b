//! What comes before every ELIZA route: the body's limit, the log-in and the rate.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use tempi_eliza::wire;
use tokio::time::timeout;

use super::Failure;
use crate::host::Host;
use crate::http::{Peer, subscriber};
use crate::model::{Account, AccountId};
use crate::rate::Limit;

const BODY_TIME: Duration = Duration::from_secs(20);
/// No old client understands 429. Only one with very many requests in flight ever waits this long.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, PartialEq, Eq, Hash)]
enum RateKey {
    Account(AccountId),
    Address(IpAddr),
}

pub(super) struct Access {
    host: Host,
    requests: Limit<RateKey>,
}

impl Access {
    pub fn new(host: Host) -> Arc<Self> {
        let rate = host.options().rate.get();
        Arc::new(Self { host, requests: Limit::new(rate, Duration::from_secs(1) / rate) })
    }

    async fn slow_down(&self, key: RateKey) -> Result<(), Failure> {
        self.requests
            .wait(&key, LONGEST_WAIT)
            .await
            .map_err(|_| Failure::wait("Too many requests at once.", Duration::from_secs(10)))
    }
}

/// The account whose name and token came with the request. A route that asks for it needs a log-in.
#[derive(Clone)]
pub(super) struct Caller(pub Account);

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let refusal =
            || Failure::new(StatusCode::UNAUTHORIZED, "Log in with your account's name and token.");
        parts.extensions.remove().ok_or_else(refusal)
    }
}

pub(super) async fn admit(
    State(access): State<Arc<Access>>,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    // Read even where it is ignored: that answers `Expect: 100-continue` and keeps the connection usable.
    let (mut parts, body) = request.into_parts();
    let most = wire::Request::MAX_BYTES;
    let body = timeout(BODY_TIME, to_bytes(body, most))
        .await
        .map_err(|_| {
            Failure::new(StatusCode::REQUEST_TIMEOUT, "The request did not arrive in time.")
        })?
        .map_err(|_| {
            Failure::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("A request is at most {most} bytes."),
            )
        })?;

    let account = match credentials(&parts.headers) {
        Some((name, token)) => access.host.token_holder(name, token).await?,
        None => None,
    };
    access
        .slow_down(
            account
                .as_ref()
                .map_or(RateKey::Address(subscriber(peer.ip)), |it| RateKey::Account(it.id)),
        )
        .await?;
    if let Some(account) = account {
        parts.extensions.insert(Caller(account));
    }
    Ok(next.run(Request::from_parts(parts, Body::from(body))).await)
}

fn credentials(headers: &HeaderMap) -> Option<(String, String)> {
    let (scheme, encoded) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("basic").then_some(())?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    pair.split_once(':').map(|(name, token)| (name.to_owned(), token.to_owned()))
}
