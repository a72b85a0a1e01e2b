//! What holds for every worker on a frame.

use super::estimate::Timing;
use super::frames::Frame;
use super::model::Scene;
use super::tuning::Tuning;
use crate::Ingredients;

/// What assigning and planning read, and never change.
pub struct Context {
    pub scene: Scene,
    pub timing: Timing,
    pub ingredients: Ingredients,
    pub tuning: Tuning,
}

impl Context {
    pub fn now(&self) -> Frame {
        self.timing.now()
    }
}
