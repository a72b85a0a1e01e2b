//! The units around a hex, each counting for less as it gets too far away to matter within a turn or two.

use arrayvec::ArrayVec;
use tempi_rules::{Class, UnitKind};

use super::Features;
use super::declare::{bounded, features};
use crate::position::area::Axial;
use crate::position::army::{NEAREST, Piece};
use crate::position::matchups::{Matchup, Target, approach, cost, stride, strike_distance, trade};

const LANES: usize = 8;

features! {
    /// The enemies around a hex.
    pub struct Enemies {
        /// Their fire on this unit within two turns.
        fire_soon: f32,
        /// The same, of those that fire from afar.
        ranged_fire_soon: f32,
        mass: f32,
        /// What this unit could gain from them in its next turn, and in the one after.
        targets: f32,
        targets_soon: f32,
        capturers_in_reach: f32,
        ranged_in_reach: f32,
        /// The neighbours that this unit would hold up.
        controlled: f32,
    }
}

features! {
    /// The friends around a hex.
    pub struct Friends {
        beside_moved: f32,
        beside_unmoved: f32,
        /// Those that could fire on an enemy that came here.
        cover: f32,
        ranged_cover: f32,
        air_cover: f32,
        mass: f32,
        capturers: f32,
        capturing: f32,
    }
}

/// One unit's part in each figure. It is whole from `least` hexes away, and has faded at `most`.
struct Source {
    at: Axial,
    least: f32,
    most: [f32; LANES],
    size: [f32; LANES],
}

/// Figures that are sums over the units near a hex.
pub(super) struct Influence {
    sources: ArrayVec<Source, NEAREST>,
    /// For each figure, the share that is lost with each hex while it fades.
    fade: [f32; LANES],
    /// For each figure, 1 if it counts a unit that is too close to be fired on.
    counts_close: [f32; LANES],
}

/// A unit's price against another's, on a scale that the dearest do not swamp.
fn mass(piece: &Piece, kind: UnitKind) -> f32 {
    f32::from(piece.is_armed()) * piece.value() / (400.0 + cost(kind))
}

impl Influence {
    pub fn of_enemies<'a>(kind: UnitKind, enemies: impl Iterator<Item = &'a Piece>) -> Self {
        let source = |enemy: &Piece| {
            let its = enemy.unit.kind;
            let (fire, ours) =
                (Matchup::of(its, Target::kind(kind)), Matchup::of(kind, Target::of(&enemy.unit)));
            let harm = f32::from(enemy.is_armed()) * 0.1 * enemy.shots() * fire.plain();
            let (ranged, hit) = (f32::from(its.stats().range_max > 1), ours.on(enemy.terrain));
            let gain = (2.0 * trade(kind, its) / cost(kind) + 0.3 * hit).clamp(0.0, 2.0);
            let two_turns = (approach(its) + stride(its) + i32::from(fire.range) + 2) as f32;
            let reach = (approach(kind) + i32::from(ours.range) + 1) as f32;
            let most = Enemies {
                fire_soon: two_turns,
                ranged_fire_soon: two_turns,
                mass: 10.0,
                targets: reach,
                targets_soon: reach + 4.0,
                capturers_in_reach: reach,
                ranged_in_reach: reach,
                controlled: 2.0,
            };
            let size = Enemies {
                fire_soon: harm,
                ranged_fire_soon: 1.5 * harm * ranged,
                mass: mass(enemy, kind),
                targets: gain,
                targets_soon: gain,
                capturers_in_reach: hit
                    * (f32::from(its.can_capture()) + f32::from(enemy.unit.is_capturing())),
                ranged_in_reach: hit * ranged,
                controlled: 0.7 * f32::from(kind.controls(enemy.unit.class())),
            };
            Source {
                at: enemy.at,
                least: kind.stats().range_min.into(),
                most: most.padded(),
                size: size.padded(),
            }
        };
        Self {
            sources: enemies.map(source).collect(),
            fade: [0.25, 0.3, 0.1, 1.0, 0.2, 1.0, 1.0, 1.0],
            counts_close: [1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0],
        }
    }

    /// Each friend comes with whether it has moved.
    pub fn of_friends<'a>(
        kind: UnitKind,
        friends: impl Iterator<Item = (&'a Piece, bool)>,
    ) -> Self {
        let source = |(friend, moved): (&Piece, bool)| {
            let (its, mass) = (friend.unit.kind, mass(friend, kind));
            let reach = (strike_distance(its) + 1) as f32;
            let most = Friends {
                beside_moved: 2.0,
                beside_unmoved: 2.0,
                cover: reach,
                ranged_cover: reach,
                air_cover: reach,
                mass: 9.0,
                capturers: 4.0,
                capturing: 4.0,
            };
            let size = Friends {
                beside_moved: 0.6 * f32::from(moved),
                beside_unmoved: 0.6 * f32::from(!moved),
                cover: mass,
                ranged_cover: 2.0 * mass * f32::from(its.stats().range_max > 1),
                air_cover: 0.1 * mass * f32::from(its.attack(Class::Air)),
                mass,
                capturers: 0.7 * f32::from(its.can_capture() && friend.is_armed()),
                capturing: 1.5 * f32::from(friend.unit.is_capturing()),
            };
            Source { at: friend.at, least: 0.0, most: most.padded(), size: size.padded() }
        };
        Self {
            sources: friends.map(source).collect(),
            fade: [1.0, 1.0, 0.4, 0.5, 0.5, 0.12, 0.33, 0.33],
            counts_close: [1.0; LANES],
        }
    }

    #[inline]
    fn at(&self, hex: Axial) -> [f32; LANES] {
        let mut sums = [0.0; LANES];
        for source in &self.sources {
            let distance = (source.at - hex).length() as f32;
            let cap = if distance < source.least { &self.counts_close } else { &[1.0; LANES] };
            for lane in 0..LANES {
                let share = (source.most[lane] - distance) * self.fade[lane];
                let share = if share > 0.0 { share } else { 0.0 };
                sums[lane] += source.size[lane] * if share < cap[lane] { share } else { cap[lane] };
            }
        }
        sums.map(bounded)
    }

    pub fn enemies(&self, hex: Axial) -> Enemies {
        let [
            fire_soon,
            ranged_fire_soon,
            mass,
            targets,
            targets_soon,
            capturers_in_reach,
            ranged_in_reach,
            controlled,
        ] = self.at(hex);
        Enemies {
            fire_soon,
            ranged_fire_soon,
            mass,
            targets,
            targets_soon,
            capturers_in_reach,
            ranged_in_reach,
            controlled,
        }
    }

    pub fn friends(&self, hex: Axial) -> Friends {
        let [
            beside_moved,
            beside_unmoved,
            cover,
            ranged_cover,
            air_cover,
            mass,
            capturers,
            capturing,
        ] = self.at(hex);
        Friends {
            beside_moved,
            beside_unmoved,
            cover,
            ranged_cover,
            air_cover,
            mass,
            capturers,
            capturing,
        }
    }
}
