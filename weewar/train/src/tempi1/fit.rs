//! Fitting the search bot's evaluation to the results of self-play.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempi_arena::{Match, MatchError};
use tempi_baselines::Weights;
use tempi_baselines::unstable::{Features, tunables, values_mut, weight_name};
use tempi_bots::BotSpec;
use tempi_rules::UnitKind;

use super::Sample;
use super::games::{Scenario, standing, trainee};

/// A game is judged after this round, unless it is a rout sooner.
const ROUNDS: u32 = 45;

/// How strongly the worth of each kind is drawn to its price, and every other weight to 0.
const KIND_PRIOR: f64 = 3e-4;
const PRIOR: f64 = 2e-6;

/// The positions of one game of `bot` against itself.
///
/// Each side's weights are shaken first. Otherwise a kind of unit would seem strong merely because
/// the bot builds it when it is winning.
///
/// # Errors
/// If the map cannot make a game for two.
pub fn self_play(
    scenario: &Scenario,
    bot: &BotSpec,
    weights: &Weights,
    seed: u64,
) -> Result<Vec<Sample>, MatchError> {
    let mut rng = Pcg64::seed_from_u64(!seed);
    let bots = [(); 2].map(|()| {
        let mut shaken = weights.clone();
        for (weight, tunable) in values_mut(&mut shaken).zip(tunables()) {
            let spread = if tunable.name.starts_with("taste_") { 3.0 } else { 1.0 };
            let change = tunable.step * rng.random_range(-spread..spread);
            *weight = (*weight + change).clamp(tunable.least, tunable.most);
        }
        trainee(bot, shaken)
    });
    let mut settings = scenario.settings()?;
    settings.round_limit = Some(ROUNDS);
    let seats: Vec<_> = settings.seats.iter().copied().collect();
    let mut game = Match::new(scenario.map.clone(), settings, &bots, seed)?;
    let (mut positions, mut lead) = (Vec::new(), 0.0_f32);
    while lead.abs() < 1.0 && game.play_turn()? {
        let now = game.replay().game();
        lead = standing(now, seats[0], seats[1]);
        if now.ending().is_none() && rng.random_ratio(1, 3) {
            positions.push((now.current() == seats[0], Features::of(now)));
        }
    }
    let sample = |(first, features): (bool, Features)| Sample {
        result: 0.5 + lead * if first { 0.5 } else { -0.5 },
        features: features.values().to_vec(),
    };
    Ok(positions.into_iter().map(sample).collect())
}

/// An evaluation that was fitted, and how well it predicts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The weights that were given, with the evaluation's replaced.
    pub weights: Weights,
    /// The mean cross-entropy, in nats, on the last tenth of the samples, which the fit did not see.
    /// A coin scores 0.693.
    pub loss: f64,
}

/// Logistic regression of results on features. There is no answer for fewer than 100 samples, or
/// for samples that do not have one figure for each of [`Features::names`].
///
/// The `disabled` kinds keep their worth, since games without them say nothing about it.
pub fn fit(samples: &[Sample], start: &Weights, disabled: &[UnitKind]) -> Option<Fit> {
    let names = Features::names();
    if samples.len() < 100 || samples.iter().any(|sample| sample.features.len() != names.len()) {
        return None;
    }
    let (seen, unseen) = samples.split_at(samples.len() * 9 / 10);
    let priors: Vec<_> = names
        .iter()
        .map(|name| if name.starts_with("worth_") { KIND_PRIOR } else { PRIOR })
        .collect();
    let model = regress(seen, &priors);
    let surprise = |sample: &Sample| {
        let (chance, result) =
            (predict(&model, sample).clamp(1e-9, 1.0 - 1e-9), f64::from(sample.result));
        -result * chance.ln() - (1.0 - result) * (1.0 - chance).ln()
    };
    let loss = unseen.iter().map(surprise).sum::<f64>() / unseen.len() as f64;
    let army = model[names.iter().position(|name| name == "value_army")?].max(1.0);
    let kept: Vec<_> = disabled.iter().map(|&kind| weight_name("worth", kind)).collect();
    let mut weights = start.clone();
    for (weight, tunable) in values_mut(&mut weights).zip(tunables()) {
        if let Some(index) = names.iter().position(|name| *name == tunable.name)
            && !kept.contains(&tunable.name)
        {
            let fitted = if tunable.name.starts_with("worth_") {
                1.0 + model[index] / army
            } else {
                model[index]
            };
            *weight = (fitted as f32).clamp(tunable.least, tunable.most);
        }
    }
    loss.is_finite().then_some(Fit { weights, loss })
}

fn predict(model: &[f64], sample: &Sample) -> f64 {
    let sum: f64 = model
        .iter()
        .zip(&sample.features)
        .map(|(weight, &figure)| weight * f64::from(figure))
        .sum();
    1.0 / (1.0 + (-sum).exp())
}

/// Newton's method. Each step's equations are solved by Gauss-Seidel, which suits their positive matrix.
fn regress(samples: &[Sample], priors: &[f64]) -> Vec<f64> {
    let size = priors.len();
    let mut model = vec![0.0; size];
    for _ in 0..10 {
        let (mut slope, mut curve) = (vec![0.0; size], vec![vec![0.0; size]; size]);
        for sample in samples {
            let chance = predict(&model, sample);
            for (row, &figure) in sample.features.iter().enumerate().filter(|entry| *entry.1 != 0.0)
            {
                let share = f64::from(figure) / samples.len() as f64;
                slope[row] += (f64::from(sample.result) - chance) * share;
                for (cell, &other) in curve[row].iter_mut().zip(&sample.features) {
                    *cell += chance * (1.0 - chance) * share * f64::from(other);
                }
            }
        }
        let mut step = vec![0.0; size];
        for row in (0..size).cycle().take(2000 * size) {
            let explained: f64 = curve[row].iter().zip(&step).map(|(cell, step)| cell * step).sum();
            let pull = priors[row] * (model[row] + step[row]);
            step[row] += (slope[row] - explained - pull) / (curve[row][row] + priors[row]);
        }
        model.iter_mut().zip(step).for_each(|(weight, step)| *weight += step);
    }
    model
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regression_finds_the_weights_that_made_the_results() {
        let (truth, mut rng) = ([2.0, -1.0, 0.0], Pcg64::seed_from_u64(1));
        let mut sample = |_| {
            let first: f32 = rng.random_range(-1.0..1.0);
            let features =
                vec![first, 0.7 * first + rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)];
            let mut sample = Sample { result: 0.0, features };
            sample.result = rng.random_bool(predict(&truth, &sample)).into();
            sample
        };
        let samples: Vec<_> = (0..20_000).map(&mut sample).collect();
        for (found, truth) in regress(&samples, &[PRIOR; 3]).into_iter().zip(truth) {
            assert!((found - truth).abs() < 0.1, "{found} for {truth}");
        }
    }
}
