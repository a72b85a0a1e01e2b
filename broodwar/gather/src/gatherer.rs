//! The one interface to every technique.

use std::fmt;

use crate::{Budget, Command, Map, Observation, Statistics, Technique, UnitId};

/// What each technique implements.
pub(crate) trait Policy: Send {
    /// Appends this frame's commands.
    fn step(&mut self, seen: &Observation, budget: Budget, commands: &mut Vec<Command>);

    /// The patch that `worker` is meant to mine next.
    fn patch_of(&self, worker: UnitId) -> Option<UnitId>;

    /// The exact state that `worker` is likeliest to be in, if the technique tracks that.
    fn state_of(&self, _worker: UnitId) -> Option<&tempi_sim::Worker> {
        None
    }

    /// The frames until `worker` next delivers, if the technique has planned that far.
    fn next_delivery(&self, _worker: UnitId) -> Option<f32> {
        None
    }

    /// Its counts, but for `commands` and `trips`, which the gatherer keeps.
    fn statistics(&self) -> Statistics {
        Statistics::default()
    }

    /// The workers that did not do as it predicted on the last step.
    fn mispredicted(&self) -> &[UnitId] {
        &[]
    }

    /// The game has refused the command given to `worker` on the last step.
    fn refused(&mut self, _worker: UnitId) {}
}

/// One technique at work on one base.
pub struct Gatherer {
    technique: Technique,
    policy: Box<dyn Policy>,
    budget: Budget,
    commands: Vec<Command>,
    /// Who had cargo on the last frame, and where in the list of workers.
    carriers: Vec<(UnitId, usize)>,
    commands_given: u64,
    trips: u64,
}

impl Gatherer {
    /// Starts `technique` with the default [`Budget`]. It learns the base from what it observes.
    pub fn new(technique: Technique, map: &Map) -> Self {
        Self {
            technique,
            policy: technique.policy(map),
            budget: Budget::default(),
            commands: Vec::new(),
            carriers: Vec::new(),
            commands_given: 0,
            trips: 0,
        }
    }

    /// Starts the planner with other values for its fitted numbers.
    #[cfg(feature = "unstable")]
    pub fn tuned(map: &Map, tuning: crate::Tuning) -> Self {
        let policy = Box::new(crate::planner::Planner::new(map, tuning));
        Self { technique: Technique::Tempi, policy, ..Self::new(Technique::Builtin, map) }
    }

    /// The commands to send on the frame of `seen`. Call it once on every frame.
    pub fn step(&mut self, seen: &Observation) -> &[Command] {
        self.count_trips(seen);
        self.commands.clear();
        self.policy.step(seen, self.budget, &mut self.commands);
        self.commands_given += self.commands.len() as u64;
        &self.commands
    }

    fn count_trips(&mut self, seen: &Observation) {
        let on_gas = seen.gas_workers.iter().map(|on_gas| &on_gas.worker);
        let workers = seen.workers.iter().chain(on_gas);
        for (id, place) in self.carriers.drain(..) {
            let unmoved = workers.clone().nth(place).filter(|worker| worker.id == id);
            let worker = unmoved.or_else(|| workers.clone().find(|worker| worker.id == id));
            self.trips += u64::from(worker.is_some_and(|worker| !worker.has_cargo()));
        }
        let carriers = workers.enumerate().filter(|(_, worker)| worker.has_cargo());
        self.carriers.extend(carriers.map(|(place, worker)| (worker.id, place)));
    }

    /// The technique in use.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// The limits in force.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Changes the limits, from the next frame on.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// The patch that `worker` is meant to mine next, if it has one.
    pub fn patch_of(&self, worker: UnitId) -> Option<UnitId> {
        self.policy.patch_of(worker)
    }

    pub(crate) fn state_of(&self, worker: UnitId) -> Option<&tempi_sim::Worker> {
        self.policy.state_of(worker)
    }

    pub(crate) fn next_delivery(&self, worker: UnitId) -> Option<f32> {
        self.policy.next_delivery(worker)
    }

    /// The workers that did not do as the technique predicted on the last step.
    pub(crate) fn mispredicted(&self) -> &[UnitId] {
        self.policy.mispredicted()
    }

    /// Reports that BWAPI refused the command that the last step gave to `worker`, so that the
    /// technique does not wait for it to land.
    pub fn command_refused(&mut self, worker: UnitId) {
        self.policy.refused(worker);
    }

    /// What it has done so far.
    pub fn statistics(&self) -> Statistics {
        Statistics { commands: self.commands_given, trips: self.trips, ..self.policy.statistics() }
    }
}

impl fmt::Debug for Gatherer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gatherer").field("technique", &self.technique).finish_non_exhaustive()
    }
}
