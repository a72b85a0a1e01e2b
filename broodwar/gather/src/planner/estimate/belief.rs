//! Keeps simulated copies of one worker in step with the real one.
//!
//! There is one copy, a *hypothesis*, for each hidden state that fits all that has been seen. A reset makes eight
//! of each, and the worker's next visible tick leaves one.

use tempi_sim::{
    Command, Field, GAS_TIMER, MINING_TIMER, Order, OtherWorker, Patches, SolidId, TICK, Worker,
};

use super::phases::Phases;
use super::resets::{Resets, TimerEstimate};
use super::ticks::TIMERS;
use crate::planner::frames::Frame;
use crate::planner::model::Sighting;

/// More copies than this are never needed to cover the timers; the rest are dropped.
const MAX_HYPOTHESES: usize = 32;
/// The spacing of the fractions of a pixel that are tried when a step is mispredicted.
const FRACTION_STRIDE: usize = 17;

#[derive(Clone)]
struct Hypothesis {
    worker: Worker,
    /// The phases of the resets, and the values of the last one, that lead to this state.
    phases: Phases,
    timers: u8,
}

/// How one frame's prediction fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// It holds after moving the worker within its pixel.
    PositionCorrected,
    /// It holds after moving the worker's tick.
    TickCorrected,
    Lost,
}

/// No hypotheses means that the worker is lost.
#[derive(Default)]
pub struct Belief {
    hypotheses: Vec<Hypothesis>,
    /// The hypotheses of the frame before; kept for its memory.
    previous: Vec<Hypothesis>,
}

/// All that happened to a worker on one frame.
pub struct Evidence<'a> {
    pub field: &'a Field,
    pub frame: Frame,
    pub seen: &'a Sighting,
    pub landed: Option<Command>,
    /// The workers that it may have met.
    pub others: &'a [OtherWorker],
}

/// Which patches were taken in a worker's turn depends on the hidden order of turns. But the
/// worker shows what it found, so the occupancy is read off the outcome.
impl Patches for Evidence<'_> {
    fn is_occupied(&self, patch: SolidId) -> bool {
        self.seen.target.is_some_and(|target| target != patch)
    }
}

struct AllTaken;

impl Patches for AllTaken {
    fn is_occupied(&self, _: SolidId) -> bool {
        true
    }
}

impl Evidence<'_> {
    /// Plays the frame on `worker`, and returns it if it then looks like the real one.
    fn test(&self, mut worker: Worker) -> Option<Worker> {
        let seen = self.seen;
        worker.walk_near(self.field, self.frame as u32, self.others);
        // A patch is handed over in the miner's turn, which comes before or after this worker's.
        let has_patch = seen.is_working();
        if has_patch && seen.mining_timer == MINING_TIMER {
            worker.take_over();
        }
        if matches!(worker.order(), Order::WaitForMinerals | Order::WaitForGas) && !has_patch {
            worker.think(self.field, &AllTaken);
        } else {
            worker.think_near(self.field, self, self.others);
        }
        if has_patch {
            worker.take_over();
        }
        if let Some(command) = self.landed {
            worker.obey(self.field, command);
        }
        // The velocity would tell no more, and is the value on which engines are likeliest to differ.
        let moves_alike = seen.is_inside()
            || (worker.position() == seen.position && worker.heading() == seen.heading);
        let acts_alike = Some(worker.order()) == seen.order
            && worker.target() == seen.target
            && worker.has_cargo() == seen.carrying;
        // At other times the mining timer may hold a random leftover from idling.
        let mines_alike = if worker.is_mining() {
            worker.mining_timer() == seen.mining_timer
        } else {
            seen.mining_timer != MINING_TIMER
        };
        (moves_alike && acts_alike && mines_alike).then_some(worker)
    }
}

impl Belief {
    pub fn is_lost(&self) -> bool {
        self.hypotheses.is_empty()
    }

    pub fn lose(&mut self) {
        self.hypotheses.clear();
    }

    /// Starts to track a lost worker if it is in a state with little to hide: at work, or idle at rest.
    pub fn start(&mut self, field: &Field, seen: &Sighting, phases: Phases) {
        let mut add = |worker| self.hypotheses.push(Hypothesis { worker, phases, timers: u8::MAX });
        let is_at_rest = seen.velocity == Default::default()
            || (seen.is_at_patch() && seen.mining_timer < MINING_TIMER / 2);
        if seen.order == Some(Order::PlayerGuard) && is_at_rest && !seen.carrying {
            add(Worker::new(seen.position, seen.heading));
        } else if let Some(refinery) = seen.target.filter(|_| seen.is_inside()) {
            let is_in = (1..GAS_TIMER).contains(&seen.mining_timer);
            Worker::inside(field, refinery, seen.position, seen.mining_timer)
                .filter(|_| is_in)
                .into_iter()
                .for_each(add);
        } else if seen.order == Some(Order::MiningMinerals)
            && is_at_rest
            && (1..=MINING_TIMER).contains(&seen.mining_timer)
            && let Some(miner) = seen.target.and_then(|patch| {
                Worker::mining(field, patch, seen.position.into(), seen.mining_timer)
            })
        {
            for timer in 0..TICK as u8 {
                let mut miner = miner.clone();
                miner.reset_timer(timer);
                add(miner);
            }
        }
    }

