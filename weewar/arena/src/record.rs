//! What is kept of one game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Ending, Event, Forfeit, Game, Seat, UnitKind};

use crate::Match;
use crate::stats::WIN;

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
pub enum Outcome {
    /// It went out, whatever became of the others.
    Loss,
    /// Nobody won, and it was there at the end.
    Draw,
    /// It was the last one left.
    Win,
}

/// One line of a results file. It is from the side of the first bot of its pairing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub game: u64,
    pub result: Outcome,
    pub rounds: u32,
    /// For the first bot, then for all copies of the second.
    pub styles: [Style; 2],
    /// The first release did not write this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<Draw>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<ForfeitedSeat>,
}

/// How a game stood when it was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draw {
    pub ending: Ending,
    /// How many players share it.
    pub players: u8,
    /// The first bot's Bases, and the most that another of those players had.
    pub bases: [u32; 2],
}

impl Draw {
    /// Whether the first bot ran out of rounds while it was far ahead.
    pub fn is_stalled(self) -> bool {
        let [own, other] = self.bases;
        self.ending == Ending::RoundLimit && own > 0 && own / 2 >= other
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ForfeitedSeat {
    /// Whether it was the first bot's.
    pub first: bool,
    pub seat: Seat,
    pub round: u32,
    #[serde(flatten)]
    pub forfeit: Forfeit,
}

impl Record {
    /// `place` is the first bot's in the order of play.
    pub fn of(game: u64, played: &Match, place: usize) -> Self {
        let replay = played.replay();
        let first = replay.players().nth(place).expect("the first bot has a seat").0;
        let side = |seat| usize::from(seat != first);
        let mut styles = [Style::default(), Style::default()];
        for ((seat, _), (thought, turns)) in replay.players().zip(played.thinking()) {
            styles[side(seat)].ms += thought.as_micros() as f64 / 1000.0;
            styles[side(seat)].turns += u64::from(turns);
        }
        let mut forfeits = Vec::new();
        // Those who were in the game before its last event.
        let mut last_players = Vec::new();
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
                Event::Leave { seat, .. } => {
                    forfeits.extend(replay.forfeit(seat).cloned().map(|forfeit| ForfeitedSeat {
                        first: seat == first,
                        seat,
                        round: now.round(),
                        forfeit,
                    }));
                }
                _ => {}
            }
            last_players.splice(.., now.players());
            now.apply(event).expect("the event passed when it was recorded");
        }
        let (result, draw) = outcome(&now, &last_players, first);
        Self { game, result, rounds: now.round(), styles, draw, forfeits }
    }

    /// The first bot's share of [`WIN`]. A draw splits it among those who are left.
    pub fn points(&self) -> u16 {
        match self.result {
            Outcome::Loss => 0,
            Outcome::Draw => WIN / self.draw.map_or(2, |draw| draw.players.max(2).into()),
            Outcome::Win => WIN,
        }
    }
}

fn outcome(end: &Game, last_players: &[Seat], first: Seat) -> (Outcome, Option<Draw>) {
    match end.ending() {
        Some(Ending::Victory(winner)) if winner == first => (Outcome::Win, None),
        Some(ending) if ending.winner().is_none() && last_players.contains(&first) => {
            let others = last_players.iter().filter(|&&seat| seat != first);
            let bases = [end.bases(first), others.map(|&seat| end.bases(seat)).max().unwrap_or(0)];
            (Outcome::Draw, Some(Draw { ending, players: last_players.len() as u8, bases }))
        }
        _ => (Outcome::Loss, None),
    }
}
