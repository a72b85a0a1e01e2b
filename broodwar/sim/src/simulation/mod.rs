//! All workers together, frame by frame.

mod frame;
mod random;
mod resources;
mod turn_set;
mod units;

use std::sync::Arc;

use random::Random;
use resources::Resources;
use turn_set::TurnSet;
use units::Unit;

use crate::collision::{Body, Neighbour};
use crate::field::Precedence;
use crate::{
    Base, Command, Direction, Field, Patches, RESET_PERIOD, Race, Solid, SolidId, Terrain, Worker,
    WorkerId,
};

/// The first reset of a real game.
const FIRST_RESET: u32 = 8;
/// The latency that BWAPI reports on OpenBW.
const DEFAULT_LATENCY: u32 = 3;

/// Why a run cannot be set up on a base.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The base does not list enough start positions.
    #[error("{base} has start positions for {positions} {race} workers, not {workers}")]
    #[non_exhaustive]
    TooManyWorkers {
        /// The base's name.
        base: String,
        /// The race asked for.
        race: Race,
        /// How many workers were asked for.
        workers: usize,
        /// How many the base has room for.
        positions: usize,
    },
}

/// A worker's place in the list of units, and in [`Simulation::workers`].
#[derive(Clone, Copy, Debug)]
struct Turn {
    place: usize,
    slot: usize,
}

/// One player's workers, resources and buildings. A copy is cheap: it shares the terrain, the solids
/// and their remembered paths with the original until either adds or loses a solid.
#[derive(Clone, Debug)]
pub struct Simulation {
    field: Arc<Field>,
    frame: u32,
    next_reset: u32,
    latency: u32,
    turn_size: u32,
    random: Random,
    /// In order of id, and beside them their places in the index of units.
    workers: Vec<Worker>,
    bodies: Vec<Body>,
    workers_made: u32,
    /// Counts every creation and move of a unit.
    clock: Precedence,
    units: Vec<Unit>,
    turns: Vec<Turn>,
    /// For each worker its place in `turns`, unless it is inside a refinery.
    turn_of: Vec<Option<u32>>,
    /// The turns of the workers that may move, and of those whose orders run on this frame.
    awake: TurnSet,
    due: TurnSet,
    /// The workers inside refineries. They are not in the list of units, and act after it.
    inside: Vec<WorkerId>,
    /// Empty between frames, and kept only for its memory.
    crowd: Vec<Neighbour>,
    resources: Resources,
    /// Patches that have run out and refineries that were destroyed, each with the frame of its
    /// next turn, on which it dies.
    dying: Vec<(u32, SolidId)>,
    minerals: u32,
    gas: u32,
    /// Whether there ever was a refinery, so that there may be a queue for gas.
    has_gas: bool,
    /// Commands on their way, each with the frame on which it lands.
    pending: Vec<(u32, WorkerId, Command)>,
}

