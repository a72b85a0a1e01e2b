//! Advice on what a building should make.

use tempi_rules::{Game, Terrain, UnitKind};

use crate::assessment::{Assessment, SUMMARY, Summary};
use crate::network::{Topic, balance, head_start, joined, one_of, shortfall, soon};
use crate::sense::{KINDS, TurnField, damage_share};

const INPUTS: usize = SUMMARY + 2 * KINDS + 14;
const FEATURES: usize = KINDS + 3 + PURCHASE;
const _: () = assert!(matches!(Topic::Builds.shape(), (INPUTS, FEATURES)));
const PURCHASE: usize = 15;

/// The enemies and buildings that one purchase is weighed against.
const NEAREST: usize = 16;

/// The logits that a personality adds for a favourite unit.
const LIKING: f32 = 3.0;

/// A unit that the building could make, as the script sees it.
#[derive(Clone, Copy)]
pub(crate) struct Purchase {
    pub kind: UnitKind,
    /// In credits, with what the rest of the money buys.
    pub outcome: f32,
    /// Its use in battle for each credit, as a share of the best on offer.
    pub bargain: f32,
    /// What it would lose before its first turn.
    pub risk: f32,
    /// The site that it would go for, and its appeal.
    pub errand: Option<(usize, f32)>,
}

/// What one building could buy.
pub(crate) struct BuildOptions {
    pub site: usize,
    pub purchases: Vec<Purchase>,
    pub credits: f32,
    /// The other buildings that could still build.
    pub others: usize,
    /// The outcome of the best purchase at any of them.
    pub elsewhere: Option<f32>,
    /// The outcome of building no more.
    pub saving: f32,
    /// By kind, in credits: our army with what this turn has built.
    pub army: [f32; KINDS],
}

pub(crate) enum BuildChoice {
    Buy(Purchase),
    Elsewhere,
    Save,
}

impl BuildOptions {
    pub fn choose(&self, game: &Game, assessment: &Assessment, summary: &Summary) -> BuildChoice {
        let temperature = 10.0 + 0.04 * self.credits.min(3000.0);
        let outcomes = self.purchases.iter().map(|purchase| purchase.outcome);
        let top = outcomes.fold(self.saving, f32::max);
        let choice = |outcome: f32, place: usize, features: [f32; PURCHASE]| {
            let score = shortfall((outcome - top) / temperature);
            let which = one_of::<{ KINDS + 2 }>(place).map(|one| 2.0 * one);
            (score, joined::<FEATURES>(&[&which, &[0.3 * score], &features]))
        };
        let view = View::new(game, assessment, summary, self.site);
        let buy = |purchase: &Purchase| {
            let kind = purchase.kind.index();
            let (score, features) = choice(purchase.outcome, kind, self.features(&view, purchase));
            // The network is not told of a channel that our ships have filled.
            let afloat = game.board().terrain(assessment.sites[self.site].hex) == Terrain::Harbor;
            let queue = if afloat { (assessment.queue(purchase.kind) - 1.0).max(0.0) } else { 0.0 };
            (score + LIKING * assessment.weights.liking[kind] - 2.0 * queue, features)
        };
        let mut choices: Vec<_> = self.purchases.iter().map(buy).collect();
        choices.push(choice(self.saving, KINDS, [0.0; PURCHASE]));
        choices.extend(
            self.elsewhere.map(|best| choice(best - 2.0 * temperature, KINDS + 1, [0.0; PURCHASE])),
        );
        let (key, inputs) = ((Topic::Builds, self.site), self.inputs(&view));
        let best =
            summary.choose(key, &inputs, choices, assessment.weights.heed_builds, temperature);
        match self.purchases.get(best) {
            Some(&purchase) => BuildChoice::Buy(purchase),
            None if best == self.purchases.len() => BuildChoice::Save,
            None => BuildChoice::Elsewhere,
        }
    }

    fn inputs(&self, view: &View) -> [f32; INPUTS] {
        let View { game, assessment, summary, .. } = *view;
        let (site, theirs) = (&assessment.sites[self.site], summary.races[self.site][1]);
        let (terrain, income) =
            (game.board().terrain(site.hex), game.income(assessment.me).0 as f32);
        let shares = |army: [f32; KINDS]| {
            let total = 300.0 + army.iter().sum::<f32>();
            army.map(|credits| 1.5 * (credits / total).sqrt())
        };
        let unclaimed =
            assessment.sites.iter().filter(|site| site.open && game.owner(site.hex).is_none());
        let has = |terrain| f32::from(assessment.owns(game, terrain));
        let building = [
            4.0 * site.control - 3.0,
            2.0 * f32::from(terrain == Terrain::Airfield),
            2.0 * f32::from(terrain == Terrain::Harbor),
            soon(theirs.fighter) - 1.0,
            soon(theirs.capturer) - 1.0,
            1.5 * soon(theirs.recruit) - 1.0,
            balance(self.credits, 300.0),
            balance(self.credits, income),
            balance(income, 500.0),
            (self.others.min(9) as f32).sqrt() - 1.0,
            balance(self.credits, 100.0 * (1 + self.others) as f32),
            (unclaimed.take(9).count() as f32).sqrt(),
            has(Terrain::Airfield),
            has(Terrain::Harbor),
        ];
        joined(&[&summary.figures, &shares(self.army), &shares(summary.armies[1]), &building])
    }

