//! Python's bots for Tempi, and Tempi's for Python.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempi_bots::{Bot, BotSpec};
use tempi_rules::{Forfeit, Refusal};

use super::{Action, BotError, Game, Host};
use crate::convert::{Reduced, invalid};

/// A choice of bot: the text that names one, or a name and a Python function from a seed to a bot.
#[derive(Clone)]
pub enum Player {
    Spec(BotSpec),
    Python { name: String, make: Arc<Py<PyAny>> },
}

impl FromPyObject<'_, '_> for Player {
    type Error = PyErr;

    fn extract(player: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = player.extract() {
            return BotSpec::load(text).map(Self::Spec).map_err(invalid);
        }
        let name = player.getattr("name")?.extract()?;
        Ok(Self::Python { name, make: Arc::new(player.getattr("make")?.unbind()) })
    }
}

impl Player {
    pub fn name(&self) -> String {
        match self {
            Self::Spec(spec) => spec.to_string(),
            Self::Python { name, .. } => name.clone(),
        }
    }

    pub fn build(&self, host: &Arc<Host>, seed: u64) -> Box<dyn Bot> {
        match self {
            Self::Spec(spec) => spec.build(seed),
            Self::Python { make, .. } => Box::new(PythonBot {
                host: host.clone(),
                instance: Arc::new(Instance { make: make.clone(), seed, bot: OnceLock::new() }),
                dice: Pcg64::seed_from_u64(seed),
            }),
        }
    }
}

/// The Python object of one game, made when it is first needed.
struct Instance {
    make: Arc<Py<PyAny>>,
    seed: u64,
    bot: OnceLock<Py<PyAny>>,
}

impl Instance {
    fn act(
        &self,
        py: Python<'_>,
        game: &tempi_rules::Game,
        dice: u64,
    ) -> PyResult<tempi_rules::Action> {
        let bot = match self.bot.get() {
            Some(bot) => bot,
            None => {
                // NumPy's older generators take no more than 32 bits.
                let bot = self.make.call1(py, (self.seed as u32,))?;
                self.bot.get_or_init(|| bot)
            }
        };
        let shown = Game::without_history(game.clone(), dice);
        let answer = bot.bind(py).call_method1(intern!(py, "act"), (shown,))?;
        let Ok(action) = answer.extract::<Action>() else {
            let class = bot.bind(py).get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "{class}.act must return an Action, not {}",
                answer.repr()?
            )));
        };
        Ok(action.checked(game)?.0)
    }
}

struct PythonBot {
    host: Arc<Host>,
    instance: Arc<Instance>,
    /// Seeds the dice of the games that the bot is shown, which are not those of the real one.
    dice: Pcg64,
}

impl Bot for PythonBot {
    fn act(&mut self, game: &tempi_rules::Game) -> tempi_rules::Action {
        self.try_act(game).unwrap_or(tempi_rules::Action::EndTurn)
    }

    fn try_act(&mut self, game: &tempi_rules::Game) -> Result<tempi_rules::Action, Forfeit> {
        let (instance, game, dice) = (self.instance.clone(), game.clone(), self.dice.random());
        self.host.call(move |py| instance.act(py, &game, dice))
    }

    fn finish(&mut self, game: &tempi_rules::Game) {
        let (instance, shown) = (self.instance.clone(), Game::without_history(game.clone(), 0));
        // The game is over, so there is nothing left to forfeit.
        _ = self.host.call(move |py| match instance.bot.get().map(|bot| bot.bind(py)) {
            Some(bot) if bot.hasattr("finish")? => bot.call_method1("finish", (shown,)).map(drop),
            _ => Ok(()),
        });
    }
}

/// The error for a bot that failed where no game can be forfeited.
pub fn failure(name: &str, forfeit: &Forfeit) -> PyErr {
    BotError::new_err(format!("{name}: {forfeit}\n{}", forfeit.stderr).trim_end().to_owned())
}

/// One of Tempi's bots, as a player of one seat in one game.
///
/// `name` is as on the command line: "scripted", "tempi:quick", a personality file or
/// "cmd:COMMAND". The same `seed` gives the same play. A copy starts afresh from that seed.
#[pyclass(module = "tempi.weewar", frozen)]
pub struct BuiltinBot {
    text: String,
    seed: u64,
    bot: Mutex<Box<dyn Bot>>,
}

#[pymethods]
impl BuiltinBot {
    #[new]
    #[pyo3(signature = (name, seed=1))]
    fn new(name: String, seed: u64) -> PyResult<Self> {
        let bot = Mutex::new(BotSpec::load(&name).map_err(invalid)?.build(seed));
        Ok(Self { text: name, seed, bot })
    }

    /// The name that it was made from.
    #[getter]
    fn name(&self) -> &str {
        &self.text
    }

    /// Its next action for the current player. It sees only what that player may.
    fn act(&self, py: Python<'_>, game: PyRef<'_, Game>) -> PyResult<Action> {
        if game.now.ending().is_some() {
            return Err(invalid(Refusal::GameOver));
        }
        let seen = game.now.seen_by(game.now.current());
        drop(game);
        let think = || self.bot.lock().unwrap_or_else(PoisonError::into_inner).try_act(&seen);
        let action = py.detach(think).map_err(|forfeit| failure(&self.text, &forfeit))?;
        Ok(Action(action.coords(seen.board())))
    }

    fn __repr__(&self) -> String {
        format!("BuiltinBot({:?}, {})", self.text, self.seed)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String, u64)> {
        Ok((py.get_type::<Self>().into_any(), (self.text.clone(), self.seed)))
    }
}

#[pyfunction]
pub fn bots() -> Vec<(&'static str, &'static str)> {
    BotSpec::catalogue().into_iter().map(|bot| (bot.name, bot.description)).collect()
}
