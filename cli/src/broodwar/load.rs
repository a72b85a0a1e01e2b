//! Reads the maps, layouts and traces that users name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempi_lab::MapFile;
use tempi_sim::Base;
use walkdir::WalkDir;

use crate::output::{self, WrongCall};

/// Which of a map's bases are wanted.
type Pick<'a> = &'a dyn Fn(Vec<Base>, &Path) -> Result<Vec<Base>>;

fn bundled_names() -> String {
    tempi_lab::bundled_bases().collect::<Vec<_>>().join(", ")
}

/// What [`bases`] takes.
pub fn bases_help() -> String {
    let names = bundled_names();
    format!("Maps (.scx, .scm, .chk), layout files, folders of them, or bundled bases: {names}")
}

/// The bases of a map, a layout, a folder of either, or a bundled name.
pub fn bases(source: &Path, pick: Pick) -> Result<Vec<Base>> {
    if source.is_dir() {
        let files = files_in(source, |path| is_map(path) || has_extension(path, &["json"]))?;
        ensure!(!files.is_empty(), "{} holds no layout and no map", source.display());
        let bases: Result<Vec<_>> = files.iter().map(|file| bases(file, pick)).collect();
        Ok(bases?.concat())
    } else if is_map(source) {
        pick(map(source)?, source)
    } else if source.exists() || source.extension().is_some() {
        Ok(vec![layout(source)?])
    } else {
        Ok(vec![bundled(source)?])
    }
}

/// The bundled base that is meant by a name which no file has.
pub fn bundled(name: &Path) -> Result<Base> {
    name.to_str().and_then(tempi_lab::bundled_base).ok_or_else(|| {
        let (name, names) = (name.display(), bundled_names());
        WrongCall(format!("{name} is no file, folder or bundled base; those are {names}")).into()
    })
}

pub fn is_map(path: &Path) -> bool {
    has_extension(path, &["scx", "scm", "chk"])
}

/// The contents of a file, unless it has more than `limit` bytes.
pub fn bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    tempi_files::read(path, limit).with_context(|| format!("cannot read {}", path.display()))
}

/// The bases of a map.
pub fn map(path: &Path) -> Result<Vec<Base>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let place = || path.display().to_string();
    let map = MapFile::parse(&name, &bytes(path, MapFile::MAX_BYTES)?).with_context(place)?;
    let bases = map.bases().with_context(place)?;
    if map.unknown_tiles() > 0 {
        warn_of_unknown_tiles(path, map.unknown_tiles(), &bases);
    }
    Ok(bases)
}

fn warn_of_unknown_tiles(path: &Path, tiles: u32, bases: &[Base]) {
    let touched = bases.iter().filter(|base| base.unknown_tiles > 0);
    let effect = match touched.map(|base| &*base.name).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => "No base is near one.".into(),
        names => format!("They could change the figures of {names}."),
    };
    output::note(format_args!(
        "warning: {}: StarCraft: Remastered added {tiles} of its tiles, which count as walls here. {effect}",
        path.display()
    ));
}

pub fn layout(path: &Path) -> Result<Base> {
    let bytes = bytes(path, Base::MAX_FILE_BYTES)?;
    let read = || anyhow::Ok(Base::from_json(&tempi_files::text::decode(&bytes)?)?);
    let base = read().with_context(|| path.display().to_string())?;
    if base.unknown_tiles > 0 {
        warn_of_unknown_tiles(path, base.unknown_tiles, std::slice::from_ref(&base));
    }
    Ok(base)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

/// The files under `folder` that are `wanted`, in order of name. Hidden ones are passed over.
pub fn files_in(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in walk.filter_entry(shown) {
        let entry = entry?;
        if entry.file_type().is_file() && wanted(entry.path()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
