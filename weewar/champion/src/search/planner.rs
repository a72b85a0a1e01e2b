//! The search: it varies the policy's turn, and then plays the best variants on against the reply.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use tempi_rules::{Game, Seat};

use super::plan::{Chooser, Luck, Plan, Start, Step};
use super::style::Style;
use crate::features::Position;
use crate::position::{Actor, Choice, Survey, Turn};

/// The score of a game that is won.
const WON: f32 = 4.0;

/// What the evaluation right after a turn counts for, beside one that has seen the reply.
const FIRST_VALUE: f32 = 0.5;

/// What a plan's score loses for each point by which the policy likes its choices less than the best.
const COST_OF_REGRET: f32 = 0.001;
/// The same for a personality, whose leanings the evaluation knows nothing of.
const COST_OF_REGRET_WITH_STYLE: f32 = 0.015;

/// Of a budget of so many turns, the turns that go into varying and the length of a playout are these
/// times the square root. So a larger budget goes more and more into playouts.
const VARYING: f32 = 3.0;
const DEPTH: f32 = 0.45;

/// With fewer turns than this left for them, playouts are too few to tell plans apart.
const LEAST_FOR_PLAYOUTS: f32 = 12.0;

/// The share of the playouts' work that plays each candidate out once, and the most candidates.
const FIRST_ROUND: f32 = 0.35;
const MOST_PLAYED_OUT: f32 = 32.0;

/// How fast a change gets less likely to be tried as the policy likes it less, and how much likelier
/// it is if it concerns an attack, a capture or a build.
const FOCUS: f32 = 0.4;
const WEIGHTY: f32 = 3.0;

/// Up to this share of a turn's decisions is changed at once.
const CHANGES: f32 = 0.15;

struct Candidate {
    plan: Plan,
    steps: Vec<Step>,
    /// The evaluation right after the turn.
    value: f32,
    /// The evaluation is noisy, so what the policy thinks of the choices counts too.
    regret: f32,
    /// The sum of its playouts' values, and their number.
    playouts: (f32, f32),
}

impl Candidate {
    fn score(&self) -> f32 {
        (FIRST_VALUE * self.value + self.playouts.0) / (FIRST_VALUE + self.playouts.1) - self.regret
    }

    fn plays_as(&self, other: &Self) -> bool {
        let actions = |it: &Self| {
            let mut actions: Vec<_> =
                it.steps.iter().filter_map(|step| step.choice.action()).collect();
            actions.sort_unstable();
            actions
        };
        self.value == other.value && actions(self) == actions(other)
    }
}

pub(super) struct Planner<'a> {
    pub chooser: Chooser<'a>,
    pub start: Start<'a>,
    pub rng: &'a mut Pcg32,
}

