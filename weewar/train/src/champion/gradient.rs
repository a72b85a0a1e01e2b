//! Backpropagation: how each weight should change to move the model's outputs a given way.

use tempi_champion::features::{CHOICE, Position, SITUATION, Weighted};
use tempi_champion::model::evaluation::{ENTITY, HEAD, OUTPUTS, SUMMARY};
use tempi_champion::model::layer::{dot, relu, trimmed};
use tempi_champion::model::policy::{CONTEXT, HIDDEN};
use tempi_champion::model::{Evaluation, Layer, Policy};

/// Adds to a layer's gradient, but for its bias, what some inputs and the slopes of its outputs give.
#[inline(always)]
fn add_weights<const N: usize>(gradient: &mut Layer, inputs: &[f32], slopes: &[f32; N]) {
    for (row, &input) in gradient.weights.as_chunks_mut::<N>().0.iter_mut().zip(inputs) {
        add_scaled(row, input, slopes);
    }
}

#[inline(always)]
fn add_layer<const N: usize>(gradient: &mut Layer, inputs: &[f32], slopes: &[f32; N]) {
    add_weights(gradient, inputs, slopes);
    add_scaled(gradient.weights.last_chunk_mut::<N>().expect("a layer has a bias"), 1.0, slopes);
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], scale: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

#[inline(always)]
fn row<const N: usize>(layer: &Layer, input: usize) -> &[f32; N] {
    &layer.weights.as_chunks::<N>().0[input]
}

/// The slopes before a rectifier, from its outputs and the slopes after it.
#[inline(always)]
fn through_relu<const N: usize>(outputs: &[f32; N], scale: f32, slopes: &[f32]) -> [f32; N] {
    let mut before = [0.0; N];
    for lane in 0..N {
        before[lane] = if outputs[lane] > 0.0 { scale * slopes[lane] } else { 0.0 };
    }
    before
}

/// Adds the gradient of the sum of each choice's score times its slope.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn add_policy(
    policy: &Policy,
    situation: &[f32; SITUATION],
    choices: &[[f32; CHOICE]],
    slopes: &[f32],
    gradient: &mut Policy,
) {
    let reading = policy.read(situation);
    let (mut bias, mut output, mut direct) = ([0.0; HIDDEN], [0.0; HIDDEN], [0.0; CHOICE]);
    for (choice, &slope) in choices.iter().zip(slopes) {
        let choice = trimmed(choice);
        let hidden = policy.hidden(&reading, choice);
        let before = through_relu(&hidden, slope, &reading.output);
        add_weights(&mut gradient.choice, choice, &before);
        add_scaled(&mut bias, 1.0, &before);
        add_scaled(&mut output, slope, &hidden);
        add_scaled(&mut direct, slope, choice);
    }
    let mut context = [0.0; CONTEXT];
    for unit in (0..=CONTEXT).filter(|&unit| reading.context.get(unit).is_none_or(|&it| it > 0.0)) {
        // The last row is the bias, whose input is 1.
        let input = reading.context.get(unit).copied().unwrap_or(1.0);
        add_scaled(&mut gradient.bias.weights.as_chunks_mut::<HIDDEN>().0[unit], input, &bias);
        add_scaled(&mut gradient.output.weights.as_chunks_mut::<HIDDEN>().0[unit], input, &output);
        add_scaled(&mut gradient.direct.weights.as_chunks_mut::<CHOICE>().0[unit], input, &direct);
        if let Some(slope) = context.get_mut(unit) {
            *slope = dot(row::<HIDDEN>(&policy.bias, unit), &bias)
                + dot(row::<HIDDEN>(&policy.output, unit), &output)
                + dot(row::<CHOICE>(&policy.direct, unit), &direct);
        }
    }
    add_layer(&mut gradient.context, situation, &context);
}

