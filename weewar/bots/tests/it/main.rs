//! The bots, as a library user meets them.

mod files;
mod names;
mod positions;
