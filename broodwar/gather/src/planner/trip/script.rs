//! The commands of one leg of a trip.

use tempi_sim::{Command, Field, Point, SolidId};

use crate::planner::frames::{COMMAND_SPACING, Frame, TURN_SPACING};
use crate::planner::model::Goal;

const MAX_COMMANDS: usize = 3;

/// A command, and the frame from the start of the leg on which it lands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimedCommand {
    at: i16,
    order: CompactCommand,
}

/// The commands that plans use, in half the room of a [`Command`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum CompactCommand {
    #[default]
    Return,
    RightClick(SolidId),
    Move(i16, i16),
}

impl TimedCommand {
    pub fn new(at: Frame, command: Command) -> Self {
        let order = match command {
            Command::RightClick(patch) => CompactCommand::RightClick(patch),
            Command::Move(to) => CompactCommand::Move(to.x as i16, to.y as i16),
            _ => CompactCommand::Return,
        };
        Self { at: at as i16, order }
    }

    pub fn at(self) -> Frame {
        self.at.into()
    }

    pub fn command(self) -> Command {
        match self.order {
            CompactCommand::Return => Command::Return,
            CompactCommand::RightClick(patch) => Command::RightClick(patch),
            CompactCommand::Move(x, y) => Command::Move(Point::new(x.into(), y.into())),
        }
    }

    pub fn is_move(self) -> bool {
        matches!(self.order, CompactCommand::Move(..))
    }
}

/// Commands in order of landing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Script {
    commands: [TimedCommand; MAX_COMMANDS],
    len: u8,
}

impl Script {
    pub fn commands(&self) -> &[TimedCommand] {
        &self.commands[..self.len.into()]
    }

    pub fn is_full(&self) -> bool {
        usize::from(self.len) == MAX_COMMANDS
    }

    /// How many more commands it can take.
    pub fn room(&self) -> usize {
        MAX_COMMANDS - usize::from(self.len)
    }

    /// Whether every patch that it clicks on is still there.
    pub fn has_live_aims(&self, field: &Field) -> bool {
        self.commands().iter().all(|timed| match timed.command() {
            Command::RightClick(aim) => field.solid(aim).is_some(),
            _ => true,
        })
    }

    pub fn has_move(&self) -> bool {
        self.commands().iter().any(|command| command.is_move())
    }

    /// This script with one more command. It must not be full.
    pub fn then(mut self, command: TimedCommand) -> Self {
        self.commands[usize::from(self.len)] = command;
        self.len += 1;
        self
    }

    pub fn without_last(self) -> Self {
        let kept = &self.commands[..usize::from(self.len.saturating_sub(1))];
        kept.iter().copied().fold(Self::default(), Self::then)
    }

    pub fn landing_on(&self, frame: Frame) -> Option<Command> {
        self.commands().iter().find(|timed| timed.at() == frame).map(|timed| timed.command())
    }

    /// The least frames from its last command to another, on a leg to `goal`.
    pub fn spacing(&self, goal: Goal) -> Frame {
        let is_turn = |last: &TimedCommand| last.command() != Command::Return;
        let only_turns = goal == Goal::Depot
            && self.commands().last().is_some_and(|last| last.at() < TURN_SPACING || is_turn(last));
        if only_turns { TURN_SPACING } else { COMMAND_SPACING }
    }

    /// The frame of the last command.
    pub fn end(&self) -> Option<Frame> {
        self.commands().last().map(|command| command.at())
    }
}

/// How far a worker has got with a leg.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub sent: Script,
    /// The first frame of the leg on which a new command can land.
    pub earliest: Frame,
}

impl Progress {
    /// What is left to send of `script`, if the worker can still follow it.
    pub fn rest_of<'a>(&self, script: &'a Script) -> Option<&'a [TimedCommand]> {
        script
            .commands()
            .strip_prefix(self.sent.commands())
            .filter(|rest| rest.first().is_none_or(|command| command.at() >= self.earliest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_can_be_followed_if_it_begins_as_sent_and_its_next_command_can_still_land() {
        let [first, second] = [5, 12].map(|at| TimedCommand::new(at, Command::Return));
        let sent = Script::default().then(first);
        let script = sent.then(second);
        assert_eq!(Progress { sent, earliest: 12 }.rest_of(&script), Some(&[second][..]));
        assert_eq!(Progress { sent, earliest: 13 }.rest_of(&script), None);
        assert_eq!(Progress { sent, earliest: 9 }.rest_of(&Script::default().then(second)), None);
    }
}
