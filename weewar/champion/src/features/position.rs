//! A whole position, as the evaluation sees it: each unit, each building, and the game as a whole.

use tempi_rules::{Game, Terrain, UnitKind};

use super::Features;
use super::declare::{bounded, features, lead, ratio, soon};
use super::exchange::{Outcome, exchange};
use super::overview::Overview;
use crate::position::Survey;
use crate::position::army::{Piece, TURNS_OF_INCOME};
use crate::position::distances::whole;
use crate::position::matchups::{KINDS, cost};
use crate::position::sites::Site;
use crate::position::survey::{Aim, OURS, THEIRS};

features! {
    /// One unit.
    pub struct UnitState {
        kind: Option<UnitKind>,
        health: f32,
        is_wrecked: bool,
        is_capturing: bool,
        captures_next_turn: bool,
        /// If its side, or the other, attacks first.
        share_lost: f32,
        destroyed: f32,
        exposure: f32,
        gain: f32,
        cost_of_attack: f32,
        enemy_soon: f32,
        enemy_building_soon: f32,
        offence: f32,
        vulnerability: f32,
        defence: f32,
        repair: f32,
        on_own_building: bool,
        on_other_building: bool,
        friends_beside: f32,
        friends_near: f32,
        enemies_near: f32,
        /// Of the building that it captures or has been given.
        goal_soon: f32,
        goal_within_one_turn: bool,
        goal_is_free: bool,
        goal_is_base: bool,
        goal_control: f32,
        goal_lead_on_capturer: f32,
        goal_lead_on_fighter: f32,
    }
}

features! {
    /// One side's claim to a building.
    pub struct Claim {
        holds: bool,
        stands_on_it: bool,
        captures: bool,
        captures_next_turn: bool,
        /// The share of its capturer there that is left after the other side's next attacks.
        capturer_left: f32,
        capturer_soon: f32,
        assigned_soon: f32,
        fighter_soon: f32,
        recruit_soon: f32,
        /// It is, or would be, the side's only Airfield or Harbor.
        only_port: bool,
    }
}

features! {
    /// One building. The side that moves next comes first.
    pub struct BuildingState {
        is_airfield: bool,
        is_harbor: bool,
        control: f32,
        capturer_lead: f32,
        fighter_lead: f32,
        claims: [Claim; 2],
    }
}

features! {
    /// The game as a whole, for the side that moves next.
    pub struct GameState {
        overview: Overview,
        /// As shares of both sides' strength.
        credits: [f32; 2],
        armies: [f32; 2],
        incomes: [f32; 2],
        attack_gains: [f32; 2],
    }
}

/// Features of one unit or building, with the share of the game that hangs on it.
#[derive(Clone)]
pub struct Weighted<const N: usize> {
    /// The numbers.
    pub features: [f32; N],
    /// How much it counts.
    pub weight: f32,
}

/// What the evaluation is told. It is all from the view of the side that moves next.
#[derive(Clone)]
pub struct Position {
    /// Whether that is the side of the player whose survey it is.
    pub ours_to_move: bool,
    /// That side's units, and then the other's.
    pub units: [Vec<Weighted<{ UnitState::LEN }>>; 2],
    /// Every building.
    pub buildings: Vec<Weighted<{ BuildingState::LEN }>>,
    /// The rest.
    pub game: [f32; GameState::LEN],
}

impl Position {
    /// The features of a position at the start of a turn.
    pub fn new(game: &Game, survey: &Survey) -> Self {
        let first = if game.current() == survey.me { OURS } else { THEIRS };
        let sides = [first, 1 - first];
        // By side: its attackers, and the other side's defenders.
        let exchanges = [OURS, THEIRS].map(|side| exchange(game, survey, side));
        let savings = |side: usize| {
            let army = &survey.armies[side];
            army.credits.min(2000.0 + 2.0 * TURNS_OF_INCOME * army.income)
        };
        let scale = 3.0 / (survey.strength() + savings(OURS) + savings(THEIRS));
        let units = sides.map(|side| {
            let (army, other) = (&survey.armies[side], &survey.armies[1 - side]);
            let mut matchups = [None; KINDS];
            let describe = |(index, piece): (usize, &Piece)| {
                let kind = piece.unit.kind;
                let (offence, vulnerability) = *matchups[kind.index()].get_or_insert_with(|| {
                    (bounded(2.0 * other.losses_to(kind) / cost(kind)), 2.0 * other.harm_to(kind))
                });
                let outcomes = (exchanges[side][0][index], exchanges[1 - side][1][index]);
                let state = UnitState {
                    offence,
                    vulnerability,
                    ..UnitState::new(game, survey, (side, index), outcomes)
                };
                let errand = f32::from(survey.goals[side][index].assigned.is_some());
                let stake = survey.worth(piece) + 40.0 + errand * survey.pay;
                Weighted { features: state.padded(), weight: scale * piece.weight * stake }
            };
            army.pieces.iter().enumerate().map(describe).collect()
        });
        let building = |site: &Site| {
            let claims =
                sides.map(|side| Claim::new(game, survey, side, site, &exchanges[1 - side][1]));
            let [own, other] = sides.map(|side| site.races[side]);
            let state = BuildingState {
                is_airfield: site.terrain == Terrain::Airfield,
                is_harbor: site.terrain == Terrain::Harbor,
                control: 3.0 * site.control(first) - 1.5,
                capturer_lead: lead(whole(own.capturer), whole(other.capturer)),
                fighter_lead: lead(own.fighter, other.fighter),
                claims,
            };
            let owner = game.owner(site.hex).zip(site.holder);
            let weight = owner
                .map_or(1.0 / survey.armies[THEIRS].players.max(1.0), |(owner, side)| {
                    survey.armies[side].weights[owner.index()]
                });
            Weighted {
                features: state.padded(),
                weight: scale * weight * TURNS_OF_INCOME * survey.pay * site.worth(),
            }
        };
        let gains = |side: usize| {
            let each = exchanges[side][0].iter().zip(&survey.armies[side].pieces);
            each.map(|(outcome, piece)| outcome.gain * piece.weight).sum::<f32>()
        };
        let state = GameState {
            overview: Overview::new(game, survey, first),
            credits: sides.map(|side| scale * savings(side)),
            armies: sides.map(|side| scale * survey.armies[side].value),
            incomes: sides.map(|side| scale * TURNS_OF_INCOME * survey.armies[side].income),
            attack_gains: sides.map(|side| 3.0 * scale * gains(side)),
        };
        let buildings = survey.sites.iter().map(building).collect();
        Self { ours_to_move: first == OURS, units, buildings, game: state.padded() }
    }
}

