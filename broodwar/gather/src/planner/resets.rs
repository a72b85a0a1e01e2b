//! Infers the resets, on which the game overwrites every order timer with a value from 0 to 7.
//!
//! A bot sees neither their frames nor the values. The frames are 150 apart, so beliefs rule
//! phases out until one is left. A value is the worker's place in the game's list of units. Units
//! made or lost elsewhere shift all places alike, so one worker's tick gives away the others'.

use tempi_sim::{MINING_TIMER, RESET_PERIOD, TICK};

use super::Frame;

const PERIOD: Frame = RESET_PERIOD as Frame;
pub(super) const TICK_FRAMES: Frame = TICK as Frame;
/// The values that a reset can give.
pub(super) const TIMERS: usize = 8;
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

type Chances = [f32; TIMERS];
const EVEN: Chances = [1.0 / TIMERS as f32; TIMERS];

/// A set of frames modulo the period.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Phases([u64; 3]);

impl Phases {
    const ALL: Self = Self([u64::MAX, u64::MAX, (1 << (PERIOD - 128)) - 1]);

    pub fn of(frame: Frame) -> Self {
        let (phase, mut words) = (frame.rem_euclid(PERIOD) as usize, [0; 3]);
        words[phase / 64] = 1 << (phase % 64);
        Self(words)
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn has(self, frame: Frame) -> bool {
        !self.and(Self::of(frame)).is_empty()
    }
}

/// What is known of the values that resets give to one worker.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    /// One bit for each value of the last reset that fits what the worker has done since.
    pub possible: u8,
    /// Its value at the reset before the last.
    before: Chances,
    /// Its value at the last reset, and at the next.
    pub last: Chances,
    next: Chances,
}

impl Default for Timer {
    fn default() -> Self {
        Self { possible: u8::MAX, before: EVEN, last: EVEN, next: EVEN }
    }
}

impl Timer {
    /// The chances of its last value, if the list shifted by `shift`. They sum to how well that fits.
    fn given(&self, shift: usize) -> Chances {
        std::array::from_fn(|value| {
            f32::from(self.possible >> value & 1) * self.before[(value + TIMERS - shift) % TIMERS]
        })
    }
}

pub(super) struct Resets {
    pub phases: Phases,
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

    pub fn is_phase_known(&self) -> bool {
        self.phases.count() == 1
    }

    /// On a reset, what was learnt of the last one becomes the ground for this one.
    pub fn begin_frame<'a>(&mut self, now: Frame, timers: impl Iterator<Item = &'a mut Timer>) {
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
    pub fn pool<'a>(&mut self, timers: impl Iterator<Item = &'a mut Timer>, is_shared: bool) {
        if !self.is_phase_known() {
            return;
        }
        let mut timers: Vec<&mut Timer> = timers.collect();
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
    pub fn outlook(&self, timer: &Timer, since: Frame) -> Outlook {
        let frame = self
            .likeliest
            .map_or(Frame::MAX, |phase| since + 1 + (phase - since - 1).rem_euclid(PERIOD));
        let chances = match self.is_phase_known() {
            true if frame <= self.now => timer.last,
            true => timer.next,
            false => EVEN,
        };
        Outlook {
            frame,
            chances: normalised(
                chances.map(|chance| if chance < NEGLIGIBLE { 0.0 } else { chance }),
            ),
        }
    }
}

fn normalised(weights: Chances) -> Chances {
    let sum: f32 = weights.iter().sum();
    if sum > 0.0 { weights.map(|weight| weight / sum) } else { EVEN }
}

/// One reset, and the chances of the timer that it gives to one worker.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub frame: Frame,
    chances: Chances,
}

impl Outlook {
    pub fn likeliest_timer(&self) -> u8 {
        (0..TIMERS).max_by(|&a, &b| self.chances[a].total_cmp(&self.chances[b])).unwrap_or(0) as u8
    }

    /// How long the worker will take to mine a load, by when it starts.
    pub fn mining_times(&self, now: Frame) -> MiningTimes {
        let mean = |overrun: &dyn Fn(Frame) -> Frame| {
            (0..).zip(self.chances).map(|(timer, chance)| chance * overrun(timer) as f32).sum()
        };
        MiningTimes {
            reset: self.frame.saturating_sub(now),
            overruns: std::array::from_fn(|early| {
                mean(&|timer| (timer - early as Frame).rem_euclid(TICK_FRAMES))
            }),
            timer: mean(&|timer| timer),
            certainty: self.chances.iter().map(|chance| chance * chance).sum::<f32>().sqrt(),
        }
    }

    /// The ways in which a worker's ticks may fall up to frame `until`, each with its chance. Its
    /// timer was last set on frame `since`, and without a reset it ticks on `tick` and every 9th after.
    pub fn ticks(
        &self,
        since: Frame,
        tick: Frame,
        until: Frame,
    ) -> impl Iterator<Item = (f32, Ticks)> {
        let strikes = since < self.frame && self.frame <= first_of(tick, until);
        let cases = if strikes { &self.chances[..] } else { &[1.0][..] };
        let reset = if strikes { self.frame } else { Frame::MAX };
        (0..)
            .zip(cases)
            .filter(|&(_, &chance)| chance > 0.0)
            .map(move |(timer, &chance)| (chance, Ticks { tick, reset, timer }))
    }
}

/// Mining ends on the first tick after its timer has run out. That takes 81 frames, unless a reset
/// moves the ticks; then it takes from 75 to 88, by the timer that this worker gets.
#[derive(Clone, Copy, Default)]
pub(super) struct MiningTimes {
    /// Frames until the reset.
    reset: Frame,
    /// The mean wait for a tick, by how many frames before the timer runs out the reset comes, modulo 9.
    overruns: [f32; TICK as usize],
    /// The mean timer, and 1 if it is certain.
    timer: f32,
    certainty: f32,
}

impl MiningTimes {
    /// The mean frames that a load takes from `start`, and how certain that is, from 0 to 1.
    pub fn starting(&self, start: Frame) -> (f32, f32) {
        let timer = Frame::from(MINING_TIMER);
        let undisturbed = first_of(0, timer);
        match self.reset.saturating_sub(start) {
            until if until > undisturbed || (undisturbed - PERIOD + 1..=0).contains(&until) => {
                (undisturbed as f32, 1.0)
            }
            until if until > timer => (until as f32 + self.timer, self.certainty),
            until if until > 0 => (
                timer as f32 + self.overruns[((timer - until) % TICK_FRAMES) as usize],
                self.certainty,
            ),
            // The reset after the next, of which nothing is known.
            _ => (timer as f32 + 4.5, 0.0),
        }
    }
}

/// The frames on which a worker's order runs.
#[derive(Clone, Copy)]
pub(super) struct Ticks {
    tick: Frame,
    reset: Frame,
    timer: Frame,
}

impl Ticks {
    /// The first tick on or after `frame`.
    pub fn first(self, frame: Frame) -> Frame {
        let undisturbed = first_of(self.tick, frame);
        if undisturbed < self.reset {
            undisturbed
        } else {
            first_of(self.reset + self.timer, frame)
        }
    }
}

/// The first of `tick` and every 9th frame after it that is not before `frame`.
pub(super) fn first_of(tick: Frame, frame: Frame) -> Frame {
    tick + ((frame - tick).max(0) + TICK_FRAMES - 1) / TICK_FRAMES * TICK_FRAMES
}
