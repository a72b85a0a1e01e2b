//! What each kind of unit would be worth against the enemy's army.

use libm::{expf, powf};
use tempi_rules::{Class, Game, Hex, Terrain, Unit, UnitKind};

use super::Threats;
use crate::assessment::Assessment;
use crate::sense::{KINDS, TurnField, damage_share};

/// The enemy army is judged by a sample of at most this many.
const SAMPLE: usize = 40;

/// An enemy that exists or is to be expected, and how many fresh units it counts for.
struct Foe {
    hex: Hex,
    kind: UnitKind,
    count: f32,
}

/// A unit that one of our buildings could make.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub kind: UnitKind,
    /// Its use in battle for each credit.
    pub bargain: f32,
    /// What it would lose before its first turn.
    pub risk: f32,
    /// What the room that it takes is worth.
    pub room: f32,
}

/// The two armies, as far as they bear on what to build.
pub(super) struct BuildScorer {
    foes: Vec<Foe>,
    /// By kind: the credits that we have on the board.
    pub army: [f32; KINDS],
    /// By kind: what it is worth to destroy one.
    bounty: [f32; KINDS],
    /// By kind: the share of it that the average enemy destroys in one attack.
    frailty: [f32; KINDS],
    /// The hexes of land, and the share of them that our army fills.
    pub room: f32,
    pub crowd: f32,
    /// The turns for which it may save up.
    pub patience: f32,
    /// Whether no enemy has a unit left.
    pub unopposed: bool,
    /// What a hex of range adds now that the front has stood for long.
    deadlock: f32,
}

impl BuildScorer {
    pub fn new(game: &Game, assessment: &Assessment) -> Self {
        let (board, weights) = (game.board(), &assessment.weights);
        let enemies = game.units().iter().filter(|unit| assessment.is_hostile(game, unit));
        let foe = |unit: &Unit| Foe {
            hex: unit.hex,
            kind: unit.kind,
            count: f32::from(unit.quantity) / 10.0,
        };
        let mut foes: Vec<_> = enemies.map(foe).collect();
        let unopposed = foes.is_empty();
        for &hex in board.buildings() {
            if game.owner(hex).is_some_and(|owner| owner != assessment.me && game.is_playing(owner))
            {
                let expected: &[_] = match board.terrain(hex) {
                    Terrain::Base => &[(UnitKind::Trooper, 0.5), (UnitKind::Tank, 0.2)],
                    Terrain::Airfield => &[(UnitKind::Helicopter, 0.15)],
                    _ => &[(UnitKind::Speedboat, 0.15)],
                };
                foes.extend(expected.iter().map(|&(kind, count)| Foe { hex, kind, count }));
            }
        }
        let mut theirs = [0.0; KINDS];
        for foe in &foes {
            theirs[foe.kind.index()] += foe.count;
        }
        let every = foes.len().div_ceil(SAMPLE) | 1;
        let foes = foes.into_iter().step_by(every).collect();

        let mut army = [0.0; KINDS];
        let mut on_land = 0.0;
        for unit in game.units_of(assessment.me).filter(|unit| !unit.is_capturing()) {
            army[unit.kind.index()] +=
                (unit.kind.cost().0 * u32::from(unit.quantity)) as f32 / 10.0;
            on_land += f32::from(board.terrain(unit.hex) != Terrain::Water);
        }
        let ours = || UnitKind::ALL.into_iter().filter(|kind| army[kind.index()] > 0.0);
        let fire = |target: UnitKind| -> f32 {
            ours()
                .map(|kind| army[kind.index()] / kind.cost().0 as f32 * damage_share(kind, target))
                .sum()
        };
        let unowned = board.buildings().iter().filter(|&&hex| game.owner(hex).is_none()).count();
        let unowned = unowned as f32 / board.buildings().len() as f32;
        let usual_fire = 0.5 + fire(UnitKind::Tank);
        let bounty = UnitKind::ALL.map(|kind| {
            if theirs[kind.index()] == 0.0 {
                return 0.0;
            }
            let prize =
                if kind.can_capture() { weights.harass * assessment.pay * unowned } else { 0.0 };
            (weights.worth_of(kind).at(10) + prize)
                * powf(usual_fire / (0.15 * usual_fire + fire(kind)), weights.need)
        });
        let screen: f32 =
            ours().filter(|kind| kind.stats().range_max == 1).map(|kind| army[kind.index()]).sum();
        let screened = (1.5 * screen / (300.0 + army.iter().sum::<f32>())).min(1.0);
        let count = theirs.iter().sum::<f32>().max(0.1);
        let frailty = UnitKind::ALL.map(|kind| {
            let present = UnitKind::ALL.into_iter().filter(|foe| theirs[foe.index()] > 0.0);
            let frailty =
                present.map(|foe| theirs[foe.index()] * damage_share(foe, kind)).sum::<f32>()
                    / count;
            let ranged = kind.range(Class::Hard).is_some_and(|range| *range.end() > 1);
            frailty * if ranged { 1.0 - screened * (1.0 - weights.shelter) } else { 1.0 }
        });
        let room = board
            .hexes()
            .iter()
            .filter(|&&hex| board.terrain(hex) != Terrain::Water)
            .count()
            .max(1) as f32;
        let deadlock = weights.deadlock * ((game.round() as f32 - 22.0) / 25.0).clamp(0.0, 1.0);
        let patience = 2.0 + (0.5 * assessment.hemmed_in[0] + 6.0 * deadlock).min(4.0);
        Self {
            foes,
            army,
            bounty,
            frailty,
            room,
            crowd: on_land / room,
            patience,
            unopposed,
            deadlock,
        }
    }

