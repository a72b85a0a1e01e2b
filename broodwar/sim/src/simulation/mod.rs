//! All workers together, frame by frame.

mod minerals;
mod random;
mod units;

use std::sync::Arc;

use minerals::Minerals;
use random::Random;
use units::Unit;

use crate::collision::{Body, Surroundings};
use crate::field::Precedence;
use crate::{
    Base, Command, Direction, Event, Field, Patches, RESET_PERIOD, Race, Solid, SolidId, Terrain,
    Worker, WorkerId,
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

/// One player's workers, patches and depots. A copy is cheap: it shares the terrain, the solids
/// and their remembered paths with the original until either adds or loses a solid.
#[derive(Clone, Debug)]
pub struct Simulation {
    field: Arc<Field>,
    frame: u32,
    next_reset: u32,
    latency: u32,
    random: Random,
    /// In order of id, and beside them how other units meet them.
    workers: Vec<Worker>,
    bodies: Vec<Body>,
    workers_made: u32,
    /// Counts every creation and move of a unit.
    clock: Precedence,
    units: Vec<Unit>,
    turns: Vec<Turn>,
    minerals: Minerals,
    /// Patches that have run out, each with the frame of its next turn, on which it dies.
    exhausted: Vec<(u32, SolidId)>,
    delivered: u32,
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
            random: Random::new(0),
            workers: Vec::new(),
            bodies: Vec::new(),
            workers_made: 0,
            clock: 0,
            units: Vec::new(),
            turns: Vec::new(),
            minerals: Minerals::default(),
            exhausted: Vec::new(),
            delivered: 0,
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
        self.command_after(self.latency, worker, command);
    }

    /// Issues a command with a latency of its own. With 0 it lands at once.
    pub fn command_after(&mut self, frames: u32, worker: WorkerId, command: Command) {
        self.pending.push((self.frame.saturating_add(frames), worker, command));
        if frames == 0 {
            self.land_commands();
        }
    }

    /// Plays one frame.
    pub fn step(&mut self) {
        self.frame += 1;
        if self.frame == self.next_reset {
            self.reset_timers();
        }
        self.move_workers();
        self.run_orders();
        if !self.pending.is_empty() {
            self.land_commands();
        }
    }

    fn reset_timers(&mut self) {
        self.next_reset += RESET_PERIOD;
        for turn in &self.turns {
            self.workers[turn.slot].set_order_timer((turn.place % 8) as u8);
        }
    }

    fn move_workers(&mut self) {
        for &Turn { slot, .. } in &self.turns {
            let worker = &mut self.workers[slot];
            if worker.motion.is_asleep() {
                continue;
            }
            let others = if worker.is_ghost() {
                [&[][..]; 2]
            } else {
                [&self.bodies[..slot], &self.bodies[slot + 1..]]
            };
            worker.walk_among(&Surroundings { field: &self.field, frame: self.frame, others });
            self.clock += 1;
            self.bodies[slot].move_to(worker.position(), self.clock);
            self.bodies[slot].is_standing = worker.has_arrived();
        }
    }

    fn run_orders(&mut self) {
        for turn in 0..self.turns.len() {
            if !self.exhausted.is_empty() {
                self.clear_exhausted(self.turns[turn].place);
            }
            let Turn { place, slot } = self.turns[turn];
            if let Some(event) =
                self.workers[slot].think_among(&self.field, &self.minerals, &self.bodies)
            {
                self.apply(self.bodies[slot].id, place, event);
            }
        }
        if !self.exhausted.is_empty() {
            self.clear_exhausted(usize::MAX);
        }
    }

    fn apply(&mut self, worker: WorkerId, place: usize, event: Event) {
        match event {
            Event::Claimed(patch) => self.minerals.patches[patch.index()].miner = Some(worker),
            Event::Queued(patch) => self.minerals.waiting.push((patch, worker)),
            Event::LeftQueue(_) => self.minerals.waiting.retain(|&(_, waiting)| waiting != worker),
            Event::Abandoned(patch) => self.release(patch),
            Event::Mined(patch, load) => {
                self.minerals.patches[patch.index()].amount -= load;
                if self.minerals.amount(patch) == 0 {
                    let has_had_its_turn = self.place(Unit::Solid(patch)) < Some(place);
                    self.exhausted.push((self.frame + u32::from(has_had_its_turn), patch));
                }
                self.release(patch);
            }
            Event::Delivered(load) => self.delivered = self.delivered.saturating_add(load),
        }
    }

    /// Hands a patch to the worker that has waited longest, within the releasing worker's turn.
    fn release(&mut self, patch: SolidId) {
        let heir = (0..self.minerals.waiting.len()).find(|&place| {
            let (wanted, worker) = self.minerals.waiting[place];
            wanted == patch
                && self.slot(worker).is_some_and(|slot| self.workers[slot].claim_from_queue())
        });
        self.minerals.patches[patch.index()].miner =
            heir.map(|place| self.minerals.waiting.remove(place).1);
    }

    /// Removes the exhausted patches whose turn comes before place `before` in the list.
    fn clear_exhausted(&mut self, before: usize) {
        let is_due = |&(frame, patch): &(u32, SolidId)| {
            frame <= self.frame && self.place(Unit::Solid(patch)) < Some(before)
        };
        let due: Vec<SolidId> =
            self.exhausted.iter().filter(|entry| is_due(entry)).map(|&(_, patch)| patch).collect();
        for patch in due {
            self.exhausted.retain(|&(_, other)| other != patch);
            self.remove_solid(patch);
        }
    }

    fn land_commands(&mut self) {
        let (frame, mut pending) = (self.frame, std::mem::take(&mut self.pending));
        for (_, worker, command) in pending.extract_if(.., |(lands, ..)| *lands <= frame) {
            if let Some(slot) = self.slot(worker) {
                self.workers[slot].land(&self.field, command);
            }
        }
        self.pending = pending;
    }

    /// The frames played so far.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// The minerals delivered so far.
    pub fn minerals(&self) -> u32 {
        self.delivered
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

    /// The minerals left in a patch.
    pub fn amount(&self, patch: SolidId) -> u32 {
        self.minerals.amount(patch)
    }

    /// Whether a worker occupies the patch. Any that wait for it do so behind that one.
    pub fn is_being_gathered(&self, patch: SolidId) -> bool {
        self.minerals.is_occupied(patch)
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
