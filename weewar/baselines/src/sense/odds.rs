//! The exact odds of the rules, laid out so that a search can look them up millions of times.

use std::array::from_fn;
use std::sync::LazyLock;

use tempi_rules::{Class, Fight, Fighter, MAX_QUANTITY, Terrain, Unit, UnitKind};

use super::KINDS;

const QUANTITIES: usize = MAX_QUANTITY as usize + 1;
const CHANCES: usize = 21;

/// What one side's fire does to its target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Damage {
    /// The mean loss.
    pub mean: f32,
    /// The chance that the target is destroyed.
    pub kill: f32,
}

/// Tables by the shooter's quantity and its chance of a hit, in twentieths.
pub(crate) struct Odds {
    harm: [[[Damage; QUANTITIES]; CHANCES]; QUANTITIES],
    losses: [[[f32; QUANTITIES]; CHANCES]; QUANTITIES],
}

impl Odds {
    pub fn get() -> &'static Self {
        static ODDS: LazyLock<Box<Odds>> = LazyLock::new(|| {
            // This pair never hits without a gang-up bonus, so the bonus is the chance.
            let fire = |quantity: usize, chance: usize, target: usize| {
                let gun = Fighter::new(UnitKind::LightArtillery, quantity as u8, Terrain::Plains);
                let tank = Fighter::new(UnitKind::HeavyTank, target as u8, Terrain::Plains);
                Fight::new(gun, tank, 2, chance as u8).expect("the tank is in range").dealt
            };
            let harm = |quantity, chance, target| {
                let fire = fire(quantity, chance, target);
                Damage { mean: fire.mean() as f32, kill: fire.kill_chance() as f32 }
            };
            Box::new(Odds {
                harm: from_fn(|q| from_fn(|chance| from_fn(|target| harm(q, chance, target)))),
                losses: from_fn(|q| {
                    from_fn(|chance| {
                        from_fn(|loss| fire(q, chance, 10).chance_of(loss as u8) as f32)
                    })
                }),
            })
        });
        &ODDS
    }

    #[inline]
    pub fn harm(&self, quantity: u8, chance: i32, target: u8) -> Damage {
        self.harm[usize::from(quantity)][chance.clamp(0, 20) as usize][usize::from(target)]
    }

    /// The chance of each loss to a target at full strength.
    #[inline]
    pub fn losses(&self, quantity: u8, chance: i32) -> &[f32; QUANTITIES] {
        &self.losses[usize::from(quantity)][chance.clamp(0, 20) as usize]
    }
}

/// The quantity nearest to an expected one, for a unit that is still alive.
#[inline]
pub(crate) fn whole(quantity: f32) -> u8 {
    ((quantity + 0.5) as u8).clamp(1, MAX_QUANTITY)
}

/// A shooter's strength against a class, with its terrain.
#[inline]
pub(crate) fn attack_strength(kind: UnitKind, on: Terrain, target: Class) -> i32 {
    i32::from(kind.attack(target)) + i32::from(on.attack_bonus(kind.class()))
}

/// A target's defence, with its terrain.
#[inline]
pub(crate) fn defence_strength(unit: &Unit, on: Terrain) -> i32 {
    let armour = if unit.is_capturing() { 2 } else { unit.kind.stats().defence };
    i32::from(armour) + i32::from(on.defence_bonus(unit.class()))
}

/// The chance of a hit in twentieths, before it is clamped.
#[inline]
pub(crate) fn chance(attack_strength: i32, defence_strength: i32) -> i32 {
    10 + attack_strength - defence_strength
}

/// The share of `target` that `kind` destroys in one attack between fresh units, with some help.
#[inline]
pub(crate) fn damage_share(kind: UnitKind, target: UnitKind) -> f32 {
    static SHARES: LazyLock<[[f32; KINDS]; KINDS]> = LazyLock::new(|| {
        UnitKind::ALL.map(|kind| UnitKind::ALL.map(|target| work_out_damage_share(kind, target)))
    });
    SHARES[kind.index()][target.index()]
}

fn work_out_damage_share(kind: UnitKind, target: UnitKind) -> f32 {
    match kind.attack(target.class()) {
        0 => 0.0,
        attack => {
            let chance = chance(attack.into(), target.stats().defence.into()) + 1;
            let shots = if kind.attacks_twice() { 0.16 } else { 0.1 };
            Odds::get().harm(10, chance, 10).mean.max(0.3) * shots
        }
    }
}

/// What a unit is worth to its owner, in credits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Worth {
    /// For each point of quantity.
    pub point: f32,
    /// For being on the board at all: it can repair, block and capture.
    pub life: f32,
}

impl Worth {
    #[inline]
    pub fn at(self, quantity: u8) -> f32 {
        self.life + self.point * f32::from(quantity)
    }

    #[inline]
    pub fn lost(self, harm: Damage) -> f32 {
        self.point * harm.mean + self.life * harm.kill
    }
}

#[cfg(test)]
mod tests {
    use tempi_rules::{Map, Seat};

    use super::*;

    #[test]
    fn the_tables_give_the_odds_of_the_rules() {
        let hex = Map::bundled("lake").unwrap().board().hexes()[0];
        let placed =
            || UnitKind::ALL.into_iter().flat_map(|kind| Terrain::ALL.map(|on| (kind, on)));
        for ((kind, on), (other, there)) in placed().flat_map(|a| placed().map(move |b| (a, b))) {
            for capture_left in 0..=u8::from(other.can_capture()) {
                let mut target = Unit::new(hex, other, Seat::Red);
                (target.quantity, target.capture_left) = (6, capture_left);
                let distance = kind.stats().range_min.into();
                let fight =
                    Fight::new(Fighter::new(kind, 8, on), target.fighter(there), distance, 1);
                let Some(fight) = fight else { continue };
                let chance = chance(
                    attack_strength(kind, on, target.class()),
                    defence_strength(&target, there),
                ) + 1;
                let harm = Odds::get().harm(8, chance, 6);
                assert_eq!(
                    harm.mean,
                    fight.dealt.mean() as f32,
                    "{kind} on {on}, {other} on {there}"
                );
                assert_eq!(harm.kill, fight.dealt.kill_chance() as f32);
            }
        }
    }
}
