//! One stretch of the front, set up so that whole plans for it can be scored quickly.

use tempi_rules::{Class, Game, Hex, Stage, Terrain, Unit};

use crate::assessment::Assessment;
use crate::script::{Mover, Order, OrderKind, Threats, threatens, traffic};
use crate::sense::{
    Axial, Odds, Threat, Worth, attack_strength, chance, defence_strength, stride,
    stride_before_attack, striking_distance,
};

/// The most units that are planned together. A longer front is taken stretch by stretch.
pub(super) const MOST_PIECES: usize = 32;

/// The most orders that are kept for one unit.
const MOST_CHOICES: usize = 48;

/// The place of a shot from afar among the six directions of [`Strike::side`].
pub(super) const AFAR: u8 = 6;

/// One of our units as the enemy will find it.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub unit: Unit,
    pub at: Axial,
    pub terrain: Terrain,
    pub defence_strength: i32,
    pub worth: Worth,
    /// How much the enemy's gain from attacking it counts.
    pub caution: f32,
}

/// An attack, with all that does not depend on the rest of the plan.
#[derive(Clone, Copy)]
pub(super) struct Strike {
    pub foe: usize,
    /// From which side of the target it comes.
    pub side: u8,
    /// The chance of a hit, with the gang-up from attacks that are already made.
    pub aim: i32,
    /// The chance of a hit for the target's answer, if it has one.
    pub answer: Option<i32>,
    pub shots: u8,
    /// What the target is worth to this attacker, and how much its answer counts.
    pub prize: Worth,
    pub care: f32,
}

/// One order for a piece.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub order: Order,
    pub stance: Stance,
    pub strike: Option<Strike>,
    /// The piece that must leave the hex first.
    pub after: Option<usize>,
}

/// A unit that has yet to act, with its choices from the most promising down.
pub(super) struct Piece {
    pub unit: Unit,
    pub choices: Vec<Choice>,
}

/// An enemy that a piece can attack, or that can attack one of our units.
pub(super) struct Foe {
    pub unit: Unit,
    pub worth: Worth,
    pub threat: Option<Threat>,
}

pub(super) struct Problem {
    pub pieces: Vec<Piece>,
    /// Our units nearby that have taken their places.
    pub fixed: Vec<Stance>,
    /// Those that can attack come first, in the order in which they are expected to.
    pub foes: Vec<Foe>,
    /// Buildings that an enemy capturer could step onto, and what that would cost us.
    pub prizes: Vec<(Axial, f32)>,
    /// The share of the units in contact that are pieces here.
    pub share_of_front: f32,
    pub zeal: f32,
    pub follow_up: f32,
}

impl Problem {
    /// The next stretch of the front, if any unit in contact has yet to act.
    ///
    /// The units on `staying` have chosen not to.
    pub fn new(game: &Game, assessment: &Assessment, staying: &[Hex]) -> Option<Self> {
        let threats = Threats::new(game, assessment, staying);
        let mut units = engaged(game, assessment, &threats, staying)?;
        let share_of_front = (MOST_PIECES as f32 / units.len() as f32).min(1.0);
        units.truncate(MOST_PIECES);
        let (board, weights) = (game.board(), &assessment.weights);
        let close = |hex, steps: u32| {
            units.iter().any(|unit| board.distance(unit.hex, hex) <= steps + stride(unit.kind))
        };
        let enemies = threats
            .enemies
            .iter()
            .filter(|threat| close(threat.unit.hex, striking_distance(threat.unit.kind)));
        let foe =
            |threat: &Threat| Foe { unit: threat.unit, worth: threat.worth, threat: Some(*threat) };
        let mut problem = Self {
            pieces: Vec::new(),
            fixed: Vec::new(),
            foes: enemies.map(foe).collect(),
            prizes: Vec::new(),
            share_of_front,
            zeal: weights.plan_zeal * assessment.lead.clamp(1.0, 3.0).sqrt(),
            follow_up: weights.follow_up,
        };
        let reached = |hex, class| {
            let at = Axial::of(board, hex);
            let mut enemies = problem.foes.iter().filter_map(|foe| foe.threat.as_ref());
            enemies.any(|threat| threat.approach(threat.reach(), at, class).is_some())
        };
        let placed = game
            .units_of(assessment.me)
            .filter(|unit| unit.points().0 == 0 || staying.contains(&unit.hex));
        let exposed =
            placed.filter(|unit| reached(unit.hex, unit.class()) && !units.contains(unit));
        let stance = |unit| {
            Stance::new(
                game,
                unit,
                assessment.worth(game, unit),
                Mover::new(game, assessment, &threats, unit).caution * weights.wariness,
            )
        };
        let fixed = exposed.map(stance).collect();
        for site in &assessment.sites {
            let vacant = game.unit(site.hex).is_none_or(|unit| units.contains(&unit));
            let ours = game.owner(site.hex) == Some(assessment.me);
            let will_build =
                ours && assessment.budget >= 75.0 && board.terrain(site.hex) == Terrain::Base;
            if vacant
                && !will_build
                && (ours || game.owner(site.hex).is_none())
                && reached(site.hex, Class::Soft)
            {
                problem.prizes.push((
                    Axial::of(board, site.hex),
                    weights.deny * site.stake * (1.0 - site.control),
                ));
            }
        }
        problem.fixed = fixed;
        for unit in &units {
            let piece = problem.piece(game, assessment, &threats, unit, &units);
            problem.pieces.push(piece);
        }
        Some(problem)
    }

