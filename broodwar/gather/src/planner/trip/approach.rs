//! Timing without a model, for workers that it has lost.
//!
//! Where the terrain is not as told, the model may lose a worker on every trip. But the worker
//! still repeats itself: one that passes a pixel at the same velocity as an earlier one will arrive
//! after as many frames. That is enough to land a click so that it ticks on arrival. A click may
//! also change the path, at a cost that nothing can foresee, so one that does is never repeated.

use std::collections::{HashMap, VecDeque};

use tempi_sim::{Fine, Point};

use crate::planner::frames::{COMMAND_TO_TICK, Frame};
use crate::planner::model::{PatchIndex, Sighting};

/// All is forgotten at this many steps.
const MAX_STEPS: usize = 1 << 12;

/// A worker's patch, pixel and velocity on one frame.
type Step = (PatchIndex, Point, Fine);

/// One worker's way to a patch.
#[derive(Default)]
pub struct Approach {
    /// Its last frames, the newest first.
    steps: VecDeque<Step>,
    /// Where it was clicked on the table's advice.
    clicked: Option<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Advice {
    /// A click sent here lands in time for an arrival on this pixel.
    Click(Point),
    /// One that was sent here changed the path.
    Refrain,
}

/// What earlier approaches have shown.
#[derive(Default)]
pub struct ApproachTable {
    /// Never iterated, so its random order cannot show.
    advice: HashMap<Step, Advice>,
}

impl ApproachTable {
    /// Follows a worker that is bound for `patch`, and learns from it when it touches that.
    pub fn watch(
        &mut self,
        approach: &mut Approach,
        patch: PatchIndex,
        seen: &Sighting,
        has_arrived: bool,
        latency: Frame,
    ) {
        let lead = (COMMAND_TO_TICK + latency) as usize;
        if !has_arrived {
            approach.steps.push_front((patch, seen.position, seen.velocity));
            return approach.steps.truncate(lead);
        }
        if self.advice.len() >= MAX_STEPS {
            self.advice.clear();
        }
        let advice = Advice::Click(seen.position);
        if let Some(step) = approach.clicked.take() {
            if !approach.steps.contains(&step) || self.advice.get(&step) != Some(&advice) {
                self.advice.insert(step, Advice::Refrain);
            }
        } else if let Some(&step) = approach.steps.get(lead - 1) {
            self.advice.entry(step).or_insert(advice);
        }
        approach.steps.clear();
    }

    /// Whether to click now, which is then noted in `approach`.
    pub fn clicks(&self, approach: &mut Approach, patch: PatchIndex, seen: &Sighting) -> bool {
        let step = (patch, seen.position, seen.velocity);
        let clicks =
            approach.clicked.is_none() && matches!(self.advice.get(&step), Some(Advice::Click(_)));
        if clicks {
            approach.clicked = Some(step);
        }
        clicks
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::fixture;
    use crate::{UnitId, Worker};

    /// Walks to `x` = 100 and ends at `y`, and returns where the table has it click.
    fn approach(table: &mut ApproachTable, y: i32) -> Option<i32> {
        let (scene, mut approach, mut clicked) =
            (fixture::context().scene, Approach::default(), None);
        for x in (100..200).step_by(5).rev() {
            let seen =
                scene.sight(&Worker::new(UnitId(9), Point::new(x, if x == 100 { y } else { 50 })));
            table.watch(&mut approach, 0, &seen, x == 100, 3);
            clicked = clicked.or(table.clicks(&mut approach, 0, &seen).then_some(x));
        }
        clicked
    }

    #[test]
    fn it_clicks_13_frames_before_a_known_arrival_until_that_changes_the_path() {
        let mut table = ApproachTable::default();
        let clicks = [50, 50, 60, 50].map(|y| approach(&mut table, y));
        assert_eq!(clicks, [None, Some(165), Some(165), None]);
    }
}
