//! From the model to an action.

mod budget;
mod plan;
mod planner;
mod style;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_rules::{Action, Credits, Game, Seat, Unit};

use self::budget::Budget;
use self::plan::{Chooser, Plan, Start};
use self::planner::Planner;
pub use self::style::Style;
use crate::features::{Decision, Position};
use crate::model::policy::{draw, softmax};
use crate::model::{Model, Value};
use crate::position::{Actor, Choice, Survey, Turn, TurnDistances};

/// Beyond this score, either way, a game is decided, and a turn gets no more than routine work.
const DECIDED: f32 = 1.0;
const ROUTINE_WORK: u32 = 2500;

/// The share of a time limit that the search may use. The rest is for playing the turn.
const SEARCH_TIME: f32 = 0.7;

/// How well the bot plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    /// The work of the search in a turn, in about microseconds; 0 for the policy alone.
    pub work: u32,
    /// The share of decisions that are made as a beginner would make them.
    pub mistakes: f32,
    /// How far choices stray from the policy's best: 0 for never, and 1 for as often as in training.
    pub temperature: f32,
    /// The most turns of a playout; 0 for a search that judges its turns by the evaluation alone.
    pub longest_playout: u8,
}

impl Skill {
    /// The policy alone, varied a little so that games differ.
    pub const HARD: Self = Self { work: 0, mistakes: 0.0, temperature: 0.3, longest_playout: 0 };
    /// A search of about ten milliseconds.
    pub const QUICK: Self =
        Self { work: 12_000, temperature: 0.0, longest_playout: 8, ..Self::HARD };
}

/// The bot `tempi`, for one seat of one game.
pub struct Champion {
    model: Arc<Model>,
    skill: Skill,
    style: Style,
    time_limit: Option<Duration>,
    rng: Pcg32,
    distances: Option<Arc<TurnDistances>>,
    turn: Option<Box<TurnUnderWay>>,
}

struct TurnUnderWay {
    round: u32,
    survey: Survey,
    turn: Turn,
    decision: Decision,
    plan: Plan,
    /// The action that was given last, with the unit that stood where it began.
    given: Option<(Actor, Action, Option<Unit>)>,
}

/// A game with a guess at what the rivals of `me` have saved, since that is hidden.
pub(crate) fn with_guessed_credits(game: &Game, me: Seat) -> Game {
    let mut guess = game.clone();
    for seat in game.players().filter(|&seat| seat != me) {
        let has_not_moved = game.round() == 1 && seat > me;
        let saved = if has_not_moved {
            game.credits(me).0.saturating_sub(game.income(me).0)
        } else {
            game.income(seat).0 / 10
        };
        guess.set_credits(seat, Credits(saved));
    }
    guess
}

/// The evaluation of a game for the player to move, from what that player sees.
pub fn evaluate(model: &Model, game: &Game) -> Value {
    let game = with_guessed_credits(game, game.current());
    let survey = Survey::new(&game, game.current(), &TurnDistances::shared(game.map()));
    model.evaluation.judge(&Position::new(&game, &survey))
}

impl Champion {
    /// The same seed gives the same play, unless there is a time limit.
    pub fn new(
        model: Arc<Model>,
        skill: Skill,
        style: Style,
        time_limit: Option<Duration>,
        seed: u64,
    ) -> Self {
        Self {
            model,
            skill,
            style,
            time_limit,
            rng: Pcg32::seed_from_u64(seed),
            distances: None,
            turn: None,
        }
    }

    /// The next action of the player to move.
    pub fn act(&mut self, game: &Game) -> Action {
        let mut now =
            self.turn.take().and_then(|now| now.after(game)).unwrap_or_else(|| self.begin(game));
        let mut scores = Vec::new();
        while let Some(actor) = now.turn.next_actor(game) {
            let TurnUnderWay { survey, turn, decision, plan, .. } = &mut *now;
            decision.describe(game, survey, turn, actor);
            let habits =
                self.rng.random_bool(self.skill.mistakes.into()).then(|| style::overlook(decision));
            self.model.score(decision, &mut scores);
            habits
                .into_iter()
                .chain([&self.style])
                .for_each(|style| style.add_to(decision, &mut scores));
            let index = if self.skill.temperature > 0.0 {
                scores.iter_mut().for_each(|score| *score /= self.skill.temperature);
                softmax(&mut scores);
                draw(&scores, self.rng.random())
            } else {
                plan.choose(actor, &decision.choices, &scores)
            };
            let choice = decision.choices[index];
            let Choice::Act(action) = choice else {
                turn.record(game, survey, actor, choice);
                continue;
            };
            if game.check(action).is_err() {
                // Somebody else has given orders in this turn.
                now = self.begin(game);
                continue;
            }
            now.given = Some((actor, action, game.unit(turn.hex_of(actor)).copied()));
            self.turn = Some(now);
            return action;
        }
        Action::EndTurn
    }

    fn begin(&mut self, game: &Game) -> Box<TurnUnderWay> {
        let deadline = self
            .time_limit
            .and_then(|limit| Instant::now().checked_add(limit.mul_f32(SEARCH_TIME)));
        let game = &with_guessed_credits(game, game.current());
        self.distances.take_if(|distances| !distances.is_for(game.map()));
        let distances = self.distances.get_or_insert_with(|| TurnDistances::shared(game.map()));
        let survey = Survey::new(game, game.current(), distances);
        let turn = Turn::new(game, &survey);
        let mut budget = Budget { left: self.skill.work.into(), deadline };
        budget.pay_position(game);
        // With less than this left, the search could try nothing but the policy's own turn.
        let least = 6 * (i64::from(self.skill.work) - budget.left);
        if budget.exceeds(least)
            && self.model.evaluation.judge(&Position::new(game, &survey)).score.abs() > DECIDED
        {
            budget.left = budget.left.min(ROUTINE_WORK.into());
        }
        let mut plan = Plan::default();
        if budget.exceeds(least) {
            let chooser = Chooser { model: &self.model, budget: &mut budget, scores: Vec::new() };
            let start = Start { game, survey: &survey, turn: &turn, style: &self.style };
            plan = Planner { chooser, start, rng: &mut self.rng }
                .plan(self.skill.longest_playout.into());
        }
        let decision = Decision::new(game, &survey);
        Box::new(TurnUnderWay { round: game.round(), survey, turn, decision, plan, given: None })
    }
}

impl TurnUnderWay {
    /// Takes in the action that was given last. None if `game` is not of this turn.
    fn after(mut self: Box<Self>, game: &Game) -> Option<Box<Self>> {
        let (actor, action, before) = self.given.take()?;
        if (game.round(), game.current()) != (self.round, self.survey.me) {
            return None;
        }
        // Every action changes what stands where it began. If nothing has, the order was lost.
        if game.unit(self.turn.hex_of(actor)).copied() == before {
            return None;
        }
        self.turn.record(game, &self.survey, actor, Choice::Act(action));
        Some(self)
    }
}
