//! One server: its address, the connections to it and their pace.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use ureq::Agent;
use ureq::http::{HeaderValue, Response, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, TcpConnector};

use super::ClientError;
use super::address::Address;
use super::pacer::Pacer;
use super::tls::{self, TlsConnector};
use crate::SettingError;
use crate::wire::to_utf8;

const MAX_REPLY_BYTES: u64 = tempi_rules::Map::MAX_BYTES as u64;
/// Its limit is on new games alone, so no other request need wait for it.
pub(super) const NEW_GAME_ROUTE: &str = "games";
const BUFFER_BYTES: usize = 32 * 1024;
const IDLE_CONNECTIONS: usize = 64;

/// An ELIZA server. Clones share their connections and their request rate.
#[derive(Clone, Debug)]
pub struct Server {
    address: String,
    /// The other reading of an address that looks like a page's, and whether it has proved the right one.
    as_written: Option<(String, Arc<OnceLock<bool>>)>,
    local: bool,
    timeout: Duration,
    /// None where the system's certificates are trusted.
    tls: Option<TlsConnector>,
    agent: Agent,
    pacer: Arc<Pacer>,
}

impl Server {
    /// Where `tempi weewar serve` listens unless told otherwise.
    pub const DEFAULT_ADDRESS: &str = "http://127.0.0.1:8151";

    /// The server at an address such as `https://example.org`, or that of any of its pages.
    ///
    /// Requests are kept to 1,000 a second for a server on this machine and 20 for any other.
    /// Nothing is sent yet.
    ///
    /// # Errors
    /// If the text is no such address. The error does not quote it, as it may hold a token.
    pub fn new(address: &str) -> Result<Self, SettingError> {
        let Address { base: address, as_written, local } = Address::parse(address)?;
        let as_written = as_written.map(|address| (address, Arc::default()));
        let timeout = Duration::from_secs(10);
        let pacer = Arc::new(Pacer::new(Duration::from_millis(if local { 1 } else { 50 })));
        Ok(Self {
            agent: agent(local, timeout, None),
            address,
            as_written,
            local,
            timeout,
            tls: None,
            pacer,
        })
    }

    /// Keeps to this many requests a second, over all accounts.
    ///
    /// # Errors
    /// If it is not from 0.01 to 100,000.
    pub fn with_rate(mut self, per_second: f64) -> Result<Self, SettingError> {
        if !(0.01..=100_000.0).contains(&per_second) {
            return Err(SettingError::new("the rate is from 0.01 to 100000 requests a second"));
        }
        self.pacer = Arc::new(Pacer::new(Duration::from_secs_f64(1.0 / per_second)));
        Ok(self)
    }

