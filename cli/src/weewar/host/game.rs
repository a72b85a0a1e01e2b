//! `tempi weewar game`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Subcommand;
use serde_json::json;
use tempi_bots::BotSpec;
use tempi_rules::{Credits, UnitKind};
use tempi_server::{Data, Error, Listing, NewGame, Options, Place, Player, State};

use super::{Folder, house_bot};
use crate::output::{self, Output};
use crate::weewar::{experiment, load};

#[derive(Subcommand)]
pub enum Command {
    /// Create a game and invite its players; it starts when all have accepted
    #[command(
        after_help = "Examples:\n  tempi weewar game new --map lake --players ai_one,ai_two\n  \
                            tempi weewar game new --map pass --players ai_one,house:tempi --rounds 40 --rated"
    )]
    New(New),
    /// List the games
    #[command(after_help = "Example:\n  tempi weewar game list --player ai_one")]
    List {
        /// Only the games of this account
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
        /// Leave out the games that are over
        #[arg(long)]
        unfinished: bool,
        #[command(flatten)]
        folder: Folder,
    },
    /// End a game with no result for anyone
    #[command(after_help = "Example:\n  tempi weewar game cancel 1")]
    Cancel {
        /// The game's id
        id: u32,
        #[command(flatten)]
        folder: Folder,
    },
    /// Show a game's chat, or remove lines from it
    #[command(
        after_help = "Examples:\n  tempi weewar game chat 1\n  tempi weewar game chat 1 --remove 4"
    )]
    Chat {
        /// The game's id
        id: u32,
        /// The numbers of the lines to remove first
        #[arg(long, value_name = "LINE,…", value_delimiter = ',')]
        remove: Vec<u32>,
        #[command(flatten)]
        folder: Folder,
    },
    /// Save a game's history as a replay
    #[command(after_help = "Example:\n  tempi weewar game save 1 first.replay")]
    Save {
        /// The game's id
        id: u32,
        /// The file to write [default: game-ID.replay]
        #[arg(id = "out", value_name = "FILE")]
        file: Option<PathBuf>,
        #[command(flatten)]
        folder: Folder,
    },
}

#[derive(clap::Args)]
pub struct New {
    /// A map file, a bundled map's name, or the id of a map on the server
    #[arg(long)]
    map: PathBuf,
    /// Two to six, in order of play: an account's name, house:BOT, or open: for a seat that anyone may take
    #[arg(long, value_name = "NAME,…", required = true, value_delimiter = ',')]
    players: Vec<String>,
    /// What to call the game [default: the map's name]
    #[arg(long)]
    name: Option<String>,
    /// Seconds for a turn, after which the player is removed; 0 for no clock
    #[arg(long, value_name = "SECONDS", default_value_t = 86_400)]
    pace: u32,
    /// Draw the game after this round
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// Unit types that cannot be built
    #[arg(long, value_name = "TYPE,…", value_delimiter = ',')]
    disable: Vec<UnitKind>,
    /// Build only Troopers, Raiders, Tanks and Light Artillery
    #[arg(long)]
    basic: bool,
    /// What each player starts with, in order of play [default: the map's]
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', value_parser = experiment::credits)]
    credits: Option<Vec<Credits>>,
    /// Let the result change ratings
    #[arg(long)]
    rated: bool,
    #[command(flatten)]
    folder: Folder,
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::New(new) => new.run(out),
            Self::List { player, unfinished, folder } => {
                let data = folder.open()?;
                let mut games = data.games()?;
                games.retain(|game| !unfinished || game.state != State::Finished);
                if let Some(name) = player {
                    let wanted = data.account(&name)?.map(|account| account.id);
                    let seated = |place: &Place| {
                        place.player.as_ref().is_some_and(|it| Some(it.id) == wanted)
                    };
                    games.retain(|game| game.seats.iter().any(seated));
                }
                let header = ["id", "name", "state", "players", "map", "round"];
                out.result(&games, || output::table(&header, 4, games.iter().map(row)))
            }
            Self::Cancel { id, folder } => {
                folder.open_existing()?.cancel_game(id).with_context(|| format!("game {id}"))?;
                out.result(&json!({ "id": id }), || format!("Game {id} is cancelled."))
            }
            Self::Chat { id, remove, folder } => chat(&folder.open_existing()?, id, &remove, out),
            Self::Save { id, file, folder } => {
                let replay =
                    folder.open_existing()?.replay(id).with_context(|| format!("game {id}"))?;
                let file = file.unwrap_or_else(|| format!("game-{id}.replay").into());
                output::save(&file, replay.to_text())?;
                let (path, events) = (file.display().to_string(), replay.events().len());
                out.result(&json!({ "id": id, "path": path, "events": events }), || {
                    format!("Wrote {path} ({events} events).")
                })
            }
        }
    }
}

