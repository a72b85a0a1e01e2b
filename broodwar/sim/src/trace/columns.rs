//! The columns of a trace, and the simulator's value for each.

use crate::{Order, Simulation, Worker, WorkerId};

/// What a row of a trace is read from.
pub(super) struct Subject<'a> {
    pub game: &'a Simulation,
    pub id: WorkerId,
    pub worker: &'a Worker,
    pub target: i64,
}

pub(super) type Column = (&'static str, fn(&Subject) -> i64);

/// Every column after `frame` and `worker`, with the simulator's value for it.
pub(super) const COLUMNS: [Column; 23] = [
    ("x", |row| row.worker.position().x.into()),
    ("y", |row| row.worker.position().y.into()),
    ("x256", |row| row.worker.fine_position().x.into()),
    ("y256", |row| row.worker.fine_position().y.into()),
    ("heading", |row| row.worker.heading().0.into()),
    ("course", |row| row.worker.motion.course.0.into()),
    ("speed", |row| row.worker.motion.speed.into()),
    ("order", |row| row.worker.order().id().into()),
    ("order_state", |row| row.worker.order_state().into()),
    ("order_timer", |row| row.worker.order_timer().into()),
    (MINING_TIMER, |row| row.worker.mining_timer().into()),
    ("target", |row| row.target),
    ("carrying", |row| row.worker.cargo().into()),
    ("move_state", |row| row.worker.motion.state.id().into()),
    ("dest_x", |row| row.worker.destination().x.into()),
    ("dest_y", |row| row.worker.destination().y.into()),
    ("wp_x", |row| row.worker.motion.waypoint.x.into()),
    ("wp_y", |row| row.worker.motion.waypoint.y.into()),
    ("flags", |row| row.worker.motion.flags.bits().into()),
    ("minerals", |row| row.game.minerals().into()),
    ("carrying_gas", |row| row.worker.gas_cargo().into()),
    ("gas", |row| row.game.gas().into()),
    ("list_place", |row| row.game.list_place(row.id).map_or(-1, |place| place as i64)),
];
/// A trace without a refinery has only this many of them.
pub(super) const MINERAL_COLUMNS: usize = 20;
pub(super) const MINING_TIMER: &str = "mining_timer";

/// Whether a worker's mining timer can be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timer {
    /// The worker has been idle from the start.
    Untouched,
    Exact,
    /// The game set it at random when the worker fell idle, and it has not mined since.
    Random,
}

impl Timer {
    pub fn after(self, worker: &Worker) -> Self {
        let is_on_guard = matches!(worker.order(), Order::Guard | Order::PlayerGuard);
        match self {
            Self::Untouched if !is_on_guard => Self::Exact,
            Self::Exact if is_on_guard => Self::Random,
            Self::Random if worker.is_mining() => Self::Exact,
            unchanged => unchanged,
        }
    }
}
