//! The simulator that keeps the score.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyType;
use tempi_gather::{Command, Race};
use tempi_lab::{Game, Setup};

use super::observation::{command_from, command_record};
use super::{Base, Gatherer, Observation};
use crate::convert::{Named, invalid, record};

/// The frames that one of Tempi's techniques plays between two looks for Ctrl-C.
const SIGNAL_GAP: u32 = 200;

fn setup_from(from: &Bound<'_, PyAny>) -> PyResult<Setup> {
    let mut setup = Setup::default();
    setup.race = from.getattr("race")?.extract::<Named<Race>>()?.0;
    macro_rules! copy {
        ($to:expr, $($field:ident),*) => { $($to.$field = from.getattr(stringify!($field))?.extract()?;)* };
    }
    copy!(setup, frames, latency, turn_size, gas_workers, grow);
    copy!(setup.disturbances, shifting_units, reported_latency, dropped_commands, building);
    copy!(setup.disturbances, borrowed_workers, depletion, wrong_terrain);
    Ok(setup)
}

#[derive(Clone)]
struct State {
    game: Game,
    /// Every command with its frame, from which a pickle plays the game again.
    given: Vec<(u32, Command)>,
}

impl State {
    fn advance(&mut self, commands: &[Command]) {
        let frame = self.game.frame();
        self.given.extend(commands.iter().map(|&command| (frame, command)));
        self.game.advance(commands);
    }
}

/// One base in the frame-exact simulator, at frame 0, with idle workers at the depot.
///
/// `base` is a `Base`, a bundled base's name or a layout file. The seed decides the workers'
/// headings, the frame of the first timer reset, and the disturbances.
#[pyclass(module = "tempi.broodwar", frozen)]
pub struct Simulation {
    base: Base,
    workers: u32,
    setup: Py<PyAny>,
    seed: u32,
    frames: u32,
    state: Mutex<State>,
}

impl Simulation {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type History<'py> = (u32, Vec<(u32, Bound<'py, PyAny>)>);
type Arguments = (Base, u32, Py<PyAny>, u32);

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (base, workers=18, setup=None, seed=1))]
    fn new(
        py: Python<'_>,
        base: Base,
        workers: u32,
        setup: Option<Bound<'_, PyAny>>,
        seed: u32,
    ) -> PyResult<Self> {
        let setup = match setup {
            Some(setup) => setup,
            None => record!(py, "broodwar", "Setup", ())?,
        };
        let conditions = setup_from(&setup)?;
        let game = Game::new(&base.0, &conditions, workers, seed).map_err(invalid)?;
        let state = Mutex::new(State { game, given: Vec::new() });
        Ok(Self { base, workers, setup: setup.unbind(), seed, frames: conditions.frames, state })
    }

    /// The frames played.
    #[getter]
    fn frame(&self) -> u32 {
        self.state().game.frame()
    }

    /// The minerals delivered so far, whether spent or not.
    #[getter]
    fn minerals(&self) -> u32 {
        self.state().game.delivered()
    }

    /// The gas delivered so far.
    #[getter]
    fn gas(&self) -> u32 {
        self.state().game.gas()
    }

    /// How many commands have been given.
    #[getter]
    fn commands(&self) -> usize {
        self.state().given.len()
    }

    /// What BWAPI would show of this frame.
    fn observe(&self) -> Observation {
        Observation::of(&self.state().game)
    }

    /// Gives commands on this frame, and plays the next.
    ///
    /// As in the game, a command that cannot be carried out has no effect.
    #[pyo3(signature = (commands=None))]
    fn step(&self, commands: Option<Bound<'_, PyAny>>) -> PyResult<()> {
        let commands: Vec<_> = match commands {
            Some(commands) => {
                commands.try_iter()?.map(|it| command_from(&it?)).collect::<PyResult<_>>()?
            }
            None => Vec::new(),
        };
        self.state().advance(&commands);
        Ok(())
    }

    /// Lets a technique play so many more frames, or up to the set-up's last frame.
    #[pyo3(signature = (technique, frames=None))]
    fn run(&self, technique: &Bound<'_, PyAny>, frames: Option<u32>) -> PyResult<()> {
        let (py, end) =
            (technique.py(), frames.map_or(self.frames, |more| self.frame().saturating_add(more)));
        let ours = technique.cast::<Gatherer>().ok().map(Bound::get);
        while self.frame() < end {
            py.check_signals()?;
            let Some(gatherer) = ours else {
                let commands = technique.call_method1(intern!(py, "step"), (self.observe(),))?;
                self.step(Some(commands).filter(|commands| !commands.is_none()))?;
                continue;
            };
            py.detach(|| {
                let mut state = self.state();
                for _ in 0..SIGNAL_GAP.min(end.saturating_sub(state.game.frame())) {
                    let commands = gatherer.commands(state.game.observation(), state.game.map())?;
                    state.advance(&commands);
                }
                PyResult::Ok(())
            })?;
        }
        Ok(())
    }

    /// A simulation of its own, in the same state.
    fn copy(&self, py: Python<'_>) -> Self {
        let (base, state) = (Base(self.base.0.clone()), Mutex::new(self.state().clone()));
        Self { base, state, setup: self.setup.clone_ref(py), ..*self }
    }

    fn __repr__(&self) -> String {
        format!("<Simulation of {:?} at frame {}>", self.base.0.name, self.frame())
    }

    fn __copy__(&self, py: Python<'_>) -> Self {
        self.copy(py)
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Self {
        self.copy(memo.py())
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Arguments, History<'py>)> {
        let given = self.state().given.clone();
        let given = given.iter().map(|(frame, it)| Ok((*frame, command_record(py, it)?)));
        let arguments =
            (Base(self.base.0.clone()), self.workers, self.setup.clone_ref(py), self.seed);
        Ok((py.get_type::<Self>(), arguments, (self.frame(), given.collect::<PyResult<_>>()?)))
    }

    fn __setstate__(&self, history: History<'_>) -> PyResult<()> {
        let (end, given) = history;
        let mut given = given.into_iter().peekable();
        for frame in self.frame()..end {
            let now = std::iter::from_fn(|| given.next_if(|(at, _)| *at == frame));
            let commands =
                now.map(|(_, command)| command_from(&command)).collect::<PyResult<Vec<_>>>()?;
            self.state().advance(&commands);
        }
        Ok(())
    }
}
