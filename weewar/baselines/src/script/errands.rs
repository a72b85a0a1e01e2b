//! Which capturer goes for which building.

use tempi_rules::{Game, Ground, Hex, Terrain, Unit};

use crate::advice::errands::{self, Bid};
use crate::assessment::{Assessment, Errand};
use crate::sense::TurnField;

/// Gives each building to the capturer that wants it most.
pub(super) fn assign(game: &Game, assessment: &mut Assessment) {
    let mut bids = Vec::new();
    let is_base = |&hex: &Hex| game.board().terrain(hex) == Terrain::Base;
    let homes: Vec<_> = game.buildings_of(assessment.me).filter(is_base).collect();
    for unit in
        game.units_of(assessment.me).filter(|unit| unit.kind.can_capture() && unit.points().0 > 0)
    {
        let worth = assessment.weights.worth_of(unit.kind).at(unit.quantity);
        for (site, turns) in assessment.prospects(game, unit.kind, unit.hex) {
            // The capturer is used up, so of two that are equally near the weaker goes.
            let mut appeal = assessment.appeal(game, &assessment.sites[site], turns.max(0.1));
            if assessment.weights.stretch > 0.0 {
                let row = assessment.distances.march(unit.kind, site);
                let recruit =
                    homes.iter().map(|&home| row.turns(home)).fold(TurnField::NEVER, f32::min);
                appeal -= assessment.weights.stretch
                    * assessment.appeal(game, &assessment.sites[site], recruit + 1.0).min(appeal);
            }
            appeal *= 1.0 - 0.2 * worth / (worth + assessment.sites[site].stake);
            bids.push(Bid { appeal, unit, site, turns });
        }
    }
    bids.sort_by(|a, b| b.appeal.total_cmp(&a.appeal));
    while let Some(&Bid { unit, site, .. }) = bids.first() {
        let site = match &assessment.summary {
            Some(summary) => errands::choose(game, assessment, summary, unit, &bids),
            None => Some(site),
        };
        bids.retain(|bid| bid.unit.hex != unit.hex && Some(bid.site) != site);
        let Some(site) = site else { continue };
        assessment.sites[site].open = false;
        // Once the war is won, nothing matters but the captures.
        let last_job = (assessment.lead - 2.0).clamp(0.0, 1.0)
            * 400.0
            * assessment.weights.pace
            * assessment.urge;
        let pace = assessment.weights.errand
            * assessment.appeal(game, &assessment.sites[site], 0.0)
            + 4.0 * last_job;
        let stop = book(game, assessment, unit, site);
        assessment.errands.push(Errand { unit: unit.hex, site, stop, pace });
    }
}

/// The best hex for a capturer's next stop, were our own army to make way.
fn book(game: &Game, assessment: &Assessment, unit: &Unit, site: usize) -> Hex {
    let (board, row) = (game.board(), assessment.distances.march(unit.kind, site));
    let free = |hex: &Hex| {
        game.unit(*hex).is_none_or(|other| other.owner == assessment.me && !other.is_capturing())
            && assessment.errands.iter().all(|errand| errand.stop != *hex)
    };
    let rank = |hex: Hex| {
        let turns = row.turns(hex);
        turns.ceil() + 0.3 * turns + if game.unit(hex).is_some() { 0.5 } else { 0.0 }
    };
    let reach = Ground::terrain(board, unit.kind).reach(unit.hex);
    let stops = reach.into_iter().filter(free).chain([unit.hex]);
    stops.min_by(|&a, &b| rank(a).total_cmp(&rank(b))).unwrap_or(unit.hex)
}
