//! The recorded match as Mineral Lock would have mined it.
//!
//! The buildings come and go as they did. Each miner has a twin in the simulator from the frame on
//! which it reaches a base to the one on which it leaves. The twin starts at rest on the same pixel.

use std::collections::BTreeMap;

use tempi_gather::{
    Action, Job, Manager, Map, Obstacle, Patch, RecordedFrame, RecordedWorker, Snapshot, Technique,
    UnitId, Worker,
};
use tempi_sim::{Command, LOAD, Point, Rect, Simulation, Solid, SolidId, WorkerId};

/// Only what stands this near a depot can be in a miner's way.
const NEAR: i32 = 480;
/// The simulator has ids for 65,536 solids, and a match makes a few hundred near its depots.
const MAX_SOLIDS: usize = 20_000;
/// A player has at most this many workers.
const MAX_TWINS: usize = 200;
/// No more than a second is played for frames that the bot skipped.
const MAX_SKIPPED: u32 = 24;

pub(super) fn is_mining(worker: &RecordedWorker) -> bool {
    worker.job == Job::Minerals && worker.has_arrived
}

struct Twin {
    id: WorkerId,
    base: UnitId,
    cargo: u32,
}

pub(super) struct LockGame {
    sim: Simulation,
    manager: Manager,
    seen: Snapshot,
    /// The unit of each solid that was ever made, by its id.
    units: Vec<UnitId>,
    patches: BTreeMap<UnitId, SolidId>,
    buildings: Vec<(Solid, SolidId)>,
    twins: BTreeMap<UnitId, Twin>,
    last_frame: Option<u32>,
}

impl LockGame {
    pub fn new(map: &Map) -> Self {
        let mut manager = Manager::new(Technique::Lock, map);
        manager.set_spreading(false);
        let (seen, units, patches, buildings, twins, last_frame) = Default::default();
        let sim = Simulation::new(map.terrain().clone());
        Self { sim, manager, seen, units, patches, buildings, twins, last_frame }
    }

    /// Plays up to `frame`, and gives the minerals delivered meanwhile, each with its depot.
    pub fn play(
        &mut self,
        frame: &RecordedFrame,
        patches: &BTreeMap<UnitId, Patch>,
    ) -> Vec<(UnitId, u32)> {
        let (game, mut delivered) = (&frame.snapshot, Vec::new());
        let passed = self.last_frame.replace(game.frame).map_or(0, |last| game.frame - last);
        for _ in 0..passed.min(MAX_SKIPPED) {
            self.sim.step();
            for twin in self.twins.values_mut() {
                let cargo = self.sim.worker(twin.id).map_or(0, |worker| worker.cargo());
                let before = std::mem::replace(&mut twin.cargo, cargo);
                delivered.extend((cargo < before).then_some((twin.base, before)));
            }
        }
        self.copy_solids(game, patches);
        self.copy_workers(frame, &mut delivered);
        self.look(game);
        for command in self.manager.step(&self.seen) {
            let order = match command.action {
                Action::Gather(patch) => self.patches.get(&patch).copied().map(Command::Gather),
                Action::ReturnCargo => Some(Command::Return),
                _ => None,
            };
            if let (Some(twin), Some(order)) = (self.twins.get(&command.worker), order) {
                self.sim.command_after(self.seen.latency, twin.id, order);
            }
        }
        delivered
    }

    fn add_solid(&mut self, unit: UnitId, solid: Solid) -> Option<SolidId> {
        (self.units.len() < MAX_SOLIDS).then(|| {
            self.units.push(unit);
            self.sim.add_solid(solid)
        })
    }

