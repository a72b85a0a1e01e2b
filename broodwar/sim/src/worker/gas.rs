//! The orders of a trip for gas.
//!
//! ```text
//!   MoveToGas -> WaitForGas -> HarvestGas -> ResetHarvestCollision -> ReturnGas
//!       ^     (queues if taken)  36 frames inside                         |
//!       +-----------------------------------------------------------------+
//! ```

use super::harvest::View;
use super::orders::{Order, Stage};
use super::{Event, Patches, Worker};
use crate::exit::Exit;
use crate::{DEPLETED_LOAD, Field, GAS_TIMER, LOAD, SolidKind};

/// A worker that finds no room to come out tries again after this many frames.
const RETRY_TIMER: u8 = 18;

impl Worker {
    /// A gather command runs this too, whatever its target.
    pub(super) fn move_to_gas(&mut self, field: &Field) {
        let kind = self.target().and_then(|id| field.solid(id)).map(|solid| solid.kind);
        if self.orders.stage == Stage::Fresh {
            match self.target() {
                None => self.give_up(),
                patch if kind == Some(SolidKind::Patch) => {
                    self.orders.switch_to(Order::MoveToMinerals, patch);
                }
                Some(refinery) => {
                    self.head_for(field, refinery);
                    self.orders.stage = Stage::Committed;
                }
            }
        } else if self.has_arrived() {
            if kind != Some(SolidKind::Refinery) {
                self.give_up();
            } else if self.motion.is_stuck {
                self.orders.stage = Stage::Fresh;
            } else if self.is_carrying_gas() {
                self.orders.give(Order::ReturnGas, None);
            } else {
                self.orders.switch_to(Order::WaitForGas, self.target());
            }
        }
    }

    pub(super) fn go_inside(&mut self) -> Option<Event> {
        let Some(refinery) = self.target() else {
            self.motion.halt();
            self.orders.advance();
            return None;
        };
        self.motion.hide();
        // A worker inside has a turn of its own after all others, even on this frame.
        (self.orders.stage, self.mining_timer) = (Stage::Mining, GAS_TIMER - 1);
        Some(Event::Entered(refinery))
    }

    /// One turn inside. It is not held to ticks.
    pub(super) fn stay_inside(&mut self, view: &View<impl Patches>) -> Option<Event> {
        if self.mining_timer > 0 {
            return None;
        }
        let refinery = self.engaged_at;
        let exit = Exit { field: view.field, bodies: view.bodies, entrance: self.position() };
        let Some((place, heading)) = exit.find(refinery.and_then(|id| view.field.solid(id))) else {
            self.mining_timer = RETRY_TIMER;
            return None;
        };
        self.motion.appear(place, heading.unwrap_or(self.heading()));
        let event = self.engaged_at.take().map(|refinery| {
            let load = if view.patches.amount(refinery) < LOAD { DEPLETED_LOAD } else { LOAD };
            (self.cargo, self.is_cargo_gas) = (load as u8, true);
            Event::Mined(refinery, load)
        });
        // A command that landed just before it went in runs in place of the return.
        self.orders.drop_queued(Order::ResetHarvestCollision);
        if self.orders.next().is_none() && self.is_carrying_gas() {
            self.orders.queue_last(Order::ReturnGas);
        }
        self.orders.switch_to(Order::ResetHarvestCollision, None);
        event
    }
}
