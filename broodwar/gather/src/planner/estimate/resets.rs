//! Infers the resets, on which the game overwrites every order timer with a value from 0 to 7.
//!
//! A bot sees neither their frames nor the values. The frames are 150 apart, so beliefs rule
//! phases out until one is left. A value is the worker's place in the game's list of units. Units
//! made or lost elsewhere shift all places alike, so one worker's tick gives away the others'.

use super::phases::{PERIOD, Phases};
use super::ticks::{Chances, NextReset, TIMERS};
use crate::planner::frames::Frame;

/// The phase of a game that is watched from its first frame.
const USUAL_PHASE: Frame = 8;
/// With no more phases left than this, plans count on a reset in their middle.
const FEW_PHASES: u32 = 12;
/// After this many ticks that no reset explains, within two periods, the phase must be wrong.
const MAX_SURPRISES: u32 = 6;
/// The chance that a worker's place among the others changes between two resets.
const DRIFT: f32 = 0.02;
/// A timer less likely than this is not planned for.
const NEGLIGIBLE: f32 = 0.015;

const EVEN: Chances = [1.0 / TIMERS as f32; TIMERS];

/// What is known of the values that resets give to one worker.
#[derive(Clone, Copy)]
pub struct TimerEstimate {
    /// One bit for each value of the last reset that fits what the worker has done since.
    possible: u8,
    /// Its value at the reset before the last.
    before: Chances,
    /// Its value at the last reset, and at the next.
    last: Chances,
    next: Chances,
}

impl Default for TimerEstimate {
    fn default() -> Self {
        Self { possible: u8::MAX, before: EVEN, last: EVEN, next: EVEN }
    }
}

impl TimerEstimate {
    /// Keeps only the values of the last reset that have a bit in `fitting`, if any has.
    pub fn narrow(&mut self, fitting: u8) {
        if self.possible & fitting != 0 {
            self.possible &= fitting;
        }
    }

    /// The chance that the last reset gave one of the values that have a bit in `values`.
    pub fn chance_of(&self, values: u8) -> f32 {
        (0..TIMERS).map(|value| f32::from(values >> value & 1) * self.last[value]).sum()
    }

    /// The chances of its last value, if the list shifted by `shift`. They sum to how well that fits.
    fn given(&self, shift: usize) -> Chances {
        std::array::from_fn(|value| {
            f32::from(self.possible >> value & 1) * self.before[(value + TIMERS - shift) % TIMERS]
        })
    }
}

/// What is known of the resets, from all workers together.
pub struct Resets {
    phases: Phases,
    /// The phase to plan with, if any stands out.
    likeliest: Option<Frame>,
    now: Frame,
    /// How often the list has shifted by each number of places between two resets.
    shifts_seen: Chances,
    /// The chances of the last shift.
    shift: Chances,
    /// A digest of the evidence that was last pooled.
    pooled: u64,
    surprises: u32,
}

impl Resets {
    pub fn new() -> Self {
        let shifts_seen = [0.6, 0.2, 0.1, 0.1, 0.02, 0.02, 0.02, 0.05];
        Self {
            phases: Phases::ALL,
            likeliest: Some(USUAL_PHASE),
            now: 0,
            shifts_seen,
            shift: EVEN,
            pooled: 0,
            surprises: 0,
        }
    }

    /// The phases that are still possible.
    pub fn phases(&self) -> Phases {
        self.phases
    }

    pub fn is_phase_known(&self) -> bool {
        self.phases.count() == 1
    }

