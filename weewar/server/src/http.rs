//! Connections, and what every request goes through before its route.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tower::ServiceExt;

use crate::host::Host;
use crate::{Options, eliza, site};

/// More callers wait their turn.
pub(crate) const MAX_CONNECTIONS: usize = 4096;
const MAX_HEAD_BYTES: usize = 64 * 1024;
/// For a request's head to arrive, which includes the silence before it.
const HEAD_TIME: Duration = Duration::from_secs(60);
/// For its body to arrive and its answer to begin.
const ANSWER_TIME: Duration = Duration::from_secs(120);
/// For the requests in hand when the server stops.
const GRACE: Duration = Duration::from_secs(5);

/// Who a request is from, and the address by which they know the server.
#[derive(Clone, Debug)]
pub(crate) struct Peer {
    pub ip: IpAddr,
    /// Such as `http://127.0.0.1:8151`.
    pub origin: Arc<str>,
}

impl Peer {
    fn new(socket: SocketAddr, headers: &HeaderMap, options: &Options) -> Self {
        let ip = socket.ip().to_canonical();
        if let Some(url) = &options.public_url {
            // The proxy adds the last entry. The caller may have made up any before it.
            let forwarded =
                headers.get_all("x-forwarded-for").iter().next_back().filter(|_| ip.is_loopback());
            let forwarded = forwarded
                .and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
            return Self { ip: forwarded.unwrap_or(ip), origin: url.as_str().into() };
        }
        let asked =
            headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let host = asked.map_or_else(|| options.listen.to_string(), |host| host.to_string());
        Self { ip, origin: format!("http://{host}").into() }
    }
}

/// The address that limits count by. One subscriber has a whole /64.
pub(crate) fn subscriber(ip: IpAddr) -> IpAddr {
    match ip {
        IpAddr::V4(_) => ip,
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
    }
}

/// Answers requests until the host stops.
pub(crate) async fn serve(mut listener: TcpListener, host: Host) {
    let health = Router::new().route("/health", get(health)).with_state(host.clone());
    let routes = health.merge(eliza::router(host.clone())).merge(site::router(host.clone()));
    let mut protocol = http1::Builder::new();
    protocol
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(2 * MAX_HEAD_BYTES);
    protocol.max_header_size(MAX_HEAD_BYTES);
    // `Content-Type`, not `content-type`, for hand-written clients that mind the case.
    protocol.title_case_headers(true);
    // Such clients may also close their side as soon as the request is sent.
    protocol.half_close(true);
    let (places, connections) =
        (Arc::new(Semaphore::new(MAX_CONNECTIONS)), GracefulShutdown::new());
    loop {
        // axum's form of `accept` waits out errors, such as a lack of file handles.
        let next = async {
            (
                places.clone().acquire_owned().await,
                axum::serve::Listener::accept(&mut listener).await,
            )
        };
        let (place, (stream, socket)) = tokio::select! {
            next = next => next,
            () = host.stopping() => break,
        };
        let _ = stream.set_nodelay(true);
        let (routes, host) = (routes.clone(), host.clone());
        let service = hyper::service::service_fn(move |request| {
            answer(routes.clone(), host.clone(), socket, request)
        });
        let connection =
            connections.watch(protocol.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            let _place = place;
            if let Err(error) = connection.await {
                tracing::debug!("connection from {socket}: {error}");
            }
        });
    }
    drop(listener);
    let _ = timeout(GRACE, connections.shutdown()).await;
}

async fn answer(
    routes: Router,
    host: Host,
    socket: SocketAddr,
    mut request: Request<Incoming>,
) -> Result<Response, Infallible> {
    let (began, peer) = (Instant::now(), Peer::new(socket, request.headers(), host.options()));
    let (ip, method, uri) = (peer.ip, request.method().clone(), request.uri().clone());
    if let Some(tidy) = single_slashes(&uri) {
        *request.uri_mut() = tidy;
    }
    request.extensions_mut().insert(peer);
    request.extensions_mut().insert(ConnectInfo(socket));
    let late = |_| Ok(StatusCode::REQUEST_TIMEOUT.into_response());
    let response = timeout(ANSWER_TIME, routes.oneshot(request)).await.unwrap_or_else(late)?;
    tracing::debug!(
        "{ip} {method} {} {} in {:.1?}",
        uri.path(),
        response.status().as_u16(),
        began.elapsed()
    );
    Ok(response)
}

/// One old client asks for `/api1//headquarters`, and follows no redirect.
fn single_slashes(uri: &Uri) -> Option<Uri> {
    uri.path().contains("//").then_some(())?;
    let steps: Vec<_> = uri.path().split('/').filter(|step| !step.is_empty()).collect();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("/{}{query}", steps.join("/")).parse().ok()
}

async fn health(State(host): State<Host>) -> Response {
    let (code, status) = match host.check_health().await {
        Ok(()) => (StatusCode::OK, "ok".to_owned()),
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
    };
    (
        code,
        Json(json!({ "server": "tempi", "version": env!("CARGO_PKG_VERSION"), "status": status })),
    )
        .into_response()
}
