//! One episode, as Python's environments step it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tempi_rules::{Ending, Seat};

use super::choice::{END_TURN, NAMED};
use super::encoder::observation;
use super::episode::{self, Outcome};
use super::observation::Asked;
use super::scenario::Scenario;
use crate::convert::invalid;
use crate::weewar::{Game, Replay};

type Dict<'py> = Bound<'py, PyDict>;

#[pyclass(module = "tempi._native")]
pub struct Episode {
    scenario: Py<Scenario>,
    /// The lock is never waited for. It is there because bots are not `Sync`.
    inner: Mutex<episode::Episode>,
}

impl Episode {
    fn parts(&mut self) -> (&Scenario, &mut episode::Episode) {
        (self.scenario.get(), self.inner.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    fn inner(&self) -> MutexGuard<'_, episode::Episode> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn seat(&self, player: usize) -> PyResult<Seat> {
        let seat = self.inner().seats(self.scenario.get()).nth(player);
        seat.ok_or_else(|| invalid(format!("this episode has no player {player}")))
    }
}

/// The facts that an environment gives as an episode begins or ends.
pub fn info<'py>(
    py: Python<'py>,
    scenario: &Scenario,
    episode: &episode::Episode,
) -> PyResult<Dict<'py>> {
    let (info, seat) = (PyDict::new(py), episode.observer());
    // A seed of the user's may not fit the signed array that a vector environment puts it in.
    info.set_item("seed", py.import("numpy")?.call_method1("uint64", (episode.seed,))?)?;
    info.set_item("map", episode.map)?;
    if episode.learner.is_some() {
        info.set_item("seat", episode.place(scenario, seat))?;
        if episode.closed {
            info.set_item("is_success", episode.game.ending() == Some(Ending::Victory(seat)))?;
        }
    }
    if episode.closed {
        info.set_item("rounds", episode.game.round())?;
        info.set_item("illegal_action", !episode.disqualified.is_empty())?;
    }
    Ok(info)
}

/// The game as the learner or else the current player sees it. Its dice say nothing of the episode's.
pub fn game(episode: &episode::Episode) -> Game {
    let seen = episode.game.seen_by(episode.observer());
    Game::without_history(seen, episode.actions.len() as u64)
}

#[pymethods]
impl Episode {
    #[new]
    fn new(py: Python<'_>, scenario: Py<Scenario>, seed: u64) -> PyResult<Self> {
        let mut episode = episode::Episode::new(scenario.get(), seed);
        py.detach(|| episode.let_opponents_play())?;
        Ok(Self { scenario, inner: Mutex::new(episode) })
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.inner().seed
    }

    #[getter]
    fn next_seed(&self) -> u64 {
        self.inner().next_seed
    }

    #[getter]
    fn actions(&self) -> Vec<u32> {
        self.inner().actions.clone()
    }

    #[getter]
    fn players(&self) -> usize {
        self.inner().seats(self.scenario.get()).count()
    }

    #[getter]
    fn current(&self) -> usize {
        let episode = self.inner();
        episode.place(self.scenario.get(), episode.game.current())
    }

    fn is_disqualified(&self, player: usize) -> PyResult<bool> {
        let seat = self.seat(player)?;
        Ok(self.inner().disqualified.contains(&seat))
    }

    fn observe<'py>(&mut self, py: Python<'py>, player: usize) -> PyResult<Dict<'py>> {
        let seat = self.seat(player)?;
        let (scenario, episode) = self.parts();
        observation(py, scenario.shape, |to| episode.observe(scenario, seat, to))
    }

    /// A step among players. Gives who is next, and each player's outcome unless none has any.
    fn act(&mut self, action: i64) -> PyResult<(usize, Option<[Outcome; 6]>)> {
        let (scenario, episode) = self.parts();
        let before = episode.game.players().count();
        let has_news = episode.act(scenario, action)?
            && (scenario.shaping != 0.0
                || episode.game.ending().is_some()
                || episode.game.players().count() < before);
        let outcomes = has_news.then(|| episode.settle_all(scenario));
        Ok((episode.place(scenario, episode.game.current()), outcomes))
    }

    /// A step against the opponents, with the result that Gymnasium asks for.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        action: i64,
    ) -> PyResult<(Dict<'py>, f64, bool, bool, Dict<'py>)> {
        let (scenario, episode) = self.parts();
        let seat = episode.observer();
        let mut outcome = Outcome::default();
        if episode.act(scenario, action)? {
            if episode.opponents_are_due() {
                py.detach(|| episode.let_opponents_play())?;
            }
            outcome = episode.settle_learner(scenario)?;
        }
        let seen = observation(py, scenario.shape, |to| episode.observe(scenario, seat, to))?;
        let info = if episode.closed { info(py, scenario, episode)? } else { PyDict::new(py) };
        Ok((seen, outcome.0, outcome.1, outcome.2, info))
    }

    fn mask<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let (scenario, episode) = self.parts();
        let grid = &scenario.starts[episode.map].grid;
        let mut mask = vec![0; grid.cells + NAMED];
        match episode.asked(episode.observer()) {
            Asked::Choice(choice) => choice.write_mask(grid, &mut mask),
            _ => mask[grid.cells + END_TURN] = 1,
        }
        Ok(mask.into_pyarray(py))
    }

    fn info<'py>(&mut self, py: Python<'py>) -> PyResult<Dict<'py>> {
        let (scenario, episode) = self.parts();
        info(py, scenario, episode)
    }

    fn game(&self) -> Game {
        game(&self.inner())
    }

    fn replay(&self) -> PyResult<Replay> {
        self.inner().replay(self.scenario.get())
    }
}
