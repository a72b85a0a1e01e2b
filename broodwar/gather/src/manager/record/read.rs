//! Reading a recording, and playing it through a manager.

use std::fmt;

use super::codec::Reader;
use super::rows::Tables;
use super::{Call, MAGIC, VERSION, tag, terrain};
use crate::{Command, Job, Manager, Map, Snapshot, Technique, UnitId};

/// A match that a manager has [recorded](Manager::record), read frame by frame.
///
/// ```
/// # use tempi_gather::*;
/// fn first_difference(bytes: &[u8]) -> Result<Option<u32>, RecordingError> {
///     let mut recording = Recording::open(bytes)?;
///     let mut replay = Replay::new(&recording);
///     while let Some(frame) = recording.next_frame()? {
///         if replay.step(frame) != frame.commands {
///             return Ok(Some(frame.snapshot.frame));
///         }
///     }
///     Ok(None)
/// }
/// # assert_eq!(first_difference(b"{}"), Err(RecordingError::NotARecording));
/// ```
pub struct Recording<'a> {
    library_version: &'a str,
    technique: Technique,
    map: Map,
    rest: Reader<'a>,
    length: usize,
    tables: Tables,
    frame: RecordedFrame,
    /// The record that ends it, once that has been read.
    ending: Option<u8>,
}

/// One frame of a [`Recording`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RecordedFrame {
    /// What the manager was shown.
    pub snapshot: Snapshot,
    /// Whether the manager's answer is recorded too. If not, this is the last frame, the library
    /// may have failed on it, and the lists below are those of the frame before.
    pub is_complete: bool,
    /// What it sent.
    pub commands: Vec<Command>,
    /// Who worked where, in order of id.
    pub workers: Vec<RecordedWorker>,
    /// Each base's counts so far, in order of id.
    pub bases: Vec<BaseCounts>,
    /// The workers that the planner saw do something else than it had predicted.
    pub mispredicted: Vec<UnitId>,
    /// What the manager was told since the frame before.
    calls: Vec<Call>,
}

impl RecordedFrame {
    /// The workers whose commands of the frame before BWAPI refused.
    pub fn refused(&self) -> impl Iterator<Item = UnitId> {
        self.calls
            .iter()
            .filter_map(|call| if let Call::Refused(id) = *call { Some(id) } else { None })
    }
}

/// A worker's job on a recorded frame, as in [`WorkerStatus`](crate::WorkerStatus).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedWorker {
    /// The worker.
    pub id: UnitId,
    /// What it was meant to do.
    pub job: Job,
    /// The depot of its base.
    pub base: Option<UnitId>,
    /// Whether it had reached the place of its job.
    pub has_arrived: bool,
}

/// A base's counts on a recorded frame, as in [`Statistics`](crate::Statistics).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BaseCounts {
    /// The depot, which names the base.
    pub depot: UnitId,
    /// Legs of trips that the planner predicted.
    pub predictions: u32,
    /// How many of those came true.
    pub predictions_held: u32,
    /// Times that a worker was put under Mineral Lock.
    pub fallbacks: u32,
}

/// Why some bytes cannot be read as a [`Recording`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// They do not begin as one does.
    #[error("not a recording of Tempi's manager")]
    NotARecording,
    /// They are of this version of the format, which a later release wrote.
    #[error("the recording is of version {0}, and this release reads up to version {VERSION}")]
    Version(u32),
    /// There are more than [`Recording::MAX_BYTES`].
    #[error("a recording has at most {} MB", Recording::MAX_BYTES >> 20)]
    TooLarge,
    /// They end before the map is whole.
    #[error("the recording ends before its first frame")]
    Empty,
    /// The record that starts at this byte makes no sense.
    #[error("the recording is damaged at byte {0}")]
    Damaged(usize),
}

