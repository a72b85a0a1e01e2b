//! `train champion`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use serde_json::json;
use tempi_arena::Shard;
use tempi_rules::UnitKind;
use tempi_train::champion::Run;

use crate::output::{self, Output};

/// A shard says whom it waits for after so long.
const PATIENCE: Duration = Duration::from_secs(10);

/// The steps between two saves of the weights so far.
const SAVE_EVERY: u32 = 200;

/// Train tempi from nothing. Call it again to carry on a run that was stopped
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tempi weewar train champion --games 20000 --out weights.toml\n  \
    tempi weewar train champion --folder shared --shard 1/2"
)]
pub struct Args {
    /// Map files, folders or bundled names [default: the bundled maps for two]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    maps: Vec<PathBuf>,
    /// Generated maps to add
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u64).range(..=10_000))]
    generated: u64,
    /// Units that nobody may build
    #[arg(long, value_name = "UNIT,…", value_delimiter = ',')]
    disable: Vec<UnitKind>,
    /// Games of practice
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Decides the first weights, the generated maps, the games and the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where the run keeps its checkpoint, and where its shards meet
    #[arg(long, value_name = "DIR", default_value = "training-run")]
    folder: PathBuf,
    /// Play one part of each step's games. All N shards run side by side, with the same folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The weights file to write
    #[arg(long, value_name = "FILE", default_value = "weights.toml")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut maps: Vec<_> = super::maps(&self.maps)?.into_iter().map(|named| named.1).collect();
        maps.extend(super::generated(self.generated, self.seed)?);
        let (path, shard) = (&self.out, self.shard.unwrap_or_default());
        let mut run = Run::open(&self.folder, &maps, self.disable, (self.games, self.seed), shard)?;
        // Minutes may pass before the first save, which would be late to learn this.
        let folder = std::path::absolute(path)?.with_file_name("");
        ensure!(folder.is_dir(), "cannot write {}: its folder does not exist", path.display());
        let (first, last) = run.progress();
        if first > 0 {
            output::note(format_args!(
                "carrying on from step {first} of {last} in {}",
                self.folder.display()
            ));
        }
        let progress = output::progress(last.into(), "steps");
        let mut since = Some(Instant::now());
        while run.step(|other| {
            if since.take_if(|since| since.elapsed() > PATIENCE).is_some() {
                let count = shard.count();
                progress.suspend(|| {
                    output::note(format_args!(
                        "waiting for --shard {other}/{count}, which must run beside this one"
                    ))
                });
            }
        })? {
            since = Some(Instant::now());
            progress.set_position(run.progress().0.into());
            if run.progress().0.is_multiple_of(SAVE_EVERY) {
                output::save(path, run.weights())?;
            }
        }
        progress.finish_and_clear();
        output::save(path, run.weights())?;
        out.result(&json!({ "games": self.games, "steps": last, "out": path }), || {
            let (games, path) = (self.games, path.display());
            format!("Trained over {games} games into {path}. To test it:\n  tempi weewar arena --bots tempi:quick,tempi:quick --weights {path} --sprt")
        })
    }
}
