//! `train data`, `train fit`, `train tune` and `train learn`.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Subcommand, value_parser};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempi_arena::{Practice, Sample, Training, Tuner};
use tempi_bots::{Features, Weights};
use tempi_rules::{Generator, Map, Theme};

use super::{load, save_weights};
use crate::output::{self, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Play a bot against itself, and save positions with their results
    #[command(after_help = "Example:\n  tempi weewar train data --games 1000 --out samples.jsonl")]
    Data(Play),
    /// Fit the evaluation to saved positions
    #[command(after_help = "Example:\n  tempi weewar train fit samples.jsonl --out weights.toml")]
    Fit {
        /// A file from `train data`
        samples: PathBuf,
        #[command(flatten)]
        start: Start,
        /// The weights file to write
        #[arg(long, value_name = "FILE", default_value = "weights.toml")]
        out: PathBuf,
    },
    /// Tune what to build, where to go and what to risk, by self-play
    #[command(after_help = "Example:\n  tempi weewar train tune --games 10000 --out weights.toml")]
    Tune(Play),
    /// Teach the networks by practice games
    #[command(after_help = "Example:\n  tempi weewar train learn --games 10000 --out weights.toml")]
    Learn {
        #[command(flatten)]
        play: Play,
        /// How far a network's weight moves in a step at first, in millionths
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u16).range(1..))]
        rate: u16,
    },
}

#[derive(clap::Args)]
pub struct Start {
    /// The weights to start from [default: those that ship]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Start from the scripted bot's weights
    #[arg(long, conflicts_with = "weights")]
    afresh: bool,
}

#[derive(clap::Args)]
pub struct Play {
    /// Who plays with the weights; `scripted` is four times as fast as `tempi:quick`
    #[arg(long, default_value = "scripted")]
    bot: String,
    /// Map files, folders or bundled names [default: the bundled maps for two]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    maps: Vec<PathBuf>,
    /// Generated maps to add
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u64).range(..=10_000))]
    generated: u64,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Decides the generated maps and the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    start: Start,
    /// The file to write [default: samples.jsonl for data, otherwise weights.toml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The first line of a samples file.
#[derive(Serialize, Deserialize, PartialEq)]
struct Header {
    format: String,
    version: u32,
    features: Vec<String>,
}

impl Header {
    fn current() -> Self {
        Self { format: "tempi-samples".into(), version: 1, features: Features::names() }
    }
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Data(play) => play.data(out),
            Self::Tune(play) => {
                let (bot, start) = (load::bot(&play.bot)?, play.start.weights()?);
                play.train(Tuner::new(bot, play.maps()?, start, play.games, play.seed), out)
            }
            Self::Learn { play, rate } => {
                let (bot, start) = (load::bot(&play.bot)?, play.start.weights()?);
                let rate = f32::from(rate) / 1e6;
                play.train(
                    Practice::new(&bot, play.maps()?, start, play.games, rate, play.seed),
                    out,
                )
            }
            Self::Fit { samples: path, start, out: file } => {
                let samples = read_samples(&path).with_context(|| path.display().to_string())?;
                let fit = tempi_arena::fit(&samples, &start.weights()?).with_context(|| {
                    format!("{}: a fit needs 100 sound samples or more", path.display())
                })?;
                save_weights(&file, &fit.weights)?;
                out.result(&json!({ "samples": samples.len(), "loss": fit.loss, "out": file }), || {
                    let (count, loss) = (samples.len(), fit.loss);
                    format!("Fitted {count} positions into {}. Loss on unseen ones: {loss:.3} (a coin has 0.693)", file.display())
                })
            }
        }
    }
}

fn read_samples(path: &PathBuf) -> Result<Vec<Sample>> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(File::open(path)?));
    let header = Header::deserialize(&mut json).context("this is not a file from `train data`")?;
    ensure!(
        header == Header::current(),
        "these samples have other features than this Tempi; run `train data` again"
    );
    Ok(json.into_iter().collect::<Result<_, _>>()?)
}

impl Start {
    fn weights(&self) -> Result<Weights> {
        if self.afresh { Ok(Weights::SCRIPTED) } else { super::weights(self.weights.as_deref()) }
    }
}

impl Play {
    fn maps(&self) -> Result<Vec<Arc<Map>>> {
        let mut maps: Vec<_> = super::maps(&self.maps)?.into_iter().map(|named| named.1).collect();
        for (number, theme) in (0..self.generated).zip(Theme::ALL.into_iter().cycle()) {
            let mut generator = Generator::new(2);
            generator.theme = theme;
            maps.push(Arc::new(
                generator.generate(self.seed.wrapping_mul(10_007).wrapping_add(number))?,
            ));
        }
        Ok(maps)
    }

    fn data(self, out: &Output) -> Result<()> {
        let (bot, maps, weights) = (load::bot(&self.bot)?, self.maps()?, self.start.weights()?);
        let path = self.out.unwrap_or_else(|| "samples.jsonl".into());
        let cannot_write = || format!("cannot write {}", path.display());
        let mut file = BufWriter::new(File::create(&path).with_context(cannot_write)?);
        let mut write = |line: String| {
            writeln!(file, "{line}").and_then(|()| file.flush()).with_context(cannot_write)
        };
        write(serde_json::to_string(&Header::current())?)?;
        let (progress, mut count) = (output::progress(self.games.into(), "games"), 0);
        for first in (0..self.games).step_by(256) {
            let play = |game: u32| {
                let seed = self.seed.rotate_left(32) ^ u64::from(game);
                tempi_arena::self_play(&maps[game as usize % maps.len()], &bot, &weights, seed)
                    .inspect(|_| progress.inc(1))
            };
            let batch =
                (first..self.games.min(first.saturating_add(256))).into_par_iter().map(play);
            for sample in batch.collect::<Result<Vec<_>, _>>()?.iter().flatten() {
                write(serde_json::to_string(sample)?)?;
                count += 1;
            }
        }
        progress.finish_and_clear();
        out.result(&json!({ "games": self.games, "samples": count, "out": path }), || {
            format!("Saved {count} positions from {} games in {}", self.games, path.display())
        })
    }

    fn train(&self, mut run: impl Training, out: &Output) -> Result<()> {
        let path = self.out.clone().unwrap_or_else(|| "weights.toml".into());
        let progress = output::progress(self.games.into(), "games");
        // Saved as it goes, so that a stopped run can start again from its file.
        while run.step()? {
            save_weights(&path, run.weights())?;
            progress.set_position(run.games_played().into());
        }
        progress.finish_and_clear();
        out.result(&json!({ "games": run.games_played(), "out": path }), || {
            let path = path.display();
            format!("Trained over {} games into {path}. To test it:\n  tempi weewar arena --bots tempi:quick,tempi:quick --weights {path} --sprt", run.games_played())
        })
    }
}
