//! What to build, and where.

use tempi_rules::{Action, Game, Hex, UnitKind};

use super::Threats;
use super::offers::{BuildScorer, Offer};
use crate::advice::builds::{BuildChoice, BuildOptions, Purchase};
use crate::assessment::{Assessment, domain};
use crate::sense::KINDS;

/// Credits that buy nearly any unit.
const DEAR: f32 = 900.0;

/// The buildings that compete for each purchase.
const SHORTLIST: usize = 8;

/// The builds of one turn.
pub(crate) fn plan(game: &Game, assessment: &mut Assessment, threats: &Threats) -> Vec<Action> {
    let (me, weights) = (assessment.me, assessment.weights.clone());
    let mut credits = game.credits(me).0 as f32;
    let free = |&index: &usize| {
        let hex = assessment.sites[index].hex;
        game.owner(hex) == Some(me) && game.unit(hex).is_none() && !game.has_built(hex)
    };
    let mut free: Vec<_> = (0..assessment.sites.len()).filter(free).collect();
    if free.is_empty() || credits < UnitKind::Trooper.cost().0 as f32 {
        return Vec::new();
    }
    free.sort_by(|&a, &b| assessment.sites[b].control.total_cmp(&assessment.sites[a].control));
    let scorer = BuildScorer::new(game, assessment);
    let mut army = scorer.army;
    let income = game.income(me).0 as f32;
    let mut buildings: Vec<(usize, Vec<Offer>)> = Vec::new();
    let mut builds = Vec::new();
    while credits >= UnitKind::Trooper.cost().0 as f32 {
        while buildings.len() < SHORTLIST
            && let Some(site) = free.pop()
        {
            buildings.push((site, scorer.offers(game, assessment, threats, site)));
        }
        let total: f32 = army.iter().sum::<f32>() + 600.0;
        let bargain = |offer: &Offer| {
            offer.bargain / (1.0 + weights.variety * army[offer.kind.index()] / total)
        };
        let price = |offer: &Offer| offer.kind.cost().0 as f32;
        let within_reach = buildings
            .iter()
            .flat_map(|building| &building.1)
            .filter(|offer| price(offer) <= credits + scorer.patience * income);
        let Some(best) = within_reach.max_by(|a, b| bargain(a).total_cmp(&bargain(b))) else {
            break;
        };
        let (par, best_price) = (bargain(best).max(1e-9), price(best));

        // Each offer in credits: the best bargain is worth its price.
        let jammed = scorer.crowd + builds.len() as f32 / scorer.room > 0.45;
        let mut choices = Vec::new();
        for (building, (site, offers)) in buildings.iter().enumerate() {
            for offer in offers.iter().filter(|offer| price(offer) <= credits) {
                let errand = recruit(game, assessment, offer.kind, assessment.sites[*site].hex);
                let spare = (jammed && domain(offer.kind) == 0)
                    || (assessment.lead > 6.0 && offer.room > 0.0 && scorer.unopposed);
                let fighting = (price(offer) + offer.room) * bargain(offer) / par - offer.room;
                let fighting = if spare { 0.0 } else { fighting.max(0.0) };
                let capturing = errand.map_or(0.0, |errand| weights.recruit * errand.1);
                let value = fighting.max(capturing + 0.4 * fighting) - offer.risk;
                let (kind, risk, bargain) = (offer.kind, offer.risk, bargain(offer) / par);
                choices.push((
                    building,
                    value,
                    Purchase { kind, outcome: value, bargain, risk, errand },
                ));
            }
        }

        // What is left goes to the other buildings or is saved, but a hoard is of no use.
        let pressed = buildings.iter().any(|building| assessment.sites[building.0].control < 0.45);
        let thrift = weights.thrift * if pressed { 0.6 } else { 1.0 };
        let saved = |credits: f32| thrift * credits.min(best_price.max(income));
        let mut most = [0.0_f32; KINDS];
        for (_, value, Purchase { kind, .. }) in &choices {
            most[kind.index()] = most[kind.index()].max(*value);
        }
        let others = (buildings.len() + free.len() - 1) as f32;
        let rest = |credits: f32| {
            let spend =
                UnitKind::ALL.into_iter().filter(|kind| most[kind.index()] > 0.0).map(|kind| {
                    let price = kind.cost().0 as f32;
                    let count = (credits / price).floor().min(others);
                    count * most[kind.index()].min(price * 1.2) * 0.95
                        + saved(credits - count * price)
                });
            spend.fold(saved(credits), f32::max)
        };
        let after = UnitKind::ALL.map(|kind| {
            let left = credits - kind.cost().0 as f32;
            if most[kind.index()] > 0.0 { rest(left) } else { saved(left) }
        });
        for (_, _, purchase) in &mut choices {
            purchase.outcome += after[purchase.kind.index()];
        }
        let worthwhile = || choices.iter().filter(|choice| choice.1 > 0.0);
        let Some((building, _, best)) =
            worthwhile().max_by(|a, b| a.2.outcome.total_cmp(&b.2.outcome))
        else {
            break;
        };
        let (building, saving) = (*building, saved(credits));
        // Practice seldom sees a hoard, so the networks are not trusted to spend one.
        let hoard = credits >= DEAR.max(income) + income;
        let decision = match assessment.summary.as_ref().filter(|_| !hoard) {
            None if best.outcome > saving => BuildChoice::Buy(*best),
            None => BuildChoice::Save,
            Some(summary) => BuildOptions {
                site: buildings[building].0,
                purchases: choices
                    .iter()
                    .filter(|choice| choice.0 == building)
                    .map(|choice| choice.2)
                    .collect(),
                credits,
                others: others as usize,
                elsewhere: worthwhile()
                    .filter(|choice| choice.0 != building)
                    .map(|choice| choice.2.outcome)
                    .reduce(f32::max),
                saving,
                army,
            }
            .choose(game, assessment, summary),
        };
        let Purchase { kind, errand, .. } = match decision {
            BuildChoice::Buy(purchase) => purchase,
            BuildChoice::Save => break,
            BuildChoice::Elsewhere => {
                buildings.remove(building);
                continue;
            }
        };
        if let Some((site, _)) = errand {
            assessment.sites[site].open = false;
        }
        credits -= kind.cost().0 as f32;
        army[kind.index()] += kind.cost().0 as f32;
        builds.push(Action::Build {
            at: assessment.sites[buildings.remove(building).0].hex,
            unit: kind,
        });
    }
    builds
}

/// The building that a new capturer would go for, and its appeal.
pub(crate) fn recruit(
    game: &Game,
    assessment: &Assessment,
    kind: UnitKind,
    at: Hex,
) -> Option<(usize, f32)> {
    if !kind.can_capture() {
        return None;
    }
    // When the war is won, the last buildings are worth any walk.
    let mopping_up = (assessment.lead - 2.0).clamp(0.0, 1.0) * 200.0;
    let appeal = |(site, turns): (usize, f32)| {
        (
            site,
            assessment.appeal(game, &assessment.sites[site], turns)
                + mopping_up / (1.0 + 0.03 * turns),
        )
    };
    assessment.prospects(game, kind, at).map(appeal).max_by(|a, b| a.1.total_cmp(&b.1))
}
