//! The search bot.

mod anneal;
mod budget;
mod judge;
mod problem;

use std::sync::Arc;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use tempi_rules::{Action, Game, Hex, Seat};

use self::budget::Budget;
use self::judge::Plan;
use self::problem::Problem;
use crate::script::{self, Deed, Order, Outlook};
use crate::sense::Metric;
use crate::{Bot, Weights};

pub(crate) struct Search {
    weights: Arc<Weights>,
    rng: Pcg32,
    turn: Option<Box<Turn>>,
}

impl Search {
    pub fn new(weights: Arc<Weights>, seed: u64) -> Self {
        Self { weights, rng: Pcg32::seed_from_u64(seed), turn: None }
    }
}

impl Bot for Search {
    fn act(&mut self, game: &Game) -> Action {
        self.turn.take_if(|turn| turn.when != (game.round(), game.current()));
        let turn = self.turn.get_or_insert_with(|| {
            let budget = Budget { work: (self.weights.effort * 100_000.0) as u64, deadline: None };
            Box::new(Turn::new(game, self.weights.clone(), budget))
        });
        let action = turn.next(game, &mut self.rng);
        if action == Action::EndTurn {
            self.turn = None;
        }
        action
    }
}

struct Turn {
    when: (u32, Seat),
    outlook: Outlook,
    budget: Budget,
    /// What is left of the plan, the next order first.
    orders: Vec<(Hex, Order)>,
    /// Whether dice have been rolled since the plan was made.
    stale: bool,
    /// Whether any plan has been made in this turn.
    planned: bool,
    staying: Vec<Hex>,
    /// The script, once it has taken over for the units far from the enemy and for the builds.
    rear: Option<script::Turn>,
}

impl Turn {
    fn new(game: &Game, weights: Arc<Weights>, budget: Budget) -> Self {
        let outlook = Outlook::new(game, weights, Metric::Turns);
        let when = (game.round(), game.current());
        Self {
            when,
            outlook,
            budget,
            orders: Vec::new(),
            stale: true,
            planned: false,
            staying: Vec::new(),
            rear: None,
        }
    }

    fn next(&mut self, game: &Game, rng: &mut Pcg32) -> Action {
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
                    self.stale = matches!(order.deed, Deed::Attack(_));
                    return action;
                }
                _ => self.staying.push(from),
            }
        }
    }

    fn plan(&mut self, game: &Game, rng: &mut Pcg32) {
        let weights = self.outlook.weights.clone();
        let worth_it = self.outlook.lead < 12.0;
        let Some(problem) =
            worth_it.then(|| Problem::new(game, &self.outlook, &self.staying)).flatten()
        else {
            let outlook = Outlook::new(game, weights, Metric::Turns);
            self.rear = Some(script::Turn::new(game, outlook, &self.staying));
            return;
        };
        let fresh = self.orders.is_empty();
        if !self.planned {
            self.orders =
                script::Turn::new(game, self.outlook.clone(), &self.staying).rehearse(game);
        }
        let attacks =
            self.orders.iter().filter(|order| matches!(order.1.deed, Deed::Attack(_))).count();
        let share = if !self.planned { weights.first } else { 1.0 / (attacks as f32 + 1.5) };
        let mut budget = self.budget.take(share);
        let pieces = problem.pieces.len() as u64;
        budget.work = budget.work.max(8 * pieces * problem.work_per_plan()).min(
            60 * pieces * pieces * (weights.effort as u64).max(10) / 10 * problem.work_per_plan(),
        );
        let start = Plan::from_orders(&problem, &self.orders);
        let heat = weights.heat * if fresh { 1.0 } else { weights.reheat };
        self.orders = anneal::improve(&problem, start, heat, budget, rng).orders(&problem);
        (self.stale, self.planned) = (false, true);
    }
}
