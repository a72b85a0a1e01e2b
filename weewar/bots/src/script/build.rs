//! What to build, and where.

use libm::{expf, powf};
use tempi_rules::{Action, Class, Game, Hex, Terrain, Unit, UnitKind};

use super::front::bite;
use super::traffic::domain;
use super::{Outlook, Threats};
use crate::advice::builds::{Purchase, Shop, Verdict};
use crate::sense::{KINDS, Row};

/// The enemy army is judged by a sample of at most this many.
const SAMPLE: usize = 40;

/// The buildings that compete for each purchase.
const SHORTLIST: usize = 8;

/// An enemy that exists or is to be expected, and how many fresh units it counts for.
struct Foe {
    hex: Hex,
    kind: UnitKind,
    count: f32,
}

/// A unit that one of our buildings could make.
#[derive(Clone, Copy)]
struct Offer {
    kind: UnitKind,
    /// Its use in battle for each credit.
    bargain: f32,
    /// What it would lose before its first turn.
    risk: f32,
    /// What the room that it takes is worth.
    room: f32,
}

/// The builds of one turn.
pub(crate) fn plan(game: &Game, outlook: &mut Outlook, threats: &Threats) -> Vec<Action> {
    let (me, weights) = (outlook.me, outlook.weights.clone());
    let mut credits = game.credits(me).0 as f32;
    let free = |&index: &usize| {
        let hex = outlook.sites[index].hex;
        game.owner(hex) == Some(me) && game.unit(hex).is_none() && !game.has_built(hex)
    };
    let mut free: Vec<_> = (0..outlook.sites.len()).filter(free).collect();
    if free.is_empty() || credits < UnitKind::Trooper.cost().0 as f32 {
        return Vec::new();
    }
    free.sort_by(|&a, &b| outlook.sites[b].control.total_cmp(&outlook.sites[a].control));
    let market = Market::new(game, outlook);
    let mut army = market.army;
    let income = game.income(me).0 as f32;
    let mut shops: Vec<(usize, Vec<Offer>)> = Vec::new();
    let mut builds = Vec::new();
    while credits >= UnitKind::Trooper.cost().0 as f32 {
        while shops.len() < SHORTLIST
            && let Some(site) = free.pop()
        {
            shops.push((site, market.offers(game, outlook, threats, site)));
        }
        let total: f32 = army.iter().sum::<f32>() + 600.0;
        let bargain = |offer: &Offer| {
            offer.bargain / (1.0 + weights.variety * army[offer.kind.index()] / total)
        };
        let price = |offer: &Offer| offer.kind.cost().0 as f32;
        let within_reach = shops
            .iter()
            .flat_map(|shop| &shop.1)
            .filter(|offer| price(offer) <= credits + market.patience * income);
        let Some(best) = within_reach.max_by(|a, b| bargain(a).total_cmp(&bargain(b))) else {
            break;
        };
        let (par, dream) = (bargain(best).max(1e-9), price(best));

        // Each offer in credits: the best bargain is worth its price.
        let jammed = market.crowd + builds.len() as f32 / market.room > 0.45;
        let mut choices = Vec::new();
        for (shop, (site, offers)) in shops.iter().enumerate() {
            for offer in offers.iter().filter(|offer| price(offer) <= credits) {
                let errand = recruit(game, outlook, offer.kind, outlook.sites[*site].hex);
                let spare = (jammed && domain(offer.kind) == 0)
                    || (outlook.lead > 6.0 && offer.room > 0.0 && market.unopposed);
                let fighting = (price(offer) + offer.room) * bargain(offer) / par - offer.room;
                let fighting = if spare { 0.0 } else { fighting.max(0.0) };
                let capturing = errand.map_or(0.0, |errand| weights.recruit * errand.1);
                let value = fighting.max(capturing + 0.4 * fighting) - offer.risk;
                let (kind, risk, bargain) = (offer.kind, offer.risk, bargain(offer) / par);
                choices.push((
                    shop,
                    value,
                    Purchase { kind, outcome: value, bargain, risk, errand },
                ));
            }
        }

        // What is left goes to the other buildings or is saved, but a hoard is of no use.
        let pressed = shops.iter().any(|shop| outlook.sites[shop.0].control < 0.45);
        let thrift = weights.thrift * if pressed { 0.6 } else { 1.0 };
        let saved = |credits: f32| thrift * credits.min(dream.max(income));
        let mut most = [0.0_f32; KINDS];
        for (_, value, Purchase { kind, .. }) in &choices {
            most[kind.index()] = most[kind.index()].max(*value);
        }
        let others = (shops.len() + free.len() - 1) as f32;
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
        let Some((shop, _, best)) = worthwhile().max_by(|a, b| a.2.outcome.total_cmp(&b.2.outcome))
        else {
            break;
        };
        let (shop, saving) = (*shop, saved(credits));
        let verdict = match &outlook.briefing {
            None if best.outcome > saving => Verdict::Buy(*best),
            None => Verdict::Save,
            Some(briefing) => Shop {
                site: shops[shop].0,
                purchases: choices
                    .iter()
                    .filter(|choice| choice.0 == shop)
                    .map(|choice| choice.2)
                    .collect(),
                credits,
                others: others as usize,
                elsewhere: worthwhile()
                    .filter(|choice| choice.0 != shop)
                    .map(|choice| choice.2.outcome)
                    .reduce(f32::max),
                saving,
                army,
            }
            .choose(game, outlook, briefing),
        };
        let Purchase { kind, errand, .. } = match verdict {
            Verdict::Buy(purchase) => purchase,
            Verdict::Save => break,
            Verdict::Elsewhere => {
                shops.remove(shop);
                continue;
            }
        };
        if let Some((site, _)) = errand {
            outlook.sites[site].open = false;
        }
        credits -= kind.cost().0 as f32;
        army[kind.index()] += kind.cost().0 as f32;
        builds.push(Action::Build { at: outlook.sites[shops.remove(shop).0].hex, unit: kind });
    }
    builds
}

