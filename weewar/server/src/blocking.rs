//! Work that would hold up the threads that answer requests.
//!
//! Jobs and their results travel in boxes. Tokio's task and channel code is then compiled once, and
//! not for each of the many jobs.

use std::any::Any;
use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::error::{Error, Result};

/// A result whose type only the caller knows.
pub(crate) type Boxed = Box<dyn Any + Send>;

pub(crate) fn boxed(value: impl Any + Send) -> Boxed {
    Box::new(value)
}

pub(crate) fn unboxed<T: Any>(value: Boxed) -> T {
    *value.downcast().expect("the caller has made the job, and so knows its type")
}

/// Runs work on a thread of its own. With `places`, it waits until one of those is free.
pub(crate) async fn run_boxed(
    places: Option<&Arc<Semaphore>>,
    work: Box<dyn FnOnce() -> Result<Boxed> + Send>,
) -> Result<Boxed> {
    let place = match places {
        Some(places) => Some(places.clone().acquire_owned().await.map_err(Error::internal)?),
        None => None,
    };
    let work = move || {
        let _place = place;
        work()
    };
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}

/// As [`run_boxed`], for any work.
pub(crate) async fn run<T: Send + 'static>(
    places: Option<&Arc<Semaphore>>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    run_boxed(places, Box::new(|| Ok(boxed(work())))).await.map(unboxed)
}
