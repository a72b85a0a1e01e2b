//! All that has been found out about ways to walk.
//!
//! ```text
//!                 home leg                       out leg, one for each patch
//!   pick-up spot ----------> delivery spot ------------------------------> pick-up spot
//!                many ways                  many ways
//! ```
//!
//! A *spot* is an exact state of a worker. The game is deterministic, so a way that was simulated
//! from a spot once holds for every worker that comes there, apart from resets. Those move only
//! ticks, never steps, and are allowed for when a way is chosen.

use std::collections::HashMap;

use tempi_sim::{Field, Fine, SolidId, Worker};

use super::Frame;
use super::allowance::COMMAND_COST;
use super::explore::{AllFree, Frontier};
use super::scene::PatchIndex;
use super::script::Script;

/// The library starts afresh with this many spots, of about a kilobyte each.
const MAX_SPOTS: usize = 40_000;
const FREED_A_FRAME: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SpotId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Depot,
    Patch(PatchIndex),
}

/// One way to walk a leg. Its frames count from the start of the leg, and assume no reset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub script: Script,
    /// The tick on which the worker looks whether its patch is taken.
    pub check: Frame,
    pub arrival: Frame,
    /// The frame of the delivery, or on which mining starts if the patch is free.
    pub done: Frame,
    pub to: SpotId,
    /// For a way out: a guess at the frames by which it lengthens the next way home, by ending
    /// further off.
    pub aftermath: f32,
}

impl Way {
    /// Its frames and aftermath, and the price of the commands that it needs beyond the usual.
    pub fn cost(&self, goal: Goal) -> f32 {
        let usual = if goal == Goal::Depot { 1.0 } else { 2.0 };
        self.done as f32 + self.aftermath + COMMAND_COST * (self.script.cues().len() as f32 - usual)
    }
}

/// The ways from one spot to one goal.
pub(super) struct Leg {
    pub ways: Vec<Way>,
    /// How many pieces of exploring have gone into it.
    pub effort: u32,
    /// The least [`Way::cost`].
    pub cost: f32,
    pub frontier: Frontier,
}

impl Leg {
    /// The earliest that any way is done.
    pub fn best(&self) -> Option<Frame> {
        self.ways.iter().map(|way| way.done).min()
    }
}

pub(super) struct Spot {
    pub worker: Worker,
    pub legs: Vec<(Goal, Leg)>,
}

/// What decides a worker's future at either end of a leg.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    PickUp(SolidId, Fine),
    Delivery { home: Option<SolidId>, position: Fine, speed: i32, course: u8, heading: u8 },
}

#[derive(Default)]
pub(super) struct Library {
    spots: Vec<Spot>,
    /// Never iterated, so its random order cannot show.
    index: HashMap<Key, SpotId>,
    /// Spots that are no longer valid. Freeing them all at once would make a slow frame.
    discarded: Vec<Spot>,
}

impl Library {
    pub fn is_full(&self) -> bool {
        self.spots.len() >= MAX_SPOTS
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.discarded.append(&mut self.spots);
        self.index.clear();
    }

    /// Frees some of what was forgotten; call it on every frame.
    pub fn tidy_up(&mut self) {
        self.discarded.truncate(self.discarded.len().saturating_sub(FREED_A_FRAME));
    }

    pub fn spot(&self, id: SpotId) -> &Spot {
        &self.spots[id.0 as usize]
    }

    pub fn spot_mut(&mut self, id: SpotId) -> &mut Spot {
        &mut self.spots[id.0 as usize]
    }

    pub fn leg(&self, from: SpotId, goal: Goal) -> Option<&Leg> {
        self.spot(from).legs.iter().find(|(known, _)| *known == goal).map(|(_, leg)| leg)
    }

    /// A spot in the middle of a leg, which no other worker will come to.
    pub fn passing(&mut self, worker: Worker) -> SpotId {
        self.spots.push(Spot { worker, legs: Vec::new() });
        SpotId(self.spots.len() as u32 - 1)
    }

    /// The spot of a worker that mines `patch` from `position`, on the frame on which it picks up.
    pub fn pick_up(&mut self, field: &Field, patch: SolidId, position: Fine) -> Option<SpotId> {
        let key = Key::PickUp(patch, position);
        if let Some(&known) = self.index.get(&key) {
            return Some(known);
        }
        let mut worker = Worker::mining(field, patch, position, 0)?;
        worker.think(field, &AllFree);
        Some(self.insert(key, worker))
    }

    /// The spot of a worker that has delivered on this frame.
    pub fn delivery(&mut self, field: &Field, worker: &Worker) -> SpotId {
        // On the next frame it only settles, after which many more states are alike.
        let mut settled = worker.clone();
        settled.walk(field, 0);
        let (course, heading) = (settled.course().0, settled.heading().0);
        let key = Key::Delivery {
            home: worker.target(),
            position: settled.fine_position(),
            speed: settled.speed(),
            course,
            heading,
        };
        self.index.get(&key).copied().unwrap_or_else(|| self.insert(key, worker.clone()))
    }

    fn insert(&mut self, key: Key, worker: Worker) -> SpotId {
        let id = self.passing(worker);
        self.index.insert(key, id);
        id
    }
}
