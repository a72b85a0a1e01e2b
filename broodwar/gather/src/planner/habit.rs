//! Timing without a model, for workers that it has lost.
//!
//! Where the terrain is not as told, the model may lose a worker on every trip. But the worker
//! still repeats itself: one that passes a pixel at the same velocity as an earlier one will arrive
//! after as many frames. That is enough to land a click so that it ticks on arrival. A click may
//! also change the path, at a cost that nothing can foresee, so one that does is never repeated.

use std::collections::{HashMap, VecDeque};

use tempi_sim::{Fine, Point};

use super::Frame;
use super::hold::CLICK_TO_CHECK;
use super::scene::{PatchIndex, Sighting};

/// All is forgotten at this many marks.
const MAX_MARKS: usize = 1 << 14;

type Mark = (PatchIndex, Point, Fine);

/// One worker's way to a patch.
#[derive(Default)]
pub(super) struct Footsteps {
    /// Its last frames, the newest first.
    marks: VecDeque<Mark>,
    /// Where it was clicked from habit.
    clicked: Option<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Habit {
    /// A click sent here lands in time for an arrival on this pixel.
    Click(Point),
    /// One that was sent here changed the path.
    Refrain,
}

#[derive(Default)]
pub(super) struct Habits {
    /// Never iterated, so its random order cannot show.
    marks: HashMap<Mark, Habit>,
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
        let lead = (CLICK_TO_CHECK + latency) as usize;
        if !has_arrived {
            steps.marks.push_front((patch, seen.position, seen.velocity));
            return steps.marks.truncate(lead);
        }
        if self.marks.len() >= MAX_MARKS {
            self.marks.clear();
        }
        let habit = Habit::Click(seen.position);
        if let Some(mark) = steps.clicked.take() {
            if !steps.marks.contains(&mark) || self.marks.get(&mark) != Some(&habit) {
                self.marks.insert(mark, Habit::Refrain);
            }
        } else if let Some(&mark) = steps.marks.get(lead - 1) {
            self.marks.entry(mark).or_insert(habit);
        }
        steps.marks.clear();
    }

    /// Whether to click now, which is then noted in `steps`.
    pub fn clicks(&self, steps: &mut Footsteps, patch: PatchIndex, seen: &Sighting) -> bool {
        let mark = (patch, seen.position, seen.velocity);
        let clicks =
            steps.clicked.is_none() && matches!(self.marks.get(&mark), Some(Habit::Click(_)));
        if clicks {
            steps.clicked = Some(mark);
        }
        clicks
    }
}
