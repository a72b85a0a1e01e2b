//! Decides what to tell each worker on this frame.

use tempi_sim::{Command, NEAR_PATCH, Order, worker_box};

use super::choose::UNEXPLORED;
use super::explore::MAX_LEG;
use super::hand::Course;
use super::hold::CLICK_TO_CHECK;
use super::library::{Goal, Way};
use super::script::Cue;
use super::{Frame, Planner};

/// While no way has a command due, a worker's way is chosen anew only this often.
const REVIEW_PERIOD: Frame = 4;

/// A worker that is this unlikely to deliver when expected is counted on to.
const SAFE_RISK: f32 = 0.03;
/// The mean frames that resets add to a planned trip.
const RESET_LOSS: f32 = 1.0;

impl Planner {
    /// Puts a tracked worker on a leg of the library, if it is not on one.
    pub(super) fn set_course(&mut self, index: usize) {
        let hand = &self.hands[index];
        if hand.seen.is_at_patch() || hand.is_held {
            return;
        }
        match hand.course {
            Some(course)
                if course.goal == Goal::Depot
                    && course.way.is_some()
                    && !course.has_cues_left() =>
            {
                self.foresee_delivery(index)
            }
            Some(_) => self.hands[index].delivery = None,
            None => self.start_in_mid_stride(index),
        }
    }

    /// Starts a leg from where the worker will be when a command can next land.
    fn start_in_mid_stride(&mut self, index: usize) {
        let hand = &self.hands[index];
        let Some(mut worker) = hand.belief.likeliest(&self.resets, &hand.timer).cloned() else {
            return;
        };
        let start = hand.earliest_landing(self.now, self.latency.frames()) + 1;
        let has_delivered = self.play_ahead(hand, &mut worker, start) < start;
        let goal = match (worker.order(), hand.patch) {
            (Order::ReturnMinerals, _) => Goal::Depot,
            (Order::MoveToMinerals, Some(patch))
                if worker.target() == Some(self.scene.patches[patch].solid)
                    && !worker.is_carrying() =>
            {
                Goal::Patch(patch)
            }
            _ => return,
        };
        let bounds = if let Goal::Patch(patch) = goal {
            self.scene.patches[patch].bounds
        } else {
            self.scene.depot
        };
        // Too near, and there is nothing to gain; too far, and the leg is no part of a trip.
        if !has_delivered
            && self.latency.is_confirmed()
            && (NEAR_PATCH + 1..3 * MAX_LEG).contains(&worker_box(worker.position()).gap(bounds))
        {
            self.hands[index].course = Some(Course::new(self.library.passing(worker), goal, start));
        }
    }

    /// Works out where and when a carrier delivers. If that is certain and only a latency away,
    /// it starts on its way out already, so that a click can land with the delivery.
    fn foresee_delivery(&mut self, index: usize) {
        let hand = &self.hands[index];
        let Some(mut worker) = hand.belief.likeliest(&self.resets, &hand.timer).cloned() else {
            return;
        };
        let frame = self.play_ahead(hand, &mut worker, self.now + MAX_LEG);
        if worker.is_carrying() {
            return;
        }
        let spot = self.library.delivery(&self.scene.field, &worker);
        let is_certain =
            frame <= self.now + self.latency.frames() && !self.resets.may_come_by(frame + 1) && {
                let guesses = hand.belief.weighed(&self.resets, &hand.timer);
                let others = guesses.filter(|&(_, guess)| {
                    self.play_ahead(hand, &mut guess.clone(), frame + 1) != frame
                });
                others.map(|(chance, _)| chance).sum::<f32>() < SAFE_RISK
            };
        let hand = &mut self.hands[index];
        hand.delivery = Some((spot, frame));
        if let Some(patch) = hand.next_patch.filter(|_| is_certain) {
            hand.commit();
            hand.course = Some(Course::new(spot, Goal::Patch(patch), frame));
        }
    }

