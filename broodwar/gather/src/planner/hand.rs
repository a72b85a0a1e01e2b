//! All that the planner keeps for one worker, and how each frame's sighting changes it.

use tempi_sim::{Event, Order, SolidId, Worker, worker_box};

use super::belief::{Belief, Evidence, Verdict};
use super::explore::AllFree;
use super::habit::Footsteps;
use super::library::{Goal, SpotId, Way};
use super::mail::Mail;
use super::resets::{MiningTimes, Timer};
use super::scene::{PatchIndex, Sighting};
use super::script::{Progress, SPACING, Script};
use super::walk::Walk;
use super::{Frame, Planner};
use crate::UnitId;

/// A leg of the library that a worker is walking.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub from: SpotId,
    pub goal: Goal,
    /// The frame on which the worker was, or will be, on that spot.
    pub start: Frame,
    pub sent: Script,
    /// The best way that it can still follow.
    pub way: Option<Way>,
}

impl Course {
    pub fn new(from: SpotId, goal: Goal, start: Frame) -> Self {
        Self { from, goal, start, sent: Script::default(), way: None }
    }

    /// Whether the chosen way has commands left to send.
    pub fn has_cues_left(&self) -> bool {
        self.way.is_some_and(|way| way.script != self.sent)
    }
}

/// A walk from one patch, by the depot, to the next.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub from: PatchIndex,
    pub picked_up: Frame,
    /// The model lost the worker on the way, so only the clock can say how long it took.
    pub is_untracked: bool,
}

pub(super) struct Hand {
    pub id: UnitId,
    pub seen: Sighting,
    pub belief: Belief,
    pub timer: Timer,
    pub mining_times: MiningTimes,
    pub mail: Mail,
    pub footsteps: Footsteps,
    /// The leg that it is on, if the model knew how that began.
    pub walk: Option<Walk>,
    /// The patch that it is bound for or works at. None from pick-up to delivery.
    pub patch: Option<PatchIndex>,
    /// The patch for the trip after that, which may still change.
    pub next_patch: Option<PatchIndex>,
    pub trip: Option<Trip>,
    pub course: Option<Course>,
    /// The spot and frame of its coming delivery, if no more commands will change them.
    pub delivery: Option<(SpotId, Frame)>,
    /// It has been held at its patch, and so has left the library's ways.
    pub is_held: bool,
    /// When it could start on `patch`, and when that will be free for it; from now.
    pub ready: f32,
    pub turn: f32,
    /// When `next_patch` will be free for it, and when it will pick up before that; from now.
    pub next_turn: f32,
    pub pick_up: f32,
    /// Whether the model has been right since it last picked up or delivered.
    is_as_predicted: bool,
}

impl Hand {
    pub fn new(id: UnitId, seen: Sighting) -> Self {
        Self {
            id,
            seen,
            belief: Belief::default(),
            timer: Timer::default(),
            mining_times: MiningTimes::default(),
            mail: Mail::default(),
            footsteps: Footsteps::default(),
            walk: None,
            patch: None,
            next_patch: None,
            trip: None,
            course: None,
            delivery: None,
            is_held: false,
            ready: 0.0,
            turn: 0.0,
            next_turn: 0.0,
            pick_up: 0.0,
            is_as_predicted: true,
        }
    }

    pub fn lose_track(&mut self) {
        self.belief.lose();
        self.is_held = false;
        self.leave_course();
        if let Some(trip) = &mut self.trip {
            trip.is_untracked = true;
        }
    }

    /// Frames have gone by unseen, so nothing that is timed still holds.
    pub fn skip_frames(&mut self) {
        self.lose_track();
        (self.mail, self.trip, self.walk) = (Mail::default(), None, None);
    }

    /// Gives up the library's ways. A carrier that was counted on to deliver is a carrier again.
    pub fn leave_course(&mut self) {
        (self.course, self.delivery) = (None, None);
        if self.seen.carrying && self.patch.is_some() {
            self.next_patch = self.patch.take();
        }
    }

    /// The library has been emptied, and these solids have died.
    pub fn adapt(&mut self, gone: &[SolidId]) {
        self.leave_course();
        gone.iter().for_each(|&dead| self.belief.forget(dead));
    }

    /// How far it has got with its course, if a command sent now takes `latency` frames.
    pub fn progress(&self, course: &Course, now: Frame, latency: Frame) -> Progress {
        Progress { sent: course.sent, earliest: self.earliest_landing(now, latency) - course.start }
    }

    pub fn earliest_landing(&self, now: Frame, latency: Frame) -> Frame {
        let soonest = now + latency + Frame::from(self.seen.is_busy());
        self.mail.last_due().map_or(soonest, |due| soonest.max(due + SPACING))
    }

    /// Goes on to the patch of the next trip.
    pub fn commit(&mut self) {
        if self.patch.is_none() {
            (self.patch, self.turn) = (self.next_patch.take(), self.next_turn);
        }
    }
}

