//! Writing a frame into the game's block, as BWAPI would show it.

use std::f64::consts::TAU;

use tempi_gather::{Action, Command, Order, Point, Race, UnitId};
use tempi_sim::{SolidId, worker_box};

use super::world::{Body, FIRST_MINERALS, Piece, Task, World};
use crate::block::Block;
use crate::layout::unit::*;
use crate::layout::{self, PLAYERS, UNITS, X_UNIT_SEARCH, Y_UNIT_SEARCH, player};
use crate::{UnitCommand, UnitType};

/// At the speed of the dumps.
const FRAME_MILLISECONDS: u32 = 56;

const NOTHING: Order = Order(23);
const PLACE_BUILDING: Order = Order(30);
const CONSTRUCTING_BUILDING: Order = Order(33);
const FOLLOW: Order = Order(49);

/// Fills `record` with what BWAPI shows of any unit that stands idle.
pub(super) fn write_new_unit(record: &mut [u8], owner: i32, kind: UnitType, position: Point) {
    record.fill(0);
    for at in REFERENCES {
        record.set_int(at, -1);
    }
    for (at, value) in [
        (PLAYER, owner),
        (TYPE, kind.0.into()),
        (POSITION, position.x),
        (POSITION + 4, position.y),
        (TECH, NO_TECH),
        (UPGRADE, NO_UPGRADE),
        (BUILD_TYPE, UnitType::NONE.0.into()),
        (ORDER, NOTHING.0),
        (SECONDARY_ORDER, NOTHING.0),
    ] {
        record.set_int(at, value);
    }
    for at in [EXISTS, IS_COMPLETED, IS_DETECTED, IS_IDLE, IS_INTERRUPTIBLE, IS_POWERED] {
        record.set_flag(at, true);
    }
    if kind.depot_race().is_none() {
        // BWAPI's position for "none".
        record.set_int(RALLY_POSITION, 32_000);
        record.set_int(RALLY_POSITION + 4, 32_032);
    }
    write_health(record, kind);
}

/// Nothing is ever hurt.
fn write_health(record: &mut [u8], kind: UnitType) {
    let is_protoss = kind.recipe().is_some_and(|recipe| recipe.race == Race::Protoss);
    record.set_int(HIT_POINTS, kind.hit_points());
    record.set_int(LAST_HIT_POINTS, kind.hit_points());
    record.set_int(SHIELDS, if is_protoss { kind.hit_points() } else { 0 });
}

pub(super) fn record(block: &mut [u8], id: UnitId) -> &mut [u8] {
    &mut block[UNITS.at(id.0 as usize)..][..UNITS.stride]
}

fn is_gathering(order: Order) -> bool {
    order.is_gathering() || order.is_gathering_gas()
}

impl World {
    /// Writes the current frame, and gives its events about units.
    pub fn show(&mut self, block: &mut [u8]) -> Vec<[i32; 2]> {
        block.set_int(layout::FRAME_COUNT, self.frame() as i32);
        for (frames_at, time_at, frames) in [
            (layout::LATENCY, layout::LATENCY_TIME, self.rules.latency),
            (
                layout::REMAINING_LATENCY,
                layout::REMAINING_LATENCY_TIME,
                self.sim.remaining_latency(),
            ),
        ] {
            block.set_int(frames_at, frames as i32);
            block.set_int(time_at, frames.saturating_mul(FRAME_MILLISECONDS) as i32);
        }
        if self.frame() == 0 {
            let slots = self.pieces.keys().last().map_or(0, |id| id.0 + 1);
            block.set_int(UNITS.count, slots.max(block.int(UNITS.count)));
        }
        let mut events = self.lift_fog(block);
        events.append(&mut self.events);
        self.write_player(&mut block[PLAYERS.at(self.player)..][..PLAYERS.stride]);
        for (&id, piece) in self.pieces.iter().filter(|(_, piece)| piece.is_readable) {
            match piece.body {
                _ if piece.is_own => self.write_own(record(block, id), piece),
                Body::Solid(patch) if piece.kind.is_patch() => {
                    record(block, id).set_int(RESOURCES, self.sim.amount(patch) as i32);
                    record(block, id)
                        .set_flag(IS_BEING_GATHERED, self.sim.is_being_gathered(patch));
                }
                _ if piece.kind == UnitType::GEYSER => {
                    record(block, id).set_int(RESOURCES, piece.gas as i32)
                }
                _ => {}
            }
        }
        self.write_unit_search(block);
        if block.flag(layout::HAS_LAT_COM) {
            self.compensate_latency(block);
        }
        events
    }

