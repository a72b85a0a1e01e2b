//! What a technique asks of the game.

use tempi_sim::Point;

use crate::UnitId;

/// One command to one worker. Send them in the order given, on the frame that they were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    /// Who is to act.
    pub worker: UnitId,
    /// What it is to do.
    pub action: Action,
}

impl Command {
    /// `action` for `worker`.
    pub fn new(worker: UnitId, action: Action) -> Self {
        Self { worker, action }
    }
}

/// A BWAPI unit command. None is ever shift-queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// `gather(unit)` on a patch or a refinery.
    Gather(UnitId),
    /// `rightClick(unit)` on a patch, a refinery or the depot. On a patch it acts a frame sooner
    /// than [`Gather`](Self::Gather), so the one cannot stand in for the other.
    RightClick(UnitId),
    /// `returnCargo()`, with minerals or gas.
    ReturnCargo,
    /// `move(position)`.
    Move(Point),
    /// `stop()`.
    Stop,
}
