//! Weewar's rules and bots, and the places where bots play.

mod action;
mod bot;
mod engine;
mod figures;
mod game;
mod host;
mod map;
mod matches;
mod online;
mod replay;
mod terms;

pub use action::Action;
pub use bot::{BuiltinBot, Player, bots, failure};
pub use engine::run_engine;
pub use figures::{odds, tables};
pub use game::Game;
pub use host::{Host, OnError};
pub use map::Map;
pub use matches::{arena, play};
pub use online::play_online;
pub use replay::Replay;
pub use terms::Terms;

pyo3::import_exception!(tempi.weewar._records, IllegalActionError);
pyo3::import_exception!(tempi.weewar._records, BotError);
