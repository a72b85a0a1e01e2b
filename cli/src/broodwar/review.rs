//! `tempi broodwar review`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use tempi_gather::Recording;
use tempi_lab::{BaseReview, Review};

use super::load;
use super::options::gain;
use crate::output::{self, Output};

/// Show what a recorded match mined beside Mineral Lock, and where predictions failed
///
/// A bot makes the recording with one call to the library, such as `miner.record(path)`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi broodwar review match.tempi --report match.html")]
pub struct Args {
    /// A recording
    file: PathBuf,
    /// Also write a page with a chart and a picture of each base
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Also play the match through the library again, and fail if that sends other commands
    #[arg(long)]
    replay: bool,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let (bytes, name) = (load::bytes(&self.file, Recording::MAX_BYTES)?, self.file.display());
        let review = Review::new(&bytes).with_context(|| name.to_string())?;
        review.warning().into_iter().for_each(output::note);
        let saved = self.report.map_or(Ok(()), |path| output::save(&path, review.report()));
        out.result(&review.bases, || text(&review))?;
        saved?;
        if self.replay {
            if let Some(frame) = tempi_lab::first_replay_difference(&bytes)? {
                bail!(
                    "{name}: the replay sends other commands on frame {frame}; it was recorded by \
                     Tempi {}, and this is {}",
                    review.library_version,
                    env!("CARGO_PKG_VERSION")
                );
            }
            output::note("The replay sent the recorded commands on every frame.");
        }
        Ok(())
    }
}

fn text(review: &Review) -> String {
    let row = |base: &BaseReview| {
        let causes = base.causes().into_iter().map(|(cause, count)| format!("{count}: {cause}"));
        [
            format!("{} at {},{}", base.base, base.depot.x, base.depot.y),
            causes.collect::<Vec<_>>().join("\n"),
            base.minerals.to_string(),
            base.lock_minerals.to_string(),
            gain(base.gain()),
            base.gas.to_string(),
            base.prediction_rate().map_or("-".into(), |rate| format!("{:.1}%", 100.0 * rate)),
        ]
    };
    let header = ["base", "failed predictions", "minerals", "lock", "vs lock", "gas", "held"];
    let Review { technique, last_frame, latency, turn_size, commands, commands_refused, .. } =
        review;
    format!(
        "{technique}, {last_frame} frames, latency {latency}, turn size {turn_size}; \
         {commands} commands, {commands_refused} refused, {} lost or late\n\n{}",
        review.commands_lost,
        output::table(&header, 2, review.bases.iter().map(row))
    )
}
