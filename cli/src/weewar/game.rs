//! `match` and `replay`: a whole game, and its report.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tempi_arena::Match;
use tempi_bots::BotSpec;
use tempi_rules::{Departure, Ending, Replay, Seat, Settings, Status};

use super::experiment::Experiment;
use super::{board, branch, load, programs};
use crate::output::{self, Output, WrongCall, printable};

const ROUNDS: u32 = 100;

/// Play a whole game between bots, and show how it ended
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tempi weewar match --map lake --bots scripted,vacuum --save game.jsonl\n  \
                  tempi weewar match --bots 'cmd:python3 bot.py,scripted' --disable tank,raider\n  \
                  tempi weewar match --from game.jsonl --round 8 --bots scripted,tempi"
)]
pub struct MatchArgs {
    /// A map file, or a bundled map's name (see `maps list`)
    #[arg(long, default_value = "crossroads")]
    map: PathBuf,
    /// 2 to 6 bots in order of play, each a name, a personality file or cmd:COMMAND [default: tempi, and scripted in every other seat]
    #[arg(long, value_name = "BOT,BOT,…", value_delimiter = ',')]
    bots: Vec<String>,
    /// Decides the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The last round; the game is then drawn [default: 100, or that of the replay]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Write the replay to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
    #[command(flatten)]
    branch: branch::Args,
}

impl MatchArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut bots = load::bots(&self.bots)?;
        let start = match self.branch.point()? {
            Some(point) => self.play_on(&point, &mut bots)?,
            None => self.new_game(&mut bots)?,
        };
        let progress = output::progress(start.game().round_limit().unwrap_or(0).into(), "rounds");
        let mut game = Match::resume(start, &self.experiment.prepare(bots)?, self.seed)?;
        while game.play_turn()? {
            progress.set_position(game.replay().game().round().into());
        }
        progress.finish_and_clear();
        // The result is shown even if the file cannot be written, and saved even if nobody reads it.
        let saved = self.save.map_or(Ok(()), |path| output::save(&path, game.replay().to_text()));
        saved.and(report(game.replay(), out))
    }

    fn new_game(&self, bots: &mut Vec<BotSpec>) -> Result<Replay> {
        let map = load::map(&self.map)?;
        map.check_playable().with_context(|| self.map.display().to_string())?;
        let names = names(bots, map.seats().len())?;
        let mut settings = Settings::for_players(&map, bots.len())
            .map_err(|error| WrongCall(format!("--bots: {error}")))?;
        settings.round_limit = Some(self.rounds.unwrap_or(ROUNDS));
        settings.disabled.extend(&self.experiment.disable);
        if !self.experiment.credits.is_empty() {
            settings
                .set_credits(&self.experiment.credits)
                .map_err(|error| WrongCall(format!("--credits: {error}")))?;
        }
        Ok(Replay::new(map, settings, names)?)
    }

    fn play_on(&self, point: &branch::Point, bots: &mut Vec<BotSpec>) -> Result<Replay> {
        let seats = point.replay.players().count();
        let names = names(bots, seats)?;
        if names.len() != seats {
            let problem = format!("--bots: the replay has {seats} seats, so name {seats} bots");
            return Err(WrongCall(problem).into());
        }
        let rounds = self.rounds.unwrap_or(point.round_limit(ROUNDS));
        point.branch(names, rounds, &self.experiment.disable)
    }
}

/// The names of the bots, after filling the seats with the usual ones if none were given.
fn names(bots: &mut Vec<BotSpec>, seats: usize) -> Result<Vec<String>> {
    if bots.is_empty() {
        bots.push(BotSpec::default());
        bots.resize(seats, "scripted".parse()?);
    }
    Ok(bots.iter().map(BotSpec::to_string).collect())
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
                "seat": seat, "name": name, "state": state(replay, seat),
                "units": game.units_of(seat).count(), "bases": game.bases(seat),
                "forfeit": replay.forfeit(seat),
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
                state(replay, seat).into(),
                units.to_string(),
                bases.to_string(),
            ]
        });
        let table = output::table(&["player", "seat", "state", "units", "bases"], 3, rows);
        let forfeit = |(seat, name)| {
            let cause = programs::describe(replay.forfeit(seat)?);
            Some(format!("{} ({seat}) forfeited:\n{cause}\n\n", printable(name)))
        };
        let forfeits: String = replay.players().filter_map(forfeit).collect();
        format!("{}\n\n{table}\n\n{forfeits}{}", board::draw(game), verdict(replay))
    })
}

fn state(replay: &Replay, seat: Seat) -> &'static str {
    match (replay.game().side(seat).status, replay.game().ending()) {
        _ if replay.forfeit(seat).is_some() => "forfeited",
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
            let fate = |(seat, _)| match state(replay, seat) {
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
