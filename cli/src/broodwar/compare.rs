//! `tempi broodwar compare`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempi_gather::{Budget, Technique};
use tempi_lab::{Comparison, Experiment, Row, Setup};
use tempi_sim::{Base, Race};

use super::load;
use super::options::{self, gain, number};
use crate::output::{self, Output, WrongCall};

const DISTURBANCES: &str = "Disturbances";
const PLANNER: &str = "Limits of the technique tempi";

/// Compare what the gathering techniques mine, in the simulator
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi broodwar compare --workers 9,18 --report report.html")]
pub struct Args {
    #[arg(value_name = "BASE", default_value = "python_start1", help = load::bases_help())]
    sources: Vec<PathBuf>,
    /// Which bases of a map, as `tempi broodwar bases` numbers them [default: 1]
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', value_parser = number(1..=u32::MAX))]
    base: Vec<u32>,
    /// Every base of a map
    #[arg(long, conflicts_with = "base")]
    all_bases: bool,
    /// Only the bases with this many patches
    #[arg(long, value_name = "N")]
    patches: Option<usize>,
    #[arg(long, value_name = "T,T,…", value_delimiter = ',', help = options::technique_help("Techniques, by default all"))]
    techniques: Vec<Technique>,
    /// Terran, Protoss or Zerg
    #[arg(long, value_name = "R", default_value = "terran")]
    race: Race,
    /// Numbers of workers on minerals; 0 needs --gas
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', default_value = "18", value_parser = number(0..=*Setup::WORKERS.end()))]
    workers: Vec<u32>,
    /// Put a finished refinery on the first geyser, and send this many further workers to it
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = number(Setup::GAS_WORKERS))]
    gas: u32,
    /// Length of a game; a minute has about 1429 frames
    #[arg(long, value_name = "N", default_value_t = 7200, value_parser = number(Setup::FRAMES))]
    frames: u32,
    /// Games for each result
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = number(Experiment::SEEDS))]
    seeds: u32,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Frames from giving a command to its landing
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = number(Setup::LATENCY))]
    latency: u32,
    /// Let commands leave only on every Nth frame, as in many real games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number(Setup::LATENCY))]
    turn_size: u32,
    /// Start with four workers and 50 minerals, and train up to --workers
    #[arg(long)]
    grow: bool,
    /// List each base, in place of the mean over all
    #[arg(long)]
    per_base: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write a page with plots and an animation
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Shift the unit list before most resets, as units made and lost elsewhere do
    #[arg(long, help_heading = DISTURBANCES)]
    disturb: bool,
    /// Tell the techniques this latency, and not the true one
    #[arg(long, value_name = "N", value_parser = number(Setup::LATENCY), help_heading = DISTURBANCES)]
    reported_latency: Option<u32>,
    /// Drop this share of all commands
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = DISTURBANCES)]
    drop: Option<f64>,
    /// Put up a building in the mineral line, a quarter of the way through
    #[arg(long, help_heading = DISTURBANCES)]
    building: bool,
    /// Keep taking workers away and giving them back
    #[arg(long, help_heading = DISTURBANCES)]
    borrow: bool,
    /// Let half of the patches run out
    #[arg(long, help_heading = DISTURBANCES)]
    deplete: bool,
    /// Tell the techniques terrain that is slightly wrong
    #[arg(long, help_heading = DISTURBANCES)]
    wrong_terrain: bool,

    /// Thinking in one frame, in simulated frames of one worker
    #[arg(long, value_name = "WORK", default_value_t = Budget::default().work_per_frame, help_heading = PLANNER)]
    budget: u32,
    /// The most commands in one frame
    #[arg(long, value_name = "N", default_value_t = Budget::default().commands_per_frame, value_parser = number(1..=u32::MAX), help_heading = PLANNER)]
    command_cap: u32,
}

