//! Requests to a server, one at a time and never repeated.

mod address;
mod pacer;
mod server;
mod tls;

use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretString};
use tempi_rules::Map;
use ureq::http::HeaderValue;

pub(crate) use pacer::backoff;
pub use server::Server;

use crate::SettingError;
use crate::wire::{Clock, Command, GameState, Listing, NewGame, Reply, Request};

/// An account's name and API token. The token does not show in `Debug`.
#[derive(Clone, Debug)]
pub struct Login {
    name: String,
    token: SecretString,
}

impl Login {
    /// The longest name or token.
    const MAX_BYTES: usize = 200;

    /// Checks a name and a token, and drops the spaces around them.
    ///
    /// # Errors
    /// If either cannot be sent. The error quotes neither.
    pub fn new(name: &str, token: &str) -> Result<Self, SettingError> {
        let (name, token) = (Self::check_name(name)?, token.trim());
        if token.is_empty() {
            return Err(SettingError::new("the token is empty; paste in the account's API token"));
        }
        if token.len() > Self::MAX_BYTES || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let most = Self::MAX_BYTES;
            return Err(SettingError::new(format!(
                "a token has no spaces or accents, and at most {most} characters"
            )));
        }
        Ok(Self { name: name.to_owned(), token: token.into() })
    }

    pub(crate) fn check_name(name: &str) -> Result<&str, SettingError> {
        let name = name.trim();
        if !(1..=Self::MAX_BYTES).contains(&name.len())
            || name.contains(|c: char| c == ':' || c.is_control())
        {
            let most = Self::MAX_BYTES;
            return Err(SettingError::new(format!(
                "a name has 1 to {most} characters, and no colon"
            )));
        }
        Ok(name)
    }

    /// The account's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn token(&self) -> &str {
        self.token.expose_secret()
    }

    fn header(&self) -> HeaderValue {
        let pair = BASE64_STANDARD.encode(format!("{}:{}", self.name, self.token()));
        let mut header = HeaderValue::try_from(format!("Basic {pair}")).expect("Base64 is ASCII");
        header.set_sensitive(true);
        header
    }
}

/// Why a request came to nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The server refused a command, with one of the [`errors`](crate::wire::errors) or another text.
    #[error("the server refuses: {0}")]
    Refused(String),
    /// No whole reply came. A command may or may not have been carried out.
    #[error("no reply from the server: {0}")]
    Lost(String),
    /// The server asked for a pause. Later requests to it wait until that is over. If a proxy
    /// asked, a command may have been carried out all the same.
    #[error("the server asks for fewer requests")]
    Throttled,
    /// The name or token is wrong.
    #[error("the server does not accept this name and token")]
    Unauthorized,
    /// The server could not prove who it is, so nothing was sent.
    #[error("the server's certificate is not trusted: {0}")]
    Untrusted(String),
    /// An HTTP status other than those above.
    #[error("the server answers with HTTP status {0}{hint}", hint = hint(*.0))]
    Status(u16),
    /// The reply makes no sense. A command may or may not have been carried out.
    #[error("cannot read the server's reply: {0}")]
    Unreadable(String),
}

fn hint(status: u16) -> &'static str {
    match status {
        300..400 => ", a redirect; use the address that it leads to",
        403 => ", forbidden; it or a proxy before it turns this account or this computer away",
        404 => ", not found; check the server's address",
        _ => "",
    }
}

impl ClientError {
    pub(crate) fn unreadable(cause: impl Display) -> Self {
        Self::Unreadable(cause.to_string())
    }

    /// Whether the server gave a bad answer, rather than none, and so may well give it again.
    pub(crate) fn is_fault(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Status(_) | Self::Unreadable(_))
    }

    /// Whether, if it goes on, only a person can put it right.
    pub(crate) fn is_lockout(&self) -> bool {
        matches!(self, Self::Unauthorized | Self::Untrusted(_))
    }
}

/// One account on one server. Each call is one request, which waits for its place in the server's
/// rate and fails with a [`ClientError`].
///
/// ```no_run
/// use tempi_eliza::wire::Command;
/// use tempi_eliza::{Client, Login, Server};
///
/// let server = Server::new("http://127.0.0.1:8151")?;
/// let client = Client::new(server, Login::new("ai_me", &std::env::var("TOKEN")?)?);
/// for game in client.headquarters()?.iter().filter(|game| game.invited) {
///     client.send(game.id, Command::AcceptInvitation)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Client {
    server: Server,
    login: Login,
}

impl Client {
    /// A client. Nothing is sent yet.
    pub fn new(server: Server, login: Login) -> Self {
        Self { server, login }
    }

    /// The account's name.
    pub fn name(&self) -> &str {
        self.login.name()
    }

    /// The account's games and invitations.
    pub fn headquarters(&self) -> Result<Vec<Listing>, ClientError> {
        Listing::parse_all(&self.get("headquarters")?).map_err(ClientError::unreadable)
    }

    /// The state of a game.
    pub fn game_state(&self, game: u32) -> Result<GameState, ClientError> {
        GameState::parse(&self.get(&format!("gamestate/{game}"))?).map_err(ClientError::unreadable)
    }

    /// A map.
    pub fn map(&self, id: u32) -> Result<Map, ClientError> {
        Map::parse_reply(&self.get(&format!("map/{id}"))?).map_err(ClientError::unreadable)
    }

    /// Sends a command. A refusal comes back as [`ClientError::Refused`], never as a reply.
    pub fn send(&self, game: u32, command: Command) -> Result<Reply, ClientError> {
        self.post("eliza", Request::new(game, command).to_string())
    }

    /// Creates a game, and gives its id. Only Tempi's server can do this.
    ///
    /// Give the game a [key](NewGame::key) if you may have to send it again.
    pub fn new_game(&self, game: &NewGame) -> Result<u32, ClientError> {
        match self.post(server::NEW_GAME_ROUTE, game.to_string())? {
            Reply::Created { game } => Ok(game),
            _ => Err(ClientError::unreadable("it names no game")),
        }
    }

    /// A game's turn clock, from the route that is meant for onlookers.
    pub(crate) fn clock(&self, game: u32) -> Result<Clock, ClientError> {
        Clock::parse(&self.get(&format!("game/{game}"))?).map_err(ClientError::unreadable)
    }

    pub(crate) fn server(&self) -> &Server {
        &self.server
    }

    fn post(&self, route: &str, body: String) -> Result<Reply, ClientError> {
        let reply = self.server.call(route, self.login.header(), Some(body))?;
        match Reply::parse(&reply).map_err(ClientError::unreadable)? {
            Reply::Error(text) => Err(ClientError::Refused(text)),
            reply => Ok(reply),
        }
    }

    fn get(&self, route: &str) -> Result<Vec<u8>, ClientError> {
        self.server.call(route, self.login.header(), None)
    }
}
