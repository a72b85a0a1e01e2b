//! `tempi broodwar stand-in`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tempi_bwapi::stand_in::{Rules, Server, Start};
use tempi_gather::Race;
use tempi_lab::Setup;

use super::load;
use super::options::number;
use crate::output::{self, Output, WrongCall};

/// Serve a simulated game over BWAPI's protocol, to try a bot without Brood War
///
/// Waits for one bot, plays its matches as fast as the bot answers, and prints what it mined.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tempi broodwar stand-in --race zerg & tempi broodwar bot --server $!"
)]
pub struct Args {
    /// A bundled base's name, a layout (.json), or a dump of BWAPI's game data on frame 0
    #[arg(default_value = "python_start1")]
    start: PathBuf,
    /// terran, protoss or zerg
    #[arg(long, default_value_t = Race::Terran)]
    race: Race,
    /// The length of a match
    #[arg(long, value_name = "N", default_value_t = Rules::default().frames, value_parser = number(Setup::FRAMES))]
    frames: u32,
    /// Frames from a command being sent to its landing
    #[arg(long, value_name = "N", default_value_t = Rules::default().latency, value_parser = number(Setup::LATENCY))]
    latency: u32,
    /// Commands leave only on every Nth frame; at most the latency
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number(Setup::LATENCY))]
    turn_size: u32,
    /// The level of BWAPI's command optimiser that is forced on the bot; some tournaments force 1
    #[arg(long, value_name = "LEVEL", default_value_t = 0, value_parser = number(0..=4))]
    command_optimiser: u32,
    /// The share of commands that never land
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = number(0..=100))]
    drop: u32,
    /// Draw the workers' headings and timers as `compare` does [default: those of the start]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The matches to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number(1..=u32::MAX))]
    matches: u32,
    /// Enter this machine's table of games, where any bot finds it without --server
    #[arg(long)]
    advertise: bool,
}

#[derive(Serialize)]
struct Line {
    frames: u32,
    minerals: u32,
    commands: u64,
    refused: u64,
    dropped: u64,
    gas: u32,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        if self.turn_size > self.latency {
            let problem = format!("--turn-size needs a --latency of at least {}", self.turn_size);
            return Err(WrongCall(problem).into());
        }
        let start = start(&self.start)?;
        let mut rules = Rules::default();
        (rules.race, rules.frames, rules.latency, rules.seed) =
            (self.race, self.frames, self.latency, self.seed);
        rules.dropped_commands = f64::from(self.drop) / 100.0;
        (rules.turn_size, rules.command_optimiser) = (self.turn_size, self.command_optimiser);
        let id = std::process::id();
        let mut server = Server::listen(id)?;
        if self.advertise {
            server.advertise()?;
        }
        output::note(format_args!("Waiting for a bot: tempi broodwar bot --server {id}"));
        let mut session = server.accept()?;
        for _ in 0..self.matches {
            let Some(score) = session.play(&start, &rules)? else {
                output::note("The bot has gone.");
                break;
            };
            let (frames, minerals, commands) = (score.frames, score.minerals, score.commands);
            let (refused, dropped, gas) = (score.refused, score.dropped, score.gas);
            out.result(&Line { frames, minerals, commands, refused, dropped, gas }, || {
                format!("{minerals} minerals and {gas} gas in {frames} frames; {commands} commands, {refused} refused, {dropped} dropped")
            })?;
        }
        Ok(())
    }
}

fn start(path: &Path) -> Result<Start> {
    let start = if load::has_extension(path, &["json"]) {
        Start::from_base(&load::layout(path)?)
    } else if path.exists() {
        Start::from_dump(&load::bytes(path, Start::MAX_DUMP_BYTES)?)
    } else {
        Start::from_base(&load::bundled(path)?)
    };
    start.with_context(|| path.display().to_string())
}
