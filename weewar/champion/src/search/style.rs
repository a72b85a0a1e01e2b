//! Leanings and mistakes. Both act on the model's own features, which they name.

use std::sync::LazyLock;

use tempi_rules::UnitKind;

use crate::features::{CHOICE, Decision, Features, Order, Purchase};
use crate::model::layer::dot;

/// A number for each feature of a unit's choice, and for each of a building's.
type PerFeature = [[f32; CHOICE]; 2];

/// `rest` for every feature, but for those whose names begin as listed.
fn per_feature(rest: f32, orders: &[(&str, f32)], purchases: &[(&str, f32)]) -> PerFeature {
    static NAMES: LazyLock<[Vec<String>; 2]> =
        LazyLock::new(|| [Order::names(), Purchase::names()]);
    let mut all = [[rest; CHOICE]; 2];
    for ((numbers, names), listed) in all.iter_mut().zip(&*NAMES).zip([orders, purchases]) {
        for &(start, number) in listed {
            let mut places =
                (0..names.len()).filter(|&place| names[place].starts_with(start)).peekable();
            assert!(places.peek().is_some(), "no feature is named {start}");
            places.for_each(|place| numbers[place] = number);
        }
    }
    all
}

/// What a personality adds to the policy's scores. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style(Option<Box<PerFeature>>);

impl Style {
    /// `aggression` and `greed` go from -1 to 1.
    pub fn new(
        aggression: f32,
        greed: f32,
        favourites: &[UnitKind],
        dislikes: &[UnitKind],
    ) -> Self {
        let orders = [
            ("attack.is_attack", 1.5 * aggression),
            ("attack.dealt", 1.5 * aggression),
            ("attack.taken", 2.5 * aggression),
            ("danger.share_of_health", 2.0 * aggression),
            ("ways.enemy.turns_gained", 1.0 * aggression),
            ("ground.defence", -0.5 * aggression),
            ("captures", 3.0 * greed),
            ("goals.1.turns_gained", 1.5 * greed),
        ];
        let mut leanings =
            per_feature(0.0, &orders, &[("captures", greed), ("prospects.appeal", 2.0 * greed)]);
        let kinds =
            Purchase::names().iter().position(|name| name.starts_with("kind.")).unwrap_or(0);
        for (listed, liking) in [(favourites, 9.0), (dislikes, -40.0)] {
            listed.iter().for_each(|kind| leanings[1][kinds + kind.index()] = liking);
        }
        Self(
            leanings
                .as_flattened()
                .iter()
                .any(|&leaning| leaning != 0.0)
                .then(|| Box::new(leanings)),
        )
    }

    pub(super) fn has_leanings(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn add_to(&self, decision: &Decision, scores: &mut [f32]) {
        if let Some(leanings) = &self.0 {
            let leanings = &leanings[usize::from(decision.is_build)];
            scores
                .iter_mut()
                .zip(&decision.features)
                .for_each(|(score, features)| *score += dot(features, leanings));
        }
    }
}

/// Hides from a decision what a beginner overlooks, and returns the leanings that one has.
///
/// The choice is then still made for a reason, but it is a beginner's: it walks into fire, fights alone
/// on any ground, attacks whatever is in reach, neglects repairs and buildings, and buys what is dear
/// without a look at the enemy's army.
pub(super) fn overlook(decision: &mut Decision) -> &'static Style {
    static SEEN: LazyLock<PerFeature> = LazyLock::new(|| {
        let orders = [
            "danger.",
            "shield.",
            "friends.",
            "enemies.fire_soon",
            "enemies.ranged_fire_soon",
            "ground.defence",
            "ground.attack",
            "ways.intruder",
            "attack.taken",
            "attack.death_chance",
            "attack.follow_up",
            "attack.sets_up_pincer",
            "attack.target_captures",
            "attack.threat_removed",
        ];
        let purchases = [
            "offence",
            "vulnerability",
            "trade",
            "fills_gap",
            "local_",
            "danger.",
            "enemies.",
            "prospects.",
        ];
        per_feature(1.0, &orders.map(|name| (name, 0.0)), &purchases.map(|name| (name, 0.0)))
    });
    static HABITS: LazyLock<Style> = LazyLock::new(|| {
        let orders = [
            ("attack.is_attack", 3.0),
            ("repairs", -4.0),
            ("waits", -8.0),
            ("ways.enemy.turns_gained", 2.0),
        ];
        Style(Some(Box::new(per_feature(0.0, &orders, &[("share_of_credits", 2.0)]))))
    });
    let seen = &SEEN[usize::from(decision.is_build)];
    for features in &mut decision.features {
        features.iter_mut().zip(seen).for_each(|(feature, seen)| *feature *= seen);
    }
    &HABITS
}
