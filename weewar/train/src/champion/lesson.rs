//! The gradient that one game gives, gathered as it is played.

use std::ops::Range;

use tempi_champion::features::{CHOICE, Decision, Position, SITUATION};
use tempi_champion::model::Model;
use tempi_rules::Seat;

use super::gradient::{add_evaluation, add_policy};
use super::returns::{Moment, hindsight};

/// A choice with less chance than this is left out of the gradient, unless it was taken.
const NEGLIGIBLE: f32 = 0.01;

/// Builds matter more than single orders do, and it takes more to keep them varied.
const BUILD_ENTROPY: f32 = 2.5;

/// How much the chance of winning counts beside the lead, which is what search needs.
const ODDS_WEIGHT: f32 = 0.15;

/// A decision that was drawn from the policy.
struct Drawn {
    is_build: bool,
    situation: [f32; SITUATION],
    /// In the lesson's lists. The one that was taken comes first.
    choices: Range<usize>,
}

/// One of a seat's moments.
struct Entry {
    moment: Moment,
    /// The position, if the evaluation is to learn from this entry.
    position: Option<Position>,
    /// The decisions of the turn that began here.
    drawn: Vec<Drawn>,
}

pub(super) struct Lesson<'a> {
    pub model: &'a Model,
    gradient: Model,
    /// By seat.
    entries: [Vec<Entry>; Seat::ALL.len()],
    /// The features and chances of the choices of all decisions.
    features: Vec<[f32; CHOICE]>,
    chances: Vec<f32>,
}

impl<'a> Lesson<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (features, chances) = (Vec::with_capacity(4096), Vec::new());
        Self { model, gradient: Model::zeros(), entries: Default::default(), features, chances }
    }

    /// Notes the start or the end of one of a seat's turns.
    pub fn note(&mut self, seat: Seat, moment: Moment, position: Option<Position>) {
        self.entries[seat.index()].push(Entry { moment, position, drawn: Vec::new() });
    }

    /// Notes that a seat drew one of the choices by these chances.
    pub fn drew(&mut self, seat: Seat, decision: &Decision, chances: &[f32], taken: usize) {
        let others =
            (0..chances.len()).filter(|&index| index != taken && chances[index] >= NEGLIGIBLE);
        let Some(entry) =
            self.entries[seat.index()].last_mut().filter(|_| others.clone().next().is_some())
        else {
            return;
        };
        let first = self.chances.len();
        for index in [taken].into_iter().chain(others) {
            self.features.push(decision.features[index]);
            self.chances.push(chances[index]);
        }
        let (is_build, situation) = (decision.is_build, decision.situation);
        entry.drawn.push(Drawn { is_build, situation, choices: first..self.chances.len() });
    }

    /// Makes likelier those choices that are `right`, which must not be none.
    pub fn imitate(&mut self, decision: &Decision, chances: &[f32], right: impl Fn(usize) -> bool) {
        /// The share of the teacher's choices that is spread over all, so that none gets too unlikely to try.
        const SMOOTHING: [f32; 2] = [0.004, 0.05];
        let weight = |index: usize| f32::from(right(index)) * (chances[index] + 1e-6);
        let total: f32 = (0..chances.len()).map(weight).sum();
        let smoothing = SMOOTHING[usize::from(decision.is_build)];
        let wanted =
            |index| (1.0 - smoothing) * weight(index) / total + smoothing / chances.len() as f32;
        let slopes: Vec<_> =
            (0..chances.len()).map(|index| wanted(index) - chances[index]).collect();
        let gradient =
            if decision.is_build { &mut self.gradient.builds } else { &mut self.gradient.orders };
        add_policy(
            self.model.policy(decision.is_build),
            &decision.situation,
            &decision.features,
            &slopes,
            gradient,
        );
    }

    /// The gradient, with what hindsight teaches. `entropy` is the reward for varied choices, and the
    /// evaluation learns only if the game was `fair`.
    pub fn finish(mut self, entropy: f32, fair: bool) -> Model {
        for entries in std::mem::take(&mut self.entries) {
            let moments: Vec<_> = entries.iter().map(|entry| entry.moment).collect();
            for (entry, hindsight) in entries.iter().zip(hindsight(&moments)) {
                self.reinforce(&entry.drawn, hindsight.advantage, entropy);
                if let Some(position) = entry.position.as_ref().filter(|_| fair) {
                    let sign = if position.ours_to_move { 1.0 } else { -1.0 };
                    let slopes =
                        [sign * hindsight.errors[0], sign * ODDS_WEIGHT * hindsight.errors[1]];
                    add_evaluation(
                        &self.model.evaluation,
                        position,
                        slopes,
                        &mut self.gradient.evaluation,
                    );
                }
            }
        }
        self.gradient
    }

    /// Makes the choices of a turn likelier if it went better than expected, and else less likely.
    fn reinforce(&mut self, turn: &[Drawn], advantage: f32, entropy: f32) {
        // In a turn of many decisions, each has less to do with how it went.
        let (weight, mut slopes) = ((6.0 / (6.0 + turn.len() as f32)).sqrt(), Vec::new());
        for Drawn { is_build, situation, choices } in turn {
            let chances = &self.chances[choices.clone()];
            let total: f32 = chances.iter().sum();
            slopes.clear();
            slopes.extend(chances.iter().map(|chance| libm::logf(chance / total)));
            let mean =
                chances.iter().zip(&slopes).map(|(chance, log)| chance * log).sum::<f32>() / total;
            let entropy = entropy * if *is_build { BUILD_ENTROPY } else { 1.0 };
            for (index, (slope, chance)) in slopes.iter_mut().zip(chances).enumerate() {
                let (chance, taken) = (chance / total, f32::from(index == 0));
                *slope =
                    weight * (advantage * (taken - chance) - entropy * chance * (*slope - mean));
            }
            let gradient =
                if *is_build { &mut self.gradient.builds } else { &mut self.gradient.orders };
            add_policy(
                self.model.policy(*is_build),
                situation,
                &self.features[choices.clone()],
                &slopes,
                gradient,
            );
        }
    }
}
