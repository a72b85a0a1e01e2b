//! `tempi weewar maps import` and `maps remove`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use rayon::prelude::*;
use serde::Serialize;

use super::Folder;
use crate::output::{self, Output};
use crate::weewar::load;

/// Maps to a transaction: few enough that a running server's orders hardly wait.
const BATCH: usize = 200;

#[derive(Subcommand)]
pub enum Command {
    /// Add map files to a server, keeping their ids and makers; importing one again changes nothing
    #[command(after_help = "Example:\n  tempi weewar maps import maps/")]
    Import {
        /// Map files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        folder: Folder,
    },
    /// Take a map out of a server's library; games that use it go on
    #[command(after_help = "Example:\n  tempi weewar maps remove 1000000")]
    Remove {
        /// The map's id
        id: u32,
        #[command(flatten)]
        folder: Folder,
    },
}

#[derive(Default, Serialize)]
struct Report {
    /// Maps that the server now has, whether or not it had them before.
    imported: usize,
    /// Those that had no id, or one that belongs to another map.
    renumbered: Vec<Renumbered>,
    failed: Vec<Failed>,
}

#[derive(Serialize)]
struct Renumbered {
    path: String,
    id: u32,
}

#[derive(Serialize)]
struct Failed {
    path: String,
    problem: String,
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Import { paths, folder } => import(&paths, &folder, out),
            Self::Remove { id, folder } => {
                folder.open_existing()?.remove_map(id).with_context(|| format!("map {id}"))?;
                out.result(&serde_json::json!({ "id": id }), || format!("Map {id} is removed."))
            }
        }
    }
}

fn import(paths: &[PathBuf], folder: &Folder, out: &Output) -> Result<()> {
    let (files, data) = (load::map_paths(paths)?, folder.open()?);
    let (progress, mut report) = (output::progress(files.len() as u64, "maps"), Report::default());
    for batch in files.chunks(BATCH) {
        let read: Vec<_> = batch.par_iter().map(|file| load::map_unnamed(file)).collect();
        let (mut paths, mut maps) = (Vec::new(), Vec::new());
        for (path, map) in batch.iter().map(|file| file.display().to_string()).zip(read) {
            match map {
                Ok(map) => {
                    paths.push(path);
                    maps.push(Arc::unwrap_or_clone(map));
                }
                Err(error) => report.failed.push(Failed { path, problem: format!("{error:#}") }),
            }
        }
        let stored = data.add_maps(&maps)?.into_iter().zip(paths).zip(&maps);
        let moved = stored.filter(|((id, _), map)| *id != map.info().id);
        report.renumbered.extend(moved.map(|((id, path), _)| Renumbered { path, id }));
        report.imported += maps.len();
        progress.inc(batch.len() as u64);
    }
    progress.finish_and_clear();
    out.result(&report, || {
        let moved =
            report.renumbered.iter().map(|Renumbered { path, id }| format!("{path} is map {id}\n"));
        format!(
            "{}Imported {} of {} maps.",
            moved.collect::<String>(),
            report.imported,
            files.len()
        )
    })?;
    let problems =
        report.failed.iter().map(|Failed { path, problem }| format!("\n  {path}: {problem}"));
    ensure!(report.failed.is_empty(), "some files were left out:{}", problems.collect::<String>());
    Ok(())
}
