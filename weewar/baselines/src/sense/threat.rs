//! What one enemy can attack in its next turn.

use tempi_rules::{Board, Class, Unit, UnitKind};

use super::{Axial, TerrainWindow, TurnDistances, Worth, attack_strength, defence_strength};

/// What cover adds to the attack and to the defence of a unit that moves into it.
const COVER: (i32, i32) = (2, 3);

/// An enemy unit, and where it can go past those of our units that have taken their places.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threat {
    pub unit: Unit,
    pub at: Axial,
    pub worth: Worth,
    /// What its own hex adds to its attack, and its defence there.
    at_home: (i32, i32),
    /// By class: its greatest range, or 0.
    ranges: [u8; Class::ALL.len()],
    window: TerrainWindow,
    blocked: u128,
    controlled: u128,
    reach: u128,
}

/// One way for an enemy to attack a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// The places of its window from which it can do so equally well.
    pub from: u128,
    pub attack_strength: i32,
    pub defence_strength: i32,
    pub distance: u32,
}

impl Threat {
    pub fn new(distances: &TurnDistances, board: &Board, unit: &Unit, worth: Worth) -> Self {
        let (kind, on) = (unit.kind, board.terrain(unit.hex));
        let mut threat = Self {
            unit: *unit,
            at: Axial::of(board, unit.hex),
            worth,
            at_home: (
                attack_strength(kind, on, Class::Soft) - i32::from(kind.attack(Class::Soft)),
                defence_strength(unit, on),
            ),
            ranges: Class::ALL.map(|class| kind.range(class).map_or(0, |range| *range.end())),
            window: *distances.window(kind.class(), unit.hex),
            blocked: 0,
            controlled: 0,
            reach: Axial::CENTRE,
        };
        threat.flood();
        threat
    }

    fn flood(&mut self) {
        if self.unit.kind.attacks_after_move() {
            self.reach =
                self.window.flood(self.unit.kind.stats().mobility.0, self.blocked, self.controlled);
        }
    }

    /// The places that one of our units takes and controls. A capturing unit has no `kind` here.
    #[inline]
    pub fn obstacle(&self, at: Axial, kind: Option<UnitKind>) -> (u128, u128) {
        let controls = kind.is_some_and(|kind| kind.controls(self.unit.kind.class()));
        ((at - self.at).disc(0), (at - self.at).disc(controls.into()))
    }

    /// Puts one more of our units in its way.
    pub fn obstruct(&mut self, at: Axial, kind: Option<UnitKind>) {
        let (blocked, controlled) = self.obstacle(at, kind);
        self.blocked |= blocked;
        self.controlled |= controlled;
        if controlled & self.reach != 0 {
            self.flood();
        }
    }

    /// Where it can go with further obstacles in its way.
    #[inline]
    pub fn reach_past(&self, blocked: u128, controlled: u128) -> u128 {
        if controlled & self.reach == 0 || !self.unit.kind.attacks_after_move() {
            return self.reach;
        }
        let points = self.unit.kind.stats().mobility.0;
        self.window.flood(points, self.blocked | blocked, self.controlled | controlled)
    }

    /// The places from which it can shoot.
    #[inline]
    pub fn reach(&self) -> u128 {
        self.reach
    }

    /// Its best way to attack a unit of `class` on `target`, from the places of `reach`.
    #[inline]
    pub fn approach(&self, reach: u128, target: Axial, class: Class) -> Option<Approach> {
        let (kind, offset) = (self.unit.kind, target - self.at);
        let range = self.ranges[class.index()];
        if range == 0 {
            return None;
        }
        let attack = i32::from(kind.attack(class));
        let at_home = |distance| {
            let (bonus, defence_strength) = self.at_home;
            Approach {
                from: Axial::CENTRE,
                attack_strength: attack + bonus,
                defence_strength,
                distance,
            }
        };
        if !kind.attacks_after_move() {
            let distance = offset.length();
            let in_range = (kind.stats().range_min.into()..=range.into()).contains(&distance);
            return in_range.then(|| at_home(distance));
        }
        let mut from = offset.disc(range) & !offset.disc(0) & reach;
        if from == 0 && kind.stats().mobility.0 >= 18 {
            // Jets and Bombers fly one step beyond the window.
            from = offset.disc(2) & reach & Axial::RIM;
        }
        if from == 0 {
            return None;
        }
        let defence = i32::from(kind.stats().defence);
        let afar = from & !offset.disc(1);
        Some(if range > 1 && afar != 0 {
            Approach {
                from: afar,
                attack_strength: attack,
                defence_strength: defence,
                distance: range.into(),
            }
        } else if from & self.window.cover != 0 {
            let from = from & self.window.cover;
            Approach {
                from,
                attack_strength: attack + COVER.0,
                defence_strength: defence + COVER.1,
                distance: 1,
            }
        } else if from == Axial::CENTRE {
            at_home(1)
        } else {
            Approach { from, attack_strength: attack, defence_strength: defence, distance: 1 }
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_pcg::Pcg32;
    use tempi_rules::{Action, Game, Map, SeededDice, Settings};

    use super::*;
    use crate::sense::Metric;

    #[test]
    fn an_enemy_reaches_the_hexes_that_the_rules_allow() {
        let map = Map::bundled("oasis").unwrap();
        let mut game = Game::new(map.clone(), &Settings::for_players(&map, 2).unwrap()).unwrap();
        let (mut rng, mut dice) = (Pcg32::seed_from_u64(1), SeededDice::new(1));
        let (distances, board) = (TurnDistances::of(&map, Metric::Turns), map.board());
        let mut held_up = 0;
        while game.round() < 40 && game.ending().is_none() {
            let mut actions = game.actions();
            actions.retain(|action| *action != Action::EndTurn);
            let action = actions.choose(&mut rng).copied().unwrap_or(Action::EndTurn);
            game.play(action, &mut dice).unwrap();
            let mobile = |unit: &&Unit| unit.kind.attacks_after_move() && !unit.is_capturing();
            for enemy in
                game.units().iter().filter(mobile).filter(|unit| unit.owner != game.current())
            {
                let mut threat = Threat::new(&distances, board, enemy, Worth::default());
                let unhindered = threat.reach;
                for unit in game.units_of(game.current()) {
                    threat.obstruct(
                        Axial::of(board, unit.hex),
                        (!unit.is_capturing()).then_some(unit.kind),
                    );
                }
                held_up += u32::from(threat.reach != unhindered);
                let bit = |hex| (Axial::of(board, hex) - threat.at).disc(0);
                let by_rules = game.reach(enemy).into_iter().fold(0, |all, hex| all | bit(hex));
                let friends = game.units_of(enemy.owner).fold(0, |all, unit| all | bit(unit.hex));
                assert_eq!(threat.reach & !friends & !Axial::RIM, by_rules & !Axial::RIM);
            }
        }
        assert!(held_up > 100);
    }
}
