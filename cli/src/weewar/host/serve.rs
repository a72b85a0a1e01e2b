//! `tempi weewar serve`.

use std::io::IsTerminal;
use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{NonZeroU32, NonZeroUsize};

use anyhow::{Result, anyhow};
use serde_json::json;
use tempi_arena::BalanceOptions;
use tempi_server::{Error, Options, Server};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::super::{load, programs};
use super::Folder;
use crate::output::{Output, WrongCall};

/// Host games for bots and browsers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tempi weewar serve\n  \
                        tempi weewar serve --public-url https://weewar.example.org --closed\n  \
                        tempi weewar serve --house 'mine=cmd:python3 bot.py'")]
pub struct Args {
    /// Where to listen, as HOST:PORT or a port alone; port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value_t = Options::DEFAULT_ADDRESS, value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    folder: Folder,
    /// The address at which a proxy on this machine offers the server; everyone must then log in
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Close sign-up: only you make accounts for people
    #[arg(long)]
    closed: bool,
    /// Ask for a log-in even from a browser on this machine
    #[arg(long)]
    require_login: bool,
    /// Requests a second to which each bot account is slowed
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_RATE)]
    rate: NonZeroU32,
    /// The built-in bot that tests maps for fairness
    #[arg(long, value_name = "BOT", default_value = BalanceOptions::DEFAULT_BOT)]
    test_bot: tempi_bots::BotSpec,
    /// The games on which the verdict on a map rests
    #[arg(long, value_name = "N", default_value_t = NonZeroU32::new(BalanceOptions::DEFAULT_GAMES).unwrap())]
    test_games: NonZeroU32,
    /// What to log on standard error: off, error, warn, info, or debug for every request
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    /// Offer another house bot under a name, such as mine=cmd:./bot; may be repeated
    #[arg(long, value_name = "NAME=BOT")]
    house: Vec<String>,
    #[command(flatten)]
    programs: programs::Options,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = |port| SocketAddr::new(Options::DEFAULT_ADDRESS.ip(), port);
    let named = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    text.parse()
        .ok()
        .map(on_loopback)
        .or_else(named)
        .ok_or("write it as HOST:PORT, such as 127.0.0.1:8151")
}

/// Writes the server's log to standard error.
pub fn start_log(level: LevelFilter) {
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        // A log that cannot be written, as on a full disk, must not stop the games.
        .log_internal_errors(false);
    let ours = Targets::new().with_target("tempi", level);
    tracing_subscriber::registry().with(lines).with(ours).init();
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        start_log(self.log);
        let folder = self.folder.path()?;
        let mut options = Options::new(&folder)
            .listen(self.listen)
            .sign_up(!self.closed)
            .local_play(!self.require_login)
            .map_tests(&self.test_bot, self.test_games)
            .rate(self.rate);
        if let Some(url) = &self.public_url {
            options = options.public_url(url);
        }
        if let Some(threads) = NonZeroUsize::new(rayon::current_num_threads()) {
            options = options.thinkers(threads);
        }
        let programs = self.programs.open()?;
        for offer in &self.house {
            let (name, bot) =
                offer.split_once('=').filter(|it| !it.0.contains(':')).ok_or_else(|| {
                    WrongCall(format!("--house: give the bot a name, as in \"mine={offer}\""))
                })?;
            options = options.house(name, load::bot(bot)?.with_program_options(&programs));
        }
        let server = Server::start(options).map_err(|error| match error {
            Error::Listen { .. } => anyhow!("{error}; name another address with --listen"),
            _ => error.into(),
        })?;

        let (address, data) = (server.address(), folder.display().to_string());
        let url = format!("http://{address}");
        let sign_up = if self.closed { "closed" } else { "open" };
        tracing::info!(
            "data in {data}, sign-up {sign_up}, {} requests a second for each account",
            self.rate
        );
        if !address.ip().is_loopback() {
            tracing::warn!(
                "other machines can connect, and passwords and tokens reach this one unencrypted"
            );
        }
        server.announce_and_run(|| {
            out.result(&json!({ "address": address, "url": url, "data": data }), || {
                format!("Listening on {url}")
            })
        })
    }
}
