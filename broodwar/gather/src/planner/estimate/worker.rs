//! All that is known of one worker's true state, and of the commands on their way to it.

use tempi_sim::{Command, Event, Field, GAS_TIMER, MINING_TIMER, Order, OtherWorker, Worker};

use super::belief::{Belief, Evidence, Fit};
use super::latency::MAX_LATENCY;
use super::resets::TimerEstimate;
use super::ticks::NextReset;
use super::timing::Timing;
use crate::in_flight::{InFlightCommands, shows_landing};
use crate::planner::frames::Frame;
use crate::planner::model::{AllFree, Crowd, RecordedLeg, Scene, SceneChange, Sighting};
use crate::{Statistics, UnitId};

/// Until a command has been seen to land, one is given this many frames more before it is repeated.
const FIRST_PATIENCE: Frame = 12;

pub struct WorkerEstimate {
    observed: crate::Worker,
    seen: Sighting,
    belief: Belief,
    timer: TimerEstimate,
    /// Each with the frame on which it lands by the reported latency.
    in_flight: InFlightCommands<(Command, Frame)>,
    /// A command was due with its pick-up on the last frame, and was taken to have landed unseen.
    presumes_landing: bool,
    /// How it would walk alone, since it first had others in its way on this leg.
    alone: Option<Worker>,
    /// The leg that it is on, if the model knew how that began.
    recording: Option<RecordedLeg>,
    /// Whether the model has been right since it last picked up or delivered.
    is_as_predicted: bool,
}

/// What one frame has shown of a worker.
pub struct Update {
    pub before: Sighting,
    /// How the prediction fared, if there was one.
    pub fit: Option<Fit>,
    /// A command came early or late or not at all, or the worker has left for another patch, or has
    /// had to go round another worker.
    pub is_off_plan: bool,
    /// The phase of the resets has proved wrong. Call [`WorkerEstimate::reopen_phases`] on all.
    pub refutes_phase: bool,
    /// A leg that has ended on this frame, and whether the model had lost the worker by then.
    pub finished_leg: Option<(RecordedLeg, bool)>,
}

impl WorkerEstimate {
    pub fn new(worker: &crate::Worker, scene: &Scene) -> Self {
        Self {
            observed: *worker,
            seen: scene.sight(worker),
            belief: Belief::default(),
            timer: TimerEstimate::default(),
            in_flight: InFlightCommands::default(),
            presumes_landing: false,
            alone: None,
            recording: None,
            is_as_predicted: true,
        }
    }

    /// Takes in the worker as it is on the current frame, and counts predictions in `statistics`.
    pub fn observe(
        &mut self,
        worker: &crate::Worker,
        scene: &Scene,
        crowd: &Crowd,
        timing: &mut Timing,
        statistics: &mut Statistics,
    ) -> Update {
        let (field, seen) = (scene.field(), scene.sight(worker));
        let before = std::mem::replace(&mut self.seen, seen);
        let was_dropped = std::mem::take(&mut self.presumes_landing) && seen.is_returning();
        if was_dropped {
            self.belief.obey(field, Command::Return);
        }
        let (landed, is_off_schedule) = self.find_landing(worker, timing);
        let has_strayed = before.order == Some(Order::MoveToMinerals)
            && seen.order == before.order
            && seen.target != before.target;

        let others = crowd.met_by(worker.id, &before);
        let is_diverted = self.is_diverted(&others, landed, field, timing);
        let evidence =
            Evidence { field, frame: timing.now(), seen: &seen, landed, others: &others };
        let fit = (!self.is_lost()).then(|| self.belief.follow(&evidence, timing.resets.phases()));
        let refutes_phase = fit.is_some_and(|fit| self.learn_from(fit, timing, statistics));

        // What other workers do to a walk says nothing of the terrain.
        self.recording.take_if(|_| !others.is_empty() || was_dropped);
        let is_over = |leg: &mut RecordedLeg| {
            has_strayed || !seen.is_gathering() || !leg.extend(field, &seen, landed)
        };
        let finished_leg = self.recording.take_if(is_over).map(|leg| (leg, self.is_lost()));

        if seen.is_inside() {
            // It comes out at the head of the list of units, so its past timers say nothing.
            self.timer = TimerEstimate::default();
        }
        // With nothing to mine, idle workers only jostle, which is no test of the model.
        if self.is_lost() && !self.awaits_command(timing) && scene.has_resources() {
            self.start_tracking(&before, landed, field, timing);
        }
        if seen.carrying != before.carrying {
            self.begin_leg(timing, statistics);
        }
        let is_off_plan = is_off_schedule || was_dropped || has_strayed || is_diverted;
        Update { before, fit, is_off_plan, refutes_phase, finished_leg }
    }

