//! The native module of the Python package `tempi`. It has no rules of its own.

mod broodwar;
mod convert;
mod learn;
mod weewar;

/// The compiled part of Tempi. Import its names from `tempi.weewar` and `tempi.broodwar`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        broodwar::{Base, Gatherer, Observation, Simulation},
        learn::{Batch, Encoder, Episode, Scenario, named_actions, planes},
        weewar::{
            Action, BuiltinBot, Game, Map, Replay, Terms, arena, bots, odds, play, play_online,
            run_engine, tables,
        },
    };
}
