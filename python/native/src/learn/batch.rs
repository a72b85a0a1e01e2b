//! Many episodes, stepped together on several threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray2,
    PyReadwriteArray4,
};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tempi_rules::Ending;

use super::choice::NAMED;
use super::encoder::{in_range, masked};
use super::episode::{Episode, Outcome, needs_reset};
use super::grid::FIXED_PLANES;
use super::observation::{Asked, Observation, PLANES};
use super::scenario::Scenario;
use super::single;
use crate::convert::invalid;
use crate::weewar::{Game, Player, Replay};

/// How long a step goes on before it looks for Ctrl-C.
const SIGNAL_GAP: Duration = Duration::from_millis(100);
/// Each thread takes about so many runs of episodes, so that a slow one holds up few others.
const RUNS_PER_THREAD: usize = 4;

/// The arrays that a batch of observations is written to. They need not hold zeros.
type Arrays<'py> = (PyReadwriteArray4<'py, u8>, PyReadwriteArray2<'py, i8>);
type Flags<'py> = Bound<'py, PyArray1<bool>>;
/// The rewards, terminations and truncations, and the episodes that have ended.
type Stepped<'py> = (Bound<'py, PyArray1<f64>>, Flags<'py>, Flags<'py>, Vec<usize>);

#[derive(Default)]
struct Slot {
    episode: Option<Episode>,
    gains: Gains,
}

/// What the last step of an episode has brought.
#[derive(Clone, Copy, Default)]
struct Gains {
    /// The reward of the player who acted, and whether the episode has ended.
    outcome: Outcome,
    /// Without opponents, the reward of each player.
    rewards: [f64; 6],
}

/// The threads that work beside the caller's, and the process that they belong to.
struct Helpers {
    pool: ThreadPool,
    process: u32,
}

#[pyclass(module = "tempi._native")]
pub struct Batch {
    scenario: Py<Scenario>,
    /// The lock is never waited for. It is there because bots are not `Sync`.
    slots: Mutex<Vec<Slot>>,
    threads: usize,
    helpers: Option<Helpers>,
}

