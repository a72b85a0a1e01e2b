//! The `tempi` technique: it keeps a simulator in step with what it sees, tries commands ahead in
//! it, and sends those that deliver soonest.
//!
//! Its parts form layers, and each imports only from those above it in this list.
//!
//! | Part | Its job |
//! |---|---|
//! | [`frames`], [`tuning`], [`budget`] | The game's timings, the fitted numbers, and the limits on work and commands |
//! | [`model`] | The base in the simulator's terms, and the correction of wrong terrain |
//! | [`estimate`] | Each worker's hidden state, the resets and the latency |
//! | [`assign`] | Which patch each worker mines next, and when that will be free |
//! | [`trip`] | The search for timed commands, and steering a worker by them |
//! | [`worker`] | One worker's share of the last three |

mod assign;
mod budget;
mod context;
mod estimate;
#[cfg(test)]
mod fixture;
mod frames;
mod model;
mod trip;
mod tuning;
mod worker;

use self::assign::Scheduler;
use self::budget::{CommandBudget, WorkBudget};
use self::context::Context;
use self::estimate::{Fit, Timing, WorkerEstimate};
use self::model::{Crowd, Scene, TerrainCorrector};
use self::trip::{ApproachTable, PlanCache, RankedRequest, Traffic};
#[cfg(feature = "unstable")]
pub use self::tuning::Parameter;
pub use self::tuning::Tuning;
use self::worker::WorkerState;
use crate::gatherer::Policy;
use crate::roster::Roster;
use crate::{Budget, Command, Ingredients, Map, Observation, Statistics, UnitId};

pub(crate) struct Planner {
    context: Context,
    workers: Roster<WorkerState>,
    crowd: Crowd,
    terrain: TerrainCorrector,
    scheduler: Scheduler,
    cache: PlanCache,
    approaches: ApproachTable,
    work: WorkBudget,
    commands: CommandBudget,
    statistics: Statistics,
    /// The workers whose prediction failed on the last frame.
    mispredicted: Vec<UnitId>,
}

impl Planner {
    pub fn new(map: &Map, tuning: Tuning) -> Self {
        let (scene, timing) = (Scene::new(map), Timing::new());
        Self {
            context: Context { scene, timing, ingredients: Ingredients::default(), tuning },
            workers: Roster::default(),
            crowd: Crowd::default(),
            terrain: TerrainCorrector::default(),
            scheduler: Scheduler::default(),
            cache: PlanCache::default(),
            approaches: ApproachTable::default(),
            work: WorkBudget::default(),
            commands: CommandBudget::default(),
            statistics: Statistics::default(),
            mispredicted: Vec::new(),
        }
    }

    /// Brings the scene up to the observed frame, and drops what no longer holds in it.
    fn observe_base(&mut self, seen: &Observation, ingredients: Ingredients) {
        if frames::wrap(seen.frame) != self.context.now() + 1 {
            self.workers.iter_mut().for_each(WorkerState::skip_frames);
        }
        self.cache.begin_frame();
        if let Some(change) = self.context.scene.update(seen) {
            self.cache.note_change(&change, &self.context.scene);
            self.workers.iter_mut().for_each(|worker| worker.note_change(&change, &self.cache));
            self.scheduler.travel_mut().update_guesses(&self.context);
            if change.touches_trips(&self.context.scene) {
                self.approaches = ApproachTable::default();
                self.terrain.forget_walks();
            }
            if !self.context.scene.has_resources() {
                self.forget_plans();
            }
        }
        // The last loads of a dry base start the cache again.
        if !self.context.scene.has_resources() && !seen.workers.iter().any(|it| it.has_cargo()) {
            self.forget_plans();
        }
        if ingredients != self.context.ingredients {
            self.context.ingredients = ingredients;
            self.forget_plans();
        }
        self.crowd.update(seen, &self.context.scene);
    }

    fn forget_plans(&mut self) {
        self.cache = PlanCache::default();
        self.workers.iter_mut().for_each(WorkerState::abandon_leg);
    }

    fn observe_workers(&mut self, seen: &Observation) {
        let Self { context, workers, scheduler, cache, approaches, .. } = self;
        let new = |worker: &_| WorkerState::new(WorkerEstimate::new(worker, &context.scene));
        let miners = seen.workers.iter().map(|worker| (worker, None));
        let commanded = miners
            .chain(seen.gas_workers.iter().map(|on_gas| (&on_gas.worker, Some(on_gas.refinery))));
        workers.update(commanded.clone().map(|(worker, _)| worker), new);
        let turn_size = context.timing.turn_size();
        let timers = workers.iter_mut().map(|worker| worker.estimate_mut().timer_mut());
        context.timing.begin_frame(frames::wrap(seen.frame), seen.latency, timers);
        self.mispredicted.clear();
        for (index, (observed, refinery)) in commanded.enumerate() {
            workers[index].set_refinery(refinery.and_then(|unit| context.scene.patch_of(unit)));
            let estimate = workers[index].estimate_mut();
            let update = estimate.observe(
                observed,
                &context.scene,
                &self.crowd,
                &mut context.timing,
                &mut self.statistics,
            );
            if update.before.carrying && !observed.has_cargo() {
                self.commands.note_delivery();
            }
            if update.fit.is_some_and(|fit| fit != Fit::Exact) {
                self.mispredicted.push(observed.id);
            }
            if update.refutes_phase {
                workers
                    .iter_mut()
                    .for_each(|worker| worker.estimate_mut().reopen_phases(&context.timing));
            }
            workers[index].follow(&update, scheduler, cache, approaches, context);
            if let Some((leg, was_lost)) = update.finished_leg {
                self.terrain.note(leg, context.scene.field(), was_lost);
            }
        }
        let timers = workers.iter_mut().map(|worker| worker.estimate_mut().timer_mut());
        context.timing.end_frame(timers, context.ingredients.timer_pooling);
        if context.timing.turn_size() != turn_size {
            self.forget_plans();
        }
    }

