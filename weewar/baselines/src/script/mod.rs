//! The script: one pass over the army, with no look ahead.
//!
//! A turn is attacks, best first; then moves, from the front of the army to its back; then builds.
//! Each unit takes the order that scores best given what the units before it did.

pub(crate) mod build;
mod errands;
mod offers;
mod orders;
mod place;
mod practice;
mod threats;
pub(crate) mod traffic;

use std::sync::Arc;

pub(crate) use orders::{Mover, Order, OrderKind};
use tempi_rules::{Action, Fight, Game, Hex, Seat, SeededDice, Stage, Unit};
pub(crate) use threats::{GANG_UP, Threats};

use crate::assessment::Assessment;
use crate::network::Exploration;
use crate::sense::{Metric, stride, stride_before_attack, striking_distance};
use crate::weights::Weights;

/// The bots `scripted` and `vacuum`.
pub struct Scripted {
    weights: Arc<Weights>,
    metric: Metric,
    turn: Option<Box<Turn>>,
}

impl Scripted {
    /// `scripted`, if it is given [`Weights::SCRIPTED`].
    pub fn new(weights: Weights) -> Self {
        Self { weights: Arc::new(weights), metric: Metric::Turns, turn: None }
    }

    /// The same with straight distance in place of turns.
    pub fn vacuum(weights: Weights) -> Self {
        Self { metric: Metric::Straight, ..Self::new(weights) }
    }

    /// The next action of [`Game::current`], given what that player sees.
    pub fn act(&mut self, game: &Game) -> Action {
        self.turn.take_if(|turn| turn.when != (game.round(), game.current()));
        let assessment = || assess_with(game, self.weights.clone(), self.metric, None);
        let action = self
            .turn
            .get_or_insert_with(|| Box::new(Turn::new(game, assessment(), &[])))
            .next(game);
        if action == Action::EndTurn {
            self.turn = None;
        }
        action
    }
}

/// Studies the board for the player to move, and gives the capturers their errands.
pub(crate) fn assess(game: &Game, weights: Arc<Weights>) -> Assessment {
    assess_with(game, weights, Metric::Turns, None)
}

/// As [`assess`], for a turn in which other choices than the best are tried.
pub(crate) fn assess_exploring(
    game: &Game,
    weights: Arc<Weights>,
    exploration: Arc<Exploration>,
) -> Assessment {
    assess_with(game, weights, Metric::Turns, Some(exploration))
}

fn assess_with(
    game: &Game,
    weights: Arc<Weights>,
    metric: Metric,
    exploration: Option<Arc<Exploration>>,
) -> Assessment {
    let mut assessment = Assessment::new(game, weights, metric, exploration);
    errands::assign(game, &mut assessment);
    assessment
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
    assessment: Assessment,
    threats: Threats,
    phase: Phase,
    staying: Vec<Hex>,
    /// Units that chose to stay, and may yet find a hex vacated.
    waiting: Vec<Hex>,
    last: Option<Order>,
    /// Moves that clear a hex, the next one last, and then the unit that takes it with its order.
    clearing: (Vec<Action>, Option<(Hex, Order)>),
    /// How many more units may ask others to make way. Asking is slow in a big crowd.
    requests_to_make_way: u32,
    /// Whether this is only a draft for the search, with no builds and nothing to learn from.
    draft: bool,
}

impl Turn {
    /// The units on `staying` get no orders.
    pub fn new(game: &Game, assessment: Assessment, staying: &[Hex]) -> Self {
        let in_reach = |unit: &&Unit| {
            unit.can_attack()
                && !staying.contains(&unit.hex)
                && game.units().iter().any(|other| threatens(game, unit, other))
        };
        let attackers = game
            .units_of(assessment.me)
            .filter(in_reach)
            .map(|unit| Attacker { hex: unit.hex, plan: None });
        let mut attackers: Vec<_> = attackers.collect();
        attackers.sort_by_key(|attacker| attacker.hex);
        Self {
            when: (game.round(), game.current()),
            threats: Threats::new(game, &assessment, staying),
            staying: staying.to_vec(),
            assessment,
            phase: Phase::Attack(attackers),
            waiting: Vec::new(),
            last: None,
            clearing: (Vec::new(), None),
            requests_to_make_way: 12,
            draft: false,
        }
    }

