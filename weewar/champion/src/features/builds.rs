//! A building's decision: its situation, and each kind that it could build or save for.

use tempi_rules::{Action, Class, Game, Hex, Terrain, UnitKind};

use super::danger::{Danger, Stance, Threats};
use super::declare::{bounded, features, lead, ratio, soon};
use super::influence::{Enemies, Friends, Influence};
use super::overview::{Overview, Prize};
use super::{Decision, Features};
use crate::position::area::Axial;
use crate::position::army::Piece;
use crate::position::distances::TurnsTo;
use crate::position::matchups::{Matchup, Target, cost, trade};
use crate::position::sites::Site;
use crate::position::survey::{Aim, OURS, THEIRS};
use crate::position::{Choice, Survey, Turn};

/// No kind is saved for that would take more turns of income than this.
const MOST_TURNS_SAVED: f32 = 3.0;

/// The enemies that count as near to a building.
const SIGHT: i32 = 16;

/// The buildings yet to decide that are described.
const LATER: usize = 8;

features! {
    /// What a new capturer would have to capture.
    pub struct Prospects {
        /// The buildings that it would reach before any capturer that we have.
        first_at: f32,
        /// The same, of those that are unowned.
        first_at_free: f32,
        /// The best of them, less those for the capturers built in this turn.
        appeal: f32,
        lead_on_friend: f32,
        best: Prize,
    }
}

features! {
    /// One answer of a building.
    pub struct Purchase {
        builds_nothing: bool,
        saves: bool,
        turns_to_afford: f32,
        kind: Option<UnitKind>,
        class: Option<Class>,
        price: f32,
        share_of_credits: f32,
        price_over_income: f32,
        /// The credits that would be left for each later building.
        left_for_others: f32,
        leaves_enough_for_another: bool,
        ranged: bool,
        /// Against the enemy's whole army, for its price.
        offence: f32,
        vulnerability: f32,
        trade: f32,
        /// The share of the enemy that it can fire on.
        can_hit: f32,
        /// Its offence against those enemies that our army does least to.
        fills_gap: f32,
        /// Against the enemies nearest to this building.
        local_trade: f32,
        local_vulnerability: f32,
        /// How many of the kind, and of its class, we have.
        share_of_army: f32,
        count: f32,
        class_near: f32,
        built_this_turn: f32,
        enemy_soon: f32,
        enemy_building_soon: f32,
        reaches_enemy: bool,
        reaches_enemy_building: bool,
        danger: Danger,
        enemies: Enemies,
        captures: bool,
        prospects: Prospects,
    }
}

features! {
    /// The building that decides.
    pub struct BuildingSituation {
        overview: Overview,
        is_airfield: bool,
        is_harbor: bool,
        credits: f32,
        credits_over_income: f32,
        credits_for_each: f32,
        is_last: bool,
        later_bases: f32,
        later_ports: f32,
        built_this_turn: f32,
        capturers_built: f32,
        /// Our capturers that have no building to go for, and those that have.
        idle_capturers: f32,
        busy_capturers: f32,
        /// Captures under way, ours and theirs.
        captures: [f32; 2],
        /// Whether we are capturing an Airfield, or a Harbor.
        captures_port: [bool; 2],
        control: f32,
        enemy_capturer_soon: f32,
        enemy_fighter_soon: f32,
        friends: Friends,
        /// By kind, the shares of our army and of the enemy's.
        armies: [[f32; UnitKind::ALL.len()]; 2],
    }
}

