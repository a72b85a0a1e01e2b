//! Which patch one worker is bound for, and which comes after that.

use tempi_sim::worker_box;

use super::travel::TravelTimes;
use crate::planner::context::Context;
use crate::planner::estimate::{Update, WorkerEstimate};
use crate::planner::frames::Frame;
use crate::planner::model::{PatchIndex, Sighting};

/// A worker as the scheduler sees it.
pub struct Assignee<'a> {
    pub estimate: &'a WorkerEstimate,
    pub assignment: &'a mut Assignment,
    /// The frame on which its plan has it start to mine, if it has one for its way out.
    pub planned_start: Option<Frame>,
}

/// A walk from one patch, by the depot, to the next.
#[derive(Clone, Copy)]
pub struct Trip {
    pub from: PatchIndex,
    pub picked_up: Frame,
    /// The model lost the worker on the way, so only the clock can say how long it took.
    is_untracked: bool,
}

/// A worker's turn at its patch, in frames from now.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// When the worker could start, and when the patch will be free for it.
    pub ready: f32,
    pub free: f32,
    pub pick_up: f32,
}

#[derive(Default)]
pub struct Assignment {
    /// The refinery that the bot has put it on. It then has no choice of patch.
    refinery: Option<PatchIndex>,
    patch: Option<PatchIndex>,
    turn: Turn,
    next_patch: Option<PatchIndex>,
    next_free: f32,
    trip: Option<Trip>,
}

impl Assignment {
    /// The patch that it is bound for or works at. There is none from pick-up to delivery.
    pub fn patch(&self) -> Option<PatchIndex> {
        self.patch
    }

    pub fn turn(&self) -> Turn {
        self.turn
    }

    /// The patch for the trip after that, which may still change.
    pub fn next_patch(&self) -> Option<PatchIndex> {
        self.next_patch
    }

    /// The frames until that one will be free for it.
    pub fn next_free(&self) -> f32 {
        self.next_free
    }

    pub fn trip(&self) -> Option<Trip> {
        self.trip
    }

    /// The patch at the far end of the leg that it walks, to the depot or from it.
    pub fn patch_of_leg(&self) -> Option<PatchIndex> {
        self.patch.or(self.trip.map(|trip| trip.from))
    }

    pub fn refinery(&self) -> Option<PatchIndex> {
        self.refinery
    }

    /// Puts the worker on a refinery or on minerals, and says whether that is a change.
    pub fn set_refinery(&mut self, refinery: Option<PatchIndex>) -> bool {
        let is_change = refinery != self.refinery;
        if is_change {
            *self = Self { refinery, ..Self::default() };
        }
        is_change
    }

    /// Settles on the patch of the next trip.
    pub fn commit(&mut self) {
        if self.patch.is_none() {
            (self.patch, self.turn.free) = (self.next_patch.take(), self.next_free);
        }
    }

    /// Takes that back, for a carrier that was counted on to deliver.
    pub fn uncommit(&mut self) {
        if self.patch.is_some() {
            self.next_patch = self.patch.take();
        }
    }

    pub fn note_untracked(&mut self) {
        self.trip.iter_mut().for_each(|trip| trip.is_untracked = true);
    }

    pub fn forget_trip(&mut self) {
        self.trip = None;
    }

    /// Lets go of patches that have run out, and says whether its current one has.
    pub fn drop_empty_patches(&mut self, context: &Context) -> bool {
        let is_empty = |patch: &mut PatchIndex| context.scene.patch(*patch).loads == 0;
        self.next_patch.take_if(is_empty);
        self.patch.take_if(is_empty).is_some()
    }

    /// Whether the worker touches its patch, if it is on its way to one.
    pub fn has_arrived(&self, seen: &Sighting, context: &Context) -> Option<(PatchIndex, bool)> {
        let patch = self.patch.filter(|_| !seen.carrying)?;
        Some((patch, worker_box(seen.position).gap(context.scene.patch(patch).bounds) == 0))
    }

    /// Notes the turning points of a trip, which are reaching a patch and picking up, and tells
    /// `travel` how the trip went.
    pub fn observe(
        &mut self,
        estimate: &WorkerEstimate,
        update: &Update,
        context: &Context,
        travel: &mut TravelTimes,
    ) {
        let (seen, before) = (estimate.seen(), &update.before);
        if let Some((patch, true)) = self.has_arrived(seen, context)
            && let Some(trip) = self.trip.take()
            && (trip.is_untracked || !travel.is_trusted(trip.from))
        {
            travel.learn_arrival(trip.from, patch, context.now() - trip.picked_up);
        }
        if seen.is_at_patch() {
            if let Some(patch) = self.patch.filter(|_| !before.is_at_patch() && !estimate.is_lost())
            {
                travel.note_prediction(patch, false);
            }
            // A worker that has got to work elsewhere is better left there, if only to finish its load.
            let may_stay = |&own: &PatchIndex| {
                seen.is_working()
                    || (self.refinery.is_none() && !context.scene.patch(own).is_refinery)
            };
            let own =
                seen.target.and_then(|target| context.scene.patch_index(target)).filter(may_stay);
            (self.patch, self.trip) = (own.or(self.patch), None);
        }
        if seen.carrying && !before.carrying {
            let (picked_up, is_untracked) = (context.now(), estimate.is_lost());
            self.trip = self.patch.take().map(|from| Trip { from, picked_up, is_untracked });
        }
    }

    pub(super) fn set_patch(&mut self, patch: PatchIndex) {
        self.patch = Some(patch);
    }

    pub(super) fn set_turn(&mut self, turn: Turn) {
        self.turn = turn;
    }

    pub(super) fn set_next(&mut self, patch: PatchIndex, free: f32) {
        (self.next_patch, self.next_free) = (Some(patch), free);
    }

    /// A frame has passed without a new schedule.
    pub(super) fn count_down(&mut self) {
        self.next_free -= 1.0;
    }
}
