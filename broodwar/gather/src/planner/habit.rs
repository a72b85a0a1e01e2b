//! Timing without a model, for workers that it has lost.
//!
//! Where the terrain is not as told, the model may lose a worker on every trip. But the worker
//! still repeats itself: one that passes a pixel at the same velocity as an earlier one will arrive
//! after as many frames. That is enough to land a click so that it ticks on arrival.

use std::collections::{HashSet, VecDeque};

use tempi_sim::{Fine, Point};

use super::Frame;
use super::hold::CLICK_TO_CHECK;
use super::scene::{PatchIndex, Sighting};

/// All is forgotten at this many marks.
const MAX_MARKS: usize = 1 << 14;

type Mark = (PatchIndex, Point, Fine);

/// One worker's last frames on its way to a patch, the newest first.
#[derive(Default)]
pub(super) struct Footsteps(VecDeque<Mark>);

/// The states in which a click should be sent.
#[derive(Default)]
pub(super) struct Habits {
    marks: HashSet<Mark>,
}

impl Habits {
    /// Follows a worker that is bound for `patch`, and learns from it when it touches that.
    pub fn watch(
        &mut self,
        steps: &mut Footsteps,
        patch: PatchIndex,
        seen: &Sighting,
        has_arrived: bool,
        latency: Frame,
    ) {
        let Footsteps(steps) = steps;
        if !has_arrived {
            steps.push_front((patch, seen.position, seen.velocity));
            return steps.truncate((CLICK_TO_CHECK + latency) as usize);
        }
        if steps.len() == (CLICK_TO_CHECK + latency) as usize {
            if self.marks.len() >= MAX_MARKS {
                self.marks.clear();
            }
            self.marks.extend(steps.pop_back());
            // A mark that is later than this by more than a frame or two would only delay a worker.
            steps.iter().rev().skip(2).for_each(|mark| _ = self.marks.remove(mark));
        }
        steps.clear();
    }

    pub fn is_time_to_click(&self, patch: PatchIndex, seen: &Sighting) -> bool {
        self.marks.contains(&(patch, seen.position, seen.velocity))
    }
}
