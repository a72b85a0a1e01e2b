//! The manager, in a simulated game of two bases.

mod manager;
mod two_bases;
