//! Between Python's values and Tempi's: names, records, files and errors.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::str::FromStr;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Makes one of the dataclasses that the package's Python code defines.
macro_rules! record {
    ($py:expr, $module:literal, $class:literal, $fields:expr) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> =
            pyo3::sync::PyOnceLock::new();
        CLASS.import($py, concat!("tempi.", $module, "._records"), $class)?.call1($fields)
    }};
}
pub(crate) use record;

/// A Python object, or the exception that making it raised.
pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// An argument that is given by its name, in any letter case.
#[derive(Clone, Copy)]
pub struct Named<T>(pub T);

impl<T: FromStr<Err: Display>> FromPyObject<'_, '_> for Named<T> {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        name.extract::<&str>()?.parse().map(Self).map_err(invalid)
    }
}

pub fn invalid(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}

pub fn invalid_file(path: &Path, problem: impl Display) -> PyErr {
    invalid(format!("{}: {problem}", path.display()))
}

/// The subclass of `OSError` that Python's own `open` would raise, with the name of the file.
fn os_error(path: &Path, error: &io::Error) -> PyErr {
    let text = error.to_string();
    match error.raw_os_error().filter(|_| cfg!(unix)) {
        Some(code) => {
            let text = text.trim_end_matches(&format!(" (os error {code})")).to_owned();
            PyOSError::new_err((code, text, path.as_os_str().to_owned()))
        }
        None => io::Error::new(error.kind(), format!("{}: {text}", path.display())).into(),
    }
}

pub fn read(path: &Path, limit: usize) -> PyResult<Vec<u8>> {
    tempi_files::read(path, limit).map_err(|error| os_error(path, &error))
}

pub fn write(path: &Path, contents: &str) -> PyResult<()> {
    tempi_files::write(path, contents).map_err(|error| os_error(path, &error))
}

/// The error for a name that is neither a file nor one of the `bundled` ones.
pub fn not_found<'a>(name: &Path, what: &str, bundled: impl Iterator<Item = &'a str>) -> PyErr {
    let (name, bundled) = (name.display(), bundled.collect::<Vec<_>>().join(", "));
    let text = format!("{name}: there is no such file, and the bundled {what} are {bundled}");
    io::Error::new(io::ErrorKind::NotFound, text).into()
}

/// Dictionaries and lists, as the value's JSON would give them.
pub fn to_plain<'py>(py: Python<'py>, value: &impl Serialize) -> Object<'py> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(value).map_err(invalid)?,))
}

pub fn from_plain<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    let text = value.py().import("json")?.call_method1("dumps", (value,))?;
    // By way of a value, so that an error names no column of a text that the user never saw.
    serde_json::from_str(text.extract()?).and_then(serde_json::from_value).map_err(invalid)
}

/// The name that a value has in JSON.
pub fn json_name(value: impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(name)) => name,
        Ok(serde_json::Value::Object(variant)) => variant.keys().cloned().collect(),
        _ => String::new(),
    }
}

/// What `__reduce__` gives for an object that a function of its class rebuilds.
pub type Reduced<'py, Arguments> = PyResult<(Bound<'py, PyAny>, Arguments)>;
