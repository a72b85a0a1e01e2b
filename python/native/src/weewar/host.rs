//! Running Rust code that calls Python bots, so that exceptions and Ctrl-C reach the caller.
//!
//! Long jobs run on threads of their own and hand every call of Python back to the thread that
//! started them. So a bot is interrupted, debugged and traced like any other Python code.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use tempi_rules::{Fault, Forfeit};

use super::IllegalActionError;
use crate::convert::{Object, invalid};

/// How often the waiting thread looks for Ctrl-C.
const SIGNAL_GAP: Duration = Duration::from_millis(50);
/// How long a job that was stopped may take to end, before it is left to do so by itself.
const GRACE: Duration = Duration::from_secs(3);

type Call = Box<dyn FnOnce(Python<'_>) + Send>;

/// What a Python bot's exception does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OnError {
    /// It stops the job, which raises it.
    #[default]
    Raise,
    /// It is logged, and the bot forfeits.
    Forfeit,
    /// The same, but on a server, where a turn that is cut short cannot be played again. So after
    /// Ctrl-C the bots are still called until the job ends.
    EndTurn,
}

impl FromPyObject<'_, '_> for OnError {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match name.extract()? {
            "raise" => Ok(Self::Raise),
            "forfeit" => Ok(Self::Forfeit),
            other => Err(invalid(format!("on_error is \"raise\" or \"forfeit\", not {other:?}"))),
        }
    }
}

/// What the Python bots of one job share with its caller.
#[derive(Default)]
pub struct Host {
    /// The way to the caller's thread, unless the job runs on that thread.
    caller: Option<Sender<Option<Call>>>,
    on_error: OnError,
    pub stop: AtomicBool,
    error: Mutex<Option<PyErr>>,
}

impl Host {
    /// Runs `job` on another thread, and serves its calls until it ends or is interrupted.
    pub fn run<T: Send + 'static>(
        py: Python<'_>,
        on_error: OnError,
        job: impl FnOnce(&Arc<Self>) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let (caller, mut calls) = mpsc::channel();
        let host = Arc::new(Self { caller: Some(caller.clone()), on_error, ..Self::default() });
        let (shared, (finished, result)) = (host.clone(), mpsc::channel());
        let worker = thread::Builder::new().name("tempi".into()).spawn(move || {
            _ = finished.send(job(&shared));
            _ = caller.send(None);
        })?;
        let mut stopped = None;
        while !worker.is_finished() {
            let waiting = &mut calls;
            match py.detach(move || waiting.recv_timeout(SIGNAL_GAP)) {
                Ok(None) => break,
                Ok(Some(call)) if host.still_calls() => call(py),
                _ => {}
            }
            if let Err(interrupt) = py.check_signals() {
                if host.is_stopped() {
                    return Err(interrupt);
                }
                host.fail(interrupt);
            }
            if !host.still_calls() && stopped.get_or_insert_with(Instant::now).elapsed() > GRACE {
                break;
            }
        }
        host.check()?;
        result.try_recv().map_err(|_| PyRuntimeError::new_err("a fault in Tempi ended the job"))?
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub fn still_calls(&self) -> bool {
        !self.is_stopped() || self.on_error == OnError::EndTurn
    }

    /// Stops the job, so that it raises `error` unless it has an earlier one.
    pub fn fail(&self, error: PyErr) {
        self.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        self.stop.store(true, Relaxed);
    }

    /// Raises what has stopped the job, if anything has.
    pub fn check(&self) -> PyResult<()> {
        self.error.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    /// Runs Python code on the caller's thread. An exception comes back as a forfeit.
    pub fn call<T: Send + 'static>(
        self: &Arc<Self>,
        code: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Forfeit> {
        let host = self.clone();
        let guarded = move |py: Python<'_>| code(py).map_err(|error| host.forfeit(py, error));
        let Some(caller) = &self.caller else { return Python::attach(guarded) };
        let (answer, answered) = mpsc::channel();
        _ = caller.send(Some(Box::new(move |py| _ = answer.send(guarded(py)))));
        answered.recv().unwrap_or_else(|_| Err(Forfeit::new(Fault::Crash, "the job was stopped")))
    }

    fn forfeit(&self, py: Python<'_>, error: PyErr) -> Forfeit {
        let illegal = error.is_instance_of::<IllegalActionError>(py);
        let cause = if illegal { Fault::IllegalAction } else { Fault::Crash };
        let forfeit = Forfeit::new(cause, error.to_string());
        if self.on_error == OnError::Raise || !error.is_instance_of::<PyException>(py) {
            self.fail(error);
            return forfeit;
        }
        let lines = error.traceback(py).and_then(|lines| lines.format().ok()).unwrap_or_default();
        let stderr = format!("{lines}{error}");
        if self.on_error == OnError::EndTurn {
            // The army logs it.
            return forfeit.with_stderr(&stderr);
        }
        let logged = [("exc_info", error.into_value(py))].into_py_dict(py).and_then(|details| {
            logger(py)?.call_method("warning", ("a bot failed",), Some(&details))
        });
        if let Err(error) = logged {
            self.fail(error);
        }
        forfeit.with_stderr(&stderr)
    }
}

pub fn logger(py: Python<'_>) -> Object<'_> {
    py.import("logging")?.call_method1("getLogger", ("tempi",))
}