    fn assign_patches(&mut self, bank: u32) {
        let mut workers: Vec<_> = self.workers.iter_mut().map(WorkerState::as_assignee).collect();
        self.scheduler.schedule(&mut workers, bank, &self.context);
    }

    /// Plans are of little use on the wrong terrain, so this may take most of the budget.
    fn correct_terrain(&mut self) {
        let mut work = 0;
        let terrain =
            self.terrain.correct(&self.context.scene, self.work.left() * 3 / 4, &mut work);
        self.work.spend(work);
        if let Some(terrain) = terrain {
            self.context.scene.set_terrain(terrain);
            self.scheduler.travel_mut().discount_past();
            self.forget_plans();
        }
    }

    /// Spends the rest of the budget on the most pressing requests.
    fn search(&mut self) {
        let Self { context, workers, scheduler, cache, work, .. } = self;
        workers.iter_mut().for_each(|worker| worker.look_ahead(cache, context));
        if work.left() == 0 {
            return;
        }
        // Each with its rank, and with its request once that has been worked out on this frame.
        let entry = |(index, worker): (usize, &WorkerState)| {
            Some((worker.likely_rank(scheduler, cache, context)?, index, None))
        };
        let mut queue: Vec<_> = workers.iter().enumerate().filter_map(entry).collect();
        while work.left() > 0
            && let Some(first) = (0..queue.len()).min_by(|&a, &b| queue[a].0.total_cmp(&queue[b].0))
        {
            let (_, index, request) = queue.swap_remove(first);
            if let Some(request) = request {
                work.spend(trip::expand(&request, cache, context));
            }
            if let Some(RankedRequest { request, rank }) =
                workers[index].search_request(scheduler, cache, context)
            {
                queue.push((rank, index, Some(request)));
            }
        }
    }

    /// Where everyone is going, if some worker needs to know on this frame.
    fn traffic(&self) -> Option<Traffic> {
        let Self { context, workers, scheduler, cache, .. } = self;
        workers.iter().any(|worker| worker.may_move(scheduler, cache, context)).then(|| {
            let mut traffic = Traffic::new(&self.crowd);
            workers
                .iter()
                .for_each(|worker| worker.foresee(&mut traffic, scheduler, cache, context));
            traffic
        })
    }

    /// Gives up to `limit` commands.
    fn steer(&mut self, limit: u32, commands: &mut Vec<Command>) {
        let traffic = self.traffic();
        let Self { context, workers, scheduler, cache, approaches, .. } = self;
        let (count, mut room) = (workers.len(), limit);
        for worker in workers.iter_mut() {
            worker.report_trip(scheduler, cache, context);
            let surcharge = self.commands.surcharge(count);
            if room > 0
                && let Some(command) =
                    worker.steer(surcharge, traffic.as_ref(), scheduler, cache, approaches, context)
            {
                commands.push(Command::new(worker.estimate().id(), context.scene.action(command)));
                self.commands.note_command();
                room -= 1;
            }
        }
    }
}

impl Policy for Planner {
    fn step(&mut self, seen: &Observation, budget: Budget, commands: &mut Vec<Command>) {
        self.work.begin_frame(budget.work_per_frame);
        self.observe_base(seen, budget.ingredients);
        self.observe_workers(seen);
        self.assign_patches(seen.minerals);
        self.correct_terrain();
        self.search();
        self.steer(budget.commands_per_frame, commands);
    }

    fn patch_of(&self, worker: UnitId) -> Option<UnitId> {
        let scene = &self.context.scene;
        Some(scene.unit(scene.patch(self.workers.get(worker)?.patch()?).solid))
    }

    fn state_of(&self, worker: UnitId) -> Option<&tempi_sim::Worker> {
        self.workers.get(worker)?.estimate().likeliest(&self.context.timing)
    }

    fn next_delivery(&self, worker: UnitId) -> Option<f32> {
        self.workers.get(worker)?.next_delivery(&self.scheduler, &self.context)
    }

    fn statistics(&self) -> Statistics {
        Statistics { work: self.work.spent(), ..self.statistics }
    }

    fn mispredicted(&self) -> &[UnitId] {
        &self.mispredicted
    }

    fn refused(&mut self, worker: UnitId) {
        self.workers.get_mut(worker).into_iter().for_each(WorkerState::note_refused);
    }
}
