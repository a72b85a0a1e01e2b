//! The attacks that one side would make next, each taking its best target in turn.

use tempi_rules::Game;

use crate::position::Survey;
use crate::position::army::{Approach, Piece};
use crate::position::matchups::{Matchup, Target, cost, strike_distance};

/// What each earlier attack adds to the chance of a hit, on average.
const GANG_UP: f32 = 0.07;

/// The hits that are left over and do nothing, as a quantity.
const ROUNDING: f32 = 0.4;

/// What the exchange holds for one unit.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// The quantity that it loses.
    pub lost: f32,
    /// The credits that it destroys, less those that the answer costs it.
    pub gain: f32,
    /// The quantity that it would lose to all enemies that can get at it.
    pub exposure: f32,
    attacks: f32,
    sides_taken: u8,
}

/// The outcome for each attacker and for each defender, if `side` attacks.
pub(super) fn exchange(game: &Game, survey: &Survey, side: usize) -> [Vec<Outcome>; 2] {
    let (own, other) = (&survey.armies[side], &survey.armies[1 - side]);
    let [mut attackers, mut defenders] =
        [own, other].map(|army| vec![Outcome::default(); army.pieces.len()]);
    let ranged = |index: &usize| own.pieces[*index].unit.kind.stats().range_max > 1;
    let armed = (0..own.pieces.len()).filter(|&index| own.pieces[index].is_armed());
    for index in armed.clone().filter(ranged).chain(armed.filter(|index| !ranged(index))) {
        let (piece, mut best) = (&own.pieces[index], None::<(f32, usize, u8, f32, f32)>);
        let kind = piece.unit.kind;
        for number in other.nearest(&other.pieces, piece.at, strike_distance(kind)) {
            let (target, outcome) = (&other.pieces[number], &mut defenders[number]);
            let fire = Matchup::of(kind, Target::of(&target.unit));
            let Some(approach) =
                own.opposed(game, index, other).approach(fire, target.at - piece.at)
            else {
                continue;
            };
            outcome.exposure += piece.shots() * fire.on(target.terrain);
            let left = target.quantity() - outcome.lost;
            let answer = Matchup::of(target.unit.kind, Target::kind(kind));
            let (sides, answers) = match approach {
                Approach::Afar => (0, answer.range >= fire.range),
                Approach::Close(sides) if sides & !outcome.sides_taken == 0 => continue,
                Approach::Close(sides) => (sides & !outcome.sides_taken, answer.close),
            };
            let chance = (fire.on(target.terrain) + GANG_UP * outcome.attacks).min(1.0);
            let dealt = (piece.shots() * chance - ROUNDING).clamp(0.0, left);
            let answered = f32::from(answers && target.is_armed()) * left * answer.plain();
            let taken = (answered - ROUNDING).clamp(0.0, piece.quantity());
            let gain = harm(survey, target, dealt, left) - 0.1 * taken * cost(kind);
            if gain > best.map_or(0.0, |best| best.0) {
                best = Some((gain, number, sides, dealt, taken));
            }
        }
        if let Some((gain, number, sides, dealt, taken)) = best {
            (attackers[index].gain, attackers[index].lost) = (gain, taken);
            let outcome = &mut defenders[number];
            outcome.lost += dealt;
            outcome.attacks += 1.0;
            outcome.sides_taken |= sides & sides.wrapping_neg();
        }
    }
    [attackers, defenders]
}

/// The credits that a loss costs a unit with so much left. A unit that is destroyed cannot repair.
fn harm(survey: &Survey, target: &Piece, dealt: f32, left: f32) -> f32 {
    let destroys = f32::from(left > 0.0 && dealt >= left);
    survey.worth(target) * (0.1 * dealt + 0.15 * destroys)
}
