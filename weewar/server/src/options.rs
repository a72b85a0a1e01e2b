//! The settings of a server.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use tempi_arena::BalanceOptions;
use tempi_bots::BotSpec;

/// How a server is to run.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) data: PathBuf,
    /// Once the server runs, with the port that it got.
    pub(crate) listen: SocketAddr,
    pub(crate) sign_up: bool,
    pub(crate) local_play: bool,
    /// Once the server runs, without a final slash.
    pub(crate) public_url: Option<String>,
    pub(crate) rate: NonZeroU32,
    pub(crate) thinkers: NonZeroUsize,
    /// The host's own house bots, each with its name.
    pub(crate) house: Vec<(String, BotSpec)>,
    pub(crate) test_bot: String,
    pub(crate) test_games: NonZeroU32,
}

impl Options {
    /// Where a server listens unless told otherwise.
    pub const DEFAULT_ADDRESS: SocketAddr =
        SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 8151);
    /// See [`Options::rate`].
    pub const DEFAULT_RATE: NonZeroU32 = NonZeroU32::new(1000).unwrap();

    /// The defaults, for a data folder.
    pub fn new(data: impl Into<PathBuf>) -> Self {
        let spare_cores = std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
        Self {
            data: data.into(),
            listen: Self::DEFAULT_ADDRESS,
            sign_up: true,
            local_play: true,
            public_url: None,
            rate: Self::DEFAULT_RATE,
            thinkers: NonZeroUsize::new(spare_cores).unwrap_or(NonZeroUsize::MIN),
            house: Vec::new(),
            test_bot: BalanceOptions::DEFAULT_BOT.into(),
            test_games: NonZeroU32::new(BalanceOptions::DEFAULT_GAMES).expect("a test has games"),
        }
    }

    /// The built-in bot that tests maps for fairness, and the games on which a verdict rests.
    #[must_use]
    pub fn map_tests(self, bot: &BotSpec, games: NonZeroU32) -> Self {
        Self { test_bot: bot.to_string(), test_games: games, ..self }
    }

    /// The address to listen on. Port 0 takes any that is free.
    #[must_use]
    pub fn listen(self, listen: SocketAddr) -> Self {
        Self { listen, ..self }
    }

    /// Whether visitors may make accounts. They may by default.
    #[must_use]
    pub fn sign_up(self, sign_up: bool) -> Self {
        Self { sign_up, ..self }
    }

    /// Whether one may play without a log-in. Even then, only on a loopback address with no public URL.
    #[must_use]
    pub fn local_play(self, local_play: bool) -> Self {
        Self { local_play, ..self }
    }

    /// The address at which a proxy on this machine offers the server, such as `https://example.org`.
    #[must_use]
    pub fn public_url(self, url: impl Into<String>) -> Self {
        Self { public_url: Some(url.into()), ..self }
    }

    /// The ELIZA requests a second that one account, or one address without a log-in, is slowed to.
    #[must_use]
    pub fn rate(self, rate: NonZeroU32) -> Self {
        Self { rate, ..self }
    }

    /// How many house bots think at once for one person. By default, one for each core but one.
    ///
    /// One more may think for somebody else. The levels `normal` and `deep` are counted apart.
    #[must_use]
    pub fn thinkers(self, thinkers: NonZeroUsize) -> Self {
        Self { thinkers, ..self }
    }

    /// Offers another house bot, such as an outside program, for as long as this server runs.
    ///
    /// Only the name is stored, and only the name can be asked for over the network.
    #[must_use]
    pub fn house(mut self, name: impl Into<String>, bot: BotSpec) -> Self {
        self.house.push((name.into(), bot));
        self
    }
}