impl<'a> Recording<'a> {
    /// A recording stops growing at this size, which is hours of a large economy.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Whether a file that begins with `bytes` is a recording, or what a crash left of one. The
    /// first 16 bytes are enough.
    pub fn begins_like_one(bytes: &[u8]) -> bool {
        MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())])
    }

    /// Reads what comes before the first frame.
    ///
    /// # Errors
    ///
    /// If `bytes` are not a recording that this release can read.
    pub fn open(bytes: &'a [u8]) -> Result<Self, RecordingError> {
        if !Self::begins_like_one(bytes) {
            return Err(RecordingError::NotARecording);
        } else if bytes.len() > Self::MAX_BYTES {
            return Err(RecordingError::TooLarge);
        }
        let mut rest = Reader(bytes.get(MAGIC.len()..).unwrap_or_default());
        match rest.number().ok_or(RecordingError::Empty)? {
            VERSION => {}
            other => return Err(RecordingError::Version(other)),
        }
        let damaged = RecordingError::Damaged(bytes.len() - rest.0.len());
        let (tag, mut header) = record(&mut rest).ok_or(RecordingError::Empty)?;
        let mut read =
            || Some((header.text()?, header.text()?.parse().ok()?, terrain::read(&mut header)?));
        let (library_version, technique, map) =
            read().filter(|_| tag == tag::HEADER).ok_or(damaged)?;
        let (tables, frame, ending) = Default::default();
        Ok(Self {
            library_version,
            technique,
            map,
            rest,
            length: bytes.len(),
            tables,
            frame,
            ending,
        })
    }

    /// The version of Tempi that made it. Only that version is sure to send the same commands again.
    pub fn library_version(&self) -> &'a str {
        self.library_version
    }

    /// The technique that was in use.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// The terrain that the manager was told.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The next frame, or `None` after the last. A file that was cut gives every frame before the cut.
    ///
    /// # Errors
    ///
    /// If a whole record makes no sense. The frames before it are sound.
    pub fn next_frame(&mut self) -> Result<Option<&RecordedFrame>, RecordingError> {
        self.frame.calls.clear();
        let mut has_snapshot = false;
        while self.ending.is_none() {
            let damaged = RecordingError::Damaged(self.length - self.rest.0.len());
            let (tag, mut reader) = record(&mut self.rest).unwrap_or((tag::BLANK, Reader(&[])));
            let read = match (tag, has_snapshot) {
                (tag::BLANK | tag::FULL | tag::END, _) => {
                    self.ending = Some(tag);
                    Some(())
                }
                (tag::CALL, false) => call(&mut reader).map(|call| self.frame.calls.push(call)),
                (tag::SNAPSHOT, false) => {
                    has_snapshot = true;
                    let before = self.frame.is_complete.then_some(self.frame.snapshot.frame);
                    let read = self.tables.read_snapshot(&mut reader, &mut self.frame.snapshot);
                    read.filter(|()| before < Some(self.frame.snapshot.frame))
                }
                (tag::OUTCOME, true) => self.tables.read_outcome(&mut reader, &mut self.frame),
                _ => None,
            };
            if read.is_none() {
                self.ending = Some(tag::BLANK);
                return Err(damaged);
            } else if tag == tag::OUTCOME {
                self.frame.is_complete = true;
                return Ok(Some(&self.frame));
            }
        }
        self.frame.is_complete = false;
        Ok((has_snapshot && !self.is_full()).then_some(&self.frame))
    }

    /// Once all frames are read: whether the file ends without notice, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.ending == Some(tag::BLANK)
    }

    /// Once all frames are read: whether the recording stopped at [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn is_full(&self) -> bool {
        self.ending == Some(tag::FULL)
    }
}

fn record<'a>(reader: &mut Reader<'a>) -> Option<(u8, Reader<'a>)> {
    Some((reader.byte()?, Reader(reader.bytes()?)))
}

fn call(reader: &mut Reader) -> Option<Call> {
    Call::from_row([reader.signed()?, reader.signed()?, reader.signed()?, reader.signed()?])
}

impl fmt::Debug for Recording<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("technique", &self.technique).finish_non_exhaustive()
    }
}

/// A new manager that is shown and told all that a recorded one was, to reproduce what it did.
#[derive(Debug)]
pub struct Replay {
    manager: Manager,
}

impl Replay {
    /// Before the first frame of `recording`.
    pub fn new(recording: &Recording) -> Self {
        Self { manager: Manager::new(recording.technique, &recording.map) }
    }

    /// Makes the calls that came before `frame`, and plays it. Give it every frame in turn.
    pub fn step(&mut self, frame: &RecordedFrame) -> &[Command] {
        frame.calls.iter().for_each(|call| call.repeat(&mut self.manager));
        self.manager.step(&frame.snapshot)
    }

    /// The manager, to ask it what the bot asked.
    pub fn manager(&self) -> &Manager {
        &self.manager
    }
}