/// Adds the gradient of the sum of each output times its slope.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn add_evaluation(
    evaluation: &Evaluation,
    position: &Position,
    slopes: [f32; OUTPUTS],
    gradient: &mut Evaluation,
) {
    let summary = evaluation.summarise(position);
    let (hidden, _) = evaluation.conclude(&summary);
    add_layer(&mut gradient.output, &hidden, &slopes);
    add_weights(&mut gradient.direct, &summary, &slopes);
    let back = |layer: &Layer, input: usize| {
        row::<OUTPUTS>(layer, input)
            .iter()
            .zip(slopes)
            .map(|(weight, slope)| weight * slope)
            .sum::<f32>()
    };
    let after: [f32; HEAD] = std::array::from_fn(|unit| back(&evaluation.output, unit));
    let head = through_relu(&hidden, 1.0, &after);
    add_layer(&mut gradient.head, &summary, &head);
    let mut sums = [0.0; SUMMARY];
    for (input, sum) in sums.iter_mut().enumerate() {
        *sum = back(&evaluation.direct, input) + dot(row::<HEAD>(&evaluation.head, input), &head);
    }
    add_entities(&evaluation.mover, &position.units[0], &sums, &mut gradient.mover);
    add_entities(&evaluation.waiter, &position.units[1], &sums[ENTITY..], &mut gradient.waiter);
    add_entities(
        &evaluation.building,
        &position.buildings,
        &sums[2 * ENTITY..],
        &mut gradient.building,
    );
}

#[inline(always)]
fn add_entities<const N: usize>(
    layer: &Layer,
    entities: &[Weighted<N>],
    slopes: &[f32],
    gradient: &mut Layer,
) {
    for entity in entities {
        let hidden: [f32; ENTITY] = relu(layer.apply(&entity.features));
        add_layer(gradient, &entity.features, &through_relu(&hidden, entity.weight, slopes));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;
    use tempi_champion::features::Decision;
    use tempi_champion::model::Model;
    use tempi_champion::position::{Survey, Turn, TurnDistances};
    use tempi_rules::{Game, Map, Settings};

    use super::*;

    #[test]
    fn each_layers_gradient_is_the_slope_that_a_small_step_shows() {
        let map = Map::bundled("strait").unwrap();
        let game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
        let survey = Survey::new(&game, game.current(), &Arc::new(TurnDistances::new(map)));
        let (mut turn, mut decision) = (Turn::new(&game, &survey), Decision::new(&game, &survey));
        let actor = turn.next_actor(&game).unwrap();
        decision.describe(&game, &survey, &turn, actor);
        let position = Position::new(&game, &survey);
        let (mut model, mut rng) = (Model::zeros(), Pcg32::seed_from_u64(1));
        for weight in model.layers_mut().flat_map(|layer| &mut layer.weights) {
            *weight = rng.random_range(-0.2..0.2);
        }
        let slopes: Vec<f32> =
            decision.choices.iter().map(|_| rng.random_range(-1.0..1.0)).collect();
        let total = |model: &Model| {
            let (mut scores, value) = (Vec::new(), model.evaluation.judge(&position));
            model.score(&decision, &mut scores);
            scores.iter().zip(&slopes).map(|(a, b)| a * b).sum::<f32>() + value.score
                - 2.0 * value.log_odds
        };
        let mut gradient = Model::zeros();
        add_policy(
            &model.orders,
            &decision.situation,
            &decision.features,
            &slopes,
            &mut gradient.orders,
        );
        add_evaluation(&model.evaluation, &position, [1.0, -2.0], &mut gradient.evaluation);
        for (index, (name, layer)) in Model::LAYERS.iter().zip(gradient.layers()).enumerate() {
            let length = layer.weights.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            assert_eq!(length == 0.0, name.starts_with("builds"), "{name}");
            let stepped = |step: f32| {
                let mut model = model.clone();
                let weights = &mut model.layers_mut().nth(index).unwrap().weights;
                add_scaled(weights, step / length.max(1e-9), &layer.weights);
                total(&model)
            };
            let seen = (stepped(0.002) - stepped(-0.002)) / 0.004;
            assert!((seen - length).abs() <= 0.05 * length, "{name}: {seen}, not {length}");
        }
    }
}
