//! What it is worth to a unit to stand on a hex, whatever the enemy does.

use tempi_rules::{Class, Hex, MAX_QUANTITY, Terrain};

use super::Mover;
use crate::assessment::nearness;
use crate::sense::{Axial, TurnField, stride};

/// The buildings that one unit keeps in mind.
const POSTS: usize = 4;

impl Mover<'_> {
    pub(super) fn find_posts(&mut self) {
        let Self { assessment, unit, .. } = *self;
        let force = 4.0 * assessment.weights.presence * self.worth.at(unit.quantity);
        let pull = |post: &(&TurnField, f32)| post.1 * nearness(0.6 * post.0.turns(unit.hex));
        for (index, site) in assessment.sites.iter().enumerate() {
            let post = (assessment.distances.rough_march(unit.kind, index), force * site.leverage);
            let place = self.posts.partition_point(|better| pull(better) >= pull(&post));
            if place < POSTS {
                self.posts.truncate(POSTS - 1);
                self.posts.insert(place, post);
            }
        }
    }

    pub(super) fn mark(&mut self) {
        let Self { game, assessment, unit, .. } = *self;
        let board = game.board();
        let close = |hex| board.distance(hex, unit.hex) <= stride(unit.kind) + 2;
        for errand in
            assessment.errands.iter().filter(|errand| errand.unit != unit.hex && close(errand.stop))
        {
            if game.unit(errand.unit).is_some_and(|capturer| capturer.points().0 > 0) {
                let arrives = errand.stop == assessment.sites[errand.site].hex;
                self.marks.push((errand.stop, -errand.pace * if arrives { 2.0 } else { 0.5 }));
            }
        }
        for site in assessment.sites.iter().filter(|site| !self.near.is_empty() && close(site.hex))
        {
            if !game
                .unit(site.hex)
                .is_some_and(|other| other.owner == unit.owner && other.is_capturing())
            {
                continue;
            }
            for hex in board.neighbours(site.hex) {
                let at = Axial::of(board, hex);
                let enters = |&index: &usize| {
                    let threat = &self.threats.enemies[index];
                    (at - threat.at).disc(0) & threat.reach() != 0
                };
                if self.near.iter().any(enters) {
                    self.marks.push((hex, assessment.weights.screen * site.stake));
                }
            }
        }
    }

    /// The turns from a hex to the unit's goal.
    pub fn turns(&self, hex: Hex) -> f32 {
        self.way.turns(hex)
    }

    /// What it is worth to end the turn on a hex, whatever the enemy does.
    pub(super) fn place(&self, hex: Hex) -> f32 {
        let Self { game, assessment, unit, .. } = *self;
        let (weights, terrain) = (&assessment.weights, game.board().terrain(hex));
        let here = self.turns(unit.hex);
        let turns = self.turns(hex).min(here + 4.0);
        // A capturer gains nothing from ground that does not save it a whole turn.
        let rounded = |turns: f32| {
            if self.errand.is_some() { 0.7 * turns.ceil() + 0.3 * turns } else { turns }
        };
        let mut place = if here < TurnField::NEVER {
            self.pace * (rounded(here) - rounded(turns))
        } else {
            0.0
        };
        place += self.marks.iter().filter(|mark| mark.0 == hex).map(|mark| mark.1).sum::<f32>();
        place += self
            .posts
            .iter()
            .map(|(way, worth)| worth * nearness(way.turns(hex).max(0.7)))
            .sum::<f32>();
        place += 0.002 * self.worth.point * f32::from(terrain.defence_bonus(unit.class()));
        if unit.quantity < MAX_QUANTITY
            && (terrain == Terrain::Repairshop || unit.class() == Class::Air)
        {
            place +=
                0.4 * weights.repair * self.worth.point * f32::from(game.repair_gain(&unit, hex));
        }
        match game.owner(hex) {
            Some(owner) if owner == unit.owner => {
                let credits = game.credits(owner).0;
                let cheapest = match terrain {
                    Terrain::Base => 75,
                    Terrain::Harbor => 200,
                    _ => 600,
                };
                if credits >= cheapest {
                    let share = if terrain == Terrain::Base { 1.0 } else { 0.5 };
                    place -= weights.block * share * assessment.budget.clamp(75.0, 900.0);
                }
            }
            Some(owner) if game.is_playing(owner) => {
                place += weights.siege
                    * assessment.pay
                    * if terrain == Terrain::Base { 1.0 } else { 0.4 };
            }
            _ => {}
        }
        place
    }
}
