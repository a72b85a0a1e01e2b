//! A record of all that programs and Tempi say to each other.

use std::fmt;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// Where every line to and from programs is written, for debugging. Clones write to the same place.
///
/// Each line has the seconds since the transcript began, the number of the process, and a mark: `>`
/// to the program, `<` from it, `!` from its standard error, or `*` for a remark of Tempi's.
#[derive(Clone)]
pub struct Transcript(Arc<Shared>);

struct Shared {
    to: Mutex<Box<dyn Write + Send>>,
    start: Instant,
    processes: AtomicU64,
}

impl Transcript {
    /// A transcript that is written line by line. A line that cannot be written stops no game.
    pub fn new(to: impl Write + Send + 'static) -> Self {
        let to = Mutex::new(Box::new(to) as _);
        Self(Arc::new(Shared { to, start: Instant::now(), processes: AtomicU64::new(0) }))
    }
}

impl PartialEq for Transcript {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transcript").finish_non_exhaustive()
    }
}

/// One process's part of the transcript, if there is one.
#[derive(Clone)]
pub(super) struct Log(Option<(Transcript, u64)>);

impl Log {
    pub fn new(transcript: Option<&Transcript>) -> Self {
        Self(transcript.map(|it| (it.clone(), 1 + it.0.processes.fetch_add(1, Ordering::Relaxed))))
    }

    pub fn write(&self, mark: char, text: &[u8]) {
        let Some((Transcript(shared), process)) = &self.0 else { return };
        let text = String::from_utf8_lossy(text);
        let text = text.trim_end().replace(|c: char| c.is_control() && c != '\t', " ");
        let line =
            format!("{:.3} #{process} {mark} {text}\n", shared.start.elapsed().as_secs_f64());
        let mut to = shared.to.lock().unwrap_or_else(PoisonError::into_inner);
        _ = to.write_all(line.as_bytes()).and_then(|()| to.flush());
    }

    pub fn remark(&self, text: impl fmt::Display) {
        self.write('*', text.to_string().as_bytes());
    }
}
