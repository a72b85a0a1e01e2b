//! One game of an environment: the learner's choices, the opponents' turns, and the rewards.

use std::sync::Arc;

use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempi_bots::Bot;
use tempi_rules::{
    Action, Credits, Departure, Ending, Event, Fault, Fight, Forfeit, Game, MAX_QUANTITY, Seat,
    SeededDice,
};

use super::choice::Choice;
use super::encoder::{in_range, masked};
use super::observation::{Asked, Observation};
use super::scenario::{Scenario, Start};
use crate::convert::invalid;
use crate::weewar::{Host, Replay, failure};

/// What a building counts for in the shaped reward, in credits.
const BUILDING_WORTH: f64 = 600.0;

/// What a step has brought one player.
#[derive(Clone, Copy, Default, IntoPyObject)]
pub struct Outcome(pub f64, pub bool, pub bool);

impl Outcome {
    pub fn ends_episode(self) -> bool {
        self.1 || self.2
    }
}

struct Opponent {
    seat: Seat,
    name: String,
    bot: Box<dyn Bot>,
}

pub struct Episode {
    pub seed: u64,
    /// The seed of the episode that follows, unless the user gives one.
    pub next_seed: u64,
    /// Which of the scenario's maps it is on.
    pub map: usize,
    pub game: Game,
    /// The seat that plays against the opponents, if there are any.
    pub learner: Option<Seat>,
    /// Every action given so far. With the seed, they make the episode again.
    pub actions: Vec<u32>,
    /// Who has lost by giving a masked action.
    pub disqualified: Vec<Seat>,
    /// Whether it takes no further step: its end has been reported, or a step failed halfway.
    pub closed: bool,
    choice: Choice,
    events: Vec<Event>,
    dice: SeededDice,
    opponents: Vec<Opponent>,
    host: Arc<Host>,
    /// Each seat's share of all the pieces when it was last rewarded.
    shares: [f64; 6],
    /// The seats that have had their last reward.
    settled: [bool; 6],
}

pyo3::import_exception!(gymnasium.error, ResetNeeded);

pub fn needs_reset() -> PyErr {
    ResetNeeded::new_err("no episode is under way: call reset() first")
}

