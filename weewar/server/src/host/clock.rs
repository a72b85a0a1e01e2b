//! Keeping deadlines fair: time counts against a player only while the server takes orders.
//!
//! Deadlines are stored as times of day. The writer commits several times a second, if only to
//! look at the clock. So a gap between two commits is an outage, a sleep or a jump of the system's
//! clock, and every deadline is moved by that gap before any order is judged.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::batch::Batch;
use crate::error::Result;
use crate::model::{Match, Millis, SECOND};
use crate::store::{self, games};

/// The longest that the writer rests between commits.
pub(super) const TICK: Duration = Duration::from_millis(250);
const USUAL_GAPS: RangeInclusive<Millis> = 0..=2 * SECOND;
/// The note of when the server was last known to take orders.
const HEARTBEAT: &str = "heartbeat";
const HEARTBEAT_STEP: Millis = 15 * SECOND;

#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    /// The time of the last commit that succeeded.
    last_commit: Option<Millis>,
    last_heartbeat: Millis,
    /// Whether a commit has failed since.
    pub interrupted: bool,
}

impl Clock {
    /// Begins a batch, and gives the clock as it will be if that is committed.
    pub fn advance(self, batch: &mut Batch) -> Result<Self> {
        let now = batch.now;
        let last = match self.last_commit {
            Some(last) => last,
            None => store::note(batch.db, HEARTBEAT)?.unwrap_or(0),
        };
        let unbroken =
            self.last_commit.is_some() && !self.interrupted && USUAL_GAPS.contains(&(now - last));
        if unbroken && now - self.last_heartbeat < HEARTBEAT_STEP {
            return Ok(Self { last_commit: Some(now), ..self });
        }
        if !unbroken {
            for (id, deadline) in games::move_deadlines(batch.db, now - last, now)? {
                if let Some(held) = batch.held(id) {
                    let mut game = Match::clone(&held);
                    game.listing.deadline = Some(deadline);
                    batch.publish(game);
                }
            }
        }
        store::set_note(batch.db, HEARTBEAT, now)?;
        Ok(Self { last_commit: Some(now), last_heartbeat: now, interrupted: false })
    }
}
