//! Works out the features of a unit's decision.

use arrayvec::ArrayVec;
use tempi_rules::{Action, Game, Hex, MAX_QUANTITY, Stage, Terrain};

use super::attack::{Attack, FollowUp};
use super::danger::{Stance, Threats};
use super::declare::{bounded, lead, ratio, soon};
use super::influence::Influence;
use super::order::{Goal, GoalStep, Ground, Order, Step, UnitSituation, Ways};
use super::overview::{Overview, Prize};
use super::{Decision, Features};
use crate::position::area::Axial;
use crate::position::army::{NEAREST, Piece};
use crate::position::distances::{TurnsTo, whole};
use crate::position::matchups::{Target, cost, stride};
use crate::position::sites::{GOALS, Site};
use crate::position::survey::{Aim, OURS, THEIRS};
use crate::position::turn::Progress;
use crate::position::{Choice, Survey, Turn};

/// Units farther away than this are left to the ways and the races.
const SIGHT: i32 = 13;

/// What is worked out once for all orders of one unit.
struct Mover<'a> {
    game: &'a Game,
    survey: &'a Survey,
    turn: &'a Turn,
    piece: Piece,
    /// Without the unit itself.
    friends: ArrayVec<usize, NEAREST>,
    threats: Threats<'a>,
    influences: [Influence; 2],
    ways: [&'a TurnsTo; Aim::ALL.len()],
    /// Each with the turns from where the unit stands.
    goals: ArrayVec<(&'a Site, f32), GOALS>,
    /// The capturers near it that are yet to move, each with its goal and the turns to that.
    capturers: ArrayVec<(usize, &'a Site, f32), NEAREST>,
}

pub(super) fn describe(
    game: &Game,
    survey: &Survey,
    turn: &Turn,
    index: usize,
    overview: Overview,
    out: &mut Decision,
) {
    let piece = turn.pieces[OURS][index];
    let (unit, kind) = (&piece.unit, piece.unit.kind);
    let enemies = survey.armies[THEIRS].nearest(&turn.pieces[THEIRS], piece.at, SIGHT);
    let mover = Mover::new(game, survey, turn, index, &enemies);
    let reach = game.reach(unit);
    let targets = game.possible_targets(unit, &reach).into_iter();
    let mut targets =
        Vec::from_iter(targets.map(|target| (target, Axial::of(game.board(), target.hex), None)));
    let (mut danger_here, mut can_attack) = (0.0, false);
    for to in [unit.hex].into_iter().chain(reach.iter().copied()) {
        let (stance, from, stays) = (mover.stance(to), unit.hex, to == unit.hex);
        let order = mover.place(to, stance);
        out.offer(
            if stays { Choice::Pass } else { Choice::Act(Action::Move { from, to }) },
            &order,
        );
        if stays {
            danger_here = order.danger.share_of_health;
            if turn.may_wait(index) {
                out.offer(Choice::Wait, &Order { waits: true, ..order });
            }
            let gain = f32::from(game.repair_gain(unit, to));
            if gain > 0.0 && unit.stage == Stage::Ready {
                let danger =
                    mover.threats.danger(Stance { quantity: stance.quantity + gain, ..stance });
                out.offer(
                    Choice::Act(Action::Repair { at: to }),
                    &Order { repairs: 0.5 * gain, danger, ..order },
                );
            }
        }
        if kind.can_capture()
            && game.can_capture(unit, to)
            && let Some(site) = survey.site(stance.at)
        {
            let danger = mover.threats.danger(Stance { target: Target::CAPTURING, ..stance });
            let capture = Prize::new(game, survey, OURS, site, 0.0);
            out.offer(
                Choice::Act(Action::Capture { from, to }),
                &Order { captures: true, capture, danger, ..order },
            );
        }
        for (target, at, follow_up) in
            targets.iter_mut().filter(|_| stays || kind.attacks_after_move())
        {
            let near = (*at - stance.at).length() <= kind.stats().range_max.into();
            let Some(fight) = near.then(|| game.fight(unit, to, target)).flatten() else {
                continue;
            };
            let follow_up = follow_up
                .get_or_insert_with(|| FollowUp::new(game, survey, turn, &mover.friends, target));
            let attack =
                Attack::new(game, (survey, &mover.threats), (unit, to), (target, follow_up), fight);
            let left = 1.0 - fight.dealt.mean() as f32 / f32::from(target.quantity);
            let danger = mover.threats.danger(Stance {
                quantity: stance.quantity - fight.taken.mean() as f32,
                wounded: Some((target.hex, if left < 0.02 { 0.0 } else { left })),
                ..stance
            });
            can_attack = true;
            out.offer(
                Choice::Act(Action::Attack { from, to, target: target.hex }),
                &Order { attack, danger, ..order },
            );
        }
    }
    let [ours, theirs] = &survey.armies;
    let mass = |side: usize, near: &[usize]| {
        let part = |other: &Piece| {
            other.value() * (10 - (other.at - piece.at).length()).clamp(0, 5) as f32
        };
        near.iter().map(|&other| &turn.pieces[side][other]).map(part).sum::<f32>() / 5.0
    };
    let unmoved =
        mover.friends.iter().filter(|&&friend| turn.progress[friend] != Progress::Settled);
    let room = 3 * stride(kind) * (stride(kind) + 1);
    out.situation = UnitSituation {
        overview,
        kind: Some(kind),
        health: piece.quantity() / 4.0 - 1.75,
        is_wrecked: unit.quantity <= MAX_QUANTITY / 3,
        is_second_action: unit.stage == Stage::Second,
        has_waited: turn.progress[index] == Progress::Waiting,
        share_of_strength: ratio(25.0 * cost(kind), survey.strength()),
        price_over_pay: ratio(cost(kind), 2.0 * survey.pay),
        credits: bounded(ours.credits / (150.0 * (1.0 + turn.factories.len() as f32))),
        local_lead: ratio(
            100.0 + piece.value() + mass(OURS, &mover.friends),
            100.0 + mass(THEIRS, &enemies),
        ),
        enemies_near: bounded(mass(THEIRS, &enemies) / 1000.0),
        unmoved_near: unmoved.count() as f32 / 6.0,
        hemmed_in: 1.0 - 2.0 * reach.len() as f32 / room as f32,
        offence: bounded(2.0 * theirs.losses_to(kind) / cost(kind)),
        vulnerability: 2.0 * theirs.harm_to(kind),
        danger_here,
        can_attack,
        soon: mover.ways.map(|way| soon(way.from(unit.hex))),
        has_own_goal: survey.goals[OURS][index].assigned.is_some(),
        goals: std::array::from_fn(|rank| mover.goal(rank).unwrap_or_default()),
    }
    .padded();
}

impl<'a> Mover<'a> {
    fn new(
        game: &'a Game,
        survey: &'a Survey,
        turn: &'a Turn,
        index: usize,
        enemies: &[usize],
    ) -> Self {
        let (ours, piece) = (&turn.pieces[OURS], turn.pieces[OURS][index]);
        let (kind, hex) = (piece.unit.kind, piece.unit.hex);
        let mut friends = survey.armies[OURS].nearest(ours, piece.at, SIGHT);
        friends.retain(|friend| *friend != index);
        let has_moved = |friend: usize| turn.progress[friend] == Progress::Settled;
        let goals = survey.open_goals(game, index);
        let capturer = |&friend: &usize| {
            let (site, turns) =
                survey.goals[OURS][friend].assigned.filter(|_| !has_moved(friend))?;
            let meets = (ours[friend].at - piece.at).length()
                <= stride(kind) + stride(ours[friend].unit.kind);
            meets.then(|| (friend, &survey.sites[site], turns))
        };
        Self {
            game,
            survey,
            turn,
            piece,
            threats: Threats::new(
                game,
                (survey, turn),
                (enemies, &friends),
                (piece.at, stride(kind)),
            ),
            influences: [
                Influence::of_friends(
                    kind,
                    friends.iter().map(|&friend| (&ours[friend], has_moved(friend))),
                ),
                Influence::of_enemies(
                    kind,
                    enemies.iter().map(|&enemy| &turn.pieces[THEIRS][enemy]),
                ),
            ],
            ways: Aim::ALL.map(|aim| survey.way(OURS, aim, kind)),
            goals: goals.map(|site| (site, survey.turns_to(kind, hex, site))).collect(),
            capturers: friends.iter().filter_map(capturer).collect(),
            friends,
        }
    }

    fn goal(&self, rank: usize) -> Option<Goal> {
        let Self { game, survey, turn, .. } = *self;
        let &(site, turns) = self.goals.get(rank)?;
        let turns_of = |&index: &usize| {
            let friend = &turn.pieces[OURS][index];
            // One that has moved can go on only in the next turn.
            let delay = f32::from(turn.progress[index] == Progress::Settled);
            (friend.unit.kind.can_capture() && friend.is_armed())
                .then(|| delay + survey.turns_to(friend.unit.kind, friend.unit.hex, site))
        };
        let friend = self.friends.iter().filter_map(turns_of).fold(TurnsTo::NEVER, f32::min);
        Some(Goal {
            prize: Prize::new(game, survey, OURS, site, turns),
            lead_on_friend: lead(whole(turns), whole(friend)),
            lead_on_recruit: lead(turns, survey.recruit(OURS, site)),
        })
    }

    fn stance(&self, hex: Hex) -> Stance {
        let (board, kind) = (self.game.board(), self.piece.unit.kind);
        Stance {
            kind,
            target: Target::kind(kind),
            at: Axial::of(board, hex),
            terrain: board.terrain(hex),
            quantity: self.piece.quantity(),
            wounded: None,
        }
    }

    /// The order to end the turn on a hex, and do nothing else.
    fn place(&self, hex: Hex, stance: Stance) -> Order {
        let (unit, at) = (&self.piece.unit, stance.at);
        let gained = |before: f32, after: f32| (before - after).clamp(-1.5, 1.5);
        let [enemy, prey, intruder, enemy_building, free_building, factory, repair] =
            self.ways.map(|way| {
                let turns = way.from(hex);
                Step {
                    turns_gained: gained(way.from(unit.hex), turns),
                    within_one_turn: turns <= 1.0,
                }
            });
        let mut goals = [GoalStep::default(); GOALS];
        for (step, &(site, before)) in goals.iter_mut().zip(&self.goals) {
            let turns = self.survey.turns_to(unit.kind, hex, site);
            *step = GoalStep {
                turns_gained: gained(before, turns),
                whole_turns_gained: gained(whole(before), whole(turns)),
                within_one_turn: turns <= 1.0,
                arrived: turns == 0.0,
            };
        }
        Order {
            stays: hex == unit.hex,
            distance: (at - self.piece.at).length() as f32 / stride(unit.kind) as f32,
            ground: self.ground(hex, stance),
            danger: self.threats.danger(stance),
            shield: self.threats.shield(unit.kind, at),
            enemies: self.influences[THEIRS].enemies(at),
            friends: self.influences[OURS].friends(at),
            ways: Ways { enemy, prey, intruder, enemy_building, free_building, factory, repair },
            goals,
            ..Order::default()
        }
    }

    fn ground(&self, hex: Hex, Stance { at, terrain, kind, .. }: Stance) -> Ground {
        let Self { game, survey, .. } = *self;
        let ([ours, theirs], owner, class) = (&survey.armies, game.owner(hex), kind.class());
        let mut ground = Ground {
            defence: f32::from(terrain.defence_bonus(class)) / 3.0,
            attack: f32::from(terrain.attack_bonus(class)) / 2.0,
            repair: f32::from(game.repair_gain(&self.piece.unit, hex)) / 3.0,
            narrow: survey.distances.closed_sides(class, hex) / 3.0,
            own_building: owner == Some(survey.me),
            enemy_building: owner.is_some_and(|owner| theirs.has(owner)),
            base: terrain == Terrain::Base,
            ..Ground::default()
        };
        ground.free_building =
            terrain.is_building() && !ground.own_building && !ground.enemy_building;
        for &(index, site, turns) in &self.capturers {
            let capturer = &ours.pieces[index];
            if ours.opposed(game, index, theirs).moves.contains(at - capturer.at) {
                let gained = turns - survey.turns_to(capturer.unit.kind, hex, site);
                ground.wanted_by_capturer = ground.wanted_by_capturer.max(gained.min(1.0));
                ground.capturer_could_take |= hex == site.hex;
            }
        }
        ground
    }
}
