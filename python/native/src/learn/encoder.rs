//! Between games and a policy's arrays, outside any environment.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tempi_rules::Map;

use super::choice::{Choice, NAMED, number};
use super::grid::{Grid, Shape};
use super::observation::{Asked, Observation, PLANES};
use crate::convert::{Reduced, invalid};
use crate::weewar::{Action, Game, IllegalActionError};

/// How many maps an encoder keeps its routes for.
const KEPT_MAPS: usize = 64;

/// Turns games into observations, and numbered actions into orders, as the environments do.
///
/// `size` is the most columns and rows that a map may have. With `axial`, rows are shifted so
/// that the six neighbours lie alike around every cell, which suits convolutions.
#[pyclass(module = "tempi.weewar", frozen)]
pub struct Encoder {
    pub shape: Shape,
    grids: Mutex<Vec<Arc<Grid>>>,
}

/// Makes the dictionary of one observation, and has `write` fill it.
pub fn observation<'py>(
    py: Python<'py>,
    shape: Shape,
    write: impl FnOnce(Observation<'_>),
) -> PyResult<Bound<'py, PyDict>> {
    let planes = PyArray3::zeros(py, [PLANES, shape.rows.into(), shape.width()], false);
    let mask = PyArray1::zeros(py, shape.cells() + NAMED, false);
    write(Observation {
        planes: planes.readwrite().as_slice_mut()?,
        mask: mask.readwrite().as_slice_mut()?,
    });
    let observation = PyDict::new(py);
    observation.set_item(intern!(py, "observation"), planes)?;
    observation.set_item(intern!(py, "action_mask"), mask)?;
    Ok(observation)
}

/// The action as an index, if the action space has it.
pub fn in_range(action: i64, cells: usize) -> PyResult<usize> {
    let last = cells + NAMED - 1;
    let index = usize::try_from(action).ok().filter(|&index| index <= last);
    index.ok_or_else(|| invalid(format!("an action is a number from 0 to {last}, not {action}")))
}

pub fn masked(action: usize) -> PyErr {
    IllegalActionError::new_err(format!("the action mask forbids action {action} now"))
}

impl Encoder {
    fn grid(&self, map: &Arc<Map>) -> PyResult<Arc<Grid>> {
        let mut grids = self.grids.lock().unwrap_or_else(PoisonError::into_inner);
        let known = grids.iter().find(|grid| Arc::ptr_eq(&grid.map, map) || grid.map == *map);
        if let Some(grid) = known {
            return Ok(grid.clone());
        }
        let grid = Arc::new(Grid::new(self.shape, map.clone()).map_err(invalid)?);
        grids.truncate(KEPT_MAPS - 1);
        grids.insert(0, grid.clone());
        Ok(grid)
    }

    /// The choice after the numbers in `chosen`, and the order if the last of them completes it.
    fn follow(
        grid: &Grid,
        game: &tempi_rules::Game,
        chosen: Vec<i64>,
    ) -> PyResult<(Choice, Option<tempi_rules::Action>)> {
        let (mut choice, mut order) = (Choice::default(), None);
        choice.begin(game);
        for action in chosen {
            let action = in_range(action, grid.cells)?;
            if order.is_some() || game.ending().is_some() {
                return Err(masked(action));
            }
            order = choice.choose(grid, game, action).map_err(|_| masked(action))?;
        }
        Ok((choice, order))
    }
}

#[pymethods]
impl Encoder {
    #[new]
    #[pyo3(signature = (size, axial=false))]
    fn new(size: [u16; 2], axial: bool) -> PyResult<Self> {
        if !size.iter().all(|side| (1..=Map::MAX_SIDE).contains(side)) {
            return Err(invalid(format!("each side of a size is 1 to {}", Map::MAX_SIDE)));
        }
        Ok(Self {
            shape: Shape { columns: size[0], rows: size[1], axial },
            grids: Mutex::default(),
        })
    }

    /// The most columns and rows that a map may have.
    #[getter]
    fn size(&self) -> (u16, u16) {
        (self.shape.columns, self.shape.rows)
    }

    /// Whether the rows are shifted.
    #[getter]
    fn axial(&self) -> bool {
        self.shape.axial
    }

    /// The planes, rows and columns of an observation.
    #[getter]
    fn shape(&self) -> (usize, u16, usize) {
        (PLANES, self.shape.rows, self.shape.width())
    }

    /// The number of actions: one for each cell, and then those of `NAMED_ACTIONS`.
    #[getter]
    fn num_actions(&self) -> usize {
        self.shape.cells() + NAMED
    }

    /// The action that chooses a hex, which is also its index in a flattened plane.
    fn cell(&self, at: [usize; 2]) -> PyResult<usize> {
        let ([x, y], size) = (at, self.size());
        if x >= size.0.into() || y >= size.1.into() {
            return Err(invalid(format!("({x}, {y}) is outside the size {size:?}")));
        }
        Ok(self.shape.cell(x, y))
    }

    /// What the current player observes, once it has `chosen` those first parts of an order.
    #[pyo3(signature = (game, chosen=None))]
    fn observe<'py>(
        &self,
        py: Python<'py>,
        game: PyRef<'_, Game>,
        chosen: Option<Vec<i64>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (grid, game) = (self.grid(game.now.map())?, &game.now);
        let (choice, None) = Self::follow(&grid, game, chosen.unwrap_or_default())? else {
            return Err(invalid("the order is complete: decode it and play it"));
        };
        let asked = if game.ending().is_some() { Asked::Over } else { Asked::Choice(&choice) };
        observation(py, self.shape, |to| to.write(&grid, game, game.current(), asked))
    }

    /// The order that the actions in `chosen` make, or None if it needs another.
    fn decode(&self, game: PyRef<'_, Game>, chosen: Vec<i64>) -> PyResult<Option<Action>> {
        let (_, order) = Self::follow(&*self.grid(game.now.map())?, &game.now, chosen)?;
        Ok(order.map(|order| Action(order.coords(game.now.board()))))
    }

    /// The one to three actions that make a legal order, as for learning from replays.
    fn encode(&self, game: PyRef<'_, Game>, action: Action) -> PyResult<Vec<usize>> {
        let (grid, game) = (self.grid(game.now.map())?, &game.now);
        let (order, _) = action.checked(game)?;
        let (mut choice, mut chosen) = (Choice::default(), Vec::new());
        choice.begin(game);
        loop {
            let next = number(&grid, order, chosen.len());
            chosen.push(next);
            if choice.choose(&grid, game, next).map_err(|_| masked(next))?.is_some() {
                return Ok(chosen);
            }
        }
    }

    fn __repr__(&self) -> String {
        format!("Encoder({:?}{})", self.size(), if self.axial() { ", axial=True" } else { "" })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, ((u16, u16), bool)> {
        Ok((py.get_type::<Self>().into_any(), (self.size(), self.axial())))
    }
}
