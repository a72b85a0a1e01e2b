//! What the enemy's next turn may do to a unit on a hex, and what the unit would shield there.

use arrayvec::ArrayVec;
use tempi_rules::{Game, Hex, Terrain, UnitKind};

use super::declare::{bounded, features};
use crate::position::area::{Area, Axial};
use crate::position::army::{Approach, Coverage, NEAREST, Piece};
use crate::position::matchups::{Matchup, Target, cost, strike_distance};
use crate::position::survey::{OURS, THEIRS};
use crate::position::turn::Progress;
use crate::position::{Survey, Turn};

features! {
    /// The fire that a unit would draw, past the friends that have already moved.
    pub struct Danger {
        any: bool,
        damage: f32,
        share_of_health: f32,
        /// From 0 to 1 as the damage nears and passes the unit's health.
        lethal: f32,
        from_afar: f32,
        worst_attack: f32,
        /// The damage if no friend stood in the enemy's way.
        unscreened: f32,
        /// What enemies would gain by it beyond the best targets that they already have.
        new_target: f32,
        /// What the unit's answer would cost them.
        answer: f32,
        open_sides: f32,
    }
}

features! {
    /// What a unit would do for threatened friends.
    pub struct Shield {
        /// It takes a hex from which they can be attacked.
        takes_attack_hex: f32,
        /// It stands between them and their worst attacker.
        stands_between: f32,
    }
}

struct Foe<'a> {
    piece: Piece,
    screened: &'a Coverage,
    open: &'a Coverage,
    /// Every hex that it could fire on, on an empty board.
    range: &'a Area,
    /// The credits that it can gain from those of our units that have already moved.
    best_gain: f32,
}

/// A friend that has moved and can be attacked from close by.
struct Ward {
    at: Axial,
    sides: u8,
    /// The credits that it stands to lose.
    risk: f32,
    attacker: Axial,
}

/// A unit as it would end its turn.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub kind: UnitKind,
    pub target: Target,
    pub at: Axial,
    pub terrain: Terrain,
    pub quantity: f32,
    /// The enemy that it has attacked, and the share of that enemy that is left.
    pub wounded: Option<(Hex, f32)>,
}

/// The enemies that can fire on some hex within `radius` of one unit.
pub(super) struct Threats<'a> {
    foes: ArrayVec<Foe<'a>, NEAREST>,
    wards: ArrayVec<Ward, NEAREST>,
}

/// The credits that `foe` gains by an attack that deals so much to a unit of this worth.
#[inline]
fn gain(foe: &Piece, dealt: f32, worth: f32, answer: f32) -> f32 {
    0.1 * (dealt * worth - answer.min(foe.quantity()) * cost(foe.unit.kind))
}

impl<'a> Threats<'a> {
    pub fn new(
        game: &Game,
        (survey, turn): (&'a Survey, &'a Turn),
        (enemies, friends): (&[usize], &[usize]),
        (at, radius): (Axial, i32),
    ) -> Self {
        let mut foes = ArrayVec::new();
        for &index in enemies {
            let piece = turn.pieces[THEIRS][index];
            if piece.is_armed()
                && (piece.at - at).length() <= radius + strike_distance(piece.unit.kind) + 1
            {
                let (open, range) = survey.armies[THEIRS].open(game, index);
                foes.push(Foe {
                    piece,
                    screened: turn.threat(game, survey, index),
                    open,
                    range,
                    best_gain: 0.0,
                });
            }
        }
        let mut wards = ArrayVec::new();
        for &index in friends.iter().filter(|&&index| turn.progress[index] == Progress::Settled) {
            let friend = &turn.pieces[OURS][index];
            let (worth, mut worst) = (survey.worth(friend), 0.0);
            let mut ward = Ward { at: friend.at, sides: 0, risk: 0.0, attacker: friend.at };
            for foe in &mut foes {
                let fire = Matchup::of(foe.piece.unit.kind, Target::of(&friend.unit));
                let Some(approach) = foe.screened.approach(fire, friend.at - foe.piece.at) else {
                    continue;
                };
                let dealt = (foe.piece.shots() * fire.on(friend.terrain)).min(friend.quantity());
                let answer = Matchup::of(friend.unit.kind, Target::kind(foe.piece.unit.kind));
                let answers = approach != Approach::Afar && answer.close && friend.is_armed();
                let gain = gain(
                    &foe.piece,
                    dealt,
                    worth,
                    f32::from(answers) * friend.quantity() * answer.plain(),
                );
                foe.best_gain = foe.best_gain.max(gain);
                if let (Approach::Close(sides), true) = (approach, gain > 0.0) {
                    ward.sides |= sides;
                    ward.risk = (ward.risk + gain).min(worth);
                    if gain > worst {
                        (worst, ward.attacker) = (gain, foe.piece.at);
                    }
                }
            }
            if ward.sides != 0 {
                wards.push(ward);
            }
        }
        Self { foes, wards }
    }

