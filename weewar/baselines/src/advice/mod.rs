//! Small networks that correct the script's judgement, learned from whole games.
//!
//! The script scores each choice by rules of thumb. A network looks at the situation and answers
//! with a weight for each feature that a choice can have; the weighted features are added to the
//! score. A new network answers with zeros, so learning starts from the script.

pub(crate) mod builds;
pub(crate) mod captures;
pub(crate) mod errands;
mod influence;
pub(crate) mod orders;
pub(crate) mod prospects;
