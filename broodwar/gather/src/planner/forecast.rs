//! When each patch will be free. All times here are frames from now.

use tempi_sim::{MINING_TIMER, Order, worker_box};

use super::hand::Hand;
use super::library::Goal;
use super::resets::MiningTimes;
use super::scene::PatchIndex;
use super::{Frame, Planner, travel};
use crate::UnitId;

/// The mean frames for which one load holds a patch. Resets shorten it a little.
pub(super) const MINING: f32 = tempi_sim::MINING_FRAMES as f32 - 0.5;
/// Frames ahead for which occupancy is worked out one by one.
pub(super) const HORIZON: usize = 48;
/// How far off, in frames, a forecast of a worker or a patch may well be.
const BLUR: f32 = 10.0;
/// A worker that is due this many frames early is taken to start exactly when the patch is free.
const SURE_LEAD: f32 = 3.0;

/// A chance for each of the coming frames.
type Timeline = [f32; HORIZON];

/// A patch, after some workers have had their turns.
#[derive(Clone, Copy)]
pub(super) struct Vacancy {
    /// When it is free, and how certain that is, from 0 to 1.
    pub time: f32,
    certainty: f32,
    pub loads_left: i64,
    last_worker: Option<UnitId>,
}

impl Vacancy {
    /// Gives a turn to a worker that can start at `ready`. Returns its start and the next vacancy.
    pub fn serve(self, worker: UnitId, ready: f32, times: &MiningTimes) -> (f32, Self) {
        // Newer workers act first on a frame, so they see a patch that an older one frees a frame late.
        let free =
            self.time + f32::from(u8::from(self.last_worker.is_some_and(|last| worker > last)));
        let start = free + lateness(ready - free);
        let certainty = self.certainty * ((free - ready) / SURE_LEAD).clamp(0.0, 1.0);
        let (frames, its_certainty) = times.starting((start + 0.5) as Frame);
        let time = start + MINING + certainty * (frames - MINING);
        (
            start,
            Self {
                time,
                certainty: certainty * its_certainty,
                loads_left: self.loads_left - 1,
                last_worker: Some(worker),
            },
        )
    }
}

/// The frames that a patch stands idle if its next worker is due `late` frames after it is free.
/// Both times are uncertain, so the corner at 0 is rounded.
pub(super) fn lateness(late: f32) -> f32 {
    let blur = BLUR;
    if late >= blur { late } else { (late + blur).max(0.0).powi(2) / (4.0 * blur) }
}

#[derive(Clone)]
pub(super) struct Line {
    /// After all the workers that are at the patch or bound for it.
    pub vacancy: Vacancy,
    /// When its miner lets go, and the chance that it has by the end of each frame.
    pub release: f32,
    released: Timeline,
    miner: Option<usize>,
    /// The next worker to get it, and when that one will claim it.
    heir: Option<(usize, f32)>,
    /// Whether that one is already in the queue, so that the patch is never seen free.
    has_queue: bool,
}

#[derive(Default)]
pub(super) struct Forecast {
    /// By patch.
    pub lines: Vec<Line>,
    /// The chance that every patch is taken.
    all_taken: Vec<f32>,
}

impl Forecast {
    /// The chance that worker `index` finds its patch taken on a tick at `time`.
    pub fn taken(&self, index: usize, hands: &[Hand], patch: PatchIndex, time: Frame) -> f32 {
        let line = &self.lines[patch];
        match line.miner {
            Some(miner)
                if line.heir.is_some_and(|(heir, _)| heir == index)
                    && (time as usize) < HORIZON =>
            {
                // Newer workers take their turn first, and so miss a release on the same frame.
                let is_later = hands[index].id < hands[miner].id;
                1.0 - line.released[(time - Frame::from(!is_later)).max(0) as usize]
            }
            _ => f32::from(u8::from((time as f32) < hands[index].turn)),
        }
    }

    /// The chance that a worker which finds its own patch taken at `time` has another to leave for.
    pub fn elsewhere_free(&self, time: Frame) -> f32 {
        1.0 - self.all_taken[(time.max(0) as usize).min(HORIZON - 1)]
    }
}

