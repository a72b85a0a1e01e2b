//! What happens without a request: turn clocks, and picking up the house bots' games.

use std::time::Duration;

use tokio::time::MissedTickBehavior;

use super::{Batch, Host};
use crate::error::Result;
use crate::model::{Match, Millis, SECOND, now};
use crate::store::{self, games};

const TICK: Duration = Duration::from_millis(250);
/// The note of when the server was last known to take orders.
pub(super) const HEARTBEAT: &str = "heartbeat";
const HEARTBEAT_STEP: Millis = 15 * SECOND;

impl Host {
    /// Runs for as long as the server does.
    pub async fn keep_time(self) {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut last_beat = None;
        loop {
            tokio::select! {
                _ = ticks.tick() => {}
                () = self.stopping() => return,
            }
            // A long silence means that the machine slept.
            let unbroken = last_beat.filter(|&beat| now() - beat < 2 * HEARTBEAT_STEP);
            let unbroken = unbroken.filter(|_| !self.0.writer.had_outage());
            if unbroken.is_none_or(|beat| now() - beat >= HEARTBEAT_STEP) {
                last_beat = self.write(move |batch| beat(batch, unbroken.is_none())).await.ok();
                self.0.live.sweep();
            }
            if last_beat.is_some() {
                // Faults are logged where they arise, and the next tick tries again.
                let _ = self.tick().await;
            }
        }
    }

    async fn tick(&self) -> Result<()> {
        let due = |db: &_| Ok((games::overdue(db, now())?, games::waiting_for_house(db)?));
        let (overdue, house_turns) = self.read(due).await?;
        for id in house_turns {
            self.start_house(id);
        }
        let check = |id| {
            self.0.writer.submit(move |batch| batch.change(id, |game| game.check_clock(now())))
        };
        for checked in overdue.into_iter().map(check).collect::<Vec<_>>() {
            let _ = checked.await;
        }
        Ok(())
    }
}

/// Notes that the server takes orders. After an outage, first gives players back the time it cost them.
fn beat(batch: &mut Batch, after_outage: bool) -> Result<Millis> {
    let now = now();
    if after_outage {
        let lost = now - store::note(batch.db, HEARTBEAT)?.unwrap_or(0);
        for (id, deadline) in games::extend_deadlines(batch.db, lost.max(0), now)? {
            if let Some(held) = batch.held(id) {
                let mut game = Match::clone(&held);
                game.listing.deadline = Some(deadline);
                batch.publish(game);
            }
        }
    }
    store::set_note(batch.db, HEARTBEAT, now)?;
    Ok(now)
}
