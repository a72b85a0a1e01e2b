//! A file mapping and a named pipe, as BWAPI serves them on Windows.
#![allow(unsafe_code)]

pub use std::fs::File as Stream;
use std::io::{self, ErrorKind};
use std::ops::{Deref, DerefMut};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{
    ERROR_NO_DATA, ERROR_PIPE_BUSY, ERROR_PIPE_CONNECTED, ERROR_PIPE_NOT_CONNECTED, HANDLE,
    INVALID_HANDLE_VALUE,
};
use windows_sys::Win32::Storage::FileSystem::PIPE_ACCESS_DUPLEX;
use windows_sys::Win32::System::Memory::{
    CreateFileMappingW, FILE_MAP_READ, FILE_MAP_WRITE, MEMORY_BASIC_INFORMATION,
    MEMORY_MAPPED_VIEW_ADDRESS, MapViewOfFile, OpenFileMappingW, PAGE_READWRITE, UnmapViewOfFile,
    VirtualQuery,
};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PIPE_TYPE_MESSAGE,
};

pub const SIGNAL_BYTES: usize = 4;
const ACCESS: u32 = FILE_MAP_READ | FILE_MAP_WRITE;

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

fn pipe_name(server: u32) -> String {
    format!(r"\\.\pipe\bwapi_pipe_{server}")
}

/// # Safety
///
/// `handle` comes straight from the call that opened it.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and has no other owner.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub struct Memory {
    view: MEMORY_MAPPED_VIEW_ADDRESS,
    size: usize,
    /// The name lasts as long as a handle does.
    _mapping: OwnedHandle,
}

// SAFETY: a view belongs to the process, not to the thread that made it.
unsafe impl Send for Memory {}
// SAFETY: as for a slice of bytes, which is all that a shared reference gives.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn open(name: &str) -> io::Result<Self> {
        let name = wide(&format!(r"Local\{name}"));
        // SAFETY: the name ends with a zero and outlives the call.
        Self::map(unsafe { own(OpenFileMappingW(ACCESS, 0, name.as_ptr())) }?)
    }

    pub fn create(name: &str, size: usize) -> io::Result<Self> {
        let (name, size) = (wide(&format!(r"Local\{name}")), size as u32);
        // SAFETY: as in `open`. With no file, the paging file backs the memory.
        Self::map(unsafe {
            own(CreateFileMappingW(
                INVALID_HANDLE_VALUE,
                null(),
                PAGE_READWRITE,
                0,
                size,
                name.as_ptr(),
            ))
        }?)
    }

    fn map(mapping: OwnedHandle) -> io::Result<Self> {
        // SAFETY: the handle is open. A size of 0 asks for all of the mapping.
        let view = unsafe { MapViewOfFile(mapping.as_raw_handle(), ACCESS, 0, 0, 0) };
        if view.Value.is_null() {
            return Err(io::Error::last_os_error());
        }
        let mut pages = MEMORY_BASIC_INFORMATION::default();
        // SAFETY: `pages` has the size given. If the call fails, the view counts as empty.
        unsafe { VirtualQuery(view.Value, &mut pages, size_of_val(&pages)) };
        Ok(Self { view, size: pages.RegionSize, _mapping: mapping })
    }
}

impl Deref for Memory {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the view has this size until it is dropped. The two ends take turns, so the other
        // does not write while a slice is borrowed; any bytes are valid.
        unsafe { std::slice::from_raw_parts(self.view.Value.cast(), self.size) }
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`, and the view is writable.
        unsafe { std::slice::from_raw_parts_mut(self.view.Value.cast(), self.size) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the view is mapped, and no slice of it outlives `self`.
        unsafe { UnmapViewOfFile(self.view) };
    }
}

pub struct Listener(OwnedHandle);

impl Listener {
    pub fn bind(server: u32) -> io::Result<Self> {
        let (name, mode) =
            (wide(&pipe_name(server)), PIPE_TYPE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS);
        // SAFETY: the name ends with a zero and outlives the call.
        unsafe {
            own(CreateNamedPipeW(name.as_ptr(), PIPE_ACCESS_DUPLEX, mode, 1, 4096, 4096, 0, null()))
        }
        .map(Self)
    }

    pub fn accept(self) -> io::Result<Stream> {
        // SAFETY: the handle is an open pipe that blocks, so no OVERLAPPED is needed.
        let has_waited = unsafe { ConnectNamedPipe(self.0.as_raw_handle(), null_mut()) } != 0;
        match io::Error::last_os_error() {
            error if has_waited || is(&error, ERROR_PIPE_CONNECTED) => Ok(self.0.into()),
            error => Err(error),
        }
    }
}

pub fn connect(server: u32) -> io::Result<Stream> {
    Stream::options().read(true).write(true).open(pipe_name(server))
}

pub fn is_not_listening(error: &io::Error) -> bool {
    error.kind() == ErrorKind::NotFound || is(error, ERROR_PIPE_BUSY)
}

pub fn is_hung_up(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
        || is(error, ERROR_NO_DATA)
        || is(error, ERROR_PIPE_NOT_CONNECTED)
}

fn is(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code as i32)
}
