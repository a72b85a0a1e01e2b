//! Battles: who hits how often, and the exact chances of each result.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{Class, Coord, Dice, MAX_QUANTITY, Terrain, UnitKind, doubtful};

/// The shots that a unit fires for each point of its health.
pub const DICE_PER_QUANTITY: usize = 6;
/// The hits that cost a unit one point of health. Those left over do nothing.
pub const HITS_PER_LOSS: usize = 6;
const DIE_SIDES: u8 = 20;
/// The defence of a unit while it captures, before terrain.
pub const CAPTURING_DEFENCE: u8 = 2;
const LOSSES: usize = MAX_QUANTITY as usize + 1;

/// What a battle cost each side, neither more than it had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Battle {
    /// The quantity that the defender lost.
    pub dealt: u8,
    /// The quantity that the attacker lost.
    pub taken: u8,
}

/// One side of a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fighter {
    /// Its type.
    pub kind: UnitKind,
    /// Its health, 1 to 10.
    pub quantity: u8,
    /// What it stands on.
    pub terrain: Terrain,
    /// A capturing unit is a soft target and does not shoot.
    pub capturing: bool,
}

impl Fighter {
    /// A unit that is not capturing.
    #[inline]
    pub fn new(kind: UnitKind, quantity: u8, terrain: Terrain) -> Self {
        Self { kind, quantity, terrain, capturing: false }
    }

    /// What it counts as when shot at.
    #[inline]
    pub fn class(self) -> Class {
        if self.capturing { Class::Soft } else { self.kind.class() }
    }

    #[inline]
    fn fire(self, target: Self, distance: u32, gang_up: u8) -> Option<Fire> {
        if self.capturing || !self.kind.can_hit(target.class(), distance) {
            return None;
        }
        let attack = i32::from(self.kind.attack(target.class()))
            + i32::from(self.terrain.attack_bonus(self.class()));
        let armour = if target.capturing { CAPTURING_DEFENCE } else { target.kind.stats().defence };
        let defence = i32::from(armour) + i32::from(target.terrain.defence_bonus(target.class()));
        let chance = doubtful::EVEN_HIT_CHANCE + attack - defence + i32::from(gang_up);
        Some(Fire::new(self.quantity, chance.clamp(0, DIE_SIDES.into()) as u8, target.quantity))
    }
}

/// One side's shots, before the dice are rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fire {
    quantity: u8,
    /// A die hits when it is below this.
    chance: u8,
    target_quantity: u8,
}

/// The loss from so many dice at one chance, indexed by the target's quantity.
struct Odds {
    at_least: [f64; LOSSES],
    exactly: [f64; LOSSES],
    mean: [f64; LOSSES],
}

/// By the shooter's quantity, then the chance of a hit.
static ODDS: LazyLock<[[Odds; DIE_SIDES as usize + 1]; LOSSES]> = LazyLock::new(|| {
    std::array::from_fn(|quantity| std::array::from_fn(|chance| Odds::new(quantity, chance)))
});

impl Odds {
    fn new(quantity: usize, chance: usize) -> Self {
        let p = chance as f64 / f64::from(DIE_SIDES);
        let dice = quantity * DICE_PER_QUANTITY;
        let mut hits = vec![0.0; dice + 1];
        hits[0] = 1.0;
        for rolled in 1..=dice {
            for count in (1..=rolled).rev() {
                hits[count] = hits[count] * (1.0 - p) + hits[count - 1] * p;
            }
            hits[0] *= 1.0 - p;
        }
        let mut exactly = [0.0; LOSSES];
        for (count, share) in hits.iter().enumerate() {
            exactly[count / HITS_PER_LOSS] += share;
        }
        let at_least: [f64; LOSSES] = std::array::from_fn(|loss| exactly[loss..].iter().sum());
        let mean = std::array::from_fn(|most| at_least[1..=most].iter().sum());
        Self { at_least, exactly, mean }
    }
}

impl Fire {
    #[inline]
    fn new(quantity: u8, chance: u8, target_quantity: u8) -> Self {
        let (quantity, target_quantity) =
            (quantity.min(MAX_QUANTITY), target_quantity.min(MAX_QUANTITY));
        Self { quantity, chance, target_quantity }
    }

