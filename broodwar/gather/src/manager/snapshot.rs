//! What a bot sees of the whole game.

use crate::{Depot, Observation, Obstacle, Patch, Worker};

/// One frame of the whole game. Keep one and refill it each frame; the lists may be in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The frame counter (`getFrameCount`).
    pub frame: u32,
    /// Frames until a command sent now lands (`getRemainingLatencyFrames`).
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
    /// The workers that are to gather minerals. List a worker to hand it over, and leave it out to
    /// take it back.
    pub workers: Vec<Worker>,
}

impl Snapshot {
    /// Empties the lists, to be filled again.
    pub fn clear(&mut self) {
        self.depots.clear();
        self.patches.clear();
        self.obstacles.clear();
        self.workers.clear();
    }
}

impl Default for Snapshot {
    /// An empty frame 0 at latency 3.
    fn default() -> Self {
        let (depots, patches, obstacles, workers) = Default::default();
        Self {
            frame: 0,
            latency: 3,
            latency_compensation: false,
            minerals: 0,
            depots,
            patches,
            obstacles,
            workers,
        }
    }
}

impl From<&Observation> for Snapshot {
    /// A game that has one base.
    fn from(seen: &Observation) -> Self {
        Self {
            frame: seen.frame,
            latency: seen.latency,
            latency_compensation: false,
            minerals: seen.minerals,
            depots: vec![seen.depot],
            patches: seen.patches.clone(),
            obstacles: seen.obstacles.clone(),
            workers: seen.workers.clone(),
        }
    }
}
