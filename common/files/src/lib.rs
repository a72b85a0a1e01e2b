//! The one way in which Tempi reads text, reads a whole number, and writes a file.
//!
//! This crate serves Tempi's own crates. All of it is behind the feature `unstable`, and may change
//! in any release.

#![cfg(feature = "unstable")]

#[cfg(feature = "disk")]
mod disk;
pub mod json;
pub mod text;
pub mod whole;

#[cfg(feature = "disk")]
pub use disk::{read, read_from, write, write_private};
