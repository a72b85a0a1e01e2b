//! The game as a whole, and one building in it. Every decision is told these.

use tempi_rules::{Class, Game, Terrain, UnitKind};

use super::declare::{bounded, features, lead, ratio, soon};
use crate::position::Survey;
use crate::position::army::Army;
use crate::position::distances::whole;
use crate::position::matchups::cost;
use crate::position::sites::Site;

features! {
    /// What one side is made of.
    pub struct Makeup {
        /// The shares of its army, by price.
        capturers: f32,
        ranged: f32,
        hard: f32,
        air: f32,
        ships: f32,
        has_base: bool,
        has_airfield: bool,
        has_harbor: bool,
        /// The players beyond one.
        more_players: f32,
    }
}

features! {
    /// How the game stands for one side against the other.
    pub struct Overview {
        strength_lead: f32,
        army_lead: f32,
        income_lead: f32,
        buildings_lead: f32,
        /// How well the side's kinds of unit do against the other's, and the other way round.
        matchup_lead: f32,
        /// Both sides' strength, against that of a middling game.
        size: f32,
        pay: f32,
        income: f32,
        /// The armies, against what a few turns of income would buy.
        armies_over_income: f32,
        /// The units for each hex.
        crowding: f32,
        opening: f32,
        free_buildings: f32,
        /// What the unowned buildings would pay, against both sides' strength.
        free_income: f32,
        /// How soon the armies can meet at a building.
        contact: f32,
        /// How cheap the cheapest capturer that the game allows is; 0 if it allows none.
        cheap_capturers: f32,
        own: Makeup,
        other: Makeup,
    }
}

impl Makeup {
    fn new(army: &Army) -> Self {
        let class = |class| army.share(|kind| kind.class() == class);
        Self {
            capturers: 2.0 * army.share(UnitKind::can_capture),
            ranged: 2.0 * army.share(|kind| kind.stats().range_max > 1),
            hard: class(Class::Hard),
            air: 2.0 * class(Class::Air),
            ships: 2.0 * army.share(|kind| Terrain::Plains.move_cost(kind.class()).is_none()),
            has_base: army.bases > 0.0,
            has_airfield: army.airfields > 0.0,
            has_harbor: army.harbors > 0.0,
            more_players: bounded(army.players - 1.0) / 2.0,
        }
    }
}

impl Overview {
    pub(super) fn new(game: &Game, survey: &Survey, side: usize) -> Self {
        let (own, other) = (&survey.armies[side], &survey.armies[1 - side]);
        let buildings = |army: &Army| 0.5 + army.bases + army.airfields + army.harbors;
        let edge =
            |army: &Army, enemy: &Army| 0.1 + army.mean(|kind| enemy.losses_to(kind) / cost(kind));
        let free = survey.sites.iter().filter(|site| site.holder.is_none()).count() as f32;
        let meeting = |site: &Site| site.races[0].fighter.max(site.races[1].fighter);
        let allowed = UnitKind::ALL.into_iter().filter(|&kind| !game.is_disabled(kind));
        let capturers = allowed.filter(|kind| kind.can_capture()).map(|kind| 75.0 / cost(kind));
        Self {
            strength_lead: 1.5 * ratio(own.strength(), other.strength()),
            army_lead: ratio(200.0 + own.value, 200.0 + other.value),
            income_lead: 1.5 * ratio(50.0 + own.income, 50.0 + other.income),
            buildings_lead: 1.5 * ratio(buildings(own), buildings(other)),
            matchup_lead: ratio(edge(own, other), edge(other, own)),
            size: ratio(survey.strength(), 7000.0),
            pay: ratio(survey.pay, 120.0),
            income: ratio(50.0 + own.income, 500.0),
            armies_over_income: ratio(
                100.0 + own.value + other.value,
                100.0 + 4.0 * (own.income + other.income),
            ),
            crowding: bounded(8.0 * game.units().len() as f32 / game.board().hexes().len() as f32),
            opening: 3.0 / (2.0 + game.round() as f32),
            free_buildings: 2.0 * free / survey.sites.len().max(1) as f32,
            free_income: bounded(4.0 * free * survey.pay / survey.strength()),
            contact: survey.sites.iter().map(|site| soon(meeting(site))).fold(0.0, f32::max),
            cheap_capturers: capturers.fold(0.0, f32::max),
            own: Makeup::new(own),
            other: Makeup::new(other),
        }
    }
}

features! {
    /// A building, for a unit of one side that is so many turns from it.
    pub struct Prize {
        soon: f32,
        is_free: bool,
        is_enemys: bool,
        is_base: bool,
        /// It would be the side's first Airfield or Harbor.
        is_first_port: bool,
        control: f32,
        lead_on_enemy_capturer: f32,
        lead_on_enemy_fighter: f32,
        enemy_captures_it: bool,
        is_occupied: bool,
    }
}

impl Prize {
    pub(super) fn new(game: &Game, survey: &Survey, side: usize, site: &Site, turns: f32) -> Self {
        let (army, theirs) = (&survey.armies[side], site.races[1 - side]);
        let occupant = game.unit(site.hex).filter(|unit| !army.has(unit.owner));
        Self {
            soon: soon(turns),
            is_free: site.holder.is_none(),
            is_enemys: site.holder == Some(1 - side),
            is_base: site.terrain == Terrain::Base,
            is_first_port: site.terrain != Terrain::Base && army.holds(site.terrain) == 0.0,
            control: 3.0 * site.control(side) - 1.5,
            lead_on_enemy_capturer: lead(whole(turns), whole(theirs.capturer)),
            lead_on_enemy_fighter: lead(whole(turns), whole(theirs.fighter)),
            enemy_captures_it: occupant.is_some_and(|unit| unit.is_capturing()),
            is_occupied: occupant.is_some(),
        }
    }
}