    /// Whether `others` have put the worker off the way that it would have walked alone.
    fn is_diverted(
        &mut self,
        others: &[OtherWorker],
        landed: Option<Command>,
        field: &Field,
        timing: &Timing,
    ) -> bool {
        if self.alone.is_none() && !others.is_empty() {
            self.alone = self.likeliest(timing).cloned();
        }
        let Some(alone) = &mut self.alone else { return false };
        alone.walk(field, timing.now() as u32);
        alone.think(field, &AllFree);
        landed.into_iter().for_each(|command| alone.obey(field, command));
        let is_diverted = alone.position() != self.seen.position;
        if is_diverted || alone.has_arrived() {
            self.alone = None;
        }
        is_diverted && !self.seen.is_at_patch()
    }

    fn start_tracking(
        &mut self,
        before: &Sighting,
        landed: Option<Command>,
        field: &Field,
        timing: &Timing,
    ) {
        let (seen, phases) = (&self.seen, timing.resets.phases());
        // A delivery sends a worker on just as a right-click on its patch would.
        let onwards =
            seen.target.filter(|_| before.carrying && !seen.carrying).map(Command::RightClick);
        match onwards.or(landed) {
            Some(command) if seen.position == before.position => {
                self.belief.start_from_rest(field, seen, command, phases)
            }
            _ => self.belief.start(field, seen, phases),
        }
        // A worker at a patch or the depot is at the end of its leg, which was no prediction.
        self.is_as_predicted = !seen.is_at_patch() && onwards.is_none();
    }

    /// The command that has landed on this frame, and whether any is off its schedule.
    fn find_landing(
        &mut self,
        worker: &crate::Worker,
        timing: &mut Timing,
    ) -> (Option<Command>, bool) {
        let (now, before) = (timing.now(), std::mem::replace(&mut self.observed, *worker));
        self.in_flight.expire(now, MAX_LATENCY as u32);
        if shows_landing(&before, worker)
            && let Some(sent) =
                self.in_flight.take_landed(timing.is_latency_confirmed().then_some(now))
        {
            let (command, promised) = sent.command;
            timing.latency.learn(now - promised);
            (Some(command), sent.due != now)
        } else if worker.has_cargo()
            && !before.has_cargo()
            && self.in_flight.iter().any(|sent| sent.due == now)
        {
            let command = self.in_flight.take_landed(Some(now)).map(|sent| sent.command.0);
            self.presumes_landing = true;
            (command, false)
        } else if worker.order == crate::Order::MOVE
            && self
                .in_flight
                .iter()
                .any(|sent| sent.due == now && matches!(sent.command.0, Command::Move(_)))
        {
            // Nothing shows when one walk replaces another. If it did not, the next steps will tell.
            (self.in_flight.take_landed(Some(now)).map(|sent| sent.command.0), false)
        } else {
            (None, self.in_flight.iter().any(|sent| sent.due == now))
        }
    }

    /// Passes on what the fit says of the resets, and returns whether it refutes their phase.
    fn learn_from(&mut self, fit: Fit, timing: &mut Timing, statistics: &mut Statistics) -> bool {
        if fit != Fit::Exact && std::mem::take(&mut self.is_as_predicted) {
            statistics.predictions += 1;
        }
        match fit {
            Fit::Exact => {
                let (phases, timers) = self.belief.evidence();
                if timing.resets.is_phase_known() {
                    self.timer.narrow(timers);
                }
                timing.resets.narrow(phases);
            }
            Fit::TickCorrected if timing.resets.is_refuted_by_surprise() => {
                self.reopen_phases(timing);
                return true;
            }
            Fit::TickCorrected | Fit::PositionCorrected => {}
            Fit::Lost => statistics.fallbacks += 1,
        }
        false
    }

    fn begin_leg(&mut self, timing: &Timing, statistics: &mut Statistics) {
        self.recording =
            self.likeliest(timing).map(|worker| RecordedLeg::new(worker.clone(), timing.now()));
        if !self.is_lost() && std::mem::replace(&mut self.is_as_predicted, true) {
            statistics.predictions += 1;
            statistics.predictions_held += 1;
        }
    }

    /// Lets every hypothesis stand for all phases of the resets again.
    pub fn reopen_phases(&mut self, timing: &Timing) {
        self.belief.widen(timing.resets.phases());
    }

    /// Frames have gone by unseen, so nothing that is timed still holds.
    pub fn skip_frames(&mut self) {
        self.belief.lose();
        (self.in_flight, self.recording, self.alone, self.presumes_landing) = Default::default();
    }

    pub fn note_change(&mut self, change: &SceneChange) {
        change.gone().iter().for_each(|&dead| self.belief.forget(dead));
        (self.recording, self.alone) = (None, None);
    }

    pub fn note_sent(&mut self, command: Command, timing: &Timing) {
        let promised = timing.now() + timing.latency.reported();
        self.in_flight.send((command, promised), timing.now() + timing.latency());
    }

    /// The last command that was sent will never land.
    pub fn note_refused(&mut self) {
        self.in_flight.cancel_last();
    }

    pub fn id(&self) -> UnitId {
        self.observed.id
    }

    pub fn seen(&self) -> &Sighting {
        &self.seen
    }

    /// Whether no simulated state fits what the worker has done.
    pub fn is_lost(&self) -> bool {
        self.belief.is_lost()
    }

