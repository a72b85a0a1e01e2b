//! Estimates what a bot cannot see: each worker's exact state, the frames and values of the game's
//! resets, and the true latency.

mod belief;
mod latency;
mod phases;
mod pick_up;
mod resets;
mod ticks;
mod timing;
mod worker;

pub use belief::Fit;
pub use pick_up::PickUp;
pub use ticks::{MiningTimes, NextReset, Ticks};
pub use timing::Timing;
pub use worker::{Update, WorkerEstimate};