    #[inline]
    fn odds(self) -> &'static Odds {
        &ODDS[usize::from(self.quantity)][usize::from(self.chance)]
    }

    /// Whether any dice are rolled: false for a defender that cannot answer.
    pub fn is_fired(self) -> bool {
        self.quantity > 0
    }

    /// The chance that one die hits.
    pub fn hit_chance(self) -> f64 {
        f64::from(self.chance) / f64::from(DIE_SIDES)
    }

    /// The chance that the target loses exactly this much.
    #[inline]
    pub fn chance_of(self, loss: u8) -> f64 {
        match loss.cmp(&self.target_quantity) {
            std::cmp::Ordering::Less => self.odds().exactly[usize::from(loss)],
            std::cmp::Ordering::Equal => self.kill_chance(),
            std::cmp::Ordering::Greater => 0.0,
        }
    }

    /// The chance of each loss, from 0 up to all that the target has.
    pub fn chances(self) -> impl Iterator<Item = f64> {
        (0..=self.target_quantity).map(move |loss| self.chance_of(loss))
    }

    /// The chance that the target is destroyed.
    #[inline]
    pub fn kill_chance(self) -> f64 {
        self.odds().at_least[usize::from(self.target_quantity)]
    }

    /// The mean loss, counting no more than the target has.
    #[inline]
    pub fn mean(self) -> f64 {
        self.odds().mean[usize::from(self.target_quantity)]
    }

    fn roll(self, dice: &mut (impl Dice + ?Sized)) -> u8 {
        let rolls = usize::from(self.quantity) * DICE_PER_QUANTITY;
        let hits = (0..rolls).filter(|_| dice.roll() < self.chance).count();
        ((hits / HITS_PER_LOSS) as u8).min(self.target_quantity)
    }
}

/// A battle before its dice. Both sides fire with what they had before it.
///
/// ```
/// use tempi_rules::{Fight, Fighter, Terrain, UnitKind};
///
/// let trooper = Fighter::new(UnitKind::Trooper, 10, Terrain::Plains);
/// let fight = Fight::new(trooper, trooper, 1, 0).unwrap();
/// assert!((fight.dealt.mean() - 4.583363).abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fight {
    /// The attacker's fire.
    pub dealt: Fire,
    /// The defender's answer, which has no dice if it cannot fire back.
    pub taken: Fire,
    /// The bonus from earlier attacks that went into the attacker's fire.
    pub gang_up: u8,
}

impl Fight {
    /// The fight, if the attacker can hit the defender at this distance.
    #[inline]
    pub fn new(attacker: Fighter, defender: Fighter, distance: u32, gang_up: u8) -> Option<Self> {
        let dealt = attacker.fire(defender, distance, gang_up)?;
        let taken =
            defender.fire(attacker, distance, 0).unwrap_or(Fire::new(0, 0, attacker.quantity));
        Some(Self { dealt, taken, gang_up })
    }

    /// Rolls the attacker's dice, then the defender's.
    pub fn roll(self, dice: &mut (impl Dice + ?Sized)) -> Battle {
        Battle { dealt: self.dealt.roll(dice), taken: self.taken.roll(dice) }
    }

    /// The whole-number result nearest to the mean.
    #[inline]
    pub fn typical(self) -> Battle {
        let nearest = |fire: Fire| (fire.mean() + 0.5) as u8;
        Battle { dealt: nearest(self.dealt), taken: nearest(self.taken) }
    }

    /// Whether some roll of the dice gives this result.
    pub fn allows(self, battle: Battle) -> bool {
        self.dealt.chance_of(battle.dealt) > 0.0 && self.taken.chance_of(battle.taken) > 0.0
    }
}

/// What an earlier attack on `defender` adds to the one now made from `attacker`.
#[inline]
pub fn gang_up(defender: Coord, earlier: Coord, attacker: Coord) -> u8 {
    if attacker.distance(defender) > 1 {
        return doubtful::GANG_UP_AT_RANGE;
    }
    if earlier.distance(defender) > 1 || earlier.distance(attacker) <= 1 {
        return 1;
    }
    let opposite = earlier.y + attacker.y == 2 * defender.y
        && earlier.diagonal() + attacker.diagonal() == 2 * defender.diagonal();
    if opposite { 3 } else { 2 }
}