impl Simulation {
    /// Bare terrain on frame 0, with a latency of 3 and resets from frame 8 on.
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self {
            field: Arc::new(Field::new(terrain)),
            frame: 0,
            next_reset: FIRST_RESET,
            latency: DEFAULT_LATENCY,
            turn_size: 1,
            random: Random::new(0),
            workers: Vec::new(),
            bodies: Vec::new(),
            workers_made: 0,
            clock: 0,
            units: Vec::new(),
            turns: Vec::new(),
            turn_of: Vec::new(),
            awake: TurnSet::default(),
            due: TurnSet::default(),
            inside: Vec::new(),
            crowd: Vec::new(),
            resources: Resources::default(),
            dying: Vec::new(),
            minerals: 0,
            gas: 0,
            has_gas: false,
            pending: Vec::new(),
        }
    }

    /// A base with idle workers on its first start positions. Solid `i` is the one at that index
    /// of [`Base::solids`], patches first. The seed sets the first reset and the workers' headings.
    ///
    /// # Errors
    /// If the base has fewer start positions than `workers`.
    pub fn from_base(
        base: &Base,
        race: Race,
        workers: usize,
        seed: u32,
    ) -> Result<Self, SetupError> {
        let positions = base.worker_positions(race);
        let too_many = || SetupError::TooManyWorkers {
            base: base.name.clone(),
            race,
            workers,
            positions: positions.len(),
        };
        let mut simulation =
            Self { random: Random::new(seed), ..Self::new(Arc::clone(&base.terrain)) };
        simulation.next_reset = 1 + simulation.random.draw() % RESET_PERIOD;
        for solid in base.solids(race) {
            simulation.add_solid(solid);
        }
        for &position in positions.get(..workers).ok_or_else(too_many)? {
            let heading = simulation.random_heading();
            simulation.add_worker(position, heading);
        }
        Ok(simulation)
    }

    /// Sets the frames from issuing a command to its landing.
    pub fn set_latency(&mut self, frames: u32) {
        self.latency = frames;
    }

    /// The frames from issuing a command to its landing.
    pub fn latency(&self) -> u32 {
        self.latency
    }

    /// Lets commands leave only on every `frames`th frame, as in many real games. One that is issued
    /// on frame `f` then lands on `f + latency - f % frames`. The default is 1.
    pub fn set_turn_size(&mut self, frames: u32) {
        self.turn_size = frames.max(1);
    }

    /// The frames until a command that is issued now lands, as BWAPI reports them.
    pub fn remaining_latency(&self) -> u32 {
        self.latency.saturating_sub(self.frame % self.turn_size)
    }

    /// Sets the frame of the first reset. Others follow every [`RESET_PERIOD`] frames.
    pub fn set_first_reset(&mut self, frame: u32) {
        let missed = self.frame.checked_sub(frame).map_or(0, |since| since / RESET_PERIOD + 1);
        self.next_reset = frame + missed * RESET_PERIOD;
    }

    /// The first reset after the current frame.
    pub fn next_reset(&self) -> u32 {
        self.next_reset
    }

    /// A heading drawn as the game draws a new worker's.
    pub fn random_heading(&mut self) -> Direction {
        Direction(8 * (self.random.draw() % 32) as u8)
    }

    /// Issues a command. It lands after the latency, and first acts on the frame after that.
    pub fn command(&mut self, worker: WorkerId, command: Command) {
        self.command_after(self.remaining_latency(), worker, command);
    }

    /// Issues a command with a latency of its own. With 0 it lands at once.
    pub fn command_after(&mut self, frames: u32, worker: WorkerId, command: Command) {
        self.pending.push((self.frame.saturating_add(frames), worker, command));
        if frames == 0 {
            self.land_commands();
        }
    }

    /// The frames played so far.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// The minerals delivered so far.
    pub fn minerals(&self) -> u32 {
        self.minerals
    }

    /// The gas delivered so far.
    pub fn gas(&self) -> u32 {
        self.gas
    }

    /// All workers, in order of id.
    pub fn workers(&self) -> impl ExactSizeIterator<Item = (WorkerId, &Worker)> + Clone {
        self.bodies.iter().map(|body| body.id).zip(&self.workers)
    }

    /// A worker, if it exists.
    pub fn worker(&self, id: WorkerId) -> Option<&Worker> {
        self.slot(id).map(|slot| &self.workers[slot])
    }

    /// The solids that exist, in order of id.
    pub fn solids(&self) -> impl Iterator<Item = (SolidId, &Solid)> + Clone {
        self.field.solids()
    }

    /// A solid, if it exists.
    pub fn solid(&self, id: SolidId) -> Option<&Solid> {
        self.field.solid(id)
    }

    /// The minerals left in a patch, or the gas left in a refinery.
    pub fn amount(&self, patch: SolidId) -> u32 {
        self.resources.amount(patch)
    }

    /// Whether a worker occupies the patch or refinery. Any others queue behind that one.
    pub fn is_being_gathered(&self, patch: SolidId) -> bool {
        self.resources.is_occupied(patch)
    }

    /// The terrain and the solids.
    #[cfg(feature = "unstable")]
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The ground.
    pub fn terrain(&self) -> &Arc<Terrain> {
        self.field.terrain()
    }
}
