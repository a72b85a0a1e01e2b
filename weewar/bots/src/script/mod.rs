//! The script: one pass over the army, with no look ahead.
//!
//! A turn is attacks, best first; then moves, from the front of the army to its back; then builds.
//! Each unit takes the order that scores best given what the units before it did.

pub(crate) mod build;
mod front;
mod orders;
mod outlook;
mod threats;

use std::sync::Arc;

pub(crate) use orders::{Deed, Mover, Order};
pub(crate) use outlook::Outlook;
use tempi_rules::{Action, Game, Hex, Seat, Unit};
pub(crate) use threats::Threats;

use crate::sense::{Metric, stride, striking_distance};
use crate::{Bot, Weights};

/// The bots `scripted` and `vacuum`.
pub(crate) struct Scripted {
    weights: Arc<Weights>,
    metric: Metric,
    turn: Option<Box<Turn>>,
}

impl Scripted {
    pub fn new(weights: Arc<Weights>, metric: Metric) -> Self {
        Self { weights, metric, turn: None }
    }
}

impl Bot for Scripted {
    fn act(&mut self, game: &Game) -> Action {
        self.turn.take_if(|turn| turn.when != (game.round(), game.current()));
        let outlook = || Outlook::new(game, self.weights.clone(), self.metric);
        let action =
            self.turn.get_or_insert_with(|| Box::new(Turn::new(game, outlook()))).next(game);
        if action == Action::EndTurn {
            self.turn = None;
        }
        action
    }
}

/// A unit with an enemy in reach.
struct Attacker {
    hex: Hex,
    /// Its best attack and how much that beats holding fire; none until it is worked out again.
    plan: Option<(f32, Order)>,
}

enum Phase {
    Attack(Vec<Attacker>),
    /// The units yet to move, the next one last, and whether those that stay get another look.
    Move(Vec<Hex>, bool),
    Build(Vec<Action>),
}

/// One turn of the script, under way.
pub(crate) struct Turn {
    when: (u32, Seat),
    outlook: Outlook,
    threats: Threats,
    phase: Phase,
    /// Units that chose to stay, and may yet find a hex vacated.
    waiting: Vec<Hex>,
    last: Option<Order>,
}

impl Turn {
    pub fn new(game: &Game, outlook: Outlook) -> Self {
        let in_reach = |unit: &&Unit| {
            unit.can_attack() && game.units().iter().any(|other| threatens(game, unit, other))
        };
        let attackers = game
            .units_of(outlook.me)
            .filter(in_reach)
            .map(|unit| Attacker { hex: unit.hex, plan: None });
        let mut attackers: Vec<_> = attackers.collect();
        attackers.sort_by_key(|attacker| attacker.hex);
        Self {
            when: (game.round(), game.current()),
            threats: Threats::new(game, &outlook),
            outlook,
            phase: Phase::Attack(attackers),
            waiting: Vec::new(),
            last: None,
        }
    }

    pub fn next(&mut self, game: &Game) -> Action {
        if let Some(action) = self.follow_through(game) {
            return action;
        }
        loop {
            let action = match &mut self.phase {
                Phase::Attack(_) => self.attack(game),
                Phase::Move(queue, again) => match queue.pop() {
                    Some(hex) => self.advance(game, hex),
                    None if *again => {
                        self.waiting.reverse();
                        self.phase = Phase::Move(std::mem::take(&mut self.waiting), false);
                        None
                    }
                    None => {
                        let mut builds = build::plan(game, &mut self.outlook, &self.threats);
                        builds.reverse();
                        self.phase = Phase::Build(builds);
                        None
                    }
                },
                Phase::Build(builds) => Some(builds.pop().unwrap_or(Action::EndTurn))
                    .filter(|&build| game.check(build).is_ok()),
            };
            if let Some(action) = action {
                return action;
            }
        }
    }

    /// Takes in the result of the last order, and gives that unit's second action if it has one.
    fn follow_through(&mut self, game: &Game) -> Option<Action> {
        let last = self.last.take()?;
        if let Deed::Attack(target) = last.deed {
            self.threats.refresh(game, target);
            if let Phase::Attack(attackers) = &mut self.phase {
                for attacker in attackers {
                    let near = |unit: &Unit| {
                        game.board().distance(unit.hex, target) <= striking_distance(unit.kind)
                    };
                    attacker.plan.take_if(|plan| {
                        plan.1.to == last.to || game.unit(attacker.hex).is_none_or(near)
                    });
                }
            }
        }
        let unit = game.unit(last.to).filter(|unit| unit.owner == self.outlook.me)?;
        let second =
            (unit.points().0 > 0 || unit.can_attack()).then(|| self.best_order(game, unit));
        let action = second.and_then(|order| self.give(unit, order));
        if action.is_none() {
            self.threats.settle(game, unit, self.outlook.worth(game, unit));
        }
        action
    }

    fn give(&mut self, unit: &Unit, order: Order) -> Option<Action> {
        let action = order.action(unit.hex)?;
        self.last = Some(order);
        Some(action)
    }

