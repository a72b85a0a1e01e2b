//! Co-operative Pathfinding, after Rooijackers and Winands.
//!
//! A worker brakes as it nears its target. So it is aimed at something behind its patch, and
//! given the real patch at the last moment. On the *mineral path* the aim is a neighbouring patch,
//! and the worker still passes through others. On the *empty-space path* it is a pixel beside the
//! end of the mineral line, and the worker must keep clear of others.

use super::crew::Member;
use super::crowding::is_crowded;
use crate::{Action, Map, Observation, Order, Patch, Point, UnitId, Worker};

/// Patches with at most this gap between them are neighbours.
const NEIGHBOUR_GAP: i32 = 16;
/// Under this gap to its own patch, a worker is given that patch.
const SWITCH_GAP: i32 = 40;
/// So is one that comes nearer than this to its waypoint.
const WAYPOINT_REACHED: i32 = 20;
/// A waypoint lies this far behind the centre of its patch, and this far to one side.
const WAYPOINT_OFFSET: i32 = 32;
/// A detour that has taken this many frames, twice a whole way out, is blocked and is given up.
const PATIENCE: u32 = 90;
/// This many workers keep a patch with a decoy busy.
const DECOY_LOAD: usize = 2;

/// Where a worker is aimed on the first part of its way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detour {
    Decoy(UnitId),
    Waypoint(Point),
}

impl Detour {
    pub fn action(self) -> Action {
        match self {
            Self::Decoy(patch) => Action::Gather(patch),
            Self::Waypoint(point) => Action::Move(point),
        }
    }

    pub fn is_followed_by(self, worker: &Worker) -> bool {
        match self {
            Self::Decoy(patch) => worker.order_target == Some(patch),
            Self::Waypoint(_) => worker.order == Order::MOVE,
        }
    }
}

/// The detour of each patch, if it has one.
pub(super) struct Tricks {
    map: Map,
    detours: Vec<(UnitId, Option<Detour>)>,
}

impl Tricks {
    pub fn new(map: &Map) -> Self {
        Self { map: map.clone(), detours: Vec::new() }
    }

    /// Works the detours out afresh whenever the patches change.
    pub fn observe(&mut self, seen: &Observation) {
        if !self.detours.iter().map(|entry| entry.0).eq(seen.patches.iter().map(|patch| patch.id)) {
            let usable = |detour: &Detour| match *detour {
                Detour::Decoy(_) => true,
                Detour::Waypoint(point) => self.map.terrain().is_walkable(point),
            };
            let plan = |patch: &Patch| (patch.id, detour_for(patch, seen).filter(usable));
            self.detours = seen.patches.iter().map(plan).collect();
        }
    }

    fn of(&self, patch: UnitId) -> Option<Detour> {
        self.detours.iter().find(|entry| entry.0 == patch)?.1
    }

    /// Whether another worker on `patch` would only queue.
    pub fn full(&self, patch: UnitId, load: usize) -> bool {
        load >= DECOY_LOAD && matches!(self.of(patch), Some(Detour::Decoy(_)))
    }

    /// Where to aim worker `index`, which is empty, unless it is time for its own patch.
    pub fn detour(&self, index: usize, member: &mut Member, seen: &Observation) -> Option<Detour> {
        let since = member.detour_since?;
        let worker = &seen.workers[index];
        let patch = seen.patch(member.patch?)?;
        let detour = self.of(patch.id).filter(|&detour| {
            worker.bounds().gap(patch.bounds()) >= SWITCH_GAP
                && seen.frame.wrapping_sub(since) < PATIENCE
                && match detour {
                    Detour::Decoy(_) => {
                        !matches!(worker.order, Order::WAIT_FOR_MINERALS | Order::MINING_MINERALS)
                    }
                    Detour::Waypoint(point) => {
                        worker.position.distance(point) >= WAYPOINT_REACHED
                            && !is_crowded(index, &seen.workers)
                    }
                }
        });
        member.detour_since = detour.and(Some(since));
        detour
    }
}

/// The axis and sense in which `patch` lies from the depot, by the two diagonals.
fn outward(patch: &Patch, seen: &Observation) -> (i32, i32) {
    let depot = seen.depot.position;
    let (dx, dy) = (patch.position.x - depot.x, patch.position.y - depot.y);
    if dx.abs() > dy.abs() { (dx.signum(), 0) } else { (0, dy.signum()) }
}

fn detour_for(patch: &Patch, seen: &Observation) -> Option<Detour> {
    let out = outward(patch, seen);
    let across = (out.1.abs(), out.0.abs());
    let along = |axis: (i32, i32), other: &Patch| {
        axis.0 * (other.position.x - patch.position.x)
            + axis.1 * (other.position.y - patch.position.y)
    };
    let neighbours = seen.patches.iter().filter(|other| {
        other.id != patch.id && other.bounds().gap(patch.bounds()) <= NEIGHBOUR_GAP
    });
    if let Some(decoy) = neighbours.clone().find(|other| along(out, other) > 0) {
        return Some(Detour::Decoy(decoy.id));
    }
    let away = match neighbours.collect::<Vec<_>>()[..] {
        [] => 1,
        [only] if along(across, only) > 0 => -1,
        [_] => 1,
        _ => return None,
    };
    Some(Detour::Waypoint(Point::new(
        patch.position.x + WAYPOINT_OFFSET * (out.0 + away * across.0),
        patch.position.y + WAYPOINT_OFFSET * (out.1 + away * across.1),
    )))
}