impl UnitState {
    /// `outcomes` are the unit's as an attacker and as a defender.
    fn new(
        game: &Game,
        survey: &Survey,
        (side, index): (usize, usize),
        (attack, defence): (Outcome, Outcome),
    ) -> Self {
        let piece = &survey.armies[side].pieces[index];
        let (unit, kind, quantity) = (&piece.unit, piece.unit.kind, piece.quantity());
        let around = |side: usize| {
            let (army, mut mass, mut beside) = (&survey.armies[side], 0.0, 0.0);
            army.near(piece.at, 6).for_each(|other| {
                let distance = (army.pieces[other].at - piece.at).length();
                mass += army.pieces[other].value() * (7 - distance).clamp(0, 5) as f32;
                beside += f32::from(distance == 1);
            });
            (mass / 5.0, beside)
        };
        let ((friends, beside), (enemies, _)) = (around(side), around(1 - side));
        let turns = |aim| survey.way(side, aim, kind).from(unit.hex);
        let owner = game.owner(unit.hex);
        let mut state = Self {
            kind: Some(kind),
            health: quantity / 4.0 - 1.75,
            is_wrecked: unit.quantity <= 3,
            is_capturing: unit.is_capturing(),
            captures_next_turn: unit.capture_left == 1,
            share_lost: defence.lost / 4.0,
            destroyed: (1.0 - 0.5 * (quantity - defence.lost)).max(0.0)
                * f32::from(defence.lost > 0.0),
            exposure: bounded(defence.exposure / 6.0),
            gain: bounded(2.0 * attack.gain / cost(kind)),
            cost_of_attack: attack.lost / 4.0,
            enemy_soon: soon(turns(Aim::Enemy)),
            enemy_building_soon: soon(turns(Aim::EnemyBuilding)),
            defence: f32::from(piece.terrain.defence_bonus(unit.class())) / 3.0,
            repair: f32::from(game.repair_gain(unit, unit.hex)) / 3.0,
            on_own_building: owner == Some(unit.owner),
            on_other_building: piece.terrain.is_building() && owner != Some(unit.owner),
            friends_beside: beside / 3.0,
            friends_near: ratio(friends, 800.0),
            enemies_near: ratio(50.0 + enemies, 50.0 + friends) + 1.0,
            ..Self::default()
        };
        let goal = match survey.goals[side][index].assigned {
            Some((site, turns)) => Some((&survey.sites[site], turns)),
            None => survey.site(piece.at).filter(|_| unit.is_capturing()).map(|site| (site, 0.0)),
        };
        if let Some((site, turns)) = goal {
            let theirs = site.races[1 - side];
            state.goal_soon = soon(0.7 * whole(turns) + 0.3 * turns);
            state.goal_within_one_turn = turns <= 1.0;
            state.goal_is_free = site.holder.is_none();
            state.goal_is_base = site.terrain == Terrain::Base;
            state.goal_control = 3.0 * site.control(side) - 1.5;
            state.goal_lead_on_capturer = lead(whole(turns), whole(theirs.capturer));
            state.goal_lead_on_fighter = lead(whole(turns), whole(theirs.fighter));
        }
        state
    }
}

impl Claim {
    /// `defences` are the outcomes of the side's units if the other side attacks.
    fn new(game: &Game, survey: &Survey, side: usize, site: &Site, defences: &[Outcome]) -> Self {
        let (army, race, holds) =
            (&survey.armies[side], site.races[side], site.holder == Some(side));
        let occupant = game.unit(site.hex).and_then(|_| army.index_of(site.at));
        let capturer = occupant.filter(|&index| army.pieces[index].unit.is_capturing());
        Self {
            holds,
            stands_on_it: occupant.is_some(),
            captures: capturer.is_some(),
            captures_next_turn: capturer
                .is_some_and(|index| army.pieces[index].unit.capture_left == 1),
            capturer_left: capturer.map_or(0.0, |index| {
                ((army.pieces[index].quantity() - defences[index].lost) / 4.0).sqrt()
            }),
            capturer_soon: soon(race.capturer),
            assigned_soon: soon(race.assigned),
            fighter_soon: soon(race.fighter),
            recruit_soon: soon(survey.recruit(side, site)),
            only_port: site.terrain != Terrain::Base
                && army.holds(site.terrain) <= f32::from(holds),
        }
    }
}
