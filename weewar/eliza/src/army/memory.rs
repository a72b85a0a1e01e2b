//! What ELIZA does not show, kept from order to order, from turn to turn and over a restart.
//!
//! A memory is written *before* each order, together with that order. Whether the reply is lost or
//! the process is killed, the next state that is read then shows if the order was carried out.

use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Coord, Game, Position, Seat, Stage, Unit, UnitKind};

use crate::wire::{CAPTURE_BEGUN, CAPTURE_DUE};

/// The hidden part of a game, at one moment of one account's turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Memory {
    pub version: u32,
    map: u32,
    round: u32,
    captures: Vec<Capture>,
    /// Aircraft and Battleships that have used their first action.
    second: Vec<Coord>,
    /// For gang-up: the defender's hex and the attacker's.
    attacks: Vec<(Coord, Coord)>,
    /// The order about to be sent, if it would change the two lists above.
    pub sent: Option<Sent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Capture {
    at: Coord,
    owner: Seat,
    unit: UnitKind,
    quantity: u8,
    turns_left: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sent {
    from: Coord,
    to: Coord,
    attack: Option<Attack>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Attack {
    target: Coord,
    /// The attacker's and the defender's, before the battle.
    quantities: (u8, u8),
    /// Whether it would most likely leave no trace: a first action that harms neither side.
    traceless: bool,
}

/// Whether ELIZA would still show a unit as unfinished after its next action.
pub(super) fn has_two_actions<At>(unit: &Unit<At>) -> bool {
    unit.stage == Stage::Ready && unit.has_second_action()
}

impl Memory {
    pub const VERSION: u32 = 1;

    /// The memory of `game` just before `next`, which the rules allow, is sent.
    pub fn before(next: Action, game: &Game, map: u32) -> Self {
        let Position { round, units, attacks, .. } = game.position();
        let capture = |&Unit { hex, owner, kind, quantity, capture_left, .. }| Capture {
            at: hex,
            owner,
            unit: kind,
            quantity,
            turns_left: capture_left,
        };
        Self {
            version: Self::VERSION,
            map,
            round,
            captures: units.iter().filter(|unit| unit.is_capturing()).map(capture).collect(),
            second: units.iter().filter(|it| it.stage == Stage::Second).map(|it| it.hex).collect(),
            attacks,
            sent: Sent::of(next, game),
        }
    }

    /// Puts back what `position`, as read on this account's turn, does not show.
    pub fn restore(memory: Option<&Self>, position: &mut Position, map: u32) {
        let (round, me) = (position.round, position.current);
        let memory = memory.filter(|memory| memory.map == map);
        let this_turn = memory.filter(|memory| memory.round == round);
        let last_turn = memory.filter(|memory| memory.round == round - 1);
        for unit in position.units.iter_mut().filter(|unit| unit.is_capturing()) {
            unit.capture_left = if let Some(memory) = this_turn {
                memory.capture_by(unit).unwrap_or(CAPTURE_BEGUN)
            } else if let Some(memory) = last_turn.filter(|_| unit.owner != me) {
                // One that was due has ended since, so this is another.
                let goes_on = memory.capture_by(unit) == Some(CAPTURE_BEGUN);
                if goes_on { CAPTURE_DUE } else { CAPTURE_BEGUN }
            } else {
                // Exact for our own at the start of a turn; for an enemy's, the worse case.
                let turns_begun = if unit.owner <= me { round } else { round - 1 };
                if turns_begun > 1 { CAPTURE_DUE } else { CAPTURE_BEGUN }
            };
        }
        let Some(memory) = this_turn else { return };
        let played = memory.sent.filter(|sent| sent.was_played(position));
        position.attacks.clone_from(&memory.attacks);
        position.attacks.extend(played.and_then(|sent| Some((sent.attack?.target, sent.to))));
        for unit in &mut position.units {
            let acted =
                memory.second.contains(&unit.hex) || played.is_some_and(|it| it.to == unit.hex);
            if acted && has_two_actions(unit) {
                unit.stage = Stage::Second;
            }
        }
    }

    /// The turns that were left to this unit's capture. A capturer cannot repair, so one that is
    /// stronger than before has taken the place of another.
    fn capture_by(&self, unit: &Unit<Coord>) -> Option<u8> {
        let same = |it: &&Capture| {
            (it.at, it.owner, it.unit) == (unit.hex, unit.owner, unit.kind)
                && it.quantity >= unit.quantity
        };
        self.captures.iter().find(same).map(|capture| capture.turns_left)
    }
}

impl Sent {
    fn of(action: Action, game: &Game) -> Option<Self> {
        let coord = |hex| game.board().coord(hex);
        match action {
            // Even a second move: if the unit is not finished after it, it was its first.
            Action::Move { from, to } if game.unit(from)?.has_second_action() => {
                Some(Self { from: coord(from), to: coord(to), attack: None })
            }
            Action::Attack { from, to, target } => {
                let (attacker, defender) = (game.unit(from)?, game.unit(target)?);
                let fight = game.fight(attacker, to, defender)?;
                let harmless = fight.dealt.chance_of(0) * fight.taken.chance_of(0);
                let attack = Attack {
                    target: coord(target),
                    quantities: (attacker.quantity, defender.quantity),
                    traceless: has_two_actions(attacker) && harmless > 0.5,
                };
                Some(Self { from: coord(from), to: coord(to), attack: Some(attack) })
            }
            _ => None,
        }
    }

    fn was_played(&self, now: &Position) -> bool {
        let unit = |at| now.units.iter().find(|unit| unit.hex == at);
        let Some(actor) = unit(self.from) else { return true };
        self.attack.filter(|_| self.from == self.to).is_some_and(|attack| {
            let quantities = (actor.quantity, unit(attack.target).map_or(0, |it| it.quantity));
            actor.stage == Stage::Done || quantities != attack.quantities || attack.traceless
        })
    }
}