    /// Takes a reply as lost after this much silence, at most an hour. The default is 10 seconds.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.min(Duration::from_secs(3600));
        self.agent = agent(self.local, self.timeout, self.tls.clone());
        self
    }

    /// Trusts the certificates of a PEM file in place of the system's: the server's own, or that of
    /// the authority which signed it.
    ///
    /// # Errors
    /// If it holds none.
    pub fn with_certificates(mut self, pem: &[u8]) -> Result<Self, SettingError> {
        self.tls = Some(TlsConnector::new(pem)?);
        self.agent = agent(self.local, self.timeout, self.tls.clone());
        Ok(self)
    }

    /// The address, without `/api1`.
    pub fn address(&self) -> &str {
        match &self.as_written {
            Some((written, proved)) if proved.get() == Some(&true) => written,
            _ => &self.address,
        }
    }

    /// The address as it was given, if its end was taken for a page.
    pub(crate) fn address_as_written(&self) -> Option<&str> {
        self.as_written.as_ref().map(|(written, _)| written.as_str())
    }

    /// Requests a second.
    pub fn rate(&self) -> f64 {
        1.0 / self.pacer.gap().as_secs_f64()
    }

    /// Whether tokens would cross a network unencrypted.
    pub(crate) fn is_exposed(&self) -> bool {
        !self.local && self.address.starts_with("http:")
    }

    /// One request, which the server hears at most once: a POST if it has a body.
    pub(super) fn call(
        &self,
        route: &str,
        login: HeaderValue,
        body: Option<String>,
    ) -> Result<Vec<u8>, ClientError> {
        let Some((written, proved)) = self.as_written.as_ref().filter(|it| it.1.get().is_none())
        else {
            return self.call_at(self.address(), route, login, body);
        };
        // A proxy may offer the server in a folder that is named like one of its pages.
        let mut reply = self.call_at(&self.address, route, login.clone(), body.clone());
        let is_folder = matches!(reply, Err(ClientError::Status(300..500)));
        if is_folder {
            reply = self.call_at(written, route, login, body);
        }
        if reply.is_ok() {
            proved.get_or_init(|| is_folder);
        }
        reply
    }

    fn call_at(
        &self,
        address: &str,
        route: &str,
        login: HeaderValue,
        body: Option<String>,
    ) -> Result<Vec<u8>, ClientError> {
        let url = format!("{address}/api1/{route}");
        self.pacer.wait();
        let mut reply = match body {
            None => self.agent.get(url).header(header::AUTHORIZATION, login).call(),
            Some(body) => {
                let request = self.agent.post(url).header(header::AUTHORIZATION, login);
                request.content_type("application/xml").send(body)
            }
        }
        .map_err(transport)?;
        let (status, retry_after) = (reply.status().as_u16(), retry_after(&reply));
        if (status == 429 && route != NEW_GAME_ROUTE) || (status == 503 && retry_after.is_some()) {
            let pause = self.pacer.pause(retry_after);
            tracing::debug!("the server asks for a pause of {:.1} s", pause.as_secs_f64());
        } else {
            self.pacer.served();
        }
        let body = reply.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        match status {
            200..=299 => {
                let body = body.map_err(transport)?;
                let text =
                    to_utf8(&body, reply.body().charset()).map_err(ClientError::unreadable)?;
                Ok(text.into_owned().into_bytes())
            }
            429 => Err(ClientError::Throttled),
            401 => Err(ClientError::Unauthorized),
            408 | 502..=504 | 520..=524 => Err(ClientError::Lost(format!("HTTP status {status}"))),
            _ => Err(ClientError::Status(status)),
        }
    }
}

fn agent(local: bool, timeout: Duration, own_tls: Option<TlsConnector>) -> Agent {
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(tls::provider());
    let config = Agent::config_builder()
        .user_agent(concat!("tempi/", env!("CARGO_PKG_VERSION")))
        .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
        .proxy(if local { None } else { ureq::Proxy::try_from_env() })
        // A redirect would repeat an order, or lose its body.
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout))
        .timeout_global(Some(timeout * 12))
        .max_response_header_size(BUFFER_BYTES / 2)
        .input_buffer_size(BUFFER_BYTES)
        .output_buffer_size(BUFFER_BYTES)
        .max_idle_connections(IDLE_CONNECTIONS)
        .max_idle_connections_per_host(IDLE_CONNECTIONS)
        .build();
    let Some(own_tls) = own_tls else { return config.new_agent() };
    let plain = ().chain(ConnectProxyConnector::default()).chain(TcpConnector::default());
    Agent::with_parts(config, plain.chain(own_tls), DefaultResolver::default())
}

fn retry_after<B>(reply: &Response<B>) -> Option<Duration> {
    let value = reply.headers().get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    let date = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().map(Duration::from_secs).ok().or_else(date)
}

fn transport(error: ureq::Error) -> ClientError {
    let tls = match &error {
        ureq::Error::Rustls(tls) => Some(tls),
        ureq::Error::Io(io) => io.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    match (tls, &error) {
        (Some(rustls::Error::InvalidCertificate(cause)), _) => {
            ClientError::Untrusted(tls::explain(cause))
        }
        // The system has no certificates at all, as in a bare container.
        (Some(rustls::Error::General(cause)), _) if cause.contains("certificates") => {
            ClientError::Untrusted(tls::explain(&rustls::CertificateError::UnknownIssuer))
        }
        (Some(rustls::Error::InvalidMessage(_)), _) => ClientError::Lost(
            "it does not speak HTTPS; does its address begin with http://?".into(),
        ),
        (_, ureq::Error::BodyExceedsLimit(limit)) => {
            ClientError::Unreadable(format!("it is over {limit} bytes"))
        }
        (_, ureq::Error::Timeout(_)) => ClientError::Lost("the timeout ran out".into()),
        (_, ureq::Error::Io(io)) => ClientError::Lost(io.to_string()),
        _ => ClientError::Lost(error.to_string()),
    }
}