    fn copy_solids(&mut self, game: &Snapshot, patches: &BTreeMap<UnitId, Patch>) {
        let area = self.sim.terrain().area();
        let depots = || game.depots.iter().filter(|depot| area.contains(depot.position));
        let is_near = |spot: Point| {
            area.contains(spot) && depots().any(|depot| depot.position.distance(spot) <= NEAR)
        };
        // A patch enters with what it holds when a depot is first near it, and then goes its own way.
        for patch in patches.values() {
            if !self.patches.contains_key(&patch.id)
                && is_near(patch.position)
                && let Some(id) =
                    self.add_solid(patch.id, Solid::patch(patch.position, patch.amount))
            {
                self.patches.insert(patch.id, id);
            }
        }
        let refineries = game.refineries.iter().filter(|refinery| is_near(refinery.position));
        let refineries = refineries.map(|refinery| Obstacle::new(refinery.id, refinery.bounds()));
        let others = game.obstacles.iter().copied().chain(refineries).filter_map(|it| {
            let centre = centre(it.bounds).filter(|&centre| is_near(centre))?;
            Some((it.id, Solid::obstacle(centre, it.bounds)))
        });
        let depots = depots().map(|depot| (depot.id, Solid::depot(depot.race, depot.position)));
        let standing: Vec<(UnitId, Solid)> = depots.chain(others).collect();
        let has_gone = |(old, _): &mut (Solid, SolidId)| standing.iter().all(|new| new.1 != *old);
        for (_, id) in self.buildings.extract_if(.., has_gone) {
            self.sim.remove_solid(id);
        }
        for (unit, solid) in standing {
            if self.buildings.iter().all(|old| old.0 != solid)
                && let Some(id) = self.add_solid(unit, solid)
            {
                self.buildings.push((solid, id));
            }
        }
    }

    /// A load that only one of a pair carries when they meet or part is credited at once, so that
    /// neither gains by the moment at which the real worker was moved.
    fn copy_workers(&mut self, frame: &RecordedFrame, delivered: &mut Vec<(UnitId, u32)>) {
        let real = |id| frame.snapshot.workers.iter().find(|worker| worker.id == id);
        let miners = || frame.workers.iter().filter(|worker| is_mining(worker));
        let has_left = |&id: &UnitId, twin: &mut Twin| {
            !miners().any(|miner| miner.id == id && miner.base == Some(twin.base))
        };
        for (id, twin) in self.twins.extract_if(.., has_left) {
            self.sim.remove_worker(twin.id);
            self.manager.release(id);
            let is_carried_on = real(id).is_some_and(|worker| worker.carrying);
            delivered.push((twin.base, if is_carried_on { 0 } else { twin.cargo }));
        }
        for miner in miners() {
            if !self.twins.contains_key(&miner.id)
                && self.twins.len() < MAX_TWINS
                && let (Some(worker), Some(base)) = (real(miner.id), miner.base)
                && self.manager.pin(miner.id, Some(base)).is_ok()
            {
                let id = self.sim.add_worker(worker.position, worker.heading);
                self.twins.insert(miner.id, Twin { id, base, cargo: 0 });
                delivered.push((base, if worker.carrying { LOAD } else { 0 }));
            }
        }
    }

    fn look(&mut self, game: &Snapshot) {
        let Self { sim, seen, units, .. } = self;
        seen.clear();
        (seen.frame, seen.latency) = (sim.frame(), game.latency.clamp(1, MAX_SKIPPED));
        seen.depots.clone_from(&game.depots);
        for (&unit, &id) in &self.patches {
            seen.patches
                .extend(sim.solid(id).map(|it| Patch::new(unit, it.position, sim.amount(id))));
        }
        for (&unit, twin) in &self.twins {
            let Some(real) = sim.worker(twin.id) else { continue };
            let mut worker = Worker::new(unit, real.position());
            (worker.order, worker.carrying) = (real.order().into(), real.is_carrying());
            worker.order_target = real.target().map(|solid| units[usize::from(solid.0)]);
            seen.workers.push(worker);
        }
    }
}

/// The centre of `bounds`, if a unit of the game can have them.
pub(super) fn centre(Rect { left, top, right, bottom }: Rect) -> Option<Point> {
    let is_sane =
        |low: i32, high: i32| low <= high && high.abs_diff(low) <= 512 && low.abs_diff(0) < 1 << 16;
    (is_sane(left, right) && is_sane(top, bottom))
        .then(|| Point::new(left.midpoint(right), top.midpoint(bottom)))
}
