//! All that the episodes of an environment have in common.

use pyo3::prelude::*;
use tempi_rules::{Game, Settings};

use super::Encoder;
use super::grid::{Grid, Shape};
use crate::convert::invalid;
use crate::weewar::{Map, Player, Terms};

/// One of the maps, ready to be played on.
pub struct Start {
    pub grid: Grid,
    pub settings: Settings,
    pub game: Game,
}

#[pyclass(module = "tempi._native", frozen)]
pub struct Scenario {
    pub shape: Shape,
    pub starts: Vec<Start>,
    #[pyo3(get)]
    pub most_players: usize,
    /// They take the other seats in turn. With none, the caller plays every seat.
    pub opponents: Vec<Player>,
    /// The learner's place in the order of play, unless it is drawn for each episode.
    pub seat: Option<usize>,
    pub shaping: f64,
    /// Whether a masked action is an exception, and not the loss of the game.
    pub strict: bool,
}

#[pymethods]
impl Scenario {
    #[new]
    fn new(
        maps: Vec<Map>,
        encoder: &Encoder,
        terms: Terms,
        opponents: Vec<Player>,
        seat: Option<usize>,
        shaping: f64,
        strict: bool,
    ) -> PyResult<Self> {
        let start = |Map(map)| {
            let name = map.title();
            let unsuited = |problem: String| invalid(format!("{name}: {problem}"));
            let settings = terms.settings(&map).map_err(|error| unsuited(error.to_string()))?;
            let game =
                Game::new(map.clone(), &settings).map_err(|error| unsuited(error.to_string()))?;
            let last = settings.seats.len() - 1;
            if let Some(seat) = seat.filter(|&seat| seat > last) {
                return Err(unsuited(format!("the seats are 0 to {last}, not {seat}")));
            }
            Ok(Start { grid: Grid::new(encoder.shape, map).map_err(invalid)?, settings, game })
        };
        if maps.is_empty() {
            return Err(invalid("an environment needs a map"));
        } else if !shaping.is_finite() {
            return Err(invalid(format!("shaping must be a finite number, not {shaping}")));
        }
        let starts: Vec<_> = maps.into_iter().map(start).collect::<PyResult<_>>()?;
        let most_players = starts.iter().map(|it| it.settings.seats.len()).max().unwrap_or(0);
        Ok(Self { shape: encoder.shape, starts, most_players, opponents, seat, shaping, strict })
    }
}
