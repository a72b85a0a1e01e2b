//! A program and all that it starts, which end together and never outlive Tempi.
//!
//! They are in a job, which Windows ends when its last handle closes.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// Dropping it kills every process in it.
pub(super) struct Group {
    _job: OwnedHandle,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        // SAFETY: both arguments may be null, and nothing else owns the new handle.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and `limits` is of the class and size that are given.
        let set = unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        };
        if set == 0 {
            return Err(io::Error::last_os_error());
        }
        // Otherwise Ctrl-C would reach the program first, and count as its crash.
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } == 0 {
            let error = io::Error::last_os_error();
            _ = child.kill();
            return Err(error);
        }
        Ok((Self { _job: job }, child))
    }
}