    /// On a reset, what was learnt of the last one becomes the ground for this one.
    pub fn begin_frame<'a>(
        &mut self,
        now: Frame,
        timers: impl Iterator<Item = &'a mut TimerEstimate>,
    ) {
        self.now = now;
        if now % (2 * PERIOD) == 0 {
            self.surprises = 0;
        }
        if self.is_phase_known() && self.phases.has(now) {
            self.shifts_seen = std::array::from_fn(|shift| {
                0.95 * self.shifts_seen[shift] + self.shift[shift] + 0.001
            });
            self.pooled = 0;
            for timer in timers {
                timer.before =
                    timer.last.map(|chance| (1.0 - DRIFT) * chance + DRIFT / TIMERS as f32);
                timer.possible = u8::MAX;
            }
        }
    }

    /// Keeps only the phases that fit one worker.
    pub fn narrow(&mut self, fitting: Phases) {
        let phases = self.phases.and(fitting);
        if phases != self.phases && !phases.is_empty() {
            self.phases = phases;
            let first = (0..PERIOD).find(|&phase| {
                phases.has(phase) && !(1..FEW_PHASES as Frame).any(|back| phases.has(phase - back))
            });
            let middle = first.and_then(|first| {
                (first..first + PERIOD)
                    .filter(|&phase| phases.has(phase))
                    .nth(phases.count() as usize / 2)
            });
            self.likeliest = if phases.has(USUAL_PHASE) {
                Some(USUAL_PHASE)
            } else {
                middle.filter(|_| phases.count() <= FEW_PHASES)
            };
        }
    }

    /// Notes a tick that no reset explains, and says whether the search for the phase starts again.
    pub fn is_refuted_by_surprise(&mut self) -> bool {
        self.surprises += 1;
        let is_refuted = self.surprises >= MAX_SURPRISES;
        if is_refuted {
            *self = Self { now: self.now, ..Self::new() };
        }
        is_refuted
    }

    /// Works out each worker's chances from the evidence of all, or else from its own alone.
    pub fn pool<'a>(
        &mut self,
        timers: impl Iterator<Item = &'a mut TimerEstimate>,
        is_shared: bool,
    ) {
        if !self.is_phase_known() {
            return;
        }
        let mut timers: Vec<&mut TimerEstimate> = timers.collect();
        let digest = timers.iter().fold(1, |digest: u64, timer| {
            digest.wrapping_mul(0x0100_0000_01b3) ^ u64::from(timer.possible)
        });
        if std::mem::replace(&mut self.pooled, digest) == digest {
            return;
        }
        let prior = if is_shared { normalised(self.shifts_seen) } else { EVEN };
        self.shift = prior;
        for timer in timers.iter().filter(|timer| is_shared && timer.possible != u8::MAX) {
            self.shift = normalised(std::array::from_fn(|shift| {
                self.shift[shift] * timer.given(shift).iter().sum::<f32>()
            }));
        }
        for timer in &mut timers {
            let mut last = [0.0; TIMERS];
            for shift in 0..TIMERS {
                let given = timer.given(shift);
                let weight = self.shift[shift]
                    / if is_shared {
                        given.iter().sum::<f32>().max(f32::MIN_POSITIVE)
                    } else {
                        1.0
                    };
                last.iter_mut().zip(given).for_each(|(sum, chance)| *sum += weight * chance);
            }
            timer.last = normalised(last);
            timer.next = std::array::from_fn(|value| {
                (0..TIMERS)
                    .map(|shift| prior[shift] * timer.last[(value + TIMERS - shift) % TIMERS])
                    .sum()
            });
        }
    }

    /// Whether a reset may come after this frame and no later than `until`.
    pub fn may_come_by(&self, until: Frame) -> bool {
        (self.now + 1..=until).any(|frame| self.phases.has(frame))
    }

    /// The first reset after `since`, as it bears on one worker.
    pub fn next(&self, timer: &TimerEstimate, since: Frame) -> NextReset {
        let frame = self
            .likeliest
            .map_or(Frame::MAX, |phase| since + 1 + (phase - since - 1).rem_euclid(PERIOD));
        let chances = match self.is_phase_known() {
            true if frame <= self.now => timer.last,
            true => timer.next,
            false => EVEN,
        };
        let likely = chances.map(|chance| if chance < NEGLIGIBLE { 0.0 } else { chance });
        NextReset::new(frame, normalised(likely))
    }
}

fn normalised(weights: Chances) -> Chances {
    let sum: f32 = weights.iter().sum();
    if sum > 0.0 { weights.map(|weight| weight / sum) } else { EVEN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn once_the_workers_places_are_known_one_tick_gives_away_the_other_timers() {
        let (mut resets, mut timers) = (Resets::new(), [TimerEstimate::default(); 2]);
        resets.narrow(Phases::of(30));
        resets.begin_frame(30, timers.iter_mut());
        timers[0].narrow(1 << 2);
        timers[1].narrow(1 << 5);
        resets.pool(timers.iter_mut(), true);

        resets.begin_frame(180, timers.iter_mut());
        timers[0].narrow(1 << 3);
        resets.pool(timers.iter_mut(), true);
        assert!(timers[1].chance_of(1 << 6) > 0.9);
        assert_eq!(resets.next(&timers[1], 179).likeliest_timer(), 6);
    }

    #[test]
    fn many_unexplained_ticks_reopen_the_phase() {
        let mut resets = Resets::new();
        resets.narrow(Phases::of(30));
        let surprises = (1..).find(|_| resets.is_refuted_by_surprise());
        assert_eq!((surprises, resets.is_phase_known()), (Some(MAX_SURPRISES), false));
    }
}
