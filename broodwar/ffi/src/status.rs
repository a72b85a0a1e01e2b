//! Errors, and the fence that no panic crosses.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// `TEMPI_OK`, or one of the `TEMPI_ERROR_` codes. Later releases may add codes.
pub type TempiStatus = i32;

/// The call succeeded.
pub const TEMPI_OK: TempiStatus = 0;
/// A pointer is null.
pub const TEMPI_ERROR_NULL: TempiStatus = 1;
/// A structure's `size` is not set.
pub const TEMPI_ERROR_SIZE: TempiStatus = 2;
/// A value is not one that the game can have, or an index is past the end.
pub const TEMPI_ERROR_VALUE: TempiStatus = 3;
/// No technique has that name.
pub const TEMPI_ERROR_TECHNIQUE: TempiStatus = 4;
/// The map is not one that the game allows, or cannot be read.
pub const TEMPI_ERROR_MAP: TempiStatus = 5;
/// A fault in Tempi. The manager refuses all further calls: free it and make another.
pub const TEMPI_ERROR_INTERNAL: TempiStatus = 6;
/// A file cannot be made, or one of another kind is in its place.
pub const TEMPI_ERROR_FILE: TempiStatus = 7;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// What was wrong with this thread's last call that failed, in UTF-8. Never null. The text lasts
/// until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn tempi_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) struct Refusal(pub TempiStatus, pub String);

impl Refusal {
    pub fn value(message: impl ToString) -> Self {
        Self(TEMPI_ERROR_VALUE, message.to_string())
    }

    pub fn map(message: impl ToString) -> Self {
        Self(TEMPI_ERROR_MAP, message.to_string())
    }
}

impl From<tempi_gather::ManagerError> for Refusal {
    fn from(error: tempi_gather::ManagerError) -> Self {
        Self::value(error)
    }
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Refusal>) -> TempiStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Refusal(
            TEMPI_ERROR_INTERNAL,
            format!("a fault in Tempi: {}", text.unwrap_or("no message")),
        ))
    });
    let Err(Refusal(status, message)) = outcome else { return TEMPI_OK };
    // A C++ destructor may call in after the thread's storage has gone.
    let _ = LAST_ERROR
        .try_with(|last| last.replace(CString::new(message.replace('\0', "")).unwrap_or_default()));
    status
}

/// A value that is not used again once a panic has left it half changed.
pub(crate) struct Fuse<T> {
    value: T,
    is_blown: bool,
}

impl<T> Fuse<T> {
    pub fn new(value: T) -> Self {
        Self { value, is_blown: false }
    }

    /// The value, if a panic has left it half changed.
    pub fn remains(&mut self) -> Option<&mut T> {
        self.is_blown.then_some(&mut self.value)
    }

    pub fn run(&mut self, body: impl FnOnce(&mut T) -> Result<(), Refusal>) -> Result<(), Refusal> {
        if std::mem::replace(&mut self.is_blown, true) {
            return Err(Refusal(
                TEMPI_ERROR_INTERNAL,
                "an earlier call met a fault in Tempi".into(),
            ));
        }
        let outcome = body(&mut self.value);
        self.is_blown = false;
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_puts_its_object_out_of_use() {
        let mut fuse = Fuse::new(());
        assert_eq!(guard(|| fuse.run(|()| Err(Refusal::value("no")))), TEMPI_ERROR_VALUE);
        assert_eq!(guard(|| fuse.run(|()| Ok(()))), TEMPI_OK);
        assert_eq!(guard(|| fuse.run(|()| panic!("out of order"))), TEMPI_ERROR_INTERNAL);
        LAST_ERROR.with_borrow(|message| {
            assert_eq!(message.as_c_str(), c"a fault in Tempi: out of order")
        });
        assert_eq!(guard(|| fuse.run(|()| Ok(()))), TEMPI_ERROR_INTERNAL);
    }
}
