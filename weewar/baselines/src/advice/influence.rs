//! The units around one of ours, and how near each hex is to them.

use tempi_rules::{Class, Game, Unit, UnitKind};

use crate::assessment::{Assessment, Summary};
use crate::sense::{Axial, damage_share, stride, stride_before_attack};

/// The figures that one side gives for a hex.
pub(super) const INFLUENCES: usize = 8;

/// The units of one side that count.
const NEAREST: usize = 10;

/// A unit's part in each figure is `size` close to it, and fades to nothing at a distance of `range`.
struct Source {
    at: Axial,
    range: [f32; INFLUENCES],
    size: [f32; INFLUENCES],
}

pub(super) struct Influence {
    sources: Vec<Source>,
    /// For each figure, the share of a source that is lost with each hex while it fades.
    fade: [f32; INFLUENCES],
}

/// About how far from its hex a kind can strike in one turn.
fn arm(kind: UnitKind, target: Class) -> f32 {
    stride_before_attack(kind) as f32
        + kind.range(target).map_or(0.0, |range| f32::from(*range.end()))
}

fn nearest<'a>(
    to: Axial,
    units: impl Iterator<Item = (Axial, &'a Unit)>,
) -> Vec<(Axial, &'a Unit)> {
    let mut near: Vec<_> = units.filter(|(at, _)| (*at - to).length() <= 12).collect();
    near.sort_unstable_by_key(|(at, unit)| ((*at - to).length(), unit.hex));
    near.truncate(NEAREST);
    near
}

impl Influence {
    /// The fire that `unit` may draw, and the targets that it may have in its next turn.
    pub fn of_foes(game: &Game, assessment: &Assessment, unit: &Unit) -> Self {
        let place = |unit: &Unit| Axial::of(game.board(), unit.hex);
        let foes = game.units().iter().filter(|other| assessment.is_hostile(game, other));
        let source = |(at, foe): (Axial, &Unit)| {
            let health = f32::from(foe.quantity) / 10.0;
            let fire = if foe.is_capturing() {
                0.0
            } else {
                2.0 * health * damage_share(foe.kind, unit.kind)
            };
            let harm = damage_share(unit.kind, foe.kind);
            let prey = (2.0 * harm * foe.kind.cost().0 as f32 / unit.kind.cost().0 as f32).min(2.0);
            let (its, ours) =
                (arm(foe.kind, unit.class()) + 1.0, arm(unit.kind, foe.class()) + 1.0);
            let gun = f32::from(foe.kind.stats().range_max > 1);
            let (range, size) = (
                [its, its + stride(foe.kind) as f32, its, ours, ours + 3.0, ours + 2.0, 2.0, ours],
                [
                    fire,
                    fire,
                    fire * gun,
                    prey,
                    prey,
                    3.0 * harm * f32::from(foe.is_capturing()),
                    f32::from(unit.kind.controls(foe.class())),
                    2.0 * harm * gun,
                ],
            );
            Source { at, range, size }
        };
        Self {
            sources: nearest(place(unit), foes.map(|foe| (place(foe), foe)))
                .into_iter()
                .map(source)
                .collect(),
            fade: [1.0, 0.3, 1.0, 1.0, 0.25, 0.3, 1.0, 1.0],
        }
    }

    /// The support that `unit` may have or give.
    pub fn of_friends(game: &Game, summary: &Summary, unit: &Unit) -> Self {
        let friends = summary.friends.iter().filter(|(_, friend)| friend.hex != unit.hex);
        let source = |(at, friend): (Axial, &Unit)| {
            let (kind, ready) = (friend.kind, f32::from(!friend.is_capturing()));
            let mass =
                ready * ((kind.cost().0 * u32::from(friend.quantity)) as f32 / 2000.0).sqrt();
            let gun = f32::from(kind.stats().range_max > 1);
            let size = [
                0.5,
                mass,
                mass * gun,
                2.0 * (1.0 - ready),
                mass,
                mass * (1.0 - gun),
                0.7 * f32::from(kind == unit.kind),
                mass * f32::from(kind.attack(Class::Air) > 5),
            ];
            Source { at, range: [2.0, 5.0, 5.0, 3.0, 9.0, 3.0, 4.0, 5.0], size }
        };
        let near =
            nearest(Axial::of(game.board(), unit.hex), friends.map(|(at, unit)| (*at, unit)));
        Self {
            sources: near.into_iter().map(source).collect(),
            fade: [1.0, 0.25, 0.25, 0.5, 0.125, 0.5, 0.3, 0.25],
        }
    }

    /// The figures for a hex. In a crowd, one unit more makes little difference.
    #[inline]
    pub fn at(&self, hex: Axial) -> [f32; INFLUENCES] {
        let mut sums = [0.0; INFLUENCES];
        for source in &self.sources {
            let distance = (source.at - hex).length() as f32;
            for (index, sum) in sums.iter_mut().enumerate() {
                let share = (source.range[index] - distance) * self.fade[index];
                *sum += source.size[index] * share.clamp(0.0, 1.0);
            }
        }
        sums.map(|sum: f32| 2.0 * sum / (1.0 + 0.3 * sum))
    }
}