    fn best_order(&self, game: &Game, unit: &Unit) -> Order {
        let mut best: Option<Order> = None;
        Mover::new(game, &self.outlook, &self.threats, unit).orders(
            &game.reach(unit),
            |_| 0,
            |order| {
                best.take_if(|best| order.score() > best.score());
                best.get_or_insert(order).score()
            },
        );
        best.expect("a unit can always stay")
    }

    /// The attack that gains most over what its unit would otherwise do.
    fn attack(&mut self, game: &Game) -> Option<Action> {
        let Phase::Attack(attackers) = &mut self.phase else { return None };
        attackers.retain(|attacker| {
            game.unit(attacker.hex)
                .is_some_and(|unit| unit.owner == self.outlook.me && unit.can_attack())
        });
        let units: Vec<_> =
            attackers.iter().filter_map(|attacker| game.unit(attacker.hex)).collect();
        for (attacker, unit) in
            attackers.iter_mut().zip(&units).filter(|(attacker, _)| attacker.plan.is_none())
        {
            let helpers = |target| {
                let close = |other: &&&Unit| {
                    let reach =
                        if other.kind.attacks_after_move() { stride(other.kind) } else { 0 };
                    other.hex != unit.hex && game.board().distance(other.hex, target) <= reach
                };
                units.iter().filter(close).take(3).count() as u8
            };
            let (mut best, mut peaceful) = (None::<Order>, f32::MIN);
            Mover::new(game, &self.outlook, &self.threats, unit).orders(
                &game.reach(unit),
                helpers,
                |order| {
                    if !matches!(order.deed, Deed::Attack(_)) {
                        peaceful = peaceful.max(order.score());
                    }
                    best.take_if(|best| order.score() > best.score());
                    best.get_or_insert(order);
                    peaceful
                },
            );
            attacker.plan = best.map(|order| match order.deed {
                // Fire from afar draws no answer, and adds to the gang-up of all that follow.
                Deed::Attack(target) if game.board().distance(order.to, target) > 1 => {
                    (order.score() - peaceful + 1000.0, order)
                }
                _ => (order.score() - peaceful, order),
            });
        }
        let plans =
            attackers.iter().zip(units).filter_map(|(attacker, unit)| Some((attacker.plan?, unit)));
        let attacks = plans.filter(|((_, order), _)| matches!(order.deed, Deed::Attack(_)));
        let Some(((_, order), unit)) = attacks.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
            self.phase = Phase::Move(self.marching_order(game), true);
            return None;
        };
        let action = order.action(unit.hex);
        attackers.iter_mut().find(|attacker| attacker.hex == unit.hex)?.plan = None;
        if game.check(action?).is_err() {
            // Another unit's second move has taken the hex.
            return None;
        }
        self.give(unit, order)
    }

    /// Those in a capturer's way, then capturers, then the army from its front, then the guns.
    fn marching_order(&self, game: &Game) -> Vec<Hex> {
        let outlook = &self.outlook;
        let rank = |unit: &Unit| {
            let in_the_way = outlook
                .errands
                .iter()
                .any(|errand| errand.stop == unit.hex && errand.unit != unit.hex);
            let (group, turns) = match outlook.errand(unit.hex).filter(|_| unit.kind.can_capture())
            {
                Some(errand) => (1, outlook.atlas.march(unit.kind, errand.site).turns(unit.hex)),
                None => (
                    if unit.kind.stats().range_max == 1 { 2 } else { 3 },
                    outlook.front(game, unit).turns(unit.hex),
                ),
            };
            (
                if in_the_way { 0 } else { group },
                (turns * 10.0) as u32 * stride(unit.kind),
                unit.hex,
            )
        };
        let mut ranks: Vec<_> =
            game.units_of(outlook.me).filter(|unit| unit.points().0 > 0).map(rank).collect();
        ranks.sort_unstable();
        ranks.into_iter().rev().map(|rank| rank.2).collect()
    }

    fn advance(&mut self, game: &Game, hex: Hex) -> Option<Action> {
        let unit =
            game.unit(hex).filter(|unit| unit.owner == self.outlook.me && unit.points().0 > 0)?;
        let action = self.give(unit, self.best_order(game, unit));
        if action.is_none() {
            self.waiting.push(hex);
            if unit.kind.stats().range_min == 1
                && game.owner(hex) != Some(unit.owner)
                && !self.threats.near(game, hex, 0).is_empty()
            {
                self.waiting.pop();
                self.threats.settle(game, unit, self.outlook.worth(game, unit));
            }
        }
        action
    }
}

/// Whether `unit` is near enough to `other` that it might attack it in this turn.
pub(crate) fn threatens(game: &Game, unit: &Unit, other: &Unit) -> bool {
    other.owner != unit.owner
        && game.board().distance(unit.hex, other.hex) <= striking_distance(unit.kind)
        && unit.kind.attack(other.class()) > 0
}
