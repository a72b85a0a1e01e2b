//! `tempi broodwar balance`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tempi_gather::Technique;
use tempi_lab::{Balance, Experiment, Gap, PatchTrip, Setup, Survey};
use tempi_sim::{BaseKind, Race};

use super::load;
use super::options::{self, gain, number};
use crate::output::{self, Output};

/// Show how much each start of a map gathers for each race, what is slow, and what to move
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
    /// Suggest up to this many small moves of patches, and as many of geysers
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = number(0..=20))]
    shifts: u32,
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
        let balance = balance
            .and_then(|mut balance| balance.try_shifts(self.shifts as usize).map(|()| balance));
        bar.finish_and_clear();
        let balance = balance?;
        let saved =
            self.report.as_ref().map_or(Ok(()), |path| output::save(path, balance.report()));
        out.result(&balance.rows(), || text(&balance, self.shifts > 0))?;
        saved
    }
}

fn text(balance: &Balance, tried_shifts: bool) -> String {
    let has_spread = balance.survey().seeds.size_hint().0 > 1;
    let spread = |sd: f64| if has_spread { format!("{sd:.1}") } else { "-".into() };
    let of_race = |race| balance.rows().iter().filter(move |row| row.race == race);
    let rows = Race::ALL.into_iter().flat_map(of_race).map(|row| {
        [
            row.race.to_string(),
            row.base.clone(),
            trip(row.slowest_patch.as_ref()),
            trip(row.slowest_geyser.as_ref()),
            format!("{:.0}", row.minerals),
            spread(row.minerals_sd),
            gain(row.gain_over_best),
            format!("{:.0}", row.gas),
            spread(row.gas_sd),
            gain(row.gas_gain_over_best),
        ]
    });
    let header = [
        "race",
        "base",
        "slowest patch",
        "slowest geyser",
        "minerals",
        "sd",
        "vs best",
        "gas",
        "sd",
        "vs best",
    ];
    let mut lines = vec![
        format!("{}\n\n{}", balance.survey(), output::table(&header, 4, rows)),
        "Beside a patch or geyser are the frames that a trip takes. Three workers gather each geyser's gas.\n".into(),
    ];
    let line = |race, gap: Gap, amount: f64, resource| {
        let (best, worst, percent) = (&gap.best.base, &gap.worst.base, 100.0 * gap.share());
        if percent > 0.0 {
            format!(
                "{race}: a gap of {amount:.0} {resource} ({percent:.1}%) from {best} down to {worst}"
            )
        } else {
            format!("{race}: no gap in {resource}")
        }
    };
    for race in Race::ALL {
        lines.extend(balance.gap(race).map(|gap| line(race, gap, gap.minerals(), "minerals")));
    }
    for race in Race::ALL {
        lines.extend(balance.gas_gap(race).map(|gap| line(race, gap, gap.gas(), "gas")));
    }
    if !balance.shifts().is_empty() {
        lines.push(
            "\nTo narrow the gaps (means over the races, with the earlier moves made):".into(),
        );
        lines.extend(balance.shifts().iter().map(|shift| format!("  {shift}")));
    } else if tried_shifts {
        lines.push("\nNo small move of a patch or geyser was found that narrows a gap.".into());
    }
    lines.join("\n")
}

fn trip(trip: Option<&PatchTrip>) -> String {
    trip.map_or("-".into(), |trip| {
        let frames = trip.trip_frames.map_or("never".into(), |frames| format!("{frames:.0}"));
        format!("{},{} ({frames})", trip.position.x, trip.position.y)
    })
}