    /// The index with which BWAPI's own client finds the units in a rectangle.
    fn write_unit_search(&self, block: &mut [u8]) {
        let (mut across, mut down) = (Vec::new(), Vec::new());
        let readable = self.pieces.iter().filter(|(_, piece)| piece.is_readable);
        for (id, piece) in readable.take(X_UNIT_SEARCH.capacity / 2) {
            let bounds = piece.kind.bounds(piece.position).unwrap_or(worker_box(piece.position));
            across.extend([(bounds.left, id.0), (bounds.right, id.0)]);
            down.extend([(bounds.top, id.0), (bounds.bottom, id.0)]);
        }
        for (list, mut edges) in [(X_UNIT_SEARCH, across), (Y_UNIT_SEARCH, down)] {
            edges.sort_unstable();
            block.set_int(list.count, edges.len() as i32);
            for (index, (pixel, id)) in edges.into_iter().enumerate() {
                block.set_int(list.at(index), id);
                block.set_int(list.at(index) + 4, pixel);
            }
        }
    }

    fn write_player(&self, record: &mut [u8]) {
        let (used, provided) = self.supply();
        for (number, race) in player::RACES.into_iter().enumerate() {
            let halves = if race == self.rules.race { 2 } else { 0 };
            record.set_int(player::SUPPLY_USED + 4 * number, halves * used as i32);
            record.set_int(player::SUPPLY_TOTAL + 4 * number, halves * provided as i32);
            if race == self.rules.race {
                record.set_int(player::RACE, number as i32);
            }
        }
        record.set_int(player::MINERALS, self.bank().minerals as i32);
        record.set_int(player::GAS, self.bank().gas as i32);
        record.set_int(player::GATHERED_GAS, self.sim.gas() as i32);
        record.set_int(player::GATHERED_MINERALS, (FIRST_MINERALS + self.sim.minerals()) as i32);
        for counts in
            [player::ALL_UNIT_COUNT, player::VISIBLE_UNIT_COUNT, player::COMPLETED_UNIT_COUNT]
        {
            record[counts..][..4 * player::UNIT_TYPES].fill(0);
            for (_, piece) in self.own() {
                let at = counts + 4 * usize::from(piece.kind.0);
                let is_counted =
                    counts != player::COMPLETED_UNIT_COUNT || piece.unfinished.is_none();
                record.set_int(at, record.int(at) + i32::from(is_counted));
            }
        }
    }

    fn write_own(&self, record: &mut [u8], piece: &Piece) {
        record.set_int(PLAYER, self.player as i32);
        record.set_int(TYPE, piece.kind.0.into());
        write_health(record, piece.kind);
        record.set_int(REMAINING_BUILD_TIME, piece.unfinished.unwrap_or(0) as i32);
        record.set_int(POSITION, piece.position.x);
        record.set_int(POSITION + 4, piece.position.y);
        record.set_flag(IS_COMPLETED, piece.unfinished.is_none());
        record.set_flag(IS_IDLE, piece.unfinished.is_none() && piece.task.is_none());
        if let Some(worker) = self.worker(piece) {
            self.write_worker(record, worker, piece.task);
        } else if let Body::Solid(solid) = piece.body {
            // A Drone that has turned into a building keeps its record.
            record.set_int(ORDER, NOTHING.0);
            record.set_int(CARRY_RESOURCE_TYPE, 0);
            record.set_flag(IS_MOVING, false);
            let gas = if piece.unfinished.is_some() { piece.gas } else { self.sim.amount(solid) };
            record.set_int(RESOURCES, gas as i32);
            record.set_flag(IS_BEING_GATHERED, self.sim.is_being_gathered(solid));
        }
        let (made, queue, frames) = match piece.task {
            Some(Task::Hatching(kind) | Task::Placing(kind, _)) => (kind, 0, None),
            Some(Task::Constructing(building)) => (self.pieces[&building].kind, 0, None),
            Some(Task::Training(trainee, queued)) => {
                (UnitType::NONE, queued + 1, self.pieces[&trainee].unfinished)
            }
            None => (UnitType::NONE, 0, None),
        };
        record.set_int(BUILD_TYPE, made.0.into());
        record.set_flag(IS_CONSTRUCTING, made != UnitType::NONE);
        record.set_flag(IS_TRAINING, queue > 0);
        record.set_int(TRAINING_QUEUE_COUNT, queue as i32);
        record.set_int(REMAINING_TRAIN_TIME, frames.unwrap_or(0) as i32);
        for place in 0..queue as usize {
            record.set_int(TRAINING_QUEUE + 4 * place, UnitType::worker(self.rules.race).0.into());
        }
        let hatchery = piece.hatchery.filter(|_| piece.kind == UnitType::LARVA);
        record.set_int(HATCHERY, hatchery.map_or(-1, |id| id.0));
    }

