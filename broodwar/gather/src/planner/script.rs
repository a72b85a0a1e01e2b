//! The commands of one leg of a trip.

use tempi_sim::{Command, SolidId};

use super::Frame;

/// Commands to one worker land at least this many frames apart, so that each has acted before the
/// next. Nor are they ever one latency apart: the second would be sent to a busy worker.
pub(super) const SPACING: Frame = 4;
const MAX_CUES: usize = 3;

/// A command, and the frame from the start of the leg on which it lands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cue {
    at: i16,
    /// The patch to right-click, or none for a return.
    patch: Option<SolidId>,
}

impl Cue {
    pub fn new(at: Frame, patch: Option<SolidId>) -> Self {
        Self { at: at as i16, patch }
    }

    pub fn at(self) -> Frame {
        self.at.into()
    }

    pub fn command(self) -> Command {
        self.patch.map_or(Command::Return, Command::RightClick)
    }
}

/// Cues in order of landing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Script {
    cues: [Cue; MAX_CUES],
    len: u8,
}

impl Script {
    pub fn cues(&self) -> &[Cue] {
        &self.cues[..self.len.into()]
    }

    pub fn is_full(&self) -> bool {
        usize::from(self.len) == MAX_CUES
    }

    /// This script with one more cue. It must not be full.
    pub fn then(mut self, cue: Cue) -> Self {
        self.cues[usize::from(self.len)] = cue;
        self.len += 1;
        self
    }

    /// The frame of the last cue.
    pub fn end(&self) -> Option<Frame> {
        self.cues().last().map(|cue| cue.at())
    }
}

/// How far a worker has got with a leg.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub sent: Script,
    /// The first frame of the leg on which a new command can land.
    pub earliest: Frame,
}

impl Progress {
    /// What is left to send of `script`, if the worker can still follow it.
    pub fn rest_of<'a>(&self, script: &'a Script) -> Option<&'a [Cue]> {
        script
            .cues()
            .strip_prefix(self.sent.cues())
            .filter(|rest| rest.first().is_none_or(|cue| cue.at() >= self.earliest))
    }
}