/// The building that a new capturer would go for, and its appeal.
pub(crate) fn recruit(
    game: &Game,
    outlook: &Outlook,
    kind: UnitKind,
    at: Hex,
) -> Option<(usize, f32)> {
    if !kind.can_capture() {
        return None;
    }
    // When the war is won, the last buildings are worth any walk.
    let mopping_up = (outlook.lead - 2.0).clamp(0.0, 1.0) * 200.0;
    let appeal = |(site, turns): (usize, f32)| {
        (
            site,
            outlook.appeal(game, &outlook.sites[site], turns) + mopping_up / (1.0 + 0.03 * turns),
        )
    };
    outlook.prospects(game, kind, at).map(appeal).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The two armies, as far as they bear on what to build.
struct Market {
    foes: Vec<Foe>,
    /// By kind: the credits that we have on the board.
    army: [f32; KINDS],
    /// By kind: what it is worth to destroy one.
    bounty: [f32; KINDS],
    /// By kind: the share of it that the average enemy destroys in one attack.
    frailty: [f32; KINDS],
    /// The hexes of land, and the share of them that our army fills.
    room: f32,
    crowd: f32,
    /// The turns for which it may save up.
    patience: f32,
    /// Whether no enemy has a unit left.
    unopposed: bool,
    /// What a hex of range adds now that the front has stood for long.
    deadlock: f32,
}

impl Market {
    fn new(game: &Game, outlook: &Outlook) -> Self {
        let (board, weights) = (game.board(), &outlook.weights);
        let enemies = game.units().iter().filter(|unit| outlook.is_hostile(game, unit));
        let foe = |unit: &Unit| Foe {
            hex: unit.hex,
            kind: unit.kind,
            count: f32::from(unit.quantity) / 10.0,
        };
        let mut foes: Vec<_> = enemies.map(foe).collect();
        let unopposed = foes.is_empty();
        for &hex in board.buildings() {
            if game.owner(hex).is_some_and(|owner| owner != outlook.me && game.is_playing(owner)) {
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
        for unit in game.units_of(outlook.me).filter(|unit| !unit.is_capturing()) {
            army[unit.kind.index()] +=
                (unit.kind.cost().0 * u32::from(unit.quantity)) as f32 / 10.0;
            on_land += f32::from(board.terrain(unit.hex) != Terrain::Water);
        }
        let ours = || UnitKind::ALL.into_iter().filter(|kind| army[kind.index()] > 0.0);
        let fire = |target: UnitKind| -> f32 {
            ours().map(|kind| army[kind.index()] / kind.cost().0 as f32 * bite(kind, target)).sum()
        };
        let unowned = board.buildings().iter().filter(|&&hex| game.owner(hex).is_none()).count();
        let unowned = unowned as f32 / board.buildings().len() as f32;
        let usual_fire = 0.5 + fire(UnitKind::Tank);
        let bounty = UnitKind::ALL.map(|kind| {
            if theirs[kind.index()] == 0.0 {
                return 0.0;
            }
            let prize =
                if kind.can_capture() { weights.harass * outlook.pay * unowned } else { 0.0 };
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
                present.map(|foe| theirs[foe.index()] * bite(foe, kind)).sum::<f32>() / count;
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
        let patience = 2.0 + (0.5 * outlook.hemmed_in[0] + 6.0 * deadlock).min(4.0);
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

    fn offers(&self, game: &Game, outlook: &Outlook, threats: &Threats, site: usize) -> Vec<Offer> {
        let (weights, hex) = (&outlook.weights, outlook.sites[site].hex);
        let near = threats.near(game, hex, 0);
        let most =
            game.credits(outlook.me).0 as f32 + self.patience * game.income(outlook.me).0 as f32;
        let possible = |&kind: &UnitKind| {
            game.board().terrain(hex).builds(kind)
                && !game.is_disabled(kind)
                && kind.cost().0 as f32 <= most
        };
        let idle = (outlook.budget / outlook.pay - 1.0).clamp(0.0, 4.0);
        let offer = |kind: UnitKind| {
            let row = outlook.atlas.fire(kind, site);
            let setting_up = if kind.attacks_after_move() { 0.0 } else { 1.0 };
            let reachable = self.foes.iter().filter(|foe| row.turns(foe.hex) < Row::NEVER);
            let offence = reachable.map(|foe| {
                let delay = 1.0 + weights.haste * (row.turns(foe.hex) + setting_up);
                foe.count * self.bounty[foe.kind.index()] * bite(kind, foe.kind) / delay
            });
            let price = kind.cost().0 as f32;
            let power = powf(offence.sum(), weights.offence)
                / powf(self.frailty[kind.index()] + 0.12, weights.defence);
            let queue = outlook.queue(kind);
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
                &Unit::new(hex, kind, outlook.me),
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