impl Planner {
    /// Lines up the workers at each patch: its miner, its queue, and those on their way to it.
    pub(super) fn make_forecast(&mut self) {
        let vacant = |loads: u32| Line {
            vacancy: Vacancy {
                time: 0.0,
                certainty: 1.0,
                loads_left: loads.into(),
                last_worker: None,
            },
            release: 0.0,
            released: [1.0; HORIZON],
            miner: None,
            heir: None,
            has_queue: false,
        };
        self.forecast.lines.clear();
        self.forecast.lines.extend(self.scene.patches.iter().map(|patch| vacant(patch.loads)));

        let mut order = Vec::with_capacity(self.hands.len());
        for index in 0..self.hands.len() {
            self.hands[index].mining_times =
                self.resets.outlook(&self.hands[index].timer, self.now).mining_times(self.now);
            if let Some(patch) = self.hands[index].patch {
                self.hands[index].ready = self.ready(&self.hands[index], patch);
                order.push((index, patch));
            }
        }
        order.sort_by(|a, b| self.hands[a.0].ready.total_cmp(&self.hands[b.0].ready));
        for (index, patch) in order {
            let is_miner = self.hands[index].seen.order == Some(Order::MiningMinerals);
            let release = is_miner.then(|| self.release(&self.hands[index]));
            let (hand, line) = (&mut self.hands[index], &mut self.forecast.lines[patch]);
            hand.turn = line.vacancy.time;
            line.vacancy = line.vacancy.serve(hand.id, hand.ready, &hand.mining_times).1;
            if let Some((mean, certainty, released)) = release {
                (line.miner, line.release, line.released) = (Some(index), mean, released);
                (line.vacancy.time, line.vacancy.certainty) = (mean, certainty);
            } else if line.heir.is_none() {
                line.heir = Some((index, hand.ready - 1.0));
                line.has_queue = hand.seen.is_at_patch();
            }
            hand.pick_up = line.vacancy.time;
        }

        self.forecast.all_taken.clear();
        self.forecast.all_taken.resize(HORIZON, 1.0);
        for line in self
            .scene
            .live_patches()
            .map(|patch| &self.forecast.lines[patch])
            .filter(|line| !line.has_queue)
        {
            let claim = line.heir.map_or(f32::MAX, |(_, claim)| claim.max(line.release + 1.0));
            for (time, (all_taken, released)) in
                self.forecast.all_taken.iter_mut().zip(line.released).enumerate()
            {
                *all_taken *= 1.0 - released * ((claim - time as f32) / 4.0 + 0.75).clamp(0.0, 1.0);
            }
        }
    }

    /// When a worker could start on its patch. Those that are there already sort first.
    fn ready(&self, hand: &Hand, patch: PatchIndex) -> f32 {
        let soonest =
            2.0 + worker_box(hand.seen.position).gap(self.scene.patches[patch].bounds) as f32 / 5.0;
        let planned = hand
            .course
            .filter(|course| course.goal != Goal::Depot)
            .and_then(|course| Some(course.start + course.way?.done - self.now));
        match hand.seen.order {
            Some(Order::MiningMinerals) => -1e6,
            Some(Order::WaitForMinerals) => hand.ready.min(0.0) - 1.0,
            _ => match planned {
                Some(planned) => soonest.max(planned as f32),
                None if hand.seen.velocity == Default::default() && soonest > 4.0 => {
                    travel::straight_to(&self.scene, hand.seen.position, patch)
                }
                None => soonest + 6.0,
            },
        }
    }

    /// When a miner will let go: the mean, its certainty, and the chance that it has by each frame.
    fn release(&self, hand: &Hand) -> (f32, f32, Timeline) {
        let mut released = [0.0; HORIZON];
        let outlook = self.resets.outlook(&hand.timer, self.now);
        let (mut mean, mut square) = (0.0, 0.0);
        let mut add = |chance: f32, time: Frame| {
            mean += chance * time as f32;
            square += chance * (time * time) as f32;
            released.iter_mut().skip(time as usize).for_each(|released| *released += chance);
        };
        if hand.belief.is_lost() {
            add(1.0, Frame::from(hand.seen.mining_timer) + 5);
        }
        for (weight, guess) in hand.belief.weighed(&self.resets, &hand.timer) {
            let tick = self.now + 1 + Frame::from(guess.order_timer());
            let run_out = if guess.is_mining() {
                self.now + Frame::from(guess.mining_timer())
            } else {
                tick + Frame::from(MINING_TIMER)
            };
            for (chance, ticks) in outlook.ticks(self.now, tick, run_out) {
                add(weight * chance, ticks.first(run_out) - self.now);
            }
        }
        let variance = (square - mean * mean).max(0.0);
        (mean, 1.0 / (1.0 + variance / 3.0), released)
    }
}
