//! What the rules say about a position, with cost counted in turns. Nothing here is learned.

pub(crate) mod area;
pub(crate) mod army;
pub(crate) mod distances;
pub(crate) mod matchups;
pub(crate) mod sites;
pub(crate) mod survey;
pub(crate) mod turn;

pub use distances::TurnDistances;
pub use survey::Survey;
pub use turn::{Actor, Choice, Turn};
