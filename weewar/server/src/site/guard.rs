//! What every request to the site passes: who it is from, and whether another site sent it.

use std::net::IpAddr;

use axum::Extension;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite, time};

use super::Site;
use super::problem::{Problem, Reply};
use crate::http::Peer;
use crate::model::{Account, AccountId};

const POLICY: &str = "default-src 'self'; img-src 'self' data:; object-src 'none'; \
                      base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
const SESSION_DAYS: i64 = 30;
/// Any of these shows that a request was passed on, and so may come from anywhere.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/// Whoever sent a request.
#[derive(Clone)]
pub(super) struct Visitor {
    pub account: Option<Account>,
    /// The key in their cookie, if it is good. The local player has none.
    pub session: Option<String>,
    pub peer: Peer,
    pub may_sign_up: bool,
    /// The path that they asked for.
    pub path: String,
    /// The page to come back to after a log-in.
    pub back: String,
}

impl Visitor {
    pub fn id(&self) -> Option<AccountId> {
        self.account.as_ref().map(|account| account.id)
    }

    /// The address of the page for logging in or signing up, from which they come back here.
    pub fn via(&self, path: &str) -> String {
        match &*self.back {
            "/" => path.into(),
            back => format!(
                "{path}?{}",
                serde_urlencoded::to_string([("next", back)]).unwrap_or_default()
            ),
        }
    }

    /// Asks again who they are, after a wait in which their log-in may have ended.
    pub async fn check_again(&mut self, site: &Site) -> Reply<()> {
        if let Some(key) = &self.session {
            self.account = site.session(key).await?;
        }
        Ok(())
    }

    /// The header that stores a session's key in the browser, or with no key removes it.
    pub fn set_cookie(&self, key: Option<&str>) -> [(HeaderName, String); 1] {
        let cookie = Cookie::build((self.cookie_name(), key.unwrap_or_default()))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.is_secure())
            .max_age(time::Duration::days(key.map_or(0, |_| SESSION_DAYS)));
        [(header::SET_COOKIE, cookie.to_string())]
    }

    fn is_secure(&self) -> bool {
        self.peer.origin.starts_with("https:")
    }

    /// With the prefix, a browser lets no other subdomain set the cookie.
    fn cookie_name(&self) -> &'static str {
        if self.is_secure() { "__Host-tempi" } else { "tempi" }
    }

    async fn identify(&mut self, site: &Site, headers: &HeaderMap) -> Reply<()> {
        let lines = headers.get_all(header::COOKIE).into_iter();
        let key = lines
            .flat_map(|line| {
                Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten()
            })
            .find(|cookie| cookie.name() == self.cookie_name())
            .map(|cookie| cookie.value().to_owned());
        if let Some(key) = key {
            self.account = site.session(&key).await?;
            self.session = self.account.is_some().then_some(key);
        }
        if self.account.is_none() && site.options().local_play && is_local(self.peer.ip, headers) {
            // While the disk is full that account cannot be made, and pages can still be read.
            self.account = site.local_player().await.ok().filter(|account| !account.suspended);
        }
        Ok(())
    }
}

/// The account of a visitor who must have one. Others are sent to log in.
pub(super) struct Member(pub Account);

impl<S: Sync> FromRequestParts<S> for Member {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        match parts.extensions.get::<Visitor>() {
            Some(Visitor { account: Some(account), .. }) => Ok(Self(account.clone())),
            Some(visitor) if parts.method == Method::GET => {
                Err(Redirect::to(&visitor.via("/login")).into_response())
            }
            _ => Err(Problem::new(StatusCode::FORBIDDEN, "log in first").into_response()),
        }
    }
}

pub(super) async fn guard(
    State(site): State<Site>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
    let wants_page = accepted.is_some_and(|it| it.contains("text/html"));
    let (may_sign_up, path) = (site.options().sign_up, request.uri().path().to_owned());
    let page = request.uri().path_and_query().filter(|_| request.method() == Method::GET);
    let back = page.map_or("/", |page| page.as_str()).to_owned();
    let mut visitor = Visitor { account: None, session: None, peer, may_sign_up, path, back };
    let answer = async {
        site.limits.request(visitor.peer.ip).await?;
        if !request.method().is_safe() {
            check_origin(request.headers(), &visitor.peer.origin)?;
        }
        visitor.identify(&site, request.headers()).await?;
        request.extensions_mut().insert(visitor.clone());
        Problem::behind(next.run(request).await).await
    };
    match answer.await {
        Ok(reply) => reply,
        Err(problem) if wants_page => problem.page(&visitor),
        Err(problem) => problem.json(),
    }
}

pub(super) async fn harden(mut reply: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        reply.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    reply
}

/// Browsers say where each request that changes something comes from, and no page can forge that.
/// A request that says nothing is not from a browser, and so carries nobody else's cookie.
fn check_origin(headers: &HeaderMap, ours: &str) -> Reply<()> {
    let allows = |name: &str, good: &[&str]| {
        let is_good = |value: &HeaderValue| {
            good.iter().any(|it| value.as_bytes().eq_ignore_ascii_case(it.as_bytes()))
        };
        headers.get(name).is_none_or(is_good)
    };
    if allows("origin", &[ours]) && allows("sec-fetch-site", &["same-origin", "none"]) {
        return Ok(());
    }
    let message = "this request came from another site. If the server is behind a proxy, \
                   its owner must start it with --public-url";
    Err(Problem::new(StatusCode::FORBIDDEN, message))
}

/// The name matters as well as the address: any site can point a name of its own at 127.0.0.1.
fn is_local(from: IpAddr, headers: &HeaderMap) -> bool {
    let asked =
        headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_loopback = |name: &str| {
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback())
    };
    from.is_loopback()
        && asked.is_some_and(|asked| is_loopback(asked.host()))
        && !PROXY_HEADERS.iter().any(|&name| headers.contains_key(name))
}