impl Planner {
    pub(super) fn follow_worker(&mut self, index: usize, worker: &crate::Worker) {
        let seen = self.scene.sight(worker);
        let hand = &mut self.hands[index];
        let before = std::mem::replace(&mut hand.seen, seen);
        let post = hand.mail.observe(self.now, &before, &seen, &mut self.latency);
        let has_wandered = before.order == Some(Order::MoveToMinerals)
            && seen.order == before.order
            && seen.target != before.target;
        if post.is_off_schedule || has_wandered {
            hand.leave_course();
        }
        if !hand.belief.is_lost() {
            let evidence = Evidence {
                field: &self.scene.field,
                frame: self.now,
                seen: &seen,
                landed: post.landed,
            };
            let verdict = hand.belief.follow(&evidence, self.resets.phases);
            self.learn_from(index, verdict);
        }
        let hand = &mut self.hands[index];
        let is_over = |walk: &mut Walk| {
            has_wandered
                || !seen.is_gathering()
                || !walk.extend(&self.scene.field, &seen, post.landed)
        };
        if let Some(walk) = hand.walk.take_if(is_over) {
            self.ground.note(walk, &self.scene.field, hand.belief.is_lost());
        }
        // With nothing to mine, idle workers only jostle, which is no test of the model.
        if hand.belief.is_lost()
            && !hand.mail.is_waiting(self.now, &self.latency)
            && self.scene.live_patches().next().is_some()
        {
            hand.belief.take_up(&self.scene.field, &seen, self.resets.phases);
            // A miner is taken up at the end of its leg, which was no prediction.
            hand.is_as_predicted = !seen.is_at_patch();
        }
        self.follow_trip(index, &before);
    }

    fn learn_from(&mut self, index: usize, verdict: Verdict) {
        let hand = &mut self.hands[index];
        if verdict != Verdict::Held && std::mem::take(&mut hand.is_as_predicted) {
            self.statistics.predictions += 1;
        }
        match verdict {
            Verdict::Held => {
                let (phases, timers) = hand.belief.evidence();
                if self.resets.is_phase_known() && hand.timer.possible & timers != 0 {
                    hand.timer.possible &= timers;
                }
                self.resets.narrow(phases);
            }
            Verdict::Nudged => hand.leave_course(),
            Verdict::Retimed => {
                hand.leave_course();
                if self.resets.is_refuted_by_surprise() {
                    self.hands.iter_mut().for_each(|hand| hand.belief.widen(self.resets.phases));
                }
            }
            Verdict::Lost => {
                hand.patch
                    .or(hand.trip.map(|trip| trip.from))
                    .into_iter()
                    .for_each(|patch| self.travel.judge(patch, true));
                hand.lose_track();
                self.statistics.fallbacks += 1;
            }
        }
    }

    /// Notes the turning points of a trip: reaching a patch, picking up, and delivering.
    fn follow_trip(&mut self, index: usize, before: &Sighting) {
        let (hand, patches) = (&mut self.hands[index], &self.scene.patches);
        let seen = hand.seen;
        if hand.patch.take_if(|&mut patch| patches[patch].loads == 0).is_some() {
            hand.course = None;
        }
        hand.next_patch.take_if(|&mut patch| patches[patch].loads == 0);

        if let Some(patch) = hand.patch.filter(|_| !seen.carrying) {
            let has_arrived = worker_box(seen.position).gap(patches[patch].bounds) == 0;
            if hand.belief.is_lost() {
                self.habits.watch(
                    &mut hand.footsteps,
                    patch,
                    &seen,
                    has_arrived,
                    self.latency.frames(),
                );
            }
            if let Some(trip) = hand
                .trip
                .take_if(|_| has_arrived)
                .filter(|trip| trip.is_untracked || !self.travel.is_trusted(trip.from))
            {
                self.travel.learn_arrival(trip.from, patch, self.now - trip.picked_up);
            }
        }
        if seen.is_at_patch() {
            if let Some(patch) =
                hand.patch.filter(|_| !before.is_at_patch() && !hand.belief.is_lost())
            {
                self.travel.judge(patch, false);
            }
            // A worker that has got to work elsewhere is better left there.
            let own = seen.target.and_then(|target| self.scene.patch_index(target));
            (hand.patch, hand.course, hand.trip, hand.is_held) =
                (own.or(hand.patch), None, None, false);
        }
        if seen.carrying == before.carrying {
            return;
        } else if before.carrying {
            self.allowance.earn();
        }

        let guess = hand.belief.likeliest(&self.resets, &hand.timer);
        hand.walk = guess.map(|guess| Walk::new(guess.clone(), self.now));
        if guess.is_some() && std::mem::replace(&mut hand.is_as_predicted, true) {
            self.statistics.predictions += 1;
            self.statistics.predictions_held += 1;
        }
        if seen.carrying {
            hand.trip = hand.patch.take().map(|from| Trip {
                from,
                picked_up: self.now,
                is_untracked: guess.is_none(),
            });
            let spot = guess.zip(before.target).and_then(|(guess, patch)| {
                self.library.pick_up(&self.scene.field, patch, guess.fine_position())
            });
            hand.course = spot.map(|spot| Course::new(spot, Goal::Depot, self.now));
        } else if hand
            .course
            .is_none_or(|course| course.goal == Goal::Depot || course.start != self.now)
        {
            let spot = guess
                .filter(|_| !hand.mail.is_waiting(self.now, &self.latency))
                .map(|guess| self.library.delivery(&self.scene.field, guess));
            hand.commit();
            hand.course = spot
                .zip(hand.patch)
                .map(|(spot, patch)| Course::new(spot, Goal::Patch(patch), self.now));
        }
        hand.delivery = None;
    }

    /// Plays a guess on to the end of frame `until`, with the commands that are on their way and
    /// the likeliest reset. It stops at a delivery, and returns the frame reached.
    pub(super) fn play_ahead(&self, hand: &Hand, worker: &mut Worker, until: Frame) -> Frame {
        let (field, outlook) = (&self.scene.field, self.resets.outlook(&hand.timer, self.now));
        for frame in self.now + 1..=until {
            if frame == outlook.frame {
                worker.reset_timer(outlook.likeliest_timer());
            }
            worker.walk(field, frame as u32);
            if let Some(Event::Delivered(_)) = worker.think(field, &AllFree) {
                return frame;
            }
            hand.mail
                .on_the_way(self.now)
                .filter(|&(due, _)| due == frame)
                .for_each(|(_, command)| worker.obey(field, command));
        }
        until
    }
}
