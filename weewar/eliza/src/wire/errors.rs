//! The texts of refusals. Clients compare them exactly, so the odd capitals and full stops stay.
#![allow(missing_docs)]

use tempi_rules::Refusal;

pub const GAME_NOT_FOUND: &str = "Game not found";
pub const NOT_YOUR_TURN: &str = "Not your turn.";
pub const NOT_RUNNING: &str = "Game is not running.";
pub const ALREADY_ACCEPTED: &str = "You have already accepted the invitation.";
pub const CANNOT_DECLINE: &str = "Cannot decline an invitation.";
pub const CANNOT_REMIND: &str = "Can not remind current player.";
pub const CANNOT_SURRENDER: &str = "Can not surrender.";
pub const ALREADY_DELETED: &str = "Game has already been deleted.";
pub const NOT_YOUR_TERRAIN: &str = "Not your terrain.";
pub const NOT_ENOUGH_CREDITS: &str = "Not enough credits.";
pub const CANNOT_BUILD: &str = "This Terrain cannot build the requested unit.";
pub const ALREADY_BUILT: &str = "Cannot build any more units in this turn on this coordinate.";
pub const BLOCKED: &str = "Blocked by a unit.";
pub const UNIT_NOT_FOUND: &str = "Unit not found";
pub const NOT_YOUR_UNIT: &str = "Not your Unit.";
pub const UNIT_DONE: &str = "Unit is done.";

/// The original server's text for a refusal by the rules, or a plain sentence where none is known.
pub fn text(refusal: Refusal) -> String {
    let known = match refusal {
        Refusal::GameOver => NOT_RUNNING,
        Refusal::NoUnit(_) => UNIT_NOT_FOUND,
        Refusal::NotYourUnit(_) => NOT_YOUR_UNIT,
        Refusal::UnitDone(_) => UNIT_DONE,
        Refusal::Occupied(_) => BLOCKED,
        Refusal::NotYourBuilding(_) => NOT_YOUR_TERRAIN,
        Refusal::CannotBuild { .. } => CANNOT_BUILD,
        Refusal::AlreadyBuilt(_) => ALREADY_BUILT,
        Refusal::TooDear { .. } => NOT_ENOUGH_CREDITS,
        other => {
            let mut sentence = format!("{other}.");
            sentence[..1].make_ascii_uppercase();
            return sentence;
        }
    };
    known.to_owned()
}