    pub(super) fn steer(&mut self, cap: u32, commands: &mut Vec<crate::Command>) {
        let mut room = cap;
        for index in 0..self.hands.len() {
            let cue = self.follow_course(index);
            if room == 0 {
                continue;
            }
            let Some(command) = cue.map(|cue| cue.command()).or_else(|| self.correct(index)) else {
                continue;
            };
            let hand = &mut self.hands[index];
            match (cue, &mut hand.course) {
                (Some(cue), Some(course)) => course.sent = course.sent.then(cue),
                _ if hand.is_held => {}
                _ => hand.leave_course(),
            }
            hand.mail.send(command, self.now, &self.latency);
            commands.push(crate::Command::new(hand.id, self.scene.action(command)));
            self.allowance.spend();
            room -= 1;
        }
    }

    /// Chooses the best way anew, and returns its cue if that must be sent now.
    fn follow_course(&mut self, index: usize) -> Option<Cue> {
        let course = self.hands[index].course.filter(|_| !self.hands[index].is_held)?;
        self.learn_travel(index, &course);
        let progress = self.hands[index].progress(&course, self.now, self.latency.frames());
        let is_due = |way: &Way| {
            progress
                .rest_of(&way.script)
                .and_then(<[Cue]>::first)
                .is_some_and(|cue| cue.at() == progress.earliest)
        };
        let has_choice = || {
            self.library
                .leg(course.from, course.goal)
                .is_some_and(|leg| leg.ways.iter().any(is_due))
        };
        if course.way.is_some() && self.now % REVIEW_PERIOD != 0 && !has_choice() {
            return None;
        }
        let way = self.choose(index, &course);
        let hand = &mut self.hands[index];
        hand.course = Some(Course { way, ..course });
        let cue = *way?.script.cues().get(course.sent.cues().len())?;
        (course.start + cue.at() == self.now + self.latency.frames()).then_some(cue)
    }

    /// Soon after a pick-up, notes how long its trip would take if it hurried.
    fn learn_travel(&mut self, index: usize, course: &Course) {
        let hand = &self.hands[index];
        let (Some(trip), Some(to)) = (hand.trip, hand.next_patch) else { return };
        if course.goal == Goal::Depot
            && course.start == trip.picked_up
            && self.now == course.start + 2 * REVIEW_PERIOD
        {
            let ways =
                self.library.leg(course.from, Goal::Depot).into_iter().flat_map(|leg| &leg.ways);
            let frames = ways
                .map(|way| way.done as f32 + self.way_out(way.to, to, UNEXPLORED))
                .fold(f32::MAX, f32::min);
            if frames < 2.0 * MAX_LEG as f32 && self.travel.is_trusted(trip.from) {
                self.travel.learn(trip.from, to, frames + RESET_LOSS);
            }
        }
    }

    /// A command that no way of the library calls for: a hold, or what Mineral Lock would send.
    fn correct(&mut self, index: usize) -> Option<Command> {
        let hand = &mut self.hands[index];
        let (seen, is_waiting) = (&hand.seen, hand.mail.is_waiting(self.now, &self.latency));
        let is_between_orders = seen.is_busy() || seen.order == Some(Order::Harvest1);
        if is_between_orders || hand.course.is_some_and(|course| course.has_cues_left()) {
            return None;
        } else if seen.carrying {
            return (!is_waiting && seen.order != Some(Order::ReturnMinerals))
                .then_some(Command::Return);
        }
        let patch = hand.patch?;
        let solid = self.scene.patches[patch].solid;
        let click = Command::RightClick(solid);
        if seen.is_at_patch() && seen.target == Some(solid) {
            return None;
        }
        let is_bound_there = match hand.mail.on_the_way(self.now).last() {
            Some((_, command)) => command == click,
            None => seen.is_gathering() && seen.target == Some(solid),
        };
        if !is_bound_there {
            return (!is_waiting).then_some(click);
        }
        let is_free_in_time = hand.turn <= (self.latency.frames() + CLICK_TO_CHECK) as f32;
        if hand.belief.is_lost()
            && !is_waiting
            && is_free_in_time
            && self.ingredients.timed_clicks
            && self.habits.clicks(&mut hand.footsteps, patch, seen)
        {
            return Some(click);
        }
        let holds =
            self.ingredients.holds && self.latency.is_confirmed() && self.should_hold(index, patch);
        self.hands[index].is_held |= holds;
        holds.then_some(click)
    }
}
