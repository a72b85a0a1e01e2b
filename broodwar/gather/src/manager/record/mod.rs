//! Recording what a manager saw, was told and sent, and playing that back.
//!
//! `docs/formats.md` describes the file.

mod call;
mod codec;
mod read;
mod rows;
mod terrain;
mod write;

pub(super) use self::call::Call;
pub use self::read::{
    BaseCounts, RecordedFrame, RecordedWorker, Recording, RecordingError, Replay,
};
pub(super) use self::write::Recorder;
pub use self::write::RecordingStatus;

const MAGIC: &[u8] = b"tempi-recording\n";
const VERSION: u32 = 1;

/// The kinds of record.
mod tag {
    /// What a file system leaves where a write was lost.
    pub const BLANK: u8 = 0;
    pub const HEADER: u8 = 1;
    pub const CALL: u8 = 2;
    pub const SNAPSHOT: u8 = 3;
    pub const OUTCOME: u8 = 4;
    pub const FULL: u8 = 5;
    pub const END: u8 = 6;
}
