//! `train`, and its four commands for `tempi1`: `data`, `fit`, `tune` and `learn`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Subcommand, value_parser};
use rayon::prelude::*;
use serde_json::json;
use tempi_rules::UnitKind;
use tempi_train::tempi1::{
    self as training, Practice, Sample, SamplesFile, Scenario, Training, Tuner, Weights,
};

use super::load;
use crate::output::{self, Output};

#[derive(Subcommand)]
pub enum Command {
    Champion(super::train_champion::Args),
    /// For tempi1: play a bot against itself, and save positions with their results
    #[command(after_help = "Example:\n  tempi weewar train data --games 1000 --out samples.jsonl")]
    #[command(mut_arg("out", |out| out.default_value("samples.jsonl")))]
    Data(Play),
    /// For tempi1: fit the evaluation to saved positions
    #[command(after_help = "Example:\n  tempi weewar train fit samples.jsonl --out weights.toml")]
    Fit {
        /// A file from `train data`
        samples: PathBuf,
        #[command(flatten)]
        start: Start,
        /// Units that the games were played without, whose worth is left as it is
        #[arg(long, value_name = "UNIT,…", value_delimiter = ',')]
        disable: Vec<UnitKind>,
        /// The weights file to write
        #[arg(long, value_name = "FILE", default_value = "weights.toml")]
        out: PathBuf,
    },
    /// For tempi1: tune what to build, where to go and what to risk, by self-play
    #[command(after_help = "Example:\n  tempi weewar train tune --games 10000 --out weights.toml")]
    Tune(Play),
    /// For tempi1: teach the networks by practice games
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
    /// The weights to start from [default: those of tempi1]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Start from the scripted bot's weights
    #[arg(long, conflicts_with = "weights")]
    afresh: bool,
}

#[derive(clap::Args)]
pub struct Play {
    /// Who plays with the weights; `scripted` is four times as fast as `tempi1:quick`
    #[arg(long, default_value = "scripted")]
    bot: String,
    /// Map files, folders or bundled names [default: the bundled maps for two]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    maps: Vec<PathBuf>,
    /// Generated maps to add
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u64).range(..=10_000))]
    generated: u64,
    /// Units that nobody may build
    #[arg(long, value_name = "UNIT,…", value_delimiter = ',')]
    disable: Vec<UnitKind>,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Decides the generated maps and the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    start: Start,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "weights.toml")]
    out: PathBuf,
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Champion(args) => args.run(out),
            Self::Data(play) => play.data(out),
            Self::Tune(play) => {
                let (bot, start) = (load::bot(&play.bot)?, play.start.weights()?);
                play.train(Tuner::new(bot, play.scenarios()?, start, play.games, play.seed), out)
            }
            Self::Learn { play, rate } => {
                let (bot, start) = (load::bot(&play.bot)?, play.start.weights()?);
                let rate = f32::from(rate) / 1e6;
                play.train(
                    Practice::new(&bot, play.scenarios()?, start, play.games, rate, play.seed),
                    out,
                )
            }
            Self::Fit { samples: path, start, disable, out: file } => {
                let samples = read_samples(&path).with_context(|| path.display().to_string())?;
                let fit =
                    training::fit(&samples, &start.weights()?, &disable).with_context(|| {
                        format!("{}: a fit needs 100 sound samples or more", path.display())
                    })?;
                output::save(&file, fit.weights.to_toml())?;
                out.result(&json!({ "samples": samples.len(), "loss": fit.loss, "out": file }), || {
                    let (count, loss) = (samples.len(), fit.loss);
                    format!("Fitted {count} positions into {}. Loss on unseen ones: {loss:.3} (a coin has 0.693)", file.display())
                })
            }
        }
    }
}

fn read_samples(path: &Path) -> Result<Vec<Sample>> {
    let bytes = tempi_files::read(path, training::MAX_SAMPLES_BYTES)?;
    training::parse_samples(&bytes).map_err(|problem| anyhow!(problem))
}

impl Start {
    fn weights(&self) -> Result<Weights> {
        if self.afresh {
            return Ok(Weights::SCRIPTED);
        }
        let Some(path) = &self.weights else { return Ok(Weights::default()) };
        let read = || anyhow::Ok(Weights::parse(&load::read(path, Weights::MAX_BYTES)?)?);
        read().with_context(|| path.display().to_string())
    }
}

impl Play {
    fn scenarios(&self) -> Result<Vec<Scenario>> {
        let mut maps: Vec<_> = super::maps(&self.maps)?.into_iter().map(|named| named.1).collect();
        maps.extend(super::generated(self.generated, self.seed)?);
        let scenario = |map| Scenario { map, disabled: self.disable.iter().copied().collect() };
        Ok(maps.into_iter().map(scenario).collect())
    }

    fn data(self, out: &Output) -> Result<()> {
        let (bot, scenarios, weights) =
            (load::bot(&self.bot)?, self.scenarios()?, self.start.weights()?);
        let (path, mut file) = (self.out, SamplesFile::default());
        // The file is written at the end, which would be late to learn this.
        let folder = std::path::absolute(&path)?.with_file_name("");
        ensure!(folder.is_dir(), "cannot write {}: its folder does not exist", path.display());
        let (progress, mut count) = (output::progress(self.games.into(), "games"), 0);
        for first in (0..self.games).step_by(256) {
            let play = |game: u32| {
                let seed = self.seed.rotate_left(32) ^ u64::from(game);
                training::self_play(
                    &scenarios[game as usize % scenarios.len()],
                    &bot,
                    &weights,
                    seed,
                )
                .inspect(|_| progress.inc(1))
            };
            let batch =
                (first..self.games.min(first.saturating_add(256))).into_par_iter().map(play);
            for sample in batch.collect::<Result<Vec<_>, _>>()?.iter().flatten() {
                file.push(sample);
                count += 1;
            }
        }
        progress.finish_and_clear();
        output::save(&path, file.finish())?;
        out.result(&json!({ "games": self.games, "samples": count, "out": path }), || {
            format!("Saved {count} positions from {} games in {}", self.games, path.display())
        })
    }

    fn train(&self, mut run: impl Training, out: &Output) -> Result<()> {
        let path = &self.out;
        let progress = output::progress(self.games.into(), "games");
        // Saved as it goes, so that a stopped run can start again from its file.
        while run.step()? {
            output::save(path, run.weights().to_toml())?;
            progress.set_position(run.games_played().into());
        }
        progress.finish_and_clear();
        out.result(&json!({ "games": run.games_played(), "out": path }), || {
            let path = path.display();
            format!("Trained over {} games into {path}. To test it:\n  tempi weewar arena --bots tempi1:quick,tempi1:quick --weights {path} --sprt", run.games_played())
        })
    }
}
