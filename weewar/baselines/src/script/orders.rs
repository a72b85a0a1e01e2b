//! All that one unit can do, and what each choice is worth taken alone.

use tempi_rules::{Action, Class, Game, Hex, Stage, Unit};

use super::{Threats, threatens};
use crate::advice::captures::Capture;
use crate::advice::orders::Advice;
use crate::assessment::{Assessment, Errand};
use crate::sense::{
    Axial, Damage, Odds, TurnField, Worth, attack_strength, chance, defence_strength, stride,
    striking_distance, whole,
};

/// What a unit does where its move ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OrderKind {
    Wait,
    Attack(Hex),
    Capture,
    Repair,
}

/// One choice for a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub to: Hex,
    pub kind: OrderKind,
    /// What the place, and a capture or repair there, is worth.
    pub place: f32,
    /// What an attack gains at once.
    pub battle: f32,
    /// What the enemy's next turn costs.
    pub risk: f32,
}

impl Order {
    pub fn score(&self) -> f32 {
        self.place + self.battle - self.risk
    }

    /// The action, unless the unit is to stay as it is.
    pub fn action(&self, from: Hex) -> Option<Action> {
        let to = self.to;
        match self.kind {
            OrderKind::Wait => (to != from).then_some(Action::Move { from, to }),
            OrderKind::Attack(target) => Some(Action::Attack { from, to, target }),
            OrderKind::Capture => Some(Action::Capture { from, to }),
            OrderKind::Repair => Some(Action::Repair { at: from }),
        }
    }
}

/// A unit that is about to choose.
pub(crate) struct Mover<'a> {
    pub(super) game: &'a Game,
    pub(super) assessment: &'a Assessment,
    pub(super) threats: &'a Threats,
    pub(super) unit: Unit,
    pub(super) worth: Worth,
    pub(super) errand: Option<&'a Errand>,
    pub(super) way: &'a TurnField,
    /// What a turn nearer to its goal is worth.
    pub pace: f32,
    pub caution: f32,
    pub(super) near: Vec<usize>,
    /// Hexes with a gain or a cost of their own: beside capturers, and in the way of others.
    pub(super) marks: Vec<(Hex, f32)>,
    /// The ways to the buildings where it matters most, and what it is worth on each.
    pub(super) posts: Vec<(&'a TurnField, f32)>,
    pub(super) advice: Option<Advice<'a>>,
}

impl<'a> Mover<'a> {
    pub fn new(
        game: &'a Game,
        assessment: &'a Assessment,
        threats: &'a Threats,
        unit: &Unit,
    ) -> Self {
        let worth = assessment.worth(game, unit);
        let errand = assessment.errand(unit.hex).filter(|_| unit.kind.can_capture());
        let way = match errand {
            Some(errand) => assessment.distances.march(unit.kind, errand.site),
            None => assessment.front(game, unit),
        };
        let pace = assessment.pace(game, unit);
        let near = threats.near(game, unit.hex, stride(unit.kind) + 1);
        let caution = if near.is_empty() { 0.0 } else { assessment.caution(game, unit) };
        let mut mover = Self {
            game,
            assessment,
            threats,
            unit: *unit,
            worth,
            errand,
            way,
            pace,
            caution,
            near,
            marks: Vec::new(),
            posts: Vec::new(),
            advice: None,
        };
        mover.mark();
        if assessment.weights.presence > 0.0 && errand.is_none() {
            mover.find_posts();
        }
        if let Some(summary) = &assessment.summary {
            let ways = [Some(way), mover.posts.first().map(|post| post.0)];
            let advice = Advice::new(game, assessment, summary, unit, errand, ways);
            mover.caution *= advice.caution;
            mover.advice = Some(advice);
        }
        mover
    }

    /// What an enemy is worth as a target for this unit.
    pub fn prize(&self, enemy: &Unit) -> Worth {
        let worth = self.assessment.worth(self.game, enemy);
        self.advice.as_ref().map_or(worth, |advice| advice.prize(enemy, worth))
    }

