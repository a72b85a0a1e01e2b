//! What training needs of the baselines. It may change in any release.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg32;
use tempi_rules::{Game, SeededDice};

use crate::advice::prospects::Prospects;
use crate::network::Exploration;
pub use crate::network::{Network, Networks, Note, Topic};
use crate::tempi1::Level;
pub use crate::value::Features;
use crate::weights::Weights;
pub use crate::weights::{Tunable, weight_name};
use crate::{script, search, value};

/// What each weight is, in the order of [`values_mut`].
pub fn tunables() -> Vec<Tunable> {
    Weights::tunables()
}

/// Every weight but those of the networks.
pub fn values_mut(weights: &mut Weights) -> impl Iterator<Item = &mut f32> {
    weights.values_mut()
}

/// The networks, if the weights have any.
pub fn networks(weights: &Weights) -> Option<&Networks> {
    weights.networks.as_deref()
}

/// Gives the weights other networks.
pub fn set_networks(weights: &mut Weights, networks: Networks) {
    weights.networks = Some(Arc::new(networks));
}

/// Multiplies the work that every level does with these weights.
pub fn scale_effort(weights: &mut Weights, factor: f32) {
    weights.effort *= factor;
}

/// The work of a turn, for the levels that search.
pub fn work(level: Level) -> Option<u64> {
    level.work()
}

/// Has `scripted` play the current player's turn.
pub fn play_scripted_turn(game: &mut Game, dice: &mut SeededDice) {
    let assessment = script::assess(game, Arc::new(Weights::SCRIPTED));
    script::play_turn(game, assessment, dice);
}

/// What the networks saw and chose in a turn of practice.
pub struct PracticeTurn {
    /// The inputs of the network for [`Topic::Prospects`], as the turn began.
    pub inputs: Vec<f32>,
    /// The log-odds of a win that it gave.
    pub log_odds: f32,
    /// Both sides' armies and a few turns of their income, in credits.
    pub strength: f32,
    /// The choices that the other networks had a say in.
    pub notes: Vec<Note>,
}

/// Plays the current player's turn, now and then taking a choice other than the best.
///
/// The search plays if it is given `work`, and else the script. `sparring` says that the opponent
/// is `scripted`.
///
/// # Panics
/// If the weights have no networks.
pub fn play_practice_turn(
    game: &mut Game,
    weights: &Arc<Weights>,
    work: Option<u64>,
    sparring: bool,
    rng: &mut Pcg32,
    dice: &mut SeededDice,
) -> PracticeTurn {
    let exploration = Exploration::practice(rng.random());
    let assessment = script::assess_exploring(game, weights.clone(), exploration.clone());
    let summary = assessment.summary.clone().expect("practice needs networks");
    let prospects =
        Prospects::new(game, &assessment, &summary, value::linear(game, &assessment), sparring);
    match work {
        None => script::play_turn(game, assessment, dice),
        Some(work) => search::play_turn(game, assessment, work, rng, dice),
    }
    PracticeTurn {
        inputs: prospects.inputs.into(),
        log_odds: prospects.log_odds(&summary),
        strength: summary.strength,
        notes: exploration.take_notes(),
    }
}
