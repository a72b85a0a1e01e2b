//! How much thought a decision gets.

use std::time::Instant;

use tempi_rules::Game;

/// About how much work one turn of the script is.
pub(super) fn script_work(game: &Game) -> u64 {
    let units = game.units().len() as u64;
    4000 + units * (1100 + 12 * units) + 12 * game.board().hexes().len() as u64
}

/// An amount of work, which is the same on every machine, and perhaps a time by which to stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub work: u64,
    pub deadline: Option<Instant>,
}

impl Budget {
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Splits off a share of what is left, of both work and time.
    pub fn take(&mut self, share: f32) -> Self {
        let work = ((self.work as f64 * f64::from(share)) as u64).min(self.work);
        self.work -= work;
        let deadline = self.deadline.map(|deadline| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now).mul_f32(share.min(1.0))
        });
        Self { work, deadline }
    }
}
