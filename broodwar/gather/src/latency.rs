//! When a command will land.

/// Works out the game's *turn size* from the remaining latency that BWAPI reports on each frame.
///
/// In many games commands leave only on the last frame of each turn of two or more frames. All
/// that were given within one turn land together, so the remaining latency counts down and then
/// jumps back. BWAPI does not show the turn size itself.
///
/// ```
/// let mut latency = tempi_gather::Latency::default();
/// for (frame, remaining) in [(10, 6), (11, 5), (12, 6)] {
///     latency.observe(frame, remaining);
/// }
/// assert_eq!(latency.turn_size(), 2);
/// assert_eq!([12, 13, 14].map(|frame| latency.landing(frame)), [18, 18, 20]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latency {
    /// The frame last observed, and the one on which its commands land.
    last: Option<(u32, u32)>,
    /// The first frame that was seen of the current turn.
    turn_start: u32,
    turn_size: u32,
}

impl Default for Latency {
    fn default() -> Self {
        Self { last: None, turn_start: 0, turn_size: 1 }
    }
}

impl Latency {
    /// Notes a frame and its [`Observation::latency`](crate::Observation::latency). Call it on
    /// every frame; it knows the turn size once it has seen a turn end.
    pub fn observe(&mut self, frame: u32, remaining: u32) {
        let landing = frame.saturating_add(remaining);
        match self.last {
            Some((_, before)) if before == landing => {
                let so_far = frame.saturating_sub(self.turn_start).saturating_add(1);
                self.turn_size = self.turn_size.max(so_far);
            }
            // Landings are a turn apart. Any other jump is a change in the latency itself, and the
            // next turn puts the size right.
            Some((seen, before)) if seen.checked_add(1) == Some(frame) => {
                self.turn_size = landing.saturating_sub(before).clamp(1, remaining.max(1));
                self.turn_start = frame;
            }
            _ => self.turn_start = frame,
        }
        self.last = Some((frame, landing));
    }

    /// The frames in a turn. It is 1 where commands leave on every frame.
    pub fn turn_size(&self) -> u32 {
        self.turn_size
    }

    /// The frame on which a command lands if it is given on `frame`, which is the frame last
    /// observed or a later one.
    pub fn landing(&self, frame: u32) -> u32 {
        let Some((_, landing)) = self.last else { return frame };
        let turns = frame.saturating_sub(self.turn_start) / self.turn_size;
        landing.saturating_add(turns * self.turn_size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_turn_size_is_learnt_from_any_first_frame() {
        for (size, first) in (1..=4).flat_map(|size| (0..4).map(move |first| (size, first))) {
            let remaining = |frame: u32| 8 - frame % size;
            let mut latency = Latency::default();
            for frame in first..30 {
                latency.observe(frame, remaining(frame));
                if frame >= first + size {
                    assert_eq!(latency.turn_size(), size);
                    assert!((frame..40).all(|at| latency.landing(at) == at + remaining(at)));
                }
            }
        }
    }

    #[test]
    fn a_change_of_latency_is_soon_forgotten() {
        let mut latency = Latency::default();
        for (frame, remaining) in (0..).zip([3, 3, 6, 6, 5, 5, 5]) {
            latency.observe(frame, remaining);
        }
        assert_eq!((latency.turn_size(), latency.landing(7)), (1, 12));
    }
}