    /// How much the answer to its attack counts.
    pub fn care(&self) -> f32 {
        self.advice.as_ref().map_or(1.0, |advice| advice.care)
    }

    pub(super) fn zeal(&self) -> f32 {
        self.assessment.weights.zeal * self.assessment.lead.clamp(1.0, 3.0).sqrt()
    }

    /// What an attack from `to` deals and takes.
    #[inline]
    pub(super) fn exchange(&self, to: Hex, enemy: &Unit) -> (Damage, Damage) {
        let Self { game, unit, .. } = *self;
        let (board, odds) = (game.board(), Odds::get());
        let (here, there) = (board.terrain(to), board.terrain(enemy.hex));
        let aim =
            chance(attack_strength(unit.kind, here, enemy.class()), defence_strength(enemy, there))
                + i32::from(game.gang_up(to, enemy.hex));
        let answers = !enemy.is_capturing()
            && enemy.kind.can_hit(unit.class(), board.distance(to, enemy.hex));
        let answer =
            chance(attack_strength(enemy.kind, there, unit.class()), defence_strength(&unit, here));
        (
            odds.harm(unit.quantity, aim, enemy.quantity),
            odds.harm(if answers { enemy.quantity } else { 0 }, answer, unit.quantity),
        )
    }

    fn is_bound_for(&self, hex: Hex) -> bool {
        self.errand.is_some_and(|errand| self.assessment.sites[errand.site].hex == hex)
    }