impl Batch {
    fn slots(&mut self) -> &mut Vec<Slot> {
        self.slots.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_episode<T>(
        &self,
        index: usize,
        job: impl FnOnce(&Episode) -> PyResult<T>,
    ) -> PyResult<T> {
        let slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = || PyIndexError::new_err(format!("there is no environment {index}"));
        job(slots.get(index).ok_or_else(missing)?.episode.as_ref().ok_or_else(needs_reset)?)
    }

    /// A fork has none of its parent's threads, and would wait for them for ever.
    fn forget_inherited_helpers(&mut self) {
        std::mem::forget(self.helpers.take_if(|it| it.process != std::process::id()));
    }

    /// Does `job` for every slot and writes what it then observes, without the GIL.
    ///
    /// If one fails the others have moved on unseen, so every episode is closed.
    fn each(
        &mut self,
        py: Python<'_>,
        (mut planes, mut masks): Arrays<'_>,
        job: impl Fn(&Scenario, usize, &mut Slot) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        self.forget_inherited_helpers();
        if self.threads > 1 && self.helpers.is_none() {
            let pool =
                ThreadPoolBuilder::new().num_threads(self.threads - 1).build().map_err(invalid)?;
            self.helpers = Some(Helpers { pool, process: std::process::id() });
        }
        let (scenario, threads, helpers) = (self.scenario.get(), self.threads, &self.helpers);
        let slots = self.slots.get_mut().unwrap_or_else(PoisonError::into_inner);
        let (planes, masks) = (planes.as_slice_mut()?, masks.as_slice_mut()?);
        let cells = scenario.shape.cells();
        let (plane_bytes, actions) = (PLANES * cells, cells + NAMED);
        if (planes.len(), masks.len()) != (slots.len() * plane_bytes, slots.len() * actions) {
            return Err(invalid("the arrays do not have the shape of the observations"));
        }

        let run = slots.len().div_ceil(threads * RUNS_PER_THREAD);
        let arrays = planes.chunks_mut(run * plane_bytes).zip(masks.chunks_mut(run * actions));
        let runs = Mutex::new((0..).step_by(run).zip(slots.chunks_mut(run).zip(arrays)));
        let (failure, failed) = (Mutex::new(None), AtomicBool::new(false));
        let work = |between: &mut dyn FnMut() -> PyResult<()>| {
            let next = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some((first, (slots, (planes, masks)))) = next() {
                let arrays = planes.chunks_mut(plane_bytes).zip(masks.chunks_mut(actions));
                for ((index, slot), (planes, mask)) in (first..).zip(slots).zip(arrays) {
                    if failed.load(Relaxed) {
                        return;
                    }
                    let done = between().and_then(|()| job(scenario, index, slot));
                    if let Err(error) = done.and_then(|()| observe(scenario, slot, planes, mask)) {
                        failed.store(true, Relaxed);
                        failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                    }
                }
            }
        };
        py.detach(|| {
            let mut checked = Instant::now();
            let mut check_signals = || {
                if checked.elapsed() < SIGNAL_GAP {
                    return Ok(());
                }
                checked = Instant::now();
                Python::attach(|py| py.check_signals())
            };
            let Some(Helpers { pool, .. }) = helpers else { return work(&mut check_signals) };
            pool.in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| work(&mut || Ok(()))));
                work(&mut check_signals);
            });
        });
        let Some(error) = failure.into_inner().unwrap_or_else(PoisonError::into_inner) else {
            return Ok(());
        };
        self.slots().fill_with(Slot::default);
        Err(error)
    }

    /// Refuses a batch with a wrong action before any episode has moved.
    fn check(&mut self, actions: &[i64]) -> PyResult<()> {
        let scenario = self.scenario.get();
        let slots = self.slots.get_mut().unwrap_or_else(PoisonError::into_inner);
        if actions.len() != slots.len() {
            return Err(invalid(format!(
                "there are {} environments, and {} actions",
                slots.len(),
                actions.len()
            )));
        }
        for (slot, &action) in slots.iter().zip(actions) {
            let episode = slot.episode.as_ref().ok_or_else(needs_reset)?;
            let action = in_range(action, scenario.shape.cells())?;
            if scenario.strict
                && let Asked::Choice(choice) = episode.asked(episode.observer())
                && !choice.allows(&scenario.starts[episode.map].grid, action)
            {
                return Err(masked(action));
            }
        }
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.forget_inherited_helpers();
    }
}

fn observe(scenario: &Scenario, slot: &Slot, planes: &mut [u8], mask: &mut [i8]) -> PyResult<()> {
    let episode = slot.episode.as_ref().ok_or_else(needs_reset)?;
    // The fixed planes are written whole.
    planes[FIXED_PLANES * scenario.shape.cells()..].fill(0);
    mask.fill(0);
    episode.observe(scenario, episode.observer(), Observation { planes, mask });
    Ok(())
}

fn begin(scenario: &Scenario, slot: &mut Slot, seed: u64) -> PyResult<()> {
    slot.gains = Gains::default();
    slot.episode.insert(Episode::new(scenario, seed)).let_opponents_play()
}

fn step(scenario: &Scenario, episode: &mut Episode, action: i64) -> PyResult<Gains> {
    let actor = episode.observer();
    if !episode.act(scenario, action)? {
        return Ok(Gains::default());
    }
    if episode.learner.is_some() {
        episode.let_opponents_play()?;
        return Ok(Gains { outcome: episode.settle_learner(scenario)?, ..Gains::default() });
    }
    let rewards = episode.settle_all(scenario).map(|outcome| outcome.0);
    let truncated = episode.game.ending() == Some(Ending::RoundLimit);
    let reward = rewards[episode.place(scenario, actor)];
    Ok(Gains { outcome: Outcome(reward, episode.closed && !truncated, truncated), rewards })
}