    pub fn next(&mut self, game: &Game) -> Action {
        if let Some(action) = self.follow_through(game) {
            return action;
        }
        loop {
            if let Some(action) = self.clear_the_way(game) {
                return action;
            }
            let action = match &mut self.phase {
                Phase::Attack(_) => self.attack(game),
                Phase::Move(queue, again) => match queue.pop() {
                    Some(hex) => self.advance(game, hex),
                    None if *again => {
                        self.waiting.reverse();
                        self.phase = Phase::Move(std::mem::take(&mut self.waiting), false);
                        None
                    }
                    None if self.draft => Some(Action::EndTurn),
                    None => {
                        let mut builds = build::plan(game, &mut self.assessment, &self.threats);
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

    /// The orders that it would give if every battle went as expected, each with its unit's hex.
    pub fn draft_orders(mut self, game: &Game) -> Vec<(Hex, Order)> {
        let (mut game, mut orders) = (game.clone(), Vec::new());
        self.draft = true;
        while game.ending().is_none() && game.current() == self.when.1 {
            let action = self.next(&game);
            let (from, to, kind) = match action {
                Action::Move { from, to } => (from, to, OrderKind::Wait),
                Action::Attack { from, to, target } => (from, to, OrderKind::Attack(target)),
                Action::Capture { from, to } => (from, to, OrderKind::Capture),
                Action::Repair { at } => (at, at, OrderKind::Repair),
                Action::Build { .. } | Action::EndTurn => break,
            };
            if game.unit(from).is_some_and(|unit| unit.stage == Stage::Ready) {
                orders.push((from, Order { to, kind, place: 0.0, battle: 0.0, risk: 0.0 }));
            }
            play_typical(&mut game, action);
        }
        orders
    }

    /// Takes in the result of the last order, and gives that unit's second action if it has one.
    fn follow_through(&mut self, game: &Game) -> Option<Action> {
        let last = self.last.take()?;
        if let OrderKind::Attack(target) = last.kind {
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
        let unit = game.unit(last.to).filter(|unit| unit.owner == self.assessment.me)?;
        let second =
            (unit.points().0 > 0 || unit.can_attack()).then(|| self.best_order(game, unit));
        let action = second.and_then(|order| self.give(unit, order));
        if action.is_none() {
            self.threats.settle(game, unit, self.assessment.worth(game, unit));
        }
        action
    }

    fn clear_the_way(&mut self, game: &Game) -> Option<Action> {
        let action = self.clearing.0.pop().or_else(|| {
            let (from, order) = self.clearing.1.take()?;
            self.last = Some(order);
            order.action(from)
        })?;
        if game.check(action).is_err() {
            (self.clearing, self.last) = ((Vec::new(), None), None);
            return None;
        }
        Some(action)
    }

    fn give(&mut self, unit: &Unit, order: Order) -> Option<Action> {
        let action = order.action(unit.hex)?;
        self.last = Some(order);
        Some(action)
    }

    fn best_order(&self, game: &Game, unit: &Unit) -> Order {
        let (mover, reach) =
            (Mover::new(game, &self.assessment, &self.threats, unit), game.reach(unit));
        let order = mover.best(&reach, false).expect("a unit can always stay");
        // A second look at a unit that stayed is no new decision.
        if !self.draft && !matches!(self.phase, Phase::Move(_, false)) {
            mover.note(&reach, |_| 0, &order);
        }
        order
    }

    /// The attack that gains most over what its unit would otherwise do.
    fn attack(&mut self, game: &Game) -> Option<Action> {
        let Phase::Attack(attackers) = &mut self.phase else { return None };
        attackers.retain(|attacker| {
            game.unit(attacker.hex)
                .is_some_and(|unit| unit.owner == self.assessment.me && unit.can_attack())
        });
        let units: Vec<_> =
            attackers.iter().filter_map(|attacker| game.unit(attacker.hex)).collect();
        for (attacker, unit) in
            attackers.iter_mut().zip(&units).filter(|(attacker, _)| attacker.plan.is_none())
        {
            let (mut best, mut peaceful) = (None::<Order>, f32::MIN);
            Mover::new(game, &self.assessment, &self.threats, unit).orders(
                &game.reach(unit),
                |target| helpers(game, &units, unit, target),
                |order| {
                    if !matches!(order.kind, OrderKind::Attack(_)) {
                        peaceful = peaceful.max(order.score());
                    }
                    best.take_if(|best| order.score() > best.score());
                    best.get_or_insert(order);
                    peaceful
                },
            );
            attacker.plan = best.map(|order| match order.kind {
                // Fire from afar draws no answer, and adds to the gang-up of all that follow.
                OrderKind::Attack(target) if game.board().distance(order.to, target) > 1 => {
                    (order.score() - peaceful + 1000.0, order)
                }
                _ => (order.score() - peaceful, order),
            });
        }
        let plans = attackers
            .iter()
            .zip(&units)
            .filter_map(|(attacker, unit)| Some((attacker.plan?, unit)));
        let attacks = plans.filter(|((_, order), _)| matches!(order.kind, OrderKind::Attack(_)));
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
        if !self.draft && self.assessment.practice().is_some() {
            let mover = Mover::new(game, &self.assessment, &self.threats, unit);
            mover.note(&game.reach(unit), |target| helpers(game, &units, unit, target), &order);
        }
        self.give(unit, order)
    }

    /// Capturers, then the army from its front, then the guns.
    fn marching_order(&self, game: &Game) -> Vec<Hex> {
        let assessment = &self.assessment;
        let rank = |unit: &Unit| {
            let (group, turns) =
                match assessment.errand(unit.hex).filter(|_| unit.kind.can_capture()) {
                    Some(errand) => {
                        (1, assessment.distances.march(unit.kind, errand.site).turns(unit.hex))
                    }
                    None => (
                        if unit.kind.stats().range_max == 1 { 2 } else { 3 },
                        assessment.front(game, unit).turns(unit.hex),
                    ),
                };
            (group, (turns * 10.0) as u32 * stride(unit.kind), unit.hex)
        };
        let mut ranks: Vec<_> = game
            .units_of(assessment.me)
            .filter(|unit| unit.points().0 > 0 && !self.staying.contains(&unit.hex))
            .map(rank)
            .collect();
        ranks.sort_unstable();
        ranks.into_iter().rev().map(|rank| rank.2).collect()
    }

    fn advance(&mut self, game: &Game, hex: Hex) -> Option<Action> {
        let unit = game
            .unit(hex)
            .filter(|unit| unit.owner == self.assessment.me && unit.points().0 > 0)?;
        let order = self.best_order(game, unit);
        let held_up = match self.assessment.errand(hex).filter(|_| unit.kind.can_capture()) {
            Some(errand) => errand.stop != hex && game.unit(errand.stop).is_some(),
            None => {
                order.kind == OrderKind::Wait
                    && unit.kind.cost().0 >= 450
                    && self.assessment.hemmed_in[0] > 2.0
            }
        };
        if held_up && self.requests_to_make_way > 0 {
            self.requests_to_make_way -= 1;
            if let Some((moves, order)) =
                traffic::make_way(game, &self.assessment, &self.threats, unit, &order)
            {
                self.clearing = (moves, Some((hex, order)));
                return None;
            }
        }
        let action = self.give(unit, order);
        if action.is_none() {
            self.waiting.push(hex);
            if unit.kind.attacks_after_move() {
                self.threats.settle(game, unit, self.assessment.worth(game, unit));
            }
        }
        action
    }
}

/// How many of `attackers`, up to three, could follow up an attack by `unit` on `target`.
fn helpers(game: &Game, attackers: &[&Unit], unit: &Unit, target: Hex) -> u8 {
    let close = |other: &&&Unit| {
        other.hex != unit.hex
            && game.board().distance(other.hex, target) <= stride_before_attack(other.kind)
    };
    attackers.iter().filter(close).take(3).count() as u8
}

/// Has the script play the current player's turn.
pub(crate) fn play_turn(game: &mut Game, assessment: Assessment, dice: &mut SeededDice) {
    let mut turn = Turn::new(game, assessment, &[]);
    while game.ending().is_none() && turn.when == (game.round(), game.current()) {
        let action = turn.next(game);
        play_rolled(game, action, dice);
    }
}

/// Plays an action that the rules allow.
pub(crate) fn play_rolled(game: &mut Game, action: Action, dice: &mut SeededDice) {
    let battle = fight(game, action).map(|fight| fight.roll(dice));
    game.play_unchecked(action, battle.unwrap_or_default());
}

/// Plays an action that the rules allow, with its battle going as expected.
pub(crate) fn play_typical(game: &mut Game, action: Action) {
    game.play_unchecked(action, fight(game, action).map(Fight::typical).unwrap_or_default());
}

/// The fight that an action starts, if it is an attack.
fn fight(game: &Game, action: Action) -> Option<Fight> {
    let Action::Attack { from, to, target } = action else { return None };
    game.fight(game.unit(from)?, to, game.unit(target)?)
}

/// Whether `unit` is near enough to `other` that it might attack it in this turn.
pub(crate) fn threatens(game: &Game, unit: &Unit, other: &Unit) -> bool {
    other.owner != unit.owner
        && game.board().distance(unit.hex, other.hex) <= striking_distance(unit.kind)
        && unit.kind.attack(other.class()) > 0
}
