//! What a technique reports about itself.

use std::ops::AddAssign;

/// Counts since a [`Gatherer`](crate::Gatherer) was made. Those of several bases add up with `+=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Commands given.
    pub commands: u64,
    /// Loads seen delivered.
    pub trips: u64,
    /// Legs of trips, to the depot or back, that a planner predicted frame by frame.
    pub predictions: u64,
    /// How many of those came true on every frame.
    pub predictions_held: u64,
    /// Times that a worker was put under Mineral Lock because the model had lost it.
    pub fallbacks: u64,
    /// Thinking done, in the unit of [`Budget::work_per_frame`](crate::Budget::work_per_frame).
    pub work: u64,
}

impl Statistics {
    /// Commands for each load, once one has been delivered.
    pub fn commands_per_trip(&self) -> Option<f64> {
        (self.trips > 0).then(|| self.commands as f64 / self.trips as f64)
    }

    /// The share of predictions that came true, from 0 to 1, once one has been made.
    pub fn prediction_rate(&self) -> Option<f64> {
        (self.predictions > 0).then(|| self.predictions_held as f64 / self.predictions as f64)
    }
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.commands += other.commands;
        self.trips += other.trips;
        self.predictions += other.predictions;
        self.predictions_held += other.predictions_held;
        self.fallbacks += other.fallbacks;
        self.work += other.work;
    }
}
