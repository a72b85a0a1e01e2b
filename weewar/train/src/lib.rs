//! Training for the Weewar bots. Nothing that plays depends on it.
//!
//! This crate serves `tempi weewar train`. All of it is behind the feature `unstable`, and may
//! change in any release.

#![cfg(feature = "unstable")]

pub mod champion;
pub mod tempi1;