    fn write_worker(&self, record: &mut [u8], worker: &tempi_sim::Worker, task: Option<Task>) {
        let order = match task {
            Some(Task::Placing(..)) => PLACE_BUILDING,
            Some(Task::Constructing(_)) => CONSTRUCTING_BUILDING,
            _ => worker.order().into(),
        };
        let target = worker.target().and_then(|solid| self.id_of(solid)).map_or(-1, |id| id.0);
        record.set_float(ANGLE, f64::from(worker.heading().0.wrapping_sub(64)) * TAU / 256.0);
        record.set_float(VELOCITY_X, f64::from(worker.velocity().x) / 256.0);
        record.set_float(VELOCITY_Y, f64::from(worker.velocity().y) / 256.0);
        record.set_int(ORDER, order.0);
        record.set_int(ORDER_TARGET, target);
        record.set_int(TARGET, target);
        record.set_int(ORDER_TIMER, worker.mining_timer().into());
        record.set_int(
            CARRY_RESOURCE_TYPE,
            if worker.is_carrying() { 2 } else { worker.is_carrying_gas().into() },
        );
        record.set_flag(IS_INTERRUPTIBLE, worker.order().is_interruptible());
        record.set_flag(IS_IDLE, task.is_none() && worker.order().is_idle());
        record.set_flag(IS_MOVING, worker.is_moving());
        record.set_flag(IS_GATHERING, is_gathering(order) && order != Order::HARVEST);
    }

    fn id_of(&self, solid: SolidId) -> Option<UnitId> {
        self.pieces.iter().find(|(_, piece)| piece.body == Body::Solid(solid)).map(|(&id, _)| id)
    }

    /// Shows each worker's commands as if they had landed, but for the order target.
    fn compensate_latency(&self, block: &mut [u8]) {
        for posted in &self.posted {
            let UnitCommand::Worker(Command { worker, action, .. }) = posted.command else {
                continue;
            };
            let record = record(block, worker);
            let order = match action {
                Action::Gather(target) | Action::RightClick(target) => {
                    record.set_int(TARGET, target.0);
                    match self.pieces.get(&target).map(|piece| piece.kind) {
                        Some(kind) if kind.refinery_race().is_some() => Order::MOVE_TO_GAS,
                        Some(kind) if !kind.is_patch() => FOLLOW,
                        _ => Order::MOVE_TO_MINERALS,
                    }
                }
                Action::ReturnCargo if record.int(CARRY_RESOURCE_TYPE) == 0 => continue,
                Action::ReturnCargo if record.int(CARRY_RESOURCE_TYPE) == 1 => Order::RETURN_GAS,
                Action::ReturnCargo => Order::RETURN_MINERALS,
                Action::Move(_) => Order::MOVE,
                _ => Order::STOP,
            };
            record.set_int(ORDER, order.0);
            record.set_flag(IS_IDLE, order == Order::STOP);
            record.set_flag(IS_GATHERING, is_gathering(order) || record.flag(IS_GATHERING));
        }
    }
}