    pub(super) fn as_capture(&self, hex: Hex, survives: f32) -> Capture<'_> {
        let mut taker = self.unit;
        (taker.hex, taker.capture_left) = (hex, 2);
        Capture {
            unit: &self.unit,
            hex,
            planned: self.is_bound_for(hex),
            survives,
            damage: self.threats.danger(self.game, &self.near, &taker, self.worth).damage,
        }
    }

    /// The chance that a capture on `hex` outlives two enemy turns, and what it then wins.
    pub fn capture(&self, hex: Hex) -> (f32, f32) {
        let Self { game, assessment, threats, unit, .. } = *self;
        let site = assessment.site(hex).expect("only a building can be captured");
        let at = Axial::of(game.board(), hex);
        let mut taker = unit;
        (taker.hex, taker.capture_left) = (hex, 2);
        let defence = defence_strength(&taker, game.board().terrain(hex));
        let mut damage = 0.0;
        for threat in
            threats.enemies.iter().filter(|threat| threat.unit.kind.attack(Class::Soft) > 0)
        {
            let Unit { kind, quantity, .. } = threat.unit;
            let turns = if threat.approach(threat.reach(), at, Class::Soft).is_some() {
                1.6
            } else if (threat.at - at).length() <= stride(kind) + striking_distance(kind).min(5) {
                0.5
            } else {
                continue;
            };
            damage += turns
                * Odds::get()
                    .harm(quantity, chance(kind.attack(Class::Soft).into(), defence), 10)
                    .mean;
        }
        damage *= assessment.weights.peril * (1.5 - site.control);
        let survives = (1.0 - damage / f32::from(unit.quantity) * 0.6).clamp(0.05, 1.0);
        (survives, site.stake)
    }

    /// What a unit that starts a capture on `hex` is then worth, and what starting it gains.
    pub fn capturing(&self, hex: Hex) -> (Worth, f32) {
        let (survives, stake) = self.capture(hex);
        let hoped = stake * (0.3 + 0.7 * survives);
        // A capture that can wait for its own capturer gains only the turns that it is sooner.
        let gain = (survives * stake - 0.6 * self.worth.at(self.unit.quantity).min(stake))
            * if self.is_bound_for(hex) { 0.6 } else { 0.15 };
        let advice =
            |summary| self.as_capture(hex, survives).advice(self.game, self.assessment, summary);
        let gain = gain + self.assessment.summary.as_deref().map_or(0.0, advice);
        (Worth { point: 0.055 * hoped, life: 0.35 * hoped }, gain)
    }

    fn risk(&self, hex: Hex, quantity: u8, wounded: Option<(Hex, u8)>) -> f32 {
        let mut unit = self.unit;
        (unit.hex, unit.quantity) = (hex, quantity);
        // An aircraft has a second move to get away with.
        let escape =
            if unit.stage == Stage::Ready && unit.class() == Class::Air { 0.6 } else { 1.0 };
        escape
            * self.caution
            * self.threats.danger_after(self.game, &self.near, &unit, self.worth, wounded).cost
    }

    /// The best order that ends on one of `hexes` or, unless it `must_move`, where the unit is.
    pub fn best(&self, hexes: &[Hex], must_move: bool) -> Option<Order> {
        let mut best: Option<Order> = None;
        self.orders(
            hexes,
            |_| 0,
            |order| {
                if must_move && order.to == self.unit.hex {
                    return f32::MIN;
                }
                best.take_if(|best| order.score() > best.score());
                best.get_or_insert(order).score()
            },
        );
        best
    }

    /// Offers each order to `visit`, which answers with the score below which it wants no more.
    ///
    /// `hexes` are where the unit may end its move, and `helpers` counts the friends that could
    /// also attack an enemy.
    pub fn orders(
        &self,
        hexes: &[Hex],
        helpers: impl Fn(Hex) -> u8,
        mut visit: impl FnMut(Order) -> f32,
    ) {
        let Self { game, assessment, unit, .. } = *self;
        let (board, weights, advice) = (game.board(), &assessment.weights, self.advice.as_ref());
        let in_range = |other: &&Unit| threatens(game, &unit, other);
        let targets = game.units().iter().filter(|_| unit.can_attack()).filter(in_range);
        let targets: Vec<_> = targets.map(|enemy| (enemy, self.prize(enemy))).collect();
        let mut bar = f32::MIN;
        for &to in [unit.hex].iter().chain(hexes) {
            let place = self.place(to);
            let place = place + advice.map_or(0.0, |advice| advice.place(to, place));
            let mut offer = |kind, place: f32, battle: f32, risk: &dyn Fn() -> f32| {
                let place = place + self.noise(to, kind);
                // Practice learns from the captures that it passes up too.
                if place + battle > bar || kind == OrderKind::Capture {
                    bar = visit(Order { to, kind, place, battle, risk: risk() });
                }
            };
            offer(OrderKind::Wait, place, 0.0, &|| self.risk(to, unit.quantity, None));
            if unit.stage == Stage::Ready {
                let gain = if to == unit.hex { game.repair_gain(&unit, to) } else { 0 };
                if gain > 0 {
                    let mended = weights.repair * self.worth.point * f32::from(gain)
                        + advice.map_or(0.0, |advice| advice.repair);
                    offer(OrderKind::Repair, place + mended, 0.0, &|| {
                        self.risk(to, unit.quantity + gain, None)
                    });
                }
                if unit.kind.can_capture() && game.can_capture(&unit, to) {
                    offer(OrderKind::Capture, place + self.capturing(to).1, 0.0, &|| 0.0);
                }
            }
            if to != unit.hex && !unit.kind.attacks_after_move() {
                continue;
            }
            for &(enemy, prize) in &targets {
                let distance = board.distance(to, enemy.hex);
                if !unit.kind.can_hit(enemy.class(), distance) {
                    continue;
                }
                let (dealt, taken) = self.exchange(to, enemy);
                let follow_up =
                    weights.follow_up * f32::from(helpers(enemy.hex).min(3)) * (1.0 - dealt.kill);
                let battle = self.zeal()
                    * (prize.lost(dealt) + follow_up * prize.at(enemy.quantity))
                    - self.care() * self.worth.lost(taken)
                    + advice.map_or(0.0, |advice| advice.attack);
                let left = if dealt.kill > 0.5 {
                    0
                } else {
                    whole(f32::from(enemy.quantity) - dealt.mean)
                };
                let quantity = whole(f32::from(unit.quantity) - taken.mean);
                let risk = || (1.0 - taken.kill) * self.risk(to, quantity, Some((enemy.hex, left)));
                offer(OrderKind::Attack(enemy.hex), place, battle, &risk);
            }
        }
    }
}
