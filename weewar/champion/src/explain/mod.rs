//! Why an action is good, in the words of those features that raise its score most.

mod facts;

use std::sync::{Arc, LazyLock};

use tempi_rules::{Action, Game, UnitKind};

use self::facts::{facts, place};
use crate::features::{CHOICE, Decision, Features, Order, Purchase};
use crate::model::Model;
use crate::position::matchups::{Matchup, Target, cost};
use crate::position::survey::THEIRS;
use crate::position::{Actor, Choice, Survey, Turn, TurnDistances};
use crate::search::with_guessed_credits;

/// The most reasons that the model gives for one action, and the least that one adds to its score.
const REASONS: usize = 2;
const LEAST_GAIN: f32 = 0.1;

/// The start of the names of some features, the one among them that tells, which way it must differ
/// from the usual choice's, and what that means.
type Reason = (&'static str, &'static str, f32, &'static str);

#[rustfmt::skip]
const OF_ORDERS: &[Reason] = &[
    ("danger.", "danger.share_of_health", -1.0, ""),
    ("goals.1.", "goals.1.turns_gained", 1.0, ""),
    ("goals.2.", "goals.2.turns_gained", 1.0, ""),
    ("goals.3.", "goals.3.turns_gained", 1.0, ""),
    ("shield.", "shield.stands_between", 1.0, "screens a friend that could be attacked"),
    ("ground.defence", "ground.defence", 1.0, "the terrain adds to its defence"),
    ("ground.attack", "ground.attack", 1.0, "the terrain adds to its attack"),
    ("ground.repair", "ground.repair", 1.0, "it can repair well there"),
    ("ground.enemy_building", "ground.enemy_building", 1.0, "keeps the enemy from building there"),
    ("ground.free_building", "ground.free_building", 1.0, "keeps enemy capturers off the building"),
    ("friends.cover", "friends.cover", 1.0, "friends can fire on whatever attacks it"),
    ("friends.ranged_cover", "friends.ranged_cover", 1.0, "stands under the cover of friendly guns"),
    ("friends.capturing", "friends.capturing", 1.0, "guards a capture"),
    ("friends.mass", "friends.mass", 1.0, "keeps the army together"),
    ("enemies.targets", "enemies.targets", 1.0, "has good targets for its next turn"),
    ("enemies.capturers_in_reach", "enemies.capturers_in_reach", 1.0, "threatens the enemy's capturers"),
    ("enemies.ranged_in_reach", "enemies.ranged_in_reach", 1.0, "threatens the enemy's guns"),
    ("enemies.controlled", "enemies.controlled", 1.0, "holds up the enemy with its zone of control"),
    ("ways.enemy.", "ways.enemy.turns_gained", 1.0, "gets nearer to the enemy"),
    ("ways.prey.", "ways.prey.turns_gained", 1.0, "gets nearer to enemies that it can beat"),
    ("ways.intruder.", "ways.intruder.turns_gained", 1.0, "heads for an enemy capturer"),
    ("ways.enemy_building.", "ways.enemy_building.turns_gained", 1.0, "gets nearer to the enemy's buildings"),
    ("ways.free_building.", "ways.free_building.turns_gained", 1.0, "gets nearer to an unowned building"),
    ("ways.factory.", "ways.factory.turns_gained", 1.0, "falls back towards its own buildings"),
    ("ways.repair.", "ways.repair.turns_gained", 1.0, "heads for a place to repair"),
    ("attack.follow_up", "attack.follow_up", 1.0, "friends can follow with a gang-up bonus"),
    ("attack.sets_up_pincer", "attack.sets_up_pincer", 1.0, "a friend can then attack from the opposite side"),
    ("attack.threat_removed", "attack.threat_removed", 1.0, "weakens an enemy that threatens a friend"),
    ("attack.target_near_building", "attack.target_near_building", 1.0, "the target is on its way to a capture"),
];

#[rustfmt::skip]
const OF_PURCHASES: &[Reason] = &[
    ("prospects.", "prospects.appeal", 1.0, "can get to a building before any other capturer of its side"),
    ("offence", "offence", 1.0, ""),
    ("trade", "trade", 1.0, ""),
    ("local_trade", "local_trade", 1.0, "does well against the enemies nearest to this building"),
    ("fills_gap", "fills_gap", 1.0, "can hurt enemies that the rest of the army cannot"),
    ("vulnerability", "vulnerability", -1.0, "the enemy's army does it little harm"),
    ("danger.", "danger.share_of_health", -1.0, "stands up to the fire that it would draw here"),
    ("enemy_soon", "enemy_soon", 1.0, "gets into the fight soon"),
    ("enemies.targets", "enemies.targets", 1.0, "has targets as soon as it can move"),
    ("share_of_army", "share_of_army", -1.0, "the army has few of its kind"),
    ("left_for_others", "left_for_others", 1.0, "leaves credits for the other buildings"),
];

fn index_of(is_build: bool, name: &str) -> impl Iterator<Item = usize> {
    static NAMES: LazyLock<[Vec<String>; 2]> =
        LazyLock::new(|| [Order::names(), Purchase::names()]);
    let names = &NAMES[usize::from(is_build)];
    (0..names.len()).filter(move |&index| names[index].starts_with(name))
}

/// Describes the actions of one turn, one after the other.
pub struct Explainer {
    model: Arc<Model>,
    survey: Survey,
    turn: Turn,
    decision: Decision,
    last: Option<(Actor, Action)>,
}

impl Explainer {
    /// For the rest of the current turn.
    pub fn new(model: Arc<Model>, game: &Game) -> Self {
        let game = &with_guessed_credits(game, game.current());
        let survey = Survey::new(game, game.current(), &TurnDistances::shared(game.map()));
        Self {
            model,
            turn: Turn::new(game, &survey),
            decision: Decision::new(game, &survey),
            survey,
            last: None,
        }
    }

    /// Who does what, and why. The rules must allow the action, and the one before must have been played.
    pub fn explain(&mut self, game: &Game, action: Action) -> (String, Vec<String>) {
        if let Some((actor, action)) = self.last.take() {
            self.turn.record(game, &self.survey, actor, Choice::Act(action));
        }
        let actor = match action {
            Action::Move { from, .. }
            | Action::Attack { from, .. }
            | Action::Capture { from, .. }
            | Action::Repair { at: from } => self.turn.unit_on(from),
            Action::Build { at, .. } => Some(Actor::Building(at)),
            Action::EndTurn => None,
        };
        let (summary, mut reasons) = facts(game, action);
        if let Some(actor) = actor {
            self.decision.describe(game, &self.survey, &self.turn, actor);
            reasons.extend(self.reasons(game, actor, action));
            self.last = Some((actor, action));
        }
        if reasons.is_empty() {
            reasons.push("keeps its place in the army, or makes room for a friend".into());
        }
        (summary, reasons)
    }

    /// A feature's part is how far the score falls if it is as in the choice that is set against it:
    /// staying for a unit that moves, and else the mean of all.
    fn reasons(&self, game: &Game, actor: Actor, action: Action) -> Vec<String> {
        let Decision { is_build, situation, choices, features, .. } = &self.decision;
        let Some(chosen) = choices.iter().position(|&choice| choice == Choice::Act(action)) else {
            return Vec::new();
        };
        let others = if *is_build { &features[1..] } else { &features[..1] };
        let usual: [f32; CHOICE] = std::array::from_fn(|index| {
            others.iter().map(|it| it[index]).sum::<f32>() / others.len() as f32
        });
        let (own, table) = (features[chosen], if *is_build { OF_PURCHASES } else { OF_ORDERS });
        let without = |reason: &Reason| {
            let mut changed = own;
            index_of(*is_build, reason.0).for_each(|index| changed[index] = usual[index]);
            changed
        };
        let (mut scores, variants) =
            (Vec::new(), table.iter().map(without).chain([own]).collect::<Vec<_>>());
        self.model.policy(*is_build).score(situation, &variants, &mut scores);
        let mut gains: Vec<_> = table
            .iter()
            .zip(&scores)
            .map(|(reason, score)| (scores[table.len()] - score, reason))
            .collect();
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        let words = |&(gain, &(group, name, way, words)): &(f32, &Reason)| {
            let index = index_of(*is_build, name).next()?;
            let holds = gain > LEAST_GAIN
                && way * (own[index] - usual[index]) > 0.05
                && (way < 0.0 || own[index] > 0.0);
            holds.then(|| {
                if words.is_empty() {
                    self.in_figures(game, (actor, action), group, [usual[index], own[index]])
                } else {
                    Some(words.into())
                }
            })?
        };
        let mut reasons: Vec<_> = gains.iter().filter_map(words).take(REASONS).collect();
        reasons.dedup();
        reasons
    }

    /// The words for a reason that has figures or names in it.
    fn in_figures(
        &self,
        game: &Game,
        (actor, action): (Actor, Action),
        group: &str,
        [usual, own]: [f32; 2],
    ) -> Option<String> {
        match (actor, action) {
            (Actor::Building(_), Action::Build { unit, .. }) => {
                let enemy = &self.survey.armies[THEIRS];
                let gain = |foe: UnitKind| {
                    enemy.kinds[foe.index()]
                        * Matchup::of(unit, Target::kind(foe)).plain()
                        * cost(foe)
                };
                let foe = UnitKind::ALL
                    .into_iter()
                    .filter(|&foe| gain(foe) > 0.0)
                    .max_by(|&a, &b| gain(a).total_cmp(&gain(b)))?;
                Some(format!("does well against the enemy's army, and most against the {foe}"))
            }
            (
                Actor::Unit(index),
                Action::Move { from, to }
                | Action::Attack { from, to, .. }
                | Action::Capture { from, to },
            ) => {
                let unit = game.unit(from)?;
                let Some(rank) = group
                    .strip_prefix("goals.")
                    .and_then(|rest| rest.trim_end_matches('.').parse::<usize>().ok())
                else {
                    let [here, there] =
                        [usual, own].map(|share| share.min(1.0) * f32::from(unit.quantity));
                    let plain = matches!(action, Action::Move { .. }) && here >= there + 1.0;
                    return plain.then(|| match there < 0.5 {
                        true => format!("gets out of fire that would cost it about {here:.0}"),
                        false => format!("stands to lose about {there:.0} there, not {here:.0}"),
                    });
                };
                let site = self
                    .survey
                    .open_goals(game, index)
                    .nth(rank - 1)
                    .filter(|site| site.hex != to)?;
                let goal = place(game, site.hex);
                Some(match self.survey.turns_to(unit.kind, to, site).ceil() as u32 {
                    0 => format!("has {goal} in range"),
                    1 => format!("can reach {goal} in its next turn"),
                    turns => format!("heads for {goal}, now {turns} turns away"),
                })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reason_names_features_that_exist() {
        for (is_build, table) in [(false, OF_ORDERS), (true, OF_PURCHASES)] {
            for &(group, name, ..) in table {
                let telling = index_of(is_build, name).next().unwrap_or_else(|| panic!("{name}"));
                assert!(index_of(is_build, group).any(|index| index == telling), "{group}");
            }
        }
    }
}
