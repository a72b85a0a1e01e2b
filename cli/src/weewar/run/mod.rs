//! `tempi weewar run`.

mod view;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use signal_hook::consts::{SIGINT, SIGTERM};
use tempi_bots::BotSpec;
use tempi_eliza::{Account, Army, Login, Matchmaking, Running, Server, Status, Until};

use crate::output::{Output, WrongCall};
use view::LiveTable;

const USUAL_CONFIG: &str = "army.toml";
const CERTIFICATE_BYTES: usize = 4_000_000;
const REDRAW: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(50);

/// Leave bots playing on a server, on any number of accounts
///
/// The first Ctrl-C finishes the turns in hand, and a second stops at once. Either way the next run
/// carries on where this one left off.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tempi weewar run --init
  tempi weewar run --config army.toml
  tempi weewar run --server http://127.0.0.1:8151 --account ai_one:TOKEN --bot turtle --until-idle
  tempi weewar run --account ai_one:TOKEN --opponents house:scripted,house:tempi --keep-games 4")]
pub struct Args {
    /// Write a commented config to fill in, and stop
    #[arg(long, conflicts_with_all = ["until_idle", "until_finished", "rate", "opponents", "certificate"])]
    init: bool,
    /// The army's config [default: army.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The server of the accounts given with --account, or any of its pages [default: http://127.0.0.1:8151]
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// An account that accepts every invitation, in place of a config; may be repeated. Without
    /// :TOKEN, the token is read from the environment variable TEMPI_TOKEN_<NAME>
    #[arg(long, value_name = "NAME:TOKEN", num_args = 1..)]
    account: Vec<String>,
    /// The bot of the accounts given with --account: a name or a personality file, with an optional
    /// level, or cmd:COMMAND for a program [default: tempi]
    #[arg(long, value_name = "BOT")]
    bot: Option<String>,
    /// Have each account given with --account create rated games against these: accounts, or
    /// house:BOT for a bot that the server plays
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    opponents: Vec<String>,
    /// How many such games each account keeps going [default: 1]
    #[arg(long, value_name = "N", requires = "opponents", value_parser = clap::value_parser!(u16).range(..=Matchmaking::MAX_GAMES as i64))]
    keep_games: Option<u16>,
    /// For an https server with a self-signed or home-made certificate: its PEM file, or its authority's
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    programs: super::programs::Options,
    /// Stop when no turn or invitation is waiting
    #[arg(long)]
    until_idle: bool,
    /// Stop when every game that the accounts have joined is over
    #[arg(long, conflicts_with = "until_idle")]
    until_finished: bool,
    /// Requests a second, for all accounts together [default: 1000 to this machine, else 20]
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Where the bots keep notes on their games [default: your user's data folder]
    #[arg(long, value_name = "DIR", env = "TEMPI_DATA")]
    data: Option<PathBuf>,
    /// Log every order and every lost reply
    #[arg(long, short)]
    verbose: bool,
    #[arg(from_global)]
    threads: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        if self.init {
            return self.write_config(out);
        }
        let army = self.army()?;
        let live = LiveTable::begin(self.verbose, !out.json);
        let stop = stop_flag()?;
        let running = army.start()?;
        watch(&running, &live, &stop);
        live.end();
        let status = running.status();
        out.result(&status, || view::summary(&status))?;
        check(&status)
    }

