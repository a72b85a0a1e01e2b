//! What happens without a request: turn clocks run out, and the house bots' games are picked up.

use std::time::Duration;

use tokio::time::{MissedTickBehavior, interval};

use super::Host;
use super::clock::TICK;
use crate::blocking::boxed;
use crate::error::Result;
use crate::store::games;

const SWEEP_STEP: Duration = Duration::from_secs(15);

impl Host {
    /// Runs for as long as the server does.
    pub async fn keep_time(self) {
        let (mut ticks, mut sweeps) = (interval(TICK), interval(SWEEP_STEP));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                // Faults are logged where they arise, and the next tick tries again.
                _ = ticks.tick() => drop(self.tick().await),
                _ = sweeps.tick() => {
                    self.0.cache.sweep();
                    self.0.house.programs.sweep();
                }
                () = self.stopping() => return,
            }
        }
    }

    pub(super) async fn tick(&self) -> Result<()> {
        // The writer is asked because only it has the deadlines and the time of day in step.
        let due = self.write(|batch| {
            Ok((games::overdue(batch.db, batch.now)?, games::waiting_for_house(batch.db)?))
        });
        let (overdue, house_turns) = due.await?;
        for id in house_turns {
            self.start_house(id);
        }
        let check = |id| {
            self.0.writer.submit(Box::new(move |batch| {
                let now = batch.now;
                batch.change(id, |game| game.check_clock(now)).map(boxed)
            }))
        };
        for checked in overdue.into_iter().map(check).collect::<Vec<_>>() {
            let _ = checked.await;
        }
        Ok(())
    }
}