pub(super) fn describe(
    game: &Game,
    survey: &Survey,
    turn: &Turn,
    hex: Hex,
    overview: Overview,
    out: &mut Decision,
) {
    let (at, terrain) = (Axial::of(game.board(), hex), game.board().terrain(hex));
    let [ours, theirs] = &survey.armies;
    let friends = ours.nearest(&turn.pieces[OURS], at, SIGHT);
    let enemies = theirs.nearest(&turn.pieces[THEIRS], at, SIGHT);
    let threats = Threats::new(game, (survey, turn), (&enemies, &friends), (at, 0));
    let near = || enemies.iter().map(|&enemy| &turn.pieces[THEIRS][enemy]);
    let closeness =
        |piece: &Piece| piece.value() * 16.0 / (9.0 + ((piece.at - at).length().pow(2)) as f32);
    let local = |figure: &dyn Fn(UnitKind) -> f32| {
        near().map(|piece| closeness(piece) * figure(piece.unit.kind)).sum::<f32>()
            / (10.0 + near().map(closeness).sum::<f32>())
    };
    let is_free = |other: &&Hex| **other != hex && game.unit(**other).is_none();
    let later: Vec<_> = turn.factories.iter().rev().take(8 * LATER).filter(is_free).collect();
    let later_bases =
        later.iter().filter(|&&&other| game.board().terrain(other) == Terrain::Base).count();
    let (credits, income) = (game.credits(survey.me).0 as f32, ours.income.max(1.0));
    let built = |such: fn(UnitKind) -> bool| {
        let kinds = UnitKind::ALL.into_iter().filter(|&kind| such(kind));
        kinds.map(|kind| f32::from(turn.built[kind.index()])).sum::<f32>()
    };
    let gaps = UnitKind::ALL.map(|kind| {
        if theirs.kinds[kind.index()] > 0.0 { (0.5 - ours.harm_to(kind)).max(0.0) } else { 0.0 }
    });

    out.offer(Choice::Pass, &Purchase { builds_nothing: true, ..Purchase::default() });
    let allowed =
        UnitKind::ALL.into_iter().filter(|&kind| terrain.builds(kind) && !game.is_disabled(kind));
    for kind in allowed.filter(|&kind| cost(kind) <= credits + MOST_TURNS_SAVED * income) {
        let (price, saves) = (cost(kind), cost(kind) > credits);
        let fire = |target| Matchup::of(kind, Target::kind(target));
        let turns = |aim| survey.way(OURS, aim, kind).from(hex);
        let stance =
            Stance { kind, target: Target::kind(kind), at, terrain, quantity: 10.0, wounded: None };
        let alike = friends.iter().map(|&friend| &turn.pieces[OURS][friend]);
        let alike = alike.filter(|piece| piece.unit.kind.class() == kind.class());
        let purchase = Purchase {
            builds_nothing: saves,
            saves,
            turns_to_afford: 0.5 * ((price - credits).max(0.0) / income).ceil(),
            kind: Some(kind),
            class: Some(kind.class()),
            price: ratio(price, 300.0),
            share_of_credits: bounded(price / credits.max(1.0)),
            price_over_income: ratio(price, income),
            left_for_others: bounded(
                (credits - price).max(0.0) / (150.0 * (1.0 + later.len() as f32)),
            ),
            leaves_enough_for_another: credits - price >= cost(UnitKind::Trooper),
            ranged: kind.stats().range_max > 1,
            offence: bounded(2.0 * theirs.losses_to(kind) / price),
            vulnerability: 2.0 * theirs.harm_to(kind),
            trade: bounded(
                3.0 * theirs.mean(|target| trade(kind, target) - trade(target, kind))
                    / (200.0 + price),
            ),
            can_hit: theirs.mean(|target| f32::from(fire(target).range > 0)),
            fills_gap: 8.0 * theirs.mean(|target| gaps[target.index()] * fire(target).plain()),
            local_trade: bounded(3.0 * local(&|target| trade(kind, target)) / price),
            local_vulnerability: 2.0
                * local(&|shooter| Matchup::of(shooter, Target::kind(kind)).plain()),
            share_of_army: 3.0 * ours.kinds[kind.index()] / (300.0 + ours.value),
            count: bounded(0.4 * ours.kinds[kind.index()] / price),
            class_near: bounded(
                alike.map(|piece| soon((piece.at - at).length() as f32)).sum::<f32>() / 3.0,
            ),
            built_this_turn: bounded(turn.built[kind.index()].into()),
            enemy_soon: soon(turns(Aim::Enemy)),
            enemy_building_soon: soon(turns(Aim::EnemyBuilding)),
            reaches_enemy: turns(Aim::Enemy) < TurnsTo::NEVER,
            reaches_enemy_building: turns(Aim::EnemyBuilding) < TurnsTo::NEVER,
            danger: threats.danger(stance),
            enemies: Influence::of_enemies(kind, near()).enemies(at),
            captures: kind.can_capture(),
            prospects: match kind.can_capture() {
                true => {
                    Prospects::new(game, survey, (kind, hex), built(UnitKind::can_capture) as usize)
                }
                false => Prospects::default(),
            },
        };
        out.offer(
            if saves {
                Choice::SaveFor(kind)
            } else {
                Choice::Act(Action::Build { at: hex, unit: kind })
            },
            &purchase,
        );
    }

    let site = survey.site(at).expect("the survey has every building");
    let capturing = |side: usize| {
        let near =
            survey.armies[side].near(at, 2 * SIGHT).map(move |index| &turn.pieces[side][index]);
        near.filter(|piece| piece.unit.is_capturing() && piece.unit.quantity > 0)
    };
    let capturers = |busy: bool| {
        let such = |&&index: &&usize| {
            let piece = &turn.pieces[OURS][index];
            piece.unit.kind.can_capture()
                && piece.is_armed()
                && survey.goals[OURS][index].assigned.is_some() == busy
        };
        bounded(0.5 * friends.iter().filter(such).count() as f32)
    };
    let moved = friends.iter().map(|&friend| (&turn.pieces[OURS][friend], true));
    out.situation = BuildingSituation {
        overview,
        is_airfield: terrain == Terrain::Airfield,
        is_harbor: terrain == Terrain::Harbor,
        credits: ratio(credits, 400.0),
        credits_over_income: ratio(credits, income),
        credits_for_each: ratio(credits, 200.0 * (1.0 + later.len() as f32)),
        is_last: later.is_empty(),
        later_bases: bounded(0.4 * later_bases as f32),
        later_ports: bounded((later.len() - later_bases) as f32),
        built_this_turn: bounded(0.5 * built(|_| true)),
        capturers_built: bounded(built(UnitKind::can_capture)),
        idle_capturers: capturers(false),
        busy_capturers: capturers(true),
        captures: [OURS, THEIRS].map(|side| bounded(0.7 * capturing(side).count() as f32)),
        captures_port: [Terrain::Airfield, Terrain::Harbor]
            .map(|port| capturing(OURS).any(|piece| piece.terrain == port)),
        control: 3.0 * site.control(OURS) - 2.0,
        enemy_capturer_soon: soon(site.races[THEIRS].capturer),
        enemy_fighter_soon: soon(site.races[THEIRS].fighter),
        friends: Influence::of_friends(UnitKind::Tank, moved).friends(at),
        armies: [ours, theirs]
            .map(|army| army.kinds.map(|value| 3.0 * value / (300.0 + army.value))),
    }
    .padded();
}

impl Prospects {
    /// For a capturer built on a hex, after so many others in this turn.
    fn new(game: &Game, survey: &Survey, (kind, hex): (UnitKind, Hex), earlier: usize) -> Self {
        let trip = |site: &'_ Site| 1.0 + survey.turns_to(kind, hex, site);
        let open =
            survey.sites_near(Axial::of(game.board(), hex)).filter(|site| site.races[OURS].open);
        let first =
            open.filter(|site| trip(site) < site.races[OURS].assigned.min(TurnsTo::NEVER - 1.0));
        let mut ranked: Vec<_> = first.map(|site| (site.appeal(OURS, trip(site)), site)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let rest = ranked.get(earlier..).unwrap_or_default();
        let Some(&(appeal, best)) = rest.first() else { return Self::default() };
        let free = rest.iter().filter(|(_, site)| site.holder.is_none());
        Self {
            first_at: bounded(2.0 * rest.iter().map(|entry| entry.0).sum::<f32>()),
            first_at_free: bounded(3.0 * free.map(|entry| entry.0).sum::<f32>()),
            appeal: 4.0 * appeal,
            lead_on_friend: lead(trip(best), best.races[OURS].capturer),
            best: Prize::new(game, survey, OURS, best, trip(best)),
        }
    }
}
