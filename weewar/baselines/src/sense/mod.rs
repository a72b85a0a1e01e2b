//! What the bots know about a position: odds, distances in turns, and threats.

mod distances;
mod odds;
mod threat;
mod window;

pub(crate) use distances::{Metric, TurnDistances, TurnField};
pub(crate) use odds::{
    Damage, Odds, Worth, attack_strength, chance, damage_share, defence_strength, whole,
};
pub(crate) use threat::{Approach, Threat};
pub(crate) use window::{Axial, TerrainWindow};

use tempi_rules::UnitKind;

pub(crate) const KINDS: usize = UnitKind::ALL.len();

/// The hexes that a kind covers in one move over open ground.
pub(crate) fn stride(kind: UnitKind) -> u32 {
    u32::from(kind.stats().mobility.0) / 3
}

/// The same in a move that ends in an attack.
pub(crate) fn stride_before_attack(kind: UnitKind) -> u32 {
    if kind.attacks_after_move() { stride(kind) } else { 0 }
}

/// No enemy farther than this can be attacked in one turn. Roads of buildings add a step or two.
pub(crate) fn striking_distance(kind: UnitKind) -> u32 {
    let stats = kind.stats();
    let cheapest_step = if stats.class == tempi_rules::Class::Hard { 2 } else { 3 };
    let steps = if kind.attacks_after_move() { stats.mobility.0 / cheapest_step } else { 0 };
    u32::from(steps + stats.range_max)
}
