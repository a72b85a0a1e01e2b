//! Orders that our rules allow and the server does not take.
//!
//! Asked again about the same game, a bot would give the same order again. So for the rest of the
//! turn it is shown a game in which that order is not possible.

use tempi_rules::{Action, Coord, Game, Position, Settings, Stage, UnitKind};

use super::memory::has_two_actions;
use crate::ClientError;
use crate::wire::errors;

const ABOUT_THE_BUILDING: [&str; 3] =
    [errors::NOT_YOUR_TERRAIN, errors::BLOCKED, errors::ALREADY_BUILT];

#[derive(Default)]
pub(super) struct RefusedOrders {
    /// Units that may have their second action at most.
    second: Vec<Coord>,
    done: Vec<Coord>,
    buildings: Vec<Coord>,
    kinds: Vec<UnitKind>,
}

impl RefusedOrders {
    pub fn add(&mut self, action: Action, game: &Game, error: &ClientError) {
        let coord = |hex| game.board().coord(hex);
        match action {
            Action::Build { at, unit } => match error {
                // Most likely the kind is disabled, which the state of 2008 does not show.
                ClientError::Refused(text) if !ABOUT_THE_BUILDING.contains(&text.as_str()) => {
                    self.kinds.push(unit);
                }
                _ => self.buildings.push(coord(at)),
            },
            Action::Move { from, .. }
            | Action::Attack { from, .. }
            | Action::Capture { from, .. }
            | Action::Repair { at: from } => {
                // Perhaps it used its first action at a time that we have no memory of.
                let fresh = game.unit(from).is_some_and(has_two_actions);
                if fresh { &mut self.second } else { &mut self.done }.push(coord(from));
            }
            Action::EndTurn => {}
        }
    }

    pub fn apply(&self, settings: &mut Settings, position: &mut Position) {
        settings.disabled.extend(&self.kinds);
        for building in &mut position.buildings {
            building.built |= self.buildings.contains(&building.at);
        }
        for unit in &mut position.units {
            if self.done.contains(&unit.hex) {
                unit.stage = Stage::Done;
            } else if has_two_actions(unit) && self.second.contains(&unit.hex) {
                unit.stage = Stage::Second;
            }
        }
    }
}