    /// Each state that the worker may be in, with its chance.
    pub fn hypotheses<'a>(&'a self, timing: &'a Timing) -> impl Iterator<Item = (f32, &'a Worker)> {
        self.belief.weighted(&timing.resets, &self.timer)
    }

    pub fn likeliest<'a>(&'a self, timing: &'a Timing) -> Option<&'a Worker> {
        self.belief.likeliest(&timing.resets, &self.timer)
    }

    pub fn timer_mut(&mut self) -> &mut TimerEstimate {
        &mut self.timer
    }

    /// The first reset after frame `since`, as it bears on this worker.
    pub fn next_reset(&self, timing: &Timing, since: Frame) -> NextReset {
        timing.resets.next(&self.timer, since)
    }

    /// Each frame on which a worker that holds a patch may pick up, with its chance.
    pub fn pick_up_frames(&self, timing: &Timing, mut visit: impl FnMut(f32, Frame)) {
        let (now, left) = (timing.now(), Frame::from(self.seen.mining_timer));
        if self.seen.is_inside() {
            return visit(1.0, now + if left > 0 { left } else { GAS_TIMER.into() });
        } else if self.is_lost() {
            return visit(1.0, now + left + 5);
        }
        let reset = self.next_reset(timing, now);
        for (weight, worker) in self.hypotheses(timing) {
            let tick = now + 1 + Frame::from(worker.order_timer());
            let run_out =
                if worker.is_mining() { now + left } else { tick + Frame::from(MINING_TIMER) };
            for (chance, ticks) in reset.ticks(now, tick, run_out) {
                visit(weight * chance, ticks.first(run_out));
            }
        }
    }

    /// Whether a command may still land.
    pub fn awaits_command(&self, timing: &Timing) -> bool {
        let patience = if timing.is_latency_confirmed() { 0 } else { FIRST_PATIENCE };
        self.in_flight.last().is_some_and(|sent| sent.due + patience > timing.now())
    }

    /// The last of the commands that are yet to land.
    pub fn last_pending(&self, timing: &Timing) -> Option<Command> {
        self.in_flight.pending(timing.now()).last().map(|sent| sent.command.0)
    }

    /// When its last command landed, or is due to.
    pub fn last_landing(&self) -> Option<Frame> {
        self.in_flight.last_due()
    }

    /// The first frame on which a new command can land, at least `spacing` frames after the last.
    pub fn earliest_landing(&self, spacing: Frame, timing: &Timing) -> Frame {
        let soonest = timing.now()
            + timing.latency().max(timing.least_latency() + Frame::from(self.seen.is_busy()));
        let spaced = self.last_landing().map_or(soonest, |due| soonest.max(due + spacing));
        spaced + timing.frames_to_landing(spaced)
    }

    /// Plays a hypothesis on to the end of frame `until`, with the commands in flight and the
    /// likeliest reset. It stops at a delivery, and returns the frame reached.
    pub fn predict(
        &self,
        worker: &mut Worker,
        until: Frame,
        field: &Field,
        timing: &Timing,
    ) -> Frame {
        let reset = self.next_reset(timing, timing.now());
        let delivery =
            (timing.now() + 1..=until).find(|&frame| self.play_frame(worker, frame, &reset, field));
        delivery.unwrap_or(until)
    }

    /// Plays one coming frame of a hypothesis, and says whether it delivers on it.
    pub fn play_frame(
        &self,
        worker: &mut Worker,
        frame: Frame,
        reset: &NextReset,
        field: &Field,
    ) -> bool {
        if frame == reset.frame() {
            worker.reset_timer(reset.likeliest_timer());
        }
        worker.walk(field, frame as u32);
        let event = worker.think(field, &AllFree);
        for sent in self.in_flight.iter().filter(|sent| sent.due == frame) {
            worker.obey(field, sent.command.0);
        }
        matches!(event, Some(Event::Delivered(_) | Event::DeliveredGas(_)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::fixture::{self, TrackedWorker};

    #[test]
    fn it_finds_the_exact_state_the_latency_and_the_resets_from_what_a_bot_sees() {
        let mut game = TrackedWorker::new(fixture::context());
        game.latency = 5;
        game.send(Command::RightClick(game.context.scene.patch(0).solid));
        assert!((0..1500).all(|_| game.step().fit == Some(Fit::Exact)));

        let timing = &game.context.timing;
        assert!(game.estimate.hypotheses(timing).any(|(_, worker)| *worker == game.real));
        assert_eq!(timing.latency(), 5);
        assert!(timing.resets.phases().has(fixture::RESET) && timing.resets.phases().count() < 20);
    }

    #[test]
    fn a_worker_that_another_commands_is_lost_until_it_mines() {
        let mut game = TrackedWorker::new(fixture::context());
        game.step();
        let click = Command::RightClick(game.context.scene.patch(0).solid);
        game.real.obey(game.context.scene.field(), click);
        assert_eq!(game.step().fit, Some(Fit::Lost));
        while game.estimate.is_lost() {
            game.step();
        }
        assert!(game.real.is_mining());
    }
}
