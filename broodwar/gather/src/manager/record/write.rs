//! Writing a recording as the match goes on.

use std::io::{self, Write};

use super::codec::{put, put_bytes, put_signed};
use super::rows::Tables;
use super::{BaseCounts, Call, MAGIC, RecordedWorker, Recording, VERSION, tag, terrain};
use crate::manager::member::Member;
use crate::manager::site::Site;
use crate::manager::status::job;
use crate::{Manager, ManagerError, Snapshot, UnitId};

/// Frames from one write to the next: a second of the game, which is all that a crash can lose.
const WRITE_EVERY: u32 = 24;
/// Kept free for the record that ends the file.
const LAST_RECORD: usize = 2;

/// Whether a manager is recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordingStatus {
    /// It was not asked to.
    #[default]
    Off,
    /// It is.
    On,
    /// It was stopped, and all of it is written.
    Finished,
    /// It has stopped at [`Recording::MAX_BYTES`].
    Full,
    /// It has stopped because a write failed. The manager plays on.
    Failed(io::ErrorKind),
}

#[derive(Default)]
pub(in crate::manager) struct Recorder {
    status: RecordingStatus,
    has_begun: bool,
    /// The calls made before the first frame, in case a recording is started after them.
    early_calls: Vec<Call>,
    writer: Option<Box<Writer>>,
}

struct Writer {
    out: Box<dyn Write + Send>,
    tables: Tables,
    record: Vec<u8>,
    /// Whole records that have yet to be written.
    pending: Vec<u8>,
    frames_pending: u32,
    bytes_left: usize,
}

impl Writer {
    fn flush(&mut self) -> io::Result<()> {
        self.frames_pending = 0;
        self.out.write_all(&self.pending)?;
        self.pending.clear();
        self.out.flush()
    }
}

impl Recorder {
    pub fn call(&mut self, call: Call) {
        if self.status == RecordingStatus::Off && !self.has_begun {
            self.early_calls.push(call);
        }
        self.add(tag::CALL, |out, _| call.row().into_iter().for_each(|it| put_signed(out, it)));
    }

    pub fn snapshot(&mut self, game: &Snapshot) {
        self.has_begun = true;
        self.add(tag::SNAPSHOT, |out, tables| tables.write_snapshot(out, game));
    }

    fn add(&mut self, tag: u8, fill: impl FnOnce(&mut Vec<u8>, &mut Tables)) {
        let Some(writer) = &mut self.writer else { return };
        writer.record.clear();
        fill(&mut writer.record, &mut writer.tables);
        let before = writer.pending.len();
        writer.pending.push(tag);
        put_bytes(&mut writer.pending, &writer.record);
        let Some(left) = writer.bytes_left.checked_sub(writer.pending.len() - before) else {
            writer.pending.truncate(before);
            return self.stop(tag::FULL, RecordingStatus::Full);
        };
        writer.bytes_left = left;
        writer.frames_pending += u32::from(tag == tag::OUTCOME);
        if (tag == tag::HEADER || writer.frames_pending >= WRITE_EVERY)
            && let Err(error) = writer.flush()
        {
            (self.writer, self.status) = (None, RecordingStatus::Failed(error.kind()));
        }
    }

    fn stop(&mut self, tag: u8, status: RecordingStatus) {
        if let Some(mut writer) = self.writer.take() {
            writer.pending.extend([tag, 0]);
            self.status =
                writer.flush().map_or_else(|it| RecordingStatus::Failed(it.kind()), |()| status);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.stop(tag::END, RecordingStatus::Finished);
    }
}

impl Manager {
    /// Records the match to `out`: all that the manager sees, is told and sends. A [`Recording`]
    /// reads it, and `tempi broodwar review` reports on it.
    ///
    /// It writes once every 24 frames, so `out` needs no buffer, and the rest when the manager is
    /// dropped. If a write fails, or the recording reaches [`Recording::MAX_BYTES`], the recording
    /// stops and the manager plays on; see [`recording_status`](Self::recording_status).
    ///
    /// # Errors
    ///
    /// After the first [`step`](Self::step), or a second time.
    pub fn record(&mut self, out: impl Write + Send + 'static) -> Result<(), ManagerError> {
        self.record_up_to(Box::new(out), Recording::MAX_BYTES)
    }

