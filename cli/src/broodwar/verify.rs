//! `tempi broodwar verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use tempi_sim::{Base, Difference, Trace};

use super::load;
use crate::output::{self, Output};

/// The tables that lie among the reference traces.
const NOT_TRACES: [&str; 2] = ["index.csv", "paths.csv.gz"];

/// Replay recorded games in the simulator, and show the first frame and column that differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi broodwar verify traces --bases bases")]
pub struct Args {
    /// Trace files (.csv or .csv.gz), or folders of them
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// The folder of layouts in which each trace's base is found by name [default: a folder
    /// `bases` beside or above the trace, or else the bundled bases]
    #[arg(long, value_name = "DIR")]
    bases: Option<PathBuf>,
}

#[derive(Serialize)]
struct Verdict {
    path: String,
    exact: bool,
    first_difference: Option<u32>,
    difference: Option<Difference>,
    /// Why the trace could not be replayed.
    problem: Option<String>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let paths = self.paths()?;
        let bar = output::progress(paths.len() as u64, "traces");
        let verdicts: Vec<Verdict> =
            paths.par_iter().map(|path| self.judge(path)).inspect(|_| bar.inc(1)).collect();
        bar.finish_and_clear();
        for verdict in &verdicts {
            out.result(verdict, || match (&verdict.difference, &verdict.problem) {
                (Some(difference), _) => format!("differs  {}: {difference}", verdict.path),
                (_, Some(_)) => format!("failed   {}", verdict.path),
                _ => format!("exact    {}", verdict.path),
            })?;
            if let Some(problem) = &verdict.problem {
                output::note(format_args!("error: {problem}"));
            }
        }
        let inexact = verdicts.iter().filter(|verdict| !verdict.exact).count();
        ensure!(inexact == 0, "{inexact} of {} traces did not replay exactly", verdicts.len());
        Ok(())
    }

    fn paths(&self) -> Result<Vec<PathBuf>> {
        let is_trace = |path: &Path| {
            load::has_extension(path, &["csv", "gz"])
                && !NOT_TRACES.iter().any(|name| path.ends_with(name))
        };
        let mut paths = Vec::new();
        for path in &self.traces {
            let found =
                if path.is_dir() { load::files_in(path, is_trace)? } else { vec![path.clone()] };
            ensure!(!found.is_empty(), "{} holds no trace", path.display());
            paths.extend(found);
        }
        Ok(paths)
    }

    fn judge(&self, path: &Path) -> Verdict {
        let result = load::bytes(path, Trace::MAX_BYTES).and_then(|bytes| {
            self.replay(&bytes, path).with_context(|| path.display().to_string())
        });
        let problem = result.as_ref().err().map(|error| format!("{error:#}"));
        let difference = result.ok().flatten();
        Verdict {
            path: path.display().to_string(),
            exact: problem.is_none() && difference.is_none(),
            first_difference: difference.as_ref().map(|difference| difference.frame),
            difference,
            problem,
        }
    }

    fn replay(&self, bytes: &[u8], path: &Path) -> Result<Option<Difference>> {
        let trace = tempi_lab::parse_trace(bytes)?;
        Ok(trace.verify(&self.base(trace.base(), path)?)?)
    }

    fn base(&self, name: &str, trace: &Path) -> Result<Base> {
        let file = format!("{name}.json");
        ensure!(
            Path::new(&file).file_name() == Some(file.as_ref()),
            "{name:?} is no name of a base"
        );
        if let Some(folder) = &self.bases {
            return load::layout(&folder.join(file));
        }
        let trace = std::path::absolute(trace)?;
        let mut nearby = trace.ancestors().map(|folder| folder.join("bases").join(&file));
        match nearby.find(|path| path.is_file()) {
            Some(path) => load::layout(&path),
            None => tempi_lab::bundled_base(name).with_context(|| {
                format!("its base {name} was not found: name its folder with --bases")
            }),
        }
    }
}
