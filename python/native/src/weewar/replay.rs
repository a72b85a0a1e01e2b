//! The history of a game.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tempi_rules::{Ending, Event, Settings};

use super::{Action, Game, Map};
use crate::convert::{Reduced, invalid, invalid_file, json_name, read, record, write};

/// A game from its start, as `tempi weewar replay` reads it.
#[pyclass(module = "tempi.weewar", frozen)]
pub struct Replay(pub tempi_rules::Replay);

impl Replay {
    pub fn of(
        map: &Arc<tempi_rules::Map>,
        settings: &Settings,
        names: Vec<String>,
        events: &[Event],
    ) -> PyResult<Self> {
        let replay = tempi_rules::Replay::new(map.clone(), settings.clone(), names);
        let mut replay = replay.map_err(invalid)?;
        events.iter().try_for_each(|&event| replay.push(event)).map_err(invalid)?;
        Ok(Self(replay))
    }
}

#[pymethods]
impl Replay {
    /// Reads a replay file, and checks it against the rules.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        let bytes = read(&path, tempi_rules::Replay::MAX_BYTES)?;
        tempi_rules::Replay::parse(&bytes).map(Self).map_err(|error| invalid_file(&path, error))
    }

    /// Reads the contents of a replay file.
    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        tempi_rules::Replay::parse(text.as_bytes()).map(Self).map_err(invalid)
    }

    /// Writes a replay file, whole or not at all.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        write(&path, &self.0.to_text())
    }

    /// The contents of a replay file.
    fn to_text(&self) -> String {
        self.0.to_text()
    }

    /// The map.
    #[getter]
    fn map(&self) -> Map {
        Map(self.0.game().map().clone())
    }

    /// The players' names, in order of play.
    #[getter]
    fn players(&self) -> Vec<&str> {
        self.0.players().map(|(_, name)| name).collect()
    }

    /// The winner's place in `players`. None for a draw, or a game that is not over.
    #[getter]
    fn winner(&self) -> Option<usize> {
        let winner = self.0.game().ending().and_then(Ending::winner);
        self.0.players().position(|(seat, _)| Some(seat) == winner)
    }

    /// The round in which it ended or stopped.
    #[getter]
    fn rounds(&self) -> u32 {
        self.0.game().round()
    }

    /// Why bots forfeited, by their place in `players`.
    #[getter]
    fn forfeits<'py>(&self, py: Python<'py>) -> PyResult<BTreeMap<usize, Bound<'py, PyAny>>> {
        let forfeits = self.0.players().map(|(seat, _)| self.0.forfeit(seat)).enumerate();
        (forfeits.filter_map(|(player, forfeit)| Some((player, forfeit?))))
            .map(|(player, it)| {
                let fields = (json_name(it.cause), &it.message, &it.stderr);
                Ok((player, record!(py, "weewar", "Forfeit", fields)?))
            })
            .collect()
    }

    /// The game after so many events, or at the end, to look at or to play on.
    #[pyo3(signature = (events=None, *, seed=None))]
    fn game(&self, events: Option<usize>, seed: Option<u64>) -> PyResult<Game> {
        let all = self.__len__();
        let events = events.unwrap_or(all);
        if events > all {
            return Err(invalid(format!("the replay has {all} events, not {events}")));
        }
        let names = self.players().into_iter().map(Into::into).collect();
        let start = self.0.branch(events, self.0.settings().clone(), names).map_err(invalid)?;
        Ok(Game::after(&start, seed))
    }

    /// Every action with its battle, and the game as its player saw it just before.
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (mut game, mut steps) = (self.0.start().clone(), Vec::new());
        for &event in self.0.events() {
            py.check_signals()?;
            if let Event::Act { action, battle } = event {
                let seen = Game::without_history(game.seen_by(game.current()), steps.len() as u64);
                let battle = battle.map(|it| record!(py, "weewar", "Battle", (it.dealt, it.taken)));
                steps.push(record!(
                    py,
                    "weewar",
                    "Step",
                    (seen, Action(action), battle.transpose()?)
                )?);
            }
            game.apply(event).map_err(invalid)?;
        }
        Ok(steps)
    }

    fn __len__(&self) -> usize {
        self.0.events().len()
    }

    fn __repr__(&self) -> String {
        let (map, players) = (self.0.game().map().title(), self.players().join(", "));
        format!("<Replay on {map:?} of {players}, {} rounds>", self.rounds())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String,)> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.to_text(),)))
    }
}
