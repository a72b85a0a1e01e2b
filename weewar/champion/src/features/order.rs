//! The features of a unit's decision: its situation, and one order that it could be given.

use tempi_rules::UnitKind;

use super::attack::Attack;
use super::danger::{Danger, Shield};
use super::declare::features;
use super::influence::{Enemies, Friends};
use super::overview::{Overview, Prize};
use crate::position::sites::GOALS;
use crate::position::survey::Aim;

features! {
    /// How a move bears on the way to one sort of place.
    pub struct Step {
        turns_gained: f32,
        /// It can get there in its next turn.
        within_one_turn: bool,
    }
}

features! {
    /// The same for each sort of place, in the order of the aims.
    pub struct Ways {
        enemy: Step,
        prey: Step,
        intruder: Step,
        enemy_building: Step,
        free_building: Step,
        factory: Step,
        repair: Step,
    }
}

features! {
    /// How a move bears on one of the unit's own goals.
    pub struct GoalStep {
        turns_gained: f32,
        whole_turns_gained: f32,
        within_one_turn: bool,
        arrived: bool,
    }
}

features! {
    /// The hex itself.
    pub struct Ground {
        defence: f32,
        attack: f32,
        /// What the unit could repair here in its next turn.
        repair: f32,
        /// The neighbours that the unit could not enter.
        narrow: f32,
        own_building: bool,
        enemy_building: bool,
        free_building: bool,
        base: bool,
        /// How much nearer to its goal a capturer that is yet to move could get by stopping here.
        wanted_by_capturer: f32,
        /// Such a capturer could capture it now.
        capturer_could_take: bool,
    }
}

features! {
    /// One order of a unit.
    pub struct Order {
        stays: bool,
        waits: bool,
        repairs: f32,
        distance: f32,
        ground: Ground,
        danger: Danger,
        shield: Shield,
        enemies: Enemies,
        friends: Friends,
        ways: Ways,
        goals: [GoalStep; GOALS],
        attack: Attack,
        captures: bool,
        capture: Prize,
    }
}

features! {
    /// One of a unit's goals.
    pub struct Goal {
        prize: Prize,
        /// On the nearest other capturer of ours.
        lead_on_friend: f32,
        lead_on_recruit: f32,
    }
}

features! {
    /// The unit that decides.
    pub struct UnitSituation {
        overview: Overview,
        kind: Option<UnitKind>,
        health: f32,
        is_wrecked: bool,
        is_second_action: bool,
        has_waited: bool,
        share_of_strength: f32,
        price_over_pay: f32,
        credits: f32,
        /// Both sides' units around it.
        local_lead: f32,
        enemies_near: f32,
        unmoved_near: f32,
        hemmed_in: f32,
        /// How well it does against the enemy's kinds of unit, and they against it.
        offence: f32,
        vulnerability: f32,
        danger_here: f32,
        can_attack: bool,
        /// How soon it can be at each sort of place.
        soon: [f32; Aim::ALL.len()],
        has_own_goal: bool,
        goals: [Goal; GOALS],
    }
}
