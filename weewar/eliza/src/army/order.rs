//! An order that a bot has given, and what a state of the game shows to have become of it.
//!
//! A bot is asked for each order once. If the reply is lost, the army finds out from the state
//! whether the order was carried out, and with which dice, or else sends it again. So the bot is
//! shown just what it would have been shown on a perfect network.

use std::time::Instant;

use tempi_rules::{Action, Battle, Coord, Game, Hex, Position, Refusal, Stage, Unit};

use super::memory::has_two_actions;
use crate::ClientError;
use crate::wire::errors;

pub(super) struct Order {
    pub action: Action,
    pub given: Instant,
    /// How often it has been sent with no word of what became of it.
    pub unanswered: u32,
    /// How often the server has failed over it, as opposed to the network.
    pub faults: u32,
    pub last_error: Option<ClientError>,
}

/// What the server has done with an order.
pub(super) enum Effect {
    None,
    Played(Battle),
    /// A Battleship's attack harmed nobody, which no state shows, and was sent again because the
    /// [probe](Order::probe) told nothing.
    PlayedTwice(Battle),
}

impl Order {
    pub fn new(action: Action) -> Self {
        Self { action, given: Instant::now(), unanswered: 0, faults: 0, last_error: None }
    }

    pub fn failed(&mut self, error: &ClientError) {
        match error {
            ClientError::Refused(_) => {}
            ClientError::Status(403) => self.unanswered += 1,
            _ => {
                self.unanswered += 1;
                self.faults += u32::from(error.is_fault());
            }
        }
        self.last_error = Some(error.clone());
    }

    pub fn was_refused(&self) -> bool {
        matches!(self.last_error, Some(ClientError::Refused(_)))
    }

    /// An order that is never legal, but whose refusal can tell whether this one was carried out.
    ///
    /// A Battleship's first attack leaves no trace if it harms nobody, and sending it again would
    /// spend the second. So the ship is told to move onto its target. Tempi's rules refuse that
    /// with the text given here only if it has acted.
    pub fn probe(&self, before: &Game) -> Option<(Action, String)> {
        let Action::Attack { from, to, target } = self.action else { return None };
        let ship = before.unit(from).filter(|it| has_two_actions(it) && it.kind.attacks_twice())?;
        let fight = before.fight(ship, to, before.unit(target)?)?;
        let may_be_harmless = fight.dealt.chance_of(0) * fight.taken.chance_of(0) > 0.0;
        (self.unanswered > 0 && from == to && may_be_harmless).then(|| {
            (Action::Move { from, to: target }, errors::text(Refusal::NotSecondAction(ship.kind)))
        })
    }

    /// Compares the game in which the order was given with a later position of the same turn.
    pub fn effect(&self, before: &Game, now: &Position) -> Effect {
        let unit_now = |hex: Hex| {
            let at = before.board().coord(hex);
            now.units.iter().find(|unit| unit.hex == at)
        };
        let lost = |was_on: Hex, is_on: Hex| {
            let quantity = before.unit(was_on).map_or(0, |unit| unit.quantity);
            quantity.saturating_sub(unit_now(is_on).map_or(0, |unit| unit.quantity))
        };
        let has_acted = |from| unit_now(from).is_none_or(|unit| unit.stage == Stage::Done);
        let played = |has: bool| if has { Effect::Played(Battle::default()) } else { Effect::None };
        match self.action {
            _ if self.unanswered == 0 => Effect::None,
            Action::EndTurn => Effect::None,
            Action::Build { at, .. } => played(unit_now(at).is_some()),
            Action::Move { from, to } | Action::Capture { from, to } => {
                played(has_acted(from) && unit_now(to).is_some())
            }
            Action::Repair { at } => played(has_acted(at)),
            Action::Attack { from, to, .. } if from != to && unit_now(from).is_some() => {
                Effect::None
            }
            Action::Attack { from, to, target } => {
                let battle = Battle { dealt: lost(target, target), taken: lost(from, to) };
                let first_in_place = from == to && before.unit(from).is_some_and(has_two_actions);
                let finished = unit_now(to).is_some_and(|unit| unit.stage == Stage::Done);
                let attacks_twice = before.unit(from).is_some_and(|it| it.kind.attacks_twice());
                if first_in_place && attacks_twice && finished && self.unanswered > 1 {
                    Effect::PlayedTwice(battle)
                } else if has_acted(from) || battle != Battle::default() {
                    Effect::Played(battle)
                } else {
                    // An aircraft cannot attack twice, so its attack is refused once it was made.
                    played(first_in_place && self.was_refused())
                }
            }
        }
    }
}

/// Whether a game and a position have the same units on the same hexes.
pub(super) fn has_same_units(game: &Game, position: &Position) -> bool {
    let sorted = |units: &[Unit<Coord>]| {
        let mut units: Vec<_> =
            units.iter().map(|it| (it.hex, it.owner, it.kind, it.quantity)).collect();
        units.sort_unstable();
        units
    };
    sorted(&game.position().units) == sorted(&position.units)
}

/// False if the unit that has just acted has another action in the game, but none in the position.
pub(super) fn keeps_second_action(action: Action, game: &Game, position: &Position) -> bool {
    let (Action::Move { to, .. } | Action::Attack { to, .. }) = action else { return true };
    let is_done =
        |unit: &Unit<Coord>| unit.hex == game.board().coord(to) && unit.stage == Stage::Done;
    game.unit(to).is_none_or(|unit| unit.stage != Stage::Second)
        || !position.units.iter().any(is_done)
}

pub(super) fn describe(order: Action<Coord>) -> String {
    match order {
        Action::Move { from, to } => format!("the move from {from} to {to}"),
        Action::Attack { from, target, .. } => format!("the attack by {from} on {target}"),
        Action::Capture { from, to } => format!("the capture of {to} by {from}"),
        Action::Repair { at } => format!("the repair at {at}"),
        Action::Build { at, unit } => format!("the {unit} at {at}"),
        Action::EndTurn => "the end of the turn".to_owned(),
    }
}
