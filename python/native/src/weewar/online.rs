//! A bot on an account of a server.

use std::fmt::{Debug, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use tempi_eliza::{Account, Army, Login, Matchmaking, Server, Until};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use super::host::logger;
use super::{Host, OnError, Player};
use crate::convert::{Object, invalid, read, to_plain};

const MAX_CERTIFICATE_BYTES: usize = 1 << 20;

/// What the army has logged, until the caller's thread passes it on to Python's `logging`.
static LOGGED: Mutex<Vec<(&str, String)>> = Mutex::new(Vec::new());

struct Log;

impl Subscriber for Log {
    fn enabled(&self, about: &Metadata<'_>) -> bool {
        about.is_event() && *about.level() <= Level::INFO
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = String::new();
        event.record(&mut |_: &_, value: &dyn Debug| _ = write!(text, "{value:?}"));
        let method = if *event.metadata().level() == Level::INFO { "info" } else { "warning" };
        LOGGED.lock().unwrap_or_else(PoisonError::into_inner).push((method, text));
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn pass_on_log(py: Python<'_>) -> PyResult<()> {
    let logged = std::mem::take(&mut *LOGGED.lock().unwrap_or_else(PoisonError::into_inner));
    logged
        .into_iter()
        .try_for_each(|(method, text)| logger(py)?.call_method1(method, (text,)).map(drop))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    server: String,
    name: String,
    token: String,
    until: String,
    challenge: Option<Vec<String>>,
    games: usize,
    rounds: Option<u32>,
    maps: Option<Vec<String>>,
    accept_from: Option<Vec<String>>,
    max_games: Option<usize>,
    certificate: Option<PathBuf>,
    data: Option<PathBuf>,
}

fn army(options: &Options) -> PyResult<Army> {
    let mut server = Server::new(&options.server).map_err(invalid)?;
    if let Some(path) = &options.certificate {
        server = server.with_certificates(&read(path, MAX_CERTIFICATE_BYTES)?).map_err(invalid)?;
    }
    let army = Army::new(server).until(match &*options.until {
        "stopped" => Until::Stopped,
        "idle" => Until::Idle,
        "finished" => Until::Finished,
        other => return Err(invalid(format!("until is stopped, idle or finished, not {other:?}"))),
    });
    Ok(match &options.data {
        Some(folder) => army.with_data(folder),
        None => army,
    })
}

#[pyfunction]
pub fn play_online(py: Python<'_>, bot: Player, options: Options) -> Object<'_> {
    // It is set already if this is not the first call.
    _ = tracing::subscriber::set_global_default(Log);
    let (army, login) =
        (army(&options)?, Login::new(&options.name, &options.token).map_err(invalid)?);
    let status = Host::run(py, OnError::EndTurn, move |host| {
        let shared = host.clone();
        let mut account = match bot {
            Player::Spec(spec) => Account::new(login, spec),
            _ => Account::with_seeded_bot(login, &bot.name(), move |seed| bot.build(&shared, seed)),
        };
        if let Some(opponents) = options.challenge {
            let mut matchmaking = Matchmaking::against(opponents);
            (matchmaking.games, matchmaking.round_limit) = (options.games, options.rounds);
            account = account.with_matchmaking(matchmaking);
        }
        if let Some(maps) = options.maps {
            account = account.with_named_maps(maps);
        }
        if let Some(players) = options.accept_from {
            account = account.with_accept_from(players);
        }
        let account = account.with_max_games(options.max_games.unwrap_or(usize::MAX));
        let running = army.with_account(account).map_err(invalid)?.start()?;
        while !running.wait_for(Duration::from_millis(100)) {
            if host.call(pass_on_log).is_err() || host.is_stopped() {
                running.stop();
            }
        }
        Ok(running.status())
    });
    pass_on_log(py)?;
    to_plain(py, &status?)
}
