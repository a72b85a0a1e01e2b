//! Base layouts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use tempi_lab::MapFile;

use super::pair;
use crate::convert::{Reduced, invalid, invalid_file, json_name, not_found, read};

/// One base: a bundled one by its name, or a layout file. `Base.from_map` reads a map's bases.
#[pyclass(module = "tempi.broodwar", frozen)]
pub struct Base(pub Arc<tempi_sim::Base>);

fn layout(path: &Path) -> PyResult<tempi_sim::Base> {
    let is_map = |ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    if ["scx", "scm", "chk"].into_iter().any(is_map) {
        return Err(invalid_file(path, "a map has many bases: choose one of Base.from_map(path)"));
    }
    if !path.is_file()
        && let Some(base) = path.to_str().and_then(tempi_lab::bundled_base)
    {
        return Ok(base);
    }
    if !path.exists() {
        return Err(not_found(path, "bases", tempi_lab::bundled_bases()));
    }
    let bytes = read(path, tempi_sim::Base::MAX_FILE_BYTES)?;
    let text = tempi_files::text::decode(&bytes).map_err(|error| invalid_file(path, error))?;
    tempi_sim::Base::from_json(&text).map_err(|error| invalid_file(path, error))
}

/// A `Base`, the name of a bundled base, or a path.
impl FromPyObject<'_, '_> for Base {
    type Error = PyErr;

    fn extract(base: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(match base.cast::<Self>() {
            Ok(base) => base.get().0.clone(),
            Err(_) => layout(&base.extract::<PathBuf>()?)?.into(),
        }))
    }
}

#[pymethods]
impl Base {
    #[new]
    fn new(source: Self) -> Self {
        source
    }

    /// The names of the bases that come with Tempi.
    #[staticmethod]
    fn bundled() -> Vec<&'static str> {
        tempi_lab::bundled_bases().collect()
    }

    /// The bases of a `.scx`, `.scm` or `.chk` map.
    #[staticmethod]
    fn from_map(path: PathBuf) -> PyResult<Vec<Self>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let map = MapFile::parse(&name, &read(&path, MapFile::MAX_BYTES)?);
        let bases = map.and_then(|map| map.bases()).map_err(|error| invalid_file(&path, error))?;
        Ok(bases.into_iter().map(|base| Self(base.into())).collect())
    }

    /// Reads the contents of a layout file.
    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        Ok(Self(tempi_sim::Base::from_json(text).map_err(invalid)?.into()))
    }

    /// The contents of a layout file.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// What it is called, such as "python_start1".
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// "start" or "expansion".
    #[getter]
    fn kind(&self) -> String {
        json_name(self.0.kind)
    }

    /// The centre of the depot, in pixels.
    #[getter]
    fn depot(&self) -> (i32, i32) {
        pair(self.0.depot)
    }

    /// The centres of the mineral patches.
    #[getter]
    fn patches(&self) -> Vec<(i32, i32)> {
        self.0.patches.iter().map(|patch| pair(patch.position)).collect()
    }

    /// The tiles near it that StarCraft: Remastered added. They count as walls, so with any, the
    /// figures may differ from the game's.
    #[getter]
    fn unknown_tiles(&self) -> u32 {
        self.0.unknown_tiles
    }

    fn __repr__(&self) -> String {
        format!("<Base {:?}, {} patches>", self.0.name, self.0.patches.len())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String,)> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.to_json(),)))
    }
}
