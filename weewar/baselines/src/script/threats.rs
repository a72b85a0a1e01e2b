//! The fire that a unit would draw in the enemy's next turn.

use tempi_rules::{Game, Hex, Unit};

use crate::assessment::Assessment;
use crate::sense::{
    Axial, Odds, Threat, Worth, attack_strength, chance, defence_strength, striking_distance, whole,
};

/// How much of the gain from a target that it already has an enemy gives up to take another.
const DISTRACTION: f32 = 0.75;

/// The usual gang-up bonus for each earlier attack from close by.
pub(crate) const GANG_UP: f32 = 1.6;

/// Every enemy that can act, as our units take their places one by one.
#[derive(Clone)]
pub(crate) struct Threats {
    pub enemies: Vec<Threat>,
    /// For each threat, its gain from the best target among the units that have taken their places.
    offered: Vec<f32>,
}

/// What the enemy is expected to do to a unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Danger {
    /// What that adds to the enemy's gains.
    pub cost: f32,
    /// The quantity that the unit loses.
    pub damage: f32,
}

impl Threats {
    /// Our units that cannot move, and those on `staying`, have taken their places.
    pub fn new(game: &Game, assessment: &Assessment, staying: &[Hex]) -> Self {
        let active = game
            .units()
            .iter()
            .filter(|unit| assessment.is_hostile(game, unit) && !unit.is_capturing());
        let threat = |unit| {
            Threat::new(&assessment.distances, game.board(), unit, assessment.worth(game, unit))
        };
        let mut enemies: Vec<_> = active.map(threat).collect();
        // As a good player attacks: from afar first, then with the strongest.
        enemies.sort_by_key(|threat| {
            let Unit { kind, quantity, hex, .. } = threat.unit;
            (kind.stats().range_max == 1, u32::MAX - kind.cost().0 * u32::from(quantity), hex)
        });
        let mut threats = Self { offered: vec![0.0; enemies.len()], enemies };
        for unit in game
            .units_of(assessment.me)
            .filter(|unit| unit.points().0 == 0 || staying.contains(&unit.hex))
        {
            threats.settle(game, unit, assessment.worth(game, unit));
        }
        threats
    }

    /// The enemies that could reach a unit that moves `steps` from `hex`.
    pub fn near(&self, game: &Game, hex: Hex, steps: u32) -> Vec<usize> {
        let at = Axial::of(game.board(), hex);
        let reaches = |threat: &Threat| {
            (threat.at - at).length() <= steps + striking_distance(threat.unit.kind)
        };
        (0..self.enemies.len()).filter(|&index| reaches(&self.enemies[index])).collect()
    }

    /// Notes that one of our units will stay where it is.
    pub fn settle(&mut self, game: &Game, unit: &Unit, worth: Worth) {
        let at = Axial::of(game.board(), unit.hex);
        for index in 0..self.enemies.len() {
            if (self.enemies[index].at - at).length()
                > striking_distance(self.enemies[index].unit.kind)
            {
                continue;
            }
            self.enemies[index].obstruct(at, (!unit.is_capturing()).then_some(unit.kind));
            let offered = std::mem::take(&mut self.offered[index]);
            self.offered[index] = offered.max(self.danger(game, &[index], unit, worth).cost);
        }
    }

    /// Notes what an attack has left of the enemy on a hex.
    pub fn refresh(&mut self, game: &Game, hex: Hex) {
        let Some(index) = self.enemies.iter().position(|threat| threat.unit.hex == hex) else {
            return;
        };
        if let Some(unit) = game.unit(hex) {
            self.enemies[index].unit.quantity = unit.quantity;
        } else {
            self.enemies.remove(index);
            self.offered.remove(index);
        }
    }

    /// What the enemies in `near` would do to `unit`, one after the other.
    #[inline]
    pub fn danger(&self, game: &Game, near: &[usize], unit: &Unit, worth: Worth) -> Danger {
        self.danger_after(game, near, unit, worth, None)
    }

    /// The same after our attack, which leaves the enemy on a hex with a quantity.
    pub fn danger_after(
        &self,
        game: &Game,
        near: &[usize],
        unit: &Unit,
        worth: Worth,
        wounded: Option<(Hex, u8)>,
    ) -> Danger {
        let (odds, on) = (Odds::get(), game.board().terrain(unit.hex));
        let (at, class, defence) =
            (Axial::of(game.board(), unit.hex), unit.class(), defence_strength(unit, on));
        let (mut danger, mut gang_up, mut close) = (Danger::default(), 0.0, 0);
        for &index in near {
            let threat = &self.enemies[index];
            let Some(approach) = threat.approach(threat.reach(), at, class) else { continue };
            let enemy = &threat.unit;
            let strength =
                wounded.filter(|hit| hit.0 == enemy.hex).map_or(enemy.quantity, |hit| hit.1);
            if strength == 0 || (approach.distance == 1 && close >= 3) {
                continue;
            }
            let left = whole(f32::from(unit.quantity) - danger.damage);
            let harm = odds.harm(
                strength,
                chance(approach.attack_strength, defence) + gang_up as i32,
                left,
            );
            let mut gain = worth.lost(harm) * if enemy.kind.attacks_twice() { 1.6 } else { 1.0 };
            if !unit.is_capturing() && unit.kind.can_hit(enemy.class(), approach.distance) {
                let answer = chance(
                    attack_strength(unit.kind, on, enemy.class()),
                    approach.defence_strength,
                );
                gain -= threat.worth.lost(odds.harm(left, answer, strength));
            }
            if gain > 0.0 {
                danger.cost += (gain - DISTRACTION * self.offered[index]).max(0.15 * gain);
                danger.damage += harm.mean;
                if danger.damage > f32::from(unit.quantity) - 0.5 {
                    break;
                }
                close += u32::from(approach.distance == 1);
                gang_up += if approach.distance == 1 { GANG_UP } else { 1.0 };
            }
        }
        danger
    }
}
