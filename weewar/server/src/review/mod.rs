//! The review of one player's part in a finished game: the turns that cost them most.
//!
//! A turn's cost is the chance to win that the bot's turn would have left, less the chance that
//! the player's left, both without the luck of the dice. [`outcome`] works those chances out.
//!
//! Every turn is first compared with a quick bot's. The few that look worst are then compared with
//! a stronger bot's, with new seeds, so that a turn is not blamed for one chance error of the first
//! look. The work comes in small steps, between which others get their turn on the cores.

mod outcome;
#[cfg(test)]
mod tests;
mod turns;

use tempi_bots::{Level, explain};
use tempi_rules::{Event, Game, Refusal, Seat};

pub(crate) use outcome::Outcome;
use outcome::{bot, chance_as_rolled, log_odds, play_turn};
pub(crate) use turns::{Overview, Turn};

/// How many turns a review shows.
const SHOWN: usize = 3;
/// How many get the second look.
const SHORTLIST: usize = 6;
/// The answers of the others that the second look takes the mean of.
const ANSWERS: u64 = 3;
/// The least by which the bot's turn must be better, in log-odds. In an even game that is half a
/// point, and in a one-sided one it still leaves turns to learn from.
const LEAST_GAP: f32 = 0.02;

/// A turn beside the one that the bot would have played.
pub(crate) struct Comparison {
    pub turn: Turn,
    pub played: Outcome,
    /// The chance to win that it left with its dice, if it rolled any.
    pub as_rolled: Option<f32>,
    pub bots_events: Vec<Event>,
    /// The reasons for each of those but the last, which ends the turn.
    pub reasons: Vec<tempi_bots::Step>,
    pub bots: Outcome,
}

impl Comparison {
    fn new(turn: Turn) -> Self {
        let seed = turn.first as u64;
        let mut reasons = explain(&turn.start, &mut bot(Level::Normal, seed)).steps;
        let mut actions = reasons.iter().map(|step| step.action);
        let bots_events = play_turn(&mut turn.start.clone(), |game| {
            actions.next().and_then(|action| action.hexes(game.board()).ok())
        });
        reasons.truncate(bots_events.len());
        let seeds = seed + 1..seed + 1 + ANSWERS;
        let outcome = |events| Outcome::of(&turn.start, events, seeds.clone());
        let (played, bots) = (outcome(&turn.events), outcome(&bots_events));
        let as_rolled = chance_as_rolled(&turn.start, &turn.events, seeds);
        Self { turn, played, as_rolled, bots_events, reasons, bots }
    }

    pub fn cost(&self) -> f32 {
        self.bots.by_choices - self.played.by_choices
    }
}

fn rough_cost(turn: &Turn) -> f32 {
    let (seat, seed) = (turn.start.current(), turn.first as u64);
    let mut bot = bot(Level::Quick, seed);
    let bots = play_turn(&mut turn.start.clone(), |game| Some(bot.act(&game.seen_by(seat))));
    let chance = |events| Outcome::of(&turn.start, events, seed..seed + 1).by_choices;
    chance(&bots) - chance(&turn.events)
}

/// A review at any stage. The same game always gets the same one.
pub(crate) struct Review {
    pub overview: Overview,
    unseen: Vec<Turn>,
    /// With their rough costs, the highest last.
    shortlist: Vec<(f32, Turn)>,
    /// The costliest first.
    compared: Vec<Comparison>,
    steps: usize,
}

impl Review {
    /// The review of a seat's turns, from the event of index `from` on.
    pub fn new(start: Game, events: &[Event], from: usize, seat: Seat) -> Result<Self, Refusal> {
        let (overview, unseen) = turns::read(start, events, from, seat)?;
        let steps = unseen.len() + unseen.len().min(SHORTLIST);
        Ok(Self { overview, unseen, shortlist: Vec::new(), compared: Vec::new(), steps })
    }

    /// Does the next piece of work, which is about one turn.
    pub fn step(&mut self) {
        if let Some(turn) = self.unseen.pop() {
            self.shortlist.push((rough_cost(&turn), turn));
            self.shortlist.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.shortlist.drain(..self.shortlist.len().saturating_sub(SHORTLIST));
        } else if let Some((_, turn)) = self.shortlist.pop() {
            self.compared.push(Comparison::new(turn));
            self.compared.retain(|it| {
                log_odds(it.bots.by_choices) - log_odds(it.played.by_choices) >= LEAST_GAP
            });
            self.compared.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
            self.compared.truncate(SHOWN);
        }
    }

    /// The share of the steps that is done.
    pub fn progress(&self) -> f32 {
        let second_looks = (self.shortlist.len() + self.unseen.len()).min(SHORTLIST);
        1.0 - (self.unseen.len() + second_looks) as f32 / self.steps.max(1) as f32
    }

    /// The turns that cost most, once all the work is done.
    pub fn costliest(&self) -> Option<&[Comparison]> {
        (self.unseen.is_empty() && self.shortlist.is_empty()).then_some(&self.compared)
    }
}