    fn piece(
        &mut self,
        game: &Game,
        assessment: &Assessment,
        threats: &Threats,
        unit: &Unit,
        units: &[&Unit],
    ) -> Piece {
        let weights = &assessment.weights;
        let mover = Mover::new(game, assessment, threats, unit);
        let friends = traffic::friends_in_reach(game, assessment, unit)
            .into_iter()
            .filter(|friend| units.contains(friend));
        let hexes: Vec<_> =
            game.reach(unit).into_iter().chain(friends.map(|friend| friend.hex)).collect();
        let mut orders = Vec::new();
        mover.orders(
            &hexes,
            |_| 1,
            |order| {
                orders.push(order);
                f32::MIN
            },
        );
        if unit.kind.stats().range_max > 1 {
            for order in &mut orders {
                order.place += weights.overwatch * overwatch(game, threats, unit, order.to);
            }
        }
        // The risk to a unit alone overstates its risk in a plan, where friends screen it.
        let promise =
            |order: &Order| order.place + order.battle.max(0.3 * order.battle) - 0.6 * order.risk;
        let stay = orders[0];
        orders.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        orders.truncate(MOST_CHOICES);
        if !orders.iter().any(|order| (order.to, order.kind) == (stay.to, OrderKind::Wait)) {
            orders.push(stay);
        }
        let flies_on = unit.stage == Stage::Ready && unit.class() == Class::Air;
        let caution = mover.caution * weights.wariness * if flies_on { 0.7 } else { 1.0 };
        let choice = |order: Order| {
            let (mut there, mut worth) = (*unit, assessment.worth(game, unit));
            there.hex = order.to;
            let mut strike = None;
            match order.kind {
                OrderKind::Wait => {}
                OrderKind::Repair => there.quantity += game.repair_gain(unit, unit.hex),
                OrderKind::Capture => {
                    (there.capture_left, worth) = (2, mover.capturing(order.to).0)
                }
                OrderKind::Attack(target) => {
                    strike = Some(self.strike(game, assessment, &mover, &there, target))
                }
            }
            let after =
                units.iter().position(|other| other.hex == order.to && other.hex != unit.hex);
            let caution =
                if there.is_capturing() { caution * weights.capture_risk } else { caution };
            Choice { order, stance: Stance::new(game, &there, worth, caution), strike, after }
        };

        Piece { unit: *unit, choices: orders.into_iter().map(choice).collect() }
    }

