//! Small networks that correct the script's judgement, learned from whole games.
//!
//! The script scores each choice by rules of thumb. A network looks at the situation and answers with
//! a weight for each trait that a choice can have; the weighted traits are added to the score. A new
//! network answers with zeros, so learning starts from the script.

pub(crate) mod builds;
pub(crate) mod captures;
mod company;
pub(crate) mod errands;
pub(crate) mod orders;
pub(crate) mod prospects;