#[pymethods]
impl Batch {
    #[new]
    fn new(scenario: Py<Scenario>, count: usize, threads: Option<usize>) -> PyResult<Self> {
        let threads =
            threads.map_or_else(|| std::thread::available_parallelism().map(usize::from), Ok)?;
        // They would only take turns at the GIL, and in an order that no seed repeats.
        let has_python =
            scenario.get().opponents.iter().any(|it| matches!(it, Player::Python { .. }));
        let threads = if has_python { 1 } else { threads.clamp(1, count.max(1)) };
        let slots = Mutex::new((0..count.max(1)).map(|_| Slot::default()).collect());
        Ok(Self { scenario, slots, threads, helpers: None })
    }

    /// Begins an episode wherever there is a seed, and plays the actions that come with it.
    fn reset(
        &mut self,
        py: Python<'_>,
        starts: Vec<Option<(u64, Vec<i64>)>>,
        arrays: Arrays<'_>,
    ) -> PyResult<()> {
        self.each(py, arrays, |scenario, index, slot| {
            let Some(Some((seed, actions))) = starts.get(index) else { return Ok(()) };
            begin(scenario, slot, *seed)?;
            let episode = slot.episode.as_mut().ok_or_else(needs_reset)?;
            actions.iter().try_for_each(|&action| step(scenario, episode, action).map(drop))
        })
    }

    /// Steps every episode. One that has ended ignores its action, and makes way for the next.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'_, i64>,
        arrays: Arrays<'_>,
    ) -> PyResult<Stepped<'py>> {
        let actions = actions.as_array().to_vec();
        self.check(&actions)?;
        self.each(py, arrays, |scenario, index, slot| {
            let episode = slot.episode.as_mut().ok_or_else(needs_reset)?;
            if episode.closed {
                let seed = episode.next_seed;
                return begin(scenario, slot, seed);
            }
            slot.gains = step(scenario, episode, actions[index])?;
            Ok(())
        })?;
        let outcomes = Vec::from_iter(self.slots().iter().map(|slot| slot.gains.outcome));
        let flags =
            |flag: fn(&Outcome) -> bool| Vec::from_iter(outcomes.iter().map(flag)).into_pyarray(py);
        let rewards = Vec::from_iter(outcomes.iter().map(|it| it.0)).into_pyarray(py);
        let ended = (0..outcomes.len()).filter(|&index| outcomes[index].ends_episode()).collect();
        Ok((rewards, flags(|it| it.1), flags(|it| it.2), ended))
    }

    /// For each episode, the place of the player whose view it shows.
    fn players<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let scenario = self.scenario.get();
        let slots = self.slots.get_mut().unwrap_or_else(PoisonError::into_inner).iter();
        let place = |it: &Episode| it.place(scenario, it.observer()) as i64;
        Vec::from_iter(slots.map(|slot| slot.episode.as_ref().map_or(0, place))).into_pyarray(py)
    }

    /// For each episode, what the last step has brought each player.
    fn rewards<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (players, slots) = (self.scenario.get().most_players, self.slots());
        let rewards = slots.iter().flat_map(|slot| &slot.gains.rewards[..players]);
        Vec::from_iter(rewards.copied()).into_pyarray(py).reshape([slots.len(), players])
    }

    /// For each episode: its seed, and the actions so far.
    fn history(&mut self) -> Vec<Option<(u64, Vec<u32>)>> {
        let history = |it: &Episode| (it.seed, it.actions.clone());
        self.slots().iter().map(|slot| slot.episode.as_ref().map(history)).collect()
    }

    fn next_seed(&self, index: usize) -> Option<u64> {
        self.with_episode(index, |episode| Ok(episode.next_seed)).ok()
    }

    fn info<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyDict>> {
        self.with_episode(index, |episode| single::info(py, self.scenario.get(), episode))
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        self.with_episode(index, |episode| Ok(single::game(episode)))
    }

    fn replay(&self, index: usize) -> PyResult<Replay> {
        self.with_episode(index, |episode| episode.replay(self.scenario.get()))
    }
}