    fn strike(
        &mut self,
        game: &Game,
        assessment: &Assessment,
        mover: &Mover,
        unit: &Unit,
        target: Hex,
    ) -> Strike {
        let board = game.board();
        let enemy = game.unit(target).expect("an order names a real target");
        let foe = self.foes.iter().position(|foe| foe.unit.hex == target).unwrap_or_else(|| {
            self.foes.push(Foe {
                unit: *enemy,
                worth: assessment.worth(game, enemy),
                threat: None,
            });
            self.foes.len() - 1
        });
        let (here, there) = (board.terrain(unit.hex), board.terrain(target));
        let side =
            board.coord(target).neighbours().iter().position(|&at| at == board.coord(unit.hex));
        let answers = !enemy.is_capturing()
            && enemy.kind.can_hit(unit.class(), board.distance(unit.hex, target));
        Strike {
            foe,
            side: side.map_or(AFAR, |side| side as u8),
            aim: chance(
                attack_strength(unit.kind, here, enemy.class()),
                defence_strength(enemy, there),
            ) + i32::from(game.gang_up(unit.hex, target)),
            answer: answers.then(|| {
                chance(
                    attack_strength(enemy.kind, there, unit.class()),
                    defence_strength(unit, here),
                )
            }),
            shots: 1 + u8::from(unit.kind.attacks_twice() && unit.stage == Stage::Ready),
            prize: mover.prize(enemy),
            care: mover.care(),
        }
    }

    /// About how long it took to set up, in units of work.
    pub fn work_to_set_up(&self, game: &Game) -> u64 {
        let units = game.units().len() as u64;
        600 * self.pieces.len() as u64 + units * (100 + units)
    }

    /// About how long one plan takes to score, in units of work.
    pub fn work_per_plan(&self) -> u64 {
        let ours = self.pieces.len() + self.fixed.len();
        (40 + 6 * self.pieces.len() + self.foes.len() * (8 + ours)) as u64
    }
}

impl Stance {
    fn new(game: &Game, unit: &Unit, worth: Worth, caution: f32) -> Self {
        let terrain = game.board().terrain(unit.hex);
        Self {
            unit: *unit,
            at: Axial::of(game.board(), unit.hex),
            terrain,
            defence_strength: defence_strength(unit, terrain),
            worth,
            caution,
        }
    }
}

/// Units that can attack or be attacked, around the first of them.
fn engaged<'a>(
    game: &'a Game,
    assessment: &Assessment,
    threats: &Threats,
    staying: &[Hex],
) -> Option<Vec<&'a Unit>> {
    let board = game.board();
    let active =
        |unit: &&Unit| (unit.points().0 > 0 || unit.can_attack()) && !staying.contains(&unit.hex);
    let gap = |unit: &Unit| {
        let at = Axial::of(board, unit.hex);
        let exposed = threats.enemies.iter().filter_map(|threat| {
            let (kind, distance) = (threat.unit.kind, (threat.at - at).length());
            let radius = stride_before_attack(kind) + u32::from(kind.stats().range_max);
            (distance <= stride(unit.kind) + radius).then_some(distance)
        });
        let armed =
            game.units().iter().filter(|other| unit.can_attack() && threatens(game, unit, other));
        exposed.chain(armed.map(|other| board.distance(unit.hex, other.hex))).min()
    };
    let mut units: Vec<_> = game
        .units_of(assessment.me)
        .filter(active)
        .filter_map(|unit| Some((gap(unit)?, unit)))
        .collect();
    let focus = units.iter().map(|(gap, unit)| (*gap, unit.hex)).min()?.1;
    units.sort_by_key(|(gap, unit)| (2 * gap + board.distance(focus, unit.hex), unit.hex));
    Some(units.into_iter().map(|(_, unit)| unit).collect())
}

/// What a ranged unit on `hex` threatens for its next turn: enemies in range, or a step from it.
fn overwatch(game: &Game, threats: &Threats, unit: &Unit, hex: Hex) -> f32 {
    let (board, at) = (game.board(), Axial::of(game.board(), hex));
    let gain = |threat: &Threat| {
        let (enemy, range) = (&threat.unit, unit.kind.range(threat.unit.class())?);
        let distance = (threat.at - at).length();
        let share = match distance.saturating_sub((*range.end()).into()) {
            _ if distance < (*range.start()).into() => return None,
            0 => 1.0,
            1 => 0.5,
            2 => 0.25,
            _ => return None,
        };
        let aim = chance(
            unit.kind.attack(enemy.class()).into(),
            defence_strength(enemy, board.terrain(enemy.hex)),
        );
        Some(share * threat.worth.lost(Odds::get().harm(unit.quantity, aim + 1, enemy.quantity)))
    };
    let (most, all) = threats
        .enemies
        .iter()
        .filter_map(gain)
        .fold((0.0, 0.0), |(most, all), one| (one.max(most), all + one));
    most + 0.2 * (all - most).min(2.0 * most)
}
