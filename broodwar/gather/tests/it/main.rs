//! The manager, in a simulated game of two bases.

mod forecast;
mod gas;
mod manager;
mod recording;
mod two_bases;
mod wishes;
