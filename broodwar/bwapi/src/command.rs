//! Commands to units, and their form in the game's block.

use tempi_gather::{Action, Command, Point, UnitId};

use crate::UnitType;

const BUILD: i32 = 2;
const TRAIN: i32 = 4;
const MORPH: i32 = 5;
pub(crate) const MOVE: i32 = 10;
pub(crate) const STOP: i32 = 13;
pub(crate) const GATHER: i32 = 15;
pub(crate) const RETURN_CARGO: i32 = 16;
pub(crate) const RIGHT_CLICK_POSITION: i32 = 30;
pub(crate) const RIGHT_CLICK_UNIT: i32 = 31;

/// What a bot can tell a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnitCommand {
    /// One of a gathering technique's commands.
    Worker(Command),
    /// This building is to train that unit.
    Train(UnitId, UnitType),
    /// This larva is to turn into that unit.
    Morph(UnitId, UnitType),
    /// This worker is to put up that building, with its top left corner on that tile.
    Build(UnitId, UnitType, Point),
}

impl From<Command> for UnitCommand {
    fn from(command: Command) -> Self {
        Self::Worker(command)
    }
}

impl UnitCommand {
    /// Type, unit, target, x, y and extra.
    pub(crate) fn encode(self) -> [i32; 6] {
        match self {
            Self::Train(unit, kind) => [TRAIN, unit.0, -1, 0, 0, kind.0.into()],
            Self::Morph(unit, kind) => [MORPH, unit.0, -1, 0, 0, kind.0.into()],
            Self::Build(unit, kind, tile) => [BUILD, unit.0, -1, tile.x, tile.y, kind.0.into()],
            Self::Worker(Command { worker: UnitId(unit), action, .. }) => match action {
                Action::Gather(patch) => [GATHER, unit, patch.0, 0, 0, 0],
                Action::RightClick(target) => [RIGHT_CLICK_UNIT, unit, target.0, 0, 0, 0],
                Action::ReturnCargo => [RETURN_CARGO, unit, -1, 0, 0, 0],
                Action::Move(spot) => [MOVE, unit, -1, spot.x, spot.y, 0],
                _ => [STOP, unit, -1, 0, 0, 0],
            },
        }
    }

    /// Nothing for a command of another type, one that is shift-queued, or one far off any map.
    pub(crate) fn decode([kind, unit, target, x, y, extra]: [i32; 6]) -> Option<Self> {
        let (unit, made) = (UnitId(unit), extra.try_into().ok().map(UnitType));
        let spot = [x, y].iter().all(|&n| i16::try_from(n).is_ok()).then(|| Point::new(x, y));
        let action = match kind {
            TRAIN => return Some(Self::Train(unit, made?)),
            MORPH => return Some(Self::Morph(unit, made?)),
            BUILD => return Some(Self::Build(unit, made?, spot?)),
            _ if extra != 0 => return None,
            GATHER => Action::Gather(UnitId(target)),
            RIGHT_CLICK_UNIT => Action::RightClick(UnitId(target)),
            RETURN_CARGO => Action::ReturnCargo,
            MOVE | RIGHT_CLICK_POSITION => Action::Move(spot?),
            STOP => Action::Stop,
            _ => return None,
        };
        Some(Command::new(unit, action).into())
    }

    pub(crate) fn unit(self) -> UnitId {
        match self {
            Self::Worker(command) => command.worker,
            Self::Train(unit, _) | Self::Morph(unit, _) | Self::Build(unit, ..) => unit,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_have_bwapis_numbers() {
        let worker = |action| UnitCommand::from(Command::new(UnitId(8), action));
        for (command, record) in [
            (worker(Action::Gather(UnitId(10))), [15, 8, 10, 0, 0, 0]),
            (worker(Action::RightClick(UnitId(10))), [31, 8, 10, 0, 0, 0]),
            (worker(Action::ReturnCargo), [16, 8, -1, 0, 0, 0]),
            (worker(Action::Move(Point::new(3, 4))), [10, 8, -1, 3, 4, 0]),
            (worker(Action::Stop), [13, 8, -1, 0, 0, 0]),
            (UnitCommand::Train(UnitId(1), UnitType(7)), [4, 1, -1, 0, 0, 7]),
            (UnitCommand::Morph(UnitId(1), UnitType(41)), [5, 1, -1, 0, 0, 41]),
            (UnitCommand::Build(UnitId(1), UnitType(109), Point::new(5, 6)), [2, 1, -1, 5, 6, 109]),
        ] {
            assert_eq!((command.encode(), UnitCommand::decode(record)), (record, Some(command)));
        }
        assert_eq!(UnitCommand::decode([2, 1, -1, i32::MAX, 0, 109]), None);
    }
}