    /// What an enemy can gain from the units that have already moved.
    pub fn best_gain(&self, enemy: Hex) -> f32 {
        self.foes.iter().find(|foe| foe.piece.unit.hex == enemy).map_or(0.0, |foe| foe.best_gain)
    }

    pub fn danger(&self, stance: Stance) -> Danger {
        let (mut afar, mut close, mut unscreened, mut worst) = (0.0, 0.0, 0.0, 0.0_f32);
        let (mut attackers, mut sides, mut new_target, mut answered) = (0.0_f32, 0, 0.0, 0.0_f32);
        let worth = cost(stance.kind);
        for foe in &self.foes {
            let (piece, step) = (&foe.piece, stance.at - foe.piece.at);
            if !foe.range.contains(step) {
                continue;
            }
            let fire = Matchup::of(piece.unit.kind, stance.target);
            let left = stance.wounded.filter(|it| it.0 == piece.unit.hex).map_or(1.0, |it| it.1);
            if foe.open.approach(fire, step).is_none() || left == 0.0 {
                continue;
            }
            let dealt = left * piece.shots() * fire.on(stance.terrain);
            unscreened += dealt;
            let Some(approach) = foe.screened.approach(fire, step) else { continue };
            let answer = Matchup::of(stance.kind, Target::kind(piece.unit.kind));
            let in_range = match approach {
                Approach::Afar => {
                    afar += dealt;
                    answer.range >= fire.range
                }
                Approach::Close(more) => {
                    (close, attackers, sides) = (close + dealt, attackers + 1.0, sides | more);
                    answer.close
                }
            };
            let answers = in_range && stance.target != Target::CAPTURING;
            let answer = f32::from(answers) * stance.quantity * answer.plain();
            let gain = gain(piece, dealt.min(stance.quantity), worth, answer);
            new_target += (gain - left * foe.best_gain).max(0.0);
            answered = answered.max(0.1 * answer.min(piece.quantity()) * cost(piece.unit.kind));
            worst = worst.max(dealt);
        }
        if unscreened == 0.0 {
            return Danger::default();
        }
        // No more can attack from close by than there are sides to attack from.
        let open_sides = sides.count_ones() as f32;
        let damage = afar + close * (open_sides / attackers.max(1.0)).min(1.0);
        Danger {
            any: damage > 0.0,
            damage: bounded(damage / 6.0),
            share_of_health: (damage / stance.quantity.max(0.5)).min(1.5),
            lethal: (0.4 * (damage - stance.quantity) + 0.4).clamp(0.0, 1.0)
                * f32::from(damage > 0.0),
            from_afar: bounded(afar / 6.0),
            worst_attack: worst / 6.0,
            unscreened: bounded(unscreened / 8.0),
            new_target: bounded(2.5 * new_target / worth),
            answer: bounded(2.0 * answered / worth),
            open_sides: open_sides / 3.0,
        }
    }

    pub fn shield(&self, kind: UnitKind, at: Axial) -> Shield {
        let (mut taken, mut between) = (0.0, 0.0);
        for ward in &self.wards {
            let step = at - ward.at;
            if ward.sides & step.side() != 0 {
                taken += ward.risk / ward.sides.count_ones() as f32;
            }
            let detour =
                (at - ward.attacker).length() + step.length() - (ward.attacker - ward.at).length();
            between += ward.risk * (1.0 - 0.5 * detour as f32).max(0.0);
        }
        let scale = 3.0 / (100.0 + cost(kind));
        Shield {
            takes_attack_hex: bounded(scale * taken),
            stands_between: bounded(scale * between),
        }
    }
}
