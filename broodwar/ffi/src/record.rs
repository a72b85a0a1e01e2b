//! Recording a match. The `unsafe` blocks all rest on the contract in the header.

use std::ffi::c_char;
use std::path::Path;

use tempi_gather::{ManagerError, RecordingStatus};

use crate::manager::{State, TempiManager, with};
use crate::pointers::{put, text};
use crate::status::{Refusal, TEMPI_ERROR_FILE, TempiStatus};

/// The manager was not asked to record.
pub const TEMPI_RECORDING_OFF: i32 = 0;
/// It is recording.
pub const TEMPI_RECORDING_ON: i32 = 1;
/// The recording was stopped, and all of it is written.
pub const TEMPI_RECORDING_FINISHED: i32 = 2;
/// The recording has stopped at its limit of 64 MB.
pub const TEMPI_RECORDING_FULL: i32 = 3;
/// The recording has stopped because a write failed. The manager plays on.
pub const TEMPI_RECORDING_FAILED: i32 = 4;

/// Records all that the manager sees, is told and sends to the file at `path`, in UTF-8, for
/// `tempi broodwar review`. Call it before the first step. It replaces an older recording, but no
/// other kind of file. The file is written once every 24 frames, and when the manager is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_record(
    manager: *mut TempiManager,
    path: *const c_char,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |State { manager, .. }| {
            let path = text(path, "path")?;
            if !manager.can_record() {
                return Err(ManagerError::TooLateToRecord.into());
            }
            let file = tempi_lab::create_recording(Path::new(&*path))
                .map_err(|error| Refusal(TEMPI_ERROR_FILE, format!("{path}: {error}")))?;
            Ok(manager.record(file)?)
        })
    }
}

/// Ends the recording, if there is one, and writes the rest of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_stop_recording(manager: *mut TempiManager) -> TempiStatus {
    let stop = |state: &mut State| {
        state.manager.stop_recording();
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { with(manager, stop) }
}

/// Gives one of the `TEMPI_RECORDING_` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_recording_status(
    manager: *mut TempiManager,
    status: *mut i32,
) -> TempiStatus {
    let number = |state: &State| match state.manager.recording_status() {
        RecordingStatus::Off => TEMPI_RECORDING_OFF,
        RecordingStatus::On => TEMPI_RECORDING_ON,
        RecordingStatus::Finished => TEMPI_RECORDING_FINISHED,
        RecordingStatus::Full => TEMPI_RECORDING_FULL,
        _ => TEMPI_RECORDING_FAILED,
    };
    // SAFETY: the contract.
    unsafe { with(manager, |state| put(status, "status", number(state))) }
}
