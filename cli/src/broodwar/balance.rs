//! `tempi broodwar balance`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tempi_gather::Technique;
use tempi_lab::{Balance, BaseIncome, Experiment, PatchTrip, Setup, Survey};
use tempi_sim::{BaseKind, Race};

use super::load;
use super::options::{self, gain, number};
use crate::output::{self, Output};

/// Show how much each start of a map mines for each race, and which patches are slow
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi broodwar balance '(4)Python.scx' --report balance.html")]
pub struct Args {
    #[arg(value_name = "MAP", required = true, help = load::bases_help())]
    sources: Vec<PathBuf>,
    /// Measure the expansions too
    #[arg(long)]
    expansions: bool,
    /// Workers at each base [default: one for each patch of a start]
    #[arg(long, value_name = "N", value_parser = number(Setup::WORKERS))]
    workers: Option<u32>,
    #[arg(long, value_name = "T", default_value = "builtin", help = options::technique_help("How they mine"))]
    technique: Technique,
    /// Length of a game; a minute has about 1429 frames
    #[arg(long, value_name = "N", default_value_t = 7200, value_parser = number(Setup::FRAMES))]
    frames: u32,
    /// Games for each base and race
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = number(Experiment::SEEDS))]
    seeds: u32,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Also write a page with a picture of each base
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut bases = Vec::new();
        for source in &self.sources {
            let (mut found, name) = (load::bases(source, &|all, _| Ok(all))?, source.display());
            ensure!(!found.is_empty(), "{name} has no base with minerals");
            found.retain(|base| self.expansions || base.kind == BaseKind::Start);
            ensure!(!found.is_empty(), "{name} has no start with minerals; try --expansions");
            bases.append(&mut found);
        }
        let mut survey = Survey::new(bases);
        survey.technique = self.technique;
        survey.workers = self.workers.unwrap_or(survey.workers);
        survey.seeds = options::seeds(self.seed, self.seeds)?;
        survey.setup.frames = self.frames;
        let bar = output::progress(survey.games(), "games");
        let balance = survey.run(|| bar.inc(1));
        bar.finish_and_clear();
        let balance = balance?;
        let saved = self.report.map_or(Ok(()), |path| output::save(&path, balance.report()));
        out.result(&balance.rows(), || text(&balance))?;
        saved
    }
}

fn text(balance: &Balance) -> String {
    let has_spread = balance.survey().seeds.size_hint().0 > 1;
    let of_race = |race| balance.rows().iter().filter(move |row| row.race == race);
    let rows = Race::ALL.into_iter().flat_map(of_race).map(|row| {
        [
            row.race.to_string(),
            row.base.clone(),
            slow_patches(row),
            format!("{:.0}", row.minerals),
            if has_spread { format!("{:.1}", row.minerals_sd) } else { "-".into() },
            gain(row.gain_over_best),
        ]
    });
    let header = ["race", "base", "slow patches (frames a trip)", "minerals", "sd", "vs best"];
    let mut text = format!("{}\n\n{}\n", balance.survey(), output::table(&header, 3, rows));
    for (race, gap) in Race::ALL.into_iter().filter_map(|race| Some((race, balance.gap(race)?))) {
        text += &format!(
            "\n{race}: a gap of {:.0} minerals ({:.1}%) from {} down to {}",
            gap.minerals(),
            100.0 * gap.share(),
            gap.best.base,
            gap.worst.base,
        );
    }
    text
}

/// One line for each.
fn slow_patches(row: &BaseIncome) -> String {
    let line = |patch: &PatchTrip| {
        let frames = patch.trip_frames.map_or("never".into(), |frames| format!("{frames:.0}"));
        format!("{},{} ({frames})", patch.position.x, patch.position.y)
    };
    row.patches.iter().filter(|patch| patch.slow).map(line).collect::<Vec<_>>().join("\n")
}
