//! The opening of Rooijackers and Winands: four workers, 50 minerals, and workers trained without
//! a pause.

use std::ops::Range;

use tempi_sim::{Order, Point, Race, Simulation};

const FIRST_WORKERS: u32 = 4;
const FIRST_MINERALS: u32 = 50;
const WORKER_COST: u32 = 50;
const WORKER_FRAMES: u32 = 300;
const SUPPLY_COST: u32 = 100;
const SUPPLY_ROOM: u32 = 8;

#[derive(Clone)]
pub(super) struct Economy {
    race: Race,
    goal: u32,
    /// Workers finished, with one that is away building.
    workers: u32,
    room: u32,
    spent: u32,
    /// The frames on which the worker in training, and the supply under way, are done.
    worker_due: Option<u32>,
    supply_due: Option<u32>,
}

impl Economy {
    pub fn new(race: Race, goal: u32) -> Self {
        // A Command Center has room for 10. A Nexus, or a Hatchery and its Overlord, for 9.
        let room = if race == Race::Terran { 10 } else { 9 };
        let workers = goal.min(FIRST_WORKERS);
        Self { race, goal, workers, room, spent: 0, worker_due: None, supply_due: None }
    }

    pub fn workers(&self) -> u32 {
        self.workers
    }

    pub fn bank(&self, sim: &Simulation) -> u32 {
        FIRST_MINERALS + sim.minerals() - self.spent
    }

    /// The workers `on_gas` never build, and take up no supply.
    pub fn act(&mut self, sim: &mut Simulation, spots: &[Point], on_gas: &Range<u32>) {
        let now = sim.frame();
        let is_due = |frame: Option<u32>| frame.is_some_and(|frame| frame <= now);
        if is_due(self.worker_due) && appear(sim, spots) {
            self.worker_due = None;
            self.workers += 1;
        }
        if is_due(self.supply_due) && (self.race != Race::Terran || appear(sim, spots)) {
            self.supply_due = None;
            self.room += SUPPLY_ROOM;
        }
        if self.worker_due.is_none()
            && self.workers < self.goal.min(self.room)
            && self.bank(sim) >= WORKER_COST
        {
            self.spent += WORKER_COST;
            self.worker_due = Some(now + WORKER_FRAMES);
        }
        // Supply is started with room for one more, as the game counts: with the one in training.
        let used = self.workers + u32::from(self.worker_due.is_some());
        if self.supply_due.is_none()
            && self.room < self.goal
            && used + 1 >= self.room
            && self.bank(sim) >= SUPPLY_COST
            && (self.race != Race::Terran || send_builder(sim, on_gas))
        {
            self.spent += SUPPLY_COST;
            self.supply_due = Some(now + if self.race == Race::Protoss { 450 } else { 600 });
        }
    }
}

/// Puts a worker on the first free spot, if there is one.
fn appear(sim: &mut Simulation, spots: &[Point]) -> bool {
    let Some(&spot) = spots.iter().find(|&&spot| sim.is_free(spot)) else { return false };
    let heading = sim.random_heading();
    sim.add_worker(spot, heading);
    true
}

/// Takes out the newest SCV that has nothing to lose: one that is empty and not at a patch.
fn send_builder(sim: &mut Simulation, on_gas: &Range<u32>) -> bool {
    let spare = sim.workers().filter(|(id, worker)| {
        !on_gas.contains(&id.0)
            && !worker.is_carrying()
            && !matches!(worker.order(), Order::WaitForMinerals | Order::MiningMinerals)
    });
    spare.last().map(|(id, _)| id).is_some_and(|id| sim.remove_worker(id))
}
