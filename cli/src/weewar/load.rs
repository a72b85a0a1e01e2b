//! Maps, bots and replays from the files and names that users give.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tempi_bots::{BotSpec, SpecError};
pub use tempi_files::read;
use tempi_rules::{Map, Replay};
use walkdir::WalkDir;

use crate::output::WrongCall;

/// `MAP`: a map file, or the name of a bundled map.
pub fn map(name: &Path) -> Result<Arc<Map>> {
    map_unnamed(name).with_context(|| name.display().to_string())
}

/// The same, with errors that leave naming the file to the caller.
pub fn map_unnamed(name: &Path) -> Result<Arc<Map>> {
    if !name.is_file()
        && let Ok(map) = Map::bundled(&name.to_string_lossy())
    {
        return Ok(map);
    }
    if !name.exists() {
        let bundled = Map::bundled_names().collect::<Vec<_>>().join(", ");
        bail!("there is no such file, and the bundled maps are {bundled}");
    }
    Ok(Arc::new(Map::parse(&read(name, Map::MAX_BYTES)?)?))
}

/// `PATH…`, with each folder replaced by the JSON and XML files in and below it, in order of name.
pub fn map_paths(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(visible) {
            let file = entry?.into_path();
            let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
            if file.is_file() && (ending == "json" || ending == "xml") {
                files.push(file);
            }
        }
        ensure!(files.len() > before, "{}: the folder has no .json or .xml file", path.display());
    }
    Ok(files)
}

/// `BOT`: a built-in name, a personality file or a command. A wrong name is a wrong call; a bad
/// file is not.
pub fn bot(name: &str) -> Result<BotSpec> {
    BotSpec::load(name).map_err(bot_error)
}

fn bot_error(error: SpecError) -> anyhow::Error {
    match error {
        SpecError::File { .. } => error.into(),
        _ => WrongCall(error.to_string()).into(),
    }
}

/// `BOT,BOT,…`, already cut at each comma. A comma that a command quotes is put back.
pub fn bots(pieces: &[String]) -> Result<Vec<BotSpec>> {
    let command = |name: &str| {
        let (word, command) = name.split_once(':')?;
        word.trim().eq_ignore_ascii_case("cmd").then(|| shlex::split(command))
    };
    let mut names: Vec<String> = Vec::new();
    for piece in pieces {
        match names.last_mut() {
            Some(name) if command(name) == Some(None) => *name += &format!(",{piece}"),
            _ => names.push(piece.clone()),
        }
    }
    let load = |(place, name): (usize, &String)| match BotSpec::load(name) {
        Err(unknown @ SpecError::UnknownBot(_))
            if names[..place].last().is_some_and(|name| command(name).is_some()) =>
        {
            Err(WrongCall(format!("{unknown}. A comma within a command needs quotes")).into())
        }
        loaded => loaded.map_err(bot_error),
    };
    names.iter().enumerate().map(load).collect()
}

/// A replay file, played through the rules.
pub fn replay(path: &Path) -> Result<Replay> {
    let parse = || anyhow::Ok(Replay::parse(&read(path, Replay::MAX_BYTES)?)?);
    parse().with_context(|| path.display().to_string())
}