/// Reads `5` or `5%` as 0.05.
fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse::<f64>().ok();
    let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("a percentage is a number from 0 to 100")
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        if self.csv && out.json {
            return Err(WrongCall("--csv cannot be used with --json".into()).into());
        }
        if self.gas == 0 && self.workers.contains(&0) {
            return Err(WrongCall("--workers 0 needs --gas, or nobody would work".into()).into());
        }
        if self.turn_size > self.latency {
            let (size, latency) = (self.turn_size, self.latency);
            let problem =
                format!("--turn-size {size} needs a --latency of at least {size}, not {latency}");
            return Err(WrongCall(problem).into());
        }
        let experiment = self.experiment()?;
        let bar = output::progress(experiment.games(), "games");
        let comparison = experiment.run(|| bar.inc(1));
        bar.finish_and_clear();
        let comparison = comparison?;
        // The results are printed even if the report cannot be written.
        let saved = self.report.as_deref().map_or(Ok(()), |path| save_report(&comparison, path));
        let rows = if self.per_base { comparison.rows_by_base() } else { comparison.rows() };
        if self.csv {
            output::line(csv_text(&rows)?.trim_end())?;
        } else {
            out.result(&rows, || format!("{experiment}\n\n{}", table(&rows, &self)))?;
        }
        saved
    }

    fn experiment(&self) -> Result<Experiment> {
        let mut bases = Vec::new();
        for source in &self.sources {
            bases.extend(self.bases_of(source)?);
        }
        if let Some(patches) = self.patches {
            bases.retain(|base| base.patches.len() == patches);
            ensure!(!bases.is_empty(), "none of these bases has {patches} patches");
        }
        // With no geyser at all, the experiment says so itself.
        if self.gas > 0 && bases.iter().any(|base| !base.geysers.is_empty()) {
            for base in bases.extract_if(.., |base| base.geysers.is_empty()) {
                output::note(format_args!("{} is left out, since it has no geyser", base.name));
            }
        }
        let mut experiment = Experiment::new(bases);
        if !self.techniques.is_empty() {
            experiment.techniques.clone_from(&self.techniques);
        }
        experiment.workers.clone_from(&self.workers);
        experiment.seeds = options::seeds(self.seed, self.seeds)?;
        let setup = &mut experiment.setup;
        setup.race = self.race;
        setup.frames = self.frames;
        setup.latency = self.latency;
        setup.turn_size = self.turn_size;
        setup.gas_workers = self.gas;
        setup.grow = self.grow;
        setup.budget.work_per_frame = self.budget;
        setup.budget.commands_per_frame = self.command_cap;
        let disturbances = &mut setup.disturbances;
        disturbances.shifting_units = self.disturb;
        disturbances.reported_latency = self.reported_latency;
        disturbances.dropped_commands = self.drop.unwrap_or(0.0);
        disturbances.building = self.building;
        disturbances.borrowed_workers = self.borrow;
        disturbances.depletion = self.deplete;
        disturbances.wrong_terrain = self.wrong_terrain;
        Ok(experiment)
    }

    fn bases_of(&self, source: &Path) -> Result<Vec<Base>> {
        if !source.is_dir() && !load::is_map(source) && self.base.iter().any(|&number| number != 1)
        {
            let name = source.display();
            return Err(
                WrongCall(format!("--base picks from a map, and {name} is one base")).into()
            );
        }
        load::bases(source, &|bases, map| self.pick(bases, map))
    }

    fn pick(&self, bases: Vec<Base>, map: &Path) -> Result<Vec<Base>> {
        ensure!(!bases.is_empty(), "{} has no base with minerals", map.display());
        if self.all_bases {
            return Ok(bases);
        }
        let numbers = if self.base.is_empty() { &[1] } else { &self.base[..] };
        let pick = |&number: &u32| {
            bases.get(number as usize - 1).cloned().ok_or_else(|| {
                WrongCall(format!("{} has bases 1 to {}, not {number}", map.display(), bases.len()))
                    .into()
            })
        };
        numbers.iter().map(pick).collect()
    }
}

fn save_report(comparison: &Comparison, path: &Path) -> Result<()> {
    let bar = output::progress(comparison.report_games(), "games for the report");
    let page = comparison.report(|| bar.inc(1));
    bar.finish_and_clear();
    output::save(path, page?)
}

/// A heading, and the cell that a row has under it.
type Column = (&'static str, fn(&Row) -> String);

fn no_value(_: &Row) -> String {
    "-".into()
}

fn table(rows: &[Row], args: &Args) -> String {
    let mut columns: Vec<Column> = Vec::new();
    if args.per_base {
        columns.push(("base", |row| row.base.clone().unwrap_or_default()));
    }
    columns.push(("technique", |row| row.technique.to_string()));
    let text_columns = columns.len();
    columns.push(("workers", |row| row.workers.to_string()));
    if args.workers.iter().any(|&workers| workers > 0) {
        columns.extend::<[Column; _]>([
            ("minerals", |row| format!("{:.0}", row.minerals)),
            ("sd", if args.seeds > 1 { |row| format!("{:.1}", row.minerals_sd) } else { no_value }),
            ("vs builtin", |row| gain(row.gain_over_builtin)),
            ("vs lock", |row| gain(row.gain_over_lock)),
        ]);
    }
    if rows.iter().any(|row| row.worst_base.is_some()) {
        columns.push(("on worst base", |row| gain(row.worst_gain_over_lock)));
    }
    if args.gas > 0 {
        columns.extend::<[Column; _]>([
            ("gas", |row| format!("{:.0}", row.gas)),
            ("gas sd", if args.seeds > 1 { |row| format!("{:.1}", row.gas_sd) } else { no_value }),
            ("gas vs builtin", |row| gain(row.gas_gain_over_builtin)),
        ]);
    }
    columns.extend::<[Column; _]>([
        ("commands", |row| format!("{:.0}", row.commands)),
        ("per trip", |row| row.commands_per_trip.map_or("-".into(), |n| format!("{n:.2}"))),
    ]);
    if rows.iter().any(|row| row.prediction_rate.is_some()) {
        columns.push(("predicted", |row| {
            row.prediction_rate.map_or("-".into(), |rate| format!("{:.1}%", 100.0 * rate))
        }));
    }
    let header: Vec<_> = columns.iter().map(|column| column.0).collect();
    output::table(
        &header,
        text_columns,
        rows.iter().map(|row| columns.iter().map(|column| column.1(row))),
    )
}

fn csv_text(rows: &[Row]) -> Result<String> {
    // A spreadsheet would run a name that begins like a formula.
    let as_text = |name: &mut String| {
        if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            name.insert(0, '\'');
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for mut row in rows.iter().cloned() {
        row.base.iter_mut().chain(&mut row.worst_base).for_each(as_text);
        writer.serialize(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
