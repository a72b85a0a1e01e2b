//! `arena` and `merge`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;
use tempi_arena::{ArenaError, Outcome, Results, Shard, Sprt, Tournament};

use super::super::experiment::Experiment;
use super::{load, report};
use crate::output::{self, Output, WrongCall};

/// The most games of a sequential test, unless `--games` is given.
const SPRT_GAMES: u64 = 20_000;

/// Play bots against each other on many maps, and rate them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tempi weewar arena --bots tempi:quick,scripted --games 100 --out results.jsonl\n  \
                  tempi weewar arena --bots 'cmd:python3 bot.py,scripted' --save lost --save-only losses\n  \
                  tempi weewar arena --players 4 --disable 'light artillery'"
)]
pub struct ArenaArgs {
    /// Two bots, or more for a round robin, each a name (see `bots`), a personality file or cmd:COMMAND
    #[arg(
        long,
        value_name = "BOT,BOT,…",
        value_delimiter = ',',
        default_value = "tempi:quick,scripted"
    )]
    bots: Vec<String>,
    /// Map files, folders or bundled names [default: the bundled maps for so many players]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    maps: Vec<PathBuf>,
    /// Players in each game: the first bot takes each seat in turn, among copies of the second
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(2..=6))]
    players: u8,
    /// Games for each pairing, over all maps and seats [default: 20 or more, to cover the maps]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The last round; a game is then drawn
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// The share of its income that the first bot goes without
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u8).range(..=100))]
    handicap: u8,
    /// Decides the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop as soon as it is clear whether the first bot is the stronger
    #[arg(long)]
    sprt: bool,
    /// The lead in Elo that the test counts as none
    #[arg(
        long,
        value_name = "ELO",
        default_value_t = 0.0,
        requires = "sprt",
        allow_negative_numbers = true
    )]
    elo0: f64,
    /// The lead in Elo that the test must not miss
    #[arg(
        long,
        value_name = "ELO",
        default_value_t = 30.0,
        requires = "sprt",
        allow_negative_numbers = true
    )]
    elo1: f64,
    /// Play only part I of N, counting from 1; join the parts with `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Append each game to this file, and skip the games that it already holds
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Weights for the first bot, from `train`
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Write the replay of each game to this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Save only the games that end so for the first bot
    #[arg(
        long,
        value_name = "RESULT,…",
        value_delimiter = ',',
        ignore_case = true,
        requires = "save"
    )]
    save_only: Vec<Kept>,
    #[command(flatten)]
    experiment: Experiment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kept {
    #[value(alias = "loss")]
    Losses,
    #[value(alias = "draw")]
    Draws,
    #[value(alias = "win")]
    Wins,
}

impl Kept {
    fn outcome(self) -> Outcome {
        match self {
            Self::Losses => Outcome::Loss,
            Self::Draws => Outcome::Draw,
            Self::Wins => Outcome::Win,
        }
    }
}

impl ArenaArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut bots = load::bots(&self.bots)?;
        if let Some((path, first)) = self.weights.as_deref().zip(bots.first_mut()) {
            *first = super::with_weights(first, path)?;
        }
        let wrong_call = |error: ArenaError| WrongCall(error.to_string());
        let maps = super::maps_for(&self.maps, self.players)?;
        let mut tournament = Tournament::new(self.experiment.prepare(bots)?, maps);
        (tournament.players, tournament.credits) = (self.players, self.experiment.credits);
        tournament.disabled.extend(self.experiment.disable);
        tournament.games =
            self.games.unwrap_or(if self.sprt { SPRT_GAMES } else { tournament.usual_games() });
        if let Some(folder) = self.save {
            let outcomes: Vec<_> = self.save_only.into_iter().map(Kept::outcome).collect();
            tournament.save_replays(folder, &outcomes);
        }
        (tournament.rounds, tournament.handicap, tournament.seed) =
            (self.rounds, self.handicap, self.seed);
        tournament.sprt =
            self.sprt.then(|| Sprt::new(self.elo0, self.elo1)).transpose().map_err(wrong_call)?;
        let mut results = tournament.results().map_err(wrong_call)?;
        if let Some(path) = &self.out {
            results.keep_in(path)?;
        }
        let progress = output::progress(0, "games");
        let played =
            tournament.play(&mut results, self.shard.unwrap_or_default(), |done, total| {
                progress.set_length(total);
                progress.set_position(done);
            });
        progress.finish_and_clear();
        played?;
        report::print(&results.report(), out)
    }
}

/// Join the results of an arena's shards, or show a results file again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi weewar merge part-1.jsonl part-2.jsonl --out all.jsonl")]
pub struct MergeArgs {
    /// Files from `arena --out`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Add all their games to this file, from which `arena` can go on
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl MergeArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut results = Results::read(&self.files[0])?;
        for path in &self.files[1..] {
            results.merge(Results::read(path)?).with_context(|| path.display().to_string())?;
        }
        if let Some(path) = &self.out {
            results.keep_in(path)?;
        }
        report::print(&results.report(), out)
    }
}
