//! What is kept of one game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Event, UnitKind};

use crate::Match;

/// How a bot played, summed over its games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Style {
    /// The turns that it played.
    pub turns: u64,
    /// The time that it thought, by the clock on the wall.
    pub ms: f64,
    /// The attacks that it made.
    pub attacks: u64,
    /// The captures that it began.
    pub captures: u64,
    /// The credits that its attacks destroyed, by price and health.
    pub dealt: u64,
    /// The credits that the answers to them cost it.
    pub taken: u64,
    /// The units that it built.
    pub built: BTreeMap<UnitKind, u64>,
}

impl Style {
    pub(crate) fn add(&mut self, other: &Self) {
        let add = |sum: &mut u64, more| *sum = sum.saturating_add(more);
        add(&mut self.turns, other.turns);
        add(&mut self.attacks, other.attacks);
        add(&mut self.captures, other.captures);
        add(&mut self.dealt, other.dealt);
        add(&mut self.taken, other.taken);
        self.ms += other.ms;
        for (&kind, &count) in &other.built {
            add(self.built.entry(kind).or_default(), count);
        }
    }

    /// The mean time for a turn.
    pub fn ms_per_turn(&self) -> f64 {
        self.ms / self.turns.max(1) as f64
    }
}

/// How a game went for the first bot of its pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Loss,
    Draw,
    Win,
}

/// One line of a results file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub game: u64,
    pub result: Outcome,
    pub rounds: u32,
    /// For the first bot of the pairing, then the second.
    pub styles: [Style; 2],
}

impl Record {
    pub fn of(game: u64, played: &Match, swapped: bool) -> Self {
        let replay = played.replay();
        let side = |seat| usize::from((replay.settings().seats.first() != Some(&seat)) != swapped);
        let mut styles = [Style::default(), Style::default()];
        for ((seat, _), (thought, turns)) in replay.players().zip(played.thinking()) {
            (styles[side(seat)].ms, styles[side(seat)].turns) =
                (thought.as_micros() as f64 / 1000.0, turns.into());
        }
        let mut now = replay.start().clone();
        for &event in replay.events() {
            let style = &mut styles[side(now.current())];
            let point = |at| {
                now.board()
                    .hex(at)
                    .and_then(|hex| now.unit(hex))
                    .map_or(0, |unit| unit.kind.cost().0)
            };
            match event {
                Event::Act {
                    action: Action::Attack { from, target, .. },
                    battle: Some(battle),
                } => {
                    style.attacks += 1;
                    style.dealt += u64::from(point(target) * u32::from(battle.dealt) / 10);
                    style.taken += u64::from(point(from) * u32::from(battle.taken) / 10);
                }
                Event::Act { action: Action::Capture { .. }, .. } => style.captures += 1,
                Event::Act { action: Action::Build { unit, .. }, .. } => {
                    *style.built.entry(unit).or_default() += 1
                }
                _ => {}
            }
            now.apply(event).expect("the event passed when it was recorded");
        }
        let winner = now.ending().and_then(|ending| ending.winner());
        let result = winner.map_or(Outcome::Draw, |seat| [Outcome::Win, Outcome::Loss][side(seat)]);
        Self { game, result, rounds: now.round(), styles }
    }
}
