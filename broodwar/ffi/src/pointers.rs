//! What the caller's pointers lead to. Each function here relies on the contract in the header: a
//! pointer is null, or points to as much as is said, for as long as the call lasts.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use crate::status::{Refusal, TEMPI_ERROR_NULL, TEMPI_ERROR_SIZE};

/// No structure will grow past this, so a larger size is one that was never set.
const MAX_SIZE: usize = 1024;

/// A structure that begins with its size in bytes, as a `u32`.
///
/// # Safety
///
/// It is `repr(C)` and all numbers, so that any bytes make one.
pub(crate) unsafe trait Growing: Default {
    /// Its size in the first release. A caller built with a later one has more.
    const FIRST_SIZE: usize;
}

/// Declares structures as [`Growing`], each with its size in the release that brought it.
macro_rules! growing {
    ($($structure:ty: $bytes:literal),+) => {$(
        // SAFETY: it is `repr(C)`, all numbers, and begins with its size.
        unsafe impl $crate::pointers::Growing for $structure {
            const FIRST_SIZE: usize = $bytes;
        }
        const _: () = assert!(size_of::<$structure>() >= $bytes);
    )+};
}
pub(crate) use growing;

pub(crate) fn not_null<T>(pointer: *const T, name: &str) -> Result<NonNull<T>, Refusal> {
    NonNull::new(pointer.cast_mut())
        .ok_or_else(|| Refusal(TEMPI_ERROR_NULL, format!("`{name}` is null")))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<Cow<'a, str>, Refusal> {
    // SAFETY: a text ends with a zero.
    Ok(unsafe { CStr::from_ptr(not_null(pointer, name)?.as_ptr()) }.to_string_lossy())
}

/// An array that must have `wanted` bytes. A wrong count is refused before anything is read.
pub(crate) unsafe fn bytes<'a>(
    pointer: *const u8,
    count: u32,
    wanted: u64,
    name: &str,
) -> Result<&'a [u8], Refusal> {
    let pointer = not_null(pointer, name)?;
    if u64::from(count) != wanted {
        return Err(Refusal::map(format!(
            "`{name}` has {count} entries, and the map's size needs {wanted}"
        )));
    }
    // SAFETY: it has `count` bytes.
    Ok(unsafe { std::slice::from_raw_parts(pointer.as_ptr(), count as usize) })
}

/// The caller's structure, or array of them, which may be smaller or larger than ours.
pub(crate) struct Records<T> {
    start: NonNull<u8>,
    size: usize,
    kind: PhantomData<T>,
}

impl<T: Growing> Records<T> {
    pub unsafe fn new(pointer: *const T, name: &str) -> Result<Self, Refusal> {
        let start = not_null(pointer, name)?;
        // SAFETY: the structure begins with its size.
        let size = unsafe { start.cast::<u32>().read_unaligned() } as usize;
        if !(T::FIRST_SIZE..=MAX_SIZE).contains(&size) {
            return Err(Refusal(
                TEMPI_ERROR_SIZE,
                format!("the size of `{name}` is {size}: set it to its sizeof"),
            ));
        }
        Ok(Self { start: start.cast(), size, kind: PhantomData })
    }

    /// Fields that the caller does not have are zero.
    pub unsafe fn read(&self, index: usize) -> T {
        let mut value = T::default();
        // SAFETY: the caller has this record, no more is copied than both have, and any bytes make a T.
        unsafe {
            let from = self.start.add(index * self.size);
            ptr::copy_nonoverlapping(
                from.as_ptr(),
                (&raw mut value).cast(),
                self.size.min(size_of::<T>()),
            );
        }
        value
    }

    /// The record keeps the caller's size, and any fields that we do not have.
    pub unsafe fn write(&self, index: usize, value: T) {
        // SAFETY: the caller has this record, and no more is copied than both have.
        unsafe {
            let to = self.start.add(index * self.size);
            ptr::copy_nonoverlapping(
                (&raw const value).cast(),
                to.as_ptr(),
                self.size.min(size_of::<T>()),
            );
            to.cast().write_unaligned(self.size as u32);
        }
    }
}

fn at_most(count: u32, most: u32, name: &str) -> Result<usize, Refusal> {
    let refuse = || Refusal::value(format!("{count} {name} are more than {most}"));
    (count <= most).then_some(count as usize).ok_or_else(refuse)
}

/// The caller's array of structures, which may be null if it is empty.
pub(crate) unsafe fn read_all<T: Growing>(
    pointer: *const T,
    count: u32,
    most: u32,
    name: &str,
) -> Result<impl Iterator<Item = T>, Refusal> {
    let count = at_most(count, most, name)?;
    // SAFETY: it has `count` records.
    unsafe {
        let records = (count > 0).then(|| Records::new(pointer, name)).transpose()?;
        Ok((0..count).filter_map(move |index| Some(records.as_ref()?.read(index))))
    }
}

/// The caller's array of numbers, which may be null if it is empty.
pub(crate) unsafe fn numbers(
    pointer: *const i32,
    count: u32,
    most: u32,
    name: &str,
) -> Result<Vec<i32>, Refusal> {
    // SAFETY: it has `count` numbers.
    let read = |index| Ok(unsafe { not_null(pointer, name)?.add(index).read_unaligned() });
    (0..at_most(count, most, name)?).map(read).collect()
}

/// Stores as many of `values` as there is room for, and the number of them all.
pub(crate) unsafe fn write_all<T: Growing>(
    pointer: *mut T,
    capacity: u32,
    count: *mut u32,
    name: &str,
    values: impl ExactSizeIterator<Item = T>,
) -> Result<(), Refusal> {
    // SAFETY: there is room for `capacity` records, and `count` points to a number.
    unsafe {
        let records = (capacity > 0).then(|| Records::new(pointer, name)).transpose()?;
        put(count, "count", values.len() as u32)?;
        if let Some(records) = records {
            (0..capacity as usize).zip(values).for_each(|(at, value)| records.write(at, value));
        }
    }
    Ok(())
}

/// Stores a result.
pub(crate) unsafe fn put<T>(pointer: *mut T, name: &str, value: T) -> Result<(), Refusal> {
    // SAFETY: it points to a T.
    unsafe { not_null(pointer, name)?.write_unaligned(value) };
    Ok(())
}

/// Drops what `Box::into_raw` gave, unless it is null.
pub(crate) unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: the caller got it from us, and does not use it again.
        let owned = AssertUnwindSafe(unsafe { Box::from_raw(pointer) });
        let _ = catch_unwind(move || drop(owned));
    }
}