impl Planner<'_> {
    /// The best plan that the budget finds.
    pub fn plan(&mut self, longest_playout: f32) -> Plan {
        let work = self.chooser.budget.left;
        let mut candidates = vec![self.candidate(Plan::default(), Vec::new())];
        // What the budget would buy in turns like this one.
        let cost = work - self.chooser.budget.left;
        let turns = work as f32 / cost.max(1) as f32;
        let varying = (VARYING * turns.sqrt()).min(turns);
        let plays_out = longest_playout > 0.0 && turns - varying > LEAST_FOR_PLAYOUTS;
        self.vary(
            &mut candidates,
            if plays_out { (cost as f32 * (turns - varying)) as i64 } else { cost / 2 },
        );
        candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
        if plays_out {
            let turns = turns - varying;
            let depth = (DEPTH * turns.sqrt()).max(2.0).min(longest_playout).round();
            candidates.truncate((FIRST_ROUND * turns / depth).clamp(2.0, MOST_PLAYED_OUT) as usize);
            self.halve(&mut candidates, depth as usize);
        }
        candidates.swap_remove(0).plan
    }

    /// The survey of the player to move, and the evaluation for ours. A game that is over has no survey.
    fn judge(&mut self, game: &Game) -> (Option<Survey>, f32) {
        let (me, distances) = (self.start.survey.me, &self.start.survey.distances);
        if game.ending().is_some() || !game.is_playing(me) {
            let winner = game.ending().map_or(Some(game.current()), |ending| ending.winner());
            return (None, winner.map_or(0.0, |winner| if winner == me { WON } else { -WON }));
        }
        let mut value = |seat: Seat| {
            self.chooser.budget.pay_position(game);
            let survey = Survey::new(game, seat, distances);
            (self.chooser.model.evaluation.judge(&Position::new(game, &survey)).score, survey)
        };
        if game.current() == me || game.players().count() > 2 {
            let (score, survey) = value(me);
            (Some(survey), score)
        } else {
            let (score, survey) = value(game.current());
            (Some(survey), -score)
        }
    }

    fn candidate(&mut self, plan: Plan, mut steps: Vec<Step>) -> Candidate {
        let after = self.chooser.rehearse(self.start, &plan, Luck::Typical, &mut steps);
        let has_style = self.start.style.has_leanings();
        let cost = if has_style { COST_OF_REGRET_WITH_STYLE } else { COST_OF_REGRET };
        let regret = cost * steps.iter().map(|step| step.regret).sum::<f32>();
        Candidate { plan, steps, value: self.judge(&after).1, regret, playouts: (0.0, 0.0) }
    }

    /// Climbs from the best candidate by changing a few of its choices, until `kept` work is left.
    fn vary(&mut self, candidates: &mut Vec<Candidate>, kept: i64) {
        let (mut best, mut tried) = (0, Vec::<(Actor, Choice)>::new());
        while self.chooser.budget.exceeds(kept) {
            let parent = &candidates[best];
            let steps = parent.steps.iter().enumerate();
            let changes: Vec<_> = steps
                .flat_map(|(place, step)| {
                    step.alternatives
                        .iter()
                        .map(move |&(choice, regret)| (place, (step.actor, choice), regret))
                })
                .filter(|change| !tried.contains(&change.1))
                .collect();
            let weight = |change: &(usize, (Actor, Choice), f32)| {
                let (before, after) = (parent.steps[change.0].choice, change.1.1);
                let weighty = [before, after].iter().any(|choice| choice.is_weighty());
                libm::expf(-FOCUS * change.2) * if weighty { WEIGHTY } else { 1.0 }
            };
            let count =
                1 + self.rng.random_range(0..=(parent.steps.len() as f32 * CHANGES) as usize);
            let Ok(drawn) = changes.sample_weighted(self.rng, count, weight) else { return };
            let drawn: Vec<_> = drawn.collect();
            let Some(first) = drawn.iter().map(|change| change.0).min() else { return };
            let mut plan = parent.plan.clone();
            plan.0.extend(drawn.iter().map(|change| change.1));
            tried.extend(drawn.iter().map(|change| change.1));
            let child = self.candidate(plan, parent.steps[..first].to_vec());
            if candidates.iter().all(|other| !other.plays_as(&child)) {
                if child.score() > candidates[best].score() {
                    best = candidates.len();
                }
                candidates.push(child);
            }
        }
    }

    /// Sequential halving: all get the same playouts, and the worse half drops out, until one is left.
    fn halve(&mut self, candidates: &mut Vec<Candidate>, depth: usize) {
        while candidates.len() > 1 {
            let rounds = i64::from(candidates.len().next_power_of_two().ilog2());
            let kept = self.chooser.budget.left * (rounds - 1) / rounds;
            let mut cost = 0;
            while self.chooser.budget.exceeds(if cost == 0 { 0 } else { kept + cost / 2 }) {
                let (seed, before) = (self.rng.random(), self.chooser.budget.left);
                let values: Vec<_> = candidates
                    .iter()
                    .map_while(|it| self.play_out(&it.plan, seed, depth))
                    .collect();
                if values.len() < candidates.len() {
                    break;
                }
                for (candidate, value) in candidates.iter_mut().zip(values) {
                    candidate.playouts = (candidate.playouts.0 + value, candidate.playouts.1 + 1.0);
                }
                cost = before - self.chooser.budget.left;
            }
            candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
            candidates.truncate(candidates.len().div_ceil(2));
        }
    }

    /// The mean evaluation over so many turns, the first by the plan and the rest by the policy.
    /// None if time runs out.
    fn play_out(&mut self, plan: &Plan, seed: u64, depth: usize) -> Option<f32> {
        let mut game = self.chooser.rehearse(self.start, plan, Luck::Seeded(seed), &mut Vec::new());
        let (mut sum, mut total, plain) = (0.0, 0.0, Style::default());
        for turn in 1..=depth {
            let (survey, value) = self.judge(&game);
            let weight = if turn == 1 { FIRST_VALUE } else { 1.0 };
            (sum, total) = (sum + weight * value, total + weight);
            let Some(mut survey) = survey else { return Some(value) };
            if turn < depth {
                if survey.me != game.current() {
                    self.chooser.budget.pay_position(&game);
                    survey = Survey::new(&game, game.current(), &survey.distances);
                }
                let start = Start {
                    game: &game,
                    survey: &survey,
                    turn: &Turn::new(&game, &survey),
                    style: &plain,
                };
                let luck = Luck::Seeded(seed.wrapping_add((turn as u64) << 40));
                game = self.chooser.rehearse(start, &Plan::default(), luck, &mut Vec::new());
            }
            self.chooser.budget.exceeds(i64::MIN).then_some(())?;
        }
        Some(sum / total)
    }
}
