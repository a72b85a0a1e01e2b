//! Which capturer goes for which building.

use tempi_rules::{Game, Ground, Hex, Terrain, Unit, UnitKind};

use super::outlook::{Outlook, Site};
use crate::advice::errands;
use crate::sense::Row;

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

/// A capturer's wish for a building.
#[derive(Clone, Copy)]
pub(crate) struct Bid<'a> {
    pub appeal: f32,
    pub unit: &'a Unit,
    pub site: usize,
    pub turns: f32,
}

impl Outlook {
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
        if self.atlas.is_crowded() && open.len() > NEAR_SITES {
            open.select_nth_unstable_by_key(NEAR_SITES, |&index| {
                let turns = self.atlas.rough_march(kind, index).turns(from);
                (turns >= Row::NEVER, game.board().distance(from, self.sites[index].hex), index)
            });
            open.truncate(NEAR_SITES);
            open.sort_unstable();
        }
        let trips =
            open.into_iter().map(move |index| (index, self.atlas.march(kind, index).turns(from)));
        trips.filter(|&(_, turns)| turns < Row::NEVER)
    }

    /// Gives each building to the capturer that wants it most.
    pub(super) fn share_out(&mut self, game: &Game) {
        let mut bids = Vec::new();
        let is_base = |&hex: &Hex| game.board().terrain(hex) == Terrain::Base;
        let homes: Vec<_> = game.buildings_of(self.me).filter(is_base).collect();
        for unit in
            game.units_of(self.me).filter(|unit| unit.kind.can_capture() && unit.points().0 > 0)
        {
            let worth = self.weights.worth_of(unit.kind).at(unit.quantity);
            for (site, turns) in self.prospects(game, unit.kind, unit.hex) {
                // The capturer is used up, so of two that are equally near the weaker goes.
                let mut appeal = self.appeal(game, &self.sites[site], turns.max(0.1));
                if self.weights.stretch > 0.0 {
                    let row = self.atlas.march(unit.kind, site);
                    let recruit =
                        homes.iter().map(|&home| row.turns(home)).fold(Row::NEVER, f32::min);
                    appeal -= self.weights.stretch
                        * self.appeal(game, &self.sites[site], recruit + 1.0).min(appeal);
                }
                appeal *= 1.0 - 0.2 * worth / (worth + self.sites[site].stake);
                bids.push(Bid { appeal, unit, site, turns });
            }
        }
        bids.sort_by(|a, b| b.appeal.total_cmp(&a.appeal));
        while let Some(&Bid { unit, site, .. }) = bids.first() {
            let site = match &self.briefing {
                Some(briefing) => errands::choose(game, self, briefing, unit, &bids),
                None => Some(site),
            };
            bids.retain(|bid| bid.unit.hex != unit.hex && Some(bid.site) != site);
            let Some(site) = site else { continue };
            self.sites[site].open = false;
            // Once the war is won, nothing matters but the captures.
            let last_job =
                (self.lead - 2.0).clamp(0.0, 1.0) * 400.0 * self.weights.pace * self.urge;
            let pace =
                self.weights.errand * self.appeal(game, &self.sites[site], 0.0) + 4.0 * last_job;
            let stop = self.book(game, unit, site);
            self.errands.push(Errand { unit: unit.hex, site, stop, pace });
        }
    }

    /// The best hex for a capturer's next stop, were our own army to make way.
    fn book(&self, game: &Game, unit: &Unit, site: usize) -> Hex {
        let (board, row) = (game.board(), self.atlas.march(unit.kind, site));
        let free = |hex: &Hex| {
            game.unit(*hex).is_none_or(|other| other.owner == self.me && !other.is_capturing())
                && self.errands.iter().all(|errand| errand.stop != *hex)
        };
        let rank = |hex: Hex| {
            let turns = row.turns(hex);
            turns.ceil() + 0.3 * turns + if game.unit(hex).is_some() { 0.5 } else { 0.0 }
        };
        let reach = Ground::terrain(board, unit.kind).reach(unit.hex);
        let stops = reach.into_iter().filter(free).chain([unit.hex]);
        stops.min_by(|&a, &b| rank(a).total_cmp(&rank(b))).unwrap_or(unit.hex)
    }

    /// The errand of the capturer that began the turn on `unit`.
    pub fn errand(&self, unit: Hex) -> Option<&Errand> {
        self.errands.iter().find(|errand| errand.unit == unit)
    }
}
