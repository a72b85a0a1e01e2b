//! How a reset moves a worker's ticks, and with them the end of its mining.

use tempi_sim::{MINING_TIMER, TICK};

use super::phases::PERIOD;
use crate::planner::frames::{Frame, TICK_FRAMES, first_tick};

/// The number of values that a reset can give to an order timer.
pub const TIMERS: usize = 8;

/// A chance for each of those values.
pub type Chances = [f32; TIMERS];

/// One reset, and the chances of the timer that it gives to one worker.
#[derive(Clone, Copy)]
pub struct NextReset {
    frame: Frame,
    chances: Chances,
}

impl NextReset {
    pub(super) fn new(frame: Frame, chances: Chances) -> Self {
        Self { frame, chances }
    }

    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub fn likeliest_timer(&self) -> u8 {
        (0..TIMERS).max_by(|&a, &b| self.chances[a].total_cmp(&self.chances[b])).unwrap_or(0) as u8
    }

    /// How long the worker will take to mine a load, by when it starts.
    pub fn mining_times(&self, now: Frame) -> MiningTimes {
        // With each frame that the reset comes earlier the wait is one less, but for the timer whose
        // wait then wraps round to 8.
        let timer: f32 = (0..)
            .zip(self.chances)
            .map(|(timer, chance): (u8, f32)| chance * f32::from(timer))
            .sum();
        let mut overruns = [timer; TICK as usize];
        for (early, chance) in self.chances.into_iter().enumerate() {
            overruns[early + 1] = overruns[early] - 1.0 + TICK as f32 * chance;
        }
        MiningTimes {
            reset: self.frame.saturating_sub(now),
            overruns,
            timer,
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
        let strikes = since < self.frame && self.frame <= first_tick(tick, until);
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
pub struct MiningTimes {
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
        let undisturbed = first_tick(0, timer);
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
pub struct Ticks {
    tick: Frame,
    reset: Frame,
    timer: Frame,
}

impl Ticks {
    /// The first tick on or after `frame`.
    pub fn first(self, frame: Frame) -> Frame {
        let undisturbed = first_tick(self.tick, frame);
        if undisturbed < self.reset {
            undisturbed
        } else {
            first_tick(self.reset + self.timer, frame)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certain(frame: Frame, timer: usize) -> NextReset {
        NextReset::new(frame, std::array::from_fn(|value| f32::from(value == timer)))
    }

    #[test]
    fn a_reset_moves_only_the_ticks_after_it() {
        let (_, ticks) = certain(20, 3).ticks(0, 10, 30).next().unwrap();
        assert_eq!([5, 11, 20, 24].map(|frame| ticks.first(frame)), [10, 19, 23, 32]);
    }

    #[test]
    fn mining_takes_81_frames_unless_a_reset_falls_within_it() {
        let frames = |reset, timer| certain(reset, timer).mining_times(0).starting(0).0;
        assert_eq!([frames(100, 0), frames(75, 0), frames(81, 7)], [81.0, 75.0, 88.0]);
    }
}