    /// Starts to track a lost worker that stands still, and whose order `command` has just replaced.
    /// All that is left of its past is then where it stands and faces.
    pub fn start_from_rest(
        &mut self,
        field: &Field,
        seen: &Sighting,
        command: Command,
        phases: Phases,
    ) {
        let mut worker = Worker::new(seen.position, seen.heading);
        worker.obey(field, command);
        if Some(worker.order()) == seen.order && !seen.carrying {
            self.hypotheses.push(Hypothesis { worker, phases, timers: u8::MAX });
        }
    }

    /// Gives every hypothesis a command, after the frame that it last played.
    pub fn obey(&mut self, field: &Field, command: Command) {
        self.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.worker.obey(field, command));
    }

    /// Plays one frame, and keeps the hypotheses that fit.
    pub fn follow(&mut self, evidence: &Evidence, phases: Phases) -> Fit {
        std::mem::swap(&mut self.hypotheses, &mut self.previous);
        self.hypotheses.clear();
        let reset = phases.and(Phases::of(evidence.frame));
        for place in 0..self.previous.len() {
            let Hypothesis { ref worker, phases: own, timers } = self.previous[place];
            let (worker, without_reset) = (worker.clone(), own.and(phases).without(reset));
            if !own.and(reset).is_empty() {
                for timer in 0..TIMERS as u8 {
                    let mut worker = worker.clone();
                    worker.reset_timer(timer);
                    self.keep(evidence.test(worker), reset, 1 << timer);
                }
            }
            if !without_reset.is_empty() {
                self.keep(evidence.test(worker), without_reset, timers);
            }
        }
        if self.is_lost() { self.correct(evidence, phases) } else { Fit::Exact }
    }

    fn keep(&mut self, worker: Option<Worker>, phases: Phases, timers: u8) {
        let Some(worker) = worker else { return };
        let is_same = |hypothesis: &&mut Hypothesis| {
            hypothesis.worker.order_timer() == worker.order_timer() && hypothesis.worker == worker
        };
        if let Some(twin) = self.hypotheses.iter_mut().find(is_same) {
            (twin.phases, twin.timers) = (twin.phases.or(phases), twin.timers | timers);
        } else if self.hypotheses.len() < MAX_HYPOTHESES {
            self.hypotheses.push(Hypothesis { worker, phases, timers });
        }
    }

    /// Looks for the least change to the last frame's state that explains this frame.
    fn correct(&mut self, evidence: &Evidence, phases: Phases) -> Fit {
        let previous = std::mem::take(&mut self.previous);
        let Some(first) = previous.first().map(|hypothesis| &hypothesis.worker) else {
            return Fit::Lost;
        };
        let altered = |worker: &Worker, alter: &dyn Fn(&mut Worker)| {
            let mut worker = worker.clone();
            alter(&mut worker);
            evidence.test(worker)
        };
        for timer in 0..=TICK as u8 {
            self.keep(altered(first, &|worker| worker.reset_timer(timer)), phases, u8::MAX);
        }
        if !self.is_lost() {
            return Fit::TickCorrected;
        }
        let fraction = first.fine_position() - first.position().into();
        let steps = || (0..=u8::MAX).step_by(FRACTION_STRIDE);
        let mut fractions: Vec<(u8, u8)> =
            steps().flat_map(|x| steps().map(move |y| (x, y))).collect();
        fractions.sort_by_key(|&(x, y)| {
            (i32::from(x) - fraction.x).abs() + (i32::from(y) - fraction.y).abs()
        });
        let fits =
            |&(x, y): &(u8, u8)| altered(first, &|worker| worker.set_fraction(x, y)).is_some();
        let Some((x, y)) = fractions.into_iter().find(fits) else { return Fit::Lost };
        for hypothesis in &previous {
            self.keep(
                altered(&hypothesis.worker, &|worker| worker.set_fraction(x, y)),
                phases,
                hypothesis.timers,
            );
        }
        Fit::PositionCorrected
    }

    /// The phases, and the values of the last reset, that some hypothesis allows.
    pub fn evidence(&self) -> (Phases, u8) {
        self.hypotheses.iter().fold((Phases::default(), 0), |(phases, timers), hypothesis| {
            (phases.or(hypothesis.phases), timers | hypothesis.timers)
        })
    }

    /// Lets every hypothesis stand for all phases again.
    pub fn widen(&mut self, phases: Phases) {
        self.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.phases = phases);
    }

    pub fn forget(&mut self, dead: SolidId) {
        self.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.worker.forget(dead));
    }

    /// Each hypothesis with its chance.
    pub fn weighted<'a>(
        &'a self,
        resets: &'a Resets,
        timer: &'a TimerEstimate,
    ) -> impl Iterator<Item = (f32, &'a Worker)> + Clone {
        let weight = move |hypothesis: &Hypothesis| match self.hypotheses.len() {
            1 => 1.0,
            _ if resets.is_phase_known() => timer.chance_of(hypothesis.timers) + 1e-6,
            _ => hypothesis.phases.count() as f32,
        };
        let total: f32 = self.hypotheses.iter().map(weight).sum();
        self.hypotheses
            .iter()
            .map(move |hypothesis| (weight(hypothesis) / total, &hypothesis.worker))
    }

    pub fn likeliest<'a>(
        &'a self,
        resets: &'a Resets,
        timer: &'a TimerEstimate,
    ) -> Option<&'a Worker> {
        self.weighted(resets, timer).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, worker)| worker)
    }
}
