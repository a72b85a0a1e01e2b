//! Commands on their way: which have landed, which were dropped, and how long they really take.

use tempi_sim::{Command, Order};

use super::Frame;
use super::scene::Sighting;

/// The longest latency believed.
const MAX_LATENCY: Frame = 32;
/// Until a command has been seen to land, one is given this many frames more before it is repeated.
const FIRST_PATIENCE: Frame = 12;

/// The latency as reported, corrected by what is seen.
#[derive(Default)]
pub(super) struct Latency {
    reported: Frame,
    /// `None` until a command has been seen to land.
    error: Option<Frame>,
    last_sample: Frame,
}

impl Latency {
    pub fn report(&mut self, frames: u32) {
        self.reported = frames.min(MAX_LATENCY as u32) as Frame;
    }

    pub fn frames(&self) -> Frame {
        (self.reported + self.error.unwrap_or(0)).clamp(1, MAX_LATENCY)
    }

    pub fn is_confirmed(&self) -> bool {
        self.error.is_some()
    }

    /// One odd landing may be a mix-up with a dropped command, so it takes two to change its mind.
    fn learn(&mut self, error: Frame) {
        if self.error.is_none() || self.last_sample == error {
            self.error = Some(error);
        }
        self.last_sample = error;
    }
}

struct Letter {
    command: Command,
    /// When it lands by the reported latency, and by the corrected one.
    promised: Frame,
    due: Frame,
}

/// One worker's commands that have not been seen to land, oldest first.
#[derive(Default)]
pub(super) struct Mail {
    letters: Vec<Letter>,
    /// When the last command landed or is due to.
    last_due: Option<Frame>,
}

/// What became of a worker's commands on one frame.
pub(super) struct Post {
    pub landed: Option<Command>,
    /// A command came early or late, or not at all.
    pub is_off_schedule: bool,
}

impl Mail {
    pub fn send(&mut self, command: Command, now: Frame, latency: &Latency) {
        let due = now + latency.frames();
        self.letters.push(Letter { command, promised: now + latency.reported, due });
        self.last_due = Some(due);
    }

    pub fn last_due(&self) -> Option<Frame> {
        self.last_due
    }

    /// The commands that are yet to land, each with its frame.
    pub fn on_the_way(&self, now: Frame) -> impl Iterator<Item = (Frame, Command)> + Clone {
        self.letters
            .iter()
            .filter(move |letter| letter.due > now)
            .map(|letter| (letter.due, letter.command))
    }

    /// Whether a command may still land.
    pub fn is_waiting(&self, now: Frame, latency: &Latency) -> bool {
        let patience = if latency.is_confirmed() { 0 } else { FIRST_PATIENCE };
        self.letters.last().is_some_and(|letter| letter.due + patience > now)
    }

    pub fn observe(
        &mut self,
        now: Frame,
        before: &Sighting,
        seen: &Sighting,
        latency: &mut Latency,
    ) -> Post {
        self.letters.retain(|letter| (letter.due - now).abs() <= MAX_LATENCY);
        let lateness = |place: &usize| {
            if latency.is_confirmed() { (now - self.letters[*place].due).abs() } else { 0 }
        };
        let Some(place) =
            (0..self.letters.len()).min_by_key(lateness).filter(|_| shows_landing(before, seen))
        else {
            return Post {
                landed: None,
                is_off_schedule: self.letters.iter().any(|letter| letter.due == now),
            };
        };
        let Letter { command, promised, due } = self.letters[place];
        self.letters.drain(..=place);
        latency.learn(now - promised);
        Post { landed: Some(command), is_off_schedule: due != now }
    }
}

/// A command shows on the frame on which it lands: a gathering worker turns to tidying up, and
/// any other takes its new target.
fn shows_landing(before: &Sighting, seen: &Sighting) -> bool {
    let is_leaving =
        |sighting: &Sighting| matches!(sighting.order, Some(Order::LeavePatch | Order::LeaveQueue));
    let has_picked_up = seen.carrying && !before.carrying;
    match seen.order {
        Some(Order::ResetHarvestCollision) => !is_leaving(before) && !has_picked_up,
        Some(Order::ReturnMinerals) => !before.is_gathering(),
        _ => {
            is_leaving(seen)
                || (!before.is_gathering() && seen.is_gathering() && seen.target.is_some())
        }
    }
}
