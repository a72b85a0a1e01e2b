//! Assigns patches: who mines where next, and when each patch will be free for them.
//!
//! [`travel`] says how long trips take, [`occupancy`] when each patch is free, and a local
//! search over all workers together ([`matching`]) picks the patch of every next trip.

mod assignment;
pub mod distance;
mod matching;
mod occupancy;
mod opening;
mod queue;
mod scheduler;
mod travel;

pub use assignment::{Assignee, Assignment};
pub use queue::idle_frames;
pub use scheduler::Scheduler;
