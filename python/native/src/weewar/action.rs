//! Actions, and the places that they name.

use pyo3::prelude::*;
use tempi_rules::Action::{Attack, Build, Capture, EndTurn, Move, Repair};
use tempi_rules::{Board, Coord, Hex, Refusal, UnitKind};

use super::IllegalActionError;
use crate::convert::{Named, Object, Reduced, from_plain, invalid, to_plain};

/// A place as Python is given it.
pub type Pair = (i16, i16);

/// A place as an argument: any sequence of `x` and `y`.
#[derive(Clone, Copy)]
pub struct Place(Coord);

impl FromPyObject<'_, '_> for Place {
    type Error = PyErr;

    fn extract(place: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let [x, y] = place.extract()?;
        Ok(Self(Coord::new(x, y)))
    }
}

impl Place {
    pub fn on(self, board: &Board) -> PyResult<Hex> {
        board.hex(self.0).ok_or_else(|| invalid(Refusal::OffBoard(self.0)))
    }
}

pub fn pairs(board: &Board, hexes: impl IntoIterator<Item = Hex>) -> Vec<Pair> {
    hexes.into_iter().map(|hex| board.coord(hex).into()).collect()
}

/// One order of the player whose turn it is. Actions can be compared, hashed and pickled.
#[pyclass(module = "tempi.weewar", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Action(pub tempi_rules::Action<Coord>);

impl Action {
    /// The action on the board of `game`, with the fight that it starts, if the rules allow it.
    pub fn checked(
        self,
        game: &tempi_rules::Game,
    ) -> PyResult<(tempi_rules::Action, Option<tempi_rules::Fight>)> {
        let check = || {
            let action = self.0.hexes(game.board())?;
            Ok((action, game.check(action)?))
        };
        check().map_err(|refusal: Refusal| {
            IllegalActionError::new_err(format!("{}: {refusal}", self.__repr__()))
        })
    }
}

#[pymethods]
impl Action {
    /// Moves the unit on `at` to `to`, and does nothing else.
    #[staticmethod]
    fn r#move(at: Place, to: Place) -> Self {
        Self(Move { from: at.0, to: to.0 })
    }

    /// Attacks `target` with the unit on `at`, after a move to `to` if that is given.
    #[staticmethod]
    #[pyo3(signature = (at, target, *, to=None))]
    fn attack(at: Place, target: Place, to: Option<Place>) -> Self {
        Self(Attack { from: at.0, to: to.unwrap_or(at).0, target: target.0 })
    }

    /// Starts to capture the building on `to`, or else the one under the unit.
    #[staticmethod]
    #[pyo3(signature = (at, to=None))]
    fn capture(at: Place, to: Option<Place>) -> Self {
        Self(Capture { from: at.0, to: to.unwrap_or(at).0 })
    }

    /// Repairs the unit on `at`.
    #[staticmethod]
    fn repair(at: Place) -> Self {
        Self(Repair { at: at.0 })
    }

    /// Builds a unit, such as "Tank", on the building on `at`.
    #[staticmethod]
    fn build(at: Place, unit: Named<UnitKind>) -> Self {
        Self(Build { at: at.0, unit: unit.0 })
    }

    /// Hands the turn on.
    #[staticmethod]
    fn end_turn() -> Self {
        Self(EndTurn)
    }

    /// Reads an action as replays and the `cmd:` protocol write it.
    #[staticmethod]
    fn from_dict(data: &Bound<'_, PyAny>) -> PyResult<Self> {
        from_plain(data).map(Self)
    }

    /// The action as replays and the `cmd:` protocol write it.
    #[allow(clippy::wrong_self_convention, reason = "Python's methods cannot take `self` by value")]
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_plain(py, &self.0)
    }

    /// "move", "attack", "capture", "repair", "build" or "end_turn".
    #[getter]
    fn kind(&self) -> &'static str {
        match self.0 {
            Move { .. } => "move",
            Attack { .. } => "attack",
            Capture { .. } => "capture",
            Repair { .. } => "repair",
            Build { .. } => "build",
            EndTurn => "end_turn",
        }
    }

    /// The hex of the unit or the building that acts.
    #[getter]
    fn at(&self) -> Option<Pair> {
        match self.0 {
            Move { from, .. } | Attack { from, .. } | Capture { from, .. } => Some(from.into()),
            Repair { at } | Build { at, .. } => Some(at.into()),
            EndTurn => None,
        }
    }

    /// Where the unit stands afterwards. It equals `at` if the unit does not move.
    #[getter]
    fn to(&self) -> Option<Pair> {
        match self.0 {
            Move { to, .. } | Attack { to, .. } | Capture { to, .. } => Some(to.into()),
            _ => self.at(),
        }
    }

    /// The hex that is attacked.
    #[getter]
    fn target(&self) -> Option<Pair> {
        if let Attack { target, .. } = self.0 { Some(target.into()) } else { None }
    }

    /// The kind of unit that is built.
    #[getter]
    fn unit(&self) -> Option<&'static str> {
        if let Build { unit, .. } = self.0 { Some(unit.name()) } else { None }
    }

    fn __repr__(&self) -> String {
        let pair = |at: Coord| format!("({}, {})", at.x, at.y);
        let arguments = match self.0 {
            Move { from, to } | Capture { from, to } => format!("{}, {}", pair(from), pair(to)),
            Attack { from, to, target } => {
                format!("{}, {}, to={}", pair(from), pair(target), pair(to))
            }
            Repair { at } => pair(at),
            Build { at, unit } => format!("{}, '{unit}'", pair(at)),
            EndTurn => String::new(),
        };
        format!("Action.{}({arguments})", self.kind())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Bound<'py, PyAny>,)> {
        Ok((py.get_type::<Self>().getattr("from_dict")?, (self.to_dict(py)?,)))
    }
}
