//! The bot `tempi`. The crate `tempi-bots` offers it by name; this one serves that crate and training,
//! is all behind the feature `unstable`, and may change in any release.
//!
//! Data flows one way, and each module imports only from those before it:
//!
//! 1. [`position`] works out what the rules say about a position, with cost counted in turns.
//! 2. [`features`] turns that into named numbers.
//! 3. [`model`] has the policy, which scores choices, and the evaluation, which scores positions.
//! 4. [`search`] varies the policy's turn, weighs the reply, and gives the actions.
//! 5. [`explain`] puts the policy's reasons into words.

#![cfg(feature = "unstable")]

pub mod explain;
pub mod features;
pub mod model;
pub mod position;
pub mod search;