    fn config_path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(USUAL_CONFIG))
    }

    fn army(&self) -> Result<Army> {
        let mut army = if self.account.is_empty() { self.configured()? } else { self.listed()? };
        if let Some(rate) = self.rate {
            let server = army.server().clone().with_rate(rate).map_err(wrong("--rate"))?;
            army = army.with_server(server);
        }
        if let Some(file) = &self.certificate {
            let pem = super::load::read(file, CERTIFICATE_BYTES).map_err(anyhow::Error::from);
            let server = pem.and_then(|pem| Ok(army.server().clone().with_certificates(&pem)?));
            army = army.with_server(server.with_context(|| file.display().to_string())?);
        }
        if let Some(threads) = self.threads {
            army = army.with_threads(threads);
        }
        if let Some(data) = &self.data {
            army = army.with_data(data);
        }
        Ok(army.until(match self {
            Self { until_idle: true, .. } => Until::Idle,
            Self { until_finished: true, .. } => Until::Finished,
            _ => Until::Stopped,
        }))
    }

    fn configured(&self) -> Result<Army> {
        if self.server.is_some() || self.bot.is_some() || !self.opponents.is_empty() {
            bail!(WrongCall(
                "--server, --bot and --opponents go with --account; a config has its own".into()
            ));
        }
        if self.config.is_none() && !self.config_path().exists() {
            bail!(
                "there is no {USUAL_CONFIG} here; `tempi weewar run --init` writes one to fill in"
            );
        }
        Ok(Army::from_config_with(self.config_path(), &self.programs.open()?)?)
    }

    fn listed(&self) -> Result<Army> {
        if self.config.is_some() {
            bail!(WrongCall("give --config or --account, not both".into()));
        }
        let (mut army, bot) =
            (Army::new(self.server()?), self.bot()?.with_program_options(&self.programs.open()?));
        let logins = self.logins()?;
        let games = self.matchmaking(&logins)?;
        for login in logins {
            let mut account = Account::new(login, bot.clone());
            if let Some(games) = &games {
                account = account.with_matchmaking(games.clone());
            }
            army = army.with_account(account).map_err(wrong("--account"))?;
        }
        Ok(army)
    }

    fn matchmaking(&self, logins: &[Login]) -> Result<Option<Matchmaking>, WrongCall> {
        if self.opponents.is_empty() {
            return Ok(None);
        }
        let mut games =
            Matchmaking::against(self.opponents.iter().filter(|it| !it.trim().is_empty()));
        games.games = self.keep_games.map_or(games.games, usize::from);
        let is_other =
            |name: &String| logins.iter().any(|it| it.name().to_lowercase() != name.to_lowercase());
        if !games.opponents.iter().any(is_other) {
            return Err(wrong("--opponents")("name an opponent other than the account itself"));
        }
        Ok(Some(games))
    }

    fn server(&self) -> Result<Server, WrongCall> {
        Server::new(self.server.as_deref().unwrap_or(Server::DEFAULT_ADDRESS))
            .map_err(wrong("--server"))
    }

    fn bot(&self) -> Result<BotSpec> {
        self.bot.as_deref().map_or(Ok(BotSpec::default()), super::load::bot)
    }

    /// Not left to clap, whose errors quote the argument, token and all.
    fn logins(&self) -> Result<Vec<Login>, WrongCall> {
        let login = |(index, account): (usize, &String)| {
            let option = format!("--account number {}", index + 1);
            if let Some((name, token)) = account.split_once(':') {
                return Login::new(name, token).map_err(wrong(&option));
            }
            let variable =
                account.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let token = std::env::var(format!("TEMPI_TOKEN_{variable}"))
                .map_err(|_| wrong(&option)("write NAME:TOKEN, or set TEMPI_TOKEN_<NAME>"))?;
            Login::new(account, &token).map_err(wrong(&option))
        };
        self.account.iter().enumerate().map(login).collect()
    }

    fn write_config(&self, out: &Output) -> Result<()> {
        let text =
            Army::config_template(&self.server()?, &self.bot()?.to_string(), &self.logins()?);
        let path = self.config_path();
        let name = path.display();
        if path.symlink_metadata().is_ok() {
            bail!("{name} is already there; edit it, or name another file with --config");
        }
        // It will hold tokens.
        tempi_files::write_private(path, text.as_bytes())
            .with_context(|| format!("cannot write {name}"))?;
        let todo = if self.account.is_empty() {
            "Put in your accounts' names and tokens, then s"
        } else {
            "S"
        };
        out.result(&serde_json::json!({ "config": name.to_string() }), || {
            format!("Wrote {name}. {todo}tart the army with:\n  tempi weewar run --config {name}")
        })
    }
}

fn wrong<E: std::fmt::Display>(option: &str) -> impl Fn(E) -> WrongCall {
    move |error| WrongCall(format!("{option}: {error}"))
}

/// A flag that the first signal sets. A second ends the process. A hang-up is left as it is, so
/// that `nohup` works.
fn stop_flag() -> Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, flag.clone())?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag)
}

/// Shows the army until it ends.
fn watch(running: &Running, live: &LiveTable, stop: &AtomicBool) {
    let (mut stopping, mut next_draw) = (false, Instant::now());
    while !running.wait_for(TICK) {
        if !stopping && stop.load(Ordering::Relaxed) {
            stopping = true;
            running.stop();
            tracing::info!("finishing the turns in hand; press Ctrl-C again to stop at once");
        }
        if next_draw <= Instant::now() {
            live.draw(|| running.status());
            next_draw = Instant::now() + REDRAW;
        }
    }
}

/// An army that ended by itself with work left undone has failed, however much else it played.
fn check(status: &Status) -> Result<()> {
    let problems = view::problems(status);
    match &problems[..] {
        [only] if !status.stopped => bail!("{only}"),
        [first, rest @ ..] if !status.stopped => bail!("{first} (and {} more)", rest.len()),
        _ => Ok(()),
    }
}
