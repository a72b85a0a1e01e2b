//! The mining lab: bases, the simulator, and what a technique sees of it.

mod base;
mod observation;
mod simulation;

pub use base::Base;
pub use observation::{Gatherer, Observation};
pub use simulation::Simulation;

fn pair(point: tempi_sim::Point) -> (i32, i32) {
    (point.x, point.y)
}
