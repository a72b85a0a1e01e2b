//! Between the simulator's terms and a bot's: this is all that a technique gets to see.

use tempi_gather::{Action, Command, GasWorker, Obstacle, Patch, Refinery, UnitId, Worker};
use tempi_sim::{SolidId, SolidKind, WorkerId};

use super::Game;

/// Workers' ids follow those of all solids.
const FIRST_WORKER: i32 = 1 << 16;

pub(super) fn unit_id(solid: SolidId) -> UnitId {
    UnitId(solid.0.into())
}

pub(crate) fn solid_id(unit: UnitId) -> Option<SolidId> {
    unit.0.try_into().ok().map(SolidId)
}

/// Nothing for a command that the game would refuse at once.
pub(super) fn translate(command: &Command) -> Option<(WorkerId, tempi_sim::Command)> {
    let worker = command.worker.0.checked_sub(FIRST_WORKER)?.try_into().ok()?;
    let command = match command.action {
        Action::Gather(patch) => tempi_sim::Command::Gather(solid_id(patch)?),
        Action::RightClick(unit) => tempi_sim::Command::RightClick(solid_id(unit)?),
        Action::ReturnCargo => tempi_sim::Command::Return,
        Action::Move(point) => tempi_sim::Command::Move(point),
        Action::Stop => tempi_sim::Command::Stop,
        _ => return None,
    };
    Some((WorkerId(worker), command))
}

impl Game {
    /// Fills in the observation of the current frame.
    pub(super) fn look(&mut self) {
        let Self { sim, seen, .. } = self;
        seen.frame = sim.frame();
        let latency = self.setup.disturbances.reported_latency.unwrap_or(self.setup.latency);
        seen.latency = latency.saturating_sub(seen.frame % self.setup.turn_size).max(1);
        seen.gas = sim.gas();
        seen.minerals = self.economy.as_ref().map_or(sim.minerals(), |economy| economy.bank(sim));
        seen.patches.clear();
        seen.obstacles.clear();
        seen.refineries.clear();
        seen.eggs.clear();
        for (id, solid) in sim.solids() {
            let unit = unit_id(id);
            match solid.kind {
                SolidKind::Patch if usize::from(id.0) < self.patches => {
                    let mut patch = Patch::new(unit, solid.position, sim.amount(id));
                    patch.being_gathered = sim.is_being_gathered(id);
                    seen.patches.push(patch);
                }
                SolidKind::Patch => seen.obstacles.push(Obstacle::mineral(unit, solid.position)),
                SolidKind::Refinery => {
                    let mut refinery =
                        Refinery::new(unit, solid.position, self.setup.race, sim.amount(id));
                    refinery.being_gathered = sim.is_being_gathered(id);
                    seen.refineries.push(refinery);
                }
                SolidKind::Egg => seen.eggs.push(Obstacle::new(unit, solid.bounds)),
                SolidKind::Depot => {}
                _ => seen.obstacles.push(Obstacle::new(unit, solid.bounds)),
            }
        }
        seen.workers.clear();
        seen.gas_workers.clear();
        for (id, real) in sim.workers().filter(|&(id, _)| !self.disturber.has_borrowed(id)) {
            let mut worker = Worker::new(UnitId(FIRST_WORKER + id.0 as i32), real.position());
            worker.heading = real.heading();
            worker.velocity = real.velocity();
            worker.order = real.order().into();
            worker.order_target = real.target().map(unit_id);
            worker.mining_timer = real.mining_timer();
            worker.carrying = real.is_carrying();
            worker.carrying_gas = real.is_carrying_gas();
            match self.refinery.filter(|_| self.gas_workers.contains(&id.0)) {
                Some(refinery) => seen.gas_workers.push(GasWorker::new(worker, unit_id(refinery))),
                None => seen.workers.push(worker),
            }
        }
    }
}
