//! `tempi broodwar bot`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tempi_bwapi::{Bot, Client, Income};
use tempi_gather::{Race, Technique};
use tempi_lab::Setup;

use super::options::{number, technique_help};
use crate::output::{self, Output};

/// About a minute at the fastest speed.
const MINUTE: u32 = 1429;
const RETRY: Duration = Duration::from_millis(200);

/// Mine in a running game, through BWAPI 4.4
///
/// Waits for a game, plays match after match as any race, and ends when the game goes away. It
/// trains workers and supply, opens a second base and a refinery, and prints each match's income.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi broodwar bot --technique tempi --record match.tempi")]
pub struct Args {
    #[arg(long, value_name = "NAME", default_value_t = Technique::Tempi, help = technique_help("How to mine"))]
    technique: Technique,
    /// Train up to this many workers; with at most two for each patch it stays on one base
    /// [default: as many as its bases can use]
    #[arg(long, value_name = "N", value_parser = number(Setup::WORKERS))]
    workers: Option<u32>,
    /// Open no second base and no refinery
    #[arg(long)]
    one_base: bool,
    /// Record the match for `review`; later matches go to the same name with -2, -3 and so on
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Leave each match on this frame
    #[arg(long, value_name = "N", value_parser = number(Setup::FRAMES))]
    frames: Option<u32>,
    /// End after this many matches
    #[arg(long, value_name = "N", value_parser = number(1..=u32::MAX))]
    matches: Option<u32>,
    /// Milliseconds a frame: 42 is the game's fastest setting, 0 is flat out
    #[arg(long, value_name = "MS")]
    speed: Option<u16>,
    /// The game's process id [default: any game that has no bot]
    #[arg(long, value_name = "PID")]
    server: Option<u32>,
    /// Fail if no game is found within this time [default: wait for ever]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u32>,
}

#[derive(Serialize)]
struct Line<'a> {
    map: &'a str,
    race: Race,
    technique: &'static str,
    frames: u32,
    minerals: u32,
    workers: u32,
    commands: u64,
    prediction_rate: Option<f64>,
    finished: bool,
    gas: u32,
    refineries: u32,
    bases: usize,
    trips_by_base: &'a [u64],
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut bot = Bot::new(self.technique);
        (bot.workers, bot.frames, bot.speed) = (self.workers, self.frames, self.speed);
        bot.expands = !self.one_base;
        let mut client = self.connect()?;
        // The first file is made at once, so that a wrong path is found before the match.
        let mut first = self.record.as_deref().map(create).transpose()?;
        output::note(format_args!("Connected to game {}. Waiting for a match.", client.server()));
        for number in 1..=self.matches.unwrap_or(u32::MAX) {
            let open = || first.take().or_else(|| self.later_recording(number));
            let mut minute = 0;
            let tell = |income: &Income| {
                if income.frames / MINUTE > minute {
                    minute = income.frames / MINUTE;
                    output::note(format_args!(
                        "minute {minute}: {} minerals, {} workers",
                        income.minerals, income.workers
                    ));
                }
            };
            let Some(income) = bot.play_and_record(&mut client, open, tell)? else {
                output::note("The game has gone.");
                break;
            };
            out.result(&self.line(&income), || self.text(&income))?;
        }
        Ok(())
    }

    /// The file for match `number`. If it cannot be made, the match is played all the same.
    fn later_recording(&self, number: u32) -> Option<File> {
        let first = self.record.as_ref()?;
        let mut name = first.file_stem()?.to_owned();
        name.push(format!("-{number}"));
        let path =
            first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default());
        create(&path).inspect_err(|error| crate::output::note(format_args!("{error:#}"))).ok()
    }

    fn connect(&self) -> Result<Client> {
        let began = Instant::now();
        let mut has_told = false;
        loop {
            if let Some(client) = Client::connect(self.server)? {
                return Ok(client);
            }
            if let Some(seconds) =
                self.wait.filter(|&seconds| began.elapsed().as_secs() >= seconds.into())
            {
                bail!(
                    "found no game in {seconds} s; start one with BWAPI 4.4, or `tempi broodwar stand-in`"
                );
            }
            if !std::mem::replace(&mut has_told, true) {
                output::note("Waiting for a game.");
            }
            sleep(RETRY);
        }
    }

    fn line<'a>(&self, income: &'a Income) -> Line<'a> {
        Line {
            map: &income.map,
            race: income.race,
            technique: self.technique.name(),
            frames: income.frames,
            minerals: income.minerals,
            workers: income.workers,
            commands: income.statistics.commands,
            prediction_rate: income.statistics.prediction_rate(),
            finished: income.is_over,
            gas: income.gas,
            refineries: income.refineries,
            bases: income.trips_by_base.len(),
            trips_by_base: &income.trips_by_base,
        }
    }

    fn text(&self, income: &Income) -> String {
        let Income { map, race, frames, minerals, gas, workers, .. } = income;
        let bases = match income.trips_by_base.len() {
            1 => "1 base".into(),
            count => format!("{count} bases"),
        };
        let rate = income.statistics.prediction_rate();
        let held = rate
            .map(|rate| format!("; {:.1}% of predictions held", 100.0 * rate))
            .unwrap_or_default();
        let cut = if income.is_over { "" } else { " (cut short)" };
        format!(
            "{map}, {race}, {}: {minerals} minerals and {gas} gas in {frames} frames{cut}, {workers} workers, {bases}{held}",
            self.technique
        )
    }
}

fn create(path: &Path) -> Result<File> {
    tempi_lab::create_recording(path).with_context(|| format!("cannot write {}", path.display()))
}
