//! The bots, as a library user meets them.

mod names;
mod positions;