    fn features(&self, view: &View, purchase: &Purchase) -> [f32; PURCHASE] {
        let View { game, assessment, summary, .. } = *view;
        let (kind, hex) = (purchase.kind, assessment.sites[self.site].hex);
        let price = kind.cost().0 as f32;
        let (mut deals, mut takes, mut all, mut nearest) = (0.0, 0.0, 0.1, TurnField::NEVER);
        let fire = assessment.distances.fire(kind, self.site);
        for foe in &view.foes {
            let turns = fire.turns(foe.hex);
            let near = soon(turns) * soon(turns) * f32::from(foe.quantity) / 10.0;
            deals += near * damage_share(kind, foe.kind) * foe.kind.cost().0 as f32 / price;
            takes += near * damage_share(foe.kind, kind);
            all += near;
            nearest = nearest.min(turns);
        }
        // How soon it is where buildings hang in the balance, and how many it can deny the enemy.
        let (mut presence, mut denies) = (0.0, 0.0_f32);
        for &(site, weight) in &view.prizes {
            let turns = 1.0 + assessment.distances.rough_march(kind, site).turns(hex);
            presence += weight * soon(turns);
            if game.owner(assessment.sites[site].hex).is_none() {
                let due = summary.races[site][1].capturer.min(summary.races[site][1].recruit);
                denies += f32::from(due < TurnField::NEVER && turns.ceil() <= due.ceil() + 1.0);
            }
        }
        let trip = |(site, _)| assessment.distances.march(kind, site).turns(hex);
        let lead = |errand: (usize, f32)| {
            head_start(1.0 + trip(errand), summary.races[errand.0][1].fighter)
        };
        let left = self.credits - price;
        [
            3.0 * purchase.bargain.min(1.5) - 2.0,
            4.0 * purchase.risk / price,
            2.0 * price / self.credits - 1.0,
            f32::from(left < 75.0),
            (left / (75.0 * self.others.max(1) as f32)).min(1.0),
            3.0 * self.army[kind.index()] / (300.0 + self.army.iter().sum::<f32>()),
            2.0 * balance(deals / all, 0.4),
            4.0 * takes / all - 1.5,
            2.0 * soon(nearest) - 2.0,
            4.0 * presence - 3.0,
            denies.sqrt(),
            purchase
                .errand
                .map_or(0.0, |errand| {
                    5.0 * errand.1.min(2000.0) / (assessment.pay * assessment.weights.horizon)
                })
                .min(3.0),
            purchase.errand.map_or(0.0, |errand| soon(trip(errand))),
            purchase.errand.map_or(0.0, lead),
            purchase.errand.map_or(0.0, |errand| {
                f32::from(game.owner(assessment.sites[errand.0].hex).is_none())
            }),
        ]
    }
}

/// The board from one of our buildings.
struct View<'a> {
    game: &'a Game,
    assessment: &'a Assessment,
    summary: &'a Summary,
    foes: Vec<&'a tempi_rules::Unit>,
    /// Sites, each with its share of what is in the balance.
    prizes: Vec<(usize, f32)>,
}

impl<'a> View<'a> {
    fn new(game: &'a Game, assessment: &'a Assessment, summary: &'a Summary, site: usize) -> Self {
        let distance = |hex| game.board().distance(assessment.sites[site].hex, hex);
        let mut foes: Vec<_> =
            game.units().iter().filter(|unit| assessment.is_hostile(game, unit)).collect();
        foes.sort_unstable_by_key(|foe| (distance(foe.hex), foe.hex));
        foes.truncate(NEAREST);
        let doubt = |control: f32| control * (1.0 - control);
        let mut prizes: Vec<_> = assessment
            .sites
            .iter()
            .map(|site| doubt(site.control) * doubt(site.control))
            .enumerate()
            .collect();
        prizes.sort_by(|a, b| b.1.total_cmp(&a.1));
        prizes.truncate(NEAREST);
        let total: f32 = prizes.iter().map(|prize| prize.1).sum();
        prizes.iter_mut().for_each(|prize| prize.1 /= total.max(1e-9));
        Self { game, assessment, summary, foes, prizes }
    }
}
