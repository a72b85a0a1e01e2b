//! Keeps the commands to a mean of at most 3.5 a trip, by raising their price when they run ahead.
//! The ones that then stay unsent are those that save the least.

/// The frames that a command must always save.
pub(super) const COMMAND_COST: f32 = 0.45;
/// Commands that each delivery earns. It is under the cap, to leave room for the debt at the end.
const EARNED: f32 = 3.3;
/// Commands that can be saved up for each worker, and that a new one starts with.
const SAVINGS: f32 = 3.0;
/// The frames added to the price for each command owed by each worker.
const INTEREST: f32 = 1.0;

#[derive(Default)]
pub(super) struct Allowance {
    /// Commands sent and not yet earned.
    spent: f32,
}

impl Allowance {
    pub fn spend(&mut self) {
        self.spent += 1.0;
    }

    pub fn earn(&mut self) {
        self.spent = (self.spent - EARNED).max(0.0);
    }

    /// The frames that a command must save now. Locking is never held back, only planning.
    pub fn price(&self, workers: usize) -> f32 {
        COMMAND_COST + INTEREST * (self.spent / workers.max(1) as f32 - SAVINGS).max(0.0)
    }
}
