//! ELIZA, Weewar's bot protocol.

pub mod wire;
