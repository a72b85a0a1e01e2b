//! `match` and `replay`: a whole game, and its report.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tempi_arena::Match;
use tempi_bots::BotSpec;
use tempi_rules::{Departure, Ending, Game, Replay, Seat, Settings, Status};

use super::{board, load};
use crate::output::{self, Output, WrongCall};

/// Play a whole game between bots, and show how it ended
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tempi weewar match --map lake --bots scripted,vacuum --save game.jsonl"
)]
pub struct MatchArgs {
    /// A map file, or a bundled map's name (see `maps list`)
    #[arg(long, default_value = "crossroads")]
    map: PathBuf,
    /// 2 to 6 bots, in order of play [default: tempi, and scripted in every other seat]
    #[arg(long, value_name = "BOT,BOT,…", value_delimiter = ',')]
    bots: Vec<String>,
    /// Decides the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The last round; the game is then drawn
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Write the replay to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl MatchArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut bots = self.bots.iter().map(|name| load::bot(name)).collect::<Result<Vec<_>>>()?;
        let map = load::map(&self.map)?;
        map.check_playable().with_context(|| self.map.display().to_string())?;
        if bots.is_empty() {
            bots.push(BotSpec::default());
            bots.resize(map.seats().len(), "scripted".parse()?);
        }
        let mut settings = Settings::for_players(&map, bots.len())
            .map_err(|error| WrongCall(format!("--bots: {error}")))?;
        settings.round_limit = Some(self.rounds);

        let mut game = Match::new(map, settings, &bots, self.seed)?;
        let progress = output::progress(self.rounds.into(), "rounds");
        while game.play_turn()? {
            progress.set_position(game.replay().game().round().into());
        }
        progress.finish_and_clear();
        // The result is shown even if the file cannot be written, and saved even if nobody reads it.
        let saved = self.save.map_or(Ok(()), |path| output::save(&path, game.replay().to_text()));
        saved.and(report(game.replay(), out))
    }
}

/// Check a saved game against the rules, and show how it ended
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi weewar replay game.jsonl --html game.html")]
pub struct ReplayArgs {
    /// A replay, from `match --save` or a server
    file: PathBuf,
    /// Write a page that steps through the game, and opens offline
    #[cfg(feature = "online")]
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReplayArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let replay = load::replay(&self.file)?;
        #[cfg(feature = "online")]
        if let Some(path) = &self.html {
            output::save(path, tempi_server::replay_page(&replay))?;
        }
        report(&replay, out)
    }
}

fn report(replay: &Replay, out: &Output) -> Result<()> {
    let game = replay.game();
    let winner = game.ending().and_then(Ending::winner);
    let players: Vec<_> = replay
        .players()
        .map(|(seat, name)| {
            json!({
                "seat": seat, "name": name, "state": state(game, seat),
                "units": game.units_of(seat).count(), "bases": game.bases(seat),
            })
        })
        .collect();
    let result = json!({
        "winner": replay.players().position(|(seat, _)| Some(seat) == winner),
        "rounds": game.round(),
        "finished": game.ending().is_some(),
        "reason": verdict(replay),
        "map": game.map().title(),
        "players": players,
    });
    out.result(&result, || {
        let rows = replay.players().map(|(seat, name)| {
            let (units, bases) = (game.units_of(seat).count(), game.bases(seat));
            [
                printable(name),
                seat.to_string(),
                state(game, seat).into(),
                units.to_string(),
                bases.to_string(),
            ]
        });
        let table = output::table(&["player", "seat", "state", "units", "bases"], 3, rows);
        format!("{}\n\n{table}\n\n{}", board::draw(game), verdict(replay))
    })
}

/// A name from a file must not steer the terminal.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}

fn state(game: &Game, seat: Seat) -> &'static str {
    match (game.side(seat).status, game.ending()) {
        (Status::Playing, None) => "playing",
        (Status::Playing, Some(Ending::Victory(_))) => "won",
        (Status::Playing, Some(_)) => "drew",
        (Status::Left(Departure::Surrendered), _) => "surrendered",
        (Status::Left(Departure::VotedOut), _) => "timed out",
        (Status::Left(_), _) => "left",
        _ => "defeated",
    }
}

/// Who won, and why.
fn verdict(replay: &Replay) -> String {
    let (game, round) = (replay.game(), replay.game().round());
    match game.ending() {
        None => format!("The game is not over: it is {}'s turn in round {round}.", game.current()),
        Some(Ending::Victory(winner)) => {
            let fate = |(seat, _)| match state(game, seat) {
                "won" => None,
                "defeated" => Some(format!("{seat} has no units or buildings left")),
                other => Some(format!("{seat} {other}")),
            };
            let fates: Vec<_> = replay.players().filter_map(fate).collect();
            let name =
                replay.players().find(|&(seat, _)| seat == winner).map_or("", |(_, name)| name);
            format!("{} ({winner}) wins in round {round}: {}.", printable(name), fates.join("; "))
        }
        Some(Ending::RoundLimit) => format!("A draw: nobody had won by the limit, round {round}."),
        Some(Ending::Peace) => format!("A draw in round {round}: the players made peace."),
        Some(_) => format!("A draw in round {round}: the last units destroyed each other."),
    }
}
