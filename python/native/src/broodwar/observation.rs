//! What a technique is shown and what it answers, and Tempi's own techniques.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use tempi_gather::{Action, Command, Point, Rect, Technique, UnitId, Worker};

use super::pair;
use crate::convert::{Named, Object, invalid, record};

/// A command of Python's `Command` class.
pub fn command_from(command: &Bound<'_, PyAny>) -> PyResult<Command> {
    let target = || PyResult::Ok(UnitId(command.getattr("target")?.extract()?));
    let action = match command.getattr("kind")?.extract::<&str>()? {
        "gather" => Action::Gather(target()?),
        "right_click" => Action::RightClick(target()?),
        "return_cargo" => Action::ReturnCargo,
        "move" => {
            // No map is wider than 8,192 pixels.
            let [x, y]: [i16; 2] = command.getattr("position")?.extract()?;
            Action::Move(Point::new(x.into(), y.into()))
        }
        "stop" => Action::Stop,
        other => return Err(invalid(format!("there is no command {other:?}"))),
    };
    Ok(Command::new(UnitId(command.getattr("worker")?.extract()?), action))
}

pub fn command_record<'py>(py: Python<'py>, command: &Command) -> Object<'py> {
    let (kind, target, position) = match command.action {
        Action::Gather(target) => ("gather", Some(target.0), None),
        Action::RightClick(target) => ("right_click", Some(target.0), None),
        Action::ReturnCargo => ("return_cargo", None, None),
        Action::Move(point) => ("move", None, Some(pair(point))),
        Action::Stop => ("stop", None, None),
        other => return Err(invalid(format!("Python has no command for {other:?}"))),
    };
    record!(py, "broodwar", "Command", (command.worker.0, kind, target, position))
}

fn worker_record<'py>(py: Python<'py>, it: &Worker) -> Object<'py> {
    let velocity = (f64::from(it.velocity.x) / 256.0, f64::from(it.velocity.y) / 256.0);
    let fields = (
        it.id.0,
        pair(it.position),
        it.heading.0,
        velocity,
        it.order.0,
        it.order_target.map(|target| target.0),
        it.mining_timer,
        it.carrying,
        it.carrying_gas,
    );
    record!(py, "broodwar", "Worker", fields)
}

fn sides(bounds: Rect) -> (i32, i32, i32, i32) {
    (bounds.left, bounds.top, bounds.right, bounds.bottom)
}

/// A tuple of records that is made when it is first asked for.
type Records = PyOnceLock<Py<PyTuple>>;

fn records<'py, T>(
    py: Python<'py>,
    kept: &Records,
    items: &[T],
    record: impl Fn(&T) -> Object<'py>,
) -> PyResult<Py<PyTuple>> {
    let make = || PyTuple::new(py, items.iter().map(record).collect::<PyResult<Vec<_>>>()?);
    Ok(kept.get_or_try_init(py, || make().map(Bound::unbind))?.clone_ref(py))
}

/// One frame of one base. It holds only what BWAPI would show.
#[pyclass(module = "tempi.broodwar", frozen)]
pub struct Observation {
    seen: tempi_gather::Observation,
    map: tempi_gather::Map,
    workers: Records,
    gas_workers: Records,
    patches: Records,
    refineries: Records,
    obstacles: Records,
}

impl Observation {
    pub fn of(game: &tempi_lab::Game) -> Self {
        let [workers, gas_workers, patches, refineries, obstacles] =
            [(); 5].map(|()| Records::new());
        let (seen, map) = (game.observation().clone(), game.map().clone());
        Self { seen, map, workers, gas_workers, patches, refineries, obstacles }
    }
}

#[pymethods]
impl Observation {
    /// The frame, from 0. A minute has about 1,429.
    #[getter]
    fn frame(&self) -> u32 {
        self.seen.frame
    }

    /// The frames until a command that is given now lands.
    #[getter]
    fn latency(&self) -> u32 {
        self.seen.latency
    }

    /// The minerals in the bank.
    #[getter]
    fn minerals(&self) -> u32 {
        self.seen.minerals
    }

    /// The gas in the bank.
    #[getter]
    fn gas(&self) -> u32 {
        self.seen.gas
    }