    fn record_up_to(
        &mut self,
        out: Box<dyn Write + Send>,
        bytes: usize,
    ) -> Result<(), ManagerError> {
        if !self.can_record() {
            return Err(ManagerError::TooLateToRecord);
        }
        let mut pending = MAGIC.to_vec();
        put(&mut pending, VERSION);
        let bytes_left = bytes - pending.len() - LAST_RECORD;
        let (tables, record, frames_pending) = Default::default();
        let recorder = &mut self.recorder;
        recorder.writer =
            Some(Box::new(Writer { out, tables, record, pending, frames_pending, bytes_left }));
        recorder.status = RecordingStatus::On;
        recorder.add(tag::HEADER, |out, _| {
            put_bytes(out, env!("CARGO_PKG_VERSION").as_bytes());
            put_bytes(out, self.technique.name().as_bytes());
            terrain::write(out, self.layout.terrain());
        });
        std::mem::take(&mut recorder.early_calls).into_iter().for_each(|call| recorder.call(call));
        Ok(())
    }

    /// Whether [`record`](Self::record) would succeed, so that no file need be made in vain.
    pub fn can_record(&self) -> bool {
        self.recorder.status == RecordingStatus::Off && !self.recorder.has_begun
    }

    /// Ends the recording, if there is one, and writes the rest of it.
    pub fn stop_recording(&mut self) {
        self.recorder.stop(tag::END, RecordingStatus::Finished);
    }

    /// Whether it is recording, and if it no longer is, why not.
    pub fn recording_status(&self) -> RecordingStatus {
        self.recorder.status
    }

    pub(in crate::manager) fn record_outcome(&mut self) {
        let Self { recorder, commands, members, sites, .. } = self;
        let worker = |member: &Member| RecordedWorker {
            id: member.id(),
            job: job(member),
            base: member.base,
            has_arrived: member.has_arrived(),
        };
        let base = |site: &Site| {
            let counts = site.statistics();
            BaseCounts {
                depot: site.id(),
                predictions: counts.predictions as u32,
                predictions_held: counts.predictions_held as u32,
                fallbacks: counts.fallbacks as u32,
            }
        };
        recorder.add(tag::OUTCOME, |out, tables| {
            let gatherers = sites.iter().filter_map(Site::gatherer);
            let failed: Vec<UnitId> = gatherers.flat_map(|it| it.mispredicted()).copied().collect();
            let (workers, bases) = (members.iter().map(worker), sites.iter().map(base));
            tables.write_outcome(out, commands, workers, bases, &failed);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::{Map, Technique};

    fn manager() -> Manager {
        Manager::new(Technique::Lock, &Map::new(8, 8, &[true; 32 * 32], &[0; 8 * 8]).unwrap())
    }

    fn play(manager: &mut Manager) {
        (0..200).for_each(|frame| _ = manager.step(&Snapshot { frame, ..Snapshot::default() }));
    }

    #[test]
    fn a_recording_stops_at_its_limit_and_says_so() {
        let (mut manager, (mut pipe, out)) = (manager(), io::pipe().unwrap());
        manager.record_up_to(Box::new(out), 1000).unwrap();
        play(&mut manager);
        assert_eq!(manager.recording_status(), RecordingStatus::Full);
        let mut bytes = Vec::new();
        assert!((950..=1000).contains(&pipe.read_to_end(&mut bytes).unwrap()));
        let mut recording = Recording::open(&bytes).unwrap();
        while let Some(frame) = recording.next_frame().unwrap() {
            assert!(frame.is_complete);
        }
        assert!(recording.is_full() && !recording.is_cut_short());
    }

    #[test]
    fn a_full_disk_stops_the_recording_and_not_the_match() {
        let mut manager = manager();
        manager.record(io::Cursor::new([0; 500])).unwrap();
        play(&mut manager);
        assert_eq!(manager.recording_status(), RecordingStatus::Failed(io::ErrorKind::WriteZero));
        assert_eq!(manager.record(io::sink()), Err(ManagerError::TooLateToRecord));
    }
}
