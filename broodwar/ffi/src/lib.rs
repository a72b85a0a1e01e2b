//! Tempi's mineral gathering for Brood War bots in C, C++ and Java.
//!
//! ```
//! use std::ffi::CStr;
//! use tempi_mining::*;
//!
//! let (walkable, heights) = (vec![1; 256 * 256], vec![0; 64 * 64]);
//! let mut manager = std::ptr::null_mut();
//! // SAFETY: each pointer is to as much as its length says.
//! unsafe {
//!     let (cells, tiles) = (walkable.as_ptr(), heights.as_ptr());
//!     let status = tempi_manager_new(c"fast".as_ptr(), 64, 64, cells, 65536, tiles, 4096, &mut manager);
//!     assert_eq!(status, TEMPI_ERROR_TECHNIQUE);
//!     assert!(CStr::from_ptr(tempi_last_error()).to_string_lossy().contains("lock"));
//! }
//! ```
//!
//! This crate builds the static and the shared library `tempi_mining`. `include/tempi.h` is
//! generated from it, so its comments are written for C. Bots in Rust use `tempi-gather` instead.
#![allow(unsafe_code)]
// One contract holds for every function, and heads the header: see `header.txt`.
#![allow(clippy::missing_safety_doc)]

mod forecast;
mod manager;
mod pointers;
mod practice;
mod record;
mod settings;
mod status;
mod types;
mod workers;

pub use crate::forecast::*;
pub use crate::manager::*;
pub use crate::practice::*;
pub use crate::record::*;
pub use crate::settings::*;
pub use crate::status::*;
pub use crate::types::*;
pub use crate::workers::*;