impl Episode {
    /// The start of the game. [`Episode::let_opponents_play`] must follow.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        // It has to fit NumPy's signed integers.
        let next_seed = random.random::<u64>() >> 1;
        let dice = SeededDice::new(random.random());
        let map = random.random_range(0..scenario.starts.len() as u32) as usize;
        let Start { settings, game, .. } = &scenario.starts[map];
        let mut seats = Vec::from_iter(settings.seats.iter().copied());
        let place = scenario.seat.unwrap_or(random.random_range(0..seats.len() as u32) as usize);
        let learner = (!scenario.opponents.is_empty()).then(|| seats.remove(place));
        let host = Arc::default();
        let opponent = |(seat, player): (_, &crate::weewar::Player)| Opponent {
            seat,
            name: player.name(),
            bot: player.build(&host, random.random()),
        };
        let opponents =
            seats.into_iter().zip(scenario.opponents.iter().cycle()).map(opponent).collect();
        let mut choice = Choice::default();
        choice.begin(game);
        Self {
            seed,
            next_seed,
            map,
            game: game.clone(),
            learner,
            actions: Vec::new(),
            disqualified: Vec::new(),
            closed: false,
            choice,
            events: Vec::new(),
            dice,
            opponents,
            host,
            shares: shares(game),
            settled: [false; 6],
        }
    }

    pub fn seats<'a>(&self, scenario: &'a Scenario) -> impl Iterator<Item = Seat> + use<'a> {
        scenario.starts[self.map].settings.seats.iter().copied()
    }

    /// A seat's place in the order of play.
    pub fn place(&self, scenario: &Scenario, seat: Seat) -> usize {
        self.seats(scenario).take_while(|&other| other != seat).count()
    }

    pub fn is_over_for(&self, seat: Seat) -> bool {
        self.game.ending().is_some() || !self.game.is_playing(seat)
    }

    pub fn observe(&self, scenario: &Scenario, seat: Seat, to: Observation<'_>) {
        to.write(&scenario.starts[self.map].grid, &self.game, seat, self.asked(seat));
    }

    pub fn asked(&self, seat: Seat) -> Asked<'_> {
        match self.game.current() {
            _ if self.is_over_for(seat) => Asked::Over,
            current if current == seat => Asked::Choice(&self.choice),
            _ => Asked::Nothing,
        }
    }

    /// Takes one action of the current player. Returns whether the game has changed.
    pub fn act(&mut self, scenario: &Scenario, action: i64) -> PyResult<bool> {
        let (grid, seat) = (&scenario.starts[self.map].grid, self.game.current());
        let action = in_range(action, grid.cells)?;
        if self.closed {
            return Err(needs_reset());
        }
        // On some maps the opponents can end the game before the learner's first turn.
        let changed = self.is_over_for(self.observer())
            || match self.choice.choose(grid, &self.game, action) {
                Ok(None) => false,
                Ok(Some(order)) => {
                    let is_attack = matches!(order, Action::Attack { .. });
                    let fight =
                        if is_attack { self.game.check(order).map_err(invalid)? } else { None };
                    self.play(order, fight);
                    true
                }
                Err(_) if scenario.strict => return Err(masked(action)),
                Err(_) => {
                    let event = Event::Leave { seat, how: Departure::Abandoned };
                    self.game.apply(event).map_err(invalid)?;
                    self.events.push(event);
                    self.disqualified.push(seat);
                    true
                }
            };
        self.actions.push(action as u32);
        if changed && !self.opponents_are_due() {
            self.choice.begin(&self.game);
        }
        Ok(changed)
    }

    fn play(&mut self, action: Action, fight: Option<Fight>) {
        let battle = fight.map(|fight| fight.roll(&mut self.dice));
        self.game.play_unchecked(action, battle.unwrap_or_default());
        self.events.push(Event::Act { action: action.coords(self.game.board()), battle });
    }

    pub fn opponents_are_due(&self) -> bool {
        self.learner.is_some_and(|seat| !self.is_over_for(seat) && self.game.current() != seat)
    }

    /// Plays until it is the learner's turn. An opponent that fails is an error, never a win.
    pub fn let_opponents_play(&mut self) -> PyResult<()> {
        if !self.opponents_are_due() {
            return Ok(());
        }
        self.closed = true;
        let mut seen = self.game.clone();
        while self.opponents_are_due() {
            let seat = self.game.current();
            seen.clone_from(&self.game);
            for other in Seat::ALL.into_iter().filter(|&other| other != seat) {
                seen.set_credits(other, Credits(0));
            }
            let opponent = self.opponents.iter_mut().find(|it| it.seat == seat);
            let Opponent { bot, name, .. } = opponent.expect("every other seat has an opponent");
            let refused = |refusal| Forfeit::new(Fault::IllegalAction, format!("{refusal}"));
            let checked = |action| Ok((action, self.game.check(action).map_err(refused)?));
            match bot.try_act(&seen).and_then(checked) {
                Ok((action, fight)) => self.play(action, fight),
                Err(forfeit) => return self.host.check().and(Err(failure(name, &forfeit))),
            }
        }
        self.choice.begin(&self.game);
        self.closed = false;
        Ok(())
    }

    /// Whose view the caller is shown: the learner's, or else that of the player to move.
    pub fn observer(&self) -> Seat {
        self.learner.unwrap_or(self.game.current())
    }

    /// What every player has gained since it was last asked. At the end, this closes the episode.
    pub fn settle_all(&mut self, scenario: &Scenario) -> [Outcome; 6] {
        let mut outcomes = [Outcome::default(); 6];
        for (outcome, seat) in outcomes.iter_mut().zip(self.seats(scenario)) {
            if !self.settled[seat.index()] {
                *outcome = self.settle(scenario, seat);
                self.settled[seat.index()] = outcome.ends_episode();
            }
        }
        self.closed = self.game.ending().is_some();
        outcomes
    }

    /// The same for the learner alone, whose episode also ends when it is out.
    pub fn settle_learner(&mut self, scenario: &Scenario) -> PyResult<Outcome> {
        let outcome = self.settle(scenario, self.observer());
        self.closed = outcome.ends_episode();
        if self.game.ending().is_some() {
            for Opponent { seat, bot, .. } in &mut self.opponents {
                bot.finish(&self.game.seen_by(*seat));
            }
            self.host.check()?;
        }
        Ok(outcome)
    }

    /// What a seat has gained since it was last asked.
    fn settle(&mut self, scenario: &Scenario, seat: Seat) -> Outcome {
        let mut shaped = 0.0;
        if scenario.shaping != 0.0 {
            let share = shares(&self.game)[seat.index()];
            shaped = scenario.shaping * (share - self.shares[seat.index()]);
            self.shares[seat.index()] = share;
        }
        match self.game.ending() {
            Some(Ending::NobodyLeft) => Outcome(shaped, true, false),
            _ if !self.game.is_playing(seat) => Outcome(shaped - 1.0, true, false),
            None => Outcome(shaped, false, false),
            Some(Ending::Victory(_)) => Outcome(shaped + 1.0, true, false),
            Some(Ending::RoundLimit) => Outcome(shaped, false, true),
            Some(_) => Outcome(shaped, true, false),
        }
    }

    pub fn replay(&self, scenario: &Scenario) -> PyResult<Replay> {
        let name = |(place, seat)| match self.opponents.iter().find(|it| it.seat == seat) {
            Some(opponent) => opponent.name.clone(),
            None if self.learner.is_some() => "learner".into(),
            None => format!("player_{place}"),
        };
        let names = self.seats(scenario).enumerate().map(name).collect();
        Replay::of(self.game.map(), &scenario.starts[self.map].settings, names, &self.events)
    }
}

/// Each seat's share of the worth of all units and buildings, over those still in the game.
///
/// Credits are left out, since the others' are hidden.
fn shares(game: &Game) -> [f64; 6] {
    let mut worth = [0.0; 6];
    for unit in game.units() {
        let health = f64::from(unit.quantity) / f64::from(MAX_QUANTITY);
        // A capture is worth a part of its building, so that its reward does not wait two turns.
        let capture = if unit.is_capturing() { BUILDING_WORTH / 2.0 } else { 0.0 };
        worth[unit.owner.index()] += f64::from(unit.kind.cost().0) * health + capture;
    }
    for owner in game.board().buildings().iter().filter_map(|&hex| game.owner(hex)) {
        worth[owner.index()] += BUILDING_WORTH;
    }
    let total: f64 = game.players().map(|seat| worth[seat.index()]).sum();
    Seat::ALL.map(|seat| if game.is_playing(seat) { worth[seat.index()] / total } else { 0.0 })
}