    pub fn offers(
        &self,
        game: &Game,
        assessment: &Assessment,
        threats: &Threats,
        site: usize,
    ) -> Vec<Offer> {
        let (weights, hex) = (&assessment.weights, assessment.sites[site].hex);
        let near = threats.near(game, hex, 0);
        let most = game.credits(assessment.me).0 as f32
            + self.patience * game.income(assessment.me).0 as f32;
        let possible = |&kind: &UnitKind| {
            game.board().terrain(hex).builds(kind)
                && !game.is_disabled(kind)
                && kind.cost().0 as f32 <= most
        };
        let idle = (assessment.budget / assessment.pay - 1.0).clamp(0.0, 4.0);
        let offer = |kind: UnitKind| {
            let row = assessment.distances.fire(kind, site);
            let setting_up = if kind.attacks_after_move() { 0.0 } else { 1.0 };
            let reachable = self.foes.iter().filter(|foe| row.turns(foe.hex) < TurnField::NEVER);
            let offence = reachable.map(|foe| {
                let delay = 1.0 + weights.haste * (row.turns(foe.hex) + setting_up);
                foe.count * self.bounty[foe.kind.index()] * damage_share(kind, foe.kind) / delay
            });
            let price = kind.cost().0 as f32;
            let power = powf(offence.sum(), weights.offence)
                / powf(self.frailty[kind.index()] + 0.12, weights.defence);
            let queue = assessment.queue(kind);
            let range = f32::from(kind.range(Class::Boat).map_or(0, |range| range.end() - 1));
            // Tastes are learned in open battle. In a siege, what counts is to outrange the enemy.
            let queued = (queue / 8.0).min(1.0);
            let taste = weights.taste[kind.index()] * (1.0 - 1.6 * self.deadlock * queued).max(0.0);
            let outranges = self.deadlock * range * (1.0 + queued * (range - 2.0).max(0.0) * 0.5);
            let liking = expf(taste) * (1.0 + weights.range * range * queued + outranges);
            let room = weights.crowding * (queue - 2.0).clamp(0.0, 25.0);
            let danger = threats.danger(
                game,
                &near,
                &Unit::new(hex, kind, assessment.me),
                weights.worth_of(kind),
            );
            Offer {
                kind,
                room,
                bargain: liking * power / (price + weights.slot + room + weights.splurge * idle),
                risk: (0.4 * danger.cost).min(0.4 * price),
            }
        };
        UnitKind::ALL.into_iter().filter(possible).map(offer).collect()
    }
}