impl New {
    fn run(self, out: &Output) -> Result<()> {
        let players =
            self.players.iter().map(|name| player(name, &self.folder)).collect::<Result<_>>()?;
        let data = self.folder.open()?;
        let id = self.map.to_str().filter(|_| !self.map.is_file()).and_then(|id| id.parse().ok());
        for name in self.players.iter().filter(|name| name.parse::<BotSpec>().is_ok()) {
            ensure!(
                data.account(name)?.is_some(),
                "there is no account named {name:?}; to have the server play that bot, write house:{name}"
            );
        }
        let map = match id {
            Some(id) => id,
            None => data.add_map(&*load::map(&self.map)?)?,
        };
        let mut game = NewGame::new(map, players);
        game.credits = self.credits;
        game.disabled.extend(self.disable);
        game.disabled
            .extend(UnitKind::ALL.into_iter().filter(|kind| self.basic && !kind.is_basic()));
        (game.name, game.pace, game.round_limit, game.rated) =
            (self.name, self.pace, self.rounds, self.rated);
        let id = data.new_game(game).map_err(|error| match error {
            Error::NotFound("map") => {
                anyhow!("the server has no map {map}; `maps import` adds maps")
            }
            _ => error.into(),
        })?;
        let served = Data::server_url(&self.folder.path()?);
        let usual = format!("http://{}", Options::DEFAULT_ADDRESS);
        let url = format!("{}/game/{id}", served.as_ref().unwrap_or(&usual));
        out.result(&json!({ "id": id, "map": map, "url": url }), || match served {
            Some(_) => format!("Created game {id}. Its page is {url}"),
            None => format!("Created game {id}. Once `tempi weewar serve` runs on this data folder, its page is {url}"),
        })
    }
}

fn chat(data: &Data, id: u32, remove: &[u32], out: &Output) -> Result<()> {
    if !remove.is_empty() {
        let remove_line = |&line| {
            data.remove_chat_line(id, line).with_context(|| format!("game {id}, line {line}"))
        };
        data.transaction(|| remove.iter().try_for_each(remove_line))?;
    }
    let lines = data.chat(id).with_context(|| format!("game {id}"))?;
    let rows = lines.iter().map(|line| [line.id.to_string(), line.name.clone(), line.text.clone()]);
    out.result(&lines, || output::table(&["line", "name", "text"], 3, rows))
}

/// No account has a colon in its name.
fn player(text: &str, folder: &Folder) -> Result<Player> {
    Ok(match text.trim().split_once(':') {
        Some((word, bot)) if word.eq_ignore_ascii_case("house") => house_bot(bot, folder)?,
        Some((word, "")) if word.eq_ignore_ascii_case("open") => Player::Open,
        _ => Player::Account(text.trim().into()),
    })
}

fn row(game: &Listing) -> [String; 6] {
    let seat = |place: &Place| match (&place.player, place.result) {
        (None, _) => "open seat".into(),
        (Some(player), Some(result)) => format!("{} [{}]", player.name, result.name()),
        (Some(player), None) if !place.accepted => format!("{} [invited]", player.name),
        (Some(player), None) if game.current == Some(place.seat) => {
            format!("{} [to move]", player.name)
        }
        (Some(player), None) => player.name.clone(),
    };
    let called_off =
        game.state == State::Finished && game.seats.iter().all(|place| place.result.is_none());
    let state = if called_off { "called off" } else { game.state.name() };
    let players = game.seats.iter().map(seat).collect::<Vec<_>>().join(", ");
    [
        game.id.to_string(),
        game.name.clone(),
        state.into(),
        players,
        game.map.to_string(),
        game.round.to_string(),
    ]
}
