//! How much thought a turn gets.

use std::time::Instant;

use tempi_rules::Game;

use crate::features::Decision;

/// An amount of work, which is the same on every machine, and perhaps a time by which to stop.
///
/// A unit of work takes about a microsecond.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub left: i64,
    pub deadline: Option<Instant>,
}

impl Budget {
    /// Whether there is time, and more work left than `kept`.
    pub fn exceeds(&self, kept: i64) -> bool {
        self.left > kept && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    pub fn pay_decision(&mut self, decision: &Decision) {
        self.left -= 5 + decision.choices.len() as i64 * 2 / 5;
    }

    /// For a survey and an evaluation.
    pub fn pay_position(&mut self, game: &Game) {
        let (units, board) = (game.units().len() as i64, game.board());
        let buildings = board.buildings().len() as i64;
        let ways = board.slots() as i64 * (1 + board.slots() as i64 / 1000 * 20).min(40) / 30;
        self.left -= 10 + 2 * units + buildings + units.min(200) * buildings / 30 + ways;
    }
}