    /// Where the workers deliver.
    #[getter]
    fn depot<'py>(&self, py: Python<'py>) -> Object<'py> {
        let depot = &self.seen.depot;
        record!(py, "broodwar", "Depot", (depot.id.0, pair(depot.position), sides(depot.bounds())))
    }

    /// The workers that are to mine minerals.
    #[getter]
    fn workers(&self, py: Python<'_>) -> PyResult<Py<PyTuple>> {
        records(py, &self.workers, &self.seen.workers, |it| worker_record(py, it))
    }

    /// The workers that are to gather gas.
    #[getter]
    fn gas_workers(&self, py: Python<'_>) -> PyResult<Py<PyTuple>> {
        records(py, &self.gas_workers, &self.seen.gas_workers, |it| worker_record(py, &it.worker))
    }

    /// The mineral patches that are not mined out.
    #[getter]
    fn patches(&self, py: Python<'_>) -> PyResult<Py<PyTuple>> {
        records(py, &self.patches, &self.seen.patches, |it| {
            let fields =
                (it.id.0, pair(it.position), sides(it.bounds()), it.amount, it.being_gathered);
            record!(py, "broodwar", "Resource", fields)
        })
    }

    /// The finished refineries.
    #[getter]
    fn refineries(&self, py: Python<'_>) -> PyResult<Py<PyTuple>> {
        records(py, &self.refineries, &self.seen.refineries, |it| {
            let fields =
                (it.id.0, pair(it.position), sides(it.bounds()), it.amount, it.being_gathered);
            record!(py, "broodwar", "Resource", fields)
        })
    }

    /// Geysers, buildings and the patches of other bases, which workers must walk round.
    #[getter]
    fn obstacles(&self, py: Python<'_>) -> PyResult<Py<PyTuple>> {
        records(py, &self.obstacles, &self.seen.obstacles, |it| {
            record!(py, "broodwar", "Obstacle", (it.id.0, sides(it.bounds), it.is_mineral))
        })
    }

    /// Whether the terrain at a pixel can be walked on, as far as the technique is told.
    fn is_walkable(&self, position: [i16; 2]) -> bool {
        self.map.terrain().is_walkable(Point::new(position[0].into(), position[1].into()))
    }

    fn __repr__(&self) -> String {
        format!("<Observation of frame {}>", self.seen.frame)
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}

/// A technique at work, with the terrain and the last frame that it was shown.
struct Started {
    gatherer: tempi_gather::Gatherer,
    map: tempi_gather::Map,
    frame: Option<u32>,
}

/// One of Tempi's techniques, such as "lock" or "tempi", for one simulation.
#[pyclass(module = "tempi.broodwar", frozen)]
pub struct Gatherer {
    technique: Technique,
    started: Mutex<Option<Started>>,
}

impl Gatherer {
    pub fn commands(
        &self,
        seen: &tempi_gather::Observation,
        map: &tempi_gather::Map,
    ) -> PyResult<Vec<Command>> {
        let mut started = self.started.lock().unwrap_or_else(PoisonError::into_inner);
        let started = started.get_or_insert_with(|| Started {
            gatherer: tempi_gather::Gatherer::new(self.technique, map),
            map: map.clone(),
            frame: None,
        });
        if !Arc::ptr_eq(started.map.terrain(), map.terrain()) || started.frame >= Some(seen.frame) {
            return Err(invalid("a Gatherer follows one simulation, and sees each frame once"));
        }
        started.frame = Some(seen.frame);
        Ok(started.gatherer.step(seen).to_vec())
    }
}

#[pymethods]
impl Gatherer {
    #[new]
    fn new(technique: Named<Technique>) -> Self {
        Self { technique: technique.0, started: Mutex::default() }
    }

    /// The names of Tempi's techniques, oldest first.
    #[staticmethod]
    fn techniques() -> Vec<&'static str> {
        Technique::ALL.iter().map(|technique| technique.name()).collect()
    }

    /// The name of its technique.
    #[getter]
    fn name(&self) -> &'static str {
        self.technique.name()
    }

    /// The commands to give on this frame. Call it once on every frame.
    fn step<'py>(&self, py: Python<'py>, seen: &Observation) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let commands = py.detach(|| self.commands(&seen.seen, &seen.map))?;
        commands.iter().map(|command| command_record(py, command)).collect()
    }

    fn __repr__(&self) -> String {
        format!("Gatherer('{}')", self.technique)
    }
}
