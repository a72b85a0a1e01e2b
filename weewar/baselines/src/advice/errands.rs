//! Advice on which building a capturer should head for.

use tempi_rules::{Game, Terrain, Unit, UnitKind};

use crate::assessment::{Assessment, SUMMARY, Summary};
use crate::network::{Topic, head_start, joined, shortfall, soon};
use crate::sense::TurnField;

const INPUTS: usize = SUMMARY + 5;
const FEATURES: usize = BUILDING + 9;
const _: () = assert!(matches!(Topic::Errands.shape(), (INPUTS, FEATURES)));
pub(super) const BUILDING: usize = 13;

/// The buildings that are weighed for one capturer.
const SHORTLIST: usize = 6;

/// One logit of the score, as the logarithm of a ratio of appeals.
const TEMPERATURE: f32 = 0.12;

/// The appeal of having no errand, as a share of a Base.
const IDLE: f32 = 0.01;

/// A capturer's wish for a building.
#[derive(Clone, Copy)]
pub(crate) struct Bid<'a> {
    pub appeal: f32,
    pub unit: &'a Unit,
    pub site: usize,
    pub turns: f32,
}

/// The site for `unit`, if it should have one. `bids` are all that still stand, the highest first.
pub(crate) fn choose(
    game: &Game,
    assessment: &Assessment,
    summary: &Summary,
    unit: &Unit,
    bids: &[Bid],
) -> Option<usize> {
    let own: Vec<_> = bids.iter().filter(|bid| bid.unit.hex == unit.hex).take(SHORTLIST).collect();
    let base = assessment.pay * assessment.weights.horizon;
    let top = own.first()?.appeal.max(1e-6);
    let score = |appeal: f32| shortfall(libm::logf(appeal.max(1e-6) / top) / TEMPERATURE);
    let choice = |bid: &&Bid| {
        let rivals =
            bids.iter().filter(|other| other.site == bid.site && other.unit.hex != unit.hex);
        let other = rivals.map(|other| other.turns).fold(TurnField::NEVER, f32::min);
        let hex = assessment.sites[bid.site].hex;
        let around = assessment.sites.iter().filter(|site| {
            game.owner(site.hex).is_none() && game.board().distance(site.hex, hex) <= 3
        });
        let features = [
            0.0,
            0.3 * score(bid.appeal),
            bid.turns.min(10.0) / 2.0,
            2.0 * soon(bid.turns.ceil()),
            f32::from(bid.turns <= 1.0),
            head_start(bid.turns, other),
            head_start(bid.turns, summary.races[bid.site][0].recruit),
            (around.take(4).count() as f32).sqrt(),
            head_start(bid.turns + 1.0, summary.races[bid.site][1].fighter).max(0.0),
        ];
        (
            score(bid.appeal),
            joined(&[&features, &building(game, assessment, summary, bid.site, bid.turns)]),
        )
    };
    let mut choices: Vec<(f32, [f32; FEATURES])> = own.iter().map(choice).collect();
    let idle = score((IDLE * base).min(0.7 * top));
    choices.push((idle, joined(&[&[2.0, 0.3 * idle], &[0.0; FEATURES - 2]])));
    let capturer = [
        f32::from(unit.quantity) / 5.0 - 1.5,
        f32::from(unit.kind == UnitKind::Hovercraft),
        f32::from(unit.kind == UnitKind::HeavyTrooper),
        (3.0 * top / base).min(2.0),
        soon(own[0].turns) - 1.0,
    ];
    let inputs: [f32; INPUTS] = joined(&[&summary.figures, &capturer]);
    let stake = 1.0 + 0.02 * top;
    let key = (Topic::Errands, unit.hex.index());
    let best = summary.choose(key, &inputs, choices, assessment.weights.heed_errands, stake);
    own.get(best).map(|bid| bid.site)
}

/// What matters about a building to a capturer that is so many turns from it.
pub(super) fn building(
    game: &Game,
    assessment: &Assessment,
    summary: &Summary,
    index: usize,
    turns: f32,
) -> [f32; BUILDING] {
    let (site, [ours, theirs]) = (&assessment.sites[index], summary.races[index]);
    let terrain = game.board().terrain(site.hex);
    let has = assessment.owns(game, terrain);
    let enemy = game.unit(site.hex).filter(|unit| unit.owner != assessment.me);
    [
        4.0 * site.control - 2.0,
        1.5 * f32::from(game.owner(site.hex).is_some()),
        2.0 * f32::from(terrain == Terrain::Airfield && !has),
        2.0 * f32::from(terrain == Terrain::Harbor && !has),
        2.0 * f32::from(terrain != Terrain::Base && has),
        f32::from(enemy.is_some()),
        2.0 * f32::from(enemy.is_some_and(Unit::is_capturing)),
        head_start(turns, theirs.capturer),
        head_start(turns, theirs.recruit),
        head_start(turns, theirs.fighter),
        head_start(turns, theirs.second_fighter),
        head_start(ours.second_fighter, theirs.fighter),
        head_start(ours.recruit, theirs.recruit),
    ]
}
