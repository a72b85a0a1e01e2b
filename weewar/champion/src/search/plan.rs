//! A plan for a turn: the policy's best choices, but for a few that the search prefers.

use tempi_rules::{Action, Battle, Game, Hex, SeededDice};

use super::budget::Budget;
use super::style::Style;
use crate::features::Decision;
use crate::model::Model;
use crate::model::policy::best;
use crate::position::{Actor, Choice, Survey, Turn};

/// A preference is dropped once the policy scores it this far below its best, as after bad dice.
const MOST_REGRET: f32 = 9.0;

/// The other choices of a decision that are kept for trying, and how far below the best they may score.
const ALTERNATIVES: usize = 4;
const WORTH_TRYING: f32 = 7.0;

/// The choices that the search prefers to the policy's.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan(pub Vec<(Actor, Choice)>);

impl Plan {
    /// The index of the choice to take.
    pub fn choose(&self, actor: Actor, choices: &[Choice], scores: &[f32]) -> usize {
        let first = best(scores);
        let mut preferred = self.0.iter().rev().filter(|entry| entry.0 == actor);
        let offered =
            preferred.find_map(|entry| choices.iter().position(|&choice| choice == entry.1));
        offered.filter(|&index| scores[first] - scores[index] < MOST_REGRET).unwrap_or(first)
    }
}

/// One decision of a rehearsal.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub actor: Actor,
    pub choice: Choice,
    /// How far the choice scores below the policy's best.
    pub regret: f32,
    /// The next best choices, each with its regret.
    pub alternatives: Vec<(Choice, f32)>,
}

/// The model, with the room that it needs to decide.
pub(super) struct Chooser<'a> {
    pub model: &'a Model,
    pub budget: &'a mut Budget,
    pub scores: Vec<f32>,
}

/// A turn of one player, as far as it has got.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub game: &'a Game,
    pub survey: &'a Survey,
    pub turn: &'a Turn,
    pub style: &'a Style,
}

/// How battles go in the search's own games. It never knows the real dice.
#[derive(Clone, Copy)]
pub(super) enum Luck {
    Typical,
    /// The same attack gets the same dice whatever else is played, so plans are compared on equal terms.
    Seeded(u64),
}

impl Luck {
    fn battle(self, game: &Game, action: Action) -> Battle {
        let Action::Attack { from, to, target } = action else { return Battle::default() };
        let fight = game
            .unit(from)
            .zip(game.unit(target))
            .and_then(|(unit, enemy)| game.fight(unit, to, enemy));
        let place = |hex: Hex| hex.index() as u64;
        fight.map_or_else(Battle::default, |fight| match self {
            Self::Typical => fight.typical(),
            Self::Seeded(seed) => {
                fight.roll(&mut SeededDice::new(seed ^ place(target) << 16 ^ place(from)))
            }
        })
    }
}

impl Chooser<'_> {
    /// Plays the rest of a turn by a plan, and returns the game after it.
    ///
    /// The `steps` that are given are taken as they are. Those that follow are added to them.
    pub fn rehearse(
        &mut self,
        start: Start,
        plan: &Plan,
        luck: Luck,
        steps: &mut Vec<Step>,
    ) -> Game {
        let Start { survey, style, .. } = start;
        let (mut game, mut turn) = (start.game.clone(), start.turn.clone());
        let (mut decision, mut taken) = (Decision::new(start.game, survey), 0);
        let is_ours = |game: &Game| game.ending().is_none() && game.current() == survey.me;
        while is_ours(&game)
            && let Some(actor) = turn.next_actor(&game)
        {
            if taken == steps.len() {
                decision.describe(&game, survey, &turn, actor);
                self.budget.pay_decision(&decision);
                self.model.score(&decision, &mut self.scores);
                style.add_to(&decision, &mut self.scores);
                let index = plan.choose(actor, &decision.choices, &self.scores);
                steps.push(self.step(
                    actor,
                    &decision.choices,
                    index,
                    matches!(luck, Luck::Typical),
                ));
            }
            let choice = steps[taken].choice;
            if let Choice::Act(action) = choice {
                game.play_unchecked(action, luck.battle(&game, action));
            }
            turn.record(&game, survey, actor, choice);
            taken += 1;
        }
        if is_ours(&game) {
            game.play_unchecked(Action::EndTurn, Battle::default());
        }
        game
    }

    fn step(
        &self,
        actor: Actor,
        choices: &[Choice],
        index: usize,
        with_alternatives: bool,
    ) -> Step {
        let highest = self.scores[best(&self.scores)];
        let mut alternatives = Vec::new();
        if with_alternatives {
            let regrets =
                choices.iter().zip(&self.scores).map(|(&choice, score)| (choice, highest - score));
            alternatives.extend(
                regrets
                    .filter(|&(choice, regret)| regret < WORTH_TRYING && choice != choices[index]),
            );
            alternatives.sort_by(|a, b| a.1.total_cmp(&b.1));
            alternatives.truncate(ALTERNATIVES);
        }
        Step { actor, choice: choices[index], regret: highest - self.scores[index], alternatives }
    }
}
