//! How much a capturer wants each building, and which it is bound for.

use tempi_rules::{Game, Hex, UnitKind};

use super::{Assessment, Site};
use crate::sense::TurnField;

/// On a crowded map a capturer looks at no more buildings than this.
const NEAR_SITES: usize = 6;

/// A capturer's trip to a building.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Errand {
    /// Where the capturer began the turn.
    pub unit: Hex,
    pub site: usize,
    /// The hex that it has booked for the end of this turn.
    pub stop: Hex,
    /// What a turn nearer is worth.
    pub pace: f32,
}

impl Assessment {
    /// How much a capturer wants a building that is so many turns away.
    pub fn appeal(&self, game: &Game, site: &Site, turns: f32) -> f32 {
        let weights = &self.weights;
        let safety = weights.daring + (1.0 - weights.daring) * (site.control * 1.8).min(1.0);
        let held = game.unit(site.hex).is_some_and(|unit| unit.owner != self.me);
        let wait = (0..(turns.ceil() as u32).min(12)).fold(1.0, |left, _| left * weights.patience);
        let contest = 1.0 + weights.contest * 4.0 * site.control * (1.0 - site.control);
        let discount = wait * contest / (1.0 + 0.02 * turns);
        site.stake * safety * safety * discount * if held { 0.4 } else { 1.0 }
    }

    /// The open buildings that a capturer on `from` could go for, with the turns to each.
    pub fn prospects(
        &self,
        game: &Game,
        kind: UnitKind,
        from: Hex,
    ) -> impl Iterator<Item = (usize, f32)> {
        let mut open: Vec<_> =
            (0..self.sites.len()).filter(|&index| self.sites[index].open).collect();
        if self.distances.is_crowded() && open.len() > NEAR_SITES {
            open.select_nth_unstable_by_key(NEAR_SITES, |&index| {
                let turns = self.distances.rough_march(kind, index).turns(from);
                (
                    turns >= TurnField::NEVER,
                    game.board().distance(from, self.sites[index].hex),
                    index,
                )
            });
            open.truncate(NEAR_SITES);
            open.sort_unstable();
        }
        let trips = open
            .into_iter()
            .map(move |index| (index, self.distances.march(kind, index).turns(from)));
        trips.filter(|&(_, turns)| turns < TurnField::NEVER)
    }

    /// The errand of the capturer that began the turn on `unit`.
    pub fn errand(&self, unit: Hex) -> Option<&Errand> {
        self.errands.iter().find(|errand| errand.unit == unit)
    }
}
