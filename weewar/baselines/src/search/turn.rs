//! One turn of the search bot, under way.

use rand_pcg::Pcg32;
use tempi_rules::{Action, Game, Hex, Seat};

use super::budget::Budget;
use super::problem::Problem;
use super::score::Plan;
use super::{anneal, practice};
use crate::assessment::Assessment;
use crate::script::{self, Order, OrderKind};

/// With such a lead only captures are left, and the script is the better at clearing their way.
const MOPPING_UP: f32 = 12.0;

pub(super) struct Turn {
    when: (u32, Seat),
    assessment: Assessment,
    budget: Budget,
    /// What is left of the plan, the next order first, each with its unit's hex.
    orders: Vec<(Hex, Order)>,
    /// Whether dice have been rolled since the plan was made.
    stale: bool,
    /// Whether any plan has been made in this turn.
    planned: bool,
    /// Whether to plan again after each battle.
    replans: bool,
    /// Units that the plan leaves where they are.
    staying: Vec<Hex>,
    /// The script, once it has taken over for the units far from the enemy and for the builds.
    rear: Option<script::Turn>,
}

impl Turn {
    pub fn new(game: &Game, assessment: Assessment, budget: Budget) -> Self {
        Self {
            when: (game.round(), game.current()),
            assessment,
            budget,
            orders: Vec::new(),
            stale: true,
            planned: false,
            replans: true,
            staying: Vec::new(),
            rear: None,
        }
    }

    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    pub fn is_for(&self, game: &Game) -> bool {
        self.when == (game.round(), game.current())
    }

    /// Plans the turn, and gives its actions if every battle goes as expected.
    pub fn draft(&mut self, game: &Game, rng: &mut Pcg32) -> Vec<Action> {
        self.replans = false;
        self.plan(game, rng);
        let mut rehearsal = Self {
            assessment: self.assessment.clone(),
            orders: self.orders.clone(),
            staying: Vec::new(),
            rear: None,
            ..*self
        };
        self.replans = true;
        let (mut game, mut actions) = (game.clone(), Vec::new());
        while game.ending().is_none() && self.is_for(&game) {
            let action = rehearsal.next(&game, rng);
            script::play_typical(&mut game, action);
            actions.push(action);
        }
        actions
    }

    pub fn next(&mut self, game: &Game, rng: &mut Pcg32) -> Action {
        loop {
            if let Some(rear) = &mut self.rear {
                return rear.next(game);
            }
            if self.stale || self.orders.is_empty() {
                self.plan(game, rng);
                continue;
            }
            let (from, order) = self.orders.remove(0);
            match order.action(from) {
                Some(action) if game.check(action).is_ok() => {
                    self.stale = self.replans && matches!(order.kind, OrderKind::Attack(_));
                    return action;
                }
                // Its target has fallen, and it gets a new order once the others have had theirs.
                Some(_) if !self.replans && matches!(order.kind, OrderKind::Attack(_)) => {}
                _ => self.staying.push(from),
            }
        }
    }

    fn plan(&mut self, game: &Game, rng: &mut Pcg32) {
        let weights = self.assessment.weights.clone();
        let searching = self.assessment.lead < MOPPING_UP && !self.budget.is_late();
        let Some(problem) =
            searching.then(|| Problem::new(game, &self.assessment, &self.staying)).flatten()
        else {
            self.rear =
                Some(script::Turn::new(game, self.assessment.with_new_fronts(), &self.staying));
            return;
        };
        let heat = weights.heat * if self.orders.is_empty() { 1.0 } else { weights.reheat };
        if !self.planned {
            self.orders =
                script::Turn::new(game, self.assessment.clone(), &self.staying).draft_orders(game);
        }
        let attacks =
            self.orders.iter().filter(|order| matches!(order.1.kind, OrderKind::Attack(_))).count();
        let share = match self.planned {
            false if !self.replans => 0.9,
            false => weights.first,
            true => 1.0 / (attacks as f32 + 1.5),
        };
        let budget = self.budget.take(share * problem.share_of_front);
        let start = Plan::from_orders(&problem, &self.orders);
        let mut plan = anneal::improve(&problem, start, heat, budget, rng);
        if !self.planned && self.assessment.practice().is_some() {
            plan = practice::review(game, &self.assessment, &problem, plan);
        }
        self.orders = plan.orders(&problem);
        // Once the budget is spent, the plan stands whatever the dice do.
        self.budget.work = self.budget.work.saturating_sub(problem.work_to_set_up(game));
        self.replans &= self.budget.work > 0;
        (self.stale, self.planned) = (false, true);
    }
}
