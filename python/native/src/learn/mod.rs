//! Weewar for learners: games as planes and numbered actions, and episodes of them.

mod batch;
mod choice;
mod encoder;
mod episode;
mod grid;
mod observation;
mod scenario;
mod single;

pub use batch::Batch;
pub use choice::{actions_on, named_actions};
pub use encoder::Encoder;
pub use observation::planes;
pub use scenario::Scenario;
pub use single::Episode;
