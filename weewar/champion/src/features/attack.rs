//! One attack: its exact odds, what the target is, and what others could add to it.

use tempi_rules::{Fight, Game, Hex, Unit};

use super::danger::Threats;
use super::declare::{bounded, features};
use crate::position::area::Axial;
use crate::position::army::{Approach, Piece};
use crate::position::matchups::{Matchup, Target, cost};
use crate::position::survey::{OURS, THEIRS};
use crate::position::turn::Progress;
use crate::position::{Survey, Turn};

features! {
    /// An attack. Credits are shares of the attacker's price.
    pub struct Attack {
        is_attack: bool,
        dealt: f32,
        kill_chance: f32,
        credits_dealt: f32,
        credits_killed: f32,
        taken: f32,
        death_chance: f32,
        from_afar: bool,
        gang_up: f32,
        target_health_left: f32,
        target_captures: bool,
        target_captures_next_turn: bool,
        /// How soon the target would reach a building to capture.
        target_near_building: f32,
        target_is_ranged: bool,
        target_on_building: bool,
        /// The part of the target's next attack on our army that this one prevents.
        threat_removed: f32,
        /// What the friends that are yet to move could deal to it.
        follow_up: f32,
        follow_up_kills: f32,
        /// Whether it takes the only hex from which some of them could attack.
        blocks_follow_up: f32,
        /// Whether one of them could attack from the opposite hex.
        sets_up_pincer: bool,
        /// How much the target's owner counts for among the rivals.
        rival_weight: f32,
    }
}

/// What the units that are yet to move could do to one enemy.
#[derive(Clone, Copy, Default)]
pub(super) struct FollowUp {
    damage: f32,
    /// By side of the target's hex, the damage of those that can attack from there alone.
    only_from: [f32; 6],
    sides: u8,
}

impl FollowUp {
    pub fn new(
        game: &Game,
        survey: &Survey,
        turn: &Turn,
        friends: &[usize],
        target: &Unit,
    ) -> Self {
        let (target, [ours, theirs]) = (Piece::new(game, target, 1.0), &survey.armies);
        let mut taken = 0;
        for &index in friends.iter().filter(|&&index| turn.progress[index] == Progress::Settled) {
            taken |= (turn.pieces[OURS][index].at - target.at).side();
        }
        let mut sum = Self::default();
        for &index in friends.iter().filter(|&&index| turn.progress[index] != Progress::Settled) {
            let friend = &ours.pieces[index];
            let fire = Matchup::of(friend.unit.kind, Target::of(&target.unit));
            let damage = friend.shots() * fire.on(target.terrain);
            match ours.opposed(game, index, theirs).approach(fire, target.at - friend.at) {
                Some(Approach::Afar) => sum.damage += damage,
                Some(Approach::Close(sides)) if sides & !taken != 0 => {
                    let sides = sides & !taken;
                    (sum.damage, sum.sides) = (sum.damage + damage, sum.sides | sides);
                    sum.only_from[sides.trailing_zeros() as usize] +=
                        damage * f32::from(sides.is_power_of_two());
                }
                _ => {}
            }
        }
        sum
    }
}

impl Attack {
    pub(super) fn new(
        game: &Game,
        (survey, threats): (&Survey, &Threats),
        (unit, from): (&Unit, Hex),
        (target, follow_up): (&Unit, &FollowUp),
        fight: Fight,
    ) -> Self {
        let theirs = &survey.armies[THEIRS];
        let (here, enemy) = (Axial::of(game.board(), from), Piece::new(game, target, 1.0));
        let (dealt, kill) = (fight.dealt.mean() as f32, fight.dealt.kill_chance() as f32);
        let (scale, left) = (2.0 / cost(unit.kind), enemy.quantity() - dealt);
        // The units of a player who has left only stand in the way.
        let price = cost(target.kind) * f32::from(theirs.has(target.owner));
        let goal = theirs.index_of(enemy.at).and_then(|index| survey.goals[THEIRS][index].assigned);
        let side = (here - enemy.at).side();
        let blocked =
            follow_up.only_from.get(side.trailing_zeros() as usize).copied().unwrap_or(0.0);
        let more = follow_up.damage - blocked;
        Self {
            is_attack: true,
            dealt: dealt / 4.0,
            kill_chance: kill,
            credits_dealt: bounded(0.1 * scale * dealt * price),
            credits_killed: bounded(0.5 * scale * kill * price),
            taken: fight.taken.mean() as f32 / 3.0,
            death_chance: fight.taken.kill_chance() as f32,
            from_afar: side == 0,
            gang_up: f32::from(fight.gang_up).min(8.0) / 3.0,
            target_health_left: left / 5.0,
            target_captures: target.is_capturing(),
            target_captures_next_turn: target.capture_left == 1,
            target_near_building: goal.map_or(0.0, |(_, turns)| 1.0 / turns.ceil().max(1.0)),
            target_is_ranged: target.kind.stats().range_max > 1,
            target_on_building: enemy.terrain.is_building(),
            threat_removed: bounded(
                2.0 * scale * threats.best_gain(target.hex) * dealt / enemy.quantity(),
            ),
            follow_up: bounded(more / 5.0),
            follow_up_kills: (1.0 - kill)
                * (0.4 * (more - left) + 0.4).clamp(0.0, 1.0)
                * f32::from(more > 0.0),
            blocks_follow_up: bounded(blocked / 4.0),
            sets_up_pincer: follow_up.sides & (enemy.at - here).side() != 0,
            rival_weight: theirs.weights[target.owner.index()] - 1.0,
        }
    }
}
