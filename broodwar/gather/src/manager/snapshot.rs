//! What a bot sees of the whole game.

use crate::{Depot, Observation, Obstacle, Patch, Refinery, Worker};

/// One frame of the whole game. Keep one and refill it each frame; the lists may be in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The frame counter (`getFrameCount`).
    pub frame: u32,
    /// Frames until a command sent now lands (`getRemainingLatencyFrames`). The turn size is worked
    /// out from how it changes.
    pub latency: u32,
    /// Whether BWAPI fakes the orders of commands that are on their way (`isLatComEnabled`).
    pub latency_compensation: bool,
    /// The player's bank (`minerals`).
    pub minerals: u32,
    /// The player's depots that take minerals: finished, and on the ground.
    pub depots: Vec<Depot>,
    /// The patches in sight. The manager remembers the others.
    pub patches: Vec<Patch>,
    /// All other buildings on the ground, and geysers, whoever owns them.
    pub obstacles: Vec<Obstacle>,
    /// The workers that the manager may command. List a worker to hand it over, and leave it out to
    /// take it back. Keep it listed while it is inside a refinery.
    pub workers: Vec<Worker>,
    /// The player's gas (`gas`).
    pub gas: u32,
    /// The player's finished refineries. One that is listed as an obstacle is never staffed.
    pub refineries: Vec<Refinery>,
    /// The player's other workers. They get no commands, but one that waits for gas is in the way.
    pub other_workers: Vec<Worker>,
    /// Eggs, whoever owns them. Gathering workers pass through them, and others walk round them.
    pub eggs: Vec<Obstacle>,
}

impl Snapshot {
    /// Empties the lists, to be filled again.
    pub fn clear(&mut self) {
        self.depots.clear();
        self.patches.clear();
        self.obstacles.clear();
        self.workers.clear();
        self.refineries.clear();
        self.other_workers.clear();
        self.eggs.clear();
    }
}

impl Default for Snapshot {
    /// An empty frame 0 at latency 3.
    fn default() -> Self {
        Self {
            frame: 0,
            latency: 3,
            latency_compensation: false,
            minerals: 0,
            depots: Vec::new(),
            patches: Vec::new(),
            obstacles: Vec::new(),
            workers: Vec::new(),
            gas: 0,
            refineries: Vec::new(),
            other_workers: Vec::new(),
            eggs: Vec::new(),
        }
    }
}

impl From<&Observation> for Snapshot {
    /// A game that has one base. Its gas workers are handed over with the miners.
    fn from(seen: &Observation) -> Self {
        let on_gas = seen.gas_workers.iter().map(|on_gas| &on_gas.worker);
        Self {
            frame: seen.frame,
            latency: seen.latency,
            latency_compensation: false,
            minerals: seen.minerals,
            depots: vec![seen.depot],
            patches: seen.patches.clone(),
            obstacles: seen.obstacles.clone(),
            workers: seen.workers.iter().chain(on_gas).copied().collect(),
            gas: seen.gas,
            refineries: seen.refineries.clone(),
            other_workers: seen.other_workers.clone(),
            eggs: seen.eggs.clone(),
        }
    }
}
