//! What is learned: one policy and one evaluation.

pub mod evaluation;
pub mod file;
pub mod layer;
pub mod policy;

pub use self::evaluation::{Evaluation, Value};
pub use self::layer::Layer;
pub use self::policy::Policy;
use crate::features::Decision;

/// All the weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The policy of units.
    pub orders: Policy,
    /// The policy of buildings.
    pub builds: Policy,
    /// The evaluation.
    pub evaluation: Evaluation,
}

/// Declares the list of all layers.
macro_rules! layers {
    ($($part:ident: $($layer:ident)+;)+) => {
        impl Model {
            /// The name of each layer.
            pub const LAYERS: &[&str] = &[$($(concat!(stringify!($part), "_", stringify!($layer)),)+)+];

            /// The layers, in the same order.
            pub fn layers(&self) -> impl Iterator<Item = &Layer> {
                [$($(&self.$part.$layer,)+)+].into_iter()
            }

            /// The same, to be changed.
            pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
                [$($(&mut self.$part.$layer,)+)+].into_iter()
            }
        }
    };
}

layers! {
    orders: context bias output direct choice;
    builds: context bias output direct choice;
    evaluation: mover waiter building head output direct;
}

impl Model {
    /// A model whose every weight is 0.
    pub fn zeros() -> Self {
        Self { orders: Policy::zeros(), builds: Policy::zeros(), evaluation: Evaluation::zeros() }
    }

    /// The part of the policy that takes a decision.
    pub fn policy(&self, is_build: bool) -> &Policy {
        if is_build { &self.builds } else { &self.orders }
    }

    /// Puts in `scores` the logarithm of each choice's chance, but for a constant.
    pub fn score(&self, decision: &Decision, scores: &mut Vec<f32>) {
        self.policy(decision.is_build).score(&decision.situation, &decision.features, scores);
    }
}
