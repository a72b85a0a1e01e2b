//! How much the planner may think, and how many commands it may send.

/// Commands that each delivery earns. It is under the mean of 3.5 that is promised, to leave room
/// for the debt at the end of a game.
const COMMANDS_PER_TRIP: f32 = 3.35;
/// Commands that each worker may owe before their price rises.
const FREE_DEBT: f32 = 2.0;
/// The frames added to the price for each further command that each worker owes.
const PRICE_OF_DEBT: f32 = 1.5;

/// Work that may still be done, in simulated frames. The last piece of work on a frame may
/// overdraw it, and the next frames repay that. What is not spent is not saved.
#[derive(Default)]
pub struct WorkBudget {
    balance: i64,
    spent: u64,
}

impl WorkBudget {
    pub fn begin_frame(&mut self, allowance: u32) {
        self.balance = self.balance.min(0) + i64::from(allowance);
    }

    pub fn left(&self) -> u64 {
        self.balance.max(0) as u64
    }

    pub fn spend(&mut self, work: u64) {
        self.balance -= work as i64;
        self.spent += work;
    }

    /// All the work done so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }
}

/// Keeps the commands to a mean of at most 3.5 a trip, by raising their price when they run ahead
/// of deliveries. The ones that then stay unsent are those that save the least.
#[derive(Default)]
pub struct CommandBudget {
    /// Commands sent and not yet earned.
    debt: f32,
}

impl CommandBudget {
    pub fn note_command(&mut self) {
        self.debt += 1.0;
    }

    pub fn note_delivery(&mut self) {
        self.debt = (self.debt - COMMANDS_PER_TRIP).max(0.0);
    }

    /// The frames that a planned command must now save beyond its usual cost.
    pub fn surcharge(&self, workers: usize) -> f32 {
        PRICE_OF_DEBT * (self.debt / workers.max(1) as f32 - FREE_DEBT).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overdrawn_work_is_repaid_and_unspent_work_is_not_saved() {
        let mut budget = WorkBudget::default();
        budget.begin_frame(100);
        budget.spend(250);
        let left = [(); 3].map(|()| {
            budget.begin_frame(100);
            budget.left()
        });
        assert_eq!((left, budget.spent()), ([0, 50, 100], 250));
    }

    #[test]
    fn commands_get_dearer_until_deliveries_catch_up() {
        let mut budget = CommandBudget::default();
        (0..10).for_each(|_| budget.note_command());
        assert_eq!((budget.surcharge(2), budget.surcharge(5)), (4.5, 0.0));
        (0..2).for_each(|_| budget.note_delivery());
        assert_eq!(budget.surcharge(2), 0.0);
    }
}
