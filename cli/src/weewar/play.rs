//! `tempi weewar play`.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempi_server::{Data, Error, NewGame, Options, Player, Server};
use tracing::level_filters::LevelFilter;

use super::host::{Folder, house_bot, serve};
use super::{load, programs};
use crate::output::{self, Output};

/// Play against the bot in your browser
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tempi weewar play\n  \
                        tempi weewar play --map strait --bot tempi:deep")]
pub struct Args {
    /// A map file, or a bundled map's name
    #[arg(long, value_name = "MAP", default_value = "lake")]
    map: PathBuf,
    /// The bot for every other seat, by name or personality file, with a level such as beginner, medium or deep; or cmd:COMMAND
    #[arg(long, value_name = "BOT", default_value = "tempi:easy")]
    bot: String,
    /// The port on this machine; by default 8151, or any other if that is taken
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    #[command(flatten)]
    folder: Folder,
    /// Print the game's address, and open no browser
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    programs: programs::Options,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let spec = load::bot(&self.bot)?;
        let map = load::map(&self.map)?;
        map.check_playable().with_context(|| self.map.display().to_string())?;
        let folder = self.folder.path()?;
        let mut options = Options::new(&folder);
        let bot = if spec.is_program() {
            // The log says why a program forfeits.
            serve::start_log(LevelFilter::WARN);
            let name = program_name(&self.bot);
            let program = spec.clone().with_program_options(&self.programs.open()?);
            options = options.house(&name, program);
            Player::House(name)
        } else {
            house_bot(&self.bot, &self.folder)?
        };
        let start = |port| {
            let address = SocketAddr::new(Options::DEFAULT_ADDRESS.ip(), port);
            Server::start(options.clone().listen(address))
        };
        let started = match start(self.port.unwrap_or(Options::DEFAULT_ADDRESS.port())) {
            Err(Error::Listen { .. }) if self.port.is_none() => start(0),
            started => started,
        };
        let (address, server) = match started {
            Ok(server) => (server.address(), Some(server)),
            Err(Error::AlreadyServed { address }) => {
                ensure!(
                    !spec.is_program(),
                    "a server already runs on {}, and takes no program from outside: stop it, or \
                     name another folder with --data",
                    folder.display()
                );
                ensure!(
                    address.ip().is_loopback() && needs_no_log_in(address)?,
                    "the server that runs on {} asks for a log-in: play on its site, or name \
                     another folder with --data",
                    folder.display()
                );
                (address, None)
            }
            Err(error) => return Err(error.into()),
        };

        let data = Data::open(&folder)?;
        let me = data.local_player()?;
        let mut players = vec![bot; map.seats().len()];
        players[0] = Player::Account(me.name);
        let mut game = NewGame::new(data.add_map(&map)?, players);
        (game.creator, game.pace, game.rated) = (Some(me.id), 0, true);
        let id = data.new_game(game)?;
        drop(data);

        let url = format!("http://{address}/game/{id}");
        let stop = server.as_ref().map(|_| "\nCtrl-C stops the server. Your games are kept.");
        let announce = || {
            out.result(&json!({ "id": id, "url": url }), || {
                format!("Your game against {} is at {url}{}", self.bot, stop.unwrap_or_default())
            })?;
            if !self.no_browser && open::that_detached(&url).is_err() {
                output::note("No browser could be started: open that address in yours.");
            }
            Ok(())
        };
        match server {
            Some(server) => server.announce_and_run(announce),
            None => announce(),
        }
    }
}

/// What a program is called on the site: `cmd-bot.py` for `cmd:python3 ./bot.py --depth 3`.
fn program_name(bot: &str) -> String {
    let words = bot.split_once(':').and_then(|(_, command)| shlex::split(command));
    let words: Vec<_> = words.into_iter().flatten().collect();
    let file = words.iter().take(2).rfind(|word| Path::new(word).is_file()).or(words.first());
    let name = file.and_then(|file| Path::new(file).file_name()).unwrap_or_default();
    let is_plain = |c: &char| c.is_alphanumeric() || "._-".contains(*c);
    format!("cmd-{}", name.to_string_lossy().chars().filter(is_plain).take(26).collect::<String>())
}

/// Whether a server shows its account page to a visitor from this machine who has no cookie.
fn needs_no_log_in(address: SocketAddr) -> Result<bool> {
    let ask = || {
        let mut stream = TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(10)))?;
        write!(stream, "HEAD /account HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
        BufReader::new(stream).lines().next().transpose()
    };
    let status = ask().with_context(|| format!("the server at {address} does not answer"))?;
    Ok(status.is_some_and(|line| line.split(' ').nth(1) == Some("200")))
}
