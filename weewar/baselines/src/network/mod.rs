//! A network with one hidden layer.
//!
//! Every sum is taken in a fixed order, so a game repeats exactly on any machine.

mod exploration;
mod inputs;
mod topic;

pub(crate) use exploration::Exploration;
pub use exploration::Note;
pub(crate) use inputs::{balance, dot, head_start, joined, one_of, shortfall, soon};
use rand::{Rng, RngExt};
pub use topic::Topic;

const HIDDEN: usize = 24;

/// A network for each [`Topic`].
pub type Networks = [Network; Topic::ALL.len()];

/// The network of one [`Topic`].
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    inputs: usize,
    /// Two tables, inputs by hidden units and hidden units by outputs. Each starts with its biases.
    pub weights: Vec<f32>,
}

impl Network {
    /// How many weights the network of a topic has.
    pub fn size(topic: Topic) -> usize {
        let (inputs, outputs) = topic.shape();
        (1 + inputs) * HIDDEN + (1 + HIDDEN) * outputs
    }

    pub(crate) fn new(topic: Topic, weights: Vec<f32>) -> Option<Self> {
        (weights.len() == Self::size(topic)).then(|| Self { inputs: topic.shape().0, weights })
    }

    /// One that answers with zeros, and is ready to learn.
    pub fn blank(topic: Topic, rng: &mut impl Rng) -> Self {
        let (inputs, mut weights) = (topic.shape().0, vec![0.0; Self::size(topic)]);
        let spread = 2.0 / (inputs as f32).sqrt();
        weights[..(1 + inputs) * HIDDEN].fill_with(|| rng.random_range(-spread..spread));
        Self { inputs, weights }
    }

    fn hidden(&self, figures: &[f32]) -> [f32; HIDDEN] {
        let rows = self.weights.as_chunks::<HIDDEN>().0;
        let mut hidden = rows[0];
        for (&figure, row) in figures.iter().zip(&rows[1..]).filter(|entry| *entry.0 != 0.0) {
            add(&mut hidden, figure, row);
        }
        hidden.map(|sum| sum.max(0.0))
    }

    pub(crate) fn answer<const N: usize>(&self, figures: &[f32]) -> [f32; N] {
        let rows = self.weights[(1 + self.inputs) * HIDDEN..].as_chunks::<N>().0;
        let mut answer = rows[0];
        for (unit, row) in self.hidden(figures).into_iter().zip(&rows[1..]) {
            add(&mut answer, unit, row);
        }
        answer
    }

    /// Adds to `gradient` that of the answer along `direction`, times `by`.
    pub fn add_gradient(&self, figures: &[f32], direction: &[f32], by: f32, gradient: &mut [f32]) {
        let (split, outputs) = ((1 + self.inputs) * HIDDEN, direction.len());
        let (inward, outward) = gradient.split_at_mut(split);
        let (biases, outward) = outward.split_at_mut(outputs);
        add(biases, by, direction);
        let rows = self.weights[split + outputs..].chunks(outputs).zip(outward.chunks_mut(outputs));
        let mut deltas = self.hidden(figures);
        for (unit, (row, gradient)) in deltas.iter_mut().zip(rows).filter(|entry| *entry.0 > 0.0) {
            add(gradient, by * *unit, direction);
            *unit = by * dot(row, direction);
        }
        for (&figure, gradient) in [1.0].iter().chain(figures).zip(inward.chunks_mut(HIDDEN)) {
            add(gradient, figure, &deltas);
        }
    }
}

#[inline]
fn add(sums: &mut [f32], times: f32, row: &[f32]) {
    sums.iter_mut().zip(row).for_each(|(sum, cell)| *sum += times * cell);
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg32;

    use super::*;

    const INPUTS: usize = Topic::Errands.shape().0;
    const FEATURES: usize = Topic::Errands.shape().1;

    #[test]
    fn the_gradient_is_the_slope_of_the_answer() {
        let mut rng = Pcg32::seed_from_u64(1);
        let mut draw = |count| (0..count).map(|_| rng.random_range(-0.5..0.5)).collect::<Vec<_>>();
        let network = Network::new(Topic::Errands, draw(Network::size(Topic::Errands))).unwrap();
        let (figures, direction) = (draw(INPUTS), draw(FEATURES));
        let mut gradient = vec![0.0; network.weights.len()];
        network.add_gradient(&figures, &direction, 1.0, &mut gradient);
        let height = |network: &Network| dot(&network.answer::<FEATURES>(&figures), &direction);
        for (index, slope) in gradient.into_iter().enumerate() {
            let mut moved = network.clone();
            moved.weights[index] += 1e-3;
            assert!(((height(&moved) - height(&network)) / 1e-3 - slope).abs() < 0.01, "{index}");
        }
    }
}
