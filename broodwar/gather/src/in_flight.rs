//! Commands that have been sent to a worker and have not yet been seen to land.

use crate::{Order, Worker};

/// A command, and the frame on which it should land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sent<C> {
    pub command: C,
    pub due: i32,
}

/// One worker's commands, oldest first. `C` is whatever the sender needs to remember of each.
pub(crate) struct InFlightCommands<C> {
    sent: Vec<Sent<C>>,
    last_due: Option<i32>,
}

impl<C> Default for InFlightCommands<C> {
    fn default() -> Self {
        Self { sent: Vec::new(), last_due: None }
    }
}

impl<C: Copy> InFlightCommands<C> {
    pub fn send(&mut self, command: C, due: i32) {
        self.sent.push(Sent { command, due });
        self.last_due = Some(due);
    }

    /// Takes back the last command, which the game has refused.
    pub fn cancel_last(&mut self) {
        self.sent.pop();
        self.last_due = self.last().map(|sent| sent.due);
    }

    /// When the last command is due, or was if it has landed.
    pub fn last_due(&self) -> Option<i32> {
        self.last_due
    }

    pub fn last(&self) -> Option<Sent<C>> {
        self.sent.last().copied()
    }

    /// All of them, with those that are overdue.
    pub fn iter(&self) -> impl Iterator<Item = Sent<C>> + Clone {
        self.sent.iter().copied()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Sent<C>> {
        self.sent.iter_mut()
    }

    pub fn is_empty(&self) -> bool {
        self.sent.is_empty()
    }

    /// Takes out those that were due `patience` frames before `now`, or earlier.
    pub fn take_overdue(&mut self, now: i32, patience: i32) -> impl Iterator<Item = Sent<C>> {
        self.sent.extract_if(.., move |sent| now.wrapping_sub(sent.due) >= patience)
    }

    /// Those that are due after `now`.
    pub fn pending(&self, now: i32) -> impl Iterator<Item = Sent<C>> + Clone {
        self.iter().filter(move |sent| sent.due > now)
    }

    /// Gives up on those that are due more than `patience` frames from `now`.
    pub fn expire(&mut self, now: i32, patience: u32) {
        self.sent.retain(|sent| sent.due.abs_diff(now) <= patience);
    }

    /// Some command has been seen to land. Takes the one that was due nearest to `frame`, or the
    /// oldest if due frames cannot be trusted. Any before it were dropped by the game.
    pub fn take_landed(&mut self, frame: Option<i32>) -> Option<Sent<C>> {
        let error = |&place: &usize| frame.map(|frame| self.sent[place].due.abs_diff(frame));
        let place = (0..self.sent.len()).min_by_key(error)?;
        self.sent.drain(..=place).next_back()
    }
}

/// Whether a command has landed between two frames. It shows at once: a gathering worker turns to
/// tidying up, and any other takes its new target. Only one that lands with a pick-up is hidden.
pub(crate) fn shows_landing(before: &Worker, after: &Worker) -> bool {
    let is_leaving =
        |worker: &Worker| matches!(worker.order, Order::LEAVE_PATCH | Order::LEAVE_QUEUE);
    let is_gathering =
        |worker: &Worker| worker.order.is_gathering() || worker.order.is_gathering_gas();
    let has_picked_up = after.has_cargo() && !before.has_cargo();
    match after.order {
        Order::RESET_COLLISION => !is_leaving(before) && !has_picked_up,
        Order::RETURN_MINERALS | Order::RETURN_GAS => !is_gathering(before),
        _ => {
            is_leaving(after)
                || (!is_gathering(before) && is_gathering(after) && after.order_target.is_some())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Point, UnitId};

    #[test]
    fn a_landing_is_matched_to_the_command_due_then_and_passes_over_dropped_ones() {
        let mut commands = InFlightCommands::default();
        [('a', 3), ('b', 7), ('c', 12)].into_iter().for_each(|(c, due)| commands.send(c, due));
        assert_eq!(commands.take_landed(Some(8)), Some(Sent { command: 'b', due: 7 }));
        assert_eq!(Vec::from_iter(commands.iter()), [Sent { command: 'c', due: 12 }]);
        commands.expire(20, 7);
        assert_eq!((commands.take_landed(None), commands.last_due()), (None, Some(12)));
    }

    #[test]
    fn a_pick_up_looks_like_a_landing_but_is_none() {
        let worker = |order, carrying| Worker {
            order,
            carrying,
            ..Worker::new(UnitId(1), Point::default())
        };
        let tidying = worker(Order::RESET_COLLISION, true);
        assert!(shows_landing(&worker(Order::RETURN_MINERALS, true), &tidying));
        assert!(!shows_landing(&worker(Order::MINING_MINERALS, false), &tidying));
    }
}
