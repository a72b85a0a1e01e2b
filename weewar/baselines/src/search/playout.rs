//! Choosing among whole turns by playing each a few rounds on.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg32;
use tempi_rules::{Action, Game, SeededDice};

use super::budget::{Budget, script_work};
use super::turn::Turn;
use crate::assessment::Assessment;
use crate::network::Exploration;
use crate::weights::Weights;
use crate::{script, value};

/// A turn that could be played, and how it has fared.
struct Candidate {
    turn: Turn,
    actions: Vec<Action>,
    /// What each of its playouts is given.
    edge: f32,
    total: f32,
}

/// With fewer playouts than this, the choice among turns is too noisy to help.
const FEWEST: u64 = 8;

/// The most turns that are drafted.
const MOST_DRAFTS: u64 = 16;

/// The log-odds by which a turn with perturbed weights must beat our own, as playouts are noisy.
const OWN_EDGE: f32 = 0.03;

/// The best of several turns, if the budget allows for a comparison.
///
/// The first is planned with our own weights, the others with perturbed ones.
pub(super) fn choose(
    game: &Game,
    assessment: &Assessment,
    mut budget: Budget,
    rng: &mut Pcg32,
) -> Option<Turn> {
    let weights = assessment.weights.clone();
    let (players, units) = (game.players().count() as u64, game.units().len() as u64);
    // A few units can be followed for long; a big battle soon turns to noise.
    let foresight = weights.foresight * libm::cbrtf(budget.work as f32 / 2e6);
    let rounds = ((foresight / units.max(1) as f32) as u64).clamp(2, 7);
    let work_per_playout = rounds * players * script_work(game);
    let playouts = (budget.work as f32 * (1.0 - weights.drafting)) as u64 / work_per_playout;
    if playouts < FEWEST {
        return None;
    }
    let wanted = (2 * playouts).isqrt().min(MOST_DRAFTS);

    let mut drafting = budget.take(weights.drafting);
    let mut candidates: Vec<Candidate> = Vec::new();
    for index in 0..wanted {
        if index > 0 && drafting.is_late() {
            break;
        }
        let assessment = match index {
            0 => assessment.clone(),
            _ => script::assess_exploring(
                game,
                Arc::new(perturb(&weights, rng)),
                Exploration::without_notes(rng.random()),
            ),
        };
        let share = if index == 0 { 0.25 } else { 1.0 / (wanted - index) as f32 };
        let mut turn = Turn::new(game, assessment, drafting.take(share));
        let actions = turn.draft(game, rng);
        if candidates.iter().all(|other| other.actions != actions) {
            candidates.push(Candidate {
                turn,
                actions,
                edge: if index == 0 { OWN_EDGE } else { 0.0 },
                total: 0.0,
            });
        }
    }

    // Successive halving: the worse half goes out after each stage, and the rest get its share.
    let mut stages = candidates.len().next_power_of_two().ilog2();
    while stages > 0 {
        let stage = budget.take(1.0 / stages as f32);
        for _ in 0..(stage.work / work_per_playout / candidates.len() as u64).max(1) {
            // The same dice for all, so that luck tells them apart as little as it can.
            let seed = rng.random();
            let result = |candidate: &Candidate| {
                (!stage.is_late())
                    .then(|| play_out(game, &candidate.actions, &weights, rounds, seed))
            };
            let Some(results) = candidates.iter().map(result).collect::<Option<Vec<_>>>() else {
                break;
            };
            for (candidate, result) in candidates.iter_mut().zip(results) {
                candidate.total += candidate.edge + result;
            }
        }
        candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        candidates.truncate(candidates.len().div_ceil(2));
        stages -= 1;
    }
    Some(candidates.swap_remove(0).turn)
}

/// Our weights, made bolder or warier, greedier or not, and with other tastes in units.
fn perturb(weights: &Weights, rng: &mut Pcg32) -> Weights {
    let mut perturbed = weights.clone();
    let spread = weights.moodiness;
    let mut noise = || spread * rng.random_range(-1.0..1.0);
    perturbed.add_aggression(0.6 * noise());
    perturbed.add_greed(0.6 * noise());
    perturbed.presence *= libm::expf(noise());
    perturbed.stretch = (perturbed.stretch + 0.4 * noise()).clamp(0.0, 0.95);
    perturbed.thrift = (perturbed.thrift + 0.25 * noise()).clamp(0.0, 1.0);
    for taste in &mut perturbed.taste {
        *taste += 0.3 * noise();
    }
    perturbed
}

/// The log-odds of a win after `actions` and some rounds in which the script plays for everyone.
///
/// Every round is judged. The later ones count for more, as they rest less on the evaluation, but
/// alone they would be mostly luck.
fn play_out(
    game: &Game,
    actions: &[Action],
    weights: &Arc<Weights>,
    rounds: u64,
    seed: u32,
) -> f32 {
    let (me, mut game, mut dice) =
        (game.current(), value::with_usual_savings(game), SeededDice::new(seed.into()));
    for &action in actions {
        if game.current() == me
            && game.play(action, &mut dice).is_err()
            && let Action::Attack { from, to, .. } = action
        {
            // The target fell sooner than expected. If the move is barred too, the unit stays.
            game.play(Action::Move { from, to }, &mut dice).ok();
        }
    }
    let (mut total, mut weights_so_far, mut weight) = (0.0, 0.0, 1.0);
    for round in 1..=rounds {
        let mut log_odds = None;
        while log_odds.is_none() && game.ending().is_none() && game.is_playing(me) {
            // No rival plays just as we would, so a plan must hold against other builds and errands.
            let assessment = match game.current() == me {
                true => script::assess(&game, weights.clone()),
                false => script::assess_exploring(
                    &game,
                    weights.clone(),
                    Exploration::without_notes(seed ^ game.round()),
                ),
            };
            log_odds = (game.current() == me).then(|| value::log_odds(&game, &assessment));
            if log_odds.is_none() || round < rounds {
                script::play_turn(&mut game, assessment, &mut dice);
            }
        }
        total += weight
            * log_odds.unwrap_or(match game.ending().and_then(|ending| ending.winner()) {
                _ if !game.is_playing(me) => -value::CERTAIN,
                Some(_) => value::CERTAIN,
                None => 0.0,
            });
        weights_so_far += weight;
        weight *= 1.2;
    }
    total / weights_so_far
}
