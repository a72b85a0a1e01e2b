//! Where each kind of unit should be heading.

use tempi_rules::{Class, Game, Ground, Hex, Terrain, Unit, UnitKind};

use super::Assessment;
use crate::sense::{Metric, TurnField, damage_share};

/// The turns that a unit goes out of its way for an enemy that it can beat.
const MISMATCH: f32 = 2.5;

/// A hex to go to, or with a class, an enemy to get within range of.
type Goal = (Hex, Option<Class>);

impl Assessment {
    /// The turns from every hex to where a unit without an errand is needed.
    pub fn front(&self, game: &Game, unit: &Unit) -> &TurnField {
        if unit.kind.class() == Class::Air && unit.quantity <= 5 {
            let row = self.airfields.get_or_init(|| {
                let usable = |hex: &Hex| {
                    game.board().terrain(*hex) == Terrain::Airfield
                        && game.owner(*hex).is_none_or(|owner| owner == self.me)
                };
                let sites = self.sites.iter().map(|site| site.hex).filter(usable);
                self.row(
                    game,
                    UnitKind::Helicopter,
                    &sites.map(|hex| (hex, None)).collect::<Vec<_>>(),
                    false,
                )
            });
            if row.turns(unit.hex) < TurnField::NEVER {
                return row;
            }
        }
        self.fronts[unit.kind.index()].get_or_init(|| self.draw_front(game, unit.kind))
    }

    /// Sorts the goals by urgency, and lets the more urgent draw units from farther away.
    fn draw_front(&self, game: &Game, kind: UnitKind) -> TurnField {
        let (mut urgent, mut usual, mut poor) = (Vec::new(), Vec::new(), Vec::new());
        let price = |kind| self.weights.worth_of(kind).at(10);
        let enemies = game.units().iter().filter(|unit| self.is_hostile(game, unit));
        for enemy in enemies.filter(|enemy| kind.attack(enemy.class()) > 0) {
            let answered = kind.stats().range_max == 1 && enemy.kind.stats().range_min == 1;
            let taken = if answered {
                damage_share(enemy.kind, kind) * f32::from(enemy.quantity) / 10.0
            } else {
                0.0
            };
            let list = if self.is_raiding(game, enemy) {
                &mut urgent
            } else if damage_share(kind, enemy.kind) * price(enemy.kind)
                >= 0.6 * taken * price(kind)
            {
                &mut usual
            } else {
                &mut poor
            };
            list.push((enemy.hex, Some(enemy.class())));
        }
        for site in &self.sites {
            let theirs = game
                .owner(site.hex)
                .is_some_and(|owner| owner != self.me && game.is_playing(owner));
            if theirs && game.unit(site.hex).is_none() {
                let shell = kind.stats().range_max > 1 || kind.class() == Class::Speedboat;
                usual.push((
                    site.hex,
                    (shell && kind.attack(Class::Soft) > 0).then_some(Class::Soft),
                ));
            }
        }
        let alarm = if urgent.is_empty() { 0.0 } else { self.weights.alarm };
        let mut front = self.row(game, kind, &urgent, false);
        if !usual.is_empty() {
            let jammed =
                self.distances.metric == Metric::Turns && game.units_of(self.me).nth(7).is_some();
            let detour = if jammed { self.weights.detour } else { 0.0 };
            front.or_else(&self.row(game, kind, &usual, false), alarm + detour);
            if detour > 0.0 {
                front.or_else(&self.row(game, kind, &usual, true), alarm);
            }
        }
        if !poor.is_empty() {
            front.or_else(&self.row(game, kind, &poor, false), alarm + MISMATCH);
        }
        front
    }

    /// Whether an enemy is taking, or about to take, a building that we can contest.
    fn is_raiding(&self, game: &Game, enemy: &Unit) -> bool {
        let near = |index: usize| {
            let site = &self.sites[index];
            let coming = || {
                game.owner(site.hex) == Some(self.me)
                    && game.board().distance(site.hex, enemy.hex) <= 4
                    && self.distances.rough_march(enemy.kind, index).turns(enemy.hex) <= 1.0
            };
            if enemy.is_capturing() {
                site.hex == enemy.hex && site.control > 0.2
            } else {
                coming()
            }
        };
        enemy.kind.can_capture() && (0..self.sites.len()).any(near)
    }

    /// The turns to the nearest goal. `through_traffic` leaves out the places that friends at the
    /// front hold, so that a full pass sends the rest of the army round by another way.
    fn row(&self, game: &Game, kind: UnitKind, goals: &[Goal], through_traffic: bool) -> TurnField {
        let board = game.board();
        if goals.is_empty() {
            return TurnField::nowhere(board);
        }
        if self.distances.metric == Metric::Straight {
            let hexes: Vec<_> = goals.iter().map(|goal| goal.0).collect();
            return TurnField::straight(board, kind, &hexes, u32::from(kind.stats().range_max) - 1);
        }
        let mut ground = Ground::terrain(board, kind);
        if through_traffic {
            for enemy in game.units().iter().filter(|unit| unit.owner != self.me) {
                ground.close(enemy.hex);
                let held = board.neighbours(enemy.hex).filter(|&hex| game.unit(hex).is_some());
                held.for_each(|hex| ground.close(hex));
            }
        }
        let mut places = Vec::with_capacity(6 * goals.len());
        for &(hex, class) in goals {
            match class.and_then(|class| kind.range(class)) {
                None => places.push(hex),
                Some(range) if *range.end() == 1 => places.extend(board.neighbours(hex)),
                Some(range) => places.extend(board.ring(hex, *range.start(), *range.end())),
            }
        }
        TurnField::from_turns(board, &ground.turns_to(places))
    }
}
