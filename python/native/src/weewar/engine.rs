//! A Python bot as a `cmd:` program.

use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use pyo3::prelude::*;
use tempi_bots::EngineError;

use super::{Host, Player, failure};
use crate::convert::invalid;

/// A binary file of Python's. Reading through Python lets Ctrl-C end the wait.
struct Stream<'a, 'py>(&'a Bound<'py, PyAny>);

impl Read for Stream<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.0.call_method1("read1", (buffer.len(),))?;
        bytes.extract::<&[u8]>().map_err(PyErr::from)?.read(buffer)
    }
}

impl Write for Stream<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.0.call_method1("write", (bytes,))?.extract()?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.0.call_method0("flush").map(drop)?)
    }
}

#[pyfunction]
pub fn run_engine(
    bot: Player,
    input: &Bound<'_, PyAny>,
    output: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let host = Arc::new(Host::default());
    let input = BufReader::with_capacity(1 << 16, Stream(input));
    let ended = tempi_bots::run_engine(|start| bot.build(&host, start.seed), input, Stream(output));
    host.check()?;
    ended.map_err(|error| match error {
        EngineError::Io(error) => error.into(),
        EngineError::Bot(forfeit) => failure(&bot.name(), &forfeit),
        other => invalid(other),
    })
}
